"""Brings scf's ops into the two forms that the sweep mirrors: a plain loop, a two-way branch."""

from collections.abc import Sequence
from functools import partial

from xdsl.dialects import arith, scf
from xdsl.ir import Block, Operation, Region, SSAValue

from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.interfaces import Expandable, attach, flow_of

from ...upstream.building import Build


class _Rotation(Expandable):
    """A `while` that computes ahead of its test does so once before the loop, and then last in it.

    `while ((c, v) = before(a); c) a = after(v)` becomes
    `(c, v) = before(a); while (c) (c, v) = before(after(v))`.
    """

    def expand(self, op: Operation, emitter: Emitter) -> Sequence[SSAValue] | None:
        if (flow := flow_of(op)) is None or flow.is_plain_loop:
            return None
        before, after = flow.blocks
        initial = emitter.copy(before, op.operands)
        types = [value.type for value in initial]
        test, body = Block(arg_types=types), Block(arg_types=types)
        test.add_op(scf.ConditionOp(test.args[0], *test.args))
        inner = emitter.inside(body)
        inner.insert(scf.YieldOp(*inner.copy(before, inner.copy(after, body.args[1:]))))
        return emitter.insert(scf.WhileOp(initial, types, Region(test), Region(body))).results[1:]


class _MissingElse(Expandable):
    def expand(self, op: Operation, emitter: Emitter) -> Sequence[SSAValue] | None:
        assert isinstance(op, scf.IfOp)
        if op.false_region.blocks:
            return None
        return Build(emitter).branch(op.cond, partial(_copied, op.true_region), lambda _: ())


class _Switch(Expandable):
    """A chain of branches."""

    def expand(self, op: Operation, emitter: Emitter) -> Sequence[SSAValue] | None:
        assert isinstance(op, scf.IndexSwitchOp)
        cases = list(zip(op.cases.get_values(), op.case_regions))

        def chain(first: int, build: Build) -> Sequence[SSAValue]:
            if first == len(cases):
                return _copied(op.default_region, build)
            number, region = cases[first]
            matches = build(arith.CmpiOp(op.arg, build.index(int(number)), "eq"))
            return build.branch(matches, partial(_copied, region), partial(chain, first + 1))

        return chain(0, Build(emitter))


class _Inlining(Expandable):
    def expand(self, op: Operation, emitter: Emitter) -> Sequence[SSAValue] | None:
        (region,) = op.regions
        return _copied(region, Build(emitter)) if len(region.blocks) == 1 else None


def _copied(region: Region, build: Build) -> Sequence[SSAValue]:
    return build.emitter.copy(region.block, ())


attach(scf.WhileOp.name, _Rotation())
attach(scf.IfOp.name, _MissingElse())
attach(scf.IndexSwitchOp.name, _Switch())
attach(scf.ExecuteRegionOp.name, _Inlining())

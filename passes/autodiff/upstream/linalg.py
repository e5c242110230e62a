"""The gradient of a linalg op is a `linalg.generic` for each input, over the same loops.

Its body computes the forward's body again, differentiates that, and adds the result into the
input's gradient, by the input's own map. So a product gives products, a broadcast gives a sum, and
a convolution scatters. That needs each output to be elementwise, a sum, or the extreme of an input.
Any other op, such as a running product, is first spelled out as loops.
"""

from collections.abc import Callable, Sequence
from enum import Enum, auto

from xdsl.dialects import arith
from xdsl.dialects.linalg import Linalg
from xdsl.dialects.linalg import ops as linalg
from xdsl.ir import Block, Operation, SSAValue
from xdsl.ir.affine import AffineMap

from xdsl_pir.dialects.effects import without_unused
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.interfaces import Differentiable, Expandable, attach
from xdsl_pir.dialects.marks import Role
from xdsl_pir.dialects.pir.control import yielded
from xdsl_pir.dialects.types import is_tensor
from xdsl_pir.dialects.walking import captured_by, discard

from ...upstream.building import Build, element_of
from ...upstream.structured import Access, Structure, as_loops, body_for, generic, structure_of
from ..backward import differentiate
from ..emitter import BackwardEmitter
from .arithmetic import Term
from .emitter import ScfEmitter

_EXTREMES = arith.MaximumfOp | arith.MinimumfOp | arith.MaxnumfOp | arith.MinnumfOp


class _Output(Enum):
    ELEMENTWISE = auto()
    SUM = auto()
    EXTREME = auto()


def _kinds(structure: Structure) -> list[_Output | None]:
    """None for an output that depends on the order of the loops, as far as can be seen."""
    body, count = structure.body, len(structure.inputs)

    def kind(output: Access, so_far: SSAValue, following: SSAValue) -> _Output | None:
        if output.is_permutation:
            return _Output.ELEMENTWISE
        combiner = following.owner
        is_used_once = so_far.has_one_use() and following.has_one_use()
        if not (is_used_once and isinstance(combiner, Operation) and so_far in combiner.operands):
            return None
        is_minuend = isinstance(combiner, arith.SubfOp) and combiner.lhs is so_far
        if isinstance(combiner, arith.AddfOp | arith.AddiOp) or is_minuend:
            return _Output.SUM
        # A term that is computed again might differ in its last bit, and not equal the result.
        is_read = any(value in body.args[:count] for value in combiner.operands)
        return _Output.EXTREME if isinstance(combiner, _EXTREMES) and is_read else None

    return [*map(kind, structure.outputs, body.args[count:], yielded(body))]


class _Loops(Expandable):
    def expand(self, op: Operation, emitter: Emitter) -> Sequence[SSAValue] | None:
        assert isinstance(emitter, BackwardEmitter)
        structure = structure_of(op)
        gathers = any(is_tensor(x.type) and x in emitter.active for x in captured_by(op))
        return as_loops(structure, Build(emitter)) if gathers or None in _kinds(structure) else None


class _Structured(Differentiable):
    def pull_back(
        self, op: Operation, cotangents: Sequence[SSAValue | None], emitter: Emitter
    ) -> Sequence[SSAValue | None]:
        assert isinstance(emitter, BackwardEmitter)
        reversal = _Reversal(op, cotangents, emitter)
        body, nowhere = reversal.structure.body, AffineMap(reversal.loops, 0, ())
        sources = [*zip(reversal.structure.operands, body.args)]
        sources += [(Access(value, nowhere), value) for value in captured_by(op)]
        return [reversal.gradient(*source) for source in sources]


class _Reversal:
    def __init__(
        self, op: Operation, cotangents: Sequence[SSAValue | None], emitter: BackwardEmitter
    ) -> None:
        self.structure = structure = structure_of(op)
        self.loops = structure.outputs[0].map.num_dims
        self._op, self._emitter, self._build = op, emitter, Build(emitter)
        self._kinds = _kinds(structure)
        self._seeds: dict[int, list[Access]] = {}
        """For each output with a gradient, what the bodies read of it."""
        self._passed: dict[SSAValue, SSAValue | None] = {}
        """The gradient of each reduction's initial value, under its argument of the body."""
        arguments = structure.body.args[len(structure.inputs) :]
        for at, (gradient, kind) in enumerate(zip(cotangents, self._kinds)):
            output, passed = structure.outputs[at], gradient
            if gradient is not None and kind is _Output.EXTREME:
                passed = self._share_among_ties(at, op.results[at], gradient)
            elif gradient is not None:
                self._seeds[at] = [output._replace(value=gradient)]
            if kind is not _Output.ELEMENTWISE:
                self._passed[arguments[at]] = passed

    def _share_among_ties(self, at: int, result: SSAValue, gradient: SSAValue) -> SSAValue:
        """The terms that equal the result get equal shares. Gives the initial value's."""
        output, build = self.structure.outputs[at], self._build
        extreme = output._replace(value=result)
        is_tied = Term(output.value, build).compare("oeq", Term(result, build))
        start = Term(build.filled(result, 1), build).only_if(is_tied)

        def count(inner: Build, block: Block, following: Sequence[SSAValue]) -> SSAValue:
            best, so_far = (Term(x, inner) for x in block.args[-2:])
            is_tied = Term(self._term(at, block, following), inner).compare("oeq", best)
            return (so_far + so_far.like(1).only_if(is_tied)).ssa

        ties = self._generic([extreme], output._replace(value=start.ssa), count)
        share = Term(gradient, build) / Term(ties, build)
        self._seeds[at] = [output._replace(value=share.ssa), extreme]
        return share.only_if(is_tied).ssa

    def _term(self, at: int, block: Block, following: Sequence[SSAValue]) -> SSAValue:
        """In a copy of the body, what a reduction combines with its value so far."""
        combiner, so_far = following[at].owner, block.args[len(self.structure.inputs) + at]
        assert isinstance(combiner, Operation)
        return next(value for value in combiner.operands if value is not so_far)

    def gradient(self, source: Access, element: SSAValue) -> SSAValue | None:
        """Of an operand, which is `element` in the body, or of an outer scalar that it uses."""
        build, body, value = self._build, self.structure.body, source.value
        if element in self._passed:
            return self._passed[element]
        if value not in self._emitter.active or element.first_use is None:
            return None

        def step(inner: Build, block: Block, following: Sequence[SSAValue]) -> SSAValue:
            given, seeds = iter(block.args[len(body.args) :]), []
            for at, accesses in self._seeds.items():
                seed, *best = (Term(next(given), inner) for _ in accesses)
                term = self._term(at, block, following) if best else following[at]
                seed = seed.only_if(Term(term, inner).compare("oeq", best[0])) if best else seed
                seeds.append((term, seed.ssa))
            own = dict(zip(body.args, block.args)).get(element, element)  # type: ignore[call-overload]
            assert isinstance(inner.emitter, BackwardEmitter)
            (found,) = differentiate(inner.emitter, seeds, [own])
            if source.is_permutation:
                return found.value
            return inner(arith.AddfOp(block.args[-1], found.value))

        sizes = build.sizes(value) if is_tensor(value.type) else ()
        if source.is_permutation:
            start = build.empty(element_of(value.type), sizes)
        else:
            start = build.splat(build.number(0, element_of(value.type)), sizes)
        seeds = [access for accesses in self._seeds.values() for access in accesses]
        result = self._generic(seeds, source._replace(value=start), step)
        return result if is_tensor(value.type) else build.extract(result, ())

    def _generic(
        self,
        more: Sequence[Access],
        output: Access,
        step: Callable[[Build, Block, Sequence[SSAValue]], SSAValue],
    ) -> SSAValue:
        """Reads the forward's operands and `more`. `step` goes on after a copy of the body."""
        inputs = [*self.structure.operands, *more]
        block = body_for([*inputs, output])
        # A call in it needs its module, which the backward may not have joined yet.
        draft = generic(Build(Emitter.ahead_of(self._op)), inputs, output, block)
        inner = ScfEmitter.like(self._emitter).inside(block)
        inner.role = Role.FORWARD
        following = inner.copy(self.structure.body, block.args[: len(self.structure.operands)])
        block.add_op(linalg.YieldOp(step(Build(inner), block, following)))
        without_unused(list(block.ops))
        # An input that is not read need not be saved, unless it alone tells a loop's size.
        kept = dict(zip(block.args, inputs))
        for argument in [argument for argument in kept if argument.first_use is None]:
            others = [output, *(access for each, access in kept.items() if each is not argument)]
            if len({loop for access in others for loop in access.loops}) == self.loops:
                del kept[argument]
                block.erase_arg(argument)
        draft.body.detach_block(block)
        discard(draft)
        return generic(self._build, list(kept.values()), output, block).results[0]


for _kind in Linalg.operations:
    if _kind not in (linalg.YieldOp, linalg.IndexOp):
        attach(_kind.name, _Structured())
        attach(_kind.name, _Loops())

"""Converts our ops where they stand among MLIR's, whose loops, branches and calls stay as they are.

Our loops and branches become scf's. Each run of our other ops is then a small program of its own.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from xdsl.dialects import builtin, func, scf
from xdsl.ir import Block, Operation, Region, SSAValue

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.locations import error_at
from xdsl_pir.dialects.types import HandleType, ListType, is_none, is_tensor, tensor_meta
from xdsl_pir.dialects.verification import is_ours
from xdsl_pir.dialects.walking import blocks_of, discard, replace_op, terminator_of
from xdsl_pir.ops.dtypes import Array

from ..autodiff.saving import is_constant
from ..entry import Entry
from ..lowering.options import ExportOptions
from ..lowering.specialize import specialized_entry
from ..targets.linalg import TARGET
from ..upstream.building import Build, static_shape
from ..upstream.stacks import lower_stacks
from .building import Conversion


def convert_in_place(function: func.FuncOp, weights: Mapping[str, Array]) -> None:
    for op in list(function.walk(region_first=True)):
        if isinstance(op, pir.IfOp | pir.WhileOp):
            _to_scf(op)
    for block in list(function.walk_blocks()):
        runs = [list(run) for computes, run in groupby(block.ops, _computes) if computes]
        for run in runs:
            _convert_run(run, weights)
    for op in reversed([op for op in function.walk() if _is_remade(op)]):
        if not any(result.first_use for result in op.results):
            discard(op)
    lower_stacks(function)


def _truth(condition: SSAValue, build: Build) -> SSAValue:
    return build.extract(condition, [0] * len(static_shape(condition)))


def _to_scf(op: pir.IfOp | pir.WhileOp) -> None:
    """Ours take a tensor for a condition, and types that say more than they declare."""
    build, types = Build(Emitter.ahead_of(op)), op.result_types
    first = _truth(op.condition, build)
    for block in blocks_of(op):
        inner, given = Build(Emitter.ahead_of(end := terminator_of(block))), end.operands
        following = [_truth(given[0], inner)] if isinstance(op, pir.WhileOp) else []
        values = map(inner.cast, given[len(following) :], types)
        inner.emitter.insert(scf.YieldOp(*following, *values))
        discard(end)
    regions = [op.detach_region(region) for region in list(op.regions)]
    if isinstance(op, pir.IfOp):
        made = scf.IfOp(first, types, regions[0], regions[1])
    else:
        test = Block(arg_types=[builtin.i1, *types])
        test.add_op(scf.ConditionOp(*test.args))
        initial = [first, *map(build.cast, op.initial, types)]
        made = scf.WhileOp(initial, types, Region(test), regions[0])
    replace_op(op, build.emitter.insert(made).results)


def _computes(op: Operation) -> bool:
    on_stack = any(isinstance(x, HandleType) for x in (*op.operand_types, *op.result_types))
    return is_ours(op) and not on_stack


def _is_remade(op: Operation) -> bool:
    """A constant may be an attribute of a later op, and MLIR has no lists: each run has its own."""
    is_fixed = bool(op.results) and is_constant(op.results[0])
    return is_ours(op) and (is_fixed or isinstance(op, pir.CombineOp))


def _leaving(run: Sequence[Operation]) -> Iterator[tuple[SSAValue, list[tuple[Operation, int]]]]:
    """Each tensor that the run makes for others, with those uses."""
    own = set(run)
    for op in run:
        for value in op.results:
            # A list that stays for later runs takes its items from outside.
            users = (x for x in value.uses if x.operation not in own or _is_remade(x.operation))
            is_shared = _is_remade(op)
            uses = [
                (x.operation, x.index) for x in users if not (is_shared and _computes(x.operation))
            ]
            if uses and isinstance(value.type, ListType):
                raise error_at(op, "its list cannot pass through another dialect's ops")
            if uses and not is_none(value.type):
                yield value, uses


def _convert_run(run: Sequence[Operation], weights: Mapping[str, Array]) -> None:
    program, inputs = Block(), list[SSAValue]()
    mapping: dict[SSAValue, SSAValue] = {}

    def take(op: Operation) -> None:
        for value in op.operands:
            if value in mapping:
                continue
            if isinstance(value.owner, Operation) and _is_remade(value.owner):
                take(value.owner)
            elif is_none(value.type):
                take(none := pir.NoneOp())
                mapping[value] = mapping[none.value]
            elif is_tensor(value.type) and tensor_meta(value.type).is_static:
                program.add_op(port := pd_op.DataOp(f"in{len(inputs)}", value.type))
                mapping[value] = port.value
                inputs.append(value)
            else:
                raise error_at(
                    op, f"among other dialects' ops it needs fixed shapes, not {value.type}"
                )
        program.add_op(op.clone(mapping))

    for op in run:
        take(op)
    leaving = list(_leaving(run))
    program.add_ops(pd_op.FetchOp(f"out{n}", mapping[x]) for n, (x, _) in enumerate(leaving))
    lowered = specialized_entry(Entry(program), weights, TARGET, ExportOptions())
    program.drop_all_references()
    build = Build(Emitter.ahead_of(run[0]))
    results = build.emitter.copy(Conversion(lowered).function_body(), inputs)
    for (value, uses), result in zip(leaving, results, strict=True):
        result.name_hint, result = value.name_hint, build.cast(result, value.type)
        for user, index in uses:
            user.operands[index] = result
    for op in reversed(run):
        if not _is_remade(op):
            for value in op.results:
                if is_none(value.type) and value.first_use:
                    value.replace_all_uses_with(build.emitter.unwrap(None))
            discard(op)

"""Branches and loops that samples take differently, run for all samples at once.

A sample that should not run a region must not compute on its own values there: it might index out
of range, loop for ever, or put NaN into a gradient. So it computes on those of a sample that
should, or repeats its own last trip, and a mask drops the result.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from xdsl.ir import Block, SSAValue

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.emitter import Emitter, Symbol
from xdsl_pir.dialects.pir.control import yielded
from xdsl_pir.dialects.types import meta_of, tensor_meta, type_of
from xdsl_pir.dialects.walking import captured_by, terminator_of
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.batches import Batched
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib.network import along
from xdsl_pir.ops.lib.sizes import positions
from xdsl_pir.ops.value import Value, evaluating

from .sample_loops import typed, with_samples
from .table_ops import mapped

if TYPE_CHECKING:
    from .rewriting import Batching


def masked_branch(batching: Batching, branch: pir.IfOp, emitter: Emitter) -> list[Value]:
    """Each side becomes a branch of its own, which runs if any sample takes it."""
    size, sides = batching.size(), []
    metas = [with_samples(meta_of(type_), size) for type_ in branch.result_types]
    taken = _mask(batching, branch.condition, emitter)
    for region, mask in zip(branch.regions, (taken, op.logical_not(taken))):
        captured = [value for value in captured_by(branch) if _is_used_in(region.block, value)]
        block = region.detach_block(0)
        start = Emitter(block, block.first_op, emitter.role)
        start.location = emitter.location
        with evaluating(start):
            _lend(batching, block, captured, _donors(batching, mask), start)
        batching.visit(block)
        batching.stack_operands(terminator_of(block), range(len(metas)))
        idle = emitter.inside(Block())
        with evaluating(idle):
            shapes = (tensor_meta(type_) for type_ in branch.result_types)
            zeros = [op.full((size, *each.shape), 0, each.dtype) for each in shapes]
        idle.insert(pir.YieldOp([*map(idle.unwrap, zeros)]))
        side = pir.IfOp(emitter.unwrap(op.any(mask)), [*map(type_of, metas)], block, idle.block)
        sides.append([*map(Symbol, emitter.insert(side).results)])
    return [_chosen(taken, *pair) for pair in zip(*sides)]


def masked_loop(batching: Batching, loop: pir.WhileOp, emitter: Emitter) -> list[Value]:
    """Runs while any sample goes on.

    One that has finished keeps the values with which it began its last trip. So each further trip
    gives its results again, and its condition stays false.
    """
    enters = _mask(batching, loop.condition, emitter)
    initial = [batching.whole(value, emitter) for value in loop.initial]
    captured, donors = captured_by(loop), _donors(batching, enters)
    body = loop.body.detach_block(0)
    _lend(batching, body, captured, donors, emitter)
    batching.retype(body.args)
    batching.visit(body)
    states = [*map(Symbol, body.args)]
    end = Emitter.ahead_of(terminator_of(body), emitter.role)
    with evaluating(end):
        condition, *following = yielded(body)
        again = _mask(batching, condition, end)
        results = [batching.whole(value, end) for value in following]
        kept = [_chosen(again, *pair) for pair in zip(results, states)]
        carried = [typed(end, x, state.meta) for x, state in zip([*kept, *results], states * 2)]
        terminator_of(body).operands = [*map(end.unwrap, (op.any(again), *carried))]
    for state in states:
        body.insert_arg(state.ssa.type, len(body.args))
    starts = [typed(emitter, op.index_select(x, donors, 0), x.meta) for x in initial]
    operands = [*map(emitter.unwrap, starts * 2)]
    masked = emitter.insert(pir.WhileOp(emitter.unwrap(op.any(enters)), operands, body))
    lasts = map(Symbol, masked.results[len(states) :])
    return [_chosen(enters, *pair) for pair in zip(lasts, initial)]


def _mask(batching: Batching, condition: SSAValue, emitter: Emitter) -> Value:
    whole = batching.whole(condition, emitter)
    return whole if whole.ndim == 1 else op.reshape(whole, (batching.size(),))


def _chosen(mask: Value, then: Value, otherwise: Value) -> Value:
    return op.where(along(mask, 0, then.ndim), then, otherwise)


def _donors(batching: Batching, mask: Value) -> Value:
    """Each sample's own number if it is in the mask, and else that of one that is."""
    numbers = positions(batching.size())
    if numbers.dims == (0,):
        return numbers
    return op.where(mask, numbers, op.max(numbers * op.cast(mask, dtypes.int64)))


def _is_used_in(block: Block, value: SSAValue) -> bool:
    return any(block.is_ancestor(use.operation) for use in value.uses)


def _lend(
    batching: Batching, block: Block, captured: list[SSAValue], donors: Value, emitter: Emitter
) -> None:
    """Make the block read the donors' rows of the batches that it captures."""

    def borrowed(x: Batched) -> Batched:
        return Batched(typed(emitter, op.index_select(x.whole, donors, 0), x.whole.meta))

    for value in captured:
        if value in batching.stacked:
            uses = [use for use in value.uses if block.is_ancestor(use.operation)]
            lent = batching.unwrap(
                mapped(batching.wrap(value, emitter), Batched, borrowed), emitter
            )
            for use in uses:
                use.operation.operands[use.index] = lent

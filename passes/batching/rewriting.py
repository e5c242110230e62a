"""Rewrites a block in place, so that each value that varies has a first axis of samples."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from copy import copy
from typing import Any

from xdsl.ir import Attribute, Block, Operation, SSAValue

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.effects import without_unused
from xdsl_pir.dialects.emitter import Emitter, Symbol
from xdsl_pir.dialects.interfaces import Flow, flow_of
from xdsl_pir.dialects.locations import error_at
from xdsl_pir.dialects.marks import role_of, stops_gradient
from xdsl_pir.dialects.pd_op.table_op import known_part
from xdsl_pir.dialects.pir.stacks import held_by, set_held_types, stack_of
from xdsl_pir.dialects.types import (
    HandleType,
    ListType,
    is_none,
    is_tensor,
    meta_of,
    set_type,
    type_of,
)
from xdsl_pir.dialects.walking import discard, home_of, ops_between, terminator_of, used_by
from xdsl_pir.ops.batches import Batched, stacked
from xdsl_pir.ops.errors import NotStaticError, OpError
from xdsl_pir.ops.generated import api
from xdsl_pir.ops.meta import DYNAMIC, TensorMeta
from xdsl_pir.ops.value import Size, Value, evaluating

from ..autodiff.activity import slots_of
from .masking import masked_branch, masked_loop
from .sample_loops import for_each_sample, sample_of, typed, with_samples
from .table_ops import BatchingEvaluator, flattened, mapped, shaped_like
from .variation import Variation, is_exit


def batch_block(block: Block, sources: Sequence[SSAValue], count: int) -> Batching:
    """Give the sources an axis of `count` samples, which may be `DYNAMIC`, and batch all ops.

    What the block's outputs and its terminator are to do with a shared value is left to the caller.
    """
    batching = Batching(Variation(block, sources), count, sources[0])
    batching.retype(sources)
    batching.visit(block)
    return batching


class Batching:
    def __init__(self, variation: Variation, count: int, witness: SSAValue) -> None:
        self.variation, self._count = variation, count
        self.stacked: set[SSAValue] = set()
        """The values that have the axis by now, and the lists that hold one that has."""
        self._witness, self._size = witness, None
        """A batch that is in scope, which tells a number of samples that is open."""

    def size(self) -> Size:
        if self._count != DYNAMIC:
            return self._count
        # Its ops are erased like any others if the rule that asked did not use them.
        if not isinstance(self._size, Symbol) or home_of(self._size.ssa) is None:
            owner = self._witness.owner
            if isinstance(owner, Block):
                emitter = Emitter(owner, owner.first_op)
            else:
                assert owner.parent is not None
                emitter = Emitter(owner.parent, owner.next_op)
            with evaluating(emitter):
                self._size = Symbol(self._witness).extent(0)
        return self._size

    # Values.

    def _batch_type(self, type_: Attribute) -> Attribute:
        return type_of(with_samples(meta_of(type_), self._count))

    def retype(self, values: Iterable[SSAValue]) -> None:
        for value in values:
            set_type(value, self._batch_type(value.type))
            self.stacked.add(value)

    def _symbol(self, value: SSAValue) -> Value:
        return Batched(Symbol(value)) if value in self.stacked else Symbol(value)

    def wrap(self, value: SSAValue, emitter: Emitter) -> Any:
        """As one sample sees it: a `Symbol`, a `Batched`, a list of those, or None."""
        seen = emitter.wrap(value)
        if value in self.stacked and not isinstance(value.owner, pir.CombineOp):
            return mapped(seen, Symbol, Batched)
        return mapped(seen, Symbol, lambda item: self._symbol(item.ssa))

    def unwrap(self, seen: Any, emitter: Emitter) -> SSAValue:
        wholes = [item.whole for item in flattened(seen) if isinstance(item, Batched)]
        value = emitter.unwrap(mapped(seen, Batched, lambda item: item.whole))
        self.stacked.update([value, *map(emitter.unwrap, wholes)] if wholes else ())
        return value

    def whole(self, value: SSAValue, emitter: Emitter) -> Any:
        """The value for all samples, repeated if they share it."""
        return mapped(self.wrap(value, emitter), Value, lambda x: self._repeated(x, emitter).whole)

    def _repeated(self, x: Value, emitter: Emitter) -> Batched:
        if isinstance(x, Batched):
            return x
        with evaluating(emitter):
            whole = stacked(x, self.size())
        return Batched(typed(emitter, whole, with_samples(x.meta, self._count)))

    def stack_operands(self, op: Operation, indices: Iterable[int]) -> None:
        emitter = Emitter.ahead_of(op, role_of(op))
        for index in indices:
            value = op.operands[index]
            if isinstance(value.type, ListType) or not (
                value in self.stacked or is_none(value.type)
            ):
                wholes = mapped(self.whole(value, emitter), Value, Batched)
                op.operands[index] = self.unwrap(wholes, emitter)

    def _replace(self, result: SSAValue, seen: Any, emitter: Emitter) -> None:
        """`seen` takes the place of a result that varies. It gets all that the old type said."""
        if result.first_use is None:
            return
        metas = iter(flattened(with_samples(meta_of(result.type), self._count)))

        def fitted(x: Value) -> Batched:
            whole = self._repeated(x, emitter).whole
            whole = api.share_data(whole) if stops_gradient(result) else whole
            return Batched(typed(emitter, whole, next(metas)))

        uses = list(result.uses)
        value = self.unwrap(None if is_none(result.type) else mapped(seen, Value, fitted), emitter)
        value.name_hint = value.name_hint or result.name_hint
        for use in uses:
            use.operation.operands[use.index] = value

    # Ops.

    def visit(self, block: Block) -> None:
        spans = {span[0]: span for span in self.variation.spans[block]}
        in_spans = {op for span in spans.values() for op in span}
        for op in list(block.ops):
            try:
                if op in spans:
                    self._span(spans[op])
                elif op in self.variation.visited and op not in in_spans and not is_exit(op):
                    self._visit_op(op)
            except (OpError, NotStaticError) as error:
                raise error_at(op, f"cannot be batched: {error}") from None

    def _visit_op(self, op: Operation) -> None:
        emitter, before = Emitter.ahead_of(op, role_of(op)), op.prev_op
        varying = [result for result in op.results if result in self.variation.varying]
        with evaluating(emitter):
            if (results := self._rewritten(op, emitter)) is not None:
                for result, seen in zip(op.results, results):
                    self._replace(result, seen, emitter)
                parts = ops_between(before, op)
                discard(op)
                without_unused([part for part in parts if not part.regions])
                return
        # A pylayer gives each sample its own copy even of a result that they could share.
        emitter.before = op.next_op
        with evaluating(emitter):
            for result in varying:
                if result not in self.stacked:
                    self._replace(result, self.wrap(result, emitter), emitter)

    def _rewritten(self, op: Operation, emitter: Emitter) -> Sequence[Any] | None:
        """What replaces the op's results, or None if the op stays."""
        match op:
            case pd_op.TableOp():
                return self._table_op(op, emitter)
            case pir.CombineOp() if not self.stacked.isdisjoint(op.operands):
                set_type(op.combined, ListType.of(op.operand_types))
                self.stacked.add(op.combined)
            case pir.SplitOp() if op.combined in self.stacked:
                return self.wrap(op.combined, emitter)
            case pir.SliceOp() if op.combined in self.stacked:
                return [self.wrap(op.combined, emitter)[op.index]]
            case pir.StackCreateOp():
                self._retype_stack(op.stack)
            case pir.TuplePushOp():
                self.stack_operands(op, [1 + at for at in self._varying_slots(op.inlet)])
            case pir.TuplePopOp():
                self.retype(op.results[at] for at in self._varying_slots(op.outlet))
            case pir.IfOp() if op in self.variation.divergent:
                return [*map(Batched, masked_branch(self, op, emitter))]
            case pir.WhileOp() if op in self.variation.divergent:
                return [*map(Batched, masked_loop(self, op, emitter))]
            case pir.PyLayerOp() if op in self.variation.varying:
                self._layer(op)
            case pir.IfOp() | pir.WhileOp() if flow := flow_of(op):
                self._regions(flow, self)
        return None

    def _table_op(self, op: pd_op.TableOp, emitter: Emitter) -> Sequence[Any] | None:
        varying = self.variation.varying
        for index, value in enumerate(op.operands):
            if not op.reads_data_of(index) and (value in self.stacked or value in varying):
                like = mapped(self.wrap(value, emitter), Value, shaped_like)
                op.operands[index] = emitter.unwrap(like)
        if self.stacked.isdisjoint(op.operands):
            return None
        args = [
            value
            if not isinstance(value, SSAValue)
            else self.wrap(value, emitter)
            if arg.is_tensor
            else known_part(arg, value, self._symbol)
            for arg, value in zip(op.definition.spec.args, op.arguments())
        ]
        metas = [meta_of(type_) for type_ in op.result_types]
        return BatchingEvaluator(emitter, self.size()).results(op.definition, args, metas)

    def _varying_slots(self, handle: SSAValue) -> list[int]:
        return [slot[1] for slot in slots_of(handle) if slot in self.variation.varying]

    def _retype_stack(self, stack: SSAValue) -> None:
        if slots := self._varying_slots(stack):
            held = enumerate(held_by(stack))
            set_held_types(stack, [self._batch_type(t) if at in slots else t for at, t in held])

    def _regions(self, flow: Flow, inside: Batching) -> None:
        """All samples go the same way, so only the types change."""
        positions = [
            [at for at, value in enumerate(route.receivers[0]) if value in self.variation.varying]
            for route in flow.routes
        ]
        for route, varying in zip(flow.routes, positions):
            self.retype(receiver[at] for receiver in route.receivers for at in varying)
        for block in flow.blocks:
            inside.visit(block)
        for route, varying in zip(flow.routes, positions):
            for sender in route.senders:
                batching = self if sender.op is flow.op else inside
                batching.stack_operands(sender.op, [sender.start + at for at in varying])

    def _isolated(self, arguments: Sequence[SSAValue]) -> Batching:
        inside = copy(self)
        inside._size = None
        inside._witness = next(
            (x for x in arguments if x in self.variation.varying and is_tensor(x.type)),
            self._witness,
        )
        return inside

    def _layer(self, layer: pir.PyLayerOp) -> None:
        """Both regions are batched. An operand that samples share gets their gradients' sum."""
        flow = flow_of(layer)
        assert flow is not None
        if layer.inlet is not None:
            self._retype_stack(layer.inlet)
        self._regions(flow, self._isolated(layer.forward_args))
        if not layer.has_backward:
            return
        backward = layer.backward.block
        inside, end = self._isolated(backward.args[1:]), terminator_of(backward)
        self.retype(backward.args[1:])
        inside.visit(backward)
        inside.stack_operands(end, range(len(end.operands)))
        emitter = Emitter.ahead_of(end)
        for position, index in enumerate(layer.tensor_inputs):
            gradient = emitter.wrap(end.operands[position])
            if gradient is not None and layer.forward_args[index] not in self.stacked:
                with evaluating(emitter):
                    end.operands[position] = emitter.unwrap(api.sum(gradient, (0,), gradient.dtype))

    def _span(self, span: Sequence[Operation]) -> None:
        """Move these ops into a loop over the samples, but for those that all samples share."""
        ops = [op for op in span if op in self.variation.looped]
        for op in span:
            if op not in self.variation.looped:
                self._visit_op(op)
        inner = {nested for op in ops for nested in op.walk()}
        own = {result for op in ops for result in op.results}
        taken = dict.fromkeys(value for op in ops for value in used_by(op) if value not in own)
        leaving = [
            x for op in ops for x in op.results if any(u.operation not in inner for u in x.uses)
        ]
        assert span[-1].parent is not None
        emitter = Emitter(span[-1].parent, span[-1].next_op, role_of(ops[0]))
        emitter.location = ops[-1].location
        outside = {x: [use for use in x.uses if use.operation not in inner] for x in leaving}

        def body(within: Emitter, index: Value) -> list[Value]:
            samples = {value: self._one_sample(value, within, index) for value in taken}
            for op in ops:
                op.detach()
                within.block.add_op(op)
            for user in inner:
                if not samples.keys().isdisjoint(user.operands):
                    user.operands = [samples.get(value, value) for value in user.operands]
            return flattened([within.wrap(value) for value in leaving])

        metas = [meta_of(value.type) for value in leaving]
        wholes = iter(for_each_sample(emitter, self.size(), flattened(metas), body))
        for value, meta in zip(leaving, metas):
            seen = mapped(meta, TensorMeta, lambda _: Batched(next(wholes)))
            gathered = self.unwrap(seen, emitter)
            gathered.name_hint, value.name_hint = value.name_hint, None
            for use in outside[value]:
                use.operation.operands[use.index] = gathered

    def _one_sample(self, value: SSAValue, emitter: Emitter, index: Value) -> SSAValue:
        if isinstance(value.type, HandleType):
            # The stack is from before the batch. Each sample pops from a copy of its own.
            stack = emitter.insert(pir.StackCreateOp(held_by(value), stack_of(value)))
            return next(each for each in stack.results if type(each.type) is type(value.type))
        if value not in self.stacked:
            return value
        seen = self.wrap(value, emitter)
        return emitter.unwrap(mapped(seen, Batched, lambda x: sample_of(x.whole, index)))

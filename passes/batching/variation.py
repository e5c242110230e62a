"""Finds what differs between the samples of a batch, before any op changes.

A value that differs is `varying`, and gets an axis of samples. But some cannot be held that way:
a tensor whose shape depends on the sample, a tensor array, or a stack whose height does. Those are
`private`. All ops from such a value's definition to its last use form a span, which runs in a loop
over the samples.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from functools import cache

from xdsl.ir import Attribute, Block, Operation, SSAValue
from xdsl.traits import IsTerminator

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.interfaces import Flow, flow_of
from xdsl_pir.dialects.pd_op.boundary import OutputOp
from xdsl_pir.dialects.pir.control import yielded
from xdsl_pir.dialects.pir.stacks import stack_of
from xdsl_pir.dialects.types import HandleType, ListType, is_none, is_tensor, tensor_meta
from xdsl_pir.dialects.walking import ancestor_in, blocks_of, home_of, used_by

from ..autodiff.activity import slots_of
from ..autodiff.linearity import nonlinear_inputs
from ..liveness import has_own_effect

_Path = tuple[tuple[Operation, int], ...]
"""The branches and loops around an op that samples take differently, each with its region."""


def is_exit(op: Operation) -> bool:
    is_port = isinstance(op, OutputOp | pir.UpdateOp)
    return is_port or op.has_trait(IsTerminator, value_if_unregistered=False)


def _items(type_: Attribute) -> Sequence[Attribute]:
    return type_.types if isinstance(type_, ListType) else () if is_none(type_) else (type_,)


def _is_ranked(type_: Attribute) -> bool:
    return all(is_tensor(item) and tensor_meta(item).dims is not None for item in _items(type_))


def _is_static(type_: Attribute) -> bool:
    return all(is_tensor(item) and tensor_meta(item).is_static for item in _items(type_))


def _identity(value: SSAValue) -> SSAValue:
    return stack_of(value) if isinstance(value.type, HandleType) else value


class Variation:
    def __init__(self, root: Block, sources: Iterable[SSAValue]) -> None:
        self.root = root
        self.varying: set[Hashable] = set(sources)
        """Values, (stack, slot) pairs, and the pylayers that run for each sample."""
        self.private: set[SSAValue] = set()
        self.looped: set[Operation] = set()
        self.divergent: set[Operation] = set()
        """The branches and loops whose condition varies."""
        self.visited: set[Operation] = set()
        self.spans: dict[Block, list[list[Operation]]] = {}
        """Runs of ops. Those that are not `looped` are the same for all samples."""
        self._is_nonlinear = cache(lambda layer: layer.has_backward and nonlinear_inputs(layer))
        self._paths: dict[SSAValue, Hashable] = {}
        # The sets only grow, so this ends once loops and stacks have carried them everywhere.
        known = None
        while known != (known := (len(self.varying), len(self.private), len(self.looped))):
            self._paths.clear()
            self._visit(root, ())

    def _varies(self, values: Iterable[SSAValue]) -> bool:
        return any(value in self.varying or _identity(value) in self.private for value in values)

    def _holds_samples(self, value: SSAValue) -> bool:
        is_handle = isinstance(value.type, HandleType)
        return self._varies([value]) or (is_handle and not self.varying.isdisjoint(slots_of(value)))

    def _vary(self, values: Iterable[SSAValue]) -> None:
        self.varying.update(value for value in values if not is_none(value.type))

    def _loop(self, op: Operation) -> None:
        self.looped.add(op)
        self._vary(op.results)
        self.private.update(_identity(x) for x in op.results if not _is_static(x.type))
        self.private.update(stack_of(x) for x in used_by(op) if isinstance(x.type, HandleType))

    def _visit(self, block: Block, path: _Path) -> None:
        self.visited.update(block.ops)
        for op in block.ops:
            if op in self.looped:
                continue
            if not any(_identity(x) in self.private for x in op.operands):
                self._visit_op(op, path)
            elif not is_exit(op):
                self._loop(op)
            elif block is not self.root and (parent := block.parent_op()):
                self._loop(parent)
        if not self.private.isdisjoint(map(_identity, block.args)) and (op := block.parent_op()):
            self._loop(op)
        self.spans[block] = self._spans(block) if self.looped else []

    def _visit_op(self, op: Operation, path: _Path) -> None:
        match op:
            case pd_op.TableOp():
                self._table_op(op)
            case pir.CombineOp() | pir.SplitOp() | pir.SliceOp():
                self._vary(op.results if self._varies(op.operands) else ())
            case pir.TuplePushOp() | pir.TuplePopOp() | pir.HasElementsOp():
                self._stack_op(op, path)
            case pir.StackCreateOp() if op.source is not None:
                if self._holds_samples(op.source) or self._holds_samples(op.stack):
                    self._loop(op)
            case pir.IfOp() | pir.WhileOp() | pir.PyLayerOp() if flow := flow_of(op):
                self._regions(flow, path)
            case _ if is_exit(op):
                handed_over = (x for x in op.operands if isinstance(x.type, HandleType))
                self.private.update(stack_of(x) for x in handed_over if self._holds_samples(x))
            case pir.IsNoneOp():
                pass
            case _ if any(map(self._holds_samples, used_by(op))):
                self._loop(op)
        if any(x in self.varying and not _is_ranked(x.type) for x in op.results):
            self._loop(op)

    def _table_op(self, op: pd_op.TableOp) -> None:
        if not self._varies(x for index, x in enumerate(op.operands) if op.reads_data_of(index)):
            return
        self._vary(op.results)
        spec = op.definition.spec
        inputs, computed = op.operands[: len(spec.inputs)], op.operands[len(spec.inputs) :]
        # If no size that it is given is open, only the data can decide one of the result's.
        is_sized_by_data = "sized_by_data" in spec.traits or self._varies(computed)
        is_sized_by_data |= not computed and all(_is_static(x.type) for x in inputs)
        is_ragged = is_sized_by_data and not all(map(_is_static, op.result_types))
        if is_ragged or not all(map(_is_ranked, op.operand_types)):
            self._loop(op)

    def _stack_op(self, op: Operation, path: _Path) -> None:
        stack, slots = stack_of(op.operands[0]), slots_of(op.operands[0])
        if not self._is_in_step(stack, path):
            self._loop(op)
        elif isinstance(op, pir.TuplePopOp):
            self._vary(x for x, slot in zip(op.results, slots) if slot in self.varying)
        elif isinstance(op, pir.TuplePushOp):
            for value, slot in zip(op.values, slots):
                if self._holds_samples(value):
                    self.varying.add(slot)
                if slot in self.varying and not _is_ranked(value.type):
                    self._loop(op)
                elif slot in self.varying and self._is_made_in_layer(stack, value):
                    self._vary([value])

    @staticmethod
    def _is_made_in_layer(stack: SSAValue, value: SSAValue) -> bool:
        """What a pylayer saves keeps its history only if it is the very input or output."""
        return home_of(value) is stack.owner

    def _is_in_step(self, stack: SSAValue, path: _Path) -> bool:
        """Whether all ops on the stack run for the same samples, as in a branch and its reverse."""
        sides: list[tuple[SSAValue, int]] = []
        for op, region in path:
            if not op.is_ancestor(stack.owner):
                condition, home = op.operands[0], home_of(stack)
                defined = home_of(condition)
                if isinstance(op, pir.WhileOp) or not (defined and home):
                    return False
                if not defined.is_ancestor(home):
                    return False
                sides.append((condition, region))
        return self._paths.setdefault(stack, tuple(sides)) == tuple(sides)

    def _regions(self, flow: Flow, path: _Path) -> None:
        op = flow.op
        if isinstance(op, pir.PyLayerOp):
            self._layer(op)
        if diverges := self._varies(flow.conditions):
            self.divergent.add(op)
            self._vary(op.results)
            if not self._can_mask(op):
                return self._loop(op)
        for route in flow.routes:
            ends = [*(sender.values for sender in route.senders), *route.receivers]
            for values in zip(*ends):
                is_handle = isinstance(values[0].type, HandleType)
                if is_handle and stack_of(values[0]) is stack_of(values[-1]):
                    continue  # A pylayer's argument is one more handle of the same stack.
                if any(map(self._holds_samples, values)):
                    self._vary(values[len(route.senders) :])
                    if not all(_is_ranked(value.type) for value in values):
                        return self._loop(op)
        for index, block in enumerate(blocks_of(op)):
            self._visit(block, (*path, (op, index)) if diverges else path)

    def _layer(self, op: pir.PyLayerOp) -> None:
        """A backward that is not linear must see each sample's gradient, and never their sum."""
        if any(map(self._holds_samples, op.operands)) or self._is_nonlinear(op):
            self.varying.add(op)
            made = [value for value in yielded(op.forward.block) if is_tensor(value.type)]
            self._vary([*op.results, *made])
            self._vary(op.backward.block.args[1:] if op.has_backward else ())
            # The regions are isolated, so they learn the number of samples from an argument.
            tensors = [x for x in op.forward_args if is_tensor(x.type)]
            if not self._varies(x for x in op.operands if is_tensor(x.type)):
                self._vary(tensors[:1])
            if not tensors or not all(is_tensor(x) or is_none(x) for x in op.result_types):
                self._loop(op)

    def _can_mask(self, op: Operation) -> bool:
        """Whether it does no harm to run the op for samples that would not, and drop the result."""
        if not all(is_tensor(type_) and _is_static(type_) for type_ in op.result_types):
            return False
        return not any(
            self._is_nonlinear(each) if isinstance(each, pir.PyLayerOp) else has_own_effect(each)
            for each in op.walk()
        )

    def _spans(self, block: Block) -> list[list[Operation]]:
        ops = [op for op in block.ops if not is_exit(op)]
        position = {op: index for index, op in enumerate(ops)}
        ends = [index if op in self.looped else -1 for index, op in enumerate(ops)]
        first: dict[SSAValue, int] = {}
        for index, op in enumerate(ops):
            for value in map(_identity, (*used_by(op), *op.results)):
                home = home_of(value)
                is_outer = block is self.root and home is not block
                if value in self.private and (home is block or is_outer):
                    start = first.setdefault(value, index)
                    if home is block and isinstance(value.owner, Operation):
                        start = position[ancestor_in(block, value.owner)]
                    ends[start] = max(ends[start], index)
        spans: list[list[Operation]] = []
        last = -1
        for index, op in enumerate(ops):
            if index > last and ends[index] >= 0:
                spans.append([])
            if index <= (last := max(last, ends[index])):
                spans[-1].append(op)
                if op not in self.looped and self._takes_part(op):
                    self._loop(op)
        return spans

    def _takes_part(self, op: Operation) -> bool:
        """Whether an op amid a span cannot move ahead of it."""
        if isinstance(op, pd_op.TableOp):
            return self._varies(op.results)
        values = (*used_by(op), *op.results)
        return self._varies(values) or any(isinstance(x.type, HandleType) for x in values)

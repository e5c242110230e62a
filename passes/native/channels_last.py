"""Gives layers their channels-last forms, and keeps the images between them channels last.

```mlir
%c = pd_op.convolution(%x, %w)        %0 = pd_op.packed_convolution(%x, %panels, %bias)
%s = pd_op.add(%c, %b)           =>   %1 = pd_op.tanh(%0)
%y = pd_op.tanh(%s)                   %y = pd_op.transpose(%1, perm = [0, 3, 1, 2])
```
It runs after `native-primitives`. What it does to weights is ordinary ops. For fixed weights
(`packing.py`), `preparation.py` then moves those out of the program. For convolutions that are
trained (`trained_layers.py`) they stay.

A convolution's result gets a twin: the same elements with the channels last. An op that can work on
twins does, and its result gets one too. Any other op reads a transposed view of the twin. A twin's
pixels may have any shape, so a reshape that keeps samples and channels does not part two kernels.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass
from math import prod
from typing import TypeGuard

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, SSAValue
from xdsl.passes import ModulePass
from xdsl.transforms.common_subexpression_elimination import cse

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.emitter import Emitter, Symbol
from xdsl_pir.dialects.marks import FIXED
from xdsl_pir.dialects.pd_op.table_op import OpCall
from xdsl_pir.dialects.walking import discard, home_of
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib.sizes import moved
from xdsl_pir.ops.lib.windows import Pooling
from xdsl_pir.ops.meta import Shape
from xdsl_pir.ops.symbolic import same
from xdsl_pir.ops.value import Value, apply

from ..entry import our_regions
from .codegen.machine import Machine, host
from .image_flow import keeps_channels, unpooling, wanted_last
from .kinds import MOST_PLANES, Kind, kind_in_kernel, kind_of
from .levels import move_scales_behind
from .packing import Registers, is_pointwise, packed_convolution, packed_product, product_of_bytes
from .preparation import fixed_values
from .rematerialization import rematerialize
from .rewrites import reshaped
from .scales import Layer, fold_scales
from .sibling_sums import gather_sums
from .tensors import name_of, shape_of, tensors_of
from .trained_layers import (
    ADJOINT,
    CONVOLUTIONS,
    convolution,
    filter_adjoint,
    filter_adjoint_of_planes,
    suits_channels_last,
)

_LONGEST_SUM = 1 << 14
"""A packed kernel adds its terms one after another, so a longer sum would lose accuracy."""


@dataclass(frozen=True)
class ChannelsLast(ModulePass):
    name = "channels-last"

    vector_bytes: int = 0
    """The size of the vector registers to cut weights for. 0 is this processor's."""
    vector_registers: int = 0
    int8: bool | None = None
    """Whether quantized layers multiply bytes. By default they do if this processor is made to."""

    @classmethod
    def suiting(cls, machine: Machine) -> ChannelsLast:
        return cls(machine.vector_bytes, machine.vector_registers, machine.multiplies_bytes)

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        names = {name_of(each) for each in op.walk()}
        # Without fixed inputs there will be no preparation, and a gradient reads plain weights.
        is_prepared = any(FIXED in each.attributes for each in op.ops) and ADJOINT not in names
        if names.isdisjoint(CONVOLUTIONS) and not (is_prepared and "matmul" in names):
            return
        layers = self._fixed_layers(op) if is_prepared else {}
        registers = Registers(
            self.vector_bytes or host().vector_bytes,
            self.vector_registers or host().vector_registers,
        )
        twins = _Twins(layers, registers, fixed_values(op) if is_prepared else ())
        twins.convert(list(op.body.walk()))
        _drop_unused(op)
        for region in our_regions(op):
            cse(region)  # The steps of a recurrence pack the same weights.
        if not layers:
            gather_sums(op.body.block)
            rematerialize(op.body.block, twins.made)

    def _fixed_layers(self, module: ModuleOp) -> dict[Operation, Layer]:
        """With the scales beside them folded in."""
        fixed = fixed_values(module)
        calls = [each for each in module.body.walk() if _is_layer(each, fixed)]
        if not calls:
            return {}
        has_bytes = host().multiplies_bytes if self.int8 is None else self.int8
        on_levels = {each for each in calls if has_bytes and move_scales_behind(each, fixed)}
        fixed = fixed_values(module) if on_levels else fixed
        ops = [op for op in module.body.walk() if not op.results or op.results[0] not in fixed]
        layers: dict[Operation, Layer] = {
            each: Layer(each, _weights_of(each), None, each in on_levels) for each in calls
        }
        fold_scales(ops, layers, fixed)
        return layers


def _is_layer(call: Operation, fixed: set[SSAValue]) -> TypeGuard[OpCall]:
    if not isinstance(call, pd_op.TableOp) or name_of(call) not in ("convolution", "matmul"):
        return False
    x, weights = call.operands[:2]
    if x in fixed or weights not in fixed or kind_of(call) is None:
        return False
    if name_of(call) == "convolution":
        return prod(shape_of(weights)[1:]) <= _LONGEST_SUM
    is_plain = len(shape_of(weights)) == 2 and not call.argument("transpose_x")
    return is_plain and shape_of(weights)[call.argument("transpose_y")] <= _LONGEST_SUM


def _weights_of(call: OpCall) -> Value:
    """With the filters first."""
    if name_of(call) == "convolution" or call.argument("transpose_y"):
        return Symbol(call.operands[1])
    with Emitter.ahead_of(call).tracing():
        return op.transpose(Symbol(call.operands[1]), (1, 0))


def _drop_unused(module: ModuleOp) -> None:
    for each in list(module.body.walk(reverse=True)):
        is_plain = isinstance(each, pir.CombineOp) or kind_in_kernel(each) is not None
        if is_plain and all(result.first_use is None for result in each.results):
            discard(each)


def _is_one(shape: Shape) -> bool:
    return same(prod(shape), 1)


def _ssa(x: Value) -> SSAValue:
    assert isinstance(x, Symbol)
    return x.ssa


def _viewed(value: SSAValue) -> SSAValue:
    while isinstance(owner := value.owner, OpCall) and kind_in_kernel(owner) is Kind.VIEW:
        value = owner.operands[0]
    return value


class _Twins:
    def __init__(
        self, layers: dict[Operation, Layer], registers: Registers, fixed: Collection[SSAValue]
    ) -> None:
        self._layers, self._registers, self._fixed = layers, registers, fixed
        self._twins: dict[SSAValue, Value] = {}
        self.made: set[SSAValue] = set()
        """The twins, and what is joined of them."""
        self._convolved: set[SSAValue] = set()
        """The values that a packed convolution depends on."""
        self._wanted: set[SSAValue] = set()
        """The images that get a twin even if it takes a copy."""
        self._restored: dict[SSAValue, SSAValue] = {}
        self._pixels_of: dict[SSAValue, SSAValue] = {}
        """For each sum over pixels, what was summed."""
        self._rules: dict[str, Callable[[OpCall], Value | None]] = {
            "convolution": self._convolution,
            "reshape": self._reshape,
            "put_along_axis": self._unpool,
            "transpose": self._transpose,
            "concat": self._along_axis,
            "index_select": self._along_axis,
            "slice": self._slice,
            "strided_slice": self._slice,
            "max_pool": self._pool,
            "average_pool": self._pool,
            **dict.fromkeys(("sum", "max", "min"), self._reduction),
        }

    def convert(self, ops: list[Operation]) -> None:
        """The ops that got twins stay, and lose their users."""
        for each in reversed(ops):
            if name_of(each) in CONVOLUTIONS or not self._convolved.isdisjoint(each.results):
                self._convolved.update(each.operands)
        if not self._layers:
            self._wanted = wanted_last(ops)
        for each in ops:
            if isinstance(each, pir.CombineOp) and self._is_only_joined(each):
                continue
            has_twins = any(value in self._twins for value in tensors_of(each))
            if name_of(each) == "concat" and any(_viewed(x) in self.made for x in tensors_of(each)):
                self.made.add(each.results[0])
            is_layer = each in self._layers or name_of(each) in CONVOLUTIONS
            is_due = has_twins or is_layer or not self._wanted.isdisjoint(each.results)
            if is_due or self._turns_twin(each) or self._unpools_twin(each):
                with Emitter.ahead_of(each).tracing():
                    if is_layer or not self._wanted.isdisjoint(each.results):
                        self._adopt(each)
                    twin = self._twin_of_result(each)
                if twin is not None:
                    self._twins[each.results[0]] = twin
                    self.made.add(_ssa(twin))
                elif name_of(each) != "max_pool_index":
                    self._restore_operands(each)
        # Until here, the gradient of a pool had to know these by their operands.
        for each in ops:
            if name_of(each) == "max_pool_index":
                self._restore_operands(each)

    def _adopt(self, each: Operation) -> None:
        """Copy each wanted operand that has no twin, and lies in this block's memory, to one."""
        found = unpooling(each)
        for value in tensors_of(each) if found is None else found.peaks.operands[:1]:
            is_stored = kind_of(value.owner) not in (Kind.VIEW, Kind.CONSTANT)
            is_due = value in self._wanted and value not in self._twins
            if is_due and is_stored and home_of(value) is each.parent:
                samples, channels, *pixels = shape_of(value)
                # The reshape keeps the copy from fusing with a sum, which would have to gather.
                copy = op.assign(self._last(value, pixels=(prod(pixels),)))
                self._twins[value] = op.reshape(copy, (samples, *pixels, channels))
                self._restored[value] = value

    def _is_only_joined(self, combine: pir.CombineOp) -> bool:
        return all(name_of(use.operation) == "concat" for use in combine.combined.uses)

    def _turns_twin(self, each: Operation) -> bool:
        """Among layers that are trained, any tensor that becomes channels first counts as one."""
        if not isinstance(each, OpCall) or name_of(each) != "transpose":
            return False
        is_image = not self._layers and tuple(each.argument("perm")) == (0, 3, 1, 2)
        return is_image or _viewed(each.operands[0]) in self.made

    def _unpools_twin(self, each: Operation) -> bool:
        return (found := unpooling(each)) is not None and found.peaks.operands[0] in self._twins

    def _twin_of_result(self, each: Operation) -> Value | None:
        if each in self._layers:
            return self._layer(self._layers[each])
        if (kind := kind_of(each)) is None or not isinstance(each, OpCall):
            return None
        if name_of(each) == ADJOINT:
            return self._filter_adjoint(each)
        rule = self._elementwise if kind is Kind.ELEMENTWISE else self._rules.get(name_of(each))
        has_twins = any(value in self._twins for value in tensors_of(each))
        needs_none = name_of(each) in ("convolution", "put_along_axis") or self._turns_twin(each)
        return rule(each) if rule is not None and (has_twins or needs_none) else None

    def _restore_operands(self, each: Operation) -> None:
        for index, value in enumerate(each.operands):
            if value in self._twins:
                each.operands[index] = self._restore(value)
            elif isinstance(value.owner, pir.CombineOp):
                self._restore_operands(value.owner)

    def _restore(self, value: SSAValue) -> SSAValue:
        """A view of the twin that has the value's layout."""
        if value not in self._restored:
            shape, owner = shape_of(value), value.owner
            assert isinstance(owner, Operation)
            with Emitter.ahead_of(owner).tracing():
                if _is_one(shape[1:2]) or _is_one(shape[2:]):
                    restored = reshaped(self._twins[value], shape)
                else:
                    restored = moved(self._last(value), len(shape) - 1, 1)
            self._restored[value] = _ssa(restored)
        return self._restored[value]

    def _plain(self, value: SSAValue) -> Value:
        return Symbol(self._restore(value) if value in self._twins else value)

    def _last(self, value: SSAValue, rank: int = 0, pixels: Shape | None = None) -> Value:
        """The value at this rank, with its channels last and its pixels in this shape."""
        own = shape_of(value)
        samples, channels, *sizes = shape = (*[1] * (rank - len(own)), *own)
        wanted = (samples, *(sizes if pixels is None else pixels), channels)
        if value in self._twins and shape == own:
            return reshaped(self._twins[value], wanted)
        if _is_one(shape[1:2]) or _is_one(shape[2:]):
            return reshaped(self._plain(value), wanted)
        if (source := _turned_source(value)) is not None and shape == own:
            return reshaped(Symbol(source), wanted)
        return reshaped(moved(reshaped(self._plain(value), shape), 1, len(shape) - 1), wanted)

    def _layer(self, layer: Layer) -> Value | None:
        x, (result,) = layer.op.operands[0], layer.op.results
        multiply = product_of_bytes if layer.on_levels else packed_product
        if layer.weights.ndim == 2:
            result.replace_all_uses_with(_ssa(multiply(layer, self._plain(x), self._registers)))
            return None
        if layer.on_levels or is_pointwise(layer):
            return multiply(layer, self._last(x), self._registers)
        image, planar = self._input_of(layer.op)
        return packed_convolution(layer, image, self._registers, planar=planar)

    def _is_last(self, value: SSAValue) -> bool:
        return value in self._twins or _turned_source(value) is not None

    def _input_of(self, call: OpCall) -> tuple[Value, bool]:
        """And whether it is planar."""
        x = call.operands[0]
        has_few_planes = call.argument("groups") == 1 and shape_of(x)[1] <= MOST_PLANES
        planar = has_few_planes and not self._is_last(x)
        return Symbol(x) if planar else self._last(x), planar

    def _convolution(self, call: OpCall) -> Value | None:
        x, filter = call.operands
        is_long = prod(shape_of(filter)[1:]) > _LONGEST_SUM
        if is_long or x in self._fixed or not suits_channels_last(call, self._is_last(x)):
            return None
        call.operands[1] = _ssa(self._plain(filter))
        image, planar = self._input_of(call)
        return convolution(call, image, self._registers, planar=planar)

    def _filter_adjoint(self, call: OpCall) -> None:
        x, y = call.operands
        if suits_channels_last(call, self._is_last(x) or self._is_last(y)):
            image, planar = self._input_of(call)
            result = filter_adjoint(call, image, self._last(y), planar=planar)
        else:
            result = filter_adjoint_of_planes(call, self._plain(x), self._plain(y))
        if result is not None:
            call.results[0].replace_all_uses_with(_ssa(result))

    def _unpool(self, call: OpCall) -> Value | None:
        if not self._unpools_twin(call) or (found := unpooling(call)) is None:
            return None
        index, y = found
        shape = shape_of(index.results[0])
        given = self._last(y, pixels=shape[2:])
        return op.unpool_channels_last(self._last(index.operands[0]), given, *_pooling_of(index))

    def _elementwise(self, call: OpCall) -> Value | None:
        shape = shape_of(call.results[0])
        pixels = [
            (*[1] * len(shape), *shape_of(value))[2 - len(shape) :] for value in call.operands
        ]
        leaders = [
            self._twins[value]
            for value, own in zip(call.operands, pixels)
            if value in self._twins and len(shape_of(value)) == len(shape) and same(own, shape[2:])
        ]
        if not leaders:
            return None
        # The first twin decides the pixels' shape, unless an operand is broadcast along some axes.
        is_free = all(_is_one(own) or same(own, shape[2:]) for own in pixels)
        chosen, operands = leaders[0].dims[1:-1], []
        for value, own in zip(call.operands, pixels):
            if _is_one(shape_of(value)) and value not in self._twins:
                fits = len(shape_of(value)) <= 1
                operands.append(Symbol(value) if fits else op.reshape(Symbol(value), ()))
            else:
                wanted = None if not is_free else (1,) * len(chosen) if _is_one(own) else chosen
                operands.append(self._last(value, len(shape), wanted))
        return apply(name_of(call), *operands, *call.arguments()[len(operands) :])

    def _reshape(self, call: OpCall) -> Value | None:
        return self._twins.get(call.operands[0]) if keeps_channels(call) else None

    def _transpose(self, call: OpCall) -> Value | None:
        x, rank = call.operands[0], len(shape_of(call.operands[0]))
        order = [axis % rank for axis in call.argument("perm")]
        if x not in self._twins:
            if rank < 3 or order[:2] != [0, rank - 1]:
                return None
            order = [0, *order[2:], rank - 1]
            return Symbol(x) if order == sorted(order) else op.transpose(Symbol(x), order)
        if order == [0, *range(2, rank), 1]:
            call.results[0].replace_all_uses_with(_ssa(self._last(x)))
        return None

    def _along_axis(self, call: OpCall) -> Value | None:
        """With no convolution to come, the layout had better change before the tensor grows."""
        if call.results[0] not in self._convolved:
            return None
        rank = len(shape_of(call.results[0]))
        axis = _moved_axis(int(call.argument("axis")), rank)
        if name_of(call) == "concat":
            return op.concat([*map(self._last, tensors_of(call))], axis)
        x, index = call.operands
        return op.index_select(self._last(x), Symbol(index), axis) if axis < rank - 1 else None

    def _slice(self, call: OpCall) -> Value | None:
        x, axes, *bounds = call.arguments()
        if (rank := len(shape_of(x))) != len(shape_of(call.results[0])):
            return None
        if name_of(call) == "slice" and call.argument("decrease_axis"):
            return None
        return apply(name_of(call), self._last(x), [_moved_axis(a, rank) for a in axes], *bounds)

    def _pool(self, call: OpCall) -> Value:
        how, is_max = _pooling_of(call), name_of(call) == "max_pool"
        exclusive = not is_max and call.argument("exclusive")
        return op.pool_channels_last(self._last(call.operands[0]), *how, is_max, exclusive)

    def _reduction(self, call: OpCall) -> Value | None:
        x, *attributes = call.arguments()
        before, after, twin = shape_of(x), shape_of(call.results[0]), self._twins[x]
        if same(after, (before[0], 1, *before[2:])):
            return apply(name_of(call), twin, (twin.ndim - 1,), *attributes[1:])
        if not (same(after[1], before[1]) and _is_one(after[2:])) or name_of(call) != "sum":
            return None
        # The statistics of a batch are sums of columns, which fuse with the ops before them.
        if _is_one(after[:1]) and not self._layers:
            image = self._twins[self._pixels_of.get(x) or x]
            return op.sum(image, tuple(range(image.ndim - 1)), twin.dtype, True)
        if not same(after[0], before[0]) or twin.dtype.kind != "f":
            return None
        self._pixels_of[call.results[0]] = x
        return op.sum_of_pixels(twin)


def _pooling_of(call: OpCall) -> Pooling:
    return Pooling._make(map(call.argument, Pooling._fields))


def _moved_axis(axis: int, rank: int) -> int:
    """Where an axis is once the channels are last."""
    return [0, rank - 1, *range(1, rank - 1)][axis]


def _turned_source(value: SSAValue) -> SSAValue | None:
    """The channels-last tensor that a program itself transposed, and perhaps reshaped, to this."""
    leading = shape_of(value)[:2]
    while isinstance(call := value.owner, OpCall) and same(shape_of(value)[:2], leading):
        if name_of(call) == "transpose":
            order = tuple(call.argument("perm"))
            return (
                call.operands[0]
                if order == (0, len(order) - 1, *range(1, len(order) - 1))
                else None
            )
        if name_of(call) != "reshape":
            break
        value = call.operands[0]
    return None

"""The exports' primitives as ONNX ops, in the dtypes that onnxruntime has kernels for."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib.network import along, select
from xdsl_pir.ops.lib.primitives import WIDER, counted_loop, integer, meta_of
from xdsl_pir.ops.lib.sizes import Item, converted
from xdsl_pir.ops.lib.windows import Sliding
from xdsl_pir.ops.lowering import Values, literal
from xdsl_pir.ops.meta import DYNAMIC, ArrayMeta, Ints, Meta, TensorMeta, join
from xdsl_pir.ops.registry import with_named_args
from xdsl_pir.ops.value import IntArray, Sizes, Value

from ...lowering.containers import DynamicArray
from ...lowering.evaluator import lowerer
from ...lowering.target import StackStorage, renamed

_names = partial(renamed, default=str.capitalize)
_ELEMENTWISE = _names(
    "add subtract:Sub multiply:Mul divide:Div elementwise_pow:Pow maximum:Max minimum:Min abs exp "
    "log sqrt sin cos tanh floor ceil round equal less_than:Less less_equal:LessOrEqual "
    "greater_than:Greater greater_equal:GreaterOrEqual bitwise_and:BitwiseAnd bitwise_or:BitwiseOr "
    "bitwise_xor:BitwiseXor bitwise_not:BitwiseNot"
)
_ONLY_FLOAT32 = _names("tan asin acos atan sinh cosh asinh acosh atanh erf")
_LOGICAL = _names("bitwise_and:And bitwise_or:Or bitwise_xor:Xor bitwise_not:Not")
_REDUCTIONS = _names("sum prod max min")
_SCATTERS = {"assign": "none", "add": "add", "multiply": "mul", "maximum": "max", "minimum": "min"}
_COUNT = TensorMeta((), dtypes.int64)


def node(kind: str, meta: Meta, *inputs: Value | None, **attributes: object) -> Value:
    return nodes(kind, inputs, [meta], **attributes)[0]


def nodes(
    kind: str, inputs: Sequence[Value | None], metas: Sequence[Meta], **attributes: object
) -> Sequence[Value]:
    return lowerer().external(f"onnx.{kind}", inputs, metas, **attributes)


def vector(sizes: IntArray) -> Value:
    """An `IntArray` as an int64 vector."""
    if isinstance(sizes, Value):
        return converted(op.reshape(sizes, (-1,)), dtypes.int64)
    if not any(isinstance(size, Value) for size in sizes):
        return literal(np.array(sizes, dtypes.int64))
    return op.concat([op.reshape(integer(size), (1,)) for size in sizes], 0)


def _moved(kind: str, out: TensorMeta, inputs: Sequence[Value], data: Ints) -> Value:
    """An op that lacks kernels for narrow dtypes. The inputs at `data` have the result's."""
    wide = WIDER.get(out.dtype, out.dtype)
    inputs = [converted(x, wide) if index in data else x for index, x in enumerate(inputs)]
    return converted(node(kind, TensorMeta(out.dims, wide), *inputs), out.dtype)


def _elementwise(name: str, out: TensorMeta, *args: object) -> Value | None:
    operands = [x for x in args if isinstance(x, Value)]
    own = {dtypes.bool_: _LOGICAL, dtypes.float32: _ONLY_FLOAT32}.get(operands[-1].dtype, {})
    kind = own.get(name) or _ELEMENTWISE.get(name)
    return node(kind, out, *operands) if kind else None


def _reshape(out: TensorMeta, x: Value, sizes: Sizes) -> Value:
    if out.shape.count(DYNAMIC) == 1 and 0 not in out.shape:
        return node("Reshape", out, x, vector(out.shape))
    return node("Reshape", out, x, vector(sizes), allowzero=int(not out.is_static))


def _slice(
    out: TensorMeta, x: Value, axes: Ints, starts: Sizes, ends: Sizes, steps: Sizes
) -> Value:
    return node("Slice", out, x, *map(vector, (starts, ends, axes, steps)))


def _pad(out: TensorMeta, x: Value, amounts: Sizes, fill: Value) -> Value:
    return _moved("Pad", out, (x, vector([*amounts[::2], *amounts[1::2]]), fill), (0, 2))


def _scatter(out: TensorMeta, x: Value, index: Value, rows: Value, combine: str) -> Value:
    # ScatterND would need no expanded index, but onnxruntime's threads race on repeated ones.
    index = op.expand_as(along(index, 0, x.ndim), rows)
    merged = node("ScatterElements", out, x, index, rows, reduction=_SCATTERS[combine])
    if combine in ("maximum", "minimum") and x.dtype in dtypes.FLOATS:
        return merged + node("ScatterElements", out, _nans(x), index, _nans(rows), reduction="add")
    return merged


def _reduce(name: str, out: TensorMeta, x: Value, axes: Ints, *_: object) -> Value:
    def reduced(kind: str, x: Value) -> Value:
        return node(f"Reduce{kind}", out, x, vector(axes), keepdims=int(out.ndim == x.ndim))

    result = reduced(_REDUCTIONS[name], x)
    if name in ("max", "min") and x.dtype in dtypes.FLOATS:
        return result + reduced("Sum", _nans(x))
    return result


def _convolution(out: TensorMeta, x: Value, filter: Value, how: Sliding) -> Value | None:
    if x.dtype != dtypes.float32:
        return None
    return node("Conv", out, x, filter, **sliding(filter, how))


def _argsort(out: object, x: Value, axis: int, descending: bool, _: bool) -> tuple[Value, Value]:
    def order_by(keys: Value) -> Value:
        metas = [keys.meta, TensorMeta(x.dims, dtypes.int64)]
        inputs = [keys, vector([x.extent(axis)])]
        return nodes("TopK", inputs, metas, axis=axis, largest=int(descending))[1]

    order = order_by(select(op.isnan(x), 0, x) if x.dtype in dtypes.FLOATS else x)
    if x.dtype in dtypes.FLOATS:
        is_nan = op.take_along_axis(op.cast(op.isnan(x), dtypes.int32), order, axis)
        order = op.take_along_axis(order, order_by(is_nan), axis)
    return op.take_along_axis(x, order, axis), order


PRIMITIVES: dict[str, Callable[..., object]] = {
    **{name: partial(_elementwise, name) for name in _ELEMENTWISE | _ONLY_FLOAT32},
    **{name: partial(_reduce, name) for name in _REDUCTIONS},
    "assign": lambda out, x: node("Identity", out, x),
    "cast": lambda out, x, dtype: node("Cast", out, x, to=dtype),
    "where": lambda out, *operands: _moved("Where", out, operands, (1, 2)),
    "fmod": lambda out, x, y: node("Mod", out, x, y, fmod=1),
    "bitwise_left_shift": lambda out, x, y, _: node("BitShift", out, x, y, direction="LEFT"),
    "bitwise_right_shift": lambda out, x, y, _: node("BitShift", out, x, y, direction="RIGHT"),
    "reshape": _reshape,
    "expand": lambda out, x, sizes: _moved("Expand", out, (x, vector(sizes)), (0,)),
    "transpose": lambda out, x, order: node("Transpose", out, x, perm=order),
    "concat": lambda out, parts, axis: node("Concat", out, *parts, axis=axis),
    "strided_slice": _slice,
    "pad": _pad,
    "take_slices": lambda out, x, index, axis: node("Gather", out, x, index, axis=axis),
    "scatter_rows": _scatter,
    "matmul": lambda out, x, y, *_: node("MatMul", out, x, y),
    "convolution": with_named_args("convolution", _convolution, leading=1),
    "argsort": _argsort,
    "arange": lambda out, start, end, step, *_: node("Range", out, start, end, step),
}


class Sequences(StackStorage):
    """A buffer is a sequence. There are no sequences of sequences, so a stack of those holds their
    elements one after another, and has a second sequence of their lengths."""

    def buffer_types(self, element: TensorMeta | ArrayMeta, capacity: int) -> tuple[Meta, ...]:
        if isinstance(element, ArrayMeta):
            return element, ArrayMeta(_COUNT)
        return (ArrayMeta(element),)

    def new_buffer(self, meta: TensorMeta | ArrayMeta) -> Value:
        return node("SequenceEmpty", meta, dtype=meta.dtype)

    def push(self, buffers: Sequence[Value], height: Value, x: Value) -> tuple[Value, ...]:
        if len(buffers) == 1:
            return (appended(buffers[0], x),)
        buffer = repeat(length_of(x), buffers[0], lambda i, buffer: appended(buffer, item_at(x, i)))
        return buffer, appended(buffers[1], length_of(x))

    def pop(
        self, buffers: Sequence[Value], index: Value, element: ArrayMeta
    ) -> tuple[Values, Value]:
        *elements, last = buffers
        top, rest = item_at(last, integer(-1)), _without_last(last)
        if not elements:
            return (rest,), top
        (buffer,) = elements
        x = repeat(
            top, self.new_buffer(element), lambda i, x: appended(x, item_at(buffer, i - top))
        )
        return (repeat(top, buffer, lambda _, buffer: _without_last(buffer)), rest), x

    def dynamic_array(self, items: Sequence[Value | None], element: ArrayMeta) -> DynamicArray:
        """A position where nothing was written holds any tensor at all."""
        written = literal(np.array([item is not None for item in items], bool))
        if not (present := [item for item in items if item is not None]):
            return DynamicArray(self.new_buffer(element), literal(np.zeros(0, bool)))
        parts = (present[0] if item is None else item for item in items)
        return DynamicArray(node("SequenceConstruct", element, *parts), written)


def _nans(x: Value) -> Value:
    """NaN where x has it, and else 0. onnxruntime's reductions and scatters may skip a NaN."""
    return select(op.isnan(x), x, 0)


def sliding(filter: Value, how: Sliding) -> dict[str, object]:
    known = {} if DYNAMIC in filter.dims[2:] else {"kernel_shape": list(filter.dims[2:])}
    steps = {"strides": list(how.strides), "dilations": list(how.dilations)}
    pads = [*how.paddings[::2], *how.paddings[1::2]]
    return {**known, **steps, "pads": pads, "group": how.groups}


def length_of(sequence: Value) -> Value:
    return node("SequenceLength", _COUNT, sequence)


def item_at(sequence: Value, position: Value) -> Value:
    assert isinstance(sequence.meta, ArrayMeta)
    return node("SequenceAt", sequence.meta.element, sequence, position)


def appended(sequence: Value, x: Value, *position: Value) -> Value:
    meta = join(sequence.meta, ArrayMeta(meta_of(x)))
    return node("SequenceInsert", meta, sequence, x, *position)


def _without_last(sequence: Value) -> Value:
    return node("SequenceErase", sequence.meta, sequence)


def repeat(count: Value, start: Item, step: Callable[[Value, Item], Item]) -> Item:
    """`step(i, value)` for each i below `count`."""
    return counted_loop(count, lambda i, value: (step(i, value),), start)[0]

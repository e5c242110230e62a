"""The exports' primitives as ONNX ops, in the dtypes that onnxruntime has kernels for."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, ClassVar

import numpy as np

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib.network import select
from xdsl_pir.ops.lib.sizes import converted
from xdsl_pir.ops.meta import DYNAMIC, ArrayMeta, TensorMeta, join
from xdsl_pir.ops.value import Value
from xdsl_pir.passes.export.containers import Packed
from xdsl_pir.passes.export.control import loop
from xdsl_pir.passes.export.graph import Tensor
from xdsl_pir.passes.export.rules.table import WIDER, along, integer
from xdsl_pir.passes.export.target import Ints, Sizes, Target, renamed, target

_names = partial(renamed, default=str.capitalize)
_ELEMENTWISE = _names(
    "add subtract:Sub multiply:Mul divide:Div elementwise_pow:Pow maximum:Max minimum:Min abs exp "
    "log sqrt sin cos tanh floor ceil round equal less_than:Less less_equal:LessOrEqual "
    "greater_than:Greater greater_equal:GreaterOrEqual bitwise_and:BitwiseAnd bitwise_or:BitwiseOr "
    "bitwise_xor:BitwiseXor bitwise_not:BitwiseNot"
)
_ONLY_FLOAT32 = _names("tan asin acos atan sinh cosh asinh acosh atanh erf")
_LOGICAL = _names("bitwise_and:And bitwise_or:Or bitwise_xor:Xor bitwise_not:Not")
_REDUCTIONS = _names("add:Sum multiply:Prod maximum:Max minimum:Min")
_SCATTERS = {None: "none", "add": "add", "multiply": "mul", "maximum": "max", "minimum": "min"}
_COUNT = TensorMeta((), dtypes.int64)


def node(kind: str, meta: Any, *inputs: Any, **attributes: Any) -> Any:
    return target().emit(kind, inputs, meta, **attributes)


def vector(sizes: Any) -> Any:
    """An `IntArray` as an int64 vector."""
    if isinstance(sizes, Value):
        return converted(op.reshape(sizes, (-1,)), dtypes.int64)
    if not any(isinstance(size, Value) for size in sizes):
        return target().constant(np.array(sizes, dtypes.int64))
    return op.concat([op.reshape(integer(size), (1,)) for size in sizes], 0)


def _moved(kind: str, out: TensorMeta, inputs: Sequence[Any], data: Ints, **attributes: Any) -> Any:
    """An op that lacks kernels for narrow dtypes. The inputs at `data` have the result's."""
    wide = WIDER.get(out.dtype, out.dtype)
    inputs = [converted(x, wide) if index in data else x for index, x in enumerate(inputs)]
    return converted(node(kind, TensorMeta(out.dims, wide), *inputs, **attributes), out.dtype)


class Onnx(Target):
    title = "ONNX"
    is_static = False
    rules: ClassVar[dict[str, Callable[..., Any]]] = {}  # type: ignore[assignment]

    def elementwise(self, name: str, out: TensorMeta, *operands: Any) -> Any:
        dtype = operands[-1].dtype
        if name == "cast":
            return node("Cast", out, *operands, to=out.dtype)
        if name == "where":
            return _moved("Where", out, operands, (1, 2))
        if name == "fmod":
            return node("Mod", out, *operands, fmod=1)
        if name.startswith("shift_"):
            unsigned = np.dtype(np.uint64)
            unsigned_operands = [
                node("Cast", TensorMeta(x.type.dims, unsigned), x, to=unsigned) for x in operands
            ]
            way = name.removeprefix("shift_").upper()
            bits = node(
                "BitShift", TensorMeta(out.dims, unsigned), *unsigned_operands, direction=way
            )
            return node("Cast", out, bits, to=out.dtype)
        own = {dtypes.bool_: _LOGICAL, dtypes.float32: _ONLY_FLOAT32}.get(dtype, {})
        kind = own.get(name) or _ELEMENTWISE.get(name)
        return node(kind, out, *operands) if kind else NotImplemented

    def reshape(self, out: TensorMeta, x: Any, sizes: Sizes) -> Tensor:
        if out.shape.count(DYNAMIC) == 1 and 0 not in out.shape:
            return node("Reshape", out, x, vector(out.shape))
        return node("Reshape", out, x, vector(sizes), allowzero=int(not out.is_static))

    def expand(self, out: TensorMeta, x: Any, sizes: Any) -> Tensor:
        return _moved("Expand", out, (x, vector(sizes)), (0,))

    def transpose(self, out: TensorMeta, x: Any, order: Ints) -> Tensor:
        return node("Transpose", out, x, perm=list(order))

    def concat(self, out: TensorMeta, parts: Sequence[Any], axis: int) -> Tensor:
        return node("Concat", out, *parts, axis=axis)

    def slice(self, out: TensorMeta, x: Any, ranges: Mapping[int, range]) -> Tensor:
        starts, ends, steps = zip(*((r.start, r.stop, r.step) for r in ranges.values()))
        return node("Slice", out, x, *map(vector, (starts, ends, list(ranges), steps)))

    def pad(self, out: TensorMeta, x: Any, before: Sizes, after: Sizes, fill: Any) -> Tensor:
        return _moved("Pad", out, (x, vector([*before, *after]), fill), (0, 2))

    def take(self, out: TensorMeta, x: Any, index: Any, axis: int) -> Tensor:
        return node("Gather", out, x, index, axis=axis)

    def scatter(self, x: Any, index: Any, rows: Any, combine: str | None) -> Any:
        # ScatterND would need no expanded index, but onnxruntime's threads race on repeated ones.
        index = op.expand_as(along(index, 0, x.ndim), rows)
        merged = node("ScatterElements", x.type, x, index, rows, reduction=_SCATTERS[combine])
        if combine in ("maximum", "minimum") and x.dtype in dtypes.FLOATS:
            return merged + node(
                "ScatterElements", x.type, _nans(x), index, _nans(rows), reduction="add"
            )
        return merged

    def reduce(self, out: TensorMeta, combine: str, x: Any, axes: Ints) -> Any:
        def reduced(kind: str, x: Any) -> Any:
            return node(f"Reduce{kind}", out, x, vector(axes), keepdims=int(out.ndim == x.ndim))

        result = reduced(_REDUCTIONS[combine], x)
        if combine in ("maximum", "minimum") and x.dtype in dtypes.FLOATS:
            return result + reduced("Sum", _nans(x))
        return result

    def matmul(self, out: TensorMeta, x: Any, y: Any) -> Any:
        return node("MatMul", out, x, y)

    def convolution(
        self, out: TensorMeta, x: Any, filter: Any, strides: Ints, pads: Ints, *rest: Any
    ) -> Any:
        if x.dtype != dtypes.float32:
            return NotImplemented
        return node("Conv", out, x, filter, **sliding(filter, strides, pads, *rest))

    def order(self, x: Any, axis: int, descending: bool) -> Any:
        def by(keys: Any) -> Any:
            metas = [keys.type, TensorMeta(x.dims, dtypes.int64)]
            inputs = [keys, vector([x.extent(axis)])]
            return self.emit_all("TopK", inputs, metas, axis=axis, largest=int(descending))[1]

        if x.dtype not in dtypes.FLOATS:
            return by(x)
        order = by(select(op.isnan(x), 0, x))
        is_nan = op.take_along_axis(op.cast(op.isnan(x), dtypes.int32), order, axis)
        return op.take_along_axis(order, by(is_nan), axis)

    def positions(self, count: Any) -> Tensor:
        return node("Range", TensorMeta((DYNAMIC,), dtypes.int64), integer(0), count, integer(1))

    # A pile is a sequence. There are no sequences of sequences, so a pile of those holds their
    # elements one after another, and has a second sequence of their lengths.

    def pile_types(self, element: Any, capacity: int) -> tuple[Any, ...]:
        if isinstance(element, ArrayMeta):
            return element, ArrayMeta(_COUNT)
        return (ArrayMeta(element),)

    def new_pile(self, meta: Any) -> Value:
        return node("SequenceEmpty", meta, dtype=meta.dtype)

    def push(self, piles: Sequence[Any], height: Value, x: Any) -> tuple[Any, ...]:
        if len(piles) == 1:
            return (appended(piles[0], x),)
        pile = repeat(length_of(x), piles[0], lambda i, pile: appended(pile, item_at(x, i)))
        return pile, appended(piles[1], length_of(x))

    def pop(self, piles: Sequence[Any], index: Value, element: Any) -> tuple[Sequence[Any], Any]:
        *elements, last = piles
        top, rest = item_at(last, integer(-1)), _without_last(last)
        if not elements:
            return (rest,), top
        (pile,) = elements
        x = repeat(top, self.new_pile(element), lambda i, x: appended(x, item_at(pile, i - top)))
        return (repeat(top, pile, lambda _, pile: _without_last(pile)), rest), x

    def packed(self, items: Sequence[Any], element: Any) -> Any:
        """A position where nothing was written holds any tensor at all."""
        written = self.constant(np.array([item is not None for item in items], bool))
        if not (present := [item for item in items if item is not None]):
            return Packed(self.new_pile(element), self.constant(np.zeros(0, bool)))
        parts = (present[0] if item is None else item for item in items)
        return Packed(node("SequenceConstruct", element, *parts), written)


def _nans(x: Value) -> Value:
    """NaN where x has it, and else 0. onnxruntime's reductions and scatters may skip a NaN."""
    return select(op.isnan(x), x, 0)


def sliding(filter: Any, strides: Ints, pads: Ints, dilations: Ints, groups: int) -> dict[str, Any]:
    known = {} if DYNAMIC in filter.dims[2:] else {"kernel_shape": list(filter.dims[2:])}
    steps = {"strides": list(strides), "dilations": list(dilations)}
    return {**known, **steps, "pads": [*pads[::2], *pads[1::2]], "group": groups}


def length_of(sequence: Any) -> Any:
    return node("SequenceLength", _COUNT, sequence)


def item_at(sequence: Any, position: Any) -> Any:
    return node("SequenceAt", sequence.type.element, sequence, position)


def appended(sequence: Any, x: Any, *position: Any) -> Any:
    return node("SequenceInsert", join(sequence.type, ArrayMeta(x.type)), sequence, x, *position)


def _without_last(sequence: Any) -> Any:
    return node("SequenceErase", sequence.type, sequence)


def repeat(count: Any, start: Any, step: Callable[[Any, Any], Any]) -> Any:
    """`step(i, value)` for each i below `count`."""

    def body(i: Any, value: Any) -> tuple[Any, tuple[Any, Any]]:
        return i + 1 < count, (i + 1, step(i, value))

    return loop(count > 0, (integer(0), start), body)[1]

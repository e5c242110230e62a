"""The exports' primitives as structured ops. `building` turns these nodes into IR."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from xdsl.dialects import arith, builtin, linalg, tensor
from xdsl.ir import Operation, SSAValue
from xdsl.ir.affine import AffineExpr

from xdsl_pir.dialects.verification import is_ours, only_reads
from xdsl_pir.ops.dtypes import DType
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib.network import at_least, at_most, select
from xdsl_pir.ops.meta import TensorMeta
from xdsl_pir.ops.value import apply

from ..export.control import loop
from ..export.graph import Node, Tensor
from ..export.program import meta_or_type
from ..export.rules.table import integer, padded, reshaped, take
from ..export.target import Ints, Sizes, Target, neutral
from . import scalars

Indices = Sequence[AffineExpr]


def _loops(count: int, first: int = 0) -> list[AffineExpr]:
    return [AffineExpr.dimension(first + number) for number in range(count)]


def _broadcast(dims: Ints, shape: Ints) -> Indices:
    """Where in a tensor of `dims` each element of one of `shape` comes from."""
    extra = len(shape) - len(dims)
    each = zip(dims, shape[extra:], _loops(len(dims), extra))
    return [index if size == whole else AffineExpr.constant(0) for size, whole, index in each]


def _first(x: SSAValue) -> SSAValue:
    return x


def _multiply_add(dtype: DType, x: SSAValue, y: SSAValue, total: SSAValue) -> SSAValue:
    return scalars.computed("add", dtype, total, scalars.computed("multiply", dtype, x, y))


def _extracted(axis: int, rank: int, depth: int, x: SSAValue, index: SSAValue) -> SSAValue:
    loops = (*range(axis), *range(axis + depth, depth + rank - 1))
    place: list[SSAValue] = [linalg.ops.IndexOp(each).result for each in loops]
    place.insert(axis, arith.IndexCastOp(index, builtin.IndexType()).result)
    return tensor.ExtractOp(x, place, x.type.element_type).result  # type: ignore[attr-defined]


class Linalg(Target):
    title = "linalg"
    has_foreign = True

    def _mapped(
        self, out: TensorMeta, body: Callable[..., Any], reads: Any, whole: Sequence[Any] = ()
    ) -> Tensor:
        """`body` takes the `whole` tensors, then an element of each pair of tensor and indices."""
        maps = [*(indices for _, indices in reads), _loops(out.ndim)]
        return self.emit("map", [*whole, *(x for x, _ in reads)], out, body=body, maps=maps)

    def _folded(self, start: Any, indices: Indices, count: int, body: Any, reads: Any) -> Tensor:
        """Over `count` loops. `body` takes the elements, and last that of the result so far."""
        maps, inputs = [*(each for _, each in reads), indices], [*(x for x, _ in reads), start]
        return self.emit("fold", inputs, start.type, body=body, maps=maps, count=count)

    def _filled(self, out: TensorMeta, number: Any) -> Tensor:
        return self.emit("fill", [op.full((), number, out.dtype)], out)

    def elementwise(self, name: str, out: TensorMeta, *operands: Any) -> Any:
        dtype = operands[-1].dtype
        if name == "fmod":
            return _remainder(*operands)
        if name == "cast":
            body = partial(scalars.cast, dtype, out.dtype)
        elif scalars.has_op(name, dtype):
            body = partial(scalars.computed, name, dtype)
        else:
            return NotImplemented
        return self._mapped(out, body, [(x, _broadcast(x.dims, out.shape)) for x in operands])

    def reshape(self, out: TensorMeta, x: Any, sizes: Sizes) -> Tensor:
        return self.emit("reshape", [x], out)

    def expand(self, out: TensorMeta, x: Any, sizes: Sizes) -> Tensor:
        if not x.ndim:
            return self.emit("fill", [x], out)
        return self._mapped(out, _first, [(x, _broadcast(x.dims, out.shape))])

    def transpose(self, out: TensorMeta, x: Any, order: Ints) -> Tensor:
        indices = [AffineExpr.dimension(order.index(axis)) for axis in range(x.ndim)]
        return self._mapped(out, _first, [(x, indices)])

    def _inserted(self, part: Any, whole: Any, offsets: Sequence[Any]) -> Tensor:
        if 0 in part.dims:
            return whole
        return self.emit("insert", (part, whole), whole.type, offsets=list(offsets))

    def concat(self, out: TensorMeta, parts: Sequence[Any], axis: int) -> Tensor:
        whole, offsets = self._filled(out, 0), [0] * out.ndim
        for part in parts:
            whole = self._inserted(part, whole, offsets)
            offsets[axis] += part.dims[axis]
        return whole

    def slice(self, out: TensorMeta, x: Any, ranges: Mapping[int, range]) -> Tensor:
        each = [ranges.get(axis, range(size)) for axis, size in enumerate(x.dims)]
        return self.emit("slice", [x], out, ranges=each)

    def pad(self, out: TensorMeta, x: Any, before: Sizes, after: Sizes, fill: Any) -> Tensor:
        return self._inserted(x, self.emit("fill", [fill], out), before)

    def put_row(self, x: Any, index: Any, row: Any) -> Tensor:
        if 0 in row.dims:
            return x
        inputs = op.unsqueeze(row, (0,)), x, _inside(index, x.dims[0])
        return self.emit("insert", inputs, x.type, offsets=[None, *[0] * row.ndim])

    def take(self, out: TensorMeta, x: Any, index: Any, axis: int) -> Tensor:
        body = partial(_extracted, axis, x.ndim, index.ndim)
        reads = [(_inside(index, x.dims[axis]), _loops(index.ndim, axis))]
        return self._mapped(out, body, reads, [x])

    def scatter(self, x: Any, index: Any, rows: Any, combine: str | None) -> Any:
        def merge(i: Any, x: Any) -> tuple[Any, tuple[Any, Any]]:
            place, row = take(index, i, 0), take(rows, i, 0)
            row = row if combine is None else apply(combine, take(x, place, 0), row)
            return i + 1 < rows.dims[0], (i + 1, self.put_row(x, place, row))

        return loop(self.constant(True), (integer(0), x), merge)[1]

    def reduce(self, out: TensorMeta, combine: str, x: Any, axes: Ints) -> Any:
        kept = [axis for axis in range(x.ndim) if axis not in axes]
        meta = TensorMeta(tuple(x.dims[axis] for axis in kept), x.dtype)
        start, loops = self._filled(meta, neutral(combine, x.dtype)), _loops(x.ndim)
        body, indices = partial(scalars.computed, combine, x.dtype), [loops[axis] for axis in kept]
        return reshaped(self._folded(start, indices, x.ndim, body, [(x, loops)]), out.shape)

    def matmul(self, out: TensorMeta, x: Any, y: Any) -> Any:
        zeros = self._filled(out, 0)
        if out.ndim == 2:
            return self.emit("matmul", (x, y, zeros), out)
        *batch, row, column, inner = _loops(out.ndim + 1)
        reads = [
            (each, [*_broadcast(each.dims[:-2], out.shape[:-2]), *indices])
            for each, indices in ((x, (row, inner)), (y, (inner, column)))
        ]
        body = partial(_multiply_add, x.dtype)
        return self._folded(zeros, [*batch, row, column], out.ndim + 1, body, reads)

    def convolution(
        self, out: TensorMeta, x: Any, filter: Any, strides: Ints, pads: Ints, *rest: Any
    ) -> Any:
        (dilations, groups), rank = rest, x.ndim - 2
        x = padded(x, pads[::2], pads[1::2])
        if rank == 2 and groups == 1:
            inputs = x, filter, self._filled(out, 0)
            return self.emit("conv2d", inputs, out, strides=strides, dilations=dilations)
        x = reshaped(x, (x.dims[0], groups, x.dims[1] // groups, *x.dims[2:]))
        filter = reshaped(filter, (groups, filter.dims[0] // groups, *filter.dims[1:]))
        zeros = self._filled(TensorMeta((x.dims[0], *filter.dims[:2], *out.shape[2:]), x.dtype), 0)
        sample, group, member, *places = _loops(rank + 3)
        channel, *taps = _loops(rank + 1, rank + 3)
        pixel = [p * s + t * d for p, s, t, d in zip(places, strides, taps, dilations)]
        reads = [(x, [sample, group, channel, *pixel]), (filter, [group, member, channel, *taps])]
        body = partial(_multiply_add, x.dtype)
        return reshaped(self._folded(zeros, _loops(rank + 3), 2 * rank + 4, body, reads), out.shape)

    def foreign(self, foreign: Operation, operands: Sequence[Any]) -> list[Tensor] | None:
        if any(map(is_ours, foreign.walk())) or not all(isinstance(x, Tensor) for x in operands):
            return None
        outputs = [self.fresh(meta_or_type(type_)) for type_ in foreign.result_types]
        has_effect = not only_reads(foreign)
        return self.add(Node("foreign", operands, outputs, {"op": foreign}, (), has_effect))


def _inside(index: Any, size: int) -> Any:
    """Nothing checks an index later, and a bad one must not reach beyond the buffer."""
    return at_most(at_least(index, 0), size - 1)


def _remainder(x: Any, y: Any) -> Any:
    """C's fmod, for xDSL has no `arith.remf`. Each step takes off y times a power of 2, exactly."""
    rest, size = op.abs(x) + op.full_like(y, 0), op.abs(y) + op.full_like(x, 0)
    is_defined = op.isfinite(rest) & (size > 0)
    rest = select(is_defined, rest, 0)

    def doubled(part: Any) -> tuple[Any, tuple[Any]]:
        grows = is_defined & (part * 2 <= rest)
        return op.any(grows), (op.where(grows, part * 2, part),)

    def halved(rest: Any, part: Any) -> tuple[Any, tuple[Any, Any]]:
        rest = op.where(is_defined & (rest >= part), rest - part, rest)
        return op.any(is_defined & (rest >= size)), (rest, op.maximum(part / 2, size))

    (part,) = loop(op.any(is_defined), (size,), doubled)
    rest, _ = loop(op.any(is_defined), (rest, part), halved)
    return select(is_defined, op.copysign(rest, x), float("nan"))

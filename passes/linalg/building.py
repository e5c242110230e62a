"""Converts each op of a program that was lowered for linalg. Ops go to xDSL's implicit builder."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, partial
from math import prod
from typing import Any

import numpy as np
from xdsl.builder import ImplicitBuilder
from xdsl.dialects import arith, builtin, func, scf, tensor
from xdsl.dialects.builtin import (
    ArrayAttr,
    DenseIntOrFPElementsAttr,
    IntegerAttr,
    ModuleOp,
    TensorType,
)
from xdsl.dialects.linalg import ops as linalg
from xdsl.dialects.linalg.attrs import IteratorTypeAttr
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.ir.affine import AffineExpr, AffineMap
from xdsl.utils.type import get_element_type_or_self

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.pd_op.boundary import prints_exactly
from xdsl_pir.dialects.pir.control import yielded
from xdsl_pir.dialects.types import tensor_meta
from xdsl_pir.dialects.verification import is_ours
from xdsl_pir.dialects.walking import blocks_of, used_by
from xdsl_pir.dialects.weights import weights_of
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import Array, DType
from xdsl_pir.ops.lib.primitives import COMBINERS, neutral
from xdsl_pir.ops.lib.sizes import replaced
from xdsl_pir.ops.meta import Ints, TensorMeta
from xdsl_pir.ops.registry import with_named_args

from ..lowering.partial_evaluation import meta_or_type
from . import scalars

Indices = Sequence[AffineExpr]
_Reads = Sequence[tuple[SSAValue, Indices]]
"""Tensors, each with the element that one trip of a loop nest reads."""


@cache
def _type_of(meta: TensorMeta | Attribute) -> Any:
    if isinstance(meta, TensorMeta):
        return TensorType(scalars.element_type(meta.dtype), meta.shape)
    return meta


def _converted_type(value: SSAValue) -> Any:
    return _type_of(meta_or_type(value.type))


def _shape(x: Any) -> tuple[int, ...]:
    return x.type.get_shape()


def _loops(count: int, first: int = 0) -> list[AffineExpr]:
    return [AffineExpr.dimension(first + number) for number in range(count)]


def _broadcast(dims: Ints, shape: Ints) -> Indices:
    """Where in a tensor of `dims` each element of one of `shape` comes from."""
    extra = len(shape) - len(dims)
    each = zip(dims, shape[extra:], _loops(len(dims), extra))
    return [index if size == whole else AffineExpr.constant(0) for size, whole, index in each]


def _dense(array: Array) -> Any:
    type_ = _type_of(TensorMeta(array.shape, array.dtype))
    return DenseIntOrFPElementsAttr(type_, builtin.BytesAttr(array.tobytes()))


def _constant(array: Array) -> SSAValue:
    """What xDSL and MLIR would spell differently is written as integers."""
    out = TensorMeta(array.shape, array.dtype)
    if not array.size:
        return _empty(out)
    if array.dtype != dtypes.bool_ and prints_exactly(array):
        return arith.ConstantOp(_dense(array)).result
    bits = arith.ConstantOp(_dense(array.view(f"i{array.itemsize}"))).result
    body = partial(scalars.reinterpreted, scalars.element_type(out.dtype))
    return _map(out, body, [(bits, _loops(out.ndim))])


def _empty(out: TensorMeta) -> SSAValue:
    return tensor.EmptyOp([], _type_of(out)).tensor


def _number(x: Any) -> SSAValue:
    return tensor.ExtractOp(x, [], x.type.element_type).result


def _generic(
    start: Any, place: Indices, count: int, body: Callable[..., SSAValue], reads: _Reads
) -> SSAValue:
    """`count` loops. `body` takes the elements that are read, and last the result's so far."""
    inputs, maps = [x for x, _ in reads], [*(indices for _, indices in reads), place]
    block = Block(arg_types=[get_element_type_or_self(x.type) for x in (*inputs, start)])
    with ImplicitBuilder(block) as arguments:
        linalg.YieldOp(body(*arguments))
    is_kept = [loop in place for loop in _loops(count)]
    return linalg.GenericOp(
        inputs,
        [start],
        Region(block),
        [builtin.AffineMapAttr(AffineMap(count, 0, tuple(indices))) for indices in maps],
        [IteratorTypeAttr.parallel() if kept else IteratorTypeAttr.reduction() for kept in is_kept],
        [start.type],
    ).results[0]


def _map(out: TensorMeta, body: Callable[..., SSAValue], reads: _Reads) -> SSAValue:
    return _generic(_empty(out), _loops(out.ndim), out.ndim, lambda *x: body(*x[:-1]), reads)


def _fill(out: TensorMeta, fill: SSAValue | float) -> SSAValue:
    fill = fill if isinstance(fill, SSAValue) else _constant(np.array(fill, out.dtype))
    return linalg.FillOp([_number(fill)], [_empty(out)], [_type_of(out)]).results[0]


def _insert(part: SSAValue, whole: SSAValue, offsets: Ints, *computed: SSAValue) -> SSAValue:
    if 0 in _shape(part):
        return whole
    return tensor.InsertSliceOp.get(part, whole, _shape(part), offsets, offsets=computed).result


def _multiply_add(dtype: DType, x: SSAValue, y: SSAValue, total: SSAValue) -> SSAValue:
    return scalars.computed("add", dtype, total, scalars.computed("multiply", dtype, x, y))


def _index(number: SSAValue) -> SSAValue:
    return arith.IndexCastOp(number, builtin.IndexType()).result


# Each op's converter takes the type of the op's result, and the op's args.


def _reshape(out: TensorMeta, x: Any, *_: object) -> SSAValue:
    """By way of a vector."""
    if _shape(x) == out.shape:
        return x
    if not _shape(x):  # xDSL's verifier refuses to expand a 0-D tensor.
        return _fill(out, x)
    flat = TensorMeta((prod(out.shape),), out.dtype)

    def grouped(rank: int) -> Any:
        return ArrayAttr([ArrayAttr(IntegerAttr(axis, 64) for axis in range(rank))] if rank else [])

    for type_ in map(_type_of, (flat, out)):
        before, after = x.type.get_num_dims(), type_.get_num_dims()
        groups = grouped(max(before, after) if min(before, after) else 0)
        if before < after:
            x = tensor.ExpandShapeOp(x, [], groups, type_.get_shape(), type_).result
        elif before > after:
            properties = {"reassociation": groups}
            x = tensor.CollapseShapeOp(operands=[x], result_types=[type_], properties=properties)
            x = x.result
    return x


def _expand(out: TensorMeta, x: SSAValue, shape: Ints) -> SSAValue:
    if not _shape(x):
        return _fill(out, x)
    return _map(out, lambda element: element, [(x, _broadcast(_shape(x), out.shape))])


def _transpose(out: TensorMeta, x: SSAValue, order: Ints) -> SSAValue:
    indices = [AffineExpr.dimension(order.index(axis)) for axis in range(out.ndim)]
    return _map(out, lambda element: element, [(x, indices)])


def _concat(out: TensorMeta, parts: list[SSAValue], axis: int) -> SSAValue:
    whole, offsets = _fill(out, 0), [0] * out.ndim
    for part in parts:
        whole = _insert(part, whole, offsets)
        offsets[axis] += _shape(part)[axis]
    return whole


def _slice(
    out: TensorMeta, x: SSAValue, axes: Ints, starts: Ints, ends: Ints, steps: Ints
) -> SSAValue:
    given = dict(zip(axes, zip(starts, steps)))
    starts, steps = zip(*(given.get(axis, (0, 1)) for axis in range(out.ndim)))
    return tensor.ExtractSliceOp(x, starts, out.shape, steps, _type_of(out)).result


def _pad(out: TensorMeta, x: SSAValue, amounts: Ints, fill: SSAValue) -> SSAValue:
    return _insert(x, _fill(out, fill), amounts[::2])


def _take(out: TensorMeta, x: Any, index: SSAValue, axis: int) -> SSAValue:
    depth = len(_shape(index))

    def extracted(position: SSAValue) -> SSAValue:
        loops = (*range(axis), *range(axis + depth, out.ndim))
        place: list[SSAValue] = [linalg.IndexOp(each).result for each in loops]
        place.insert(axis, _index(position))
        return tensor.ExtractOp(x, place, x.type.element_type).result

    return _map(out, extracted, [(index, _loops(depth, axis))])


def _replace_row(out: TensorMeta, x: SSAValue, index: SSAValue, row: SSAValue, _: str) -> SSAValue:
    first = _index(_number(_reshape(TensorMeta((), dtypes.int64), index)))
    return _insert(row, x, [builtin.DYNAMIC_INDEX, *[0] * (out.ndim - 1)], first)


def _reduce(combine: str, out: TensorMeta, x: SSAValue, axes: Ints, *_: object) -> SSAValue:
    shape = _shape(x)
    kept, loops = [axis for axis in range(len(shape)) if axis not in axes], _loops(len(shape))
    start = _fill(TensorMeta(tuple(shape[a] for a in kept), out.dtype), neutral(combine, out.dtype))
    body, place = partial(scalars.computed, combine, out.dtype), [loops[axis] for axis in kept]
    return _reshape(out, _generic(start, place, len(shape), body, [(x, loops)]))


def _matmul(out: TensorMeta, x: SSAValue, y: SSAValue, *_: bool) -> SSAValue:
    zeros = _fill(out, 0)
    if out.ndim == 2:
        return linalg.MatmulOp([x, y], [zeros], [zeros.type]).results[0]
    *batch, row, column, inner = _loops(out.ndim + 1)
    reads = [
        (each, [*_broadcast(_shape(each)[:-2], out.shape[:-2]), *indices])
        for each, indices in ((x, (row, inner)), (y, (inner, column)))
    ]
    body = partial(_multiply_add, out.dtype)
    return _generic(zeros, [*batch, row, column], out.ndim + 1, body, reads)


def _convolution(
    out: TensorMeta, x: SSAValue, filter: SSAValue, *, strides: Ints, dilations: Ints, groups: int
) -> SSAValue:
    if (rank := out.ndim - 2) == 2 and groups == 1:
        steps = {"strides": strides, "dilations": dilations}
        dense: Any = {name: _dense(np.array(each, dtypes.int64)) for name, each in steps.items()}
        return linalg.Conv2DNchwFchwOp(
            [x, filter], [_fill(out, 0)], [_type_of(out)], **dense
        ).results[0]

    def by_group(shape: Ints, axis: int) -> TensorMeta:
        return TensorMeta(replaced(shape, axis, groups, shape[axis] // groups), out.dtype)

    x, filter = _reshape(by_group(_shape(x), 1), x), _reshape(by_group(_shape(filter), 0), filter)
    sample, group, member, *places = _loops(rank + 3)
    channel, *taps = _loops(rank + 1, rank + 3)
    pixel = [p * s + t * d for p, s, t, d in zip(places, strides, taps, dilations)]
    reads = [(x, [sample, group, channel, *pixel]), (filter, [group, member, channel, *taps])]
    zeros, body = _fill(by_group(out.shape, 1), 0), partial(_multiply_add, out.dtype)
    return _reshape(out, _generic(zeros, _loops(rank + 3), 2 * rank + 4, body, reads))


_CONVERTERS: dict[str, Callable[..., SSAValue]] = {
    **{name: partial(_reduce, combine) for name, combine in COMBINERS.items()},
    "reshape": _reshape,
    "expand": _expand,
    "transpose": _transpose,
    "concat": _concat,
    "strided_slice": _slice,
    "pad": _pad,
    "take_slices": _take,
    "scatter_rows": _replace_row,
    "matmul": _matmul,
    "convolution": with_named_args("convolution", _convolution, leading=1),
}


def _elementwise(op: pd_op.TableOp, out: TensorMeta, operands: Sequence[SSAValue]) -> SSAValue:
    """The converted types are signless, so the old op tells the dtype."""
    name, dtype = op.definition.name, tensor_meta(op.operands[-1].type).dtype
    body = (
        partial(scalars.cast, dtype, out.dtype)
        if name == "cast"
        else partial(scalars.computed, name, dtype)
    )
    return _map(out, body, [(x, _broadcast(_shape(x), out.shape)) for x in operands])


def _moved(op: Operation, mapping: dict[SSAValue, SSAValue]) -> Operation:
    """A copy that takes over the op's regions: the implicit builder would take each cloned op."""
    made = op.clone_without_regions(mapping)
    for old, new in zip(op.regions, made.regions):
        old.move_blocks(new)
        for nested in new.walk():
            nested.operands = [mapping.get(value, value) for value in nested.operands]
    return made


class Conversion:
    def __init__(self, lowered: ModuleOp) -> None:
        self._lowered = lowered
        self._values: dict[SSAValue, Any] = {}
        """A value, or a list of them."""

    def function_body(self) -> Block:
        ops = self._lowered.ops
        inputs = [op.value for op in ops if isinstance(op, pd_op.DataOp)]
        block = Block(arg_types=map(_converted_type, inputs))
        self._values.update(zip(inputs, block.args))
        with ImplicitBuilder(block):
            self._convert(self._lowered.body.block)
            func.ReturnOp(*(self._values[op.value] for op in ops if isinstance(op, pd_op.FetchOp)))
        return block

    def _convert(self, block: Block) -> None:
        for op in block.ops:
            self._values.update(zip(op.results, self._results(op)))

    def _body(self, block: Block, arguments: Sequence[SSAValue] = ()) -> list[SSAValue]:
        self._values.update(zip(block.args, arguments))
        self._convert(block)
        return [self._values[value] for value in yielded(block)]

    def _results(self, op: Operation) -> Sequence[Any]:
        operands = [self._values[value] for value in op.operands]
        match op:
            case pd_op.ConstantOp():
                return [_constant(op.array)]
            case pir.ParameterOp():
                return [_constant(weights_of(self._lowered)[op.key.data])]
            case pir.CombineOp():
                return [operands]
            case pd_op.TableOp():
                out = tensor_meta(op.results[0].type)
                if (convert := _CONVERTERS.get(op.definition.name)) is None:
                    return [_elementwise(op, out, operands)]
                args = (self._values[x] if isinstance(x, SSAValue) else x for x in op.arguments())
                return [convert(out, *args)]
            case pir.IfOp():
                sides = [Block(), Block()]
                for side, block in zip(sides, blocks_of(op)):
                    with ImplicitBuilder(side):
                        scf.YieldOp(*self._body(block))
                types = [*map(_converted_type, op.results)]
                return scf.IfOp(
                    _number(operands[0]), types, Region(sides[0]), Region(sides[1])
                ).results
            case pir.WhileOp():
                types = [*map(_converted_type, op.results)]
                test, body = Block(arg_types=[builtin.i1, *types]), Block(arg_types=types)
                with ImplicitBuilder(test) as arguments:
                    scf.ConditionOp(*arguments)
                with ImplicitBuilder(body) as arguments:
                    condition, *following = self._body(op.body.block, arguments)
                    scf.YieldOp(_number(condition), *following)
                return scf.WhileOp(
                    [_number(operands[0]), *operands[1:]], types, [test], [body]
                ).results
            case _ if not is_ours(op):
                return _moved(op, {value: self._values[value] for value in used_by(op)}).results
            case _:
                return ()

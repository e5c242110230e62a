"""Builds the IR of a graph of `Linalg`'s nodes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np
from xdsl.builder import ImplicitBuilder
from xdsl.dialects import arith, builtin, func, scf, tensor
from xdsl.dialects.builtin import ArrayAttr, DenseIntOrFPElementsAttr, IntegerAttr, TensorType
from xdsl.dialects.linalg import ops as linalg
from xdsl.dialects.linalg.attrs import IteratorTypeAttr
from xdsl.ir import Attribute, Block, Region, SSAValue
from xdsl.ir.affine import AffineExpr, AffineMap

from xdsl_pir.dialects.pd_op.boundary import prints_exactly
from xdsl_pir.dialects.walking import used_by
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.meta import TensorMeta

from ..export import graph
from . import scalars

Values = Sequence[SSAValue]


@cache
def _type_of(meta: TensorMeta | Attribute) -> Any:
    if isinstance(meta, TensorMeta):
        return TensorType(scalars.element_type(meta.dtype), meta.shape)
    return meta


def _dense(array: Array) -> Any:
    type_ = _type_of(TensorMeta(array.shape, array.dtype))
    return DenseIntOrFPElementsAttr(type_, builtin.BytesAttr(array.tobytes()))


def _constant(array: Array) -> SSAValue:
    """What xDSL and MLIR would spell differently is written as integers."""
    if not array.size:
        return _empty(_type_of(TensorMeta(array.shape, array.dtype)))
    if array.dtype != dtypes.bool_ and prints_exactly(array):
        return arith.ConstantOp(_dense(array)).result
    out = _type_of(TensorMeta(array.shape, array.dtype))
    bits = arith.ConstantOp(_dense(array.view(f"i{array.itemsize}"))).result
    same = [AffineExpr.dimension(axis) for axis in range(array.ndim)]
    return _map(out, [bits], partial(scalars.reinterpreted, out.element_type), [same, same])


def _empty(out: Any) -> SSAValue:
    return tensor.EmptyOp([], out).tensor


def _number(x: Any) -> SSAValue:
    return tensor.ExtractOp(x, [], x.type.element_type).result


def _generic(inputs: Any, start: Any, body: Any, maps: Any, count: int) -> SSAValue:
    block = Block(arg_types=[x.type.element_type for x in (*inputs, start)])
    with ImplicitBuilder(block) as arguments:
        linalg.YieldOp(body(*arguments))
    is_kept = [AffineExpr.dimension(loop) in maps[-1] for loop in range(count)]
    return linalg.GenericOp(
        inputs,
        [start],
        Region(block),
        [builtin.AffineMapAttr(AffineMap(count, 0, tuple(indices))) for indices in maps],
        [IteratorTypeAttr.parallel() if kept else IteratorTypeAttr.reduction() for kept in is_kept],
        [start.type],
    ).results[0]


def _map(out: Any, inputs: Values, body: Any, maps: Any) -> SSAValue:
    whole, read = inputs[: 1 - len(maps)], inputs[1 - len(maps) :]
    return _generic(read, _empty(out), lambda *x: body(*whole, *x[:-1]), maps, len(maps[-1]))


def _fold(out: Any, inputs: Values, body: Any, maps: Any, count: int) -> SSAValue:
    return _generic(inputs[:-1], inputs[-1], body, maps, count)


def _fill(out: Any, inputs: Values) -> SSAValue:
    return linalg.FillOp([_number(inputs[0])], [_empty(out)], [out]).results[0]


def _reshape(out: Any, inputs: Any) -> SSAValue:
    """By way of a vector."""
    (x,) = inputs
    flat = TensorType(out.element_type, [out.element_count()])

    def grouped(rank: int) -> Any:
        return ArrayAttr([ArrayAttr(IntegerAttr(axis, 64) for axis in range(rank))] if rank else [])

    for type_ in (flat, out):
        before, after = x.type.get_num_dims(), type_.get_num_dims()
        groups = grouped(max(before, after) if min(before, after) else 0)
        if before < after:
            x = tensor.ExpandShapeOp(x, [], groups, type_.get_shape(), type_).result
        elif before > after:
            properties = {"reassociation": groups}
            x = tensor.CollapseShapeOp(operands=[x], result_types=[type_], properties=properties)
            x = x.result
    return x


def _slice(out: Any, inputs: Values, ranges: Sequence[range]) -> SSAValue:
    starts, steps = [each.start for each in ranges], [each.step for each in ranges]
    return tensor.ExtractSliceOp(inputs[0], starts, out.get_shape(), steps, out).result


def _insert(out: Any, inputs: Any, offsets: Sequence[int | None]) -> SSAValue:
    part, whole, *computed = inputs
    indices = [arith.IndexCastOp(_number(x), builtin.IndexType()).result for x in computed]
    known = [builtin.DYNAMIC_INDEX if offset is None else offset for offset in offsets]
    return tensor.InsertSliceOp.get(
        part, whole, part.type.get_shape(), known, offsets=indices
    ).result


def _matmul(out: Any, inputs: Values) -> SSAValue:
    return linalg.MatmulOp(inputs[:2], inputs[2:], [out]).results[0]


def _conv2d(out: Any, inputs: Values, **steps: Sequence[int]) -> SSAValue:
    dense: Any = {name: _dense(np.array(each, dtypes.int64)) for name, each in steps.items()}
    return linalg.Conv2DNchwFchwOp(inputs[:2], inputs[2:], [out], **dense).results[0]


_BUILDERS: dict[str, Callable[..., SSAValue]] = {
    build.__name__[1:]: build
    for build in (_map, _fold, _fill, _reshape, _slice, _insert, _matmul, _conv2d)
}


def build_block(top: graph.Region, constants: Sequence[graph.Tensor]) -> Block:
    """The body of a function."""
    values: dict[int, SSAValue] = {}
    block = Block(arg_types=[_type_of(x.type) for x in top.arguments])
    with ImplicitBuilder(block):
        values.update((x.id, _constant(np.asarray(x.data))) for x in constants)
        func.ReturnOp(*_build(top, block, values))
    return block


def _build(region: graph.Region, block: Block, values: dict[int, SSAValue]) -> list[SSAValue]:
    values.update(zip((x.id for x in region.arguments), block.args))
    for node in region.nodes:
        inputs = [values[x.id] for x in node.inputs if x is not None]
        values.update(zip((x.id for x in node.outputs), _results(node, inputs, block, values)))
    return [values[x.id] for x in region.results]


def _results(node: graph.Node, inputs: Values, block: Block, values: dict[int, SSAValue]) -> Values:
    types = [_type_of(x.type) for x in node.outputs]
    if node.kind == graph.IF:
        sides = [Block(), Block()]
        for side, region in zip(sides, node.regions):
            with ImplicitBuilder(side):
                scf.YieldOp(*_build(region, side, values))
        return scf.IfOp(_number(inputs[0]), types, Region(sides[0]), Region(sides[1])).results
    if node.kind == graph.WHILE:
        test, body = Block(arg_types=[builtin.i1, *types]), Block(arg_types=types)
        with ImplicitBuilder(test) as arguments:
            scf.ConditionOp(*arguments)
        with ImplicitBuilder(body):
            condition, *following = _build(node.regions[0], body, values)
            scf.YieldOp(_number(condition), *following)
        return scf.WhileOp([_number(inputs[0]), *inputs[1:]], types, [test], [body]).results
    if node.kind == "foreign":
        foreign = node.attributes["op"]
        return foreign.clone(dict(zip(used_by(foreign), inputs))).results
    return [_BUILDERS[node.kind](types[0], inputs, **node.attributes)]

"""One view of all of linalg's ops on tensors: a scalar body, and how loops index each operand."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from xdsl.dialects import arith
from xdsl.dialects.builtin import AffineMapAttr, AnyFloat, TensorType
from xdsl.dialects.linalg import ops as linalg
from xdsl.dialects.linalg.abstract_ops import LinalgStructuredOperation
from xdsl.dialects.linalg.attrs import IteratorTypeAttr
from xdsl.ir import Block, Operation, Region, SSAValue
from xdsl.ir.affine import (
    AffineBinaryOpExpr,
    AffineBinaryOpKind,
    AffineConstantExpr,
    AffineDimExpr,
    AffineExpr,
    AffineMap,
)

from xdsl_pir.dialects.effects import is_buffer, only_reads
from xdsl_pir.dialects.walking import discard, terminator_of
from xdsl_pir.ops.errors import OpError

from .building import Build, Size, element_of, static_shape


class Access(NamedTuple):
    """An operand, and the map from the loops' indices to its own."""

    value: SSAValue
    map: AffineMap

    @property
    def loops(self) -> list[int]:
        """Those whose index is, just as it is, that of an axis."""
        return [each.position for each in self.map.results if isinstance(each, AffineDimExpr)]

    @property
    def is_projection(self) -> bool:
        """Whether each axis has a loop of its own, so that the loops reach every element."""
        return len(set(self.loops)) == len(self.map.results)

    @property
    def is_permutation(self) -> bool:
        """Whether they reach every element exactly once."""
        return self.is_projection and len(self.loops) == self.map.num_dims


class Structure(NamedTuple):
    inputs: Sequence[Access]
    outputs: Sequence[Access]
    body: Block
    """It takes an element of each input and output, and yields the next one of each output."""

    @property
    def operands(self) -> list[Access]:
        return [*self.inputs, *self.outputs]

    def loop_sizes(self, build: Build) -> list[Size]:
        sizes: dict[int, Size] = {}
        for value, map_ in self.operands:
            for index, size in zip(map_.results, build.sizes(value) if map_.results else ()):
                if isinstance(index, AffineDimExpr):
                    sizes.setdefault(index.position, size)
        if len(sizes) != self.outputs[0].map.num_dims:
            raise OpError("the size of a loop is that of no operand's axis")
        return [sizes[loop] for loop in sorted(sizes)]


def structure_of(op: Operation) -> Structure:
    if any(map(is_buffer, op.operand_types)):
        raise OpError("it works on a memref")
    if isinstance(op, linalg.BroadcastOp | linalg.ReduceOp):
        is_reduction = isinstance(op, linalg.ReduceOp)
        whole = AffineMap.identity(len(static_shape(op.input if is_reduction else op.init)))
        dropped = op.dimensions.get_values()
        part = whole.drop_results([axis in dropped for axis in range(whole.num_dims)])
        maps = [whole, part] if is_reduction else [part, whole]
    elif isinstance(op, LinalgStructuredOperation):
        maps = [each.data for each in op.get_indexing_maps()]
    else:
        raise OpError("it is no structured op")
    accesses, body = [*map(Access, op.operands, maps)], op.regions[0].block
    if isinstance(op, linalg.PoolingNchwMaxOp):
        body = _pooling_body(body)
    first = len(op.operands) - len(op.results)
    if not op.results or len(maps) != len(op.operands) or any(m.num_symbols for m in maps):
        raise OpError("it needs a result, and for each operand a map without symbols")
    if any(len(map_.results) != _rank(value) for value, map_ in accesses):
        raise OpError("a map must give an index for each axis of its operand")
    # xDSL's bodies of the named ops leave out the casts that MLIR's have.
    elements = tuple(element_of(type_) for type_ in op.operand_types)
    given = tuple(terminator_of(body).operand_types)
    is_mixed = not isinstance(op, _TYPED_BODIES) and len(set(elements)) > 1
    if tuple(body.arg_types) != elements or given != elements[first:] or is_mixed:
        raise OpError("its element types differ from its body's; cast them with arith first")
    if not only_reads(op):
        raise OpError("its body has effects")
    return Structure(accesses[:first], accesses[first:], body)


def _pooling_body(given: Block) -> Block:
    """xDSL's compares the input with the window, a mere shape, and not with the output."""
    body = Block(arg_types=given.arg_types)
    kind = arith.MaximumfOp if isinstance(body.args[0].type, AnyFloat) else arith.MaxSIOp
    body.add_ops([larger := kind(body.args[2], body.args[0]), linalg.YieldOp(larger)])
    return body


_TYPED_BODIES = (
    linalg.GenericOp
    | linalg.ReduceOp
    | linalg.SelectOp
    | linalg.QuantizedMatmulOp
    | linalg.PoolingNchwMaxOp
)


def _rank(value: SSAValue) -> int:
    return len(static_shape(value)) if isinstance(value.type, TensorType) else 0


def generic(
    build: Build, inputs: Sequence[Access], output: Access, body: Block
) -> linalg.GenericOp:
    """A loop is parallel if its index is one of the output's."""
    kinds = [
        IteratorTypeAttr.parallel() if loop in output.loops else IteratorTypeAttr.reduction()
        for loop in range(output.map.num_dims)
    ]
    maps = [AffineMapAttr(each.map) for each in (*inputs, output)]
    operands, result = [each.value for each in inputs], output.value
    made = linalg.GenericOp(operands, [result], Region(body), maps, kinds, [result.type])
    return build.emitter.insert(made)


def body_for(operands: Sequence[Access]) -> Block:
    return Block(arg_types=[element_of(each.value.type) for each in operands])


def mapped(
    build: Build, operands: Sequence[SSAValue], compute: Callable[..., Operation]
) -> SSAValue:
    """A scalar op, on each element of the tensors among its operands."""
    like = next(value for value in operands if isinstance(value.type, TensorType))
    whole = AffineMap.identity(len(static_shape(like)))
    inputs = [Access(x, whole if _rank(x) else AffineMap(whole.num_dims, 0, ())) for x in operands]
    body = body_for(inputs)
    body.add_ops([made := compute(*body.args), linalg.YieldOp(made)])
    body.insert_arg(element := made.results[0].type, len(inputs))
    output = Access(build.empty(element, build.sizes(like)), whole)
    return generic(build, inputs, output, body).results[0]


def total(build: Build, value: SSAValue) -> SSAValue:
    """The sum of a tensor's elements, as a scalar."""
    rank = len(static_shape(value))
    start = build.splat(build.number(0, element_of(value.type)), ())
    source, sink = Access(value, AffineMap.identity(rank)), Access(start, AffineMap(rank, 0, ()))
    body = body_for([source, sink])
    body.add_ops([added := arith.AddfOp(body.args[1], body.args[0]), linalg.YieldOp(added)])
    return build.extract(generic(build, [source], sink, body).results[0], ())


def as_loops(structure: Structure, build: Build) -> Sequence[SSAValue]:
    """The op as a nest of `scf.for`, which read and write one element at a time."""
    sizes = structure.loop_sizes(build)

    def nest(build: Build, at: list[SSAValue], outputs: Sequence[SSAValue]) -> Sequence[SSAValue]:
        if len(at) < len(sizes):
            return build.repeat(sizes[len(at)], outputs, lambda b, i, x: nest(b, [*at, i], x))
        places = [[_index(build, e, at) for e in x.map.results] for x in structure.operands]
        sources = [*(each.value for each in structure.inputs), *outputs]
        elements = [
            build.extract(source, place) if isinstance(source.type, TensorType) else source
            for source, place in zip(sources, places)
        ]
        given = build.emitter.copy(structure.body, elements)
        written = map(build.insert, given, outputs, places[len(structure.inputs) :])
        results = list(written)
        for op in list(build.emitter.block.ops):
            if isinstance(op, linalg.IndexOp):
                op.result.replace_all_uses_with(at[op.dim.value.data])
                discard(op)
        return results

    return nest(build, [], [each.value for each in structure.outputs])


def _index(build: Build, expression: AffineExpr, at: Sequence[SSAValue]) -> Size:
    if isinstance(expression, AffineDimExpr):
        return at[expression.position]
    if isinstance(expression, AffineConstantExpr):
        return expression.value
    assert isinstance(expression, AffineBinaryOpExpr)
    a, b = (_index(build, side, at) for side in (expression.lhs, expression.rhs))
    match expression.kind:
        case AffineBinaryOpKind.Add:
            return build.plus(a, b)
        case AffineBinaryOpKind.Mul:
            return build.times(a, b)
        case AffineBinaryOpKind.CeilDiv:
            return build(arith.CeilDivSIOp(build.index(a), build.index(b)))
        case kind:
            quotient = build(arith.FloorDivSIOp(build.index(a), build.index(b)))
            if kind is AffineBinaryOpKind.FloorDiv:
                return quotient
            return build(arith.SubiOp(build.index(a), build.index(build.times(quotient, b))))

"""Short ways to emit MLIR's own ops."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import prod
from typing import Any, TypeAlias, cast

from xdsl.dialects import arith, builtin, scf, tensor
from xdsl.dialects.builtin import (
    DYNAMIC_INDEX,
    ArrayAttr,
    IndexType,
    IntegerAttr,
    TensorType,
    VectorType,
)
from xdsl.ir import Attribute, Block, BlockArgument, Operation, OpResult, Region, SSAValue

from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.marks import role_of
from xdsl_pir.ops.errors import OpError

INDEX = IndexType()
Size: TypeAlias = int | SSAValue
"""A size, an offset or a stride: a number if it is static, and else an `index`."""


def element_of(type_: Attribute) -> Attribute:
    return type_.get_element_type() if isinstance(type_, builtin.ContainerType) else type_


def static_shape(value: SSAValue) -> tuple[int, ...]:
    """With `DYNAMIC_INDEX` where the type has no size."""
    if not isinstance(value.type, TensorType):
        raise OpError(f"it needs a tensor of known rank, not {value.type}")
    return value.type.get_shape()


def tensor_type(element: Attribute, sizes: Sequence[Size]) -> TensorType[Attribute]:
    return TensorType(element, [n if isinstance(n, int) else DYNAMIC_INDEX for n in sizes])


def dynamic(sizes: Sequence[Size]) -> list[SSAValue]:
    return [size for size in sizes if not isinstance(size, int)]


def mixed(static: builtin.DenseArrayBase[Any], computed: Sequence[SSAValue]) -> list[Size]:
    """One list from the two in which MLIR keeps offsets, sizes and the like."""
    values = iter(computed)
    return [next(values) if n == DYNAMIC_INDEX else int(n) for n in static.get_values()]


def known_number(value: SSAValue) -> float | None:
    """The number that a constant is, or that it is filled with."""
    if isinstance(op := value.owner, tensor.SplatOp):
        return known_number(op.input)
    is_number = isinstance(op, arith.ConstantOp) and isinstance(
        op.value, builtin.IntegerAttr | builtin.FloatAttr
    )
    return op.value.value.data if is_number else None  # type: ignore[union-attr]


def _origin_of_shape(value: SSAValue, within: Block | None = None) -> SSAValue:
    """The earliest tensor known to have the same sizes, or an argument of the block `within`."""
    while value.owner is not within and (earlier := _shaped_like(value)) is not None:
        if earlier.type != value.type:
            break
        value = earlier
    return value


def _shaped_like(value: SSAValue) -> SSAValue | None:
    op = value.owner.parent_op() if isinstance(value.owner, Block) else value.owner
    if isinstance(op, scf.ForOp) and isinstance(value, OpResult | BlockArgument):
        at, body = value.index - isinstance(value, BlockArgument), op.body.block
        if not isinstance(end := body.last_op, scf.YieldOp) or len(end.operands) <= at:
            return None  # It is being built.
        is_kept = _origin_of_shape(end.operands[at], body) is body.args[at + 1]
        return op.iter_args[at] if is_kept else None
    if op is None or not isinstance(value, OpResult):
        return None
    if isinstance(op, tensor.InsertOp | tensor.InsertSliceOp):
        return op.dest
    if op.name.startswith("linalg.") and len(op.operands) >= len(op.results):
        return op.operands[value.index - len(op.results)]
    is_elementwise = op.name.startswith(("arith.", "math.")) and op.operands
    return op.operands[-1] if is_elementwise else None


def _group(rank: int) -> ArrayAttr[ArrayAttr[IntegerAttr]]:
    return ArrayAttr([ArrayAttr(IntegerAttr(axis, 64) for axis in range(rank))])


class Build:
    def __init__(self, emitter: Emitter) -> None:
        self.emitter = emitter

    def __call__(self, op: Operation) -> SSAValue:
        return self.emitter.insert(op).results[0]

    def inside(self, block: Block) -> Build:
        return type(self)(self.emitter.inside(block))

    def number(self, number: float, type_: Attribute) -> SSAValue:
        if isinstance(type_, builtin.AnyFloat):
            return self(arith.ConstantOp(builtin.FloatAttr(float(number), type_)))
        if isinstance(type_, builtin.IntegerType | IndexType):
            return self(arith.ConstantOp(builtin.IntegerAttr(int(number), type_)))
        if isinstance(type_, VectorType):
            numbers = builtin.DenseIntOrFPElementsAttr.from_list(type_, [number])  # type: ignore
            return self(arith.ConstantOp(numbers))
        raise OpError(f"arith has no numbers of type {type_}")

    def index(self, size: Size) -> SSAValue:
        return self.number(size, INDEX) if isinstance(size, int) else size

    def plus(self, a: Size, b: Size) -> Size:
        if isinstance(a, int) and isinstance(b, int):
            return a + b
        return b if a == 0 else a if b == 0 else self(arith.AddiOp(self.index(a), self.index(b)))

    def times(self, a: Size, b: Size) -> Size:
        if isinstance(a, int) and isinstance(b, int):
            return a * b
        return b if a == 1 else a if b == 1 else self(arith.MuliOp(self.index(a), self.index(b)))

    def beside(self, value: SSAValue) -> Build:
        """Emits right after the value's definition."""
        if isinstance(owner := value.owner, Block):
            return Build(Emitter(owner, owner.first_op))
        return Build(Emitter(cast(Block, owner.parent), owner.next_op, role_of(owner)))

    def sizes(self, value: SSAValue) -> list[Size]:
        """A dynamic one is read where it first arose. So no tensor need be saved for it, and a
        loop need not save it in each trip."""
        shape = static_shape(value)
        origin = _origin_of_shape(value) if DYNAMIC_INDEX in shape else value
        there = self.beside(origin)
        return [
            there(tensor.DimOp(origin, there.index(axis))) if size == DYNAMIC_INDEX else size
            for axis, size in enumerate(shape)
        ]

    def empty(self, element: Attribute, sizes: Sequence[Size]) -> SSAValue:
        return self(tensor.EmptyOp(dynamic(sizes), tensor_type(element, sizes)))

    def splat(self, scalar: SSAValue, sizes: Sequence[Size]) -> SSAValue:
        return self(tensor.SplatOp(scalar, dynamic(sizes), tensor_type(scalar.type, sizes)))

    def filled(self, like: SSAValue, number: float) -> SSAValue:
        """A scalar, a vector or a tensor of the same type."""
        if not isinstance(like.type, TensorType | builtin.UnrankedTensorType):
            return self.number(number, like.type)
        return self.splat(self.number(number, element_of(like.type)), self.sizes(like))

    def cast(self, value: SSAValue, type_: Attribute) -> SSAValue:
        """To a type that says more or less of the tensor's shape."""
        if value.type == type_:
            return value
        return self(tensor.CastOp.create(operands=[value], result_types=[type_]))

    def extract(self, source: SSAValue, indices: Sequence[Size]) -> SSAValue:
        at = [*map(self.index, indices)]
        return self(tensor.ExtractOp(source, at, element_of(source.type)))

    def insert(self, scalar: SSAValue, dest: SSAValue, indices: Sequence[Size]) -> SSAValue:
        return self(tensor.InsertOp(scalar, dest, [*map(self.index, indices)]))

    def extract_slice(self, source: SSAValue, window: Window, type_: Attribute) -> SSAValue:
        return self(tensor.ExtractSliceOp(source, *window, type_))

    def insert_slice(self, source: SSAValue, dest: SSAValue, window: Window) -> SSAValue:
        static = [[n if isinstance(n, int) else DYNAMIC_INDEX for n in each] for each in window]
        names = "static_offsets", "static_sizes", "static_strides"
        lists = (builtin.DenseArrayBase.from_list(builtin.i64, each) for each in static)
        return self(
            tensor.InsertSliceOp.build(
                operands=[source, dest, *map(dynamic, window)],
                result_types=[dest.type],
                properties=dict(zip(names, lists)),
            )
        )

    def reshape(self, source: SSAValue, sizes: Sequence[Size]) -> SSAValue:
        type_ = tensor_type(element_of(source.type), sizes)
        if source.type == type_ and len(dynamic(sizes)) < 2:
            return source
        if not sizes or not static_shape(source):
            only = self.extract(source, [0] * len(static_shape(source)))
            return self.splat(only, sizes)
        # By way of a vector: xDSL's `tensor.reshape` needs as many dynamic sizes after as before.
        if (rank := len(shape := static_shape(source))) > 1:
            length = DYNAMIC_INDEX if DYNAMIC_INDEX in shape else prod(shape)
            flat, groups = TensorType(type_.element_type, [length]), {"reassociation": _group(rank)}
            made = tensor.CollapseShapeOp.create
            source = self(made(operands=[source], result_types=[flat], properties=groups))
        length = DYNAMIC_INDEX if dynamic(sizes) else prod(type_.get_shape())
        source = self.cast(source, TensorType(type_.element_type, [length]))
        if len(sizes) == 1:
            return source
        if len(dynamic(sizes)) < 2:
            return self._expanded(source, sizes)
        # MLIR 19 cannot expand one axis into two dynamic ones.
        unknown = TensorType(type_.element_type, [DYNAMIC_INDEX] * len(sizes))
        column = self._expanded(source, [*self.sizes(source), *[1] * (len(sizes) - 1)])
        listed = self(tensor.FromElementsOp(*map(self.index, sizes)))
        return self.cast(self(tensor.ReshapeOp(self.cast(column, unknown), listed, unknown)), type_)

    def _expanded(self, vector: SSAValue, sizes: Sequence[Size]) -> SSAValue:
        type_, groups = tensor_type(element_of(vector.type), sizes), _group(len(sizes))
        return self(tensor.ExpandShapeOp(vector, dynamic(sizes), groups, type_.get_shape(), type_))

    def branch(
        self, condition: SSAValue, *sides: Callable[[Build], Sequence[SSAValue]]
    ) -> Sequence[SSAValue]:
        """An `scf.if`. Each of the two sides emits its ops, and gives its values."""
        blocks = [Block(), Block()]
        ends = [scf.YieldOp(*side(self.inside(block))) for side, block in zip(sides, blocks)]
        for block, end in zip(blocks, ends):
            block.add_op(end)
        made = scf.IfOp(condition, ends[0].operand_types, Region(blocks[0]), Region(blocks[1]))
        return self.emitter.insert(made).results

    def repeat(
        self,
        count: Size,
        initial: Sequence[SSAValue],
        step: Callable[[Build, SSAValue, Sequence[SSAValue]], Sequence[SSAValue]],
    ) -> Sequence[SSAValue]:
        """An `scf.for` from 0. `step` takes the index and the values, and gives the next ones."""
        body = Block(arg_types=[INDEX, *(value.type for value in initial)])
        body.add_op(scf.YieldOp(*step(self.inside(body), body.args[0], body.args[1:])))
        start, end, stride = map(self.index, (0, count, 1))
        return self.emitter.insert(scf.ForOp(start, end, stride, initial, body)).results


class BuildHere(Build):
    """Emits nowhere but at its own place."""

    def beside(self, value: SSAValue) -> Build:
        return self


Window: TypeAlias = tuple[Sequence[Size], Sequence[Size], Sequence[Size]]
"""The offsets, sizes and strides of a slice."""


def window_of(op: tensor.ExtractSliceOp | tensor.InsertSliceOp) -> Window:
    offsets, sizes = mixed(op.static_offsets, op.offsets), mixed(op.static_sizes, op.sizes)
    return offsets, sizes, mixed(op.static_strides, op.strides)


def window_at(offsets: Sequence[Size], sizes: Sequence[Size]) -> Window:
    return offsets, sizes, [1] * len(sizes)

"""The gradients of the tensor dialect. Its ops move elements, and these move them back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from xdsl.dialects import tensor
from xdsl.dialects.linalg import ops as linalg
from xdsl.ir import Operation, SSAValue
from xdsl.ir.affine import AffineMap

from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.interfaces import Differentiable, Expandable, attach
from xdsl_pir.dialects.walking import captured_by

from ...upstream.building import (
    Build,
    dynamic,
    element_of,
    mixed,
    static_shape,
    window_at,
    window_of,
)
from ...upstream.structured import Access, body_for, generic, total
from ..emitter import BackwardEmitter

_Op = TypeVar("_Op", bound=Operation)
_Reverse = Callable[[_Op, SSAValue, Build], Sequence[SSAValue]]


@dataclass(frozen=True)
class _Rule(Differentiable):
    reverse: _Reverse[Any]

    def pull_back(
        self, op: Operation, cotangents: Sequence[SSAValue | None], emitter: Emitter
    ) -> Sequence[SSAValue | None]:
        assert cotangents[0] is not None
        return self.reverse(op, cotangents[0], Build(emitter))


def _reverses(kind: type[_Op]) -> Callable[[_Reverse[_Op]], None]:
    """The function takes the op and its result's gradient. Indices are last, and get none."""
    return lambda reverse: attach(kind.name, _Rule(reverse))


@_reverses(tensor.CastOp)
def _cast(op: tensor.CastOp, g: SSAValue, build: Build) -> Sequence[SSAValue]:
    return [build.cast(g, op.source.type)]


@_reverses(tensor.ExtractOp)
def _extract(op: tensor.ExtractOp, g: SSAValue, build: Build) -> Sequence[SSAValue]:
    return [build.insert(g, build.filled(op.tensor, 0), op.indices)]


@_reverses(tensor.InsertOp)
def _insert(op: tensor.InsertOp, g: SSAValue, build: Build) -> Sequence[SSAValue]:
    return build.extract(g, op.indices), build.insert(build.filled(op.scalar, 0), g, op.indices)


@_reverses(tensor.ExtractSliceOp)
def _extract_slice(op: tensor.ExtractSliceOp, g: SSAValue, build: Build) -> Sequence[SSAValue]:
    return [build.insert_slice(g, build.filled(op.source, 0), window_of(op))]


@_reverses(tensor.InsertSliceOp)
def _insert_slice(op: tensor.InsertSliceOp, g: SSAValue, build: Build) -> Sequence[SSAValue]:
    part = build.extract_slice(g, window := window_of(op), op.source.type)
    return part, build.insert_slice(build.filled(op.source, 0), g, window)


@_reverses(tensor.FromElementsOp)
def _from_elements(op: tensor.FromElementsOp, g: SSAValue, build: Build) -> Sequence[SSAValue]:
    return [build.extract(g, place) for place in np.ndindex(static_shape(g))]


@_reverses(tensor.SplatOp)
def _splat(op: tensor.SplatOp, g: SSAValue, build: Build) -> Sequence[SSAValue]:
    return [total(build, g)]


@_reverses(tensor.ReshapeOp)
def _reshape(op: tensor.ReshapeOp, g: SSAValue, build: Build) -> Sequence[SSAValue]:
    return [build.reshape(g, build.sizes(op.source))]


@_reverses(tensor.CollapseShapeOp)
def _collapse(op: tensor.CollapseShapeOp, g: SSAValue, build: Build) -> Sequence[SSAValue]:
    sizes, shape = dynamic(build.sizes(op.src)), static_shape(op.src)
    if len(sizes) > 1 or not static_shape(g):
        return [build.reshape(g, build.sizes(op.src))]
    return [build(tensor.ExpandShapeOp(g, sizes, op.reassociation, shape, op.src.type))]  # type: ignore[arg-type]


@_reverses(tensor.ExpandShapeOp)
def _expand(op: tensor.ExpandShapeOp, g: SSAValue, build: Build) -> Sequence[SSAValue]:
    groups = {"reassociation": op.reassociation}
    kind = tensor.CollapseShapeOp
    return [build(kind.create(operands=[g], result_types=[op.src.type], properties=groups))]


@_reverses(tensor.ConcatOp)
def _concat(op: tensor.ConcatOp, g: SSAValue, build: Build) -> Sequence[SSAValue]:
    axis, start, parts = op.dim.value.data, 0, []
    for value in op.inputs:
        sizes = build.sizes(value)
        corner = [start if each == axis else 0 for each in range(len(sizes))]
        parts.append(build.extract_slice(g, window_at(corner, sizes), value.type))
        start = build.plus(start, sizes[axis])
    return parts


@_reverses(tensor.PadOp)
def _pad(op: tensor.PadOp, g: SSAValue, build: Build) -> Sequence[SSAValue]:
    window = window_at(mixed(op.static_low, op.low), build.sizes(op.source))
    return [build.extract_slice(g, window, op.source.type)]


class _Padding(Expandable):
    """If the padding needs a gradient too, it is made apart, and the source is put into it."""

    def expand(self, op: Operation, emitter: Emitter) -> Sequence[SSAValue] | None:
        assert isinstance(op, tensor.PadOp) and isinstance(emitter, BackwardEmitter)
        if not any(value in emitter.active for value in captured_by(op)):
            return None
        build = Build(emitter)
        low, sizes = mixed(op.static_low, op.low), build.sizes(op.source)
        padded = [*map(build.plus, map(build.plus, low, sizes), mixed(op.static_high, op.high))]
        empty = build.empty(element_of(op.source.type), padded)
        body = body_for([whole := Access(empty, AffineMap.identity(len(sizes)))])
        inner = build.inside(body)
        indices = [inner(linalg.IndexOp(axis)) for axis in range(len(sizes))]
        body.add_op(linalg.YieldOp(*inner.emitter.copy(op.region.block, indices)))
        padding = generic(build, [], whole, body).results[0]
        filled = build.insert_slice(op.source, padding, window_at(low, sizes))
        return [build.cast(filled, op.result.type)]


attach(tensor.PadOp.name, _Padding())

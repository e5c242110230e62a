"""Resizing. Every method is separable, so each op is a `resample` along each spatial axis."""

from collections.abc import Sequence
from functools import partial, reduce
from operator import and_
from typing import NamedTuple

import numpy as np

from .. import dtypes
from ..batches import batch_along
from ..dtypes import Array, DType
from ..errors import OpError
from ..generated import api as op
from ..lib.checks import require_choice, require_rank
from ..lib.network import along, equals, has_channels_last, in_float32, known, select
from ..lib.numbers import Tensor
from ..lib.primitives import added_at, integer, plain, take
from ..lib.sizes import as_tensor, axis_of, converted, positions, replaced
from ..meta import UNKNOWN, TensorMeta
from ..registry import composite, gradient, kernel, lowering, type_rule
from ..symbolic import fitted, is_symbolic
from ..value import Scalar, Size, Value

_Taps = list[tuple[Value, Value | None]]

_METHODS = {
    "nearest": ("nearest", (3, 4, 5)),
    "linear": ("linear", (3,)),
    "bilinear": ("linear", (4,)),
    "trilinear": ("linear", (5,)),
    "bicubic": ("cubic", (4,)),
}
"""For each of Paddle's ops: the method along one axis, and the ranks that it takes."""


class Resampling(NamedTuple):
    """How `resample` and its adjoint place and weigh their samples."""

    scale: float
    method: str
    alignment: str


@type_rule("resample", "resample_adjoint")
def resample_type(x: TensorMeta, axis: int, length: int, how: Resampling) -> TensorMeta:
    require_choice("method", how.method, ("nearest", "linear", "cubic"))
    require_choice("alignment", how.alignment, ("corners", "centers", "origin"))
    if not x.ndim or (how.method != "nearest" and x.dtype not in dtypes.FLOATS):
        raise OpError(f"cannot resize {x} by the {how.method} method")
    axis = axis_of(axis, x.ndim)
    if x.shape[axis] == 0 or (length is not UNKNOWN and length < 1):
        raise OpError(f"cannot resize axis {axis} of {x} to the size {known(length)}")
    return TensorMeta(replaced(x.shape, axis, known(length)), x.dtype)


def _coordinates(source: int, target: int, scale: float, alignment: str, dtype: DType) -> Array:
    """Where in the source each element of the target lies."""
    places = np.arange(target, dtype=dtype)
    if target == 1:  # Paddle then reads the start of the axis, not its middle.
        ratio = 0.0
    elif alignment == "corners":
        ratio = (source - 1) / (target - 1)
    else:
        ratio = 1 / scale if scale > 0 else source / target
    offset = 0.5 if alignment == "centers" else 0.0
    return (places + offset) * dtype.type(ratio) - offset


def _cubic_weights(t: Tensor) -> list[Tensor]:
    """Keys' cubic convolution kernel, with a = -3/4, at the distances 1 + t, t, 1 - t and 2 - t."""
    near = [(1.25 * d - 2.25) * d * d + 1 for d in (t, 1 - t)]
    far = [-0.75 * (d - 1) * ((d - 2) * (d - 2)) for d in (1 + t, 2 - t)]
    return [far[0], *near, far[1]]


def taps_of(source: int, target: int, how: Resampling) -> list[tuple[Array, Array | None]]:
    """Pairs of source indices and weights, whose products sum to the target."""
    scale, method, alignment = how
    if method == "nearest":
        # Single precision decides, as in Paddle, which way a coordinate on a boundary goes.
        places = _coordinates(source, target, scale, alignment, dtypes.float32)
        places = np.floor(places if alignment == "origin" else places + 0.5)
        return [(np.clip(places, 0, source - 1).astype(np.intp), None)]
    places = _coordinates(source, target, scale, alignment, dtypes.float64)
    if method == "linear":
        places = np.clip(places, 0, source - 1)
    below = np.floor(places)
    t = places - below
    if method == "linear":
        indices, weights = [below, np.ceil(places)], [1 - t, t]
    else:
        indices, weights = [below + offset for offset in range(-1, 3)], _cubic_weights(t)
    return [(np.clip(i, 0, source - 1).astype(np.intp), w) for i, w in zip(indices, weights)]


def _weighted(x: Array, weights: Array | None, axis: int) -> Array:
    if weights is None:
        return x
    return x * weights.astype(x.dtype).reshape(-1, *(1,) * (x.ndim - axis_of(axis, x.ndim) - 1))


@kernel("resample")
@in_float32
def resample(x: Array, axis: int, length: int, how: Resampling) -> Array:
    resample_type(TensorMeta(x.shape, x.dtype), axis, length, how)
    taps = taps_of(x.shape[axis], length, how)
    terms = (_weighted(x.take(index, axis), weights, axis) for index, weights in taps)
    out = next(terms)
    for term in terms:
        out += term
    return out


@kernel("resample_adjoint")
@in_float32
def resample_adjoint(y: Array, axis: int, length: int, how: Resampling) -> Array:
    result = resample_type(TensorMeta(y.shape, y.dtype), axis, length, how)
    out = np.zeros(result.shape, y.dtype)
    for index, weights in taps_of(length, y.shape[axis], how):
        sources, firsts = np.unique(index, return_index=True)  # Equal indices are adjacent.
        sums = np.add.reduceat(_weighted(y, weights, axis), firsts, axis)
        out[(slice(None),) * axis_of(axis, y.ndim) + (sources,)] += sums
    return out


@gradient("resample", "x")
def resample_grad(x: Value, out_grad: Value, axis: int, how: Resampling) -> Value:
    return op.resample_adjoint(out_grad, axis, x.extent(axis), *how)


def _quotient(above: Value, below: Value) -> Value:
    """OpenVINO multiplies by a float32 reciprocal, so that 61 / 122 falls short of a half, and
    every other pixel is read from its neighbour. Adding the remainder's share mends that."""
    first = above / below
    return first if first.data is not None else first + (above - first * below) / below


def _resampling(source: Size, length: Size, how: Resampling) -> _Taps:
    """As the numpy kernel's `taps_of`, for sizes that may be tensors."""
    scale, method, alignment = how
    dtype = dtypes.float32 if method == "nearest" else dtypes.float64
    size, count, scale = (as_tensor(n, dtypes.float64) for n in (source, length, scale))
    ratio = op.where(scale > 0, 1 / scale, _quotient(size, count))
    ratio = select(
        equals(count, 1), 0, _quotient(size - 1, count - 1) if alignment == "corners" else ratio
    )
    offset = 0.5 if alignment == "centers" else 0.0
    places = (converted(positions(length), dtype) + offset) * converted(ratio, dtype) - offset
    last = converted(size - 1, dtype)
    if method == "nearest":
        taps = [(op.floor(places if alignment == "origin" else places + 0.5), None)]
    elif method == "linear":
        places = op.clip(places, 0, last)
        t = places - op.floor(places)
        taps = [(op.floor(places), 1 - t), (op.ceil(places), t)]
    else:
        weights = _cubic_weights(places - op.floor(places))
        taps = [(op.floor(places) + shift, each) for shift, each in enumerate(weights, -1)]
    return [(converted(op.clip(index, 0, last), dtypes.int64), each) for index, each in taps]


def _times_weights(x: Value, weights: Value | None, axis: int) -> Value:
    return x if weights is None else x * along(converted(weights, x.dtype), axis, x.ndim)


@lowering("resample", promotes=(0,))
def resample_lowering(out: TensorMeta, x: Value, axis: int, length: Size, how: Resampling) -> Value:
    axis = axis_of(axis, x.ndim)
    taps = _resampling(x.extent(axis), plain(length), how)
    return op.add_n([_times_weights(take(x, index, axis), each, axis) for index, each in taps])


@gradient("resample_adjoint", "y")
def resample_adjoint_grad(y: Value, out_grad: Value, axis: int, how: Resampling) -> Value:
    return op.resample(out_grad, axis, y.extent(axis), *how)


@lowering("resample_adjoint", promotes=(0,))
def resample_adjoint_lowering(
    out: TensorMeta, y: Value, axis: int, length: Size, how: Resampling
) -> Value:
    axis, length = axis_of(axis, y.ndim), plain(length)
    taps = _resampling(length, y.extent(axis), how)
    terms = [added_at(index, _times_weights(y, each, axis), axis, length) for index, each in taps]
    return op.add_n(terms)


def _elements(vector: Value, rank: int) -> list[Value]:
    """One for each axis. A single element serves them all."""
    return op.unbind(op.expand(op.flatten(vector, 0, -1), (rank,)), 0)


def _one_per_axis(name: str, items: Sequence[Scalar], rank: int) -> Sequence[Scalar]:
    if len(items) != rank:
        raise OpError(f"'{name}' must give one number for each of {rank} axes, not {len(items)}")
    return items


def _scaled(size: Size, scale: Scalar) -> Size:
    if isinstance(size, Value) or isinstance(scale, Value):
        product = as_tensor(size, dtypes.float64) * as_tensor(scale, dtypes.float64)
        return converted(product, dtypes.int64)
    formula = fitted(size, lambda sizes: sizes * scale.real) if is_symbolic(size) else None
    return int(size * scale.real) if formula is None else formula


def _steps(x: Value, axes: range, scales: list[Scalar]) -> list[Scalar]:
    """The scales that place the samples. Paddle drops them if they change no size."""
    if not scales:
        return [0.0] * len(axes)
    if any(not isinstance(scale, Value) and not 1 <= scale.real < 2 for scale in scales):
        return scales
    growth = [_scaled(size, scale) - size for size, scale in zip(map(x.extent, axes), scales)]
    if not any(isinstance(amount, Value) for amount in growth):
        return scales if any(growth) else [0.0] * len(axes)
    unchanged = reduce(and_, (equals(integer(amount), 0) for amount in growth))
    return [select(unchanged, 0, as_tensor(scale, dtypes.float64)) for scale in scales]


class Resizing(NamedTuple):
    """The args of Paddle's ops, after the input."""

    out_size: Value | None
    size_tensor: list[Value] | None
    scale_tensor: Value | None
    data_format: str
    out_d: int
    out_h: int
    out_w: int
    scale: Sequence[float]
    interp_method: str
    align_corners: bool
    align_mode: int

    def axes(self, x: Value) -> range:
        return range(1, x.ndim - 1) if has_channels_last(self.data_format) else range(2, x.ndim)

    def scales(self, rank: int) -> list[Scalar]:
        """The scale of each axis, or none if sizes are given."""
        tensor, scale = self.scale_tensor, self.scale
        if self.size_tensor or self.out_size is not None or (tensor is None and not scale):
            return []
        if tensor is None and min(scale) <= 0:
            raise OpError(f"'scale' must be positive, not {list(scale)}")
        scales = scale if tensor is None else _elements(tensor, rank)
        return list(_one_per_axis("scale", [*scales] * rank if len(scales) == 1 else scales, rank))

    def alignment(self, method: str) -> str:
        if self.align_mode not in (0, 1):
            raise OpError(f"'align_mode' must be 0 or 1, not {self.align_mode}")
        if self.align_corners:
            return "corners"
        is_shifted = method == "cubic" or (method == "linear" and not self.align_mode)
        return "centers" if is_shifted else "origin"


def interpolate(name: str, x: Value, how: Resizing) -> Value:
    method, ranks = _METHODS[name]
    require_rank("x", x, *ranks)
    require_choice("interp_method", how.interp_method, (name,))
    axes = how.axes(x)
    scales = how.scales(rank := len(axes))
    if how.size_tensor:
        sizes = _one_per_axis("size_tensor", how.size_tensor, rank)
    elif how.out_size is not None:
        sizes = _elements(how.out_size, rank)
    elif scales:
        sizes = [_scaled(x.extent(axis), factor) for axis, factor in zip(axes, scales)]
    else:
        sizes = (how.out_d, how.out_h, how.out_w)[-rank:]
    alignment = how.alignment(method)
    # The last axis is the slow one to resample, so it goes first, before the others have grown.
    for axis, size, factor in reversed(list(zip(axes, sizes, _steps(x, axes, scales)))):
        x = op.resample(x, axis, size, factor, method, alignment)
    return x


def interpolate_grad(name: str, x: Value, output_grad: Value, how: Resizing) -> Value:
    (method, _), axes = _METHODS[name], how.axes(x)
    scales, alignment, y = how.scales(len(axes)), how.alignment(method), output_grad
    for axis, factor in zip(axes, _steps(x, axes, scales)):
        y = op.resample_adjoint(y, axis, x.extent(axis), factor, method, alignment)
    return y


for _name in _METHODS:
    composite(f"{_name}_interp")(partial(interpolate, _name))
    gradient(f"{_name}_interp", "x")(partial(interpolate_grad, _name))


batch_along("axis", "resample", "resample_adjoint")

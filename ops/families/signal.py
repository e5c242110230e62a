"""Frames of a signal, and Fourier transforms."""

import math
from typing import Literal, NamedTuple, cast

import numpy as np

from .. import dtypes
from ..dtypes import Array
from ..errors import OpError
from ..generated import api as op
from ..lib.checks import require_choice, require_rank, require_shape
from ..lib.network import along, equals, select
from ..lib.numbers import promote, real_part
from ..lib.primitives import take
from ..lib.sizes import agree, as_tensor, axes_of, converted, moved, positions, product, replaced
from ..lowering import UnsupportedError
from ..meta import DYNAMIC, Ints, Shaped, TensorMeta
from ..registry import composite, gradient, kernel, lowering, type_rule
from ..value import Size, Value

_LARGEST_MATRIX = 4096
"""The longest axis that is transformed by a product with a matrix."""


def _check_framing(x: Shaped | Value, rank: int, length: int, hop: int, axis: int) -> None:
    if x.ndim < rank or axis not in (0, -1):
        raise OpError(f"'x' must have at least {rank} dimensions, and 'axis' must be 0 or -1")
    if length == 0 or hop < 1:
        raise OpError("the length of a frame and 'hop_length' must be positive")


@type_rule("frame")
def frame_type(x: Shaped, length: int, hop: int, axis: int) -> TensorMeta:
    _check_framing(x, 1, max(length, 0), hop, axis)
    if DYNAMIC != (size := x.shape[axis]) < length:
        raise OpError(f"a frame of length {length} does not fit in a signal of length {size}")
    count = DYNAMIC if size == DYNAMIC else (size - length) // hop + 1
    dims = (*x.shape[:-1], length, count) if axis else (count, length, *x.shape[1:])
    return TensorMeta(dims, x.dtype)


@kernel("frame")
def frame(x: Array, length: int, hop: int, axis: int) -> Array:
    frame_type(x, length, hop, axis)
    windows = np.lib.stride_tricks.sliding_window_view(x, length, axis)
    return (
        windows[..., ::hop, :].swapaxes(-1, -2) if axis else np.moveaxis(windows[::hop], -1, 1)
    ).copy("K")


def _frames(x: Value, length: Size, hop: int, axis: int) -> Value:
    starts, offsets = positions((x.extent(axis) - length) // hop + 1) * hop, positions(length)
    outer, inner = (offsets, starts) if axis else (starts, offsets)
    places, axis = op.unsqueeze(outer, (1,)) + inner, axis % x.ndim
    picked = op.index_select(x, op.flatten(places, 0, 1), axis)
    return op.reshape(picked, replaced(x.extents(), axis, *places.extents()))


composite("frame")(_frames)


def _extended(x: Value, axis: int, length: Size) -> Value:
    """With zeros at the end of an axis, up to this length."""
    sizes = replaced(x.extents(), axis, length - x.extent(axis))
    return op.concat([x, op.full(sizes, 0, x.dtype)], axis)


@gradient("frame", "x")
def frame_grad(x: Value, out_grad: Value, hop_length: int, axis: int) -> Value:
    return _extended(op.overlap_add(out_grad, hop_length, axis), axis % x.ndim, x.extent(axis))


@type_rule("overlap_add")
def overlap_add_type(x: TensorMeta, hop: int, axis: int) -> TensorMeta:
    _check_framing(x, 2, 1, hop, axis)
    length, count = x.shape[-2:] if axis else x.shape[1::-1]
    if 0 in (length, count):
        raise OpError(f"there are no frames in {x}")
    size = DYNAMIC if DYNAMIC in (length, count) else (count - 1) * hop + length
    return TensorMeta((*x.shape[:-2], size) if axis else (size, *x.shape[2:]), x.dtype)


@composite("overlap_add")
def overlap_add(x: Value, hop: int, axis: int) -> Value:
    """Cut each frame into pieces of one hop. Piece p of frame f belongs at the place f + p."""
    x = x if axis else op.transpose(x, (*range(2, x.ndim), 1, 0))
    *batch, length, count = x.extents()
    first, pieces = len(batch), (length + (hop - 1)) // hop
    x = op.reshape(_extended(x, first, pieces * hop), (*batch, pieces, hop, count))
    x = _extended(moved(x, first + 2, first + 1), first + 1, count + pieces)
    # Read as rows that are one place shorter, each row starts one place later than the last.
    places = count + pieces - 1
    x = op.slice(op.flatten(x, first, first + 1), (first,), (0,), (pieces * places,))
    x = op.sum(op.reshape(x, (*batch, pieces, places * hop)), (first,), x.dtype)
    x = op.slice(x, (first,), (0,), ((count - 1) * hop + length,))
    return x if axis else moved(x, first, 0)


@gradient("overlap_add", "x")
def overlap_add_grad(x: Value, out_grad: Value, hop_length: int, axis: int) -> Value:
    length = x.extent(-2 if axis else 1)
    if isinstance(length, Value):
        return _frames(out_grad, length, hop_length, axis)
    return op.frame(out_grad, length, hop_length, axis)


_Norm = Literal["backward", "ortho", "forward"]
_OTHER_WAY = {"backward": "forward", "ortho": "ortho", "forward": "backward"}


class Fourier(NamedTuple):
    """The attributes that all the transforms have."""

    axes: Ints
    normalization: str
    """The direction that divides by the number of points. With `ortho`, both do by its root."""
    forward: bool

    def axes_in(self, x: Shaped | Value) -> tuple[int, ...]:
        require_choice("normalization", self.normalization, _OTHER_WAY)
        if not (self.axes and x.ndim):
            raise OpError("there is no axis to transform")
        return axes_of(self.axes, x.ndim)

    def adjoint(self) -> "Fourier":
        """The other direction, with the same factor."""
        return Fourier(self.axes, _OTHER_WAY[self.normalization], not self.forward)

    def norm(self, forward: bool) -> _Norm:
        """What gives numpy's transform in that direction this one's factor."""
        return cast(_Norm, (self if forward == self.forward else self.adjoint()).normalization)

    def scaled(self, sums: Value, points: Size) -> Value:
        """The transform, from its plain sums."""
        if self.norm(forward=True) == "backward":
            return sums
        divisor = as_tensor(points, real_part(sums.dtype))
        return sums * (op.rsqrt(divisor) if self.normalization == "ortho" else 1 / divisor)


@type_rule("fft_c2c")
def fft_type(x: Shaped, how: Fourier) -> TensorMeta:
    if any(x.shape[axis] == 0 for axis in how.axes_in(x)):
        raise OpError("an axis to transform is empty")
    return TensorMeta(x.shape, promote(x.dtype, dtypes.complex64))


@kernel("fft_c2c")
def fft_c2c(x: Array, how: Fourier) -> Array:
    dtype, transform = fft_type(x, how).dtype, np.fft.fftn if how.forward else np.fft.ifftn
    return transform(x, axes=how.axes, norm=how.norm(how.forward)).astype(dtype, copy=False)


@lowering("fft_c2c")
def fft_c2c_lowering(out: TensorMeta, x: Value, how: Fourier) -> Value:
    """Along each axis, a product with the matrix of the roots of unity."""
    axes, last = how.axes_in(x), x.ndim - 1
    for axis in axes:
        if x.dims[axis] > _LARGEST_MATRIX:
            raise UnsupportedError(f"an axis to transform may have {_LARGEST_MATRIX} points")
        size = x.extent(axis)
        steps, turn = positions(size), -2 * math.pi if how.forward else 2 * math.pi
        angles = op.cast(steps, dtypes.float64) * turn / as_tensor(size, dtypes.float64)
        roots = converted(op.complex(op.cos(angles), op.sin(angles)), x.dtype)
        matrix = take(roots, op.unsqueeze(steps, (1,)) * steps % size, 0)
        x = moved(op.matmul(moved(x, axis, last), matrix), last, axis)
    return how.scaled(x, product(map(x.extent, axes)))


@gradient("fft_c2c", "x")
def fft_c2c_grad(out_grad: Value, how: Fourier) -> Value:
    return op.fft_c2c(out_grad, *how.adjoint())


@type_rule("fft_r2c")
def fft_r2c_type(x: Shaped, how: Fourier, onesided: bool) -> TensorMeta:
    whole, last = fft_type(x, how), how.axes_in(x)[-1]
    if not onesided or x.shape[last] == DYNAMIC:
        return whole
    return TensorMeta(replaced(x.shape, last, x.shape[last] // 2 + 1), whole.dtype)


@kernel("fft_r2c")
def fft_r2c(x: Array, how: Fourier, onesided: bool) -> Array:
    if not onesided:
        return fft_c2c(x, how)
    dtype = fft_type(x, how).dtype
    spectrum = np.fft.rfftn(x, axes=how.axes, norm=how.norm(True)).astype(dtype, copy=False)
    return spectrum if how.forward else spectrum.conj()


@lowering("fft_r2c")
def fft_r2c_lowering(out: TensorMeta, x: Value, how: Fourier, onesided: bool) -> Value:
    whole, last = op.fft_c2c(op.cast(x, out.dtype), *how), how.axes_in(x)[-1]
    return op.slice(whole, (last,), (0,), (x.extent(last) // 2 + 1,)) if onesided else whole


@gradient("fft_r2c", "x")
def fft_r2c_grad(x: Value, out_grad: Value, how: Fourier) -> Value:
    last = how.axes_in(x)[-1]
    return op.real(op.fft_c2c(_extended(out_grad, last, x.extent(last)), *how.adjoint()))


@type_rule("fft_c2r")
def fft_c2r_type(x: Shaped, how: Fourier, last_dim_size: int) -> TensorMeta:
    fft_type(x, how)
    bins = x.shape[last := how.axes_in(x)[-1]]
    size = last_dim_size or (DYNAMIC if bins == DYNAMIC else 2 * (bins - 1))
    if last_dim_size < 0 or size == 0 or (last_dim_size and not agree(bins, size // 2 + 1)):
        raise OpError(f"{bins} frequencies are not the one-sided spectrum of {size} points")
    return TensorMeta(replaced(x.shape, last, size), real_part(x.dtype))


@kernel("fft_c2r")
def fft_c2r(x: Array, how: Fourier, last_dim_size: int) -> Array:
    out = fft_c2r_type(x, how, last_dim_size)
    sizes, x = [out.shape[axis] for axis in how.axes], x.conj() if how.forward else x
    return np.fft.irfftn(x, sizes, how.axes, how.norm(False)).astype(out.dtype, copy=False)


def _with_mirrors(spectrum: Value, axis: int, size: Size) -> Value:
    """Doubles each frequency that also stands for its negative: all but 0 and half the size."""
    bins = positions(spectrum.extent(axis))
    is_own_mirror = equals(bins * 2 % size, 0)
    weights = select(is_own_mirror, as_tensor(1, real_part(spectrum.dtype)), 2)
    return spectrum * along(weights, axis, spectrum.ndim)


@lowering("fft_c2r")
def fft_c2r_lowering(out: TensorMeta, x: Value, how: Fourier, last_dim_size: int) -> Value:
    last = how.axes_in(x)[-1]
    size = last_dim_size or (x.extent(last) - 1) * 2
    return op.real(op.fft_c2c(_extended(_with_mirrors(x, last, size), last, size), *how))


@gradient("fft_c2r", "x")
def fft_c2r_grad(out_grad: Value, how: Fourier) -> Value:
    last = how.axes_in(out_grad)[-1]
    return _with_mirrors(op.fft_r2c(out_grad, *how.adjoint(), True), last, out_grad.extent(last))


@composite("stft")
def stft(
    x: Value, window: Value, n_fft: int, hop_length: int, normalized: bool, onesided: bool
) -> Value:
    require_rank("x", x, 2)
    require_shape("window", window, (n_fft,))
    frames = op.frame(x, n_fft, hop_length) * along(converted(window, x.dtype), 1, 3)
    return op.fft_r2c(frames, (1,), "ortho" if normalized else "backward", True, onesided)

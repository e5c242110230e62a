"""The Fourier transforms over any axes, of which `fft` makes its three forms."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.lib.numbers import promote, real_part
from xdsl_pir.ops.lib.sizes import replaced
from xdsl_pir.ops.meta import DYNAMIC

from .. import _C_ops
from ..core.tensor import Tensor
from ..framework.dtype import as_dtype
from ._arguments import axis_in, converted
from .creation import arange


def _resized(x: Tensor, axis: int, size: int | Tensor) -> Tensor:
    """Cut, or extended with zeros."""
    present = x._meta.shape[axis]
    if isinstance(size, Tensor) or present == DYNAMIC:
        sizes = replaced(x.shape, axis, size)
        longer = _C_ops.concat([x, _C_ops.full(sizes, 0, x.dtype)], axis)
        return _C_ops.slice(longer, (axis,), (0,), (size,)).reshape(sizes)
    if size > present:
        return _C_ops.pad(x, (0, 0) * axis + (0, size - present) + (0, 0) * (x.ndim - axis - 1))
    return x if size == present else _C_ops.slice(x, (axis,), (0,), (size,))


def _axes_and_sizes(
    x: Tensor, axes: Sequence[int] | None, sizes: Sequence[int] | None
) -> tuple[list[int], list[int]]:
    if not all(each is None or isinstance(each, Sequence) for each in (axes, sizes)):
        raise OpError(f"s and axes must be sequences or None, not {sizes!r} and {axes!r}")
    if axes is None:
        axes = range(-(x.ndim if sizes is None else len(sizes)), 0)
    if sizes is not None and len(sizes) != len(axes):
        raise OpError(f"there are {len(sizes)} sizes for {len(axes)} axes")
    if not (x.ndim and axes):
        raise OpError("there is no axis to transform")
    if any(not isinstance(size, Tensor) and size < 1 for size in sizes or ()):
        raise OpError(f"the number of points must be positive, not {sizes}")
    return [axis_in(axis, x.ndim) for axis in axes], list(sizes or ())


class Transform(NamedTuple):
    halved: Literal["input", "output", None]
    """The side that has only the frequencies from 0 on, along the last of the axes."""
    is_forward: bool

    def __call__(
        self, x: Tensor, s: Sequence[int] | None, axes: Sequence[int] | None, norm: str
    ) -> Tensor:
        axes, sizes = _axes_and_sizes(x, axes, s)
        x = x if x.dtype in dtypes.DIFFERENTIABLE else converted(x, as_dtype(None))
        points = sizes[-1] if sizes else 0
        if self.halved == "input" and sizes:
            sizes[-1] = points // 2 + 1
        for axis, size in zip(axes, sizes):
            x = _resized(x, axis, size)
        how = (axes, norm, self.is_forward)
        if self.halved == "input":
            x = converted(x, promote(x.dtype, dtypes.complex64))
            if isinstance(points, Tensor):
                return self._of_open_length(x, axes, norm, points)
            return _C_ops.fft_c2r(x, *how, points)
        if self.halved is None and x.dtype in dtypes.COMPLEXES:
            return _C_ops.fft_c2c(x, *how)
        return _C_ops.fft_r2c(x, *how, self.halved == "output")

    def _of_open_length(self, x: Tensor, axes: list[int], norm: str, points: Tensor) -> Tensor:
        """The op takes its length as a number. So take the real part of a whole transform.

        In that, a frequency counts twice if it also stands for its negative.
        """
        last = axes[-1]
        is_mirrored = arange(x.shape[last]) * 2 % points != 0
        weights = converted(is_mirrored, real_part(x.dtype)) + 1
        doubled = x * weights.reshape([-1] + [1] * (x.ndim - last - 1))
        return _C_ops.real(
            _C_ops.fft_c2c(_resized(doubled, last, points), axes, norm, self.is_forward)
        )

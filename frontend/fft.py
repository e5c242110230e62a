"""Discrete Fourier transforms.

`n` and `s` give the number of points: the input is cut to it, or extended with zeros. `norm` names
the direction that divides by that number, and with "ortho" both divide by its root.
"""

from collections.abc import Sequence
from typing import Any

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError

from . import _C_ops
from ._conventions import apply_conventions
from ._lacking import refuse_unknown_names
from .core.tensor import Tensor
from .framework.dtype import DTypeLike, as_dtype
from .tensor._arguments import Axes, Name, converted, listed, named, tensor_of
from .tensor._fourier import Transform
from .tensor.creation import arange

__all__ = [
    "fft", "fft2", "fftfreq", "fftn", "fftshift", "hfft", "hfft2", "hfftn", "ifft", "ifft2",
    "ifftn", "ifftshift", "ihfft", "ihfft2", "ihfftn", "irfft", "irfft2", "irfftn", "rfft", "rfft2",
    "rfftfreq", "rfftn",
]  # fmt: skip


def _forms(stem: str, transform: Transform, what: str):  # noqa: ANN202  A type checker infers it.
    """A transform along one axis, along two, and along any."""

    def along_one(
        x: Tensor,
        n: int | None = None,
        axis: int | None = -1,
        norm: str = "backward",
        name: Name = None,
    ) -> Tensor:
        return transform(x, None if n is None else [n], [-1 if axis is None else axis], norm)

    def along_two(
        x: Tensor,
        s: Sequence[int] | None = None,
        axes: Sequence[int] | None = (-2, -1),
        norm: str = "backward",
        name: Name = None,
    ) -> Tensor:
        if x.ndim < 2 or (axes is not None and len(listed(axes)) != 2):
            raise OpError(f"{stem}2 takes two axes, not the axes {axes} of {x._meta}")
        return transform(x, s, axes, norm)

    def along_any(
        x: Tensor,
        s: Sequence[int] | None = None,
        axes: Sequence[int] | None = None,
        norm: str = "backward",
        name: Name = None,
    ) -> Tensor:
        return transform(x, s, axes, norm)

    along_one.__doc__ = f"{what}, along one axis."
    along_two.__doc__ = f"{what}, along two axes."
    along_any.__doc__ = f"{what}, along any axes: by default the last `len(s)`, or all."
    return named(along_one, stem), named(along_two, f"{stem}2"), named(along_any, f"{stem}n")


fft, fft2, fftn = _forms("fft", Transform(None, True), "The Fourier transform")
ifft, ifft2, ifftn = _forms("ifft", Transform(None, False), "The inverse Fourier transform")
rfft, rfft2, rfftn = _forms(
    "rfft", Transform("output", True), "The one-sided spectrum of a real signal"
)
irfft, irfft2, irfftn = _forms(
    "irfft", Transform("input", False), "The real signal that has a one-sided spectrum"
)
hfft, hfft2, hfftn = _forms(
    "hfft", Transform("input", True), "The real spectrum of a Hermitian signal, given by its half"
)
ihfft, ihfft2, ihfftn = _forms(
    "ihfft", Transform("output", False), "Half of the Hermitian signal that has a real spectrum"
)


def _frequencies(cycles: Tensor, n: Any, d: Any, dtype: DTypeLike) -> Tensor:
    if not isinstance(span := n * d, Tensor) and span == 0:
        raise OpError("the number of points and their distance must not be 0")
    span = tensor_of(n, dtypes.float64) * tensor_of(d, dtypes.float64)
    return converted(converted(cycles, dtypes.float64) / span, as_dtype(dtype))


def fftfreq(n: int, d: float = 1.0, dtype: DTypeLike = None, name: Name = None) -> Tensor:
    """The frequency of each result of `fft`, for `n` points that lie `d` apart."""
    return _frequencies(ifftshift(arange(n) - n // 2), n, d, dtype)


def rfftfreq(n: int, d: float = 1.0, dtype: DTypeLike = None, name: Name = None) -> Tensor:
    """The frequency of each result of `rfft`, for `n` points that lie `d` apart."""
    return _frequencies(arange(n // 2 + 1), n, d, dtype)


def _shifted(x: Tensor, axes: Axes, direction: int) -> Tensor:
    chosen, sizes = listed(range(x.ndim) if axes is None else axes), x.shape
    return (
        _C_ops.roll(x, [sizes[axis] // 2 * direction for axis in chosen], chosen)
        if chosen
        else x.clone()
    )


def fftshift(x: Tensor, axes: Axes = None, name: Name = None) -> Tensor:
    """Moves the frequency 0 to the middle of these axes, by default of all."""
    return _shifted(x, axes, 1)


def ifftshift(x: Tensor, axes: Axes = None, name: Name = None) -> Tensor:
    """Undoes `fftshift`."""
    return _shifted(x, axes, -1)


refuse_unknown_names(__name__)
apply_conventions(__name__)

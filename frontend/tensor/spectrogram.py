"""`signal.stft` and `signal.istft`, which are methods too."""

from __future__ import annotations

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.lib.checks import require_choice, require_rank, sizes_agree
from xdsl_pir.ops.lib.numbers import real_part
from xdsl_pir.ops.lib.sizes import agree

from .. import _C_ops
from ..core.state import state
from ..core.tensor import Tensor
from ._arguments import Name
from ._fourier import Transform

_LEAST_ENVELOPE = 1e-11


def _window(given: Tensor | None, length: int | None, n_fft: int, x: Tensor) -> Tensor:
    """In the middle of `n_fft` points, as a column."""
    length = n_fft if length is None else length
    if not 0 < length <= n_fft:
        raise OpError(f"win_length must be from 1 to n_fft, which is {n_fft}, not {length}")
    window = _C_ops.full((length,), 1, real_part(x.dtype)) if given is None else given
    if not sizes_agree(window._meta.shape, (length,)):
        raise OpError(f"the window must be a vector of {length} points, not {window._meta}")
    before = (n_fft - length) // 2
    return _C_ops.pad(window, (before, n_fft - length - before)).unsqueeze(1)


def _padded(x: Tensor, margin: int, mode: str) -> Tensor:
    require_choice("pad_mode", mode, ("reflect", "constant"))
    if mode == "constant" or not margin:
        return _C_ops.pad(x, (0, 0) * (x.ndim - 1) + (margin, margin))
    if 0 <= x._meta.shape[-1] <= margin:
        raise OpError(f"a signal {x._meta} is too short to reflect {margin} points")
    before, after = x[..., 1 : margin + 1], x[..., -margin - 1 : -1]
    return _C_ops.concat([before.flip(-1), x, after.flip(-1)], -1)


def stft(
    x: Tensor,
    n_fft: int,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Tensor | None = None,
    center: bool = True,
    pad_mode: str = "reflect",
    normalized: bool = False,
    onesided: bool | None = None,
    name: Name = None,
) -> Tensor:
    """The spectra of overlapping windowed frames of each signal, by frequency and then by frame."""
    require_rank("x", x._meta, 1, 2)
    x = _padded(x, n_fft // 2, pad_mode) if center else x
    frames = _C_ops.frame(x, n_fft, n_fft // 4 if hop_length is None else hop_length)
    frames = frames * _window(window, win_length, n_fft, x)
    is_complex = frames.dtype in dtypes.COMPLEXES
    if onesided and is_complex:
        raise OpError("stft: the spectrum of complex numbers is not one-sided")
    is_halved = not is_complex if onesided is None else onesided
    transform = Transform("output" if is_halved else None, is_forward=True)
    return transform(frames, None, [-2], "ortho" if normalized else "backward")


def istft(
    x: Tensor,
    n_fft: int,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Tensor | None = None,
    center: bool = True,
    normalized: bool = False,
    onesided: bool = True,
    length: int | None = None,
    return_complex: bool = False,
    name: Name = None,
) -> Tensor:
    """The signal whose `stft` is nearest to `x`, cut to at most `length` points."""
    require_rank("x", x._meta, 2, 3)
    bins = n_fft // 2 + 1 if onesided else n_fft
    if x.dtype not in dtypes.COMPLEXES or not agree(x._meta.shape[-2], bins):
        raise OpError(f"istft: expected complex spectra of {bins} frequencies, found {x._meta}")
    window = _window(window, win_length, n_fft, x)
    if onesided if return_complex else window.dtype in dtypes.COMPLEXES:
        raise OpError("istft: a complex signal or window needs return_complex, and no onesided")
    hop = n_fft // 4 if hop_length is None else hop_length
    transform = Transform(None if return_complex else "input", is_forward=False)
    frames = transform(x, [n_fft], [-2], "ortho" if normalized else "backward")

    signal = _C_ops.overlap_add(frames * window, hop)
    envelope = _C_ops.overlap_add((window * window).expand([n_fft, x.shape[-1]]), hop)
    start = n_fft // 2 if center else 0
    kept = slice(start, (-start or None) if length is None else start + length)
    signal, envelope = signal[..., kept], envelope[kept]
    if state.recorder is None and (envelope.abs() < _LEAST_ENVELOPE).any():
        raise OpError("istft: the windows leave a gap, in which the signal is lost")
    return signal / envelope

"""Frames of a signal, and the short-time Fourier transform."""

from . import _C_ops
from ._conventions import apply_conventions
from ._lacking import refuse_unknown_names
from .core.tensor import Tensor
from .tensor._arguments import Name
from .tensor.spectrogram import istft, stft

__all__ = ["frame", "istft", "overlap_add", "stft"]


def frame(
    x: Tensor, frame_length: int, hop_length: int, axis: int = -1, name: Name = None
) -> Tensor:
    """Cuts the first or last axis into frames. Their number is the outer one of the new axes."""
    return _C_ops.frame(x, frame_length, hop_length, axis)


def overlap_add(x: Tensor, hop_length: int, axis: int = -1, name: Name = None) -> Tensor:
    """Adds up frames that start `hop_length` apart."""
    return _C_ops.overlap_add(x, hop_length, axis)


refuse_unknown_names(__name__)
apply_conventions(__name__)

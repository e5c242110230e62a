"""The functions whose PyTorch forms differ from Paddle's, in PyTorch's forms."""

from __future__ import annotations

import secrets
from collections.abc import Sequence
from typing import Any

from . import _C_ops
from ._conventions import apply_conventions
from ._lacking import refuse_unknown_names
from .core.tensor import Tensor
from .framework import seeding
from .tensor import joining, search, statistics
from .tensor._arguments import promoted
from .tensor.logic import is_tensor
from .tensor.search import _Found

__all__ = ["equal", "max", "median", "min", "nanmedian", "seed", "sort", "split", "unique"]


def _extreme(input: Tensor, dim: Any, keepdim: bool, other: Any, is_max: bool) -> Any:
    if is_tensor(dim):
        dim, other = None, dim
    if other is not None:
        return (_C_ops.maximum if is_max else _C_ops.minimum)(*promoted(input, other))
    if dim is None:
        return input.amax() if is_max else input.amin()
    places = (input.argmax if is_max else input.argmin)(dim, keepdim=True)
    found = input.take_along_axis(places, dim), places
    return _Found(*(each if keepdim else each.squeeze(dim) for each in found))


def max(input: Tensor, dim: Any = None, keepdim: bool = False, *, other: Any = None) -> Any:
    """The largest of all; along `dim`, with the indices; or of each pair with another tensor."""
    return _extreme(input, dim, keepdim, other, is_max=True)


def min(input: Tensor, dim: Any = None, keepdim: bool = False, *, other: Any = None) -> Any:
    """As `max`, for the smallest."""
    return _extreme(input, dim, keepdim, other, is_max=False)


def median(input: Tensor, dim: int | None = None, keepdim: bool = False) -> Any:
    """The lower middle element. Along `dim`, with the indices."""
    found = statistics.median(input, dim, keepdim, "min")
    return found if dim is None else _Found(*found)


def nanmedian(input: Tensor, dim: int | None = None, keepdim: bool = False) -> Any:
    """The `median` of the elements that are not NaN."""
    found = statistics.nanmedian(input, dim, keepdim, "min")
    return found if dim is None else _Found(*found)


def sort(input: Tensor, dim: int = -1, descending: bool = False, stable: bool = False) -> Any:
    """The elements in order, and their indices."""
    return _Found(*_C_ops.argsort(input, dim, descending, stable))


def split(
    tensor: Tensor, split_size_or_sections: int | Sequence[int], dim: int = 0
) -> tuple[Tensor, ...]:
    """Parts of these lengths, or of one length, but for the last."""
    if not isinstance(size := split_size_or_sections, int):
        return tuple(joining.split(tensor, size, dim))
    return tuple(joining.tensor_split(tensor, range(size, tensor.shape[dim], size), dim))


def unique(
    input: Tensor,
    sorted: bool = True,
    return_inverse: bool = False,
    return_counts: bool = False,
    dim: int | None = None,
) -> Any:
    """`paddle.unique`, with PyTorch's parameters."""
    return search.unique(input, False, return_inverse, return_counts, dim)


def equal(input: Tensor, other: Tensor) -> bool:
    """Whether the shapes and all elements are equal."""
    return input.shape == other.shape and bool((input == other).all())


def seed() -> int:
    """Seeds the generator at random, and gives the seed."""
    seeding.seed(chosen := secrets.randbits(63))
    return chosen


refuse_unknown_names(__name__)
apply_conventions(__name__)

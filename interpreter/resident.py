"""Keeps on a device the arguments that come again in each run, as weights do."""

from __future__ import annotations

import weakref
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from xdsl_pir.ops.dtypes import Array

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


class _Resident(NamedTuple):
    host: weakref.ref[Array]
    device: ArrayLike
    was_frozen: bool


class ResidentArrays:
    """A device's copy lives as long as the host's array, so a batch does not stay."""

    def __init__(self) -> None:
        self._by_position: dict[int, _Resident] = {}

    def on_device(
        self, position: int, array: Array, put: Callable[[Array], ArrayLike]
    ) -> ArrayLike:
        """The copy from the last run, if this is the same array with the same content."""
        known, frozen = self._by_position.get(position), is_frozen(array)
        # Others may write into an array that is not frozen. JAX reads a copy back only once.
        if (
            known is not None
            and known.host() is array
            and ((known.was_frozen and frozen) or is_copy(np.asarray(known.device), array))
        ):
            return known.device
        host = weakref.ref(array, lambda _: self._by_position.pop(position, None))
        self._by_position[position] = known = _Resident(host, put(array), frozen)
        return known.device


def is_frozen(array: object) -> bool:
    """Whether it and all that it is a view of are read-only, as the weights from a file are."""
    if isinstance(array, np.ndarray):
        return not array.flags.writeable and is_frozen(array.base)
    if isinstance(array, memoryview):
        return array.readonly
    return array is None or isinstance(array, bytes)


def is_copy(copy: Array, array: Array) -> bool:
    """Bit for bit, for NaN and signed zeros. Memory that the two share proves nothing."""
    word = f"u{min(array.itemsize, 8)}"
    is_alike = copy.shape == array.shape and not np.may_share_memory(copy, array)
    return is_alike and np.array_equal(copy.ravel().view(word), array.ravel().view(word))

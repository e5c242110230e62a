"""Runs a program's preparation once, and again only when its weights are others."""

from collections.abc import Sequence
from operator import is_
from typing import NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from xdsl_pir.ops.dtypes import Array

from ..resident import is_copy, is_frozen
from ..scope import Data, Run
from .memory import aligned_bytes

_SAMPLED_ELEMENTS = 32


class SharedArrays:
    """Variants for different shapes pack most weights alike, and then hold one copy of them."""

    def __init__(self) -> None:
        self._by_sample: WeakValueDictionary[object, Array] = WeakValueDictionary()

    def stored(self, array: Array) -> Array:
        if array.itemsize > 8:
            return _stored(array)
        bits = array.view(f"u{array.itemsize}")
        key = array.shape, array.dtype, bits.flat[:: bits.size // _SAMPLED_ELEMENTS + 1].tobytes()
        known = self._by_sample.get(key)
        if known is None or not np.array_equal(known.view(bits.dtype), bits):
            known = self._by_sample[key] = _stored(array)
        return known


class _Last(NamedTuple):
    weights: list[Data]
    copies: dict[int, Array]
    """Of the weights that someone could write into, by position."""
    prepared: list[Data]

    def serves(self, weights: list[Data]) -> bool:
        if not self.copies:
            return all(map(is_, weights, self.weights))
        return all(
            is_copy(self.copies[at], now) if at in self.copies else now is before
            for at, (now, before) in enumerate(zip(weights, self.weights))
        )


class Prepared:
    def __init__(self, preparation: Run, fixed: Sequence[int], shared: SharedArrays) -> None:
        """`fixed` has the positions of the preparation's inputs among the program's."""
        self._preparation, self._fixed, self._shared = preparation, fixed, shared
        self._last: _Last | None = None

    def __call__(self, arguments: Sequence[Data]) -> list[Data]:
        weights, last = [arguments[index] for index in self._fixed], self._last
        if last is not None and last.serves(weights):
            return last.prepared
        copies = {at: each.copy() for at, each in enumerate(weights) if not _is_immutable(each)}
        prepared = self._preparation([copies.get(at, each) for at, each in enumerate(weights)])
        for index, each in enumerate(prepared):  # Each is freed as soon as it is copied.
            prepared[index] = each if each is None else self._shared.stored(each)
        self._last = _Last(weights, copies, prepared)
        return prepared


def _is_immutable(array: Array) -> bool:
    """As the weights from a file are. An array that owns its memory can be made writable again."""
    root: object = array
    while isinstance(root, np.ndarray):
        root = root.base
    return root is not None and is_frozen(array)


def _stored(array: Array) -> Array:
    """Dense, aligned for vector loads, and read-only, for it may be handed out as a result."""
    stored = np.ndarray(array.shape, array.dtype, *aligned_bytes(array.nbytes))
    stored[...] = array
    stored.flags.writeable = False
    return stored

"""Runs a program's preparation once, and again only when its weights are others."""

from collections.abc import Sequence
from operator import is_
from weakref import WeakValueDictionary

import numpy as np

from xdsl_pir.ops.dtypes import Array

from ..resident import is_frozen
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


class Prepared:
    def __init__(self, preparation: Run, fixed: Sequence[int], shared: SharedArrays) -> None:
        """`fixed` has the positions of the preparation's inputs among the program's."""
        self._preparation, self._fixed, self._shared = preparation, fixed, shared
        self._last: tuple[list[Data], list[Data]] | None = None

    def __call__(self, arguments: Sequence[Data]) -> list[Data]:
        weights, last = [arguments[index] for index in self._fixed], self._last
        if last is not None and all(map(is_, weights, last[0])):
            return last[1]
        are_frozen = all(map(is_frozen, weights))  # Any other may have changed by the next run.
        prepared, store = self._preparation(weights), self._shared.stored if are_frozen else _stored
        for index, each in enumerate(prepared):  # Each is freed as soon as it is copied.
            prepared[index] = each if each is None else store(each)
        if are_frozen:
            self._last = weights, prepared
        return prepared


def _stored(array: Array) -> Array:
    """Dense, aligned for vector loads, and read-only, for it may be handed out as a result."""
    stored = np.ndarray(array.shape, array.dtype, *aligned_bytes(array.nbytes))
    stored[...] = array
    stored.flags.writeable = False
    return stored

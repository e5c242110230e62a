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

    def one_like(self, array: Array | None) -> Array | None:
        if array is None:
            return None
        sample = array.reshape(-1)[:: array.size // _SAMPLED_ELEMENTS + 1].tobytes()
        known = self._by_sample.setdefault((array.shape, array.dtype, sample), array)
        return known if known is array or known.tobytes() == array.tobytes() else array


class Prepared:
    def __init__(self, preparation: Run, fixed: Sequence[int], shared: SharedArrays) -> None:
        """`fixed` has the positions of the preparation's inputs among the program's."""
        self._preparation, self._fixed, self._shared = preparation, fixed, shared
        self._last: tuple[list[Data], list[Data]] | None = None

    def __call__(self, arguments: Sequence[Data]) -> list[Data]:
        weights, last = [arguments[index] for index in self._fixed], self._last
        if last is not None and all(map(is_, weights, last[0])):
            return last[1]
        prepared = self._preparation(weights)
        for index, each in enumerate(prepared):  # Each is freed as soon as it is copied.
            prepared[index] = _stored(each)
        if all(map(is_frozen, weights)):  # Any other may have changed by the next run.
            prepared = [*map(self._shared.one_like, prepared)]
            self._last = weights, prepared
        return prepared


def _stored(array: Array | None) -> Array | None:
    """Dense, aligned for vector loads, and read-only, for it may be handed out as a result."""
    if array is None:
        return None
    stored = np.ndarray(array.shape, array.dtype, *aligned_bytes(array.nbytes))
    stored[...] = array
    stored.flags.writeable = False
    return stored

"""Runs a program's preparation once, and again only when its weights are others."""

from collections.abc import Sequence
from operator import is_

import numpy as np

from xdsl_pir.ops.dtypes import Array

from ..resident import is_frozen
from ..scope import Data, Run
from .memory import aligned_bytes


class Prepared:
    def __init__(self, preparation: Run, fixed: Sequence[int]) -> None:
        """`fixed` has the positions of the preparation's inputs among the program's."""
        self._preparation, self._fixed = preparation, fixed
        self._last: tuple[list[Data], list[Data]] | None = None

    def __call__(self, arguments: Sequence[Data]) -> list[Data]:
        weights, last = [arguments[index] for index in self._fixed], self._last
        if last is not None and all(map(is_, weights, last[0])):
            return last[1]
        prepared = [_stored(each) for each in self._preparation(weights)]
        if all(map(is_frozen, weights)):  # Any other may have changed by the next run.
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

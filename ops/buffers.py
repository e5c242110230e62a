"""Tells whether an array's memory is its alone."""

import numpy as np

from .dtypes import Array

ALIGNMENT = 64
"""Of the buffers that compiled code is given, in bytes."""


class LentBuffer(np.ndarray):  # type: ignore[type-arg]
    """Memory that a pool lends to one array at a time.

    numpy does not look past a base of another class, so a view of that array refers to the array
    itself, as if it owned the memory.
    """


def is_owner(array: Array) -> bool:
    """Whether all that sees this memory holds a reference to this array."""
    return array.flags.owndata or type(array.base) is LentBuffer

"""How a compiled function ends."""

from enum import IntEnum


class Status(IntEnum):
    DONE = 0
    REFUSED = 1
    """An op refused its data, or Python has an exception to raise."""
    UNFIT = 2
    """An operand is no contiguous array of its size. Nothing has run."""
    NO_MEMORY = 3
    """A stack could not grow."""

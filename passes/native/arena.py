"""Places tensors in one block of memory, also where their sizes are symbolic.

Places are chosen for the hints of the sizes. What is kept of that choice is the order: which space
lies below which. For any sizes, a space then starts where the last of those below it ends.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import reduce

from xdsl_pir.ops.symbolic import has_symbols, hint, larger


@dataclass(eq=False)
class Space:
    offset: int
    size: int
    below: list[Space] = field(default_factory=list)
    """Each was its next neighbour downwards at some time when both were in use."""


class Arena:
    """Best fit, growing at the end."""

    def __init__(self) -> None:
        self._spaces: list[Space] = []
        self._used: list[Space] = []
        """In order of their offsets."""
        self._size = 0

    def take(self, size: int) -> Space:
        used = self._used
        starts = [0, *(each.offset + hint(each.size) for each in used)]
        ends = [*(each.offset for each in used), self._size]
        gaps = [(end - start, at) for at, (start, end) in enumerate(zip(starts, ends))]
        # If no gap fits, the arena grows from the end of what is used.
        _, at = min((gap for gap in gaps if gap[0] >= hint(size)), default=gaps[-1])
        space = Space(starts[at], size, used[max(at - 1, 0) : at])
        if at < len(used):
            used[at].below.append(space)
        used.insert(at, space)
        self._spaces.append(space)
        self._size = max(self._size, space.offset + hint(size))
        return space

    def give_back(self, space: Space) -> None:
        self._used.remove(space)

    def settle(self) -> int:
        """Give each space its final offset, and tell the arena's size."""
        if not has_symbols([space.size for space in self._spaces]):
            return self._size
        for space in sorted(self._spaces, key=lambda each: each.offset):
            space.offset = _end_of(space.below)
        covered = {each for space in self._spaces for each in space.below}
        return _end_of([space for space in self._spaces if space not in covered])


def _end_of(spaces: list[Space]) -> int:
    return reduce(larger, dict.fromkeys(each.offset + each.size for each in spaces), 0)

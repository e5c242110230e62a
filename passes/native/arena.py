"""Places tensors in one block of memory, also where their sizes are symbolic.

Places are chosen for the hints of the sizes. What is kept of that choice is the order: which space
lies below which. For any sizes, a space then starts where the last of those below it ends.
"""

from __future__ import annotations

from bisect import bisect, bisect_left, insort
from dataclasses import dataclass, field
from functools import reduce
from operator import attrgetter

from xdsl_pir.ops.symbolic import has_symbols, hint, larger

_OFFSET = attrgetter("offset")


@dataclass(eq=False)
class Space:
    offset: int
    size: int
    below: list[Space] = field(default_factory=list)
    """Each was its next neighbour downwards at some time when both were in use."""


class Arena:
    """Best fit, growing at the end."""

    def __init__(self) -> None:
        self._size = 0
        self._gaps: list[tuple[int, int]] = []
        """Start and end, in order. No two touch."""
        self._spaces: list[Space] = []
        self._used: list[Space] = []
        """In order of their offsets."""

    def take(self, size: int) -> Space:
        offset, used = self._place_for(hint(size)), self._used
        at = bisect(used, offset, key=_OFFSET)
        self._spaces.append(space := Space(offset, size, used[max(at - 1, 0) : at]))
        if at < len(used):
            used[at].below.append(space)
        used.insert(at, space)
        return space

    def _place_for(self, size: int) -> int:
        if fitting := [(end - start, start) for start, end in self._gaps if end - start >= size]:
            room, start = min(fitting)
            self._gaps.remove((start, start + room))
            if room > size:
                insort(self._gaps, (start + size, start + room))
            return start
        # No gap fits, so the arena grows: from its last gap, if that reaches the end.
        ends_free = self._gaps and self._gaps[-1][1] == self._size
        start = self._gaps.pop()[0] if ends_free else self._size
        self._size = start + size
        return start

    def give_back(self, space: Space) -> None:
        """The new gap coalesces with its neighbours."""
        del self._used[bisect_left(self._used, space.offset, key=_OFFSET)]
        start, end = space.offset, space.offset + hint(space.size)
        for gap in [gap for gap in self._gaps if gap[1] == start or gap[0] == end]:
            self._gaps.remove(gap)
            start, end = min(start, gap[0]), max(end, gap[1])
        insort(self._gaps, (start, end))

    def settle(self) -> int:
        """Give each space its final offset, and tell the arena's size."""
        if not has_symbols([space.size for space in self._spaces]):
            return self._size
        for space in sorted(self._spaces, key=_OFFSET):
            space.offset = _end_of(space.below)
        covered = {each for space in self._spaces for each in space.below}
        return _end_of([space for space in self._spaces if space not in covered])


def _end_of(spaces: list[Space]) -> int:
    return reduce(larger, dict.fromkeys(each.offset + each.size for each in spaces), 0)

"""Where each op of a program runs, and why."""

from collections.abc import Iterable
from typing import NamedTuple

_MOST_LISTED_PLACES = 3

FAILED = "the native back end failed"
"""How a warning, or the reason for a placement, starts if the fault is ours."""


class CompilerWarning(RuntimeWarning):
    """The native back end failed on a program that numpy could run. The results are right."""


class PlacedOp(NamedTuple):
    op: str
    location: str | None
    """The file and line that it came from."""
    backend: str
    reason: str


class Placement(tuple[PlacedOp, ...]):
    """Each distinct `PlacedOp` once. It prints as a table."""

    def __new__(cls, ops: Iterable[PlacedOp] = ()) -> "Placement":
        return super().__new__(cls, dict.fromkeys(ops))

    def __str__(self) -> str:
        places: dict[tuple[str, str, str], list[str]] = {}
        for op, location, backend, reason in self:
            places.setdefault((backend, op, reason), []).extend([location] if location else [])
        rows = [("back end", "op", "why", "at")]
        for key, found in sorted(places.items()):
            more = len(found) - _MOST_LISTED_PLACES
            listed = ", ".join(found[:_MOST_LISTED_PLACES]) + (f" and {more} more" * (more > 0))
            rows.append((*key, listed))
        widths = [max(map(len, column)) for column in zip(*rows)]
        return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)

"""The Python values that PyLayers' backwards read.

Eager mode runs a backward late, so it reads each value as it is then. A program holds the value
that was there at the forward. A change between the two cannot be followed, and gets a warning.
"""

from __future__ import annotations

import warnings
from collections.abc import Callable
from types import ModuleType
from typing import Any, NamedTuple

from ..core.tensor import Tensor
from .origins import depth_of_user
from .watching.opaque import Opaque
from .watching.places import UNBOUND, Place, same_plain
from .watching.snapshot import Snapshot


class _Read(NamedTuple):
    backward: str
    place: Place
    value: Any


class BackwardReads:
    def __init__(self) -> None:
        self._reads: list[_Read] = []
        self._contents: list[tuple[str, Opaque]] = []
        self._has_warned = False

    def __bool__(self) -> bool:
        return bool(self._reads or self._contents)

    def add(self, backward: str, snapshot: Snapshot) -> None:
        """`snapshot` has watched the recording of that backward."""
        for table in snapshot.tables.values():
            for key, value in table.entries.items():
                # A layer's weights all count as reached, whether or not the code names them.
                is_unnamed = isinstance(key, str) and key not in snapshot.user_names
                if not (isinstance(value, Tensor) and table.is_whole and is_unnamed):
                    self._reads.append(_Read(backward, table.place(key), value))
        self._contents += [(backward, watched) for watched in snapshot.opaque]

    def first_change(self, values: list[Any] | None = None) -> str | None:
        """Against `values`, or else against what the backwards were recorded with."""
        for read, value in zip(self._reads, values or [read.value for read in self._reads]):
            if not same_plain(read.place.get(), value):
                return _describe(read.backward, repr(read.place.name))
        for backward, watched in self._contents:
            if not watched.is_unchanged():
                return _describe(backward, f"a {type(watched.owner).__name__}")
        return None

    def keep_outer(self, outer: Snapshot) -> None:
        """The function has returned, so only what it shares with its caller can still change."""
        reads = {
            read.place.identity: read
            for read in self._reads
            if (id(read.place.owner), read.place.is_descriptor) in outer.tables
            if not (callable(read.value) or isinstance(read.value, ModuleType))
            if not (read.value is UNBOUND or str(read.place.name).startswith("__"))
        }
        self._reads = list(reads.values())
        self._contents = [pair for pair in self._contents if id(pair[1].owner) in outer.objects]

    def check_from_now(self) -> Callable[[], None]:
        """Gives what to call before the backward of the call that has just ended."""
        values = [read.place.get() for read in self._reads]

        def check() -> None:
            if not self._has_warned and (message := self.first_change(values)):
                self._has_warned = True
                warnings.warn(message, stacklevel=depth_of_user())

        return check


def _describe(backward: str, what: str) -> str:
    return (
        f"{backward} reads {what}, which changed after the forward; compiled, it uses the "
        "earlier value. Keep that value in ctx, or change it only after the backward"
    )

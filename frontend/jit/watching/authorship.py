"""Tells the changes that this thread made from those that other threads made meanwhile.

Comparing with a snapshot shows that a place changed, but not who changed it. So the observer notes
all that this thread's code may have written. A change that none of it explains is another's.
"""

from __future__ import annotations

import gc
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from ...core import nest
from ...core.tensor import Tensor
from .places import PLAIN, UNBOUND, Change, Place
from .reach import Reach

Line = tuple[str, int] | None


def _is_only_thread() -> bool:
    return len(sys._current_frames()) == 1


class Writes:
    def __init__(self) -> None:
        self._was_only_thread = _is_only_thread()
        self._names: set[Any] = set()
        self._items: set[tuple[int, Any]] = set()
        self._owners: dict[int, Any] = {}
        self.lines: dict[int, Line] = {}
        """For a message: where the code last changed each container."""
        self._suspects: list[Any] = []
        self._searched: set[int] = set()
        self.shared: Reach | None = None
        """All that was there before the function began. No other thread knows of the rest."""

    def note_names(self, names: Iterable[str]) -> None:
        """Attributes or variables, of any owner."""
        self._names.update(names)

    def note_place(self, place: Place) -> None:
        self._items.add(place.identity)

    def note_item(self, owner: object, key: object, line: Callable[[], Line] | None = None) -> None:
        if not isinstance(owner, dict):
            return self.note_owner(owner, line)
        if any(tensor._data is None for tensor in nest.leaves(key, Tensor)):
            return self.note_owner(owner, line)
        with suppress(TypeError):  # The store itself will complain of a key without a hash.
            self._items.add((id(owner), key))

    def note_owner(self, owner: object, line: Callable[[], Line] | None = None) -> None:
        """Any of its items."""
        if issubclass(type(owner), (Tensor, *PLAIN)):
            return
        if line is not None:
            self.lines[id(owner)] = line()
        self._owners[id(owner)] = owner
        while isinstance(owner, np.ndarray | memoryview):
            owner = owner.obj if isinstance(owner, memoryview) else owner.base
            self._owners[id(owner)] = owner

    def note_suspects(self, values: Iterable[object]) -> None:
        """Any item of whatever they hold, at any depth."""
        self._suspects += values

    @property
    def is_only_writer(self) -> bool:
        return self._was_only_thread and _is_only_thread()

    def explains(self, change: Change) -> bool:
        place, old, new = change
        return (
            place.name in self._names
            or place.identity in self._items
            or (old is UNBOUND and isinstance(place.owner, defaultdict))  # Reading adds items.
            or any(tensor._data is None for tensor in nest.leaves(new, Tensor))
            or self.may_have_changed(place.owner)
        )

    def may_have_changed(self, owner: object) -> bool:
        if self.is_only_writer or (self.shared is not None and not self.shared.has(owner)):
            return True
        while self._suspects:
            value = self._suspects.pop()
            is_leaf = isinstance(value, type | ModuleType | FunctionType | Tensor)
            if id(value) not in self._searched and not is_leaf:
                self._searched.add(id(value))
                self.note_owner(value)
                self._suspects += gc.get_referents(value)
        while id(owner) not in self._owners:
            if not isinstance(owner, np.ndarray) or (owner := owner.base) is None:
                return False
        return True

    def may_have_reordered(self, owner: object) -> bool:
        return self.may_have_changed(owner) or any(key == id(owner) for key, _ in self._items)

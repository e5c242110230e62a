"""Notes what some code changes in place, so that it can run again as if for the first time.

A batch norm that runs twice must start both times from the same statistics, and move them once.
That holds whether it overwrites a tensor, or assigns a new one to an attribute of its layer.
"""

from __future__ import annotations

import threading
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from xdsl_pir.ops.dtypes import Array

from .tensor import Tensor


class _Open(threading.local):
    journals: tuple[Journal, ...] = ()


being_kept = _Open()


class _Attribute:
    """What a name stood for in a layer, which keeps each attribute in one of several tables."""

    def __init__(self, tables: Sequence[dict[str, Any]], name: str) -> None:
        self.tables, self.name = tables, name
        self.found = [(table, table[name]) for table in tables if name in table]

    def restore(self) -> None:
        for table in self.tables:
            if not any(table is home for home, _ in self.found):
                table.pop(self.name, None)
        for home, value in self.found:
            home[self.name] = value


def _memory_of(data: Array) -> Array:
    """A view may be gone long before the array that was changed through it."""
    return data.base if isinstance(data.base, np.ndarray) and data.base.flags.writeable else data


class Journal:
    """It holds arrays weakly, so it forgets the code's own temporaries as they die."""

    def __init__(self, shared: Tensor) -> None:
        self._shared = shared
        """Other threads change this one too, so it is never set back."""
        self._before: dict[int, tuple[weakref.ref[Array], Array]] = {}
        """By the identity of each changed array: that array, and a copy of what it first held."""
        self._attributes: dict[tuple[int, str], _Attribute] = {}

    @contextmanager
    def kept(self) -> Iterator[None]:
        outer = being_kept.journals
        being_kept.journals = (*outer, self)
        try:
            yield
        finally:
            being_kept.journals = outer
            self._before = {
                key: each for key, each in self._before.items() if each[0]() is not None
            }

    def note(self, target: Tensor, relatives: list[Tensor]) -> None:
        """Called before `target` changes, and with it the history of its `relatives`."""
        if target is not self._shared and target._data.flags.writeable:
            self._remember(_memory_of(target._data))

    def note_attribute(self, tables: Sequence[dict[str, Any]], name: str) -> None:
        """Called before it is assigned."""
        self._attributes.setdefault((id(tables[0]), name), _Attribute(tables, name))

    def _remember(self, memory: Array) -> None:
        if not self.holds(memory):
            self._before[id(memory)] = weakref.ref(memory), memory.copy()

    def holds(self, data: Array) -> bool:
        memory = _memory_of(data)
        return id(memory) in self._before and self._before[id(memory)][0]() is memory

    def _changed(self) -> list[tuple[Array, Array]]:
        entries = ((reference(), old) for reference, old in self._before.values())
        return [(memory, old) for memory, old in entries if memory is not None]

    def put_back(self) -> None:
        """Each changed array gets what it first held."""
        for memory, old in self._changed():
            np.copyto(memory, old)

    @contextmanager
    def rewound(self) -> Iterator[Journal]:
        """Inside, all holds what it first did. Afterwards all is as it was before."""
        undoing = _Undoing(self._shared)
        for memory, old in self._changed():
            undoing._remember(memory)
            np.copyto(memory, old)
        for attribute in reversed(self._attributes.values()):
            undoing.note_attribute(attribute.tables, attribute.name)
            if attribute.found:  # A new one stays: the code may have made its layer, and kept it.
                attribute.restore()
        try:
            with undoing.kept():
                yield undoing
        finally:
            undoing.undo()


class _Undoing(Journal):
    """Also notes each tensor's version and history."""

    def __init__(self, shared: Tensor) -> None:
        super().__init__(shared)
        self._tensors: list[tuple[Tensor, int, tuple[Any, ...]]] = []

    def note(self, target: Tensor, relatives: list[Tensor]) -> None:
        super().note(target, relatives)
        for each in () if target is self._shared else (target, *relatives):
            fields = each._data, each._node, each._index, each._stop_gradient
            self._tensors.append((each, each._storage.version, fields))

    def undo(self) -> None:
        self.put_back()
        for attribute in reversed(self._attributes.values()):
            attribute.restore()
        for each, version, fields in reversed(self._tensors):
            each._data, each._node, each._index, each._stop_gradient = fields
            each._storage.version = version

"""Notes what some code changes in place, so that it can run again as if for the first time.

A batch norm that runs twice must start both times from the same statistics, and move them once.
"""

from __future__ import annotations

import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from xdsl_pir.ops.dtypes import Array

from .tensor import Tensor


class _Open(threading.local):
    journals: tuple[Journal, ...] = ()


being_kept = _Open()


def _memory_of(data: Array) -> Array:
    """A view may be gone long before the array that was changed through it."""
    return data.base if isinstance(data.base, np.ndarray) and data.base.flags.writeable else data


class Journal:
    """It holds arrays weakly, so it forgets the code's own temporaries as they die."""

    def __init__(self) -> None:
        self._before: dict[int, tuple[weakref.ref[Array], Array]] = {}
        """By the identity of each changed array: that array, and a copy of what it first held."""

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
        if target._data.flags.writeable:
            self._remember(_memory_of(target._data))

    def _remember(self, memory: Array) -> None:
        if not self.holds(memory):
            self._before[id(memory)] = weakref.ref(memory), memory.copy()

    def holds(self, data: Array) -> bool:
        memory = _memory_of(data)
        return id(memory) in self._before and self._before[id(memory)][0]() is memory

    def _changed(self) -> list[tuple[Array, Array]]:
        entries = ((reference(), old) for reference, old in self._before.values())
        return [(memory, old) for memory, old in entries if memory is not None]

    @contextmanager
    def rewound(self) -> Iterator[Journal]:
        """Inside, the arrays hold what they first did. Afterwards all is as it was before."""
        undoing = _Undoing()
        for memory, old in self._changed():
            undoing._remember(memory)
            np.copyto(memory, old)
        try:
            with undoing.kept():
                yield undoing
        finally:
            undoing.undo()


class _Undoing(Journal):
    """Also notes each tensor's version and history."""

    def __init__(self) -> None:
        super().__init__()
        self._tensors: list[tuple[Tensor, int, tuple[Any, ...]]] = []

    def note(self, target: Tensor, relatives: list[Tensor]) -> None:
        super().note(target, relatives)
        for each in (target, *relatives):
            fields = each._data, each._node, each._index, each._stop_gradient
            self._tensors.append((each, each._storage.version, fields))

    def undo(self) -> None:
        for memory, old in self._changed():
            np.copyto(memory, old)
        for each, version, fields in reversed(self._tensors):
            each._data, each._node, each._index, each._stop_gradient = fields
            each._storage.version = version

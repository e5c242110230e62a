"""Where Python keeps a value: a variable, an attribute or an item."""

from __future__ import annotations

import threading
from collections import OrderedDict
from collections.abc import Callable, Collection, Container
from dataclasses import dataclass, field
from itertools import repeat
from operator import attrgetter, is_
from types import CellType
from typing import Any, NamedTuple

import numpy as np

from ...core.tensor import Tensor


class _Unbound:
    def __repr__(self) -> str:
        return "unbound"


UNBOUND: Any = _Unbound()
PLAIN = (type(None), bool, int, float, complex, str, bytes, range, np.dtype, np.generic, type(...))

traits_of = attrgetter("_data.shape", "_data.dtype", "_stop_gradient")


def same_plain(a: object, b: object) -> bool:
    """`repr` tells 0.0 from -0.0, and lets NaN equal itself."""
    if a is b or not (isinstance(a, PLAIN) and type(a) is type(b)):
        return a is b
    return a == b if type(a) in (int, str, bytes) else repr(a) == repr(b)


def same_items(a: Collection[object], b: Collection[object]) -> bool:
    """Without `==`, which on tensors and arrays gives no bool."""
    return len(a) == len(b) and all(map(is_, a, b))


def has_same_type(old: object, new: object) -> bool:
    are_tensors = isinstance(old, Tensor) and type(new) is type(old) and new._data is not None
    return are_tensors and traits_of(old) == traits_of(new)


class Place(NamedTuple):
    """The key is an index of a list, a name of a cell, a key of a namespace, or a descriptor.

    A container's own `__getitem__` and `__setitem__` are users' code, and are not run.
    """

    owner: Any
    key: Any
    is_descriptor: bool = False

    @property
    def identity(self) -> tuple[int, Any]:
        return id(self.owner), None if self.is_variable else self.key

    @property
    def is_variable(self) -> bool:
        return isinstance(self.owner, CellType)

    @property
    def name(self) -> Any:
        return self.key.__name__ if self.is_descriptor else self.key

    def get(self) -> Any:
        owner, key, is_descriptor = self
        try:
            if is_descriptor:
                return key.__get__(owner)
            if isinstance(owner, dict):
                return dict.get(owner, key, UNBOUND)
            if isinstance(owner, list):
                return list.__getitem__(owner, key)
            return owner.cell_contents if isinstance(owner, CellType) else vars(owner)[key]
        except (LookupError, ValueError, AttributeError):
            return UNBOUND

    def set(self, value: object) -> None:
        owner, key, is_descriptor = self
        where: tuple[Any, ...]
        put: Callable[..., Any]
        delete: Callable[..., Any]
        if is_descriptor:
            put, delete, where = key.__set__, key.__delete__, (owner,)
        elif isinstance(owner, CellType):
            put, delete, where = setattr, delattr, (owner, "cell_contents")
        elif isinstance(owner, type):
            put, delete, where = type.__setattr__, type.__delattr__, (owner, key)
        else:
            items = vars(owner) if isinstance(owner, threading.local) else owner
            kind: Any = next(k for k in (OrderedDict, dict, list) if isinstance(items, k))
            put, delete, where = kind.__setitem__, kind.__delitem__, (items, key)
        if value is not UNBOUND:
            put(*where, value)
        elif self.get() is not UNBOUND:
            delete(*where)


def grad_place(tensor: Tensor) -> Place:
    return Place(tensor, vars(Tensor)["_grad"], is_descriptor=True)


class Change(NamedTuple):
    place: Place
    old: Any
    new: Any


@dataclass(eq=False)
class Table:
    """The watched places of one owner, with the values that they had."""

    owner: Any
    is_descriptor: bool = False
    entries: dict[Any, Any] = field(default_factory=dict)
    is_whole: bool = False
    """Every item counts, and so does their order."""
    keys: list[Any] | None = None
    """All the keys that a namespace had, so that a name that is added to it is noticed."""
    guards_keys: bool = True
    candidates: list[Any] = field(default_factory=list)
    """An object's attributes, of which those with one of the `names` are watched."""
    names: list[Container[str]] = field(default_factory=list)
    """The names that count in this namespace. These sets grow as more code runs."""

    def place(self, key: object) -> Place:
        return Place(self.owner, key, self.is_descriptor)

    def counts(self, key: Any) -> bool:
        return self.is_whole or any(key in names for names in self.names)

    def current_keys(self) -> list[Any]:
        if isinstance(self.owner, OrderedDict):
            return list(OrderedDict.keys(self.owner))
        return list(dict.keys(self.owner) if isinstance(self.owner, dict) else vars(self.owner))

    def changes(self) -> list[Change]:
        """Each place that holds something else now. A list's new length is none."""
        entries = self.entries
        if self._is_the_very_same():
            return []
        keys = list(entries)
        if isinstance(self.owner, list) and not self.is_descriptor:
            del keys[len(self.owner) :]
        elif self.keys is not None and not same_items(current := self.current_keys(), self.keys):
            known = {*self.keys, *entries}
            keys += [key for key in current if key not in known and self.counts(key)]
        found = (Change(p := self.place(k), entries.get(k, UNBOUND), p.get()) for k in keys)
        return [change for change in found if not same_plain(change.old, change.new)]

    def _is_the_very_same(self) -> bool:
        """A quick test, for the common owners."""
        owner, entries = self.owner, self.entries
        if self.is_descriptor or not isinstance(owner, dict | list):
            return False
        if isinstance(owner, list):
            return all(map(is_, list.copy(owner), entries.values()))
        found = map(dict.get, repeat(owner), entries, repeat(UNBOUND))
        has_same_keys = self.keys is None or same_items(self.current_keys(), self.keys)
        return has_same_keys and all(map(is_, found, entries.values()))

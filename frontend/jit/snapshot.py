"""The Python state that some functions can reach, as it is now.

A program is valid while its snapshot holds. What a trace changed in it are its side effects, and
the variables that a branch or a loop assigns. To leave out unrelated state, such as a step
counter, an object's attribute counts only if some reachable function mentions its name.
"""

from __future__ import annotations

import array
import dis
import functools
import gc
import io
import itertools
import random
import sys
import weakref
from collections import deque
from collections.abc import Collection, ItemsView, Iterable, Iterator, KeysView, ValuesView
from contextlib import suppress
from contextvars import ContextVar
from operator import attrgetter, delitem, is_, setitem
from types import (
    BuiltinMethodType,
    CellType,
    CodeType,
    FunctionType,
    MappingProxyType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
)
from typing import Any, NamedTuple

import numpy as np

from ..core.tensor import Tensor
from ..nn.layer import Layer
from .opaque import (
    Opaque,
    watch_bytes,
    watch_environment,
    watch_generator,
    watch_global_generators,
    watch_items,
    watch_variable,
)
from .origins import is_library


class _Unbound:
    def __repr__(self) -> str:
        return "unbound"


UNBOUND: Any = _Unbound()
PLAIN = (type(None), bool, int, float, complex, str, bytes, range, np.dtype, np.generic, type(...))

_SYNTAX = """call getattr getattribute setattr get set getitem setitem missing iter len contains
enter exit bool int float index neg abs invert eq ne lt le gt ge"""
_OPERATORS = "add sub mul matmul truediv floordiv mod pow and or xor lshift rshift"
_ALWAYS_READ = (
    *("forward", "backward", "training", "_parameters", "_buffers", "_sub_layers"),
    *("_forward_pre_hooks", "_forward_post_hooks", "__wrapped__", "last_lr", "_learning_rate"),
    *(f"__{name}__" for name in _SYNTAX.split()),
    *(f"__{side}{name}__" for name in _OPERATORS.split() for side in ("", "r", "i")),
)
"""What Python, a layer, a schedule or an optimizer reads without the user's code naming it."""
_CONSTRUCTORS = ("__new__", "__init__", "__post_init__")
_VIEWS = (MappingProxyType, KeysView, ValuesView, ItemsView)
_READS_ANY_NAME = frozenset(("getattr", "vars", "__dict__"))
_ALL_UNBOUND = itertools.repeat(UNBOUND)
_contents = attrgetter("cell_contents")
traits_of = attrgetter("_data.shape", "_data.dtype", "_stop_gradient")


class Place(NamedTuple):
    """A variable, an attribute, or an item of a dict or a list."""

    owner: Any
    key: Any

    @property
    def identity(self) -> tuple[int, Any]:
        return id(self.owner), self.key

    @property
    def is_variable(self) -> bool:
        return isinstance(self.owner, CellType)

    def get(self) -> Any:
        owner, key = self
        try:
            if isinstance(owner, dict | list):
                return owner[key] if isinstance(owner, list) or key in owner else UNBOUND
            if isinstance(owner, type):
                return vars(owner)[key]
            return owner.cell_contents if isinstance(owner, CellType) else getattr(owner, key)
        except (LookupError, ValueError, AttributeError):
            return UNBOUND

    def set(self, value: Any) -> None:
        owner, key = self
        key = "cell_contents" if self.is_variable else key
        has_items = isinstance(self.owner, dict | list)
        if value is not UNBOUND:
            (setitem if has_items else setattr)(owner, key, value)
        elif self.get() is not UNBOUND:
            (delitem if has_items else delattr)(owner, key)


def same_plain(a: Any, b: Any) -> bool:
    """`repr` tells 0.0 from -0.0, and lets NaN equal itself."""
    return a is b or (isinstance(a, PLAIN) and type(a) is type(b) and repr(a) == repr(b))


@functools.lru_cache(maxsize=4096)
def _mentions(code: CodeType) -> tuple[frozenset[str], ...]:
    """The names that the code may use for attributes, its globals, and the modules it imports.

    An import may be relative, so it also counts as one of `""`, the function's own package."""
    steps = list(dis.get_instructions(code))
    imports = {step.argval for step in steps if step.opname == "IMPORT_NAME"}
    found = [
        {*code.co_names, *(item for item in code.co_consts if isinstance(item, str))},
        {step.argval for step in steps if "GLOBAL" in step.opname},
        imports and {*imports, ""},
    ]
    for nested in (item for item in code.co_consts if isinstance(item, CodeType)):
        for names, more in zip(found, _mentions(nested)):
            names |= more
    return tuple(map(frozenset, found))


class Snapshot:
    def __init__(self, roots: Iterable[Any], *, every_name: bool = False) -> None:
        self.tensors: list[Tensor] = []
        self.holders: dict[int, int] = {}
        """For each object, how many ways lead to it."""
        self.has_iterator = self.has_symbols = False
        self._values: dict[tuple[int, Any], tuple[Place, Any]] = {}
        self._dicts: list[tuple[dict[Any, Any], set[Any], bool]] = []
        self._opaque: list[Opaque] = []
        self._generators = watch_global_generators()
        self._lists: list[tuple[list[Any], list[Any]]] = []
        self._names = {*_ALWAYS_READ, *(_READS_ANY_NAME if every_name else ())}
        self._packages: set[str] = set()
        self._objects: list[Any] = []
        self._pending = list(roots)
        while self._pending:
            while self._pending:
                self._visit(self._pending.pop())
            for found in list(self._objects):
                self._visit_attributes(found)
        if not self._names.isdisjoint(("environ", "getenv")):
            self._opaque.append(watch_environment(self._names))
        self.refresh()

    def _watch(self, owner: Any, key: Any) -> None:
        if (place := Place(owner, key)).identity not in self._values:
            self._values[place.identity] = place, (value := place.get())
            self._pending.append(value)
            if isinstance(value, type) and key != "__class__":
                # Only a class that the code holds may be called.
                self._pending += [getattr(value, name, None) for name in _CONSTRUCTORS]

    def _visit(self, value: Any) -> None:
        if isinstance(value, PLAIN) or value is UNBOUND:
            return
        self.holders[id(value)] = self.holders.get(id(value), 0) + 1
        if self.holders[id(value)] > 1:
            return
        if isinstance(value, Tensor):
            self.tensors += [value] * (value._data is not None)
            self.has_symbols |= value._data is None
            self._objects += [value] * any(not name.startswith("_") for name in vars(value))
        elif isinstance(value, FunctionType):
            self._visit_function(value)
        elif isinstance(value, MethodType):
            self._pending += [value.__func__, value.__self__]
        elif isinstance(value, functools.partial):
            self._pending += [value.func, value.args, value.keywords]
        elif isinstance(value, staticmethod | classmethod | property):
            self._pending += [getattr(value, name, None) for name in ("__func__", "fget", "fset")]
        elif isinstance(value, tuple | frozenset):
            self._pending += value
        elif isinstance(value, dict | list | set | deque):
            self._visit_container(value)
            if not is_library(type(value).__module__):
                self._visit_object(value)
        elif isinstance(value, np.ndarray | array.array | bytearray):
            self._opaque.append(watch_bytes(value))
        elif isinstance(value, np.random.Generator | np.random.RandomState | random.Random):
            self._generators.append(watch_generator(value))
        elif isinstance(value, ContextVar):
            self._opaque.append(watch_variable(value))
            self._pending.append(value.get(None))
        elif isinstance(value, weakref.ref):
            self._pending.append(value())
        elif isinstance(value, BuiltinMethodType):
            self._pending.append(value.__self__)
        elif isinstance(value, _VIEWS):
            self._pending += gc.get_referents(value)
        elif isinstance(value, Iterator) and not isinstance(value, io.IOBase):
            self.has_iterator = True
        else:
            self._visit_object(value)

    def _visit_function(self, function: FunctionType) -> None:
        self._pending.append(vars(function).get("__wrapped__"))
        if function.__globals__.get("__package__") == __package__:
            # Our own closures hold the user's functions.
            cells = (Place(cell, "").get() for cell in function.__closure__ or ())
            self._pending += [found for found in cells if isinstance(found, FunctionType)]
        elif not is_library(function.__globals__.get("__name__")):
            names, globals_, imports = _mentions(function.__code__)
            self._names |= names
            self._packages.add(str(function.__globals__.get("__name__")).partition(".")[0])
            for name in globals_:
                self._watch(function.__globals__, name)
            for name, cell in zip(function.__code__.co_freevars, function.__closure__ or ()):
                self._watch(cell, name)
            self._pending += [function.__defaults__, function.__kwdefaults__]
            for name in imports:
                top = (name or function.__globals__.get("__package__") or "").partition(".")[0]
                self._names.update(name.split("."))
                self._pending.append(sys.modules.get(top))
            if vars(function):
                self._objects.append(function)

    def _visit_container(self, value: Any) -> None:
        if isinstance(value, dict):
            self._dicts.append((value, set(value), True))
            for key in value:
                self._watch(value, key)
            return
        self._opaque.append(watch_items(value))
        if isinstance(value, list):
            self._lists.append((value, list(value)))
        for index in range(len(value) if isinstance(value, list) else 0):
            self._watch(value, index)
        self._pending += value if isinstance(value, set | deque) else ()

    def _visit_object(self, value: Any) -> None:
        if isinstance(value, ModuleType) and self._is_third_party(value):
            return
        if isinstance(value, ModuleType | type):
            if not is_library(
                value.__name__ if isinstance(value, ModuleType) else value.__module__
            ):
                self._objects.append(value)
                self._pending += value.__bases__ if isinstance(value, type) else ()
            return
        self._objects.append(value)
        self._pending.append(type(value))
        if isinstance(own := getattr(value, "__dict__", None), dict):
            self._dicts.append((own, set(own), False))

    def _is_third_party(self, module: ModuleType) -> bool:
        """An installed package other than those of the functions: searching it would never end."""
        is_installed = "-packages" in (vars(module).get("__file__") or "")
        return is_installed and module.__name__.partition(".")[0] not in self._packages

    def _visit_attributes(self, value: Any) -> None:
        own: Any = getattr(value, "__dict__", {})
        if not isinstance(own, dict) and not isinstance(value, type):
            return
        reads_all = not isinstance(value, ModuleType | type) and (
            not self._names.isdisjoint(_READS_ANY_NAME) or _has_library_methods(value)
        )
        for name in list(own) if reads_all else self._names.intersection(own):
            if name != "_unsaved_buffers":
                self._watch(own if isinstance(own, dict) else value, name)
        for kind in () if isinstance(value, type) else type(value).__mro__:
            if "__slots__" in vars(kind) and not is_library(kind.__module__):
                for name in self._names.intersection(vars(kind)):
                    if isinstance(vars(kind)[name], MemberDescriptorType):
                        self._watch(value, name)

    def refresh(self) -> None:
        """Lay the state out so that `holds` runs in a few C loops."""
        pairs = list(self._values.values())
        fast = [(p, v) for p, v in pairs if type(p.owner) is dict]
        self._owners, self._keys = [p.owner for p, _ in fast], [p.key for p, _ in fast]
        self._fast_values = [value for _, value in fast]
        cells = [(p, v) for p, v in pairs if p.is_variable and v is not UNBOUND]
        self._cells, self._cell_values = [p.owner for p, _ in cells], [v for _, v in cells]
        quick = {place.identity for place, _ in (*fast, *cells)}
        self._others = [(place.get, value) for place, value in pairs if place.identity not in quick]
        self._sized = [found for found, _, _ in self._dicts]
        self._sizes = list(map(len, self._sized))
        self._traits = list(map(traits_of, self.tensors))

    def holds(self) -> bool:
        """Whether all is the very same. If not, `changes` tells more."""
        found = map(dict.get, self._owners, self._keys, _ALL_UNBOUND)
        try:
            if not (
                all(map(is_, found, self._fast_values))
                and all(map(is_, map(_contents, self._cells), self._cell_values))
                and list(map(len, self._sized)) == self._sizes
            ):
                return False
        except ValueError:  # A variable was deleted.
            return False
        for get, value in self._others:
            if get() is not value:
                return False
        return self.is_otherwise_unchanged()

    def is_otherwise_unchanged(self) -> bool:
        """Whether the tensors' types and the state without places are as they were."""
        if self.tensors and list(map(traits_of, self.tensors)) != self._traits:
            return False
        return not self._opaque or all(watched.is_unchanged() for watched in self._opaque)

    def changes(self) -> list[tuple[Place, Any, Any]]:
        """Each place that holds something else now, with its old and its new value."""
        pairs = list(self._values.values())
        for found, keys, is_whole in self._dicts:
            added = (key for key in found if key not in keys and (is_whole or key in self._names))
            pairs += [(Place(found, key), UNBOUND) for key in added]
        triples = ((place, old, place.get()) for place, old in pairs)
        return [triple for triple in triples if not same_plain(triple[1], triple[2])]

    def grown_lists(self) -> Iterator[tuple[list[Any], list[Place]]]:
        """Each list that was only appended to, with its places, if nothing else holds it."""
        for items, before in self._lists:
            if len(items) > len(before) and all(map(is_, items, before)) and type(items) is list:
                places = [place for place, value in self._values.values() if value is items]
                if len(places) == self.holders[id(items)]:
                    yield items, places

    def adopt(self, place: Place, old: Tensor, new: Tensor) -> None:
        """Take another tensor of the same type for the one that a place held."""
        self._values[place.identity] = place, new
        self.tensors = [new if tensor is old else tensor for tensor in self.tensors]
        self.holders[id(new)] = self.holders.pop(id(old))

    def undo(self) -> tuple[list[tuple[Place, Any, Any]], str | None]:
        """Put everything back. Gives the changes of places, and what else was done, if anything."""
        changes, other = self.changes(), None
        for watched in (*self._opaque, *self._generators):
            if not watched.is_unchanged():
                other = watched.what
                watched.restore()
        for place, old, _ in changes:
            with suppress(IndexError):
                place.set(old)
        return changes, other


def _has_library_methods(value: Any) -> bool:
    """Libraries are not searched for names, so all attributes of their layers and dicts count."""
    is_container = isinstance(value, Collection) and not isinstance(value, Tensor | dict | list)
    kinds = type(value).__mro__ if isinstance(value, Layer) or is_container else ()
    return any(kind not in (Layer, object) and is_library(kind.__module__) for kind in kinds)


def has_same_type(old: Any, new: Any) -> bool:
    are_tensors = isinstance(old, Tensor) and isinstance(new, Tensor) and new._data is not None
    return are_tensors and traits_of(old) == traits_of(new)

"""Walks from some roots to all that code can get at, as the names that it mentions become known.

A container counts whole. An object's attribute counts only once some code mentions its name, which
leaves out unrelated state such as a step counter. A library's names count only for objects of a
library's class, and for those that were handed to it.
"""

from __future__ import annotations

import decimal
import functools
import gc
import io
import operator
import random
import re
import sys
import threading
import weakref
from collections import Counter, defaultdict, deque
from collections.abc import Container, Iterable
from contextvars import ContextVar
from types import (
    CodeType,
    FunctionType,
    GeneratorType,
    GetSetDescriptorType,
    MappingProxyType,
    MemberDescriptorType,
    ModuleType,
)
from typing import Any

import numpy as np

from ...autograd.py_layer import PyLayerContext
from ...core.tensor import Tensor
from ...nn.layer import Layer
from ..origins import Origin, is_native_class, origin_of, origin_of_class
from . import natives, opaque
from .mentions import mentions_of
from .places import PLAIN, UNBOUND, Place, Table

_VIEWS = (MappingProxyType, *(type(view) for view in ({}.keys(), {}.values(), {}.items())))
_FUNCTION_PARTS = [vars(FunctionType)[n] for n in ("__code__", "__defaults__", "__kwdefaults__")]
_NAMES_OF = {
    kind: [vars(kind)[name] for name in ("__name__", "__qualname__")]
    for kind in (FunctionType, type)
}
_READ_BY_US = ("forward", "backward", "_parameters", "_sub_layers", "_buffers")


class _AnyName:
    def __contains__(self, name: object) -> bool:
        return not str(name).startswith("__") and name != "_static_methods"


_ANY_NAME = _AnyName()


def _identity_of(code: CodeType) -> tuple[str, int, str]:
    """The same for a function's own code and for its converted code."""
    return code.co_filename, code.co_firstlineno, code.co_name


class Reach:
    def __init__(self) -> None:
        self.objects: dict[int, Any] = {}
        self.holders: Counter[int] = Counter()
        """For each object, how many ways lead to it."""
        self.tables: dict[tuple[int, bool], Table] = {}
        self.classes: list[tuple[Any, type]] = []
        self.tensors: list[Tensor] = []
        self.opaque: list[opaque.Opaque] = []
        self.generators: list[opaque.Opaque] = []
        self.unwatchable: list[Any] = []
        """Iterators, and C objects that give out their state unseen."""
        self.has_symbols = self.has_changing_closure = False
        self.user_names: set[str] = set()
        self._library_names: set[str] = set(_READ_BY_US)
        self._counts_any_name = self._counts_any_closure = self._guards_all_keys = False
        self._namespaces: dict[int, list[Table]] = {}
        """The tables of each object's attributes."""
        self._trusted: set[Table] = set()
        """Those of libraries' modules and classes."""
        self._unwatched: defaultdict[Any, list[tuple[Table, Any]]] = defaultdict(list)
        """By name, the attributes that do not count yet."""
        self._idle: defaultdict[Any, list[FunctionType]] = defaultdict(list)
        """By their code, the functions that have not run yet."""
        self._has_run: set[Any] = set()
        self._pending: list[Any] = []

    def has(self, owner: object) -> bool:
        """Whether it is an object that was reached, or a namespace or a cell of one."""
        return id(owner) in self.objects or (id(owner), False) in self.tables

    def watches(self, place: Place) -> bool:
        table = self.tables.get((id(place.owner), place.is_descriptor))
        return table is not None and place.key in table.entries

    def is_mentioned(self, name: str) -> bool:
        return self._counts_any_name or name in self.user_names or name in self._library_names

    # What makes more count. Each of these walks on at once, before the code can change anything.

    def add(self, values: Iterable[object]) -> None:
        self._pending += [value for value in values if id(value) not in self.objects]
        self._walk()

    def add_place(self, place: Place) -> None:
        """One that no name leads to. It holds its owner, so no other object may succeed that."""
        if not self.watches(place):
            self.holders[id(place.owner)] += 1
            self._watch(self._table(place.owner, is_descriptor=place.is_descriptor), place.key)
            self._walk()

    def add_names(self, names: Iterable[str], *, by_user: bool) -> None:
        known = self.user_names if by_user else self._library_names
        new = [name for name in names if name not in known]
        known.update(new)
        for name in new:
            for table, key in self._unwatched.pop(name, ()):
                self._offer(table, key)
        self._walk()

    def add_variables(self, namespace: dict[str, Any], names: Iterable[str] | None) -> None:
        """None stands for all, and for those that the code may add."""
        table = self._table(namespace)
        if names is None:
            table.keys = table.current_keys() if table.keys is None else table.keys
            table.names.append(_ANY_NAME)
            names = [name for name in table.keys if name in _ANY_NAME]
        for name in names:
            if name not in table.entries:
                # The module may have been reached as an object, before the name was added.
                self._watch(
                    table, name, was_absent=table.keys is not None and name not in table.keys
                )
        self._walk()

    def add_closures(self, code: CodeType) -> None:
        self._has_run.add(identity := _identity_of(code))
        for function in self._idle.pop(identity, ()):
            self._visit_closure(function)
        self._walk()

    def add_all_closures(self) -> None:
        """From now on a function's closure counts even if it never runs."""
        self._counts_any_closure = True

    def add_attributes(self, value: object, names: Container[str] | None = None) -> None:
        """More of one object's names count, present or not. By default, all do."""
        for table in self._namespaces.get(id(value), ()):
            self._widen(table, _ANY_NAME if names is None else names)
        self._walk()

    def hand_to_library(self, value: object) -> None:
        self.add_attributes(value, self._library_names)

    def add_every_attribute(self) -> None:
        if not self._counts_any_name:
            self._counts_any_name = True
            for key, tables in list(self._namespaces.items()):
                for table in tables if _is_searchable(self.objects[key]) else ():
                    self._widen(table, _ANY_NAME)
            self._walk()

    def guard_all_keys(self) -> None:
        """Even tensors and functions may be asked for an attribute that they lack."""
        self._guards_all_keys = True
        for table in self.tables.values():
            table.guards_keys = True

    def close(self) -> None:
        """No more code will run, so let go of what only the walk needs."""
        for index in (self._namespaces, self._unwatched, self._idle, self.generators):
            index.clear()

    # Places.

    def _table(self, owner: object, *, is_descriptor: bool = False) -> Table:
        if (key := (id(owner), is_descriptor)) not in self.tables:
            self.tables[key] = Table(owner, is_descriptor)
        return self.tables[key]

    def _watch(self, table: Table, key: object, *, was_absent: bool = False) -> None:
        if key not in table.entries:
            table.entries[key] = value = UNBOUND if was_absent else table.place(key).get()
            self._pending.append(value)
            if key == "__match_args__" and isinstance(value, tuple):
                self.add_names(value, by_user=True)

    def _widen(self, table: Table, names: Container[str]) -> None:
        if table in self._trusted and names is self._library_names:
            return
        if not any(names is known for known in table.names):
            table.names.append(names)
            table.guards_keys = True
            for key in table.candidates:
                if table.place(key).name in names:
                    self._watch(table, key)

    def _offer(self, table: Table, key: Any) -> None:
        """Watch an attribute if it counts, or else keep it for later."""
        name = key.__name__ if table.is_descriptor else key
        if table.counts(name):
            return self._watch(table, key)
        self._unwatched[name].append((table, key))
        if table in self._trusted and name in self._library_names:
            # What a library reads of itself is taken to be fixed, but may lead to state.
            value = table.place(key).get()
            if not isinstance(table.owner, type):
                self._pending += [value] * (id(value) not in self.objects)
            elif callable(value):
                self._watch(table, key)
        return None

    # The walk.

    def _walk(self) -> None:
        while self._pending:
            value = self._pending.pop()
            if not (issubclass(type(value), PLAIN) or value is UNBOUND):
                self.holders[id(value)] += 1
                if id(value) not in self.objects:
                    self.objects[id(value)] = value
                    self._visit(value)

    def _visit(self, value: Any) -> None:
        kind = type(value)  # `isinstance` would ask a proxy, which runs its code.
        if kind is decimal.Decimal or id(value) in (id(decimal.Decimal), id(decimal)):
            self.opaque.append(opaque.watch_decimal_context())
        if issubclass(kind, Tensor):
            self._visit_tensor(value)
        elif kind is FunctionType:
            self._visit_function(value)
        elif issubclass(kind, type):
            self._visit_class(value)
        elif issubclass(kind, ModuleType):
            self._visit_module(value)
        elif issubclass(kind, opaque.GENERATORS):
            self.generators += [] if _draws_from_system(value) else [opaque.watch_generator(value)]
        elif issubclass(kind, io.IOBase):
            self.unwatchable += [value] * (not value.closed and not value.writable())
        elif _is_ours(kind):
            self._pending.append(getattr(value, "__dict__", {}).get("dygraph_function"))
        else:
            is_understood = self._visit_contents(value)
            self._visit_instance(value, is_understood=is_understood)

    def _visit_contents(self, value: Any) -> bool:
        """What an object holds besides its attributes. False if it is of no kind known here."""
        kind, held = type(value), self._pending
        if value is sys.modules:
            pass  # The modules that code names are added when it runs.
        elif issubclass(kind, dict | list):
            self._visit_container(value)
        elif issubclass(kind, set | deque):
            self.opaque.append(opaque.watch_items(value))
            held += (set if issubclass(kind, set) else deque).__iter__(value)
        elif issubclass(kind, tuple | frozenset):
            held += (tuple if issubclass(kind, tuple) else frozenset).__iter__(value)
        elif issubclass(kind, np.ndarray):
            self.opaque.append(opaque.watch_array(value))
            held += np.asarray(value).flat if value.dtype == object else ()
        elif kind is ContextVar:
            self.opaque.append(opaque.watch_variable(value))
            held.append(opaque.value_of(value))
        elif issubclass(kind, weakref.ref):
            held.append(weakref.ref.__call__(value))
        elif kind in weakref.ProxyTypes:
            held.append(_referent_of(value))
        elif issubclass(kind, functools.partial):
            held += [value.func, value.args, value.keywords]
        elif issubclass(kind, staticmethod | classmethod | property):
            held += [getattr(value, name, None) for name in ("__func__", "fget", "fset", "fdel")]
        elif kind in (operator.attrgetter, operator.methodcaller):
            self.add_names(re.findall(r"\w+", repr(value))[2:], by_user=True)
            held += gc.get_referents(value)
        elif issubclass(kind, _VIEWS):
            held += gc.get_referents(value)
        elif (receiver := natives.receiver_of(value)) is not None:
            held += [receiver, getattr(value, "__func__", None)]
        elif _has_buffer(value):
            self.opaque.append(opaque.watch_buffer(value))
        else:
            return False
        return True

    def _visit_container(self, value: object) -> None:
        table = self._table(value)
        table.is_whole = table.guards_keys = True
        if isinstance(value, list):
            self.opaque.append(opaque.watch_items(value))
            keys: Any = range(list.__len__(value))
        else:
            keys = table.keys = table.current_keys() if table.keys is None else table.keys
            self._pending += keys
            self._pending += [value.default_factory] if isinstance(value, defaultdict) else ()
        for key in keys:
            self._watch(table, key)
        # A guard compares a large container's values in their order.
        table.entries = {key: table.entries[key] for key in keys}

    def _visit_tensor(self, tensor: Tensor) -> None:
        self.tensors += [tensor] * (tensor._data is not None)
        self.has_symbols |= tensor._data is None
        self._visit_namespace(tensor, vars(tensor), guards_keys=False)
        if origin_of_class(type(tensor)) is Origin.USER:
            self._pending.append(type(tensor))

    def _visit_function(self, function: FunctionType) -> None:
        self._pending.append(vars(function).get("__wrapped__"))
        if origin_of(function.__globals__) is not Origin.USER:
            # A library's closure is its own business, but for the functions that it holds.
            held = [Place(cell, "").get() for cell in function.__closure__ or ()]
            registries = [t for t in held if type(t) is dict and any(map(callable, t.values()))]
            self._pending += [*filter(callable, held), *registries]
            return
        self._visit_namespace(function, vars(function), guards_keys=False)
        self._offer_names(function, FunctionType)
        if self._counts_any_closure:
            code = function.__code__
            self.has_changing_closure |= not mentions_of(code).stored.isdisjoint(code.co_freevars)
            self._visit_closure(function)
        elif (identity := _identity_of(function.__code__)) in self._has_run:
            self._visit_closure(function)
        else:
            self._idle[identity].append(function)

    def _visit_closure(self, function: FunctionType) -> None:
        for name, cell in zip(function.__code__.co_freevars, function.__closure__ or ()):
            if not (table := self._table(cell)).entries:
                self._watch(table, name)
        for part in _FUNCTION_PARTS:
            if part.__get__(function) is not None:
                self._watch(self._table(function, is_descriptor=True), part)

    def _visit_class(self, kind: type) -> None:
        origin = origin_of_class(kind)
        if is_native_class(kind) or kind is Tensor or origin is Origin.COMPILER:
            return
        self._pending += [*kind.__bases__, type(kind)]
        table = self._visit_namespace(kind, kind, is_trusted=origin is not Origin.USER)
        if origin is not Origin.USER:
            return
        self._offer_names(kind, type)
        for name, method in list(vars(kind).items()):
            # Python calls these without any code naming them.
            if name.startswith("__") and isinstance(
                method, FunctionType | staticmethod | classmethod
            ):
                self._watch(table, name)

    def _offer_names(self, value: object, kind: type) -> None:
        table = self._table(value, is_descriptor=True)
        table.names.append(self.user_names)
        for descriptor in _NAMES_OF[kind]:
            self._offer(table, descriptor)

    def _visit_module(self, module: ModuleType) -> None:
        is_users = origin_of(namespace := vars(module)) is Origin.USER
        table = self._visit_namespace(module, namespace, is_trusted=not is_users)
        if is_users and "__getattr__" in namespace:
            self._watch(table, "__getattr__")

    def _visit_instance(self, value: object, *, is_understood: bool) -> None:
        kind = type(value)
        hidden = None if is_understood else natives.hidden_base(value)
        if hidden is not None and natives.is_read_silently(hidden) and not _is_spent(value):
            self.unwatchable.append(value)
        if not is_native_class(kind):
            self._pending.append(kind)
            self.classes.append((value, kind))
        if issubclass(kind, threading.local):
            self._visit_namespace(value, value)
        elif kind.__dictoffset__ and isinstance(own := _own_dict(value), dict):
            self._pending.append(own.get("__wrapped__"))
            self._visit_namespace(value, own)
        descriptors = [
            found
            for base in kind.__mro__
            if base is hidden or "__slots__" in vars(base)
            for name, found in vars(base).items()
            if isinstance(found, MemberDescriptorType | GetSetDescriptorType)
            if not name.startswith("__")
        ]
        if descriptors:
            self._count_in(value, self._table(value, is_descriptor=True), descriptors)

    def _visit_namespace(
        self, value: object, owner: object, *, guards_keys: bool = True, is_trusted: bool = False
    ) -> Table:
        table = self._table(owner)
        keys = table.current_keys() if table.keys is None else table.keys
        if is_trusted:
            self._trusted.add(table)
        elif table.keys is None:
            # A module's globals may have been watched, and changed, before it was met as an object.
            absent = {key for key, held in table.entries.items() if held is UNBOUND}
            table.keys = [key for key in keys if key not in absent]
            table.guards_keys = guards_keys or self._guards_all_keys
        self._count_in(value, table, keys)
        return table

    def _count_in(self, value: object, table: Table, candidates: list[Any]) -> None:
        self._namespaces.setdefault(id(value), []).append(table)
        table.candidates = candidates
        table.names.append(self.user_names)
        if table not in self._trusted and _has_library_base(value):
            table.names.append(self._library_names)
        if self._counts_any_name and _is_searchable(value):
            table.names.append(_ANY_NAME)
            table.guards_keys = True
        for key in candidates:
            self._offer(table, key)


def _own_dict(value: object) -> Any:
    try:
        return object.__getattribute__(value, "__dict__")
    except (AttributeError, TypeError):
        return None


def _is_ours(kind: type) -> bool:
    """The compiler's own objects hold nothing of the user's, but for a compiled function."""
    if issubclass(kind, Layer | PyLayerContext):
        return False
    return origin_of_class(kind) is Origin.COMPILER or kind.__module__.startswith("xdsl_pir.jit.")


def _has_library_base(value: Any) -> bool:
    if issubclass(type(value), Tensor | ModuleType):
        return False
    bases = (value if issubclass(type(value), type) else type(value)).__mro__
    return any(not is_native_class(k) and origin_of_class(k) is not Origin.USER for k in bases)


def _is_searchable(value: Any) -> bool:
    """Searching every name of a library, or of an installed package, would never end."""
    if issubclass(type(value), type):
        return origin_of_class(value) is Origin.USER
    if issubclass(type(value), ModuleType):
        is_installed = "-packages" in (vars(value).get("__file__") or "")
        return origin_of(vars(value)) is Origin.USER and not is_installed
    return not issubclass(type(value), Tensor)


def _draws_from_system(generator: object) -> bool:
    """It has no state: each draw is a call that the observer refuses."""
    return isinstance(generator, random.SystemRandom)


def _is_spent(value: object) -> bool:
    return isinstance(value, GeneratorType) and value.gi_frame is None


def _has_buffer(value: Any) -> bool:
    try:
        memoryview(value).release()
    except (TypeError, ValueError, BufferError):
        return False
    return True


def _referent_of(proxy: object) -> Any:
    try:
        return proxy.__repr__.__self__
    except (ReferenceError, AttributeError):
        return None

"""Tells, before each compiled call, whether the state in a snapshot is still the very same.

A model has thousands of places, so the test is generated as straight-line Python:

    if v0[v1] is not v2: return False
    if [*v0] != v3: return False

Owners, keys and values are all globals of that function: no text of the user's enters its source.
"""

from __future__ import annotations

import functools
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable
from operator import is_
from types import CellType, CodeType, FunctionType
from typing import Any

from .places import UNBOUND, Table

_MOST_SPELLED_OUT = 32
"""Of one container's items, or one namespace's keys. More are compared in a loop."""


@functools.lru_cache(maxsize=256)
def _compiled(source: str) -> CodeType:
    module = compile(source, "<guard>", "exec")
    return next(code for code in module.co_consts if isinstance(code, CodeType))


class Guard:
    def __init__(self, tables: Iterable[Table], classes: Iterable[tuple[Any, type]]) -> None:
        self._globals: dict[str, Any] = {"is_": is_, "unbound": UNBOUND}
        self._holders: dict[tuple[int, Any], str] = {}
        """The global that holds the expected value of each place."""
        failures = [failure for table in tables for failure in self._failures(table)]
        failures += [f"type({self._name(v)}) is not {self._name(kind)}" for v, kind in classes]
        lines = [
            "def holds():",
            " try:",
            *(f"  if {failure}: return False" for failure in failures),
            "  return True",
            " except (LookupError, ValueError, AttributeError, RuntimeError): return False",
        ]
        self.holds: Callable[[], bool] = FunctionType(_compiled("\n".join(lines)), self._globals)

    def expect(self, table: Table, key: object) -> None:
        """Take over the table's new entry."""
        if name := self._holders.get((id(table), key)):
            self._globals[name] = table.entries[key]

    def _name(self, value: object) -> str:
        self._globals[name := f"v{len(self._globals)}"] = value
        return name

    def _expected(self, table: Table, key: object) -> str:
        name = self._holders[id(table), key] = self._name(table.entries[key])
        return name

    def _failures(self, table: Table) -> Iterable[str]:
        owner = table.owner
        if table.is_descriptor or isinstance(owner, CellType):
            for key, value in table.entries.items():
                if value is UNBOUND:
                    read = f"{self._name(table.place(key).get)}()"
                elif table.is_descriptor:
                    read = f"{self._name(key.__get__)}({self._name(owner)})"
                else:
                    read = f"{self._name(owner)}.cell_contents"
                yield f"{read} is not {self._expected(table, key)}"
        elif isinstance(owner, list):
            items = self._name(owner) if type(owner) is list else f"list.copy({self._name(owner)})"
            yield f"len({items}) != {len(table.entries)}"
            yield from self._item_failures(table, items, f"{items}[{{}}]")
        elif isinstance(owner, dict) and type(owner) is not dict:
            # A subclass may give other items than it holds, or add the one that is asked for.
            kind = self._name(OrderedDict if isinstance(owner, OrderedDict) else dict)
            items = self._name(owner)
            yield from self._key_failures(table, f"{kind}.keys({items})")
            read = f"dict.get({items}, {{}}, unbound)"
            yield from self._item_failures(table, f"{kind}.values({items})", read)
        else:
            # A thread-local has another dict in each thread.
            items = self._name(vars(owner) if isinstance(owner, type) else owner)
            items += ".__dict__" * isinstance(owner, threading.local)
            yield from self._key_failures(table, items)
            yield from self._item_failures(table, f"{items}.values()", f"{items}[{{}}]", items)

    def _item_failures(self, table: Table, values: str, read: str, keys: str = "") -> Iterable[str]:
        if table.is_whole and len(table.entries) > _MOST_SPELLED_OUT:
            yield f"not all(map(is_, {values}, {self._name(table.entries.values())}))"
            return
        for key, value in table.entries.items():
            if value is UNBOUND and keys:
                yield f"{self._name(key)} in {keys}"
            else:
                yield f"{read.format(self._name(key))} is not {self._expected(table, key)}"

    def _key_failures(self, table: Table, found: str) -> Iterable[str]:
        if (keys := table.keys) is None or not table.guards_keys:
            return
        if not keys:
            yield found
        elif table.is_whole and len(keys) == 1:
            yield f"len({found}) != 1"
        elif table.is_whole or len(keys) <= _MOST_SPELLED_OUT:
            yield f"[*{found}] != {self._name(keys)}"
        else:
            # A key that is added comes last.
            last = f"next(reversed({found})) != {self._name(keys[-1])}"
            yield f"len({found}) != {len(keys)} or {last}"

"""What a piece of bytecode may read and write, by name."""

from __future__ import annotations

import dis
import functools
import itertools
import re
from dataclasses import dataclass
from types import CodeType

from ..rewriting import RUNTIME

_ATTRIBUTE_OPS = frozenset(
    ("LOAD_ATTR", "LOAD_METHOD", "LOAD_SUPER_ATTR", "STORE_ATTR", "DELETE_ATTR", "IMPORT_FROM")
)
_ITEM_STORES = frozenset(("STORE_SUBSCR", "DELETE_SUBSCR", "STORE_SLICE"))
_REFLECTION = frozenset(
    ("getattr", "hasattr", "setattr", "delattr", "vars", "dir", "attrgetter", "methodcaller")
)
_RAW_READS = frozenset(("__dict__", "__getattribute__", "__reduce_ex__", "__getstate__"))
_RAW_WRITES = frozenset(("__setattr__", "__delattr__"))
"""Unlike `_REFLECTION`, these have no stand-in that tells converted code's name."""
_C_MUTATORS = frozenset(
    """setattr delattr setitem delitem heappush heappop heappushpop heapreplace heapify insort
    insort_left insort_right copyto putmask out""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Mentions:
    attributes: frozenset[str]
    variables: frozenset[str]
    """The globals and builtins."""
    imports: frozenset[str]
    stored: frozenset[str]
    """The attributes and variables that it assigns or deletes."""
    is_converted: bool
    """Converted code announces its computed names and the containers that it changes."""
    reads_any_name: bool
    writes_any_name: bool
    redirects_names: bool
    """It is a `__getattribute__` or the like, and may turn one name into another."""
    changes_any_item: bool
    calls: bool
    catches: bool
    asks_for_bools: bool
    """It has an `is True` or an `is False`."""


def names_in(text: str) -> list[str]:
    """The attributes that a string may name: `gain`, `config.gain` or `{0.gain}`."""
    if text.isidentifier():
        return [text]
    return re.findall(r"\w+", text) if re.fullmatch(r"[\w.]+", text) else _fields(text)


def _fields(template: str) -> list[str]:
    fields = re.findall(r"{[^{}:]*", template)
    return [name for field in fields for name in re.findall(r"\.(\w+)", field)]


@functools.lru_cache(maxsize=8192)
def mentions_of(code: CodeType) -> Mentions:
    """Functions that the code defines are left out: each counts once it runs."""
    steps = list(dis.get_instructions(code))
    attributes = {step.argval for step in steps if step.opname in _ATTRIBUTE_OPS}
    variables = {s.argval for s in steps if s.opname.endswith(("_GLOBAL", "_GLOBALS", "D_NAME"))}
    reflection = (attributes | variables) & _REFLECTION
    # In a `__setattr__`, `super().__setattr__(name, value)` concerns that one object alone.
    raw = attributes - {code.co_name}
    reads_raw, writes_raw = bool(raw & _RAW_READS), bool(raw & _RAW_WRITES)
    for constant in (step.argval for step in steps if step.opname == "LOAD_CONST"):
        for item in constant if isinstance(constant, tuple | frozenset) else (constant,):
            attributes.update(names_in(item) if isinstance(item, str) else ())
    if any(step.opname == "MATCH_CLASS" for step in steps):
        attributes.add("__match_args__")
    is_converted = RUNTIME in code.co_freevars
    stores_items = bool((attributes | variables) & _C_MUTATORS) or any(
        step.opname in _ITEM_STORES or (step.opname == "BINARY_OP" and step.argrepr.endswith("="))
        for step in steps
    )
    return Mentions(
        attributes=frozenset(attributes),
        variables=frozenset(variables),
        imports=frozenset(step.argval for step in steps if step.opname == "IMPORT_NAME"),
        stored=frozenset(
            step.argval
            for step in steps
            if step.opname.startswith(("STORE_", "DELETE_"))
            and step.opname.endswith(("_ATTR", "_GLOBAL", "_DEREF", "_NAME"))
        ),
        is_converted=is_converted,
        reads_any_name=reads_raw or (bool(reflection) and not is_converted),
        writes_any_name=writes_raw,
        redirects_names=code.co_name in attributes & (_RAW_READS | _RAW_WRITES),
        changes_any_item=writes_raw or (stores_items and not is_converted),
        calls=any(step.opname.startswith("CALL") for step in steps),
        catches=any(step.opname == "PUSH_EXC_INFO" for step in steps),
        asks_for_bools=any(
            step.opname == "IS_OP" and isinstance(before.argval, bool)
            for before, step in itertools.pairwise(steps)
        ),
    )

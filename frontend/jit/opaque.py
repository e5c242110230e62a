"""Watches Python state that has no variables or items to assign to."""

from __future__ import annotations

import array
import copy
import os
import random
from collections import deque
from collections.abc import Callable
from contextvars import ContextVar
from functools import partial
from operator import is_, setitem
from typing import Any, NamedTuple

import numpy as np


class Opaque(NamedTuple):
    """It can only be compared, and put back, as a whole."""

    what: str
    is_unchanged: Callable[[], bool]
    restore: Callable[[], object]


def _watch_random(what: str, get: Callable[[], Any], put: Callable[[Any], object]) -> Opaque:
    before = get()

    def spelled(state: Any) -> Any:
        return (
            [bytes(x) if isinstance(x, np.ndarray) else x for x in state]
            if isinstance(state, tuple)
            else repr(state)
        )

    return Opaque(
        f"drawing from {what}", lambda: spelled(get()) == spelled(before), lambda: put(before)
    )


def watch_global_generators() -> list[Opaque]:
    return [
        _watch_random("Python's random numbers", random.getstate, random.setstate),
        _watch_random("numpy's random numbers", np.random.get_state, np.random.set_state),
    ]


def watch_generator(value: np.random.Generator | np.random.RandomState | random.Random) -> Opaque:
    if isinstance(value, np.random.RandomState):
        return _watch_random("a RandomState", value.get_state, value.set_state)
    if isinstance(value, random.Random):
        return _watch_random("a Random", value.getstate, value.setstate)
    bits = value.bit_generator
    return _watch_random("a numpy generator", lambda: bits.state, partial(setattr, bits, "state"))


def watch_bytes(value: np.ndarray[Any, Any] | array.array[Any] | bytearray) -> Opaque:
    before: Any = copy.copy(value)
    is_numpy = isinstance(value, np.ndarray)
    read = value.tobytes if isinstance(value, np.ndarray) else partial(bytes, value)
    data, everything = read(), ... if is_numpy else slice(None)
    what = "changing a numpy array" if is_numpy else "changing an array"
    return Opaque(what, lambda: read() == data, partial(setitem, value, everything, before))  # type: ignore[arg-type]


def watch_items(value: list[Any] | set[Any] | deque[Any]) -> Opaque:
    """A list's items are places, so only its length is watched here."""
    before = list(value)

    def is_unchanged() -> bool:
        return len(value) == len(before) and (
            isinstance(value, list) or all(map(is_, value, before))
        )

    def restore() -> None:
        value.clear()
        (value.update if isinstance(value, set) else value.extend)(before)

    return Opaque(f"adding to or removing from a {type(value).__name__}", is_unchanged, restore)


def watch_variable(variable: ContextVar[Any]) -> Opaque:
    before = variable.get(None)
    restore = partial(variable.set, before)
    return Opaque("setting a ContextVar", lambda: variable.get(None) is before, restore)


def watch_environment(names: set[str]) -> Opaque:
    """Of the environment's variables, those that the code names."""
    before = {name: os.environ.get(name) for name in names if name.isidentifier()}

    def restore() -> None:
        for name, value in before.items():
            os.environ.pop(name, None)
            os.environ.update({} if value is None else {name: value})

    def is_unchanged() -> bool:
        return all(os.environ.get(name) == value for name, value in before.items())

    return Opaque("changing the environment", is_unchanged, restore)

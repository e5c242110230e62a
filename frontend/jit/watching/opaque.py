"""Watches Python state that has no variables or items to assign to."""

from __future__ import annotations

import copy
import decimal
import random
from collections import deque
from collections.abc import Callable
from contextvars import ContextVar
from functools import partial
from operator import attrgetter, eq, is_, setitem
from typing import Any, NamedTuple

import numpy as np

GENERATORS = (np.random.Generator, np.random.RandomState, np.random.BitGenerator, random.Random)


class Opaque(NamedTuple):
    """It can only be compared, and put back, as a whole."""

    owner: Any
    what: str
    is_unchanged: Callable[[], bool]
    restore: Callable[[], object]


def global_generators() -> list[Any]:
    return [random.random.__self__, np.random.rand.__self__]  # type: ignore[attr-defined]


def drawing_from(generator: object) -> str:
    owner = "Python's" if isinstance(generator, random.Random) else "numpy's"
    return f"drawing from {owner} random numbers"


def watch_generator(value: object) -> Opaque:
    if isinstance(value, random.Random):
        get, put = partial(random.Random.getstate, value), partial(random.Random.setstate, value)
    elif isinstance(value, np.random.RandomState):
        get, put = partial(value.get_state, legacy=False), value.set_state
    else:
        bits = getattr(value, "bit_generator", value)
        get, put = partial(getattr, bits, "state"), partial(setattr, bits, "state")
    before = get()
    is_unchanged = lambda: _comparable(get()) == _comparable(before)  # noqa: E731
    return Opaque(value, drawing_from(value), is_unchanged, partial(put, before))


def _comparable(state: object) -> Any:
    if isinstance(state, dict):
        return [_comparable(item) for item in state.values()]
    return state.tobytes() if isinstance(state, np.ndarray) else state


def watch_array(value: np.ndarray) -> Opaque:
    array = np.asarray(value)
    if array.flags.c_contiguous and array.dtype.kind in "biufc":
        # A bytearray compares with any buffer at the speed of `memcmp`, and copies nothing.
        data = bytearray(array.data if array.size else b"")
        before = np.frombuffer(data, array.dtype).reshape(array.shape)
        is_unchanged: Any = partial(data.__eq__, array)
    else:
        before, text = array.copy(), array.tobytes()
        is_unchanged = lambda: array.tobytes() == text  # noqa: E731
    return Opaque(value, "changing a numpy array", is_unchanged, partial(np.copyto, array, before))


def watch_buffer(value: Any) -> Opaque:
    """A bytearray, an `array.array`, a memory map or a ctypes value."""
    data = bytes(memoryview(value))
    resizable = copy.copy(value) if hasattr(value, "extend") else None

    def restore() -> None:
        if resizable is None:
            memoryview(value).cast("B")[:] = data
        else:
            setitem(value, slice(None), resizable)

    return Opaque(value, "changing an array", lambda: bytes(memoryview(value)) == data, restore)


def watch_items(value: list[Any] | set[Any] | deque[Any]) -> Opaque:
    """A list's items are places, so only its length is watched here."""
    kind: Any = next(kind for kind in (list, set, deque) if isinstance(value, kind))
    before = list(kind.__iter__(value))

    def is_unchanged() -> bool:
        if kind.__len__(value) != len(before):
            return False
        return kind is list or all(map(is_, list(kind.__iter__(value)), before))

    def restore() -> None:
        kind.clear(value)
        getattr(kind, "update" if kind is set else "extend")(value, before)

    return Opaque(value, f"adding to or removing from a {kind.__name__}", is_unchanged, restore)


def value_of(variable: ContextVar[Any]) -> Any:
    try:
        return variable.get()
    except LookupError:
        return None


def watch_variable(variable: ContextVar[Any]) -> Opaque:
    before = value_of(variable)
    restore = partial(variable.set, before)
    return Opaque(variable, "setting a ContextVar", lambda: value_of(variable) is before, restore)


def watch_answer(ask: Callable[[], Any], what: str, same: Callable[[Any, Any], bool]) -> Opaque:
    """State that can only be asked for, such as the working folder."""
    before = ask()
    return Opaque(None, f"changing {what}", lambda: same(ask(), before), lambda: None)


def watch_decimal_context() -> Opaque:
    """Each operator of a `Decimal` reads it."""
    read = attrgetter("prec", "rounding", "Emin", "Emax")
    return watch_answer(lambda: read(decimal.getcontext()), "the decimal context", eq)

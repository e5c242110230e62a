"""Lets code that runs twice draw the same random numbers both times.

All threads share the generator. Setting it back for the second run would make the others repeat
their draws, and theirs would fall between ours. So the first run notes each key that it takes, and
the second takes those again and leaves the generator alone.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from xdsl_pir.ops.dtypes import Array

from . import generator
from .state import state
from .tensor import Tensor, wrap


class _Open(threading.local):
    to_note: tuple[list[Array], ...] = ()
    to_repeat: Iterator[Array] | None = None


_open = _Open()


@contextmanager
def _opened(to_note: tuple[list[Array], ...], to_repeat: Iterator[Array] | None) -> Iterator[None]:
    outer = _open.to_note, _open.to_repeat
    _open.to_note, _open.to_repeat = to_note, to_repeat
    try:
        yield
    finally:
        _open.to_note, _open.to_repeat = outer


def noted_in(keys: list[Array]) -> AbstractContextManager[None]:
    return _opened((*_open.to_note, keys), _open.to_repeat)


def repeated_from(keys: list[Array]) -> AbstractContextManager[None]:
    return _opened((), iter(keys))


def are_repeated() -> bool:
    return _open.to_repeat is not None


def key_or(draw: Callable[[], Array]) -> Array:
    """The key that the first run took at this point, or else a new one from `draw`."""
    if _open.to_repeat is None or (key := next(_open.to_repeat, None)) is None:
        key = draw()
    for keys in _open.to_note:
        keys.append(key)
    return key


def next_key() -> Tensor:
    """The `key` input of a random op."""
    if state.recorder is None and (_open.to_note or _open.to_repeat is not None):
        return wrap(key_or(lambda: generator.next_key()._data))
    return generator.next_key()

"""Limits the threads of a call: those of compiled code, and those of numpy's BLAS."""

import threading
from collections.abc import Callable
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar

_Result = TypeVar("_Result")

thread_limit: ContextVar[int | None] = ContextVar("thread_limit", default=None)
_limiting = threading.Lock()


@cache
def _libraries() -> list[Any]:
    from threadpoolctl import ThreadpoolController  # Slow to import, and seldom needed.

    return ThreadpoolController().select(user_api="blas").lib_controllers


def on_threads(most: int, function: Callable[..., _Result], *args: Any, **kwargs: Any) -> _Result:
    """BLAS has one setting for the process, so of calls that overlap, the first one's holds."""
    token, before = thread_limit.set(most), []
    is_first = _limiting.acquire(blocking=False)
    try:
        for library in _libraries() if is_first else ():
            if (count := library.get_num_threads()) > most:
                before.append((library, count))
                library.set_num_threads(most)
        return function(*args, **kwargs)
    finally:
        for library, count in before:
            library.set_num_threads(count)
        if is_first:
            _limiting.release()
        thread_limit.reset(token)

"""Switches that say whether, and how, ops are recorded for a backward."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from typing import Any, TypeVar

from ..core.state import modes, recordable, refuse_if_recording, state
from ..core.tensor import Tensor

_Function = TypeVar("_Function", bound=Callable[..., Any])


class _GradMode:
    """A context manager and a decorator, with or without parentheses."""

    _enabled: bool

    def __new__(cls, function: object = None) -> Any:
        self = super().__new__(cls)
        return self(function) if callable(function) else self

    def __init__(self, function: object = None) -> None:
        self._outer: list[bool] = []

    def __enter__(self) -> None:
        self._outer.append(state.grad_enabled)
        state.grad_enabled = self._enabled

    def __exit__(self, *_: object) -> None:
        state.grad_enabled = self._outer.pop()

    def __call__(self, function: _Function) -> _Function:
        def call(*args: Any, **kwargs: Any) -> Any:
            with modes(grad_enabled=self._enabled):
                return recordable(function)(*args, **kwargs)

        def iterate(*args: Any, **kwargs: Any) -> Iterator[Any]:
            items, end = function(*args, **kwargs), object()
            while True:
                with modes(grad_enabled=self._enabled):
                    item = next(items, end)
                if item is end:
                    return
                yield item

        wrapper: Any = iterate if inspect.isgeneratorfunction(function) else call
        return functools.update_wrapper(wrapper, function)  # type: ignore[return-value]


class no_grad(_GradMode):
    """In this block or function, ops are not recorded for a backward."""

    _enabled = False


class enable_grad(_GradMode):
    """In this block or function, ops are recorded for a backward, also under `no_grad`."""

    _enabled = True


class set_grad_enabled(_GradMode):
    """Takes effect at once, and as a context manager puts the old mode back."""

    def __init__(self, mode: bool) -> None:
        self._enabled, self._outer = bool(mode), [state.grad_enabled]
        state.grad_enabled = self._enabled

    def __enter__(self) -> None:
        pass

    def __call__(self, function: _Function) -> _Function:
        self.__exit__()
        return super().__call__(function)


def is_grad_enabled() -> bool:
    """Whether ops are being recorded for a backward."""
    return state.grad_enabled


def saved_tensors_hooks(
    pack_hook: Callable[[Tensor], object], unpack_hook: Callable[[Any], Tensor]
) -> AbstractContextManager[None]:
    """Each tensor that is saved for a backward is packed, and unpacked when it is read."""
    refuse_if_recording("saved_tensors_hooks", "enter it outside the compiled function")
    return modes(saved_hooks=(pack_hook, unpack_hook))

"""Decorators that keep a function's name and signature."""

import contextlib
import functools
from collections.abc import Callable
from typing import Any

from .._lacking import refuse_unknown_names

refuse_unknown_names(__name__)

signature_safe_contextmanager = contextlib.contextmanager


def wrap_decorator(decorator_func: Callable[..., Any]) -> Callable[..., Any]:
    """The same decorator, but that what it gives passes for the function that it was given."""

    @functools.wraps(decorator_func)
    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        decorated = decorator_func(function)
        return functools.wraps(function)(lambda *args, **kwargs: decorated(*args, **kwargs))

    return decorate

"""Lets the parameter `name` accept only text or None.

Most of Paddle's functions end in a `name` that changes no result. Unchecked, it would swallow an
argument too many, as the second 0 of `x.flip(0, 0)`. Each public namespace has its callables
wrapped once, so our own calls among them pay nothing.
"""

import functools
import inspect
import sys
from collections.abc import Callable
from types import FunctionType
from typing import Any

from xdsl_pir.ops.errors import PirError

_CHECKED = "_checks_name"


class NameArgumentError(PirError, TypeError):
    """Something that is not text stands in the place of a name."""


def check_name(owner: str, name: object, parameter: str = "name") -> None:
    if name is not None and not isinstance(name, str):
        raise NameArgumentError(
            f"{owner}: {parameter} must be text or None, not {type(name).__name__}; "
            "is there an argument too many, or one out of order?"
        )


def with_name_checked(function: object, module: str, path: str) -> Any:
    """`function`, wrapped if it has an optional `name`. Pickle finds it by `module` and `path`."""
    if not isinstance(function, FunctionType) or hasattr(function, _CHECKED):
        return function
    # This runs for hundreds of functions at import, which `inspect.signature` would slow down.
    inner = inspect.unwrap(function)
    positional = inner.__code__.co_varnames[: inner.__code__.co_argcount]
    defaults = dict(zip(positional[::-1], (inner.__defaults__ or ())[::-1]))
    if (defaults | (inner.__kwdefaults__ or {})).get("name", "") is not None:
        return function
    position = positional.index("name") if "name" in positional else sys.maxsize
    checked = _checking(function, position, path.removesuffix(".__init__"))
    checked.__module__, checked.__qualname__ = module, path
    setattr(checked, _CHECKED, True)
    return checked


def _checking(function: FunctionType, position: int, owner: str) -> Callable[..., Any]:
    spreads = getattr(function, "spreads", None)

    @functools.wraps(function)
    def checked(*args: Any, **kwargs: Any) -> Any:
        if len(args) > position and not (spreads and spreads(args)):
            check_name(owner, args[position])
        if not kwargs:
            return function(*args)
        check_name(owner, kwargs.get("name"))
        return function(*args, **kwargs)

    return checked


def check_names_in(module: str) -> None:
    """Wrap the public functions of a module, and the methods of its classes."""
    namespace = vars(sys.modules[module])
    for key, member in list(namespace.items()):
        if key.startswith("_") or not _is_ours(member):
            continue
        if not isinstance(member, type):
            namespace[key] = with_name_checked(member, module, key)
            continue
        for kind in filter(_is_ours, member.__mro__):
            for attribute, method in list(vars(kind).items()):
                path = f"{kind.__qualname__}.{attribute}"
                if (checked := with_name_checked(method, kind.__module__, path)) is not method:
                    setattr(kind, attribute, checked)


def _is_ours(member: object) -> bool:
    return isinstance(member, type | FunctionType) and member.__module__.startswith("xdsl_pir.")

"""Takes nested arguments and results apart, and puts them together again."""

from __future__ import annotations

import copy
import dataclasses
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from .sizes import Size

_Leaf = TypeVar("_Leaf")


def as_list(value: object) -> list[Any]:
    """For where one item may stand in place of a list or a tuple of them."""
    return list(value) if isinstance(value, list | tuple) else [value]


def children(value: object) -> dict[Any, Any] | None:
    """A container's items by key. None for anything else."""
    if isinstance(value, list | tuple):
        return dict(enumerate(value))
    if isinstance(value, dict):
        return dict(value)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return None


def are_alike(a: object, b: object) -> bool:
    """Whether two containers are of one type. A shape counts as the list that it is."""
    return type(a) is type(b) or {type(a), type(b)} == {list, Size}


def rebuilt(container: Any, items: dict[Any, Any]) -> Any:
    """A container like this one, with other items."""
    if isinstance(container, tuple) and hasattr(container, "_fields"):
        return type(container)(*items.values())
    if isinstance(container, list | tuple):
        return type(container)(items.values())
    result = copy.copy(container)
    if (attributes := getattr(container, "__dict__", {})) is container:
        result.__dict__ = result
    for key, item in items.items():
        if not isinstance(result, dict):
            object.__setattr__(result, key, item)
            continue
        result[key] = item
        if key in attributes and attributes[key] is container[key]:  # It is an attribute too.
            vars(result)[key] = item
    return result


def leaves(value: object, kind: type[_Leaf]) -> list[_Leaf]:
    if isinstance(value, kind):
        return [value]
    return [leaf for item in (children(value) or {}).values() for leaf in leaves(item, kind)]


def map_leaves(value: object, kind: type[_Leaf], change: Callable[[_Leaf], Any]) -> Any:
    if isinstance(value, kind):
        return change(value)
    if (items := children(value)) is None:
        return value
    return rebuilt(value, {key: map_leaves(item, kind, change) for key, item in items.items()})


def with_leaves(value: object, kind: type, replacements: Iterable[object]) -> Any:
    pending = iter(replacements)
    return map_leaves(value, kind, lambda _: next(pending))

"""Lists, tuples and dicts within one another, taken as one sequence. A dict goes by sorted keys."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from xdsl_pir.ops.errors import OpError

from ..core import nest


def is_sequence(seq: object) -> bool:
    """Whether it is a list, a tuple or a dict."""
    return isinstance(seq, list | tuple | dict)


def _keys(container: Any) -> Iterable[Any]:
    return sorted(container) if isinstance(container, dict) else range(len(container))


def flatten(nest: Any) -> list[Any]:
    """The leaves, in order."""
    return [x for key in _keys(nest) for x in flatten(nest[key])] if is_sequence(nest) else [nest]


def _filled(structure: Any, leaves: Iterator[Any]) -> Any:
    if not is_sequence(structure):
        return next(leaves)
    return nest.rebuilt(structure, {k: _filled(structure[k], leaves) for k in _keys(structure)})


def pack_sequence_as(structure: Any, flat_sequence: list[Any]) -> Any:
    """`structure` with these leaves in the place of its own."""
    if (count := len(flatten(structure))) != len(flat_sequence):
        raise OpError(f"the structure has {count} leaves, and {len(flat_sequence)} were given")
    return _filled(structure, iter(flat_sequence))


def map_structure(func: Callable[..., Any], *structure: Any) -> Any:
    """The first structure, with `func` of the corresponding leaves of all."""
    leaves = zip(*map(flatten, structure), strict=True)
    return pack_sequence_as(structure[0], [func(*each) for each in leaves])

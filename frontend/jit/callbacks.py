"""The run-time half of a host call: from arrays to a Python function's arguments, and back."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import Array, DType
from xdsl_pir.ops.errors import PirError

from ..core import nest
from ..core.state import modes, state
from ..core.tensor import Tensor, wrap
from .origins import located, user_line
from .watching.places import same_plain


class HostResultError(PirError):
    """A host call gave results of another form than the program expects."""


class Kept:
    """Any Python object, for a host call to hand to a later one."""

    def __init__(self, held: object) -> None:
        self.held = held


class _Carrier(np.ndarray):  # type: ignore[type-arg]
    """Takes a `Kept` object through the program, and lives as long as any saved tensor would.

    It is empty, and compiled code takes no empty tensor, so it is never copied.
    """

    held: object


@dataclass(frozen=True)
class Slot:
    """Stands for a tensor among a function's arguments or results."""

    index: int
    is_operand: bool


class Form(NamedTuple):
    """Of a result. A size is a number, that in an operand, or None for any."""

    dtype: DType
    sizes: Sequence[int | Slot | None]


def replaced(value: object, kind: Any, change: Callable[[Any], Any]) -> Any:
    """As `nest.map_leaves`, but a container without such leaves stays the object that it is."""
    if isinstance(value, kind):
        return change(value)
    if not nest.leaves(value, kind):
        return value
    items = nest.children(value) or {}
    return nest.rebuilt(value, {key: replaced(item, kind, change) for key, item in items.items()})


def _are_alike(a: object, b: object) -> bool:
    ours, theirs = nest.children(a), nest.children(b)
    if a is b or ours is None or theirs is None:
        return same_plain(a, b)
    return ours.keys() == theirs.keys() and all(map(_are_alike, ours.values(), theirs.values()))


class Callback:
    """`args` have a `Slot` for each operand. `stops` has its flag, or None for a number."""

    def __init__(
        self, name: str, function: Callable[..., Any], args: Any, stops: Sequence[bool | None]
    ) -> None:
        self.name, self._function, self.args, self._stops = name, function, args, stops
        self._autocast, self._line = state.autocast, user_line()
        self.outline: Any = None
        """What the function must give, with a `Slot` for each tensor."""
        self.forms: Sequence[Form] = ()

    def arguments(self, arrays: Sequence[Any]) -> list[Any]:
        """Copies, for the function may keep them, and a program uses its buffers again."""
        given: list[Any] = []
        for array, stops in zip(arrays, self._stops):
            if isinstance(array, _Carrier):
                given.append(array.held)
            elif stops is None:
                given.append(array.item())
            else:
                given.append(tensor := wrap(np.array(array)))
                tensor._stop_gradient = stops
        return given

    def run(self, given: Sequence[Any]) -> tuple[Any, list[Array]]:
        """The outline of what the function gives, and the arrays in that."""
        with modes(recorder=None, grad_enabled=False, autocast=self._autocast, saved_hooks=None):
            returned = self._function(*replaced(self.args, Slot, lambda slot: given[slot.index]))
        slots = {id(each): Slot(index, True) for index, each in enumerate(given)}
        arrays: list[Array] = []

        def slot_of(value: Tensor | Kept) -> Slot:
            if id(value) not in slots:
                slots[id(value)] = Slot(len(arrays), False)
                arrays.append(_carrier(value) if isinstance(value, Kept) else value._data.copy())
            return slots[id(value)]

        return replaced(returned, Tensor | Kept, slot_of), arrays

    def __call__(self, operands: Sequence[Any]) -> list[Any]:
        outline, arrays = self.run(self.arguments(operands))
        if not _are_alike(outline, self.outline):
            raise self._error("other Python values, or tensors in other places, than at first")
        for array, (dtype, sizes) in zip(arrays, self.forms):
            shape = [operands[s.index].item() if isinstance(s, Slot) else s for s in sizes]
            fits = len(shape) == array.ndim and all(
                size in (None, found) for size, found in zip(shape, array.shape)
            )
            if not fits or array.dtype != dtype:
                raise self._error(f"{wrap(array)._meta} in place of {dtype.name}{shape}")
        return arrays

    def _error(self, found: str) -> HostResultError:
        return HostResultError(
            located(f"a host call of {self.name} that gives {found}", self._line)
        )


def _carrier(kept: Kept) -> Array:
    carrier = _Carrier((0,), dtypes.int64)
    carrier.held = kept.held
    return carrier

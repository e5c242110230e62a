"""Maps values to variables. A variable is a numbered slot, and a run's scope is a list."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

from xdsl.ir import SSAValue

from xdsl_pir.dialects.types import is_none

Data: TypeAlias = Any
"""What a value is at run time, as its IR type says: an array, None, a list, a `TensorArray` or a
stack. The verifier has checked which, so instructions do not ask again."""
Scope: TypeAlias = list[Data]
Run: TypeAlias = Callable[[Sequence[Data]], list[Data]]
"""A compiled function or a whole program: from its arguments to its results."""

NO_VARIABLE = 0
"""The slot that every None reads from. Nothing writes to it."""


class Layout:
    def __init__(self) -> None:
        self._slots: dict[SSAValue, int] = {}
        self._initial: Scope = [None]
        self._constants = {NO_VARIABLE}

    def slot(self, value: SSAValue) -> int:
        if (slot := self._slots.get(value)) is None:
            slot = self._slots[value] = NO_VARIABLE if is_none(value.type) else self.new_slot()
        return slot

    def slots(self, values: Iterable[SSAValue]) -> tuple[int, ...]:
        return tuple(map(self.slot, values))

    def new_slot(self) -> int:
        self._initial.append(None)
        return len(self._initial) - 1

    def set_constant(self, value: SSAValue, data: Data) -> None:
        """Give the variable its data in every scope from the start."""
        self._initial[self.slot(value)] = data
        self._constants.add(self.slot(value))

    def clearable(self, values: Iterable[SSAValue]) -> tuple[int, ...]:
        """The slots to empty when these values die."""
        return tuple(slot for slot in self.slots(values) if slot not in self._constants)

    def new_scope(self) -> Scope:
        return self._initial.copy()

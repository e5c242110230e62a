"""A lowered program as plain data: steps over numbered slots.

`planning` makes a plan from IR, and `instructions` makes closures from a plan. Only the first needs
xDSL, so a process that finds a plan in the cache never loads the compiler. A plan that holds a
Python function, as that of a host call does, runs like any other but cannot be stored.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

from .scope import Data, Run

Slots: TypeAlias = tuple[int, ...]


class Transfer(NamedTuple):
    """Assigns all its targets at once."""

    reads: Slots = ()
    writes: Slots = ()
    emptied: Slots = ()


class KernelCall(NamedTuple):
    op: str
    family: str | None
    """Of the op table: the one that has the kernel, if one does."""
    arguments: list[Any]
    """The plain value of each arg of the op's entry. An operand has None."""
    operands: tuple[tuple[int, int], ...]
    """The position among the args, and the slot."""
    results: Slots
    donors: Slots
    """The dying inputs that the result may be written over."""


class Call(NamedTuple):
    function: Run | int
    """A number stands for one of the compiled functions that come with the plan."""
    operands: Slots
    results: Slots


class Combine(NamedTuple):
    items: Slots
    combined: int


class Split(NamedTuple):
    combined: int
    first: int
    items: Slots


class StackCreate(NamedTuple):
    source: int
    handles: Slots


class Push(NamedTuple):
    inlet: int
    values: Slots


class Pop(NamedTuple):
    outlet: int
    values: Slots


class HasElements(NamedTuple):
    stack: int
    answer: int
    shape: tuple[int, ...]


class If(NamedTuple):
    condition: int
    branches: tuple[tuple[Steps, Transfer], ...]
    """Each with its yield."""


class While(NamedTuple):
    first_condition: int
    next_condition: int
    enter: Transfer
    body: Steps
    next_trip: Transfer
    leave: Transfer


class Nested(NamedTuple):
    """A region that runs once."""

    enter: Transfer
    body: Steps
    leave: Transfer


class Timed(NamedTuple):
    work: Work
    label: str


class Watched(NamedTuple):
    work: Work
    watch: Callable[[list[Data]], None]
    results: Slots


Work: TypeAlias = (
    Transfer
    | KernelCall
    | Call
    | Combine
    | Split
    | StackCreate
    | Push
    | Pop
    | HasElements
    | If
    | While
    | Nested
    | Timed
    | Watched
)


class Step(NamedTuple):
    work: Work
    dead: Slots
    """They are emptied afterwards."""
    label: str
    place: str | None
    """With the label, it names the op in a message."""


Steps: TypeAlias = list[Step]


class Plan(NamedTuple):
    slots: int
    constants: list[tuple[int, Data]]
    """The slots that have their data from the start."""
    never_popped: Slots
    """The inlets of layers' own stacks. Only autodiff reads a backward region."""
    sources: Slots
    sinks: Slots
    body: Steps

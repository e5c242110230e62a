"""What the native compiler is asked for, and what it gives, as plain data."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, get_args

from xdsl_pir.ops.dtypes import Array, DType
from xdsl_pir.ops.meta import Shape, TensorMeta
from xdsl_pir.ops.size_programs import SizeProgram

from ..placement import PlacedOp
from ..plan import Plan, Step, Work
from .sizes import OpenShapes
from .stacks import StackLayout


class Shapes(NamedTuple):
    """Those of a run's dynamic inputs."""

    tensors: tuple[Shape, ...] = ()
    holders: tuple[tuple[TensorMeta | None, ...] | None, ...] = ()
    """The types in a list, or in the tuples of a stack. None for a stack that numpy made."""

    def of_all_tensors(self) -> list[Shape]:
        """The inputs' own shapes, and then those in the holders."""
        held = (meta.shape for metas in self.holders for meta in metas or () if meta is not None)
        return [*self.tensors, *held]

    def known_holders(self) -> list[bool]:
        return [metas is not None for metas in self.holders]


class Request(NamedTuple):
    shapes: Shapes
    general: bool = False
    """For all shapes that the program treats as it does these, if that can be done."""
    once: bool = False
    """For a single run: it is compiled only if that repays it, and then without padding."""
    capacity: int | None = None
    """For `pad-loops`. By default it is the least, and with 0 nothing is padded."""


class Result(NamedTuple):
    """Here and in a `Function`, a size `~n` stands for entry n of the table of sizes."""

    shape: Sequence[int]
    dtype: DType


class Stack(NamedTuple):
    layout: StackLayout | None
    """None if Python never looks into it. Its sizes may stand for entries of the table."""
    source: int | None
    """The operand that it starts as."""
    result: int | None
    is_pushed_on: bool


class Function(NamedTuple):
    """What the caller of a compiled function must know."""

    symbol: str
    is_tensor: list[bool]
    """For each operand."""
    results: list[Result | None]
    stacks: list[Stack]
    arena_bytes: int
    local_bytes: int
    """The arena needs this much more for each thread."""
    uses_threads: bool
    donations: list[tuple[int, int]]
    """Each result that may be written over an operand, with that operand."""


class ObjectCode(NamedTuple):
    image: bytes
    imports: list[str]
    exports: list[str]


class Compiled(NamedTuple):
    """The plan takes the program's arguments, the preparation's results, and any table of sizes."""

    plan: Plan
    functions: list[Function]
    code: ObjectCode
    preparation: Plan | None


class Padding(NamedTuple):
    least_capacity: int
    loops: int
    """So many were padded. The largest size in each follows the program's own results."""


class Variant(NamedTuple):
    compiled: Compiled | None
    """None leaves it all to the numpy back end."""
    placement: list[PlacedOp]
    failure: str | None = None
    padding: Padding | None = None
    open_shapes: OpenShapes | None = None
    """Only a general variant has them. Any other serves the shapes of its request alone."""
    is_makeshift: bool = False
    """A general variant was asked for, but the program takes exact shapes."""
    fault: str | None = None
    """If that is a fault of ours, what it is."""

    def table_for(self, shapes: Shapes) -> Array | None:
        """The table of sizes, if this is a general variant that serves these shapes."""
        if self.open_shapes is None or shapes.known_holders() != self.open_shapes.known_holders:
            return None
        return self.open_shapes.table_for(shapes.of_all_tensors())


RECORDS: tuple[type, ...] = (
    *(Shapes, Request, Result, Stack, Function, ObjectCode, Compiled, Padding, Variant),
    *(Plan, Step, *get_args(Work), PlacedOp, OpenShapes, SizeProgram, StackLayout, TensorMeta),
)
"""All that a stored variant may hold."""

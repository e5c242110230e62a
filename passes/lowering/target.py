"""A target is data: the ops that it has, and its overrides."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from xdsl_pir.dialects.pd_op import TableOp
from xdsl_pir.ops.errors import NotStaticError
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib.primitives import scattered, take
from xdsl_pir.ops.meta import TensorMeta
from xdsl_pir.ops.value import Value

Rule: TypeAlias = Callable[..., Any]
"""Takes what a lowering takes. One that gives None leaves the op to whatever comes next."""


class StackStorage:
    """Holds one slot of a stack whose height is only known at run time, in some buffers.

    This one has a single buffer, with a row for each tuple that may be pushed.
    """

    def buffer_types(self, element: Any, capacity: int) -> tuple[Any, ...]:
        return (TensorMeta((capacity, *element.shape), element.dtype),)

    def new_buffer(self, meta: Any) -> Value:
        return op.full(meta.shape, 0, meta.dtype)

    def push(self, buffers: Sequence[Value], height: Value, x: Value) -> tuple[Value, ...]:
        (buffer,) = buffers
        place = op.reshape(op.clip(height, 0, buffer.dims[0] - 1), (1,))
        return (scattered(buffer, place, op.unsqueeze(x, (0,)), "assign"),)

    def pop(
        self, buffers: Sequence[Value], index: Value, element: Any
    ) -> tuple[Sequence[Value], Value]:
        return buffers, take(buffers[0], op.clip(index, 0, buffers[0].dims[0] - 1), 0)

    def dynamic_array(self, items: Sequence[Value | None], element: Any) -> Any:
        """A tensor array in a form whose length and shapes may change at run time."""
        raise NotStaticError("the length of a tensor array is only known at run time")


@dataclass(frozen=True)
class Target:
    title: str
    overrides: Mapping[str, Rule] = field(default_factory=dict)
    """Tried before an op's own lowering and composite."""
    primitives: Mapping[str, Rule | None] = field(default_factory=dict)
    """Those that it has. None takes one as it is; a rule brings it into a still plainer form."""
    unfolded: Collection[str] = ()
    """Ops that are lowered even if their operands are known."""

    # A target that takes ops where they stand says which it has. Any other goes by `specialize`.
    is_legal: Callable[[TableOp], bool] | None = None
    may_replace: Callable[[TableOp], bool] = lambda _: True
    """False for an op that is to stay even though it is not legal."""

    is_static: bool = True
    """Whether all shapes must be known."""
    has_complex: bool = False
    has_foreign: bool = False
    """Whether the result can hold other dialects' ops and types."""
    stacks: StackStorage = field(default_factory=StackStorage)
    capacity: int | None = None
    """If set, a tensor whose size differs by path or trip is padded to this length."""


def renamed(table: str, default: Callable[[str], str] = str) -> dict[str, str]:
    """From words like `ours:theirs`. Where theirs is left out, it follows from ours."""
    pairs = (word.partition(":") for word in table.split())
    return {ours: theirs or default(ours) for ours, _, theirs in pairs}

"""What an op implements to take part in our passes, be it ours or another dialect's.

Each is an xDSL trait, so `SomeOp.traits.add_trait(...)` gives it to an op that you do not own.
Pruning and deletion need only xDSL's own `MemoryEffect` traits, such as `Pure`.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

from xdsl.ir import Block, Operation, SSAValue
from xdsl.traits import OpTrait

from .walking import blocks_of

if TYPE_CHECKING:
    from .emitter import Emitter


class Differentiable(OpTrait, ABC):
    """Gives `autodiff` the gradient rule of an op on builtin tensors."""

    @abstractmethod
    def pull_back(
        self, op: Operation, cotangents: Sequence[SSAValue | None], emitter: Emitter
    ) -> Sequence[SSAValue | None]:
        """From a gradient per result to one per operand. None stands for zero.

        Add ops with `emitter.insert`. They may use the op's operands and results directly:
        inside a loop or a branch, the pass saves those. Unused pure ops are removed again.
        """


class Sender(NamedTuple):
    """The operands of an op with regions, or of a terminator in it, from `start` to the last."""

    op: Operation
    start: int = 0

    @property
    def values(self) -> Sequence[SSAValue]:
        return self.op.operands[self.start :]


class Route(NamedTuple):
    """Lists of values that correspond by position: each sender's may become each receiver's.

    A receiver is the last arguments of a block, or the op's results, which are listed last.
    Passes may add a position at the end of all these lists, or drop one from all.
    """

    senders: Sequence[Sender]
    receivers: Sequence[Sequence[SSAValue]]
    name: str = "the values passed"
    """What a message calls the senders."""


class Runs(Enum):
    """Which of an op's blocks run when it does."""

    EACH_ONCE = auto()
    EXACTLY_ONE = auto()
    REPEATEDLY = auto()


class Flow(NamedTuple):
    """How control and values pass through the regions of one op."""

    op: Operation
    runs: Runs
    blocks: Sequence[Block]
    """Those that may run, in order. A pylayer's backward does not: only autodiff reads it."""
    routes: Sequence[Route]

    @property
    def conditions(self) -> list[SSAValue]:
        """The operands, of the op and its terminators, that are on no route: they steer it."""
        starts = {sender.op: sender.start for route in self.routes for sender in route.senders}
        ops = [self.op, *(block.last_op for block in self.blocks if block.last_op)]
        return [value for op in ops for value in op.operands[: starts.get(op)]]

    @property
    def is_plain_loop(self) -> bool:
        """One body, whose arguments come from the op, then from its terminator, and are results."""
        shape = [(len(route.senders), len(route.receivers)) for route in self.routes]
        return self.runs is Runs.REPEATEDLY and len(self.blocks) == 1 and shape == [(2, 2)]

    @property
    def is_plain_branch(self) -> bool:
        """Two blocks, of which one runs and yields the results."""
        shape = [(len(route.senders), len(route.receivers)) for route in self.routes]
        return self.runs is Runs.EXACTLY_ONE and len(self.blocks) == 2 and shape == [(2, 1)]

    def sent_by(self, op: Operation) -> Iterator[tuple[Route, Sequence[SSAValue]]]:
        """What the op itself, or one of its terminators, passes on, and by which route."""
        for route in self.routes:
            yield from ((route, sender.values) for sender in route.senders if sender.op is op)


class RegionFlow(OpTrait, ABC):
    """Says how an op's operands reach its regions, and what they yield its results or a region.

    Analyses then follow each value through the op on its own. This is MLIR's
    `RegionBranchOpInterface`, whose port in xDSL does not yet tell which operands are passed.
    """

    @abstractmethod
    def flow(self, op: Operation) -> Flow:
        """List a route's senders in the order of the program: the op before its terminators."""


def flow_of(op: Operation) -> Flow | None:
    trait = op.get_trait(RegionFlow) if op.regions else None
    return None if trait is None else trait.flow(op)


def is_loop(op: Operation | None) -> bool:
    return op is not None and (flow := flow_of(op)) is not None and flow.runs is Runs.REPEATEDLY


def is_control_flow(op: Operation | None) -> bool:
    """A branch or a loop: how often its blocks run depends on the data."""
    return op is not None and (flow := flow_of(op)) is not None and flow.runs is not Runs.EACH_ONCE


def blocks_that_run(op: Operation) -> Sequence[Block]:
    return list(blocks_of(op)) if (flow := flow_of(op)) is None else flow.blocks

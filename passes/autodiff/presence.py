"""Whether a gradient exists, where only a run can tell.

A value that only a branch not taken uses has no gradient. Zeros cannot stand in for that: the
rule of `sqrt` turns them into NaN at 0, and an optimizer decays a weight that has them. But a type
cannot be "a tensor or None". So such a gradient is a tensor, of zeros if it is absent, with a
condition that says whether it is present. The sweep runs a rule only under that condition.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable
from functools import reduce
from typing import TypeAlias

from xdsl.dialects import func
from xdsl.ir import Block, Operation, SSAValue

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.emitter import Symbol
from xdsl_pir.dialects.interfaces import Flow, flow_of
from xdsl_pir.dialects.pd_op.generated import ArrayWriteOp

from .activity import GradientPaths, Node
from .emitter import BackwardEmitter

Gradient: TypeAlias = "Symbol | list[Gradient] | None"
"""A `Symbol`, a list of gradients for a list of tensors, or None if there is none in any run."""


class Presence:
    """A disjunction. Each of its terms is a condition, with the truth value that it must have.

    It stays symbolic so that `c or not c` is seen to be true, and costs nothing at run time.
    """

    def __init__(self, terms: Iterable[tuple[SSAValue, bool]] = (), always: bool = False) -> None:
        # A dict keeps its order, so that the same program always gives the same IR.
        unique = dict.fromkeys(terms)
        self.always = always or any((value, not truth) in unique for value, truth in unique)
        self.terms = {} if self.always else unique

    @classmethod
    def when(cls, condition: SSAValue, truth: bool = True) -> Presence:
        return cls([(condition, truth)])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Presence) and self.implies(other) and other.implies(self)

    def __hash__(self) -> int:
        return hash(frozenset(self.terms))

    def __or__(self, other: Presence) -> Presence:
        return ALWAYS if self.always or other.always else Presence(self.terms | other.terms)

    def implies(self, other: Presence) -> bool:
        return other.always or (not self.always and self.terms.keys() <= other.terms.keys())

    def flag(self, emitter: BackwardEmitter) -> SSAValue:
        return emitter.any_of(self.terms) if self.terms else emitter.flag(self.always)


ALWAYS, NEVER = Presence(always=True), Presence()


class _Conditional(Symbol):
    """A gradient that is absent in some runs, and then holds zeros."""

    __slots__ = ("presence",)

    def __init__(self, ssa: SSAValue, presence: Presence) -> None:
        super().__init__(ssa)
        self.presence = presence


def any_of(presences: Iterable[Presence]) -> Presence:
    return reduce(Presence.__or__, presences, NEVER)


def uncertain(presences: Iterable[Presence]) -> list[Presence]:
    """Those that need a flag. Equal ones share it."""
    return [presence for presence in dict.fromkeys(presences) if not presence.always]


def presence_of(gradient: Gradient) -> Presence:
    """A list's gradient is present if that of any item is."""
    if isinstance(gradient, list):
        return any_of(map(presence_of, gradient))
    if gradient is None:
        return NEVER
    return gradient.presence if isinstance(gradient, _Conditional) else ALWAYS


def present_if(presence: Presence, gradient: Gradient) -> Gradient:
    if isinstance(gradient, list):
        return [present_if(presence, item) for item in gradient]
    if gradient is None or presence == NEVER:
        return None
    return Symbol(gradient.ssa) if presence.always else _Conditional(gradient.ssa, presence)


class Certainty:
    """Tells ahead of the sweep which gradients are present in every run.

    A reversed loop needs this before its body exists, to carry flags only for the others.
    """

    def __init__(self, paths: GradientPaths, active: Collection[Node]) -> None:
        self._paths, self._active = paths, active

    def on_each_trip(self, loop: Flow, results: Collection[SSAValue]) -> set[int]:
        """The positions of the loop values that always have a gradient, if these results do."""
        following, arguments = loop.routes[0].senders[-1], loop.routes[0].receivers[-2]
        # Start from those that have one after the last trip, and drop those that a trip may lose.
        kept = {result.index for result in loop.op.results if result in results}
        while True:
            reached = self._reached(loop.blocks[-1], [following.values[index] for index in kept])
            if (still := {index for index in kept if arguments[index] in reached}) == kept:
                return kept
            kept = still

    def _reached(self, block: Block, ends: Iterable[SSAValue]) -> set[Node]:
        """What surely gets a gradient in the block, if its `ends` have one."""
        reached: set[Node] = {value for value in ends if value in self._active}
        for op in reversed(block.ops):
            if not reached.isdisjoint(op.results):
                reached.update(v for v in self._through(op, reached) if v in self._active)
        return reached

    def _through(self, op: Operation, reached: set[Node]) -> Iterable[Node]:
        flow, results = flow_of(op), [result for result in op.results if result in reached]
        match op:
            case _ if flow and flow.is_plain_branch:
                then, otherwise = (
                    self._reached(branch, [sender.values[result.index] for result in results])
                    for branch, sender in zip(flow.blocks, flow.routes[0].senders)
                )
                return then & otherwise
            case _ if flow and flow.is_plain_loop:
                initial = flow.routes[0].senders[0].values
                return [initial[index] for index in self.on_each_trip(flow, results)]
            case ArrayWriteOp():
                return op.operands[:1]  # The item's gradient may be missing from the array's.
            case pir.PyLayerOp() if op.keeps_none is not None:
                return ()
            case func.CallOp():
                return ()
            case _ if not reached.isdisjoint(self._paths.successors(op)):
                return self._paths.predecessors(op)
            case _:
                return ()

"""The reverse sweep: applies each op's rule (see `rules`), and owns accumulation and None.

A backward block first uses the values of its forward block directly, though they may be out of
its scope. Once it is complete, `saving` sees which it really needs, and carries those over.

Where a gradient is present in some runs only (see `presence`), the rules that take it go into a
guard: a branch on its presence. Mirrored branches, loops, pushes and pops are never guarded
themselves, only the rules inside them, so that the stacks stay in step.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, TypeVar, cast

from xdsl.ir import Attribute, Block, Operation, SSAValue
from xdsl.traits import OpTrait

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.effects import without_unused
from xdsl_pir.dialects.emitter import Symbol
from xdsl_pir.dialects.interfaces import Differentiable, RegionFlow, flow_of, interface_of
from xdsl_pir.dialects.locations import error_at
from xdsl_pir.dialects.types import ListType, fits
from xdsl_pir.dialects.verification import is_ours
from xdsl_pir.dialects.walking import home_of
from xdsl_pir.ops.errors import NotStaticError, OpError

from .activity import GradientPaths, slots_of
from .emitter import BackwardEmitter
from .memory import BITS
from .presence import ALWAYS, NEVER, Certainty, Gradient, Presence, any_of, presence_of, present_if
from .saving import finish_nested
from .segments import Segments

_Op = TypeVar("_Op", bound=Operation)
_Reverse = Callable[["Sweep", _Op], None]


class _Rule(NamedTuple):
    reverse: _Reverse[Any]
    is_guarded: bool


_RULES: dict[type, _Rule] = {}


def reverses(
    kind: type[_Op] | type[OpTrait], *, guarded: bool = True
) -> Callable[[_Reverse[_Op]], _Reverse[_Op]]:
    """Register the rule for a class of ops and its subclasses, or for those with an interface.

    A rule reads its results' gradients in `sweep.gradients`, emits with `sweep.emitter`, and hands
    its operands' to `sweep.deposit`. A `guarded` one runs only if a result has a gradient. Any
    other runs for each op that a gradient may pass, and must itself pass on their presence.
    """

    def register(reverse: _Reverse[_Op]) -> _Reverse[_Op]:
        _RULES[kind] = _Rule(reverse, guarded)
        return reverse

    return register


def _rule_for(op: Operation) -> _Rule:
    """That of its nearest class. Without one, `Differentiable` comes before `RegionFlow`."""
    kind = next((kind for kind in type(op).__mro__ if kind in _RULES), None)
    if kind is None:
        is_mirrored = flow_of(op) and not interface_of(op, Differentiable)
        kind = RegionFlow if is_mirrored else Differentiable
    return _RULES[kind]


class Reversal:
    """What the sweeps of all blocks have in common."""

    def __init__(
        self, top: BackwardEmitter, targets: Sequence[SSAValue], sources: Sequence[SSAValue]
    ) -> None:
        self.top = top
        self.sources = set(sources)
        self.segments = Segments()
        paths = GradientPaths(top.block)
        self.active = top.active = paths.between(sources, targets)
        for written in paths.writes:
            # If its results need a gradient too, the lack of a rule is the plainer refusal.
            lacks_rule = not interface_of(written.writer, Differentiable)
            is_refused = lacks_rule and not self.active.isdisjoint(written.writer.results)
            if written in self.active and not is_refused:
                way = (
                    "an integer's bits" if written.place == BITS else "the memory that it may write"
                )
                cause = f"a gradient would have to pass through {way}"
                raise error_at(written.writer, f"cannot be differentiated: {cause}")
        self.certainty = Certainty(paths, self.active)
        self.gradient_stacks: dict[SSAValue, tuple[pir.StackCreateOp, list[int | None]]] = {}
        """Made by the rules of pushes and pops, for each stack that moves gradients."""
        self.has_foreign_ops = not all(map(is_ours, top.block.walk()))
        self.moves_gradients: set[Operation] = set()
        """Pushes and pops of values that need a gradient, and the ops around them."""
        for op in top.block.walk():
            if isinstance(op, pir.TuplePushOp | pir.TuplePopOp) and self.active_slots(op):
                around: Operation | None = op
                while around is not None and around not in self.moves_gradients:
                    self.moves_gradients.add(around)
                    around = around.parent_op()

    def active_slots(self, op: Operation) -> list[int]:
        return [slot[1] for slot in slots_of(op.operands[0]) if slot in self.active]


class Sweep:
    """Reverses ops into one block, which runs only if `known` holds."""

    def __init__(
        self, reversal: Reversal, emitter: BackwardEmitter, known: Presence = ALWAYS
    ) -> None:
        self.reversal = reversal
        self.emitter = emitter
        self.known = known
        self.gradients: dict[SSAValue, Gradient] = {}
        self.guards: list[Sweep] = []
        """Those that are still open. Each takes in rules until its gradients are needed outside."""

    def nested(self, block: Block, known: Presence = ALWAYS) -> Sweep:
        return Sweep(self.reversal, self.emitter.inside(block), known)

    def presence(self, value: SSAValue) -> Presence:
        """Of the value's gradient so far."""
        presence = presence_of(self.gradients.get(value))
        return ALWAYS if self.known.implies(presence) else presence

    def deposit(self, value: SSAValue, gradient: Gradient) -> None:
        if presence_of(gradient) != NEVER and value in self.reversal.active:
            total = self._sum(self.gradients.get(value), self._typed(gradient, value.type))
            self.gradients[value] = self._typed(total, value.type)

    def _sum(self, a: Gradient, b: Gradient) -> Gradient:
        if isinstance(a, list) and isinstance(b, list):
            return [*map(self._sum, a, b)]
        if not (isinstance(a, Symbol) and isinstance(b, Symbol)):
            return b if a is None else a
        return present_if(presence_of(a) | presence_of(b), Symbol(self.emitter.add(a.ssa, b.ssa)))

    def deposit_if(
        self, presence: Presence, value: SSAValue, gradient: SSAValue | Gradient
    ) -> None:
        self.deposit(value, present_if(presence, self.emitter.wrap(gradient)))

    def deposit_all(
        self, values: Iterable[SSAValue], gradients: Iterable[SSAValue | Gradient]
    ) -> None:
        for value, gradient in zip(values, gradients):
            if value in self.reversal.active:
                self.deposit(value, self.emitter.wrap(gradient))

    def _typed(self, gradient: Gradient, type_: Attribute) -> Gradient:
        if isinstance(gradient, list):
            return [self._typed(*pair) for pair in zip(gradient, cast(ListType, type_).types)]
        if gradient is None or (retyped := self.retyped(gradient.ssa, type_)) is gradient.ssa:
            return gradient
        return present_if(presence_of(gradient), Symbol(retyped))

    def retyped(self, gradient: SSAValue, type_: Attribute) -> SSAValue:
        """A gradient has its value's shape, which its own inferred type may not show."""
        return gradient if fits(gradient.type, type_) else self.emitter.cast(gradient, type_)

    def exactly(self, gradient: SSAValue, type_: Attribute) -> SSAValue:
        """Our ops take a type that says more than they declare. Other dialects' ops do not."""
        if self.reversal.has_foreign_ops:
            return self.emitter.cast(gradient, type_)
        return self.retyped(gradient, type_)

    def materialize(self, value: SSAValue) -> SSAValue:
        """The value's gradient so far, with zeros where there is none."""
        return self.or_zeros(self.gradients.get(value), value)

    def or_zeros(self, gradient: Gradient, value: SSAValue) -> SSAValue:
        emitter = self.emitter
        if isinstance(value.type, ListType):
            items = emitter.wrap(value)
            parts = zip(gradient if isinstance(gradient, list) else [None] * len(items), items)
            return emitter.unwrap([self.or_zeros(part, item.ssa) for part, item in parts])
        if gradient is not None:
            return emitter.unwrap(gradient)
        return self.retyped(emitter.zero(value), value.type)

    def reverse(self, ops: Sequence[Operation]) -> None:
        reversal = self.reversal
        for op in reversed(ops):
            reversal.segments.reach(op, self.emitter)
            if self._holds(op) or op in reversal.moves_gradients or op in reversal.active:
                try:
                    self._reverse_op(op, _rule_for(op))
                except (OpError, NotStaticError) as error:
                    raise error_at(op, f"cannot be differentiated: {error}") from None
        self._close_guards(self.guards)
        reversal.segments.move_twins(self.emitter, reversal.top)

    def reaches(self, op: Operation) -> bool:
        """Whether a result of the op has a gradient."""
        return any(result in self.gradients for result in op.results)

    def _holds(self, op: Operation) -> bool:
        return self.reaches(op) or any(guard._holds(op) for guard in self.guards)

    def _reverse_op(self, op: Operation, rule: _Rule) -> None:
        self.emitter.location = op.location
        holders = [guard for guard in self.guards if guard._holds(op)]
        when = any_of([*map(self.presence, op.results), *(guard.known for guard in holders)])
        if not rule.is_guarded or when == NEVER or self.known.implies(when):
            self._close_guards(holders)
            self._apply(op, rule)
            return
        # The rule goes into the guard for its condition, which first gets the results' gradients.
        self._close_guards([guard for guard in holders if guard.known != when])
        if (guard := next((each for each in self.guards if each.known == when), None)) is None:
            self.guards.append(guard := self.nested(Block(), when))
        for result in op.results:
            guard.deposit(result, self.gradients.pop(result, None))
        guard._reverse_op(op, rule)

    def _apply(self, op: Operation, rule: _Rule) -> None:
        for result in op.results:
            if isinstance(gradient := self.gradients.get(result), Symbol) and result.name_hint:
                gradient.ssa.name_hint = gradient.ssa.name_hint or f"{result.name_hint}.grad"
        if not rule.is_guarded or self.reaches(op) or op in self.reversal.moves_gradients:
            rule.reverse(self, op)
        for result in op.results:
            if result not in self.reversal.sources:
                self.gradients.pop(result, None)

    def _close_guards(self, guards: Sequence[Sweep]) -> None:
        for guard in list(guards):
            self.guards.remove(guard)
            guard._close_guards(guard.guards)
            sides = guard, self.nested(Block())
            self.join_branches(guard.known.flag(self.emitter), sides, [*guard.gradients], ())

    def reverse_region(self, forward: Block, outgoing: Iterable[tuple[SSAValue, Gradient]]) -> None:
        """Reverse a whole block, given the gradients of what it yields."""
        for value, gradient in outgoing:
            self.deposit(value, gradient)
        self.reverse(list(forward.ops)[:-1])

    def captured(self, forward: Block) -> list[SSAValue]:
        """The values from outside `forward` to which its reverse gave a gradient."""
        return [value for value in self.gradients if home_of(value) is not forward]

    def close(self, forward: Block | None, values: Sequence[SSAValue]) -> Block:
        """End the block with a yield of `values`, and save for it what it needs of `forward`.

        A guard mirrors no block. What it needs is saved for the block around it.
        """
        self.emitter.end(values)
        if forward is None:
            without_unused(list(self.emitter.block.ops))
        else:
            finish_nested(forward, self.emitter, self.reversal.top.block)
        return self.emitter.block

    def join_branches(
        self,
        condition: SSAValue,
        sides: Sequence[Sweep],
        values: Sequence[SSAValue],
        forwards: Sequence[Block],
    ) -> None:
        """Emit the branch of two finished sweeps, and take over their gradients of `values`."""
        cases = [tuple(side.presence(value) for side in sides) for value in values]
        # If each side always gives a gradient or never, the condition tells whether there is one.
        # For each other case, the sides yield a flag.
        flagged = [case for case in dict.fromkeys(cases) if any(each.terms for each in case)]
        blocks = []
        for index, side in enumerate(sides):
            given = [
                *map(side.materialize, values),
                *(c[index].flag(side.emitter) for c in flagged),
            ]
            blocks.append(side.close(forwards[index] if forwards else None, given))
        types = [*(value.type for value in values), *[self.emitter.flag_type] * len(flagged)]
        results = self.emitter.branch(condition, types, *blocks)
        flags = dict(zip(flagged, map(Presence.when, results[len(values) :])))
        for value, case, result in zip(values, cases, results):
            giving = (side.known for side, presence in zip(sides, case) if presence.always)
            self.deposit_if(flags.get(case) or any_of(giving), value, result)

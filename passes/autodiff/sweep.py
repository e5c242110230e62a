"""The reverse sweep. It owns accumulation and None, and mirrors each branch and loop.

A backward block first uses the values of its forward block directly, though they may be out of
its scope. Once it is complete, `saving` sees which it really needs, and carries those over.

Where a gradient is present in some runs only (see `presence`), the rules that take it go into a
guard: a `pir.if` on its presence. Mirrored branches, loops, pushes and pops are never guarded
themselves, only the rules inside them, so that the stacks stay in step.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from xdsl.ir import Attribute, Block, Operation, SSAValue

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.emitter import Emitter, Symbol
from xdsl_pir.dialects.interfaces import Differentiable
from xdsl_pir.dialects.locations import error_at
from xdsl_pir.dialects.marks import role_of
from xdsl_pir.dialects.pd_op.generated import ArrayWriteOp
from xdsl_pir.dialects.pir.control import also_yield, terminator_of, yielded
from xdsl_pir.dialects.pir.stacks import BOOL, held_by, stack_of, users_of
from xdsl_pir.dialects.types import NONE, ArrayType, ListType, fits, is_data, tensor_meta
from xdsl_pir.dialects.walking import append_result, blocks_of, home_of
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import NotStaticError, OpError
from xdsl_pir.ops.gradients import backward_of, pull_back
from xdsl_pir.ops.value import accumulate, zeros_like

from .activity import GradientPaths, slots_of, without_gradient
from .layers import inline_backward, refusal_for
from .presence import ALWAYS, NEVER, Certainty, Gradient, Presence, any_of, presence_of, present_if
from .saving import finish_nested, finish_outermost, without_unused

_CONTROL = pir.IfOp | pir.WhileOp | pir.TuplePushOp | pir.TuplePopOp | pir.StackCreateOp
_WITHOUT_RULE = _CONTROL | pir.CombineOp | pir.SplitOp | pir.SliceOp


class Found(NamedTuple):
    """A source's gradient."""

    value: SSAValue
    """A None value if no run gives a gradient, and zeros in a run that gives none."""
    present: SSAValue | None = None
    """A 0-D bool that tells whether this run gave one, unless all runs agree on that."""


def differentiate(
    emitter: Emitter,
    seeds: Sequence[tuple[SSAValue, SSAValue]],
    sources: Sequence[SSAValue],
    *,
    with_flags: bool = False,
) -> list[Found]:
    """Emit the gradient of each source, given (value, its gradient) pairs.

    Everything in the emitter's block that stands before its position is the forward.
    Without `with_flags`, no `present` is computed.
    """
    block = emitter.block
    forward = [op for op in block.ops if op is not emitter.before]
    shared = _Shared(emitter, seeds, sources)
    sweep = _Sweep(shared, emitter)
    for value, seed in seeds:
        sweep.deposit(value, emitter.wrap(seed))
    sweep.reverse(forward)
    gradients = [
        sweep.materialize(source) if source in sweep.gradients else emitter.unwrap(None)
        for source in sources
    ]
    presences = [sweep.presence(source) if with_flags else ALWAYS for source in sources]
    flagged = _uncertain(presence for presence in presences if presence != NEVER)
    # The holder keeps the gradients in use while unused ops are cleared away.
    holder = emitter.insert(pir.YieldOp([*gradients, *(each.flag(emitter) for each in flagged)]))
    finish_outermost(
        block, forward[-1].next_op if forward else block.first_op, holder, emitter.role
    )
    flags = dict(zip(flagged, holder.operands[len(sources) :]))
    found = [Found(value, flags.get(each)) for value, each in zip(holder.operands, presences)]
    block.erase_op(holder)
    return found


def _uncertain(presences: Iterable[Presence]) -> list[Presence]:
    """Those that need a flag. Equal ones share it."""
    return [presence for presence in dict.fromkeys(presences) if not presence.always]


class _GradientStack(NamedTuple):
    """The gradient of a stack is a stack: a pop's reverse pushes, and a push's pops.

    Its tuples hold a gradient for each active slot, and then flags of presence."""

    handles: pir.StackCreateOp
    flags: list[int | None]
    """For each gradient, which flag is its own. None if it is always present."""


class _Shared:
    """What the sweeps of all blocks have in common."""

    def __init__(
        self, top: Emitter, seeds: Sequence[tuple[SSAValue, SSAValue]], sources: Sequence[SSAValue]
    ) -> None:
        self.top = top
        self.sources = set(sources)
        paths = GradientPaths(top.block)
        self.active = paths.between(sources, [value for value, _ in seeds])
        for written in paths.writes:
            # If its results need a gradient too, the lack of a rule is the plainer refusal.
            lacks_rule = not written.writer.has_trait(Differentiable, value_if_unregistered=False)
            is_refused = lacks_rule and not self.active.isdisjoint(written.writer.results)
            if written in self.active and not is_refused:
                cause = "a gradient would have to pass through the memory that it may write"
                raise error_at(written.writer, f"cannot be differentiated: {cause}")
        self.certainty = Certainty(paths, self.active)
        self.gradient_stacks: dict[SSAValue, _GradientStack] = {}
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

    def gradient_stack(self, op: Operation, presences: Sequence[Presence] = ()) -> _GradientStack:
        """A pop's reverse gives the `presences` of the gradients that it is about to push."""
        stack = stack_of(op.operands[0])
        if stack not in self.gradient_stacks:
            types = [held_by(stack)[index] for index in self.active_slots(op)]
            flags: list[int | None] = [*range(len(types))]
            if [user for user in users_of(stack) if isinstance(user, pir.TuplePopOp)] == [op]:
                # No other pop will push gradients, so only these may be absent.
                flagged = _uncertain(presences)
                flags = [None if each.always else flagged.index(each) for each in presences]
            types += [BOOL] * len(set(flags) - {None})
            handles = self.top.insert(pir.StackCreateOp(types))
            self.gradient_stacks[stack] = _GradientStack(handles, flags)
        return self.gradient_stacks[stack]


class _Sweep:
    """Reverses ops into one block, which runs only if `known` holds."""

    def __init__(self, shared: _Shared, emitter: Emitter, known: Presence = ALWAYS) -> None:
        self.shared = shared
        self.emitter = emitter
        self.known = known
        self.gradients: dict[SSAValue, Gradient] = {}
        self.guards: list[_Sweep] = []
        """Those that are still open. Each takes in rules until its gradients are needed outside."""

    def nested(self, block: Block, known: Presence = ALWAYS) -> _Sweep:
        return _Sweep(self.shared, self.emitter.inside(block), known)

    def presence(self, value: SSAValue) -> Presence:
        """Of the value's gradient so far."""
        presence = presence_of(self.gradients.get(value))
        return ALWAYS if self.known.implies(presence) else presence

    def deposit(self, value: SSAValue, gradient: Gradient) -> None:
        if presence_of(gradient) != NEVER and value in self.shared.active:
            with self.emitter.tracing():
                total = _sum(self.gradients.get(value), self._typed(gradient, value.type))
                self.gradients[value] = self._typed(total, value.type)

    def deposit_if(self, presence: Presence, value: SSAValue, gradient: Any) -> None:
        self.deposit(value, present_if(presence, self.emitter.wrap(gradient)))

    def deposit_all(self, values: Iterable[SSAValue], gradients: Iterable[Any]) -> None:
        for value, gradient in zip(values, gradients):
            if value in self.shared.active:
                self.deposit(value, self.emitter.wrap(gradient))

    def _typed(self, gradient: Gradient, type_: Attribute) -> Gradient:
        """A gradient has its value's shape, which its own inferred type may not show."""
        if isinstance(type_, ListType):
            return [self._typed(*pair) for pair in zip(gradient, type_.types)]
        if gradient is None or fits(gradient.ssa.type, type_):
            return gradient
        if isinstance(type_, ArrayType):
            empty = self.emitter("create_array", (gradient.dtype,))
            retyped = self.emitter.call("array_add", (gradient, empty), [type_])
        else:
            retyped = self.emitter.call("assign", (gradient,), [type_])
        return present_if(presence_of(gradient), Symbol(retyped.results[0]))

    def materialize(self, value: SSAValue) -> SSAValue:
        """The value's gradient so far, with zeros where there is none."""
        return self._filled(self.gradients.get(value), value)

    def _filled(self, gradient: Gradient, value: SSAValue) -> SSAValue:
        emitter = self.emitter
        if isinstance(value.type, ListType):
            items = emitter.wrap(value)
            parts = zip(gradient or [None] * len(items), items)
            return emitter.unwrap([self._filled(part, item.ssa) for part, item in parts])
        if gradient is not None:
            return gradient.ssa
        if not isinstance(value.type, ArrayType) and (meta := tensor_meta(value.type)).is_static:
            return emitter.call("full", (meta.shape, 0, meta.dtype, "cpu")).results[0]
        with emitter.tracing():
            return self._typed(zeros_like(Symbol(value)), value.type).ssa

    def reverse(self, ops: Sequence[Operation]) -> None:
        for op in reversed(ops):
            if self._holds(op) or op in self.shared.moves_gradients or op in self.shared.active:
                try:
                    self._reverse_if_present(op)
                except (OpError, NotStaticError) as error:
                    raise error_at(op, f"cannot be differentiated: {error}") from None
        self._close_guards(self.guards)

    def _holds(self, op: Operation) -> bool:
        """Whether a result of the op has a gradient, here or in an open guard."""
        is_here = any(result in self.gradients for result in op.results)
        return is_here or any(guard._holds(op) for guard in self.guards)

    def _reverse_if_present(self, op: Operation) -> None:
        self.emitter.location = op.location
        holders = [guard for guard in self.guards if guard._holds(op)]
        when = any_of([*map(self.presence, op.results), *(guard.known for guard in holders)])
        if isinstance(op, _WITHOUT_RULE) or when == NEVER or self.known.implies(when):
            self._close_guards(holders)
            self._reverse_op(op, when != NEVER)
            for result in op.results:
                if result not in self.shared.sources:
                    self.gradients.pop(result, None)
            return
        # The rule goes into the guard for its condition, which first gets the results' gradients.
        self._close_guards([guard for guard in holders if guard.known != when])
        if (guard := next((each for each in self.guards if each.known == when), None)) is None:
            self.guards.append(guard := self.nested(Block(), when))
        for result in op.results:
            guard.deposit(result, self.gradients.pop(result, None))
        guard._reverse_if_present(op)

    def _close_guards(self, guards: Sequence[_Sweep]) -> None:
        for guard in list(guards):
            self.guards.remove(guard)
            guard._close_guards(guard.guards)
            sides = guard, self.nested(Block())
            self._branch(guard.known.flag(self.emitter), sides, [*guard.gradients], ())

    def _reverse_op(self, op: Operation, arrives: bool) -> None:
        for result in op.results:
            if isinstance(gradient := self.gradients.get(result), Symbol) and result.name_hint:
                gradient.ssa.name_hint = gradient.ssa.name_hint or f"{result.name_hint}.grad"
        match op:
            case pir.IfOp():
                self._if(op)
            case pir.WhileOp():
                self._while(op)
            case pir.PyLayerOp():
                self._layer(op, arrives)
            case pir.TuplePushOp():
                self._push(op)
            case pir.TuplePopOp():
                self._pop(op)
            case pir.StackCreateOp() if op in self.shared.active:
                raise OpError("a gradient cannot pass through a stack that was handed over")
            case _ if not arrives or not (op.regions or op.operands):
                pass
            case pd_op.TableOp():
                self._table_op(op)
            case pir.CombineOp():
                for item, gradient in zip(op.operands, self.gradients[op.combined]):
                    self.deposit(item, gradient)
            case pir.SplitOp():
                self.deposit(op.combined, [self.gradients.get(item) for item in op.results])
            case pir.SliceOp():
                parts = [None] * len(op.combined.type.types)  # type: ignore[attr-defined]
                parts[op.index] = self.gradients[op.item]
                self.deposit(op.combined, parts)
            case _:
                self._foreign(op)

    def _table_op(self, op: pd_op.TableOp) -> None:
        emitter, definition = self.emitter, op.definition
        if op not in self.shared.active:
            return
        inputs = op.operands[: len(definition.spec.inputs)]
        wanted = [value in self.shared.active for value in inputs]
        args, results = emitter.arguments_of(op), [emitter.wrap(value) for value in op.results]
        cotangents = [self.gradients.get(result) for result in op.results]
        try:
            with emitter.tracing():
                gradients = pull_back(definition, args, results, cotangents, wanted)
        except NotStaticError:
            # The rule needs sizes, so it runs later, on arrays, as Paddle's `*_grad` op.
            if (backward := backward_of(definition)) is None:
                raise
            types = [inputs[index].type if wanted[index] else NONE for index in backward.targets]
            with emitter.tracing():
                positions = range(len(backward.entry.spec.args))
                gathered = [backward.gather(i, args, results, cotangents) for i in positions]
            gradients = emitter.call(backward.entry.name, gathered, types).results
            inputs = [inputs[index] for index in backward.targets]
        if isinstance(op, ArrayWriteOp) and wanted[1]:
            # An item that nothing read has no entry in the array's gradient.
            was_read = emitter.call("array_holds", (cotangents[0], op.operands[2])).results[0]
            gradients = [gradients[0], present_if(Presence.when(was_read), gradients[1])]
        self.deposit_all(inputs, gradients)

    def _foreign(self, op: Operation) -> None:
        if op not in self.shared.active:
            return
        if (rule := op.get_trait(Differentiable)) is None:
            raise OpError("it has no gradient rule; wrap it in a pir.pylayer with a backward")
        for value in (*op.operands, *op.results):
            if value in self.shared.active and not is_data(value.type):
                raise OpError(f"gradients are builtin tensors, and cannot be {value.type}")
        cotangents = [self.materialize(r) if r in self.gradients else None for r in op.results]
        self.deposit_all(op.operands, rule.pull_back(op, cotangents, self.emitter))

    def _layer(self, op: pir.PyLayerOp, arrives: bool) -> None:
        if op in self.shared.moves_gradients:
            raise OpError("a gradient is needed of a value that it passes through an outer stack")
        needed = any(argument in self.shared.active for argument in op.forward_args)
        if not arrives or not (needed or op in self.shared.active):
            return
        if not op.has_backward:
            raise OpError(refusal_for(op))
        unmarked = (result for result in op.results if result.index not in op.marked)
        for value in without_gradient([*op.operands, *unmarked]):
            if value in self.shared.active:
                raise OpError(f"its backward takes and gives only tensors, and not {value.type}")
        incoming, flags = [], {}
        for index, argument in zip(op.tensor_outputs, op.backward.block.args[1:]):
            result = op.results[index]
            gradient = None if index in op.marked else self.gradients.get(result)
            if gradient is None and op.keeps_none is not None:
                incoming.append(self.emitter.unwrap(None))
            else:
                filled = Symbol(self._filled(gradient, result))
                incoming.append(self._typed(filled, argument.type).ssa)
                if op.keeps_none is not None and not (presence := self.presence(result)).always:
                    flags[incoming[-1]] = presence.flag(self.emitter)
        gradients = inline_backward(op, incoming, flags, self.emitter)
        for index, (gradient, presence) in zip(op.tensor_inputs, gradients):
            self.deposit_if(presence, op.operands[index], gradient)

    def _reverse_region(self, forward: Block, outgoing: Iterable[tuple[SSAValue, Any]]) -> None:
        for value, gradient in outgoing:
            self.deposit(value, gradient)
        self.reverse(list(forward.ops)[:-1])

    def _captured(self, forward: Block) -> list[SSAValue]:
        return [value for value in self.gradients if home_of(value) is not forward]

    def _close(self, forward: Block | None, values: Sequence[SSAValue]) -> Block:
        """A guard mirrors no block. What it needs is saved for the block around it."""
        self.emitter.insert(pir.YieldOp(values))
        if forward is None:
            without_unused(list(self.emitter.block.ops))
        else:
            finish_nested(forward, self.emitter, self.shared.top.block)
        return self.emitter.block

    def _if(self, op: pir.IfOp) -> None:
        cotangents = [self.gradients.get(result) for result in op.results]
        forwards = list(blocks_of(op))
        sides = [self.nested(Block(), Presence.when(op.condition, on)) for on in (True, False)]
        for forward, side in zip(forwards, sides):
            side._reverse_region(forward, zip(yielded(forward), cotangents))
        captured = [v for forward, side in zip(forwards, sides) for v in side._captured(forward)]
        if captured or op in self.shared.moves_gradients:
            self._branch(op.condition, sides, list(dict.fromkeys(captured)), forwards)

    def _branch(
        self,
        condition: SSAValue,
        sides: Sequence[_Sweep],
        values: Sequence[SSAValue],
        forwards: Sequence[Block],
    ) -> None:
        """Emit the `pir.if` of two finished sweeps, and take over their gradients of `values`."""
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
            blocks.append(side._close(forwards[index] if forwards else None, given))
        types = [*(value.type for value in values), *[BOOL] * len(flagged)]
        results = self.emitter.insert(pir.IfOp(condition, types, *blocks)).results
        flags = dict(zip(flagged, map(Presence.when, results[len(values) :])))
        for value, case, result in zip(values, cases, results):
            giving = (side.known for side, presence in zip(sides, case) if presence.always)
            self.deposit_if(flags.get(case) or any_of(giving), value, result)

    def _while(self, op: pir.WhileOp) -> None:
        """Loop back as often, carrying the loop values' gradients and sums for captured values."""
        forward, emitter = op.body.block, self.emitter
        carried = [argument for argument in forward.args if argument in self.shared.active]
        if not carried and op not in self.shared.moves_gradients:
            return
        zero = emitter.number(0, dtypes.int64)
        body = Block(arg_types=[zero.type, *(argument.type for argument in carried)])
        sweep = self.nested(body)

        # A loop value whose gradient may be absent on some trip gets a flag.
        certain = [result for result in op.results if self.presence(result).always]
        steady = self.shared.certainty.on_each_trip(op, certain)
        flagged = [argument for argument in carried if argument.index not in steady]
        flags = {argument: body.insert_arg(BOOL, len(body.args)) for argument in flagged}
        for argument, gradient in zip(carried, body.args[1:]):
            presence = Presence.when(flags[argument]) if argument in flags else ALWAYS
            sweep.deposit_if(presence, yielded(forward)[1 + argument.index], gradient)
        sweep._reverse_region(forward, ())
        following = [*map(sweep.materialize, carried)]
        following += [sweep.presence(argument).flag(sweep.emitter) for argument in flagged]
        initial = [self.materialize(op.results[argument.index]) for argument in carried]
        initial += [self.presence(op.results[each.index]).flag(emitter) for each in flagged]

        # A captured value has a gradient if any trip gives one. If some trips do not, a flag
        # gathers that, and else it is enough that there was a trip.
        captured = sweep._captured(forward)
        on_a_trip = [sweep.presence(value) for value in captured]
        sums = [body.insert_arg(value.type, len(body.args)) for value in captured]
        sweep.deposit_all(captured, sums)
        following += map(sweep.materialize, captured)
        initial += [self._filled(None, value) for value in captured]
        so_far = {each: body.insert_arg(BOOL, len(body.args)) for each in _uncertain(on_a_trip)}
        following += [
            (Presence.when(flag) | each).flag(sweep.emitter) for each, flag in so_far.items()
        ]
        initial += [NEVER.flag(emitter) for _ in so_far]

        with sweep.emitter.tracing():
            left = Symbol(body.args[0]) - 1
            counting = [sweep.emitter.unwrap(value) for value in (left > 0, left)]
        sweep._close(forward, [*counting, *following])
        trips = _trip_count(op)
        any_trips = emitter.call("greater_than", (trips, zero)).results[0]
        results = emitter.insert(pir.WhileOp(any_trips, [trips, *initial], body)).results
        for argument, result in zip(carried, results[1:]):
            presence = (
                Presence.when(results[flags[argument].index]) if argument in flags else ALWAYS
            )
            self.deposit_if(presence, op.operands[1 + argument.index], result)
        for value, each, total in zip(captured, on_a_trip, sums):
            flag = any_trips if each.always else results[so_far[each].index]
            self.deposit_if(Presence.when(flag), value, results[total.index])

    def _pop(self, op: pir.TuplePopOp) -> None:
        values = [op.results[index] for index in self.shared.active_slots(op)]
        presences = [*map(self.presence, values)]
        stack, positions = self.shared.gradient_stack(op, presences)
        gradients = [Symbol(self.materialize(value)) for value in values]
        typed = [
            gradient.ssa if isinstance(type_, ListType) else self._typed(gradient, type_).ssa
            for gradient, type_ in zip(gradients, held_by(stack.inlet))
        ]
        flagged = {at: presence for at, presence in zip(positions, presences) if at is not None}
        flags = [presence.flag(self.emitter) for presence in flagged.values()]
        self.emitter.insert(pir.TuplePushOp(stack.inlet, [*typed, *flags]))

    def _push(self, op: pir.TuplePushOp) -> None:
        """If the tuple was never popped, the gradient stack is empty here: it has no gradient."""
        stack, positions = self.shared.gradient_stack(op)
        values = [op.operands[1 + index] for index in self.shared.active_slots(op)]
        popped, unpopped = self.nested(Block()), self.nested(Block())
        popped._close(None, popped.emitter.insert(pir.TuplePopOp(stack.outlet)).results)
        absent = [NEVER.flag(unpopped.emitter) for _ in held_by(stack.outlet)[len(values) :]]
        unpopped._close(None, [*map(unpopped.materialize, values), *absent])
        was_popped = self.emitter.insert(pir.HasElementsOp(stack.outlet, BOOL)).answer
        blocks = popped.emitter.block, unpopped.emitter.block
        results = self.emitter.insert(pir.IfOp(was_popped, held_by(stack.outlet), *blocks)).results
        for value, at, result in zip(values, positions, results):
            flag = was_popped if at is None else results[len(values) + at]
            self.deposit_if(Presence.when(flag), value, result)


def _sum(a: Gradient, b: Gradient) -> Gradient:
    if a is None or b is None:
        return b if a is None else a
    if isinstance(a, list):
        return [*map(_sum, a, b)]
    return present_if(presence_of(a) | presence_of(b), accumulate(a, b))


def _trip_count(loop: pir.WhileOp) -> SSAValue:
    """Add a counter to the loop. A stack's emptiness would not tell nested loops' trips apart."""
    body, role = loop.body.block, role_of(loop)
    zero = Emitter.ahead_of(loop, role).number(0, dtypes.int64)
    loop.operands = [*loop.operands, zero]
    counter = body.insert_arg(zero.type, len(body.args))
    counter.name_hint = "trip"
    emitter = Emitter.ahead_of(terminator_of(body), role)
    with emitter.tracing():
        also_yield(body, emitter.unwrap(Symbol(counter) + 1))
    trips = append_result(loop, zero.type)
    trips.name_hint = "trips"
    return trips

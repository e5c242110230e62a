"""The reverse sweep. It owns accumulation and None, and mirrors each branch and loop.

A backward block first uses the values of its forward block directly, though they may be out of
its scope. Once it is complete, `saving` sees which it really needs, and carries those over.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from xdsl.ir import Attribute, Block, Operation, SSAValue

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.emitter import Emitter, Symbol
from xdsl_pir.dialects.interfaces import Differentiable
from xdsl_pir.dialects.locations import error_at
from xdsl_pir.dialects.marks import role_of
from xdsl_pir.dialects.pir.control import also_yield, terminator_of, yielded
from xdsl_pir.dialects.pir.stacks import BOOL, held_by, stack_of
from xdsl_pir.dialects.types import NONE, ArrayType, ListType, fits, is_data, tensor_meta
from xdsl_pir.dialects.walking import append_result, blocks_of, home_of
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import NotStaticError, OpError
from xdsl_pir.ops.gradients import backward_of, pull_back
from xdsl_pir.ops.value import accumulate, zeros_like

from .activity import GradientPaths, slots_of
from .layers import inline_backward, refusal_for
from .saving import finish_nested, finish_outermost

Gradient = Any
"""A `Symbol`, a list of gradients for a list of tensors, or None for zero."""


def differentiate(
    emitter: Emitter, seeds: Sequence[tuple[SSAValue, SSAValue]], sources: Sequence[SSAValue]
) -> list[SSAValue]:
    """Emit the gradient of each source, or a None value, given (value, its gradient) pairs.

    Everything in the emitter's block that stands before its position is the forward.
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
    # The holder keeps the gradients in use while unused ops are cleared away.
    holder = emitter.insert(pir.YieldOp(gradients))
    finish_outermost(
        block, forward[-1].next_op if forward else block.first_op, holder, emitter.role
    )
    gradients = list(holder.operands)
    block.erase_op(holder)
    return gradients


class _Shared:
    """What the sweeps of all blocks have in common."""

    def __init__(
        self, top: Emitter, seeds: Sequence[tuple[SSAValue, SSAValue]], sources: Sequence[SSAValue]
    ) -> None:
        self.top = top
        self.active = GradientPaths(top.block).between(sources, [value for value, _ in seeds])
        self.gradient_stacks: dict[SSAValue, pir.StackCreateOp] = {}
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

    def gradient_stack(self, op: Operation) -> pir.StackCreateOp:
        """The gradient of a stack is a stack: a pop's reverse pushes, and a push's pops."""
        stack = stack_of(op.operands[0])
        if stack not in self.gradient_stacks:
            types = [held_by(stack)[index] for index in self.active_slots(op)]
            self.gradient_stacks[stack] = self.top.insert(pir.StackCreateOp(types))
        return self.gradient_stacks[stack]


class _Sweep:
    """Reverses one block."""

    def __init__(self, shared: _Shared, emitter: Emitter) -> None:
        self.shared = shared
        self.emitter = emitter
        self.gradients: dict[SSAValue, Gradient] = {}

    def nested(self, block: Block) -> _Sweep:
        return _Sweep(self.shared, self.emitter.inside(block))

    def deposit(self, value: SSAValue, gradient: Gradient) -> None:
        if gradient is not None and value in self.shared.active:
            with self.emitter.tracing():
                total = accumulate(self.gradients.get(value), self._typed(gradient, value.type))
                self.gradients[value] = self._typed(total, value.type)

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
            return Symbol(self.emitter.call("array_add", (gradient, empty), [type_]).results[0])
        return Symbol(self.emitter.call("assign", (gradient,), [type_]).results[0])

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
            arrives = any(result in self.gradients for result in op.results)
            if arrives or op in self.shared.moves_gradients or op in self.shared.active:
                self.emitter.location = op.location
                try:
                    self._reverse_op(op, arrives)
                except (OpError, NotStaticError) as error:
                    raise error_at(op, f"cannot be differentiated: {error}") from None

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
                self.deposit_all(op.operands, self.gradients[op.combined])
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
        incoming = []
        for index, argument in zip(op.tensor_outputs, op.backward.block.args[1:]):
            result = op.results[index]
            gradient = None if index in op.marked else self.gradients.get(result)
            if gradient is None and op.keeps_none is not None:
                incoming.append(self.emitter.unwrap(None))
            else:
                filled = Symbol(self._filled(gradient, result))
                incoming.append(self._typed(filled, argument.type).ssa)
        inputs = [op.operands[index] for index in op.tensor_inputs]
        self.deposit_all(inputs, inline_backward(op, incoming, self.emitter))

    def _reverse_region(self, forward: Block, outgoing: Iterable[tuple[SSAValue, Any]]) -> None:
        for value, gradient in outgoing:
            self.deposit_all([value], [gradient])
        self.reverse(list(forward.ops)[:-1])

    def _captured(self, forward: Block) -> list[SSAValue]:
        return [value for value in self.gradients if home_of(value) is not forward]

    def _close(self, forward: Block, values: Sequence[SSAValue]) -> Block:
        self.emitter.insert(pir.YieldOp(values))
        finish_nested(forward, self.emitter, self.shared.top.block)
        return self.emitter.block

    def _if(self, op: pir.IfOp) -> None:
        cotangents = [self.gradients.get(result) for result in op.results]
        branches = [(forward, self.nested(Block())) for forward in blocks_of(op)]
        for forward, sweep in branches:
            sweep._reverse_region(forward, zip(yielded(forward), cotangents))
        captured = list(dict.fromkeys(v for f, sweep in branches for v in sweep._captured(f)))
        if captured or op in self.shared.moves_gradients:
            blocks = [s._close(f, [s.materialize(v) for v in captured]) for f, s in branches]
            types = [value.type for value in captured]
            mirror = self.emitter.insert(pir.IfOp(op.condition, types, *blocks))
            self.deposit_all(captured, mirror.results)

    def _while(self, op: pir.WhileOp) -> None:
        """Loop back as often, carrying the loop values' gradients and sums for captured values."""
        forward, emitter = op.body.block, self.emitter
        carried = [argument for argument in forward.args if argument in self.shared.active]
        if not carried and op not in self.shared.moves_gradients:
            return
        zero = emitter.number(0, dtypes.int64)
        body = Block(arg_types=[zero.type, *(argument.type for argument in carried)])
        sweep = self.nested(body)
        following = [yielded(forward)[1 + argument.index] for argument in carried]
        sweep._reverse_region(forward, zip(following, body.args[1:]))
        captured = sweep._captured(forward)
        for value in captured:
            sweep.deposit_all([value], [body.insert_arg(value.type, len(body.args))])
        with sweep.emitter.tracing():
            left = Symbol(body.args[0]) - 1
            counting = [sweep.emitter.unwrap(value) for value in (left > 0, left)]
        sweep._close(forward, [*counting, *map(sweep.materialize, (*carried, *captured))])

        trips = _trip_count(op)
        initial = [self.materialize(op.results[argument.index]) for argument in carried]
        initial += [self._filled(None, value) for value in captured]
        any_trips = emitter.call("greater_than", (trips, zero)).results[0]
        mirror = emitter.insert(pir.WhileOp(any_trips, [trips, *initial], body))
        starts = [op.operands[1 + argument.index] for argument in carried]
        self.deposit_all([*starts, *captured], mirror.results[1:])

    def _pop(self, op: pir.TuplePopOp) -> None:
        slots, stack = self.shared.active_slots(op), self.shared.gradient_stack(op)
        gradients = [Symbol(self.materialize(op.results[index])) for index in slots]
        typed = [
            gradient.ssa if isinstance(type_, ListType) else self._typed(gradient, type_).ssa
            for gradient, type_ in zip(gradients, held_by(stack.inlet))
        ]
        self.emitter.insert(pir.TuplePushOp(stack.inlet, typed))

    def _push(self, op: pir.TuplePushOp) -> None:
        """If the tuple was never popped, the gradient stack is empty here: its gradient is zero."""
        stack = self.shared.gradient_stack(op)
        values = [op.operands[1 + index] for index in self.shared.active_slots(op)]
        popped, unpopped = self.nested(Block()), self.nested(Block())
        popped.emitter.insert(
            pir.YieldOp(popped.emitter.insert(pir.TuplePopOp(stack.outlet)).results)
        )
        unpopped.emitter.insert(pir.YieldOp([unpopped.materialize(value) for value in values]))
        was_popped = self.emitter.insert(pir.HasElementsOp(stack.outlet, BOOL)).answer
        blocks = popped.emitter.block, unpopped.emitter.block
        choice = self.emitter.insert(pir.IfOp(was_popped, held_by(stack.outlet), *blocks))
        self.deposit_all(values, choice.results)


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

"""Replaces our stacks by tensors that grow, so that a gradient is in MLIR's dialects alone.

```mlir
%s, %in, %out = pir.stack_create        %tape = tensor.empty(%c0) : tensor<?xf64>
scf.for ... {                      =>   scf.for ... iter_args(%height = %c0, %t = %tape) {
  pir.tuple_push %in[%x] : f64            %room = scf.if %is_full ...
                                          %next = tensor.insert %x into %room[%height]
```
A stack becomes its height and a tape for each slot. Each loop or branch that changes those carries
them. A full tape doubles, so a push takes constant time on average once it is bufferized in place.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import islice

from xdsl.context import Context
from xdsl.dialects import arith, builtin, func, scf
from xdsl.dialects.builtin import DYNAMIC_INDEX, ModuleOp, TensorType
from xdsl.ir import Attribute, Block, Operation, SSAValue
from xdsl.passes import ModulePass

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.calls import references_to
from xdsl_pir.dialects.effects import without_unused
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.interfaces import Runs, flow_of
from xdsl_pir.dialects.locations import error_at
from xdsl_pir.dialects.marks import role_of
from xdsl_pir.dialects.pir.stacks import held_by, stack_of
from xdsl_pir.dialects.types import HandleType, StackType, is_none
from xdsl_pir.dialects.walking import append_result, blocks_of, discard, replace_op, terminator_of
from xdsl_pir.ops.errors import OpError

from ..eager_deletion import remove_frees
from ..entry import FunctionEntry
from .building import (
    INDEX,
    BuildHere,
    Size,
    Window,
    element_of,
    static_shape,
    tensor_type,
    window_at,
)

_FIRST_ROWS = 4
_ELEMENTS = (
    builtin.AnyFloat | builtin.IntegerType | builtin.IndexType | builtin.ComplexType
) | builtin.VectorType

State = list[SSAValue]
"""A stack's height, and then for each tape the tape, or its top and the tape if it is ragged."""


@dataclass(frozen=True)
class LowerStacks(ModulePass):
    name = "lower-stacks"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        lower_stacks(op)


def lower_stacks(root: Operation) -> None:
    for op in root.walk():
        if isinstance(op, pir.PyLayerOp):
            raise error_at(op, "its stack cannot be lowered; run inline-pylayer first")
    for op in [root] if isinstance(root, func.FuncOp) else root.walk():
        if isinstance(op, func.FuncOp | ModuleOp) and len(op.body.blocks) == 1 and _handles(op):
            remove_frees(op)
            _lower_body(op)
    for op in root.walk():
        if _acts_on_stack(op):
            raise error_at(op, "cannot be lowered: it must stand in a function of one block")
    without_unused([op for op in root.walk() if isinstance(op, pir.NoneOp)])


def _acts_on_stack(op: Operation) -> bool:
    return any(isinstance(type_, HandleType) for type_ in (*op.operand_types, *op.result_types))


def _handles(op: Operation) -> list[Operation]:
    """The ops in it that act on a stack, but for those of a nested function or module."""
    inner = (child for block in blocks_of(op) for child in block.ops)
    return [
        found
        for child in inner
        if not isinstance(child, func.FuncOp | ModuleOp)
        for found in ([child] if _acts_on_stack(child) else []) + _handles(child)
    ]


def _lower_body(op: func.FuncOp | ModuleOp) -> None:
    """A stack that is an argument or a result of a function becomes several: NAME.0, NAME.1, ..."""
    block, old, states = op.body.block, _handles(op), dict[SSAValue, State]()
    ports = (
        (*op.function_type.inputs, *op.function_type.outputs) if isinstance(op, func.FuncOp) else ()
    )
    if not (isinstance(op, func.FuncOp) and any(isinstance(x, StackType) for x in ports)):
        _lower_block(block, states)
        return _erase(old)
    if references_to(op):
        raise error_at(op, "cannot be lowered: it is called, and takes or gives a stack")
    entry = FunctionEntry(op)
    inputs, outputs = (
        {name: x for name, x in side.items() if isinstance(x.type, StackType)}
        for side in (entry.inputs(), entry.outputs())
    )
    for name, stack in inputs.items():
        types = enumerate(_state_types(held_by(stack)))
        states[stack] = [entry.add_input(f"{name}.{n}", x, entry.emitter()) for n, x in types]
    entry.drop_outputs(outputs)
    _lower_block(block, states)
    for name, stack in outputs.items():
        for number, part in enumerate(states[stack_of(stack)]):
            entry.add_output(f"{name}.{number}", part)
    _erase([each for each in old if each is not entry.returns])
    return entry.drop_inputs(inputs.values())


def _erase(ops: Sequence[Operation]) -> None:
    for op in reversed(ops):
        if op.parent is not None:
            discard(op)


def _leaves(types: Sequence[Attribute]) -> Iterator[Attribute]:
    """What goes on a tape each. None needs none; a stack that is saved is its state."""
    for type_ in types:
        if isinstance(type_, StackType):
            yield from _leaves(_state_types(type_.types))
        elif _is_ragged(type_):
            yield from [*[INDEX] * type_.get_shape().count(DYNAMIC_INDEX), type_]  # type: ignore[attr-defined]
        elif isinstance(type_, TensorType | _ELEMENTS):
            yield type_
        elif not is_none(type_):
            raise OpError(f"no tensor can hold {type_}")


def _is_ragged(type_: Attribute) -> bool:
    """Its elements go on a flat tape with a top of its own, and its sizes on other tapes."""
    return isinstance(type_, TensorType) and DYNAMIC_INDEX in type_.get_shape()


def _state_types(held: Sequence[Attribute]) -> list[Attribute]:
    types: list[Attribute] = [INDEX]
    for leaf in _leaves(held):
        is_static = isinstance(leaf, TensorType) and not _is_ragged(leaf)
        row = leaf.get_shape() if is_static else ()  # type: ignore[attr-defined]
        element = element_of(leaf) if isinstance(leaf, TensorType) else leaf
        types += [*[INDEX] * _is_ragged(leaf), TensorType(element, [DYNAMIC_INDEX, *row])]
    return types


def _lower_block(block: Block, states: dict[SSAValue, State]) -> None:
    """`states` has each stack that is in scope, and follows the block's pushes and pops."""
    for op in list(block.ops):
        try:
            if _acts_on_stack(op):
                _lower_op(op, states, BuildHere(Emitter.ahead_of(op, role_of(op))))
            elif op.regions and not isinstance(op, func.FuncOp | ModuleOp):
                _carry(op, states)
        except OpError as error:
            raise error_at(op, f"cannot be lowered: {error}") from None


def _lower_op(op: Operation, states: dict[SSAValue, State], build: BuildHere) -> None:
    match op:
        case pir.StackCreateOp() if op.source is not None:
            states[op.stack] = states[stack_of(op.source)]
        case pir.StackCreateOp():
            zero, rows = build.index(0), _first_rows(build)
            states[op.stack] = [
                build.empty(x.element_type, [rows, *x.get_shape()[1:]])
                if isinstance(x, TensorType)
                else zero
                for x in _state_types(held_by(op.stack))
            ]
        case pir.TuplePushOp():
            slots = zip(op.values, held_by(op.inlet))
            leaves = [x for value, slot in slots for x in _taken_apart(value, slot, states, build)]
            states[stack_of(op.inlet)] = _pushed(states[stack_of(op.inlet)], leaves, build)
        case pir.TuplePopOp():
            stack = stack_of(op.outlet)
            states[stack], leaves = _popped(states[stack], held_by(op.outlet), build)
            for result in op.results:
                if isinstance(result.type, StackType):
                    states[result] = [*islice(leaves, len(_state_types(result.type.types)))]
                else:
                    value = build.emitter.unwrap(None) if is_none(result.type) else next(leaves)
                    value.name_hint = result.name_hint
                    result.replace_all_uses_with(build.cast(value, result.type))
        case pir.HasElementsOp():
            height = states[stack_of(op.handle)][0]
            answer = build(arith.CmpiOp(height, build.index(0), "sgt"))
            is_tensor = isinstance(op.answer.type, TensorType)
            replace_op(op, [build.splat(answer, static_shape(op.answer)) if is_tensor else answer])
        case _:
            raise OpError("it passes a stack on")


def _first_rows(build: BuildHere) -> SSAValue:
    """A number that nothing folds. Given a constant, MLIR's `canonicalize` would take a tape's
    first size for that in every trip of a loop."""
    test, body = Block(arg_types=[INDEX]), Block(arg_types=[INDEX])
    rows = build.index(_FIRST_ROWS)
    test.add_ops(
        [less := arith.CmpiOp(test.args[0], rows, "slt"), scf.ConditionOp(less, *test.args)]
    )
    body.add_ops([more := arith.AddiOp(body.args[0], rows), scf.YieldOp(more)])
    return build(scf.WhileOp([build.index(0)], [INDEX], [test], [body]))


def _taken_apart(
    value: SSAValue, slot: Attribute, states: dict[SSAValue, State], build: BuildHere
) -> list[SSAValue]:
    """A value for each of the slot's `_leaves`."""
    if isinstance(slot, StackType):
        parts = states[stack_of(value)]
        return [leaf for part in parts for leaf in _taken_apart(part, part.type, states, build)]
    if is_none(slot):
        return []
    value = build.cast(value, slot)
    sizes = build.sizes(value) if _is_ragged(slot) else ()
    return [*(size for size in sizes if not isinstance(size, int)), value]


def _pushed(state: State, leaves: Sequence[SSAValue], build: BuildHere) -> State:
    height, parts = state[0], iter(state[1:])
    following = [higher := build.index(build.plus(height, 1))]
    for leaf in leaves:
        if _is_ragged(leaf.type):
            top, length = next(parts), reduce(build.times, build.sizes(leaf))
            tape = _with_room(next(parts), end := build.index(build.plus(top, length)), build)
            flat = build.reshape(leaf, [length])
            following += [end, build.insert_slice(flat, tape, window_at([top], [length]))]
        elif isinstance(leaf.type, TensorType) and static_shape(leaf):
            tape = _with_room(next(parts), higher, build)
            following.append(build.insert_slice(leaf, tape, _row(height, leaf.type)))
        else:
            number = build.extract(leaf, ()) if isinstance(leaf.type, TensorType) else leaf
            following.append(build.insert(number, _with_room(next(parts), higher, build), [height]))
    return following


def _row(at: SSAValue, type_: TensorType[Attribute]) -> Window:
    return window_at([at, *[0] * type_.get_num_dims()], [1, *type_.get_shape()])


def _with_room(tape: SSAValue, rows: SSAValue, build: BuildHere) -> SSAValue:
    length, *row = sizes = build.sizes(tape)

    def grown(inner: BuildHere) -> list[SSAValue]:
        larger = inner.empty(element_of(tape.type), [inner.times(rows, 2), *row])
        return [inner.insert_slice(tape, larger, window_at([0] * len(sizes), sizes))]

    is_full = build(arith.CmpiOp(rows, build.index(length), "sgt"))
    return build.branch(is_full, grown, lambda _: [tape])[0]  # type: ignore[arg-type]


def _popped(
    state: State, held: Sequence[Attribute], build: BuildHere
) -> tuple[State, Iterator[SSAValue]]:
    """Gives the values too, without the sizes of the ragged ones."""
    height = build(arith.SubiOp(state[0], build.index(1)))
    following, values, parts = [height], list[SSAValue](), iter(state[1:])
    for leaf in _leaves(held):
        if not isinstance(leaf, TensorType):
            values.append(build.extract(tape := next(parts), [height]))
        elif _is_ragged(leaf):
            shape = reversed(leaf.get_shape())
            sizes: list[Size] = [values.pop() if n == DYNAMIC_INDEX else n for n in shape][::-1]
            length = build.index(reduce(build.times, sizes))
            following.append(top := build(arith.SubiOp(next(parts), length)))
            flat_type = tensor_type(leaf.element_type, [length])
            flat = build.extract_slice(tape := next(parts), window_at([top], [length]), flat_type)
            values.append(build.reshape(_copied(flat, build), sizes))
        elif leaf.get_shape():
            row = build.extract_slice(tape := next(parts), _row(height, leaf), leaf)
            values.append(_copied(row, build))
        else:
            values.append(build.splat(build.extract(tape := next(parts), [height]), ()))
        following.append(tape)
    return following, iter(values)


def _copied(part: SSAValue, build: BuildHere) -> SSAValue:
    """A slice is bufferized as a view. Were it written to, the whole tape would be copied."""
    sizes = build.sizes(part)
    fresh = build.empty(element_of(part.type), sizes)
    return build.insert_slice(part, fresh, window_at([0] * len(sizes), sizes))


def _carry(op: Operation, states: dict[SSAValue, State]) -> None:
    """Pass the parts of the states that its regions change into them, and out again."""
    changed: dict[tuple[SSAValue, int], None] = {}
    for user in _handles(op):
        if isinstance(user, pir.TuplePushOp | pir.TuplePopOp):
            stack, writes = stack_of(user.operands[0]), isinstance(user, pir.TuplePushOp)
            parts = enumerate(states.get(stack, ()))
            changed |= {(stack, at): None for at, part in parts if writes or part.type == INDEX}
    if changed and isinstance(op, scf.IfOp) and not op.false_region.blocks:
        op.false_region.add_block(Block([scf.YieldOp()]))
    flow = flow_of(op)
    if changed and (flow is None or flow.runs is Runs.EACH_ONCE):
        raise OpError("it changes an outer stack, but is no known loop or branch")
    is_loop = flow is not None and flow.runs is Runs.REPEATEDLY
    initial = [states[stack][at] for stack, at in changed]
    if is_loop:
        op.operands = [*op.operands, *initial]
    for block in blocks_of(op):
        inner = dict(states)
        if is_loop:
            _assign(inner, changed, [block.insert_arg(x.type, len(block.args)) for x in initial])
        _lower_block(block, inner)
        if changed:
            end = terminator_of(block)
            end.operands = [*end.operands, *(inner[stack][at] for stack, at in changed)]
    _assign(states, changed, [append_result(op, part.type) for part in initial])


def _assign(
    states: dict[SSAValue, State], places: dict[tuple[SSAValue, int], None], parts: State
) -> None:
    for (stack, at), part in zip(places, parts):
        states[stack] = [*states[stack][:at], part, *states[stack][at + 1 :]]

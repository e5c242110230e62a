"""For `native-primitives`: a recurrent layer as a loop, where its steps cannot be unrolled."""

from typing import cast

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Region

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.ops.families.recurrent import Recurrence, State, Step, layers_of_cells
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib.primitives import integer
from xdsl_pir.ops.symbolic import is_symbolic
from xdsl_pir.ops.value import Value, evaluating, evaluator

from ..autodiff.backward import differentiate
from ..autodiff.choice import backward_emitter
from .rewrites import rewrites

_MOST_UNROLLED_CELLS = 256


@rewrites("rnn")
def _rnn(
    result: object,
    x: Value,
    pre_state: list[Value],
    weight_list: list[Value],
    sequence_length: Value | None,
    how: Recurrence,
    key: Value | None,
) -> tuple[Value, Value, State, Value] | None:
    if _can_unroll(x, how):
        return None
    return layers_of_cells(x, pre_state, weight_list, sequence_length, how, key, _looped)


@rewrites("rnn_grad")
def _rnn_grad(
    result: object,
    x: Value,
    pre_state: list[Value],
    weight_list: list[Value],
    sequence_length: Value | None,
    *,
    reserve: Value,
    out_grad: Value,
    state_grad: list[Value],
    how: Recurrence,
) -> tuple[Value, list[Value], list[Value]] | None:
    """The loops are built again in a block of their own, and differentiated there."""
    if _can_unroll(x, how):
        return None
    emitter, sources = cast(Emitter, evaluator.get()), [x, *pre_state, *weight_list]
    given = [*sources, out_grad, *state_grad, reserve if how.draws else None, sequence_length]
    operands = [*map(emitter.unwrap, given)]
    ModuleOp(Region(block := Block(arg_types=[value.type for value in operands])))
    with evaluating(inner := emitter.inside(block)):
        x, *rest, key, lengths = map(inner.wrap, block.args)
        states, weights = rest[: len(pre_state)], rest[len(pre_state) : len(sources) - 1]
        out, _, last, _ = layers_of_cells(x, states, weights, lengths, how, key, _looped)
    seeds = [*zip(map(inner.unwrap, (out, *last)), block.args[len(sources) :])]
    found = differentiate(backward_emitter(inner), seeds, block.args[: len(sources)])
    inner.insert(pir.YieldOp([each.value for each in found]))
    first, *others = map(emitter.wrap, emitter.copy(block, operands))
    return first, others[: len(pre_state)], others[len(pre_state) :]


def _can_unroll(x: Value, how: Recurrence) -> bool:
    cells = x.dims[0] * how.num_layers * how.directions
    return not is_symbolic(cells) and cells <= _MOST_UNROLLED_CELLS


def _looped(step: Step, xs: Value, state: State, backwards: bool) -> tuple[Value, State]:
    """The loop carries the count of trips, the outputs so far, and the state."""
    emitter, count = cast(Emitter, evaluator.get()), xs.dims[0]
    starts = [integer(0), op.full((count, *state[0].dims), 0, xs.dtype), *state]
    condition, *operands = map(emitter.unwrap, (integer(count) > 0, *starts))
    body = Block(arg_types=[value.type for value in operands])
    with evaluating(inner := emitter.inside(body)):
        trip, outputs, *state = map(inner.wrap, body.args)
        number = integer(count - 1) - trip if backwards else trip
        bounds = (number,), (number + 1,)
        output, state = step(number, op.slice(xs, (0,), *bounds, (), (0,)), state)
        outputs = op.set_value_with_tensor(outputs, output, *bounds, (1,), (0,), (0,), ())
        following = trip + 1 < count, trip + 1, outputs, *state
        inner.insert(pir.YieldOp([*map(inner.unwrap, following)]))
    loop = emitter.insert(pir.WhileOp(condition, operands, body))
    _, outputs, *state = map(emitter.wrap, loop.results)
    return outputs, state

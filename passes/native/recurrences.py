"""For `native-primitives`: a recurrent layer as a loop, where its steps cannot be unrolled."""

from typing import cast

from xdsl.ir import Block

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.ops.families.recurrent import Recurrence, State, Step, layers_of_cells
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib.primitives import integer
from xdsl_pir.ops.symbolic import is_symbolic
from xdsl_pir.ops.value import Value, evaluating, evaluator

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
    cells = x.dims[0] * how.num_layers * how.directions
    if not is_symbolic(cells) and cells <= _MOST_UNROLLED_CELLS:
        return None
    return layers_of_cells(x, pre_state, weight_list, sequence_length, how, key, _looped)


def _looped(step: Step, xs: Value, state: State, backwards: bool) -> tuple[Value, State]:
    """The loop carries the count of trips, the outputs so far, and the state."""
    emitter, count = cast(Emitter, evaluator.get()), xs.dims[0]
    starts = [integer(0), op.full((count, *state[0].dims), 0, xs.dtype), *state]
    condition, *operands = map(emitter.unwrap, (integer(count) > 0, *starts))
    body = Block(arg_types=[value.type for value in operands])
    with evaluating(inner := emitter.inside(body)):
        trip, outputs, *state = map(inner.wrap, body.args)
        number = op.reshape(integer(count - 1) - trip if backwards else trip, (1,))
        output, state = step(number, op.reshape(op.index_select(xs, number, 0), xs.dims[1:]), state)
        outputs = op.scatter_rows(outputs, number, op.unsqueeze(output, (0,)), "assign")
        following = trip + 1 < count, trip + 1, outputs, *state
        inner.insert(pir.YieldOp([*map(inner.unwrap, following)]))
    loop = emitter.insert(pir.WhileOp(condition, operands, body))
    _, outputs, *state = map(emitter.wrap, loop.results)
    return outputs, state

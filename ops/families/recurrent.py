"""Recurrent layers. The definition unrolls the steps, so it needs to know their number."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from .. import dtypes
from ..errors import OpError
from ..generated import api as op
from ..gradients import through_decomposition
from ..inference import metas_of
from ..lib.checks import require_choice, require_rank, sizes_agree
from ..lib.network import in_float32, select, static
from ..lib.sizes import converted
from ..meta import DYNAMIC, Meta, Shape, TensorMeta
from ..registry import composite, gradient, lookup, type_rule
from ..value import Size, Value, constant

State = list[Value]
"""The hidden state, and for an LSTM the cell state."""
Cell = Callable[[Value, Value, State], State]
"""From the projections of the input and of the hidden state, and the state, to the next state."""


def _lstm(from_input: Value, from_hidden: Value, state: State) -> State:
    enter, forget, candidate, leave = op.split_with_num(from_input + from_hidden, 4, 1)
    cell = op.sigmoid(forget) * state[1] + op.sigmoid(enter) * op.tanh(candidate)
    return [op.sigmoid(leave) * op.tanh(cell), cell]


def _gru(from_input: Value, from_hidden: Value, state: State) -> State:
    x, h = op.split_with_num(from_input, 3, 1), op.split_with_num(from_hidden, 3, 1)
    reset, update = op.sigmoid(x[0] + h[0]), op.sigmoid(x[1] + h[1])
    candidate = op.tanh(x[2] + reset * h[2])
    return [candidate + update * (state[0] - candidate)]


_CELLS: dict[str, tuple[Cell, int, int]] = {
    "LSTM": (_lstm, 4, 2),
    "GRU": (_gru, 3, 1),
    "RNN_TANH": (lambda x, h, _: [op.tanh(x + h)], 1, 1),
    "RNN_RELU": (lambda x, h, _: [op.relu(x + h)], 1, 1),
}
"""Each mode's cell, with its number of gates and of states."""


class Recurrence(NamedTuple):
    """The attributes of `rnn`."""

    dropout_prob: float
    is_bidirec: bool
    input_size: int
    hidden_size: int
    num_layers: int
    mode: str
    seed: int
    is_test: bool

    @property
    def directions(self) -> int:
        return 2 if self.is_bidirec else 1

    @property
    def draws(self) -> bool:
        return self.dropout_prob != 0 and self.num_layers > 1 and not self.is_test


def _require(name: str, given: list[TensorMeta], shapes: list[Shape], x: TensorMeta) -> None:
    if len(given) != len(shapes):
        raise OpError(f"'{name}' must have {len(shapes)} tensors, not {len(given)}")
    for index, (meta, shape) in enumerate(zip(given, shapes)):
        if meta.dtype != x.dtype or not (meta.dims is None or sizes_agree(meta.dims, shape)):
            raise OpError(f"'{name}[{index}]' must be {TensorMeta(shape, x.dtype)}, not {meta}")


Step = Callable[[Size, Value, State], tuple[Value, State]]
"""From a step's number, its projected input and the state, to its output and the next state."""
Scan = Callable[[Step, Value, State, bool], tuple[Value, State]]
"""Takes all steps along the first axis, from the last if told so, and stacks their outputs."""


# fmt: off
@type_rule("rnn")
def rnn_type(
    x: TensorMeta, pre_state: list[TensorMeta], weight_list: list[TensorMeta],
    sequence_length: TensorMeta | None, how: Recurrence,
) -> tuple[Meta, ...]:
    require_choice("mode", how.mode, _CELLS)
    num_layers, input_size, hidden_size = how.num_layers, how.input_size, how.hidden_size
    x = TensorMeta((DYNAMIC,) * 3, x.dtype) if x.dims is None else x
    require_rank("x", x, 3)
    if num_layers < 1 or x.shape[2] not in (input_size, DYNAMIC):
        raise OpError(f"{x} does not suit {num_layers} layers with an input size of {input_size}")
    lengths = None if sequence_length is None else sequence_length.dims
    if lengths is not None and not sizes_agree(lengths, x.shape[1:2]):
        raise OpError(f"'sequence_length' must have one length a sample, not be {sequence_length}")
    (_, gates, states), directions = _CELLS[how.mode], how.directions
    cells, rows, width = num_layers * directions, gates * hidden_size, directions * hidden_size
    inputs = [input_size] * directions + [width] * (cells - directions)
    shapes: list[tuple[int, ...]] = [(rows, n) for size in inputs for n in (size, hidden_size)]
    if len(weight_list) != len(shapes):
        shapes += [(rows,)] * len(shapes)
    _require("weight_list", weight_list, shapes, x)
    _require("pre_state", pre_state, [(cells, x.shape[1], hidden_size)] * states, x)
    reserve = TensorMeta(() if how.draws else (0,), dtypes.int64)
    out = TensorMeta((*x.shape[:2], width), x.dtype)
    return out, TensorMeta((0,), dtypes.uint8), list(pre_state), reserve


@composite("rnn")
@in_float32
def rnn(
    x: Value, pre_state: list[Value], weight_list: list[Value], sequence_length: Value | None,
    how: Recurrence, key: Value | None,
) -> tuple[Value, Value, State, Value]:
    """The weights of all cells, two each, come before their biases. `reserve` keeps the key."""
    rnn_type(*metas_of([x, pre_state, weight_list, sequence_length]), how=how)
    static([x.extent(0)])
    return layers_of_cells(x, pre_state, weight_list, sequence_length, how, key, _unrolled)


def layers_of_cells(
    x: Value, pre_state: list[Value], weight_list: list[Value], sequence_length: Value | None,
    how: Recurrence, key: Value | None, scan: Scan,
) -> tuple[Value, Value, State, Value]:
    cells, hidden_size = how.num_layers * how.directions, how.hidden_size
    if not how.draws:
        key = None
    elif how.seed:
        key = constant(how.seed, dtypes.int64)
    elif key is None:
        raise OpError("rnn with dropout in training needs a key")
    lengths = None if sequence_length is None else op.unsqueeze(sequence_length, (1,))
    initial = [op.unbind(op.reshape(s, (cells, s.extent(1), hidden_size)), 0) for s in pre_state]
    finals: list[State] = []
    for layer in range(how.num_layers):
        if layer and key is not None:
            x, _ = op.dropout(x, None, key + layer, how.dropout_prob, False, "upscale_in_train")
        halves = []
        for direction in range(how.directions):
            at = layer * how.directions + direction
            weights = weight_list[2 * at : 2 * at + 2] + weight_list[2 * (cells + at) :][:2]
            projected = op.matmul(x, weights[0], False, True)
            projected = projected + weights[2] if weights[2:] else projected
            step = partial(_step, _CELLS[how.mode][0], weights[1::2], lengths)
            out, state = scan(step, projected, [each[at] for each in initial], bool(direction))
            halves.append(out)
            finals.append(state)
        x = op.concat(halves, 2) if how.is_bidirec else halves[0]
    reserve = op.full((0,), 0, dtypes.int64) if key is None else op.assign(key)
    states = [op.stack(list(parts), 0) for parts in zip(*finals)]
    return x, op.full((0,), 0, dtypes.uint8), states, reserve


@gradient("rnn", "x", "pre_state", "weight_list")
def rnn_grad(
    x: Value, pre_state: list[Value], weight_list: list[Value], sequence_length: Value | None,
    reserve: Value, out_grad: Value, state_grad: list[Value], how: Recurrence,
) -> list[Value | list[Value]]:
    args = x, pre_state, weight_list, sequence_length, None, reserve, *how
    cotangents, wanted = (out_grad, None, state_grad, None), (True, True, True, False, False, False)
    return through_decomposition(lookup("rnn"), args, cotangents, wanted)[:3]
# fmt: on


def _step(
    cell: Cell, weights: list[Value], lengths: Value | None, number: Size, x: Value, state: State
) -> tuple[Value, State]:
    """Past its length, a sample keeps its state and gives zeros."""
    hidden = op.matmul(state[0], weights[0], False, True)
    following = cell(x, hidden + weights[1] if weights[1:] else hidden, state)
    if lengths is None:
        return following[0], following
    running = lengths > (converted(number, lengths.dtype) if isinstance(number, Value) else number)
    state = [op.where(running, new, old) for new, old in zip(following, state)]
    return select(running, following[0], 0), state


def _unrolled(step: Step, xs: Value, state: State, backwards: bool) -> tuple[Value, State]:
    if not (order := range(xs.dims[0])):
        return op.full((0, *state[0].extents()), 0, xs.dtype), state
    inputs, outputs = op.unbind(xs, 0), {}
    for number in reversed(order) if backwards else order:
        outputs[number], state = step(number, inputs[number], state)
    return op.stack([outputs[number] for number in order], 0), state

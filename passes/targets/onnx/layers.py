"""Recurrent layers, on ONNX's own ops for them."""

from typing import Any

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.families.recurrent import Recurrence, State
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib.primitives import meta_of, reshaped
from xdsl_pir.ops.lib.sizes import converted
from xdsl_pir.ops.meta import TensorMeta
from xdsl_pir.ops.value import Value

from .primitives import nodes
from .whole_ops import Metas, Results, rule

_CELLS: dict[str, tuple[str, tuple[int, ...], dict[str, Any]]] = {
    "LSTM": ("LSTM", (0, 3, 1, 2), {}),
    "GRU": ("GRU", (1, 0, 2), {"linear_before_reset": 1}),
    "RNN_TANH": ("RNN", (0,), {}),
    "RNN_RELU": ("RNN", (0,), {"activations": ["Relu"]}),
}
"""For each mode: ONNX's op, which of Paddle's gates it takes in which order, and its attributes."""


@rule("rnn", float32=True)
def _rnn(
    out: Metas,
    x: Value,
    states: State,
    weights: list[Value],
    lengths: Value | None,
    rnn: Recurrence,
) -> Results:
    if rnn.draws or 0 in x.dims:
        return None
    kind, gates, how = _CELLS[rnn.mode]
    ways, hidden_size, num_layers = rnn.directions, rnn.hidden_size, rnn.num_layers
    how = {name: given * ways if name == "activations" else given for name, given in how.items()}
    how |= {"hidden_size": hidden_size, "direction": "bidirectional" if ways > 1 else "forward"}
    lengths = None if lengths is None else converted(lengths, dtypes.int32)

    def stacked(first: int) -> Value:
        each = (op.split_with_num(w, len(gates), 0) for w in weights[first::2][:ways])
        return op.stack([op.concat([parts[gate] for gate in gates], 0) for parts in each], 0)

    finals = []
    for first in range(0, num_layers * ways, ways):
        at, biases = 2 * first, 2 * (first + num_layers * ways)
        bias = op.concat([stacked(biases), stacked(biases + 1)], 1) if weights[biases:] else None
        initial = [op.slice(s, (0,), (first,), (first + ways,)) for s in states]
        steps = TensorMeta((x.dims[0], ways, x.dims[1], hidden_size), x.dtype)
        inputs = [x, stacked(at), stacked(at + 1), bias, lengths, *initial]
        y, *final = nodes(kind, inputs, [steps, *map(meta_of, initial)], **how)
        x = reshaped(op.transpose(y, (0, 2, 1, 3)), (*x.extents()[:2], ways * hidden_size))
        if lengths is not None:  # ONNX gives a sample of no steps a state of zeros.
            has_steps = op.unsqueeze(lengths > 0, (1,))
            final = [op.where(has_steps, new, old) for new, old in zip(final, initial)]
        finals.append(final)
    last = [op.concat(list(parts), 0) for parts in zip(*finals)]
    return x, op.full((0,), 0, dtypes.uint8), last, op.full((0,), 0, dtypes.int64)

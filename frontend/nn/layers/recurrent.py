"""Recurrent layers, and their cells."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar

from xdsl_pir.ops.errors import OpError

from ... import _C_ops
from ..._lacking import refuse_options
from ...autograd.functional import as_list
from ...core import nest
from ...core.draws import next_key
from ...core.tensor import Tensor
from ...tensor._arguments import Name
from ..initializer import Uniform
from ..layer import Layer
from ..parameter import AttrLike
from .containers import LayerList

_States = Tensor | Sequence[Tensor]
"""The hidden state, and for an LSTM the cell's too."""
_WEIGHTS = ("weight_ih", "weight_hh", "bias_ih", "bias_hh")


def _run(
    cells: list[_Cell],
    inputs: Tensor,
    states: _States | None,
    lengths: Tensor | None = None,
    directions: int = 1,
    dropout: float = 0.0,
) -> tuple[Tensor, list[Tensor]]:
    """On a time-major sequence. Each state has a row for each cell."""
    first = cells[0]
    if states is None:
        shape = [len(cells), inputs.shape[1], first.hidden_size]
        states = [_C_ops.full(shape, 0, inputs.dtype)] * (2 if first._mode == "LSTM" else 1)
    weights = [weight for cell in cells for weight in (cell.weight_ih, cell.weight_hh)]
    for cell in cells:
        for bias in (cell.bias_ih, cell.bias_hh):
            weights.append(
                _C_ops.full(cell.weight_ih.shape[:1], 0, inputs.dtype) if bias is None else bias
            )
    layers = len(cells) // directions
    key = next_key() if dropout and layers > 1 else None
    out, _, final, _ = _C_ops.rnn(
        inputs,
        as_list(states),
        weights,
        lengths,
        None,
        key,
        dropout,
        directions == 2,
        first.input_size,
        first.hidden_size,
        layers,
        first._mode,
    )
    return out, final


def _packed(states: list[Tensor]) -> _States:
    return states[0] if len(states) == 1 else tuple(states)


class _Cell(Layer):
    _mode: str
    _gates: ClassVar[int]

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        weight_ih_attr: AttrLike = None,
        weight_hh_attr: AttrLike = None,
        bias_ih_attr: AttrLike = None,
        bias_hh_attr: AttrLike = None,
        name: Name = None,
    ) -> None:
        super().__init__()
        self.input_size, self.hidden_size = input_size, hidden_size
        rows, usual = self._gates * hidden_size, Uniform(-(hidden_size**-0.5), hidden_size**-0.5)
        shapes = ([rows, input_size], [rows, hidden_size], [rows], [rows])
        attrs = (weight_ih_attr, weight_hh_attr, bias_ih_attr, bias_hh_attr)
        for key, shape, attr in zip(_WEIGHTS, shapes, attrs):
            self.add_parameter(
                key, self.create_parameter(shape, attr, None, len(shape) == 1, usual)
            )

    def forward(self, inputs: Tensor, states: _States | None = None) -> tuple[Tensor, Any]:
        """One step: the output, and the next state."""
        given = None if states is None else [state.unsqueeze(0) for state in as_list(states)]
        final = [state[0] for state in _run([self], inputs.unsqueeze(0), given)[1]]
        return final[0], _packed(final)


class LSTMCell(_Cell):
    _mode, _gates = "LSTM", 4

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        weight_ih_attr: AttrLike = None,
        weight_hh_attr: AttrLike = None,
        bias_ih_attr: AttrLike = None,
        bias_hh_attr: AttrLike = None,
        proj_size: int = 0,
        name: Name = None,
    ) -> None:
        refuse_options("LSTM", proj_size=proj_size)
        attrs = weight_ih_attr, weight_hh_attr, bias_ih_attr, bias_hh_attr
        super().__init__(input_size, hidden_size, *attrs)


class GRUCell(_Cell):
    _mode, _gates = "GRU", 3


class SimpleRNNCell(_Cell):
    _gates = 1

    def __init__(
        self, input_size: int, hidden_size: int, activation: str = "tanh", *args: Any, **kwargs: Any
    ) -> None:
        if activation not in ("tanh", "relu"):
            raise OpError(f"activation must be 'tanh' or 'relu', not {activation!r}")
        super().__init__(input_size, hidden_size, *args, **kwargs)
        self._mode = f"RNN_{activation.upper()}"


class _Stack(LayerList):
    """The sublayers only give the cells the paths that they have in Paddle's checkpoints."""

    _cell: ClassVar[type[_Cell]]

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        direction: str = "forward",
        time_major: bool = False,
        dropout: float = 0.0,
        *cell_args: Any,
        **cell_options: Any,
    ) -> None:
        super().__init__()
        if direction not in ("forward", "bidirect", "bidirectional"):
            raise OpError(f"direction must be 'forward' or 'bidirect', not {direction!r}")
        self.input_size, self.hidden_size, self.num_layers = input_size, hidden_size, num_layers
        self.time_major, self.dropout = time_major, dropout
        sides = {"cell": ""} if direction == "forward" else {"cell_fw": "", "cell_bw": "_reverse"}
        self.num_directions = len(sides)
        for depth in range(num_layers):
            self.append(level := Layer())
            for side, suffix in sides.items():
                width = hidden_size * len(sides) if depth else input_size
                cell = level.add_sublayer(
                    side, self._cell(width, hidden_size, *cell_args, **cell_options)
                )
                for key in _WEIGHTS:
                    self.add_parameter(f"{key}_l{depth}{suffix}", getattr(cell, key))

    def forward(
        self,
        inputs: Tensor,
        initial_states: _States | None = None,
        sequence_length: Tensor | None = None,
    ) -> tuple[Tensor, Any]:
        cells: list[Any] = [cell for level in self for cell in level.children()]
        steps = inputs if self.time_major else inputs.swapaxes(0, 1)
        dropout = self.dropout if self.training else 0.0
        out, final = _run(
            cells, steps, initial_states, sequence_length, self.num_directions, dropout
        )
        return out if self.time_major else out.swapaxes(0, 1), _packed(final)


class LSTM(_Stack):
    _cell = LSTMCell


class GRU(_Stack):
    _cell = GRUCell


class SimpleRNN(_Stack):
    _cell = SimpleRNNCell


class RNN(Layer):
    """Runs any cell over a sequence. Past a sequence's length, its state stays."""

    def __init__(self, cell: Layer, is_reverse: bool = False, time_major: bool = False) -> None:
        super().__init__()
        self.cell, self.is_reverse, self.time_major = cell, is_reverse, time_major

    def forward(
        self,
        inputs: Tensor,
        initial_states: Any = None,
        sequence_length: Tensor | None = None,
        **kwargs: Any,
    ) -> tuple[Tensor, Any]:
        axis, order = (0 if self.time_major else 1), (-1 if self.is_reverse else 1)
        outputs, states = [], initial_states
        for step, item in list(enumerate(inputs.unbind(axis)))[::order]:
            output, new = self.cell(item, states, **kwargs)
            if sequence_length is not None:
                goes_on = (sequence_length > step).unsqueeze(-1)
                after = nest.leaves(new, Tensor)
                before = nest.leaves(states, Tensor) or [_C_ops.full_like(t, 0) for t in after]
                kept = (_C_ops.where(goes_on, *pair) for pair in zip(after, before))
                new = nest.with_leaves(new, Tensor, kept)
            outputs.append(output)
            states = new
        return _C_ops.stack(outputs[::order], axis), states


class BiRNN(Layer):
    def __init__(self, cell_fw: Layer, cell_bw: Layer, time_major: bool = False) -> None:
        super().__init__()
        self.cell_fw, self.cell_bw, self.time_major = cell_fw, cell_bw, time_major

    def forward(
        self,
        inputs: Tensor,
        initial_states: Any = None,
        sequence_length: Tensor | None = None,
        **kwargs: Any,
    ) -> tuple[Tensor, Any]:
        sides = zip((self.cell_fw, self.cell_bw), (False, True), initial_states or (None, None))
        outputs, states = zip(
            *(
                RNN(cell, is_reverse, self.time_major)(inputs, first, sequence_length, **kwargs)
                for cell, is_reverse, first in sides
            )
        )
        return _C_ops.concat(list(outputs), -1), states

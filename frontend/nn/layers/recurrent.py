"""Layers that run cells over sequences."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from xdsl_pir.ops.errors import OpError

from ... import _C_ops
from ...core import nest
from ...core.draws import next_key
from ...core.tensor import Tensor
from ...tensor._arguments import Name
from ...tensor.joining import stack
from .. import functional as F
from .._loops import chosen_by_sample, map_tensors, repeat
from ..layer import Layer
from ..parameter import AttrLike
from .cells import _WEIGHTS, GRUCell, LSTMCell, SimpleRNNCell
from .containers import LayerList

_States = Tensor | Sequence[Tensor]
"""The hidden state, and for an LSTM the cell's too."""


class RNN(Layer):
    """Runs any cell over a sequence. Past a sequence's length, its state stays."""

    def __init__(self, cell: Layer, is_reverse: bool = False, time_major: bool = False) -> None:
        super().__init__()
        self.cell, self.is_reverse, self.time_major = cell, is_reverse, time_major

    def forward(
        self,
        inputs: Any,
        initial_states: Any = None,
        sequence_length: Tensor | None = None,
        **kwargs: Any,
    ) -> tuple[Any, Any]:
        axis = 0 if self.time_major else 1
        count = nest.leaves(inputs, Tensor)[0].shape[axis]
        if initial_states is None and hasattr(self.cell, "get_initial_states"):
            initial_states = self.cell.get_initial_states(inputs, batch_dim_idx=1 - axis)

        def step(number: Any, states: Any) -> tuple[Any, Any]:
            time = count - 1 - number if self.is_reverse else number
            item = map_tensors(inputs, lambda x: x[:, time] if axis else x[time])
            outputs, new = self.cell(item, states, **kwargs)
            if sequence_length is None:
                return outputs, new
            return outputs, chosen_by_sample(sequence_length > time, new, states)

        def in_order(x: Tensor) -> Tensor:
            return (x.flip(0) if self.is_reverse else x).swapaxes(0, axis)

        outputs, states = repeat(step, initial_states, count)
        return map_tensors(outputs, in_order), states


class BiRNN(Layer):
    """Runs one cell forward and another backward, and joins their outputs on the last axis."""

    def __init__(self, cell_fw: Layer, cell_bw: Layer, time_major: bool = False) -> None:
        super().__init__()
        self.cell_fw, self.cell_bw, self.time_major = cell_fw, cell_bw, time_major

    def forward(
        self,
        inputs: Any,
        initial_states: Any = None,
        sequence_length: Tensor | None = None,
        **kwargs: Any,
    ) -> tuple[Any, Any]:
        sides = zip((self.cell_fw, self.cell_bw), (False, True), initial_states or (None, None))
        outputs, states = zip(
            *(
                RNN(cell, is_reverse, self.time_major)(inputs, first, sequence_length, **kwargs)
                for cell, is_reverse, first in sides
            )
        )
        pairs = zip(*(nest.leaves(side, Tensor) for side in outputs))
        joined = [_C_ops.concat(list(pair), -1) for pair in pairs]
        return nest.with_leaves(outputs[0], Tensor, joined), states


class RNNBase(LayerList):
    """A stack of cells of one `mode`: LSTM, GRU, RNN_TANH or RNN_RELU.

    Each state has a row for each cell. Without a projection, all run as one op.
    """

    def __init__(
        self,
        mode: str,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        direction: str = "forward",
        time_major: bool = False,
        dropout: float = 0.0,
        weight_ih_attr: AttrLike = None,
        weight_hh_attr: AttrLike = None,
        bias_ih_attr: AttrLike = None,
        bias_hh_attr: AttrLike = None,
        proj_size: int = 0,
    ) -> None:
        super().__init__()
        if direction not in ("forward", "bidirect", "bidirectional"):
            raise OpError(f"direction must be 'forward' or 'bidirect', not {direction!r}")
        self.mode, self.input_size, self.hidden_size = mode, input_size, hidden_size
        self.num_layers, self.time_major, self.dropout = num_layers, time_major, dropout
        self.num_directions, self.proj_size = 1 if direction == "forward" else 2, proj_size
        self.state_components = 2 if mode == "LSTM" else 1
        self.could_use_cudnn = not proj_size
        """Whether it runs as one op."""
        attrs = weight_ih_attr, weight_hh_attr, bias_ih_attr, bias_hh_attr
        for depth in range(num_layers):
            width = (proj_size or hidden_size) * self.num_directions if depth else input_size
            cells = [self._new_cell(width, attrs) for _ in range(self.num_directions)]
            self.append(BiRNN(*cells, time_major) if cells[1:] else RNN(*cells, False, time_major))  # pyright: ignore[reportCallIssue]
        # Paddle's checkpoints have the weights under second names. It deals those out in order, so
        # they slip past a projection or an unused bias, and ours must slip with them.
        names = [
            f"{key}_l{depth}{suffix}"
            for depth in range(num_layers)
            for suffix in ("", "_reverse")[: self.num_directions]
            for key, attr in zip(_WEIGHTS, attrs)
            if attr is not False or key.startswith("weight")
        ]
        for name, parameter in zip(names, self.parameters()):
            self.add_parameter(name, parameter)

    def _new_cell(self, width: int, attrs: tuple[Any, Any, Any, Any]) -> Layer:
        if self.mode == "LSTM":
            return LSTMCell(width, self.hidden_size, *attrs, self.proj_size)
        if self.mode == "GRU":
            return GRUCell(width, self.hidden_size, *attrs)
        return SimpleRNNCell(
            width, self.hidden_size, self.mode.removeprefix("RNN_").lower(), *attrs
        )

    def flatten_parameters(self) -> None:
        """There is nothing to do: the op reads each weight where it is."""

    def forward(
        self,
        inputs: Tensor,
        initial_states: _States | None = None,
        sequence_length: Tensor | None = None,
    ) -> tuple[Tensor, Any]:
        if initial_states is None:
            rows = [self.num_layers * self.num_directions, inputs.shape[int(self.time_major)]]
            widths = (self.proj_size or self.hidden_size, self.hidden_size)[: self.state_components]
            initial_states = [_C_ops.full([*rows, width], 0, inputs.dtype) for width in widths]
        run = self._as_one_op if self.could_use_cudnn else self._level_by_level
        out, final = run(inputs, nest.as_list(initial_states), sequence_length)
        return out, final[0] if len(final) == 1 else tuple(final)

    def _as_one_op(
        self, inputs: Tensor, states: list[Tensor], lengths: Tensor | None
    ) -> tuple[Tensor, list[Tensor]]:
        cells = [cell for level in self for cell in level.children()]
        weights = [each for cell in cells for each in (cell.weight_ih, cell.weight_hh)]
        biases = [each for cell in cells for each in (cell.bias_ih, cell.bias_hh)]
        dropout = self.dropout if self.training else 0.0
        out, _, final, _ = _C_ops.rnn(
            inputs if self.time_major else inputs.swapaxes(0, 1),
            states,
            weights + biases,
            lengths,
            None,
            next_key() if dropout and self.num_layers > 1 else None,
            dropout,
            self.num_directions == 2,
            self.input_size,
            self.hidden_size,
            self.num_layers,
            self.mode,
        )
        return out if self.time_major else out.swapaxes(0, 1), final

    def _level_by_level(
        self, x: Tensor, states: list[Tensor], lengths: Tensor | None
    ) -> tuple[Tensor, list[Tensor]]:
        by_cell = zip(*(each.unbind() for each in states))
        starts, final = (parts if parts[1:] else parts[0] for parts in by_cell), []
        for depth, level in enumerate(self):
            x = F.dropout(x, self.dropout, training=self.training) if depth else x
            start = next(starts) if self.num_directions == 1 else (next(starts), next(starts))
            x, end = level(x, start, lengths)
            final += nest.leaves(end, Tensor)
        return x, [stack(final[part :: len(states)]) for part in range(len(states))]

    def extra_repr(self) -> str:
        return f"{self.input_size}, {self.hidden_size}, num_layers={self.num_layers}"


class LSTM(RNNBase):
    """Layers of `LSTMCell` over a sequence. Gives the outputs and the last `(h, c)`."""

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        direction: str = "forward",
        time_major: bool = False,
        dropout: float = 0.0,
        weight_ih_attr: AttrLike = None,
        weight_hh_attr: AttrLike = None,
        bias_ih_attr: AttrLike = None,
        bias_hh_attr: AttrLike = None,
        proj_size: int = 0,
        name: Name = None,
    ) -> None:
        stacking = input_size, hidden_size, num_layers, direction, time_major, dropout
        attrs = weight_ih_attr, weight_hh_attr, bias_ih_attr, bias_hh_attr
        super().__init__("LSTM", *stacking, *attrs, proj_size)


class GRU(RNNBase):
    """Layers of `GRUCell` over a sequence. Gives the outputs and the last state."""

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        direction: str = "forward",
        time_major: bool = False,
        dropout: float = 0.0,
        weight_ih_attr: AttrLike = None,
        weight_hh_attr: AttrLike = None,
        bias_ih_attr: AttrLike = None,
        bias_hh_attr: AttrLike = None,
        name: Name = None,
    ) -> None:
        stacking = input_size, hidden_size, num_layers, direction, time_major, dropout
        attrs = weight_ih_attr, weight_hh_attr, bias_ih_attr, bias_hh_attr
        super().__init__("GRU", *stacking, *attrs)


class SimpleRNN(RNNBase):
    """Layers of `SimpleRNNCell` over a sequence. Gives the outputs and the last state."""

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        direction: str = "forward",
        time_major: bool = False,
        dropout: float = 0.0,
        activation: str = "tanh",
        weight_ih_attr: AttrLike = None,
        weight_hh_attr: AttrLike = None,
        bias_ih_attr: AttrLike = None,
        bias_hh_attr: AttrLike = None,
        name: Name = None,
    ) -> None:
        stacking = input_size, hidden_size, num_layers, direction, time_major, dropout
        attrs = weight_ih_attr, weight_hh_attr, bias_ih_attr, bias_hh_attr
        super().__init__(f"RNN_{activation.upper()}", *stacking, *attrs)
        self.activation = activation

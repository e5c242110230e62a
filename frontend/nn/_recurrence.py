"""What `paddle.nn.layer.rnn` holds: the recurrent layers, and the same as functions."""

from __future__ import annotations

from typing import Any

from ..core import nest
from ..core.tensor import Tensor
from ..tensor.joining import stack
from .layer import Layer
from .layers.cells import GRUCell as GRUCell
from .layers.cells import LSTMCell as LSTMCell
from .layers.cells import RNNCellBase as RNNCellBase
from .layers.cells import SimpleRNNCell as SimpleRNNCell
from .layers.recurrent import GRU as GRU
from .layers.recurrent import LSTM as LSTM
from .layers.recurrent import RNN, BiRNN
from .layers.recurrent import RNNBase as RNNBase
from .layers.recurrent import SimpleRNN as SimpleRNN


def rnn(
    cell: Layer,
    inputs: Any,
    initial_states: Any = None,
    sequence_length: Tensor | None = None,
    time_major: bool = False,
    is_reverse: bool = False,
    **kwargs: Any,
) -> tuple[Any, Any]:
    """One call of an `RNN`."""
    return RNN(cell, is_reverse, time_major)(inputs, initial_states, sequence_length, **kwargs)


def birnn(
    cell_fw: Layer,
    cell_bw: Layer,
    inputs: Any,
    initial_states: Any = None,
    sequence_length: Tensor | None = None,
    time_major: bool = False,
    **kwargs: Any,
) -> tuple[Any, Any]:
    """One call of a `BiRNN`."""
    return BiRNN(cell_fw, cell_bw, time_major)(inputs, initial_states, sequence_length, **kwargs)


def split_states(states: Any, bidirectional: bool = False, state_components: int = 1) -> list[Any]:
    """The states of a stack of cells, as one for each level, or a pair for the two directions."""
    by_cell = states.unbind() if state_components == 1 else zip(*(x.unbind() for x in states))
    by_cell = list(by_cell)
    return list(zip(by_cell[::2], by_cell[1::2])) if bidirectional else by_cell


def concat_states(states: Any, bidirectional: bool = False, state_components: int = 1) -> Any:
    """The reverse of `split_states`."""
    leaves = nest.leaves(states, Tensor)
    parts = tuple(stack(leaves[part::state_components]) for part in range(state_components))
    return parts[0] if state_components == 1 else parts

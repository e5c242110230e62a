"""Recurrent cells: one step, from an input and a state to an output and the next state."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from xdsl_pir.ops.errors import OpError

from ... import _C_ops
from ...core import nest
from ...core.tensor import Tensor
from ...framework.dtype import DTypeLike
from ...tensor._arguments import Name, is_size
from ...tensor.creation import full
from .. import functional as F
from ..initializer import Constant, Uniform
from ..layer import Layer
from ..parameter import AttrLike, ParamAttr

_WEIGHTS = ("weight_ih", "weight_hh", "bias_ih", "bias_hh")


class RNNCellBase(Layer):
    """The base of cells. Define `forward(inputs, states)` and the property `state_shape`."""

    @property
    def state_shape(self) -> Any:
        """The shape of one sample's state, or a nest of such shapes."""
        raise NotImplementedError(f"{type(self).__name__} must define state_shape")

    @property
    def state_dtype(self) -> Any:
        """The dtype of the state, or a nest like `state_shape`. By default, the layer's."""
        return self._dtype

    def get_initial_states(
        self,
        batch_ref: Any,
        shape: Any = None,
        dtype: DTypeLike = None,
        init_value: float = 0.0,
        batch_dim_idx: int = 0,
    ) -> Any:
        """A state full of `init_value`, for as many samples as `batch_ref` has."""
        batch = nest.leaves(batch_ref, Tensor)[0].shape[batch_dim_idx]

        def filled(shape: Any, dtype: Any) -> Any:
            if not isinstance(shape, dict) and all(map(is_size, shape)):
                sizes = shape[1:] if shape[0] == -1 else shape
                return full([batch, *sizes], init_value, nest.as_list(dtype)[0])
            shapes, dtypes = nest.children(shape) or {}, nest.children(dtype) or {}
            own = dtypes if len(dtypes) > 1 else dict.fromkeys(shapes, dtype)
            return nest.rebuilt(shape, {key: filled(shapes[key], own[key]) for key in shapes})

        shape = self.state_shape if shape is None else shape
        return filled(shape, self.state_dtype if dtype is None else dtype)


class _Cell(RNNCellBase):
    _gate_activation, _activation = staticmethod(F.sigmoid), staticmethod(F.tanh)

    def _make_weights(
        self, gates: int, input_size: int, hidden_size: int, fed_back: int, *attrs: AttrLike
    ) -> None:
        """With False for an attr, a weight is fixed at 1 and a bias at 0."""
        if hidden_size <= 0:
            raise OpError(f"hidden_size must be positive, not {hidden_size}")
        self.input_size, self.hidden_size = input_size, hidden_size
        rows = gates * hidden_size
        shapes = ([rows, input_size], [rows, fed_back], [rows], [rows])
        for key, shape, attr in zip(_WEIGHTS, shapes, attrs):
            self.add_parameter(key, self._weight_of(shape, attr))

    def _weight_of(self, shape: list[int], attr: AttrLike) -> Any:
        is_bias, bound = len(shape) == 1, self.hidden_size**-0.5
        if attr is False:
            attr = ParamAttr(initializer=Constant(0.0 if is_bias else 1.0), trainable=False)
        return self.create_parameter(shape, attr, None, is_bias, Uniform(-bound, bound))

    def _drives(self, inputs: Tensor, hidden: Tensor) -> tuple[Tensor, Tensor]:
        """What the input and the hidden state each add to the gates."""
        return _affine(inputs, self.weight_ih, self.bias_ih), _affine(
            hidden, self.weight_hh, self.bias_hh
        )

    def _given_or_zero(self, inputs: Tensor, states: Any) -> Any:
        return self.get_initial_states(inputs, dtype=inputs.dtype) if states is None else states

    @property
    def state_shape(self) -> Any:
        return (self.hidden_size,)

    def extra_repr(self) -> str:
        return f"{self.input_size}, {self.hidden_size}"


def _affine(x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    product = _C_ops.matmul(x, weight, False, True)
    return product if bias is None else product + bias


class SimpleRNNCell(_Cell):
    """`h = activation(W_ih x + b_ih + W_hh h + b_hh)`."""

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        activation: str = "tanh",
        weight_ih_attr: AttrLike = None,
        weight_hh_attr: AttrLike = None,
        bias_ih_attr: AttrLike = None,
        bias_hh_attr: AttrLike = None,
        name: Name = None,
    ) -> None:
        if activation not in ("tanh", "relu"):
            raise OpError(f"activation must be 'tanh' or 'relu', not {activation!r}")
        super().__init__()
        attrs = weight_ih_attr, weight_hh_attr, bias_ih_attr, bias_hh_attr
        self._make_weights(1, input_size, hidden_size, hidden_size, *attrs)
        self.activation, self._activation_fn = activation, getattr(F, activation)

    def forward(self, inputs: Tensor, states: Tensor | None = None) -> tuple[Tensor, Tensor]:
        from_input, from_hidden = self._drives(inputs, self._given_or_zero(inputs, states))
        hidden = self._activation_fn(from_input + from_hidden)
        return hidden, hidden


class LSTMCell(_Cell):
    """A long short-term memory. Its state is `(h, c)`, and `proj_size` narrows `h`."""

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
        super().__init__()
        attrs = weight_ih_attr, weight_hh_attr, bias_ih_attr, bias_hh_attr
        if not 0 <= proj_size < max(hidden_size, 1):
            raise OpError(f"proj_size must be from 0 to below {hidden_size}, not {proj_size}")
        self._make_weights(4, input_size, hidden_size, proj_size or hidden_size, *attrs)
        self.proj_size = proj_size
        if proj_size:
            self.weight_ho = self._weight_of([hidden_size, proj_size], weight_hh_attr)

    @property
    def state_shape(self) -> Any:
        return (self.proj_size or self.hidden_size,), (self.hidden_size,)

    def forward(
        self, inputs: Tensor, states: Sequence[Tensor] | None = None
    ) -> tuple[Tensor, tuple[Tensor, Tensor]]:
        hidden, memory = self._given_or_zero(inputs, states)
        from_input, from_hidden = self._drives(inputs, hidden)
        admit, keep, news, show = (from_input + from_hidden).chunk(4, -1)
        gate = self._gate_activation
        memory = gate(keep) * memory + gate(admit) * self._activation(news)
        hidden = gate(show) * self._activation(memory)
        hidden = hidden @ self.weight_ho if self.proj_size else hidden
        return hidden, (hidden, memory)


class GRUCell(_Cell):
    """A gated recurrent unit, whose reset gate acts after the product with the hidden state."""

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
        attrs = weight_ih_attr, weight_hh_attr, bias_ih_attr, bias_hh_attr
        self._make_weights(3, input_size, hidden_size, hidden_size, *attrs)

    def forward(self, inputs: Tensor, states: Tensor | None = None) -> tuple[Tensor, Tensor]:
        hidden = self._given_or_zero(inputs, states)
        from_input, from_hidden = (each.chunk(3, -1) for each in self._drives(inputs, hidden))
        reset, keep = (self._gate_activation(from_input[i] + from_hidden[i]) for i in (0, 1))
        news = self._activation(from_input[2] + reset * from_hidden[2])
        hidden = news + keep * (hidden - news)
        return hidden, hidden

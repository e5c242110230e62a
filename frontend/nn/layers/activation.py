"""Activation layers."""

from __future__ import annotations

from functools import partial
from typing import Any

from ...core.tensor import Tensor
from ...tensor._arguments import Name
from .. import functional as F
from ..initializer import Constant
from ..layer import Layer
from ..parameter import AttrLike
from ._function import FunctionLayer
from ._stock import alias


class CELU(FunctionLayer, function=F.celu, private=True): ...


class ELU(FunctionLayer, function=F.elu, private=True): ...


class GELU(FunctionLayer, function=F.gelu, private=True): ...


class GLU(FunctionLayer, function=F.glu, private=True):
    dim = alias("_axis")


class Hardshrink(FunctionLayer, function=F.hardshrink, private=True):
    lambd = alias("_threshold")


class Hardsigmoid(FunctionLayer, function=F.hardsigmoid):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        if len(args) == 1 and isinstance(args[0], str | None):  # Paddle's takes only a name.
            super().__init__(name=args[0], **kwargs)
        else:
            super().__init__(*args, **kwargs)


class Hardswish(FunctionLayer, function=F.hardswish, private=True): ...


class Hardtanh(FunctionLayer, function=F.hardtanh, private=True): ...


class LeakyReLU(FunctionLayer, function=F.leaky_relu, private=True): ...


class LogSigmoid(FunctionLayer, function=F.log_sigmoid, private=True): ...


class LogSoftmax(FunctionLayer, function=F.log_softmax, order="axis name", private=True): ...


class Mish(FunctionLayer, function=F.mish, private=True): ...


class ReLU(FunctionLayer, function=F.relu, private=True): ...


class ReLU6(FunctionLayer, function=F.relu6, private=True): ...


class SELU(FunctionLayer, function=F.selu, private=True): ...


class Sigmoid(FunctionLayer, function=F.sigmoid): ...


class Silu(FunctionLayer, function=F.silu, private=True): ...


class Softmax(FunctionLayer, function=F.softmax, order="axis name", private=True): ...


class Softplus(FunctionLayer, function=F.softplus, private=True): ...


class Softshrink(FunctionLayer, function=F.softshrink, private=True):
    lambd = alias("_threshold")


class Softsign(FunctionLayer, function=F.softsign, private=True): ...


class Swish(FunctionLayer, function=F.swish, private=True): ...


class Tanh(FunctionLayer, function=F.tanh, private=True): ...


class Tanhshrink(FunctionLayer, function=F.tanhshrink, private=True): ...


class ThresholdedReLU(FunctionLayer, function=F.thresholded_relu, private=True): ...


class PReLU(Layer):
    """A leaky ReLU that learns its slope: one for all, or one for each channel."""

    def __init__(
        self,
        num_parameters: int = 1,
        init: float = 0.25,
        weight_attr: AttrLike = None,
        data_format: str = "NCHW",
        name: Name = None,
    ) -> None:
        super().__init__()
        self._num_parameters, self._init, self._weight_attr = num_parameters, init, weight_attr
        self._data_format, self._name = data_format, name
        self._weight = self.create_parameter(
            [num_parameters], weight_attr, default_initializer=Constant(init)
        )

    def forward(self, x: Tensor) -> Tensor:
        return F.prelu(x, self._weight, self._data_format)


class Maxout(FunctionLayer, function=F.maxout, private=True): ...


class RReLU(FunctionLayer, function=F.rrelu, private=True): ...


class Softmax2D(FunctionLayer, function=partial(F.softmax, axis=-3), order="name", private=True):
    """The softmax over the channels of an image, or of a batch of images."""

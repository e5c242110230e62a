"""Activation layers."""

from __future__ import annotations

from typing import Any

from ...core.tensor import Tensor
from ...tensor._arguments import Name
from .. import functional as F
from ..initializer import Constant
from ..layer import Layer
from ..parameter import AttrLike
from ._function import FunctionLayer


class CELU(FunctionLayer, function=F.celu): ...


class ELU(FunctionLayer, function=F.elu): ...


class GELU(FunctionLayer, function=F.gelu): ...


class GLU(FunctionLayer, function=F.glu): ...


class Hardshrink(FunctionLayer, function=F.hardshrink): ...


class Hardsigmoid(FunctionLayer, function=F.hardsigmoid):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        if len(args) == 1 and isinstance(args[0], str | None):  # Paddle's takes only a name.
            super().__init__(name=args[0], **kwargs)
        else:
            super().__init__(*args, **kwargs)


class Hardswish(FunctionLayer, function=F.hardswish): ...


class Hardtanh(FunctionLayer, function=F.hardtanh): ...


class LeakyReLU(FunctionLayer, function=F.leaky_relu): ...


class LogSigmoid(FunctionLayer, function=F.log_sigmoid): ...


class LogSoftmax(FunctionLayer, function=F.log_softmax, order="axis name"): ...


class Mish(FunctionLayer, function=F.mish): ...


class ReLU(FunctionLayer, function=F.relu): ...


class ReLU6(FunctionLayer, function=F.relu6): ...


class SELU(FunctionLayer, function=F.selu): ...


class Sigmoid(FunctionLayer, function=F.sigmoid): ...


class Silu(FunctionLayer, function=F.silu): ...


class Softmax(FunctionLayer, function=F.softmax, order="axis name"): ...


class Softplus(FunctionLayer, function=F.softplus): ...


class Softshrink(FunctionLayer, function=F.softshrink): ...


class Softsign(FunctionLayer, function=F.softsign): ...


class Swish(FunctionLayer, function=F.swish): ...


class Tanh(FunctionLayer, function=F.tanh): ...


class Tanhshrink(FunctionLayer, function=F.tanhshrink): ...


class ThresholdedReLU(FunctionLayer, function=F.thresholded_relu): ...


class PReLU(Layer):
    def __init__(
        self,
        num_parameters: int = 1,
        init: float = 0.25,
        weight_attr: AttrLike = None,
        data_format: str = "NCHW",
        name: Name = None,
    ) -> None:
        super().__init__()
        self._data_format = data_format
        self._weight = self.create_parameter(
            [num_parameters], weight_attr, default_initializer=Constant(init)
        )

    def forward(self, x: Tensor) -> Tensor:
        return F.prelu(x, self._weight, self._data_format)


class Maxout(FunctionLayer, function=F.maxout): ...

"""How a parameter gets its first value."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import DType
from xdsl_pir.ops.errors import OpError

from .. import _C_ops
from .._conventions import check_names_in
from .._lacking import refuse_unknown_names
from ..core.tensor import Tensor, array_of
from ..tensor._arguments import Name, tensor_of

refuse_unknown_names(__name__)


class Initializer:
    """Call it on a parameter to overwrite that."""

    def __call__(self, param: Tensor, block: object = None) -> None:
        param.set_value(self._value(param.shape, param.dtype))

    def _value(self, shape: Sequence[int], dtype: DType) -> Tensor:
        raise NotImplementedError("an Initializer must define __call__")


class Constant(Initializer):
    def __init__(self, value: float = 0.0) -> None:
        self.value = value

    def _value(self, shape: Sequence[int], dtype: DType) -> Tensor:
        return _C_ops.full(shape, self.value, dtype)


class Assign(Initializer):
    def __init__(self, value: Any, name: Name = None) -> None:
        self.value = value

    def _value(self, shape: Sequence[int], dtype: DType) -> Tensor:
        return _C_ops.reshape(tensor_of(self.value, dtype), shape)


class Uniform(Initializer):
    def __init__(self, low: float = -1.0, high: float = 1.0, name: Name = None) -> None:
        self.low, self.high = low, high

    def _value(self, shape: Sequence[int], dtype: DType) -> Tensor:
        return _C_ops.uniform(shape, dtype, self.low, self.high)


class Normal(Initializer):
    def __init__(self, mean: float = 0.0, std: float = 1.0, name: Name = None) -> None:
        self.mean, self.std = mean, std

    def _value(self, shape: Sequence[int], dtype: DType) -> Tensor:
        return _C_ops.gaussian(shape, self.mean, self.std, 0, dtype)


class TruncatedNormal(Initializer):
    def __init__(
        self,
        mean: float = 0.0,
        std: float = 1.0,
        a: float = -2.0,
        b: float = 2.0,
        name: Name = None,
    ) -> None:
        self.mean, self.std, self.a, self.b = mean, std, a, b

    def _value(self, shape: Sequence[int], dtype: DType) -> Tensor:
        return _C_ops.truncated_gaussian_random(
            shape, self.mean, self.std, 0, self.a, self.b, dtype
        )


def _fans(shape: Sequence[int]) -> tuple[int, int]:
    """A matrix is [in, out], and a filter is [out, in, *window]."""
    if len(shape) <= 2:
        return (shape[0], shape[-1]) if shape else (1, 1)
    window = math.prod(shape[2:])
    return shape[1] * window, shape[0] * window


class _Scaled(Initializer):
    """Draws with a standard deviation that depends on the shape."""

    _is_uniform = False

    def _deviation(self, fan_in: int, fan_out: int) -> float:
        raise NotImplementedError

    def _value(self, shape: Sequence[int], dtype: DType) -> Tensor:
        deviation = self._deviation(*(max(fan, 1) for fan in _fans(shape)))
        if self._is_uniform:
            return _C_ops.uniform(shape, dtype, -deviation * 3**0.5, deviation * 3**0.5)
        return _C_ops.gaussian(shape, 0.0, deviation, 0, dtype)


class XavierNormal(_Scaled):
    def __init__(
        self,
        fan_in: float | None = None,
        fan_out: float | None = None,
        gain: float = 1.0,
        name: Name = None,
    ) -> None:
        self.fan_in, self.fan_out, self.gain = fan_in, fan_out, gain

    def _deviation(self, fan_in: int, fan_out: int) -> float:
        return self.gain * math.sqrt(2 / ((self.fan_in or fan_in) + (self.fan_out or fan_out)))


class XavierUniform(XavierNormal):
    _is_uniform = True


class KaimingNormal(_Scaled):
    def __init__(
        self,
        fan_in: float | None = None,
        negative_slope: float = 0.0,
        nonlinearity: str = "relu",
        mode: str = "fan_in",
    ) -> None:
        self.fan_in, self.mode = fan_in, mode
        self.gain = calculate_gain(nonlinearity, negative_slope)

    def _deviation(self, fan_in: int, fan_out: int) -> float:
        return self.gain / math.sqrt(self.fan_in or (fan_in if self.mode == "fan_in" else fan_out))


class KaimingUniform(KaimingNormal):
    _is_uniform = True


class Orthogonal(Initializer):
    def __init__(self, gain: float = 1.0, name: Name = None) -> None:
        self.gain = gain

    def _value(self, shape: Sequence[int], dtype: DType) -> Tensor:
        if len(shape) < 2:
            raise OpError(f"Orthogonal needs at least two axes, not the shape {list(shape)}")
        rows, columns = shape[0], math.prod(shape[1:])
        noise = _C_ops.gaussian((max(rows, columns), min(rows, columns)), dtype=dtypes.float64)
        q, r = np.linalg.qr(array_of(noise, "Orthogonal"))
        q *= np.sign(np.diagonal(r)) * self.gain  # The signs make the draw uniform.
        return tensor_of((q if rows >= columns else q.T).reshape(shape), dtype)


def calculate_gain(nonlinearity: str, param: float | None = None) -> float:
    slope = 0.01 if param is None else param
    gains = {"tanh": 5 / 3, "relu": 2**0.5, "leaky_relu": (2 / (1 + slope**2)) ** 0.5, "selu": 0.75}
    if nonlinearity in ("linear", "sigmoid") or nonlinearity.startswith("conv"):
        return 1.0
    if nonlinearity not in gains:
        raise OpError(f"no gain is known for {nonlinearity!r}")
    return gains[nonlinearity]


check_names_in(__name__)

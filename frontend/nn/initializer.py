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
from .._conventions import apply_conventions
from .._lacking import RefusesUnknownNames, refuse_unknown_names
from ..core.tensor import Tensor, array_of
from ..tensor._arguments import Name, tensor_of

refuse_unknown_names(__name__)


class Initializer(RefusesUnknownNames):
    """Call it on a parameter to overwrite that."""

    def __call__(self, param: Tensor, block: object = None) -> None:
        self.forward(param, block)

    def forward(self, var: Tensor, block: object = None) -> None:
        """Overwrite `var`. A subclass may define this, or `__call__`."""
        var.set_value(self._sample(var.shape, var.dtype))

    def _sample(self, shape: Sequence[int], dtype: DType) -> Tensor:
        raise NotImplementedError("an Initializer must define forward or __call__")

    def _compute_fans(self, var: Tensor) -> tuple[int, int]:
        return _fans(var.shape)


global_initializers: dict[str, Initializer | None] = {"weight": None, "bias": None}


def set_global_initializer(
    weight_init: Initializer | None, bias_init: Initializer | None = None
) -> None:
    """From now on these replace the layers' defaults, but not a `ParamAttr`'s. None undoes it."""
    global_initializers.update(weight=weight_init, bias=bias_init)


class Constant(Initializer):
    """One number everywhere."""

    def __init__(self, value: float = 0.0) -> None:
        self.value = value

    def _sample(self, shape: Sequence[int], dtype: DType) -> Tensor:
        return _C_ops.full(shape, self.value, dtype)


class Assign(Initializer):
    """The elements of an array, a list or a tensor."""

    def __init__(self, value: Any, name: Name = None) -> None:
        self.value = value

    def _sample(self, shape: Sequence[int], dtype: DType) -> Tensor:
        return _C_ops.reshape(tensor_of(self.value, dtype), shape)


class Uniform(Initializer):
    """Draws evenly between `low` and `high`."""

    def __init__(self, low: float = -1.0, high: float = 1.0, name: Name = None) -> None:
        self.low, self.high = low, high

    def _sample(self, shape: Sequence[int], dtype: DType) -> Tensor:
        return _C_ops.uniform(shape, dtype, self.low, self.high)


class Normal(Initializer):
    """Draws from a normal distribution."""

    def __init__(self, mean: float = 0.0, std: float = 1.0, name: Name = None) -> None:
        self.mean, self.std = mean, std

    def _sample(self, shape: Sequence[int], dtype: DType) -> Tensor:
        return _C_ops.gaussian(shape, self.mean, self.std, 0, dtype)


class TruncatedNormal(Initializer):
    """Draws from the part of a normal distribution that lies between `a` and `b`."""

    def __init__(
        self,
        mean: float = 0.0,
        std: float = 1.0,
        a: float = -2.0,
        b: float = 2.0,
        name: Name = None,
    ) -> None:
        self.mean, self.std, self.a, self.b = mean, std, a, b

    def _sample(self, shape: Sequence[int], dtype: DType) -> Tensor:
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

    def _sample(self, shape: Sequence[int], dtype: DType) -> Tensor:
        deviation = self._deviation(*(max(fan, 1) for fan in _fans(shape)))
        if self._is_uniform:
            return _C_ops.uniform(shape, dtype, -deviation * 3**0.5, deviation * 3**0.5)
        return _C_ops.gaussian(shape, 0.0, deviation, 0, dtype)


class XavierNormal(_Scaled):
    """Normal draws, of variance `2 * gain ** 2 / (fan_in + fan_out)`."""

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
    """Uniform draws, of the variance of `XavierNormal`."""

    _is_uniform = True


class KaimingNormal(_Scaled):
    """Normal draws, of variance `gain ** 2 / fan`, with the gain of `nonlinearity`."""

    def __init__(
        self,
        fan_in: float | None = None,
        negative_slope: float = 0.0,
        nonlinearity: str = "relu",
        mode: str = "fan_in",
    ) -> None:
        if mode not in ("fan_in", "fan_out") or (mode == "fan_out" and fan_in is not None):
            raise OpError(f"mode must be 'fan_in', or 'fan_out' without a fan_in, not {mode!r}")
        self.fan_in, self.mode = fan_in, mode
        self.gain = calculate_gain(nonlinearity, negative_slope)

    def _deviation(self, fan_in: int, fan_out: int) -> float:
        return self.gain / math.sqrt(self.fan_in or (fan_in if self.mode == "fan_in" else fan_out))


class KaimingUniform(KaimingNormal):
    """Uniform draws, of the variance of `KaimingNormal`."""

    _is_uniform = True


class Orthogonal(Initializer):
    """A random matrix with orthonormal rows or columns, times `gain`."""

    def __init__(self, gain: float = 1.0, name: Name = None) -> None:
        self.gain = gain

    def _sample(self, shape: Sequence[int], dtype: DType) -> Tensor:
        if len(shape) < 2:
            raise OpError(f"Orthogonal needs at least two axes, not the shape {list(shape)}")
        rows, columns = shape[0], math.prod(shape[1:])
        noise = _C_ops.gaussian((max(rows, columns), min(rows, columns)), dtype=dtypes.float64)
        q, r = np.linalg.qr(array_of(noise, "Orthogonal"))
        q *= np.sign(np.diagonal(r)) * self.gain  # The signs make the draw uniform.
        return tensor_of((q if rows >= columns else q.T).reshape(shape), dtype)


class Dirac(Initializer):
    """Filters with which a convolution passes on as many of its input channels as it can."""

    def __init__(self, groups: int = 1, name: Name = None) -> None:
        self.groups = groups

    def _sample(self, shape: Sequence[int], dtype: DType) -> Tensor:
        if not 3 <= len(shape) <= 5 or shape[0] % self.groups:
            raise OpError(f"Dirac needs filters in {self.groups} groups, not {list(shape)}")
        filters, identity = np.zeros(shape), np.eye(shape[0] // self.groups, shape[1])
        filters[:, :, *(size // 2 for size in shape[2:])] = np.tile(identity, (self.groups, 1))
        return tensor_of(filters, dtype)


class Bilinear(Initializer):
    """Filters with which a transposed convolution enlarges an image by linear interpolation."""

    def _sample(self, shape: Sequence[int], dtype: DType) -> Tensor:
        if len(shape) != 4 or shape[2] != shape[3]:
            raise OpError(f"Bilinear needs square filters of four axes, not {list(shape)}")
        factor = (shape[3] + 1) // 2
        center = factor - (1 + factor % 2) / 2
        tent = 1 - abs(np.arange(shape[3]) - center) / factor
        return tensor_of(np.broadcast_to(np.outer(tent, tent), shape), dtype)


def calculate_gain(nonlinearity: str, param: float | None = None) -> float:
    """The factor on weights that makes up for what an activation does to the variance."""
    slope = 0.01 if param is None else param
    gains = {"tanh": 5 / 3, "relu": 2**0.5, "leaky_relu": (2 / (1 + slope**2)) ** 0.5, "selu": 0.75}
    if nonlinearity in ("linear", "sigmoid") or nonlinearity.startswith("conv"):
        return 1.0
    if nonlinearity not in gains:
        raise OpError(f"no gain is known for {nonlinearity!r}")
    return gains[nonlinearity]


apply_conventions(__name__)

"""Replaces a layer's weight with one that is computed from other parameters.

The weight is computed whenever it is read. So it is never stale, as one that a hook had stored
would be after loading or a training step, and a compiled call has nothing to write back.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeVar

from xdsl_pir.ops.errors import OpError

from ..core.state import modes
from ..core.tensor import Tensor
from ..tensor._arguments import axis_in
from .functional._spectral import as_matrix, divided_by_singular_value, power_iteration
from .functional.common import normalize
from .initializer import Constant, Normal
from .layer import Layer
from .layers.common import Linear
from .layers.convolution import _ConvTranspose

_Layer = TypeVar("_Layer", bound=Layer)


def _parameter_to_replace(layer: Layer, name: str) -> Tensor:
    if (weight := layer._parameters.get(name)) is None:
        cause = "normalized already" if name in layer._computed else "not a parameter"
        raise OpError(f"{name!r} of this {type(layer).__name__} is {cause}")
    return weight


def _add_copy(layer: Layer, name: str, value: Tensor) -> None:
    parameter = layer.create_parameter(value.shape, None, value.dtype, False, Constant())
    layer.add_parameter(name, parameter).set_value(value.detach())


@dataclass
class _WeightNorm:
    name: str
    kept_axis: int | None

    def norm_of(self, weight: Tensor) -> Tensor:
        axes = [axis for axis in range(weight.ndim) if axis != self.kept_axis]
        squares = weight.square().sum(axes, keepdim=True) if axes else weight.square()
        return squares.clip(1e-24).sqrt()

    def __call__(self, layer: Layer) -> Tensor:
        direction, length = (layer._parameters[f"{self.name}_{part}"] for part in "vg")
        norm = self.norm_of(direction)
        return direction * (length.reshape(norm.shape) / norm)


def weight_norm(layer: _Layer, name: str = "weight", dim: int | None = 0) -> _Layer:
    """Train a weight's direction `NAME_v` apart from its length `NAME_g`.

    There is a length for each position on the axis `dim`. With None or -1 there is one for all.
    """
    weight = _parameter_to_replace(layer, name)
    rule = _WeightNorm(name, None if dim is None or dim == -1 else axis_in(dim, weight.ndim))
    del layer._parameters[name]
    with modes(recorder=None):
        length = rule.norm_of(weight).reshape([] if rule.kept_axis is None else [-1])
        _add_copy(layer, f"{name}_v", weight)
        _add_copy(layer, f"{name}_g", length)
    layer._computed[name] = rule
    return layer


def remove_weight_norm(layer: _Layer, name: str = "weight") -> _Layer:
    """Undo `weight_norm`: the weight is a parameter again, with the value that it now has."""
    if not isinstance(layer._computed.get(name), _WeightNorm):
        raise OpError(f"{name!r} of this {type(layer).__name__} has no weight_norm")
    with modes(recorder=None):
        _add_copy(layer, name, layer._computed.pop(name)(layer))
    del layer._parameters[f"{name}_v"], layer._parameters[f"{name}_g"]
    return layer


@dataclass
class _SpectralNorm:
    name: str
    axis: int
    iterations: int
    epsilon: float

    def _parts(self, layer: Layer) -> tuple[Tensor, Tensor, Tensor]:
        u, v = (layer._buffers[f"{self.name}_{part}"] for part in "uv")
        return layer._parameters[f"{self.name}_orig"], u, v

    def refine(self, layer: Layer, inputs: object) -> None:
        if layer.training:
            weight, u, v = self._parts(layer)
            refined = power_iteration(weight, u, v, self.axis, self.iterations, self.epsilon)
            for vector, value in zip((u, v), refined):
                vector.set_value(value)

    def __call__(self, layer: Layer) -> Tensor:
        weight, u, v = self._parts(layer)
        # Copies, so that a second call before the backward does not change what this one saved.
        return divided_by_singular_value(weight, u.clone(), v.clone(), self.axis)


def spectral_norm(
    layer: _Layer,
    name: str = "weight",
    n_power_iterations: int = 1,
    eps: float = 1e-12,
    dim: int | None = None,
) -> _Layer:
    """Divide a weight by its largest singular value, as a matrix whose rows are the axis `dim`.

    `NAME_orig` is trained. Each call in training refines the singular vectors `NAME_u`, `NAME_v`.
    """
    if n_power_iterations < 1:
        raise OpError(f"spectral_norm needs at least one iteration, not {n_power_iterations}")
    weight = _parameter_to_replace(layer, name)
    dim = int(isinstance(layer, Linear | _ConvTranspose)) if dim is None else dim
    rule = _SpectralNorm(name, axis_in(dim, weight.ndim), n_power_iterations, eps)
    layer.add_parameter(f"{name}_orig", layer._parameters.pop(name))
    with modes(recorder=None):
        for part, size in zip("uv", as_matrix(weight, rule.axis).shape):
            start = normalize(Normal()._sample([size], weight.dtype), axis=0, epsilon=eps)
            layer.register_buffer(f"{name}_{part}", start)
    layer._computed[name] = rule
    layer.register_forward_pre_hook(rule.refine)
    return layer

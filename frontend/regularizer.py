"""Penalties on weights, which an optimizer adds to the gradient."""

from dataclasses import dataclass

from .core.tensor import Tensor


@dataclass
class L1Decay:
    coeff: float = 0.0

    def __call__(self, parameter: Tensor) -> Tensor:
        return parameter.sign() * self.coeff


@dataclass
class L2Decay:
    coeff: float = 0.0

    def __call__(self, parameter: Tensor) -> Tensor:
        return parameter * self.coeff

"""Penalties on weights, which an optimizer adds to the gradient."""

from dataclasses import dataclass

from ._lacking import RefusesUnknownNames, refuse_unknown_names
from .core.tensor import Tensor

refuse_unknown_names(__name__)


class WeightDecayRegularizer(RefusesUnknownNames):
    """Called on a parameter, it gives the gradient of the penalty."""

    def __call__(self, parameter: Tensor) -> Tensor:
        raise NotImplementedError(f"{type(self).__name__} must define __call__")


@dataclass
class _Decay(WeightDecayRegularizer):
    coeff: float = 0.0

    @property
    def _coeff(self) -> float:
        return self.coeff

    @_coeff.setter
    def _coeff(self, coeff: float) -> None:
        self.coeff = coeff


class L1Decay(_Decay):
    """The penalty `coeff * sum(abs(w))`."""

    def __call__(self, parameter: Tensor) -> Tensor:
        return parameter.sign() * self.coeff


class L2Decay(_Decay):
    """The penalty `coeff * sum(w ** 2) / 2`."""

    def __call__(self, parameter: Tensor) -> Tensor:
        return parameter * self.coeff

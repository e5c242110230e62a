"""Functions over a model's parameters."""

from __future__ import annotations

from collections.abc import Iterable

from .. import _C_ops
from .._conventions import apply_conventions
from .._lacking import refuse_unknown_names
from ..core.state import modes, state
from ..core.tensor import Tensor
from ..tensor._arguments import Name
from ._reparametrizing import remove_weight_norm as remove_weight_norm
from ._reparametrizing import spectral_norm as spectral_norm
from ._reparametrizing import weight_norm as weight_norm
from .clip import total_norm

refuse_unknown_names(__name__)


def _gradients(parameters: Tensor | Iterable[Tensor]) -> list[Tensor]:
    listed = [parameters] if isinstance(parameters, Tensor) else parameters
    return [parameter.grad for parameter in listed if parameter.grad is not None]


def clip_grad_norm_(
    parameters: Tensor | Iterable[Tensor],
    max_norm: float,
    norm_type: float = 2.0,
    error_if_nonfinite: bool = False,
) -> Tensor:
    """Limit the norm of all gradients together, and give what it was."""
    if not (gradients := _gradients(parameters)):
        return _C_ops.full((), 0)
    with modes(grad_enabled=False):
        norm = total_norm(gradients, float(norm_type))
        if error_if_nonfinite and state.recorder is not None:
            state.recorder.note_raise(~norm.isfinite())  # Such a call is repeated eagerly.
        elif error_if_nonfinite and not norm.isfinite():
            raise RuntimeError(f"the norm of the gradients is {norm}, so they cannot be clipped")
        factor = (max_norm / (norm + 1e-6)).clip(max=1.0)
        for gradient in gradients:
            gradient.multiply_(factor.astype(gradient.dtype))
    return norm


def clip_grad_value_(parameters: Tensor | Iterable[Tensor], clip_value: float) -> None:
    """Limit each element of the gradients to `clip_value` in magnitude."""
    with modes(grad_enabled=False):
        for gradient in _gradients(parameters):
            gradient.clip_(-clip_value, clip_value)


def parameters_to_vector(parameters: Iterable[Tensor], name: Name = None) -> Tensor:
    """The elements of all parameters, in one vector."""
    return _C_ops.concat([parameter.flatten() for parameter in parameters])


def vector_to_parameters(vec: Tensor, parameters: Iterable[Tensor], name: Name = None) -> None:
    """Overwrite the parameters with consecutive parts of `vec`."""
    start = 0
    for parameter in parameters:
        parameter.set_value(vec[start : start + parameter.size].reshape(parameter.shape))
        start += parameter.size


apply_conventions(__name__)

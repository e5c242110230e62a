"""Derivatives of functions, by the names that Paddle keeps here."""

from collections.abc import Callable
from typing import Any

from .. import _C_ops
from .._lacking import refuse_unknown_names
from ..autograd.functional import Tensors, as_list, hessian, jacobian, jvp, variables, vjp
from ..core.tensor import Tensor

__all__ = ["Hessian", "Jacobian", "jvp", "vjp"]

refuse_unknown_names(__name__)


def _joined(tensors: Tensors, is_batched: bool) -> Tensor:
    """All elements in one vector, or in one for each sample."""
    lead = [0] if is_batched else []  # A 0 keeps the size.
    return _C_ops.concat([each.reshape([*lead, -1]) for each in as_list(tensors)], -1)


def _flat_call(func: Callable[..., Any], xs: Tensors, is_batched: bool) -> tuple[Tensor, Tensor]:
    given = as_list(xs)
    (flat,) = variables(_joined(given, is_batched))
    parts = flat.split([_joined(x, is_batched).shape[-1] for x in given], -1)
    results = func(*(part.reshape(x.shape) for part, x in zip(parts, given)))
    return _joined(results, is_batched), flat


def Jacobian(func: Callable[..., Any], xs: Tensors, is_batched: bool = False) -> Tensor:
    """One matrix, or one for each sample: all elements of the results by all those of `xs`."""
    return jacobian(*_flat_call(func, xs, is_batched), 0 if is_batched else None)


def Hessian(func: Callable[..., Any], xs: Tensors, is_batched: bool = False) -> Tensor:
    """As `Jacobian`, for the second derivatives of one number, or of one for each sample."""
    return hessian(*_flat_call(func, xs, is_batched), 0 if is_batched else None)

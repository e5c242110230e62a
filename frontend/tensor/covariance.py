"""`linalg.cov` and `linalg.corrcoef`, which are methods too."""

from __future__ import annotations

from xdsl_pir.ops.errors import OpError

from ..core.state import state
from ..core.tensor import Tensor
from ._arguments import Name, converted, tensor_of


def _weights(given: Tensor, name: str, samples: Tensor, must_be_whole: bool = False) -> Tensor:
    count = samples._meta.shape[1]
    if given.ndim != 1 or (given._meta.shape[0] != count and min(given._meta.shape[0], count) >= 0):
        raise OpError(f"cov: {name} must have one number for each sample, but is {given._meta}")
    weights = converted(given, samples.dtype)
    if state.recorder is None:  # A program cannot see the values.
        if (weights < 0).any() or not weights.sum():
            raise OpError(f"cov: {name} must not be negative, nor all 0")
        if must_be_whole and (weights != weights.round()).any():
            raise OpError(f"cov: {name} must be whole numbers")
    return weights


def cov(
    x: Tensor,
    rowvar: bool = True,
    ddof: bool = True,
    fweights: Tensor | None = None,
    aweights: Tensor | None = None,
    name: Name = None,
) -> Tensor:
    """The covariances of the rows of `x`, or without `rowvar` of its columns.

    `ddof` makes the estimate unbiased. `fweights` counts each sample, and `aweights` weighs it.
    """
    if x.ndim not in (1, 2):
        raise OpError(f"cov: expected a vector or a matrix, found {x._meta}")
    x = x.reshape([1, -1]) if x.ndim == 1 else x if rowvar or x._meta.shape[0] == 1 else x.mT
    weights = tensor_of(1, x.dtype).expand([x.shape[1]])
    if fweights is not None:
        weights = _weights(fweights, "fweights", x, must_be_whole=True)
    importance = 1 if aweights is None else _weights(aweights, "aweights", x)
    weights = weights * importance
    total = weights.sum()
    centred = x - (x * weights).sum(1, keepdim=True) / total
    divisor = (total - (weights * importance).sum() / total * ddof).clip(min=0)
    products = centred @ (centred * weights).mT / divisor
    return products.reshape([]) if x._meta.shape[0] == 1 else products


def corrcoef(x: Tensor, rowvar: bool = True, name: Name = None) -> Tensor:
    """Pearson's correlations of the rows of `x`, or without `rowvar` of its columns."""
    covariances = cov(x, rowvar)
    if covariances.ndim == 0:
        return covariances / covariances
    deviations = covariances.diagonal().sqrt()
    return (covariances / deviations.unsqueeze(1) / deviations).clip(-1, 1)

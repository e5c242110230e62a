"""The special functions that are more than one op."""

from __future__ import annotations

import math

from xdsl_pir.ops.errors import OpError

from .. import _C_ops
from ..core.tensor import Tensor
from ._arguments import Name, inexact, tensor_of
from ._marks import also_in_place


@also_in_place
def multigammaln(x: Tensor, p: int, name: Name = None) -> Tensor:
    """The logarithm of the gamma function of dimension `p`."""
    if p < 1:
        raise OpError(f"multigammaln: p must be at least 1, not {p}")
    x = inexact(x)
    halves = tensor_of([step / 2 for step in range(p)], x.dtype)
    return _C_ops.lgamma(x.unsqueeze(-1) - halves).sum(-1) + p * (p - 1) / 4 * math.log(math.pi)

"""Random tensors."""

from __future__ import annotations

import numpy as np

from xdsl_pir.ops import dtypes

from .. import _C_ops
from ..core.dispatch import write
from ..core.tensor import Tensor
from ..framework.dtype import DTypeLike, as_dtype
from ._arguments import Name, ShapeLike, converted, listed, promoted, spreading
from ._marks import not_a_method


def bernoulli(x: Tensor, p: float | None = None, name: Name = None) -> Tensor:
    """Ones with the probabilities in `x`, or else with `p` everywhere."""
    return _C_ops.bernoulli(x if p is None else _C_ops.full_like(x, p))


def uniform(
    shape: ShapeLike,
    dtype: DTypeLike = None,
    min: float = 0.0,
    max: float = 1.0,
    seed: int = 0,
    name: Name = None,
) -> Tensor:
    return _C_ops.uniform(listed(shape), as_dtype(dtype), min, max, seed)


@spreading(0)
def rand(shape: ShapeLike, dtype: DTypeLike = None, name: Name = None) -> Tensor:
    return uniform(shape, dtype, 0.0, 1.0)


@spreading(0)
def randn(shape: ShapeLike, dtype: DTypeLike = None, name: Name = None) -> Tensor:
    return _C_ops.gaussian(listed(shape), dtype=as_dtype(dtype))


standard_normal = randn


@not_a_method
def rand_like(input: Tensor, dtype: DTypeLike = None, name: Name = None) -> Tensor:
    """Paddle has `name` second. So there, text that is no dtype is a name."""
    if isinstance(dtype, str) and dtype not in dtypes.BY_NAME and dtype not in np.sctypeDict:
        dtype = None
    return rand(input.shape, as_dtype(dtype, input.dtype))


@not_a_method
def randn_like(x: Tensor, dtype: DTypeLike = None, name: Name = None) -> Tensor:
    return randn(x.shape, as_dtype(dtype, x.dtype))


def normal(
    mean: float | Tensor = 0.0,
    std: float | Tensor = 1.0,
    shape: ShapeLike | None = None,
    name: Name = None,
) -> Tensor:
    if isinstance(mean, Tensor) or isinstance(std, Tensor):
        mean, std = _C_ops.broadcast_tensors(list(promoted(mean, std)))
        return mean + std * randn_like(mean)
    return _C_ops.gaussian(listed(shape), mean, std, 0, as_dtype(None))


def randint(
    low: int = 0,
    high: int | None = None,
    shape: ShapeLike = (1,),
    dtype: DTypeLike = None,
    name: Name = None,
) -> Tensor:
    low, high = (0, low) if high is None else (low, high)
    return _C_ops.randint(low, high, listed(shape), as_dtype(dtype, dtypes.int64))


def randperm(n: int, dtype: DTypeLike = "int64", name: Name = None) -> Tensor:
    return _C_ops.randperm(n, as_dtype(dtype))


def multinomial(
    x: Tensor, num_samples: int = 1, replacement: bool = False, name: Name = None
) -> Tensor:
    return _C_ops.multinomial(x, num_samples, replacement)


@not_a_method
def randint_like(
    x: Tensor, low: int = 0, high: int | None = None, dtype: DTypeLike = None, name: Name = None
) -> Tensor:
    return converted(randint(low, high, x.shape), as_dtype(dtype, x.dtype))


def uniform_(
    x: Tensor, min: float = 0.0, max: float = 1.0, seed: int = 0, name: Name = None
) -> Tensor:
    return write(x, uniform(x.shape, x.dtype, min, max, seed), "uniform_")


def normal_(x: Tensor, mean: float = 0.0, std: float = 1.0, name: Name = None) -> Tensor:
    return write(x, _C_ops.gaussian(x.shape, mean, std, 0, x.dtype), "normal_")

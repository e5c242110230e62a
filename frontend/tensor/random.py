"""Random tensors."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.lib.numbers import real_part

from .. import _C_ops
from .._conventions import check_name
from .._lacking import refuse_options
from ..core.dispatch import write
from ..core.tensor import Tensor
from ..framework.dtype import DTypeLike, as_dtype, finfo
from ._arguments import (
    Name,
    ShapeLike,
    converted,
    dtype_with,
    listed,
    promoted,
    spreading,
    tensor_of,
)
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
    """Draws evenly from 0 up to 1."""
    return uniform(shape, dtype, 0.0, 1.0)


def _gaussian(shape: ShapeLike, mean: complex, std: float, dtype: dtypes.DType) -> Tensor:
    if dtype not in dtypes.COMPLEXES:
        return _C_ops.gaussian(listed(shape), mean.real, std, 0, dtype)
    real = real_part(dtype)
    parts = (_gaussian(shape, part, std / math.sqrt(2), real) for part in (mean.real, mean.imag))
    return _C_ops.complex(*parts)


@spreading(0)
def randn(shape: ShapeLike, dtype: DTypeLike = None, name: Name = None) -> Tensor:
    """Draws from the standard normal distribution."""
    return _gaussian(shape, 0.0, 1.0, as_dtype(dtype))


@not_a_method
def rand_like(input: Tensor, *other: Any, name: Name = None, dtype: DTypeLike = None) -> Tensor:
    """`rand` in the shape of a tensor. The dtype and the name may also follow it by position."""
    if other and (not isinstance(other[0], str) or other[0] in {*dtypes.BY_NAME, *np.sctypeDict}):
        dtype, other = dtype if other[0] is None else other[0], other[1:]
    check_name("rand_like", other[0] if len(other) == 1 else other or None)
    return rand(input.shape, as_dtype(dtype, input.dtype))


def normal(
    mean: complex | Tensor = 0.0,
    std: float | Tensor = 1.0,
    shape: ShapeLike | None = None,
    name: Name = None,
) -> Tensor:
    """Draws from normal distributions, in this shape or that of the tensors given."""
    if isinstance(mean, Tensor) or isinstance(std, Tensor):
        mean, std = _C_ops.broadcast_tensors(list(promoted(mean, std)))
        return mean + std * randn_like(mean)
    return _gaussian(
        listed(shape),
        mean,
        std,
        dtype_with(as_dtype(None), complex if np.iscomplexobj(mean) else float),
    )


def log_normal(
    mean: float | Tensor = 1.0,
    std: float | Tensor = 2.0,
    shape: ShapeLike | None = None,
    name: Name = None,
) -> Tensor:
    """The exponential of a draw from `normal`."""
    return normal(mean, std, shape).exp()


@not_a_method
def poisson(x: Tensor, name: Name = None) -> Tensor:
    return _C_ops.poisson(x)


@not_a_method
def standard_gamma(x: Tensor, name: Name = None) -> Tensor:
    return _C_ops.standard_gamma(x)


@not_a_method
def binomial(count: Tensor, prob: Tensor, name: Name = None) -> Tensor:
    return _C_ops.binomial(converted(count, dtypes.float64), converted(prob, dtypes.float64))


def top_p_sampling(
    x: Tensor,
    ps: Tensor,
    threshold: Tensor | None = None,
    topp_seed: Tensor | None = None,
    seed: int = -1,
    k: int = 0,
    mode: str = "truncated",
    return_top: bool = False,
    name: Name = None,
) -> tuple[Tensor, ...]:
    found = _C_ops.top_p_sampling(x, ps, threshold, topp_seed, seed, k, mode)
    return found if return_top else found[:2]


@not_a_method
def randn_like(x: Tensor, dtype: DTypeLike = None, name: Name = None) -> Tensor:
    """`randn` in the shape of a tensor, and by default in its dtype."""
    return randn(x.shape, as_dtype(dtype, x.dtype))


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
    """`randint` in the shape of a tensor, and by default in its dtype."""
    return converted(randint(low, high, x.shape), as_dtype(dtype, x.dtype))


def uniform_(
    x: Tensor, min: float = 0.0, max: float = 1.0, seed: int = 0, name: Name = None
) -> Tensor:
    """Fills with even draws from `min` up to `max`."""
    return write(x, uniform(x.shape, x.dtype, min, max, seed), "uniform_")


def normal_(x: Tensor, mean: complex = 0.0, std: float = 1.0, name: Name = None) -> Tensor:
    """Fills with draws from a normal distribution."""
    return write(x, _gaussian(x.shape, mean, std, x.dtype), "normal_")


def log_normal_(x: Tensor, mean: float = 1.0, std: float = 2.0, name: Name = None) -> Tensor:
    """Fills with the exponentials of draws from a normal distribution."""
    return write(x, _gaussian(x.shape, mean, std, x.dtype).exp(), "log_normal_")


def _by_inversion(x: Tensor, quantile: Callable[[Tensor], Tensor], writer: str) -> Tensor:
    return write(x, converted(quantile(rand(x.shape, dtypes.float64)), x.dtype), writer)


def bernoulli_(x: Tensor, p: float | Tensor = 0.5, name: Name = None) -> Tensor:
    """Fills with ones of probability `p`, and zeros."""
    return _by_inversion(x, lambda unit: unit < p, "bernoulli_")


def cauchy_(x: Tensor, loc: float = 0, scale: float = 1, name: Name = None) -> Tensor:
    """Fills with draws from a Cauchy distribution."""
    return _by_inversion(x, lambda unit: loc + scale * ((unit - 0.5) * math.pi).tan(), "cauchy_")


def exponential_(x: Tensor, lam: float = 1.0, name: Name = None) -> Tensor:
    """Fills with draws from the exponential distribution of this rate."""
    return _by_inversion(x, lambda unit: -(-unit).log1p() / lam, "exponential_")


def geometric_(x: Tensor, probs: float | Tensor, name: Name = None) -> Tensor:
    """Fills with waiting times for a success. As in Paddle, they are not rounded to trials."""
    rate = (-tensor_of(probs, dtypes.float64)).log1p()
    return _by_inversion(x, lambda unit: (-unit).log1p() / rate, "geometric_")


def random_(x: Tensor, from_: int = 0, to: int | None = None, *, generator: None = None) -> Tensor:
    """Fills with integers from `from_` up to `to`. One bound is the upper; none, the dtype's."""
    refuse_options("random_", generator=generator is not None)
    if to is None and not from_:
        is_float = x.dtype in dtypes.FLOATS
        to = 2 ** (finfo(x.dtype).nmant + 1) if is_float else np.iinfo(x.dtype).max
    return write(x, randint_like(x, from_, to), "random_")

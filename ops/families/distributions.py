"""Draws that take a varying amount of random bits. numpy makes them, seeded by the key."""

import numpy as np

from .. import dtypes
from ..dtypes import Array
from ..errors import OpError
from ..lib.numbers import broadcast_meta
from ..meta import TensorMeta
from ..registry import kernel, type_rule


def _drawn(distribution: str, key: Array, *parameters: Array) -> Array:
    sampler = getattr(np.random.default_rng(key.item() % 2**64), distribution)
    try:
        return np.asarray(sampler(*parameters))
    except ValueError as error:
        raise OpError(f"a parameter is out of range ({error})") from None


@type_rule("poisson", "standard_gamma")
def drawn_type(x: TensorMeta, key: TensorMeta) -> TensorMeta:
    return x


@kernel("poisson")
def poisson(x: Array, key: Array) -> Array:
    return _drawn("poisson", key, x.astype(float)).astype(x.dtype)


@kernel("standard_gamma")
def standard_gamma(x: Array, key: Array) -> Array:
    return _drawn("standard_gamma", key, x.astype(float)).astype(x.dtype)


@type_rule("binomial")
def binomial_type(count: TensorMeta, prob: TensorMeta, key: TensorMeta) -> TensorMeta:
    return broadcast_meta(dtypes.int64, count, prob)


@kernel("binomial")
def binomial(count: Array, prob: Array, key: Array) -> Array:
    return _drawn("binomial", key, count.astype(np.int64), prob.astype(float))

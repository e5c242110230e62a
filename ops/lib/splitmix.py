"""The random generator, SplitMix64: element i of a draw depends only on the key and on i.

So every back end and export computes the same numbers, in any order and on any number of threads.
It is written in ops for the lowerings, in numpy for the kernels, and in LLVM for attention's
dropout. Tests hold the three together. An op that needs several independent draws numbers them
as streams, from 1.
"""

from __future__ import annotations

import math
import os
from functools import cache

import numpy as np
from numpy.typing import DTypeLike

from .. import dtypes
from ..dtypes import Array, DType
from ..errors import PirError
from ..generated import api as op
from ..meta import Ints
from ..value import Sizes, Value
from .network import along
from .primitives import integer
from .sizes import positions

GOLDEN = 0x9E3779B97F4A7C15
ROUNDS = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1))
"""The mixing function: each round shifts the state onto itself, and multiplies it."""
_MASK = 2**64 - 1
_CHUNK = 1 << 13
"""So many elements go through all rounds while they are in the cache."""
WIDEST_RANGE = 2**48
"""Up to here, a remainder of 63 random bits is even to one part in 32,768."""


def _signed(number: int) -> int:
    return (number + 2**63 & _MASK) - 2**63


def fraction_bits(dtype: DTypeLike) -> int:
    return 53 if dtype == dtypes.float64 else 24


@cache
def uses_pcg64() -> bool:
    """Whether the user asked for the numbers of numpy's PCG64, which only its kernels can give."""
    chosen = os.environ.get("XDSL_PIR_RANDOM", "splitmix64")
    if chosen not in ("splitmix64", "pcg64"):
        raise PirError(f"XDSL_PIR_RANDOM must be splitmix64 or pcg64, not {chosen!r}")
    return chosen == "pcg64"


# In ops.


def top_bits(bits: Value, count: int) -> Value:
    return op.bitwise_right_shift(bits, integer(64 - count), False)


def _mixed(state: Value) -> Value:
    for shift, factor in ROUNDS:
        state = op.bitwise_xor(state, top_bits(state, 64 - shift))
        state = state if factor == 1 else state * _signed(factor)
    return state


def advanced(key: Value) -> Value:
    return _mixed(key + _signed(GOLDEN))


def random_bits(key: Value, seed: int, sizes: Sizes, stream: int = 1) -> Value:
    # The counter is a sum over the axes, so that no table of the result's size is needed.
    counter, step = _mixed(_mixed(integer(seed or key)) + stream), integer(_signed(GOLDEN))
    for axis, size in reversed(list(enumerate(sizes))):
        counter, step = counter + along(positions(size) * step, axis, len(sizes)), step * size
    return _mixed(counter)


def fraction(bits: Value, dtype: DType) -> Value:
    """From 0 up to, but below, 1: in float64 if that is the dtype, and else in float32."""
    count = fraction_bits(dtype)
    wide = dtypes.float64 if dtype == dtypes.float64 else dtypes.float32
    return op.cast(top_bits(bits, count), wide) * 2.0**-count


# In numpy.


def _mixed_number(state: int) -> int:
    for shift, factor in ROUNDS:
        state = ((state & _MASK) ^ (state & _MASK) >> shift) * factor
    return state & _MASK


def next_key(key: int) -> int:
    return _signed(_mixed_number(key + GOLDEN))


@cache
def _counters() -> Array:
    return np.arange(_CHUNK, dtype=np.uint64) * np.uint64(GOLDEN)


class SplitMix:
    """Has the methods of numpy's `Generator` that the kernels use. Each call takes a stream."""

    def __init__(self, key: int) -> None:
        self._key, self._streams = _mixed_number(key), 0

    def _top_bits(self, size: int | Ints, count: int, dtype: DTypeLike) -> Array:
        self._streams += 1
        start, result = _mixed_number(self._key + self._streams), np.empty(size, dtype)
        flat, (states, spares) = result.reshape(-1), np.empty((2, _CHUNK), np.uint64)
        # The last round leaves the top 31 bits as they are.
        rounds = ROUNDS if count > 31 else ROUNDS[:-1]
        for first in range(0, flat.size, _CHUNK):
            length = min(_CHUNK, flat.size - first)
            state, spare = states[:length], spares[:length]
            np.add(_counters()[:length], np.uint64(start + first * GOLDEN & _MASK), out=state)
            for shift, factor in rounds:
                state ^= np.right_shift(state, np.uint64(shift), out=spare)
                state *= np.uint64(factor)
            state >>= np.uint64(64 - count)
            flat[first : first + length] = state.view(np.int64)
        return result

    def random(self, size: int | Ints, dtype: DTypeLike = np.float64) -> Array:
        drawn = self._top_bits(size, count := fraction_bits(dtype), dtype)
        drawn *= 2.0**-count
        return drawn

    def uniform(self, low: float, high: float, size: int) -> Array:
        return self.random(size) * (high - low) + low

    def exponential(self, scale: float = 1.0, size: int | Ints = ()) -> Array:
        return np.abs(np.log(1 - self.random(size))) * scale

    def standard_normal(self, size: int | Ints, dtype: DTypeLike = np.float64) -> Array:
        """By the method of Box and Muller."""
        radius = np.sqrt(np.log(1 - self.random(size, dtype)) * -2)
        return radius * np.cos(self.random(size, dtype) * (2 * math.pi))

    def integers(self, low: int, high: int, size: Ints, dtype: DType) -> Array:
        if (span := high - low) <= WIDEST_RANGE:
            return (self._top_bits(size, 63, np.int64) % span + low).astype(dtype)
        # Draw just enough bits, and again where they give too much.
        drawn = np.full(size, span, np.uint64)
        while (missing := drawn >= span).any():
            bits = self._top_bits(int(missing.sum()), (span - 1).bit_length(), np.int64)
            drawn[missing] = bits.view(np.uint64)
        return np.asarray(drawn.view(np.int64) + low).astype(dtype)

    def permutation(self, count: int) -> Array:
        return np.argsort(self._top_bits(count, 64, np.int64), kind="stable")


def generator_of(key: Array, seed: int = 0) -> SplitMix | np.random.Generator:
    start = (seed or key.item()) & _MASK
    return np.random.Generator(np.random.PCG64(start)) if uses_pcg64() else SplitMix(start)

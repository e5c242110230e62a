"""The error function on arrays, which numpy lacks.

Method: the Taylor series around the nearest of 1537 nodes, 1/256 apart on [0, 6]. Beyond 6, erf
is 1 in float64. The relative error is below 4 units in the last place, in float32 and float64.
"""

import math
from functools import cache

import numpy as np

from .. import dtypes
from ..dtypes import Array, DType
from .numbers import widened

NODES_PER_UNIT = 256
END = 6


@cache
def coefficients(dtype: DType) -> list[Array]:
    """For each power of the offset, which counts in node spacings, its factor at each node."""
    nodes = np.arange(END * NODES_PER_UNIT + 1) / NODES_PER_UNIT
    rows = [np.array([math.erf(node) for node in nodes])]
    before, derivative = 0, 2 / math.sqrt(math.pi) * np.exp(-(nodes**2))
    for power in range(1, 7 if dtype == dtypes.float64 else 4):
        rows.append(derivative / (math.factorial(power) * NODES_PER_UNIT**power))
        before, derivative = derivative, -2 * (nodes * derivative + (power - 1) * before)
    return [row.astype(dtype) for row in rows]


def erf(x: Array, out: Array | None = None) -> Array:
    offset = np.minimum(np.abs(widened(x)), END) * NODES_PER_UNIT
    nearest = np.rint(offset)
    offset -= nearest
    index = nearest.astype(np.intp)
    *rest, total = (row.take(index, mode="clip") for row in coefficients(offset.dtype))
    for coefficient in reversed(rest):
        total *= offset
        total += coefficient
    return np.copysign(total.astype(x.dtype, copy=False), x, out=out)


def erfinv(x: Array, out: Array | None = None) -> Array:
    """By the normal distribution's quantile. Near 0 a Newton step restores what `1 - x` rounds."""
    from statistics import NormalDist  # Slow to import, and rarely needed.

    size = np.abs(x.astype(np.float64))
    tail = np.where(size < 1, (1 - size) / 2, 0.5)
    root = np.vectorize(NormalDist().inv_cdf, [float])(tail) / -math.sqrt(2)
    step = (erf(np.asarray(root)) - size) * np.exp(root * root) * (math.sqrt(math.pi) / 2)
    root = np.select([size < 0.5, size < 1, size == 1], [root - step, root, np.inf], np.nan)
    return np.copysign(root.astype(x.dtype), x, out=out)

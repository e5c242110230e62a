"""Fits a numpy kernel to the types of its operands."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from xdsl_pir.interpreter.thread_limits import on_threads
from xdsl_pir.ops.meta import TensorMeta
from xdsl_pir.ops.registry import OpDef

_MIDDLING = range(1 << 12, 1 << 20)
"""Elements in the largest operand. Below this, BLAS uses one thread of its own accord."""


def tuned(
    op: OpDef, kernel: Callable[..., Any], operands: Sequence[TensorMeta]
) -> Callable[..., Any]:
    if (ufunc := getattr(kernel, "ufunc", None)) and operands[0].dtype == operands[1].dtype:
        return ufunc
    # BLAS threads spin while they wait for each other. If a core is busy, each product then takes
    # a slice of the scheduler's time, which is many times what a middling one needs.
    if "blas" not in op.spec.traits or max(math.prod(x.shape) for x in operands) not in _MIDDLING:
        return kernel
    return partial(on_threads, 1, kernel)

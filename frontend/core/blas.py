"""Keeps middling matrix products on one thread.

BLAS threads spin while they wait for each other. If a core is busy, each product then takes a
slice of the scheduler's time, which is many times what a middling one needs.
"""

from __future__ import annotations

import math
import threading
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

from xdsl_pir.ops.meta import TensorMeta
from xdsl_pir.ops.registry import OpDef

_MIDDLING = range(1 << 12, 1 << 20)
"""Elements in the largest operand. Below this, BLAS uses one thread of its own accord."""
_limiting = threading.Lock()


@cache
def _libraries() -> list[Any]:
    return ThreadpoolController().select(user_api="blas").lib_controllers


def tuned(
    op: OpDef, kernel: Callable[..., Any], operands: Sequence[TensorMeta]
) -> Callable[..., Any]:
    if "blas" not in op.spec.traits or max(math.prod(x.shape) for x in operands) not in _MIDDLING:
        return kernel

    def on_one_thread(*args: Any) -> Any:
        if not _limiting.acquire(blocking=False):
            return kernel(*args)
        before = []
        try:
            for library in _libraries():
                before.append((library, library.get_num_threads()))
                library.set_num_threads(1)
            return kernel(*args)
        finally:
            for library, count in before:
                library.set_num_threads(count)
            _limiting.release()

    return on_one_thread

"""How a tensor prints."""

from __future__ import annotations

from typing import Any

import numpy as np

from xdsl_pir.ops import dtypes

from ..core.tensor import Tensor

_options: dict[str, Any] = {
    "precision": 8,
    "threshold": 1000,
    "edgeitems": 3,
    "max_line_width": 80,
    "suppress_small": True,
}
_INDENT = " " * len("Tensor(")


def set_printoptions(
    precision: int | None = None,
    threshold: int | None = None,
    edgeitems: int | None = None,
    sci_mode: bool | None = None,
    linewidth: int | None = None,
) -> None:
    """Sets how tensors print."""
    given = (precision, threshold, edgeitems, linewidth, None if sci_mode is None else not sci_mode)
    _options.update((key, value) for key, value in zip(list(_options), given) if value is not None)


def describe(x: Tensor) -> str:
    if (data := x._data) is None:
        return f"Tensor({x._meta}, stop_gradient={x.stop_gradient}, a value of a program)"
    shown = data.astype(np.float32) if data.dtype == dtypes.bfloat16 else data
    numbers = np.array2string(shown, separator=", ", prefix=_INDENT, **_options)
    return (
        f"Tensor(shape={list(data.shape)}, dtype={data.dtype.name}, place=Place(cpu), "
        f"stop_gradient={x.stop_gradient},\n{_INDENT}{numbers})"
    )

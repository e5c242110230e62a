"""Dtypes, which are numpy's, and the default one."""

import builtins
from typing import Any

import ml_dtypes
import numpy as np

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import (
    DType,
    bfloat16,
    complex64,
    complex128,
    float16,
    float32,
    float64,
    int8,
    int16,
    int32,
    int64,
    uint8,
)
from xdsl_pir.ops.errors import OpError

__all__ = [
    "bfloat16",
    "bool",
    "complex64",
    "complex128",
    "dtype",
    "finfo",
    "float16",
    "float32",
    "float64",
    "get_default_dtype",
    "iinfo",
    "int8",
    "int16",
    "int32",
    "int64",
    "set_default_dtype",
    "uint8",
]

bool = dtypes.bool_
dtype = np.dtype
DTypeLike = Any
"""A dtype, its name, or a numpy or Python type of numbers."""

_ALIASES: dict[Any, DType] = {
    **dtypes.BY_NAME,
    **{known: known for known in dtypes.ALL},
    "float": float32,
    "double": float64,
    "half": float16,
    "int": int32,
    "long": int64,
    builtins.bool: bool,
}
_default = float32


def as_dtype(given: DTypeLike, otherwise: DType | None = None) -> DType:
    """None stands for `otherwise`, or else for the default dtype."""
    if given is None:
        return _default if otherwise is None else otherwise
    try:
        return _ALIASES[given if given in _ALIASES else np.dtype(given)]
    except (KeyError, TypeError):
        known = ", ".join(dtypes.BY_NAME)
        raise OpError(f"unknown dtype {given!r}; the dtypes are {known}") from None


def get_default_dtype() -> str:
    return _default.name


def set_default_dtype(d: DTypeLike) -> None:
    """Set the dtype of new float tensors and parameters."""
    global _default
    if (chosen := as_dtype(d)) not in dtypes.FLOATS:
        raise TypeError(f"the default dtype must be a float, not {chosen.name}")
    _default = chosen


def finfo(dtype: DTypeLike) -> Any:
    return ml_dtypes.finfo(as_dtype(dtype))


def iinfo(dtype: DTypeLike) -> Any:
    return np.iinfo(as_dtype(dtype))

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

from .._lacking import refuse_unknown_names

__all__ = [
    "bfloat16",
    "bool",
    "cdouble",
    "cfloat",
    "complex64",
    "complex128",
    "double",
    "dtype",
    "finfo",
    "float",
    "float8_e4m3fn",
    "float8_e5m2",
    "float16",
    "float32",
    "float64",
    "get_default_dtype",
    "half",
    "iinfo",
    "int",
    "int8",
    "int16",
    "int32",
    "int64",
    "long",
    "set_default_dtype",
    "short",
    "uint8",
    "uint16",
    "uint32",
    "uint64",
]

bool = dtypes.bool_
cfloat, cdouble, half, float, double = complex64, complex128, float16, float32, float64
short, int, long = int16, int32, int64
# No tensor has these. They are here for code that lists dtypes, or compares with them.
uint16, uint32, uint64 = map(np.dtype, ("uint16", "uint32", "uint64"))
float8_e4m3fn, float8_e5m2 = np.dtype(ml_dtypes.float8_e4m3fn), np.dtype(ml_dtypes.float8_e5m2)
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


def is_dtype_name(given: object) -> builtins.bool:
    return isinstance(given, str) and given.lower() in _ALIASES


def get_default_dtype() -> str:
    """The name of the dtype of new float tensors and parameters."""
    return _default.name


def set_default_dtype(d: DTypeLike) -> None:
    """Set the dtype of new float tensors and parameters."""
    global _default
    if (chosen := as_dtype(d)) not in dtypes.FLOATS:
        raise TypeError(f"the default dtype must be a float, not {chosen.name}")
    _default = chosen


class _FloatLimits:
    """numpy's limits have their own dtype, which arithmetic on them would keep."""

    def __init__(self, numpys: Any, **limits: Any) -> None:
        vars(self).update(limits, _numpys=numpys)

    def __getattr__(self, name: str) -> Any:
        return getattr(vars(self).get("_numpys"), name)

    def __repr__(self) -> str:
        return repr(self._numpys)


def _described(given: DTypeLike) -> DType:
    return given if isinstance(given, np.dtype) else as_dtype(given)


def finfo(dtype: DTypeLike) -> Any:
    """The limits of a float dtype, as Python numbers."""
    own = ml_dtypes.finfo(_described(dtype))
    floats = ("min", "max", "eps", "resolution", "smallest_normal", "tiny", "epsneg")
    limits = {name: builtins.float(getattr(own, name)) for name in floats}
    limits["resolution"] = 10.0**-own.precision
    return _FloatLimits(own, **limits)


def iinfo(dtype: DTypeLike) -> Any:
    """The limits of an integer dtype."""
    return np.iinfo(_described(dtype))


refuse_unknown_names(__name__)

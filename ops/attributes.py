"""Checks an attribute's value against its declared type, and gives it the one canonical form."""

import math
from typing import Any

import numpy as np

from . import dtypes
from .errors import OpError
from .spec import Arg
from .symbolic import is_symbolic

_INTEGER_TYPES = frozenset(("int", "int64_t"))
_INT64_RANGE = range(-(2**63), 2**63)


def coerce(declared: Arg, value: Any) -> Any:
    try:
        return _coerce(declared.type, value)
    except (TypeError, OverflowError):
        shown = repr(value)
        shown = shown if len(shown) <= 60 else f"{shown[:57]}..."
        raise OpError(f"'{declared.name}' must be of type {declared.type}, not {shown}") from None


def _coerce(type_: str, value: Any) -> Any:
    if is_symbolic(value):
        if type_ in _INTEGER_TYPES or (type_.startswith("Scalar") and not type_.endswith("[]")):
            return value
        value = int(value)
    if isinstance(value, np.generic):
        value = value.item()
    if type_ == "IntArray" or type_.endswith("[]"):
        if not isinstance(value, list | tuple):
            raise TypeError
        item_type = "int" if type_ == "IntArray" else type_[:-2]
        return tuple(_coerce(item_type, item) for item in value)
    if type_ == "DataType":
        if value is None or (isinstance(value, np.dtype) and value in dtypes.ALL):
            return value
        return dtypes.named(_of_type(value, str))
    if type_ in _INTEGER_TYPES:
        if isinstance(value, float) and math.isfinite(value) and value.is_integer():
            value = int(value)
        if int(_of_type(value, int)) not in _INT64_RANGE:
            raise OverflowError
        return int(value)
    if type_ in ("float", "double"):
        return float(_of_type(value, int | float))
    if type_ == "bool":
        if _of_type(value, int) not in (0, 1):
            raise TypeError
        return bool(value)
    if type_.startswith("Scalar"):
        if isinstance(value, int) and not isinstance(value, bool):
            return int(value) if int(value) in _INT64_RANGE else float(value)
        return _of_type(value, int | float | complex)
    return _of_type(value, str)


def _of_type(value: Any, expected: Any) -> Any:
    if not isinstance(value, expected):
        raise TypeError
    return value

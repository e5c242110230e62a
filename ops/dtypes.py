"""Element types. A dtype is a numpy dtype, whose name is also Paddle's."""

from typing import Any, TypeAlias

import ml_dtypes
import numpy as np

from .errors import OpError

DType: TypeAlias = np.dtype[Any]
Array: TypeAlias = np.ndarray[Any, Any]

bool_: DType = np.dtype(np.bool_)
uint8: DType = np.dtype(np.uint8)
int8: DType = np.dtype(np.int8)
int16: DType = np.dtype(np.int16)
int32: DType = np.dtype(np.int32)
int64: DType = np.dtype(np.int64)
float16: DType = np.dtype(np.float16)
bfloat16: DType = np.dtype(ml_dtypes.bfloat16)
float32: DType = np.dtype(np.float32)
float64: DType = np.dtype(np.float64)
complex64: DType = np.dtype(np.complex64)
complex128: DType = np.dtype(np.complex128)

INTEGERS = (uint8, int8, int16, int32, int64)
FLOATS = (float16, bfloat16, float32, float64)
COMPLEXES = (complex64, complex128)
ALL = (bool_, *INTEGERS, *FLOATS, *COMPLEXES)
BY_NAME = {dtype.name: dtype for dtype in ALL}

GROUPS = {"bool": (bool_,), "int": INTEGERS, "float": FLOATS, "complex": COMPLEXES}
"""What the table's `dtypes` key may name, besides single dtypes."""

DIFFERENTIABLE = frozenset((*FLOATS, *COMPLEXES))


def named(name: str) -> DType:
    if name not in BY_NAME:
        raise OpError(f"unknown dtype {name!r}; the dtypes are {', '.join(BY_NAME)}")
    return BY_NAME[name]

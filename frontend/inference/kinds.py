"""The enumerations of `paddle.inference`, with Paddle's numbers, and its error."""

from enum import IntEnum

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import PirError


class InferenceError(PirError, RuntimeError):
    """A predictor cannot be made, or used, as asked."""


class DataType(IntEnum):
    FLOAT32 = 0
    INT64 = 1
    INT32 = 2
    UINT8 = 3
    INT8 = 4
    FLOAT16 = 5
    BOOL = 6
    FLOAT64 = 7
    BFLOAT16 = 8


class PlaceType(IntEnum):
    UNK = -1
    CPU = 0
    GPU = 1
    XPU = 2
    CUSTOM = 4


class PrecisionType(IntEnum):
    Float32 = 0
    Int8 = 1
    Half = 2
    Bfloat16 = 3


def data_type_of(dtype: dtypes.DType) -> DataType:
    if (name := dtype.name.upper()) not in DataType.__members__:
        raise InferenceError(f"paddle.inference has no DataType for {dtype.name}")
    return DataType[name]


def get_num_bytes_of_data_type(dtype: DataType) -> int:
    return dtypes.DType(dtype.name.lower()).itemsize

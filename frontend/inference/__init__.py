"""`paddle.inference`: a `Config` names a model, and a `Predictor` runs it through handles."""

from .._lacking import refuse_unknown_names
from ..version import full_version as _version
from .config import Config
from .handles import Tensor
from .kinds import DataType, PlaceType, PrecisionType, get_num_bytes_of_data_type
from .predictor import Predictor, PredictorPool, create_predictor

__all__ = [
    "Config",
    "DataType",
    "PlaceType",
    "PrecisionType",
    "Predictor",
    "PredictorPool",
    "Tensor",
    "create_predictor",
    "get_num_bytes_of_data_type",
    "get_trt_compile_version",
    "get_trt_runtime_version",
    "get_version",
]

refuse_unknown_names(__name__)


def get_version() -> str:
    return f"version: {_version}\ncommit: unknown\nbranch: xdsl-pir\n"


def get_trt_compile_version() -> tuple[int, int, int]:
    """There is no TensorRT."""
    return 0, 0, 0


get_trt_runtime_version = get_trt_compile_version

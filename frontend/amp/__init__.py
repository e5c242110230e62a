"""Mixed precision."""

from .._lacking import refuse_unknown_names
from .casting import (
    auto_cast,
    autocast,
    decorate,
    get_autocast_cpu_dtype,
    get_autocast_dtype,
    get_autocast_gpu_dtype,
    is_autocast_enabled,
)
from .scaling import GradScaler

__all__ = [
    "GradScaler",
    "auto_cast",
    "autocast",
    "decorate",
    "get_autocast_cpu_dtype",
    "get_autocast_dtype",
    "get_autocast_gpu_dtype",
    "is_autocast_enabled",
    "is_bfloat16_supported",
    "is_float16_supported",
]

refuse_unknown_names(__name__)


def is_float16_supported(device: object = None) -> bool:
    """Whether the device computes faster in it. These dtypes work here, but through float32."""
    return False


is_bfloat16_supported = is_float16_supported

"""Mixed precision."""

from .._lacking import refuse_unknown_names
from .casting import auto_cast, decorate
from .scaling import GradScaler

__all__ = ["GradScaler", "auto_cast", "decorate", "is_bfloat16_supported", "is_float16_supported"]

refuse_unknown_names(__name__)


def is_float16_supported(device: object = None) -> bool:
    """Whether the device computes faster in it. These dtypes work here, but through float32."""
    return False


is_bfloat16_supported = is_float16_supported

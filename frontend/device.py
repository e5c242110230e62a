"""Everything runs on the CPU."""

from ._lacking import refuse_unknown_names
from .framework.device import get_device, is_compiled_with_cuda, set_device

__all__ = ["get_device", "is_compiled_with_cuda", "set_device"]

refuse_unknown_names(__name__)

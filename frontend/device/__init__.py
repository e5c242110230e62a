"""Everything runs on the CPU. These answer the questions that scripts ask before they choose it."""

from .._lacking import refuse_unknown_names
from ..framework.device import get_cudnn_version as get_cudnn_version
from ..framework.device import get_device as get_device
from ..framework.device import is_compiled_with_cinn as is_compiled_with_cinn
from ..framework.device import is_compiled_with_cuda as is_compiled_with_cuda
from ..framework.device import is_compiled_with_custom_device as is_compiled_with_custom_device
from ..framework.device import is_compiled_with_distribute as is_compiled_with_distribute
from ..framework.device import is_compiled_with_ipu as is_compiled_with_ipu
from ..framework.device import is_compiled_with_rocm as is_compiled_with_rocm
from ..framework.device import is_compiled_with_xpu as is_compiled_with_xpu
from ..framework.device import set_device as set_device
from . import cuda as cuda
from .cuda import device_count as device_count
from .cuda import empty_cache as empty_cache

refuse_unknown_names(__name__)


def get_all_device_type() -> list[str]:
    """The accelerators."""
    return []


get_all_custom_device_type = get_all_device_type
get_available_device = get_available_custom_device = get_all_device_type

"""The names by which code reaches Paddle's C++ classes."""

from types import SimpleNamespace

import numpy as np

from xdsl_pir.ops import dtypes

from .._lacking import refuse_unknown_names
from ..core.tensor import Tensor
from ..framework.device import CPUPlace as CPUPlace
from ..framework.device import is_compiled_with_cuda as is_compiled_with_cuda
from ..framework.device import is_compiled_with_custom_device as is_compiled_with_custom_device
from ..framework.device import is_compiled_with_rocm as is_compiled_with_rocm
from ..framework.device import is_compiled_with_xpu as is_compiled_with_xpu

Place = CPUPlace
eager = SimpleNamespace(Tensor=Tensor)


class _DTypes(type):
    """An enumeration of the dtypes, of which each counts as an instance."""

    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, np.dtype)


_BY_NAME = {name.upper(): dtype for name, dtype in dtypes.BY_NAME.items()}
_SHORT = {name.replace("BFLOAT", "BF").replace("FLOAT", "FP"): d for name, d in _BY_NAME.items()}
_KINDS = {"DENSE_TENSOR": "DENSE_TENSOR"}
DataType = _DTypes("DataType", (), _BY_NAME)
VarDesc = SimpleNamespace(VarType=_DTypes("VarType", (), _SHORT | _KINDS))

refuse_unknown_names(__name__)

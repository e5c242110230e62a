"""Exchange of tensors with other libraries, without a copy."""

from typing import Any

from ..core.tensor import Tensor
from ..tensor.creation import from_dlpack as from_dlpack


def to_dlpack(x: Tensor) -> Any:
    return x.__dlpack__()

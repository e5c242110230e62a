"""The commonest names of `paddle._typing`, for annotations."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from ..core.tensor import Tensor
from ..framework.device import PlaceLike as PlaceLike
from ..framework.dtype import DTypeLike as DTypeLike
from ..nn.parameter import AttrLike

ParamAttrLike: TypeAlias = AttrLike
Numeric: TypeAlias = complex | np.number | Tensor
TensorLike: TypeAlias = np.ndarray | Numeric
TensorOrTensors: TypeAlias = Tensor | Sequence[Tensor]
ShapeLike: TypeAlias = Sequence[int | Tensor | None] | Tensor
Size1 = Size2 = Size3 = Size4 = Size5 = Size6 = SizeN = int | Sequence[int]
DataLayout1D = DataLayout2D = DataLayout3D = DataLayoutND = str

"""`Parameter`: a tensor that is trained."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias, cast

from xdsl_pir.ops import dtypes

from .. import _C_ops
from ..core.names import unique_name
from ..core.state import modes
from ..core.tensor import Tensor, wrap
from ..framework.dtype import DTypeLike, as_dtype
from ..tensor._arguments import listed
from .initializer import Constant, XavierUniform

Initialize: TypeAlias = Callable[[Tensor], object]


@dataclass
class ParamAttr:
    """How to make and train one parameter."""

    name: str | None = None
    initializer: Initialize | None = None
    learning_rate: float = 1.0
    regularizer: Callable[[Tensor], Tensor] | None = None
    trainable: bool = True
    do_model_average: bool = True
    need_clip: bool = True


AttrLike: TypeAlias = ParamAttr | str | Initialize | bool | None
"""A text is a name, and with False there is no parameter."""


class Parameter(Tensor):
    persistable = True
    regularizer: Callable[[Tensor], Tensor] | None = None
    need_clip = True

    def __init__(self, data: Any = (), requires_grad: bool = True) -> None:
        with modes(recorder=None):
            Tensor.__init__(self, data)
        self._stop_gradient = not requires_grad
        self.name = unique_name("parameter")

    @property
    def optimize_attr(self) -> dict[str, float]:
        """Its `learning_rate` scales the optimizer's."""
        return vars(self).setdefault("_optimize_attr", {"learning_rate": 1.0})

    @property
    def trainable(self) -> bool:
        return not self.stop_gradient

    @trainable.setter
    def trainable(self, trainable: bool) -> None:
        self.stop_gradient = not trainable

    def __repr__(self) -> str:
        return f"Parameter containing:\n{super().__repr__()}"


def create_parameter(
    shape: Sequence[int],
    dtype: DTypeLike,
    name: str | None = None,
    attr: AttrLike = None,
    is_bias: bool = False,
    default_initializer: Initialize | None = None,
) -> Any:
    """`attr` is a `ParamAttr`, a name or an initializer. With False there is no parameter."""
    return make_parameter(
        name or unique_name("create_parameter"), shape, dtype, attr, is_bias, default_initializer
    )


def make_parameter(
    owner: str,
    shape: Sequence[int],
    dtype: DTypeLike,
    attr: AttrLike,
    is_bias: bool,
    default_initializer: Initialize | None,
) -> Parameter | None:
    if attr is False:
        return None
    if attr is None or attr is True:
        attr = ParamAttr()
    elif not isinstance(attr, ParamAttr):
        attr = ParamAttr(name=attr) if isinstance(attr, str) else ParamAttr(initializer=attr)
    dtype = as_dtype(dtype)
    usual = Constant() if is_bias or dtype not in dtypes.FLOATS else XavierUniform()
    with modes(recorder=None, autocast=None, grad_enabled=False):
        parameter = cast(Parameter, wrap(_C_ops.empty(listed(shape), dtype)._data, Parameter))
        parameter.name = attr.name or unique_name(f"{owner}.{'b' if is_bias else 'w'}")
        (attr.initializer or default_initializer or usual)(parameter)
        parameter.trainable = attr.trainable
    parameter._storage.version = 0
    parameter.optimize_attr["learning_rate"] = attr.learning_rate
    parameter.regularizer, parameter.need_clip = attr.regularizer, attr.need_clip
    return parameter

"""`Parameter`: a tensor that is trained."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias, cast

import numpy as np

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError

from .. import _C_ops
from .._lacking import RefusesUnknownNames, refuse_unknown_names
from ..core.names import unique_name
from ..core.state import modes, state
from ..core.tensor import Tensor, wrap
from ..framework.dtype import DTypeLike, as_dtype
from ..regularizer import WeightDecayRegularizer
from ..tensor._arguments import listed
from .initializer import Constant, XavierUniform, global_initializers
from .lazy import being_lazy

refuse_unknown_names(__name__)

Initialize: TypeAlias = Callable[[Tensor], object]


@dataclass
class ParamAttr(RefusesUnknownNames):
    """How to make and train one parameter."""

    name: str | None = None
    initializer: Initialize | None = None
    learning_rate: float = 1.0
    regularizer: Callable[[Tensor], Tensor] | None = None
    trainable: bool = True
    do_model_average: bool = True
    need_clip: bool = True

    @staticmethod
    def _to_attr(arg: Any) -> Any:
        """What an `AttrLike` stands for, or a list of them. False stays."""
        if isinstance(arg, ParamAttr) or arg is False:
            return arg
        if isinstance(arg, list | tuple):
            return [ParamAttr._to_attr(each) for each in arg]
        if arg is None or arg is True or isinstance(arg, str):
            return ParamAttr(arg if isinstance(arg, str) else None)
        if isinstance(arg, WeightDecayRegularizer):
            return ParamAttr(regularizer=arg)
        if not callable(arg):
            raise TypeError(f"a ParamAttr, a name or an initializer is expected, not {arg!r}")
        return ParamAttr(initializer=arg)


AttrLike: TypeAlias = ParamAttr | str | Initialize | bool | None
"""A text is a name, and with False there is no parameter."""


class Parameter(Tensor):
    """A tensor that is trained. Set as an attribute of a layer, it becomes part of that."""

    persistable = is_parameter = True
    regularizer: Callable[[Tensor], Tensor] | None = None
    need_clip = True
    do_model_average = True
    is_distributed = False
    _init_func: Initialize | None = None
    """What `initialize` is yet to run, in one that was made under a `LazyGuard`."""

    def __init__(self, data: Any = (), requires_grad: bool = True) -> None:
        with modes(recorder=None):
            Tensor.__init__(self, data)
        self._stop_gradient = not requires_grad
        self.name = unique_name("parameter")

    @property
    def optimize_attr(self) -> dict[str, float]:
        """Its `learning_rate` scales the optimizer's."""
        return vars(self).setdefault("_optimize_attr", {"learning_rate": 1.0})

    @optimize_attr.setter
    def optimize_attr(self, settings: dict[str, float]) -> None:
        self._optimize_attr = settings

    def initialize(self) -> None:
        """Give its first value to a parameter that was made under a `LazyGuard`."""
        if self._init_func is None:
            raise OpError(f"{self.name} was not made under a LazyGuard, or is initialized already")
        with modes(recorder=None, autocast=None, grad_enabled=False):
            self._init_func(self)
        del self._init_func

    def _is_initialized(self) -> bool:
        return self._init_func is None or self._storage.version > 0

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
    attr = name if attr is None else attr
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
    if (given := ParamAttr._to_attr(attr)) is False:
        return None
    dtype = as_dtype(dtype)
    usual = Constant() if is_bias or dtype not in dtypes.FLOATS else XavierUniform()
    with modes(recorder=None, autocast=None):
        if being_lazy.guards:  # One element, read-only, so the first write replaces the array.
            blank = np.array(np.nan if dtype in dtypes.DIFFERENTIABLE else 0, dtype)
            data = np.broadcast_to(blank, [int(size) for size in listed(shape)])
        else:
            data = _C_ops.empty(listed(shape), dtype)._data
        parameter = cast(Parameter, wrap(data, Parameter))
        parameter.name = given.name or unique_name(f"{owner}.{'b' if is_bias else 'w'}")
        chosen = given.initializer or global_initializers["bias" if is_bias else "weight"]
        parameter._init_func = chosen or default_initializer or usual
        if not being_lazy.guards:
            parameter.initialize()
        parameter.trainable = given.trainable
    parameter._storage.version = 0
    parameter.optimize_attr["learning_rate"] = given.learning_rate
    parameter.regularizer, parameter.need_clip = given.regularizer, given.need_clip
    parameter.do_model_average = given.do_model_average
    return (
        parameter
        if state.recorder is None
        else cast(Parameter, state.recorder.add_parameter(parameter))
    )

"""What Paddle's stock layers have in common."""

from __future__ import annotations

from types import FunctionType
from typing import Any, TypeVar

from ...framework.device import PlaceLike, set_device
from ...framework.dtype import DTypeLike
from ..layer import Layer
from ..parameter import AttrLike

_Function = TypeVar("_Function")


def alias(attribute: str) -> Any:
    """A second name for an attribute."""

    def read(self: Layer) -> Any:
        return getattr(self, attribute)

    def assign(self: Layer, value: object) -> None:
        setattr(self, attribute, value)

    return property(read, assign)


def with_defaults(function: _Function, **changed: object) -> _Function:
    """A copy of a function in which some positional parameters have other defaults."""
    assert isinstance(function, FunctionType)
    code, defaults = function.__code__, function.__defaults__ or ()
    names = code.co_varnames[code.co_argcount - len(defaults) : code.co_argcount]
    defaults = tuple(changed.get(name, default) for name, default in zip(names, defaults))
    copy: Any = FunctionType(code, function.__globals__, None, defaults, function.__closure__)
    copy.__kwdefaults__, copy.__annotations__ = function.__kwdefaults__, function.__annotations__
    return copy


class Weighted(Layer):
    """A layer with a weight and a bias. `has_bias=False` stands for `bias_attr=False`."""

    def __init__(
        self,
        weight_attr: AttrLike,
        bias_attr: AttrLike,
        has_bias: bool = True,
        device: PlaceLike = None,
        dtype: DTypeLike = None,
    ) -> None:
        super().__init__(dtype=dtype)
        set_device(device)
        self._weight_attr, self._bias_attr = weight_attr, bias_attr if has_bias else False
        self._device = device

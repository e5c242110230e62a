"""Makes the form of a function that changes its first argument."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import replace
from typing import Any, ParamSpec

from xdsl_pir.ops.meta import compatible

from ..core.dispatch import InPlaceError, snapshot, write
from ..core.state import state
from ..core.tensor import Tensor
from ._arguments import named_like

_Parameters = ParamSpec("_Parameters")


def changing(
    function: Callable[_Parameters, Tensor], *, keeps_type: bool = True
) -> Callable[_Parameters, Tensor]:
    """The form of `function` that writes its result into its first argument."""
    name = f"{function.__name__}_"

    first = inspect.unwrap(function).__code__.co_varnames[0]

    def change(*args: Any, **kwargs: Any) -> Tensor:
        args = args or ((kwargs.pop(first),) if first in kwargs else ())
        if not args:
            raise TypeError(f"{name} needs the tensor to change")
        x, given = args[0], (*args, *kwargs.values())
        if state.grad_enabled and state.recorder is None and any(map(_needs_gradient, given)):
            # The gradient may read what is about to be overwritten.
            given = [snapshot(arg) if _shares(arg, x) else arg for arg in given]
        count, apply = len(args), _untyped(function)
        value = apply(*given[:count], **dict(zip(kwargs, given[count:])))
        # As in Paddle the dtype may change, but not under others that share the memory.
        room = x._meta if x._storage.others(x) else replace(x._meta, dtype=value.dtype)
        if keeps_type and not compatible(value._meta, room):
            raise InPlaceError(f"{name}: a result of {value._meta} does not fit in {x._meta}")
        return write(x, value, name)

    vars(change).update(vars(function), __wrapped__=function)  # For `help` and the signature.
    return named_like(change, function, "_")


def _untyped(function: Any) -> Callable[..., Tensor]:
    return function


def _needs_gradient(arg: Any) -> bool:
    return isinstance(arg, Tensor) and not arg._stop_gradient


def _shares(arg: Any, x: Tensor) -> bool:
    return isinstance(arg, Tensor) and arg._storage is x._storage

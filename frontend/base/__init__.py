"""The few of Paddle's internals that models and libraries use. `paddle.framework` has them too."""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from xdsl_pir.ops.errors import OpError

from .._lacking import refuse_unknown_names
from ..core.state import modes, state
from ..core.tensor import Tensor
from ..framework import use_pir_api as use_pir_api
from ..framework.device import CPUPlace
from ..framework.dtype import DTypeLike, as_dtype
from ..nn.parameter import Parameter as Parameter
from ..static.mode import disable_static, enable_static
from ..static.mode import in_dynamic_mode as in_dynamic_mode
from . import core as core
from ._checks import check_dtype as check_dtype
from ._checks import check_type as check_type
from ._checks import check_variable_and_dtype as check_variable_and_dtype


class _OfValues(type):
    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, Tensor) and instance._data is None


class Value(metaclass=_OfValues):
    """For `isinstance`: a tensor of a program that is being built, which holds no data."""


Variable = Tensor
EagerParamBase = Parameter
in_dygraph_mode = in_dynamic_mode
_current_expected_place = _current_expected_place_ = CPUPlace


def in_pir_mode() -> bool:
    """Whether a program is being built."""
    return not in_dynamic_mode()


def in_declarative_mode() -> bool:
    """Whether `to_static` is recording a function."""
    return state.recorder is not None and not state.recorder.is_static_mode


in_to_static_mode = in_declarative_mode


def in_dynamic_or_pir_mode() -> bool:
    """True: there is no older kind of program to build."""
    return True


def dygraph_only(function: Callable[..., Any]) -> Callable[..., Any]:
    """Makes a function refuse to run after `enable_static`."""

    @functools.wraps(function)
    def guarded(*args: Any, **kwargs: Any) -> Any:
        if in_pir_mode() and not in_declarative_mode():
            raise OpError(f"{function.__name__} runs in eager mode only")
        return function(*args, **kwargs)

    return guarded


non_static_only = dygraph_only


def switch_to_static_graph(func: Callable[..., Any]) -> Callable[..., Any]:
    """Makes a function run in static mode, also when it is called in eager mode."""

    @functools.wraps(func)
    def switched(*args: Any, **kwargs: Any) -> Any:
        if not in_dynamic_mode():
            return func(*args, **kwargs)
        enable_static()
        try:
            return func(*args, **kwargs)
        finally:
            disable_static()

    return switched


@contextmanager
def guard(place: object = None) -> Iterator[None]:
    """Eager mode for a while, as `dygraph.guard`."""
    with modes(recorder=None):
        yield


def convert_np_dtype_to_dtype_(np_dtype: DTypeLike) -> np.dtype:
    """The dtype that a name or a numpy type stands for."""
    return as_dtype(np_dtype)


def convert_dtype(dtype: DTypeLike) -> str:
    """A dtype's name."""
    return as_dtype(dtype).name


refuse_unknown_names(__name__)

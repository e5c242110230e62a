"""Lets a transformation that is a pass on the IR be called in eager mode.

The call is recorded, and runs on numpy. If it cannot be recorded, as when it calls numpy itself,
the transformation runs by its definition in Python, with one warning.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from xdsl_pir.ops.errors import OpError
from xdsl_pir.passes.forward_mode.pylayers import NotLinearError

from ..jit.function import StaticFunction
from ..jit.origins import located
from ..jit.trace import RunEagerly

Function = Callable[..., Any]


def misuse(message: str) -> OpError:
    return OpError(located(message))


def named_after(func: Function, transformation: str) -> Callable[[Function], Function]:
    """As `functools.wraps`, with a name that tells the transformation."""
    if not callable(func):
        raise TypeError(located(f"{transformation} takes a function, not {type(func).__name__}"))

    def decorate(transformed: Function) -> Function:
        functools.update_wrapper(transformed, func, ("__name__", "__doc__"), ())
        name = getattr(func, "__qualname__", type(func).__name__)
        transformed.__qualname__ = f"{transformation}({name})"
        return transformed

    return decorate


class _Staged(StaticFunction):
    def _first_call(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return super()._first_call(*args, **kwargs)
        except (NotLinearError, Warning):
            raise
        except Exception as error:
            # If the fault is the caller's, the definition in Python meets it too, and raises.
            return RunEagerly(str(error), is_for_good=True)


def staged(transformed: Function) -> Function:
    """`transformed` must work both in a recording and outside one."""
    return _Staged(transformed, None, "numpy", full_graph=True)

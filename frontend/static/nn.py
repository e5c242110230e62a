"""Control flow, custom gradients and layers, for programs that are built by hand."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from typing import Any

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError

from .. import _C_ops
from .._conventions import apply_conventions
from .._lacking import refuse_unknown_names
from ..autograd.py_layer import PyLayer
from ..core import nest
from ..core.tensor import Tensor
from ..jit import runtime
from ..nn.parameter import create_parameter as create_parameter
from .host_calls import py_func
from .layers import (
    batch_norm,
    bilinear_tensor_product,
    conv2d,
    conv2d_transpose,
    conv3d,
    conv3d_transpose,
    deform_conv2d,
    embedding,
    fc,
    group_norm,
    instance_norm,
    layer_norm,
    prelu,
    spectral_norm,
)

__all__ = [
    "batch_norm", "bilinear_tensor_product", "case", "cond", "conv2d", "conv2d_transpose", "conv3d",
    "conv3d_transpose", "deform_conv2d", "embedding", "fc", "group_norm", "instance_norm",
    "layer_norm", "prelu", "py_func", "spectral_norm", "static_pylayer", "switch_case",
    "while_loop",
]  # fmt: skip

_Branch = Callable[[], object]


def cond(
    pred: Tensor | bool,
    true_fn: _Branch | None = None,
    false_fn: _Branch | None = None,
    name: str | None = None,
    return_names: object = None,
) -> Any:
    """The result of one of two functions, as a condition decides when the program runs."""
    return runtime.if_(pred, true_fn or (lambda: None), false_fn or (lambda: None))


def case(
    pred_fn_pairs: Sequence[tuple[Tensor | bool, _Branch]],
    default: _Branch | None = None,
    name: str | None = None,
) -> Any:
    """The first function whose condition holds; else `default`, or the last function."""
    (pred, function), *rest = pred_fn_pairs
    if not rest:
        return function() if default is None else cond(pred, function, default)
    return cond(pred, function, lambda: case(rest, default))


def switch_case(
    branch_index: Tensor, branch_fns: Any, default: _Branch | None = None, name: str | None = None
) -> Any:
    """The result of the function at an index; else of `default`, or of the highest index."""
    if not isinstance(branch_fns, dict) and all(map(callable, branch_fns)):
        branch_fns = enumerate(branch_fns)
    return case([(branch_index == i, fn) for i, fn in sorted(dict(branch_fns).items())], default)


def while_loop(
    cond: Callable[..., Any],
    body: Callable[..., Any],
    loop_vars: Sequence[Any],
    is_test: bool = False,
    name: str | None = None,
) -> list[Any]:
    """Repeats `loop_vars = body(*loop_vars)` while `cond(*loop_vars)` holds."""
    carried = list(loop_vars)

    def trip() -> None:
        returned = body(*carried)
        following = nest.as_list(returned)
        if len(following) != len(carried):
            raise OpError(f"body gives {len(following)} values for {len(carried)} loop_vars")
        carried[:] = following

    runtime.while_(lambda: cond(*carried), trip, [cond, body, carried])
    return carried


def _without_context(function: Callable[..., Any], stand_in: list[Tensor] | None = None) -> Any:
    """A PyLayer must give a tensor. If the function gives None, one is added to `stand_in`."""

    def method(context: Any, *args: Any) -> Any:
        if (returned := function(*args)) is not None or stand_in is None:
            return returned
        stand_in.append(_C_ops.full((), 0, dtypes.int32))
        context.mark_non_differentiable(stand_in[-1])
        return stand_in[-1]

    vars(method)["__wrapped__"] = function  # Messages, and host calls, go by the user's function.
    vars(method)["__signature__"] = inspect.signature(method, follow_wrapped=False)
    return staticmethod(method)


def static_pylayer(
    forward_fn: Callable[..., Any],
    inputs: Sequence[Any],
    backward_fn: Callable[..., Any] | None = None,
    name: str | None = None,
) -> Any:
    """`forward_fn(*inputs)`, whose gradient is `backward_fn`."""
    stand_in: list[Tensor] = []
    methods: dict[str, Any] = {"forward": _without_context(forward_fn, stand_in)}
    if backward_fn is not None:
        methods["backward"] = _without_context(backward_fn)
    elif any(not tensor.stop_gradient for tensor in nest.leaves(list(inputs), Tensor)):
        raise OpError("static_pylayer: an input needs a gradient, so give a backward_fn")
    layer: Any = type(name or "static_pylayer", (PyLayer,), methods)
    returned = layer.apply(*inputs)
    return None if stand_in else returned


refuse_unknown_names(__name__)
apply_conventions(__name__)

"""`py_func` and `Print`: Python code that a program calls while it runs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import count
from typing import Any

import numpy as np

from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.meta import TensorMeta, compatible

from ..autograd.py_layer import PyLayer
from ..core import nest
from ..core.dispatch import write
from ..core.state import modes, state
from ..core.tensor import Tensor, wrap

_Tensors = Tensor | Sequence[Tensor] | None


def _listed(given: _Tensors, name: str) -> list[Tensor]:
    items = [] if given is None else nest.as_list(given)
    for item in items:
        if not isinstance(item, Tensor):
            raise TypeError(f"py_func: {name} must be Tensors, not {type(item).__name__}")
    return items


def _name_of(function: object) -> str:
    return getattr(function, "__name__", type(function).__name__)


def _on_host(
    name: str, function: Callable[..., Any], tensors: Sequence[Tensor], metas: Sequence[TensorMeta]
) -> list[Tensor]:
    if state.recorder is not None:
        return state.recorder.host.call(name, function, tensors, metas)
    with modes(grad_enabled=False):
        return function(*tensors) or []


def _as_declared(name: str, returned: Sequence[Any], metas: Sequence[TensorMeta]) -> list[Tensor]:
    if len(returned) != len(metas):
        raise OpError(f"py_func: {name} gave {len(returned)} values, not {len(metas)}")
    results = []
    for index, (value, meta) in enumerate(zip(returned, metas)):
        array = np.asarray(value)
        if not np.can_cast(array.dtype, meta.dtype, "same_kind"):
            raise OpError(f"py_func: value {index} of {name} is {array.dtype}, not {meta.dtype}")
        results.append(result := wrap(array.astype(meta.dtype)))
        if not compatible(result._meta, meta):
            raise OpError(f"py_func: value {index} of {name} is {result._meta}, not {meta}")
    return results


def py_func(
    func: Callable[..., Any],
    x: _Tensors,
    out: _Tensors,
    backward_func: Callable[..., Any] | None = None,
    skip_vars_in_backward_input: _Tensors = None,
) -> Any:
    """Write `func(*x)` into `out`, whose shapes and dtypes say what it gives. Returns `out`.

    `backward_func` takes `x`, `out` and the gradients of `out`, less the tensors to skip, and gives
    a gradient or None for each of `x`. Without it, `out` stops the gradient.
    """
    inputs, outputs = _listed(x, "x"), _listed(out, "out")
    skipped = set(map(id, _listed(skip_vars_in_backward_input, "skip_vars_in_backward_input")))
    if not callable(func) or not (backward_func is None or callable(backward_func)):
        raise TypeError("py_func: func and backward_func must be functions")
    if not skipped <= set(map(id, (*inputs, *outputs))):
        raise OpError("py_func: skip_vars_in_backward_input may name only tensors of x and out")
    is_passed = [id(tensor) not in skipped for tensor in (*inputs, *outputs)]
    name, metas, input_count = _name_of(func), [tensor._meta for tensor in outputs], len(inputs)

    def run_forward(*tensors: Tensor) -> list[Tensor] | None:
        returned = func(*tensors)
        return _as_declared(name, nest.as_list(returned), metas) if metas else None

    def run_backward(*tensors: Tensor) -> list[Tensor]:
        assert backward_func is not None
        passed = [tensor for tensor, is_in in zip(tensors, is_passed) if is_in]
        gradients = nest.as_list(backward_func(*passed, *tensors[len(is_passed) :]))
        for index, tensor in enumerate(tensors[: min(input_count, len(gradients))]):
            if gradients[index] is None:
                gradients[index] = np.zeros_like(tensor._data)
        forms = [tensor._meta for tensor in tensors[:input_count]]
        return _as_declared(_name_of(backward_func), gradients, forms)

    class PyFunc(PyLayer):
        @staticmethod
        def forward(ctx: Any, *tensors: Tensor) -> list[Tensor]:
            results = _on_host(name, run_forward, tensors, metas)
            ctx.save_for_backward(*tensors, *results)
            return results

        @staticmethod
        def backward(ctx: Any, *gradients: Tensor) -> list[Tensor]:
            saved = ctx.saved_tensor()
            forms = [tensor._meta for tensor in saved[:input_count]]
            return _on_host(_name_of(backward_func), run_backward, [*saved, *gradients], forms)

    if backward_func is None or not outputs:
        results = [result.detach() for result in _on_host(name, run_forward, inputs, metas)]
    else:
        results = PyFunc.apply(*inputs)
    for target, result in zip(outputs, results):
        write(target, result, "py_func")
    return out


def Print(
    input: Tensor,
    first_n: int = -1,
    message: str | None = None,
    summarize: int = 20,
    print_tensor_name: bool = True,
    print_tensor_type: bool = True,
    print_tensor_shape: bool = True,
    print_tensor_layout: bool = True,
    print_tensor_lod: bool = True,
    print_phase: str = "both",
) -> Tensor:
    """Gives `input`, and prints it, its gradient or both on the first `first_n` runs, or on all.

    At most `summarize` elements are shown, or all for -1. No tensor here has a layout or a LoD.
    """
    if not isinstance(input, Tensor):
        raise TypeError(f"Print: input must be a Tensor, not {type(input).__name__}")
    if (phase := print_phase.lower()) not in ("forward", "backward", "both"):
        raise OpError(f"Print: print_phase is forward, backward or both, not {print_phase!r}")

    def printer(name: str) -> Callable[[Tensor], None]:
        runs = count()

        def show(tensor: Tensor) -> None:
            if first_n < 0 or next(runs) < first_n:
                elements = tensor._data.ravel()[: None if summarize < 0 else summarize]
                lines = {
                    "name": print_tensor_name and name,
                    "message": message,
                    "shape": print_tensor_shape and str(tensor.shape),
                    "dtype": print_tensor_type and tensor.dtype.name,
                    "data": f"[{' '.join(map(str, elements))}]",
                }
                print(*(f"{key}: {text}" for key, text in lines.items() if text), sep="\n  ")

        return show

    class Printed(PyLayer):
        @staticmethod
        def forward(ctx: Any, x: Tensor) -> Tensor:
            return x

        @staticmethod
        def backward(ctx: Any, *gradients: Tensor) -> Sequence[Tensor]:
            _on_host("Print", show_gradient, gradients, [])
            return gradients

    show_gradient = printer(f"{input.name}@GRAD")
    if phase != "backward":
        _on_host("Print", printer(input.name), [input], [])
    return input if phase == "forward" or input.stop_gradient else Printed.apply(input)

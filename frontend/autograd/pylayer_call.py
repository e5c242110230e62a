"""One application of a PyLayer: the rules that hold in eager mode and under `to_static` alike."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import PirError
from xdsl_pir.ops.meta import TensorMeta, compatible

from ..core import nest
from ..core.dispatch import call
from ..core.tensor import Tensor


class PyLayerError(PirError, ValueError):
    pass


def _is_tensor_list(value: object) -> bool:
    return isinstance(value, list | tuple) and any(isinstance(item, Tensor) for item in value)


def tensors_in(value: Any) -> list[Tensor]:
    """A layer sees a tensor that stands alone or in a list, and none that is nested deeper."""
    if isinstance(value, Tensor):
        return [value]
    return [item for item in value if isinstance(item, Tensor)] if _is_tensor_list(value) else []


def map_tensors(value: Any, change: Callable[[Tensor], Any]) -> Any:
    if isinstance(value, Tensor):
        return change(value)
    if _is_tensor_list(value):
        items = (change(item) if isinstance(item, Tensor) else item for item in value)
        return getattr(value, "_make", type(value))(items)
    return value


def _fitted(gradient: Any, meta: TensorMeta) -> Any:
    """One number is the gradient of one number, whatever their ranks."""
    if isinstance(gradient, Tensor) and (dims := gradient._meta.dims) != meta.dims:
        are_single = dims is not None and meta.dims is not None and {*dims, *meta.dims} <= {1}
        return call("reshape", gradient, meta.dims) if are_single else gradient
    return gradient


@lru_cache(maxsize=1024)
def _parameter_names(forward: Callable[..., Any]) -> tuple[list[str], dict[str, int]]:
    """The positional parameters after `ctx`, and the rank of every parameter."""
    parameters = list(inspect.signature(forward).parameters.values())[1:]
    positional = [p.name for p in parameters if p.kind <= inspect.Parameter.POSITIONAL_OR_KEYWORD]
    return positional, {parameter.name: rank for rank, parameter in enumerate(parameters)}


class PyLayerCall:
    """Holds no tensor, only how they were arranged."""

    def __init__(self, layer: Any, args: Sequence[object], kwargs: dict[str, Any]) -> None:
        self.layer = layer
        self.inputs: list[tuple[str, TensorMeta]] = []
        self._input_groups: list[int | None] = []
        """For each argument that holds tensors: None if it is one, else how many it lists."""
        self._output_groups: list[int | None] = [None]
        for name, value in self._in_signature_order(args, kwargs):
            if tensors := tensors_in(value):
                is_list = not isinstance(value, Tensor)
                self._input_groups.append(len(tensors) if is_list else None)
                self.inputs += [
                    (f"{name}[{index}]" if is_list else name, tensor._meta)
                    for index, tensor in enumerate(tensors)
                ]

    def _in_signature_order(
        self, args: Sequence[object], kwargs: dict[str, Any]
    ) -> list[tuple[str, Any]]:
        positional, ranks = _parameter_names(self.layer.forward)
        named = [
            (positional[index] if index < len(positional) else f"argument {index}", value)
            for index, value in enumerate(args)
        ]
        return named + sorted(kwargs.items(), key=lambda item: ranks.get(item[0], len(ranks)))

    def tensor_inputs(self, args: Sequence[object], kwargs: dict[str, Any]) -> list[Tensor]:
        """In the order of the forward's signature, whatever that of the keywords."""
        return [t for _, value in self._in_signature_order(args, kwargs) for t in tensors_in(value)]

    def tensor_outputs(self, returned: object) -> list[Tensor]:
        items = nest.as_list(returned)
        groups = [(item, tensors) for item in items if (tensors := tensors_in(item))]
        if not groups:
            raise self.error("forward", "must return at least one Tensor")
        self._output_groups = [None if isinstance(i, Tensor) else len(t) for i, t in groups]
        return [tensor for _, tensors in groups for tensor in tensors]

    @staticmethod
    def with_outputs(returned: object, outputs: Sequence[Tensor]) -> Any:
        pending = iter(outputs)
        if not isinstance(returned, list | tuple):
            return next(pending)
        items = (map_tensors(item, lambda _: next(pending)) for item in returned)
        return getattr(returned, "_make", type(returned))(items)

    def backward_arguments(self, gradients: Sequence[Tensor | None]) -> list[Any]:
        pending = iter(gradients)
        return [
            next(pending) if size is None else tuple(next(pending) for _ in range(size))
            for size in self._output_groups
        ]

    def input_gradients(self, returned: object, wanted: Sequence[bool]) -> list[Tensor | None]:
        """Check what the backward returned. A gradient that no one wants is ignored."""
        given = nest.as_list(returned)
        if len(given) == len(self._input_groups):
            given = [
                part
                for item, size in zip(given, self._input_groups)
                for part in (
                    item
                    if isinstance(item, list | tuple) and size
                    else [item] * (size if item is None and size else 1)
                )
            ]
        if len(given) != len(self.inputs):
            names = ", ".join(name for name, _ in self.inputs)
            raise self.error(
                "backward",
                f"returned {len(given)} gradients, but the forward has "
                f"{len(self.inputs)} tensor inputs ({names}); give None where there is no gradient",
            )
        given = [_fitted(gradient, meta) for gradient, (_, meta) in zip(given, self.inputs)]
        for gradient, (name, meta), want in zip(given, self.inputs, wanted):
            if gradient is not None and not isinstance(gradient, Tensor):
                found = type(gradient).__name__
                raise self.error("backward", f"returned {found} for '{name}', not a Tensor or None")
            if gradient is not None and want and not compatible(gradient._meta, meta):
                fault = "shape" if gradient.dtype == meta.dtype else "dtype"
                raise self.error(
                    "backward",
                    f"returned a gradient of the wrong {fault} for the input '{name}': "
                    f"expected {meta}, but got {gradient._meta}",
                )
        return [
            gradient if want and meta.dtype in dtypes.DIFFERENTIABLE else None
            for gradient, (_, meta), want in zip(given, self.inputs, wanted)
        ]

    def describe(self, method: str) -> str:
        code = getattr(inspect.unwrap(getattr(self.layer, method)), "__code__", None)
        place = f"{code.co_filename}:{code.co_firstlineno}: " if code else ""
        return f"{place}{self.layer.__name__}.{method}"

    def error(self, method: str, cause: str) -> PyLayerError:
        return PyLayerError(f"{self.describe(method)} {cause}")

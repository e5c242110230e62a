"""Gathers a layer's tensors by their paths, and loads them back."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..core.tensor import Tensor

if TYPE_CHECKING:
    from .layer import Layer


class IncompatibleKeys(NamedTuple):
    """What a layer has and a state dict lacks, and the reverse."""

    missing_keys: list[str]
    unexpected_keys: list[str]


class Gathering(NamedTuple):
    is_deep: bool
    with_unsaved: bool
    use_hook: bool
    keep_vars: bool

    def gather(self, layer: Layer, found: Any, prefix: str, above: tuple[Layer, ...] = ()) -> Any:
        left_out = () if self.with_unsaved else layer._unsaved_buffers
        for name, tensor in (*layer._parameters.items(), *layer._buffers.items()):
            if tensor is not None and (name in layer._parameters or name not in left_out):
                found[prefix + name] = tensor if self.keep_vars else tensor.detach()
        above = (*above, layer)
        for name, child in layer._sub_layers.items() if self.is_deep else ():
            if child is not None and not any(child is outer for outer in above):
                self.gather(child, found, f"{prefix}{name}.", above)
        for hook in layer._state_dict_hooks.values() if self.use_hook else ():
            if (changed := hook(found)) is not None:
                found = changed
        return found


def load_into(own: Mapping[str, Tensor], given: Mapping[str, Any]) -> tuple[list[str], list[str]]:
    """An entry of another shape counts both as missing and as unexpected."""
    missing = []
    for key, tensor in own.items():
        value = given.get(key)
        shape = None if value is None else list(np.shape(value))
        if shape == tensor.shape:
            tensor.set_value(value)
            continue
        missing.append(key)
        cause = f"it has the shape {shape}, not {tensor.shape}"
        cause = "the state dict lacks it" if value is None else cause
        warnings.warn(f"{key} is not loaded: {cause}", stacklevel=3)
    loaded = own.keys() - missing
    return missing, [key for key in given if key not in loaded]

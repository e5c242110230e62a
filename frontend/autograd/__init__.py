"""Automatic differentiation in eager mode."""

from .grad_mode import enable_grad, is_grad_enabled, no_grad, saved_tensors_hooks, set_grad_enabled
from .gradients import backward, grad
from .py_layer import PyLayer, PyLayerContext

__all__ = [
    "PyLayer",
    "PyLayerContext",
    "backward",
    "enable_grad",
    "grad",
    "is_grad_enabled",
    "no_grad",
    "saved_tensors_hooks",
    "set_grad_enabled",
]

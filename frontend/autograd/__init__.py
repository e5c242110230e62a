"""Automatic differentiation in eager mode."""

from .._lacking import refuse_unknown_names
from .checking import gradcheck
from .functional import hessian, jacobian, jvp, vjp
from .grad_mode import enable_grad, is_grad_enabled, no_grad, saved_tensors_hooks, set_grad_enabled
from .gradients import backward, grad
from .py_layer import PyLayer, PyLayerContext

Function = PyLayer

__all__ = [
    "Function",
    "PyLayer",
    "PyLayerContext",
    "backward",
    "enable_grad",
    "grad",
    "gradcheck",
    "hessian",
    "is_grad_enabled",
    "jacobian",
    "jvp",
    "no_grad",
    "saved_tensors_hooks",
    "set_grad_enabled",
    "vjp",
]

refuse_unknown_names(__name__)

"""Transformations of functions, with the signatures of `torch.func`. They compose in any order."""

from .._lacking import refuse_unknown_names
from .derivatives import grad, grad_and_value, jvp, vjp
from .jacobians import hessian, jacfwd, jacrev
from .mapping import vmap

__all__ = ["grad", "grad_and_value", "hessian", "jacfwd", "jacrev", "jvp", "vjp", "vmap"]

refuse_unknown_names(__name__)

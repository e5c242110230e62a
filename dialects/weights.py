"""The weight store: a module's parameter values, which stay out of its text."""

from functools import partial
from typing import Any

from xdsl.dialects.builtin import ModuleOp

from xdsl_pir.ops.dtypes import Array

from .pir import ParameterOp

_STORE = "_pir_weights"


def weights_of(module: ModuleOp) -> dict[str, Array]:
    """Arrays by parameter name. Stores share arrays: replace one, never write into it.

    `module.clone()` gives the clone a store of its own, with the same arrays.
    """
    fields = vars(module)
    if _STORE not in fields:
        # xDSL clones only what it prints. Each of its ways to clone an op goes through this
        # method, which is overridden for this module alone.
        fields.update({_STORE: {}, "clone_without_regions": partial(_clone_shell, module)})
    return fields[_STORE]


def give_weights(module: ModuleOp, store: dict[str, Array]) -> None:
    """Make this very dict the module's store."""
    weights_of(module)
    vars(module)[_STORE] = store


def _clone_shell(module: ModuleOp, *args: Any, **options: Any) -> ModuleOp:
    clone = type(module).clone_without_regions(module, *args, **options)
    weights_of(clone).update(weights_of(module))
    return clone


def drop_unused_weights(module: ModuleOp) -> None:
    weights = weights_of(module)
    used = {op.key.data for op in module.walk() if isinstance(op, ParameterOp)}
    for name in weights.keys() - used:
        del weights[name]

"""The weight store: a module's parameter values, which stay out of its text."""

from weakref import WeakKeyDictionary

from xdsl.dialects.builtin import ModuleOp

from xdsl_pir.ops.dtypes import Array

from .pir import ParameterOp

_stores: WeakKeyDictionary[ModuleOp, dict[str, Array]] = WeakKeyDictionary()


def weights_of(module: ModuleOp) -> dict[str, Array]:
    """Arrays by parameter name. Stores share arrays: replace one, never write into it."""
    return _stores.setdefault(module, {})


def clone_with_weights(module: ModuleOp) -> ModuleOp:
    clone = module.clone()
    weights_of(clone).update(weights_of(module))
    return clone


def drop_unused_weights(module: ModuleOp) -> None:
    weights = weights_of(module)
    used = {op.key.data for op in module.walk() if isinstance(op, ParameterOp)}
    for name in weights.keys() - used:
        del weights[name]

"""The op table, and each op's type rule, numpy kernel and gradient rule. Knows nothing of xDSL.

The names in `__all__` are what it takes to add an op of one's own. Each loads on first use.
`lowering_rule` is the families' `@lowering`, since here that name belongs to a module.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .errors import OpError
    from .generated import api
    from .lowering import UnsupportedError, branch, literal, loop, require
    from .meta import DYNAMIC, UNKNOWN, TensorMeta
    from .opgen.loading import load_table
    from .registry import composite, gradient, kernel, lookup, type_rule
    from .registry import lowering as lowering_rule
    from .value import Value, apply, constant

__all__ = [
    "DYNAMIC",
    "UNKNOWN",
    "OpError",
    "TensorMeta",
    "UnsupportedError",
    "Value",
    "api",
    "apply",
    "branch",
    "composite",
    "constant",
    "gradient",
    "kernel",
    "literal",
    "load_table",
    "lookup",
    "loop",
    "lowering_rule",
    "require",
    "type_rule",
]

_HOMES = ("errors", "meta", "value", "registry", "lowering", "opgen.loading")


def __getattr__(name: str) -> Any:
    if name == "api":
        return import_module(".generated.api", __name__)
    if name == "lowering_rule":
        return import_module(".registry", __name__).lowering
    if name in __all__:
        for home in _HOMES:
            if hasattr(module := import_module(f".{home}", __name__), name):
                return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

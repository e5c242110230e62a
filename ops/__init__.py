"""The op table, and each op's type rule, numpy kernel and gradient rule. Knows nothing of xDSL.

The names in `__all__` are what it takes to add an op of one's own. Each loads on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .errors import OpError
    from .generated import api
    from .meta import DYNAMIC, UNKNOWN, TensorMeta
    from .opgen.loading import load_table
    from .registry import composite, gradient, kernel, lookup, type_rule
    from .value import Value, apply

__all__ = [
    "DYNAMIC",
    "UNKNOWN",
    "OpError",
    "TensorMeta",
    "Value",
    "api",
    "apply",
    "composite",
    "gradient",
    "kernel",
    "load_table",
    "lookup",
    "type_rule",
]

_HOMES = ("errors", "meta", "value", "registry", "opgen.loading")


def __getattr__(name: str) -> Any:
    if name == "api":
        return import_module(".generated.api", __name__)
    if name in __all__:
        for home in _HOMES:
            if hasattr(module := import_module(f".{home}", __name__), name):
                return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

"""PaddlePaddle's PIR on xDSL.

Every `xdsl-opt` run imports this file, so each name is imported when it is first used.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from xdsl_pir.formats.loading import load_program as load_program
    from xdsl_pir.formats.program import Program as Program
    from xdsl_pir.interpreter.interpreter import Interpreter as Interpreter
    from xdsl_pir.interpreter.profile import Profile as Profile
    from xdsl_pir.ops.errors import PirError as PirError

_HOMES = {
    "load_program": "formats.loading",
    "Program": "formats.program",
    "Interpreter": "interpreter.interpreter",
    "Profile": "interpreter.profile",
    "PirError": "ops.errors",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(importlib.import_module(f".{_HOMES[name]}", __name__), name)
    return value

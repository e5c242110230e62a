"""Paddle's static-graph API: build a program by hand, and run it with an `Executor`.

The names load on first use, for `jit` needs `InputSpec`, and the rest needs `jit`.
"""

import importlib
from typing import TYPE_CHECKING, Any

from .._conventions import check_names_in
from .._lacking import lacking
from ..nn.parameter import create_parameter as create_parameter
from .input_spec import InputSpec as InputSpec

if TYPE_CHECKING:
    from . import nn as nn
    from .backward import append_backward as append_backward
    from .backward import gradients as gradients
    from .executor import Executor as Executor
    from .host_calls import Print as Print
    from .host_calls import py_func as py_func
    from .inference import load_inference_model as load_inference_model
    from .inference import normalize_program as normalize_program
    from .inference import save_inference_model as save_inference_model
    from .mode import data as data
    from .mode import default_main_program as default_main_program
    from .mode import default_startup_program as default_startup_program
    from .mode import program_guard as program_guard
    from .program import Program as Program

check_names_in(__name__)

_HOMES = {
    "nn": (),
    "backward": ("append_backward", "gradients"),
    "executor": ("Executor",),
    "host_calls": ("Print", "py_func"),
    "inference": ("load_inference_model", "normalize_program", "save_inference_model"),
    "mode": ("data", "default_main_program", "default_startup_program", "program_guard"),
    "program": ("Program",),
}


def __dir__() -> list[str]:
    return ["InputSpec", "create_parameter", "nn", *(n for names in _HOMES.values() for n in names)]


if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        for home, names in _HOMES.items():
            if name == home or name in names:
                module = importlib.import_module(f".{home}", __name__)
                return module if name == home else getattr(module, name)
        raise lacking(__name__, name)

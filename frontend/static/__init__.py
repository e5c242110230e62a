"""Paddle's static-graph API: build a program by hand, and run it with an `Executor`.

The names load on first use, for `jit` needs `InputSpec`, and the rest needs `jit`.
"""

import importlib
from typing import TYPE_CHECKING, Any

from .._conventions import apply_conventions
from .._lacking import lacking
from ..core.tensor import Tensor
from ..nn.parameter import create_parameter as create_parameter
from .input_spec import InputSpec as InputSpec

if TYPE_CHECKING:
    from . import nn as nn
    from .averaging import ExponentialMovingAverage as ExponentialMovingAverage
    from .backward import append_backward as append_backward
    from .backward import gradients as gradients
    from .building import BuildStrategy as BuildStrategy
    from .building import CompiledProgram as CompiledProgram
    from .checkpoints import load as load
    from .checkpoints import load_from_file as load_from_file
    from .checkpoints import load_program_state as load_program_state
    from .checkpoints import save as save
    from .checkpoints import save_to_file as save_to_file
    from .checkpoints import set_program_state as set_program_state
    from .executor import Executor as Executor
    from .host_calls import Print as Print
    from .host_calls import py_func as py_func
    from .inference import deserialize_persistables as deserialize_persistables
    from .inference import deserialize_program as deserialize_program
    from .inference import load_inference_model as load_inference_model
    from .inference import normalize_program as normalize_program
    from .inference import save_inference_model as save_inference_model
    from .inference import serialize_persistables as serialize_persistables
    from .inference import serialize_program as serialize_program
    from .metrics import accuracy as accuracy
    from .metrics import auc as auc
    from .mode import cpu_places as cpu_places
    from .mode import create_global_var as create_global_var
    from .mode import data as data
    from .mode import default_main_program as default_main_program
    from .mode import default_startup_program as default_startup_program
    from .mode import device_guard as device_guard
    from .mode import name_scope as name_scope
    from .mode import program_guard as program_guard
    from .program import Program as Program
    from .scope import Scope as Scope
    from .scope import global_scope as global_scope
    from .scope import scope_guard as scope_guard

apply_conventions(__name__)

Variable = Tensor
"""As in Paddle, an eager tensor is an instance too. `base.Value` is for those of programs alone."""

_HOMES = {
    "nn": (),
    "averaging": ("ExponentialMovingAverage",),
    "backward": ("append_backward", "gradients"),
    "building": ("BuildStrategy", "CompiledProgram"),
    "checkpoints": (
        "load",
        "load_from_file",
        "load_program_state",
        "save",
        "save_to_file",
        "set_program_state",
    ),
    "executor": ("Executor",),
    "host_calls": ("Print", "py_func"),
    "inference": (
        "deserialize_persistables",
        "deserialize_program",
        "load_inference_model",
        "normalize_program",
        "save_inference_model",
        "serialize_persistables",
        "serialize_program",
    ),
    "metrics": ("accuracy", "auc"),
    "mode": (
        "cpu_places",
        "create_global_var",
        "data",
        "default_main_program",
        "default_startup_program",
        "device_guard",
        "name_scope",
        "program_guard",
    ),
    "program": ("Program",),
    "scope": ("Scope", "global_scope", "scope_guard"),
}


def __dir__() -> list[str]:
    lazy = (name for names in _HOMES.values() for name in names)
    return ["InputSpec", "Variable", "create_parameter", "nn", *lazy]


if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        for home, names in _HOMES.items():
            if name == home or name in names:
                module = importlib.import_module(f".{home}", __name__)
                globals()[name] = module if name == home else getattr(module, name)
                apply_conventions(__name__)
                return globals()[name]
        raise lacking(__name__, name)

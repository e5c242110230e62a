"""PaddlePaddle's PIR on xDSL, with Paddle's Python API: `import xdsl_pir as paddle`.

Every `xdsl-opt` run imports this file, so each name is imported when it is first used.
"""

import importlib
import sys as _sys
import time as _time
from importlib.machinery import PathFinder as _PathFinder
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from xdsl_pir.formats.loading import load_program as load_program
    from xdsl_pir.formats.program import Program as Program
    from xdsl_pir.interpreter.interpreter import Interpreter as Interpreter
    from xdsl_pir.interpreter.placement import CompilerWarning as CompilerWarning
    from xdsl_pir.interpreter.profile import Profile as Profile
    from xdsl_pir.ops.errors import PirError as PirError

    from . import amp as amp
    from . import autograd as autograd
    from . import compat as compat
    from . import device as device
    from . import distributed as distributed
    from . import fft as fft
    from . import func as func
    from . import incubate as incubate
    from . import inference as inference
    from . import io as io
    from . import jit as jit
    from . import linalg as linalg
    from . import metric as metric
    from . import nn as nn
    from . import onnx as onnx
    from . import optimizer as optimizer
    from . import profiler as profiler
    from . import regularizer as regularizer
    from . import signal as signal
    from . import sparse as sparse
    from . import static as static
    from . import strings as strings
    from . import utils as utils
    from . import version as version
    from . import vision as vision
    from ._api import *  # noqa: F403
    from ._stand_in import stand_in_for_paddle as stand_in_for_paddle
    from .static.mode import disable_static as disable_static
    from .static.mode import enable_static as enable_static
    from .static.mode import in_dynamic_mode as in_dynamic_mode

_IMPORTED_AT = _time.time()
"""Source that has changed since then is not what this process runs."""

_HOMES = {
    "load_program": "formats.loading",
    "Program": "formats.program",
    "Interpreter": "interpreter.interpreter",
    "CompilerWarning": "interpreter.placement",
    "Profile": "interpreter.profile",
    "PirError": "ops.errors",
    "stand_in_for_paddle": "_stand_in",
    "enable_static": "static.mode",
    "disable_static": "static.mode",
    "in_dynamic_mode": "static.mode",
    **dict.fromkeys(("summary", "flops"), "nn.summaries"),
    **dict.fromkeys(("autocast", "is_autocast_enabled", "get_autocast_dtype"), "amp"),
    **dict.fromkeys(("get_autocast_cpu_dtype", "get_autocast_gpu_dtype"), "amp"),
    **dict.fromkeys(("conv1d", "conv2d", "conv3d", "group_norm", "layer_norm"), "nn.functional"),
    "adaptive_avg_pool1d": "nn.functional",
    "batch": "io.samplers",
}


def _load(module: str) -> Any:
    return importlib.import_module(f".{module}", __name__)


def _find(name: str) -> Any:
    if name in _HOMES:
        return getattr(_load(_HOMES[name]), name)
    if name == "__version__":
        return importlib.import_module("importlib.metadata").version("xdsl-pir")
    if name.isidentifier() and not name.startswith("__"):
        path = f"{__name__}.{name}"
        if _PathFinder.find_spec(path, globals()["__path__"]) or path in _load("_paths").HOMES:
            return _load(name)
        if not name.startswith("_") and name in vars(_load("_api")):
            return getattr(_load("_api"), name)
    raise _load("_lacking").lacking(__name__, name)


class _LastFinder:
    """Serves Paddle's paths for which there is no file, and explains any other failed import."""

    @staticmethod
    def find_spec(fullname: str, path: object = None, target: object = None) -> Any:
        return _load("_lacking").spec_for(fullname) if fullname.startswith("xdsl_pir.") else None


_sys.meta_path.append(_LastFinder)


def __dir__() -> list[str]:
    modules = importlib.import_module("pkgutil").iter_modules(globals()["__path__"])
    names = {*_HOMES, *vars(_load("_api")), *(module.name for module in modules)}
    return sorted(name for name in names if not name.startswith("_"))


if not TYPE_CHECKING:  # Hidden, so that a type checker reports a name that does not exist.

    def __getattr__(name: str) -> Any:
        value = globals()[name] = _find(name)
        return value

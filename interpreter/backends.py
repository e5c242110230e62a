"""The back ends, by name. Importing this loads none of them, nor xDSL."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from xdsl_pir.ops.errors import PirError

from .options import Executable, Options

if TYPE_CHECKING:
    from xdsl.dialects.builtin import ModuleOp


def _lowered(backend: str, module: ModuleOp, options: Options) -> Executable:
    from .executable import LoweredExecutable

    return LoweredExecutable(backend, module, options)


def native_executable(module: ModuleOp | None, options: Options) -> Executable:
    """It needs no module for an original that the cache knows."""
    from .native.executable import NativeExecutable
    from .native.subject import Subject

    return NativeExecutable(Subject(module, options.original), options)


BACKENDS: dict[str, Callable[[ModuleOp, Options], Executable]] = {
    "numpy": partial(_lowered, "numpy"),
    "native": native_executable,
    "xla": partial(_lowered, "xla"),
}


def make_executable(module: ModuleOp, backend: str, options: Options) -> Executable:
    """Takes the module over: pass a clone."""
    from .executable import check_runnable, simplify
    from .recursion import take_functions

    if backend not in BACKENDS:
        raise PirError(f"there is no back end {backend!r}; there are: {', '.join(BACKENDS)}")
    if options.shard and backend != "xla":
        raise PirError(f"only the xla back end can shard inputs, not {backend!r}")
    if functions := take_functions(module, backend, options):
        options = replace(options, functions=functions)
    check_runnable(module, functions)
    simplify(module)
    return BACKENDS[backend](module, options)

"""The back ends, by name."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from xdsl.dialects.builtin import ModuleOp

from xdsl_pir.ops.errors import PirError

from .executable import Executable, LoweredExecutable, Options, check_runnable, simplify
from .recursion import take_functions


def _native(module: ModuleOp, options: Options) -> Executable:
    from .native.executable import NativeExecutable

    return NativeExecutable(module, options)


BACKENDS: dict[str, Callable[[ModuleOp, Options], Executable]] = {
    "numpy": partial(LoweredExecutable, "numpy"),
    "native": _native,
    "xla": partial(LoweredExecutable, "xla"),
}


def make_executable(module: ModuleOp, backend: str, options: Options) -> Executable:
    """Takes the module over: pass a clone."""
    if backend not in BACKENDS:
        raise PirError(f"there is no back end {backend!r}; there are: {', '.join(BACKENDS)}")
    if options.shard and backend != "xla":
        raise PirError(f"only the xla back end can shard inputs, not {backend!r}")
    if functions := take_functions(module, backend, options):
        options = replace(options, functions=functions)
    check_runnable(module, functions)
    simplify(module)
    return BACKENDS[backend](module, options)

"""Static mode: ops are added to the current program instead of being run."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np

from xdsl_pir.ops.errors import OpError

from ..core.names import unique_name
from ..core.state import modes, state
from ..core.tensor import Tensor, wrap
from ..framework.device import CPUPlace, set_device
from ..framework.dtype import DTypeLike, as_dtype
from .input_spec import InputSpec

if TYPE_CHECKING:
    from .program import Program, StaticRecorder

_defaults: dict[str, Program] = {}


def _default(role: str) -> Program:
    from .program import Program  # `in_dynamic_mode` must not cost the import of xDSL.

    if not _defaults:
        _defaults.update(main=Program(), startup=Program())
        _defaults["startup"]._mains[_defaults["main"]] = None
    return _defaults[role]


def default_main_program() -> Program:
    """The program to which static mode adds ops."""
    return _default("main")


def default_startup_program() -> Program:
    """It holds no ops. Running it gives the weights the values that they were made with."""
    return _default("startup")


def enable_static() -> None:
    """From now on, ops are added to the default main program."""
    state.recorder = default_main_program()._recorder


def disable_static(place: Any = None) -> None:
    """From now on, ops run at once."""
    state.recorder = None


def in_dynamic_mode() -> bool:
    """Whether ops run at once, and are not being recorded."""
    return state.recorder is None


def static_recorder(user: str) -> StaticRecorder:
    from .program import StaticRecorder

    if not isinstance(state.recorder, StaticRecorder):
        raise OpError(f"{user} works in static mode only: call enable_static() first")
    return state.recorder


@contextmanager
def program_guard(main_program: Program, startup_program: Program | None = None) -> Iterator[None]:
    """Make these the default programs for a while."""
    before = {"main": default_main_program(), "startup": default_startup_program()}
    _defaults.update(main=main_program, startup=startup_program or before["startup"])
    _defaults["startup"]._mains[main_program] = None
    try:
        with modes(recorder=state.recorder and main_program._recorder):
            yield
    finally:
        _defaults.update(before)


def data(
    name: str, shape: Sequence[int | None], dtype: DTypeLike = None, lod_level: int = 0
) -> Tensor:
    """An input of the current program. None or -1 is a size that may vary."""
    recorder = static_recorder("static.data")
    if any(name == tensor.name for tensor in recorder.inputs):
        raise OpError(f"the program already has an input named {name!r}")
    return recorder.input(name, InputSpec(shape, dtype)._meta, stops=True)


def create_global_var(
    shape: Sequence[int],
    value: float,
    dtype: DTypeLike,
    persistable: bool = False,
    force_cpu: bool = False,
    name: str | None = None,
) -> Tensor:
    """A variable of the current program that starts with this value, and keeps its changes."""
    variable = wrap(np.full(shape, value, as_dtype(dtype)))
    variable.name, variable.persistable = name or unique_name("global_var"), persistable
    static_recorder("static.create_global_var").parameter_of(variable)
    return variable


@contextmanager
def name_scope(prefix: str | None = None) -> Iterator[None]:
    """Has no effect: an op is labelled with the line of code that made it."""
    yield


@contextmanager
def device_guard(device: str | None = None) -> Iterator[None]:
    """Refuses any device but the CPU, on which every op runs."""
    set_device(device)
    yield


def cpu_places(device_count: int | None = None) -> list[CPUPlace]:
    """So many times the CPU: by default once, or as the variable `CPU_NUM` says."""
    count = int(os.environ.get("CPU_NUM", 1)) if device_count is None else device_count
    return [CPUPlace() for _ in range(count)]

"""Static mode: ops are added to the current program instead of being run."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from xdsl_pir.ops.errors import OpError

from ..core.state import modes, state
from ..core.tensor import Tensor
from ..framework.dtype import DTypeLike
from .input_spec import InputSpec

if TYPE_CHECKING:
    from .program import Program, StaticRecorder

_defaults: dict[str, Program] = {}


def _default(role: str) -> Program:
    from .program import Program  # `in_dynamic_mode` must not cost the import of xDSL.

    if role not in _defaults:
        _defaults[role] = Program()
    return _defaults[role]


def default_main_program() -> Program:
    return _default("main")


def default_startup_program() -> Program:
    """Stays empty: parameters get their values when they are made."""
    return _default("startup")


def enable_static() -> None:
    state.recorder = default_main_program()._recorder


def disable_static(place: Any = None) -> None:
    state.recorder = None


def in_dynamic_mode() -> bool:
    return state.recorder is None


def static_recorder(user: str) -> StaticRecorder:
    from .program import StaticRecorder

    if not isinstance(state.recorder, StaticRecorder):
        raise OpError(f"{user} works in static mode only: call enable_static() first")
    return state.recorder


@contextmanager
def program_guard(main_program: Program, startup_program: Program | None = None) -> Iterator[None]:
    before = {"main": default_main_program(), "startup": default_startup_program()}
    _defaults.update(main=main_program, startup=startup_program or before["startup"])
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

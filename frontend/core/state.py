"""The modes that are in force. Each thread has its own."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from xdsl_pir.ops.dtypes import Array
    from xdsl_pir.ops.registry import OpDef

    from ..jit.host import Host
    from ..jit.schedules import Schedules
    from ..jit.training import Training
    from .tensor import Tensor


class Transforms(Protocol):
    """Applies the batching and forward-mode passes to a program that is being recorded."""

    def vmap(
        self, function: Callable[..., Sequence[Tensor]], batches: Sequence[Tensor], randomness: str
    ) -> list[tuple[Tensor, bool]]: ...
    def map_backward(
        self, backward: Callable[..., Sequence[Tensor]], seeds: Tensor
    ) -> list[Tensor]: ...
    def backward_from(
        self, source: Tensor, backward: Callable[..., Sequence[Tensor]], seeds: Sequence[Tensor]
    ) -> Sequence[Tensor]: ...
    def tangents(
        self, outputs: Sequence[Tensor], inputs: Sequence[Tensor], tangents: Sequence[Tensor]
    ) -> list[Tensor]: ...


class Recorder(Protocol):
    """Builds a program in place of computing, under `to_static` and in static mode."""

    is_static_mode: bool
    """The code around the ops runs for real, once: it is not a function that is being compiled."""
    host: Host
    schedules: Schedules
    training: Training

    @property
    def transforms(self) -> Transforms: ...
    def beside(self, function: Callable[..., Any], *args: Any) -> Any: ...
    def watch_attributes(self, owner: object, names: frozenset[str]) -> None: ...
    def note_raise(self, condition: Tensor) -> None: ...
    def recomputed(self) -> AbstractContextManager[None]: ...
    def call(self, op: OpDef, args: Sequence[object]) -> tuple[Any, ...]: ...
    def convert(self, function: object) -> Any: ...
    def constant(self, array: Array) -> Tensor: ...
    def write(self, target: Tensor, value: Tensor) -> None: ...
    def set_stop_gradient(self, tensor: Tensor, stops: bool) -> None: ...
    def add_parameter(self, parameter: Tensor) -> Tensor: ...
    def random_key(self) -> Tensor: ...
    def shape(self, tensor: Tensor) -> list[Any]: ...
    def data(self, tensor: Tensor, use: str) -> Array: ...
    def text_of(self, tensor: Tensor, spec: str | None) -> str: ...
    def refuse(self, what: str, instead: str) -> Exception: ...
    def pylayer(self, layer: Any, args: Sequence[object], kwargs: dict[str, Any]) -> Any: ...
    def gradients(
        self,
        outputs: Sequence[Tensor],
        seeds: Sequence[Tensor | None],
        inputs: Sequence[Tensor],
        blocked: Sequence[Tensor],
        create_graph: bool,
        as_zeros: bool = False,
    ) -> list[Tensor | None]: ...
    def opaque_backwards(self, outputs: Sequence[Tensor], inputs: Sequence[Tensor]) -> list[str]:
        """The PyLayers on the way whose backward is not known to be linear."""
        ...


class _State(threading.local):
    grad_enabled = True
    recorder: Recorder | None = None
    autocast: Callable[[OpDef, Sequence[Any]], Sequence[Any]] | None = None
    """Casts an op's args under `amp.auto_cast`."""
    saved_hooks: tuple[Callable[[Tensor], object], Callable[[Any], Tensor]] | None = None
    checkpoints: int | None = None
    """For the loops that are being recorded."""


state = _State()


class _Settings:
    """What holds for the whole process."""

    check_nan_inf = False
    profiler: Callable[[str], AbstractContextManager[object]] | None = None
    """Gives the context that times one event."""


settings = _Settings()


@contextmanager
def modes(**changed: Any) -> Iterator[None]:
    before = {name: getattr(state, name) for name in changed}
    vars(state).update(changed)
    try:
        yield
    finally:
        vars(state).update(before)


def refuse_if_recording(what: str, instead: str) -> None:
    """For what a program cannot hold, so that it is never silently left out."""
    if state.recorder is not None:
        raise state.recorder.refuse(what, instead)


def refuse_if_compiling(what: str, instead: str) -> None:
    """As `refuse_if_recording`, for what static mode does at once, beside the program."""
    if state.recorder is not None and not state.recorder.is_static_mode:
        raise state.recorder.refuse(what, instead)


def beside_program(function: Callable[..., Any], *args: Any) -> Any:
    """Call at once what finds or makes a lasting tensor, which any recorded program then reads."""
    return function(*args) if state.recorder is None else state.recorder.beside(function, *args)


def recordable(function: object) -> Any:
    """A user's function as our code should call it: so that its control flow can be recorded."""
    return function if state.recorder is None else state.recorder.convert(function)

"""Learning rates in a compiled step, which must not be compiled again whenever they change.

The program reads an optimizer's rate from a tensor, which is brought up to date before each call.
A schedule's `step()` is Python code, so it is left for the end of the call. Both are right only
while the function does not look at the schedule. If it does, the schedule is recorded like any
other Python state, and each of its values gets a program.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from types import MethodType
from typing import TYPE_CHECKING, Any, TypeGuard

from ..core.state import modes
from ..optimizer.lr import LRScheduler
from .origins import Origin, origin_of

if TYPE_CHECKING:
    from ..optimizer.optimizer import Optimizer
    from .recorder import Recorder


def is_schedule_step(function: object) -> TypeGuard[MethodType]:
    is_step = isinstance(function, MethodType) and getattr(function, "__name__", "") == "step"
    return is_step and issubclass(type(function.__self__), LRScheduler)  # type: ignore[attr-defined]


class Schedules:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self.refreshes: dict[int, Callable[[], None]] = {}
        """What to call before each later run, for each optimizer."""
        self._deferred_state: set[str] = set()
        """The attributes that the steps which wait for the end of the call may change."""

    def _are_read(self, names: Iterable[str]) -> bool:
        return any(map(self._recorder.observer.snapshots[0].is_mentioned, names))

    def follow(self, optimizer: Optimizer) -> bool:
        """Whether the program can simply read the optimizer's rate, for a step at this point."""
        if self._deferred_state and isinstance(optimizer._learning_rate, LRScheduler):
            deferred = (message.function for message in self._recorder.messages.deferred)
            schedules = (step.__self__ for step in deferred if is_schedule_step(step))
            if any(schedule is optimizer._learning_rate for schedule in schedules):
                raise self._recorder.again(defers_schedules=False)
        if self._are_read(["last_lr"]):
            return False
        if id(optimizer) not in self.refreshes:
            self.refreshes[id(optimizer)] = optimizer._refresh_rate
            with modes(recorder=None):
                self._recorder.observer.unseen(optimizer._refresh_rate)
        return True

    def step(self, method: MethodType, /, *args: Any, **kwargs: Any) -> Any:
        recorder, schedule = self._recorder, method.__self__
        if not (recorder.plan.defers_schedules and recorder.observer.is_strict):
            return recorder.convert(method)(*args, **kwargs)
        if len(recorder.scopes) > 1:
            raise recorder.again(defers_schedules=False)
        is_ours = origin_of(getattr(method.__func__, "__globals__", {})) is Origin.FRONTEND
        self._deferred_state.update(schedule.keys if is_ours else vars(schedule))  # type: ignore[attr-defined]
        self._deferred_state.update(LRScheduler.keys)
        return recorder.messages.defer(method, args, kwargs)

    def check(self) -> None:
        """Called when the function has returned."""
        if self._deferred_state and self._are_read(self._deferred_state):
            raise self._recorder.again(defers_schedules=False)

"""`ExponentialMovingAverage`, of the parameters of a static program."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from .._lacking import RefusesUnknownNames
from ..core.names import unique_name
from ..core.state import modes
from ..core.tensor import Tensor, wrap
from ..framework.dtype import DTypeLike
from .mode import create_global_var, static_recorder
from .scope import global_scope


class ExponentialMovingAverage(RefusesUnknownNames):
    """Averages the trainable parameters that the current program has now.

    With `thres_steps`, a tensor that counts the steps, the decay starts low and rises to `decay`.
    """

    def __init__(
        self, decay: float = 0.999, thres_steps: Tensor | None = None, name: str | None = None
    ) -> None:
        program = static_recorder("ExponentialMovingAverage").program
        self._decay, self._thres_steps = decay, thres_steps
        self._averages = [
            (each, _state(f"{name or ''}{each.name}_ema", each.shape, each.dtype))
            for each in program.all_parameters()
            if not each.stop_gradient
        ]
        self._total = _state(f"{name or ''}ema_total", [], "float64")
        """The sum of the steps' weights in the averages, which start at 0."""
        self._set_aside: list[tuple[Tensor, Tensor]] = []

    def update(self) -> None:
        """Add a step of the averages to the program. Call it after `minimize`."""
        decay = self._decay
        with modes(grad_enabled=False):
            if self._thres_steps is not None:
                steps = self._thres_steps.reshape([]).astype("float64")
                decay = ((steps + 1) / (steps + 10)).clip(max=decay)
            for value, average in [*self._averages, (1, self._total)]:
                average.set_value(average * decay + value * (1 - decay))

    @contextmanager
    def apply(self, executor: object, need_restore: bool = True) -> Iterator[None]:
        """Give the parameters their averages for a while. Before any step they stay as they are."""
        scope = global_scope()
        self._set_aside = [(p, wrap(scope._read(p)._data.copy())) for p, _ in self._averages]
        if total := float(scope._read(self._total)._data):
            for parameter, average in self._averages:
                unbiased = scope._read(average)._data / total
                scope._write(parameter, wrap(np.asarray(unbiased, parameter.dtype)))
        try:
            yield
        finally:
            if need_restore:
                self.restore(executor)

    def restore(self, executor: object) -> None:
        """Undo `apply`."""
        for parameter, value in self._set_aside:
            global_scope()._write(parameter, value)


def _state(prefix: str, shape: list[int], dtype: DTypeLike) -> Tensor:
    return create_global_var(shape, 0, dtype, persistable=True, name=unique_name(prefix))

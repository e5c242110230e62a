"""Schedules whose rate rises as well as falls. `lr` exports them."""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import pairwise

from ._scheduler import LRScheduler, cosine_between


def _line_between(start: float, end: float, share: float) -> float:
    return start + (end - start) * share


class CosineAnnealingWarmRestarts(LRScheduler):
    """Falls along a cosine to `eta_min` in `T_0` epochs, and restarts, `T_mult` times as slow."""

    def __init__(
        self,
        learning_rate: float,
        T_0: int,
        T_mult: int = 1,
        eta_min: float = 0,
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        if T_0 <= 0 or T_mult < 1:
            raise ValueError(f"T_0 must be positive and T_mult at least 1, not {T_0} and {T_mult}")
        self.T_0, self.T_mult, self.eta_min = T_0, T_mult, eta_min
        super().__init__(learning_rate, last_epoch, verbose)

    def get_lr(self) -> float:
        return cosine_between(self.base_lr, self.eta_min, self.T_cur / self.T_i)

    def step(self, epoch: float | None = None) -> None:
        """Move on by one epoch, or to `epoch`, which may be a fraction."""
        epoch = self.last_epoch + 1 if epoch is None else epoch
        self.T_cur, self.T_i = epoch % self.T_0 if self.T_mult == 1 else epoch, self.T_0
        while self.T_cur >= self.T_i:
            self.T_cur, self.T_i = self.T_cur - self.T_i, self.T_i * self.T_mult
        super().step(math.floor(epoch))


class OneCycleLR(LRScheduler):
    """Rises from `max_learning_rate / divide_factor` for a share `phase_pct` of the steps.

    Then it falls to `end_learning_rate`: with `three_phase`, first to its start, as it rose.
    """

    def __init__(
        self,
        max_learning_rate: float,
        total_steps: int,
        divide_factor: float = 25.0,
        end_learning_rate: float = 0.0001,
        phase_pct: float = 0.3,
        anneal_strategy: str = "cos",
        three_phase: bool = False,
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        if anneal_strategy not in ("cos", "linear"):
            raise ValueError(f"anneal_strategy must be 'cos' or 'linear', not {anneal_strategy!r}")
        if total_steps <= 0 or not 0 <= phase_pct <= (0.5 if three_phase else 1):
            raise ValueError(f"the phases of {phase_pct} do not fit in {total_steps} steps")
        start, peak = max_learning_rate / divide_factor, phase_pct * total_steps - 1
        self.total_steps = total_steps
        self.anneal_func = cosine_between if anneal_strategy == "cos" else _line_between
        self._corners = [(0.0, start), (peak, max_learning_rate)]
        self._corners += [(2 * peak, start)] * three_phase + [(total_steps - 1, end_learning_rate)]
        super().__init__(start, last_epoch, verbose)

    def get_lr(self) -> float:
        if self.last_epoch > self.total_steps:
            raise ValueError(f"step {self.last_epoch} is past the cycle of {self.total_steps}")
        phases = list(pairwise(self._corners))
        (first, start), (last, end) = next(
            (p for p in phases if self.last_epoch <= p[1][0]), phases[-1]
        )
        share = (self.last_epoch - first) / (last - first) if last != first else 1
        return self.anneal_func(start, end, share)


class CyclicLR(LRScheduler):
    """Goes up to `max_learning_rate` and down again, in straight lines, over and over.

    The height is scaled by `scale_fn` of the cycle or the step, as `scale_mode` says. Without one,
    the mode "triangular2" halves it in each cycle, and "exp_range" takes `exp_gamma ** step`.
    """

    def __init__(
        self,
        base_learning_rate: float,
        max_learning_rate: float,
        step_size_up: int,
        step_size_down: int | None = None,
        mode: str = "triangular",
        exp_gamma: float = 1.0,
        scale_fn: Callable[[float], float] | None = None,
        scale_mode: str = "cycle",
        last_epoch: int = -1,
        verbose: bool = False,
    ) -> None:
        if scale_fn is None and mode not in ("triangular", "triangular2", "exp_range"):
            raise ValueError(f"mode must be triangular, triangular2 or exp_range, not {mode!r}")
        if scale_mode not in ("cycle", "iterations"):
            raise ValueError(f"scale_mode must be 'cycle' or 'iterations', not {scale_mode!r}")
        step_size_down = step_size_up if step_size_down is None else step_size_down
        if min(step_size_up, step_size_down) <= 0:
            raise ValueError("step_size_up and step_size_down must be positive")
        self.cycle_size, self.mode, self.gamma = step_size_up + step_size_down, mode, exp_gamma
        self.step_up_pct = step_size_up / self.cycle_size
        self.max_lr, self.amplitude = max_learning_rate, max_learning_rate - base_learning_rate
        own_mode = "iterations" if mode == "exp_range" else "cycle"
        self.scale_fn = scale_fn or self._scale_of_mode
        self.scale_mode = scale_mode if scale_fn else own_mode
        super().__init__(base_learning_rate, last_epoch, verbose)

    def _scale_of_mode(self, count: float) -> float:
        if self.mode == "exp_range":
            return self.gamma**count
        return 0.5 ** (count - 1) if self.mode == "triangular2" else 1.0

    def get_lr(self) -> float:
        cycles, share = divmod(self.last_epoch / self.cycle_size, 1)
        height = min(share / self.step_up_pct, (1 - share) / (1 - self.step_up_pct))
        scale = self.scale_fn(cycles + 1 if self.scale_mode == "cycle" else self.last_epoch)
        return self.base_lr + self.amplitude * height * scale

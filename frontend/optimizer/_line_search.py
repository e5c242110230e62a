"""A step length that meets the strong Wolfe conditions (Nocedal and Wright, section 3.5).

scipy's searches try other lengths, and so would lead an optimizer along another path than Paddle's.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from xdsl_pir.ops.dtypes import Array

_DECREASE, _FLATTENING = 1e-4, 0.9
_MOST_TRIALS, _NARROWEST = 25, 1e-9


class Trial(NamedTuple):
    """A point on the line. `slope` is the derivative of the loss along it."""

    length: Any
    loss: float
    gradient: Array
    slope: Any


def _cubic_minimum(a: Trial, b: Trial, low: Any, high: Any) -> Any:
    """Where in a range the cubic through two trials is least. The middle, if it has no minimum."""
    a, b = (a, b) if a.length <= b.length else (b, a)
    with np.errstate(all="ignore"):
        bend = a.slope + b.slope - 3 * (a.loss - b.loss) / (a.length - b.length)
        root = np.sqrt(bend**2 - a.slope * b.slope)
        share = (b.slope + root - bend) / (b.slope - a.slope + 2 * root)
        best = b.length - (b.length - a.length) * share
    return (low + high) / 2 if np.isnan(best) else min(max(best, low), high)


class WolfeSearch:
    """`try_length` evaluates the loss at a length. `reach` is how far a length of 1 moves."""

    def __init__(self, try_length: Callable[[Any], Trial], start: Trial, reach: Any) -> None:
        self._try_length, self._start, self._reach = try_length, start, reach
        self.trials = 0

    def _try(self, length: Any) -> Trial:
        self.trials += 1
        return self._try_length(length)

    def _is_too_high(self, trial: Trial) -> bool:
        """True of NaN too, so that the search backs away from it."""
        return not trial.loss <= self._start.loss + _DECREASE * trial.length * self._start.slope

    def _is_flat(self, trial: Trial) -> bool:
        return abs(trial.slope) <= -_FLATTENING * self._start.slope

    def run(self, length: Any) -> Trial:
        """Lengthen the step until it is good, or until a good one must lie behind."""
        earlier, trial = self._start, self._try(length)
        while self.trials <= _MOST_TRIALS:
            if self._is_too_high(trial) or (self.trials > 2 and trial.loss >= earlier.loss):
                return self._narrow(earlier, trial)
            if self._is_flat(trial):
                return trial
            if trial.slope >= 0:
                return self._narrow(earlier, trial)
            least = trial.length + 0.01 * (trial.length - earlier.length)
            length = _cubic_minimum(earlier, trial, least, trial.length * 10)
            earlier, trial = trial, self._try(length)
        return trial if trial.loss < self._start.loss else self._start

    def _narrow(self, best: Trial, other: Trial) -> Trial:
        best, other = (other, best) if other.loss < best.loss else (best, other)
        was_near_an_end = False
        while self.trials <= _MOST_TRIALS:
            low, high = sorted((best.length, other.length))
            if (high - low) * self._reach < _NARROWEST:
                break
            # Near an end a trial gains little. It may be there once, and is then moved inwards.
            length, margin = _cubic_minimum(best, other, low, high), 0.1 * (high - low)
            is_near = min(high - length, length - low) < margin
            if is_near and (was_near_an_end or not low < length < high):
                length = high - margin if high - length < length - low else low + margin
                is_near = False
            trial, was_near_an_end = self._try(length), is_near
            if self._is_too_high(trial) or trial.loss >= best.loss:
                best, other = (trial, best) if trial.loss < best.loss else (best, trial)
            elif self._is_flat(trial):
                return trial
            else:
                points_away = trial.slope * (other.length - best.length) >= 0
                best, other = trial, best if points_away else other
        return best

"""Decides when eager mode compiles something: once that is likely to repay it.

All times here are estimates from counts and sizes, never from a clock. So a script changes from
numpy to native code at the same calls in each run, and its results repeat.

What has recurred will mostly go on recurring, so a candidate is due when the time that it has lost
on numpy is a fraction of its cost. Where shapes keep changing that hope is wrong. So all compiling
is paid from one balance, which starts with an allowance and grows by the time that is at stake.
"""

from __future__ import annotations

import os

from xdsl_pir.ops.errors import PirError

_EXPECTED_RECURRENCE = 16
"""What has lost a second is expected to lose so many more."""
_LEAST_USES = 3
_SECONDS_TO_LOAD = 0.8
_ALLOWANCE_SECONDS = 8.0


class _Account:
    """Threads may race on it, which only makes it less exact."""

    balance = _ALLOWANCE_SECONDS
    seconds_to_load = _SECONDS_TO_LOAD
    """What is still to be earned, by all candidates together, before the compiler is imported."""


account = _Account()


def policy() -> str:
    if (chosen := os.environ.get("XDSL_PIR_EAGER") or "auto") not in ("auto", "native", "numpy"):
        raise PirError(f"XDSL_PIR_EAGER must be auto, native or numpy, not {chosen!r}")
    return chosen


class Candidate:
    """Work that runs on numpy, and would take `cost` seconds to compile."""

    def __init__(self, cost: float) -> None:
        self._cost, self._uses, self._expected = cost, 0, 0.0

    def is_due(self, loss: float) -> bool:
        """Called for each use, with the seconds that native code would save on it."""
        if (chosen := policy()) != "auto":
            return chosen == "native"
        self._uses += 1
        self._expected += loss * _EXPECTED_RECURRENCE
        account.balance += loss
        if self._uses < _LEAST_USES:
            return False
        account.seconds_to_load -= loss * _EXPECTED_RECURRENCE
        if account.seconds_to_load > 0 or min(self._expected, account.balance) < self._cost:
            return False
        account.balance -= self._cost
        return True

"""Decides when eager mode compiles something: once that is likely to repay it.

All times here are estimates from counts and sizes, never from a clock. So a script changes from
numpy to native code at the same calls in each run, and its results repeat.

What has recurred will mostly go on recurring, so a candidate is due when the time that it has lost
on numpy is a fraction of its cost. Where shapes keep changing that hope is wrong. So all compiling
is paid from one balance, which starts with an allowance and grows by the time that is at stake.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from math import prod
from typing import NamedTuple

from xdsl_pir.ops.errors import PirError
from xdsl_pir.ops.meta import TensorMeta
from xdsl_pir.ops.registry import lookup

_EXPECTED_RECURRENCE = 16
"""What has lost a second is expected to lose so many more."""
_SECONDS_TO_LOAD = 0.8
_ALLOWANCE_SECONDS = 8.0

_SECONDS_PER_CALL = 2e-5
_SECONDS_SAVED_PER_OP = 2e-6
_SECONDS_SAVED_BY_TRAIT = ("elementwise", 2e-10), ("blas", 2e-9)
_SECONDS_SAVED_OTHERWISE = 6e-10
"""For each element that a numpy kernel reads or writes. BLAS has one thread, or leaves its threads
spinning on the cores that the next native kernel needs."""
_SECONDS_TO_COMPILE, _SECONDS_PER_OP, _SECONDS_PER_PRODUCT = 0.015, 0.002, 0.03
_FREE = frozenset(("view", "strided", "reshaping", "expanding"))
"""The traits of ops whose numpy kernels give views."""


class Estimate(NamedTuple):
    loss: float
    """The seconds that native code would save on each use."""
    cost: float
    """The seconds to compile it."""


def estimate_of(kernels: Iterable[tuple[str, Sequence[TensorMeta]]]) -> Estimate:
    """For these numpy kernels, each with the types of its operands and results."""
    loss, cost = -_SECONDS_PER_CALL, _SECONDS_TO_COMPILE
    for name, metas in kernels:
        traits = lookup(name).spec.traits
        cost += _SECONDS_PER_PRODUCT if "blas" in traits else _SECONDS_PER_OP
        if _FREE.isdisjoint(traits):
            rates = (seconds for trait, seconds in _SECONDS_SAVED_BY_TRAIT if trait in traits)
            each = next(rates, _SECONDS_SAVED_OTHERWISE)
            loss += _SECONDS_SAVED_PER_OP + each * sum(prod(meta.shape) for meta in metas)
    return Estimate(loss, cost)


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

    def __init__(self, cost: float, least_uses: int = 3) -> None:
        self._cost, self._uses_left, self._expected = cost, least_uses, 0.0

    def is_due(self, loss: float) -> bool:
        """Called for each use, with the seconds that native code would save on it."""
        if (chosen := policy()) != "auto":
            return chosen == "native"
        self._uses_left -= 1
        self._expected += loss * _EXPECTED_RECURRENCE
        account.balance += loss
        if self._uses_left > 0:
            return False
        account.seconds_to_load -= loss * _EXPECTED_RECURRENCE
        if account.seconds_to_load > 0 or min(self._expected, account.balance) < self._cost:
            return False
        account.balance -= self._cost
        return True

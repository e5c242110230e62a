"""The base of the schedules in `lr`."""

from __future__ import annotations

import math
import weakref
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from .._lacking import RefusesUnknownNames


def cosine_between(start: float, end: float, share: float) -> float:
    return end + (start - end) * (1 + math.cos(math.pi * share)) / 2


class LRScheduler(RefusesUnknownNames):
    """Subclass it and define `get_lr`, from `base_lr` and `last_epoch`."""

    keys: Sequence[str] = ("last_epoch", "last_lr")
    """The attributes that make up the state."""

    def __init__(
        self, learning_rate: float = 0.1, last_epoch: int = -1, verbose: bool = False
    ) -> None:
        self.base_lr = self.last_lr = float(learning_rate)
        self.last_epoch, self.verbose = last_epoch, verbose
        self._followers = weakref.WeakSet()
        self.step()

    def __call__(self) -> float:
        return self.last_lr

    @cached_property
    def _followers(self) -> weakref.WeakSet[Any]:
        """The optimizers to tell of a change. A subclass need not call `__init__`."""
        return weakref.WeakSet()

    def get_lr(self) -> float:
        """The rate for `last_epoch`."""
        raise NotImplementedError(f"{type(self).__name__} must define get_lr")

    def step(self, epoch: int | None = None) -> None:
        """Move on by one epoch, or to `epoch`."""
        self.last_epoch = self.last_epoch + 1 if epoch is None else epoch
        # A subclass whose `get_lr` builds on the last rate has this for a jump.
        jumps = epoch is not None and hasattr(type(self), "_get_closed_form_lr")
        self.last_lr = self._get_closed_form_lr() if jumps else self.get_lr()  # pyright: ignore[reportAttributeAccessIssue]
        if self.verbose:
            print(f"Epoch {self.last_epoch}: the learning rate is {self.last_lr}")
        self._announce()

    def __getstate__(self) -> dict[str, Any]:
        """A copy has no optimizers yet."""
        return vars(self) | {"_followers": weakref.WeakSet()}

    def _announce(self) -> None:
        for optimizer in self._followers:
            optimizer._refresh_rate()

    def state_keys(self) -> None:
        """A subclass with more state may set `self.keys` here."""

    def state_dict(self) -> dict[str, Any]:
        """The attributes that `keys` names."""
        self.state_keys()
        return {key: getattr(self, key) for key in self.keys}

    def set_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        """Resume from a `state_dict`."""
        self.state_keys()
        for key in self.keys:
            setattr(self, key, state_dict[key])
        self._announce()

    set_dict = set_state_dict

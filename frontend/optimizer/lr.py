"""Schedules of the learning rate. Call a schedule's `step` to move it on."""

from __future__ import annotations

import weakref
from collections.abc import Mapping
from typing import Any

from .._lacking import refuse_unknown_names

refuse_unknown_names(__name__)


class LRScheduler:
    """Subclass it and define `get_lr`, from `base_lr` and `last_epoch`."""

    keys = ("last_epoch", "last_lr")
    """The attributes that make up the state."""

    def __init__(
        self, learning_rate: float = 0.1, last_epoch: int = -1, verbose: bool = False
    ) -> None:
        self.base_lr = self.last_lr = float(learning_rate)
        self.last_epoch, self.verbose = last_epoch, verbose
        self._followers: weakref.WeakSet[Any] = weakref.WeakSet()
        LRScheduler.step(self)

    def __call__(self) -> float:
        return self.last_lr

    def get_lr(self) -> float:
        raise NotImplementedError(f"{type(self).__name__} must define get_lr")

    def step(self, epoch: int | None = None) -> None:
        self.last_epoch = self.last_epoch + 1 if epoch is None else epoch
        self.last_lr = self.get_lr()
        if self.verbose:
            print(f"Epoch {self.last_epoch}: the learning rate is {self.last_lr}")
        self._announce()

    def _announce(self) -> None:
        for optimizer in self._followers:
            optimizer._refresh_rate()

    def state_dict(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in self.keys}

    def set_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        for key in self.keys:
            setattr(self, key, state_dict[key])
        self._announce()

    set_dict = set_state_dict

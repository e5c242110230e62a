"""The random state of eager mode. Compiled code draws from the same one, in the same order."""

import secrets
import threading

import numpy as np

from xdsl_pir.ops.dtypes import Array

from .dispatch import unrecorded
from .state import state
from .tensor import Tensor, wrap

STATE: Tensor = wrap(np.array(secrets.randbits(63), np.int64))
drawing = threading.RLock()
"""Held by whoever reads the state to store the next one."""


def set_state(value: Array | int) -> None:
    with drawing:
        STATE._data = np.array(value, np.int64)


def next_key() -> Tensor:
    """The `key` input of a random op."""
    if state.recorder is not None:
        return state.recorder.random_key()
    with drawing:
        key = STATE._data
        STATE._data = unrecorded("random_advance", key)
    return wrap(key)


def rewind(first_key: int, count: int) -> None:
    """Take back `count` draws, unless another thread has drawn since the first of them."""
    key = np.array(first_key, np.int64)
    for _ in range(count):
        key = unrecorded("random_advance", key)
    with drawing:
        if key == STATE._data:
            set_state(first_key)

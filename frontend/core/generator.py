"""The random state of eager mode. Compiled code draws from the same one, in the same order."""

import secrets
import threading

import numpy as np

from xdsl_pir.ops.dtypes import Array

from .dispatch import unrecorded
from .state import state
from .tensor import Tensor, wrap

STATE: Tensor = wrap(np.array(secrets.randbits(63), np.int64))
_drawing = threading.Lock()


def set_state(value: Array | int) -> None:
    STATE._data = np.array(value, np.int64)


def next_key() -> Tensor:
    """The `key` input of a random op."""
    if state.recorder is not None:
        return state.recorder.random_key()
    with _drawing:
        key = STATE._data
        STATE._data = unrecorded("random_advance", key)
    return wrap(key)

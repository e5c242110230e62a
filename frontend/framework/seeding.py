"""The seed of all random ops."""

import operator
import zlib
from collections.abc import Sequence

from ..core import draws, generator
from ..core.state import refuse_if_compiling

_OUTSIDE = "call it outside the compiled function"


def seed(seed: int) -> None:
    """Sets the state from which all random ops draw."""
    refuse_if_compiling("seed()", _OUTSIDE)
    _set_state(operator.index(seed) % 2**63)


manual_seed = seed


def get_rng_state(device: str | None = None) -> list[int]:
    """The state from which all random ops draw, for `set_rng_state`."""
    refuse_if_compiling("get_rng_state()", _OUTSIDE)
    return [int(generator.STATE._data)]


def set_rng_state(state_list: Sequence[object], device: str | None = None) -> None:
    """A state out of Paddle's checkpoint serves as a seed: Paddle's draws are not ours."""
    refuse_if_compiling("set_rng_state()", _OUTSIDE)
    state = state_list[0]
    _set_state(zlib.crc32(repr(state).encode()) if isinstance(state, tuple) else state)  # type: ignore[arg-type]


def _set_state(value: int) -> None:
    if not draws.are_repeated():  # The first run has set it, and the second takes that run's keys.
        generator.set_state(value)

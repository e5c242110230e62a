"""The counters behind names such as `linear_0.w_0`."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..core.names import counters, unique_name

generate = unique_name


@contextmanager
def guard() -> Iterator[None]:
    """Inside, names count from 0 again, as in a new process."""
    outer = dict(counters)
    counters.clear()
    try:
        yield
    finally:
        counters.clear()
        counters.update(outer)

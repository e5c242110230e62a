"""The counters behind names such as `linear_0.w_0`."""

from collections.abc import Iterator
from contextlib import contextmanager

from .._lacking import refuse_unknown_names
from ..core.names import counters, unique_name

refuse_unknown_names(__name__)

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

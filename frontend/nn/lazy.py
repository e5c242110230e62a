"""Makes parameters that get their values later."""

from __future__ import annotations

import threading


class _Open(threading.local):
    guards = 0


being_lazy = _Open()


class LazyGuard:
    """Inside, a new parameter takes no memory, until its `initialize()` or `set_value`.

    Until then its elements read as NaN.
    """

    def __enter__(self) -> None:
        being_lazy.guards += 1

    def __exit__(self, *error: object) -> None:
        being_lazy.guards -= 1

"""`deprecated`, with which libraries mark their own functions."""

import functools
import warnings
from collections.abc import Callable
from typing import Any

from numpy.exceptions import VisibleDeprecationWarning


def deprecated(
    update_to: str = "", since: str = "", reason: str = "", level: int = 0
) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """A decorator that says so in the docstring. At `level` 1 a call warns, and at 2 it fails."""
    if level not in (0, 1, 2):
        raise ValueError(f"level must be 0, 1 or 2, not {level!r}")

    def mark(function: Callable[..., Any]) -> Callable[..., Any]:
        notice = f"{function.__module__}.{function.__name__} is deprecated"
        for form, text in ((" since {}", since), ("; use {}", update_to), (" ({})", reason)):
            notice += form.format(text) if text else ""
        function.__doc__ = f"{notice}.\n\n{function.__doc__ or ''}".strip()

        @functools.wraps(function)
        def marked(*args: Any, **kwargs: Any) -> Any:
            if level == 2:
                raise RuntimeError(notice)
            warnings.warn(notice, VisibleDeprecationWarning, stacklevel=2)
            return function(*args, **kwargs)

        return marked if level else function

    return mark

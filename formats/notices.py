"""The readers' warnings. They are counted, so that a file that has one is read anew each time."""

import warnings

_given = 0


def warn(message: str, stacklevel: int = 1) -> None:
    global _given
    _given += 1
    warnings.warn(message, stacklevel=stacklevel + 1)


def given() -> int:
    return _given

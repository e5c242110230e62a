"""Tells users' code from libraries', and finds the user's line."""

import dis
import sys
from types import FrameType, TracebackType
from typing import Any

from xdsl_pir.ops.errors import PirError

_LIBRARIES = frozenset((*sys.stdlib_module_names, "xdsl_pir", "xdsl", "numpy", "scipy"))


class CaptureError(PirError, RuntimeError):
    """Code that runs in eager mode, but that a program cannot hold."""


def is_library(module: Any) -> bool:
    return isinstance(module, str) and module.partition(".")[0] in _LIBRARIES


def user_line() -> tuple[str, int] | None:
    frame: FrameType | None = sys._getframe(1)
    while frame is not None and is_library(frame.f_globals.get("__name__")):
        frame = frame.f_back
    return frame and (frame.f_code.co_filename, frame.f_lineno)


def line_of(error: BaseException) -> tuple[str, int] | None:
    """The last line of a user's code that the exception passed through."""
    found, entry = None, error.__traceback__
    while isinstance(entry, TracebackType):
        if not is_library(entry.tb_frame.f_globals.get("__name__")):
            found = entry.tb_frame.f_code.co_filename, entry.tb_lineno
        entry = entry.tb_next
    return found


def is_users_raise(error: BaseException) -> bool:
    """Whether a `raise` in the user's code made the exception, rather than a fault."""
    entry = error.__traceback__
    while entry is not None and entry.tb_next is not None:
        entry = entry.tb_next
    if entry is None or is_library(entry.tb_frame.f_globals.get("__name__")):
        return False
    return dis.opname[entry.tb_frame.f_code.co_code[entry.tb_lasti]] == "RAISE_VARARGS"


def refusal(what: str, instead: str, line: tuple[str, int] | None = None) -> CaptureError:
    line = line or user_line()
    place = f"{line[0]}:{line[1]}: " if line else ""
    return CaptureError(f"{place}{what} cannot be compiled; {instead}")

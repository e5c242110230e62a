"""Tells users' code from libraries' and from ours, and finds the user's line."""

import dis
import functools
import os
import sys
from collections.abc import Mapping
from enum import Enum, auto
from types import FrameType, TracebackType
from typing import Any

from xdsl_pir.ops.errors import PirError

_STANDARD_FOLDER = os.path.dirname(os.__file__) + os.sep
_COMPILER_FOLDERS = ("ops", "dialects", "passes", "formats", "interpreter")


class CaptureError(PirError, RuntimeError):
    """Code that runs in eager mode, but that a program cannot hold."""


class Origin(Enum):
    USER = auto()
    """Any code but the others, other people's packages included."""
    LIBRARY = auto()
    """The standard library, numpy and scipy."""
    FRONTEND = auto()
    """Our Python API, which calls users' code and reads their layers."""
    COMPILER = auto()
    """The rest of this package, and xDSL."""


def origin_of(namespace: Mapping[str, Any]) -> Origin:
    """Whose module has these globals."""
    name, file = namespace.get("__name__"), namespace.get("__file__")
    if not isinstance(name, str):
        return Origin.USER
    return _origin(name, file if isinstance(file, str) else None, bool(namespace.get("__spec__")))


@functools.cache
def _origin(name: str, file: str | None, was_imported: bool) -> Origin:
    package, folder, *_ = *name.split("."), ""
    if package == "xdsl_pir":
        return Origin.COMPILER if folder in _COMPILER_FOLDERS else Origin.FRONTEND
    if package == "xdsl":
        return Origin.COMPILER
    if package in ("numpy", "scipy", "ml_dtypes") or name.startswith("namedtuple_"):
        return Origin.LIBRARY
    if package not in sys.stdlib_module_names:
        return Origin.USER
    # A user's `wave.py` or `code.py` has a standard name too.
    if file is None or not file.endswith(".py"):
        return Origin.LIBRARY if was_imported else Origin.USER
    is_standard = file.startswith(_STANDARD_FOLDER) and "-packages" not in file
    return Origin.LIBRARY if is_standard else Origin.USER


def origin_of_class(kind: type) -> Origin:
    if is_native_class(kind):
        return Origin.LIBRARY
    namespace = getattr(sys.modules.get(kind.__module__), "__dict__", {})
    origin = origin_of(namespace)
    # `make_dataclass` and its like put a user's class in a module that does not hold it.
    is_there = kind.__qualname__.partition(".")[0] in namespace
    return origin if is_there or origin is not Origin.LIBRARY else Origin.USER


def is_native_class(kind: type) -> bool:
    """Whether it is written in C, so that an instance may hold more than its attributes."""
    is_immutable = bool(kind.__flags__ & 1 << 8)  # Py_TPFLAGS_IMMUTABLETYPE
    return is_immutable or type(vars(kind).get("__new__")) is type(len)


def is_users(frame: FrameType) -> bool:
    return origin_of(frame.f_globals) is Origin.USER


def user_frame() -> FrameType | None:
    frame: FrameType | None = sys._getframe(1)
    while frame is not None and not is_users(frame):
        frame = frame.f_back
    return frame


def user_line() -> tuple[str, int] | None:
    frame = user_frame()
    return frame and (frame.f_code.co_filename, frame.f_lineno)


def depth_of_user() -> int:
    """The `stacklevel` that makes a warning of the caller's point at the user's line."""
    frame, depth = sys._getframe(1), 1
    while frame.f_back is not None and not is_users(frame):
        frame, depth = frame.f_back, depth + 1
    return depth


def line_of(error: BaseException) -> tuple[str, int] | None:
    """The last line of a user's code that the exception passed through."""
    found, entry = None, error.__traceback__
    while isinstance(entry, TracebackType):
        if is_users(entry.tb_frame):
            found = entry.tb_frame.f_code.co_filename, entry.tb_lineno
        entry = entry.tb_next
    return found


def is_users_raise(error: BaseException) -> bool:
    """Whether a `raise` in the user's code made the exception, rather than a fault."""
    entry = error.__traceback__
    while entry is not None and entry.tb_next is not None:
        entry = entry.tb_next
    if entry is None or not is_users(entry.tb_frame):
        return False
    return dis.opname[entry.tb_frame.f_code.co_code[entry.tb_lasti]] == "RAISE_VARARGS"


def located(message: str, line: tuple[str, int] | None = None) -> str:
    line = line or user_line()
    return f"{line[0]}:{line[1]}: {message}" if line else message


def refusal(what: str, instead: str, line: tuple[str, int] | None = None) -> CaptureError:
    return CaptureError(located(f"{what} cannot be compiled; {instead}", line))

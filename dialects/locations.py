"""Where an op came from, for messages."""

from functools import lru_cache
from typing import cast

from xdsl.dialects.builtin import (
    ArrayAttr,
    CallSiteLoc,
    FileLineColLoc,
    FusedLoc,
    IntAttr,
    NameLoc,
    StringAttr,
)
from xdsl.ir import Attribute, Operation

from xdsl_pir.ops.errors import PirError, located_error

_string = lru_cache(maxsize=1024)(StringAttr)
_integer = lru_cache(maxsize=1024)(IntAttr)


def file_location(file: str, line: int, column: int) -> FileLineColLoc:
    return FileLineColLoc(_string(file), _integer(line), _integer(column))


def _in_file(location: Attribute) -> FileLineColLoc | None:
    """MLIR's passes wrap locations: its inliner in call sites, and its rewrites in fusions."""
    match location:
        case NameLoc():
            return _in_file(location.location)
        case CallSiteLoc():
            return _in_file(location.callee) or _in_file(location.caller)
        case FusedLoc():
            return next(filter(None, map(_in_file, cast(ArrayAttr, location.locations))), None)
    return location if isinstance(location, FileLineColLoc) else None


def place_of(op: Operation) -> str | None:
    """`file:line:column` of the op, or else of the nearest op around it that has a place."""
    if (location := _in_file(op.location)) is not None:
        column = f":{location.column.data}" if location.column.data else ""
        return f"{location.filename.data}:{location.line.data}{column}"
    parent = op.parent_op()
    return None if parent is None else place_of(parent)


def label_of(op: Operation) -> str:
    """The op's name as users know it: a call of a kernel goes by the op that it runs."""
    label = getattr(op, "label", None)  # A loss has an operand of that name.
    return label if isinstance(label, str) else op.name


def error_at(op: Operation, cause: object) -> PirError:
    return located_error(place_of(op), label_of(op), cause)

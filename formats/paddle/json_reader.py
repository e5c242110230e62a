"""Reads the JSON programs of Paddle 3.0 and later."""

from __future__ import annotations

import json
import re
from array import array
from collections.abc import Iterator
from typing import Any

from xdsl.dialects.builtin import FileLineColLoc
from xdsl.ir import Attribute

from xdsl_pir.dialects.locations import file_location
from xdsl_pir.dialects.types import NONE, ListType, is_tensor
from xdsl_pir.ops.errors import OpError, PirError

from ..limits import MAX_NESTING
from .json_tags import DIALECTS, ELEMENTS, SPECIAL_FLOATS
from .tree import HANDLE_TYPES, PaddleBlock, PaddleOp, array_type, tensor_type
from .versions import NEWEST_VERSION

_OP_TAG = re.compile(r'"#"\s*:\s*"(?:p"|\d\.(?![at]_))')
_Contents = tuple[PaddleBlock, int, dict[str, list[int]]]
_MALFORMED = (KeyError, IndexError, TypeError, AttributeError, ValueError, OverflowError)


def read_json(text: str, name: str) -> _Contents:
    """The program, the version of its format, and the shapes of any examples."""
    try:
        return _Reader(text, name).program(json.loads(text))
    except json.JSONDecodeError as error:
        is_cut = error.pos >= len(text.rstrip()) - 8 or error.msg.startswith("Unterminated")
        cause = "the JSON ends early; is the file truncated?" if is_cut else error.msg
        raise PirError(f"{name}:{error.lineno}:{error.colno}: {cause}") from None
    except RecursionError:
        raise PirError(f"{name}: the JSON nests too deeply") from None
    except _MALFORMED as error:
        raise PirError(f"{name}: not a Paddle program: {_cause(error)}") from None


def _cause(error: Exception) -> str:
    if isinstance(error, OpError):
        return str(error)
    return f"the key {error} is missing" if isinstance(error, KeyError) else f"malformed ({error})"


def _places(text: str, name: str) -> Iterator[FileLineColLoc]:
    """Where each op stands, in order: `json` keeps no positions."""
    line, line_start, scanned = 1, 0, 0
    for tag in _OP_TAG.finditer(text):
        if newlines := text.count("\n", scanned, tag.start()):
            line, line_start = line + newlines, text.rfind("\n", scanned, tag.start()) + 1
        scanned = tag.start()
        yield file_location(name, line, scanned - line_start + 1)


class _Reader:
    def __init__(self, text: str, name: str) -> None:
        self.name = name
        self.places = _places(text, name)

    def program(self, document: Any) -> _Contents:
        header = document["base_code"]
        if header["magic"] != "pir":
            raise OpError("its magic is not 'pir'")
        version = header["version"]
        if version > NEWEST_VERSION:
            raise PirError(
                f"{self.name}: the format's version is {version}, which is newer than the "
                f"versions that this release reads (1 to {NEWEST_VERSION})"
            )
        if version < 1:
            raise OpError(f"its version is {version}")
        given = document.get("example_shapes", {})
        examples = {name: array("q", shape).tolist() for name, shape in given.items()}
        return self.region(document["program"]["regions"][0], 0), int(version), examples

    def region(self, region: Any, depth: int) -> PaddleBlock:
        (block,) = region["blocks"] or [{"args": [], "ops": []}]
        args = [_id(arg["#"]) for arg in block["args"]]
        return PaddleBlock([*args], [self.op(op, depth) for op in block["ops"]])

    def op(self, source: Any, depth: int) -> PaddleOp:
        place = next(self.places, None) or file_location(self.name, 1, 1)
        op = PaddleOp("op", [], [], [], {}, place)
        try:
            if source["#"] == "p":
                op.name = "builtin.parameter"
                results = [source["O"]]
                persistable, stop_gradient = source.get("OA", (1, 0))[:2]
                op.attributes = {
                    "parameter_name": source["A"][3],
                    "persistable": [bool(persistable)],
                    "stop_gradient": [bool(stop_gradient)],
                }
            else:
                dialect, _, name = source["#"].partition(".")
                op.name = f"{DIALECTS.get(dialect, dialect)}.{name}"
                results = source["O"]
                op.operands = [_id(operand["%"]) or None for operand in source["I"]]
                attributes = (*source["A"], *source.get("OA", ()))
                op.attributes = {str(item["N"]): _attribute(item["AT"]) for item in attributes}
            op.results = [_id(result["%"]) for result in results]
            op.types = [_type(result["TT"]) for result in results]
            if (regions := source.get("regions")) and depth >= MAX_NESTING:
                raise OpError(f"regions nest more than {MAX_NESTING} deep")
            op.blocks = [self.region(region, depth + 1) for region in regions or ()]
        except _MALFORMED as error:
            raise op.error(_cause(error)) from None
        return op


def _id(number: Any) -> int:
    if type(number) is not int:
        raise OpError(f"a value's id must be an integer, not {number!r}")
    return number


def _type(source: Any) -> Attribute:
    tag = source["#"]
    if tag == "0.t_dtensor":
        return tensor_type(source["D"][1], _element(source["D"][0]))
    if tag == "NULL":
        return NONE
    if tag == "0.t_vec" and all(map(is_tensor, items := [_type(item) for item in source["D"]])):
        return ListType.of(items)
    if tag == "1.t_dense_tensor_array":
        return array_type(_element(source["D"][0]))
    if tag.startswith("2.t_") and tag[4:] in HANDLE_TYPES:
        return HANDLE_TYPES[tag[4:]]
    raise OpError(f"the type {tag!r} is not supported")


def _element(source: Any) -> Any:
    if source["#"] not in ELEMENTS:
        raise OpError(f"the element type {source['#']!r} is not supported")
    return ELEMENTS[source["#"]]


def _attribute(source: Any) -> Any:
    kind = source["#"].partition(".a_")[2]
    if kind == "array":
        return [_attribute(item) for item in source["D"]]
    if kind in ("f32", "f64"):
        return SPECIAL_FLOATS[source["VD"]] if "VD" in source else float(source["D"])
    if kind in ("c64", "c128"):
        return complex(*source["D"])
    if kind == "scalar":
        return source["D"][1] if len(source["D"]) == 2 else complex(*source["D"][1:])
    return "cpu" if kind == "place" else source.get("D")

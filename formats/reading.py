"""From a program's text to a module, in whichever format the text is."""

from __future__ import annotations

import re
import warnings
from typing import Literal

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from xdsl_pir.dialects.collector import collector_paused
from xdsl_pir.dialects.locations import error_at
from xdsl_pir.dialects.verification import verify
from xdsl_pir.ops.errors import PirError
from xdsl_pir.passes.pipeline import make_context

from .files import (
    PathLike,
    check_real_content,
    decode_text,
    read_program_bytes,
)
from .limits import MAX_NESTING, MAX_PROGRAM_BYTES
from .mlir import parse_mlir, take_header
from .paddle.importer import import_program
from .paddle.json_reader import read_json
from .paddle.text_reader import OP_START, Dump, read_dumps

Format = Literal["mlir", "paddle-text", "paddle-json"]

_JSON_START = re.compile(r'\s*(?:\{\s*(?:"|$)|\[\s*[\[{"\]])')
_FENCE = re.compile(r"^[ \t]*```.*$", re.MULTILINE)
_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")


@collector_paused()
def parse_program(text: str, name: str, index: int | None = None) -> tuple[ModuleOp, bool | None]:
    """The verified module, and whether it was saved with weights, if that is known."""
    if (kind := format_of(text)) != "paddle-text" and index:
        raise PirError(f"{name}: there is no program {index}: this is one program, not a log")
    if kind == "mlir":
        module = parse_mlir(make_context(), text, name)
    else:
        module = read_paddle(text, kind, name, index)
    saved_with_weights = kind == "paddle-json" or take_header(module, name)
    verify(module)
    return module, saved_with_weights


def check_nesting(module: ModuleOp, path: PathLike) -> None:
    """Ahead of a save, for a writer would overflow Python's stack on a nest far too deep."""
    level: list[Operation] = list(module.ops)
    for _ in range(MAX_NESTING + 1):
        level = [
            child for op in level for r in op.regions for block in r.blocks for child in block.ops
        ]
    if level:
        cause = error_at(level[0], f"regions nest more than {MAX_NESTING} deep")
        raise _not_loadable(path, cause)


def checked_bytes(text: str, path: PathLike) -> bytes:
    """A program's text for its file. It is read back, so no save writes what a load refuses."""
    try:
        if len(data := text.encode()) > MAX_PROGRAM_BYTES:
            raise PirError(f"a program may be at most {MAX_PROGRAM_BYTES >> 20} MiB")
        parse_program(_text_of(data, name := display_name(path)), name)
    except (PirError, UnicodeError) as error:
        raise _not_loadable(path, error) from None
    return data


def _not_loadable(path: PathLike, cause: Exception) -> PirError:
    return PirError(f"{path}: not saved, for it could not be loaded: {cause}")


def display_name(file: PathLike) -> str:
    # A path need not be valid Unicode, but a location must.
    return "<stdin>" if file == "-" else str(file).encode(errors="replace").decode()


def read_text(file: PathLike) -> str:
    return _text_of(read_program_bytes(file), display_name(file))


def _text_of(data: bytes, name: str) -> str:
    check_real_content(data, name)
    if data[0] == 0x0A and b"\x08\x00\x10" in data[:12]:
        raise PirError(
            f"{name}: this is a protobuf .pdmodel, from before Paddle 3. Convert it with Paddle 3: "
            "paddle.static.load_inference_model, then paddle.static.save_inference_model"
        )
    text = _COLOUR.sub("", decode_text(data, name))
    return _FENCE.sub("", text) if "```" in text else text


def format_of(text: str) -> Format:
    if _JSON_START.match(text):
        return "paddle-json"
    is_paddle = any(
        "//" not in text[text.rfind("\n", 0, op.start()) + 1 : op.start()].replace("://", "")
        for op in OP_START.finditer(text)
    )
    return "paddle-text" if is_paddle or text.lstrip().startswith("{\n") else "mlir"


def read_paddle(text: str, kind: Format, name: str, index: int | None) -> ModuleOp:
    if kind == "paddle-json":
        return import_program(read_json(text, name))
    dumps = read_dumps(text, name)
    if index is None and len(dumps) > 1:
        message = f"{name} holds {len(dumps)} programs; taking the first. Pick one by its index:"
        warnings.warn(f"{message}\n{describe_dumps(dumps)}", stacklevel=6)
    if not 0 <= (index or 0) < len(dumps):
        raise PirError(f"{name}: there is no program {index}; there are:\n{describe_dumps(dumps)}")
    if (dump := dumps[index or 0]).fault is not None:
        raise dump.fault
    return import_program(dump.block)


def describe_dumps(dumps: list[Dump]) -> str:
    return "\n".join(
        f"{index}: line {dump.line}, {len(dump.block.ops)} ops  {dump.title}".rstrip()
        for index, dump in enumerate(dumps)
    )

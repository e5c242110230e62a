"""From a program's bytes to a module, in whichever format they are."""

from __future__ import annotations

import re
from typing import Literal

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from xdsl_pir.dialects.collector import collector_paused
from xdsl_pir.dialects.locations import error_at
from xdsl_pir.dialects.verification import verify
from xdsl_pir.ops.errors import PirError
from xdsl_pir.passes.pipeline import make_context

from .example_shapes import mark_examples
from .files import PathLike, check_real_content, decode_text, display_name
from .limits import MAX_NESTING, MAX_PROGRAM_BYTES
from .mlir import parse_mlir, take_header
from .notices import warn
from .paddle.cinn import without_cinn
from .paddle.importer import import_program
from .paddle.json_reader import read_json
from .paddle.outputs import fetch_unused
from .paddle.text_reader import OP_START, Dump, read_dumps
from .paddle.tree import PaddleBlock
from .paddle.versions import NEWEST_VERSION, mark_version

Format = Literal["mlir", "paddle-text", "paddle-json", "paddle-protobuf"]

_JSON_START = re.compile(r'\s*(?:\{\s*(?:"|$)|\[\s*[\[{"\]])')
_PROTOBUF_START = re.compile(rb"\n[\x80-\xff]{0,4}[\x00-\x7f]\x08\x00\x10")
"""The first block and its length, then its index, which is 0, and the tag of its parent's."""
_FENCE = re.compile(r"^[ \t]*```.*$", re.MULTILINE)
_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")


@collector_paused()
def parse_program(data: bytes, name: str, index: int | None = None) -> tuple[ModuleOp, bool | None]:
    """The verified module, and whether it was saved with weights, if that is known."""
    text = text_of(data, name)
    if (kind := "paddle-protobuf" if text is None else format_of(text)) != "paddle-text" and index:
        raise PirError(f"{name}: there is no program {index}: this is one program, not a log")
    if text is None:
        module = read_pdmodel(data, name)
    elif kind == "mlir":
        module = parse_mlir(make_context(), text, name)
    else:
        module = read_paddle(text, kind, name, index)
    saved_with_weights = kind in ("paddle-json", "paddle-protobuf") or take_header(module, name)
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
        parse_program(data, display_name(path))
    except (PirError, UnicodeError) as error:
        raise _not_loadable(path, error) from None
    return data


def _not_loadable(path: PathLike, cause: Exception) -> PirError:
    return PirError(f"{path}: not saved, for it could not be loaded: {cause}")


def text_of(data: bytes, name: str) -> str | None:
    """The text of a program, or None if it is a protobuf."""
    check_real_content(data, name)
    if _PROTOBUF_START.match(data):
        return None
    try:
        text = _COLOUR.sub("", decode_text(data, name))
    except PirError:
        if name.endswith(".pdmodel"):
            raise PirError(f"{name}: this does not start as a protobuf program does") from None
        raise
    return _FENCE.sub("", text) if "```" in text else text


def format_of(text: str) -> Format:
    if _JSON_START.match(text):
        return "paddle-json"
    is_paddle = any(
        "//" not in text[text.rfind("\n", 0, op.start()) + 1 : op.start()].replace("://", "")
        for op in OP_START.finditer(text)
    )
    return "paddle-text" if is_paddle or text.lstrip().startswith("{\n") else "mlir"


def read_pdmodel(data: bytes, name: str) -> ModuleOp:
    from .paddle.protobuf.translator import read_protobuf  # Few runs need the protobuf library.

    # Every release of Paddle 3 reads version 1, whose attributes are as wide as the protobuf's.
    return _imported(read_protobuf(data, name), version=1)


def _imported(
    program: PaddleBlock,
    version: int = NEWEST_VERSION,
    examples: dict[str, list[int]] | None = None,
) -> ModuleOp:
    module = import_program(program)
    fetch_unused(module)
    mark_version(module, version)
    mark_examples(module, examples or {})
    return module


def read_paddle(text: str, kind: Format, name: str, index: int | None) -> ModuleOp:
    if kind == "paddle-json":
        return _imported(*read_json(text, name))
    dumps = read_dumps(text, name)
    if index is None and len(dumps) > 1:
        message = f"{name} holds {len(dumps)} programs; taking the first. Pick one by its index:"
        warn(f"{message}\n{describe_dumps(dumps)}", stacklevel=8)
    if not 0 <= (index or 0) < len(dumps):
        raise PirError(f"{name}: there is no program {index}; there are:\n{describe_dumps(dumps)}")
    if (dump := dumps[index or 0]).fault is not None:
        raise dump.fault
    return _imported(without_cinn(dump.block))


def describe_dumps(dumps: list[Dump]) -> str:
    return "\n".join(
        f"{index}: line {dump.line}, {len(dump.block.ops)} ops  {dump.title}".rstrip()
        for index, dump in enumerate(dumps)
    )

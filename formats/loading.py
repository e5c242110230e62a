"""Finds a program's files, tells their format by content, and reads them."""

from __future__ import annotations

import re
import warnings
from pathlib import Path
from typing import Literal

from xdsl.dialects.builtin import ModuleOp

from xdsl_pir.dialects.collector import collector_paused
from xdsl_pir.dialects.locations import error_at
from xdsl_pir.dialects.pd_op.boundary import InputOp, OutputOp
from xdsl_pir.dialects.verification import verify
from xdsl_pir.dialects.weights import weights_of
from xdsl_pir.ops.errors import PirError
from xdsl_pir.passes.pipeline import make_context

from .files import (
    PathLike,
    check_real_content,
    committed,
    decode_text,
    explaining,
    folder_lock,
    head_of,
    read_program_bytes,
)
from .mlir import parse_mlir, take_header
from .paddle.importer import import_program
from .paddle.json_reader import read_json
from .paddle.text_reader import OP_START, Dump, read_dumps
from .program import Program
from .weight_files import parameters_of, persistent, read_weights

Format = Literal["mlir", "paddle-text", "paddle-json"]

_PROGRAM_SUFFIXES = (".mlir", ".json", ".pir", ".pdmodel")
_WEIGHT_SUFFIXES = (".pdiparams", ".safetensors")
_JSON_START = re.compile(r'\s*(?:\{\s*(?:"|$)|\[\s*[\[{"\]])')
_FENCE = re.compile(r"^[ \t]*```.*$", re.MULTILINE)
_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")


@collector_paused()
def read_program(file: PathLike, index: int | None = None) -> tuple[Program, bool | None]:
    """The program without its weights, and whether it was saved with any, if that is known."""
    name, text = display_name(file), read_text(file)
    if (kind := format_of(text)) == "mlir":
        module = parse_mlir(make_context(), text, name)
    else:
        module = read_paddle(text, name, index)
    saved_with_weights = kind == "paddle-json" or take_header(module, name)
    verify(module)
    _check_signature(module)
    return Program(module), saved_with_weights


def load_program(
    path: PathLike,
    params: PathLike | None = None,
    *,
    index: int | None = None,
    require_weights: bool = True,
) -> Program:
    """Read a program in our syntax, Paddle's text or Paddle's JSON.

    `path` is a file, a model's folder or prefix, or `-` for standard input. The weights come
    from `params`, or else from the file beside the program. `index` picks one program of a log.
    """
    file = find_program(path)
    # A saver replaces two files, so they are opened with it kept out.
    with folder_lock(Path(file).parent, exclusive=False):
        current = file if file == "-" else committed(head_of(Path(file)), Path(file))
        program, has_weights = read_program(current, index)
        if params is not None or has_weights is not False:
            required = require_weights and bool(has_weights)
            attach_weights(program.module, file, params, required=required)
    return program


def display_name(file: PathLike) -> str:
    # A path need not be valid Unicode, but a location must.
    return "<stdin>" if file == "-" else str(file).encode(errors="replace").decode()


def find_program(path: PathLike) -> PathLike:
    given = Path(path)
    with explaining(path, "read"):
        if given.is_dir():
            return _only_program_in(given)
        if path == "-" or (given.exists() and given.suffix not in _WEIGHT_SUFFIXES):
            return path
        prefix = given.with_suffix("") if given.suffix in _WEIGHT_SUFFIXES else given
        for suffix in _PROGRAM_SUFFIXES:
            if (candidate := Path(f"{prefix}{suffix}")).is_file():
                return candidate
        if given.exists():
            raise PirError(f"{path}: these are weights, and there is no program beside them")
    raise PirError(f"{path}: no such file")


def _only_program_in(folder: Path) -> Path:
    files = sorted(f for f in folder.iterdir() if f.suffix in _PROGRAM_SUFFIXES and f.is_file())
    programs = [file for file in files if file.suffix != ".json" or _is_paddle_json(file)]
    weighted = [f for f in programs if any(f.with_suffix(s).exists() for s in _WEIGHT_SUFFIXES)]
    stems = {file.stem for file in weighted or programs}
    if len(stems) != 1:
        found = ", ".join(file.name for file in programs)
        raise PirError(f"{folder}: " + (f"name one of {found}" if found else "holds no program"))
    matching = (file for file in programs if file.stem in stems)
    return min(matching, key=lambda file: _PROGRAM_SUFFIXES.index(file.suffix))


def _is_paddle_json(file: Path) -> bool:
    with open(file, "rb") as stream:
        head = stream.read(200).replace(b"\0", b"")
    return b'"base_code"' in head or b'"program"' in head or file.with_suffix(".pdiparams").exists()


def read_text(file: PathLike) -> str:
    data, name = read_program_bytes(file), display_name(file)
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


def read_paddle(text: str, name: str, index: int | None) -> ModuleOp:
    if format_of(text) == "paddle-json":
        return import_program(read_json(text, name))
    dumps = read_dumps(text, name)
    if index is None and len(dumps) > 1:
        message = f"{name} holds {len(dumps)} programs; taking the first. Pick one by its index:"
        warnings.warn(f"{message}\n{describe_dumps(dumps)}", stacklevel=3)
    if not 0 <= (index or 0) < len(dumps):
        raise PirError(f"{name}: there is no program {index}; there are:\n{describe_dumps(dumps)}")
    return import_program(dumps[index or 0].block)


def describe_dumps(dumps: list[Dump]) -> str:
    return "\n".join(
        f"{index}: line {dump.line}, {len(dump.block.ops)} ops  {dump.title}".rstrip()
        for index, dump in enumerate(dumps)
    )


def _check_signature(module: ModuleOp) -> None:
    seen: set[tuple[bool, str]] = set()
    for op in module.ops:
        if isinstance(op, InputOp | OutputOp):
            if (key := (isinstance(op, InputOp), op.key.data)) in seen:
                raise error_at(op, f"the name {op.key.data!r} is given twice")
            seen.add(key)


def attach_weights(
    module: ModuleOp, file: PathLike, params: PathLike | None, *, required: bool
) -> None:
    declared = parameters_of(module)
    if params is None and declared and file != "-":
        program = Path(file)
        suffixes = _WEIGHT_SUFFIXES[:: -1 if program.suffix == ".mlir" else 1]
        beside = [committed(head_of(program), program.with_suffix(suffix)) for suffix in suffixes]
        params = next((path for path in beside if path.exists()), None)
        if params is None and required and persistent(declared):
            raise PirError(f"{file}: the weights are missing: there is no {beside[0]}")
    if params is not None:
        weights_of(module).update(read_weights(params, declared))

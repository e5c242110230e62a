"""Finds a program's files, and loads it with its weights."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.errors import PirError

from .files import (
    PathLike,
    committed,
    display_name,
    explaining,
    folder_lock,
    head_of,
    read_program_bytes,
)
from .limits import MAX_PROGRAM_BYTES
from .original import Text, parse, recall
from .outline import Parameter, persistent
from .program import Program
from .weight_files import read_weights, separate_file

TRAIN_SUFFIX = ".train.mlir"
"""`jit.save`'s program of train mode, which shares the weights of the others."""
_MEMORY = "<memory>"
_PROGRAM_SUFFIXES = (".mlir", ".json", ".pir", ".pdmodel")
_WEIGHT_SUFFIXES = (".pdiparams", ".safetensors", ".pdparams")
_OLD_PROGRAM_NAMES = ("__model__", "model")
_OLD_WEIGHT_NAMES = ("__params__", "params", "__variables__")
"""What a model's files were called before they had suffixes."""


def read_program(file: PathLike, index: int | None = None) -> tuple[Program, bool | None]:
    """The program without its weights, and whether it was saved with any, if that is known."""
    return _opened(Text(read_program_bytes(file), display_name(file), index))


def _opened(text: Text) -> tuple[Program, bool | None]:
    if (original := recall(text)) is not None:
        return Program.unchanged(original), original.has_weights
    module, has_weights, original = parse(text)
    return Program.unchanged(original, module) if original else Program(module), has_weights


def load_program(
    path: PathLike,
    params: PathLike | None = None,
    *,
    index: int | None = None,
    require_weights: bool = True,
) -> Program:
    """Read a program in our syntax, or in Paddle's text, JSON or protobuf.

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
            program.weights.update(find_weights(program.declared, file, params, required=required))
    return program


def load_program_from_memory(
    program: bytes, params: bytes | None = None, *, require_weights: bool = True
) -> Program:
    """As `load_program`, from the contents of the program's file and of its weights file."""
    if len(program) > MAX_PROGRAM_BYTES:
        raise PirError(f"{_MEMORY}: a program may be at most {MAX_PROGRAM_BYTES >> 20} MiB")
    loaded, has_weights = _opened(Text(bytes(program), _MEMORY))
    if params:
        loaded.weights.update(read_weights(_MEMORY, loaded.declared, memoryview(bytearray(params))))
    elif require_weights and has_weights and persistent(loaded.declared):
        raise PirError(f"{_MEMORY}: the weights are missing")
    return loaded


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
    programs = programs or [f for n in _OLD_PROGRAM_NAMES if (f := folder / n).is_file()][:1]
    weighted = [f for f in programs if any(f.with_suffix(s).exists() for s in _WEIGHT_SUFFIXES)]
    stems = {file.stem for file in weighted or programs}
    stems -= {stem for stem in stems if _is_saved_method(folder, stem)}
    if len(stems) != 1:
        found = ", ".join(file.name for file in programs)
        raise PirError(f"{folder}: " + (f"name one of {found}" if found else "holds no program"))
    matching = (file for file in programs if file.stem in stems)
    return min(matching, key=lambda file: (*_PROGRAM_SUFFIXES, "").index(file.suffix))


def _is_saved_method(folder: Path, stem: str) -> bool:
    """`jit.save` names the file of each further method in the program of `forward`."""
    prefix, _, method = stem.rpartition(".")
    forward = folder / f"{prefix}.mlir"
    return forward.is_file() and f".{method}.mlir".encode() in read_program_bytes(forward)


def _is_paddle_json(file: Path) -> bool:
    with open(file, "rb") as stream:
        head = stream.read(200).replace(b"\0", b"")
    return b'"base_code"' in head or b'"program"' in head or file.with_suffix(".pdiparams").exists()


def find_weights(
    declared: Mapping[str, Parameter], file: PathLike, params: PathLike | None, *, required: bool
) -> dict[str, Array]:
    """From `params`, or else from beside the program's file."""
    if params is None and declared and file != "-":
        program = Path(file)
        first = ".safetensors" if program.suffix == ".mlir" else ".pdiparams"
        suffixes = sorted(_WEIGHT_SUFFIXES, key=lambda suffix: suffix != first)
        beside = [committed(head_of(program), program.with_suffix(suffix)) for suffix in suffixes]
        if program.name.endswith(TRAIN_SUFFIX):
            head = program.with_name(f"{program.name.removesuffix(TRAIN_SUFFIX)}.json")
            beside.append(committed(head, head.with_suffix(".pdiparams")))
        if program.suffix in ("", ".pdmodel"):
            beside += map(program.with_name, _OLD_WEIGHT_NAMES)
        params = next((path for path in beside if path.exists()), None)
        if params is None and any(separate_file(program.parent, n) for n in persistent(declared)):
            params = program.parent
        if params is None and required and persistent(declared):
            raise PirError(f"{file}: the weights are missing: there is no {beside[0]}")
    return {} if params is None else read_weights(params, declared)

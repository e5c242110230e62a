"""Reads and writes files with care: clear errors, and atomic saves."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TypeAlias

import numpy as np

from xdsl_pir.ops.errors import PirError

from .limits import MAX_PROGRAM_BYTES
from .staging import Writer, lock, staged

PathLike: TypeAlias = "str | os.PathLike[str]"

_COMPANIONS = {".json": (".pdiparams", ".mlir", ".train.mlir"), ".mlir": (".safetensors",)}
"""What an earlier save of such a program may have written beside it."""


@contextmanager
def explaining(path: PathLike, action: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise PirError(f"{path}: cannot {action}: {error.strerror or error}") from None


def check_real_content(head: bytes, name: PathLike) -> None:
    if not head.strip():
        raise PirError(f"{name}: the file is empty")
    if head.startswith(b"version https://git-lfs"):
        raise PirError(f"{name}: this is a Git LFS pointer, not the file itself; run git lfs pull")


def display_name(file: PathLike) -> str:
    # A path need not be valid Unicode, but a location must.
    return "<stdin>" if file == "-" else str(file).encode(errors="replace").decode()


def read_program_bytes(path: PathLike) -> bytes:
    """`-` is standard input."""
    with explaining(path, "read"):
        if path == "-":
            data = sys.stdin.buffer.read(MAX_PROGRAM_BYTES + 1)
        elif (size := os.stat(path).st_size) > MAX_PROGRAM_BYTES:
            raise _too_large(path)
        else:
            with open(path, "rb") as stream:
                data = stream.read() if size else stream.read(MAX_PROGRAM_BYTES + 1)
    if len(data) > MAX_PROGRAM_BYTES:
        raise _too_large(path)
    return data


def _too_large(path: PathLike) -> PirError:
    return PirError(f"{path}: a program may be at most {MAX_PROGRAM_BYTES >> 20} MiB")


def decode_text(data: bytes, name: PathLike) -> str:
    """Text in any Unicode encoding, with `\\n` line ends."""
    encoding = json.detect_encoding(data)  # By the byte order mark, or by where zero bytes stand.
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise PirError(f"{name}:{line}: not {encoding} text (byte {error.start})") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_whole(path: PathLike) -> memoryview:
    """The file's bytes, in memory of their own.

    A mapping would follow later writes to the file, kill the process if the file were truncated,
    and on Windows keep it from being replaced.
    """
    with explaining(path, "read"), open(path, "rb") as stream:
        before = os.fstat(stream.fileno())
        try:
            data = np.empty(before.st_size, np.uint8).data  # A bytearray would be zeroed first.
        except MemoryError:
            raise PirError(f"{path}: its {before.st_size} bytes do not fit in memory") from None
        size, after = stream.readinto(data), os.fstat(stream.fileno())
    if not size == before.st_size == after.st_size or before.st_mtime_ns != after.st_mtime_ns:
        raise PirError(f"{path}: the file changed while it was read")
    check_real_content(bytes(data[:64]) + b"." * (size >= 64), path)
    return data


def write_atomically(path: PathLike, write: Writer) -> None:
    """`-` is standard output."""
    with explaining(path, "write"):
        if str(path) == "-":
            sys.stdout.flush()
            write(sys.stdout.buffer)
            return
        if os.path.exists(path) and not os.path.isfile(path):
            # A pipe or a device cannot be replaced, only written to.
            with open(path, "wb") as stream:
                write(stream)
            return
        target = Path(os.path.realpath(path))
        with staged(target, write) as temporary:
            os.replace(temporary, target)


@contextmanager
def folder_lock(folder: Path, *, exclusive: bool) -> Iterator[None]:
    """Keeps savers of a pair of files from meeting each other or a reader, where the OS can."""
    descriptor = None
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        lock(descriptor, exclusive=exclusive)
    try:
        yield
    finally:
        if descriptor is not None:
            os.close(descriptor)


def _pending(program: Path) -> Path:
    return program.with_name(f".{program.name}.pending")


def _previous(companion: Path) -> Path:
    return companion.with_name(f".{companion.name}.previous")


def committed(program: Path, companion: Path) -> Path:
    """Where a file that belongs to `program` is: aside, if a save was killed half-way."""
    is_aside = _pending(program).exists() and _previous(companion).exists()
    return _previous(companion) if is_aside else companion


def head_of(program: Path) -> Path:
    """The file whose rename commits this program's save: `jit.save` ends with Paddle's JSON."""
    sibling = program.with_suffix(".json")
    return sibling if _pending(sibling).exists() and not _pending(program).exists() else program


def _settle(program: Path, companions: Iterable[Path] = ()) -> None:
    """Undo a save of the program that did not commit, and drop what one that did has set aside."""
    usual = map(program.with_suffix, _COMPANIONS.get(program.suffix, ()))
    for companion in {*companions, *usual}:
        if (aside := committed(program, companion)) != companion:
            os.replace(aside, companion)
        _previous(companion).unlink(missing_ok=True)
    _pending(program).unlink(missing_ok=True)


def write_together(program: Path, write: Writer, companions: Mapping[Path, Writer]) -> None:
    """Replace a program and the files that belong to it, such as its weights, as one.

    Several renames cannot be one step, so the old companions wait aside until the program's
    rename, which commits the save. Until then `committed` leads readers to them.
    """
    with explaining(program, "write"), ExitStack() as files:
        if is_stream := str(program) == "-" or (program.exists() and not program.is_file()):
            if companions:
                raise PirError(f"{program}: the weights go beside the program, so name a file")
        elif program in companions:
            raise PirError(f"{program}: this is the name of the weights; give the program's")
        if not companions:
            if not is_stream:
                with folder_lock(program.parent, exclusive=True):
                    _settle(head_of(program))
            write_atomically(program, write)
            return
        new = {
            path: files.enter_context(staged(path, writer))
            for path, writer in {program: write, **companions}.items()
        }
        with folder_lock(program.parent, exclusive=True):
            _settle(head_of(program))
            _settle(program, companions)
            try:
                os.replace(new[program], _pending(program))
                for companion in companions:
                    if companion.is_file():
                        os.replace(companion, _previous(companion))
                    os.replace(new[companion], companion)
                os.replace(_pending(program), program)
            finally:
                _settle(program, companions)

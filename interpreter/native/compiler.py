"""From LLVM IR to machine code in this process, by way of a cache on disk."""

import contextlib
import ctypes
import hashlib
import os
from collections.abc import Iterable
from functools import cache
from itertools import count
from pathlib import Path
from typing import Protocol, TypeVar

import llvmlite
import llvmlite.binding as llvm
import numpy as np

from xdsl_pir.formats.files import write_atomically
from xdsl_pir.ops.errors import PirError
from xdsl_pir.passes.native.codegen.code import Module
from xdsl_pir.passes.native.codegen.machine import Machine
from xdsl_pir.passes.native.codegen.objects import in_llvm, object_code

_CACHE_VERSION = 2
"""Covers the file's layout and LLVM's options. All else that shapes the code is in the IR."""
_MOST_CACHED_BYTES = 256 << 20
_DIGEST_BYTES = 32

ARRAY_TYPE = "numpy_ndarray"
"""A symbol whose address is that of the class."""

_HAS_JIT_LINK = os.name != "nt"
"""JITLink keeps an object's code and constants in one mapping. LLVM's older linker, the only one on
Windows, maps them apart, and aborts the process if a 32-bit reference cannot reach. So there the
code has 64-bit addresses."""

_T = TypeVar("_T")

_library_numbers = count()


class Library(Protocol):
    """Gives the address of each export. The code lives as long as this object."""

    def __getitem__(self, symbol: str, /) -> int: ...


def load(module: Module, exports: Iterable[str]) -> Library:
    return in_llvm(lambda: _link(_image_of(module), module.declared, exports))


def _image_of(module: Module) -> bytes:
    text, machine = str(module), module.machine
    key = hashlib.sha256(repr((_CACHE_VERSION, llvmlite.__version__, machine, text)).encode())
    if (image := _read_cached(key.hexdigest())) is None:
        image = object_code(text, _target(machine))
        _write_cached(key.hexdigest(), image)
    return image


def _link(image: bytes, imports: Iterable[str], exports: Iterable[str]) -> Library:
    builder = llvm.JITLibraryBuilder().add_object_img(image).add_current_process()
    for name in imports:
        if name == ARRAY_TYPE:
            builder.import_symbol(name, id(np.ndarray))
        elif name.startswith("Py"):
            address = ctypes.cast(getattr(ctypes.pythonapi, name), ctypes.c_void_p).value
            builder.import_symbol(name, address)
    for name in exports:
        builder.export_symbol(name)
    return builder.link(_jit(), f"library{next(_library_numbers)}")


@cache
def _initialize() -> None:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()


@cache
def _jit() -> llvm.LLJIT:
    _initialize()
    return keep_for_ever(llvm.create_lljit_compiler(use_jit_link=_HAS_JIT_LINK))


def keep_for_ever(thing: _T) -> _T:
    """For what other threads may still use while Python shuts down."""
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(thing))
    return thing


@cache
def _target(machine: Machine) -> llvm.TargetMachine:
    _initialize()
    reloc, codemodel = ("pic", "small") if _HAS_JIT_LINK else ("default", "jitdefault")
    return llvm.Target.from_triple(machine.triple).create_target_machine(
        machine.cpu, machine.features, opt=2, reloc=reloc, codemodel=codemodel, jit=True
    )


def _cache_folder() -> Path | None:
    """None if the cache is off, or if another user could put code into it."""
    if (chosen := os.environ.get("XDSL_PIR_CACHE")) is None:
        home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
        chosen = os.path.join(home, "xdsl-pir")
    if not chosen:
        return None
    with contextlib.suppress(OSError):
        os.makedirs(chosen, mode=0o700, exist_ok=True)
        if _is_ours_alone(os.stat(chosen)):
            return Path(chosen)
    return None


def _is_ours_alone(status: os.stat_result) -> bool:
    if not hasattr(os, "getuid"):
        return True
    return status.st_uid in (os.getuid(), 0) and not status.st_mode & 0o022


def _digest(key: str, image: bytes) -> bytes:
    return hashlib.sha256(key.encode() + image).digest()


def _read_cached(key: str) -> bytes | None:
    if (folder := _cache_folder()) is None:
        return None
    try:
        stored = (folder / f"{key}.code").read_bytes()
    except OSError:
        return None
    image = stored[_DIGEST_BYTES:]
    return image if stored[:_DIGEST_BYTES] == _digest(key, image) else None


def _write_cached(key: str, image: bytes) -> None:
    if (folder := _cache_folder()) is None:
        return
    with contextlib.suppress(OSError, PirError):
        stored = _digest(key, image) + image
        write_atomically(folder / f"{key}.code", lambda stream: stream.write(stored))
        if key.startswith("0"):  # One write in sixteen pays for the listing.
            _drop_oldest(folder)


def _drop_oldest(folder: Path) -> None:
    files = [(path.stat(), path) for path in folder.glob("?" * 2 * _DIGEST_BYTES + ".code")]
    total = 0
    for status, path in sorted(files, key=lambda pair: -pair[0].st_mtime):
        if (total := total + status.st_size) > _MOST_CACHED_BYTES:
            path.unlink()

"""Compiles the library, links it if it is to be shared, and saves it together with its header."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path
from typing import BinaryIO

import llvmlite.binding as llvm
from xdsl.dialects.builtin import ModuleOp

from xdsl_pir.dialects.collector import collector_paused
from xdsl_pir.ops.errors import PirError
from xdsl_pir.passes.lowering.options import ExportOptions
from xdsl_pir.passes.native.codegen.code import Module
from xdsl_pir.passes.native.codegen.machine import Machine, host
from xdsl_pir.passes.native.codegen.objects import in_llvm, object_code

from ..files import explaining, write_together
from ..staging import Writer
from .header import OPENING, header_of
from .plan import plan_of
from .processors import machine_for
from .runtime import define_library

_FILE_NAME = re.compile(r"(.+)\.(o|so)(?:(?<=so)(?:\.\d+)+)?", re.DOTALL | re.IGNORECASE)
_IDENTIFIER = re.compile(r"[A-Za-z][A-Za-z0-9_]*")


@collector_paused()
def save_c_library(module: ModuleOp, path: Path, options: ExportOptions) -> None:
    # What can be refused at once is, for compiling takes seconds.
    if not (parts := _FILE_NAME.fullmatch(path.name)) or (path.exists() and not path.is_file()):
        raise PirError(f"{path}: a C library is a file NAME.so or NAME.o, with NAME.h beside it")
    if options.max_trips is not None:
        raise PirError(f"{path}: a C library takes no bound on trips, for its stacks grow")
    stem, is_shared = parts[1], parts[2].lower() == "so"
    _check_replaceable(header_file := path.with_name(f"{stem}.h"))
    prefix = _prefix_of(stem) if options.prefix is None else options.prefix
    if not _IDENTIFIER.fullmatch(prefix):
        raise PirError(f"a prefix is a letter and then letters, digits or _, not {prefix!r}")
    cpu, machine = machine_for(options.cpu or "native")
    linker = _linker_for(machine, path) if is_shared else None

    plan, code = plan_of(module, options, machine), Module(machine)
    data = define_library(code, plan, prefix, cpu)
    image = in_llvm(lambda: object_code(str(code), _target(machine)))
    write: Writer = partial(data.write_object, image=image)
    if linker is not None:
        write = partial(_write_linked, linker, write, path)
    header = header_of(plan, prefix, cpu).encode()
    write_together(path, write, {header_file: lambda stream: stream.write(header)})


def _check_replaceable(header: Path) -> None:
    """The user did not name this file, and may have written it."""
    with explaining(header, "read"):
        if header.is_file() and not header.read_bytes().startswith(OPENING.encode()):
            raise PirError(
                f"{header}: the library's header would replace this file, which xdsl-pir did not "
                "write; move it, or give the library another name"
            )


def _prefix_of(stem: str) -> str:
    name = re.sub(r"[^A-Za-z0-9]+", "_", stem).strip("_")
    return name if _IDENTIFIER.fullmatch(name) else f"model_{name}".rstrip("_")


def _target(machine: Machine) -> llvm.TargetMachine:
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    llvm.initialize_native_asmparser()
    try:
        target = llvm.Target.from_triple(machine.triple)
    except RuntimeError:
        raise PirError(f"this build of llvmlite cannot compile for {machine.triple}") from None
    return target.create_target_machine(
        machine.cpu, machine.features, opt=2, reloc="pic", codemodel="small"
    )


def _linker_for(machine: Machine, path: Path) -> list[str]:
    """A C compiler, which knows where the system's libraries are."""
    family = machine.triple.partition("-")[0]
    is_own = host().triple.startswith(family) and "linux" in host().triple
    usual = ["cc", "gcc", "clang"] if is_own else [f"{family}-linux-gnu-gcc"]
    try:
        chosen = shlex.split(os.environ.get("CC", ""))
    except ValueError as error:
        raise PirError(f"CC is no command: {error}") from None
    commands = [chosen] if chosen else [[name] for name in usual]
    for command in commands:
        if shutil.which(command[0]):
            return command
    raise PirError(
        f"{path}: linking needs a C compiler, and found no {' or '.join(c[0] for c in commands)}; "
        "name one in CC, or write an object file (.o), which needs none"
    )


def _write_linked(linker: list[str], write_object: Writer, path: Path, stream: BinaryIO) -> None:
    with tempfile.TemporaryDirectory() as folder:
        source, linked = Path(folder, "library.o"), Path(folder, "library.so")
        with open(source, "wb") as file:
            write_object(file)
        flags = ["-shared", "-Wl,-z,defs", "-o", linked, source, "-lm", "-pthread"]
        done = subprocess.run([*linker, *flags], capture_output=True, text=True, errors="replace")
        if done.returncode or not linked.exists():
            said = done.stderr.strip().replace(f"{folder}/", "") or f"status {done.returncode}"
            raise PirError(f"{path}: {linker[0]} could not link it: {said}")
        with open(linked, "rb") as file:
            shutil.copyfileobj(file, stream)

"""From LLVM IR to machine code in this process, by way of a cache on disk."""

import ctypes
import os
from collections.abc import Iterable
from functools import cache
from itertools import count
from typing import Protocol, TypeVar

import llvmlite
import llvmlite.binding as llvm
import numpy as np

from xdsl_pir.formats import cache as disk
from xdsl_pir.passes.native.codegen.code import Module
from xdsl_pir.passes.native.codegen.machine import Machine
from xdsl_pir.passes.native.codegen.objects import in_llvm, object_code

from .variant import ObjectCode

_CACHE_VERSION = 2
"""Covers the file's layout and LLVM's options. All else that shapes the code is in the IR."""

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
    return link(assemble(module, exports))


def assemble(module: Module, exports: Iterable[str]) -> ObjectCode:
    text, machine = str(module), module.machine
    key = disk.key_of("code", _CACHE_VERSION, llvmlite.__version__, machine, text)
    if (image := disk.read(key)) is None:
        disk.write(key, image := in_llvm(lambda: object_code(text, _target(machine))))
    return ObjectCode(image, list(module.declared), list(exports))


def link(code: ObjectCode) -> Library:
    return in_llvm(lambda: _link(*code))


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

"""A library's read-only data: weights, names and shapes.

They do not pass through LLVM, whose text would take three bytes for each and be copied several
times. The IR only reserves a section, and the data are then appended to the object file.
"""

import struct
from typing import BinaryIO

import numpy as np

from xdsl_pir.ops.buffers import ALIGNMENT
from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.errors import PirError
from xdsl_pir.passes.native.buffers import aligned
from xdsl_pir.passes.native.codegen.code import Module

_SECTION = b".lrodata"
"""On x86-64 linkers put this one apart, so that it stands in the way of no 32-bit reference."""
_MOST_ON_ARM = 1920 << 20
"""There such references cross it, and it must share their 2 GiB with the code."""

# Of a 64-bit ELF file: where the table of sections is told, and the start of one of its rows.
_TABLE_AT, _TABLE = 0x28, struct.Struct("<Q10xHHH")
_ROW = struct.Struct("<IIQQQQ")
_LARGE_ON_X86 = 0x10000000


class Data:
    def __init__(self, module: Module) -> None:
        self._module, self._arrays, self._size = module, list[tuple[int, Array]](), 0
        where = f'section "{_SECTION.decode()}", align {ALIGNMENT}'
        self._symbol = module.define_constant(f"i8 1, {where}")

    def address_of(self, array: Array) -> str:
        """Adds the array. The result is a constant of LLVM's."""
        start = aligned(self._size)
        self._arrays.append((start, array))
        self._size = start + array.nbytes
        if self._size > _MOST_ON_ARM and not self._module.machine.is_x86:
            raise PirError(
                f"a C library for aarch64 holds at most {_MOST_ON_ARM >> 20} MiB of data"
            )
        return f"ptr getelementptr (i8, ptr @{self._symbol}, i64 {start})"

    def string(self, text: str) -> str:
        return self.address_of(np.frombuffer(encoded(text) + b"\0", np.uint8))

    def write_object(self, stream: BinaryIO, image: bytes) -> None:
        """Write LLVM's object file, with the section's row pointing at the data behind it."""
        head = bytearray(image.ljust(aligned(len(image)), b"\0"))
        table, row_bytes, count, names_row = _TABLE.unpack_from(head, _TABLE_AT)
        names = _ROW.unpack_from(head, table + names_row * row_bytes)[4]
        for row in range(table, table + count * row_bytes, row_bytes):
            name, kind, flags, address, _, _ = _ROW.unpack_from(head, row)
            if head.startswith(_SECTION + b"\0", names + name):
                flags |= _LARGE_ON_X86 * self._module.machine.is_x86
                _ROW.pack_into(head, row, name, kind, flags, address, len(head), self._size)
        stream.write(head)
        end = 0
        for start, array in self._arrays:
            stream.write(bytes(start - end))
            stream.write(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)
            end = start + array.nbytes


def encoded(text: str) -> bytes:
    """UTF-8, also of a name that is no valid Unicode."""
    return text.encode(errors="surrogatepass")

"""Paddle's weights file: tensors back to back, in the sorted order of names that it lacks."""

from __future__ import annotations

import math
import struct
from collections.abc import Mapping, Sequence
from typing import BinaryIO

import numpy as np

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.errors import PirError

from ..limits import MAX_RANK

DTYPES = {
    0: dtypes.bool_,
    1: dtypes.int16,
    2: dtypes.int32,
    3: dtypes.int64,
    4: dtypes.float16,
    5: dtypes.float32,
    6: dtypes.float64,
    20: dtypes.uint8,
    21: dtypes.int8,
    22: dtypes.bfloat16,
    23: dtypes.complex64,
    24: dtypes.complex128,
}
_CODES = {dtype: code for code, dtype in DTYPES.items()}
_DTYPE_FIELD, _DIM_FIELD = 0x08, 0x10
_LONGEST_DESCRIPTION = 11 * (MAX_RANK + 1)


class _DamagedError(Exception):
    pass


class _Cursor:
    def __init__(self, data: memoryview) -> None:
        self.data, self.position = data, 0

    def take(self, size: int) -> memoryview:
        if size > (left := len(self.data) - self.position):
            raise _DamagedError(f"needs {size} bytes where {left} are left; is the file truncated?")
        self.position += size
        return self.data[self.position - size : self.position]

    def take_aligned(self, size: int, alignment: int) -> memoryview:
        """Moves the bytes back over some that were read, which saves a second copy of them all."""
        start = self.position - self.position % alignment
        taken, moved = self.take(size), self.data[start : start + size]
        if start + size != self.position:
            moved[:] = taken
        return moved.toreadonly()

    def unpack(self, layout: str) -> tuple[int, ...]:
        return struct.unpack(layout, self.take(struct.calcsize(layout)))

    def varint(self) -> int:
        number = shift = 0
        while (byte := self.take(1)[0]) & 0x80:
            number, shift = number | (byte & 0x7F) << shift, shift + 7
        return number | byte << shift


def read_pdiparams(data: memoryview, names: Sequence[str], file: str) -> dict[str, Array]:
    """Views of `data`, which is rearranged, for the persistable parameters `names`."""
    cursor, weights = _Cursor(data), {}
    for index, name in enumerate(sorted(names)):
        if cursor.position == len(data):
            raise PirError(
                f"{file}: holds {index} tensors, but the program has {len(names)} parameters; "
                "is the file truncated, or another model's?"
            )
        try:
            weights[name] = _read_tensor(cursor)
        except _DamagedError as error:
            raise PirError(f"{file}: byte {cursor.position}: the tensor {name!r} {error}") from None
    if cursor.position != len(data):
        raise PirError(
            f"{file}: {len(data) - cursor.position} bytes follow the program's {len(names)} "
            "parameters; is the file another model's?"
        )
    return weights


def _read_tensor(cursor: _Cursor) -> Array:
    not_a_tensor = _DamagedError("has no valid header; is this a .pdiparams file?")
    version, levels = cursor.unpack("<IQ")
    if version != 0 or levels > MAX_RANK:
        raise not_a_tensor
    for _ in range(levels):
        cursor.take(*cursor.unpack("<Q"))
    version, size = cursor.unpack("<Ii")
    if version != 0 or not 0 < size <= _LONGEST_DESCRIPTION:
        raise not_a_tensor
    description, dtype, dims = _Cursor(cursor.take(size)), None, []
    while description.position < size:
        field, number = description.varint(), description.varint()
        if field == _DTYPE_FIELD:
            dtype = DTYPES.get(number)
        elif field == _DIM_FIELD and number < 2**48:
            dims.append(number)
        else:
            raise not_a_tensor
    if dtype is None or len(dims) > MAX_RANK or math.prod(filter(None, dims)) >= 2**56:
        raise not_a_tensor
    elements = cursor.take_aligned(math.prod(dims) * dtype.itemsize, dtype.alignment)
    return np.frombuffer(elements, dtype).reshape(dims)


def write_pdiparams(stream: BinaryIO, weights: Mapping[str, Array]) -> None:
    for _, array in sorted(weights.items()):
        description = bytes([_DTYPE_FIELD]) + _varint(_CODES[array.dtype])
        description += b"".join(bytes([_DIM_FIELD]) + _varint(size) for size in array.shape)
        stream.write(struct.pack("<IQIi", 0, 0, 0, len(description)) + description)
        stream.write(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)


def _varint(number: int) -> bytes:
    encoded = bytearray()
    while number >= 0x80:
        encoded.append(number & 0x7F | 0x80)
        number >>= 7
    return bytes([*encoded, number])

"""The safetensors format. The library would copy what it reads, where these arrays are views."""

from __future__ import annotations

import json
import math
import struct
from collections.abc import Mapping
from typing import Any, BinaryIO

import numpy as np

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.errors import PirError

_DTYPES = {
    "BOOL": dtypes.bool_,
    "BF16": dtypes.bfloat16,
    "C64": dtypes.complex64,
    **{f"{d.kind.upper()}{8 * d.itemsize}": d for d in dtypes.ALL if d.kind in "uif"},
}
_TAGS = {dtype: tag for tag, dtype in _DTYPES.items()}
_METADATA = "__metadata__"
_COMPLEX128 = "complex128"
"""The format has no such dtype: this metadata key lists the tensors stored as pairs of F64."""
_LARGEST_HEADER = 100_000_000


def is_safetensors(data: memoryview) -> bool:
    return data[8:9] == b"{"


def read_safetensors(data: memoryview, file: str) -> dict[str, Array]:
    (size,) = struct.unpack("<Q", data[:8])
    if size > min(len(data) - 8, _LARGEST_HEADER):
        raise PirError(f"{file}: the header's {size} bytes exceed the file; is it truncated?")
    try:
        header = json.loads(bytes(data[8 : 8 + size]))
        pairs = json.loads((header.pop(_METADATA, None) or {}).get(_COMPLEX128, "[]"))
        body = data[8 + size :]
        weights = {
            name: _tensor(body, entry, f"{file}: {name!r}") for name, entry in header.items()
        }
        for name in pairs:
            weights[name] = weights[name].view(dtypes.complex128)[..., 0]
    except (
        ValueError,
        KeyError,
        TypeError,
        AttributeError,
        RecursionError,
        OverflowError,
    ) as error:
        raise PirError(f"{file}: the safetensors header is damaged ({error})") from None
    return weights


def _tensor(body: memoryview, entry: Any, where: str) -> Array:
    if entry["dtype"] not in _DTYPES:
        raise PirError(f"{where} has the unsupported dtype {entry['dtype']}")
    dtype, shape, (start, end) = _DTYPES[entry["dtype"]], entry["shape"], entry["data_offsets"]
    if not all(type(number) is int and number >= 0 for number in (*shape, start, end)):
        raise PirError(f"{where} has a shape or offsets that are no sizes")
    if end > len(body):
        raise PirError(f"{where} ends {end - len(body)} bytes past the file; is it truncated?")
    if end - start != math.prod(shape) * dtype.itemsize:
        raise PirError(f"{where} has {end - start} bytes, which is not the size of {shape}")
    return np.frombuffer(body[start:end], dtype).reshape(shape)


def write_safetensors(stream: BinaryIO, weights: Mapping[str, Array]) -> None:
    if _METADATA in weights:
        raise PirError(f"safetensors cannot hold a tensor named {_METADATA!r}")
    pairs = [name for name, array in weights.items() if array.dtype == dtypes.complex128]
    stored = {**weights, **{name: weights[name][..., None].view(np.float64) for name in pairs}}
    # Widest elements first keeps every tensor aligned.
    ordered = sorted(stored.items(), key=lambda pair: (-pair[1].itemsize, pair[0]))
    header: dict[str, Any] = {_METADATA: {_COMPLEX128: json.dumps(pairs)}} if pairs else {}
    offset = 0
    for name, array in ordered:
        span = [offset, offset := offset + array.nbytes]
        header[name] = {"dtype": _TAGS[array.dtype], "shape": array.shape, "data_offsets": span}
    text = json.dumps(header, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 8)
    if len(text) > _LARGEST_HEADER:
        raise PirError(f"safetensors cannot hold names and shapes of {len(text)} bytes in all")
    stream.write(struct.pack("<Q", len(text)) + text)
    for _, array in ordered:
        stream.write(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)

"""The safetensors format. The library would copy what it reads, where these arrays are views."""

from __future__ import annotations

import json
import math
import struct
from collections.abc import Mapping
from typing import Any, BinaryIO

import ml_dtypes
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
_FOREIGN_DTYPES = {
    **{f"U{bits}": np.dtype(f"uint{bits}") for bits in (16, 32, 64)},
    "F8_E4M3": np.dtype(ml_dtypes.float8_e4m3fn),
    "F8_E5M2": np.dtype(ml_dtypes.float8_e5m2),
    "F8_E8M0": np.dtype(ml_dtypes.float8_e8m0fnu),
    "F8_E4M3FNUZ": np.dtype(ml_dtypes.float8_e4m3fnuz),
    "F8_E5M2FNUZ": np.dtype(ml_dtypes.float8_e5m2fnuz),
}
"""No tensor of ours has these, but a file may hold them beside those that are wanted."""
_PACKED_TAGS = ("F4", "F6_E2M3", "F6_E3M2")
"""Elements of less than a byte. Such a tensor reads as its plain bytes, which fit no parameter."""
_METADATA = "__metadata__"
_COMPLEX128 = "complex128"
"""The format has no such dtype: this metadata key lists the tensors stored as pairs of F64."""
_LARGEST_HEADER = 100_000_000


def is_safetensors(data: memoryview) -> bool:
    """Its first bytes are a length, which may look like the start of any other format."""
    return bytes(data[8:72]).lstrip()[:1] == b"{" and not any(data[4:8])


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
    tag, shape, (start, end) = entry["dtype"], entry["shape"], entry["data_offsets"]
    if tag in _PACKED_TAGS:
        dtype, shape = np.dtype("V1"), [end - start]
    elif (dtype := _DTYPES.get(tag, _FOREIGN_DTYPES.get(tag))) is None:
        raise PirError(f"{where} has the unsupported dtype {tag}")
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

"""Plain data as JSON, followed by the raw bytes of its arrays. Reading it runs no code from it.

Lists, strings and finite numbers are JSON's own. Anything else is an object of one pair, whose key
says what it is: `{"tuple": [1, 2]}`. A record goes by its class's name, and the caller lists the
classes that there may be.
"""

import json
import math
import struct
from collections.abc import Callable, Iterable
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import Array

_LENGTH = struct.Struct("<Q")


class NotPlainError(TypeError):
    pass


def encode(data: object, records: Iterable[type]) -> bytes:
    known, blobs = set(records), list[bytes]()

    def blob(content: bytes) -> int:
        blobs.append(content)
        return len(blobs) - 1

    def as_json(x: Any) -> Any:
        kind = type(x)
        if x is None or kind in (bool, int, str) or (kind is float and math.isfinite(x)):
            return x
        if kind is list:
            return [*map(as_json, x)]
        if kind is tuple:
            return {"tuple": [*map(as_json, x)]}
        if kind is dict:
            return {"dict": [[*map(as_json, pair)] for pair in x.items()]}
        if kind in known:
            items = (getattr(x, each.name) for each in fields(x)) if is_dataclass(x) else x
            return {kind.__name__: [*map(as_json, items)]}
        if kind is bytes:
            return {"bytes": [blob(x)]}
        if kind is float or kind is complex:  # By their bits, as a NaN has a sign.
            return {"number": [as_json(np.array(x))]}
        if kind is np.ndarray:
            # A broadcast array stays as small as it is.
            held = x[(*(slice(None if stride else 1) for stride in x.strides), ...)]
            return {"array": [blob(held.tobytes()), as_json(x.dtype), held.shape, x.shape]}
        if isinstance(x, np.dtype) and x in dtypes.ALL:
            return {"dtype": [x.name]}
        raise NotPlainError(f"a {kind.__name__} is no plain data")

    tree = json.dumps(as_json(data), separators=(",", ":"))
    parts = [tree.encode(), *blobs]
    return b"".join(piece for part in parts for piece in (_LENGTH.pack(len(part)), part))


def decode(stored: bytes, records: Iterable[type]) -> Any:
    """Arrays are read-only. What `encode` did not write raises a `ValueError`."""
    parts: list[bytes] = []

    def array(blob: int, dtype: dtypes.DType, held: list[int], shape: list[int]) -> Array:
        if dtype not in dtypes.ALL:
            raise ValueError("unknown dtype")
        return np.broadcast_to(np.frombuffer(parts[blob + 1], dtype).reshape(held), shape)

    makers: dict[str, Callable[..., Any]] = {
        "tuple": lambda *items: items,
        "dict": lambda *pairs: dict(pairs),
        "bytes": lambda blob: parts[blob + 1],
        "number": np.ndarray.item,
        "dtype": dtypes.named,
        "array": array,
        **{record.__name__: record for record in records},
    }

    def made(pairs: list[tuple[str, Any]]) -> Any:
        ((kind, items),) = pairs
        return makers[kind](*items)

    try:
        end = 0
        while end < len(stored):
            start = end + _LENGTH.size
            end = start + _LENGTH.unpack_from(stored, end)[0]
            parts.append(stored[start:end])
        return json.loads(parts[0], object_pairs_hook=made)
    except (LookupError, TypeError, RecursionError, OverflowError, struct.error) as error:
        raise ValueError(f"this is not plain data: {error!r}") from None

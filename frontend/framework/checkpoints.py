"""`save` and `load`."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any, BinaryIO

from xdsl_pir.formats.checkpoint import Stored, read_checkpoint, write_checkpoint
from xdsl_pir.formats.files import PathLike, explaining, read_whole, write_atomically
from xdsl_pir.ops.errors import OpError, PirError

from ..core import nest
from ..core.sizes import Count
from ..core.state import refuse_if_recording
from ..core.tensor import Tensor, wrap


def _stored(tensor: Tensor) -> Stored:
    if tensor._data is None:
        refuse_if_recording("save()", "return the tensor, and save it outside")
        raise OpError(f"{tensor.name} is a value of a static program, and holds no data")
    return Stored(tensor._data, tensor.name)


def _tensor(stored: Stored) -> Tensor:
    tensor = wrap(stored.array)
    if stored.name:
        tensor.name = stored.name
    return tensor


def save(obj: Any, path: PathLike | BinaryIO, protocol: int = 4) -> None:
    """Write tensors, arrays, numbers and text, in lists, tuples and dicts. Paddle can read it."""
    if protocol not in (2, 3, 4):
        raise OpError(f"the protocol must be 2, 3 or 4, not {protocol!r}")
    try:
        _write(nest.map_leaves(nest.map_leaves(obj, Count, int), Tensor, _stored), path, protocol)
    except RecursionError:
        raise PirError("cannot save containers that hold themselves, or nest so deeply") from None


def _write(content: Any, path: PathLike | BinaryIO, protocol: int) -> None:
    if not isinstance(path, str | os.PathLike):
        return write_checkpoint(content, path, protocol)
    with explaining(path, "write"):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, lambda stream: write_checkpoint(content, stream, protocol))


def load(
    path: PathLike | BinaryIO, *, return_numpy: bool = False, safetensors: bool = False
) -> Any:
    """Read what `save`, or Paddle's, wrote. No code from the file runs.

    A safetensors file is told by its content, whatever `safetensors` says.
    """
    convert = (lambda stored: stored.array) if return_numpy else _tensor
    if isinstance(path, str | os.PathLike):
        return read_checkpoint(bytes(read_whole(path)), str(path), convert)
    return read_checkpoint(path.read(), "the stream", convert)

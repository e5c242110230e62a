"""numpy's `.npz` and `.npy` files, read with their declared sizes checked and pickles refused."""

from __future__ import annotations

import math
import zipfile
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import IO, BinaryIO

import numpy as np
from numpy.lib import format as npy

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.errors import PirError

from .files import PathLike, check_real_content, explaining, write_atomically

_BEST_DEFLATE_RATIO = 1100
_RAW_BFLOAT16 = np.dtype("V2")
"""What numpy stores for a dtype that it does not know."""


@contextmanager
def _opened(path: PathLike, kind: str) -> Iterator[tuple[BinaryIO, int]]:
    with explaining(path, "read"), open(path, "rb") as stream:
        check_real_content(stream.read(64), path)
        size = stream.seek(0, 2)
        stream.seek(0)
        try:
            yield stream, size
        except PirError:
            raise
        except Exception as error:  # zipfile, zlib and numpy's header parser each have their own.
            raise PirError(f"{path}: not a whole {kind} file ({error})") from None


def read_npz(path: PathLike, wanted: Collection[str]) -> dict[str, Array]:
    """Those of the `wanted` arrays that the file has. The others are never looked at."""
    arrays: dict[str, Array] = {}
    with _opened(path, ".npz") as (stream, size), zipfile.ZipFile(stream) as archive:
        for member in archive.infolist():
            if (name := member.filename.removesuffix(".npy")) in wanted:
                with archive.open(member) as content:
                    limit = min(member.file_size, size * _BEST_DEFLATE_RATIO)
                    arrays[name] = _read_array(content, limit, f"{path}: {name!r}")
    return arrays


def read_npy(path: PathLike) -> Array:
    with _opened(path, ".npy") as (stream, size):
        return _read_array(stream, size, str(path))


def _read_array(stream: IO[bytes], limit: int, where: str) -> Array:
    read_header = npy.read_array_header_1_0
    if npy.read_magic(stream) != (1, 0):
        read_header = npy.read_array_header_2_0
    shape, _, dtype = read_header(stream)
    if dtype.hasobject:
        raise PirError(f"{where} holds pickled objects, which are never loaded")
    if math.prod(shape) * dtype.itemsize > limit:
        raise PirError(f"{where} declares shape {list(shape)}, which is more than the file holds")
    stream.seek(0)
    array = npy.read_array(stream, allow_pickle=False)
    if array.dtype == _RAW_BFLOAT16:
        return array.view(dtypes.bfloat16)
    return array.astype(array.dtype.newbyteorder("="), copy=False)


def write_npz(path: PathLike, arrays: Mapping[str, Array]) -> None:
    def write(stream: BinaryIO) -> None:
        with zipfile.ZipFile(stream, "w") as archive:
            for name, array in arrays.items():
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    npy.write_array(member, array, allow_pickle=False)

    write_atomically(path, write)

"""numpy's `.npz` and `.npy` files, read with their declared sizes checked and pickles refused."""

from __future__ import annotations

import math
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import IO, BinaryIO

import numpy as np
from numpy.lib import format as npy

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.errors import PirError
from xdsl_pir.ops.meta import Meta, TensorMeta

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


def read_npz(path: PathLike, wanted: Mapping[str, Meta]) -> dict[str, Array]:
    """Those of the `wanted` arrays that the file has. The others are never looked at.

    A small archive can unpack to gigabytes, so no array is read that its type has no room for.
    """
    arrays: dict[str, Array] = {}
    with _opened(path, ".npz") as (stream, size), zipfile.ZipFile(stream) as archive:
        for member in archive.infolist():
            if (name := member.filename.removesuffix(".npy")) in wanted:
                with archive.open(member) as content:
                    limit = min(member.file_size, size * _BEST_DEFLATE_RATIO)
                    arrays[name] = _read_array(content, limit, f"{path}: {name!r}", wanted[name])
    return arrays


def names_in_npz(path: PathLike) -> list[str]:
    with _opened(path, ".npz") as (stream, _), zipfile.ZipFile(stream) as archive:
        return [name.removesuffix(".npy") for name in archive.namelist()]


def read_npy(path: PathLike) -> Array:
    with _opened(path, ".npy") as (stream, size):
        return _read_array(stream, size, str(path))


def _read_array(stream: IO[bytes], limit: int, where: str, meta: Meta = None) -> Array:
    read_header = npy.read_array_header_1_0
    if npy.read_magic(stream) != (1, 0):
        read_header = npy.read_array_header_2_0
    shape, _, dtype = read_header(stream)
    if dtype.hasobject:
        raise PirError(f"{where} holds pickled objects, which are never loaded")
    if math.prod(shape) * dtype.itemsize > limit:
        raise PirError(f"{where} declares shape {list(shape)}, which is more than the file holds")
    if isinstance(meta, TensorMeta) and meta.is_static and math.prod(shape) > math.prod(meta.shape):
        raise PirError(f"{where} has shape {list(shape)}, but the program expects {meta}")
    if dtype.itemsize > dtypes.complex128.itemsize:
        raise PirError(f"{where} holds {dtype.name}, which no tensor does")
    stream.seek(0)
    array = npy.read_array(stream, allow_pickle=False)
    if array.dtype == _RAW_BFLOAT16:
        return array.view(dtypes.bfloat16)
    return array.astype(array.dtype.newbyteorder("="), copy=False)


def write_npz(path: PathLike, arrays: Mapping[str, Array]) -> None:
    for name in arrays:
        # zipfile cuts a name at NUL, and whoever unpacks the archive takes it for a path.
        parts = name.replace("\\", "/").split("/")
        if "\0" in name or ".." in parts[:-1] or (len(parts) > 1 and parts[0][-1:] in ("", ":")):
            raise PirError(f"{path}: an .npz file cannot hold an array named {name!r}")

    def write(stream: BinaryIO) -> None:
        with zipfile.ZipFile(stream, "w") as archive:
            for name, array in arrays.items():
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    npy.write_array(member, array, allow_pickle=False)

    write_atomically(path, write)


def write_npy(path: PathLike, arrays: Mapping[str, Array]) -> None:
    if len(arrays) != 1:
        raise PirError(f"{path}: an .npy file holds one array, not {len(arrays)}; write an .npz")
    (array,) = arrays.values()
    write_atomically(path, lambda stream: npy.write_array(stream, array, allow_pickle=False))

"""Reads weights from any format that we know, and checks them against the program."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from itertools import dropwhile
from pathlib import Path, PurePath

import numpy as np

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.errors import PirError
from xdsl_pir.ops.meta import TensorMeta, compatible, describe

from .files import PathLike, read_whole
from .outline import Parameter, persistent
from .paddle.pdiparams import read_pdiparams
from .safetensors import is_safetensors, read_safetensors


def read_weights(
    path: PathLike, declared: Mapping[str, Parameter], data: memoryview | None = None
) -> dict[str, Array]:
    """`path` may be a folder with a file for each parameter.

    `data` is the file's content, if that was read already. The arrays take it over.
    """
    if data is None and Path(path).is_dir():
        weights = _read_separate_files(Path(path), persistent(declared))
    elif (data := read_whole(path) if data is None else data)[:4] == b"PK\3\4":
        from .npz import read_npz  # As with checkpoints, its libraries are slow to import.

        del data  # Only the wanted arrays are unpacked, from the file.
        weights = read_npz(path, {name: each.meta for name, each in declared.items()})
    elif is_safetensors(data):
        weights = read_safetensors(data.toreadonly(), str(path))
    elif data[0] == 0x80:
        weights = _read_checkpoint(data, path)
        # `static.save` puts the persistable variables that are not parameters in a second file.
        rest = Path(path).with_suffix(".pdopt")
        if not weights.keys() >= {*persistent(declared)} and rest.is_file():
            weights = _read_checkpoint(read_whole(rest), rest) | weights
    else:
        weights = read_pdiparams(data, persistent(declared), str(path))
    weights = {name: _fitted(x, declared[name]) for name, x in weights.items() if name in declared}
    if persistent(declared) and not weights:
        raise PirError(f"{path}: holds none of the parameters, such as {next(iter(declared))!r}")
    check_weights(weights, declared, path)
    return weights


def _fitted(array: Array, parameter: Parameter) -> Array:
    """Paddle's quantizer stores levels as int8 that it declares as floats, and scales as rows."""
    if not isinstance(meta := parameter.meta, TensorMeta):
        return array
    if parameter.is_levels and array.dtype == dtypes.int8 and meta.dtype in dtypes.FLOATS:
        # Over bytes, it is as immutable as the file's other arrays, and so counts as fixed.
        array = np.frombuffer(array.astype(meta.dtype).tobytes(), meta.dtype).reshape(array.shape)
    if meta.dims is not None and _without_leading_ones(meta.dims) == _without_leading_ones(
        array.shape
    ):
        array = array.reshape(meta.dims)
    return array


def _without_leading_ones(shape: Sequence[int]) -> list[int]:
    return list(dropwhile(lambda size: size == 1, shape))


def _read_checkpoint(data: memoryview, path: PathLike) -> dict[str, Array]:
    """The tensors of a state dict, by the names that they have in programs."""
    from .checkpoint import Stored, read_checkpoint

    content = read_checkpoint(bytes(data), str(path), lambda stored: stored)
    if not isinstance(content, dict):
        raise PirError(f"{path}: this checkpoint is not a state dict")
    tensors = {key: each for key, each in content.items() if isinstance(each, Stored)}
    by_key = {key: each.array for key, each in tensors.items()}
    return by_key | {each.name: each.array for each in tensors.values() if each.name}


def separate_file(folder: Path, name: str) -> Path | None:
    """The file of one parameter. Its name comes from a program, so it may not lead elsewhere."""
    is_inside = not PurePath(name).anchor and ".." not in PurePath(name).parts
    return folder / name if is_inside and os.path.isfile(folder / name) else None


def _read_separate_files(folder: Path, names: Iterable[str]) -> dict[str, Array]:
    weights: dict[str, Array] = {}
    for name in names:
        if (file := separate_file(folder, name)) is None:
            raise PirError(f"{folder}: there is no file for the parameter {name!r}")
        weights |= read_pdiparams(read_whole(file), [name], str(file))
    return weights


def check_weights(
    weights: Mapping[str, Array], declared: Mapping[str, Parameter], path: PathLike
) -> None:
    for name, array in weights.items():
        expected, found = declared[name].meta, TensorMeta(array.shape, array.dtype)
        if not compatible(found, expected):
            raise PirError(
                f"{path}: the parameter {name!r} has shape and dtype {found}, "
                f"but the program expects {describe(expected)}"
            )

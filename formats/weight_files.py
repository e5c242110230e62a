"""Reads weights from any format that we know, and checks them against the program."""

from __future__ import annotations

from collections.abc import Mapping

from xdsl.dialects.builtin import ModuleOp

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.marks import TRANSIENT
from xdsl_pir.dialects.types import meta_of, tensor_meta
from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.errors import PirError
from xdsl_pir.ops.meta import TensorMeta, compatible

from .files import PathLike, read_whole
from .npz import read_npz
from .paddle.pdiparams import read_pdiparams
from .safetensors import is_safetensors, read_safetensors


def parameters_of(module: ModuleOp) -> dict[str, pir.ParameterOp]:
    return {op.key.data: op for op in module.walk() if isinstance(op, pir.ParameterOp)}


def persistent(declared: Mapping[str, pir.ParameterOp]) -> list[str]:
    return [name for name, op in declared.items() if TRANSIENT not in op.attributes]


def read_weights(
    path: PathLike, declared: Mapping[str, pir.ParameterOp], data: memoryview | None = None
) -> dict[str, Array]:
    """`data` is the file's content, if that was read already. The arrays take it over."""
    data = read_whole(path) if data is None else data
    if data[:2] == b"PK":
        del data  # Only the wanted arrays are unpacked, from the file.
        weights = read_npz(path, {name: meta_of(op.value.type) for name, op in declared.items()})
    elif is_safetensors(data):
        weights = read_safetensors(data.toreadonly(), str(path))
    elif data[0] == 0x80:
        raise PirError(f"{path}: this is a checkpoint (.pdparams), not the weights of a program")
    else:
        weights = read_pdiparams(data, persistent(declared), str(path))
    weights = {name: array for name, array in weights.items() if name in declared}
    if persistent(declared) and not weights:
        raise PirError(f"{path}: holds none of the parameters, such as {next(iter(declared))!r}")
    check_weights(weights, declared, path)
    return weights


def check_weights(
    weights: Mapping[str, Array], declared: Mapping[str, pir.ParameterOp], path: PathLike
) -> None:
    for name, array in weights.items():
        expected, found = (
            tensor_meta(declared[name].value.type),
            TensorMeta(array.shape, array.dtype),
        )
        if not compatible(found, expected):
            raise PirError(
                f"{path}: the parameter {name!r} has shape and dtype {found}, "
                f"but the program expects {expected}"
            )

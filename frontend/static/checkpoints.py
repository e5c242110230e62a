"""Saves and restores the weights and the optimizer's state of a static program."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.types import is_tensor, tensor_meta, type_of
from xdsl_pir.dialects.weights import weights_of
from xdsl_pir.formats.files import PathLike, read_whole, write_atomically
from xdsl_pir.formats.paddle.json_writer import paddle_files
from xdsl_pir.formats.ports import parameters_of
from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.errors import OpError, PirError

from .._lacking import refuse_options
from ..framework import checkpoints
from ..framework.dtype import as_dtype
from ..jit.saving import check_prefix
from .program import Program

_SUFFIXES = {"param": ".pdparams", "opt": ".pdopt"}


def _prefix(path: PathLike) -> str:
    is_file = Path(path).suffix in (*_SUFFIXES.values(), ".pdmodel")
    return str(Path(path).with_suffix("") if is_file else path)


def _paddle_text(program: Program, path: Path) -> bytes:
    """The whole program: what nothing else uses is fetched, or it would be dead."""
    recorder = program._recorder
    updates = set(map(program._value_of, recorder.externals.values()))
    ends = [value for op in program.module.ops for value in op.results if value.first_use is None]
    fetches = [recorder.tensor(v) for v in ends if is_tensor(v.type) and v not in updates]
    module = program._closed(fetches, updates=True)[0]
    arrays = {name: _as_in_paddle(name, array) for name, array in program._weights().items()}
    for name, op in parameters_of(module).items():
        if name in arrays and arrays[name].dtype != (meta := tensor_meta(op.value.type)).dtype:
            emitter = Emitter.ahead_of(op)
            stored = emitter.insert(
                pir.ParameterOp(name, type_of(replace(meta, dtype=arrays[name].dtype)))
            )
            op.value.replace_all_uses_with(
                emitter.call("cast", [stored.value, meta.dtype]).results[0]
            )
            module.body.block.erase_op(op)
    weights_of(module).update(arrays)
    return paddle_files(module, path)[0]


def _as_in_paddle(name: str, array: Array) -> Array:
    """We keep a learning rate in float64, which Paddle's kernels would not take."""
    return array.astype(as_dtype(None)) if name.startswith("learning_rate_") else array


def save(program: Program, model_path: PathLike, protocol: int = 4, **configs: Any) -> None:
    """Write the weights to `PATH.pdparams`, other state to `PATH.pdopt`, and `PATH.json`."""
    check_prefix("static.save", model_path)
    protocol = configs.pop("pickle_protocol", protocol)
    refuse_options("static.save", **configs)
    for mode, suffix in _SUFFIXES.items():
        newest_first = reversed(program.state_dict(mode).items())  # As in Paddle's files.
        arrays = {name: _as_in_paddle(name, tensor._data) for name, tensor in newest_first}
        checkpoints.save(arrays, f"{model_path}{suffix}", protocol)
    path = Path(f"{model_path}.json")
    try:
        save_to_file(path, _paddle_text(program, path))
    except PirError as error:  # `load` does not read it, so training need not stop.
        warnings.warn(f"only the weights are saved: {error}", stacklevel=2)


def load_program_state(
    model_path: PathLike, var_list: Sequence[Any] | None = None
) -> dict[str, Array]:
    """The arrays that `save` wrote, by name: all, or those of the listed variables."""
    weights, others = (Path(_prefix(model_path) + suffix) for suffix in _SUFFIXES.values())
    found = checkpoints.load(weights, return_numpy=True)
    found |= checkpoints.load(others, return_numpy=True) if others.exists() else {}
    if var_list is None:
        return found
    _require([variable.name for variable in var_list], found, model_path)
    return {variable.name: found[variable.name] for variable in var_list}


def _require(names: Sequence[str], found: Mapping[str, Any], path: PathLike) -> None:
    if missing := [name for name in names if name not in found]:
        raise OpError(f"{path}: there is no value for {', '.join(missing)}")


def load(
    program: Program,
    model_path: PathLike,
    executor: object = None,
    var_list: Sequence[Any] | None = None,
) -> None:
    """Restore what `save` wrote: the weights and all state that the program changes, or a list."""
    found = load_program_state(model_path, var_list)
    if var_list is None:
        changed = program.state_dict("opt").keys() & program._recorder.changed_externals()
        _require(names := [*program.state_dict("param"), *sorted(changed)], found, model_path)
        found = {name: found[name] for name in names}
    program.set_state_dict(found)


def set_program_state(program: Program, state_dict: Mapping[str, Any]) -> None:
    """Give the program's weights these values, by name."""
    program.set_state_dict(state_dict)


def save_to_file(path: PathLike, content: bytes) -> None:
    """Write bytes to a file."""
    if not isinstance(content, bytes):
        raise OpError(f"the content must be bytes, not {type(content).__name__}")
    write_atomically(path, lambda stream: stream.write(content))


def load_from_file(path: PathLike) -> bytes:
    """The bytes of a file."""
    return bytes(read_whole(path))

"""Cuts a static program down to its inference part, and saves and loads that."""

from __future__ import annotations

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from xdsl.dialects.builtin import ModuleOp

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.marks import TRANSIENT, stops_gradient
from xdsl_pir.dialects.names import named_values
from xdsl_pir.dialects.types import is_differentiable, tensor_meta
from xdsl_pir.dialects.weights import weights_of
from xdsl_pir.formats.files import PathLike, explaining
from xdsl_pir.formats.loading import load_program, load_program_from_memory
from xdsl_pir.formats.outline import persistent
from xdsl_pir.formats.paddle.json_writer import paddle_files, save_json
from xdsl_pir.formats.paddle.pdiparams import write_pdiparams
from xdsl_pir.formats.ports import parameters_of, sinks_of, sources_of
from xdsl_pir.formats.program import Program as Portable
from xdsl_pir.interpreter.feeds import filled
from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.spec import RANDOM_STATE
from xdsl_pir.passes.entry import Entry
from xdsl_pir.passes.prune import prune
from xdsl_pir.passes.prune_backward import prune_backward
from xdsl_pir.passes.raise_to_pir import raise_without_calls

from ..autograd.functional import as_list
from ..core import generator
from ..core.tensor import Tensor, wrap
from ..nn.parameter import Parameter
from .executor import Executor
from .mode import default_main_program
from .program import Program, opened


def normalize_program(
    program: Program,
    feed_vars: Tensor | Sequence[Tensor],
    fetch_vars: Tensor | Sequence[Tensor],
    **kwargs: Any,
) -> Program:
    """What leads from the feeds to the fetches, in test mode, with every backward stripped."""
    module, mapping = program._closed(as_list(fetch_vars), updates=False)
    entry, recorder = Entry(module.body.block), program._recorder
    names = {value: name for name, value in reversed(named_values(entry.block).items())}
    inputs = {tensor.name for tensor in recorder.inputs}
    feeds = [
        tensor.name if tensor.name in inputs else names[mapping[program._value_of(tensor)]]
        for tensor in as_list(feed_vars)
    ]
    prune(entry, feeds, ())
    prune_backward(entry, test=True)
    return opened(module, recorder.externals, recorder.copies, mapping)[0]


def _for_inference(program: Program | None, feed_vars: Any, fetch_vars: Any) -> ModuleOp:
    normal = normalize_program(program or default_main_program(), feed_vars, fetch_vars)
    weights_of(normal.module).update(normal._weights())
    return normal.module


def save_inference_model(
    path_prefix: PathLike,
    feed_vars: Tensor | Sequence[Tensor],
    fetch_vars: Tensor | Sequence[Tensor],
    executor: Executor | None = None,
    *,
    program: Program | None = None,
    **kwargs: Any,
) -> None:
    """Write Paddle's `PREFIX.json` and `PREFIX.pdiparams`."""
    module = _for_inference(program, feed_vars, fetch_vars)
    path = Path(f"{path_prefix}.json")
    with explaining(path, "write"):
        path.parent.mkdir(parents=True, exist_ok=True)
    save_json(module, path)


def load_inference_model(
    path_prefix: PathLike | None,
    executor: Executor | None = None,
    *,
    model_filename: Any = None,
    params_filename: Any = None,
    **kwargs: Any,
) -> list[Any]:
    """The program, the names of its inputs, and its outputs for a `fetch_list`.

    The two file names are in the folder `path_prefix`. Without it, they are the files' contents.
    """
    if path_prefix is None:
        loaded = load_program_from_memory(model_filename or b"", params_filename)
    else:
        files = [Path(f"{path_prefix}{suffix}") for suffix in (".json", ".pdmodel")]
        file = next(filter(Path.is_file, files), None)
        if file is None and model_filename:
            file = Path(path_prefix, model_filename)
        is_folder = params_filename and Path(path_prefix).is_dir()
        params = Path(path_prefix, params_filename) if is_folder else None
        loaded = load_program(file or path_prefix, params)
    return _as_static(loaded)


def _as_static(loaded: Portable) -> list[Any]:
    raise_without_calls(loaded.module, "a static program")
    weights = {RANDOM_STATE: generator.STATE}
    for op in sources_of(loaded.module):
        if isinstance(op, pir.ParameterOp) and (name := op.key.data) not in weights:
            meta = tensor_meta(op.value.type)
            array = filled(meta, 0) if TRANSIENT in op.attributes else loaded.weights[name]
            tensor = weights[name] = wrap(np.array(array), Parameter)
            tensor.name = name
            tensor._stop_gradient = stops_gradient(op.value) or not is_differentiable(op.value.type)
    program, mapping = opened(loaded.module, weights)
    outputs = (op for op in sinks_of(loaded.module) if not isinstance(op, pir.UpdateOp))
    return [program, loaded.inputs, [program._recorder.tensor(mapping[op.value]) for op in outputs]]


def serialize_program(
    feed_vars: Tensor | Sequence[Tensor], fetch_vars: Tensor | Sequence[Tensor], **kwargs: Any
) -> bytes:
    """What `save_inference_model` writes to `PREFIX.json`."""
    module = _for_inference(kwargs.get("program"), feed_vars, fetch_vars)
    return bytes(paddle_files(module, Path("serialize_program"))[0])


def serialize_persistables(
    feed_vars: Tensor | Sequence[Tensor],
    fetch_vars: Tensor | Sequence[Tensor],
    executor: Executor | None,
    **kwargs: Any,
) -> bytes:
    """What `save_inference_model` writes to `PREFIX.pdiparams`."""
    module = _for_inference(kwargs.get("program"), feed_vars, fetch_vars)
    write_pdiparams(packed := io.BytesIO(), paddle_files(module, Path("serialize_persistables"))[1])
    return packed.getvalue()


def deserialize_program(data: bytes) -> Program:
    """The program in these bytes. Its weights come from `deserialize_persistables`."""
    loaded = load_program_from_memory(data, require_weights=False)
    declared = parameters_of(loaded.module)
    names = persistent(loaded.declared)
    loaded.weights.update(
        (name, filled(tensor_meta(declared[name].value.type), 0)) for name in names
    )
    program = _as_static(loaded)[0]
    program._serialized = bytes(data) if names else None
    return program


def deserialize_persistables(program: Program, data: bytes | None, executor: object) -> None:
    """Give a program from `deserialize_program` the weights in these bytes."""
    if program._serialized is None:
        if data:
            raise OpError("only a program from deserialize_program, and once, takes such weights")
        return
    for name, array in load_program_from_memory(program._serialized, data).weights.items():
        program._named(name)._data = np.array(array)
    program._serialized = None

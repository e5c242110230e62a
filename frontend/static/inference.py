"""Cuts a static program down to its inference part, and saves and loads that."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from xdsl.dialects.builtin import ModuleOp

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.marks import TRANSIENT, stops_gradient
from xdsl_pir.dialects.names import named_values
from xdsl_pir.dialects.types import is_differentiable, tensor_meta
from xdsl_pir.dialects.weights import weights_of
from xdsl_pir.formats.files import PathLike, explaining
from xdsl_pir.formats.loading import load_program, load_program_from_memory
from xdsl_pir.formats.paddle.json_writer import save_json
from xdsl_pir.formats.paddle.versions import mark_version, version_of
from xdsl_pir.formats.ports import sinks_of, sources_of
from xdsl_pir.interpreter.feeds import filled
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
from .program import Program


def _opened(module: ModuleOp, weights: dict[str, Tensor]) -> tuple[Program, dict[Any, Any]]:
    """A static program with the module's ops, and what each of the module's values became."""
    program, mapping = Program(), {}
    recorder = program._recorder
    mark_version(program.module, version_of(module))
    for op in module.ops:
        if isinstance(op, pir.ParameterOp):
            mapping[op.value] = recorder.parameter_of(weights[op.key.data]).value
        elif isinstance(op, pd_op.DataOp):
            fed = recorder.input(op.key.data, tensor_meta(op.value.type), stops=True)
            mapping[op.value] = recorder.value_of(fed)
        elif isinstance(op, pir.UpdateOp):
            recorder.rebind(weights[op.key.data], mapping[op.value], True)
        else:
            program.module.body.block.add_op(op.clone(mapping))
    return program, mapping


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
    result, reopened = _opened(module, recorder.externals)
    for old, own in ({value: value for value in mapping} | recorder.copies).items():
        if (new := reopened.get(mapping.get(own))) is not None:
            result._recorder.copies[old] = new
    return result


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
    normal = normalize_program(program or default_main_program(), feed_vars, fetch_vars)
    weights = {name: tensor._data for name, tensor in normal._recorder.externals.items()}
    weights_of(normal.module).update(weights)
    path = Path(f"{path_prefix}.json")
    with explaining(path, "write"):
        path.parent.mkdir(parents=True, exist_ok=True)
    save_json(normal.module, path)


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
    raise_without_calls(loaded.module, "a static program")
    weights = {RANDOM_STATE: generator.STATE}
    for op in sources_of(loaded.module):
        if isinstance(op, pir.ParameterOp) and (name := op.key.data) not in weights:
            meta = tensor_meta(op.value.type)
            array = filled(meta, 0) if TRANSIENT in op.attributes else loaded.weights[name]
            tensor = weights[name] = wrap(np.array(array), Parameter)
            tensor.name = name
            tensor._stop_gradient = stops_gradient(op.value) or not is_differentiable(op.value.type)
    program, mapping = _opened(loaded.module, weights)
    outputs = (op for op in sinks_of(loaded.module) if not isinstance(op, pir.UpdateOp))
    return [program, loaded.inputs, [program._recorder.tensor(mapping[op.value]) for op in outputs]]

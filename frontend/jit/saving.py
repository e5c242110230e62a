"""`jit.save` and `jit.load`.

`PATH.json` and `PATH.pdiparams` are Paddle's, and hold the model in eval mode without its custom
backwards. `PATH.mlir` is the same program with them, and `PATH.train.mlir` the one of train mode,
if that differs. All read the one weights file. `PATH.mlir` also holds a digest of the other files,
so that a mix of two saves is noticed.
"""

from __future__ import annotations

import hashlib
import io
import json
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from xdsl.dialects.builtin import StringAttr

from xdsl_pir.formats.files import (
    PathLike,
    committed,
    explaining,
    folder_lock,
    read_whole,
    write_together,
)
from xdsl_pir.formats.loading import TRAIN_SUFFIX, find_program, load_program, read_program
from xdsl_pir.formats.mlir import stored_text
from xdsl_pir.formats.outline import persistent
from xdsl_pir.formats.paddle.json_writer import constants_to_parameters, paddle_files
from xdsl_pir.formats.paddle.pdiparams import write_pdiparams
from xdsl_pir.formats.paddle.versions import NEWEST_VERSION, mark_version, version_of
from xdsl_pir.formats.ports import parameters_of
from xdsl_pir.formats.program import Program
from xdsl_pir.formats.reading import check_nesting, checked_bytes
from xdsl_pir.formats.weight_files import read_weights
from xdsl_pir.ops.errors import OpError, PirError

from ..core import nest
from ..core.state import modes
from ..core.tensor import Tensor
from ..nn.layer import Layer
from ..nn.parameter import Parameter
from ..static.input_spec import InputSpec
from .arguments import Argument
from .function import StaticFunction
from .results import Result
from .trace import Trace
from .translated import Description, TranslatedLayer

_MANIFEST = "pir.saved_layer"


def _files(prefix: PathLike) -> tuple[Path, Path, Path, Path]:
    suffixes = (".json", ".pdiparams", ".mlir", TRAIN_SUFFIX)
    return tuple(Path(f"{prefix}{suffix}") for suffix in suffixes)  # type: ignore[return-value]


def _digest(data: bytes | memoryview) -> str:
    return hashlib.sha256(data).hexdigest()


@contextmanager
def _in_mode(layer: Any, training: bool) -> Iterator[None]:
    layers = layer.sublayers(include_self=True) if isinstance(layer, Layer) else []
    before = [each.training for each in layers]
    try:
        for each in layers:
            each.training = training
        yield
    finally:
        for each, was_training in zip(layers, before):
            each.training = was_training


def _traced(target: Any, input_spec: Sequence[Any] | None) -> Callable[[], Trace]:
    inner = target.forward if isinstance(target, Layer) else target
    static = (
        inner if isinstance(inner, StaticFunction) else StaticFunction(inner, None, "native", True)
    )
    if spec := input_spec or static.input_spec:
        spec = nest.map_leaves(list(spec), Tensor, InputSpec.from_tensor)
        arguments = StaticFunction(static.dygraph_function, None, "native", True).arguments_for(
            spec, {}
        )
    elif isinstance(target, TranslatedLayer):
        arguments = static.arguments_for(target.input_spec(), {})
    elif not (arguments := static.last_arguments):
        raise OpError("jit.save needs an input_spec, or a compiled function that has been called")
    needing = nest.map_leaves(
        arguments, Argument, lambda a: Argument(a.index, a.name, a.meta, True)
    )
    function = target if isinstance(target, Layer) else static.dygraph_function
    return modes(checkpoints=static.checkpoints)(
        lambda: Trace(function, needing, keeps_backwards=True)
    )


def _outline(template: object) -> Any:
    """The structure of a call's result, as JSON."""
    if isinstance(template, Result):
        return template.index
    if (items := nest.children(template)) is None:
        return {"value": template if isinstance(template, str | int | float) else None}
    kind = (
        "list" if isinstance(template, list) else "tuple" if isinstance(template, tuple) else "dict"
    )
    return {kind: {str(key): _outline(item) for key, item in items.items()}}


def save(
    layer: Any, path: PathLike, input_spec: Sequence[object] | None = None, **configs: object
) -> None:
    """Save a Layer or a function under the prefix `path`, for us and for Paddle."""
    if configs.get("output_spec") is not None:
        raise OpError("jit.save: output_spec is not supported; cut the saved program with prune")
    if not Path(path).name or str(path).endswith(("/", "\\")):
        raise OpError(f"jit.save takes a prefix such as 'folder/model', not {str(path)!r}")
    for name, method in vars(type(layer)).items():
        if name != "forward" and isinstance(method, StaticFunction) and method.input_spec:
            message = f"jit.save saves forward alone; for {name}, call jit.save(layer.{name}, path)"
            warnings.warn(message, stacklevel=2)
    record = _traced(layer, input_spec)
    traces = []
    for training in (False, True) if isinstance(layer, Layer) else (False,):
        with _in_mode(layer, training), modes(grad_enabled=True, autocast=None):
            traces.append(record())
    for message in dict.fromkeys(message for trace in traces for message in trace.warnings):
        warnings.warn(message, stacklevel=2)
    for trace in traces:
        check_nesting(trace.module, path)
    programs = [trace.program() for trace in traces]
    if len({str(program) for program in programs}) == 1:
        del programs[1:]
    # A model that was loaded, and perhaps tuned, is still for the Paddle that it came from.
    layers = layer.sublayers(include_self=True) if isinstance(layer, Layer) else []
    loaded = (each._loaded[0].program for each in layers if isinstance(each, TranslatedLayer))
    version = min((version_of(each.module) for each in loaded), default=NEWEST_VERSION)
    for program in programs:
        constants_to_parameters(program.module)
        mark_version(program.module, version)
    _share_parameters(programs)
    held = layer.state_dict() if isinstance(layer, Layer) else {}
    keys: dict[int, str] = {id(tensor): key for key, tensor in reversed(held.items())}
    externals = {name: tensor for trace in traces for name, tensor in trace.externals.items()}
    description: Description = {
        "results": [_outline(trace.result) for trace in traces],
        "keys": {name: keys.get(id(tensor)) or name for name, tensor in externals.items()},
        "parameters": [name for name, tensor in externals.items() if isinstance(tensor, Parameter)],
    }
    order = {key: index for index, key in enumerate(held)}
    description["parameters"].sort(
        key=lambda name: order.get(description["keys"][name], len(order))
    )
    _write(path, programs, description)


def _share_parameters(programs: Sequence[Program]) -> None:
    """Paddle's weights file has no names, so every program declares all that it holds."""
    for program in programs:
        for other in programs:
            declared, theirs = parameters_of(program.module), parameters_of(other.module)
            for name in persistent(other.declared):
                if name not in declared:
                    block = program.module.body.block
                    assert block.first_op is not None
                    block.insert_op_before(theirs[name].clone(), block.first_op)
                    program.weights[name] = other.weights[name]


def _write(prefix: PathLike, programs: Sequence[Program], description: Description) -> None:
    json_file, weights_file, own_file, train_file = _files(prefix)
    text, weights = paddle_files(programs[0].module, json_file)
    contents: dict[Path, bytes | memoryview] = {json_file: text}
    if weights:
        write_pdiparams(packed := io.BytesIO(), weights)
        contents[weights_file] = packed.getbuffer()
    for program in programs[1:]:
        contents[train_file] = checked_bytes(
            stored_text(program.module, has_weights=bool(weights)), train_file
        )
    digests = {
        path.name.removeprefix(Path(prefix).name): _digest(data) for path, data in contents.items()
    }
    manifest = json.dumps({"digests": digests, **description})
    programs[0].module.attributes[_MANIFEST] = StringAttr(manifest)
    own_text = stored_text(programs[0].module, has_weights=bool(weights))
    contents[own_file] = checked_bytes(own_text, own_file)
    with explaining(prefix, "write"):
        json_file.parent.mkdir(parents=True, exist_ok=True)
    writers = {
        path: lambda stream, data=data: stream.write(data) for path, data in contents.items()
    }
    write_together(json_file, writers.pop(json_file), writers)


def load(
    path: PathLike,
    *,
    model_filename: str | None = None,
    params_filename: str | None = None,
    **configs: object,
) -> TranslatedLayer:
    """A saved model as a Layer, in eval mode. `path` is its prefix, folder or file.

    The two names are those of files in that folder, as exports from before Paddle 2 have them.
    """
    if given := [key for key, value in configs.items() if value is not None]:
        raise OpError(f"jit.load: {given[0]} is not supported")
    if model_filename or params_filename:
        params = params_filename and Path(path, params_filename)
        return TranslatedLayer([load_program(Path(path, model_filename or ""), params or None)])
    with folder_lock(Path(path if Path(path).is_dir() else Path(path).parent), exclusive=False):
        return _read(Path(find_program(path)))


def _read(found: Path) -> TranslatedLayer:
    prefix = found.with_suffix("")
    json_file, weights_file, own_file, train_file = _files(prefix)
    own_file, weights_file, train_file = (
        committed(json_file, f) for f in (own_file, weights_file, train_file)
    )
    own = read_program(own_file)[0] if own_file.exists() else None
    manifest = own.module.attributes.pop(_MANIFEST, None) if own else None
    if own is None or not isinstance(manifest, StringAttr):
        return TranslatedLayer([load_program(found)])
    try:
        description = json.loads(manifest.data)
        digests = dict(description["digests"])
    except (ValueError, KeyError, TypeError):
        raise PirError(f"{own_file}: its description of the saved layer is damaged") from None
    contents: dict[Path, memoryview] = {}
    for suffix, file in (
        (".json", json_file),
        (".pdiparams", weights_file),
        (TRAIN_SUFFIX, train_file),
    ):
        if (
            suffix in digests
            and _digest(contents.setdefault(file, read_whole(file))) != digests[suffix]
        ):
            raise PirError(
                f"{file} is not from the same save as {own_file}. Save again, or remove "
                f"{own_file.name} to load Paddle's files alone, without the custom backwards"
            )
    programs = [own, *([read_program(train_file)[0]] if TRAIN_SUFFIX in digests else [])]
    if ".pdiparams" in digests:
        own.weights.update(read_weights(weights_file, own.declared, contents[weights_file]))
    return TranslatedLayer(programs, description)

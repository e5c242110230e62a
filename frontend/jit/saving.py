"""`jit.save` and `jit.load`.

`PATH.json` and `PATH.pdiparams` are Paddle's, and hold the model in eval mode without its custom
backwards. `PATH.mlir` is the same program with them, and `PATH.train.mlir` the one of train mode,
if that differs. All read the one weights file. `PATH.mlir` also holds a digest of the other files,
so that a mix of two saves is noticed. Each further method has such files under `PATH.METHOD`.
"""

from __future__ import annotations

import glob
import hashlib
import io
import json
import warnings
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

from xdsl.dialects.builtin import StringAttr

from xdsl_pir.dialects.types import tensor_meta
from xdsl_pir.formats.example_shapes import mark_examples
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
from xdsl_pir.passes.entry import Entry

from ..nn.layer import Layer
from ..nn.parameter import Parameter
from .exporting import Method, method_of, open_traces, other_methods
from .origins import depth_of_user
from .trace import Trace
from .translated import Description, TranslatedLayer

_MANIFEST = "pir.saved_layer"

_Contents = dict[Path, bytes | memoryview]


def _files(prefix: PathLike) -> tuple[Path, Path, Path, Path]:
    suffixes = (".json", ".pdiparams", ".mlir", TRAIN_SUFFIX)
    return tuple(Path(f"{prefix}{suffix}") for suffix in suffixes)  # type: ignore[return-value]


def _digest(data: bytes | memoryview) -> str:
    return hashlib.sha256(data).hexdigest()


def check_prefix(owner: str, path: PathLike) -> None:
    if not Path(path).name or str(path).endswith(("/", "\\")):
        raise OpError(f"{owner} takes a prefix such as 'folder/model', not {str(path)!r}")


def save(
    layer: Any, path: PathLike, input_spec: Sequence[object] | None = None, **configs: Any
) -> None:
    """Save a function, or a Layer's `forward` and its compiled methods, for us and for Paddle.

    A tensor in `input_spec` is an example: its first axis stays open if the code allows it.
    `output_spec` picks among the tensors that `forward` gives, by position, and
    `input_names_after_prune` among its inputs.
    """
    check_prefix("jit.save", path)
    forward = method_of(
        layer, input_spec, configs.get("output_spec"), configs.get("input_names_after_prune")
    )
    contents: _Contents = {}
    methods = other_methods(layer)
    for name, method in methods.items():
        if f".{name}.mlir" == TRAIN_SUFFIX:
            raise OpError(f"jit.save: a compiled method cannot be named {name!r}")
        contents |= _method_files(method, f"{path}.{name}", {})
    digests = {name: _digest(contents[_files(f"{path}.{name}")[2]]) for name in methods}
    contents |= _method_files(forward, path, digests)
    json_file = _files(path)[0]
    with explaining(path, "write"):
        json_file.parent.mkdir(parents=True, exist_ok=True)
    writers = {
        path: lambda stream, data=data: stream.write(data) for path, data in contents.items()
    }
    write_together(json_file, writers.pop(json_file), writers)


def _method_files(method: Method, prefix: PathLike, others: dict[str, str]) -> _Contents:
    fixed = method.traces()
    for message in method.notices(fixed):
        warnings.warn(message, stacklevel=depth_of_user())
    for traces in open_traces(method, fixed):
        with suppress(PirError):  # Paddle's format lacks some forms of ops with open sizes.
            programs, description = _described(method, traces, prefix)
            inputs = Entry(fixed[0].module.body.block).inputs().items()
            shapes = {name: tensor_meta(value.type) for name, value in inputs}
            mark_examples(
                programs[0].module, {n: m.shape for n, m in shapes.items() if m.is_static}
            )
            return _contents(prefix, programs, description, others)
    return _contents(prefix, *_described(method, fixed, prefix), others)


def _described(
    method: Method, traces: Sequence[Trace], prefix: PathLike
) -> tuple[list[Program], Description]:
    for trace in traces:
        check_nesting(trace.module, prefix)
    programs, outlines = map(list, zip(*map(method.program, traces)))
    if len({str(program) for program in programs}) == 1:
        del programs[1:]
    # A model that was loaded, and perhaps tuned, is still for the Paddle that it came from.
    layer = method.owner
    layers = layer.sublayers(include_self=True) if isinstance(layer, Layer) else []
    loaded = (each._methods["forward"][0] for each in layers if isinstance(each, TranslatedLayer))
    version = min((version_of(each.program.module) for each in loaded), default=NEWEST_VERSION)
    for program in programs:
        constants_to_parameters(program.module)
        mark_version(program.module, version)
    _share_parameters(programs)
    held = layer.state_dict() if isinstance(layer, Layer) else {}
    keys: dict[int, str] = {id(tensor): key for key, tensor in reversed(held.items())}
    externals = {name: tensor for trace in traces for name, tensor in trace.externals.items()}
    description: Description = {
        "results": outlines,
        "keys": {name: keys.get(id(tensor)) or name for name, tensor in externals.items()},
        "parameters": [name for name, tensor in externals.items() if isinstance(tensor, Parameter)],
    }
    order = {key: index for index, key in enumerate(held)}
    description["parameters"].sort(
        key=lambda name: order.get(description["keys"][name], len(order))
    )
    return programs, description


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


def _contents(
    prefix: PathLike, programs: Sequence[Program], description: Description, others: dict[str, str]
) -> _Contents:
    """`others` has the digest of each further method's `.mlir`, by its name."""
    json_file, weights_file, own_file, train_file = _files(prefix)
    text, weights = paddle_files(programs[0].module, json_file)
    contents: _Contents = {json_file: text}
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
    digests |= {f".{name}.mlir": digest for name, digest in others.items()}
    manifest = json.dumps({"digests": digests, **description})
    programs[0].module.attributes[_MANIFEST] = StringAttr(manifest)
    own_text = stored_text(programs[0].module, has_weights=bool(weights))
    contents[own_file] = checked_bytes(own_text, own_file)
    return contents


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
    head = _files(prefix)[0]
    if (saved := _read_ours(prefix, head)) is None:
        layer = TranslatedLayer([load_program(found)])
        # Paddle lists the methods nowhere, and finds them by their files' names.
        for file in sorted(found.parent.glob(f"{glob.escape(prefix.name)}.*{found.suffix}")):
            name = file.stem.removeprefix(f"{prefix.name}.")
            is_paddles = (
                found.suffix in (".json", ".pdmodel") and not file.with_suffix(".mlir").exists()
            )
            if is_paddles and name.isidentifier() and not hasattr(layer, name):
                with suppress(PirError):  # It may be any file.
                    layer._add_method(name, [load_program(file)], None)
        return layer
    layer = TranslatedLayer(saved[0], description=saved[1])
    for suffix, digest in cast(Any, saved[1])["digests"].items():
        name = suffix.removeprefix(".").removesuffix(".mlir")
        if suffix == f".{name}.mlir" != TRAIN_SUFFIX and name.isidentifier():
            _read_checked(committed(head, Path(f"{prefix}{suffix}")), digest, _files(prefix)[2])
            if (method := _read_ours(Path(f"{prefix}.{name}"), head)) is not None:
                layer._add_method(name, *method)
    return layer


def _read_checked(file: Path, digest: str, own_file: Path) -> memoryview:
    if _digest(content := read_whole(file)) != digest:
        raise PirError(
            f"{file} is not from the same save as {own_file}. Save again, or remove "
            f"{own_file.name} to load Paddle's files alone, without the custom backwards"
        )
    return content


def _read_ours(prefix: Path, head: Path) -> tuple[list[Program], Description] | None:
    """One method, if we saved it. `head` is the file whose rename committed that save."""
    json_file, weights_file, own_file, train_file = (
        file if file == head else committed(head, file) for file in _files(prefix)
    )
    own = read_program(own_file)[0] if own_file.exists() else None
    manifest = own.module.attributes.pop(_MANIFEST, None) if own else None
    if own is None or not isinstance(manifest, StringAttr):
        return None
    try:
        description = json.loads(manifest.data)
        digests = dict(description["digests"])
    except (ValueError, KeyError, TypeError):
        raise PirError(f"{own_file}: its description of the saved layer is damaged") from None
    files = {".json": json_file, ".pdiparams": weights_file, TRAIN_SUFFIX: train_file}
    contents = {
        file: _read_checked(file, digests[suffix], own_file)
        for suffix, file in files.items()
        if suffix in digests
    }
    programs = [own, *([read_program(train_file)[0]] if TRAIN_SUFFIX in digests else [])]
    if ".pdiparams" in digests:
        own.weights.update(read_weights(weights_file, own.declared, contents[weights_file]))
    return programs, description

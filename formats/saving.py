"""Picks a writer by name or by suffix."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from xdsl.dialects.builtin import ModuleOp

from xdsl_pir.dialects.weights import weights_of
from xdsl_pir.ops.errors import PirError
from xdsl_pir.passes.lowering.options import ExportOptions

from .example_shapes import examples_of
from .files import PathLike, write_together
from .mlir import stored_text
from .paddle.versions import mark_version
from .ports import declared_in
from .reading import check_nesting, checked_bytes
from .safetensors import write_safetensors
from .weight_files import check_weights

EXPORTS = {
    "onnx": "onnx.save_onnx",
    "stablehlo": "stablehlo.save_stablehlo",
    "linalg": "linalg.save_linalg",
    "c-library": "c_library.writer.save_c_library",
}
"""These writers take the `ExportOptions` too."""
WRITERS = {
    "mlir": "saving.save_mlir",
    "json": "paddle.json_writer.save_json",
    "dot": "drawing.save_dot",
    "svg": "drawing.save_svg",
    **EXPORTS,
}
"""Each is `module.function`, which takes the module and the path. Imported when first used."""
_SUFFIXES = {"so": "c-library", "o": "c-library"}
"""Those that are not the names of their formats."""


def save_module(
    module: ModuleOp,
    path: PathLike,
    to: str | None,
    options: ExportOptions,
    json_version: int | None = None,
) -> None:
    path = Path(path)
    suffix = path.suffix[1:].lower()
    chosen = to or _SUFFIXES.get(suffix, suffix)
    if chosen not in WRITERS:
        cause = f"there is no format {to!r}" if to else "cannot tell the format from the suffix"
        raise PirError(f"{path}: {cause}; the formats are {', '.join(WRITERS)}")
    if chosen != "c-library" and (options.cpu, options.prefix) != (None, None):
        raise PirError(f"{path}: a CPU and a prefix are only for c-library")
    if json_version is not None:
        if chosen != "json":
            raise PirError(f"{path}: a JSON version is only for json")
        mark_version(module := module.clone(), json_version)
    home, _, function = WRITERS[chosen].rpartition(".")
    write = getattr(importlib.import_module(f".{home}", __package__), function)
    if chosen in EXPORTS:
        _export(partial(write, module, path), options, examples_of(module), chosen == "onnx")
    elif options.shapes or options.values or options.max_trips:
        raise PirError(f"{path}: shapes, values and trips are only for {', '.join(EXPORTS)}")
    else:
        write(module, path)


def _export(
    write: Callable[[ExportOptions], None],
    options: ExportOptions,
    examples: dict[str, list[int]],
    prefers_open_sizes: bool,
) -> None:
    if options.shapes or not examples:
        return write(options)
    if prefers_open_sizes:
        with suppress(PirError):  # Some ops export only with fixed sizes. Any other fault recurs.
            return write(options)
    fed = {name: shape for name, shape in examples.items() if name not in options.values}
    write(replace(options, shapes=fed))


def save_mlir(module: ModuleOp, path: Path) -> None:
    check_nesting(module, path)
    declared = declared_in(module)
    weights = {name: array for name, array in weights_of(module).items() if name in declared}
    check_weights(weights, declared, path)
    text = checked_bytes(stored_text(module, has_weights=bool(weights)), path)
    beside = {path.with_suffix(".safetensors"): partial(write_safetensors, weights=weights)}
    write_together(path, lambda stream: stream.write(text), beside if weights else {})

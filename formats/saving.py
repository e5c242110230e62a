"""Picks a writer by name or by suffix."""

from __future__ import annotations

import importlib
from functools import partial
from pathlib import Path

from xdsl.dialects.builtin import ModuleOp

from xdsl_pir.dialects.weights import weights_of
from xdsl_pir.ops.errors import PirError

from .files import PathLike, write_together
from .mlir import stored_text
from .safetensors import write_safetensors
from .weight_files import check_weights, parameters_of

WRITERS = {
    "mlir": "saving.save_mlir",
    "json": "paddle.json_writer.save_json",
    "dot": "drawing.save_dot",
    "svg": "drawing.save_svg",
}
"""Each is `module.function`, which takes the module and the path. Imported when first used."""


def save_module(module: ModuleOp, path: PathLike, to: str | None = None) -> None:
    path = Path(path)
    chosen = to or path.suffix[1:].lower()
    if chosen not in WRITERS:
        cause = f"there is no format {to!r}" if to else "cannot tell the format from the suffix"
        raise PirError(f"{path}: {cause}; the formats are {', '.join(WRITERS)}")
    home, _, function = WRITERS[chosen].rpartition(".")
    getattr(importlib.import_module(f".{home}", __package__), function)(module, path)


def save_mlir(module: ModuleOp, path: Path) -> None:
    declared = parameters_of(module)
    weights = {name: array for name, array in weights_of(module).items() if name in declared}
    check_weights(weights, declared, path)
    text = stored_text(module, has_weights=bool(weights)).encode()
    beside = {path.with_suffix(".safetensors"): partial(write_safetensors, weights=weights)}
    write_together(path, lambda stream: stream.write(text), beside if weights else {})

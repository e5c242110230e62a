"""Writes the result of `convert-pir-to-linalg`."""

from pathlib import Path

from xdsl.dialects.builtin import ModuleOp

from xdsl_pir.dialects.collector import collector_paused
from xdsl_pir.passes.linalg.conversion import convert_to_linalg
from xdsl_pir.passes.lowering.options import ExportOptions

from .files import write_atomically


@collector_paused()
def save_linalg(module: ModuleOp, path: Path, options: ExportOptions) -> None:
    convert_to_linalg(module := module.clone(), options)
    write_atomically(path, lambda stream: stream.write(f"{module!s}\n".encode()))

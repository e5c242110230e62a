"""Exports a layer to ONNX."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from xdsl_pir.formats.files import PathLike, explaining

from ._lacking import refuse_unknown_names
from .jit.exporting import method_of
from .jit.saving import check_prefix

__all__ = ["export"]

_PADDLES_DEFAULT_OPSET = 9


def export(
    layer: Any,
    path: PathLike,
    input_spec: Sequence[object] | None = None,
    opset_version: int = _PADDLES_DEFAULT_OPSET,
    **configs: Any,
) -> None:
    """Write `PATH.onnx`: a layer in eval mode, or a function. It takes `jit.save`'s `output_spec`.

    The file always has our one opset, so a request for another gets a warning.
    """
    check_prefix("onnx.export", path)
    method = method_of(
        layer,
        input_spec,
        configs.pop("output_spec", None),
        configs.pop("input_names_after_prune", None),
    )
    trace = method.trace(training=False)
    file = Path(f"{path}.onnx")
    with explaining(file, "write"):
        file.parent.mkdir(parents=True, exist_ok=True)
    method.program(trace)[0].save(file)

    from xdsl_pir.formats.onnx import OPSET  # Only now is it clear that `onnx` is installed.

    notices = [*method.notices([trace]), *(f"onnx.export has no option {key}" for key in configs)]
    if opset_version not in (_PADDLES_DEFAULT_OPSET, OPSET):
        notices.append(f"{file} has opset {OPSET}, not {opset_version}")
    for notice in notices:
        warnings.warn(notice, stacklevel=2)


refuse_unknown_names(__name__)

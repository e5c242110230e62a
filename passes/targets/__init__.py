"""What each back end and export can take: its ops, and its overrides of the shared lowerings."""

import importlib

from xdsl_pir.ops.errors import PirError

from ..lowering.target import Target

_HOMES = {
    "native": "..native.primitives",
    "paddle": ".paddle",
    "onnx": ".onnx",
    "stablehlo": ".stablehlo",
    "linalg": ".linalg",
}


def target_named(name: str) -> Target:
    if name not in _HOMES:
        raise PirError(f"there is no target {name!r}; there are: {', '.join(_HOMES)}")
    return importlib.import_module(_HOMES[name], __package__).TARGET

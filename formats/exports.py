"""Which op exports where."""

from xdsl_pir.ops.registry import all_ops
from xdsl_pir.passes.export.lowering import exports
from xdsl_pir.passes.export.target import Target
from xdsl_pir.passes.linalg.target import Linalg

from .onnx import Onnx
from .stablehlo import StableHlo

TARGETS: dict[str, type[Target]] = {"onnx": Onnx, "stablehlo": StableHlo, "linalg": Linalg}


def exported_ops() -> dict[str, set[str]]:
    """The names of the ops that each target can express, by its title."""
    return {
        kind.title: {
            name for name, op in all_ops().items() if op.spec.hand_written or exports(op, kind)
        }
        for kind in TARGETS.values()
    }

"""Which op exports where."""

from xdsl_pir.ops.registry import all_ops
from xdsl_pir.passes.lowering.partial_evaluation import can_lower
from xdsl_pir.passes.targets import target_named

TARGETS = {name: target_named(name) for name in ("onnx", "stablehlo", "linalg")}


def exported_ops() -> dict[str, set[str]]:
    """The names of the ops that each target can express, by its title."""
    return {
        target.title: {
            name for name, op in all_ops().items() if op.spec.hand_written or can_lower(op, target)
        }
        for target in TARGETS.values()
    }

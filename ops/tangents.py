"""An op's forward derivative, found by transposing its gradient rules.

A gradient rule is linear in the gradients that it takes. So its own gradient by those, which does
not depend on their values, maps the inputs' tangents to the results'.
"""

from collections.abc import Sequence
from typing import Any

from .gradients import pull_back, through_decomposition
from .registry import OpDef
from .spec import Arg, OpSpec, Output
from .value import zeros_like


def push_forward(
    op: OpDef,
    args: Sequence[Any],
    results: Sequence[Any],
    tangents: Sequence[Any],
    wanted: Sequence[bool],
) -> list[Any]:
    """The tangent of each `wanted` result, from those of the inputs. None stands for zero."""
    moving = [tangent is not None for tangent in tangents]

    def backward(*cotangents: Any) -> Any:
        gradients = pull_back(op, args, results, cotangents, moving)
        return gradients[0] if len(gradients) == 1 else gradients

    taken = tuple(Arg(output.name, output.type) for output in op.spec.outputs)
    given = tuple(Output(arg.name, arg.type) for arg in op.spec.inputs)
    adjoint = OpDef(OpSpec(op.name, taken, given), composite=backward)
    probes = [zeros_like(result) if want else None for result, want in zip(results, wanted)]
    return through_decomposition(adjoint, probes, tangents, wanted)

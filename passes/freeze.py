"""Turns parameters into constants, which may then be folded.

A parameter that the program updates stays one, and so does the random state.
"""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass
from xdsl.rewriter import Rewriter

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.locations import error_at
from xdsl_pir.dialects.marks import TRANSIENT
from xdsl_pir.dialects.types import fits
from xdsl_pir.dialects.weights import drop_unused_weights, weights_of


@dataclass(frozen=True)
class Freeze(ModulePass):
    name = "freeze"

    partial: bool = False
    """Leave alone the parameters that have no value, instead of refusing."""

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        weights = weights_of(op)
        updated = {update.key.data for update in op.walk() if isinstance(update, pir.UpdateOp)}
        for parameter in [each for each in op.walk() if isinstance(each, pir.ParameterOp)]:
            name = parameter.key.data
            if name in updated or TRANSIENT in parameter.attributes:
                continue
            if name in weights:
                constant = pd_op.ConstantOp(weights[name])
                if not fits(constant.value.type, parameter.value.type):
                    raise error_at(parameter, f"the value of {name!r} is {constant.value.type}")
                constant.location = parameter.location
                Rewriter.replace_op(parameter, constant)
            elif not self.partial:
                raise error_at(parameter, f"cannot freeze {name!r}: its weights are not loaded")
        drop_unused_weights(op)

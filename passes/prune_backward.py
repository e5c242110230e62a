"""Drops gradient and optimizer ops, every backward region, and what only they needed."""

from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import SSAValue
from xdsl.passes import ModulePass
from xdsl.traits import IsTerminator

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.calls import reached_from
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.marks import Role
from xdsl_pir.dialects.pd_op.literals import encode
from xdsl_pir.dialects.types import is_none, set_type
from xdsl_pir.dialects.walking import discard
from xdsl_pir.dialects.weights import drop_unused_weights

from .eager_deletion import remove_frees
from .entry import Entry, concerns_us, entry_of, program_of
from .inline_pylayer import strip_backward
from .prune import drop_unused_derivatives, remove_unneeded
from .roles import roles_of


@dataclass(frozen=True)
class PruneBackward(ModulePass):
    name = "prune-backward"

    test: bool = False
    """Also switch dropout, batch norm and RNNs to test mode, and drop every update."""
    func: str | None = None

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        if not (self.func or concerns_us(op)):
            return
        entry = program_of(op, self.func)
        if entry.backward_inputs() or any(map(entry.is_gradient, entry.outputs())):
            entry = entry_of(op, self.func)
        prune_backward(entry, test=self.test)
        drop_unused_derivatives(op)
        drop_unused_weights(op)


def prune_backward(entry: Entry, *, test: bool = False, keep: Sequence[SSAValue] = ()) -> None:
    """Forward values in `keep` stay though no output needs them."""
    remove_frees(entry.block)
    roles = roles_of(entry)
    later = {op for op, role in roles.items() if role != Role.FORWARD}
    # An input that was never used is part of the signature, not something the backward needed.
    idle = [v for v in entry.inputs().values() if v.first_use is None and v.owner not in later]
    idle = [value for value in (*idle, *entry.block.args) if value not in entry.backward_inputs()]
    idle += [value for value in keep if value.owner not in later]
    outputs = entry.outputs().items()
    entry.drop_outputs([name for name, x in outputs if x.owner in later or entry.is_gradient(name)])
    for op in reversed(roles):
        is_dropped = op in later or (test and isinstance(op, pir.UpdateOp))
        if (
            is_dropped
            and op.parent is not None
            and not op.has_trait(IsTerminator, value_if_unregistered=False)
        ):
            discard(op)
    blocks = [entry.block, *(each.body for each in reached_from(entry.block))]
    for op in [op for each in blocks for op in each.walk(region_first=True)]:
        if isinstance(op, pir.PyLayerOp) and op.parent is not None:
            strip_backward(op)
        elif test and isinstance(op, pd_op.TableOp):
            _switch_to_test(op)
    remove_unneeded(entry, idle)


def _switch_to_test(op: pd_op.TableOp) -> None:
    if "is_test" not in op.properties or op.parent is None:
        return
    spec = op.definition.spec
    op.properties["is_test"] = encode(True)
    if "trainable_statistics" in op.properties:
        op.properties["trainable_statistics"] = encode(False)
    if "random" in spec.traits and not is_none((key := op.operands[len(spec.inputs) - 1]).type):
        op.operands[op.operands.index(key)] = Emitter.ahead_of(op).unwrap(None)
    for result, type_ in zip(op.results, op.inferred_types()):
        if result.first_use is None:
            set_type(result, type_)

"""Splits a training program into a forward and a backward that run at different times.

The forward gains the outputs `saved.0`, `saved.1`, ..., and the backward the inputs of the same
names: exactly the values and stacks that it needs, and only the shape of those whose data it
does not read. Neither part keeps any state, so backwards may run in any order, and again.
"""

from dataclasses import dataclass
from itertools import count
from typing import Literal

from xdsl.context import Context
from xdsl.dialects import func
from xdsl.dialects.builtin import ModuleOp, UnitAttr
from xdsl.ir import Operation, Region, SSAValue
from xdsl.passes import ModulePass

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.marks import SAVED, Role
from xdsl_pir.dialects.names import named_values
from xdsl_pir.dialects.pir.stacks import held_by, stack_of
from xdsl_pir.dialects.types import HandleType
from xdsl_pir.dialects.weights import drop_unused_weights, weights_of
from xdsl_pir.ops.errors import PirError

from .autodiff.saving import is_constant, redirect, remade, shrink_to_shape, uses_from
from .eager_deletion import remove_frees
from .entry import Entry, FunctionEntry, entry_of
from .inline_pylayer import inline_pylayers
from .ports import port_attributes, with_ports, without_ports
from .prune import drop_unused_derivatives, remove_unneeded
from .recompute import recompute
from .roles import roles_of


@dataclass(frozen=True)
class SplitTraining(ModulePass):
    name = "split-training"

    part: Literal["forward", "backward"]
    """Which of the two to keep."""
    func: str | None = None

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        if isinstance(entry := entry_of(op, self.func), FunctionEntry):
            self._split_function(entry)
        else:
            backward = split_off_backward(op)
            if self.part == "backward":
                functions = [each for each in op.ops if isinstance(each, func.FuncOp)]
                for function in functions:
                    function.detach()
                op.body.erase_block(0, safe_erase=False)
                backward.body.move_blocks(op.body)
                op.body.block.insert_ops_before(functions, next(iter(op.ops)))
        drop_unused_derivatives(op)
        drop_unused_weights(op)

    def _split_function(self, entry: FunctionEntry) -> None:
        """The parts are made in a module's body, once it is known which calls may be dropped."""
        remove_frees(entry.block)
        remove_unneeded(entry, entry.block.args)
        attributes = port_attributes(entry)
        forward = ModuleOp(Region(with_ports(entry)))
        parts = {"forward": forward, "backward": split_off_backward(forward)}
        for name, part in parts.items():
            if name == self.part:
                without_ports(part.body.detach_block(0), entry.function, attributes)
            else:
                part.drop_all_references()


def split_off_backward(module: ModuleOp) -> ModuleOp:
    """Leave the forward in `module`, and return the backward, with the optimizer's steps."""
    forward = Entry(module.body.block)
    remove_frees(module)
    remove_unneeded(forward, forward.inputs().values())
    taken = set(named_values(forward.block))
    later = _backward_ops(forward)
    if not later:
        raise PirError("split-training: the program has no backward; run autodiff first")
    for op in later:
        op.detach()
    backward = ModuleOp(later)
    weights_of(backward).update(weights_of(module))
    start = Emitter(backward.body.block, later[0], Role.BACKWARD)
    for value, uses in uses_from(forward.block, later).items():
        if is_constant(value):
            redirect(uses, remade(value, start))
        else:
            shrink_to_shape(value, uses, start)

    names = (name for number in count() if (name := f"saved.{number}") not in taken)

    def hand_over(value: SSAValue) -> SSAValue:
        name = next(names)
        forward.emitter().insert(pd_op.FetchOp(name, value)).attributes[SAVED] = UnitAttr()
        return Entry(backward.body.block).add_input(name, value.type, start)

    copies: dict[SSAValue, Operation] = {}
    for value, uses in uses_from(forward.block, later).items():
        if isinstance(value.type, HandleType) and isinstance(value.owner, pir.StackCreateOp):
            if (stack := stack_of(value)) not in copies:
                copies[stack] = start.insert(pir.StackCreateOp(held_by(stack), hand_over(stack)))
            redirect(uses, copies[stack].results[value.owner.results.index(value)])
        else:
            redirect(uses, hand_over(value))
    drop_unused_weights(backward)
    return backward


def _backward_ops(entry: Entry) -> list[Operation]:
    """By role. An input that only the backward uses, such as a learning rate, goes with it."""
    later = {op for op, role in roles_of(entry).items() if role != Role.FORWARD}
    for op in reversed(entry.block.ops):
        users = [
            entry.block.find_ancestor_op_in_block(use.operation)
            for result in op.results
            for use in result.uses
        ]
        is_source = isinstance(op, pd_op.DataOp | pir.ParameterOp)
        if users and (is_source or is_constant(op.results[0])) and later.issuperset(users):
            later.add(op)
    return [op for op in entry.block.ops if op in later]


def split_for_speed(module: ModuleOp) -> ModuleOp:
    """As `split_off_backward`, for parts that will only be run: no gradient passes through them.

    What is cheaper to compute again than to hand over, the backward computes again.
    """
    inline_pylayers(module)
    recompute(module)
    return split_off_backward(module)

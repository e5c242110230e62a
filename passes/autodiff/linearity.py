"""Tells whether a pylayer's backward is linear in the gradients that it takes.

A true derivative is, but a custom backward may clip or normalise. Two methods are right only for a
linear one: running it on the parts of a gradient and adding the results, and transposing it to get
a forward derivative.

The analysis gives each value of the backward a `Degree`. It needs no list of linear ops: an op is
linear in some inputs if their gradients do not depend on them, and if it adds nothing to them.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from enum import Flag

import numpy as np
from xdsl.dialects.builtin import NameLoc
from xdsl.ir import Block, Operation, SSAValue

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.interfaces import Flow, flow_of
from xdsl_pir.dialects.locations import place_of
from xdsl_pir.dialects.pd_op.generated import FullLikeOp, FullOp, FullWithTensorOp, ShareDataOp
from xdsl_pir.dialects.pd_op.table_op import small_constant
from xdsl_pir.dialects.pir.control import yielded
from xdsl_pir.dialects.types import HandleType, is_differentiable
from xdsl_pir.dialects.walking import discard, terminator_of, used_by
from xdsl_pir.ops.errors import NotStaticError, OpError
from xdsl_pir.ops.gradients import can_decompose, has_rules, pull_back, saved_for

from ..decompose import decompose_ops
from .activity import GradientPaths, slots_of

_ADDED = ("bias", "value", "values", "pad_value", "epsilon")
"""What the table calls an attribute that an op adds to its input, or puts among it."""


class Degree(Flag):
    """The kinds of term in a value, as a function of the gradients. `|` is that of a sum."""

    ZERO = 0
    CONSTANT = 1
    LINEAR = 2
    OTHER = CONSTANT | LINEAR


def nonlinear_pylayers(
    block: Block, sources: Iterable[SSAValue], targets: Iterable[SSAValue]
) -> list[str]:
    """Names the layers between the sources and the targets whose backward may not be linear."""
    if not (layers := [op for op in block.walk() if isinstance(op, pir.PyLayerOp)]):
        return []
    active = GradientPaths(block).between(sources, targets)
    passed = (layer for layer in layers if layer in active and layer.has_backward)
    return [
        _name(layer)
        for layer in passed
        if any(layer.operands[index] in active for index in nonlinear_inputs(layer))
    ]


def _name(layer: pir.PyLayerOp) -> str:
    name = layer.location.desc.data if isinstance(layer.location, NameLoc) else layer.name
    return f"{name} (at {place})" if (place := place_of(layer)) else name


def nonlinear_inputs(layer: pir.PyLayerOp) -> list[int]:
    """The indices of the operands whose gradient may not be linear in those of the results."""
    backward = layer.backward.clone().block
    degrees = degrees_of(backward, dict.fromkeys(backward.args[1:], Degree.LINEAR))
    return [index for index, each in zip(layer.tensor_inputs, degrees) if Degree.CONSTANT in each]


def degrees_of(block: Block, given: dict[SSAValue, Degree]) -> list[Degree]:
    """Of what the block yields. An argument that is not `given` is constant. Changes the block."""
    for op in list(block.ops):
        decompose_ops(op, lambda each: can_decompose(each.definition) and not _is_primitive(each))
    analysis = _Analysis()
    analysis.raise_to((given.get(argument, Degree.CONSTANT) for argument in block.args), block.args)
    # Degrees only rise, so this ends once loops and stacks have carried them everywhere.
    while analysis.has_changed:
        analysis.has_changed = False
        analysis.visit(block)
    return analysis.of(yielded(block))


def _is_primitive(op: pd_op.TableOp) -> bool:
    """Whether its gradient is known to be its derivative. A plugin's may pass straight through."""
    return has_rules(op.definition) and "." not in op.definition.name


class _Analysis:
    def __init__(self) -> None:
        self._degrees: defaultdict[Hashable, Degree] = defaultdict(lambda: Degree.ZERO)
        self._linear: dict[Hashable, bool] = {}
        self.has_changed = True

    def of(self, values: Iterable[Hashable]) -> list[Degree]:
        return [self._degrees[value] for value in values]

    def raise_to(self, degrees: Iterable[Degree], targets: Iterable[Hashable]) -> None:
        for degree, target in zip(degrees, targets):
            self.has_changed |= degree not in self._degrees[target]
            self._degrees[target] |= degree

    def _varies(self, values: Iterable[SSAValue]) -> bool:
        return any(Degree.LINEAR in degree for degree in self.of(values))

    def _spoil(self, targets: Sequence[Hashable], causes: Iterable[SSAValue]) -> None:
        """The targets depend on the causes in some way that is not linear."""
        if self._varies(causes):
            self.raise_to([Degree.OTHER] * len(targets), targets)

    def _regions(self, flow: Flow) -> None:
        routed = {value for route in flow.routes for each in route.receivers for value in each}
        for argument in (each for block in flow.blocks for each in block.args):
            if argument not in routed and not isinstance(argument.type, HandleType):
                self.raise_to([Degree.CONSTANT], [argument])  # Such as a loop's index.
        self._send(flow, flow.op)
        for block in flow.blocks:
            self.visit(block)
            self._send(flow, terminator_of(block))
        # If the gradients decide what runs, nothing that leaves the op is linear in them.
        pushes = (each for each in flow.op.walk() if isinstance(each, pir.TuplePushOp))
        slots = (slot for push in pushes for slot in slots_of(push.inlet))
        self._spoil([*flow.op.results, *slots], flow.conditions)

    def _send(self, flow: Flow, sender: Operation) -> None:
        for route, values in flow.sent_by(sender):
            for receiver in route.receivers:
                self.raise_to(self.of(values), receiver)

    def visit(self, block: Block) -> None:
        for op in block.ops:
            match op:
                case pd_op.TableOp():
                    self.raise_to([self._table_op(op)] * len(op.results), op.results)
                case pd_op.ConstantOp():
                    self.raise_to([Degree.CONSTANT if op.array.any() else Degree.ZERO], op.results)
                case _ if flow := flow_of(op):
                    self._regions(flow)
                case pir.TuplePushOp():
                    self.raise_to(self.of(op.operands[1:]), slots_of(op.inlet))
                case pir.TuplePopOp():
                    # The layer's own outlet is constant, and a stack made here starts as zero.
                    (held,) = self.of([op.outlet])
                    self.raise_to(
                        (held | each for each in self.of(slots_of(op.outlet))), op.results
                    )
                case pir.CombineOp() | pir.SplitOp() | pir.SliceOp() | pir.StackCreateOp():
                    for degree in self.of(op.operands):
                        self.raise_to([degree] * len(op.results), op.results)
                case pir.NoneOp() | pir.YieldOp():
                    pass
                case _:
                    self.raise_to([Degree.CONSTANT] * len(op.results), op.results)
                    self._spoil(op.results, () if isinstance(op, pir.IsNoneOp) else used_by(op))

    def _table_op(self, op: pd_op.TableOp) -> Degree:
        read = [value for index, value in enumerate(op.operands) if op.reads_data_of(index)]
        degrees = dict(zip(read, self.of(read)))
        if Degree.OTHER in degrees.values():
            return Degree.OTHER
        degree = Degree.LINEAR if self._varies(read) else Degree.ZERO
        if isinstance(op, ShareDataOp):
            return degrees[read[0]]
        if isinstance(op, FullOp | FullLikeOp | FullWithTensorOp) and not degree:
            value = op.argument("value")
            return degrees[value] if isinstance(value, SSAValue) else Degree(bool(value))
        if op.name == "pd_op.create_array":
            return Degree.ZERO
        # What is linear in some operands is also zero if they are.
        carriers = [value for value in read if degrees[value] == degree and _is_float(value)]
        constants = [value for value in read if degrees[value] == Degree.CONSTANT]
        if (key := (op, *degrees.values())) not in self._linear:
            self._linear[key] = bool(carriers) and is_linear(op, carriers, constants)
        return degree if self._linear[key] else degree | Degree.CONSTANT


def _is_float(value: SSAValue) -> bool:
    return is_differentiable(value.type)


def is_linear(op: pd_op.TableOp, carriers: list[SSAValue], constants: list[SSAValue]) -> bool:
    """In the `carriers` together, if the other operands are zero or among the `constants`."""
    spec = op.definition.spec
    inputs = op.operands[: len(spec.inputs)]
    if not _is_primitive(op) or "stepwise" in spec.traits or not any(map(_is_float, op.results)):
        return False
    if any(value in carriers for value in op.operands[len(inputs) :]):
        return False
    for attribute in spec.attributes:
        if attribute.name in _ADDED:
            added = op.argument(attribute.name)
            added = small_constant(added) if isinstance(added, SSAValue) else added
            if added is None or np.any(added):
                return False
    varying = {*carriers, *op.results}
    # A constant must be a factor. That shows in its gradient, which then depends on the carriers.
    factors = (value for value in constants if value in inputs and _is_float(value))
    return varying.isdisjoint(_read_by_gradients(op, carriers)) and not any(
        varying.isdisjoint(_read_by_gradients(op, [factor])) for factor in factors
    )


def _read_by_gradients(op: pd_op.TableOp, values: Collection[SSAValue]) -> set[SSAValue]:
    """All whose data the gradients of some operands depend on, at the op's own attributes."""
    wanted = tuple(value in values for value in op.operands[: len(op.definition.spec.inputs)])
    emitter = Emitter(scratch := Block(arg_types=op.result_types))
    try:
        with emitter.tracing():
            results, seeds = ([*map(emitter.wrap, each)] for each in (op.results, scratch.args))
            found = pull_back(op.definition, emitter.arguments_of(op), results, seeds, wanted)
            # A rule gives None where its op is constant or counts, as a norm of order 0 does.
            read = {emitter.unwrap(gradient) for gradient in found}
            if any(want and gradient is None for want, gradient in zip(wanted, found)):
                read.update(op.results)
    except (NotStaticError, OpError):
        inputs, outputs = saved_for(op.definition, wanted)
        return {*(op.operands[i] for i in inputs), *(op.results[i] for i in outputs)}
    for step in list(reversed(scratch.ops)):
        if not read.isdisjoint(step.results):
            read.update(
                value
                for index, value in enumerate(step.operands)
                if not isinstance(step, pd_op.TableOp) or step.reads_data_of(index)
            )
        discard(step)
    # A rule gets the items of a list, not the list.
    lists = (value for value in op.operands if isinstance(value.owner, pir.CombineOp))
    return read | {value for value in lists if not read.isdisjoint(used_by(value.owner))}  # type: ignore[arg-type]

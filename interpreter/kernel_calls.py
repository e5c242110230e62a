"""The instruction that calls a numpy kernel."""

import sys
from collections.abc import Callable, Collection

import numpy as np
from xdsl.ir import SSAValue

from xdsl_pir.dialects.pd_op.table_op import OpCall
from xdsl_pir.dialects.types import is_none, is_tensor, tensor_meta
from xdsl_pir.ops.compute import as_data, attribute_value, kernel_of, takes_out
from xdsl_pir.ops.dtypes import Array

from .scope import NO_VARIABLE, Data, Layout, Scope

_SMALLEST_REUSED_BYTES = 1 << 15
"""Below this, the checks cost more than a new buffer."""


def kernel_call(op: OpCall, layout: Layout, dying: Collection[SSAValue]) -> Callable[[Scope], None]:
    definition, arguments = op.definition, op.arguments()
    kernel = kernel_of(definition, [not is_none(type_) for type_ in op.result_types])
    operands = [
        (position, arg, layout.slot(value))
        for position, (arg, value) in enumerate(zip(definition.spec.args, arguments))
        if isinstance(value, SSAValue)
    ]
    inputs = [(position, slot) for position, arg, slot in operands if arg.is_tensor]
    computed = [operand for operand in operands if not operand[1].is_tensor]
    results = layout.slots(op.results)
    donors = layout.clearable(_donors(op, dying))
    # The result has the shape that these broadcast to.
    shaping = inputs[:1] if "patches" in definition.spec.traits else inputs
    input_slots = [slot for _, slot in shaping if slot != NO_VARIABLE]

    def gather(scope: Scope) -> list[Data]:
        args = arguments.copy()
        for position, slot in inputs:
            args[position] = scope[slot]
        for position, arg, slot in computed:
            args[position] = attribute_value(arg, scope[slot])
        return args

    def call(scope: Scope) -> None:
        scope[results[0]] = as_data(kernel(*gather(scope)))

    def call_in_place(scope: Scope) -> None:
        if (out := _dead_buffer(scope, donors, input_slots)) is None:
            scope[results[0]] = as_data(kernel(*gather(scope)))
        else:
            scope[results[0]] = kernel(*gather(scope), out=out)

    def call_for_several(scope: Scope) -> None:
        given = kernel(*gather(scope))
        for slot, data in zip(results, given if len(results) > 1 else (given,)):
            if slot != NO_VARIABLE:
                scope[slot] = as_data(data)

    if len(results) != 1 or results[0] == NO_VARIABLE:
        return call_for_several
    return call_in_place if donors else call


def _donors(op: OpCall, dying: Collection[SSAValue]) -> list[SSAValue]:
    """The dying inputs whose buffer has the result's dtype, and may be large."""
    patches = "patches" in op.definition.spec.traits
    if not (patches or takes_out(op.definition)):
        return []
    if len(op.results) != 1 or not is_tensor(op.results[0].type):
        return []
    result = tensor_meta(op.results[0].type)
    if result.is_static and np.prod(result.shape) * result.dtype.itemsize < _SMALLEST_REUSED_BYTES:
        return []
    inputs = op.operands[: 1 if patches else len(op.definition.spec.inputs)]
    tensors = [value for value in inputs if value in dying and is_tensor(value.type)]
    return [value for value in tensors if tensor_meta(value.type).dtype == result.dtype]


def _references(scope: Scope, slot: int) -> int:
    return sys.getrefcount(scope[slot])


_HELD_BY_SCOPE_ALONE = _references([np.empty(0)], 0)


def _dead_buffer(scope: Scope, donors: tuple[int, ...], inputs: list[int]) -> Array | None:
    """A donor that nothing else can see: a view, a list, a stack or a caller would refer to it."""
    for slot in donors:
        if _references(scope, slot) == _HELD_BY_SCOPE_ALONE:
            buffer = scope[slot]
            if (
                buffer.nbytes >= _SMALLEST_REUSED_BYTES
                and buffer.flags.owndata
                and buffer.flags.writeable
                and buffer.shape == np.broadcast_shapes(*(scope[other].shape for other in inputs))
            ):
                return buffer
    return None

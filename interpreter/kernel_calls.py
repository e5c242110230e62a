"""The instruction that calls a numpy kernel."""

import sys

import numpy as np

from xdsl_pir.ops.compute import as_data, attribute_value, kernel_of
from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.registry import lookup_kernel

from .plan import KernelCall
from .scope import NO_VARIABLE, Data, Instruction, Scope

SMALLEST_REUSED_BYTES = 1 << 15
"""Below this, the checks cost more than a new buffer."""


def kernel_call(work: KernelCall) -> Instruction:
    name, family, arguments, operands, results, donors = work
    spec = (definition := lookup_kernel(name, family)).spec
    kernel = kernel_of(definition, [slot != NO_VARIABLE for slot in results])
    inputs = [(at, slot) for at, slot in operands if spec.args[at].is_tensor]
    computed = [(at, spec.args[at], slot) for at, slot in operands if not spec.args[at].is_tensor]
    # The result has the shape that these broadcast to.
    shaping = inputs[:1] if "patches" in spec.traits else inputs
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


def _references(scope: Scope, slot: int) -> int:
    return sys.getrefcount(scope[slot])


_HELD_BY_SCOPE_ALONE = _references([np.empty(0)], 0)


def _dead_buffer(scope: Scope, donors: tuple[int, ...], inputs: list[int]) -> Array | None:
    """A donor that nothing else can see: a view, a list, a stack or a caller would refer to it."""
    for slot in donors:
        if _references(scope, slot) == _HELD_BY_SCOPE_ALONE:
            buffer = scope[slot]
            if (
                buffer.nbytes >= SMALLEST_REUSED_BYTES
                and buffer.flags.owndata
                and buffer.flags.writeable
                and buffer.shape == np.broadcast_shapes(*(scope[other].shape for other in inputs))
            ):
                return buffer
    return None

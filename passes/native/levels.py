"""For `channels-last`: finds the layers of a quantized network, which can multiply bytes.

```mlir
%x = pd_op.multiply(%levels, %a)               %0 = pd_op.matmul(%levels, %weight_levels)
%w = pd_op.multiply(%weight_levels, %b)   =>   %1 = pd_op.multiply(%a, %b)
%y = pd_op.matmul(%x, %w)                      %y = pd_op.multiply(%0, %1)
```
An input's levels were just rounded and clipped to a byte's range. A weight's levels are stored as
floats, and are known by the two ops of a dequantization. The preparation checks them.
"""

from __future__ import annotations

from collections.abc import Collection
from functools import reduce
from math import prod

from xdsl.ir import SSAValue

from xdsl_pir.dialects.emitter import Emitter, Symbol
from xdsl_pir.dialects.pd_op.table_op import OpCall, small_constant
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.families.channels_last import BYTE_OFFSET, BYTES_IN_SUM
from xdsl_pir.ops.generated import api as op

from .tensors import dtype_of, name_of, shape_of

_LEAST_DEPTH = _LEAST_FILTERS = 32
"""With fewer, converting the input and the result costs what the products save."""


def _operands_of(value: SSAValue, name: str) -> list[SSAValue]:
    owner = value.owner
    return list(owner.operands) if isinstance(owner, OpCall) and name_of(owner) == name else []


def _is_level(value: SSAValue) -> bool:
    bound = None if (found := small_constant(value)) is None or found.size != 1 else found.item()
    return bound in range(-BYTE_OFFSET, BYTE_OFFSET)


def _dequantization(value: SSAValue, fixed: Collection[SSAValue]) -> list[SSAValue]:
    """The levels, the scale and the highest level of `levels * scale / highest`, or nothing."""
    if (quotient := _operands_of(value, "divide")) and _is_level(quotient[1]):
        product = _operands_of(quotient[0], "multiply")
        if product and product[1] in fixed and product[0].type == value.type:
            return [*product, quotient[1]]
    return []


def _is_quantized(value: SSAValue) -> bool:
    for name in ("minimum", "maximum"):
        if not ((operands := _operands_of(value, name)) and _is_level(operands[1])):
            return False
        value = operands[0]
    return bool(_operands_of(value, "round")) and value.owner.argument("decimals") == 0  # type: ignore[union-attr]


def move_scales_behind(call: OpCall, fixed: set[SSAValue]) -> bool:
    """Have a quantized convolution or product work on the levels. False if it is none, or small."""
    of_input, of_weights = (_dequantization(value, fixed) for value in call.operands)
    if not (of_input and of_weights and _is_quantized(of_input[0])):
        return False
    shape, scales = shape_of(of_weights[0]), shape_of(of_weights[1])
    is_matrix = name_of(call) == "matmul"
    axis = int(is_matrix and not call.argument("transpose_y"))
    by_filter = prod(scales) == (*[1] * len(shape), *scales)[axis - len(shape)]
    filters = shape[axis] // (1 if is_matrix else call.argument("groups"))
    if not by_filter or prod(shape_of(of_input[1])) != 1 or shape[1 - axis] % BYTES_IN_SUM:
        return False
    is_small = filters < _LEAST_FILTERS or prod(shape) < _LEAST_DEPTH * shape[axis]
    if is_small or dtype_of(call.results[0]) != dtypes.float32:
        return False
    call.operands = of_input[0], of_weights[0]
    assert call.parent is not None
    uses, emitter = list(call.results[0].uses), Emitter(call.parent, call.next_op)
    with emitter.tracing():
        steps = (
            op.reshape(Symbol(scale) / Symbol(highest), (-1,) if is_matrix else (-1, 1, 1))
            for _, scale, highest in (of_input, of_weights)
        )
        scaled = emitter.unwrap(Symbol(call.results[0]) * reduce(op.multiply, steps))
    for use in uses:
        use.operation.operands[use.index] = scaled
    return True

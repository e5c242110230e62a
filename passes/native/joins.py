"""For `native-primitives`: a sum of padded parts that do not overlap is one `concat`.

```mlir
%0 = pd_op.concat([%a, %zeros])
%1 = pd_op.concat([%zeros, %b])   =>   %y = pd_op.concat([%a, %b])
%y = pd_op.add(%0, %1)
```
The gradient of a tensor that was cut into slices has this form, as for q, k and v.
"""

from itertools import pairwise
from typing import NamedTuple

from xdsl.ir import Region, SSAValue

from xdsl_pir.dialects.emitter import Emitter, Symbol
from xdsl_pir.dialects.pd_op.generated import AddOp, ConcatOp
from xdsl_pir.dialects.walking import replace_op
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib.sizes import replaced
from xdsl_pir.ops.symbolic import has_symbols, hint
from xdsl_pir.ops.value import Value

from .accumulation import is_zeros
from .kinds import kind_of
from .tensors import bytes_of, shape_of, tensors_of

_WORTH_JOINING_BYTES = 1 << 16


class _Part(NamedTuple):
    axis: int
    start: int
    end: int
    value: SSAValue


def join_padded_parts(region: Region) -> None:
    for add in [each for each in region.walk() if isinstance(each, AddOp) and kind_of(each)]:
        if hint(bytes_of(add.results[0])) < _WORTH_JOINING_BYTES:
            continue
        sides = [
            _parts_of(each) if each.type == add.results[0].type else [] for each in add.operands
        ]
        parts = sorted(sides[0] + sides[1], key=lambda part: part.start)
        if all(sides) and all(a.axis == b.axis and a.end <= b.start for a, b in pairwise(parts)):
            _join(add, parts)


def _parts_of(value: SSAValue) -> list[_Part]:
    """Those that are not zeros, if it is a concat that nothing else reads."""
    if not (isinstance(join := value.owner, ConcatOp) and value.has_one_use() and kind_of(join)):
        return []
    axis, parts, end = int(join.argument("axis")) % len(shape_of(value)), [], 0
    for item in tensors_of(join):
        start, end = end, end + shape_of(item)[axis]
        parts += [] if is_zeros(item) else [_Part(axis, start, end, item)]
    return [] if has_symbols([end, *(part.start for part in parts)]) else parts


def _join(add: AddOp, parts: list[_Part]) -> None:
    whole, axis, items, end = Symbol(add.results[0]), parts[0].axis, [], 0
    with (emitter := Emitter.ahead_of(add)).tracing():

        def zeros(length: int) -> list[Value]:
            return [op.full(replaced(whole.dims, axis, length), 0, whole.dtype)] if length else []

        for part in parts:
            items, end = [*items, *zeros(part.start - end), Symbol(part.value)], part.end
        joined = op.concat([*items, *zeros(whole.dims[axis] - end)], axis)
    replace_op(add, [emitter.unwrap(joined)])

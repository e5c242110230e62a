"""Gives fixed shapes to a loop whose tensors grow, such as a decoder with its cache of keys.

`pad-loops{capacity=64}` carries each such tensor as a buffer and a size:
```mlir
^bb0(%k: tensor<?x8xf32>):              ^bb0(%k: tensor<64x8xf32>, %size: tensor<i64>, ...):
  %next = pd_op.concat([%k, %row])  =>    %next = pd_op.scatter_rows(%k, %size, %row)
```
Reductions and products mask what lies past the size. The program gains an output for each loop: the
largest size that had to fit. If that is above the capacity, or a case arose that the `rules` leave
out, the run fails. A loop that cannot be given fixed shapes throughout is left as it is.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, SSAValue
from xdsl.passes import ModulePass
from xdsl.traits import is_side_effect_free

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.effects import without_unused
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.pd_op.table_op import held_sizes, small_constant
from xdsl_pir.dialects.types import HandleType, is_tensor, meta_of, tensor_meta
from xdsl_pir.dialects.walking import discard, used_by
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import PirError
from xdsl_pir.ops.generated import api
from xdsl_pir.ops.lib.network import at_most, select
from xdsl_pir.ops.lib.primitives import integer
from xdsl_pir.ops.lib.sizes import replaced
from xdsl_pir.ops.lowering import UnsupportedError
from xdsl_pir.ops.meta import DYNAMIC, TensorMeta
from xdsl_pir.ops.symbolic import has_symbols
from xdsl_pir.ops.value import evaluating

from ..entry import concerns_us
from ..lowering.builder import Tensor
from ..lowering.padded import LARGEST, Padded, capacity_for
from ..native.shapes import settle_shapes
from ..size_folding import size_array
from .evaluator import PaddingEvaluator

LARGEST_SIZE = "@largest_size"


@dataclass(frozen=True)
class PadLoops(ModulePass):
    name = "pad-loops"

    capacity: int = 64
    """The length of each buffer on the axis that grows."""

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        if self.capacity < 1:
            raise PirError(f"pad-loops: the capacity must be positive, but is {self.capacity}")
        if concerns_us(op) and any(isinstance(each, pir.WhileOp) for each in op.walk()):
            settle_shapes(op)
            pad_loops(op, self.capacity)


def pad_loops(module: ModuleOp, capacity: int) -> int:
    """The shapes must be settled. Gives the number of outputs that were added."""
    tried, added = set[Operation](), 0
    while holder := next((op for op in changing_loops(module) if op not in tried), None):
        tried.add(holder)
        if (largest := _pad(holder, capacity)) is not None:
            module.body.block.add_op(pd_op.FetchOp(f"{LARGEST_SIZE}.{added}", largest))
            added += 1
            settle_shapes(module)
    return added


def changing_loops(module: ModuleOp) -> list[Operation]:
    """The ops at the top level that are or hold a loop in which a shape is open."""
    return [
        op
        for op in module.ops
        if isinstance(op, pir.WhileOp | pir.IfOp)
        and any(isinstance(each, pir.WhileOp) and _has_open_shape(each) for each in op.walk())
    ]


def _has_open_shape(loop: Operation) -> bool:
    types = (x.type for op in loop.walk() for x in op.results if x.first_use or op is loop)
    return any(is_tensor(type_) and not tensor_meta(type_).is_static for type_ in types)


def _pad(op: Operation, capacity: int) -> SSAValue | None:
    """Gives the largest size, or None if the op stays."""
    values = (value for each in op.walk() for value in (*each.operands, *each.results))
    if not is_side_effect_free(op) or any(isinstance(x.type, HandleType) for x in values):
        return None
    walk = PaddingEvaluator(capacity)
    walk.emitter.location = op.location
    try:
        with evaluating(walk):
            walk.values.update({value: _stand_in(walk, value) for value in used_by(op)})
            given = walk.results_of(op)
            # The check comes first, so that nothing goes on with the results of a wrong run.
            largest = select(walk.holds(), walk.state[LARGEST], -1)
            largest = walk.as_is(
                "checked_index", largest.meta, largest, capacity + 1, "padded size"
            )
            results = [walk.emitter.unwrap(_cropped(walk, each)) for each in given]
    except PirError:
        walk.drop_trials()
        walk.top.drop_all_references()
        return None
    walk.drop_trials()
    emitter, parts = Emitter.ahead_of(op), list(walk.top.ops)
    emitter.location = None
    for part in parts:
        part.detach()
        emitter.insert(part)
    for old, new in zip(op.results, results):
        old.replace_all_uses_with(new)
    discard(op)
    without_unused([part for part in parts if part is not largest.ssa.owner])
    return largest.ssa


def _stand_in(walk: PaddingEvaluator, value: SSAValue) -> Any:
    """For a value from ahead of the loop."""
    if isinstance(value.owner, pir.CombineOp):
        return [_stand_in(walk, item) for item in value.owner.operands]
    if (meta := meta_of(value.type)) is None:
        return None
    if isinstance(meta, list):
        raise UnsupportedError("the items of a list are not known")
    x = Tensor(value, meta, small_constant(value))
    if has_symbols(sizes := held_sizes(value)):
        x.formulas = size_array(sizes, tensor_meta(value.type).shape)
    if not isinstance(meta, TensorMeta) or meta.is_static:
        return x
    if meta.dims is None or meta.dims.count(DYNAMIC) > 1:
        raise UnsupportedError("more than one size is open")
    axis = meta.dims.index(DYNAMIC)
    shape = walk.as_is("shape64", TensorMeta((x.ndim,), dtypes.int64), x)
    size = api.take_slices(shape, integer(axis), 0)
    capacity = capacity_for(size)
    rows = at_most(walk.constant(np.arange(capacity)), size - 1)
    whole = TensorMeta(replaced(x.dims, axis, capacity), x.dtype)
    buffer = walk.as_is("index_select", whole, x, rows, axis)
    return Padded(buffer, replaced((None,) * x.ndim, axis, size))


def _cropped(walk: PaddingEvaluator, x: Any) -> Any:
    if not isinstance(x, Padded):
        return x
    (axis,) = (axis for axis, size in enumerate(x.sizes) if size is not None)
    return walk.as_is("strided_slice", x.meta, x.buffer, (axis,), (0,), (x.sizes[axis],), (1,))

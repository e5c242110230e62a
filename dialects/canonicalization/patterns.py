"""The rewrites of `canonicalize` on ops of the table. Each tells whether it changed the op.

```mlir
%0 = pd_op.full(shape = [], value = -1)
%1 = pd_op.expand_as(%dy, %x)             =>    %2 = pd_op.multiply(%dy, %x)
%2 = pd_op.multiply(%1, %x)                     %4 = pd_op.subtract(%dx, %2)
%3 = pd_op.multiply(%2, %0)
%4 = pd_op.add(%dx, %3)
```
"""

from collections.abc import Callable

import numpy as np
from xdsl.ir import Block, Operation, SSAValue
from xdsl.pattern_rewriter import PatternRewriter, RewritePattern
from xdsl.traits import ConstantLike

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import DType
from xdsl_pir.ops.errors import OpError

from ..pd_op import TableOp, constant_op
from ..pd_op import generated as table
from ..pd_op.table_op import fold_attribute_operands, infer_results
from ..types import is_tensor, tensor_meta
from .folders import (
    broadcasts_into,
    computed,
    has_any,
    producer,
    shape_to_ask,
    splat_of,
    unchanged_input,
)
from .replacing import forward, may_skip, rebuild, replace
from .structure import simplify_structure


class Simplify(RewritePattern):
    def match_and_rewrite(self, op: Operation, rewriter: PatternRewriter, /) -> None:
        if not isinstance(op, TableOp):
            simplify_structure(op, rewriter)
        elif fold_attribute_operands(op):
            rewriter.notify_op_modified(op)
        elif op.operands and len(op.results) == 1 and is_tensor(op.result_types[0]):
            any(rule(op, rewriter) for rule in _RULES)


def _fold(op: TableOp, rewriter: PatternRewriter) -> bool:
    if (source := unchanged_input(op)) is not None and forward(rewriter, op, source):
        return True
    array = None if op.has_trait(ConstantLike) else computed(op)
    return array is not None and replace(rewriter, op, constant_op(array))


def _constant_to_the_right(op: TableOp, rewriter: PatternRewriter) -> bool:
    """So that other rules, `cse` and users' patterns meet one form."""
    # With fused multiply-adds, a complex product's last bit depends on the order.
    if not has_any(op, "commutative") or _dtype(op.results[0]) in dtypes.COMPLEXES:
        return False
    x, y = op.operands[:2]
    if splat_of(x) is None or splat_of(y) is not None:
        return False
    op.operands = [y, x, *op.operands[2:]]
    rewriter.notify_op_modified(op)
    return True


def _dtype(value: SSAValue) -> DType:
    return tensor_meta(value.type).dtype


def _input_behind(inner: Operation | Block | None) -> SSAValue | None:
    """The first input of an op of one result, if that op's user may take it instead."""
    if isinstance(inner, TableOp) and may_skip(inner.results[0], inner.operands[0]):
        return inner.operands[0]
    return None


def _spell_out_shape(op: TableOp, rewriter: PatternRewriter) -> bool:
    """An operand that only lends its shape gives way to that shape, where it is static."""
    out, x = tensor_meta(op.result_types[0]), op.operands[0]
    if not op.definition.spec.no_need_buffer or not out.is_static or 0 in out.shape:
        return False
    match op:
        case table.FullLikeOp():
            return rebuild(rewriter, op, table.FullOp, out.shape, op.value, out.dtype)
        case table.ReshapeAsOp():
            return rebuild(rewriter, op, table.ReshapeOp, x, out.shape)
        case table.ExpandAsOp():
            return rebuild(rewriter, op, table.ExpandOp, x, out.shape)
        case table.ReduceAsOp() if (given := tensor_meta(x.type)).is_static:
            extra = given.ndim - out.ndim
            padded = (0,) * extra + out.shape
            axes = [axis for axis, size in enumerate(padded) if size != given.shape[axis]]
            axes = sorted({*range(extra), *axes})
            # A sum keeps all its axes or none. `rebuild` refuses one that would widen the dtype.
            if axes and extra in (0, len(axes)):
                return rebuild(rewriter, op, table.SumOp, x, axes, None, not extra)
    return False


def _merge_transposes(op: TableOp, rewriter: PatternRewriter) -> bool:
    inner = op.operands[0].owner
    if not (isinstance(op, table.TransposeOp) and isinstance(inner, table.TransposeOp)):
        return False
    if (x := _input_behind(inner)) is None or len(op.perm) != len(inner.perm):
        return False
    perm = [inner.perm[axis] % len(op.perm) for axis in op.perm]
    return rebuild(rewriter, op, table.TransposeOp, x, perm)


def _merge_reshapes(op: TableOp, rewriter: PatternRewriter) -> bool:
    for trait, kind in (("reshaping", table.ReshapeOp), ("expanding", table.ExpandOp)):
        if has_any(op, trait) and (x := _input_behind(producer(op.operands[0], trait))):
            shape = shape_to_ask(op.results[0])
            # To `expand`, a size of -1 is that of its input, which is another one now.
            if shape is not None and (kind is table.ReshapeOp or min(shape, default=0) >= 0):
                return rebuild(rewriter, op, kind, x, shape)
    return False


def _undo_widening(op: TableOp, rewriter: PatternRewriter) -> bool:
    """A cast to a dtype that holds every number of the first, and back."""
    inner = op.operands[0].owner
    if not (isinstance(op, table.CastOp) and isinstance(inner, table.CastOp)):
        return False
    if (x := _input_behind(inner)) is None or (narrow := _dtype(x)) != op.dtype:
        return False
    wide = inner.dtype
    if narrow in dtypes.FLOATS:
        is_lossless = wide in dtypes.FLOATS and wide.itemsize > narrow.itemsize
    else:
        is_lossless = wide in dtypes.INTEGERS and np.can_cast(narrow, wide)
    return is_lossless and rebuild(rewriter, op, table.CastOp, x, narrow)


def _broadcast_implicitly(op: TableOp, rewriter: PatternRewriter) -> bool:
    """An op that broadcasts needs no `expand` ahead of it, if another input has the full shape."""
    # numpy computes some powers in another way when the exponent is a single number.
    if not has_any(op, "broadcast") or not has_any(op, "total") or has_any(op, "expensive"):
        return False
    out = tensor_meta(op.result_types[0])
    for index in range(len(op.definition.spec.inputs)) if out.is_static else ():
        expand = producer(op.operands[index], "expanding")
        if (x := _input_behind(expand)) is None or not tensor_meta(x.type).is_static:
            continue
        args = op.arguments()
        args[index] = x
        try:
            keeps_shape = infer_results(op.definition, args) == (out,)
        except OpError:
            continue
        if keeps_shape and all(tensor_meta(y.type).is_static for y in op.operands):
            op.operands[index] = x
            rewriter.notify_op_modified(op)
            return True
    return False


def _product_to_scale(op: TableOp, rewriter: PatternRewriter) -> bool:
    if not isinstance(op, table.MultiplyOp) or (factor := splat_of(op.y)) is None:
        return False
    if factor.dtype != _dtype(op.x) or factor.dtype not in dtypes.FLOATS:
        return False
    if not broadcasts_into(op.y, op.x):
        return False
    return rebuild(rewriter, op, table.ScaleOp, op.x, float(factor))


def _factor(op: Operation | Block) -> float | None:
    """Of a `scale` that only multiplies floats, by a number that is known."""
    if not isinstance(op, table.ScaleOp) or op.bias != 0 or _dtype(op.x) not in dtypes.FLOATS:
        return None
    return op.scale if isinstance(op.scale, int | float) else None


def _absorb_negation(op: TableOp, rewriter: PatternRewriter) -> bool:
    """A change of sign rounds nothing, so it joins another factor, a sum or a difference."""
    if (outer := _factor(op)) is not None:
        inner = op.operands[0].owner
        if (factor := _factor(inner)) is not None and -1 in (outer, factor):
            x = _input_behind(inner)
            # As floats: the integer 0 has no sign.
            return x is not None and rebuild(rewriter, op, table.ScaleOp, x, float(outer) * factor)
    if isinstance(op, table.AddOp | table.SubtractOp) and op.x.type == op.y.type:
        is_sum = isinstance(op, table.AddOp)
        for x, negated in [(op.x, op.y), (op.y, op.x)][: 1 + is_sum]:
            if _factor(negated.owner) == -1 and (y := _input_behind(negated.owner)):
                return rebuild(rewriter, op, table.SubtractOp if is_sum else table.AddOp, x, y)
    return False


_RULES: tuple[Callable[[TableOp, PatternRewriter], bool], ...] = (
    _fold,
    _constant_to_the_right,
    _spell_out_shape,
    _merge_transposes,
    _merge_reshapes,
    _undo_widening,
    _broadcast_implicitly,
    _product_to_scale,
    _absorb_negation,
)

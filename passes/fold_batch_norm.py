"""Folds a batch norm with fixed statistics into the convolution before it. Run `freeze` first.

`norm(conv(x, w) + b)` becomes `conv(x, w * k) + (b - mean) * k + bias`, where
`k = scale / sqrt(variance + epsilon)`.
"""

from dataclasses import dataclass

import numpy as np
from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import SSAValue
from xdsl.passes import ModulePass
from xdsl.transforms.dead_code_elimination import region_dce

from xdsl_pir.dialects import pd_op
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.marks import role_of, set_stop_gradient, stops_gradient
from xdsl_pir.dialects.pd_op.generated import AddOp, BatchNormOp, Conv2dOp, DepthwiseConv2dOp
from xdsl_pir.dialects.pd_op.table_op import small_constant
from xdsl_pir.dialects.types import is_none
from xdsl_pir.ops.dtypes import Array

from .eager_deletion import remove_frees
from .entry import our_regions


@dataclass(frozen=True)
class FoldBatchNorm(ModulePass):
    name = "fold-batch-norm"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        remove_frees(op)
        for norm in [each for each in op.walk() if isinstance(each, BatchNormOp)]:
            _fold(norm)
        for region in our_regions(op):
            region_dce(region)


def _constant(value: SSAValue, default: float | None = None) -> Array | None:
    if is_none(value.type):
        return None if default is None else np.array([default])
    owner = value.owner
    array = owner.array if isinstance(owner, pd_op.ConstantOp) else small_constant(value)
    return None if array is None else array.astype(np.float64)


def has_fixed_statistics(norm: BatchNormOp) -> bool:
    return norm.use_global_stats or (norm.is_test and not norm.trainable_statistics)


def _fold(norm: BatchNormOp) -> None:
    if not has_fixed_statistics(norm) or any(result.first_use for result in norm.results[1:]):
        return
    along_channels = (1, -1, 1, 1) if norm.data_format == "NCHW" else (1, 1, 1, -1)
    source, offset = norm.x, np.zeros(1)
    if isinstance(add := source.owner, AddOp) and source.has_one_use():
        if (added := _constant(add.y)) is None or added.ndim > 4:
            return
        padded = (1,) * (4 - added.ndim) + added.shape
        if padded != added.reshape(along_channels).shape:
            return
        source, offset = add.x, added.reshape(-1)
    conv = source.owner
    if not isinstance(conv, Conv2dOp | DepthwiseConv2dOp) or not source.has_one_use():
        return
    filter_, mean, variance = map(_constant, (conv.filter, norm.mean, norm.variance))
    scale, bias = _constant(norm.scale, 1), _constant(norm.bias, 0)
    if filter_ is None or mean is None or variance is None or scale is None or bias is None:
        return
    if conv.data_format != norm.data_format or len(mean) != len(filter_):
        return
    with np.errstate(all="ignore"):
        factor = scale / np.sqrt(variance + norm.epsilon)
    if not np.isfinite(factor).all():
        return
    dtype = Emitter.ahead_of(conv).wrap(conv.filter).dtype
    scaled = pd_op.ConstantOp((filter_ * factor.reshape(-1, 1, 1, 1)).astype(dtype))
    conv.operands[1] = Emitter.ahead_of(conv, role_of(conv)).insert(scaled).value
    shift = pd_op.ConstantOp(
        ((offset - mean) * factor + bias).reshape(along_channels).astype(dtype)
    )
    emitter = Emitter.ahead_of(norm, role_of(norm))
    folded = emitter.call("add", (source, emitter.insert(shift).value)).results[0]
    set_stop_gradient(folded.op, [0] if stops_gradient(norm.out) or stops_gradient(norm.x) else [])
    folded.name_hint, source.name_hint = norm.out.name_hint, None
    norm.out.replace_all_uses_with(folded)

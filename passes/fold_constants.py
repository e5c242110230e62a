"""Computes now what does not depend on the inputs.

It folds ops of constants, the shapes of static tensors, and branches on a constant, and
sharpens the types that follow. Parameters are no constants until `freeze` makes them so.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np
from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Attribute, Block, Operation, SSAValue
from xdsl.passes import ModulePass
from xdsl.transforms.dead_code_elimination import region_dce

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.marks import role_of, set_stop_gradient, stops_gradient
from xdsl_pir.dialects.pd_op.generated import NumelOp, Shape64Op, ShapeOp
from xdsl_pir.dialects.pd_op.table_op import OpCall, fold_attribute_operands, held_sizes
from xdsl_pir.dialects.pir.control import replace_by_block
from xdsl_pir.dialects.types import (
    ListType,
    fits,
    is_differentiable,
    is_none,
    is_tensor,
    meta_of,
    set_type,
    tensor_meta,
)
from xdsl_pir.dialects.verification import is_ours
from xdsl_pir.dialects.walking import blocks_of, discard
from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.folding import fold, is_worthwhile
from xdsl_pir.ops.symbolic import has_symbols

from .eager_deletion import remove_frees
from .entry import our_regions
from .size_folding import emit_sizes, fits_dtype, fold_sizes, holds_sizes, size_array


@dataclass(frozen=True)
class FoldConstants(ModulePass):
    name = "fold-constants"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        fold_constants(op)


def fold_constants(module: ModuleOp) -> None:
    remove_frees(module)
    regions = our_regions(module)
    _fold_block(module.body.block, {})
    for region in regions:
        region_dce(region)


def evaluate(op: OpCall, known: Mapping[SSAValue, Any]) -> list[Any]:
    """Run an op on the `known` data of its operands."""
    args = [known[value] if isinstance(value, SSAValue) else value for value in op.arguments()]
    return fold(op.definition, args, [not is_none(type_) for type_ in op.result_types])


def _fold_block(block: Block, known: dict[SSAValue, Any]) -> None:
    op = block.first_op
    while op is not None:
        previous, following = op.prev_op, op.next_op
        if isinstance(op, pir.IfOp) and op.condition in known and known[op.condition].size == 1:
            _move_stops_out(op)
            replace_by_block(op, op.regions[not known[op.condition].item()].block)
            following = block.first_op if previous is None else previous.next_op
        else:
            _fold_op(op, known)
            following = op.next_op if op.parent is block else following
        op = following


def _fold_op(op: Operation, known: dict[SSAValue, Any]) -> None:
    match op:
        case pd_op.ConstantOp():
            known[op.value] = op.array
        case pir.NoneOp():
            known[op.value] = None
        case pir.CombineOp():
            _sharpen(op.combined, ListType.of(op.operand_types))
            if all(item in known for item in op.operands):
                known[op.combined] = [known[item] for item in op.operands]
        case pir.SplitOp() | pir.SliceOp() if isinstance(op.combined.type, ListType):
            first = op.index if isinstance(op, pir.SliceOp) else 0
            for result, type_ in zip(op.results, op.combined.type.types[first:]):
                _sharpen(result, type_)
            forward_items(op)
        case pd_op.TableOp():
            _fold_call(op, known)
        case _:
            for block in blocks_of(op):
                _fold_block(block, known)


def forward_items(op: pir.SplitOp | pir.SliceOp) -> None:
    """Use the items themselves, where the list was combined from them."""
    if isinstance(source := op.combined.owner, pir.CombineOp):
        _move_stops_out(op)
        first = op.index if isinstance(op, pir.SliceOp) else 0
        for result, item in zip(op.results, source.operands[first:]):
            result.replace_all_uses_with(item)


def _move_stops_out(op: Operation) -> None:
    """The op is about to go, so an op of its own takes over each of its stopped gradients."""
    assert op.parent is not None
    emitter = Emitter(op.parent, op.next_op, role_of(op))
    for result in op.results:
        if stops_gradient(result) and is_tensor(result.type) and is_differentiable(result.type):
            uses = list(result.uses)
            stopped = emitter.call("share_data", (result,), [result.type]).results[0]
            stopped.name_hint, result.name_hint = result.name_hint, None
            for use in uses:
                use.operation.operands[use.index] = stopped
    set_stop_gradient(op, ())


def _sharpen(value: SSAValue, type_: Attribute) -> None:
    if fits(type_, value.type) and all(is_ours(use.operation) for use in value.uses):
        set_type(value, type_)


def _has_size(type_: Attribute) -> bool:
    if isinstance(type_, ListType):
        return all(map(_has_size, type_.types))
    return is_none(type_) or (is_tensor(type_) and tensor_meta(type_).is_static)


def _fold_call(op: pd_op.TableOp, known: dict[SSAValue, Any]) -> None:
    try:
        fold_attribute_operands(op)
        for result, type_ in zip(op.results, op.inferred_types()):
            _sharpen(result, type_)
    except OpError:
        return  # It fails only if a run reaches it.
    if _is_symbolic(op, known):
        return _fold_symbolic(op, known)
    data: dict[SSAValue, Any] = {}
    for index, value in enumerate(op.operands):
        if value in known:
            data[value] = known[value]
        elif not op.reads_data_of(index) and is_tensor(value.type) and _has_size(value.type):
            meta = tensor_meta(value.type)
            data[value] = np.broadcast_to(np.zeros((), meta.dtype), meta.shape)
        else:
            return
    held = [known[value] for value in op.operands if value in known]
    metas = [meta_of(type_) for type_ in op.result_types]
    if not all(map(_has_size, op.result_types)) or not is_worthwhile(held, metas):
        return
    try:
        results = evaluate(op, data)
    except Exception:
        return
    if not op.operands:
        known.update(zip(op.results, results))
        return
    _replace(op, results, known)


def _is_symbolic(op: pd_op.TableOp, known: dict[SSAValue, Any]) -> bool:
    shapes = [tensor_meta(x.type).dims for x in (*op.operands, *op.results) if is_tensor(x.type)]
    is_in_data = holds_sizes([known.get(value) for value in op.operands])
    return is_in_data or has_symbols(shapes) or (not op.operands and has_symbols(op.arguments()))


def _fold_symbolic(op: pd_op.TableOp, known: dict[SSAValue, Any]) -> None:
    if op.results and (sizes := held_sizes(op.results[0])) is not None:  # It is folded already.
        known[op.results[0]] = size_array(sizes, tensor_meta(op.results[0].type).shape)
        return
    if not op.operands or len(op.results) != 1:
        return
    if isinstance(op, ShapeOp | Shape64Op | NumelOp):
        shape = tensor_meta(op.operands[0].type).shape
        is_count = isinstance(op, NumelOp)
        sizes = size_array([prod(shape)], ()) if is_count else size_array(shape, (len(shape),))
        if fits_dtype(sizes, tensor_meta(op.results[0].type).dtype):
            _replace(op, [sizes], known)
    elif all(value in known for value in op.operands):
        args = [known[each] if isinstance(each, SSAValue) else each for each in op.arguments()]
        with suppress(OpError):
            if (data := fold_sizes(op.definition, args, meta_of(op.results[0].type))) is not None:
                _replace(op, [data], known)


def _replace(op: pd_op.TableOp, results: list[Any], known: dict[SSAValue, Any]) -> None:
    emitter = Emitter.ahead_of(op, role_of(op))
    for result, array in zip(op.results, results):
        constant = _constant(emitter, result.type, array, known)
        constant.name_hint = result.name_hint
        result.replace_all_uses_with(constant)
    discard(op)


def _constant(
    emitter: Emitter, type_: Attribute, data: Any, known: dict[SSAValue, Any]
) -> SSAValue:
    if isinstance(type_, ListType):
        items = [_constant(emitter, *item, known) for item in zip(type_.types, data)]
        value = emitter.insert(pir.CombineOp(items)).combined
        data = [known[item] for item in items]
    elif holds_sizes(data):
        value = emit_sizes(emitter, data, tensor_meta(type_).dtype)
        if not isinstance(value, SSAValue):
            return _constant(emitter, type_, value, known)
    else:
        value = emitter.insert(pir.NoneOp() if is_none(type_) else pd_op.ConstantOp(data)).value
    known[value] = None if is_none(type_) else data
    return value

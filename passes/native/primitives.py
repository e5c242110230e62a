"""Rewrites ops on static shapes to the primitives, and the forms, that have generated code.

```mlir
%y = pd_op.mean(%x, axis = [1])   =>   %0 = pd_op.sum(%x, axis = [1], keepdim = true)
                                       %1 = pd_op.reshape(%0, shape = [2])
                                       %y = pd_op.divide(%1, %count)
```
Pylayers are inlined and marks are dropped, so the result is for running, not for `autodiff`.
"""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Attribute, Operation
from xdsl.passes import ModulePass
from xdsl.transforms.common_subexpression_elimination import cse
from xdsl.transforms.dead_code_elimination import region_dce

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.marks import role_of
from xdsl_pir.dialects.pd_op.table_op import fold_attribute_operands
from xdsl_pir.dialects.type_inference import infer_types
from xdsl_pir.dialects.types import ListType, is_none, is_tensor, tensor_meta
from xdsl_pir.dialects.walking import discard
from xdsl_pir.ops.gradients import can_decompose

from ..decompose import decompose_op
from ..fold_constants import fold_constants
from ..inline_pylayer import inline_pylayers
from . import network_rewrites as network_rewrites
from .kinds import is_native_tensor, name_of
from .rewrites import REWRITES

_KEPT_WHOLE = ("rnn",)
"""Its definition unrolls every time step."""


@dataclass(frozen=True)
class NativePrimitives(ModulePass):
    name = "native-primitives"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        inline_pylayers(op)
        fold_constants(op)
        if any(child.regions and not all(map(_is_known, child.result_types)) for child in op.ops):
            infer_types(op.body.block)  # Folding does not carry what it finds through regions.
            fold_constants(op)
        for child in op.walk():
            if isinstance(child, pd_op.TableOp):
                child.attributes = {}
        to_primitives(op)


def to_primitives(module: ModuleOp) -> None:
    pending = list(module.walk(reverse=True))
    while pending:
        op = pending.pop()
        if isinstance(op, pir.SplitOp | pir.SliceOp):
            _forward_items(op)
        elif isinstance(op, pd_op.TableOp):
            fold_attribute_operands(op)
            if _is_static(op):
                pending += reversed(_replacements(op))
    region_dce(module.body)
    cse(module)


def _is_known(type_: Attribute) -> bool:
    return not is_tensor(type_) or tensor_meta(type_).is_static


def _is_static(op: pd_op.TableOp) -> bool:
    """Unused results do not count: a batch norm has an empty one."""
    used = [result for result in op.results if result.first_use is not None]
    return name_of(op) not in _KEPT_WHOLE and all(
        is_none(type_) or is_native_tensor(type_)
        for value in (*op.operands, *used)
        for type_ in (value.type.types if isinstance(value.type, ListType) else (value.type,))
    )


def _forward_items(op: pir.SplitOp | pir.SliceOp) -> None:
    if isinstance(source := op.combined.owner, pir.CombineOp):
        first = op.index if isinstance(op, pir.SliceOp) else 0
        for result, item in zip(op.results, source.operands[first:]):
            result.replace_all_uses_with(item)


def _replacements(op: pd_op.TableOp) -> list[Operation]:
    rewrite, result = REWRITES.get(name_of(op)), op.results[0]
    if result.first_use is None and len(op.results) == 1:
        return []
    if rewrite is None or len(op.operands) != len(op.definition.spec.inputs):
        return decompose_op(op) if can_decompose(op.definition) else []
    emitter, before = Emitter.ahead_of(op, role_of(op)), op.prev_op
    types = result.type.types if isinstance(result.type, ListType) else (result.type,)
    with emitter.tracing():
        given = rewrite(tensor_meta(types[0]), *emitter.arguments_of(op))
    if given is None:
        return []
    result.replace_all_uses_with(emitter.unwrap(given))
    parts, part = [], op.prev_op
    discard(op)
    while part is not None and part is not before:
        parts.append(part)
        part = part.prev_op
    return parts[::-1]

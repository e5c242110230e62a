"""Picks each op's kernel, and gives every tensor a place.

```mlir
%y = pd_op.tanh(%x) : (tensor<2xf32>) -> tensor<2xf32>
// becomes
%y = pd_kernel.call "tanh"<cpu, any, f32>(%x)
       : (!pd_kernel.tensor<2xf32, cpu>) -> !pd_kernel.tensor<2xf32, cpu>
```
Where a tensor passes to or from another dialect's op, a conversion cast keeps that op as it was.
"""

from dataclasses import dataclass
from functools import lru_cache

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, StringAttr, UnrealizedConversionCastOp
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.passes import ModulePass
from xdsl.rewriter import InsertPoint, Rewriter

from xdsl_pir.dialects import pd_kernel, pd_op
from xdsl_pir.dialects.locations import error_at
from xdsl_pir.dialects.types import (
    ELEMENT_TYPES,
    NONE,
    AllocatedType,
    ArrayType,
    HandleType,
    ListType,
    is_tensor,
    meta_of,
    set_type,
)
from xdsl_pir.dialects.verification import is_ours
from xdsl_pir.dialects.walking import blocks_of
from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.inference import check_kernel_exists, kernel_dtype

_CPU = StringAttr("cpu")

_COUNTERPARTS: dict[type[Operation], type[Operation]] = {
    pd_op.DataOp: pd_kernel.KernelDataOp,
    pd_op.FetchOp: pd_kernel.KernelFetchOp,
    pd_op.ConstantOp: pd_kernel.KernelConstantOp,
}


@dataclass(frozen=True)
class PdOpToKernel(ModulePass):
    name = "pd-op-to-kernel"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        lower(op)


def lower(root: Operation) -> None:
    original: dict[SSAValue, Attribute] = {}
    for op in list(root.walk()):
        if not is_ours(op):
            for index, value in enumerate(op.operands):
                if value in original:
                    op.operands[index] = _cast(value, original[value], op)
            continue
        for index, value in enumerate(op.operands):
            if value not in original and (placed := allocated(value.type)) != value.type:
                op.operands[index] = _cast(value, placed, op)
        lowered = _lower_op(op)
        for value in (*lowered.results, *(a for block in blocks_of(lowered) for a in block.args)):
            if (placed := allocated(value.type)) is not value.type:
                original[value] = value.type
                set_type(value, placed)


def check_kernels(root: Operation) -> None:
    """Refuse what `lower` would refuse, and change nothing."""
    for op in root.walk():
        if isinstance(op, pd_op.TableOp):
            _choose_kernel(op)


def _cast(value: SSAValue, type_: Attribute, user: Operation) -> SSAValue:
    cast = UnrealizedConversionCastOp.get([value], [type_])
    Rewriter.insert_op(cast, InsertPoint.before(user))
    return cast.results[0]


def _lower_op(op: Operation) -> Operation:
    properties = op.properties
    if isinstance(op, pd_op.TableOp):
        kind: type[Operation] = pd_kernel.CallOp
        properties = properties | _choose_kernel(op)
    elif (kind := _COUNTERPARTS.get(type(op), type(op))) is type(op):
        return op
    lowered = kind.create(
        operands=op.operands,
        result_types=op.result_types,
        properties=properties,
        attributes=op.attributes,
        location=op.location,
    )
    Rewriter.replace_op(op, lowered)
    return lowered


def _choose_kernel(op: pd_op.TableOp) -> dict[str, Attribute]:
    definition = op.definition
    dtype = kernel_dtype(
        definition, [*map(meta_of, op.operand_types)], [*map(meta_of, op.result_types)]
    )
    try:
        check_kernel_exists(definition, dtype)
    except OpError as error:
        raise error_at(op, str(error).removeprefix(f"{definition.name} ")) from None
    layout = op.properties.get("data_format")
    known = isinstance(layout, StringAttr) and layout.data.isalpha() and layout.data.isascii()
    element = NONE if dtype is None else ELEMENT_TYPES[dtype]
    return _kernel(definition.name, layout.data.lower() if known else "any", element)  # type: ignore[union-attr]


@lru_cache(maxsize=4096)
def _kernel(name: str, layout: str, element: Attribute) -> dict[str, Attribute]:
    key = pd_kernel.KernelKey(_CPU, StringAttr(layout), element)
    return {"kernel_name": StringAttr(name), "kernel_key": key}


def allocated(type_: Attribute) -> Attribute:
    """The type with a place on each tensor in it. Any other type is returned as it is."""
    if isinstance(type_, ListType | HandleType):
        return type(type_).of(map(allocated, type_.types))
    if isinstance(type_, ArrayType):
        return ArrayType(allocated(type_.element))
    return _on_cpu(type_) if is_tensor(type_) and not isinstance(type_, AllocatedType) else type_


@lru_cache(maxsize=4096)
def _on_cpu(tensor: Attribute) -> Attribute:
    return AllocatedType(tensor, _CPU)

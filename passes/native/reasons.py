"""Tells, after the native passes, why an op is not in compiled code."""

from xdsl.ir import Operation

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.pd_op.boundary import ExternalOp, OpaqueOp
from xdsl_pir.dialects.pd_op.table_op import OpCall
from xdsl_pir.dialects.types import ListType, is_none, is_tensor, tensor_meta
from xdsl_pir.dialects.verification import is_ours

from .codegen.elementwise import GENERATORS
from .kinds import Kind, kind_of, support_of
from .tensors import dtype_of, is_native_tensor, is_row_write, name_of

DYNAMIC_SHAPE = "a shape depends on the data"


def why_not_compiled(op: Operation) -> str:
    if isinstance(op, ExternalOp):
        is_call = op.key.data.startswith("@")
        return "a recursive function runs on numpy" if is_call else "ONNX's evaluator runs it"
    if isinstance(op, pir.HostCallOp):
        return "it calls Python code"
    if isinstance(op, OpaqueOp):
        return "xdsl-pir has no such op"
    if not is_ours(op):
        return "it is an op of another dialect"
    if not isinstance(op, OpCall):
        return "the interpreter runs it, for not all that it holds or carries is in one function"
    used = [result for result in op.results if result.first_use is not None]
    for value in (*op.operands, *used):
        for type_ in value.type.types if isinstance(value.type, ListType) else (value.type,):
            if is_none(type_) or is_native_tensor(type_):
                continue
            if not is_tensor(type_):
                return "tensor arrays have no generated code"
            if not (meta := tensor_meta(type_)).is_static:
                return DYNAMIC_SHAPE
            return "a tensor is empty" if 0 in meta.shape else f"{meta.dtype} has no generated code"
    if support_of(op.definition) is None:
        return "the op has no generated code"
    if len(op.operands) != len(op.definition.spec.inputs):
        return "an attribute is computed at run time"
    if is_row_write(op) and kind_of(op):
        return "in a loop that the interpreter runs, only numpy can write in place"
    if kind_of(op) is Kind.VIEW:
        return "it is a view, which no kernel reads"
    generator = GENERATORS.get(name_of(op))
    if generator and generator.calls_library(dtype_of(op.results[0])):
        return "at this size and dtype numpy is faster than the C library"
    return "its generated code does not cover these shapes, dtypes or attributes"

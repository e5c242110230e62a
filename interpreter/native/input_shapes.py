"""Gives a module's dynamic inputs the shapes of a run."""

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import SSAValue

from xdsl_pir.dialects.type_inference import infer_types
from xdsl_pir.dialects.types import StackType, is_tensor, set_type, tensor_meta, type_of
from xdsl_pir.formats.outline import is_dynamic
from xdsl_pir.formats.ports import port_type, sources_of
from xdsl_pir.ops.meta import TensorMeta

from .variant import Shapes


def set_shapes(module: ModuleOp, shapes: Shapes) -> None:
    for value, shape in zip(dynamic_tensors(module, shapes), shapes.tensors):
        set_type(value, type_of(TensorMeta(shape, tensor_meta(value.type).dtype)))
    if any(shapes):
        infer_types(module.body.block)


def dynamic_tensors(module: ModuleOp, shapes: Shapes) -> list[SSAValue]:
    """Those among the inputs. The dynamic stacks among them get their types on the way."""
    dynamic = [op.value for op in sources_of(module) if is_dynamic(port_type(op.value.type))]
    for value, types in zip([x for x in dynamic if not is_tensor(x.type)], shapes.stacks):
        if types is not None:
            set_type(value, StackType.of(map(type_of, types)))
    return [value for value in dynamic if is_tensor(value.type)]

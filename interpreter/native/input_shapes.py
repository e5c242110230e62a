"""Gives a module's dynamic inputs the shapes of a request."""

from collections.abc import Iterator, Sequence

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Attribute, SSAValue

from xdsl_pir.dialects.type_inference import infer_types
from xdsl_pir.dialects.types import HandleType, ListType, is_tensor, set_type, tensor_meta, type_of
from xdsl_pir.formats.outline import is_dynamic
from xdsl_pir.formats.ports import port_type, sources_of
from xdsl_pir.ops.meta import Shape, TensorMeta

from .variant import Shapes


def set_shapes(module: ModuleOp, shapes: Shapes) -> None:
    set_sizes(module, shapes, shapes.of_all_tensors())


def set_sizes(module: ModuleOp, shapes: Shapes, sizes: Sequence[Shape]) -> None:
    """`sizes` stand for `shapes.of_all_tensors()`, and may be symbolic."""
    given = iter(sizes)
    for value in _described(module, shapes):
        types = [
            type_of(TensorMeta(next(given), tensor_meta(each).dtype)) if is_tensor(each) else each
            for each in _types_in(value)
        ]
        is_holder = isinstance(holder := value.type, ListType | HandleType)
        set_type(value, holder.of(types) if is_holder else types[0])  # type: ignore[attr-defined]
    if any(shapes):
        infer_types(module.body.block)


def declared_types(module: ModuleOp, shapes: Shapes) -> list[TensorMeta]:
    """Of the tensors in `shapes.of_all_tensors()`."""
    types = (each for value in _described(module, shapes) for each in _types_in(value))
    return [tensor_meta(each) for each in types if is_tensor(each)]


def _described(module: ModuleOp, shapes: Shapes) -> Iterator[SSAValue]:
    dynamic = [op.value for op in sources_of(module) if is_dynamic(port_type(op.value.type))]
    holders = [value for value in dynamic if not is_tensor(value.type)]
    yield from [value for value in dynamic if value not in holders]
    yield from (value for value, is_known in zip(holders, shapes.known_holders()) if is_known)


def _types_in(value: SSAValue) -> Sequence[Attribute]:
    return value.type.types if isinstance(value.type, ListType | HandleType) else [value.type]

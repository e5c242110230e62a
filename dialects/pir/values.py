"""None, lists of tensors, and the state that a program reads and updates."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.dialects.builtin import IntegerAttr, NoneType, StringAttr
from xdsl.ir import Attribute, SSAValue
from xdsl.irdl import (
    IRDLOperation,
    irdl_op_definition,
    operand_def,
    prop_def,
    result_def,
    traits_def,
    var_operand_def,
    var_result_def,
)
from xdsl.traits import Pure

from ..canonicalization import Canonicalizes
from ..signature import Declares
from ..types import NONE, ListType, fits, is_none, is_tensor, meta_of
from ..verification import DefinedBeforeUse, check_types, refuse
from .stacks import BOOL

_PURE = traits_def(Pure(), DefinedBeforeUse())
_OF_LISTS = traits_def(*_PURE, Canonicalizes())


@irdl_op_definition
class NoneOp(IRDLOperation):
    name = "pir.none"
    value = result_def(NoneType())
    traits = _PURE
    assembly_format = "attr-dict"

    def __init__(self) -> None:
        super().__init__(result_types=[NONE])


@irdl_op_definition
class IsNoneOp(IRDLOperation):
    """Lets a `keeps_none` layer's backward ask whether a gradient came. Autodiff folds it."""

    name = "pir.is_none"
    value = operand_def()
    answer = result_def()
    traits = _PURE
    assembly_format = "$value attr-dict `:` type($value) `->` type($answer)"

    def __init__(self, value: SSAValue) -> None:
        super().__init__(operands=[value], result_types=[BOOL])

    def verify_(self) -> None:
        check_types(self, self.result_types, "result", [BOOL], "the answer")


@irdl_op_definition
class CombineOp(IRDLOperation):
    name = "pir.combine"
    items = var_operand_def()
    combined = result_def(ListType)
    traits = _OF_LISTS
    assembly_format = "`(` $items `)` attr-dict `:` functional-type($items, $combined)"

    def __init__(self, items: Sequence[SSAValue]) -> None:
        super().__init__(operands=[items], result_types=[ListType.of(x.type for x in items)])

    def verify_(self) -> None:
        for index, type_ in enumerate(self.operand_types):
            if not is_tensor(type_):
                found = "None" if is_none(type_) else type_
                refuse(self, f"item {index} must be a tensor, not {found}")
        check_types(self, self.operand_types, "item", self.combined.type.types, "list element")


def _elements(value: SSAValue) -> tuple[Attribute, ...]:
    return value.type.types if isinstance(value.type, ListType) else ()


@irdl_op_definition
class SplitOp(IRDLOperation):
    name = "pir.split"
    combined = operand_def(ListType)
    items = var_result_def()
    traits = _OF_LISTS
    assembly_format = "`(` $combined `)` attr-dict `:` functional-type($combined, $items)"

    def __init__(self, combined: SSAValue) -> None:
        super().__init__(operands=[combined], result_types=[_elements(combined)])

    def verify_(self) -> None:
        check_types(self, _elements(self.combined), "list element", self.result_types, "result")


@irdl_op_definition
class SliceOp(IRDLOperation):
    name = "pir.slice"
    combined = operand_def(ListType)
    position = prop_def(IntegerAttr.constr(IntegerAttr(0, 64).type), prop_name="index")
    item = result_def()
    traits = _OF_LISTS
    assembly_format = "$combined `[` $index `]` attr-dict `:` functional-type($combined, $item)"

    def __init__(self, combined: SSAValue, index: int, type_: Attribute | None = None) -> None:
        super().__init__(
            operands=[combined],
            result_types=[type_ or _elements(combined)[index]],
            properties={"index": IntegerAttr(index, 64)},
        )

    @property
    def index(self) -> int:
        return self.position.value.data

    def verify_(self) -> None:
        elements = _elements(self.combined)
        if not 0 <= self.index < len(elements):
            refuse(self, f"index {self.index} is outside a list of {len(elements)}")
        if not fits(elements[self.index], self.item.type):
            refuse(self, f"the element is {elements[self.index]}, not {self.item.type}")


@irdl_op_definition
class ParameterOp(IRDLOperation):
    """A tensor from the weight store, as it was when the run began."""

    name = "pir.parameter"
    key = prop_def(StringAttr, prop_name="name")
    value = result_def()
    traits = traits_def(*_PURE, Declares("parameter"))
    assembly_format = "$name attr-dict `:` type($value)"

    def __init__(self, name: str, type_: Attribute) -> None:
        super().__init__(result_types=[type_], properties={"name": StringAttr(name)})

    def verify_(self) -> None:
        if not is_tensor(self.value.type):
            refuse(self, f"a parameter is a tensor, not {self.value.type}")
        meta_of(self.value.type)  # It refuses elements and sizes that no tensor has.


@irdl_op_definition
class UpdateOp(IRDLOperation):
    """A parameter's next value: a result of the run, which the caller may commit to the store."""

    name = "pir.update"
    key = prop_def(StringAttr, prop_name="name")
    value = operand_def()
    traits = traits_def(DefinedBeforeUse(), Declares("update"))
    assembly_format = "$name `=` $value attr-dict `:` type($value)"

    def __init__(self, name: str, value: SSAValue) -> None:
        super().__init__(operands=[value], properties={"name": StringAttr(name)})

    def verify_(self) -> None:
        if not is_tensor(self.value.type):
            refuse(self, f"a parameter is a tensor, not {self.value.type}")

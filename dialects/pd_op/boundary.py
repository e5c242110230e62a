"""The hand-written ops of `pd_op`: inputs, outputs, constants, and ops that we do not know."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from xdsl.dialects.builtin import BytesAttr, DenseIntOrFPElementsAttr, StringAttr
from xdsl.ir import Attribute, SSAValue
from xdsl.irdl import (
    IRDLOperation,
    irdl_op_definition,
    operand_def,
    prop_def,
    result_def,
    traits_def,
    var_operand_def,
    var_region_def,
    var_result_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import ConstantLike, Pure

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.meta import TensorMeta

from ..canonicalization import Folds
from ..signature import Declares
from ..syntax import parse_call, print_call
from ..types import InletType, OutletType, fits, is_data, meta_of, tensor_meta, type_of
from ..verification import DefinedBeforeUse, is_ours, refuse

LARGEST_SPLAT = 1 << 22
"""Our reader expands one written value to at most so many elements."""


class _Port(IRDLOperation):
    """Has no effect trait, so that `dce` leaves a program's signature alone."""

    key = prop_def(StringAttr, prop_name="name")
    traits = traits_def(DefinedBeforeUse())

    def verify_(self) -> None:
        parent = self.parent_op()
        if parent is not None and is_ours(parent):
            refuse(self, f"inputs and outputs stand at the top level, not inside {parent.name}")
        for type_ in (*self.operand_types, *self.result_types):
            if isinstance(type_, InletType | OutletType):
                refuse(self, f"a stack is handed over as a !pir.stack, not as {type_}")


class InputOp(_Port):
    value = result_def()
    traits = traits_def(Declares("input"))
    assembly_format = "$name attr-dict `:` type($value)"

    def verify_(self) -> None:
        super().verify_()
        if is_data(self.value.type):
            meta_of(self.value.type)  # It refuses elements and sizes that no tensor has.

    def __init__(self, name: str, type_: Attribute) -> None:
        super().__init__(result_types=[type_], properties={"name": StringAttr(name)})


class OutputOp(_Port):
    value = operand_def()
    traits = traits_def(Declares("output"))
    assembly_format = "$name `=` $value attr-dict `:` type($value)"

    def __init__(self, name: str, value: SSAValue) -> None:
        super().__init__(operands=[value], properties={"name": StringAttr(name)})


@irdl_op_definition
class DataOp(InputOp):
    name = "pd_op.data"


@irdl_op_definition
class FetchOp(OutputOp):
    name = "pd_op.fetch"


def elements_of(array: Array) -> DenseIntOrFPElementsAttr:
    type_: Any = type_of(TensorMeta(array.shape, array.dtype))
    return DenseIntOrFPElementsAttr(type_, BytesAttr(array.tobytes()))


def array_of(elements: DenseIntOrFPElementsAttr) -> Array:
    """A read-only view of the attribute's bytes."""
    meta = tensor_meta(elements.type)
    flat = np.frombuffer(elements.data.data, meta.dtype)
    # xDSL stores a true i1 as 0xFF, where numpy wants 1.
    if meta.dtype == bool:
        flat = np.frombuffer((flat.view(np.uint8) != 0).tobytes(), bool)
    return flat.reshape(meta.shape)


def splat_in(array: Array) -> Array | None:
    """As a 0-D array, the number whose bits all the elements have."""
    if not array.size:
        return None
    first = np.array(array.flat[0], array.dtype)
    if array.flat[-1:].tobytes() != first.tobytes():  # Most large arrays are told apart here.
        return None
    return first if array.tobytes() == first.tobytes() * array.size else None


class DenseOp(IRDLOperation):
    elements = prop_def(DenseIntOrFPElementsAttr)
    value = result_def()
    traits = traits_def(Pure(), DefinedBeforeUse())

    def __init__(self, array: Array) -> None:
        elements = elements_of(array)
        super().__init__(result_types=[elements.type], properties={"elements": elements})

    @property
    def array(self) -> Array:
        return array_of(self.elements)

    def print_elements(self, printer: Printer) -> None:
        printer.print_string(" ")
        if (array := self.array).size > LARGEST_SPLAT or not prints_exactly(array):
            data = self.elements.data.data.hex().upper()
            printer.print_string(f'dense<"0x{data}"> : {self.elements.type}')
        else:
            printer.print_attribute(self.elements)

    def verify_(self) -> None:
        if not fits(self.elements.type, self.value.type):
            refuse(self, f"the value is {self.elements.type}, but the result {self.value.type}")


def prints_exactly(array: Array) -> bool:
    """xDSL takes 0.0 and -0.0 for one value, and does not read back every non-finite one."""
    if array.dtype not in dtypes.DIFFERENTIABLE:
        return True
    is_usual = array.dtype in (dtypes.float32, dtypes.float64)
    return not array.size or (
        is_usual and bool(np.isfinite(array).all() and not np.signbit(array[array == 0]).any())
    )


@irdl_op_definition
class ConstantOp(DenseOp):
    """A tensor whose elements are part of the program, as after `freeze`."""

    name = "pd_op.constant"
    traits = traits_def(ConstantLike(), Folds())

    def print(self, printer: Printer) -> None:
        printer.print_op_attributes(self.attributes)
        self.print_elements(printer)

    @classmethod
    def parse(cls, parser: Parser) -> ConstantOp:
        attributes = parser.parse_optional_attr_dict()
        elements = parser.parse_attribute()
        if not isinstance(elements, DenseIntOrFPElementsAttr):
            parser.raise_error("expected dense<...> : tensor<...>")
        return cls.create(
            result_types=[elements.type], properties={"elements": elements}, attributes=attributes
        )


class _OutsideTable(IRDLOperation):
    key = prop_def(StringAttr, prop_name="op_name")
    inputs = var_operand_def()
    outputs = var_result_def()
    bodies = var_region_def()

    @property
    def has_foreign_attributes(self) -> bool:
        """Those in its braces are its own, whatever their names."""
        return True

    def __init__(self, name: str, inputs: Sequence[SSAValue], types: Sequence[Attribute]) -> None:
        super().__init__(
            operands=[inputs],
            result_types=[types],
            regions=[[]],
            properties={"op_name": StringAttr(name)},
        )

    @property
    def label(self) -> str:
        return self.key.data

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_string_literal(self.key.data)
        print_call(printer, self)
        for region in self.regions:
            printer.print_string(" ")
            printer.print_region(region)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        name = parser.parse_str_literal()
        operands, types, attributes = parse_call(parser)
        op = cls(name, operands, types)
        op.attributes = attributes
        while (region := parser.parse_optional_region()) is not None:
            op.add_region(region)
        return op


@irdl_op_definition
class OpaqueOp(_OutsideTable):
    """An imported op that is in no table. Passes keep it, for it may have any effect."""

    name = "pd_op.opaque"
    traits = traits_def(DefinedBeforeUse())


@irdl_op_definition
class ExternalOp(_OutsideTable):
    """A pure op of a target's own, such as "onnx.Conv", on its way to that target's writer."""

    name = "pd_op.external"
    traits = traits_def(Pure(), DefinedBeforeUse())

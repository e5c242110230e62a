"""The `pd_kernel` dialect: what lowering chose, on tensors that have a place."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.dialects.builtin import StringAttr
from xdsl.ir import Attribute, Dialect, Operation, ParametrizedAttribute, SSAValue
from xdsl.irdl import (
    IRDLOperation,
    irdl_attr_definition,
    irdl_op_definition,
    traits_def,
    var_operand_def,
)
from xdsl.parser import AttrParser, Parser
from xdsl.printer import Printer
from xdsl.traits import EffectInstance, MemoryEffect, MemoryEffectKind, NoMemoryEffect

from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.registry import OpDef, lookup

from .kernel_regions import FusedOp, NativeOp
from .pd_op.boundary import DenseOp, InputOp, OutputOp
from .pd_op.table_op import OpCall
from .syntax import parse_defined, parse_signature, print_signature
from .types import AllocatedType, is_tensor
from .verification import DefinedBeforeUse, Frees


@irdl_attr_definition
class KernelKey(ParametrizedAttribute):
    """`<cpu, any, f32>`: a kernel's back end, layout and dtype."""

    name = "pd_kernel.key"
    backend: StringAttr
    layout: StringAttr
    dtype: Attribute

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> list[Attribute]:
        with parser.in_angle_brackets():
            backend = parser.parse_identifier()
            parser.parse_punctuation(",")
            layout = parser.parse_identifier()
            parser.parse_punctuation(",")
            return [StringAttr(backend), StringAttr(layout), parser.parse_type()]

    def print_parameters(self, printer: Printer) -> None:
        printer.print_string(f"<{self.backend.data}, {self.layout.data}, {self.dtype}>")


class CallOp(OpCall):
    """`pd_kernel.call "scale"<cpu, any, f32>(%x, bias = 1.0)`"""

    name = "pd_kernel.call"
    traits = traits_def(NoMemoryEffect(), DefinedBeforeUse())

    @property
    def definition(self) -> OpDef:
        name = self.properties.get("kernel_name")
        if not isinstance(name, StringAttr):
            raise OpError("the kernel's name is missing")
        return lookup(name.data)

    @property
    def label(self) -> str:
        name = self.properties.get("kernel_name")
        return f"pd_op.{name.data}" if isinstance(name, StringAttr) else self.name

    def verify_arguments(self, extra_properties: Sequence[str] = ()) -> None:
        if not isinstance(self.properties.get("kernel_key"), KernelKey):
            raise OpError("the kernel's key is missing")
        for type_ in (*self.operand_types, *self.result_types):
            if is_tensor(type_) and not isinstance(type_, AllocatedType):
                raise OpError(f"a kernel works on allocated tensors, not on {type_}")
        super().verify_arguments(("kernel_name", "kernel_key"))

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_string_literal(self.definition.name)
        key = self.properties["kernel_key"]
        assert isinstance(key, KernelKey)
        key.print_parameters(printer)
        self.print_arguments(printer)
        print_signature(printer, self)

    @classmethod
    def parse(cls, parser: Parser) -> CallOp:
        position = parser.pos
        name = parser.parse_str_literal()
        try:
            definition = lookup(name)
        except OpError as error:
            parser.raise_error(str(error), position)
        key = KernelKey.new(KernelKey.parse_parameters(parser))
        unresolved, properties = cls.parse_arguments(parser, definition)
        operands, types, attributes = parse_signature(parser, unresolved)
        properties |= {"kernel_name": StringAttr(name), "kernel_key": key}
        return cls.create(
            operands=operands, result_types=types, properties=properties, attributes=attributes
        )


@irdl_op_definition
class KernelDataOp(InputOp):
    name = "pd_kernel.data"


@irdl_op_definition
class KernelFetchOp(OutputOp):
    name = "pd_kernel.fetch"


@irdl_op_definition
class KernelConstantOp(DenseOp):
    name = "pd_kernel.constant"
    assembly_format = "$elements attr-dict `->` type($value)"


class _FreesOperands(MemoryEffect):
    @classmethod
    def get_effects(cls, op: Operation) -> set[EffectInstance]:
        return {EffectInstance(MemoryEffectKind.FREE, value) for value in op.operands}


@irdl_op_definition
class FreeOp(IRDLOperation):
    """These values are dead. A buffer goes when no other value, list or stack holds it."""

    name = "pd_kernel.free"
    values = var_operand_def()
    traits = traits_def(_FreesOperands(), Frees(), DefinedBeforeUse())

    def __init__(self, values: Sequence[SSAValue]) -> None:
        super().__init__(operands=[values])

    def print(self, printer: Printer) -> None:
        printer.print_operands(self.operands)
        printer.print_op_attributes(self.attributes)

    @classmethod
    def parse(cls, parser: Parser) -> FreeOp:
        values = parser.parse_comma_separated_list(
            parser.Delimiter.PAREN, lambda: parse_defined(parser)
        )
        return cls.create(operands=values, attributes=parser.parse_optional_attr_dict())


PD_KERNEL = Dialect(
    "pd_kernel",
    [CallOp, FreeOp, KernelConstantOp, KernelDataOp, KernelFetchOp, FusedOp, NativeOp],
    [AllocatedType, KernelKey],
)

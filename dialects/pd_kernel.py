"""The `pd_kernel` dialect: what lowering chose, on tensors that have a place."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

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

from xdsl_pir.ops.dtypes import DType
from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.inference import check_kernel_exists, kernel_dtype
from xdsl_pir.ops.registry import OpDef, lookup

from .kernel_regions import PLACES, FusedOp, NativeOp, ParallelOp, backend_around, check_places
from .pd_op.boundary import DenseOp, InputOp, OutputOp
from .pd_op.table_op import OpCall
from .symbolic_sizes import SizeAttr
from .syntax import parse_defined, parse_signature, print_signature
from .types import ELEMENT_TYPES, NONE, AllocatedType, meta_of
from .verification import DefinedBeforeUse, Frees


@irdl_attr_definition
class KernelKey(ParametrizedAttribute):
    """`<numpy, any, f32>`: a kernel's back end, layout and dtype. Older files say `cpu`."""

    name = "pd_kernel.key"
    backend: StringAttr
    layout: StringAttr
    dtype: Attribute

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> list[Attribute]:
        with parser.in_angle_brackets():
            backend = parser.parse_identifier()
            backend = "numpy" if backend == "cpu" else backend
            parser.parse_punctuation(",")
            layout = parser.parse_identifier()
            parser.parse_punctuation(",")
            return [StringAttr(backend), StringAttr(layout), parser.parse_type()]

    def print_parameters(self, printer: Printer) -> None:
        printer.print_string(f"<{self.backend.data}, {self.layout.data}, {self.dtype}>")


KERNEL_PROPERTIES = ("kernel_name", "kernel_key")


def kernel_properties(op: OpCall, backend: str) -> dict[str, Attribute]:
    """The name and the key of the op's kernel on this back end."""
    definition = op.definition
    dtype = kernel_dtype(
        definition, [*map(meta_of, op.operand_types)], [*map(meta_of, op.result_types)]
    )
    try:
        check_kernel_exists(definition, dtype)
    except OpError as error:
        raise OpError(str(error).removeprefix(f"{definition.name} ")) from None
    given = op.properties.get("data_format")
    layout = given.data.lower() if isinstance(given, StringAttr) else ""
    is_word = layout.isalpha() and layout.isascii()
    return _kernel_properties(definition.name, backend, layout if is_word else "any", dtype)


@lru_cache(maxsize=4096)
def _kernel_properties(
    name: str, backend: str, layout: str, dtype: DType | None
) -> dict[str, Attribute]:
    element = NONE if dtype is None else ELEMENT_TYPES[dtype]
    key = KernelKey(StringAttr(backend), StringAttr(layout), element)
    return {"kernel_name": StringAttr(name), "kernel_key": key}


class CallOp(OpCall):
    """`pd_kernel.call "scale"<numpy, any, f32>(%x, bias = 1.0)`"""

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
        if not isinstance(key := self.properties.get("kernel_key"), KernelKey):
            raise OpError("the kernel's key is missing")
        if (backend := key.backend.data) not in PLACES:
            raise OpError(f"there is no back end {backend!r}; there are: {', '.join(PLACES)}")
        if backend != (around := backend_around(self)):
            raise OpError(f"the key says {backend}, but {around} runs the ops that stand here")
        check_places(self, (*self.operand_types, *self.result_types), backend)
        super().verify_arguments(KERNEL_PROPERTIES)
        if key != (fitting := kernel_properties(self, backend)["kernel_key"]):
            raise OpError(f"the key is {key}, but the layout and dtype ask for {fitting}")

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

    def print(self, printer: Printer) -> None:
        self.print_elements(printer)
        printer.print_op_attributes(self.attributes)
        printer.print_string(f" -> {self.value.type}")

    @classmethod
    def parse(cls, parser: Parser) -> KernelConstantOp:
        properties = {"elements": parser.parse_attribute()}
        attributes = parser.parse_optional_attr_dict()
        parser.parse_punctuation("->")
        types = [parser.parse_type()]
        return cls.create(result_types=types, properties=properties, attributes=attributes)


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
    [CallOp, FreeOp, KernelConstantOp, KernelDataOp, KernelFetchOp, FusedOp, ParallelOp, NativeOp],
    [AllocatedType, KernelKey, SizeAttr],
)

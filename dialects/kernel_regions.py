"""The ops of `pd_kernel` whose regions become machine code."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Self

from xdsl.dialects.builtin import StringAttr
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.irdl import (
    IRDLOperation,
    irdl_op_definition,
    opt_prop_def,
    region_def,
    traits_def,
    var_operand_def,
    var_result_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import IsolatedFromAbove, NoMemoryEffect

from xdsl_pir.ops.meta import TensorMeta

from .pir.control import checked_yield, yielded
from .syntax import parse_call_with_body, print_call_with_body
from .types import AllocatedType, ArrayType, HandleType, ListType, is_tensor, tensor_meta, type_of
from .verification import DefinedBeforeUse, check_types, refuse
from .walking import blocks_of

PLACES = {"numpy": "cpu", "llvm": "cpu", "xla": "device"}
"""The back ends that a kernel's key may name, and where each keeps its tensors."""

OFFSETS, ARENA_BYTES = "offsets", "arena_bytes"
"""What `plan-buffers` writes on the ops of a function, and on the function."""
DONORS = "donors"
"""What `donate-buffers` writes on a function."""


class OutlinedOp(IRDLOperation):
    """A pure function of its operands, which arrive as the arguments of its one block."""

    inputs = var_operand_def()
    outputs = var_result_def()
    body = region_def()
    traits = traits_def(NoMemoryEffect(), IsolatedFromAbove(), DefinedBeforeUse())

    @classmethod
    def around(cls, block: Block, inputs: Sequence[SSAValue]) -> Self:
        types = [value.type for value in yielded(block)]
        return cls.create(operands=inputs, result_types=types, regions=[Region(block)])

    def verify_(self) -> None:
        types = checked_yield(self, self.body, "body")
        check_types(self, self.operand_types, "operand", self.body.block.arg_types, "argument")
        check_types(self, types, "yielded value", self.result_types, "result")

    def print(self, printer: Printer) -> None:
        print_call_with_body(printer, self)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        return parse_call_with_body(parser, cls)


@irdl_op_definition
class FusedOp(OutlinedOp):
    """One kernel. Of the values in its body, only those that it yields reach memory."""

    name = "pd_kernel.fused"


@irdl_op_definition
class ParallelOp(OutlinedOp):
    """Runs its body on each part of a batch, in any order, and stacks the results.

    An operand that has one axis more than its argument holds the parts. Any other is shared.
    """

    name = "pd_kernel.parallel"

    @classmethod
    def of(cls, parts: int, block: Block, inputs: Sequence[SSAValue]) -> Self:
        metas = (tensor_meta(value.type) for value in yielded(block))
        types = [type_of(TensorMeta((parts, *each.shape), each.dtype)) for each in metas]
        return cls.create(operands=inputs, result_types=types, regions=[Region(block)])

    @property
    def parts(self) -> int:
        return tensor_meta(self.result_types[0]).shape[0]

    def verify_(self) -> None:
        inner = [*self.body.block.arg_types, *checked_yield(self, self.body, "body")]
        outer = [*self.operand_types, *self.result_types]
        if len(self.operands) != len(self.body.block.args) or len(inner) != len(outer):
            refuse(self, "it needs an argument for each operand, and must yield each result")
        if not all(is_tensor(each) and tensor_meta(each).is_static for each in inner + outer):
            refuse(self, "it works on tensors of known shapes")
        if not self.results or not tensor_meta(self.result_types[0]).shape:
            refuse(self, "it needs a result, whose first axis counts the parts")
        for index, (part, whole) in enumerate(zip(inner, outer)):
            meta, is_shared = tensor_meta(part), part == whole and index < len(self.operands)
            stacked = TensorMeta((self.parts, *meta.shape), meta.dtype)
            if not is_shared and tensor_meta(whole) != stacked:
                refuse(self, f"{whole} is not {self.parts} parts of {part}")


@irdl_op_definition
class NativeOp(OutlinedOp):
    """One call from Python: kernels, with the branches, loops and stacks around them.

    Lowering gives it the back end that compiles it: `pd_kernel.native<llvm>(%x)`.
    """

    name = "pd_kernel.native"
    backend = opt_prop_def(StringAttr)

    def verify_(self) -> None:
        super().verify_()
        if self.backend is None:
            return
        if (backend := self.backend.data) == "numpy" or backend not in PLACES:
            refuse(self, f"a function is compiled by llvm or xla, not by {backend!r}")
        check_places(self, (*self.operand_types, *self.result_types), backend_around(self))
        check_places(self, self.body.block.arg_types, backend)

    def print(self, printer: Printer) -> None:
        if self.backend is not None:
            printer.print_string(f"<{self.backend.data}>")
        super().print(printer)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        backend = None
        if parser.parse_optional_punctuation("<"):
            backend = StringAttr(parser.parse_identifier())
            parser.parse_punctuation(">")
        op = super().parse(parser)
        op.backend = backend
        return op


def functions_in(op: Operation) -> list[NativeOp]:
    if isinstance(op, NativeOp):
        return [op]
    children = (child for block in blocks_of(op) for child in block.ops if child.regions)
    return [found for child in children for found in functions_in(child)]


def function_around(op: Operation) -> NativeOp | None:
    parent = op.parent_op()
    while parent is not None and not isinstance(parent, NativeOp):
        parent = parent.parent_op()
    return parent


def backend_around(op: Operation) -> str:
    """The back end that runs the op where it stands."""
    function = function_around(op)
    return "numpy" if function is None or function.backend is None else function.backend.data


def check_places(op: Operation, types: Iterable[Attribute], backend: str) -> None:
    """Each tensor in these types must lie where the back end can reach it."""
    for type_ in types:
        if isinstance(type_, ListType | HandleType):
            check_places(op, type_.types, backend)
        elif isinstance(type_, ArrayType):
            check_places(op, [type_.element], backend)
        elif isinstance(type_, AllocatedType):
            if type_.place.data != (place := PLACES.get(backend, type_.place.data)):
                refuse(op, f"{backend} works on tensors whose place is {place}, not on {type_}")
        elif is_tensor(type_):
            refuse(op, f"a kernel works on allocated tensors, not on {type_}")

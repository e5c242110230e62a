"""Symbolic sizes in the IR: in a tensor type's encoding, and as the attributes of ops."""

from __future__ import annotations

from xdsl.ir import Data
from xdsl.irdl import irdl_attr_definition
from xdsl.parser import AttrParser
from xdsl.printer import Printer

from xdsl_pir.ops.symbolic import SizeSpace, SymbolicSize, Terms


@irdl_attr_definition
class SizeAttr(Data[tuple[SizeSpace, Terms]]):
    """`#pd_kernel.size<2 * s0>`. It holds no `SymbolicSize`, whose `==` would add a guard."""

    name = "pd_kernel.size"

    @classmethod
    def of(cls, size: SymbolicSize) -> SizeAttr:
        return cls((size.space, size.terms))

    @property
    def size(self) -> int:
        return self.data[0].size_of(self.data[1])

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> tuple[SizeSpace, Terms]:
        parser.raise_error(
            "symbolic sizes cannot be read back, for the text lacks their guards; "
            "lower the program for exact shapes"
        )

    def print_parameter(self, printer: Printer) -> None:
        printer.print_string(f"<{self.data[0].spelled(self.data[1])}>")

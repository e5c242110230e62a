"""xDSL's parser, with the messages and the location aliases that `mlir-opt`'s users expect."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import TypeVar

from xdsl.context import Context
from xdsl.dialects.builtin import FusedLoc, LocationAttr, ModuleOp, NoneAttr
from xdsl.ir import AttributeInvT, Operation, SSAValue
from xdsl.parser import Parser, UnresolvedOperand
from xdsl.utils.exceptions import ParseError
from xdsl.utils.lexer import Span
from xdsl.utils.mlir_lexer import MLIRTokenKind

from xdsl_pir.dialects import DIALECTS
from xdsl_pir.ops.errors import did_you_mean

_LOCATION_ALIAS = re.compile(r"^[ \t]*(#[\w$.-]+)[ \t]*=[ \t]*(?=loc\b)", re.MULTILINE)
_GENERIC_RESULTS = re.compile(r"\}\s*->\s*\(\Z")
_Item = TypeVar("_Item")


class MlirParser(Parser):
    def __init__(self, context: Context, text: str, name: str) -> None:
        super().__init__(context, text, name)
        self._text = text
        self._first_uses: dict[str, Span[str]] = {}
        """Of the values that were used ahead of a definition."""
        self._later_aliases: dict[str, LocationAttr | None] = {}

    def resolve_operand(
        self, operand: UnresolvedOperand, type: AttributeInvT
    ) -> SSAValue[AttributeInvT]:
        name = operand.operand_name
        if name not in self.forward_ssa_references and name not in self.ssa_values:
            self._first_uses[name] = operand.span
        return super().resolve_operand(operand, type)

    def parse_module(self, allow_implicit_module: bool = True) -> ModuleOp:
        try:
            return super().parse_module(allow_implicit_module)
        except ParseError as error:
            if not error.msg.startswith("values used but not defined"):
                raise
        uses = (self._first_uses[name] for name in self.forward_ssa_references)
        use = min(uses, key=lambda span: span.start)
        written = set(re.findall(r"%([\w$.-]+)", self._text)) - self.forward_ssa_references.keys()
        hint = did_you_mean(use.text[1:], written).replace(" '", " '%")
        self.raise_error(f"{use.text} is used but not defined{hint}", use)

    def parse_comma_separated_list(
        self, delimiter: Parser.Delimiter, parse: Callable[[], _Item], context_msg: str = ""
    ) -> list[_Item]:
        """xDSL prints the result types of a `linalg.generic` in parentheses, as MLIR does, but
        reads them only without."""
        is_bare = delimiter is self.Delimiter.NONE and parse == self.parse_attribute
        if is_bare and _GENERIC_RESULTS.search(self._text, max(0, self.pos - 200), self.pos + 1):
            delimiter = self.Delimiter.PAREN
        return super().parse_comma_separated_list(delimiter, parse, context_msg)

    def _get_op_by_name(self, name: str) -> type[Operation]:
        try:
            return super()._get_op_by_name(name)
        except ParseError as error:
            start = self._text.rfind(name, 0, self.pos)
            self.raise_error(error.msg + self._near_ops(name), self.pos if start < 0 else start)

    def _near_ops(self, name: str) -> str:
        """Compares names less their dialect, which alone would make any two of its ops near."""
        dialect, _, own = name.partition(".") if "." in name else ("", "", name)
        loaded = self.ctx.get_optional_dialect(dialect)
        for ours in DIALECTS.keys() & self.ctx.registered_dialect_names:
            self.ctx.get_optional_op(f"{ours}.{own}")  # Loads the dialect.
        names = [op.name for op in self.ctx.loaded_ops]
        if elsewhere := sorted(each for each in names if each.partition(".")[2] == own):
            return f"; did you mean {', '.join(map(repr, elsewhere))}?"
        if loaded is None:
            return did_you_mean(name, names)
        hint = did_you_mean(own, (op.name.partition(".")[2] for op in loaded.operations))
        return hint.replace(" '", f" '{dialect}.")

    @cached_property
    def _alias_positions(self) -> dict[str, int]:
        return {found[1]: found.end() for found in _LOCATION_ALIAS.finditer(self._text)}

    def _parse_location(self) -> LocationAttr:
        token = self._current_token
        if token.kind == MLIRTokenKind.HASH_IDENT and token.text not in self.attribute_aliases:
            self._consume_token()
            return self._later_alias(token.span)
        if self.parse_optional_keyword("fused"):
            if self.parse_optional_punctuation("<"):
                self.parse_attribute()  # xDSL cannot print a fusion's metadata, so that is dropped.
                self.parse_punctuation(">")
            parts = self.parse_comma_separated_list(self.Delimiter.SQUARE, self._parse_location)
            return FusedLoc(tuple(parts), NoneAttr())
        return super()._parse_location()

    def _later_alias(self, alias: Span[str]) -> LocationAttr:
        """`mlir-opt` defines most aliases of locations below the module that uses them."""
        if (name := alias.text) not in self._alias_positions:
            self.raise_error(f"the location alias {name} is not defined", alias)
        if name not in self._later_aliases:
            self._later_aliases[name], here = None, self.pos
            self._resume_from(self._alias_positions[name])
            self._later_aliases[name] = self.parse_optional_location()
            self._resume_from(here)
        if (location := self._later_aliases[name]) is None:
            self.raise_error(f"the location alias {name} is defined by itself", alias)
        return location

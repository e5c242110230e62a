"""Our own text: MLIR syntax. The stored form adds a version, and keeps its weights beside it."""

from __future__ import annotations

import math
import re
from collections import ChainMap
from collections.abc import Sequence
from contextlib import suppress
from io import StringIO
from typing import Any, cast

from xdsl.context import Context
from xdsl.dialects.builtin import IntegerAttr, ModuleOp, NameLoc, StringAttr, UnitAttr, UnknownLoc
from xdsl.dialects.func import FuncOp
from xdsl.ir import Operation, Region, SSAValue
from xdsl.printer import Printer
from xdsl.utils.exceptions import ParseError, VerifyException
from xdsl.utils.lexer import Token
from xdsl.utils.mlir_lexer import MLIRLexer, MLIRToken, MLIRTokenKind, StringLiteral

from xdsl_pir.dialects.locations import file_location
from xdsl_pir.dialects.names import WRITTEN_NAMES
from xdsl_pir.dialects.pd_op.boundary import LARGEST_SPLAT
from xdsl_pir.dialects.signature import mark_retyping_updates
from xdsl_pir.ops.errors import PirError

from .limits import MAX_NESTING
from .mlir_parser import MlirParser

FORMAT_VERSION = 1
_VERSION = "pir.format_version"
_HAS_WEIGHTS = "pir.has_weights"


class _Lexer(MLIRLexer):
    # xDSL's own pattern takes exponential time on a string that is never closed.
    _unescaped_characters_regex = re.compile(r'"(?:[^"\\\n\v\f]++|\\(?:["nt\\]|[0-9a-fA-F]{2}))*+"')

    def _lex_string_literal(self, start_pos: int) -> MLIRToken:
        """xDSL prints text that is not ASCII with escapes, but would read those back as bytes."""
        token = super()._lex_string_literal(start_pos)
        if token.kind == MLIRTokenKind.BYTES_LIT:
            with suppress(UnicodeDecodeError):
                StringLiteral.from_span(token.span).bytes_contents.decode()
                return Token(MLIRTokenKind.STRING_LIT, token.span)
        return token


class LocatingParser(MlirParser):
    """Gives each op without a written `loc(...)` its place in the file."""

    def __init__(self, context: Context, text: str, name: str, first_line: int = 1) -> None:
        super().__init__(context, text, name)
        lexer = _Lexer(self.lexer.input)
        lexer.pos, self._parser_state.lexer = self.lexer.pos, lexer
        self._name = name
        self._line, self._scanned, self._depth = first_line, 0, 0
        self._written: dict[SSAValue, str] = {}

    def parse_operation(self) -> Operation:
        start = self.pos
        self._line += self._text.count("\n", self._scanned, start)
        self._scanned = start
        place = file_location(self._name, self._line, start - self._text.rfind("\n", 0, start))
        try:
            op = super().parse_operation()
        except (ParseError, RecursionError):
            raise
        except Exception as error:  # xDSL's attributes refuse bad parameters in many ways.
            self.raise_error(str(error) or type(error).__name__, start, start + 1)
        if isinstance(op.location, UnknownLoc):
            op.location = place
            has_body = isinstance(op, FuncOp) and op.body.blocks
            values = op.regions[0].blocks[0].args if has_body else op.results
            names = [self._written.get(value, "") for value in values]
            if any(name and name != value.name_hint for name, value in zip(names, values)):
                op.location = NameLoc(StringAttr(WRITTEN_NAMES + ",".join(names)), place)
        return op

    def _parse_dense_literal_type(self) -> Any:
        """xDSL expands one written value to the whole declared shape."""
        type_ = super()._parse_dense_literal_type()
        if math.prod(type_.get_shape()) > max(LARGEST_SPLAT, len(self._text)):
            self.raise_error(f"{type_} is too large to be given by one value; use pd_op.full")
        return type_

    def _register_ssa_definition(self, name: str, values: Sequence[Any], span: Any) -> None:
        super()._register_ssa_definition(name, values, span)
        if len(values) == 1 and values[0].name_hint:
            self._written[values[0]] = name

    def parse_optional_region(self, arguments: Any = None) -> Region | None:
        self._depth += 1
        if self._depth > MAX_NESTING + 2:
            self.raise_error(f"regions nest more than {MAX_NESTING} deep")
        # xDSL copies the table of names for each region, which is quadratic in a long program.
        outer = self.ssa_values
        self.ssa_values = cast(Any, ChainMap({}, *getattr(outer, "maps", [outer])))
        region = super().parse_optional_region(arguments)
        self.ssa_values = outer
        self._depth -= 1
        return region


def explain_parse_error(error: ParseError) -> PirError:
    where = error.span.get_location()
    return PirError(f"{where.file}:{where.line}:{where.col}: {error.msg}")


def parse_mlir(context: Context, text: str, name: str) -> ModuleOp:
    try:
        return LocatingParser(context, text, name).parse_module()
    except ParseError as error:
        raise explain_parse_error(error) from None
    except RecursionError:
        raise PirError(f"{name}: types or attributes nest too deeply") from None
    except (VerifyException, ValueError) as error:
        raise PirError(f"{name}: {error}") from None


def take_header(module: ModuleOp, name: str) -> bool | None:
    """Check and remove the stored form's attributes.

    Tells whether weights were saved with it, or gives None for text that was not saved by us.
    """
    version = module.attributes.pop(_VERSION, None)
    if version is not None and not (isinstance(version, IntegerAttr) and version.value.data >= 1):
        raise PirError(f"{name}: {version} is not a format version")
    if isinstance(version, IntegerAttr) and version.value.data > FORMAT_VERSION:
        raise PirError(
            f"{name}: the format's version is {version.value.data}, which is newer than this "
            f"release reads ({FORMAT_VERSION}); upgrade xdsl-pir"
        )
    if version is not None:
        mark_retyping_updates(module.body.block)  # Version 1 does not require the mark.
    has_weights = module.attributes.pop(_HAS_WEIGHTS, None) is not None
    return has_weights if has_weights or version is not None else None


class LocatingPrinter(Printer):
    """xDSL's puts a location behind any op's type, even in the middle of an `scf.while`."""

    def print_operation_type(self, op: Operation) -> None:
        self.print_function_type(op.operand_types, op.result_types)

    def print_op_with_default_format(self, op: Operation) -> None:
        super().print_op_with_default_format(op)
        if self.print_debuginfo:
            self.print_string(" ")
            self.print_attribute(op.location)


def stored_text(module: ModuleOp, *, has_weights: bool) -> str:
    text = StringIO()
    header = {**module.attributes, _VERSION: IntegerAttr(FORMAT_VERSION, 64)}
    if has_weights:
        header[_HAS_WEIGHTS] = UnitAttr()
    printer = LocatingPrinter(text, print_debuginfo=True)
    printer.print_string("builtin.module")
    if module.sym_name is not None:
        printer.print_string(" ")
        printer.print_symbol_name(module.sym_name)
    printer.print_op_attributes(header, print_keyword=True)
    printer.print_string(" ")
    printer.print_region(module.body, print_empty_block=False)
    return f"{text.getvalue()}\n"

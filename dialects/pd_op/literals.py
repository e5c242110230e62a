"""Attribute values: between plain Python, xDSL attributes and their short syntax."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from xdsl.dialects.builtin import (
    ArrayAttr,
    DenseArrayBase,
    FloatAttr,
    IntegerAttr,
    NoneType,
    StringAttr,
    f64,
    i1,
    i64,
)
from xdsl.ir import Attribute, ParametrizedAttribute
from xdsl.irdl import irdl_attr_definition
from xdsl.parser import Parser
from xdsl.printer import Printer

from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.symbolic import is_symbolic

from ..symbolic_sizes import SizeAttr
from ..types import DTYPES, ELEMENT_TYPES, NONE


@irdl_attr_definition
class ComplexAttr(ParametrizedAttribute):
    name = "pd_op.complex"
    real: FloatAttr
    imaginary: FloatAttr


def encode(value: Any) -> Attribute:
    # `repr` tells apart what `==` does not: 1, 1.0 and True, or 0.0 and -0.0.
    return _encode(value, repr(value))


@lru_cache(maxsize=4096)
def _encode(value: Any, _spelling: str) -> Attribute:
    if isinstance(value, bool):
        return IntegerAttr.from_bool(value)
    if isinstance(value, int):
        return IntegerAttr(value, i64)
    if isinstance(value, float):
        return FloatAttr(value, f64)
    if isinstance(value, complex):
        return ComplexAttr(FloatAttr(value.real, f64), FloatAttr(value.imag, f64))
    if isinstance(value, str):
        return StringAttr(value)
    if isinstance(value, tuple):
        return ArrayAttr(map(encode, value))
    if is_symbolic(value):
        return SizeAttr.of(value)
    return NONE if value is None else ELEMENT_TYPES[value]


def decode(attribute: Any) -> Any:
    if (decoder := _DECODERS.get(type(attribute))) is not None:
        return decoder(attribute)
    if attribute not in DTYPES:
        raise OpError(f"{attribute} is not a value that an op's attribute can have")
    return DTYPES[attribute]


_DECODERS: dict[type, Callable[[Any], Any]] = {
    IntegerAttr: lambda x: bool(x.value.data) if x.type == i1 else x.value.data,
    ArrayAttr: lambda x: tuple(map(decode, x.data)),
    DenseArrayBase: lambda x: tuple(x.iter_values()),
    FloatAttr: lambda x: x.value.data,
    StringAttr: lambda x: x.data,
    ComplexAttr: lambda x: complex(x.real.value.data, x.imaginary.value.data),
    SizeAttr: lambda x: x.size,
    NoneType: lambda _: None,
}


def print_literal(printer: Printer, value: Any) -> None:
    if isinstance(value, tuple):
        with printer.in_square_brackets():
            printer.print_list(value, lambda item: print_literal(printer, item))
    elif isinstance(value, str):
        printer.print_string_literal(value)
    elif value is None or isinstance(value, np.dtype) or is_symbolic(value):
        printer.print_attribute(encode(value))
    elif isinstance(value, complex):
        printer.print_string(f"({_spell_float(value.real)}, {_spell_float(value.imag)})")
    elif isinstance(value, float):
        printer.print_string(_spell_float(value))
    else:
        printer.print_string(str(value).lower())


def _spell_float(value: float) -> str:
    text = repr(value)
    # MLIR's lexer wants a point in every float.
    return text if "." in text else text.replace("e", ".0e")


def parse_literal(parser: Parser) -> Any:
    for delimiter, make in ((parser.Delimiter.SQUARE, tuple), (parser.Delimiter.PAREN, _complex)):
        items = parser.parse_optional_comma_separated_list(delimiter, lambda: parse_literal(parser))
        if items is not None:
            return make(items)
    if (text := parser.parse_optional_str_literal()) is not None:
        return text
    if (truth := parser.parse_optional_boolean()) is not None:
        return truth
    sign = -1 if parser.parse_optional_punctuation("-") else 1
    if special := parser.parse_optional_keyword_in({"inf", "nan"}):
        return math.copysign(float(special), sign)
    if (number := parser.parse_optional_number()) is not None:
        return sign * number
    if sign < 0 or (type_ := parser.parse_optional_type()) is None:
        parser.raise_error("expected a number, a string, a boolean, a dtype or a list")
    return decode(type_)


def _complex(parts: list[Any]) -> complex:
    if len(parts) != 2 or not all(isinstance(part, int | float) for part in parts):
        raise OpError("a complex number is written (real, imaginary)")
    return complex(*parts)

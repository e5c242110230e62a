"""The small language of a table's `args`, `output`, `forward`, `inplace` and `invoke` strings."""

import ast
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .. import dtypes
from ..errors import PirError, did_you_mean
from ..spec import TENSOR_TYPES, Arg, Invoke, Output, OutputDtype, Reference


class GrammarError(PirError):
    """A string is malformed. The reader adds the place."""


@dataclass(frozen=True)
class Signature:
    op: str
    args: tuple[Arg, ...]
    outputs: tuple[Output, ...]


NAME = r"[A-Za-z_][A-Za-z0-9_]*"
OP_NAME = rf"{NAME}(?:\.{NAME})*"

_PLAIN: dict[str, type] = {
    **dict.fromkeys(("int", "int32_t", "int64_t", "long", "size_t"), int),
    **dict.fromkeys(("float", "double"), float),
    "bool": bool,
    "str": str,
}
_TYPES = {
    *TENSOR_TYPES,
    *_PLAIN,
    *(f"{name}[]" for name in (*_PLAIN, "Scalar")),
    *(f"Scalar({name})" for name in _PLAIN),
    *("Scalar", "IntArray", "DataType", "DataLayout", "Place"),
}
_CONSTANTS = {"true": True, "false": False, "INT32_MAX": 2**31 - 1, "INT64_MAX": 2**63 - 1}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: lambda a, b: int(a / b) if isinstance(a + b, int) else a / b,
    ast.LShift: lambda a, b: a << min(b, 64),
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


def split(text: str) -> list[str]:
    """The items of a comma list. Commas inside brackets and quotes do not count."""
    items, open_brackets = [""], []
    for token in re.findall(r'"[^"]*"|.', text, re.DOTALL):
        if token in _CLOSERS:
            open_brackets.append(token)
        elif token in _CLOSERS.values() and not (
            open_brackets and _CLOSERS[open_brackets.pop()] == token
        ):
            raise GrammarError(f"unmatched {token!r} in {text!r}")
        if token == "," and not open_brackets:
            items.append("")
        else:
            items[-1] += token
    if open_brackets:
        raise GrammarError(f"unclosed {open_brackets[-1]!r} in {text!r}")
    items = [item.strip() for item in items]
    return items if items[-1] else items[:-1]


def _match(pattern: str, text: str, expected: str) -> tuple[Any, ...]:
    found = re.fullmatch(pattern, " ".join(text.split()) if "\n" in text else text.strip())
    if found is None:
        raise GrammarError(f"expected {expected}, found {text.strip()!r}")
    return found.groups()


def parse_names(text: str) -> tuple[str, ...]:
    return tuple(_match(f"({NAME})", item, "a name")[0] for item in split(text))


def parse_op_name(text: str) -> str:
    return _match(f"({OP_NAME})", text, "an op's name")[0]


def parse_pairs(text: str) -> tuple[tuple[str, str], ...]:
    groups = (_match(r"\((.*)\)", item, "'(input -> output)'")[0] for item in split(text))
    pattern = rf"({NAME})\s*->\s*({NAME})"
    return tuple(_match(pattern, pair, "'input -> output'") for g in groups for pair in split(g))


def parse_output_dtypes(text: str) -> tuple[OutputDtype, ...]:
    source = rf"(?:({NAME})\(({NAME})\)|({NAME}))"
    pattern = rf"({NAME})\s*=\s*{source}(?:\s+if\s+({NAME})(?:\s+else\s+({NAME}))?)?"
    items = (_match(pattern, item, "'output = dtype'") for item in split(text))
    return tuple(
        OutputDtype(output, inner or plain, conversion, flag, otherwise)
        for output, conversion, inner, plain, flag, otherwise in items
    )


def parse_args(text: str) -> tuple[Arg, ...]:
    (inside,) = _match(r"\((.*)\)", text, "'(TYPE name, ...)'")
    return tuple(map(_parse_arg, split(inside)))


def _parse_arg(text: str) -> Arg:
    pattern = rf"({NAME}(?:\s*\(\s*\w+\s*\)|\s*\[\s*\]|\s))\s*({NAME})\s*(?:=\s*(.+))?"
    spelled, name, default = _match(pattern, text, "'TYPE name' or 'TYPE name = default'")
    type_ = "".join(spelled.split())
    if type_ not in _TYPES:
        raise GrammarError(f"'{name}' has the unknown type {type_!r}{did_you_mean(type_, _TYPES)}")
    if default is None:
        return Arg(name, type_)
    try:
        return Arg(name, type_, coerce(parse_literal(default), type_))
    except GrammarError as error:
        raise GrammarError(f"the default of '{name}': {error}") from None


def parse_outputs(text: str) -> tuple[Output, ...]:
    pattern = rf"(TensorArray|Tensor\[\]|Tensor)\s*(?:\(\s*({NAME})(?:@\w+)?\s*\))?\s*(?:\{{.*\}})?"
    found = [_match(pattern, item, "'Tensor(name)' or 'Tensor[](name)'") for item in split(text)]
    return tuple(
        Output(name or ("out" if len(found) == 1 else f"out{index}"), type_)
        for index, (type_, name) in enumerate(found)
    )


def parse_signature(text: str) -> Signature:
    pattern = rf"({OP_NAME})\s*(\(.*\))\s*->(.*)"
    name, args, outputs = _match(pattern, text, "'op (ARGS) -> OUTPUTS'")
    return Signature(name, parse_args(args), parse_outputs(outputs))


def parse_invoke(text: str) -> Invoke:
    name, inside = _match(rf"({OP_NAME})\s*\((.*)\)", text, "'op(arg, ...)'")
    return Invoke(name, tuple(map(_parse_invoke_arg, split(inside))))


def _parse_invoke_arg(text: str) -> Any:
    found = re.fullmatch(rf"({NAME})(\.dtype\(\))?", text)
    if found and text not in _CONSTANTS:
        return Reference(found[1], dtype=bool(found[2]))
    return parse_literal(text)


def parse_literal(text: str) -> Any:
    """The value of a C++ constant expression."""
    if text.startswith("{") and text.endswith("}"):
        return tuple(map(parse_literal, split(text[1:-1])))
    if re.fullmatch(r'"[^"]*"', text):
        return text[1:-1]
    if re.fullmatch(r"\w*Place\(\w*\)", text):
        return "cpu"
    if found := re.fullmatch(r"(DataType|DataLayout)::(\w+)", text):
        name = found[2].lower()
        if found[1] == "DataLayout":
            return found[2]
        if name != "undefined" and name not in dtypes.BY_NAME:
            raise GrammarError(f"unknown dtype {text!r}")
        return dtypes.BY_NAME.get(name)
    try:
        without_suffixes = re.sub(r"(?<=[\d.])[fFL]+\b", "", text)
        return _calculate(ast.parse(without_suffixes, mode="eval").body)
    except (SyntaxError, LookupError, ArithmeticError, TypeError, ValueError, MemoryError):
        raise GrammarError(f"cannot read the value {text!r}") from None


def _calculate(node: ast.expr) -> Any:
    match node:
        case ast.Constant(value=int() | float()):
            return node.value
        case ast.Name():
            return _CONSTANTS[node.id]
        case ast.UnaryOp():
            return _OPERATORS[type(node.op)](_calculate(node.operand))
        case ast.BinOp():
            return _OPERATORS[type(node.op)](_calculate(node.left), _calculate(node.right))
    raise ValueError(node)


def coerce(value: Any, type_: str) -> Any:
    """`value` as an attribute of this type holds it."""
    is_number = isinstance(value, int | float)
    if type_ in TENSOR_TYPES:
        raise GrammarError("a tensor has no literal value; list it under 'optional'")
    if type_ == "IntArray" or type_.endswith("[]"):
        element = "int" if type_ == "IntArray" else type_[:-2]
        items = value if isinstance(value, tuple) else (value,)
        return tuple(coerce(item, element) for item in items)
    if type_ == "Place" and (value == () or isinstance(value, str)):
        return "cpu"
    if type_ == "DataType" and (value is None or value.__class__ in map(type, dtypes.ALL)):
        return value
    if (type_.startswith("Scalar") and is_number) or (
        type_ in ("str", "DataLayout") and isinstance(value, str)
    ):
        return value
    plain = _PLAIN.get(type_)
    if plain is not None and plain is not str and is_number:
        if plain is float and abs(value) < 2**1023:
            return float(value)
        if value % 1 == 0 and plain(value) == value:
            return plain(value)
    if plain is not None and value == ():
        return plain()
    raise GrammarError(f"{value!r} is not of type {type_}")

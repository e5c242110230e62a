"""Reads what `print(program)` gives, also out of a log, a code fence or a chat message.

Paddle prints one op a line, so lines are found by their shape, whatever stands before them.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from xdsl.ir import Attribute

from xdsl_pir.dialects.locations import file_location
from xdsl_pir.dialects.types import NONE, ListType, is_tensor
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError, PirError

from ..limits import MAX_NESTING
from .tree import HANDLE_TYPES, PaddleBlock, PaddleOp, ValueId, array_type, tensor_type

_REGION_OPS = r"(?:pd_op\.(?:if|while|pylayer)|cinn_op\.(?:group|fusion))\b"
"""Older releases print these without quotes, and may put their braces on lines of their own."""
OP_START = re.compile(rf'\((%[\w%, ]*+|)\) *= *(?:"([^"\n]{{1,200}})"|({_REGION_OPS}))')
_AWAITS_BRACE = re.compile(rf'\) *= *"?{_REGION_OPS}.*[^{{]$|\}} else$')
_OLD_CONDITION = re.compile(r"\s*\[(%\w+)\]")
_OP_ID = re.compile(r"\s*\[id:\d+\]")
_OPERANDS = re.compile(r"\s*\(([^()]*)\)\s*")
_BLOCK_ARGUMENT = re.compile(r"%\w+")
_ARGUMENT_LINE = re.compile(r"\^(?:%arg|kw:|\s*$)|%kwarg_\w+(?: \{[^{}]*\})?$")
_OPENING = re.compile(r"(?<!\} else )\{((?:\s|//|#|/\*)[^{}]*)?$")
_COMMENT_AFTER_BRACE = re.compile(r"(?<=[{}]),?\s*+(?://|#|/\*).*")
_COMMENT_AFTER_OP = re.compile(r'(?<!\s)\s++//[^"/]*$')
_MANGLED_OP = re.compile(r"\(%[\w%, ]*+\) *= *\W{0,4}(?:pd_op|builtin|cf)\.")
"""An op whose quotes were escaped, changed or lost on the way."""
_CLOSING = re.compile(r"(?:^|[\s\]|:>])\}( else \{)?,?$")
_TEXT_AFTER_CLOSING = re.compile(r"((?:[^{}]*[\s\]|:>])?\})(?! else \{)(?!,?$)([^}]*)")
"""A line that closes a block and goes on, as `} after the pass: {` does."""
_PIECE_OF_OP = re.compile(r'%\w|tensor<|"(?:pd_op|builtin|cf)\.|\(%')
_STRING = re.compile(r'"((?:[^"\\]|\\"(?![,\]]\w+:|\} [:-])|\\)*+)"')
_OLD_TYPE_TAG = re.compile(r"\((?:pd_op\.)?[A-Z]\w*\)")
_BARE = re.compile(r"(?:[^,\]}(<]|\([^()]*\)|<[^<>]*>)*+")
_KEY = re.compile(r"\s*([\w.@]+):")
_COMPLEX = re.compile(r"real:(\S+) imag:(\S+)")
_TENSOR = re.compile(r"(?:\w+[._])?tensor<((?:-?\d+x)*)(\w+)>")
_ARRAY = re.compile(r"[\w.]*tensor_array<(?:-?\d+x)*(\w+)>")
_TYPE = re.compile(r"\s*(vec\[[^\[\]]*\]|<<NULL TYPE>>|[\w.]+(?:<[^<>]*>)?)\s*(?:,|$)")
_WORDS = {"true": True, "false": False}
_ELEMENTS = {
    "b": dtypes.bool_,
    "u8": dtypes.uint8,
    "bf16": dtypes.bfloat16,
    **{f"{d.kind}{8 * d.itemsize}": d for d in dtypes.ALL if d.kind in "ifc"},
}


@dataclass
class Dump:
    """One program of a text."""

    line: int
    title: str
    block: PaddleBlock = field(default_factory=PaddleBlock)
    has_braces: bool = True
    fault: PirError | None = None
    """Why ops that were only quoted or escaped cannot be read. It matters if they are picked."""


def read_dumps(text: str, name: str) -> list[Dump]:
    """The programs that hold any op. Those without braces come last: a log may only quote them."""
    log = _Log(name)
    lines = text.replace("\N{NO-BREAK SPACE}", " ").split("\n")
    for number, line in enumerate(_with_braces_joined(lines), 1):
        log.read(line, number)
    log.end(len(lines))
    if not (dumps := [dump for dump in log.dumps if dump.block.ops or dump.fault]):
        raise PirError(f"{name}: the text holds no program")
    return sorted(dumps, key=lambda dump: not dump.has_braces)


def _with_braces_joined(lines: list[str]) -> list[str]:
    """A `{` or an `else` on a line of its own moves up, and leaves that line empty."""
    joined, last = list(lines), 0
    for index, line in enumerate(lines):
        word = line.strip()
        if index and word in ("{", "else", "else {"):
            before = joined[last].rstrip()
            if _AWAITS_BRACE.search(before) if word == "{" else before.endswith("}"):
                joined[last], joined[index] = f"{before} {word}", ""
                continue
        last = index if word else last
    return joined


class _Log:
    """Puts each op into a dump, so that none is passed over."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.dumps: list[Dump] = []
        self.blocks: list[PaddleBlock] = []
        """The open ones, of the last dump."""

    def read(self, line: str, number: int) -> None:
        is_op = OP_START.search(line) is not None
        uncommented = (_COMMENT_AFTER_OP if is_op else _COMMENT_AFTER_BRACE).sub("", line.rstrip())
        is_inside = bool(self.blocks) and self.dumps[-1].has_braces and bool(self.blocks[0].ops)
        may_end = is_inside and len(self.blocks) == 1 and not is_op
        if may_end and (parts := _TEXT_AFTER_CLOSING.fullmatch(uncommented)):
            for part in parts.groups():
                self.read(part, number)
            return
        if not (is_op or is_inside) and (opening := _OPENING.search(line.rstrip())):
            self.end(number)
            title = f"{line[: opening.start()].rpartition('] ')[2]} {opening[1] or ''}"
            self._begin(Dump(number, title.strip(" :=/#*")))
            return
        if not self.blocks and (is_op or _MANGLED_OP.search(line)):
            self._begin(Dump(number, "without braces", has_braces=False))
        if not self.blocks:
            return
        try:
            self._read_inside(uncommented, number)
        except PirError as fault:
            if self.dumps[-1].has_braces and (is_op or is_inside):
                raise
            self.dumps[-1].fault = self.dumps[-1].fault or fault

    def _begin(self, dump: Dump) -> None:
        self.dumps.append(dump)
        self.blocks = [dump.block]

    def _read_inside(self, line: str, number: int) -> None:
        blocks, place = self.blocks, f"{self.name}:{number}"
        if start := OP_START.search(line):
            _add_op(blocks, line, start, self.name, number)
        elif _ARGUMENT_LINE.search(line):
            blocks[-1].args += _BLOCK_ARGUMENT.findall(line[max(line.find("^"), 0) :])
        elif _PIECE_OF_OP.search(line):
            if blocks[0].ops or _MANGLED_OP.search(line):
                raise PirError(f"{place}: not a whole op; is a line cut or wrapped here?")
        elif closing := _CLOSING.search(line):
            blocks.pop()
            if closing[1]:
                if not blocks:
                    raise PirError(f"{place}: an else without its if")
                blocks[-1].ops[-1].blocks.append(PaddleBlock())
                blocks.append(blocks[-1].ops[-1].blocks[-1])

    def end(self, number: int) -> None:
        """Nothing more comes for the last dump."""
        if self.blocks and self.blocks[0].ops:
            dump = self.dumps[-1]
            cause = "the text ends before the program's closing brace"
            fault = PirError(f"{self.name}:{number}: {cause}")
            if dump.has_braces:
                raise fault
            if len(self.blocks) > 1:
                dump.fault = dump.fault or fault


def _add_op(blocks: list[PaddleBlock], line: str, start: re.Match[str], name: str, at: int) -> None:
    results: list[ValueId] = list(_BLOCK_ARGUMENT.findall(start[1]))
    place = file_location(name, at, start.start() + 1)
    op = PaddleOp(start[2] or start[3], [], results, [], {}, place)
    try:
        _read_rest(op, line, start.end())
    except OpError as error:
        raise op.error(error) from None
    blocks[-1].ops.append(op)
    if op.blocks:
        blocks.append(op.blocks[0])
        if len(blocks) > MAX_NESTING + 1:
            raise op.error(f"regions nest more than {MAX_NESTING} deep")


def _read_rest(op: PaddleOp, line: str, position: int) -> None:
    if tag := _OP_ID.match(line, position):
        position = tag.end()
    if condition := _OLD_CONDITION.match(line, position):
        op.operands.append(condition[1])
        position = condition.end()
    if not (operands := _OPERANDS.match(line, position)):
        raise OpError("expected the operands in parentheses; is the line cut?")
    for operand in operands[1].split(","):
        operand = operand.strip().removeprefix("cond=").removeprefix("inputs=")
        if operand:
            op.operands.append(None if operand == "<<NULL VALUE>>" else operand)
    position = operands.end()
    if line.endswith("{"):
        op.blocks.append(PaddleBlock())
        line = line[:-1].rstrip()
    if op.name == "pd_op.while" and position >= len(line) and op.blocks:
        return
    if not (op.blocks and line.startswith("->", position)):
        position = _read_attributes(op.attributes, line, position)
    operand_types, arrow, result_types = line[position:].partition("->")
    if not arrow:
        raise OpError("expected '->' and the result types; is the line cut?")
    op.types = _types(result_types)
    op.operand_types = _types(operand_types.strip().removeprefix(": (").removesuffix(")"))
    if len(op.types) != len(op.results):
        raise OpError(f"{len(op.results)} results, but {len(op.types)} types; is the line cut?")
    if op.name.endswith("(phi_kernel)"):
        op.name = str(op.attributes.get("op_name", f"pd_op.{op.name.removesuffix('(phi_kernel)')}"))


def _read_attributes(attributes: dict[str, Any], line: str, position: int) -> int:
    if not line.startswith("{", position):
        raise OpError("expected the attributes in braces; is the line cut?")
    position += 1
    while not line.startswith("}", position):
        if not (key := _KEY.match(line, position)):
            raise OpError(f"cannot read the attributes at column {position + 1}; is the line cut?")
        attributes[key[1]], position = _value(line, key.end(), 0)
        position += line.startswith(",", position)
    return position + 1


def _value(line: str, position: int, depth: int) -> tuple[Any, int]:
    if tag := _OLD_TYPE_TAG.match(line, position):
        position = tag.end()
    if string := _STRING.match(line, position):
        return string[1].replace('\\"', '"'), string.end()
    if line.startswith("[", position) and depth < MAX_NESTING:
        items, position = [], position + 1
        while not line.startswith("]", position):
            item, end = _value(line, position, depth + 1)
            items.append(item)
            if not line.startswith((",", "]"), end):
                raise OpError(f"a list is not closed at column {end + 1}; is the line cut?")
            position = end + line.startswith(",", end)
        return items, position + 1
    bare = _BARE.match(line, position)
    assert bare is not None
    return _scalar(bare[0].strip()), bare.end()


def _scalar(word: str) -> Any:
    if word in _WORDS:
        return _WORDS[word]
    try:
        if parts := _COMPLEX.fullmatch(word):
            return complex(float(parts[1]), float(parts[2]))
        return int(word) if word.lstrip("-").isdigit() and word != "-0" else float(word)
    except ValueError:
        return word


def _types(text: str) -> list[Attribute]:
    types, position, text = [], 0, text.strip()
    while position < len(text):
        if not (found := _TYPE.match(text, position)):
            raise OpError(f"cannot read the type {text[position:][:40]!r}; is the line cut?")
        types.append(_type(found[1]))
        position = found.end()
    return types


@lru_cache(maxsize=4096)
def _type(text: str) -> Attribute:
    if text == "<<NULL TYPE>>":
        return NONE
    if text.startswith("vec[") and all(map(is_tensor, items := _types(text[4:-1]))):
        return ListType.of(items)
    if text.startswith("cf.") and text[3:] in HANDLE_TYPES:
        return HANDLE_TYPES[text[3:]]
    if (array := _ARRAY.fullmatch(text)) and array[1] in _ELEMENTS:
        return array_type(_ELEMENTS[array[1]])
    if (tensor := _TENSOR.fullmatch(text)) and tensor[2] in _ELEMENTS and len(text) < 1000:
        return tensor_type([int(size) for size in tensor[1].split("x")[:-1]], _ELEMENTS[tensor[2]])
    raise OpError(f"the type {text[:60]!r} is not supported")

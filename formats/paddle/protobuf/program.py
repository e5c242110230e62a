"""A protobuf program as its file has it: blocks of ops that read and assign named variables."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from xdsl.dialects.builtin import FileLineColLoc
from xdsl.utils.exceptions import VerifyException

from xdsl_pir.dialects.locations import file_location
from xdsl_pir.dialects.marks import Role
from xdsl_pir.dialects.types import tensor_meta
from xdsl_pir.ops.dtypes import DType
from xdsl_pir.ops.errors import OpError, PirError
from xdsl_pir.ops.meta import ArrayMeta, TensorMeta

from ...limits import MAX_NESTING
from ..pdiparams import DTYPES
from ..tree import error_in, tensor_type
from .messages import ATTRIBUTE_FIELDS, decode

_DENSE, _ROWS, _ARRAY = 7, 8, 13
"""The kinds of variable that hold data. The rest are scopes, readers and the like."""
_ABSENT = "@EMPTY@"
_BACKWARD_BIT, _OPTIMIZER_BITS = 0x01, 0x12
_NOTES = frozenset(("op_callstack", "op_device", "op_namescope", "op_role", "op_role_var"))
_BLOCK_COUNTS = {"while": (1,), "conditional_block": (1,), "pylayer": (1, 2)}


@dataclass(frozen=True)
class Variable:
    meta: TensorMeta | ArrayMeta | None
    """As declared, which is only a hint. None for a variable that holds no data."""
    persistable: bool
    is_input: bool
    stop_gradient: bool


@dataclass(eq=False)
class OldBlock:
    variables: dict[str, Variable]
    ops: list[OldOp] = field(default_factory=list)

    def walk(self) -> Iterator[OldBlock]:
        yield self
        for op in self.ops:
            for nested in op.blocks:
                yield from nested.walk()


@dataclass(eq=False)
class OldOp:
    type: str
    location: FileLineColLoc
    """Its line is the index of the block, and its column that of the op."""
    inputs: dict[str, list[str]] = field(default_factory=dict)
    """The variables in each slot that has any. An attribute that names variables is a slot too."""
    outputs: dict[str, list[str]] = field(default_factory=dict)
    attributes: dict[str, Any] = field(default_factory=dict)
    role: Role = Role.FORWARD
    blocks: list[OldBlock] = field(default_factory=list)
    """Only of the control flow that we translate."""

    @contextmanager
    def explaining(self) -> Iterator[None]:
        try:
            yield
        except (OpError, VerifyException) as error:
            raise error_in(self.location, self.type, error) from None

    def sole_input(self, slot: str) -> str:
        return _sole(self.inputs, slot, "input")

    def sole_output(self, slot: str) -> str:
        return _sole(self.outputs, slot, "output")


@dataclass
class OldProgram:
    main: OldBlock
    persistable: dict[str, Variable]
    """The variables of the weights file, from all blocks."""
    release: int
    """Of the Paddle that wrote it: 2.3.1 is 2003001, and a development build is 0."""


def _sole(slots: Mapping[str, list[str]], slot: str, kind: str) -> str:
    if len(names := slots.get(slot, ())) != 1:
        raise OpError(f"the {kind} '{slot}' must be one variable, not {len(names)}")
    return names[0]


def names_in(slots: Mapping[str, list[str]]) -> list[str]:
    return [name for names in slots.values() for name in names if name]


def dtype_of(code: object) -> DType:
    if type(code) is not int or code not in DTYPES:
        raise OpError(f"there is no dtype with the code {code!r}")
    return DTYPES[code]


def read_old_program(data: bytes, file: str) -> OldProgram:
    try:
        message = decode("Program", data)
    except OpError as error:
        raise PirError(f"{file}: {error}; is the file truncated?") from None
    reader = _Reader(file, message.blocks)
    persistable = {
        name: variable
        for index in range(len(message.blocks))
        for name, variable in reader.variables[index].items()
        if variable.persistable and isinstance(variable.meta, TensorMeta)
    }
    return OldProgram(reader.block(0, 0), persistable, message.release.number)


class _Reader:
    def __init__(self, file: str, blocks: list[bytes]) -> None:
        self.file = file
        self.variables: list[dict[str, Variable]] = []
        self.unread: dict[int, list[bytes]] = {}
        """The ops of each block. One is read once, so no file can make a cycle or a bomb."""
        for index, data in enumerate(blocks):
            place = f"block {index}"
            self.variables.append({})
            try:
                block = decode("Block", data)
                for number, encoded in enumerate(block.variables):
                    place = f"block {index}, variable {number}"
                    variable = decode("Variable", encoded)
                    place += f" ({(name := _text(variable.name))!r})"
                    self.variables[index][name] = _variable(variable)
            except (OpError, VerifyException) as error:
                raise PirError(f"{file}: {place}: {error}") from None
            self.unread[index] = block.ops

    def block(self, index: int, depth: int) -> OldBlock:
        if index not in self.unread:
            if index in range(len(self.variables)):
                raise OpError(f"block {index} is in use already")
            raise OpError(f"there is no block {index}; is the file truncated?")
        if depth > MAX_NESTING:
            raise OpError(f"blocks nest more than {MAX_NESTING} deep")
        block = OldBlock(self.variables[index])
        for position, data in enumerate(self.unread.pop(index)):
            op = OldOp("op", file_location(self.file, index, position))
            with op.explaining():
                self._fill(op, decode("Op", data), depth)
            block.ops.append(op)
        return block

    def _fill(self, op: OldOp, message: Any, depth: int) -> None:
        if not (name := _text(message.type)) or not name.isprintable():
            raise OpError(f"{name!r} is not the name of an op")
        op.type = "conditional_block" if name == "conditional_block_infer" else name
        op.inputs, op.outputs = _slots(message.inputs), _slots(message.outputs)
        blocks: list[int] = []
        for attribute in message.attributes:
            name, kind = _text(attribute.name), ATTRIBUTE_FIELDS.get(attribute.kind)
            if kind is None:
                raise OpError(f"the attribute {name!r} is of the unknown kind {attribute.kind}")
            if name == "op_role":
                op.role = _role(attribute.int)
            if name in _NOTES:
                continue
            given, is_list = getattr(attribute, kind), kind.endswith("s")
            items = [_plain(item) for item in (given if is_list else [given])]
            if kind.startswith("block"):
                blocks += items
            elif kind.startswith("variable"):
                op.inputs[name] = items
            else:
                op.attributes[name] = items if is_list else items[0]
        # Without a scalar condition, the block runs on the rows of a batch that LoD ops picked.
        if op.type == "conditional_block" and not op.attributes.get("is_scalar_condition"):
            return
        if op.type in _BLOCK_COUNTS:
            if len(blocks) not in _BLOCK_COUNTS[op.type]:
                raise OpError(f"cannot have {len(blocks)} blocks")
            op.blocks = [self.block(index, depth + 1) for index in blocks]


def _text(data: bytes) -> str:
    return data.decode(errors="backslashreplace")


def _slots(slots: Any) -> dict[str, list[str]]:
    """An absent variable keeps its position in a list, as the empty name."""
    named = {_text(slot.name): [*map(_text, slot.variables)] for slot in slots}
    named = {slot: ["" if n == _ABSENT else n for n in names] for slot, names in named.items()}
    return {slot: names for slot, names in named.items() if any(names)}


def _role(bits: int) -> Role:
    if bits & _OPTIMIZER_BITS:
        return Role.OPTIMIZE
    return Role.BACKWARD if bits & _BACKWARD_BIT else Role.FORWARD


def _plain(item: Any) -> Any:
    if isinstance(item, bytes):
        return _text(item)
    if isinstance(item, int | float):
        return item
    if item.HasField("complex"):
        return complex(item.complex.real, item.complex.imag)
    return next((value for _, value in item.ListFields()), 0)


def _variable(message: Any) -> Variable:
    type_, meta = message.type, None
    if type_.kind == _ARRAY:
        meta = ArrayMeta(TensorMeta(None, dtype_of(type_.array.tensor.dtype)), written=False)
    elif type_.kind in (_DENSE, _ROWS):
        tensor = type_.dense.tensor if type_.kind == _DENSE else type_.rows
        meta = tensor_meta(tensor_type(list(tensor.dims), dtype_of(tensor.dtype)))
    return Variable(meta, message.persistable, message.is_input, message.stop_gradient)

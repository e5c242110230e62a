"""Writes LLVM IR as text, with Python's operators for arithmetic and `with` for control flow.

No name or string of a program comes near this text: only its numbers do.
"""

from __future__ import annotations

import math
import struct
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from xdsl_pir.ops.dtypes import DType
from xdsl_pir.ops.symbolic import is_symbolic, same, simplified, smaller

from .machine import Machine

_FLOAT_BITS = {"float": 32, "double": 64}
_NAN = "0x7ff8000000000000"


class Type(NamedTuple):
    element: str
    lanes: int = 0
    """0 for a scalar."""

    def __str__(self) -> str:
        return f"<{self.lanes} x {self.element}>" if self.lanes else self.element

    @property
    def is_float(self) -> bool:
        return self.element in _FLOAT_BITS

    @property
    def bits(self) -> int:
        return _FLOAT_BITS.get(self.element) or int(self.element[1:])

    def of(self, element: str) -> Type:
        return Type(element, self.lanes)


I1, I8, I32, I64, POINTER, VOID = map(Type, ("i1", "i8", "i32", "i64", "ptr", "void"))


def stored_type(dtype: DType, lanes: int = 0) -> Type:
    """In memory a truth value is a byte."""
    if dtype.kind == "f":
        return Type("float" if dtype.itemsize == 4 else "double", lanes)
    return Type(f"i{8 * dtype.itemsize}", lanes)


def _operator(on_floats: str, on_integers: str, swapped: bool = False) -> Any:
    def apply(self: Register, other: Operand) -> Register:
        a, b = self, self.like(other)
        name = on_floats if self.type.is_float else on_integers
        return self.code.binary(name, *((b, a) if swapped else (a, b)))

    return apply


class Register:
    """A value in the generated code. Integers compare as signed, and divide as unsigned."""

    __slots__ = ("code", "text", "type")

    def __init__(self, code: Function, type_: Type, text: str) -> None:
        self.code, self.type, self.text = code, type_, text

    def __str__(self) -> str:
        return f"{self.type} {self.text}"

    @property
    def is_number(self) -> bool:
        """Whether it is a constant, and not NaN."""
        return self.text.startswith("splat") and _NAN not in self.text

    def like(self, other: Operand) -> Register:
        """`other` with this register's type."""
        if not isinstance(other, Register):
            return self.code.constant(self.type, other)
        return other.splat(self.type.lanes) if self.type.lanes and not other.type.lanes else other

    __add__ = __radd__ = _operator("fadd", "add")
    __mul__ = __rmul__ = _operator("fmul", "mul")
    __sub__, __rsub__ = _operator("fsub", "sub"), _operator("fsub", "sub", True)
    __truediv__, __rtruediv__ = _operator("fdiv", ""), _operator("fdiv", "", True)
    __floordiv__, __mod__ = _operator("", "udiv"), _operator("", "urem")
    __and__, __or__, __xor__ = _operator("", "and"), _operator("", "or"), _operator("", "xor")
    __lshift__, __rshift__ = _operator("", "shl"), _operator("", "ashr")
    __lt__, __le__ = _operator("fcmp olt", "icmp slt"), _operator("fcmp ole", "icmp sle")
    __gt__, __ge__ = _operator("fcmp ogt", "icmp sgt"), _operator("fcmp oge", "icmp sge")
    equals, differs = _operator("fcmp oeq", "icmp eq"), _operator("fcmp une", "icmp ne")
    below = _operator("", "icmp ult")
    """Whether it lies from 0 up to the other."""

    def is_null(self) -> Register:
        return self.equals(self.code.null)

    def __invert__(self) -> Register:
        return self ^ -1

    def select(self, yes: Operand, no: Operand) -> Register:
        model = next((x for x in (yes, no) if isinstance(x, Register)), self.code.index(0))
        return self.code.value(model.type, f"select {self}, {model.like(yes)}, {model.like(no)}")

    def cast(self, how: str, element: str) -> Register:
        if element == self.type.element:
            return self
        return self.code.value(type_ := self.type.of(element), f"{how} {self} to {type_}")

    def apply(self, intrinsic: str, *others: Operand) -> Register:
        return self.code.call(self.type, f"llvm.{intrinsic}", self, *map(self.like, others))

    def splat(self, lanes: int) -> Register:
        one = Type(self.type.element, 1)
        first = self.code.value(one, f"insertelement {one} poison, {self}, i32 0")
        return first.shuffle([0] * lanes)

    def shuffle(self, picks: Sequence[int], other: Register | None = None) -> Register:
        """The lanes of `other` count on from this register's."""
        second = other or f"{self.type} poison"
        listed = self.code.vector("i32", picks)
        type_ = Type(self.type.element, len(picks))
        return self.code.value(type_, f"shufflevector {self}, {second}, {listed}")

    def across_lanes(self, merge: Callable[[Register, Register], Register]) -> Register:
        """A scalar: all lanes, merged in pairs."""
        total, distance = self, self.type.lanes
        while distance := distance // 2:
            total = merge(total, total.shuffle([i ^ distance for i in range(self.type.lanes)]))
        return total.first()

    def any(self) -> Register:
        return self.code.call(I1, "llvm.vector.reduce.or", self) if self.type.lanes else self

    def first(self) -> Register:
        return self.code.value(Type(self.type.element), f"extractelement {self}, i32 0")


class Tail(Register):
    """A mask for a row's vectors: all lanes while `is_whole`, and at its end the first `count`."""

    __slots__ = ("count", "is_whole")
    count: int | None
    """None if the row's width is symbolic."""
    is_whole: Register | None
    """None in the last vector."""


Operand: TypeAlias = Register | float
Index: TypeAlias = Any
"""An `int`, a symbolic size, or a `Register` of 64 bits."""


class Pointer(NamedTuple):
    """An address, and the type of the elements there. Adding counts elements."""

    address: Register
    element: Type

    def __add__(self, offset: Index) -> Pointer:  # type: ignore[override]
        if isinstance(offset, int) and offset == 0:
            return self
        code = self.address.code
        text = f"getelementptr {self.element}, {self.address}, {code.index(offset)}"
        return Pointer(code.value(POINTER, text), self.element)

    @property
    def _alignment(self) -> str:
        return f"align {8 if self.element == POINTER else max(self.element.bits // 8, 1)}"

    def load(self, lanes: int = 0, mask: Register | None = None, fill: float = 0) -> Register:
        code, type_ = self.address.code, Type(self.element.element, lanes)
        if mask is None:
            return code.value(type_, f"load {type_}, {self.address}, {self._alignment}")
        address = f"ptr {self._alignment} {self.address.text}"
        return code.call(type_, "llvm.masked.load", address, mask, code.constant(type_, fill))

    def gather(self, offsets: Register, mask: Register | None, fill: float = 0) -> Register:
        code, type_ = self.address.code, offsets.type.of(self.element.element)
        places = f"getelementptr {self.element}, {self.address}, {offsets}"
        addresses = code.value(type_.of("ptr"), places)
        mask = mask or code.constant(type_.of("i1"), 1)
        listed = f"{addresses.type} {self._alignment} {addresses.text}"
        return code.call(type_, "llvm.masked.gather", listed, mask, code.constant(type_, fill))

    def store(self, value: Operand, mask: Register | None = None) -> None:
        code = self.address.code
        value = value if isinstance(value, Register) else code.constant(self.element, value)
        if mask is None:
            code.emit(f"store {value}, {self.address}, {self._alignment}")
        elif isinstance(mask, Tail) and not code.module.machine.has_cheap_masks:
            # A masked store can cost as much as twenty plain ones.
            if mask.is_whole is not None:
                with code.when(mask.is_whole):
                    self.store(value)
            with nullcontext() if mask.is_whole is None else code.when(~mask.is_whole):
                if mask.count is None:
                    self.store(value, Register(code, mask.type, mask.text))
                else:
                    self.store(value.shuffle(range(mask.count)))
        else:
            address = f"ptr {self._alignment} {self.address.text}"
            code.call(VOID, "llvm.masked.store", value, address, mask)

    def prefetch(self, to_write: bool = False) -> None:
        """Into the second-level cache. Any address will do."""
        how = f"i32 {int(to_write)}", "i32 2", "i32 1"
        self.address.code.call(VOID, "llvm.prefetch", self.address, *how)

    def to(self, element: Type) -> Pointer:
        return Pointer(self.address, element)


class Variable:
    def __init__(self, initial: Register) -> None:
        self._code, self._type = initial.code, initial.type
        self._address = initial.code.allocate(initial.type, 1).address
        self.set(initial)

    def get(self) -> Register:
        return self._code.value(self._type, f"load {self._type}, {self._address}")

    def set(self, value: Register) -> None:
        self._code.emit(f"store {value}, {self._address}")


class Module:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self._names: dict[str, str] = {}
        self._texts: list[str] = []
        self.declared: dict[str, str] = {}
        self.shared: dict[object, str] = {}
        """Symbols of functions that many kernels call, under keys of their writers' choosing."""

    def define(self, code: Function, name: str, *, exported: bool = False) -> str:
        """The function's symbol. Functions with the same text are defined once."""
        text = code.text()
        if exported or text not in self._names:
            symbol = self._names[text] = name if exported else f"{name}.{len(self._texts)}"
            linkage = "" if exported else "internal "
            self._texts.append(f"define {linkage}{code.result} @{symbol}{text}")
        return self._names[text]

    def define_constant(self, text: str) -> str:
        """The symbol of read-only data. `text` is their type and their value."""
        symbol = f"constant.{len(self._texts)}"
        self._texts.append(f"@{symbol} = private constant {text}\n")
        return symbol

    def __str__(self) -> str:
        return "\n".join([*self.declared.values(), "", *self._texts])


class Function:
    def __init__(self, module: Module, parameters: Sequence[Type], result: Type = VOID) -> None:
        self.module, self.result = module, result
        self.parameters = [Register(self, type_, f"%p{i}") for i, type_ in enumerate(parameters)]
        self.attributes = 'nounwind noinline "min-legal-vector-width"="512"'
        self.unaliased: list[Register] = []
        """Parameters whose memory the function reaches in no other way."""
        self.find_size: Callable[[int], Register] | None = None
        """Writes code that gives a symbolic size."""
        self._allocations: list[str] = []
        self._prologue: list[str] = []
        self._lines: list[str] = []
        self._count = 0

    def text(self) -> str:
        end = "  ret void" if self.result == VOID else "  unreachable"
        unaliased = {each.text for each in self.unaliased}
        parameters = (
            f"{p.type}{' noalias' * (p.text in unaliased)} {p.text}" for p in self.parameters
        )
        head = f"({', '.join(parameters)}) {self.attributes} {{"
        return "\n".join([head, *self._allocations, *self._prologue, *self._lines, end, "}\n"])

    def new_name(self) -> str:
        self._count += 1
        return f"v{self._count}"

    def emit(self, line: str) -> None:
        self._lines.append(f"  {line}")

    def value(self, type_: Type, expression: str) -> Register:
        name = f"%{self.new_name()}"
        self._lines.append(f"  {name} = {expression}")
        return Register(self, type_, name)

    def binary(self, name: str, a: Register, b: Register) -> Register:
        if (name, b.text) in (("add", "0"), ("sub", "0"), ("mul", "1"), ("udiv", "1")):
            return a
        return self.value(a.type.of("i1") if "cmp" in name else a.type, f"{name} {a}, {b.text}")

    def constant(self, type_: Type, number: float) -> Register:
        if is_symbolic(number):
            return self._converted(self.index(number), type_)
        if type_.is_float:
            with np.errstate(all="ignore"):
                exact = float(np.float32(number)) if type_.bits == 32 else float(number)
            text = _NAN if math.isnan(exact) else f"0x{struct.pack('>d', exact).hex()}"
        elif type_.element == "i1":
            text = "true" if number else "false"
        else:
            half = 1 << (type_.bits - 1)
            text = str((int(number) + half) % (2 * half) - half)
        return Register(self, type_, f"splat ({type_.element} {text})" if type_.lanes else text)

    def _converted(self, size: Register, type_: Type) -> Register:
        if type_.element == "i1":
            size = size.differs(0)
        size = size.cast("sitofp" if type_.is_float else "trunc", type_.element)
        return size.splat(type_.lanes) if type_.lanes else size

    def vector(self, element: str, numbers: Sequence[int]) -> Register:
        listed = ", ".join(f"{element} {number}" for number in numbers)
        return Register(self, Type(element, len(numbers)), f"<{listed}>")

    def index(self, number: Index) -> Register:
        if is_symbolic(number) and is_symbolic(number := simplified(number)):
            assert self.find_size is not None
            return self.find_size(number)
        return number if isinstance(number, Register) else self.constant(I64, number)

    def least(self, a: Index, b: Index) -> Index:
        if not (isinstance(a, Register) or isinstance(b, Register)):
            return smaller(a, b)
        return self.index(a).apply("smin", b)

    @property
    def null(self) -> Register:
        return Register(self, POINTER, "null")

    def symbol(self, name: str) -> Register:
        return Register(self, POINTER, f"@{name}")

    def call(self, result: Type, callee: str | Register, *arguments: object) -> Register:
        """An `int` or a size has 64 bits."""
        listed = ", ".join(
            str(self.index(x) if isinstance(x, int) or is_symbolic(x) else x) for x in arguments
        )
        text = f"call {result} {f'@{callee}' if isinstance(callee, str) else callee.text}({listed})"
        if result != VOID:
            return self.value(result, text)
        self.emit(text)
        return Register(self, VOID, "")

    def call_external(self, result: Type, name: str, *arguments: Register | int) -> Register:
        types = ", ".join(str(self.index(argument).type) for argument in arguments)
        self.module.declared[name] = f"declare {result} @{name}({types})"
        return self.call(result, name, *arguments)

    def allocate(self, element: Type, count: int) -> Pointer:
        """Space on the stack, which may be small. So this is for a few vectors at most."""
        name = f"%{self.new_name()}"
        more = f", i64 {count}, align 64" if count > 1 else ""
        self._allocations.append(f"  {name} = alloca {element}{more}")
        return Pointer(Register(self, POINTER, name), element)

    def placeholder(self) -> Register:
        """A 64-bit constant that is known only when the rest is written. `settle` gives it."""
        return Register(self, I64, f"%{self.new_name()}")

    def settle(self, placeholder: Register, number: int) -> None:
        with self.in_prologue():
            self.emit(f"{placeholder.text} = add i64 0, {self.index(number).text}")

    def end_prologue(self) -> None:
        """All that was written so far runs ahead of all that follows."""
        self._prologue += self._lines
        self._lines = []

    @contextmanager
    def in_prologue(self) -> Iterator[None]:
        """Writes at the end of the prologue, where a value serves the whole function."""
        lines, self._lines = self._lines, self._prologue
        yield
        self._lines = lines

    def copy(self, target: Pointer, source: Pointer, size: Register | int) -> None:
        self.call(VOID, "llvm.memcpy", target.address, source.address, size, "i1 false")

    def leave(self, value: Register | None = None) -> None:
        self.emit(f"ret {value or 'void'}")
        self._label(self.new_name())

    def _label(self, name: str) -> None:
        self._lines.append(f"{name}:")

    def _jump(self, name: str) -> None:
        self.emit(f"br label %{name}")

    @contextmanager
    def when(self, condition: Register, then_jump_to: str | None = None) -> Iterator[None]:
        body, after = self.new_name(), self.new_name()
        self.emit(f"br {condition}, label %{body}, label %{after}")
        self._label(body)
        yield
        self._jump(then_jump_to or after)
        self._label(after)

    @contextmanager
    def again(self) -> Iterator[str]:
        """Gives a label at its start, which `when` can jump back to."""
        start = self.new_name()
        self._jump(start)
        self._label(start)
        yield start

    @contextmanager
    def loop(self, start: Index, stop: Index, step: int = 1) -> Iterator[Index]:
        if isinstance(start, int) and isinstance(stop, int) and len(range(start, stop, step)) == 1:
            yield start
            return
        counter = Variable(self.index(start))
        with self.again() as head, self.when((current := counter.get()) < stop, head):
            yield current
            counter.set(self.value(I64, f"add nsw {current}, {step}"))

    def first_lanes(self, lanes: int, count: Index) -> Register:
        """A mask of the lanes below `count`, which is positive."""
        limit = self.index(self.least(count, lanes)).cast("trunc", "i32")
        return self.vector("i32", range(lanes)) < limit

    def tail(self, lanes: int, column: Index, width: int) -> Tail | None:
        """The mask at a column, a multiple of `lanes`, in a row of this width."""
        if same(rest := width % lanes, 0):
            return None
        mask = self.first_lanes(lanes, width - column)
        tail, whole = Tail(self, mask.type, mask.text), width - rest
        is_last = same(whole, 0) or (not isinstance(column, Register) and same(column, whole))
        tail.count = None if is_symbolic(rest) else rest
        tail.is_whole = None if is_last else self.index(column) < whole
        return tail

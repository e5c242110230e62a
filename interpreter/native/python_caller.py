"""How a compiled function deals with Python, which calls it with its lock held.

`objects` is a list: an array for each operand and result, and a byte array for each stack. What
stands there for a None or for a stack's handle is not looked at, nor is the content of the byte
array of a stack that starts empty. The lock is given up while the function works.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property

from xdsl_pir.passes.native.codegen.code import (
    I8,
    I32,
    I64,
    POINTER,
    VOID,
    Function,
    Module,
    Pointer,
    Register,
    Variable,
)
from xdsl_pir.passes.native.codegen.functions import Caller, Stack
from xdsl_pir.passes.native.codegen.status import Status

from .compiler import ARRAY_TYPE

# The fields of numpy's array object, in words after Python's header. They are part of its C ABI.
_DATA, _RANK, _SHAPE, _FLAGS = 0, 1, 2, 6
_CONTIGUOUS_AND_ALIGNED = 0x101


class PythonCaller(Caller):
    is_exported = True

    def tensor(self, index: int, size: int | None) -> Register:
        address = self.code.call(
            POINTER, self._data, self.objects, index, -1 if size is None else size
        )
        self._leave_if(address.is_null(), Status.UNFIT)
        return address

    def stack(self, index: int) -> tuple[Register, Register, Register]:
        array = self.code.call_external(POINTER, "PyList_GetItem", self.objects, index)
        data = self.code.call_external(POINTER, "PyByteArray_AsString", array)
        return array, data, self.code.call_external(I64, "PyByteArray_Size", array)

    def resize(self, owner: Register, size: Register) -> Register:
        with self._in_python():
            failed = self.code.call_external(I32, "PyByteArray_Resize", owner, size) < 0
            self._leave_if(failed, Status.NO_MEMORY)
            return self.code.call_external(POINTER, "PyByteArray_AsString", owner)

    def begin(self) -> None:
        self._thread = self.code.call_external(POINTER, "PyEval_SaveThread")

    def end(self, results: Sequence[Stack] = ()) -> None:
        """A byte array is cut to its stack's height."""
        self.code.call_external(VOID, "PyEval_RestoreThread", self._thread)
        for stack in results:
            self.code.call_external(I32, "PyByteArray_Resize", stack.owner, stack.height.get())

    def check_signals(self) -> None:
        """Run Python's handlers, and leave if one raises, as that of Ctrl-C does."""
        with self._in_python():
            self._leave_if(self.code.call_external(I32, "PyErr_CheckSignals") < 0, Status.REFUSED)

    @cached_property
    def _data(self) -> str:
        return _define_data(self.code.module)

    def _leave_if(self, condition: Register, status: Status) -> None:
        with self.code.when(condition):
            self.code.leave(self.code.constant(I32, status))

    @contextmanager
    def _in_python(self) -> Iterator[None]:
        self.code.call_external(VOID, "PyEval_RestoreThread", self._thread)
        yield
        self.code.call_external(POINTER, "PyEval_SaveThread")


def _define_data(module: Module) -> str:
    """`data(list, index, size)`: where the elements of that array lie, or null if it is unfit."""
    code = Function(module, (POINTER, I64, I64), POINTER)
    objects, index, size = code.parameters
    item = code.call_external(POINTER, "PyList_GetItem", objects, index)
    fields = (Pointer(item, I8) + object.__basicsize__).to(POINTER)
    module.declared[ARRAY_TYPE] = f"@{ARRAY_TYPE} = external global i8"
    with code.when((fields + -1).load().differs(code.symbol(ARRAY_TYPE))):
        code.leave(code.null)
    count, shape = Variable(code.index(1)), Pointer((fields + _SHAPE).load(), I64)
    with code.loop(0, (fields + _RANK).to(I32).load().cast("sext", "i64")) as axis:
        count.set(count.get() * (shape + axis).load())
    flags = (fields + _FLAGS).to(I32).load() & _CONTIGUOUS_AND_ALIGNED
    fit = flags.equals(_CONTIGUOUS_AND_ALIGNED) & (count.get().equals(size) | (size < 0))
    code.leave(fit.select((fields + _DATA).load(), code.null))
    return module.define(code, "data")

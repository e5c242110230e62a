"""What all kernels share: their arguments, strided access, and their elementwise ops.

A kernel sees its domain as a matrix, and takes a vector of columns at a time. Its function is
`void (ptr arguments, i64 begin, i64 end, ptr local)`, which does a range of independent units of
work. The arguments are the addresses of its operands, of its results, and of the workspace.
With symbolic sizes, two more follow: of the table of sizes, and of the slots in it that the kernel
reads. So kernels that differ only in their formulas have the same code.
`local` is memory that only the calling thread uses, for what a small stack could not hold.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import prod
from typing import NamedTuple

import numpy as np
from xdsl.ir import SSAValue

from xdsl_pir.dialects.kernel_regions import FusedOp, ParallelOp
from xdsl_pir.dialects.pd_op.boundary import DenseOp
from xdsl_pir.dialects.pd_op.table_op import OpCall
from xdsl_pir.dialects.pir.control import yielded
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.compute import kernel_of
from xdsl_pir.ops.meta import Shape
from xdsl_pir.ops.symbolic import divides, hint, is_symbolic, same, smaller

from ..buffers import ALIGNMENT, aligned
from ..kinds import Kind, kind_in_kernel
from ..tensors import dtype_of, name_of, shape_of
from ..views import Runs, broadcast_strides, dense_strides, runs_of, view_of
from .code import (
    I8,
    I64,
    POINTER,
    Function,
    Index,
    Module,
    Pointer,
    Register,
    Type,
    stored_type,
)
from .elementwise import GENERATORS, compute, register_type

_CYCLES_PER_TASK = 12_000
"""Less work than this is not worth handing to another thread."""
_LONG_CHAIN = _SHORT_ROW = 16
_MOST_PADDING = {1: 0, 2: 0.35, 4: 0.1}
"""The share of idle lanes that so many registers at a time make up for."""
_WORTH_MORE_CODE = 1 << 17


class Launch(NamedTuple):
    function: str
    units: int
    cycles: int
    """A rough count, for all units."""
    scratch_bytes: int
    local_bytes: int
    sizes: Sequence[int] = ()
    """The symbolic ones that the function reads."""

    @property
    def tasks(self) -> int:
        """Into how many ranges the units are worth cutting."""
        return smaller(self.units, self.cycles // _CYCLES_PER_TASK)


def varies(runs: Runs) -> bool:
    """Whether the elements are more than one, broadcast."""
    return not all(same(stride, 0) for _, stride in runs)


def offset_of(index: Index, runs: Runs) -> Index:
    """Where the element with this flat index lies."""
    offset, below = None, 1
    for number, (size, stride) in reversed(list(enumerate(runs))):
        if not same(stride, 0):
            position = index if same(below, 1) else index // below
            term = (position % size if number else position) * stride
            offset = term if offset is None else offset + term
        below *= size
    return 0 if offset is None else offset


class Strided(NamedTuple):
    start: Pointer
    shape: Shape
    strides: tuple[int, ...]

    def broadcast(self, shape: Shape) -> Strided:
        return Strided(self.start, shape, broadcast_strides(self.shape, self.strides, shape))

    def runs(self, first: int, last: int | None = None) -> Runs:
        return runs_of(self.shape[first:last], self.strides[first:last])


def widest_split(domain: Shape, tensors: list[Strided]) -> int:
    """The first axis from which each tensor has a single stride."""
    return next(
        split
        for split in range(len(domain) + 1)
        if all(len(tensor.broadcast(domain).runs(split)) <= 1 for tensor in tensors)
    )


def contiguous(start: Pointer, shape: Shape) -> Strided:
    return Strided(start, shape, dense_strides(shape))


def load_vector(
    start: Pointer, runs: Runs, column: Index, lanes: int, mask: Register | None
) -> Register:
    """The elements from `column`, which is a multiple of `lanes`."""
    size, stride = runs[-1] if runs else (1, 0)
    if not is_symbolic(stride) and stride in (0, 1) and (len(runs) <= 1 or divides(lanes, size)):
        first = start + offset_of(column, runs)
        return first.load(lanes, mask) if stride else first.load().splat(lanes)
    code = start.address.code
    if len(runs) == 1 and not is_symbolic(stride):
        steps = [lane * stride for lane in range(lanes)]
        offsets = code.vector("i32" if abs(steps[-1]) < 2**31 else "i64", steps)
        return (start + column * stride).gather(offsets, mask)
    return start.gather(offset_of(code.vector("i64", range(lanes)) + column, runs), mask)


class Kernel:
    """The function for one `pd_kernel.fused`, while it is being written."""

    def __init__(self, module: Module, op: FusedOp, *, only_copies: bool = False) -> None:
        """One that `only_copies` finds its operands by itself, for there may be very many."""
        self.op, self.machine = op, module.machine
        self.code = Function(module, (POINTER, I64, I64, POINTER))
        table, self.begin, self.end, local = self.code.parameters
        self.code.unaliased.append(local)
        self._local, self._local_bytes = Pointer(local, I8), 0
        block = op.body.block
        self.arguments = Pointer(table, POINTER)
        self.kinds = {} if only_copies else {child: kind_in_kernel(child) for child in block.ops}
        first = len(block.args) if only_copies else 0
        values = [*block.args[first:], *yielded(block)]
        addresses = [(self.arguments + (first + i)).load() for i in range(len(values) + 1)]
        self.status = Pointer(addresses[-1], I8)
        self._sizes: dict[int, Register] = {}
        self._sizes_at = first + len(addresses)
        self.code.find_size = self._find_size
        self.code.end_prologue()
        self._buffers = {
            value: contiguous(Pointer(address, stored_type(dtype_of(value))), shape_of(value))
            for value, address in zip(values, addresses)
        }
        self.outputs = {value: self._buffers[value] for value in yielded(block)}
        self.steps = self.ops_of(Kind.ELEMENTWISE, Kind.REDUCTION)
        own = {child.results[0] for child in self.ops_of(Kind.CONSTANT, Kind.ANCHOR) + self.steps}
        read = dict.fromkeys(v for step in self.steps for v in step.operands if v not in own)
        self.inputs = {value: self.strided(value) for value in read}
        widest = max(dtype_of(value).itemsize for value in values)
        self.lanes = self.machine.vector_bytes // max(widest, 4)

    def _find_size(self, size: int) -> Register:
        if size not in self._sizes:
            with self.code.in_prologue():
                table, slots = ((self.arguments + (self._sizes_at + i)).load() for i in range(2))
                slot = (Pointer(slots, I64) + len(self._sizes)).load()
                self._sizes[size] = (Pointer(table, I64) + slot).load()
        return self._sizes[size]

    def ops_of(self, *kinds: Kind) -> list[OpCall]:
        return [op for op, kind in self.kinds.items() if kind in kinds]  # type: ignore[misc]

    def strided(self, value: SSAValue) -> Strided:
        """An operand, or a view of one."""
        if value in self._buffers:
            return self._buffers[value]
        view = view_of(value)
        assert view is not None
        start = self._buffers[view.root].start + view.offset
        return Strided(start, view.shape, view.strides)

    @property
    def has_threads(self) -> bool:
        """In a parallel op, one thread does all its units."""
        return not isinstance(self.op.parent_op(), ParallelOp)

    @property
    def scratch(self) -> Pointer:
        return self.status + ALIGNMENT

    def allocate(self, element: Type, count: int) -> Pointer:
        """Space of the running thread's own."""
        start = self._local + self._local_bytes
        self._local_bytes += aligned(count * element.bits // 8)
        return start.to(element)

    @property
    def cycles_per_vector(self) -> int:
        memory = 3 * (len(self.inputs) + len(self.outputs))
        return memory + sum(map(cycles_of, self.steps))

    @property
    def has_long_chain(self) -> bool:
        return sum(map(cycles_of, self.steps)) >= _LONG_CHAIN

    @property
    def _is_worth_more_code(self) -> bool:
        largest = max(hint(prod(each.shape)) for each in self._buffers.values())
        return largest >= _WORTH_MORE_CODE or not self.has_threads

    def narrow_to(self, columns: int) -> None:
        if not is_symbolic(columns):
            self.lanes = min(self.lanes, 1 << (columns - 1).bit_length())

    def fit_to(self, columns: int) -> None:
        """A long chain of arithmetic waits on itself, so it takes several registers at a time."""
        most = 4 if self._is_worth_more_code else 2
        vectors = -(-hint(columns) // self.lanes)
        # A short row would need a mask in each step.
        is_exact = divides(self.lanes, columns) and vectors < _SHORT_ROW
        while -vectors % most > (0 if is_exact else vectors * _MOST_PADDING[most]):
            most //= 2
        if self.has_long_chain:
            self.lanes *= most
        self.narrow_to(columns)

    def refuse(self, faulty: Register, mask: Register | None = None) -> None:
        with self.code.when((faulty & mask if mask else faulty).any()):
            self.status.store(1)

    def each_vector(
        self, start: Index, stop: Index, width: int, body: Callable[[Index, Register | None], None]
    ) -> None:
        """Calls `body(column, mask)` from `start` to `stop`, which lie in a row of `width`."""
        code, lanes = self.code, self.lanes
        is_ragged = not divides(lanes, width)
        is_short = not is_symbolic(width) and width < lanes * (
            1 if self._is_worth_more_code else _SHORT_ROW
        )
        if is_ragged and (is_short or self.machine.has_cheap_masks):
            with code.loop(start, stop, lanes) as column:
                body(column, code.tail(lanes, column, width))
            return
        whole = width - width % lanes
        with code.loop(start, code.least(stop, whole) if is_ragged else stop, lanes) as column:
            body(column, None)
        if is_ragged:
            with code.when(code.index(stop) > whole):
                body(whole, code.tail(lanes, whole, width))

    def finish(self, name: str, units: int, cycles: int, scratch_bytes: int = 0) -> Launch:
        symbol = self.code.module.define(self.code, name)
        return Launch(symbol, units, cycles, scratch_bytes, self._local_bytes, [*self._sizes])


def cycles_of(op: OpCall) -> int:
    generator = GENERATORS.get(name_of(op))
    return generator.cycles if generator else 1


class Row:
    """One row of the domain, whose axes from `split` on are the columns."""

    def __init__(self, kernel: Kernel, domain: Shape, split: int, index: Index) -> None:
        self.kernel, self.index = kernel, index
        self.columns = prod(domain[split:])
        self.uniform: dict[SSAValue, Register] = {}
        """Values that are the same in every column."""
        self.places: dict[SSAValue, tuple[Pointer, Runs]] = {}
        for value, strided in kernel.inputs.items():
            strided = strided.broadcast(domain)
            start = strided.start + offset_of(index, strided.runs(0, split))
            if varies(strided.runs(split)):
                self.places[value] = start, strided.runs(split)
            else:
                self.uniform[value] = from_memory(start.load().splat(kernel.lanes), value)

    def at(self, column: Index, mask: Register | None) -> Vector:
        return Vector(self, column, mask)


class Vector:
    """Some columns of a row. It computes each value when that is first asked for."""

    def __init__(self, row: Row, column: Index, mask: Register | None) -> None:
        self._row, self._column, self._mask = row, column, mask
        self.known = dict(row.uniform)

    def __getitem__(self, value: SSAValue) -> Register:
        if value not in self.known:
            self.known[value] = self._compute(value)
        return self.known[value]

    def _compute(self, value: SSAValue) -> Register:
        kernel, op = self._row.kernel, value.owner
        if value in self._row.places:
            start, runs = self._row.places[value]
            loaded = load_vector(start, runs, self._column, kernel.lanes, self._mask)
            return from_memory(loaded, value)
        assert isinstance(op, OpCall | DenseOp)
        if isinstance(op, OpCall) and op.operands:
            operands = [self[operand] for operand in op.operands]
            return compute(op, operands, lambda faulty: kernel.refuse(faulty, self._mask))
        return kernel.code.constant(register_type(dtype_of(value), kernel.lanes), _number(op))

    def store(self, value: SSAValue) -> None:
        row = self._row
        place = row.kernel.outputs[value].start + (row.index * row.columns + self._column)
        place.store(to_memory(self[value]), self._mask)

    def finish_anchor(self, result: Register) -> None:
        """Given the anchor's result, compute and store all that follows it."""
        kernel = self._row.kernel
        self.known[kernel.ops_of(Kind.ANCHOR)[0].results[0]] = result
        for value in kernel.outputs:
            self.store(value)


def _number(op: OpCall | DenseOp) -> float:
    if isinstance(op, DenseOp):
        return op.array.item()
    given = dict(zip(op.definition.spec.position, op.arguments())) | {"shape": ()}
    if is_symbolic(given["value"]):
        return given["value"]  # type: ignore[return-value]
    with np.errstate(all="ignore"):
        return kernel_of(op.definition)(*given.values()).item()


def from_memory(loaded: Register, value: SSAValue) -> Register:
    return loaded.differs(0) if dtype_of(value) == dtypes.bool_ else loaded


def to_memory(x: Register) -> Register:
    return x.cast("zext", "i8") if x.type.element == "i1" else x

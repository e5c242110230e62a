"""What the channels-last kernels share: they sweep a tile of registers along a line of pixels.

A kernel's function only cuts lines into blocks, and finds their addresses. It hands each block to
a routine that knows channels and windows but no size of the image, so layers that are alike share
it. A tile is never cut short: the last one of a line moves back over pixels that are done, and
computes them again. Only a line that is shorter than a tile goes pixel by pixel.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from functools import cache
from math import prod
from typing import NamedTuple

from xdsl_pir.dialects.pd_op.table_op import OpCall
from xdsl_pir.ops.families.channels_last import BYTE_OFFSET
from xdsl_pir.ops.symbolic import hint, same

from ..tensors import dtype_of, shape_of
from .code import VOID, Function, Index, Pointer, Register, Type, stored_type
from .kernel import Kernel, Row, Strided, cycles_of, offset_of
from .machine import LINE_BITS

_LONGEST_UNROLLED_EPILOGUE = 11
"""In cycles for a vector. A longer one is a loop, to which the tile's trip to memory is little."""
_MOST_PREFETCHES = 16


class Routine(Function):
    """A function that gains a parameter for each value that it takes from its caller."""

    def __init__(self, caller: Function, result: Type = VOID) -> None:
        super().__init__(caller.module, (), result)
        self._caller, self._arguments = caller, list[Register]()
        self.find_size = cache(self.passed)

    def passed(self, value: Index) -> Register:
        self._arguments.append(argument := self._caller.index(value))
        self.parameters.append(Register(self, argument.type, f"%p{len(self.parameters)}"))
        return self.parameters[-1]

    def pointer(self, pointer: Pointer) -> Pointer:
        return Pointer(self.passed(pointer.address), pointer.element)

    def invoke(self, name: str) -> Register:
        return self._caller.call(self.result, self.module.define(self, name), *self._arguments)


class Stream(NamedTuple):
    """What will be needed next, to be fetched at so many elements for each step of a loop."""

    start: Pointer
    pace: int
    to_write: bool = False

    def after(self, steps: Index) -> Stream:
        return self._replace(start=self.start + steps * self.pace)

    def prefetch(self, steps: int) -> None:
        line = LINE_BITS // self.start.element.bits
        for offset in range(0, steps * self.pace, line)[:_MOST_PREFETCHES]:
            (self.start + offset).prefetch(self.to_write)

    def prefetch_all(self, steps: int) -> None:
        """However long, and wherever in a cache line it starts."""
        line = LINE_BITS // self.start.element.bits
        with self.start.address.code.loop(0, steps * self.pace + line - 1, line) as offset:
            (self.start + offset).prefetch(self.to_write)


class Block(NamedTuple):
    """Neighbouring pixels of one line."""

    line: Index
    first: Index
    size: Index


class Sweep:
    """Sees the result as lines of pixels, along which each fused op's operand has one stride."""

    def __init__(self, kernel: Kernel, op: OpCall, least_split: int = 0) -> None:
        """The axes before `least_split` number the lines in any case."""
        self.kernel, self.code, self.op = kernel, kernel.code, op
        self.domain = domain = shape_of(op.results[0])
        self.channels = int(domain[-1])
        self.element = stored_type(dtype_of(op.results[0]))
        self.most_lanes = kernel.machine.vector_bytes * 8 // self.element.bits
        self.operands = [kernel.strided(value).start for value in op.operands]
        self.tensors = {
            value: strided.broadcast(domain)
            for value, strided in (*kernel.inputs.items(), *kernel.outputs.items())
        }
        self.split = next(
            split
            for split in range(least_split, len(domain))
            if all(len(each.runs(split, -1)) <= 1 for each in self.tensors.values())
        )
        self.lines, self.length = prod(domain[: self.split]), prod(domain[self.split : -1])

    def tile_height(self, most: int) -> int:
        """The pixels of a tile, so that few are computed twice. For lines of any length it is
        nearly the most."""
        length = hint(self.length)
        if isinstance(self.length, int):
            heights = range(min(most, length), min(most, length) // 2, -1)
        else:
            heights = [each for each in range(most, (3 * most - 1) // 4, -1) if each <= length]
        return min(heights or [most], key=lambda height: -(-length // height) * (height + 1))

    def block_size(self, height: int, most: int) -> int:
        """Whole tiles, and where the line's length is known, as many in each block."""
        tiles = max(most // height, 1)
        if isinstance(self.length, int):
            needed = -(-self.length // height)
            tiles = -(-needed // -(-needed // tiles))
        return tiles * height

    def block(self, number: Index, size: int, height: int) -> Block:
        """The blocks of all lines are numbered in order."""
        code, blocks = self.code, -(-self.length // size)
        if isinstance(blocks, int) and blocks == 1:
            return Block(number, 0, self.length)
        number = code.index(number)
        has_one_line = isinstance(self.lines, int) and self.lines == 1
        line, place = (0, number) if has_one_line else (number // blocks, number % blocks)
        first = code.least(place * size, self.length - height).apply("smax", 0)
        return Block(line, first, code.least(code.index(self.length) - first, size))

    def by_height(self, height: int, sweep: Callable[[int], None]) -> None:
        """Calls `sweep` for each height of tile that a line may need."""
        if isinstance(self.length, int) or height == 1:
            return sweep(height)
        with self.code.when(is_long := self.code.index(self.length) >= height):
            sweep(height)
        with self.code.when(~is_long):
            return sweep(1)


def lanes_within(channels: int, most: int) -> int:
    """A vector is never wider than a pixel. The last one moves back, so none needs a mask."""
    return min(most, 1 << (channels.bit_length() - 1))


def allocate_zeros(kernel: Kernel, element: Type, count: int) -> Pointer:
    """What stands in for a pixel of padding. Among bytes, the offset stands for zero."""
    zeros, size = kernel.allocate(element, count), count * element.bits // 8
    kernel.code.call(
        VOID,
        "llvm.memset",
        zeros.address,
        f"i8 {0 if element.is_float else -BYTE_OFFSET}",
        size,
        "i1 false",
    )
    return zeros


@contextmanager
def overlapping(code: Function, total: Index, step: int) -> Iterator[Index]:
    """A loop whose last step moves back to end at `total`, which is at least `step`."""
    with code.loop(0, total, step) as start:
        is_even = isinstance(total, int) and total % step == 0
        yield start if is_even else code.least(start, total - step)


class Epilogue:
    """A kernel's fused ops within a routine, whose pixels and channels count from a block's."""

    def __init__(self, sweep: Sweep, code: Routine, block: Block, channel: Index = 0) -> None:
        self._code, self._channels = code, sweep.channels
        self._kernel = copy(sweep.kernel)
        self._kernel.code, self._kernel.status = code, code.pointer(sweep.kernel.status)
        self._tensors = {}
        for value, tensor in sweep.tensors.items():
            along, step = tensor.runs(sweep.split, -1), tensor.strides[-1]
            start = tensor.start + offset_of(block.line, tensor.runs(0, sweep.split))
            start += offset_of(block.first, along)
            start += offset_of(channel, tensor.runs(-1))
            self._tensors[value] = code.pointer(start), (along[0][1] if along else 0, step)

    @property
    def results(self) -> list[Pointer]:
        return [self._tensors[value][0] for value in self._kernel.outputs]

    def prefetch(self, pixel: Index, height: int, channels: int) -> None:
        """A tile's part of the tensors that have an element for each result."""
        for value, (start, (pitch, step)) in self._tensors.items():
            if same(step, 1) and not same(pitch, 0):
                top, is_result = start + pixel * pitch, value in self._kernel.outputs
                for row in range(height):
                    Stream(top + row * pitch, 1, is_result).prefetch(channels)

    def finish(
        self,
        pixel: Index,
        channel: Index,
        tile: Sequence[Sequence[Register]],
        mask: Register | None = None,
    ) -> None:
        """`tile` has the anchor's vectors for each pixel. `mask` is for the last of each."""
        code, kernel, vector = self._code, self._kernel, tile[0][0].type
        domain, lanes = (len(tile), self._channels), vector.lanes
        moved = {
            value: Strided(start + pixel * pitch + channel * step, domain, (pitch, step))
            for value, (start, (pitch, step)) in self._tensors.items()
        }
        kernel.lanes = lanes
        kernel.inputs = {value: moved[value] for value in kernel.inputs}
        kernel.outputs = {value: moved[value] for value in kernel.outputs}

        def finish_pixel(index: Index, results: Sequence[Register]) -> None:
            row = Row(kernel, domain, 1, index)
            for number, result in enumerate(results):
                is_last = number == len(results) - 1
                row.at(number * lanes, mask if is_last else None).finish_anchor(result)

        if len(tile) == 1 or sum(map(cycles_of, kernel.steps)) <= _LONGEST_UNROLLED_EPILOGUE:
            for index, results in enumerate(tile):
                finish_pixel(index, results)
            return
        width = len(tile[0]) * lanes
        kept = code.allocate(Type(vector.element), len(tile) * width)
        for number, result in enumerate(each for results in tile for each in results):
            (kept + number * lanes).store(result)
        with code.loop(0, len(tile)) as index:
            start = kept + index * width
            finish_pixel(index, [(start + at).load(lanes) for at in range(0, width, lanes)])

"""Elementwise kernels that read a transposed operand, as a change of an image's layout does.

Its elements lie side by side from one row to the next. So a few rows go together, and get their
vectors from one transpose in registers, where each row alone would have to gather them.
"""

from __future__ import annotations

from contextlib import ExitStack
from math import prod

from xdsl_pir.ops.symbolic import hint, is_symbolic, same

from ..tensors import shape_of
from .code import Register
from .kernel import Kernel, Launch, Row, Strided, offset_of, widest_split
from .transposing import lane_starts, load_columns

_ROWS, _BLOCK = 4, 64
"""The rows that go together, and the side of the square that is a unit of work."""
_LEAST_ELEMENTS = 1 << 12
"""Fewer are not worth the longer code."""


def emit_turned_nest(kernel: Kernel) -> list[Launch] | None:
    """None if no operand suits."""
    domain = shape_of(next(iter(kernel.outputs)))
    split = widest_split(domain, list(kernel.inputs.values()))
    inputs = {value: each.broadcast(domain) for value, each in kernel.inputs.items()}
    heights = {value: _turned_rows(each, split) for value, each in inputs.items()}
    height, columns = max(heights.values(), default=0), prod(domain[split:])
    if height < _ROWS or hint(columns) < _ROWS or hint(prod(domain)) < _LEAST_ELEMENTS:
        return None
    turned = {value: inputs[value] for value, own in heights.items() if own == height}
    code, lanes, rows = kernel.code, kernel.lanes, prod(domain[:split])
    down, across = -(-height // _BLOCK), -(-columns // _BLOCK)
    # Far-apart lines evict each other, so the inner loop finishes those before it takes others.
    sweeps_rows = hint(columns) < height
    with code.loop(kernel.begin, kernel.end) as unit, ExitStack() as loops:
        plane, place = unit // (down * across), unit % (down * across)
        top, left = place // across * _BLOCK, place % across * _BLOCK
        ranges = [
            (top, code.least(top + _BLOCK, height), _ROWS),
            (left, code.least(left + _BLOCK, columns), lanes),
        ]
        order = -1 if sweeps_rows else 1
        row, column = [loops.enter_context(code.loop(*each)) for each in ranges[::order]][::order]
        # The last rows move back to be as many as the others, but none is computed twice.
        first = code.least(row, height - _ROWS) if height % _ROWS else row
        index, mask = plane * height + first, code.tail(lanes, column, columns)

        def load(tensor: Strided) -> list[Register]:
            stride = tensor.runs(split)[0][1]
            start = tensor.start + offset_of(index, tensor.runs(0, split)) + column * stride
            return load_columns(lane_starts(start, stride, lanes, mask and columns - column), _ROWS)

        loaded = {value: load(each) for value, each in turned.items()}
        for number in range(_ROWS):
            with ExitStack() as guard:
                if height % _ROWS:
                    guard.enter_context(code.when(first + number >= row))
                vector = Row(kernel, domain, split, index + number).at(column, mask)
                vector.known.update({value: each[number] for value, each in loaded.items()})
                for value in kernel.outputs:
                    vector.store(value)
    cycles = rows * -(-columns // lanes) * (kernel.cycles_per_vector + 4 * len(turned))
    return [kernel.finish("turned_map", rows // height * down * across, cycles)]


def _turned_rows(tensor: Strided, split: int) -> int:
    """How many rows lie side by side in memory, if the columns do not."""
    rows, columns = tensor.runs(0, split), tensor.runs(split)
    if not (rows and columns) or tensor.start.element.bits < 32:
        return 0
    (height, step), stride = rows[-1], columns[0][1]
    is_turned = same(step, 1) and not (same(stride, 0) or same(stride, 1))
    return height if is_turned and not is_symbolic(height) else 0

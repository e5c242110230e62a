"""The gradient of a max pool, channels last.

A first function finds where each window has its peak. In the second, each pixel collects from the
windows that cover it, so no two threads add to one place, and the fused ops can follow.
"""

from __future__ import annotations

from math import prod

from xdsl_pir.dialects.pd_op.table_op import OpCall
from xdsl_pir.ops.lib.windows import Slide

from ..geometry import slides_of
from ..tensors import shape_of
from .code import I32, Function, Index, Register, Type, Variable
from .kernel import Kernel, Launch, Row
from .sweeps import lanes_within, overlapping

_MOST_VECTORS = 2


def _lanes(kernel: Kernel, op: OpCall) -> int:
    bits = kernel.strided(op.operands[0]).start.element.bits
    most = _MOST_VECTORS * kernel.machine.vector_bytes * 8 // bits
    return lanes_within(int(shape_of(op.operands[0])[3]), most)


def _members(code: Function, slide: Slide, place: Index) -> tuple[Register, Register]:
    """The range of elements in a window."""
    start = code.index(place) * slide.stride - slide.before
    return start.apply("smax", 0), code.least(start + slide.window, slide.size)


def _covering(code: Function, slide: Slide, index: Index) -> tuple[Register, Register]:
    """The range of windows that have an element."""
    padded = code.index(index) + slide.before
    first = (padded + (slide.stride - slide.window)).apply("smax", 0) // slide.stride
    return first, code.least(padded // slide.stride + 1, slide.places)


def _find_peaks(kernel: Kernel, op: OpCall) -> Launch:
    """As `max_pool_index`: the first of the largest elements, or of the NaNs."""
    code, (down, across), lanes = kernel.code, slides_of(op), _lanes(kernel, op)
    image, (samples, *_, channels) = kernel.strided(op.operands[0]).start, shape_of(op.operands[0])
    with code.loop(kernel.begin, kernel.end) as line, code.loop(0, across.places) as column:
        plane = image + line // down.places * (down.size * across.size * channels)
        rows, columns = _members(code, down, line % down.places), _members(code, across, column)
        target = kernel.scratch.to(I32) + (line * across.places + column) * channels
        with overlapping(code, int(channels), lanes) as channel:
            corner = (rows[0] * across.size + columns[0]).cast("trunc", "i32")
            peak = Variable(code.constant(Type(image.element.element, lanes), float("-inf")))
            found = Variable(corner.splat(lanes))
            with code.loop(*rows) as y, code.loop(*columns) as x:
                pixel, best = y * across.size + x, peak.get()
                value = (plane + (pixel * channels + channel)).load(lanes)
                beats = code.binary("fcmp ugt", value, best) & best.equals(best)
                peak.set(beats.select(value, best))
                found.set(beats.select(pixel.cast("trunc", "i32").splat(lanes), found.get()))
            (target + channel).store(found.get())
    windows = prod(shape_of(op.operands[1]))
    cycles = windows // lanes * down.window * across.window * 6
    return kernel.finish("find_peaks", samples * down.places, cycles, 4 * windows)


def emit_unpool(kernel: Kernel, op: OpCall) -> list[Launch]:
    code, (down, across), domain = kernel.code, slides_of(op), shape_of(op.results[0])
    given, channels = kernel.strided(op.operands[1]).start, int(domain[3])
    kernel.lanes = lanes = _lanes(kernel, op)
    with code.loop(kernel.begin, kernel.end) as line:
        sample, y = line // down.size, line % down.size
        rows = _covering(code, down, y)
        with code.loop(0, across.size) as x:
            result, columns = (
                Row(kernel, domain, 3, line * across.size + x),
                _covering(code, across, x),
            )
            pixel = (y * across.size + x).cast("trunc", "i32")
            with overlapping(code, channels, lanes) as channel:
                total = Variable(code.constant(Type(given.element.element, lanes), 0))
                with code.loop(*rows) as row, code.loop(*columns) as column:
                    at = (
                        (sample * down.places + row) * across.places + column
                    ) * channels + channel
                    is_peak = (kernel.scratch.to(I32) + at).load(lanes).equals(pixel)
                    total.set(total.get() + is_peak.select((given + at).load(lanes), 0))
                result.at(channel, None).finish_anchor(total.get())
    cycles = prod(domain) // lanes * (10 + kernel.cycles_per_vector)
    collect = kernel.finish("unpool", domain[0] * down.size, cycles)
    return [_find_peaks(Kernel(code.module, kernel.op), op), collect]

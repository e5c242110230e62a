"""The innermost functions of matrix products, which kernels share."""

from typing import NamedTuple

from .code import (
    I64,
    POINTER,
    Function,
    Index,
    Module,
    Pointer,
    Type,
    Variable,
)


class MicroKernel(NamedTuple):
    """A micro-kernel's sizes. The strides are part of its code, which saves it most addressing."""

    vector: Type
    rows: int
    vectors: int
    left_strides: tuple[int | None, int | None]
    """None for one that the caller passes."""
    right_pitch: int
    tile_pitch: int
    unrolled: int
    is_ragged: bool = False
    """The caller passes the number of rows. The others repeat the last, and are not used."""


def define_micro_kernel(module: Module, micro: MicroKernel) -> str:
    """Adds a product to a tile, or for a first stretch stores it. The sums stay in registers."""
    if micro in module.shared:
        return module.shared[micro]
    vector, rows, vectors, strides, right_pitch, tile_pitch, *_ = micro
    code = Function(module, (POINTER, POINTER, POINTER, I64, I64, I64, I64, I64))
    addresses, (depth, is_first, height, *passed) = code.parameters[:3], code.parameters[3:]
    down, across = (given if own is None else own for own, given in zip(strides, passed))
    starts = [
        (code.least(height - 1, row) if micro.is_ragged else row) * down for row in range(rows)
    ]
    left, right, tile = (Pointer(each, Type(vector.element)) for each in addresses)
    lanes = vector.lanes
    sums = [[Variable(code.constant(vector, 0)) for _ in range(vectors)] for _ in range(rows)]

    def steps(k: Index, count: int) -> None:
        column, line = left + k * across, right + k * right_pitch
        for step in range(count):
            factors = [
                (line + (step * right_pitch + i * lanes)).load(lanes) for i in range(vectors)
            ]
            for row, totals in enumerate(sums):
                number = (column + (starts[row] + step * across)).load().splat(lanes)
                for factor, total in zip(factors, totals):
                    total.set(number.apply("fmuladd", factor, total.get()))

    whole = depth - depth % micro.unrolled
    with code.loop(0, whole, micro.unrolled) as k:
        steps(k, micro.unrolled)
    if micro.unrolled > 1:
        with code.loop(whole, depth) as k:
            steps(k, 1)
    places = [
        (tile + tile_pitch * row + index * lanes, total)
        for row, totals in enumerate(sums)
        for index, total in enumerate(totals)
    ]
    with code.when(is_first.equals(0)):
        for place, total in places:
            total.set(total.get() + place.load(lanes))
    for place, total in places:
        place.store(total.get())
    return module.shared.setdefault(micro, module.define(code, "multiply"))


def define_transpose(module: Module, vector: Type) -> str:
    """Transposes up to a square of vectors by perfect shuffles. It writes the whole square."""
    if (key := ("transpose", vector)) in module.shared:
        return module.shared[key]
    code = Function(module, (POINTER, I64, POINTER, I64, I64, I64))
    target, target_pitch, source, source_pitch, height, width = code.parameters
    target, source = (Pointer(each, Type(vector.element)) for each in (target, source))
    lanes, half = vector.lanes, vector.lanes // 2
    mask = code.first_lanes(lanes, width)
    starts = (source + code.least(height - 1, row) * source_pitch for row in range(lanes))
    rows = [start.load(lanes, mask) for start in starts]
    low = [lane // 2 + lane % 2 * lanes for lane in range(lanes)]
    for _ in range(lanes.bit_length() - 1):
        rows = [
            rows[index].shuffle([lane + offset for lane in low], rows[index + half])
            for index in range(half)
            for offset in (0, half)
        ]
    for index, row in enumerate(rows):
        (target + target_pitch * index).store(row)
    return module.shared.setdefault(key, module.define(code, "transpose"))

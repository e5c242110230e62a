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
from .transposing import lane_starts, load_columns, transposed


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
    lanes = vector.lanes
    if lanes * vector.bits == 256:
        # AVX2 shuffles slowly across a vector's halves, so the loads put each half in its place.
        with code.when(height.equals(lanes) & width.equals(lanes)):
            for index, row in enumerate(
                load_columns(lane_starts(source, source_pitch, lanes), lanes)
            ):
                (target + target_pitch * index).store(row)
            code.leave()
    mask = code.first_lanes(lanes, width)
    starts = lane_starts(source, source_pitch, lanes, height)
    for index, row in enumerate(transposed([start.load(lanes, mask) for start in starts])):
        (target + target_pitch * index).store(row)
    return module.shared.setdefault(key, module.define(code, "transpose"))

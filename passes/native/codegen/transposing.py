"""Transposes in registers, for vectors whose lanes lie far apart in memory.

A square of 128-bit pieces is transposed by shuffles that stay within those pieces, which are the
cheap ones. The loads and the stores move the pieces to their places in a wider vector.
"""

from __future__ import annotations

from collections.abc import Sequence

from .code import Index, Pointer, Register

_PIECE_BITS = 128


def lane_starts(start: Pointer, stride: Index, lanes: int, count: Index = None) -> list[Pointer]:
    """Where each lane lies. Those from `count` on repeat the last one."""
    code = start.address.code
    rows = range(lanes) if count is None else (code.least(count - 1, row) for row in range(lanes))
    return [start + row * stride for row in rows]


def _squares(starts: Sequence[Pointer], count: int) -> tuple[int, list[int]]:
    """Their side, and the first column of each. The last one moves back to end at `count`."""
    side = min(_PIECE_BITS // starts[0].element.bits, len(starts), 1 << (count.bit_length() - 1))
    return side, [min(first, count - side) for first in range(0, count, side)]


def transposed(rows: Sequence[Register]) -> Sequence[Register]:
    """Each square by itself, by rounds of perfect shuffles."""
    side, lanes, half = len(rows), rows[0].type.lanes, len(rows) // 2
    low = [lane - lane % side + lane % side // 2 + lane % 2 * lanes for lane in range(lanes)]
    for _ in range(side.bit_length() - 1):
        rows = [
            rows[index].shuffle([lane + offset for lane in low], rows[index + half])
            for index in range(half)
            for offset in (0, half)
        ]
    return rows


def _joined(pieces: Sequence[Register]) -> Register:
    while pieces[1:]:
        both = range(2 * pieces[0].type.lanes)
        pieces = [low.shuffle(both, high) for low, high in zip(pieces[::2], pieces[1::2])]
    return pieces[0]


def load_columns(starts: Sequence[Pointer], count: int) -> list[Register]:
    """Vector n has element n from each of the starts."""
    (side, firsts), columns = _squares(starts, count), list[Register]()
    for first in firsts:
        rows = [
            _joined([(start + first).load(side) for start in starts[row::side]])
            for row in range(side)
        ]
        columns += transposed(rows)[len(columns) - first :]
    return columns


def store_columns(starts: Sequence[Pointer], columns: Sequence[Register]) -> None:
    """The inverse of `load_columns`. Of lanes that share a start, the first is what stays."""
    side, firsts = _squares(starts, len(columns))
    for first in firsts:
        rows = transposed(columns[first : first + side])
        for lane, start in reversed(list(enumerate(starts))):
            piece = range(lane - lane % side, lane - lane % side + side)
            (start + first).store(rows[lane % side].shuffle(piece))

"""A stack as compiled code holds it: its tuples lie one after another in a byte array."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.meta import TensorMeta


class StackLayout(NamedTuple):
    """What the code generator's `TupleLayout` found."""

    metas: list[TensorMeta | None]
    offsets: list[int]
    size: int

    def with_sizes(self, change: Callable[[int], int]) -> StackLayout:
        metas = [x and TensorMeta(tuple(map(change, x.shape)), x.dtype) for x in self.metas]
        return StackLayout(metas, [*map(change, self.offsets)], change(self.size))

    def views(self, data: bytearray, index: int) -> tuple[Array | None, ...]:
        return tuple(
            meta and np.ndarray(meta.shape, meta.dtype, data, index * self.size + offset)
            for meta, offset in zip(self.metas, self.offsets)
        )

    def pack(self, stack: PackedStack | Sequence[Iterable[Array | None]]) -> bytearray:
        if isinstance(stack, PackedStack) and stack.layout.metas == self.metas:
            return stack.data
        data = bytearray(len(stack) * self.size)
        for index, entry in enumerate(stack):
            for view, tensor in zip(self.views(data, index), entry):
                if view is not None:
                    view[...] = tensor
        return data


class PackedStack:
    """Reads like the interpreter's list of tuples."""

    def __init__(self, layout: StackLayout, data: bytearray) -> None:
        self.layout, self.data = layout, data

    def __len__(self) -> int:
        return len(self.data) // self.layout.size

    def __iter__(self) -> Iterator[tuple[Array | None, ...]]:
        for index in range(len(self)):
            yield tuple(x if x is None else x.copy() for x in self.layout.views(self.data, index))

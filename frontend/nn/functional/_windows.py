"""The arguments that convolution and pooling share. One axis is run as two, the first of size 1."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from xdsl_pir.ops.errors import OpError

from ...core.tensor import Tensor

Sizes: TypeAlias = int | Sequence[int]
Padding: TypeAlias = int | str | Sequence[int] | Sequence[Sequence[int]]

LAYOUTS = {1: ("NCL", "NLC"), 2: ("NCHW", "NHWC"), 3: ("NCDHW", "NDHWC")}
"""By the number of spatial axes: with the channels first, which is the default, and last."""


def per_axis(given: Any, rank: int) -> list[Any]:
    sizes = list(given) if isinstance(given, list | tuple) else [given] * rank
    if len(sizes) != rank:
        raise OpError(f"expected one size or {rank}, not {given}")
    return sizes


def is_channels_last(data_format: str, rank: int) -> bool:
    if data_format not in LAYOUTS[rank]:
        raise OpError(f"data_format must be {' or '.join(LAYOUTS[rank])}, not {data_format!r}")
    return data_format[-1] == "C"


class Window:
    def __init__(self, rank: int, data_format: str, padding: Padding = 0) -> None:
        self.rank, self.channels_last = rank, is_channels_last(data_format, rank)
        self.layout = LAYOUTS[max(rank, 2)][self.channels_last]
        self.algorithm = padding.upper() if isinstance(padding, str) else "EXPLICIT"
        pairs = self.pairs(0 if isinstance(padding, str) else padding)
        pairs = [[0, 0], *pairs] if rank == 1 else pairs
        is_even = all(before == after for before, after in pairs)
        self.paddings = [size for pair in pairs for size in pair[: 1 if is_even else 2]]
        self._extra_axis = (1 if self.channels_last else 2,)

    def pairs(self, padding: Padding) -> list[list[int]]:
        """The padding before and after each axis."""
        given = np.asarray(padding)
        if given.shape == (self.rank + 2, 2):
            given = given[1:-1] if self.channels_last else given[2:]
        if given.size == 2 * self.rank:
            return given.reshape(-1, 2).tolist()
        return [[size, size] for size in per_axis(given.tolist(), self.rank)]

    def sizes(self, given: Any, neutral: int = 1) -> list[Any]:
        return [neutral] * (self.rank == 1) + per_axis(given, self.rank)

    def widened(self, x: Tensor) -> Tensor:
        return x.unsqueeze(self._extra_axis) if self.rank == 1 else x

    def narrowed(self, x: Tensor) -> Tensor:
        return x.squeeze(self._extra_axis) if self.rank == 1 else x

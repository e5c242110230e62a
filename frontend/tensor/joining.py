"""Functions that join tensors, or split one."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from xdsl_pir.ops.errors import OpError

from .. import _C_ops
from ..core.dispatch import call
from ..core.tensor import Tensor
from ._arguments import (
    Name,
    Size,
    axis_in,
    listed,
    tensor_of,
)
from ._marks import also_a_method
from .manipulation import reshape


def _joinable(tensors: Iterable[Size]) -> list[Tensor]:
    """A tensor's size is a number in eager mode and may be a tensor in a program: both join."""
    return [tensor_of(tensor) for tensor in tensors]


@also_a_method
def concat(x: Sequence[Tensor], axis: Size = 0, name: Name = None) -> Tensor:
    if isinstance(x, Tensor) and x._is_list:
        return call("array_to_tensor", x, axis, False)[0]
    return _C_ops.concat(_joinable(x), axis)


@also_a_method
def stack(x: Sequence[Tensor], axis: int = 0, name: Name = None) -> Tensor:
    if isinstance(x, Tensor) and x._is_list:
        return call("array_to_tensor", x, axis, True)[0]
    return _C_ops.stack(_joinable(x), axis)


def split(
    x: Tensor, num_or_sections: int | Sequence[Size], axis: Size = 0, name: Name = None
) -> list[Tensor]:
    if isinstance(num_or_sections, int | np.integer):
        return _C_ops.split_with_num(x, num_or_sections, axis)
    return _C_ops.split(x, listed(num_or_sections), axis)


def chunk(x: Tensor, chunks: int, axis: Size = 0, name: Name = None) -> list[Tensor]:
    """So many equal parts along an axis."""
    return _C_ops.split_with_num(x, chunks, axis)


def unbind(input: Tensor, axis: int = 0) -> list[Tensor]:
    return _C_ops.unbind(input, axis)


def unstack(x: Tensor, axis: int = 0, num: int | None = None) -> list[Tensor]:
    return _C_ops.unstack(x, axis, num or 0)


def _each_at_least(rank: int, inputs: Sequence[Any]) -> Any:
    """Pads the shapes as numpy does. One input gives one tensor, and more give a list."""
    if len(inputs) == 1 and isinstance(inputs[0], list | tuple):
        inputs = inputs[0] if any(isinstance(x, Tensor) for x in inputs[0]) else inputs
    padded = [_at_least(rank, tensor_of(x)) for x in inputs]
    return padded[0] if len(padded) == 1 else padded


def _at_least(rank: int, x: Tensor) -> Tensor:
    while x.ndim < rank:
        x = _C_ops.unsqueeze(x, (-1 if x.ndim == 2 else 0,))
    return x


@also_a_method
def atleast_1d(*inputs: Any, name: Name = None) -> Any:
    """Each input as a tensor of at least one axis."""
    return _each_at_least(1, inputs)


@also_a_method
def atleast_2d(*inputs: Any, name: Name = None) -> Any:
    """Each input as a tensor of at least two axes. A vector becomes a row."""
    return _each_at_least(2, inputs)


@also_a_method
def atleast_3d(*inputs: Any, name: Name = None) -> Any:
    """Each input as a tensor of at least three axes. A matrix gains a last one."""
    return _each_at_least(3, inputs)


def hstack(x: Sequence[Tensor], name: Name = None) -> Tensor:
    """Joins along the second axis, and vectors along their only one."""
    parts = [_at_least(1, part) for part in x]
    return _C_ops.concat(parts, 0 if parts[0].ndim == 1 else 1)


def vstack(x: Sequence[Tensor], name: Name = None) -> Tensor:
    """Joins along the first axis. A vector counts as a row."""
    return _C_ops.concat([_at_least(2, part) for part in x], 0)


def dstack(x: Sequence[Tensor], name: Name = None) -> Tensor:
    """Joins along the third axis, after `atleast_3d`."""
    return _C_ops.concat([_at_least(3, part) for part in x], 2)


def column_stack(x: Sequence[Tensor], name: Name = None) -> Tensor:
    """Joins along the second axis. A vector counts as a column."""
    return _C_ops.concat([part if part.ndim > 1 else reshape(part, (-1, 1)) for part in x], 1)


@also_a_method
def block_diag(inputs: Sequence[Tensor], name: Name = None) -> Tensor:
    """A matrix with these matrices down its diagonal, and zeros elsewhere."""
    blocks = [_at_least(2, block) for block in inputs]
    if any(block.ndim > 2 for block in blocks):
        raise OpError("block_diag: a block has more than two axes")
    widths = [block.shape[1] for block in blocks]
    rows = []
    for index, block in enumerate(blocks):
        sides = sum(widths[:index]), sum(widths[index + 1 :])
        left, right = (_C_ops.full([block.shape[0], side], 0, block.dtype) for side in sides)
        rows.append(_C_ops.concat([left, block, right], 1))
    return _C_ops.concat(rows, 0)


def cartesian_prod(x: Sequence[Tensor], name: Name = None) -> Tensor:
    """A row for each way to take one element of each vector."""
    if any(vector.ndim != 1 for vector in x):
        raise OpError("cartesian_prod takes vectors")
    return x[0] if len(x) == 1 else reshape(stack(_C_ops.meshgrid(list(x)), -1), (-1, len(x)))


def tensor_split(
    x: Tensor, num_or_indices: int | Sequence[int], axis: int = 0, name: Name = None
) -> list[Tensor]:
    """Cuts at these positions, or into so many parts, of which the first may be one longer."""
    axis = axis_in(axis, x.ndim)
    length, cuts = x.shape[axis], num_or_indices
    if not isinstance(cuts, Sequence):
        if cuts < 1:
            raise OpError(f"tensor_split: cannot make {cuts} parts")
        each, longer = length // cuts, length % cuts
        cuts = [i * (each + 1) - (i - longer) * (i > longer) for i in range(1, cuts)]
    before = (slice(None),) * axis
    parts = [x[*before, start:end] for start, end in itertools.pairwise([0, *cuts, length])]
    # As in Paddle, only cuts at given positions make views.
    return parts if cuts is num_or_indices else [_C_ops.assign(part) for part in parts]


def hsplit(x: Tensor, num_or_indices: int | Sequence[int], name: Name = None) -> list[Tensor]:
    """`tensor_split` along the second axis, or a vector's only one."""
    return tensor_split(x, num_or_indices, int(x.ndim > 1))


def vsplit(x: Tensor, num_or_indices: int | Sequence[int], name: Name = None) -> list[Tensor]:
    """`tensor_split` along the first axis."""
    return tensor_split(x, num_or_indices, 0)


def dsplit(x: Tensor, num_or_indices: int | Sequence[int], name: Name = None) -> list[Tensor]:
    """`tensor_split` along the third axis."""
    return tensor_split(x, num_or_indices, 2)


def split_with_sizes(self: Tensor, split_sizes: Sequence[int], dim: int = 0) -> list[Tensor]:
    """Parts of these lengths along an axis."""
    return split(self, split_sizes, dim)

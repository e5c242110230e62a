"""A weight's largest singular value, by an estimate that improves from call to call."""

from __future__ import annotations

from ...core.tensor import Tensor
from .common import normalize


def as_matrix(weight: Tensor, axis: int) -> Tensor:
    return weight.moveaxis(axis, 0).reshape([weight.shape[axis], -1])


def power_iteration(
    weight: Tensor, u: Tensor, v: Tensor, axis: int, count: int, epsilon: float
) -> tuple[Tensor, Tensor]:
    """Better left and right singular vectors, through which no gradient flows."""
    matrix = as_matrix(weight.detach(), axis)
    for _ in range(count):
        v = normalize(u @ matrix, axis=0, epsilon=epsilon)
        u = normalize(matrix @ v, axis=0, epsilon=epsilon)
    return u, v


def divided_by_singular_value(weight: Tensor, u: Tensor, v: Tensor, axis: int) -> Tensor:
    return weight / (u * (as_matrix(weight, axis) @ v)).sum()

"""Adds gradients to the current program."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from ..autograd.gradients import Tensors, grad
from ..core.tensor import Tensor
from .mode import static_recorder


def gradients(
    targets: Tensors,
    inputs: Tensors,
    target_gradients: Tensor | Sequence[Tensor | None] | None = None,
    no_grad_set: Tensors | set[Tensor] | None = None,
) -> list[Any]:
    """The gradient of the sum of `targets` for each input: None where there is none."""
    return grad(
        targets,
        inputs,
        target_gradients,
        create_graph=True,
        allow_unused=True,
        no_grad_vars=no_grad_set,
    )


def append_backward(
    loss: Tensor,
    parameter_list: Sequence[Tensor] | None = None,
    no_grad_set: Iterable[Tensor] | None = None,
) -> list[tuple[Tensor, Tensor]]:
    """Each trainable parameter that reaches the loss, with its gradient."""
    program = static_recorder("append_backward and minimize").program
    parameters = list(program.all_parameters() if parameter_list is None else parameter_list)
    found = gradients(loss, parameters, no_grad_set=list(no_grad_set or ()))
    return [pair for pair in zip(parameters, found) if pair[1] is not None]

"""Adds gradients to the current program."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from .._lacking import refuse_options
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
    parameter_list: Sequence[Tensor | str] | None = None,
    no_grad_set: Iterable[Tensor | str] | None = None,
    callbacks: object = None,
    checkpoints: object = None,
    distop_context: object = None,
) -> list[tuple[Tensor, Tensor]]:
    """Each parameter and persistable input that a gradient of the loss reaches, with that."""
    refuse_options(
        "append_backward",
        callbacks=callbacks,
        checkpoints=checkpoints,
        distop_context=distop_context,
    )
    program = static_recorder("append_backward and minimize").program

    def tensors(given: Iterable[Tensor | str]) -> list[Tensor]:
        return [program._named(each) if isinstance(each, str) else each for each in given]

    if parameter_list is None:
        parameter_list = [each for each in program.list_vars() if each.persistable]
    parameters = tensors(parameter_list)
    found = gradients(loss, parameters, no_grad_set=tensors(no_grad_set or ()))
    return [pair for pair in zip(parameters, found) if pair[1] is not None]

"""Jacobians, Hessians and their products with vectors, all from the backward."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import ml_dtypes
import numpy as np

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.meta import DYNAMIC

from .. import _C_ops
from ..core.dispatch import call
from ..core.state import modes, state
from ..core.tensor import Tensor, from_array
from .gradients import Tensors, grad, seeds_for

_MOST_RECORDED_ROWS = 64
"""A program that builds a Jacobian row by row holds a backward for each."""


def as_list(given: Tensor | Iterable[Tensor]) -> list[Tensor]:
    return [given] if isinstance(given, Tensor) else list(given)


def _like(given: Tensors, items: Sequence[Any]) -> Any:
    return items[0] if isinstance(given, Tensor) else tuple(items)


def pulled(
    ys: Sequence[Tensor],
    xs: Sequence[Tensor],
    seeds: Sequence[Tensor] | None,
    *,
    create_graph: bool,
) -> list[Tensor]:
    """As `grad`, with zeros for an input that is not used. The graph stays."""
    if state.recorder is None:
        found = grad(ys, xs, seeds, True, create_graph, allow_unused=True)
    else:
        given = seeds_for(seeds, ys, "v")
        found = state.recorder.gradients(ys, given, xs, (), create_graph, as_zeros=True)
    return [
        _C_ops.full_like(x, 0) if gradient is None else gradient for gradient, x in zip(found, xs)
    ]


def _variables(xs: Tensors) -> list[Tensor]:
    """Tensors of their own, which need a gradient and keep any history."""
    variables = [_C_ops.assign(x) for x in as_list(xs)]
    for variable in variables:
        variable.stop_gradient = False
    return variables


def vjp(func: Callable[..., Any], xs: Tensors, v: Tensors | None = None) -> tuple[Any, Any]:
    """`func(*xs)`, and the product of `v`, by default ones, with its Jacobian."""
    records = state.grad_enabled
    with modes(grad_enabled=True):
        inputs = _variables(xs)
        outputs = func(*inputs)
        seeds = None if v is None else as_list(v)
        return outputs, _like(xs, pulled(as_list(outputs), inputs, seeds, create_graph=records))


def _inner(a: Sequence[Tensor], b: Sequence[Tensor]) -> Any:
    return sum((x.conj() * y).real().sum() for x, y in zip(a, b))


def jvp(func: Callable[..., Any], xs: Tensors, v: Tensors | None = None) -> tuple[Any, Any]:
    """`func(*xs)`, and the product of its Jacobian with `v`, by default ones.

    A backward is linear in the gradient that it takes, so differentiating it gives the product.
    If autograd cannot see through it, as when it calls numpy, the Jacobian is built row by row.
    """
    records = state.grad_enabled
    with modes(grad_enabled=True):
        inputs = _variables(xs)
        tangents = [_C_ops.full_like(x, 1) for x in inputs] if v is None else as_list(v)
        outputs = func(*inputs)
        ys = as_list(outputs)
        if state.recorder is not None and (names := state.recorder.opaque_backwards(ys, inputs)):
            # A recording has no numbers to check the product by, so it goes by the backward's ops.
            shapes = [y._meta.dims or () for y in ys]
            if DYNAMIC in sum(shapes, ()) or sum(map(math.prod, shapes)) > _MOST_RECORDED_ROWS:
                what = (
                    f"jvp through {names[0]}, whose backward is not linear or stops the gradient,"
                )
                raise state.recorder.refuse(
                    what, "write that backward in linear ops on its gradient"
                )
            return outputs, _like(outputs, [_by_rows(y, inputs, tangents, records) for y in ys])
        probes = _variables([_probe(y) for y in ys])
        backward = pulled(ys, inputs, probes, create_graph=True)
        products = pulled(backward, probes, tangents, create_graph=records)
        if state.recorder is None and not _are_adjoint(probes, products, backward, tangents):
            products = [_by_rows(y, inputs, tangents, records) for y in ys]
        return outputs, _like(outputs, products)


def _probe(y: Tensor) -> Tensor:
    """Irregular, and the same each time, so that the user's random state is left alone."""
    key = _C_ops.full((), 1, dtypes.int64)
    return call("uniform", key, y.shape, dtypes.float32, 0.5, 1.5, 0, "cpu").astype(y.dtype)


def _are_adjoint(
    probes: list[Tensor], products: list[Tensor], backward: list[Tensor], tangents: list[Tensor]
) -> bool:
    pairs = ((probes, products), (backward, tangents))
    size = sum(float(_inner([abs(x) for x in a], [abs(x) for x in b])) for a, b in pairs)
    precision = max(float(ml_dtypes.finfo(x.dtype).eps) for x in (*products, *backward))
    gap = abs(float(_inner(probes, products)) - float(_inner(backward, tangents)))
    return gap <= 8 * precision * size


def _by_rows(y: Tensor, xs: list[Tensor], tangents: list[Tensor], records: bool) -> Tensor:
    rows = [
        _inner(pulled([y], xs, [seed], create_graph=records), tangents) for seed in unit_seeds(y)
    ]
    return _C_ops.stack(rows).reshape(y.shape).astype(y.dtype)


def unit_seeds(y: Tensor, skipped: int = 0) -> Iterator[Tensor]:
    """For each element of `y`, a tensor that is 1 there, and all along the `skipped` axes."""
    if DYNAMIC in y._meta.shape[skipped:]:
        raise OpError(f"a Jacobian needs outputs of a known size, not {y._meta}")
    shape = y._meta.shape[skipped:]
    for index in range(math.prod(shape)):
        unit = np.zeros(shape, y.dtype)
        unit.flat[index] = 1
        yield _C_ops.expand_as(from_array(unit), y) if skipped else from_array(unit)


def _jacobians(y: Tensor, xs: list[Tensor], batch_axis: int | None) -> list[Tensor]:
    if batch_axis not in (None, 0):
        raise OpError(f"batch_axis must be None or 0, not {batch_axis}")
    skipped = int(batch_axis == 0)
    seeds, flat = unit_seeds(y, skipped), [0] * skipped + [-1]
    rows = [pulled([y], xs, [seed], create_graph=state.grad_enabled) for seed in seeds]
    stacks = [_C_ops.stack([row.reshape(flat) for row in of_x], skipped) for of_x in zip(*rows)]
    return [
        stack.squeeze(axes)
        if (axes := [a for a, t in ((-2, y), (-1, x)) if t.ndim == skipped])
        else stack
        for stack, x in zip(stacks, xs)
    ]


def jacobian(ys: Tensors, xs: Tensors, batch_axis: int | None = None) -> Any:
    """A matrix with a row for each element of `ys` and a column for each of `xs`.

    Lists give tuples of matrices. With `batch_axis=0` there is one for each sample.
    """
    if any(x.stop_gradient for x in as_list(xs)):
        raise OpError("jacobian: a tensor in xs stops the gradient")
    return _like(ys, [_like(xs, _jacobians(y, as_list(xs), batch_axis)) for y in as_list(ys)])


def hessian(ys: Tensor, xs: Tensors, batch_axis: int | None = None) -> Any:
    """The Jacobian of the gradient of one number, or with `batch_axis=0` of one a sample."""
    if math.prod(ys._meta.shape[int(batch_axis == 0) :]) != 1:
        raise OpError(f"hessian: ys must be one number, or one for each sample, not {ys._meta}")
    gradients = pulled([ys], as_list(xs), None, create_graph=True)
    return jacobian(_like(xs, gradients), xs, batch_axis)

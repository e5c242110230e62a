"""Jacobians, Hessians and their products with vectors, all from the backward."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import ml_dtypes
import numpy as np

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.meta import DYNAMIC, compatible

from .. import _C_ops
from ..core.dispatch import call
from ..core.state import modes, state
from ..core.tensor import Tensor, from_array
from .gradients import Tensors, grad, seeds_for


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


def variables(xs: Tensors) -> list[Tensor]:
    """Tensors of their own, which need a gradient and keep any history."""
    copies = [_C_ops.assign(x) for x in as_list(xs)]
    for copy in copies:
        copy.stop_gradient = False
    return copies


def vjp(func: Callable[..., Any], xs: Tensors, v: Tensors | None = None) -> tuple[Any, Any]:
    """`func(*xs)`, and the product of `v`, by default ones, with its Jacobian."""
    records = state.grad_enabled
    with modes(grad_enabled=True):
        inputs = variables(xs)
        outputs = func(*inputs)
        seeds = None if v is None else as_list(v)
        return outputs, _like(xs, pulled(as_list(outputs), inputs, seeds, create_graph=records))


def _inner(a: Sequence[Tensor], b: Sequence[Tensor]) -> Any:
    return sum((x.conj() * y).real().sum() for x, y in zip(a, b))


def jvp(func: Callable[..., Any], xs: Tensors, v: Tensors | None = None) -> tuple[Any, Any]:
    """`func(*xs)`, and the product of its Jacobian with `v`, by default ones.

    Through a backward that is not linear, the Jacobian is the one that `jacobian` gives.
    """
    records = state.grad_enabled
    with modes(grad_enabled=True):
        tangents = [_C_ops.full_like(x, 1) for x in as_list(xs)] if v is None else as_list(v)
        inputs, tangents = variables_for(xs, tangents)
        outputs = func(*inputs)
        ys = as_list(outputs)
        if state.recorder is None or not (names := state.recorder.opaque_backwards(ys, inputs)):
            return outputs, _like(outputs, pushed(ys, inputs, tangents, create_graph=records))
        if not all(y._meta.is_static for y in ys):
            what = f"jvp through {names[0]}, whose backward is not linear, with dynamic sizes"
            raise state.recorder.refuse(what, "write that backward in linear ops on its gradient")
        return outputs, _like(outputs, [_by_rows(y, inputs, tangents, records) for y in ys])


def variables_for(xs: Tensors, tangents: Sequence[Tensor]) -> tuple[list[Tensor], list[Tensor]]:
    """Variables, and tangents that a recording holds ahead of them, as forward mode needs."""
    if len(tangents) != len(as_list(xs)):
        raise OpError(f"jvp: there are {len(tangents)} tangents for {len(as_list(xs))} inputs")
    for x, tangent in zip(as_list(xs), tangents):
        if not compatible(x._meta, tangent._meta):
            raise OpError(f"jvp: the tangent given for an input of {x._meta} is {tangent._meta}")
    tangents = [_C_ops.assign(tangent) for tangent in tangents]
    return variables(xs), tangents


def pushed(
    ys: list[Tensor], xs: list[Tensor], tangents: list[Tensor], *, create_graph: bool
) -> list[Tensor]:
    """The tangents of `ys`.

    Eagerly they come from differentiating the backward, which is linear in the gradient that it
    takes. If autograd cannot see through it, as when it calls numpy, they are built row by row.
    """
    if state.recorder is not None:
        found = state.recorder.transforms.tangents(ys, xs, tangents)
        return found if create_graph else [tangent.detach() for tangent in found]
    probes = variables([probe_for(y) for y in ys])
    backward = pulled(ys, xs, probes, create_graph=True)
    products = pulled(backward, probes, tangents, create_graph=create_graph)
    if _are_adjoint(probes, products, backward, tangents):
        return products
    return [_by_rows(y, xs, tangents, create_graph) for y in ys]


def probe_for(y: Tensor) -> Tensor:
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
    terms = [
        (rows.conj() * tangent).real().reshape([rows.shape[0], -1]).sum(1)
        for rows, tangent in zip(jacobian_rows(y, xs, create_graph=records), tangents)
    ]
    product = sum(terms[1:], terms[0]).reshape(y.shape).astype(y.dtype)
    return product if records else product.detach()


def jacobian_rows(
    y: Tensor, xs: list[Tensor], skipped: int = 0, *, create_graph: bool, limit: int | None = None
) -> list[Tensor]:
    """For each of `xs`, its gradients for the `unit_seeds` of `y`, along a new first axis.

    A recording holds one batched backward for each `limit` rows.
    """
    shape = _row_shape(y, skipped)
    count = math.prod(shape)
    if count == 0:
        return [_C_ops.full([0, *x.shape], 0, x.dtype) for x in xs]
    if state.recorder is None or count == 1:
        rows = [pulled([y], xs, [s], create_graph=create_graph) for s in unit_seeds(y, skipped)]
        return [_C_ops.stack(list(of_x)) for of_x in zip(*rows)]

    def backward(unit: Tensor) -> list[Tensor]:
        seed = _C_ops.expand_as(unit, y) if skipped else unit
        return pulled([y], xs, [seed], create_graph=create_graph)

    units = _C_ops.eye(count, count, y.dtype).reshape([count, *shape])
    if limit is None or count <= limit:
        return state.recorder.transforms.map_backward(backward, units)
    starts = range(0, count, limit)
    parts = [state.recorder.transforms.map_backward(backward, units[i : i + limit]) for i in starts]
    return [_C_ops.concat(list(of_x), 0) for of_x in zip(*parts)]


def _row_shape(y: Tensor, skipped: int) -> tuple[int, ...]:
    if DYNAMIC in y._meta.shape[skipped:]:
        raise OpError(f"a Jacobian needs outputs of a known size, not {y._meta}")
    return y._meta.shape[skipped:]


def unit_seeds(y: Tensor, skipped: int = 0) -> Iterator[Tensor]:
    """For each element of `y`, a tensor that is 1 there, and all along the `skipped` axes."""
    shape = _row_shape(y, skipped)
    for index in range(math.prod(shape)):
        unit = np.zeros(shape, y.dtype)
        unit.flat[index] = 1
        yield _C_ops.expand_as(from_array(unit), y) if skipped else from_array(unit)


def _attached(derivative: Tensor, x: Tensor) -> Tensor:
    """A constant derivative can be differentiated again, and then gives zeros."""
    if not (state.grad_enabled and derivative.stop_gradient):
        return derivative
    return _C_ops.where(_C_ops.full((), True, dtypes.bool_), derivative, x.sum())


def _jacobians(y: Tensor, xs: list[Tensor], batch_axis: int | None) -> list[Tensor]:
    if batch_axis not in (None, 0):
        raise OpError(f"batch_axis must be None or 0, not {batch_axis}")
    skipped = int(batch_axis == 0)
    flat = [0] * (1 + skipped) + [-1]
    found = jacobian_rows(y, xs, skipped, create_graph=state.grad_enabled)
    stacks = [_attached(rows, x).reshape(flat) for rows, x in zip(found, xs)]
    stacks = [stack.transpose([1, 0, 2]) for stack in stacks] if skipped else stacks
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

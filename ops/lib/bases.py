"""Gradients by orthonormal columns, of which a factorization may leave a part free.

A routine picks the phase of a complex vector, and the columns that complete a basis, as it likes.
A loss that depends on that choice has no gradient, and gets NaN.
"""

import math

from ..generated import api as op
from ..value import Size, Value
from .matrices import adjoint, adjoint_times, epsilon, largest, times_adjoint
from .network import select


def nan_unless_invariant(result: Value, dependence: Value, *cotangents: Value) -> Value:
    """`dependence` is the loss's derivative by the free choice: rounding noise, if all is well."""
    noise = math.sqrt(epsilon(result)) * 4
    bound = sum(map(largest, cotangents[1:]), largest(cotangents[0])) * noise
    # A factor, so that the next order is NaN too.
    return result * select(largest(dependence) > bound, math.nan, op.full((), 1, result.dtype))


def columns(x: Value, start: Size, end: Size) -> Value:
    return op.slice(x, (x.ndim - 1,), (start,), (end,))


def without_completion(basis: Value, grad: Value | None, count: Size) -> tuple[Value, Value | None]:
    """The first columns of a unitary matrix, and a cotangent for them that covers the rest too."""
    first, total = columns(basis, 0, count), basis.extent(-1)
    if grad is None:
        return first, None
    rest, of_rest = columns(basis, count, total), columns(grad, count, total)
    # The rest stays orthogonal to the first columns, so it turns when they do.
    of_first = columns(grad, 0, count) - times_adjoint(rest, adjoint_times(first, of_rest))
    turning = adjoint_times(rest, of_rest)
    return first, nan_unless_invariant(of_first, turning - adjoint(turning), grad)

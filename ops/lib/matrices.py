"""What the ops on batches of matrices share."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .. import dtypes
from ..dtypes import Array
from ..errors import OpError
from ..generated import api as op
from ..meta import DYNAMIC, Shape
from ..value import Value
from .numbers import conj, inexact, promote
from .sizes import agree, converted, positions, text


def order_of(dims: Shape) -> int:
    """The number of rows of square matrices."""
    if len(dims) < 2 or not agree(*dims[-2:]):
        raise OpError(f"expected square matrices, found the shape {text(dims)}")
    return max(dims[-2:])


def sides_of(dims: Shape) -> tuple[Shape, int, int, int]:
    """The batch's shape, the rows, the columns, and the lesser of those two."""
    if len(dims) < 2:
        raise OpError(f"expected matrices, found the shape {text(dims)}")
    rows, columns = dims[-2:]
    return dims[:-2], rows, columns, DYNAMIC if DYNAMIC in dims[-2:] else min(rows, columns)


def epsilon(x: Value) -> float:
    """The distance from 1 to the next number, in the precision that LAPACK has for `x`."""
    return float(np.finfo(promote(inexact(x.dtype), dtypes.float32)).eps)


def checked(routine: Callable[..., Any], *args: Any, fault: str = "singular") -> Any:
    try:
        return routine(*args)
    except np.linalg.LinAlgError:
        raise OpError(f"a matrix is {fault}") from None


def factored(routine: Callable[..., Any], x: Array, *args: Any) -> Any:
    """For LAPACK's iterations, which may never end on an infinity."""
    if not np.isfinite(x).all():
        raise OpError("a matrix holds NaN or an infinity")
    return checked(routine, x, *args, fault="one on which the iteration does not converge")


def transposed(x: Value) -> Value:
    return op.transpose(x, (*range(x.ndim - 2), x.ndim - 1, x.ndim - 2))


def adjoint(x: Value) -> Value:
    return transposed(conj(x))


def adjoint_times(x: Value, y: Value) -> Value:
    return op.matmul(conj(x), y, True)


def times_adjoint(x: Value, y: Value) -> Value:
    return op.matmul(x, conj(y), False, True)


def as_row(x: Value) -> Value:
    return op.unsqueeze(x, (-2,))


def as_column(x: Value) -> Value:
    return op.unsqueeze(x, (-1,))


def scaled_columns(x: Value, factors: Value) -> Value:
    return x * as_row(converted(factors, x.dtype))


def on_diagonal(x: Value) -> Value:
    """A mask for the diagonal of each matrix."""
    return op.equal(as_column(positions(x.extent(-2))), positions(x.extent(-1)))


def largest(x: Value) -> Value:
    """The greatest magnitude in each matrix, which may be empty."""
    return op.max(op.pad(op.abs(x), (0, 0) * (x.ndim - 2) + (0, 1, 0, 1)), (-2, -1), True)

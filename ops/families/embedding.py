"""Look-ups by class or id. A negative one is a mistake, and does not count from the end."""

import numpy as np

from .. import dtypes
from ..batches import batch_by_leading_axis
from ..dtypes import Array
from ..errors import OpError
from ..generated import api as op
from ..lib.checks import require_rank
from ..lib.network import equals, select
from ..lib.primitives import integer
from ..lib.sizes import converted, positions
from ..lowering import require
from ..meta import TensorMeta
from ..registry import composite, gradient, kernel, lowering, type_rule
from ..value import Size, Value, zeros_like


@type_rule("checked_index")
def checked_index_type(x: TensorMeta, limit: int, what: str) -> TensorMeta:
    if x.dtype not in dtypes.INTEGERS:
        raise OpError(f"each {what} must be an integer, not {x.dtype.name}")
    return TensorMeta(x.dims, dtypes.int64)


@kernel("checked_index")
def checked_index(x: Array, limit: int, what: str) -> Array:
    checked_index_type(TensorMeta(x.shape, x.dtype), limit, what)
    index = x.astype(np.int64, copy=False)
    if (outside := (index < 0) | (index >= limit)).any():
        raise OpError(f"{what} {index[outside][0]} is out of range: it must be in [0, {limit})")
    return index


@lowering("checked_index")
def checked_index_lowering(out: TensorMeta, x: Value, limit: Size, what: str) -> Value:
    index = converted(x, dtypes.int64)
    require(lambda: (index >= 0) & (index < integer(limit)))
    return index


def _ids(x: Value, weight: Value) -> Value:
    """With a last axis of size 1, as `gather_nd` takes them."""
    require_rank("weight", weight, 2)
    return op.unsqueeze(op.checked_index(x, weight.extent(0), "id"), (-1,))


def _without_padding(rows: Value, ids: Value, padding_idx: int) -> Value:
    return rows if padding_idx == -1 else select(equals(ids, padding_idx), 0, rows)


@composite("embedding")
def embedding(x: Value, weight: Value, padding_idx: int, sparse: bool) -> Value:
    """`sparse` only picks how Paddle stores the gradient, whose values are the same."""
    ids = _ids(x, weight)
    return _without_padding(op.gather_nd(weight, ids), ids, padding_idx)


@gradient("embedding", "weight")
def embedding_grad(x: Value, weight: Value, out_grad: Value, padding_idx: int) -> Value:
    ids = _ids(x, weight)
    return op.scatter_nd_add(zeros_like(weight), ids, _without_padding(out_grad, ids, padding_idx))


@composite("one_hot")
def one_hot(x: Value, num_classes: Size) -> Value:
    if not isinstance(num_classes, Value) and num_classes < 0:
        raise OpError(f"'num_classes' must not be negative, but is {num_classes}")
    classes = op.unsqueeze(op.checked_index(x, num_classes, "class"), (-1,))
    return converted(op.equal(classes, positions(num_classes)), dtypes.float32)


batch_by_leading_axis("checked_index")

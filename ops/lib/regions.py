"""The boxes of a batch stand in one list, image after image, with a vector of their numbers."""

from .. import dtypes
from ..dtypes import Array
from ..errors import OpError
from ..generated import api as op
from ..value import Value
from .checks import require_rank
from .sizes import converted, positions


def checked_counts(counts: Array, total: int) -> Array:
    if (counts < 0).any() or counts.sum() != total:
        raise OpError(f"'rois_num' must add up to the {total} boxes: {counts.tolist()}")
    return counts


def image_of_each(boxes: Value, counts: Value | None) -> Value:
    """An int64 vector. Without counts there is one image."""
    if counts is None:
        return op.full((boxes.extent(0),), 0, dtypes.int64)
    require_rank("the numbers of boxes", counts, 1)
    ends = op.cumsum(converted(counts, dtypes.int64), 0)
    return op.sum(op.unsqueeze(positions(boxes.extent(0)), (1,)) >= ends, (1,))

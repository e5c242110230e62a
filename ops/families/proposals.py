"""What lies between the stages of a two-stage detector. All images of a batch go at once."""

import math
from typing import NamedTuple

from .. import dtypes
from ..errors import OpError
from ..generated import api as op
from ..lib.checks import require_rank, require_shape
from ..lib.network import at_least, at_most, equals, select, true_positions
from ..lib.regions import checked_counts, image_of_each
from ..lib.sizes import agree, as_tensor, converted, positions, size_of
from ..meta import DYNAMIC, Meta, TensorMeta
from ..registry import composite, type_rule
from ..value import Value

_MOST_GROWTH = math.log(1000 / 16)
"""The logarithm of the factor by which a side of an anchor may grow."""
_MOST_LEVELS = 64


class _Proposing(NamedTuple):
    """The attributes of `generate_proposals`."""

    pre_nms_top_n: int
    post_nms_top_n: int
    nms_thresh: float
    min_size: float
    eta: float
    pixel_offset: bool


@type_rule("generate_proposals")
def proposals_type(scores: TensorMeta, *_: object) -> tuple[TensorMeta, ...]:
    require_rank("scores", scores, 4)
    rois, probabilities = (TensorMeta((DYNAMIC, width), scores.dtype) for width in (4, 1))
    return rois, probabilities, TensorMeta(scores.shape[:1], dtypes.int32)


def _decoded(anchors: Value, deltas: Value, edge: int) -> tuple[Value, Value]:
    """The low and the high corner of each box. Deltas shift an anchor, and scale its sides."""
    (low, high), (shift, growth) = (op.split_with_num(x, 2, 2) for x in (anchors, deltas))
    sides = high - low + edge
    centre, half = (
        shift * sides + (low + sides / 2),
        op.exp(at_most(growth, _MOST_GROWTH)) * sides / 2,
    )
    return centre - half, centre + half - edge


@composite("generate_proposals")
def generate_proposals(
    scores: Value, deltas: Value, im_shape: Value, anchors: Value, variances: Value, how: _Proposing
) -> tuple[Value, Value, Value]:
    images, kinds, *grid = scores.dims
    require_shape("bbox_deltas", deltas, (images, size_of((4, kinds)), *grid))
    require_shape("im_shape", im_shape, (images, DYNAMIC))
    for name, table in (("anchors", anchors), ("variances", variances)):
        if not agree(size_of(table.dims), size_of(deltas.dims[1:])):
            raise OpError(f"'{name}' must have 4 numbers for each score of an image")
    dtype, edge = scores.dtype, int(how.pixel_offset)

    # Take the best anchors. They are listed by row, column and kind.
    scores = op.flatten(op.transpose(scores, (0, 2, 3, 1)), 1, 3)
    deltas = op.reshape(op.transpose(deltas, (0, 2, 3, 1)), (*scores.extents(), 4))
    count, most = scores.extent(1), how.pre_nms_top_n
    if most > 0:
        count = at_most(count, most) if isinstance(count, Value) else min(count, most)
    scores, best = op.topk(scores, count)
    deltas = op.take_along_axis(deltas, op.expand(op.unsqueeze(best, (2,)), (-1, -1, 4)), 1)
    anchors, variances = (
        op.take_slices(op.reshape(converted(table, dtype), (-1, 4)), best, 0)
        for table in (anchors, variances)
    )

    # Decode them, clip them to the image, and mark those that are large enough.
    limits = op.unsqueeze(
        op.flip(op.slice(converted(im_shape, dtype), (1,), (0,), (2,)), (1,)), (1,)
    )
    corners = _decoded(anchors, deltas * variances, edge)
    low, high = (at_least(op.minimum(corner, limits - edge), 0) for corner in corners)
    is_large = op.all(high - low + edge >= max(how.min_size, 1), (2,))

    # An image without any gets one box of zeros, so that the second stage has work for it.
    has_any, places = op.any(is_large, (1,), True), positions(scores.extent(1))
    boxes = select(op.unsqueeze(has_any, (2,)), op.concat([low, high], 2), 0)
    scores, is_kept = select(has_any, scores, 0), is_large | (~has_any & equals(places, 0))

    if how.nms_thresh <= 0:
        kept, counts = true_positions(is_kept), op.sum(is_kept, (1,), dtypes.int32)
    else:
        # Any score may occur, so ranks stand in for them, with 0 for a box that is out.
        ranks = op.cast(as_tensor(scores.extent(1), places.dtype) - places, dtype)
        ranks = op.unsqueeze(select(is_kept, ranks, 0), (1,))
        most, overlap = how.post_nms_top_n if how.post_nms_top_n > 0 else -1, min(how.nms_thresh, 1)
        _, kept, counts = op.multiclass_nms3(
            boxes, ranks, None, 0, -1, most, overlap, not edge, how.eta, -1
        )
    rois, probabilities = op.flatten(boxes, 0, 1), op.reshape(scores, (-1, 1))
    return op.index_select(rois, kept), op.index_select(probabilities, kept), counts


class _Pyramid(NamedTuple):
    """The attributes of `distribute_fpn_proposals`."""

    min_level: int
    max_level: int
    refer_level: int
    refer_scale: int
    pixel_offset: bool


@type_rule("distribute_fpn_proposals")
def distribution_type(
    rois: TensorMeta, counts: TensorMeta | None, how: _Pyramid
) -> tuple[Meta, ...]:
    levels = how.max_level - how.min_level + 1
    if not 0 < levels <= _MOST_LEVELS or how.refer_scale <= 0:
        raise OpError(f"expected 1 to {_MOST_LEVELS} levels, and a positive 'refer_scale'")
    images, total = (1 if x is None else (x.dims or (DYNAMIC,))[0] for x in (counts, rois))
    return (
        [TensorMeta((DYNAMIC, 4), rois.dtype)] * levels,
        [TensorMeta((images,), dtypes.int32)] * levels,
        TensorMeta((total, 1), dtypes.int32),
    )


@composite("distribute_fpn_proposals")
def distribute_fpn_proposals(
    rois: Value, counts: Value | None, how: _Pyramid
) -> tuple[list[Value], list[Value], Value]:
    """A box of `refer_scale` pixels square is on `refer_level`, and each doubling adds a level."""
    require_shape("fpn_rois", rois, (DYNAMIC, 4))
    low, high = op.split_with_num(rois, 2, 1)
    width, height = op.unstack(high - low + int(how.pixel_offset), 1, 2)
    size = op.sqrt(select(op.all(high >= low, (1,)), width * height, 0))
    level = op.floor(op.log2(size / how.refer_scale + 1e-6) + how.refer_level)
    level = op.clip(select(op.isnan(level), how.min_level, level), how.min_level, how.max_level)
    members = [equals(level, each) for each in range(how.min_level, how.max_level + 1)]
    if counts is not None and counts.data is not None and rois.data is not None:
        checked_counts(counts.data, len(rois.data))
    images = positions(1 if counts is None else counts.extent(0))
    is_own = op.equal(op.unsqueeze(images, (1,)), image_of_each(rois, counts))
    order = [true_positions(is_member) for is_member in members]
    places = positions(rois.extent(0))
    restore = op.scatter_rows(places, op.concat(order, 0), places, "assign")
    return (
        [op.index_select(rois, chosen) for chosen in order],
        [op.sum(is_own & is_member, (1,), dtypes.int32) for is_member in members],
        op.unsqueeze(op.cast(restore, dtypes.int32), (1,)),
    )

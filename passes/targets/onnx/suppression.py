"""Non-maximum suppression."""

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.families.detection import BLOCK, Decay, Suppression
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib.network import at_most, equals, select, true_positions
from xdsl_pir.ops.lib.primitives import counted_loop, integer, padded, take
from xdsl_pir.ops.lib.sizes import as_tensor, converted, moved, positions
from xdsl_pir.ops.lowering import UnsupportedError, Values, loop
from xdsl_pir.ops.meta import DYNAMIC, TensorMeta
from xdsl_pir.ops.value import Value

from .primitives import node, nodes
from .whole_ops import Metas, Results, rule

_NEVER = -float("inf")
"""The score of a box that is out."""


def _among_best(scores: Value, most: int) -> Value:
    """Whether each is one of the `most` highest along the last axis. The first of equals wins."""
    count = op.reshape(op.minimum(integer(scores.extent(-1)), integer(most)), (1,))
    dims = (*scores.dims[:-1], DYNAMIC)
    metas = [TensorMeta(dims, scores.dtype), TensorMeta(dims, dtypes.int64)]
    _, best = nodes("TopK", (scores, count), metas, axis=-1)
    none, marks = op.full_like(scores, False, dtypes.bool_), op.full_like(best, True, dtypes.bool_)
    return node("ScatterElements", none.meta, none, best, marks, axis=-1)


@rule("nms")
def _nms(out: TensorMeta, boxes: Value, overlap: float) -> Value:
    if not 0 <= overlap <= 1:
        raise UnsupportedError(f"the threshold must be from 0 to 1, not {overlap}")
    count = boxes.extent(0)
    low, high = op.split_with_num(op.unsqueeze(converted(boxes, dtypes.float32), (0,)), 2, 2)
    high = op.where(op.any(high < low, (2,), True), low, high)
    ranks = op.unsqueeze(-op.cast(positions(count), dtypes.float32), (0, 1))
    limits = op.full((1,), count, dtypes.int64), op.full((1,), overlap, dtypes.float32)
    found = TensorMeta((DYNAMIC, 3), dtypes.int64)
    found = node("NonMaxSuppression", found, op.concat([low, high], 2), ranks, *limits)
    return take(found, integer(2), 1)


def _survivors(boxes: Value, ranked: Value, how: Suppression) -> Value:
    """Rows of image, class and box, with the best of each class first."""
    low, high = op.split_with_num(converted(boxes, dtypes.float32), 2, 2)
    # ONNX would turn an inverted box around, where Paddle gives it no area.
    high = op.where(op.any(high < low, (2,), True), low, high if how.normalized else high + 1)
    most = op.full((1,), boxes.extent(1) if how.keep_top_k < 0 else how.keep_top_k, dtypes.int64)
    limits = (op.full((1,), n, dtypes.float32) for n in (how.nms_threshold, _NEVER))
    found = TensorMeta((DYNAMIC, 3), dtypes.int64)
    return node("NonMaxSuppression", found, op.concat([low, high], 2), ranked, most, *limits)


def _survivors_in_turn(boxes: Value, ranked: Value, how: Suppression) -> Value:
    """As `_survivors`, with a threshold that falls after each one, which ONNX's op lacks."""
    images, classes, _ = ranked.extents()

    def add_class(trip: Value, found: Value) -> Values:
        image, label = trip // classes, trip % classes
        own, scores = take(boxes, image, 0), take(take(ranked, image, 0), label, 0)
        first = integer(found.extent(0))

        def add_best(found: Value, left: Value, worst: Value, limit: Value) -> tuple[Value, Values]:
            best = op.slice(left, (0,), (0,), (1,))
            found = op.concat([found, op.unsqueeze(op.stack([image, label, integer(best)]), (0,))])
            overlaps = _overlaps(take(own, best, 0), take(own, left, 0), how.normalized)
            worst = op.maximum(worst, op.reshape(overlaps, (-1,)))
            limit = op.where(limit > 0.5, limit * how.nms_eta, limit)
            stay = true_positions((worst <= limit) & ~op.equal(left, best))
            left, worst = take(left, stay, 0), take(worst, stay, 0)
            is_full = equals(found.extent(0) - first, how.keep_top_k)
            return (integer(left.extent(0)) > 0) & ~is_full, (found, left, worst, limit)

        left = true_positions(scores > _NEVER)
        left = take(left, _best(take(scores, left, 0), -1), 0)
        start = (
            found,
            left,
            op.full_like(left, 0, own.dtype),
            as_tensor(how.nms_threshold, own.dtype),
        )
        return loop(integer(left.extent(0)) > 0, start, add_best)[:1]

    return counted_loop(integer(images) * classes, add_class, op.full((0, 3), 0, dtypes.int64))[0]


def _detections(boxes: Value, scores: Value, how: Suppression) -> Value:
    """Rows of image, class and box. Scores are in that order, and boxes may be by class too."""
    if not 0 <= how.nms_threshold <= 1:
        raise UnsupportedError(f"nms_threshold must be from 0 to 1, not {how.nms_threshold}")
    images, classes, _ = scores.extents()
    is_wanted = op.unsqueeze(~equals(positions(classes), how.background_label), (1,))
    is_candidate = (scores > how.score_threshold) & is_wanted
    ranked = select(is_candidate, converted(scores, dtypes.float32), _NEVER)
    if how.nms_top_k >= 0:
        ranked = select(_among_best(ranked, how.nms_top_k), ranked, _NEVER)
    survivors = _survivors_in_turn if how.nms_eta < 1 and how.nms_threshold > 0.5 else _survivors
    if boxes.ndim == 3:
        found = survivors(boxes, ranked, how)
    else:  # Each class goes as an image of its own.
        found = survivors(
            op.flatten(boxes, 0, 1), op.unsqueeze(op.flatten(ranked, 0, 1), (1,)), how
        )
        pair, _, box = op.unstack(found, 1, 3)
        found = op.stack([pair // classes, pair % classes, box], 1)
    if how.keep_top_k < 0:
        return found
    is_own = op.equal(op.unsqueeze(positions(images), (1,)), take(found, integer(0), 1))
    is_best = _among_best(select(is_own, op.gather_nd(ranked, found), _NEVER), how.keep_top_k)
    return op.index_select(found, op.nonzero(op.any(is_own & is_best, (0,))))


def _detections_among_regions(
    boxes: Value, scores: Value, counts: Value, how: Suppression
) -> tuple[Value, Value, Value]:
    """The image, class and region of each, in that order. Images are padded to as many regions."""
    counts, total = op.unsqueeze(converted(counts, dtypes.int64), (1,)), scores.extent(0)
    slots = positions(op.max(op.pad(counts, (0, 1, 0, 0), 1)))
    regions = select(slots < counts, op.cumsum(counts, 0) - counts + slots, integer(total))
    boxes, scores = padded(boxes, (0, 0, 0), (1, 0, 0)), padded(scores, (0, 0), (1, 0), _NEVER)
    padded_boxes, padded_scores = (moved(take(x, regions, 0), 2, 1) for x in (boxes, scores))
    found = _detections(padded_boxes, padded_scores, how)
    image, label, slot = op.unstack(found, 1, 3)
    region = op.gather_nd(regions, op.stack([image, slot], 1))
    _, order = op.argsort((image * scores.extent(1) + label) * total + region)
    return take(image, order, 0), take(label, order, 0), take(region, order, 0)


@rule("multiclass_nms3")
def _multiclass_nms(
    out: Metas, boxes: Value, scores: Value, counts: Value, how: Suppression
) -> Results:
    if scores.ndim == 3:
        found, images = _detections(boxes, scores, how), scores.extent(0)
        image, label, box = op.unstack(found, 1, 3)
        place, score = image * scores.extent(2) + box, op.gather_nd(scores, found)
    else:
        image, label, region = _detections_among_regions(boxes, scores, counts, how)
        place, images = region * scores.extent(1) + label, counts.extent(0)
        score = take(op.flatten(scores, 0, 1), place, 0)
    columns = op.stack([converted(x, boxes.dtype) for x in (label, score)], 1)
    rows = op.concat([columns, take(op.flatten(boxes, 0, 1), place, 0)], 1)
    numbers = op.sum(op.equal(op.unsqueeze(positions(images), (1,)), image), (1,), dtypes.int32)
    return rows, op.unsqueeze(op.cast(place, dtypes.int32), (1,)), numbers


def _best(scores: Value, most: int) -> Value:
    """The positions of the `most` highest of a vector, in order. A negative `most` means all."""
    count = integer(scores.extent(0))
    return op.topk(scores, count if most < 0 else at_most(count, most))[1]


def _overlaps(a: Value, b: Value, normalized: bool) -> Value:
    """Intersection over union, of each box of `a` with each of `b`."""
    edge = 0 if normalized else 1

    def area(left: Value, top: Value, right: Value, bottom: Value) -> Value:
        width, height = right - left, bottom - top
        return select((width < 0) | (height < 0), 0, (width + edge) * (height + edge))

    own, other = op.unstack(op.unsqueeze(a, (1,)), 2, 4), op.unstack(b, 1, 4)
    shared = area(*map(op.maximum, own[:2], other[:2]), *map(op.minimum, own[2:], other[2:]))
    return select(shared > 0, shared / (area(*own) + area(*other) - shared), 0)


def _decays(boxes: Value, how: Decay) -> Value:
    """The factor of each box's score. The boxes stand best first, and go a block at a time."""

    def add_block(trip: Value, worst: Value, decays: Value) -> Values:
        start = trip * BLOCK
        better = op.slice(boxes, (0,), (0,), (start + BLOCK,))
        places = positions(better.extent(0))
        own, own_places = (op.slice(x, (0,), (start,), (start + BLOCK,)) for x in (better, places))
        is_better = places < op.unsqueeze(own_places, (1,))
        overlaps = select(is_better, _overlaps(own, better, how.normalized), 0)
        worst = op.concat([worst, op.max(overlaps, (1,))], 0)
        ratios = how.ratios(overlaps, worst, op.exp)
        return worst, op.concat([decays, op.min(select(ratios < 1, ratios, 1), (1,))], 0)

    none, blocks = op.full((0,), 0, boxes.dtype), (boxes.extent(0) + (BLOCK - 1)) // BLOCK
    return counted_loop(blocks, add_block, none, none)[1]


def _matrix_nms_of_image(boxes: Value, scores: Value, how: Decay) -> Values:
    """Scores, classes and positions. As in the kernel, the best so far rule out worse boxes."""

    def add_class(label: Value, *found: Value) -> Values:
        confidence = take(scores, label, 0)
        last = op.min(op.pad(found[0], (0, 1), float("inf")))
        is_full = equals(integer(found[0].extent(0)), how.keep_top_k) & (last >= 0)
        is_likely = (confidence > how.score_threshold) & (~is_full | (confidence > last))
        likely = true_positions(is_likely & ~equals(label, how.background_label))
        likely = take(likely, _best(take(confidence, likely, 0), how.nms_top_k), 0)
        decayed = take(confidence, likely, 0) * _decays(take(boxes, likely, 0), how)
        kept, added = (
            true_positions(decayed > how.post_threshold),
            (decayed, op.full_like(likely, label), likely),
        )
        merged = [op.concat([old, take(new, kept, 0)], 0) for old, new in zip(found, added)]
        return tuple(take(each, _best(merged[0], how.keep_top_k), 0) for each in merged)

    none = (op.full((0,), 0, dtype) for dtype in (scores.dtype, dtypes.int64, dtypes.int64))
    return counted_loop(scores.extent(0), add_class, *none)


@rule("matrix_nms")
def _matrix_nms(out: Metas, boxes: Value, scores: Value, how: Decay) -> Results:
    def add_image(image: Value, *found: Value) -> Values:
        own = take(boxes, image, 0)
        best, labels, chosen = _matrix_nms_of_image(own, take(scores, image, 0), how)
        columns = op.stack([op.cast(each, own.dtype) for each in (labels, best)], 1)
        added = (
            op.concat([columns, take(own, chosen, 0)], 1),
            op.cast(op.unsqueeze(chosen + image * boxes.extent(1), (1,)), dtypes.int32),
            op.full((1,), best.extent(0), dtypes.int32),
        )
        return tuple(op.concat([old, new], 0) for old, new in zip(found, added))

    none = (op.full((0, *each.shape[1:]), 0, each.dtype) for each in out)
    return counted_loop(scores.extent(0), add_image, *none)

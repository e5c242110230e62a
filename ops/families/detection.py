"""Post-processing for object detection."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from .. import dtypes
from ..dtypes import Array
from ..errors import OpError
from ..lib.checks import require_rank, sizes_agree
from ..lib.numbers import Tensor
from ..lib.regions import checked_counts
from ..meta import DYNAMIC, Shaped, TensorMeta
from ..registry import kernel, type_rule

BLOCK = 128
"""So many rows of the matrix of overlaps are in memory at once."""


class Suppression(NamedTuple):
    """The attributes of `multiclass_nms3`."""

    score_threshold: float
    nms_top_k: int
    keep_top_k: int
    nms_threshold: float
    normalized: bool
    nms_eta: float
    background_label: int


@type_rule("multiclass_nms3")
def nms_type(
    bboxes: Shaped, scores: Shaped, rois_num: Shaped | None, *_: object
) -> tuple[TensorMeta, ...]:
    """Scores are [image, class, box], or else [box, class], with `rois_num` boxes an image."""
    require_rank("scores", scores, 2, 3)
    expected = (scores.shape[0], scores.shape[-1], 4)
    if not sizes_agree(bboxes.shape, expected):
        raise OpError(f"'bboxes' must have shape {list(expected)}, not {list(bboxes.shape)}")
    by_image = scores if scores.ndim == 3 else rois_num
    if by_image is None or (scores.ndim == 2 and by_image.ndim != 1):
        raise OpError("scores of 2 dimensions need 'rois_num', the number of boxes in each image")
    return (
        TensorMeta((DYNAMIC, 6), bboxes.dtype),
        TensorMeta((DYNAMIC, 1), dtypes.int32),
        TensorMeta(by_image.shape[:1], dtypes.int32),
    )


def _images(bboxes: Array, scores: Array, rois_num: Any) -> Iterator[tuple[Array, Array, Array]]:
    """Each image's boxes, scores and flat positions, all by class and then by box."""
    positions = np.arange(bboxes.size // 4).reshape(bboxes.shape[:2])
    if scores.ndim == 3:
        for boxes, image, places in zip(bboxes, scores, positions):
            shared = np.broadcast_to(boxes, (*image.shape, 4))
            yield shared, image, np.broadcast_to(places, image.shape)
        return
    for end, count in zip(np.cumsum(checked_counts(rois_num, len(scores))), rois_num):
        rows = slice(end - count, end)
        yield bboxes[rows].swapaxes(0, 1), scores[rows].T, positions[rows].T


def _measured(boxes: Array, normalized: bool) -> Array:
    """Five rows: the boxes' left, top, right and bottom, and their areas."""
    edge = 0 if normalized else 1  # Pixel coordinates include both ends.
    low, high = boxes[:, :2], boxes[:, 2:]
    areas = np.where((high < low).any(1), 0, (high - low + edge).prod(1))
    return np.ascontiguousarray(np.vstack((boxes.T, areas)))


def _overlaps(a: Array, b: Array, normalized: bool) -> Array:
    """Intersection over union, of measured boxes that broadcast. NaN if neither has an area."""
    width, height = (np.minimum(a[i + 2], b[i + 2]) - np.maximum(a[i], b[i]) for i in (0, 1))
    edge = 0 if normalized else 1
    shared = np.where((width < 0) | (height < 0), 0, (width + edge) * (height + edge))
    return shared / (a[4] + b[4] - shared)


def _suppress(
    boxes: Array, labels: Array, threshold: float, normalized: bool, eta: float, most: int
) -> list[int]:
    """Which of `boxes`, best first, overlap no better survivor of their label too much.

    They go by blocks, so that a few array operations give all the overlaps that a block needs."""
    measured, kept = _measured(boxes, normalized), list[int]()
    thresholds = dict.fromkeys(np.unique(labels).tolist(), threshold)

    def overlaps_of(rows: Array, columns: Array) -> Array:
        found = _overlaps(measured[:, None, columns], measured[:, rows, None], normalized)
        return np.where(labels[rows, None] == labels[columns], found, 0)

    for start in range(0, len(boxes), BLOCK):
        # First against the survivors so far. What is left of the block then meets itself.
        block, rivals = np.arange(start, min(start + BLOCK, len(boxes))), np.array(kept, np.intp)
        rivals = rivals[np.isin(labels[rivals], labels[block])]
        worst = np.fmax.reduce(overlaps_of(rivals, block), 0, initial=0)
        block, worst = block[worst <= threshold], worst[worst <= threshold]
        overlaps = overlaps_of(block, block)
        for at, (box, label) in enumerate(zip(block.tolist(), labels[block].tolist())):
            if len(kept) == most:
                return kept
            if worst[at] <= thresholds[label]:
                kept.append(box)
                np.fmax(worst, overlaps[at], out=worst)
                if eta < 1 and thresholds[label] > 0.5:
                    thresholds[label] *= eta
    return kept


def _candidates(scores: Array, how: Suppression) -> tuple[Array, Array]:
    """The labels and the boxes of an image's scores that count. In a label, the best is first."""
    labels, boxes = np.divmod(np.flatnonzero(scores > how.score_threshold), scores.shape[1])
    counts = labels != how.background_label
    sizes = np.bincount(labels)
    for label in np.flatnonzero(sizes > how.nms_top_k) if how.nms_top_k >= 0 else ():
        own = slice(start := sizes[:label].sum(), start + sizes[label])
        counts[own][_best(scores[label, boxes[own]], -1)[how.nms_top_k :]] = False
    labels, boxes = labels[counts], boxes[counts]
    order = _best(scores[labels, boxes], -1)
    if how.keep_top_k < 0:  # All will be looked at, and the fewer labels in a block, the better.
        order = order[np.argsort(labels[order], kind="stable")]
    return labels[order], boxes[order]


@kernel("multiclass_nms3")
def multiclass_nms3(
    bboxes: Array, scores: Array, rois_num: Array | None, how: Suppression
) -> tuple[Array, Array, Array]:
    nms_type(bboxes, scores, rois_num)
    rows: list[Array] = [np.empty((0, 6))]
    indices: list[Array] = [np.empty(0)]
    counts = []
    for boxes, image, positions in _images(bboxes, scores, rois_num):
        labels, chosen = _candidates(image, how)
        limits = how.nms_threshold, how.normalized, how.nms_eta, how.keep_top_k
        order = np.array(_suppress(boxes[labels, chosen], labels, *limits), np.intp)
        order = order[np.lexsort((chosen[order] if scores.ndim == 2 else order, labels[order]))]
        at = labels[order], chosen[order]
        rows.append(np.column_stack((at[0], image[at], boxes[at])))
        indices.append(positions[at])
        counts.append(len(order))
    out, index = np.concatenate(rows).astype(bboxes.dtype), np.concatenate(indices).astype(np.int32)
    return out, index[:, None], np.array(counts, np.int32)


def _best(scores: Array, most: int) -> Array:
    """The positions of the `most` highest scores, in order. A negative `most` means all."""
    return np.argsort(-scores, kind="stable")[: None if most < 0 else most]


@type_rule("nms")
def plain_nms_type(x: Shaped, threshold: float) -> TensorMeta:
    if not sizes_agree(x.shape, (DYNAMIC, 4)):
        raise OpError(f"'x' must have shape [?, 4], not {list(x.shape)}")
    return TensorMeta((DYNAMIC,), dtypes.int64)


@kernel("nms")
def nms(x: Array, threshold: float) -> Array:
    plain_nms_type(x, threshold)
    kept = _suppress(x, np.zeros(len(x), np.intp), threshold, normalized=True, eta=1, most=-1)
    return np.array(kept, dtypes.int64)


class Decay(NamedTuple):
    """The attributes of `matrix_nms`."""

    score_threshold: float
    nms_top_k: int
    keep_top_k: int
    post_threshold: float
    use_gaussian: bool
    gaussian_sigma: float
    background_label: int
    normalized: bool

    def ratios(self, overlaps: Tensor, worst: Tensor, exp: Callable[..., Tensor]) -> Tensor:
        """What a better box leaves of a score: the more, the more it is overlapped itself."""
        if self.use_gaussian:
            return exp((worst * worst - overlaps * overlaps) * self.gaussian_sigma)
        return (1 - overlaps) / (1 - worst)


@type_rule("matrix_nms")
def matrix_nms_type(bboxes: Shaped, scores: Shaped, *_: object) -> tuple[TensorMeta, ...]:
    require_rank("scores", scores, 3)
    return nms_type(bboxes, scores, None)


def _decays(boxes: Array, how: Decay) -> Array:
    """The factor of each box's score. The boxes stand best first."""
    measured = _measured(boxes, how.normalized)
    worst, decays = np.zeros((2, len(boxes)), boxes.dtype)
    for start in range(0, len(boxes), BLOCK):
        rows, end = slice(start, start + BLOCK), start + BLOCK
        overlaps = _overlaps(measured[:, rows, None], measured[:, None, :end], how.normalized)
        overlaps = np.tril(np.fmax(overlaps, 0), start - 1)
        worst[rows] = overlaps.max(1)
        decays[rows] = np.fmin.reduce(how.ratios(overlaps, worst[:end], np.exp), 1, initial=1)
    return decays


@kernel("matrix_nms")
def matrix_nms(bboxes: Array, scores: Array, how: Decay) -> tuple[Array, Array, Array]:
    matrix_nms_type(bboxes, scores)
    rows, indices = [np.empty((0, 6), bboxes.dtype)], [np.empty(0, np.int32)]
    for image, (boxes, by_class) in enumerate(zip(bboxes, scores)):
        # The best so far. Scores only fall, so once there are enough, a worse box is of no account.
        best, labels, chosen = np.empty(0, scores.dtype), *np.empty((2, 0), np.intp)
        for label, confidence in enumerate(by_class):
            if label == how.background_label:
                continue
            is_full = 0 < len(best) == how.keep_top_k and best[-1] >= 0
            (likely,) = np.nonzero(
                confidence > max(how.score_threshold, best[-1] if is_full else -np.inf)
            )
            likely = likely[_best(confidence[likely], how.nms_top_k)]
            decayed = confidence[likely] * _decays(boxes[likely], how)
            is_kept = decayed > how.post_threshold
            best, chosen = np.append(best, decayed[is_kept]), np.append(chosen, likely[is_kept])
            labels = np.append(labels, np.full(is_kept.sum(), label))
            order = _best(best, how.keep_top_k)
            best, labels, chosen = best[order], labels[order], chosen[order]
        rows.append(np.column_stack((labels, best, boxes[chosen])).astype(bboxes.dtype))
        indices.append((chosen + image * len(boxes)).astype(np.int32))
    counts = np.array([len(each) for each in rows[1:]], np.int32)
    return np.concatenate(rows), np.concatenate(indices)[:, None], counts

"""Post-processing for object detection."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from .. import dtypes
from ..dtypes import Array
from ..errors import OpError
from ..lib.checks import require_rank, sizes_agree
from ..meta import DYNAMIC, Shaped, TensorMeta
from ..registry import kernel, type_rule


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
    if (rois_num < 0).any() or rois_num.sum() != len(scores):
        raise OpError(f"'rois_num' must add up to the {len(scores)} boxes: {rois_num.tolist()}")
    for end, count in zip(np.cumsum(rois_num), rois_num):
        rows = slice(end - count, end)
        yield bboxes[rows].swapaxes(0, 1), scores[rows].T, positions[rows].T


def _suppress(boxes: Array, threshold: float, normalized: bool, eta: float, most: int) -> list[int]:
    """Which of `boxes`, best first, overlap no better survivor by more than the threshold."""
    edge = 0 if normalized else 1  # Pixel coordinates include both ends.
    low, high = boxes[:, :2], boxes[:, 2:]
    areas = np.where((high < low).any(1), 0, (high - low + edge).prod(1))
    worst, kept, start = np.zeros_like(areas), [], 0
    while len(kept) != most and (allowed := worst[start:] <= threshold).any():
        best = start + int(allowed.argmax())
        kept.append(best)
        start = best + 1
        sides = np.minimum(high[start:], high[best]) - np.maximum(low[start:], low[best])
        shared = np.where((sides < 0).any(1), 0, (sides + edge).prod(1))
        np.fmax(worst[start:], shared / (areas[start:] + areas[best] - shared), out=worst[start:])
        if eta < 1 and threshold > 0.5:
            threshold *= eta
    return kept


@kernel("multiclass_nms3")
def multiclass_nms3(
    bboxes: Array, scores: Array, rois_num: Array | None, how: Suppression
) -> tuple[Array, Array, Array]:
    nms_type(bboxes, scores, rois_num)
    rows: list[Array] = [np.empty((0, 6))]
    indices: list[Array] = [np.empty(0)]
    counts = []
    for boxes, image, positions in _images(bboxes, scores, rois_num):
        found = []
        for label, confidence in enumerate(image):
            if label != how.background_label:
                (likely,) = np.nonzero(confidence > how.score_threshold)
                likely = likely[_best(confidence[likely], how.nms_top_k)]
                kept = _suppress(
                    boxes[label, likely],
                    how.nms_threshold,
                    how.normalized,
                    how.nms_eta,
                    how.keep_top_k,
                )
                found += [(label, box) for box in likely[kept]]
        labels, chosen = np.array(found, np.intp).reshape(-1, 2).T
        order = np.sort(_best(image[labels, chosen], how.keep_top_k))
        if scores.ndim == 2:
            order = order[np.lexsort((chosen[order], labels[order]))]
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
    return np.array(_suppress(x, threshold, normalized=True, eta=1, most=-1), dtypes.int64)

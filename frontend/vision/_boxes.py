"""Makes, decodes and selects boxes."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl_pir.ops.errors import OpError

from .. import _C_ops
from ..core.tensor import Tensor
from ..nn.functional._windows import per_axis
from ..tensor._arguments import Name, listed, tensor_of


def prior_box(
    input: Tensor,
    image: Tensor,
    min_sizes: float | Sequence[float],
    max_sizes: float | Sequence[float] | None = None,
    aspect_ratios: float | Sequence[float] = (1.0,),
    variance: Sequence[float] = (0.1, 0.1, 0.2, 0.2),
    flip: bool = False,
    clip: bool = False,
    steps: Sequence[float] = (0.0, 0.0),
    offset: float = 0.5,
    min_max_aspect_ratios_order: bool = False,
    name: Name = None,
) -> tuple[Tensor, Tensor]:
    """The anchors of SSD for each cell of `input`, as fractions of `image`, and their variances."""
    shapes = listed(min_sizes), listed(max_sizes), listed(aspect_ratios)
    step_w, step_h = per_axis(steps, 2)
    placing = step_w, step_h, offset, min_max_aspect_ratios_order
    return _C_ops.prior_box(input, image, *shapes, variance, flip, clip, *placing)


def box_coder(
    prior_box: Tensor,
    prior_box_var: Tensor | Sequence[float] | None,
    target_box: Tensor,
    code_type: str = "encode_center_size",
    box_normalized: bool = True,
    axis: int = 0,
    name: Name = None,
) -> Tensor:
    """Encodes boxes as offsets from anchors, or with "decode_center_size" decodes them."""
    own, common = prior_box_var, ()
    if not isinstance(own, Tensor):
        own, common = None, own or ()
    return _C_ops.box_coder(prior_box, own, target_box, code_type, box_normalized, axis, common)


def yolo_box(
    x: Tensor,
    img_size: Tensor,
    anchors: Sequence[int],
    class_num: int,
    conf_thresh: float,
    downsample_ratio: int,
    clip_bbox: bool = True,
    name: Name = None,
    scale_x_y: float = 1.0,
    iou_aware: bool = False,
    iou_aware_factor: float = 0.5,
) -> tuple[Tensor, Tensor]:
    """Decodes a YOLO head into boxes in pixels, and scores. Both are zero below `conf_thresh`."""
    decoding = downsample_ratio, clip_bbox, scale_x_y, iou_aware, iou_aware_factor
    return _C_ops.yolo_box(x, img_size, anchors, class_num, conf_thresh, *decoding)


def nms(
    boxes: Tensor,
    iou_threshold: float = 0.3,
    scores: Tensor | None = None,
    category_idxs: Tensor | None = None,
    categories: Sequence[int] | Tensor | None = None,
    top_k: int | None = None,
) -> Tensor:
    """The positions of the boxes that no better survivor overlaps by more than the threshold.

    The best come first, and without `scores` the earlier box is the better. With `category_idxs`,
    boxes compete only within a category, and only those of `categories` count.
    """
    boxes = boxes.detach()
    if category_idxs is not None:
        if categories is None or scores is None:
            raise OpError("nms: category_idxs needs scores and categories")
        # Each category moves to a region of its own. In float64, that rounds nothing.
        boxes = boxes.astype("float64")
        pitch = _C_ops.concat([abs(boxes).flatten(), tensor_of([1], boxes.dtype)]).max().ceil() * 4
        boxes = boxes + category_idxs.astype("float64").unsqueeze(1) * pitch
    if scores is None:
        return _C_ops.nms(boxes, iou_threshold)[:top_k]
    order = scores.argsort(descending=True)
    kept = order[_C_ops.nms(boxes[order], iou_threshold)]
    if category_idxs is not None:
        kept = kept[category_idxs[kept].isin(tensor_of(categories, category_idxs.dtype))]
    return kept[:top_k]


def matrix_nms(
    bboxes: Tensor,
    scores: Tensor,
    score_threshold: float,
    post_threshold: float,
    nms_top_k: int,
    keep_top_k: int,
    use_gaussian: bool = False,
    gaussian_sigma: float = 2.0,
    background_label: int = 0,
    normalized: bool = True,
    return_index: bool = False,
    return_rois_num: bool = True,
    name: Name = None,
) -> tuple[Tensor, Tensor | None, Tensor | None]:
    """Lowers each box's score by its overlap with better ones of its class, and keeps the best.

    Gives rows of a class, a score and a box; their number in each image; and their positions.
    """
    limits = score_threshold, nms_top_k, keep_top_k, post_threshold
    out, index, counts = _C_ops.matrix_nms(
        bboxes, scores, *limits, use_gaussian, gaussian_sigma, background_label, normalized
    )
    return out, counts if return_rois_num else None, index if return_index else None


def generate_proposals(
    scores: Tensor,
    bbox_deltas: Tensor,
    img_size: Tensor,
    anchors: Tensor,
    variances: Tensor,
    pre_nms_top_n: int = 6000,
    post_nms_top_n: int = 1000,
    nms_thresh: float = 0.5,
    min_size: float = 0.1,
    eta: float = 1.0,
    pixel_offset: bool = False,
    return_rois_num: bool = False,
    name: Name = None,
) -> tuple[Tensor, Tensor, Tensor | None]:
    """Decodes the best anchors of each image, and drops the small and the overlapping.

    Gives the boxes, their scores, and if asked their number in each image.
    """
    limits = pre_nms_top_n, post_nms_top_n, nms_thresh, min_size, eta, pixel_offset
    boxes, kept_scores, counts = _C_ops.generate_proposals(
        scores, bbox_deltas, img_size, anchors, variances, *limits
    )
    return boxes, kept_scores, counts if return_rois_num else None


def distribute_fpn_proposals(
    fpn_rois: Tensor,
    min_level: int,
    max_level: int,
    refer_level: int,
    refer_scale: int,
    pixel_offset: bool = False,
    rois_num: Tensor | None = None,
    name: Name = None,
) -> tuple[list[Tensor], Tensor, list[Tensor] | None]:
    """Sorts boxes into the levels of a feature pyramid, by their size.

    Gives each level's boxes, where each box went, and with `rois_num` each level's counts.
    """
    levels = min_level, max_level, refer_level, refer_scale
    boxes, counts, places = _C_ops.distribute_fpn_proposals(
        fpn_rois, rois_num, *levels, pixel_offset
    )
    return boxes, places, None if rois_num is None else counts

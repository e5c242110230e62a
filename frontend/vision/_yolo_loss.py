"""The loss of YOLOv3. Boxes are centers and sizes, as fractions of the image."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from xdsl_pir.ops.errors import OpError

from .. import _C_ops
from ..core.tensor import Tensor
from ..tensor._arguments import Name, converted, tensor_of
from ..tensor.creation import arange


def _overlap(center: Tensor, size: Tensor, other_center: Tensor, other_size: Tensor) -> Tensor:
    """Intersection over union. The last axes hold x and y."""
    far = (center + size / 2).minimum(other_center + other_size / 2)
    near = (center - size / 2).maximum(other_center - other_size / 2)
    shared = (far - near).clip(0).prod(-1)
    return shared / (size.prod(-1) + other_size.prod(-1) - shared)


def _surprise(logits: Tensor, truth: Tensor) -> Tensor:
    return _C_ops.sigmoid_cross_entropy_with_logits(logits, truth)


def yolo_loss(
    x: Tensor,
    gt_box: Tensor,
    gt_label: Tensor,
    anchors: Sequence[int],
    anchor_mask: Sequence[int],
    class_num: int,
    ignore_thresh: float,
    downsample_ratio: int,
    gt_score: Tensor | None = None,
    use_label_smooth: bool = True,
    name: Name = None,
    scale_x_y: float = 1.0,
) -> Tensor:
    """Each image's loss for one head of YOLOv3, which has the anchors in `anchor_mask`.

    A true box is learned by its cell, if the anchor of the most similar shape is of this head.
    Other predictions learn that they hold nothing, unless they overlap one by `ignore_thresh`.
    """
    _, channels, height, width = x.shape
    own = len(anchor_mask)
    if channels != own * (5 + class_num):
        raise OpError(f"yolo_loss: {x._meta} does not suit {own} anchors and {class_num} classes")
    # A prediction for each anchor, row and column.
    predicted = x.reshape([0, own, 5 + class_num, -1]).swapaxes(2, 3).flatten(1, 2)
    slots = np.arange(own * height * width)
    grid = tensor_of([width, height], x.dtype)
    shapes = tensor_of(np.reshape(anchors, (-1, 2)), x.dtype) / (grid * downsample_ratio)
    center, size = converted(gt_box.detach(), x.dtype).chunk(2, -1)
    is_real = (size >= 1e-6).all(-1)
    size = size.clip(1e-6)

    # Which prediction answers for each true box.
    origin = _C_ops.full_like(shapes, 0)
    anchor = _overlap(origin, size.unsqueeze(2), origin, shapes).argmax(-1)
    matches = (anchor.unsqueeze(-1) == tensor_of(list(anchor_mask))).astype("int64")
    is_learned = is_real & (matches.sum(-1) > 0)
    cell = (center * grid).floor().clip(0).minimum(grid - 1)
    column, row = cell.astype("int64").unbind(-1)
    slot = (matches.argmax(-1) * height + row) * width + column
    answers = predicted[arange(x.shape[0]).unsqueeze(1), slot]

    score = _C_ops.full_like(size[..., 0], 1) if gt_score is None else gt_score.detach()
    misplacement = _surprise(answers[..., :2], center * grid - cell)
    misplacement = misplacement + abs(answers[..., 2:4] - (size / shapes[anchor]).log())
    doubt = min(1 / class_num, 1 / 40) if use_label_smooth else 0.0
    is_class = (gt_label.unsqueeze(-1) == arange(class_num)).astype(x.dtype)
    confusion = _surprise(answers[..., 5:], is_class * (1 - 2 * doubt) + doubt)
    of_boxes = (misplacement.sum(-1) * (2 - size.prod(-1)) + confusion.sum(-1)) * score

    # Whether each prediction holds an object. Of several boxes in one slot, the last counts.
    corners = tensor_of(np.stack([slots % width, slots // width % height], 1), x.dtype)
    own_shapes = shapes[tensor_of(np.repeat(anchor_mask, height * width))]
    raw = predicted.detach().unsqueeze(2)
    offsets = (raw[..., :2].sigmoid() - 0.5) * scale_x_y + 0.5
    boxes = (corners.unsqueeze(1) + offsets) / grid, raw[..., 2:4].exp() * own_shapes.unsqueeze(1)
    is_close = _overlap(*boxes, center.unsqueeze(1), size.unsqueeze(1)) > ignore_thresh
    is_ignored = (is_close & is_real.unsqueeze(1)).any(-1)
    claims = (slot.unsqueeze(1) == tensor_of(slots).unsqueeze(1)) & is_learned.unsqueeze(1)
    last = (claims.astype("int64") * (arange(slot.shape[1]) + 1)).max(-1)
    presence = _C_ops.pad(score, [0, 0, 1, 0], 0.0).take_along_axis(last, 1)
    logits = predicted[..., 4]
    absent = -_C_ops.logsigmoid(-logits).masked_fill(is_ignored & (last == 0), 0)
    of_slots = _C_ops.where(presence > 1e-5, -_C_ops.logsigmoid(logits) * presence, absent)
    return of_boxes.masked_fill(~is_learned, 0).sum(1) + of_slots.sum(1)

"""Anchor boxes, and the decoding of detection heads. A box is left, top, right, bottom."""

import math
from collections.abc import Sequence

from ..dtypes import DType
from ..errors import OpError
from ..generated import api as op
from ..lib.checks import require_choice, require_rank, require_shape
from ..lib.network import at_least, select
from ..lib.sizes import as_tensor, converted, positions
from ..meta import DYNAMIC, Ints
from ..registry import composite
from ..value import Value


def _table(numbers: Sequence[float], shape: tuple[int, ...], dtype: DType) -> Value:
    return op.assign_value(shape, dtype, tuple(map(float, numbers)))


def _part(x: Value, axis: int, start: int, end: int) -> Value:
    return op.slice(x, (axis % x.ndim,), (start,), (end,))


def _across_and_down(x: Value, dtype: DType) -> Value:
    return op.stack([as_tensor(x.extent(axis), dtype) for axis in (3, 2)], 0)


def _cells(x: Value) -> Value:
    """The column and the row of each pixel of images: [row, column, 2]."""
    rows, columns = op.meshgrid([positions(x.extent(2)), positions(x.extent(3))])
    return converted(op.stack([columns, rows], 2), x.dtype)


# fmt: off
@composite("yolo_box")
def yolo_box(
    x: Value, img_size: Value, anchors: Ints, class_num: int, conf_thresh: float,
    downsample_ratio: int, clip_bbox: bool, scale_x_y: float, iou_aware: bool,
    iou_aware_factor: float,
) -> tuple[Value, Value]:
    # fmt: on
    count, fields = len(anchors) // 2, 5 + class_num
    if not anchors or len(anchors) % 2 or class_num < 1:
        raise OpError("expected a width and a height for each anchor, and at least one class")
    require_shape("x", x, (DYNAMIC, count * (fields + iou_aware), DYNAMIC, DYNAMIC))
    require_shape("img_size", img_size, (x.dims[0], 2))
    batch, _, height, width = x.extents()
    head = _part(x, 1, count, count * (fields + 1)) if iou_aware else x
    head = op.transpose(op.reshape(head, (batch, count, fields, height, width)), (0, 1, 3, 4, 2))
    confidence = op.sigmoid(_part(head, 4, 4, 5))
    if iou_aware:
        overlap = op.sigmoid(op.unsqueeze(_part(x, 1, 0, count), (4,)))
        confidence = op.pow(confidence, 1 - iou_aware_factor) * op.pow(overlap, iou_aware_factor)
    image = op.unsqueeze(op.flip(converted(img_size, x.dtype), (1,)), (1, 2, 3))
    cell = image / _across_and_down(x, x.dtype)
    centre = (_cells(x) + (op.sigmoid(_part(head, 4, 0, 2)) - 0.5) * scale_x_y + 0.5) * cell
    sides = op.exp(_part(head, 4, 2, 4)) * _table(anchors, (count, 1, 1, 2), x.dtype)
    half = sides * cell / (2 * downsample_ratio)
    low, high = centre - half, centre + half
    if clip_bbox:
        low, high = at_least(low, 0), op.minimum(high, image - 1)
    scores = op.sigmoid(_part(head, 4, 5, fields)) * confidence
    is_unlikely = confidence < conf_thresh
    boxes, scores = (select(is_unlikely, 0, y) for y in (op.concat([low, high], 4), scores))
    return op.flatten(boxes, 1, 3), op.flatten(scores, 1, 3)


def _prior_sides(
    min_sizes: Sequence[float], max_sizes: Sequence[float], ratios: list[float], large_first: bool
) -> list[float]:
    """The width and the height of each anchor."""
    sides: list[float] = []
    for index, size in enumerate(min_sizes):
        large = [math.sqrt(size * max_sizes[index])] * 2 if max_sizes else []
        oblong = [size * ratio**power for ratio in ratios for power in (0.5, -0.5)]
        sides += [size, size, *(large + oblong if large_first else oblong + large)]
    return sides


# fmt: off
@composite("prior_box")
def prior_box(
    input: Value, image: Value, min_sizes: Sequence[float], max_sizes: Sequence[float],
    aspect_ratios: Sequence[float], variances: Sequence[float], flip: bool, clip: bool,
    step_w: float, step_h: float, offset: float, min_max_aspect_ratios_order: bool,
) -> tuple[Value, Value]:
    # fmt: on
    require_rank("input", input, 4)
    require_rank("image", image, 4)
    if not min_sizes or len(max_sizes) not in (0, len(min_sizes)) or len(variances) != 4:
        raise OpError("expected 'min_sizes', as many 'max_sizes' or none, and 4 'variances'")
    if min(*min_sizes, *max_sizes, *aspect_ratios, 1) <= 0:
        raise OpError("sizes and aspect ratios must be positive")
    ratios, dtype = [1.0], input.dtype
    for ratio in aspect_ratios:
        if all(abs(ratio - seen) >= 1e-6 for seen in ratios):
            ratios += [ratio, 1 / ratio] if flip else [ratio]
    sides = _prior_sides(min_sizes, max_sizes, ratios[1:], min_max_aspect_ratios_order)
    half, whole = _table(sides, (len(sides) // 2, 2), dtype) / 2, _across_and_down(image, dtype)
    if step_w and step_h:
        step = _table((step_w, step_h), (2,), dtype)
    else:
        step = whole / _across_and_down(input, dtype)
    centre = op.unsqueeze((_cells(input) + offset) * step, (2,))
    boxes = op.concat([(centre - half) / whole, (centre + half) / whole], 3)
    spread = op.expand_as(_table(variances, (4,), dtype), boxes)
    return op.clip(boxes, 0, 1) if clip else boxes, spread


def _halves(boxes: Value) -> tuple[Value, Value]:
    return _part(boxes, -1, 0, 2), _part(boxes, -1, 2, 4)


# fmt: off
@composite("box_coder")
def box_coder(
    prior_box: Value, prior_box_var: Value | None, target_box: Value, code_type: str,
    box_normalized: bool, axis: int, variance: Sequence[float],
) -> Value:
    # fmt: on
    require_choice("code_type", code_type, ("encode_center_size", "decode_center_size"))
    require_shape("prior_box", prior_box, (DYNAMIC, 4))
    if len(variance) not in (0, 4) or axis not in (0, 1):
        raise OpError("'variance' must have 4 numbers or none, and 'axis' must be 0 or 1")
    encodes, edge = code_type == "encode_center_size", 0 if box_normalized else 1
    require_shape("target_box", target_box, (DYNAMIC, 4) if encodes else (DYNAMIC, DYNAMIC, 4))
    spread = _table(variance or (1, 1, 1, 1), (1, 4), prior_box.dtype)
    spread = spread if prior_box_var is None else prior_box_var
    if axis == 1 and not encodes:
        prior_box, spread = op.unsqueeze(prior_box, (1,)), op.unsqueeze(spread, (1,))
    low, high = _halves(prior_box)
    sides = high - low + edge
    centre = low + sides / 2
    if encodes:
        low, high = _halves(op.unsqueeze(target_box, (1,)))
        shift, growth = ((low + high) / 2 - centre) / sides, (high - low + edge) / sides
        return op.concat([shift, op.log(op.abs(growth))], 2) / spread
    shift, growth = _halves(target_box * spread)
    centre, half = centre + shift * sides, op.exp(growth) * sides / 2
    return op.concat([centre - half, centre + half - edge], 2)

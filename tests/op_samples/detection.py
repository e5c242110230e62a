"""Samples of the ops of detection models."""

import numpy as np
from op_harness import normal, sample, unit

A = np.array

BOXES = A([[0.0, 0, 2, 2], [0, 0, 2, 3], [1, 1, 4, 4]])
sample("nms", BOXES, threshold=0.5, expect=lambda x: A([0, 2]))

# On a plane, the mean over a cell is the value at its centre.
PLANE = (10.0 * np.arange(5)[:, None] + np.arange(5))[None, None]
sample(
    "roi_align",
    PLANE,
    A([[1.0, 0, 4, 4]]),
    pooled_height=2,
    expect=lambda *_: A([[[[12.5], [32.5]]]]),
)
PARTLY_OUTSIDE = A([[-4.0, 1, 3, 9], [1, 1, 1, 1], [0, 1, 5, 4]]), A([1, 2], np.int32)
GRID = {"pooled_height": 2, "pooled_width": 2, "spatial_scale": 0.7, "aligned": True}
sample("roi_align", normal(2, 2, 3, 4), *PARTLY_OUTSIDE, **GRID)
sample("roi_align_adjoint", normal(3, 2, 2, 2), normal(2, 2, 3, 4), *PARTLY_OUTSIDE, **GRID)

sample(
    "yolo_box",
    np.zeros((1, 6, 1, 2)),
    A([[16, 32]], np.int32),
    anchors=(4, 10),
    downsample_ratio=8,
    expect=lambda *_: (A([[[4, 0, 12, 15], [20, 0, 28, 15]]]), np.full((1, 2, 1), 0.25)),
)
sample(
    "yolo_box",
    normal(2, 16, 2, 2),
    A([[9, 7], [8, 8]]),
    anchors=(1, 2, 3, 4),
    class_num=2,
    conf_thresh=0.5,
    iou_aware=True,
)
sample(
    "prior_box",
    normal(1, 1, 1, 1),
    normal(1, 1, 10, 20),
    min_sizes=(2.0,),
    max_sizes=(8.0,),
    aspect_ratios=(4.0,),
    variances=(1.0, 1.0, 2.0, 2.0),
    flip=False,
    expect=lambda *_: A([[[[9, 4, 11, 6], [8, 4.5, 12, 5.5], [8, 3, 12, 7]]]]) / [20, 10, 20, 10],
)
OFFSETS = A([[[0.75, 0.75, np.log(1.5), np.log(1.5)]]])
sample("box_coder", BOXES[:1], None, BOXES[2:], expect=lambda *_: OFFSETS)
sample(
    "box_coder",
    BOXES[:1],
    np.full((1, 4), 0.5),
    2 * OFFSETS,
    code_type="decode_center_size",
    axis=1,
    expect=lambda *_: BOXES[None, 2:],
)

STEPS = {"strides": (1, 1), "paddings": (0, 0), "dilations": (1, 1), "im2col_step": 1}
sample(
    "deformable_conv",
    PLANE,
    np.full((1, 50, 1, 1), 0.25),
    np.eye(1, 25, 7).reshape(1, 1, 5, 5),
    deformable_groups=1,
    groups=1,
    **STEPS,
    expect=lambda *_: A([[[[14.75]]]]),
)
sample(
    "deformable_conv",
    normal(2, 4, 3, 2),
    normal(2, 8, 2, 2),
    normal(2, 2, 2, 1),
    unit(2, 4, 2, 2),
    deformable_groups=2,
    groups=2,
    **STEPS,
)

# The plane grows to the right and downward, so a cell's largest pixel is its last.
sample(
    "roi_pool",
    PLANE,
    A([[0.5, 0, 3, 2.5], [6, 0, 9, 0]]),
    pooled_height=2,
    pooled_width=2,
    expect=lambda *_: (
        A([[[[12, 13], [32, 33]]], [[[0, 0], [0, 0]]]]),
        A([[[[7, 8], [17, 18]]], [[[-1, -1], [-1, -1]]]]),
    ),
)
sample("roi_pool", normal(2, 2, 3, 4), *PARTLY_OUTSIDE, pooled_width=3, spatial_scale=0.7)

# The second box covers 2/3 of the first. The third covers 1/12 of the first and 2/13 of the second.
CONFIDENCE = A([[[0.9, 0.9, 0.9], [0.9, 0.6, 0.3]], [[0.9, 0.9, 0.9], [0, 0, 0.5]]])
sample(
    "matrix_nms",
    np.stack([BOXES, BOXES]),
    CONFIDENCE,
    score_threshold=0.1,
    nms_top_k=-1,
    keep_top_k=2,
    expect=lambda *_: (
        A([[1, 0.9, *BOXES[0]], [1, 0.3 * 11 / 12, *BOXES[2]], [1, 0.5, *BOXES[2]]]),
        A([[0], [2], [5]]),
        A([2, 1]),
    ),
)
sample(
    "matrix_nms",
    BOXES[None],
    CONFIDENCE[:1, 1:],
    score_threshold=0.1,
    nms_top_k=2,
    keep_top_k=-1,
    use_gaussian=True,
    background_label=-1,
    normalized=False,
    expect=lambda *_: A([[0, 0.9, *BOXES[0]], [0, 0.6 * np.exp(-2 * 0.75**2), *BOXES[1]]]),
)

# In the first image the last anchor moves right by its width. The second has no room for a box.
DELTAS = np.zeros((2, 4, 1, 3))
DELTAS[0, 0, 0, 2] = 2
ANCHORED = (
    A([[[[0.2, 0.7, 0.5]]]] * 2),
    DELTAS,
    A([[9.0, 6], [0.5, 0.5]]),
    BOXES,
    np.full((3, 4), 0.5),
)
LIMITS = {"post_nms_top_n": 5, "min_size": 0.0, "eta": 1.0, "pixel_offset": False}
sample(
    "generate_proposals",
    *ANCHORED,
    pre_nms_top_n=6,
    nms_thresh=0.5,
    **LIMITS,
    expect=lambda *_: (A([BOXES[1], [4, 1, 6, 4], [0] * 4]), A([[0.7], [0.5], [0]]), A([2, 1])),
)
sample("generate_proposals", *ANCHORED, pre_nms_top_n=2, nms_thresh=0.0, **LIMITS)

PYRAMID = {"min_level": 2, "max_level": 4, "refer_level": 3, "refer_scale": 3}
sample(
    "distribute_fpn_proposals",
    BOXES[::-1],
    A([2, 1], np.int32),
    pixel_offset=False,
    **PYRAMID,
    expect=lambda *_: (
        [BOXES[1::-1], BOXES[2:], BOXES[:0]],
        [A([1, 1]), A([1, 0]), A([0, 0])],
        A([[2], [0], [1]]),
    ),
)
sample("distribute_fpn_proposals", BOXES, pixel_offset=True, **PYRAMID)

OVERLAPPING = {"score_threshold": 0.2, "nms_top_k": 4, "keep_top_k": 3, "nms_threshold": 0.6}
sample("multiclass_nms3", np.sort(unit(7, 3, 4)), unit(7, 3), A([5, 0, 2], np.int32), **OVERLAPPING)
# The threshold halves after the first box, so the third goes, though it overlaps it by 0.44 only.
sample(
    "multiclass_nms3",
    A([[[0.0, 0, 3, 3], [5, 5, 6, 6], [0, 0, 2, 2]]]),
    A([[[0.9, 0.8, 0.7]]]),
    nms_eta=0.5,
    background_label=-1,
    **OVERLAPPING,
    expect=lambda *_: A([[0, 0.9, 0, 0, 3, 3], [0, 0.8, 5, 5, 6, 6]]),
)

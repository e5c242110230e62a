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

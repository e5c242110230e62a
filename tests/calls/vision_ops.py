"""`vision.ops`."""

import tempfile
from pathlib import Path

import numpy as np

from calls import calls, layers, normal, paddle, uniform

X, SMALL = normal(2, 4, 3, 4), normal(1, 2, 2, 3)
ROIS = np.array([[0.2, 0.4, 2.7, 1.8], [1.1, 0.3, 3.3, 2.2], [1.6, 1.2, 6.2, 3.1]])
COUNTS = np.array([1, 2], "int32")
OFFSET, MASK, FILTERS = normal(1, 8, 1, 2) / 2, uniform(1, 4, 1, 2), normal(1, 2, 2, 2)
BOXES = np.float32([[0, 0, 4, 4], [1, 0, 5, 4], [0, 1, 4, 4], [6, 6, 8, 9], [6, 5, 8, 9]])
SCORES, KINDS = np.float32([0.3, 0.9, 0.5, 0.6, 0.7]), np.array([0, 1, 0, 2, 1])
HEAD, SIZE = normal(1, 14, 2, 2), np.array([[64, 48]], "int32")
TRUTH = np.array([[[0.3, 0.2, 0.3, 0.4], [0.7, 0.6, 0.6, 0.5], [0.2, 0.7, 0.1, 0.1], [0, 0, 0, 0]]])
LABELS, TRUST = np.array([[1, 0, 1, 0]], "int32"), uniform(1, 4)
DELTAS = normal(1, 4, 2, 2, dtype="float32") / 4
fixed = paddle.to_tensor
"""For an input that gets no gradient."""

calls(
    lambda x, counts: paddle.vision.ops.roi_align(x[:, :1], fixed(ROIS * 2), counts, 2, 0.75, 2),
    lambda x, counts: paddle.vision.ops.RoIAlign(1)(x[:, :1], fixed(ROIS), counts, False),
    lambda x, counts: paddle.vision.ops.roi_pool(x[:, :1], fixed(ROIS), counts, (1, 2)),
    lambda x, counts: paddle.vision.ops.RoIPool(2, 0.5)(x[:, :1], fixed(ROIS), counts),
    lambda x, counts: paddle.vision.ops.psroi_pool(x, fixed(ROIS), counts, (1, 2)),
    lambda x, counts: paddle.vision.ops.PSRoIPool((2, 1), 0.5)(x, fixed(ROIS), counts),
    lambda small, offset, filters: paddle.vision.ops.deform_conv2d(small, offset, filters),
    tolerance=1e-6,
)

layers(
    lambda small, offset, mask: paddle.vision.ops.DeformConv2D(2, 1, 2),
    lambda small: paddle.vision.ops.ConvNormActivation(2, 1),
    tolerance=1e-6,
)


@calls(tolerance=1e-6)
def yolo_loss(head, labels):
    anchors, truth = [4, 5, 20, 24, 36, 30], fixed(TRUTH)
    return [
        paddle.vision.ops.yolo_loss(head, truth, labels, anchors, [1, 2], 2, 0.7, 32),
        paddle.vision.ops.yolo_loss(
            head, truth, labels, anchors, [0, 1], 2, 0.1, 32, fixed(TRUST), False, None, 1.25
        ),
    ]


calls(
    lambda boxes: paddle.vision.ops.nms(boxes, 0.5),
    lambda boxes, scores: paddle.vision.ops.nms(boxes, 0.5, scores),
    lambda boxes, scores, kinds: paddle.vision.ops.nms(boxes, 0.5, scores, kinds, [0, 1]),
    lambda boxes, scores, kinds: paddle.vision.ops.nms(boxes, 0.5, scores, kinds, [0, 1, 2], 3),
    lambda head, size: paddle.vision.ops.yolo_box(head, size, [4, 5, 20, 24], 2, 0.3, 32),
    lambda deltas, x: paddle.vision.ops.prior_box(deltas, x.astype("float32"), 1.0, [2.0], [2.0]),
    lambda boxes: paddle.vision.ops.box_coder(boxes[:2], [0.1, 0.1, 0.2, 0.2], boxes[2:]),
    lambda boxes: paddle.vision.ops.box_coder(boxes, boxes / 9, boxes[None], "decode_center_size"),
    lambda boxes, counts: paddle.vision.ops.distribute_fpn_proposals(
        boxes[2:], 1, 2, 2, 3, rois_num=counts
    ),
    gradient=False,
    tolerance=1e-5,
)


@calls(gradient=False)
def matrix_nms(boxes, scores):
    by_class = paddle.stack([scores, 1 - scores])[None]
    return paddle.vision.ops.matrix_nms(boxes[None], by_class, 0.2, 0.15, 4, 5, return_index=True)


@calls(gradient=False)
def proposals(boxes, scores, deltas, size):
    anchors, scores = boxes[:4].reshape([2, 2, 1, 4]), scores[:4].reshape([1, 1, 2, 2])
    return paddle.vision.ops.generate_proposals(
        scores, deltas, size.astype("float32"), anchors, anchors * 0 + 1, return_rois_num=True
    )


@calls(compiled=False)
def read_file():
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "bytes")).write_bytes(b"\x00a\xff")
        return paddle.vision.ops.read_file(str(path))

"""Samples of the packed layers."""

import numpy as np
from op_harness import normal, sample

from xdsl_pir.ops.lib.winograd import filter_transform

SLIDING = {"strides": (1, 2), "paddings": (1, 0, 0, 1), "dilations": (1, 1), "same": False}
POOLING = {"window": (2, 2), "strides": (1, 2), "paddings": (1, 0, 0, 1), "placement": "floor"}

sample("packed_matmul", normal(2, 3), normal(2, 3, 2), normal(3))
for x, groups, planar in ((normal(1, 2, 3, 2), 2, False), (normal(1, 1, 2, 3), 1, True)):
    weights = normal(2, 2, 2, 1, 2), normal(4 - groups)
    sample("packed_convolution", x, *weights, groups=groups, planar=planar, **SLIDING)
PANELS = normal(1, 3, 3, 1, 2)
POINTS = filter_transform() @ PANELS.reshape(1, 9, 2)
sample("winograd_convolution", normal(1, 2, 3, 1), PANELS, normal(2), POINTS, paddings=(1, 1, 0, 1))
for mirrored in (False, True):
    operands = normal(1, 2, 3, 2), normal(2, 2, 3, 3)
    sample(
        "unpacked_winograd",
        *operands,
        stride=1 + mirrored,
        paddings=(1, 1, 0, 1),
        mirrored=mirrored,
    )
operands = normal(1, 2, 3, 1), normal(1, 2, 2, 2)
sample("winograd_filter_adjoint", *operands, stride=1, paddings=(1, 1, 0, 1))
sample("winograd_input_adjoint", normal(1, 1, 2, 2), normal(2, 1, 3, 3), size=(2, 3))
for x, groups, planar in ((normal(1, 2, 3, 2), 2, False), (normal(1, 1, 2, 3), 1, True)):
    how = {"size": (2, 2), "groups": groups, "planar": planar, **SLIDING}
    sample("filter_adjoint_channels_last", x, normal(1, 2, 2, 2), **how)
sample("unpool_channels_last", normal(1, 2, 3, 2), normal(1, 2, 2, 2), **POOLING)
BYTES = np.arange(0, 240, 10, dtype=np.uint8).reshape(1, 2, 3, 4)
LEVELS, SUMS = np.arange(-64, 64, 4, dtype=np.int8), np.array([5, -7], np.int32)
sample("byte_matmul", BYTES, LEVELS[::4].reshape(1, 1, 2, 4), SUMS)
sample("byte_convolution", BYTES, LEVELS.reshape(1, 2, 2, 1, 2, 4), SUMS, groups=1, **SLIDING)
sample("depthwise_channels_last", normal(1, 2, 3, 2), normal(2, 2, 2), normal(2), **SLIDING)
for is_max in (False, True):
    sample("pool_channels_last", normal(1, 2, 3, 2), is_max=is_max, exclusive=True, **POOLING)
sample("sum_of_pixels", normal(2, 2, 3, 2))

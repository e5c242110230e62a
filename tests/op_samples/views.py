import numpy as np
from op_harness import normal, sample

sample(
    "as_strided",
    normal(2, 4),
    dims=(2, 3),
    stride=(1, 2),
    expect=lambda x: x.ravel()[[[0, 2, 4], [1, 3, 5]]],
)
sample(
    "tensor_unfold",
    normal(5, 2),
    axis=0,
    size=3,
    step=2,
    expect=lambda x: np.stack([x[:3].T, x[2:].T]),
)
sample(
    "view_dtype",
    np.float32([[1, -2]]),
    dtype=np.dtype("int16"),
    expect=lambda x: np.int16([[0, 0x3F80, 0, -0x4000]]),
)

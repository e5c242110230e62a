"""Samples of the neural-network, random and optimizer ops."""

import numpy as np
from op_harness import normal, positive, sample, unit

KEY = np.array(7)
LABELS = np.array([[2], [0], [1]])

UNARY = (
    "relu relu6 leaky_relu thresholded_relu elu selu celu sigmoid logsigmoid silu swish gelu "
    "softplus mish softsign stanh hardtanh hardsigmoid hardswish hardshrink softshrink tanh_shrink "
    "softmax log_softmax"
)
for name in UNARY.split():
    sample(name, normal(2, 4) * 3)
    sample(name, normal())
    sample(name, normal(0, 3))
# A default of 0 or 1 would hide a rule that misplaces its attribute.
SPREAD = np.array([-2.1, -0.6, 0.3, 1.7, 2.9])
sample("thresholded_relu", SPREAD, threshold=0.5, value=-0.25)
sample("elu", SPREAD, alpha=0.6)
sample("celu", SPREAD, alpha=0.6)
sample("hardtanh", SPREAD, t_min=-1.0, t_max=2.0)
sample("gelu", normal(5), approximate=True)
sample("softplus", normal(5), beta=3.0, threshold=2.0)
sample("softmax", normal(3, 2), axis=0)
sample("prelu", normal(2, 3), normal(1))
sample("prelu", normal(2, 3, 2), normal(3), mode="channel")
sample("prelu", normal(2, 3, 2), normal(1, 3, 2), mode="element")

sample(
    "conv2d",
    normal(2, 4, 4, 3),
    normal(2, 2, 2, 2),
    paddings=(0, 1, 1, 0),
    dilations=(2, 1),
    groups=2,
)
sample(
    "conv2d",
    normal(1, 4, 3, 2),
    normal(3, 2, 3, 2),
    strides=(2, 2),
    padding_algorithm="SAME",
    data_format="NHWC",
)
sample("conv2d", normal(0, 2, 3, 3), normal(3, 2, 2, 2))
sample("depthwise_conv2d", normal(1, 2, 3, 3), normal(4, 1, 2, 2), groups=2)
sample("conv3d", normal(1, 2, 3, 2, 3), normal(2, 2, 2, 1, 2))
sample(
    "conv2d_transpose",
    normal(2, 2, 2, 2),
    normal(2, 3, 2, 3),
    strides=(2, 2),
    paddings=(0, 1),
    output_padding=(1, 0),
)
sample(
    "conv2d_transpose",
    normal(1, 2, 3, 2),
    normal(2, 1, 3, 3),
    strides=(2, 2),
    padding_algorithm="SAME",
    data_format="NHWC",
)
sample(
    "depthwise_conv2d_transpose",
    normal(1, 2, 2, 2),
    normal(2, 1, 2, 2),
    strides=(2, 2),
    output_size=(5, 4),
    groups=2,
)
sample("conv3d_transpose", normal(1, 2, 2, 1, 2), normal(2, 1, 2, 2, 2))
SLIDING = {"strides": (2,), "paddings": (1, 0), "dilations": (1,), "groups": 2, "same": False}
sample("convolution", normal(2, 4, 6), normal(2, 2, 3), **SLIDING)
sample("convolution_input_adjoint", normal(2, 2, 3), normal(2, 2, 3), size=(6,), **SLIDING)
sample("convolution_filter_adjoint", normal(2, 4, 6), normal(2, 2, 3), size=(3,), **SLIDING)

for kind in ("max", "avg"):
    sample(
        "pool2d",
        normal(1, 2, 4, 3),
        kernel_size=(3, 2),
        strides=(2, 2),
        paddings=(1, 0),
        ceil_mode=True,
        pooling_type=kind,
    )
    sample(
        "pool2d",
        normal(1, 5, 2, 2),
        kernel_size=(3, 3),
        adaptive=True,
        data_format="NHWC",
        pooling_type=kind,
    )
    sample("pool2d", normal(2, 1, 2, 3), kernel_size=(1, 1), global_pooling=True, pooling_type=kind)
    sample("pool2d", normal(0, 1, 2, 3), kernel_size=(2, 2), pooling_type=kind)
    sample(
        "pool3d",
        normal(1, 1, 3, 2, 3),
        kernel_size=(2, 2, 2),
        padding_algorithm="SAME",
        pooling_type=kind,
    )
sample("max_pool2d_with_index", normal(1, 2, 3, 3), kernel_size=(2, 2))
sample("max_pool3d_with_index", normal(1, 1, 3, 2, 3), kernel_size=(2, 1, 2), adaptive=True)
POOLING = {"window": (3,), "strides": (2,), "paddings": (1, 0), "placement": "ceil"}
sample("max_pool", normal(1, 2, 5), **POOLING)
sample("max_pool_index", normal(1, 2, 5), **POOLING)
sample("average_pool", normal(1, 2, 5), exclusive=False, **POOLING)
sample("average_pool_adjoint", normal(1, 2, 3), size=(5,), exclusive=True, **POOLING)

for is_test in (False, True):
    sample(
        "batch_norm", normal(3, 2, 2), normal(2), positive(2), normal(2), normal(2), is_test=is_test
    )
sample("batch_norm", normal(2, 2, 3), normal(3), positive(3), data_format="NHWC")
sample("layer_norm", normal(2, 2, 3), normal(6), normal(6))
sample("layer_norm", normal(2, 2, 3), begin_norm_axis=2)
sample("layer_norm", normal(4), normal(4), normal(4), begin_norm_axis=0)
sample("layer_norm", normal(0, 3), normal(3), normal(3))
sample("group_norm", normal(2, 4, 2), normal(4), normal(4), groups=2)
sample("group_norm", normal(1, 2, 2, 4), groups=2, data_format="NHWC")
sample("instance_norm", normal(2, 2, 3), normal(2), normal(2))

for name in ("nearest_interp", "bilinear_interp", "bicubic_interp"):
    sample(name, normal(1, 2, 2, 3), out_h=3, out_w=2)
    sample(name, normal(1, 2, 3, 1), scale=(1.5, 1.2), align_corners=False, data_format="NHWC")
sample("nearest_interp", normal(1, 1, 2, 2), None, [np.array([3], "int32"), np.array(4, "int32")])
sample("bilinear_interp", normal(1, 1, 2, 2), np.array([3, 1], "int32"))
sample("linear_interp", normal(1, 2, 3), out_w=5, align_corners=False, align_mode=0)
sample("trilinear_interp", normal(1, 1, 2, 2, 2), out_d=3, out_h=1, out_w=3)
for name in ("resample", "resample_adjoint"):
    sample(name, normal(3, 2), axis=0, length=2, scale=0.0, method="nearest", alignment="origin")
    sample(name, normal(2, 3), axis=1, length=5, scale=0.0, method="cubic", alignment="centers")
for padding_mode in ("zeros", "border", "reflection"):
    sample(
        "grid_sample",
        normal(2, 2, 2, 3),
        normal(2, 1, 3, 2),
        padding_mode=padding_mode,
        align_corners=False,
    )
sample("grid_sample", normal(1, 1, 2, 2, 2), normal(1, 1, 2, 1, 3), mode="nearest")
sample("affine_grid", normal(2, 2, 3), output_shape=(2, 1, 2, 3))

sample("pad", normal(2, 3), paddings=(1, 0, -1, 2), pad_value=0.5)
sample("pad", np.array([1.5, -2.0]), paddings=(1, 2), expect=lambda x: np.pad(x, (1, 2)))
for mode in ("constant", "reflect", "replicate", "circular"):
    sample("pad3d", normal(1, 1, 2, 2, 3), paddings=(2, 1, 0, 1, 1, 0), mode=mode)
WINDOWS = {"kernel_sizes": (2, 2), "strides": (1, 2), "paddings": (0, 1, 0, 0), "dilations": (1, 1)}
sample("unfold", normal(1, 2, 3, 3), **WINDOWS)
sample("fold", normal(1, 4, 4), output_sizes=(3, 3), **WINDOWS)
sample("pixel_shuffle", normal(1, 4, 2, 1), upscale_factor=2)
sample("pixel_unshuffle", normal(1, 2, 4, 1), downscale_factor=2, data_format="NHWC")
sample("channel_shuffle", normal(1, 6, 1, 2), groups=2)

sample("checked_index", LABELS.astype("int32"), limit=3, what="label")
sample("embedding", np.array([[0, 2], [2, 1]]), normal(3, 2), padding_idx=1)
sample("embedding", np.array(1), normal(3, 2))
sample("one_hot", LABELS, num_classes=4)
for use_softmax in (True, False):
    sample(
        "cross_entropy_with_softmax", unit(3, 4), LABELS, ignore_index=0, use_softmax=use_softmax
    )
    sample(
        "cross_entropy_with_softmax",
        unit(3, 2),
        unit(3, 2),
        soft_label=True,
        axis=0,
        use_softmax=use_softmax,
    )
sample("nll_loss", normal(3, 4), LABELS[:, 0], positive(4), ignore_index=0)
sample("nll_loss", normal(3, 4, 1), LABELS, reduction="none")
sample("bce_loss", unit(4), unit(4))
sample("log_loss", unit(4, 1), unit(4, 1))
sample("sigmoid_cross_entropy_with_logits", normal(4), unit(4), positive(4), normalize=True)
sample("huber_loss", normal(6), normal(6), delta=0.7)
sample("kldiv_loss", normal(2, 3), unit(2, 3), reduction="batchmean")
sample("kldiv_loss", normal(2, 3), normal(2, 3), reduction="none", log_target=True)
sample("label_smooth", unit(2, 3), epsilon=0.1)
sample("label_smooth", unit(2, 3), unit(1, 3), epsilon=0.1)

SIZES = {"input_size": 2, "hidden_size": 2}
for mode, gates, states in (("LSTM", 4, 2), ("GRU", 3, 1)):
    weights = [normal(2 * gates, *columns) for columns in [(2,)] * 4 + [()] * 4]
    initial = [normal(2, 2, 2) for _ in range(states)]
    sample(
        "rnn",
        normal(2, 2, 2),
        initial,
        weights,
        np.array([2, 1]),
        mode=mode,
        is_bidirec=True,
        **SIZES,
    )
sample(
    "rnn",
    normal(2, 2, 2),
    [normal(2, 2, 2)],
    [normal(2, 2) for _ in range(4)],
    None,
    None,
    KEY,
    num_layers=2,
    dropout_prob=0.4,
    **SIZES,
)
sample(
    "multiclass_nms3",
    np.sort(unit(2, 5, 4)),
    unit(2, 3, 5),
    score_threshold=0.2,
    nms_top_k=4,
    keep_top_k=3,
)

sample("random_advance", KEY)
for name in ("uniform", "gaussian", "truncated_gaussian_random"):
    sample(name, KEY, shape=(2, 3))
    sample(name, KEY, shape=())
sample("randint", KEY, low=0, high=5, shape=(3,))
sample("randperm", KEY, n=4)
sample("bernoulli", unit(2, 3), KEY)
sample("multinomial", unit(2, 3), KEY, num_samples=2)
for mode in ("upscale_in_train", "downgrade_in_infer"):
    sample("dropout", normal(2, 4), None, KEY, p=0.3, mode=mode)
    sample("dropout", normal(2, 4), p=0.3, mode=mode, is_test=True)

sample("sgd", normal(3), unit(1), normal(3))
sample(
    "momentum", normal(3), normal(3), normal(3), unit(), mu=0.9, regularization_method="l2_decay"
)
for name in ("adam", "adamw"):
    sample(
        name,
        normal(3),
        normal(3),
        unit(1),
        normal(3),
        unit(3),
        unit(3),
        unit(1),
        unit(1),
        amsgrad=True,
    )
sample(
    "adagrad",
    normal(3),
    normal(3),
    unit(3),
    unit(1),
    epsilon=0.0,
    expect=lambda p, g, m, rate, _: (p - rate * g / np.sqrt(m + g * g), m + g * g),
)
sample(
    "adadelta",
    normal(3),
    normal(3),
    unit(3),
    unit(3),
    unit(1),
    rho=0.5,
    epsilon=0.0,
    expect=lambda p, g, a, b, rate, _: p - rate * g * np.sqrt(2 * b / (a + g * g)),
)
sample(
    "adamax",
    normal(3),
    normal(3),
    unit(1),
    normal(3),
    unit(3),
    unit(1),
    beta1=0.5,
    beta2=0.5,
    epsilon=0.0,
    expect=lambda p, g, rate, m, n, power, _: (
        p - rate / (1 - power) * (m + g) / np.maximum(2 * abs(g), n)
    ),
)
sample(
    "rmsprop",
    normal(3),
    1 + unit(3),
    normal(3),
    normal(3),
    unit(1),
    unit(3),
    epsilon=0.0,
    decay=0.5,
    momentum=0.25,
    centered=True,
    expect=lambda p, s, g, v, rate, m, _: (
        p - v / 4 - rate * g / np.sqrt((s + g * g) / 2 - (m + g) ** 2 / 4)
    ),
)
# The direction is (1, 1) + weights = (4, 3), which the trust ratio scales to the weights' length.
sample(
    "lamb",
    np.array([3.0, 2]),
    np.ones(2),
    np.ones(1),
    np.zeros(2),
    np.zeros(2),
    np.full(1, 0.9),
    np.full(1, 0.999),
    weight_decay=1.0,
    epsilon=0.0,
    expect=lambda p, *_: p - np.array([4, 3]) * np.sqrt(13) / 5,
)
sample("clip_by_norm", np.array([3.0, 4]), max_norm=1.0, expect=lambda x: x / 5)
sample("clip_by_norm", np.zeros(2), max_norm=1.0, expect=lambda x: x)

sample(
    "bilinear",
    normal(2, 3),
    normal(2, 2),
    normal(4, 3, 2),
    normal(1, 4),
    expect=lambda x, y, w, b: np.einsum("ni,kij,nj->nk", x, w, y) + b,
)
sample("swiglu", normal(2, 2), normal(2, 2), expect=lambda x, y: x * y / (1 + np.exp(-x)))
sample("swiglu", normal(4))
sample(
    "temporal_shift",
    np.arange(8.0).reshape(2, 4, 1, 1),
    seg_num=2,
    expect=lambda x: np.reshape([0, 5, 2, 3, 0, 0, 6, 7], x.shape),
)
sample(
    "sequence_mask",
    np.array([2, 0]),
    max_len=3,
    out_dtype=np.dtype("int64"),
    expect=lambda x: np.array([[1, 1, 0], [0, 0, 0]]),
)
sample(
    "sequence_mask",
    np.array([1, 2]),
    max_len=-1,
    out_dtype=np.dtype("bool"),
    expect=lambda x: np.tri(2),
)
sample("is_empty", normal(2, 0), expect=lambda x: np.True_)

sample(
    "unpool",
    np.array([[[[5.0, 7]]]]),
    np.array([[[[5, 2]]]], np.int32),
    ksize=(2, 2),
    strides=(2, 2),
    padding=(0, 0),
    output_size=(2, 4),
    data_format="NCHW",
    expect=lambda *_: np.array([[[[0, 0, 7, 0], [0, 5, 0, 0]]]]),
)
sample(
    "unpool3d",
    np.array([5.0, 7]).reshape(1, 2, 1, 1, 1),
    np.array([1, 0]).reshape(1, 2, 1, 1, 1),
    ksize=(2, 1, 1),
    expect=lambda *_: np.array([0, 5, 7, 0]).reshape(1, 2, 2, 1, 1),
)
sample(
    "sync_batch_norm",
    *(normal(4, 2), normal(2), positive(2), normal(2), normal(2)),
    expect=lambda x, _, __, scale, bias: (x - x.mean(0)) / np.sqrt(x.var(0) + 1e-5) * scale + bias,
)

sample("poisson", np.array([0.0, 3.0, 50.0]), KEY)
sample("standard_gamma", np.array([0.5, 3.0]), KEY)
sample(
    "binomial", np.array([4.0, 9.0]), np.array([1.0, 0.0]), KEY, expect=lambda *_: np.array([4, 0])
)

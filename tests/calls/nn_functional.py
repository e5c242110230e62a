"""`nn.functional`, but for its losses. Most layers' rows exercise their function's options too."""

import numpy as np

from calls import F, calls, integers, normal, paddle, uniform

X, Y, W, B = normal(2, 4) * 2, normal(2, 4), normal(4, 3), normal(3)
SEQ, IMAGE, VOLUME = normal(1, 2, 5), normal(1, 2, 4, 5), normal(1, 1, 3, 4, 4)
DEEP, SQUARE = normal(2, 4, 1, 2), normal(1, 1, 4, 4)
K1, K2, K3 = normal(2, 1, 2), normal(2, 1, 2, 2), normal(1, 1, 2, 2, 2)
TWO, POSITIVE = normal(2), uniform(2)
IDS = np.array([[0, 2, 2], [3, 2, 1]])
P, GRID, THETA = uniform(2, 4), uniform(1, 2, 2, 2, low=-1.2, high=1.2), normal(1, 2, 3)
Q, K, V = normal(1, 3, 2, 2), normal(1, 3, 2, 2), normal(1, 3, 2, 2)
MASK, QKV, CUBE = normal(1, 1, 3, 3), normal(1, 2, 3, 2, 2), normal(2, 4, 4)
TOKENS, PARENTS = integers(3, 2, 2, high=9), integers(3, 2, 2, high=2)
IS_OURS = paddle.__name__ != "paddle"

# Paddle keeps these functions' constants in single precision.
calls(
    lambda x: F.celu(x, 0.7),
    lambda x: F.elu(x, 0.7),
    lambda x: F.gelu(x),
    lambda x: F.gelu(x, True),
    lambda x: F.glu(x),
    lambda x: F.hardshrink(x, 0.8),
    lambda x: F.hardsigmoid(x, 0.25, 0.4),
    lambda x: F.hardswish(x),
    lambda x: F.hardtanh(x, -0.5, 2.0),
    lambda x: F.leaky_relu(x, 0.2),
    lambda x: F.log_sigmoid(x),
    lambda x: F.logsigmoid(x),
    lambda x: F.log_softmax(x, 0),
    lambda deep: F.maxout(deep, 2),
    lambda x: F.mish(x),
    lambda image, two: F.prelu(image, two),
    lambda x: F.relu(x),
    lambda x: F.relu6(x * 3),
    lambda x: F.rrelu(x, 0.1, 0.3, training=False),
    lambda x: F.selu(x),
    lambda x: F.sigmoid(x),
    lambda x: F.silu(x),
    lambda x: F.softmax(x, 0),
    lambda x: F.softplus(x, 2, 3),
    lambda x: F.softshrink(x, 0.8),
    lambda x: F.softsign(x),
    lambda x, y: F.swiglu(x, y),
    lambda x: F.swiglu(x),
    lambda x: F.swish(x),
    lambda x: F.tanh(x),
    lambda x: F.tanhshrink(x),
    lambda x: F.thresholded_relu(x, 0.5, 0.25),
    tolerance=1e-6,
)

calls(
    lambda x, w, b: F.linear(x, w, b),
    lambda x, y, cube, two: F.bilinear(x, y, cube, two.unsqueeze(0)),
    lambda ids, w: F.embedding(ids, w, -1),
    lambda ids: F.one_hot(ids, 5),
    lambda ids: F.sequence_mask(ids, 4, "int32"),
    lambda ids: F.sequence_mask(ids),
    lambda tokens, parents: F.gather_tree(tokens, parents),
    lambda p: F.label_smooth(p, epsilon=0.25),
    lambda x: F.normalize(x, 3, 0),
    lambda x, y: F.cosine_similarity(x, y[:1]),
    lambda x, y: F.pairwise_distance(x, y, 3.0, keepdim=True),
    lambda x: F.dropout(x, 0.25, training=False, mode="downscale_in_infer"),
    lambda x: [F.alpha_dropout(x, training=False), F.feature_alpha_dropout(x, 1.0)],
    lambda ids: F.class_center_sample(ids.flatten() * 2, 9, 3),
    lambda seq: F.pad(seq, [1, 2], "circular"),
    lambda seq: F.pad(seq, [1, 0], "replicate", data_format="NLC"),
    lambda square: F.pad(square, [1, 0, 0, 2], "reflect"),
    lambda x: F.pad(x, [1, 0, 0, 2], value=0.5),
    lambda x: F.pad(x, [1, 0, 0, 2], pad_from_left_axis=False),
    lambda x: F.pad(x, [1, 2]),
    lambda deep: F.zeropad2d(deep, [1, 0, 0, 1]),
    lambda square: F.unfold(square, 2, [1, 2], [0, 1]),
    lambda cube: F.fold(cube, 3, 2),
    lambda deep: F.pixel_shuffle(deep, 2),
    lambda square: F.pixel_unshuffle(square, 2),
    lambda deep: F.channel_shuffle(deep, 2),
    lambda deep: F.temporal_shift(deep, 2),
    lambda theta: F.affine_grid(theta, [1, 1, 2, 3], False),
    lambda square, grid: F.grid_sample(square, grid),
    lambda square, grid: F.grid_sample(square, grid, "nearest", "reflection", False),
    lambda seq, k1, two: F.conv1d(seq, k1, two, 2, 1, groups=2),
    lambda image, k2: F.conv2d(image, k2, None, 2, "SAME", groups=2),
    lambda volume, k3: F.conv3d(volume, k3, dilation=[1, 2, 3]),
    lambda seq, k1: F.conv1d_transpose(seq, k1, None, 2, 1, 1),
    lambda deep, k2: F.conv2d_transpose(deep[:, :2], k2, stride=2, output_size=[3, 5]),
    lambda k3: F.conv3d_transpose(k3, k3, padding=[0, 1, 1]),
    lambda seq: F.max_pool1d(seq, 2, return_mask=True, ceil_mode=True),
    lambda image: F.max_pool2d(image, 3, 2, 1),
    lambda volume: F.max_pool3d(volume, 2, return_mask=True),
    lambda seq: F.avg_pool1d(seq, 3, 2, 1, False),
    lambda image: F.avg_pool2d(image, 2, ceil_mode=True),
    lambda image: F.avg_pool2d(image, 2, divisor_override=2, data_format="NHWC"),
    lambda volume: F.avg_pool3d(volume, 3, 2, 1),
    lambda seq: [F.adaptive_avg_pool1d(seq, 3), F.adaptive_max_pool1d(seq, 2, True)],
    lambda image: [F.adaptive_avg_pool2d(image, [None, 2]), F.adaptive_max_pool2d(image, 3)],
    lambda volume: [F.adaptive_avg_pool3d(volume, 2), F.adaptive_max_pool3d(volume, 2)],
    lambda seq: F.max_unpool1d(*F.max_pool1d(seq, 2, return_mask=True), 2, output_size=[1, 2, 5]),
    lambda square: F.max_unpool2d(*F.max_pool2d(square, 2, return_mask=True), 2),
    lambda volume: F.max_unpool3d(*F.max_pool3d(volume, 2, return_mask=True), 2),
    lambda image: F.fractional_max_pool2d(image, 3, random_u=0.3, return_mask=True),
    lambda image: F.fractional_max_pool2d(image, [2, 3], 2, 0.8),
    lambda volume: F.fractional_max_pool3d(volume, [2, 3, None], None, 0.6, True),
    lambda q, k, v: F.scaled_dot_product_attention(q, k[:, :, :1], v[:, :, :1], is_causal=True),
    lambda q, k, v, mask: F.scaled_dot_product_attention(q, k, v, mask, scale=0.25),
    lambda qkv: F.flash_attn_qkvpacked(qkv),
    lambda qkv: F.flash_attn_qkvpacked(qkv, causal=True, return_softmax=True),
)

calls(
    lambda seq: F.lp_pool1d(seq, 2, 2, 1, 1),
    lambda image: F.lp_pool2d(image.abs(), 3, 2, ceil_mode=True),
    lambda image: F.lp_pool2d(image, float("inf"), 2),
    lambda seq: F.interpolate(seq, [3], mode="linear", data_format="NWC"),
    lambda square: F.interpolate(square, scale_factor=1.5),
    lambda square: F.interpolate(square, [3, 5], mode="bilinear", align_mode=1),
    lambda square: F.interpolate(square, [3, 5], mode="bicubic", align_corners=True),
    lambda image: F.interpolate(image, [2, 3], mode="area"),
    lambda image: F.interpolate(image, [2, 3], mode="bilinear", antialias=True),
    lambda image: F.interpolate(image, [6, 2], mode="bicubic", antialias=True),
    lambda image: F.interpolate(image, [2, 3], None, "bilinear", True, None, True),
    lambda image: F.interpolate(image, scale_factor=0.7, mode="bilinear", antialias=True),
    lambda image: F.interpolate(image, None, 0.7, "bilinear", recompute_scale_factor=True),
    lambda volume: F.upsample(volume, [2, 2, 3], mode="trilinear"),
    lambda seq, two: F.batch_norm(seq, paddle.to_tensor(TWO), paddle.to_tensor(POSITIVE), two, two),
    lambda x, y: F.layer_norm(x, 4, y[0], y[1]),
    lambda deep, y: F.group_norm(deep, 2, 0.25, y[0], y[1]),
    lambda seq, two: F.instance_norm(seq, weight=two, bias=two),
    lambda deep: F.local_response_norm(deep, 2, 0.5),
    lambda seq: F.local_response_norm(seq, 3, 0.5, data_format="NLC"),
    tolerance=1e-5,
)

# Their gradients are made up, or they change their input.
calls(
    lambda ids, w: F.embedding(ids, w, scale_grad_by_freq=True),
    lambda ids, w: [F.embedding(ids, table := w.detach().clone(), max_norm=1.0), table],
    smooth=False,
    tolerance=1e-6,
)

calls(
    lambda x: [F.dropout(x, 0.5, axis=0), F.alpha_dropout(x), F.rrelu(x), F.gumbel_softmax(x)],
    lambda seq: [F.dropout1d(seq), F.feature_alpha_dropout(seq)],
    lambda image, volume: [F.dropout2d(image), F.dropout3d(volume)],
    lambda image: F.fractional_max_pool2d(image, 3),
    lambda ids: F.class_center_sample(ids.flatten(), 9, 6),
    random=True,
)


@calls
def rms_norm_which_paddle_has_only_on_a_gpu(x, y):
    factor = (x.square().mean(-1) + 1e-5).rsqrt()
    return F.rms_norm(x, [4], y[0]) if IS_OURS else (x * factor.unsqueeze(-1) * y[0], factor)

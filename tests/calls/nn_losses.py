"""The losses, as functions and as layers."""

import numpy as np

from calls import F, calls, layers, nn, normal, paddle, uniform

X, Y, Z = normal(3, 4), normal(3, 4), normal(3, 4)
P, Q, WEIGHT = uniform(3, 4), uniform(3, 4), uniform(4)
CLASSES, SIGNS = np.array([1, 3, 1]), np.array([1, -1, -1])
SIDES, SETS = np.sign(normal(3, 4)).astype(int), np.array([[1, 3, -1, 2], [0, 1, 2, -1], [-1] * 4])
FRAMES = normal(4, 2, 3, dtype="float32")
LATTICE = normal(2, 3, 3, 3)
TEXT, STEPS, LENGTHS = (np.array(each, "int32") for each in ([[1, 2], [2, 0]], [3, 2], [2, 1]))
TABLE, CODE = np.array([[0, 1], [0, 2], [2, 1]]), np.array([[0, 1], [1, 1], [0, 0]])
HEAD, NARROW, TAIL = normal(4, 3), normal(4, 2), normal(2, 2)


fixed = paddle.to_tensor
"""For an input that gets no gradient."""


def wide(*tensors):
    return [each.astype("int64") for each in tensors]


def floats(x):
    return x.astype("float64")


calls(
    lambda x, y: [F.square_error_cost(x, y), F.mse_loss(x, y), F.l1_loss(x, y, "sum")],
    lambda x, y: F.smooth_l1_loss(x, y, "none", 0.5, False),
    lambda p, weight: F.binary_cross_entropy(p, fixed(Q), weight),
    lambda x, weight: F.binary_cross_entropy_with_logits(x, fixed(Q), weight),
    lambda x, classes: F.nll_loss(x, classes, fixed(WEIGHT), 3),
    lambda x: F.kl_div(x, fixed(Q), "batchmean"),
    lambda x: F.kl_div(x, fixed(Y), "none", True),
    lambda x, classes: F.cross_entropy(x, classes, ignore_index=3),
    lambda x, classes: F.cross_entropy(x, classes, fixed(WEIGHT)),
    lambda x, classes: F.cross_entropy(x, classes, reduction="none"),
    lambda x: F.cross_entropy(x, F.softmax(fixed(Q)), soft_label=True),
    lambda p, classes: F.cross_entropy(p, classes, use_softmax=False),
    lambda x, classes: F.softmax_with_cross_entropy(x, classes.unsqueeze(1)),
    lambda x, sides: F.sigmoid_focal_loss(x, floats(sides > 0), gamma=1.5),
    lambda x, y, sides: F.margin_ranking_loss(x, y, floats(sides), 0.25),
    lambda x, y, signs: F.cosine_embedding_loss(x, y, signs, -0.5, "none"),
    lambda x, y, z: F.triplet_margin_loss(x, y, z, 2.0, 3, swap=True),
    lambda x, y, z: F.triplet_margin_with_distance_loss(x, y, z, lambda a, b: (a - b) ** 2),
    lambda x, sides: F.hinge_embedding_loss(x, floats(sides), 0.5, "none"),
    lambda x, sides: F.soft_margin_loss(x, sides, "none"),
    lambda x, q, weight: F.multi_label_soft_margin_loss(x, q, weight, "none"),
    lambda x, classes: F.multi_margin_loss(x, classes),
    lambda x, classes, weight: F.multi_margin_loss(x, classes, 2, 0.5, weight, "none"),
    lambda x, sets: F.multi_label_margin_loss(x, sets, "none"),
    lambda x, p: F.poisson_nll_loss(x, p * 3, full=True, reduction="none"),
    lambda p, q: F.poisson_nll_loss(p, q, False),
    lambda x, y: F.gaussian_nll_loss(x, y, fixed(P[:, 0]), True, 0.3, "none"),
    lambda x, classes, y: F.hsigmoid_loss(x, classes, 4, y, y[:, :1]),
    lambda x, classes, y, table, code: F.hsigmoid_loss(x, classes, 4, y, None, table, code),
    lambda lattice, text, steps, lengths: F.rnnt_loss(lattice, text, steps, lengths, 0, 0.0),
    tolerance=1e-6,
)

# Paddle computes these in single precision only.
calls(
    lambda p, q: F.log_loss(p[:, :1].astype("float32"), q[:, :1].astype("float32").detach()),
    lambda p, classes: F.dice_loss(p.astype("float32"), classes.unsqueeze(1)),
    lambda x, y, classes: F.npair_loss(x.astype("float32"), y.astype("float32"), classes, 0.5),
    lambda x, classes: F.cross_entropy(x.astype("float32"), classes, label_smoothing=0.25),
    lambda frames, text, steps, lengths: F.ctc_loss(frames, text, *wide(steps, lengths)),
    lambda lattice, text, steps, lengths: F.rnnt_loss(lattice, text, steps, lengths, 0, 0.5, "sum"),
    smooth=False,
    tolerance=1e-5,
)

calls(
    lambda x, y, p: F.gaussian_nll_loss(x, y, p),
    lambda x, q, p: F.binary_cross_entropy_with_logits(x, q, pos_weight=p[0]),
    gradient="ours",
)


@calls
def adaptive_log_softmax(x, classes, head, narrow, tail):
    return F.adaptive_log_softmax_with_loss(x, classes * 0 + 1, head, [[narrow, tail]], [2, 4])


@calls(gradient=False, compiled=False)
def adaptive_log_softmax_layer(x, classes):
    layer = nn.AdaptiveLogSoftmaxWithLoss(4, 5, [2, 3], div_value=2.0, head_bias=True)
    x = x.astype("float32")
    for weight in [layer.head_weight, *layer.tail_weights[0], *layer.tail_weights[1]]:
        weight.set_value(paddle.linspace(-1, 2, int(weight.numel())).reshape(weight.shape))
    return layer(x, classes), layer.log_prob(x), layer.predict(x).astype("int64")


@calls(gradient=False)
def ctc_layer(frames, text, steps, lengths):
    return nn.CTCLoss(reduction="none")(frames, text, *wide(steps, lengths))


@calls
def ctc_gradient_by_steps(frames, text, steps, lengths):
    return F.ctc_loss(frames, text, *wide(steps, lengths), 0, "sum", norm_by_times=True)


calls(
    lambda x, y: [nn.MSELoss("none")(x, y), nn.L1Loss()(x, y), nn.SmoothL1Loss(delta=0.5)(x, y)],
    lambda p: [nn.BCELoss()(p, fixed(Q)), nn.BCEWithLogitsLoss()(p, fixed(Q))],
    lambda x, q: [nn.KLDivLoss("sum")(x, fixed(Q)), nn.PoissonNLLLoss()(x, q)],
    lambda x, classes: [nn.CrossEntropyLoss(None, 3)(x, classes), nn.NLLLoss(None, 3)(x, classes)],
    lambda x, y, sides: nn.MarginRankingLoss(0.5)(x, y, floats(sides)),
    lambda x, y, signs: nn.CosineEmbeddingLoss(0.25)(x, y, signs),
    lambda x, y, z: nn.TripletMarginLoss(2.0)(x, y, z),
    lambda x, y, z: nn.TripletMarginWithDistanceLoss(margin=2.0, swap=True)(x, y, z),
    lambda x, sides: [nn.HingeEmbeddingLoss(2.0)(x, floats(sides)), nn.SoftMarginLoss()(x, sides)],
    lambda x, q, classes: [nn.MultiLabelSoftMarginLoss()(x, q), nn.MultiMarginLoss(2)(x, classes)],
    lambda x, sets: nn.MultiLabelMarginLoss("sum")(x, sets),
    lambda x, y: nn.GaussianNLLLoss(True)(x, y, fixed(P)),
    lambda lattice, text, steps, lengths: nn.RNNTLoss(0, 0.0, "sum")(lattice, text, steps, lengths),
    tolerance=1e-6,
)

layers(
    lambda x, classes: nn.HSigmoidLoss(4, 4),
    lambda x, classes, table, code: nn.HSigmoidLoss(4, 3, is_custom=True),
)

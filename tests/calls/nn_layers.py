"""The stock layers, but for losses and sequence models."""

import numpy as np

from calls import F, calls, layers, nn, normal, paddle

X, Y = normal(2, 4) * 2, normal(2, 4)
SEQ, IMAGE, VOLUME = normal(1, 2, 4), normal(1, 2, 3, 4), normal(1, 2, 2, 2, 3)
DEEP, CUBE = normal(2, 4, 1, 2), normal(1, 4, 4)
IDS = np.array([[0, 2, 2], [3, 2, 1]])
IS_OURS = paddle.__name__ != "paddle"


def each(x, *made):
    return [layer(x) for layer in made]


def changed(layer, **attributes):
    for name, value in attributes.items():
        setattr(layer, name, value)
    return layer


def unpooled(x, pool, unpool):
    return unpool(*pool(x))


calls(
    lambda x: each(x, nn.CELU(0.5), nn.ELU(0.5), nn.GELU(True), nn.GLU(0), nn.Hardshrink(1.0)),
    lambda x: each(x, nn.Hardsigmoid(), nn.Hardswish(), nn.Hardtanh(-2), nn.LeakyReLU(0.5)),
    lambda x: each(x, nn.LogSigmoid(), nn.LogSoftmax(0), nn.Mish(), nn.ReLU(), nn.ReLU6()),
    lambda x: each(x, nn.SELU(), nn.Sigmoid(), nn.Silu(), nn.SiLU(), nn.Softmax(0), nn.Softplus(2)),
    lambda x: each(x, nn.Softshrink(), nn.Softsign(), nn.Swish(), nn.Tanh(), nn.Tanhshrink()),
    lambda x: each(x, nn.ThresholdedReLU(0.5), nn.RReLU().eval(), nn.Identity(3)),
    lambda x: each(x, nn.Dropout().eval(), nn.AlphaDropout(0.0), nn.Unflatten(1, [2, 2])),
    lambda deep: each(deep, nn.Maxout(2), nn.Softmax2D(), nn.Flatten(), nn.LocalResponseNorm(3)),
    lambda deep: each(deep, nn.PixelShuffle(2), nn.ChannelShuffle(2), nn.Dropout2D().eval()),
    lambda image: each(image[:, :, :2], nn.PixelUnshuffle(2), nn.Unfold(2, 1, 0, 2)),
    lambda cube: nn.Fold(4, 2, 1, 0, 2)(cube),
    lambda volume: each(volume, nn.Dropout3D().eval(), nn.FeatureAlphaDropout().eval()),
    lambda x, y: [nn.CosineSimilarity(dim=0)(x, y), nn.PairwiseDistance(1.0, eps=0.5)(x, y)],
    lambda deep: each(deep, nn.Upsample([2, 3], mode="BILINEAR"), nn.UpsamplingNearest2D(None, 2)),
    lambda image: nn.UpsamplingBilinear2D(2)(input=image),
    lambda seq: each(seq, nn.Pad1D([1, 0], "reflect"), nn.ConstantPad1D(1, 2.0), nn.ZeroPad1D(1)),
    lambda seq: each(seq, nn.ReflectionPad1D(1), nn.ReplicationPad1D(1), nn.CircularPad1D(1)),
    lambda deep: each(deep[:1], nn.Pad2D([1, 0, 0, 0]), nn.ConstantPad2D(1, 2.0), nn.ZeroPad2D(1)),
    lambda image: each(image, nn.ReflectionPad2D(1), nn.ReplicationPad2D(1), nn.CircularPad2D(1)),
    lambda volume: each(volume[:, :1], nn.Pad3D(1), nn.ConstantPad3D(1, 2.0), nn.ZeroPad3D(1)),
    lambda volume: each(volume[:, :1], nn.ReflectionPad3D(1), nn.ReplicationPad3D(1)),
    lambda volume: nn.CircularPad3D([1, 0, 0, 1, 0, 0], "NDHWC")(volume),
    lambda seq: each(seq, nn.MaxPool1D(2), nn.AvgPool1D(3, 1, 1), nn.LPPool1D(2, 3, 2, True)),
    lambda image: each(image, nn.MaxPool2D(2, 1), nn.AvgPool2D(2, 2, 1), nn.LPPool2D(2, 2)),
    lambda volume: each(volume, nn.MaxPool3D(2, 1), nn.AvgPool3D(2, 1)),
    lambda seq: each(seq, nn.AdaptiveAvgPool1D(3), nn.AdaptiveMaxPool1D(3, return_indices=True)),
    lambda image: each(image, nn.AdaptiveAvgPool2D(2), nn.AdaptiveMaxPool2D(2)),
    lambda volume: each(volume, nn.AdaptiveAvgPool3D(1), nn.AdaptiveMaxPool3D([1, 2, 2])),
    lambda image: nn.FractionalMaxPool2D(2, random_u=0.5)(image),
    lambda volume: nn.FractionalMaxPool3D([1, 1, 2], random_u=0.5)(volume),
    lambda seq: unpooled(seq, nn.MaxPool1D(2, return_mask=True), nn.MaxUnPool1D(2)),
    lambda image: unpooled(image, nn.MaxPool2D(2, return_mask=True), nn.MaxUnPool2D(2)),
    lambda volume: unpooled(volume, nn.MaxPool3D(2, return_mask=True), nn.MaxUnPool3D(2)),
    lambda x: each(x, changed(nn.Softmax(), _axis=0), changed(nn.Hardshrink(), lambd=2.0)),
    lambda image: changed(nn.MaxPool2D(2), ksize=3, stride=1)(image),
    tolerance=1e-5,
)

layers(
    lambda x: nn.Linear(4, 3),
    lambda x: nn.Linear(4, 2, bias_attr=False),
    lambda x, y: nn.Bilinear(4, 4, 2),
    lambda ids: nn.Embedding(4, 2, padding_idx=2),
    lambda ids: changed(nn.Embedding(4, 2), _padding_idx=0),
    lambda ids: nn.Embedding(4, 2, _freeze=True, dtype="float32"),
    lambda deep: nn.PReLU(4),
    lambda seq: nn.Conv1D(2, 2, 3, padding=1, padding_mode="circular", bias=False),
    lambda image: nn.Conv2D(2, 4, 2, 2, [1, 0], groups=2),
    lambda image: nn.Conv2D(4, 1, 2, padding=1, padding_mode="reflect", data_format="NHWC"),
    lambda image: changed(nn.Conv2D(2, 1, 2), _stride=[1, 2], _updated_padding=[1, 0]),
    lambda volume: nn.Conv3D(2, 1, 2, padding="VALID"),
    lambda seq: nn.Conv1DTranspose(2, 2, 2, 2, 0, 1, 2),
    lambda deep: nn.Conv2DTranspose(4, 1, 2, 2, output_padding=1),
    lambda volume: nn.Conv3DTranspose(2, 1, 2, padding=[0, 1, 1]),
    lambda x: nn.Sequential(nn.Linear(4, 2), nn.Tanh()).append(nn.Linear(2, 1)),
    lambda x: nn.Sequential(("first", nn.Linear(4, 2)), ("second", nn.Tanh())),
)

layers(
    lambda seq: nn.LayerNorm([2, 4]),
    lambda x: nn.LayerNorm(4, eps=1e-3, bias=False),
    lambda x: changed(nn.LayerNorm(4, elementwise_affine=False), _epsilon=1e-3),
    lambda deep: nn.GroupNorm(2, 4),
    lambda seq: nn.BatchNorm1D(2),
    lambda seq: nn.BatchNorm1D(4, data_format="NLC").eval(),
    lambda image: nn.BatchNorm2D(2, use_global_stats=True),
    lambda image: nn.BatchNorm2D(2, weight_attr=False, bias_attr=False),
    lambda volume: nn.BatchNorm3D(2),
    lambda image: nn.BatchNorm(2, "relu", dtype="float64"),
    lambda image: nn.BatchNorm(2, is_test=True, dtype="float64"),
    lambda image: nn.SyncBatchNorm(2) if IS_OURS else nn.BatchNorm2D(2),
    lambda seq: nn.InstanceNorm1D(2),
    lambda image: nn.InstanceNorm2D(2, weight_attr=False, bias_attr=False),
    lambda volume: nn.InstanceNorm3D(2),
    lambda x: nn.utils.weight_norm(nn.Linear(4, 2), dim=1),
    lambda seq: nn.utils.weight_norm(nn.Conv1D(2, 2, 2)),
    lambda x: nn.utils.weight_norm(nn.Linear(4, 2), dim=None),
    lambda x: nn.utils.remove_weight_norm(nn.utils.weight_norm(nn.Linear(4, 2))),
    lambda x: nn.utils.spectral_norm(nn.Linear(4, 2)).eval(),
    tolerance=1e-6,
)

# Their gradients take the singular vectors for constants.
layers(
    lambda seq: nn.utils.spectral_norm(nn.Conv1D(2, 3, 2), n_power_iterations=2),
    smooth=False,
)
layers(lambda seq: nn.SpectralNorm([1, 2, 4], 1, 2, dtype="float64"), gradient=False)
layers(lambda image: nn.GroupNorm(2, 4, affine=False, data_format="NHWC"), gradient="ours")


@calls(compiled=False, gradient=False)
def running_statistics(image):
    norm = nn.BatchNorm2D(2, momentum=0.5, name="named")
    norm(image.astype("float32"))
    return norm._mean, norm._variance, norm._mean.name


@calls(compiled=False)
def a_subclass_reads_the_settings(image):
    conv = nn.Conv2D(2, 2, 2, 2, 1, groups=2)
    settings = conv._stride, conv._padding, conv._dilation, conv._groups, conv._data_format
    weight = paddle.ones(conv.weight.shape, "float64")
    derived = conv._updated_padding, conv._padding_algorithm, conv._op_type, conv._channel_dim
    padded = F.conv._conv_nd(image, weight, None, settings[0], *derived[:2], *settings[2:])
    return F.conv2d(image, weight, None, *settings), padded, derived, repr(conv)


@calls(compiled=False)
def second_names():
    kinds = [nn.Module, nn.ModuleDict, nn.ModuleList, nn.Conv1d, nn.Conv2d, nn.Conv3d]
    kinds += [nn.AdaptiveMaxPool1d, nn.AdaptiveMaxPool2d, nn.AdaptiveMaxPool3d, nn.LPPool1d]
    kinds += [nn.LPPool2d, nn.CircularPad1d, nn.CircularPad2d, nn.CircularPad3d, nn.ConstantPad1d]
    kinds += [nn.ConstantPad2d, nn.ConstantPad3d, nn.ReflectionPad1d, nn.ReflectionPad2d]
    kinds += [nn.ReflectionPad3d, nn.ReplicationPad1d, nn.ReplicationPad2d, nn.ReplicationPad3d]
    return [kind.__name__ for kind in [*kinds, nn.HuberLoss, nn.MaxUnpool2d, nn.ZeroPad2d]]

"""The names of `functional`.

Written by `pir-opgen generate` from the op table and the definitions. Do not edit.
"""

from .activation import hardswish
from .activation import log_sigmoid
from .activation import mish
from .activation import relu
from .activation import relu6
from .activation import sigmoid
from .activation import softsign
from .activation import swish
from .activation import tanh
from .activation import tanhshrink
from .activation import celu
from .activation import elu
from .activation import gelu
from .activation import silu
from .activation import hardshrink
from .activation import hardsigmoid
from .activation import hardtanh
from .activation import leaky_relu
from .activation import selu
from .activation import softplus
from .activation import softshrink
from .activation import thresholded_relu
from .activation import prelu
from .activation import softmax
from .activation import log_softmax
from .activation import gumbel_softmax
from .activation import glu
from .activation import elu_
from .activation import leaky_relu_
from .activation import relu_
from .activation import softmax_
from .activation import maxout
from .activation import swiglu
from .common import linear
from .common import embedding
from .common import one_hot
from .common import label_smooth
from .common import dropout
from .common import dropout2d
from .common import normalize
from .common import cosine_similarity
from .common import pad
from .common import interpolate
from .common import upsample
from .common import unfold
from .common import fold
from .common import pixel_shuffle
from .common import grid_sample
from .common import affine_grid
from .common import scaled_dot_product_attention
from .common import dropout3d
from .common import pixel_unshuffle
from .common import channel_shuffle
from .common import zeropad2d
from .common import pairwise_distance
from .common import sequence_mask
from .convolution import conv1d
from .convolution import conv2d
from .convolution import conv3d
from .convolution import conv1d_transpose
from .convolution import conv3d_transpose
from .convolution import conv2d_transpose
from .loss import square_error_cost
from .loss import mse_loss
from .loss import l1_loss
from .loss import smooth_l1_loss
from .loss import binary_cross_entropy
from .loss import binary_cross_entropy_with_logits
from .loss import nll_loss
from .loss import kl_div
from .loss import log_loss
from .loss import margin_ranking_loss
from .loss import cosine_embedding_loss
from .loss import cross_entropy
from .loss import softmax_with_cross_entropy
from .loss import sigmoid_focal_loss
from .loss import triplet_margin_loss
from .loss import ctc_loss
from .normalization import batch_norm
from .normalization import layer_norm
from .normalization import group_norm
from .normalization import instance_norm
from .normalization import rms_norm
from .pooling import max_pool1d
from .pooling import avg_pool1d
from .pooling import adaptive_avg_pool1d
from .pooling import max_pool2d
from .pooling import max_pool3d
from .pooling import avg_pool2d
from .pooling import avg_pool3d
from .pooling import adaptive_max_pool1d
from .pooling import adaptive_max_pool2d
from .pooling import adaptive_max_pool3d
from .pooling import adaptive_avg_pool2d
from .pooling import adaptive_avg_pool3d

__all__ = [
    "adaptive_avg_pool1d",
    "adaptive_avg_pool2d",
    "adaptive_avg_pool3d",
    "adaptive_max_pool1d",
    "adaptive_max_pool2d",
    "adaptive_max_pool3d",
    "affine_grid",
    "avg_pool1d",
    "avg_pool2d",
    "avg_pool3d",
    "batch_norm",
    "binary_cross_entropy",
    "binary_cross_entropy_with_logits",
    "celu",
    "channel_shuffle",
    "conv1d",
    "conv1d_transpose",
    "conv2d",
    "conv2d_transpose",
    "conv3d",
    "conv3d_transpose",
    "cosine_embedding_loss",
    "cosine_similarity",
    "cross_entropy",
    "ctc_loss",
    "dropout",
    "dropout2d",
    "dropout3d",
    "elu",
    "elu_",
    "embedding",
    "fold",
    "gelu",
    "glu",
    "grid_sample",
    "group_norm",
    "gumbel_softmax",
    "hardshrink",
    "hardsigmoid",
    "hardswish",
    "hardtanh",
    "instance_norm",
    "interpolate",
    "kl_div",
    "l1_loss",
    "label_smooth",
    "layer_norm",
    "leaky_relu",
    "leaky_relu_",
    "linear",
    "log_loss",
    "log_sigmoid",
    "log_softmax",
    "margin_ranking_loss",
    "max_pool1d",
    "max_pool2d",
    "max_pool3d",
    "maxout",
    "mish",
    "mse_loss",
    "nll_loss",
    "normalize",
    "one_hot",
    "pad",
    "pairwise_distance",
    "pixel_shuffle",
    "pixel_unshuffle",
    "prelu",
    "relu",
    "relu6",
    "relu_",
    "rms_norm",
    "scaled_dot_product_attention",
    "selu",
    "sequence_mask",
    "sigmoid",
    "sigmoid_focal_loss",
    "silu",
    "smooth_l1_loss",
    "softmax",
    "softmax_",
    "softmax_with_cross_entropy",
    "softplus",
    "softshrink",
    "softsign",
    "square_error_cost",
    "swiglu",
    "swish",
    "tanh",
    "tanhshrink",
    "thresholded_relu",
    "triplet_margin_loss",
    "unfold",
    "upsample",
    "zeropad2d",
]

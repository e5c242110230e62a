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
from .activation import hardtanh_
from .activation import tanh_
from .activation import thresholded_relu_
from .activation import logsigmoid
from .activation import maxout
from .activation import swiglu
from .activation import rrelu
from .attention import scaled_dot_product_attention
from .attention import flash_attn_qkvpacked
from .common import linear
from .common import embedding
from .common import bilinear
from .common import one_hot
from .common import label_smooth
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
from .common import pixel_unshuffle
from .common import channel_shuffle
from .common import zeropad2d
from .common import pairwise_distance
from .common import temporal_shift
from .convolution import conv1d
from .convolution import conv2d
from .convolution import conv3d
from .convolution import conv1d_transpose
from .convolution import conv3d_transpose
from .convolution import conv2d_transpose
from .dropping import dropout
from .dropping import dropout2d
from .dropping import dropout3d
from .dropping import dropout1d
from .dropping import alpha_dropout
from .dropping import feature_alpha_dropout
from .loss import square_error_cost
from .loss import mse_loss
from .loss import l1_loss
from .loss import smooth_l1_loss
from .loss import binary_cross_entropy
from .loss import binary_cross_entropy_with_logits
from .loss import nll_loss
from .loss import kl_div
from .loss import log_loss
from .loss import cross_entropy
from .loss import softmax_with_cross_entropy
from .loss import sigmoid_focal_loss
from .loss import dice_loss
from .loss import poisson_nll_loss
from .loss import gaussian_nll_loss
from .many_classes import hsigmoid_loss
from .many_classes import adaptive_log_softmax_with_loss
from .many_classes import class_center_sample
from .margin_losses import margin_ranking_loss
from .margin_losses import cosine_embedding_loss
from .margin_losses import triplet_margin_loss
from .margin_losses import triplet_margin_with_distance_loss
from .margin_losses import hinge_embedding_loss
from .margin_losses import soft_margin_loss
from .margin_losses import multi_label_soft_margin_loss
from .margin_losses import multi_margin_loss
from .margin_losses import multi_label_margin_loss
from .margin_losses import npair_loss
from .normalization import batch_norm
from .normalization import layer_norm
from .normalization import group_norm
from .normalization import instance_norm
from .normalization import rms_norm
from .normalization import local_response_norm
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
from .rare_pooling import lp_pool1d
from .rare_pooling import lp_pool2d
from .rare_pooling import max_unpool1d
from .rare_pooling import max_unpool2d
from .rare_pooling import max_unpool3d
from .rare_pooling import fractional_max_pool2d
from .rare_pooling import fractional_max_pool3d
from .sequences import sequence_mask
from .sequences import ctc_loss
from .sequences import rnnt_loss
from .sequences import gather_tree

__all__ = [
    "adaptive_avg_pool1d",
    "adaptive_avg_pool2d",
    "adaptive_avg_pool3d",
    "adaptive_log_softmax_with_loss",
    "adaptive_max_pool1d",
    "adaptive_max_pool2d",
    "adaptive_max_pool3d",
    "affine_grid",
    "alpha_dropout",
    "avg_pool1d",
    "avg_pool2d",
    "avg_pool3d",
    "batch_norm",
    "bilinear",
    "binary_cross_entropy",
    "binary_cross_entropy_with_logits",
    "celu",
    "channel_shuffle",
    "class_center_sample",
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
    "dice_loss",
    "dropout",
    "dropout1d",
    "dropout2d",
    "dropout3d",
    "elu",
    "elu_",
    "embedding",
    "feature_alpha_dropout",
    "flash_attn_qkvpacked",
    "fold",
    "fractional_max_pool2d",
    "fractional_max_pool3d",
    "gather_tree",
    "gaussian_nll_loss",
    "gelu",
    "glu",
    "grid_sample",
    "group_norm",
    "gumbel_softmax",
    "hardshrink",
    "hardsigmoid",
    "hardswish",
    "hardtanh",
    "hardtanh_",
    "hinge_embedding_loss",
    "hsigmoid_loss",
    "instance_norm",
    "interpolate",
    "kl_div",
    "l1_loss",
    "label_smooth",
    "layer_norm",
    "leaky_relu",
    "leaky_relu_",
    "linear",
    "local_response_norm",
    "log_loss",
    "log_sigmoid",
    "log_softmax",
    "logsigmoid",
    "lp_pool1d",
    "lp_pool2d",
    "margin_ranking_loss",
    "max_pool1d",
    "max_pool2d",
    "max_pool3d",
    "max_unpool1d",
    "max_unpool2d",
    "max_unpool3d",
    "maxout",
    "mish",
    "mse_loss",
    "multi_label_margin_loss",
    "multi_label_soft_margin_loss",
    "multi_margin_loss",
    "nll_loss",
    "normalize",
    "npair_loss",
    "one_hot",
    "pad",
    "pairwise_distance",
    "pixel_shuffle",
    "pixel_unshuffle",
    "poisson_nll_loss",
    "prelu",
    "relu",
    "relu6",
    "relu_",
    "rms_norm",
    "rnnt_loss",
    "rrelu",
    "scaled_dot_product_attention",
    "selu",
    "sequence_mask",
    "sigmoid",
    "sigmoid_focal_loss",
    "silu",
    "smooth_l1_loss",
    "soft_margin_loss",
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
    "tanh_",
    "tanhshrink",
    "temporal_shift",
    "thresholded_relu",
    "thresholded_relu_",
    "triplet_margin_loss",
    "triplet_margin_with_distance_loss",
    "unfold",
    "upsample",
    "zeropad2d",
]

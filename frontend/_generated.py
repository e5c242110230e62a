"""The functions of the root namespace.

Written by `pir-opgen generate` from the op table and the definitions. Do not edit.
"""

from .tensor.generated.functions import sigmoid
from .tensor.generated.functions import stanh
from .tensor.generated.functions import multiply
from .tensor.generated.functions import floor_divide
from .tensor.generated.functions import remainder
from .tensor.generated.functions import maximum
from .tensor.generated.functions import minimum
from .tensor.generated.functions import fmax
from .tensor.generated.functions import fmin
from .tensor.generated.functions import atan2
from .tensor.generated.functions import heaviside
from .tensor.generated.functions import copysign
from .tensor.generated.functions import gcd
from .tensor.generated.functions import numel
from .tensor.generated.functions import imag
from .tensor.generated.functions import conj
from .tensor.generated.functions import angle
from .tensor.generated.functions import as_real
from .tensor.generated.functions import as_complex
from .tensor.generated.functions import bmm
from .tensor.generated.functions import dot
from .tensor.generated.functions import kron
from .tensor.generated.functions import equal
from .tensor.generated.functions import not_equal
from .tensor.generated.functions import less_than
from .tensor.generated.functions import less_equal
from .tensor.generated.functions import greater_than
from .tensor.generated.functions import greater_equal
from .tensor.generated.functions import logical_and
from .tensor.generated.functions import logical_or
from .tensor.generated.functions import logical_xor
from .tensor.generated.functions import logical_not
from .tensor.generated.functions import isnan
from .tensor.generated.functions import isinf
from .tensor.generated.functions import isfinite
from .tensor.generated.functions import equal_all
from .tensor.generated.functions import i0
from .tensor.generated.functions import i0e
from .tensor.generated.functions import i1
from .tensor.generated.functions import i1e
from .tensor.generated.functions import polygamma
from .tensor.generated.functions import gammaincc
from .tensor.generated.functions import gammainc
from .tensor.generated.functions import nextafter
from .tensor.generated.functions import inverse
from .tensor.generated.functions import cholesky
from .tensor.generated.functions import matrix_power
from .tensor.generated.functions import lgamma
from .tensor.generated.functions import digamma
from .tensor.generated.functions import gammaln
from .tensor.generated.functions import sinc
from .tensor.generated.functions import abs
from .tensor.generated.functions import sign
from .tensor.generated.functions import exp
from .tensor.generated.functions import expm1
from .tensor.generated.functions import log
from .tensor.generated.functions import log2
from .tensor.generated.functions import log10
from .tensor.generated.functions import log1p
from .tensor.generated.functions import sqrt
from .tensor.generated.functions import rsqrt
from .tensor.generated.functions import square
from .tensor.generated.functions import reciprocal
from .tensor.generated.functions import sin
from .tensor.generated.functions import cos
from .tensor.generated.functions import tan
from .tensor.generated.functions import asin
from .tensor.generated.functions import acos
from .tensor.generated.functions import atan
from .tensor.generated.functions import sinh
from .tensor.generated.functions import cosh
from .tensor.generated.functions import tanh
from .tensor.generated.functions import asinh
from .tensor.generated.functions import acosh
from .tensor.generated.functions import atanh
from .tensor.generated.functions import erf
from .tensor.generated.functions import erfinv
from .tensor.generated.functions import floor
from .tensor.generated.functions import ceil
from .tensor.creation import to_tensor
from .tensor.creation import from_numpy
from .tensor.creation import as_tensor
from .tensor.creation import asarray
from .tensor.creation import create_tensor
from .tensor.creation import BFloat16Tensor
from .tensor.creation import BoolTensor
from .tensor.creation import ByteTensor
from .tensor.creation import CharTensor
from .tensor.creation import DoubleTensor
from .tensor.creation import FloatTensor
from .tensor.creation import HalfTensor
from .tensor.creation import IntTensor
from .tensor.creation import LongTensor
from .tensor.creation import ShortTensor
from .tensor.creation import assign
from .tensor.creation import clone
from .tensor.creation import full
from .tensor.creation import zeros
from .tensor.creation import ones
from .tensor.creation import empty
from .tensor.creation import full_like
from .tensor.creation import zeros_like
from .tensor.creation import ones_like
from .tensor.creation import empty_like
from .tensor.creation import arange
from .tensor.creation import range
from .tensor.creation import linspace
from .tensor.creation import logspace
from .tensor.creation import eye
from .tensor.creation import meshgrid
from .tensor.creation import tril
from .tensor.creation import triu
from .tensor.creation import diag
from .tensor.creation import diag_embed
from .tensor.creation import diagflat
from .tensor.creation import tril_indices
from .tensor.creation import triu_indices
from .tensor.creation import vander
from .tensor.creation import fill_
from .tensor.creation import zero_
from .tensor.creation import check_shape
from .tensor.exchange import to_dlpack
from .tensor.exchange import from_dlpack
from .tensor.joining import concat
from .tensor.joining import stack
from .tensor.joining import split
from .tensor.joining import chunk
from .tensor.joining import unbind
from .tensor.joining import unstack
from .tensor.joining import atleast_1d
from .tensor.joining import atleast_2d
from .tensor.joining import atleast_3d
from .tensor.joining import hstack
from .tensor.joining import vstack
from .tensor.joining import dstack
from .tensor.joining import column_stack
from .tensor.joining import block_diag
from .tensor.joining import cartesian_prod
from .tensor.joining import tensor_split
from .tensor.joining import hsplit
from .tensor.joining import vsplit
from .tensor.joining import dsplit
from .tensor.joining import split_with_sizes
from .tensor.linalg import matmul
from .tensor.linalg import mm
from .tensor.linalg import mv
from .tensor.linalg import addmm
from .tensor.linalg import outer
from .tensor.linalg import cross
from .tensor.linalg import vecdot
from .tensor.linalg import matrix_transpose
from .tensor.linalg import eigvalsh
from .tensor.linalg import trace
from .tensor.linalg import einsum
from .tensor.linalg import vector_norm
from .tensor.linalg import matrix_norm
from .tensor.linalg import norm
from .tensor.linalg import dist
from .tensor.linalg import tensordot
from .tensor.linalg import inner
from .tensor.linalg import cdist
from .tensor.linalg import baddbmm
from .tensor.linalg import pdist
from .tensor.logic import bitwise_and
from .tensor.logic import bitwise_and_
from .tensor.logic import bitwise_or
from .tensor.logic import bitwise_or_
from .tensor.logic import bitwise_xor
from .tensor.logic import bitwise_xor_
from .tensor.logic import bitwise_not_
from .tensor.logic import bitwise_not
from .tensor.logic import bitwise_left_shift
from .tensor.logic import bitwise_right_shift
from .tensor.logic import isclose
from .tensor.logic import allclose
from .tensor.logic import is_tensor
from .tensor.logic import is_floating_point
from .tensor.logic import is_complex
from .tensor.logic import is_integer
from .tensor.logic import isin
from .tensor.logic import is_empty
from .tensor.logic import isposinf
from .tensor.logic import isneginf
from .tensor.logic import isreal
from .tensor.logic import signbit
from .tensor.manipulation import cast
from .tensor.manipulation import shape
from .tensor.manipulation import rank
from .tensor.manipulation import reshape
from .tensor.manipulation import transpose
from .tensor.manipulation import permute
from .tensor.manipulation import t
from .tensor.manipulation import moveaxis
from .tensor.manipulation import squeeze
from .tensor.manipulation import unsqueeze
from .tensor.manipulation import flatten
from .tensor.manipulation import unflatten
from .tensor.manipulation import expand
from .tensor.manipulation import expand_as
from .tensor.manipulation import broadcast_tensors
from .tensor.manipulation import broadcast_shape
from .tensor.manipulation import broadcast_shapes
from .tensor.manipulation import tile
from .tensor.manipulation import repeat_interleave
from .tensor.manipulation import flip
from .tensor.manipulation import roll
from .tensor.manipulation import slice
from .tensor.manipulation import strided_slice
from .tensor.manipulation import diagonal
from .tensor.manipulation import narrow
from .tensor.manipulation import rot90
from .tensor.manipulation import ravel
from .tensor.manipulation import repeat
from .tensor.manipulation import crop
from .tensor.manipulation import tolist
from .tensor.math import add
from .tensor.math import subtract
from .tensor.math import divide
from .tensor.math import pow
from .tensor.math import scale
from .tensor.math import neg
from .tensor.math import real
from .tensor.math import complex
from .tensor.math import polar
from .tensor.math import round
from .tensor.math import trunc
from .tensor.math import frac
from .tensor.math import clip
from .tensor.math import lerp
from .tensor.math import logit
from .tensor.math import logaddexp
from .tensor.math import hypot
from .tensor.math import deg2rad
from .tensor.math import rad2deg
from .tensor.math import nan_to_num
from .tensor.math import add_n
from .tensor.math import increment
from .tensor.math import positive
from .tensor.math import sgn
from .tensor.math import lcm
from .tensor.math import ldexp
from .tensor.math import frexp
from .tensor.math import renorm
from .tensor.math import softmax
from .tensor.random import bernoulli
from .tensor.random import uniform
from .tensor.random import rand
from .tensor.random import randn
from .tensor.random import rand_like
from .tensor.random import normal
from .tensor.random import log_normal
from .tensor.random import poisson
from .tensor.random import standard_gamma
from .tensor.random import binomial
from .tensor.random import top_p_sampling
from .tensor.random import randn_like
from .tensor.random import randint
from .tensor.random import randperm
from .tensor.random import multinomial
from .tensor.random import randint_like
from .tensor.random import uniform_
from .tensor.random import normal_
from .tensor.random import log_normal_
from .tensor.random import bernoulli_
from .tensor.random import cauchy_
from .tensor.random import exponential_
from .tensor.random import geometric_
from .tensor.random import random_
from .tensor.reduction import all
from .tensor.reduction import amax
from .tensor.reduction import amin
from .tensor.reduction import any
from .tensor.reduction import logsumexp
from .tensor.reduction import max
from .tensor.reduction import min
from .tensor.reduction import mean
from .tensor.reduction import sum
from .tensor.reduction import prod
from .tensor.reduction import nansum
from .tensor.reduction import nanmean
from .tensor.reduction import count_nonzero
from .tensor.reduction import cumsum
from .tensor.reduction import cumprod
from .tensor.reduction import cummax
from .tensor.reduction import cummin
from .tensor.reduction import diff
from .tensor.reduction import logcumsumexp
from .tensor.reduction import reduce_as
from .tensor.reduction import trapezoid
from .tensor.reduction import cumulative_trapezoid
from .tensor.search import argmax
from .tensor.search import argmin
from .tensor.search import argsort
from .tensor.search import sort
from .tensor.search import topk
from .tensor.search import kthvalue
from .tensor.search import nonzero
from .tensor.search import where
from .tensor.search import where_
from .tensor.search import argwhere
from .tensor.search import msort
from .tensor.search import masked_select
from .tensor.search import searchsorted
from .tensor.search import bucketize
from .tensor.search import unique
from .tensor.search import unique_consecutive
from .tensor.search import bincount
from .tensor.selection import gather
from .tensor.selection import gather_nd
from .tensor.selection import index_select
from .tensor.selection import index_sample
from .tensor.selection import index_add
from .tensor.selection import index_put
from .tensor.selection import scatter_nd_add
from .tensor.selection import scatter_nd
from .tensor.selection import take_along_axis
from .tensor.selection import put_along_axis
from .tensor.selection import masked_fill
from .tensor.selection import take
from .tensor.selection import scatter
from .tensor.selection import scatter_add
from .tensor.selection import scatter_reduce
from .tensor.selection import index_fill
from .tensor.selection import masked_scatter
from .tensor.selection import slice_scatter
from .tensor.selection import select_scatter
from .tensor.selection import fill_diagonal_tensor
from .tensor.selection import diagonal_scatter
from .tensor.selection import fill_diagonal_
from .tensor.selection import multiplex
from .tensor.selection import combinations
from .tensor.selection import shard_index
from .tensor.special import multigammaln
from .tensor.statistics import var
from .tensor.statistics import std
from .tensor.statistics import median
from .tensor.statistics import nanmedian
from .tensor.statistics import quantile
from .tensor.statistics import nanquantile
from .tensor.statistics import mode
from .tensor.statistics import histogram_bin_edges
from .tensor.statistics import histogram
from .tensor.statistics import histogramdd
from .tensor.views import view
from .tensor.views import view_as
from .tensor.views import as_strided
from .tensor.views import unfold
from .tensor.views import set_
from .tensor.views import resize_
from .tensor.synonyms import bitwise_invert
from .tensor.synonyms import bitwise_invert_
from .tensor.synonyms import broadcast_to
from .tensor.synonyms import cat
from .tensor.synonyms import concatenate
from .tensor.synonyms import clamp
from .tensor.synonyms import div
from .tensor.synonyms import eq
from .tensor.synonyms import ge
from .tensor.synonyms import ger
from .tensor.synonyms import gt
from .tensor.synonyms import greater
from .tensor.synonyms import le
from .tensor.synonyms import lt
from .tensor.synonyms import less
from .tensor.synonyms import mod
from .tensor.synonyms import floor_mod
from .tensor.synonyms import mul
from .tensor.synonyms import ne
from .tensor.synonyms import negative
from .tensor.synonyms import reverse
from .tensor.synonyms import row_stack
from .tensor.synonyms import standard_normal
from .tensor.synonyms import sub
from .tensor.synonyms import swapaxes
from .tensor.synonyms import swapdims
from .tensor.synonyms import take_along_dim
from .tensor.synonyms import true_divide
from .tensor.synonyms import view_as_complex
from .tensor.synonyms import view_as_real
from .tensor.generated.in_place import sigmoid_
from .tensor.generated.in_place import multiply_
from .tensor.generated.in_place import floor_divide_
from .tensor.generated.in_place import remainder_
from .tensor.generated.in_place import copysign_
from .tensor.generated.in_place import gcd_
from .tensor.generated.in_place import equal_
from .tensor.generated.in_place import not_equal_
from .tensor.generated.in_place import less_than_
from .tensor.generated.in_place import less_equal_
from .tensor.generated.in_place import greater_than_
from .tensor.generated.in_place import greater_equal_
from .tensor.generated.in_place import logical_and_
from .tensor.generated.in_place import logical_or_
from .tensor.generated.in_place import logical_xor_
from .tensor.generated.in_place import logical_not_
from .tensor.generated.in_place import i0_
from .tensor.generated.in_place import polygamma_
from .tensor.generated.in_place import gammaincc_
from .tensor.generated.in_place import gammainc_
from .tensor.generated.in_place import lgamma_
from .tensor.generated.in_place import digamma_
from .tensor.generated.in_place import gammaln_
from .tensor.generated.in_place import sinc_
from .tensor.generated.in_place import abs_
from .tensor.generated.in_place import exp_
from .tensor.generated.in_place import expm1_
from .tensor.generated.in_place import log_
from .tensor.generated.in_place import log2_
from .tensor.generated.in_place import log10_
from .tensor.generated.in_place import log1p_
from .tensor.generated.in_place import sqrt_
from .tensor.generated.in_place import rsqrt_
from .tensor.generated.in_place import square_
from .tensor.generated.in_place import reciprocal_
from .tensor.generated.in_place import sin_
from .tensor.generated.in_place import cos_
from .tensor.generated.in_place import tan_
from .tensor.generated.in_place import asin_
from .tensor.generated.in_place import acos_
from .tensor.generated.in_place import atan_
from .tensor.generated.in_place import sinh_
from .tensor.generated.in_place import cosh_
from .tensor.generated.in_place import tanh_
from .tensor.generated.in_place import asinh_
from .tensor.generated.in_place import acosh_
from .tensor.generated.in_place import atanh_
from .tensor.generated.in_place import erf_
from .tensor.generated.in_place import erfinv_
from .tensor.generated.in_place import floor_
from .tensor.generated.in_place import ceil_
from .tensor.generated.in_place import tril_
from .tensor.generated.in_place import triu_
from .tensor.generated.in_place import addmm_
from .tensor.generated.in_place import baddbmm_
from .tensor.generated.in_place import bitwise_left_shift_
from .tensor.generated.in_place import bitwise_right_shift_
from .tensor.generated.in_place import cast_
from .tensor.generated.in_place import reshape_
from .tensor.generated.in_place import transpose_
from .tensor.generated.in_place import t_
from .tensor.generated.in_place import squeeze_
from .tensor.generated.in_place import unsqueeze_
from .tensor.generated.in_place import flatten_
from .tensor.generated.in_place import add_
from .tensor.generated.in_place import subtract_
from .tensor.generated.in_place import divide_
from .tensor.generated.in_place import pow_
from .tensor.generated.in_place import scale_
from .tensor.generated.in_place import neg_
from .tensor.generated.in_place import round_
from .tensor.generated.in_place import trunc_
from .tensor.generated.in_place import frac_
from .tensor.generated.in_place import clip_
from .tensor.generated.in_place import lerp_
from .tensor.generated.in_place import logit_
from .tensor.generated.in_place import hypot_
from .tensor.generated.in_place import nan_to_num_
from .tensor.generated.in_place import lcm_
from .tensor.generated.in_place import ldexp_
from .tensor.generated.in_place import renorm_
from .tensor.generated.in_place import cumsum_
from .tensor.generated.in_place import cumprod_
from .tensor.generated.in_place import index_add_
from .tensor.generated.in_place import index_put_
from .tensor.generated.in_place import put_along_axis_
from .tensor.generated.in_place import masked_fill_
from .tensor.generated.in_place import scatter_
from .tensor.generated.in_place import scatter_add_
from .tensor.generated.in_place import index_fill_
from .tensor.generated.in_place import masked_scatter_
from .tensor.generated.in_place import fill_diagonal_tensor_
from .tensor.generated.in_place import multigammaln_
from .tensor.generated.in_place import clamp_
from .tensor.generated.in_place import div_
from .tensor.generated.in_place import eq_
from .tensor.generated.in_place import ge_
from .tensor.generated.in_place import gt_
from .tensor.generated.in_place import greater_
from .tensor.generated.in_place import le_
from .tensor.generated.in_place import lt_
from .tensor.generated.in_place import less_
from .tensor.generated.in_place import mod_
from .tensor.generated.in_place import floor_mod_
from .tensor.generated.in_place import mul_
from .tensor.generated.in_place import ne_
from .tensor.generated.in_place import negative_
from .tensor.generated.in_place import sub_
from .tensor.generated.in_place import swapaxes_
from .tensor.generated.in_place import swapdims_
from .framework.device import CPUPlace
from .framework.device import Device
from .framework.device import set_device
from .framework.device import get_device
from .framework.device import get_default_device
from .framework.device import set_default_device
from .framework.device import is_compiled_with_cuda
from .framework.device import is_compiled_with_rocm
from .framework.device import is_compiled_with_xpu
from .framework.device import is_compiled_with_ipu
from .framework.device import is_compiled_with_cinn
from .framework.device import is_compiled_with_distribute
from .framework.device import is_compiled_with_custom_device
from .framework.device import get_cudnn_version
from .framework.device import disable_signal_handler
from .framework.flags import set_flags
from .framework.flags import get_flags
from .framework.seeding import seed
from .framework.seeding import manual_seed
from .framework.seeding import get_rng_state
from .framework.seeding import set_rng_state

__all__ = [
    "BFloat16Tensor",
    "BoolTensor",
    "ByteTensor",
    "CPUPlace",
    "CharTensor",
    "Device",
    "DoubleTensor",
    "FloatTensor",
    "HalfTensor",
    "IntTensor",
    "LongTensor",
    "ShortTensor",
    "abs",
    "abs_",
    "acos",
    "acos_",
    "acosh",
    "acosh_",
    "add",
    "add_",
    "add_n",
    "addmm",
    "addmm_",
    "all",
    "allclose",
    "amax",
    "amin",
    "angle",
    "any",
    "arange",
    "argmax",
    "argmin",
    "argsort",
    "argwhere",
    "as_complex",
    "as_real",
    "as_strided",
    "as_tensor",
    "asarray",
    "asin",
    "asin_",
    "asinh",
    "asinh_",
    "assign",
    "atan",
    "atan2",
    "atan_",
    "atanh",
    "atanh_",
    "atleast_1d",
    "atleast_2d",
    "atleast_3d",
    "baddbmm",
    "baddbmm_",
    "bernoulli",
    "bernoulli_",
    "bincount",
    "binomial",
    "bitwise_and",
    "bitwise_and_",
    "bitwise_invert",
    "bitwise_invert_",
    "bitwise_left_shift",
    "bitwise_left_shift_",
    "bitwise_not",
    "bitwise_not_",
    "bitwise_or",
    "bitwise_or_",
    "bitwise_right_shift",
    "bitwise_right_shift_",
    "bitwise_xor",
    "bitwise_xor_",
    "block_diag",
    "bmm",
    "broadcast_shape",
    "broadcast_shapes",
    "broadcast_tensors",
    "broadcast_to",
    "bucketize",
    "cartesian_prod",
    "cast",
    "cast_",
    "cat",
    "cauchy_",
    "cdist",
    "ceil",
    "ceil_",
    "check_shape",
    "cholesky",
    "chunk",
    "clamp",
    "clamp_",
    "clip",
    "clip_",
    "clone",
    "column_stack",
    "combinations",
    "complex",
    "concat",
    "concatenate",
    "conj",
    "copysign",
    "copysign_",
    "cos",
    "cos_",
    "cosh",
    "cosh_",
    "count_nonzero",
    "create_tensor",
    "crop",
    "cross",
    "cummax",
    "cummin",
    "cumprod",
    "cumprod_",
    "cumsum",
    "cumsum_",
    "cumulative_trapezoid",
    "deg2rad",
    "diag",
    "diag_embed",
    "diagflat",
    "diagonal",
    "diagonal_scatter",
    "diff",
    "digamma",
    "digamma_",
    "disable_signal_handler",
    "dist",
    "div",
    "div_",
    "divide",
    "divide_",
    "dot",
    "dsplit",
    "dstack",
    "eigvalsh",
    "einsum",
    "empty",
    "empty_like",
    "eq",
    "eq_",
    "equal",
    "equal_",
    "equal_all",
    "erf",
    "erf_",
    "erfinv",
    "erfinv_",
    "exp",
    "exp_",
    "expand",
    "expand_as",
    "expm1",
    "expm1_",
    "exponential_",
    "eye",
    "fill_",
    "fill_diagonal_",
    "fill_diagonal_tensor",
    "fill_diagonal_tensor_",
    "flatten",
    "flatten_",
    "flip",
    "floor",
    "floor_",
    "floor_divide",
    "floor_divide_",
    "floor_mod",
    "floor_mod_",
    "fmax",
    "fmin",
    "frac",
    "frac_",
    "frexp",
    "from_dlpack",
    "from_numpy",
    "full",
    "full_like",
    "gammainc",
    "gammainc_",
    "gammaincc",
    "gammaincc_",
    "gammaln",
    "gammaln_",
    "gather",
    "gather_nd",
    "gcd",
    "gcd_",
    "ge",
    "ge_",
    "geometric_",
    "ger",
    "get_cudnn_version",
    "get_default_device",
    "get_device",
    "get_flags",
    "get_rng_state",
    "greater",
    "greater_",
    "greater_equal",
    "greater_equal_",
    "greater_than",
    "greater_than_",
    "gt",
    "gt_",
    "heaviside",
    "histogram",
    "histogram_bin_edges",
    "histogramdd",
    "hsplit",
    "hstack",
    "hypot",
    "hypot_",
    "i0",
    "i0_",
    "i0e",
    "i1",
    "i1e",
    "imag",
    "increment",
    "index_add",
    "index_add_",
    "index_fill",
    "index_fill_",
    "index_put",
    "index_put_",
    "index_sample",
    "index_select",
    "inner",
    "inverse",
    "is_compiled_with_cinn",
    "is_compiled_with_cuda",
    "is_compiled_with_custom_device",
    "is_compiled_with_distribute",
    "is_compiled_with_ipu",
    "is_compiled_with_rocm",
    "is_compiled_with_xpu",
    "is_complex",
    "is_empty",
    "is_floating_point",
    "is_integer",
    "is_tensor",
    "isclose",
    "isfinite",
    "isin",
    "isinf",
    "isnan",
    "isneginf",
    "isposinf",
    "isreal",
    "kron",
    "kthvalue",
    "lcm",
    "lcm_",
    "ldexp",
    "ldexp_",
    "le",
    "le_",
    "lerp",
    "lerp_",
    "less",
    "less_",
    "less_equal",
    "less_equal_",
    "less_than",
    "less_than_",
    "lgamma",
    "lgamma_",
    "linspace",
    "log",
    "log10",
    "log10_",
    "log1p",
    "log1p_",
    "log2",
    "log2_",
    "log_",
    "log_normal",
    "log_normal_",
    "logaddexp",
    "logcumsumexp",
    "logical_and",
    "logical_and_",
    "logical_not",
    "logical_not_",
    "logical_or",
    "logical_or_",
    "logical_xor",
    "logical_xor_",
    "logit",
    "logit_",
    "logspace",
    "logsumexp",
    "lt",
    "lt_",
    "manual_seed",
    "masked_fill",
    "masked_fill_",
    "masked_scatter",
    "masked_scatter_",
    "masked_select",
    "matmul",
    "matrix_norm",
    "matrix_power",
    "matrix_transpose",
    "max",
    "maximum",
    "mean",
    "median",
    "meshgrid",
    "min",
    "minimum",
    "mm",
    "mod",
    "mod_",
    "mode",
    "moveaxis",
    "msort",
    "mul",
    "mul_",
    "multigammaln",
    "multigammaln_",
    "multinomial",
    "multiplex",
    "multiply",
    "multiply_",
    "mv",
    "nan_to_num",
    "nan_to_num_",
    "nanmean",
    "nanmedian",
    "nanquantile",
    "nansum",
    "narrow",
    "ne",
    "ne_",
    "neg",
    "neg_",
    "negative",
    "negative_",
    "nextafter",
    "nonzero",
    "norm",
    "normal",
    "normal_",
    "not_equal",
    "not_equal_",
    "numel",
    "ones",
    "ones_like",
    "outer",
    "pdist",
    "permute",
    "poisson",
    "polar",
    "polygamma",
    "polygamma_",
    "positive",
    "pow",
    "pow_",
    "prod",
    "put_along_axis",
    "put_along_axis_",
    "quantile",
    "rad2deg",
    "rand",
    "rand_like",
    "randint",
    "randint_like",
    "randn",
    "randn_like",
    "random_",
    "randperm",
    "range",
    "rank",
    "ravel",
    "real",
    "reciprocal",
    "reciprocal_",
    "reduce_as",
    "remainder",
    "remainder_",
    "renorm",
    "renorm_",
    "repeat",
    "repeat_interleave",
    "reshape",
    "reshape_",
    "resize_",
    "reverse",
    "roll",
    "rot90",
    "round",
    "round_",
    "row_stack",
    "rsqrt",
    "rsqrt_",
    "scale",
    "scale_",
    "scatter",
    "scatter_",
    "scatter_add",
    "scatter_add_",
    "scatter_nd",
    "scatter_nd_add",
    "scatter_reduce",
    "searchsorted",
    "seed",
    "select_scatter",
    "set_",
    "set_default_device",
    "set_device",
    "set_flags",
    "set_rng_state",
    "sgn",
    "shape",
    "shard_index",
    "sigmoid",
    "sigmoid_",
    "sign",
    "signbit",
    "sin",
    "sin_",
    "sinc",
    "sinc_",
    "sinh",
    "sinh_",
    "slice",
    "slice_scatter",
    "softmax",
    "sort",
    "split",
    "split_with_sizes",
    "sqrt",
    "sqrt_",
    "square",
    "square_",
    "squeeze",
    "squeeze_",
    "stack",
    "standard_gamma",
    "standard_normal",
    "stanh",
    "std",
    "strided_slice",
    "sub",
    "sub_",
    "subtract",
    "subtract_",
    "sum",
    "swapaxes",
    "swapaxes_",
    "swapdims",
    "swapdims_",
    "t",
    "t_",
    "take",
    "take_along_axis",
    "take_along_dim",
    "tan",
    "tan_",
    "tanh",
    "tanh_",
    "tensor_split",
    "tensordot",
    "tile",
    "to_dlpack",
    "to_tensor",
    "tolist",
    "top_p_sampling",
    "topk",
    "trace",
    "transpose",
    "transpose_",
    "trapezoid",
    "tril",
    "tril_",
    "tril_indices",
    "triu",
    "triu_",
    "triu_indices",
    "true_divide",
    "trunc",
    "trunc_",
    "unbind",
    "unflatten",
    "unfold",
    "uniform",
    "uniform_",
    "unique",
    "unique_consecutive",
    "unsqueeze",
    "unsqueeze_",
    "unstack",
    "vander",
    "var",
    "vecdot",
    "vector_norm",
    "view",
    "view_as",
    "view_as_complex",
    "view_as_real",
    "vsplit",
    "vstack",
    "where",
    "where_",
    "zero_",
    "zeros",
    "zeros_like",
]

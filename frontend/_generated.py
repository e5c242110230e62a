"""The functions of the root namespace.

Written by `pir-opgen generate` from the op table and the definitions. Do not edit.
"""

from .tensor.generated.functions import sigmoid
from .tensor.generated.functions import stanh
from .tensor.generated.functions import add
from .tensor.generated.functions import subtract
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
from .tensor.creation import from_dlpack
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
from .tensor.creation import linspace
from .tensor.creation import logspace
from .tensor.creation import eye
from .tensor.creation import meshgrid
from .tensor.creation import tril
from .tensor.creation import triu
from .tensor.creation import diag
from .tensor.creation import diag_embed
from .tensor.creation import diagflat
from .tensor.creation import fill_
from .tensor.creation import zero_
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
from .tensor.logic import bitwise_and
from .tensor.logic import bitwise_or
from .tensor.logic import bitwise_xor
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
from .tensor.manipulation import cast
from .tensor.manipulation import shape
from .tensor.manipulation import rank
from .tensor.manipulation import reshape
from .tensor.manipulation import transpose
from .tensor.manipulation import t
from .tensor.manipulation import moveaxis
from .tensor.manipulation import swapaxes
from .tensor.manipulation import squeeze
from .tensor.manipulation import unsqueeze
from .tensor.manipulation import flatten
from .tensor.manipulation import unflatten
from .tensor.manipulation import expand
from .tensor.manipulation import broadcast_to
from .tensor.manipulation import expand_as
from .tensor.manipulation import broadcast_tensors
from .tensor.manipulation import broadcast_shape
from .tensor.manipulation import tile
from .tensor.manipulation import repeat_interleave
from .tensor.manipulation import flip
from .tensor.manipulation import roll
from .tensor.manipulation import concat
from .tensor.manipulation import stack
from .tensor.manipulation import hstack
from .tensor.manipulation import vstack
from .tensor.manipulation import split
from .tensor.manipulation import chunk
from .tensor.manipulation import unbind
from .tensor.manipulation import unstack
from .tensor.manipulation import slice
from .tensor.manipulation import strided_slice
from .tensor.manipulation import diagonal
from .tensor.manipulation import gather
from .tensor.manipulation import gather_nd
from .tensor.manipulation import index_select
from .tensor.manipulation import index_sample
from .tensor.manipulation import index_add
from .tensor.manipulation import index_put
from .tensor.manipulation import scatter
from .tensor.manipulation import scatter_nd_add
from .tensor.manipulation import scatter_nd
from .tensor.manipulation import take_along_axis
from .tensor.manipulation import put_along_axis
from .tensor.manipulation import masked_fill
from .tensor.manipulation import narrow
from .tensor.manipulation import take
from .tensor.manipulation import rot90
from .tensor.math import mod
from .tensor.math import floor_mod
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
from .tensor.random import bernoulli
from .tensor.random import uniform
from .tensor.random import rand
from .tensor.random import randn
from .tensor.random import standard_normal
from .tensor.random import rand_like
from .tensor.random import randn_like
from .tensor.random import normal
from .tensor.random import randint
from .tensor.random import randperm
from .tensor.random import multinomial
from .tensor.random import randint_like
from .tensor.random import uniform_
from .tensor.random import normal_
from .tensor.reduction import all
from .tensor.reduction import amax
from .tensor.reduction import amin
from .tensor.reduction import any
from .tensor.reduction import logsumexp
from .tensor.reduction import max
from .tensor.reduction import mean
from .tensor.reduction import min
from .tensor.reduction import sum
from .tensor.reduction import prod
from .tensor.reduction import nansum
from .tensor.reduction import nanmean
from .tensor.reduction import count_nonzero
from .tensor.reduction import var
from .tensor.reduction import std
from .tensor.reduction import median
from .tensor.reduction import cumsum
from .tensor.reduction import cumprod
from .tensor.reduction import cummax
from .tensor.reduction import cummin
from .tensor.reduction import diff
from .tensor.reduction import logcumsumexp
from .tensor.reduction import quantile
from .tensor.search import argmax
from .tensor.search import argmin
from .tensor.search import argsort
from .tensor.search import sort
from .tensor.search import topk
from .tensor.search import kthvalue
from .tensor.search import nonzero
from .tensor.search import where
from .tensor.search import masked_select
from .tensor.search import searchsorted
from .tensor.search import bucketize
from .tensor.search import unique
from .tensor.search import bincount
from .tensor.special import multigammaln
from .tensor.generated.in_place import sigmoid_
from .tensor.generated.in_place import add_
from .tensor.generated.in_place import subtract_
from .tensor.generated.in_place import multiply_
from .tensor.generated.in_place import floor_divide_
from .tensor.generated.in_place import remainder_
from .tensor.generated.in_place import copysign_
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
from .tensor.generated.in_place import cast_
from .tensor.generated.in_place import reshape_
from .tensor.generated.in_place import transpose_
from .tensor.generated.in_place import squeeze_
from .tensor.generated.in_place import unsqueeze_
from .tensor.generated.in_place import flatten_
from .tensor.generated.in_place import index_add_
from .tensor.generated.in_place import index_put_
from .tensor.generated.in_place import scatter_
from .tensor.generated.in_place import put_along_axis_
from .tensor.generated.in_place import masked_fill_
from .tensor.generated.in_place import divide_
from .tensor.generated.in_place import pow_
from .tensor.generated.in_place import scale_
from .tensor.generated.in_place import neg_
from .tensor.generated.in_place import round_
from .tensor.generated.in_place import trunc_
from .tensor.generated.in_place import clip_
from .tensor.generated.in_place import lerp_
from .tensor.generated.in_place import nan_to_num_
from .tensor.generated.in_place import cumsum_
from .tensor.generated.in_place import cumprod_
from .tensor.generated.in_place import multigammaln_
from .framework.device import CPUPlace
from .framework.device import set_device
from .framework.device import get_device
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
from .framework.seeding import get_rng_state
from .framework.seeding import set_rng_state

__all__ = [
    "CPUPlace",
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
    "as_complex",
    "as_real",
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
    "bernoulli",
    "bincount",
    "bitwise_and",
    "bitwise_left_shift",
    "bitwise_not",
    "bitwise_or",
    "bitwise_right_shift",
    "bitwise_xor",
    "bmm",
    "broadcast_shape",
    "broadcast_tensors",
    "broadcast_to",
    "bucketize",
    "cast",
    "cast_",
    "cdist",
    "ceil",
    "ceil_",
    "cholesky",
    "chunk",
    "clip",
    "clip_",
    "clone",
    "complex",
    "concat",
    "conj",
    "copysign",
    "copysign_",
    "cos",
    "cos_",
    "cosh",
    "cosh_",
    "count_nonzero",
    "cross",
    "cummax",
    "cummin",
    "cumprod",
    "cumprod_",
    "cumsum",
    "cumsum_",
    "deg2rad",
    "diag",
    "diag_embed",
    "diagflat",
    "diagonal",
    "diff",
    "digamma",
    "digamma_",
    "disable_signal_handler",
    "dist",
    "divide",
    "divide_",
    "dot",
    "eigvalsh",
    "einsum",
    "empty",
    "empty_like",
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
    "eye",
    "fill_",
    "flatten",
    "flatten_",
    "flip",
    "floor",
    "floor_",
    "floor_divide",
    "floor_divide_",
    "floor_mod",
    "fmax",
    "fmin",
    "frac",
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
    "get_cudnn_version",
    "get_device",
    "get_flags",
    "get_rng_state",
    "greater_equal",
    "greater_equal_",
    "greater_than",
    "greater_than_",
    "heaviside",
    "hstack",
    "hypot",
    "i0",
    "i0_",
    "i0e",
    "i1",
    "i1e",
    "imag",
    "increment",
    "index_add",
    "index_add_",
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
    "kron",
    "kthvalue",
    "lerp",
    "lerp_",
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
    "logspace",
    "logsumexp",
    "masked_fill",
    "masked_fill_",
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
    "moveaxis",
    "multigammaln",
    "multigammaln_",
    "multinomial",
    "multiply",
    "multiply_",
    "mv",
    "nan_to_num",
    "nan_to_num_",
    "nanmean",
    "nansum",
    "narrow",
    "neg",
    "neg_",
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
    "polar",
    "polygamma",
    "polygamma_",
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
    "randperm",
    "rank",
    "real",
    "reciprocal",
    "reciprocal_",
    "remainder",
    "remainder_",
    "repeat_interleave",
    "reshape",
    "reshape_",
    "roll",
    "rot90",
    "round",
    "round_",
    "rsqrt",
    "rsqrt_",
    "scale",
    "scale_",
    "scatter",
    "scatter_",
    "scatter_nd",
    "scatter_nd_add",
    "searchsorted",
    "seed",
    "set_device",
    "set_flags",
    "set_rng_state",
    "shape",
    "sigmoid",
    "sigmoid_",
    "sign",
    "sin",
    "sin_",
    "sinc",
    "sinc_",
    "sinh",
    "sinh_",
    "slice",
    "sort",
    "split",
    "sqrt",
    "sqrt_",
    "square",
    "square_",
    "squeeze",
    "squeeze_",
    "stack",
    "standard_normal",
    "stanh",
    "std",
    "strided_slice",
    "subtract",
    "subtract_",
    "sum",
    "swapaxes",
    "t",
    "take",
    "take_along_axis",
    "tan",
    "tan_",
    "tanh",
    "tanh_",
    "tensordot",
    "tile",
    "to_tensor",
    "topk",
    "trace",
    "transpose",
    "transpose_",
    "tril",
    "tril_",
    "triu",
    "triu_",
    "trunc",
    "trunc_",
    "unbind",
    "unflatten",
    "uniform",
    "uniform_",
    "unique",
    "unsqueeze",
    "unsqueeze_",
    "unstack",
    "var",
    "vecdot",
    "vector_norm",
    "vstack",
    "where",
    "zero_",
    "zeros",
    "zeros_like",
]

"""The dtypes that we compute in, and Paddle's kernels for the CPU do not.

An op on such integers or bools goes through a wider dtype. 16-bit floats stay, for Paddle has most
of those on a GPU.
"""

from collections.abc import Sequence
from typing import Any

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import DType
from xdsl_pir.ops.gradients import as_results
from xdsl_pir.ops.inference import kernel_dtype
from xdsl_pir.ops.lib.numbers import promote
from xdsl_pir.ops.lib.sizes import converted
from xdsl_pir.ops.registry import OpDef
from xdsl_pir.ops.value import Value, apply

_NARROW = (dtypes.int8, dtypes.uint8, dtypes.int16)
_NO_NARROW_INTEGERS = (
    "abs add_n all allclose amax amin any arange argmax argmin argsort assign_value atan2 "
    "broadcast_tensors clip conj cross cummax cummin cumprod diag diag_embed diagonal "
    "dot elementwise_pow equal_all exp expand_as expm1 eye flip fmax fmin heaviside increment "
    "index_add index_sample index_select is_empty isfinite isnan kron kthvalue linspace log log10 "
    "log1p log2 logical_and logical_not logical_or logical_xor matmul max maximum mean meshgrid "
    "min minimum multiply nonzero one_hot pad pad3d pow prod put_along_axis remainder "
    "repeat_interleave repeat_interleave_with_tensor_index roll round scatter scatter_nd_add "
    "searchsorted sequence_mask share_data split_with_num square subtract take_along_axis topk "
    "trace tril triu trunc unbind unique unstack where"
)
_NO_INTEGERS = (
    "acos acosh asin asinh atan atanh bmm channel_shuffle cos cosh digamma einsum erf isclose "
    "gammaln i0 i0e i1 i1e lgamma mv pixel_shuffle pixel_unshuffle polygamma reciprocal rsqrt sin "
    "sinh sqrt tan tanh"
)
_NO_BOOL = (
    "add_n amax amin argmax argmin channel_shuffle conj diag diag_embed eye fmax fmin "
    "index_add index_sample is_empty isclose isfinite isinf isnan max maximum meshgrid min "
    "minimum pad pad3d pixel_shuffle pixel_unshuffle put_along_axis repeat_interleave "
    "repeat_interleave_with_tensor_index scatter scatter_nd_add take_along_axis unstack"
)
_NO_COMPLEX = (
    "addmm allclose bmm channel_shuffle diag_embed equal_all index_add mv pixel_shuffle "
    "pixel_unshuffle put_along_axis repeat_interleave repeat_interleave_with_tensor_index rsqrt "
    "scatter scatter_nd_add solve take_along_axis cholesky_solve multi_dot svdvals"
)
_LACKING = [
    (frozenset(names.split()), kinds)
    for names, kinds in (
        (_NO_NARROW_INTEGERS, _NARROW),
        (_NO_INTEGERS, dtypes.INTEGERS),
        (_NO_BOOL, (dtypes.bool_,)),
        (_NO_COMPLEX, dtypes.COMPLEXES),
    )
]


def lacks_kernel(name: str, dtype: DType | None) -> bool:
    return dtype is not None and any(name in names and dtype in kinds for names, kinds in _LACKING)


def in_other_dtype(op: OpDef, metas: Sequence[Any], args: Sequence[Any]) -> Any:
    """The op's results, computed in a dtype that Paddle has, or None if it may stay."""
    given = [x.dtype for x in args[:2] if isinstance(x, Value)]
    # Paddle promotes in its Python functions, and its kernels take one dtype.
    if len({*given}) == 2 and op.promoted[:2] == (0, 1):
        old, wide = given, promote(*given)
    elif lacks_kernel(op.name, dtype := kernel_dtype(op, args, metas)):
        if dtype in dtypes.COMPLEXES:
            return None
        old, wide = [dtype], dtypes.float64 if lacks_kernel(op.name, dtypes.int32) else dtypes.int32
    else:
        return None

    def widened(arg: Any) -> Any:
        if isinstance(arg, list):
            return [*map(widened, arg)]
        if isinstance(arg, Value):
            return converted(arg, wide) if arg.dtype in old else arg
        return wide if any(arg is each for each in old) else arg

    results = _narrowed(as_results(op, apply(op.name, *map(widened, args))), metas)
    return results[0] if len(results) == 1 else tuple(results)


def _narrowed(results: Any, metas: Any) -> Any:
    if isinstance(results, list | tuple):
        return [*map(_narrowed, results, metas)]
    return None if results is None or metas is None else converted(results, metas.dtype)

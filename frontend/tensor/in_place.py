"""The functions that change their first argument."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec

from xdsl_pir.ops.meta import compatible

from .. import _C_ops
from ..core.dispatch import InPlaceError, snapshot, write
from ..core.state import state
from ..core.tensor import Tensor
from . import creation, logic, manipulation, math, random, reduction
from ._arguments import Name, named_like

__all__ = [
    "abs_", "acos_", "add_", "asin_", "atan_", "cast_", "ceil_", "clip_", "cos_", "cosh_",
    "cumprod_", "cumsum_", "divide_", "erf_", "exp_", "expm1_", "fill_", "flatten_", "floor_",
    "floor_divide_", "index_add_", "index_put_", "lerp_", "log1p_", "log2_", "log10_", "log_",
    "logical_and_", "logical_not_", "logical_or_", "masked_fill_", "multiply_", "nan_to_num_",
    "neg_", "normal_", "pow_", "put_along_axis_", "reciprocal_", "remainder_", "reshape_", "round_",
    "rsqrt_", "scale_", "scatter_", "sigmoid_", "sin_", "sinh_", "sqrt_", "square_", "squeeze_",
    "subtract_", "tan_", "tanh_", "transpose_", "tril_", "triu_", "trunc_", "uniform_",
    "unsqueeze_", "zero_",
]  # fmt: skip

_Rest = ParamSpec("_Rest")


def changing(function: Callable[Concatenate[Tensor, _Rest], Tensor], *, keeps_type: bool = True):  # noqa: ANN202
    """The form of `function` that writes its result into its first argument."""
    name = f"{function.__name__}_"

    def change(x: Tensor, *args: _Rest.args, **kwargs: _Rest.kwargs) -> Tensor:
        given: Any = (x, *args, *kwargs.values())
        if state.grad_enabled and state.recorder is None and any(map(_needs_gradient, given)):
            # The gradient may read what is about to be overwritten.
            given = [snapshot(arg) if _shares(arg, x) else arg for arg in given]
        count, apply = 1 + len(args), _untyped(function)
        value = apply(*given[:count], **dict(zip(kwargs, given[count:])))
        if keeps_type and not compatible(value._meta, x._meta):
            raise InPlaceError(f"{name}: a result of {value._meta} does not fit in {x._meta}")
        return write(x, value, name)

    vars(change).update(vars(function), __wrapped__=function)  # For `help` and the signature.
    return named_like(change, function, "_")


def _untyped(function: Any) -> Callable[..., Tensor]:
    return function


def _needs_gradient(arg: Any) -> bool:
    return isinstance(arg, Tensor) and not arg._stop_gradient


def _shares(arg: Any, x: Tensor) -> bool:
    return isinstance(arg, Tensor) and arg._storage is x._storage


def fill_(x: Tensor, value: float) -> Tensor:
    return write(x, _C_ops.full_like(x, value), "fill_")


def zero_(x: Tensor) -> Tensor:
    return fill_(x, 0)


def uniform_(
    x: Tensor, min: float = 0.0, max: float = 1.0, seed: int = 0, name: Name = None
) -> Tensor:
    return write(x, random.uniform(x.shape, x.dtype, min, max, seed), "uniform_")


def normal_(x: Tensor, mean: float = 0.0, std: float = 1.0, name: Name = None) -> Tensor:
    return write(x, _C_ops.gaussian(x.shape, mean, std, 0, x.dtype), "normal_")


abs_ = changing(math.abs)
acos_ = changing(math.acos)
add_ = changing(math.add)
asin_ = changing(math.asin)
atan_ = changing(math.atan)
ceil_ = changing(math.ceil)
clip_ = changing(math.clip)
cos_ = changing(math.cos)
cosh_ = changing(math.cosh)
divide_ = changing(math.divide)
erf_ = changing(math.erf)
exp_ = changing(math.exp)
expm1_ = changing(math.expm1)
floor_ = changing(math.floor)
floor_divide_ = changing(math.floor_divide)
lerp_ = changing(math.lerp)
log_ = changing(math.log)
log10_ = changing(math.log10)
log1p_ = changing(math.log1p)
log2_ = changing(math.log2)
multiply_ = changing(math.multiply)
nan_to_num_ = changing(math.nan_to_num)
neg_ = changing(math.neg)
pow_ = changing(math.pow)
reciprocal_ = changing(math.reciprocal)
remainder_ = changing(math.remainder)
round_ = changing(math.round)
rsqrt_ = changing(math.rsqrt)
scale_ = changing(math.scale)
sigmoid_ = changing(math.sigmoid)
sin_ = changing(math.sin)
sinh_ = changing(math.sinh)
sqrt_ = changing(math.sqrt)
square_ = changing(math.square)
subtract_ = changing(math.subtract)
tan_ = changing(math.tan)
tanh_ = changing(math.tanh)
trunc_ = changing(math.trunc)
index_add_ = changing(manipulation.index_add)
index_put_ = changing(manipulation.index_put)
masked_fill_ = changing(manipulation.masked_fill)
put_along_axis_ = changing(manipulation.put_along_axis)
scatter_ = changing(manipulation.scatter)
tril_ = changing(creation.tril)
triu_ = changing(creation.triu)
cumprod_ = changing(reduction.cumprod)
cumsum_ = changing(reduction.cumsum)
logical_and_ = changing(logic.logical_and)
logical_not_ = changing(logic.logical_not)
logical_or_ = changing(logic.logical_or)
cast_ = changing(manipulation.cast, keeps_type=False)
flatten_ = changing(manipulation.flatten, keeps_type=False)
reshape_ = changing(manipulation.reshape, keeps_type=False)
squeeze_ = changing(manipulation.squeeze, keeps_type=False)
transpose_ = changing(manipulation.transpose, keeps_type=False)
unsqueeze_ = changing(manipulation.unsqueeze, keeps_type=False)

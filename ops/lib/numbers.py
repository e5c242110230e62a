"""Promotion, conversion, and the shared parts of elementwise ops."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeVar

import numpy as np

from .. import dtypes
from ..dtypes import Array, DType
from ..errors import OpError
from ..generated import api as op
from ..meta import TensorMeta
from ..registry import kernel, type_rule
from ..value import Value
from .sizes import broadcast

Tensor = TypeVar("Tensor", Array, Value)

HALVES = (dtypes.float16, dtypes.bfloat16)


@cache
def promote(a: DType, b: DType) -> DType:
    """Paddle's rule: floats mix with floats, and complex numbers with anything."""
    if a == b:
        return a
    if a in dtypes.COMPLEXES or b in dtypes.COMPLEXES:
        wide = {a, b} & {dtypes.float64, dtypes.complex128}
        return dtypes.complex128 if wide else dtypes.complex64
    if a in dtypes.FLOATS and b in dtypes.FLOATS:
        return dtypes.float64 if dtypes.float64 in (a, b) else dtypes.float32
    raise OpError(f"{a.name} and {b.name} do not mix; cast one of them")


def inexact(dtype: DType) -> DType:
    """The dtype in which a function such as `exp` gives its result."""
    return dtype if dtype in dtypes.DIFFERENTIABLE else dtypes.float32


def real_part(dtype: DType) -> DType:
    return {dtypes.complex64: dtypes.float32, dtypes.complex128: dtypes.float64}.get(dtype, dtype)


def widened(x: Tensor) -> Tensor:
    """In the dtype to compute in: float32, if it has half precision."""
    if x.dtype not in HALVES:
        return x
    return op.cast(x, dtypes.float32) if isinstance(x, Value) else x.astype(dtypes.float32)


def convert(x: Array, dtype: DType) -> Array:
    if x.dtype.kind == "c" and dtype.kind not in "cb":
        x = x.real
    return x.astype(dtype, copy=False)


def number_as(number: Any, dtype: DType) -> Array:
    """A 0-D array. A number that the dtype cannot hold is converted as `cast` would."""
    if dtype.kind in "iu" and isinstance(number, int | float) and abs(number) >= 2**63:
        # The largest int64 arrives as the float 2**63, which is one too many.
        limits = np.iinfo(dtype)
        return np.array(limits.max if number > 0 else limits.min, dtype)
    if dtype.kind == "f":
        return np.array(number.real, dtype)
    if isinstance(number, int) and abs(number) >= 2**63:
        number = float(number)
    return convert(np.array(number), dtype)


def conj(x: Value) -> Value:
    """A complex gradient is the cotangent times the conjugate of the derivative."""
    return op.conj(x) if x.dtype in dtypes.COMPLEXES else x


def kept(condition: Value, x: Value) -> Value:
    """`x` where the condition holds, and 0 elsewhere, even if `x` is not finite there."""
    return op.where(condition, x, op.full((), 0, x.dtype))


def polynomial(x: Tensor, coefficients: Sequence[float]) -> Tensor:
    """By Horner's rule. The constant term comes first."""
    total = x * coefficients[-1] + coefficients[-2]
    for coefficient in reversed(coefficients[:-2]):
        total = total * x + coefficient
    return total


def broadcast_meta(dtype: DType, *inputs: TensorMeta) -> TensorMeta:
    if any(meta.dims is None for meta in inputs):
        return TensorMeta(None, dtype)
    return TensorMeta(broadcast(*(meta.shape for meta in inputs)), dtype)


def same_type(x: TensorMeta, *_: object) -> TensorMeta:
    return x


def binary(name: str, function: Callable[..., Array], result: DType | None = None) -> None:
    """Define an op by a function like a ufunc, which is given two inputs of one dtype."""

    @type_rule(name)
    def _type(x: TensorMeta, y: TensorMeta) -> TensorMeta:
        common = promote(x.dtype, y.dtype)
        return broadcast_meta(common if result is None else result, x, y)

    @kernel(name)
    def _kernel(x: Array, y: Array, *, out: Array | None = None) -> Array:
        if x.dtype is not y.dtype:
            common = promote(x.dtype, y.dtype)
            x, y = x.astype(common, copy=False), y.astype(common, copy=False)
        return function(x, y, out=out)

    # Whoever knows that the dtypes are equal may call this instead.
    vars(_kernel)["ufunc"] = function if isinstance(function, np.ufunc) else None


def floating(name: str, function: Callable[..., Array]) -> None:
    """Define an op by a function like a ufunc, which is given floats in place of integers."""

    @type_rule(name)
    def _type(x: TensorMeta) -> TensorMeta:
        return TensorMeta(x.dims, inexact(x.dtype))

    @kernel(name)
    def _kernel(x: Array, *, out: Array | None = None) -> Array:
        return function(x.astype(dtypes.float32) if x.dtype.kind in "iub" else x, out=out)

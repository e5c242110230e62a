"""Complex numbers and their parts."""

import numpy as np

from .. import dtypes
from ..dtypes import Array
from ..errors import OpError
from ..generated import api as op
from ..lib.network import select
from ..lib.numbers import broadcast_meta, promote, real_part, same_type
from ..lib.primitives import lower_elementwise
from ..lib.sizes import agree, converted
from ..meta import TensorMeta
from ..registry import composite, gradient, kernel, lowering, type_rule
from ..value import Value, constant


@type_rule("real", "imag")
def part_type(x: TensorMeta) -> TensorMeta:
    return TensorMeta(x.dims, real_part(x.dtype))


kernel("real")(np.real)
kernel("imag")(np.imag)


@gradient("real", "x")
def real_grad(out_grad: Value) -> Value:
    return op.complex(out_grad, constant(0, out_grad.dtype))


@gradient("imag", "x")
def imag_grad(out_grad: Value) -> Value:
    return op.complex(constant(0, out_grad.dtype), out_grad)


type_rule("conj")(same_type)


@kernel("conj")
def conj(x: Array) -> Array:
    return np.conj(x) if x.dtype in dtypes.COMPLEXES else x


@lowering("conj")
def conj_lowering(out: TensorMeta, x: Value) -> Value:
    return op.complex(op.real(x), -op.imag(x)) if x.dtype in dtypes.COMPLEXES else x


@type_rule("complex")
def complex_type(real: TensorMeta, imag: TensorMeta) -> TensorMeta:
    return broadcast_meta(promote(promote(real.dtype, imag.dtype), dtypes.complex64), real, imag)


@kernel("complex")
def complex_(real: Array, imag: Array) -> Array:
    meta = complex_type(TensorMeta(real.shape, real.dtype), TensorMeta(imag.shape, imag.dtype))
    result = np.empty(meta.shape, meta.dtype)
    result.real, result.imag = real, imag
    return result


@gradient("complex", "real")
def complex_real_grad(out_grad: Value) -> Value:
    return op.real(out_grad)


@gradient("complex", "imag")
def complex_imag_grad(out_grad: Value) -> Value:
    return op.imag(out_grad)


@composite("angle")
def angle(x: Value) -> Value:
    if x.dtype in dtypes.COMPLEXES:
        return op.atan2(op.imag(x), op.real(x))
    return op.atan2(constant(0, x.dtype), x + 0)  # Adding 0 turns -0 into 0.


@gradient("angle", "x")
def angle_grad(x: Value, out_grad: Value) -> Value | None:
    if x.dtype not in dtypes.COMPLEXES:
        return None
    squared = op.real(x * op.conj(x))
    return x * 1j * converted(out_grad / select(squared > 0, squared, 1), x.dtype)


@composite("as_real")
def as_real(x: Value) -> Value:
    return op.stack([op.real(x), op.imag(x)], -1)


@composite("as_complex")
def as_complex(x: Value) -> Value:
    if x.ndim == 0 or not agree(x.dims[-1], 2):
        raise OpError(f"the last axis must have size 2, but the input is {x.meta}")
    return op.complex(*op.unstack(x, -1, 2))


for _name in ("real", "imag", "complex"):
    lower_elementwise(_name)

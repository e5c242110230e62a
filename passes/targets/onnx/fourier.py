"""Fourier transforms, on ONNX's DFT. It takes the two parts of a number along a last axis."""

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.families.signal import Fourier
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib.primitives import integer
from xdsl_pir.ops.lib.sizes import converted, product
from xdsl_pir.ops.meta import TensorMeta
from xdsl_pir.ops.value import Value

from .primitives import node
from .whole_ops import rule

_LARGEST_BY_MATRIX = 1024


@rule("fft_c2c")
def _transform(out: TensorMeta, x: Value, how: Fourier) -> Value | None:
    """Unless a size is a power of 2, onnxruntime's DFT is slow, and in float32 may keep 2 digits.

    So a short axis is left to the shared product with a matrix, and another goes through float64.
    """
    axes = how.axes_in(x)
    sizes = [x.dims[axis] for axis in axes]
    is_quick = all(size > 0 and size.bit_count() == 1 for size in sizes)
    if not is_quick and all(0 < size <= _LARGEST_BY_MATRIX for size in sizes):
        return None
    # The sums of the inverse are the conjugate of those of the conjugate.
    parts = op.as_real(x if how.forward else op.conj(x))
    parts = parts if is_quick else converted(parts, dtypes.float64)
    for axis in axes:
        parts = node("DFT", parts.meta, parts, None, integer(axis))
    sums = converted(op.as_complex(parts), x.dtype)
    return how.scaled(sums if how.forward else op.conj(sums), product(map(x.extent, axes)))

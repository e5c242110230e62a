"""Paddle's function for each op that has the trait `public`.

Written by `pir-opgen generate` from the op table and the definitions. Do not edit.
"""

from __future__ import annotations

from collections.abc import Sequence

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import DType

from ... import _C_ops
from ..._C_ops import IntArray, Scalar
from ...core.tensor import Tensor
from .._arguments import Name, Operand, promoted

def sigmoid(x: Tensor, name: Name = None) -> Tensor:
    """The logistic function, 1 / (1 + exp(-x))."""
    return _C_ops.sigmoid(x)

def stanh(x: Tensor, scale_a: float = 0.67, scale_b: float = 1.7159, name: Name = None) -> Tensor:
    """scale_b tanh(scale_a x)."""
    return _C_ops.stanh(x, scale_a, scale_b)

def multiply(x: Operand, y: Operand, name: Name = None) -> Tensor:
    """The product."""
    return _C_ops.multiply(*promoted(x, y))

def floor_divide(x: Operand, y: Operand, name: Name = None) -> Tensor:
    """The quotient, rounded down."""
    return _C_ops.floor_divide(*promoted(x, y))

def remainder(x: Operand, y: Operand, name: Name = None) -> Tensor:
    """What `floor_divide` leaves, with the sign of `y`."""
    return _C_ops.remainder(*promoted(x, y))

def maximum(x: Operand, y: Operand, name: Name = None) -> Tensor:
    """The larger one; NaN if either is."""
    return _C_ops.maximum(*promoted(x, y))

def minimum(x: Operand, y: Operand, name: Name = None) -> Tensor:
    """The smaller one; NaN if either is."""
    return _C_ops.minimum(*promoted(x, y))

def fmax(x: Operand, y: Operand, name: Name = None) -> Tensor:
    """The larger one; NaN only if both are."""
    return _C_ops.fmax(*promoted(x, y))

def fmin(x: Operand, y: Operand, name: Name = None) -> Tensor:
    """The smaller one; NaN only if both are."""
    return _C_ops.fmin(*promoted(x, y))

def atan2(x: Operand, y: Operand, name: Name = None) -> Tensor:
    """The angle of the point with ordinate `x` and abscissa `y`."""
    return _C_ops.atan2(*promoted(x, y))

def heaviside(x: Operand, y: Operand, name: Name = None) -> Tensor:
    """Gives 0 where `x` is negative, 1 where it is positive, and `y` where it is 0."""
    return _C_ops.heaviside(*promoted(x, y))

def copysign(x: Operand, y: Operand, name: Name = None) -> Tensor:
    """The magnitude of `x` with the sign of `y`."""
    return _C_ops.copysign(*promoted(x, y))

def gcd(x: Operand, y: Operand, name: Name = None) -> Tensor:
    """The greatest common divisor, which is never negative."""
    return _C_ops.gcd(*promoted(x, y))

def numel(x: Tensor, name: Name = None) -> Tensor:
    """The number of elements."""
    return _C_ops.numel(x)

def imag(x: Tensor, name: Name = None) -> Tensor:
    """The imaginary part."""
    return _C_ops.imag(x)

def conj(x: Tensor, name: Name = None) -> Tensor:
    """The complex conjugate."""
    return _C_ops.conj(x)

def angle(x: Tensor, name: Name = None) -> Tensor:
    """The argument, from -pi to pi."""
    return _C_ops.angle(x)

def as_real(x: Tensor, name: Name = None) -> Tensor:
    """Puts the two parts along a new last axis."""
    return _C_ops.as_real(x)

def as_complex(x: Tensor, name: Name = None) -> Tensor:
    """Takes the two parts from a last axis of size 2."""
    return _C_ops.as_complex(x)

def bmm(x: Operand, y: Operand, name: Name = None) -> Tensor:
    """The products of two equally long batches of matrices."""
    return _C_ops.bmm(*promoted(x, y))

def dot(x: Operand, y: Operand, name: Name = None) -> Tensor:
    """The inner product of two vectors, or of each pair of rows."""
    return _C_ops.dot(*promoted(x, y))

def kron(x: Operand, y: Operand, name: Name = None) -> Tensor:
    """The Kronecker product."""
    return _C_ops.kron(*promoted(x, y))

def equal(x: Operand, y: Operand, name: Name = None) -> Tensor:
    """Whether `x == y`."""
    return _C_ops.equal(*promoted(x, y))

def not_equal(x: Operand, y: Operand, name: Name = None) -> Tensor:
    """Whether `x != y`."""
    return _C_ops.not_equal(*promoted(x, y))

def less_than(x: Operand, y: Operand, name: Name = None) -> Tensor:
    """Whether `x < y`."""
    return _C_ops.less_than(*promoted(x, y))

def less_equal(x: Operand, y: Operand, name: Name = None) -> Tensor:
    """Whether `x <= y`."""
    return _C_ops.less_equal(*promoted(x, y))

def greater_than(x: Operand, y: Operand, name: Name = None) -> Tensor:
    """Whether `x > y`."""
    return _C_ops.greater_than(*promoted(x, y))

def greater_equal(x: Operand, y: Operand, name: Name = None) -> Tensor:
    """Whether `x >= y`."""
    return _C_ops.greater_equal(*promoted(x, y))

def logical_and(x: Operand, y: Operand, name: Name = None) -> Tensor:
    """Whether both are nonzero."""
    return _C_ops.logical_and(*promoted(x, y))

def logical_or(x: Operand, y: Operand, name: Name = None) -> Tensor:
    """Whether either is nonzero."""
    return _C_ops.logical_or(*promoted(x, y))

def logical_xor(x: Operand, y: Operand, name: Name = None) -> Tensor:
    """Whether exactly one is nonzero."""
    return _C_ops.logical_xor(*promoted(x, y))

def logical_not(x: Tensor, name: Name = None) -> Tensor:
    """Whether it is zero."""
    return _C_ops.logical_not(x)

def isnan(x: Tensor, name: Name = None) -> Tensor:
    """Whether it is NaN."""
    return _C_ops.isnan(x)

def isinf(x: Tensor, name: Name = None) -> Tensor:
    """Whether it is infinite."""
    return _C_ops.isinf(x)

def isfinite(x: Tensor, name: Name = None) -> Tensor:
    """Whether it is neither infinite nor NaN."""
    return _C_ops.isfinite(x)

def equal_all(x: Operand, y: Operand, name: Name = None) -> Tensor:
    """Whether the shapes and all elements are equal."""
    return _C_ops.equal_all(*promoted(x, y))

def i0(x: Tensor, name: Name = None) -> Tensor:
    """The modified Bessel function of the first kind and order 0."""
    return _C_ops.i0(x)

def i0e(x: Tensor, name: Name = None) -> Tensor:
    """Gives `exp(-abs(x)) * i0(x)`, without overflow."""
    return _C_ops.i0e(x)

def i1(x: Tensor, name: Name = None) -> Tensor:
    """The modified Bessel function of the first kind and order 1."""
    return _C_ops.i1(x)

def i1e(x: Tensor, name: Name = None) -> Tensor:
    """Gives `exp(-abs(x)) * i1(x)`, without overflow."""
    return _C_ops.i1e(x)

def polygamma(x: Tensor, n: int, name: Name = None) -> Tensor:
    """The `n`th derivative of `digamma`."""
    return _C_ops.polygamma(x, n)

def gammaincc(x: Operand, y: Operand, name: Name = None) -> Tensor:
    """The regularized upper incomplete gamma function, of order `x`, from `y` on. A gradient by `x` is refused."""
    return _C_ops.gammaincc(*promoted(x, y))

def gammainc(x: Operand, y: Operand, name: Name = None) -> Tensor:
    """The regularized lower incomplete gamma function, of order `x`, up to `y`. A gradient by `x` is refused."""
    return _C_ops.gammainc(*promoted(x, y))

def nextafter(x: Operand, y: Operand, name: Name = None) -> Tensor:
    """The number next to `x` in the direction of `y`."""
    return _C_ops.nextafter(*promoted(x, y))

def inverse(x: Tensor, name: Name = None) -> Tensor:
    """The inverse of each matrix."""
    return _C_ops.inverse(x)

def cholesky(x: Tensor, upper: bool = False, name: Name = None) -> Tensor:
    """The triangular factor of each positive definite matrix. Reads one triangle; the gradient is symmetric."""
    return _C_ops.cholesky(x, upper)

def matrix_power(x: Tensor, n: int, name: Name = None) -> Tensor:
    """Each matrix to a whole power."""
    return _C_ops.matrix_power(x, n)

def lgamma(x: Tensor, name: Name = None) -> Tensor:
    """The logarithm of the magnitude of the gamma function. Infinite at its poles."""
    return _C_ops.lgamma(x)

def digamma(x: Tensor, name: Name = None) -> Tensor:
    """The derivative of `lgamma`. NaN at its poles, which are 0, -1, -2, ..."""
    return _C_ops.digamma(x)

def gammaln(x: Tensor, name: Name = None) -> Tensor:
    """Another name for `lgamma`."""
    return _C_ops.gammaln(x)

def sinc(x: Tensor, name: Name = None) -> Tensor:
    """Gives `sin(pi * x) / (pi * x)`, and 1 at 0."""
    return _C_ops.sinc(x)

def abs(x: Tensor, name: Name = None) -> Tensor:
    """The magnitude."""
    return _C_ops.abs(x)

def sign(x: Tensor, name: Name = None) -> Tensor:
    """Gives -1, 0 or 1."""
    return _C_ops.sign(x)

def exp(x: Tensor, name: Name = None) -> Tensor:
    """The exponential."""
    return _C_ops.exp(x)

def expm1(x: Tensor, name: Name = None) -> Tensor:
    """Gives `exp(x) - 1`, accurate near 0."""
    return _C_ops.expm1(x)

def log(x: Tensor, name: Name = None) -> Tensor:
    """The natural logarithm."""
    return _C_ops.log(x)

def log2(x: Tensor, name: Name = None) -> Tensor:
    """The logarithm to base 2."""
    return _C_ops.log2(x)

def log10(x: Tensor, name: Name = None) -> Tensor:
    """The logarithm to base 10."""
    return _C_ops.log10(x)

def log1p(x: Tensor, name: Name = None) -> Tensor:
    """Gives `log(1 + x)`, accurate near 0."""
    return _C_ops.log1p(x)

def sqrt(x: Tensor, name: Name = None) -> Tensor:
    """The square root."""
    return _C_ops.sqrt(x)

def rsqrt(x: Tensor, name: Name = None) -> Tensor:
    """Gives `1 / sqrt(x)`."""
    return _C_ops.rsqrt(x)

def square(x: Tensor, name: Name = None) -> Tensor:
    """Gives `x * x`."""
    return _C_ops.square(x)

def reciprocal(x: Tensor, name: Name = None) -> Tensor:
    """Gives `1 / x`."""
    return _C_ops.reciprocal(x)

def sin(x: Tensor, name: Name = None) -> Tensor:
    """The sine."""
    return _C_ops.sin(x)

def cos(x: Tensor, name: Name = None) -> Tensor:
    """The cosine."""
    return _C_ops.cos(x)

def tan(x: Tensor, name: Name = None) -> Tensor:
    """The tangent."""
    return _C_ops.tan(x)

def asin(x: Tensor, name: Name = None) -> Tensor:
    """The inverse sine."""
    return _C_ops.asin(x)

def acos(x: Tensor, name: Name = None) -> Tensor:
    """The inverse cosine."""
    return _C_ops.acos(x)

def atan(x: Tensor, name: Name = None) -> Tensor:
    """The inverse tangent."""
    return _C_ops.atan(x)

def sinh(x: Tensor, name: Name = None) -> Tensor:
    """The hyperbolic sine."""
    return _C_ops.sinh(x)

def cosh(x: Tensor, name: Name = None) -> Tensor:
    """The hyperbolic cosine."""
    return _C_ops.cosh(x)

def tanh(x: Tensor, name: Name = None) -> Tensor:
    """The hyperbolic tangent."""
    return _C_ops.tanh(x)

def asinh(x: Tensor, name: Name = None) -> Tensor:
    """The inverse hyperbolic sine."""
    return _C_ops.asinh(x)

def acosh(x: Tensor, name: Name = None) -> Tensor:
    """The inverse hyperbolic cosine."""
    return _C_ops.acosh(x)

def atanh(x: Tensor, name: Name = None) -> Tensor:
    """The inverse hyperbolic tangent."""
    return _C_ops.atanh(x)

def erf(x: Tensor, name: Name = None) -> Tensor:
    """The error function."""
    return _C_ops.erf(x)

def erfinv(x: Tensor, name: Name = None) -> Tensor:
    """The inverse of the error function."""
    return _C_ops.erfinv(x)

def floor(x: Tensor, name: Name = None) -> Tensor:
    """Rounds down."""
    return _C_ops.floor(x)

def ceil(x: Tensor, name: Name = None) -> Tensor:
    """Rounds up."""
    return _C_ops.ceil(x)

"""Softmax and its logarithm, shifted by the maximum so that nothing overflows."""

import numpy as np

from ..batches import batch_along
from ..dtypes import Array
from ..generated import api as op
from ..lib.network import in_float32
from ..lib.sizes import axis_of
from ..lib.summation import total
from ..meta import TensorMeta
from ..registry import composite, gradient, kernel, type_rule
from ..value import Value


@type_rule("softmax", "log_softmax")
def softmax_type(x: TensorMeta, axis: int) -> TensorMeta:
    axis_of(axis, x.ndim)
    return x


def _axes(x: Value | Array, axis: int) -> tuple[int, ...]:
    return (axis_of(axis, x.ndim),) if x.ndim else ()


def _total(x: Value, axis: int) -> Value:
    return op.sum(x, _axes(x, axis), None, True)


def _shifted(x: Value, axis: int) -> Value:
    return x if 0 in x.dims else x - op.max(x, _axes(x, axis), True)


def _shifted_array(x: Array, axis: int) -> Array:
    peak = x.max(_axes(x, axis), keepdims=True, initial=-np.inf)
    return np.subtract(x, peak, out=np.empty_like(x))


@composite("softmax")
@in_float32
def softmax(x: Value, axis: int) -> Value:
    weights = op.exp(_shifted(x, axis))
    return weights / _total(weights, axis)


@kernel("softmax")
@in_float32
def softmax_kernel(x: Array, axis: int) -> Array:
    out = _shifted_array(x, axis)
    np.exp(out, out=out)
    out /= total(out, _axes(x, axis), True)
    return out


@gradient("softmax", "x")
@in_float32
def softmax_grad(out: Value, out_grad: Value, axis: int) -> Value:
    return (out_grad - _total(out_grad * out, axis)) * out


@composite("log_softmax")
@in_float32
def log_softmax(x: Value, axis: int) -> Value:
    shifted = _shifted(x, axis)
    return shifted - op.log(_total(op.exp(shifted), axis))


@kernel("log_softmax")
@in_float32
def log_softmax_kernel(x: Array, axis: int) -> Array:
    out = _shifted_array(x, axis)
    out -= np.log(total(np.exp(out), _axes(x, axis), True))
    return out


@gradient("log_softmax", "x")
@in_float32
def log_softmax_grad(out: Value, out_grad: Value, axis: int) -> Value:
    return out_grad - op.exp(out) * _total(out_grad, axis)


batch_along("axis", "softmax", "log_softmax")

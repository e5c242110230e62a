"""Batch, layer, group and instance normalization. Statistics have at least single precision.

Gradients work the statistics out again from x, so that they can be differentiated in turn.
"""

from typing import NamedTuple

from .. import dtypes
from ..errors import OpError
from ..generated import api as op
from ..lib.checks import require_shape
from ..lib.network import along, channel_axis, from_channels_first, to_channels_first
from ..lib.numbers import widened
from ..lib.sizes import axis_of, converted, size_of
from ..meta import DYNAMIC
from ..registry import composite, gradient
from ..value import Value

Axes = tuple[int, ...]


class _Standardized(NamedTuple):
    """x, less its mean over `axes`, and its statistics. Those keep x's rank."""

    axes: Axes
    centered: Value
    mean: Value
    variance: Value
    inverse_deviation: Value

    def values(self) -> Value:
        return self.centered * self.inverse_deviation

    def pull_back(self, values: Value, cotangent: Value) -> Value:
        """The gradient of x from that of `values`."""
        slope = op.mean(cotangent * values, self.axes, True)
        offset = op.mean(cotangent, self.axes, True)
        return (cotangent - (values * slope + offset)) * self.inverse_deviation

    def squeezed(self, statistic: Value) -> Value:
        return op.squeeze(statistic, self.axes)


def _standardize(x: Value, axes: Axes, epsilon: float) -> _Standardized:
    mean = op.mean(x, axes, True)
    centered = x - mean
    variance = op.mean(centered * centered, axes, True)
    return _Standardized(axes, centered, mean, variance, op.rsqrt(variance + epsilon))


def _per_channel(name: str, vector: Value, x: Value, axis: int) -> Value:
    require_shape(name, vector, (x.dims[axis],))
    return along(converted(vector, x.dtype), axis, x.ndim)


def _channel_affine(x: Value, scale: Value | None, bias: Value | None, axis: int) -> Value:
    if scale is not None:
        x = x * _per_channel("scale", scale, x, axis)
    return x if bias is None else x + _per_channel("bias", bias, x, axis)


def _other_axes(x: Value, axis: int) -> Axes:
    return tuple(other for other in range(x.ndim) if other != axis)


class BatchNorm(NamedTuple):
    """The attributes of `batch_norm`."""

    is_test: bool
    momentum: float
    epsilon: float
    data_format: str
    use_global_stats: bool
    trainable_statistics: bool

    @property
    def uses_running(self) -> bool:
        return self.use_global_stats or (self.is_test and not self.trainable_statistics)


@composite("batch_norm")
def batch_norm(
    x: Value, mean: Value, variance: Value, scale: Value | None, bias: Value | None, how: BatchNorm
) -> tuple[Value, ...]:
    axis, wide = channel_axis(x, how.data_format), widened(x)
    require_shape("mean", mean, (x.dims[axis],))
    require_shape("variance", variance, (x.dims[axis],))
    if how.uses_running:
        used_mean = converted(mean, wide.dtype)
        inverse_deviation = op.rsqrt(converted(variance, wide.dtype) + how.epsilon)
        factor = _channel_affine(inverse_deviation, scale, None, 0)
        shift = _channel_affine(-(used_mean * factor), None, bias, 0)
        out = _channel_affine(wide, factor, shift, axis)
        running = [op.assign(mean), op.assign(variance)]
        used_mean = op.assign(used_mean)
    else:
        batch = _standardize(wide, _other_axes(x, axis), how.epsilon)
        used_mean, used_variance, inverse_deviation = map(batch.squeezed, batch[2:])
        factor = _channel_affine(inverse_deviation, scale, None, 0)
        out = _channel_affine(batch.centered, factor, bias, axis)
        running = [
            op.assign(old) if 0 in x.dims else _moving_average(old, new, how.momentum)
            for old, new in ((mean, used_mean), (variance, used_variance))
        ]
    reserve_space = op.full((0,), 0, dtypes.uint8)
    return converted(out, x.dtype), *running, used_mean, inverse_deviation, reserve_space


@composite("sync_batch_norm")
def sync_batch_norm(
    x: Value, mean: Value, variance: Value, scale: Value | None, bias: Value | None, how: BatchNorm
) -> tuple[Value, ...]:
    return op.batch_norm(x, mean, variance, scale, bias, *how)


@gradient("batch_norm", "x", "scale")
@gradient("sync_batch_norm", "x", "scale")
def batch_norm_grad(
    x: Value, scale: Value | None, saved_mean: Value, saved_variance: Value, out_grad: Value,
    how: BatchNorm,
) -> tuple[Value, Value]:  # fmt: skip
    axis, x, out_grad = channel_axis(x, how.data_format), widened(x), widened(out_grad)
    axes = _other_axes(x, axis)
    if how.uses_running:
        inverse_deviation = along(saved_variance, axis, x.ndim)  # That is what Paddle saves.
        values = (x - along(saved_mean, axis, x.ndim)) * inverse_deviation
        x_grad = out_grad * inverse_deviation
    else:
        batch = _standardize(x, axes, how.epsilon)
        values = batch.values()
        x_grad = batch.pull_back(values, out_grad)  # Its two sums are the other gradients.
    return _channel_affine(x_grad, scale, None, axis), op.sum(out_grad * values, axes)


@gradient("batch_norm", "bias")
@gradient("sync_batch_norm", "bias")
def batch_norm_bias_grad(out_grad: Value, data_format: str) -> Value:
    return op.sum(widened(out_grad), _other_axes(out_grad, channel_axis(out_grad, data_format)))


def _moving_average(old: Value, new: Value, momentum: float) -> Value:
    return converted(converted(old, new.dtype) * momentum + new * (1 - momentum), old.dtype)


def _layer_axes(x: Value, begin_norm_axis: int) -> Axes:
    if not x.ndim:
        raise OpError("'x' must have at least one dimension")
    return tuple(range(axis_of(begin_norm_axis, x.ndim), x.ndim))


def _per_element(name: str, weights: Value, x: Value, axes: Axes) -> Value:
    dims = x.dims[axes[0] :]
    require_shape(name, weights, (size_of(dims),))
    weights = converted(weights, x.dtype)
    return weights if len(axes) == 1 else op.reshape(weights, tuple(map(x.extent, axes)))


def _summed_over_rows(x: Value, axes: Axes) -> Value:
    return op.flatten(op.sum(x, tuple(range(axes[0]))) if axes[0] else x, 0, -1)


@composite("layer_norm")
def layer_norm(
    x: Value, scale: Value | None, bias: Value | None, epsilon: float, begin_norm_axis: int
) -> tuple[Value, Value, Value]:
    axes = _layer_axes(x, begin_norm_axis)
    rows = _standardize(widened(x), axes, epsilon)
    out = rows.values()
    if scale is not None:
        out = out * _per_element("scale", scale, out, axes)
    if bias is not None:
        out = out + _per_element("bias", bias, out, axes)
    return converted(out, x.dtype), rows.squeezed(rows.mean), rows.squeezed(rows.variance)


@gradient("layer_norm", "x", "scale")
def layer_norm_grad(
    x: Value, scale: Value | None, out_grad: Value, epsilon: float, begin_norm_axis: int
) -> tuple[Value, Value | None]:
    axes, out_grad = _layer_axes(x, begin_norm_axis), widened(out_grad)
    rows = _standardize(widened(x), axes, epsilon)
    values = rows.values()
    if scale is None:
        return rows.pull_back(values, out_grad), None
    x_grad = rows.pull_back(values, out_grad * _per_element("scale", scale, values, axes))
    return x_grad, _summed_over_rows(out_grad * values, axes)


@gradient("layer_norm", "bias")
def layer_norm_bias_grad(out_grad: Value, begin_norm_axis: int) -> Value:
    return _summed_over_rows(widened(out_grad), _layer_axes(out_grad, begin_norm_axis))


@composite("group_norm")
def group_norm(
    x: Value, scale: Value | None, bias: Value | None, epsilon: float, groups: int, data_format: str
) -> tuple[Value, Value, Value]:
    wide = widened(to_channels_first(x, data_format))
    if groups < 1 or (wide.dims[1] != DYNAMIC and wide.dims[1] % groups):
        raise OpError(f"{wide.dims[1]} channels do not divide into {groups} groups")
    batch, channels, *size = wide.extents()
    grouped = op.reshape(wide, (batch, groups, channels // groups, *size))
    each = _standardize(grouped, tuple(range(2, grouped.ndim)), epsilon)
    out = _channel_affine(op.reshape(each.values(), (batch, channels, *size)), scale, bias, 1)
    out = from_channels_first(converted(out, x.dtype), data_format)
    return out, each.squeezed(each.mean), each.squeezed(each.variance)


@composite("instance_norm")
def instance_norm(
    x: Value, scale: Value | None, bias: Value | None, epsilon: float
) -> tuple[Value, Value, Value]:
    channels = x.extent(channel_axis(x, "NCHW"))
    planes = widened(x) if x.ndim > 2 else op.reshape(widened(x), (x.extent(0), channels, 1))
    each = _standardize(planes, tuple(range(2, planes.ndim)), epsilon)
    values = each.values() if x.ndim > 2 else each.squeezed(each.values())
    out = converted(_channel_affine(values, scale, bias, 1), x.dtype)
    return out, op.flatten(each.mean, 0, -1), op.flatten(each.inverse_deviation, 0, -1)

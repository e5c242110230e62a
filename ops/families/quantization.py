"""Symmetric quantization. A scale is the magnitude that the highest level stands for.

Levels are whole numbers in a float tensor. Every op is made of `quantize_linear` and
`dequantize_linear`. Gradients go straight through: rounding and clipping count as the identity,
and a scale as a constant.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from ..dtypes import Array
from ..errors import OpError
from ..generated import api as op
from ..lib.checks import require_shape, same_dtype
from ..lib.network import along, at_least, equals, round_half_away, select
from ..lib.numbers import broadcast_meta, widened
from ..lib.sizes import as_tensor, axis_of, converted, positions
from ..meta import Ints, TensorMeta
from ..registry import composite, kernel, lowering, type_rule
from ..value import Value

TIES_TO_EVEN, TIES_AWAY = 0, 1
"""The values of `round_type`. Only the first uses the level `-qmax - 1`."""

WHOLE_TENSOR = -1
"""The `quant_axis` of a single scale."""

_FLOAT8 = {448: (3, -6), 57344: (2, -14)}
"""With these as `qmax` the levels are 8-bit floats: their mantissa bits and least exponent."""

_LINEAR_MOVING_RATE = 0.9

Results = tuple[Value | None, ...]


class Linear(NamedTuple):
    """The attributes that `quantize_linear` and `dequantize_linear` read."""

    quant_axis: int
    qmax: int
    round_type: int
    is_test: bool
    only_observer: bool


class _Levels(NamedTuple):
    """The attributes that all the `fake_quantize` ops have."""

    bit_length: int
    round_type: int


class _Observed(NamedTuple):
    """A scale, and the moving sums of weights and of magnitudes that it is the ratio of."""

    scale: Value
    state: Value | None
    accum: Value | None


def _highest_level(bits: int) -> int:
    if not 2 <= bits <= 32:
        raise OpError(f"the number of bits must be from 2 to 32, not {bits}")
    return 2 ** (bits - 1) - 1


def _aligned(scale: Value, x: Value, axis: int) -> Value:
    """The scale, in x's dtype and in a shape that broadcasts against it. It has no gradient."""
    flat = op.flatten(converted(op.share_data(scale), x.dtype), 0, -1)
    if axis < 0 or flat.dims == (1,):
        return as_tensor(flat, x.dtype)
    require_shape("scale", flat, (x.dims[axis_of(axis, x.ndim)],))
    return along(flat, axis, x.ndim)


def nonzero_scale(scale: Value) -> Value:
    """A channel of zeros has the scale 0, which cannot be divided by."""
    return select(scale <= 1e-30, scale + 1e-6, scale)


def _largest_magnitude(x: Value, axis: int = WHOLE_TENSOR) -> Value:
    """A vector. It has no gradient."""
    # Paddle may compute in place on the result of `share_data`, so that must not be x's memory.
    magnitudes = op.share_data(op.abs(x))
    if axis < 0:
        return op.reshape(op.max(magnitudes), (1,))
    others = tuple(each for each in range(x.ndim) if each != axis_of(axis, x.ndim))
    return op.max(magnitudes, others) if others else magnitudes


def _unchanged(scale: Value, accum: Value | None, state: Value | None) -> _Observed:
    state, accum = (None if each is None else op.assign(each) for each in (state, accum))
    return _Observed(op.assign(scale), state, accum)


def _moving_average(x: Value, accum: Value | None, state: Value | None, rate: float) -> _Observed:
    if accum is None or state is None:
        raise OpError("unless 'is_test' is set, it needs 'in_accum' and 'in_state'")
    accum = accum * rate + as_tensor(_largest_magnitude(x), accum.dtype)
    state = state * rate + 1
    return _Observed(converted(op.reshape(accum / state, (1,)), x.dtype), state, accum)


def _linear_scale(
    x: Value, scale: Value, accum: Value | None, state: Value | None, how: Linear
) -> _Observed:
    if how.is_test:
        return _unchanged(scale, accum, state)
    if how.quant_axis < 0:
        found = _moving_average(x, accum, state, _LINEAR_MOVING_RATE)
    else:
        found = _unchanged(_largest_magnitude(x, how.quant_axis), accum, state)
    return found._replace(scale=op.reshape_as(converted(found.scale, scale.dtype), scale))


@type_rule("straight_through")
def straight_through_type(exact: TensorMeta, rounded: TensorMeta) -> TensorMeta:
    same_dtype([exact, rounded])
    return broadcast_meta(rounded.dtype, exact, rounded)


@kernel("straight_through")
def straight_through(exact: Array, rounded: Array) -> Array:
    return (
        rounded if exact.shape == rounded.shape else np.broadcast_arrays(exact, rounded)[1].copy()
    )


@lowering("straight_through")
def straight_through_lowering(out: TensorMeta, exact: Value, rounded: Value) -> Value:
    return rounded if exact.dims == rounded.dims else op.broadcast_tensors([exact, rounded])[1]


def _nearest_float8(exact: Value, qmax: int) -> Value:
    exact, (mantissa_bits, least_exponent) = op.clip(exact, -qmax, qmax), _FLOAT8[qmax]
    exponent = op.floor(op.log2(at_least(op.abs(exact), 2.0**least_exponent)))
    spacing = op.elementwise_pow(as_tensor(2, exact.dtype), exponent - mantissa_bits)
    return op.round(exact / spacing) * spacing


def _nearest_level(x: Value, scale: Value, qmax: int, round_type: int) -> Value:
    if qmax < 1 or round_type not in (TIES_TO_EVEN, TIES_AWAY):
        raise OpError("'qmax' must be positive, and 'round_type' must be 0 or 1")
    factor = qmax * (1 / nonzero_scale(scale))  # In Paddle's order, which decides near ties.
    exact = x * factor
    if round_type == TIES_AWAY:
        level = round_half_away(op.minimum(op.maximum(x, -scale), scale) * factor)
    elif qmax in _FLOAT8:
        level = _nearest_float8(exact, qmax)
    else:
        level = op.clip(op.round(exact), -qmax - 1, qmax)
    return op.straight_through(exact, level)


@composite("quantize_linear")
def quantize_linear(
    x: Value, scale: Value, *, in_accum: Value | None, in_state: Value | None, how: Linear
) -> Results:
    scale, state, accum = _linear_scale(x, scale, in_accum, in_state, how)
    if how.only_observer:
        return op.assign(x), state, accum, scale
    wide = widened(x)
    levels = _nearest_level(wide, _aligned(scale, wide, how.quant_axis), how.qmax, how.round_type)
    return converted(levels, x.dtype), state, accum, scale


def _dequantized(levels: Value, scale: Value, axis: int, highest: float) -> Value:
    wide = widened(converted(levels, scale.dtype))
    return converted(wide * _aligned(scale, wide, axis) / highest, scale.dtype)


@composite("dequantize_linear")
def dequantize_linear(
    x: Value, scale: Value, *, in_accum: Value | None, in_state: Value | None, how: Linear
) -> Results:
    if how.only_observer:
        y = op.cast(x, scale.dtype)
    else:
        y = _dequantized(x, scale, how.quant_axis, how.qmax)
    scale, state, accum = _unchanged(scale, in_accum, in_state)
    return y, state, accum, scale


def _faked(restores: bool, x: Value, scale: Value, axis: int, levels: _Levels) -> Value:
    """The levels of x; or if it `restores`, the numbers that those stand for."""
    highest, scale = _highest_level(levels.bit_length), converted(scale, x.dtype)
    no_state = (op.full((1,), 0, x.dtype), None, None)
    how = (axis, levels.bit_length, -highest - 1, highest, levels.round_type)
    found = op.quantize_linear(x, scale, *no_state, *how)[0]
    return op.dequantize_linear(found, scale, *no_state, *how)[0] if restores else found


def _by_largest(restores: bool, x: Value, levels: _Levels) -> Results:
    scale = _largest_magnitude(x)
    return _faked(restores, x, scale, WHOLE_TENSOR, levels), scale


def _by_channel(restores: bool, x: Value, levels: _Levels, quant_axis: int) -> Results:
    axis = axis_of(quant_axis, x.ndim)
    scale = _largest_magnitude(x, axis)
    return _faked(restores, x, scale, axis, levels), scale


def _by_moving_average(
    restores: bool, x: Value, scale: Value, accum: Value | None, state: Value | None,
    levels: _Levels, moving_rate: float, is_test: bool,
) -> Results:  # fmt: skip
    if is_test:
        found = _unchanged(scale, accum, state)
    else:
        found = _moving_average(x, accum, state, moving_rate)
        found = found._replace(scale=op.reshape_as(converted(found.scale, scale.dtype), scale))
    return _faked(restores, x, found.scale, WHOLE_TENSOR, levels), *found


for _restores, _action in ((False, "quantize"), (True, "quantize_dequantize")):
    composite(f"fake_{_action}_abs_max")(partial(_by_largest, _restores))
    composite(f"fake_channel_wise_{_action}_abs_max")(partial(_by_channel, _restores))
    composite(f"fake_{_action}_moving_average_abs_max")(partial(_by_moving_average, _restores))


@composite("fake_quantize_range_abs_max")
def fake_quantize_range_abs_max(
    x: Value, scale: Value, step: Value | None, levels: _Levels, window_size: int, is_test: bool
) -> Results:
    """The window of earlier magnitudes is no input, so it holds only this step's."""
    if window_size < 1:
        raise OpError(f"'window_size' must be positive, not {window_size}")
    largest = as_tensor(0 if is_test else _largest_magnitude(x), x.dtype)
    scale, places = at_least(scale, largest), positions(window_size)
    place = as_tensor(0 if step is None else step, places.dtype) % window_size
    window = select(equals(places, place), largest, 0)
    return _faked(False, x, scale, WHOLE_TENSOR, levels), scale, window


@composite("moving_average_abs_max_scale")
def moving_average_abs_max_scale(
    x: Value, accum: Value | None, state: Value | None, moving_rate: float, is_test: bool
) -> Results:
    if not is_test:
        return op.assign(x), *_moving_average(x, accum, state, moving_rate)
    if accum is None or state is None:
        scale = _largest_magnitude(x)
    else:
        scale = converted(op.reshape(accum / state, (1,)), x.dtype)
    return op.assign(x), *_unchanged(scale, accum, state)


@composite("fake_dequantize_max_abs", "dequantize_abs_max")
def dequantize_max_abs(x: Value, scale: Value, max_range: float) -> Value:
    return _dequantized(x, scale, WHOLE_TENSOR, max_range)


@composite("fake_channel_wise_dequantize_max_abs")
def fake_channel_wise_dequantize_max_abs(
    x: Value, scales: list[Value], quant_bits: Ints, quant_axis: int, x_num_col_dims: int
) -> Value:
    """With two scales, x is a product of levels: of weights by channel, and of activations."""
    if len(scales) not in (1, 2) or len(quant_bits) < len(scales):
        raise OpError("expected one or two 'scales', and 'quant_bits' for each")
    axes = (axis_of(quant_axis if len(scales) == 1 else x_num_col_dims, x.ndim), WHOLE_TENSOR)
    for scale, axis, bits in zip(scales, axes, quant_bits):
        x = _dequantized(x, converted(scale, x.dtype), axis, _highest_level(bits))
    return x

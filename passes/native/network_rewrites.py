"""For `native-primitives`: products, convolutions and pooling in forms that have generated code."""

from math import inf, prod
from operator import add
from typing import NamedTuple

from xdsl_pir.dialects.emitter import Symbol
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib.network import select
from xdsl_pir.ops.lib.sizes import moved, positions
from xdsl_pir.ops.lib.windows import Pooling, Slide, Sliding
from xdsl_pir.ops.meta import Ints, TensorMeta
from xdsl_pir.ops.symbolic import divides, has_symbols, hint, same
from xdsl_pir.ops.value import Value

from .geometry import repays_layout
from .preparation import is_weight
from .rewrites import reshaped, rewrites
from .tensors import FLOATS
from .trained_layers import strided_input_adjoint

_LEAST_PHASED_CHANNELS = 8
_CACHED = 1 << 21
"""A vector times a larger matrix is a sum of rows, which reads the matrix in order."""
_FEW_WINDOWS = 8
_FEW_SAMPLES = 4
"""So few vectors are better multiplied by a matrix as a reduction than as a product."""


def _is_packed(weights: Value) -> bool:
    """Whether `channels-last` will have a better form."""
    return isinstance(weights, Symbol) and is_weight(weights.ssa)


def _inner_products(x: Value, y: Value) -> Value:
    """Of each row of x with each row of y."""
    return op.sum(op.unsqueeze(x, (-2,)) * op.unsqueeze(y, (-3,)), (-1,), x.dtype, True)


@rewrites("matmul")
def _matmul(result: TensorMeta, x: Value, y: Value, turn_x: bool, turn_y: bool) -> Value | None:
    if x.dtype != y.dtype or x.dtype not in FLOATS:
        return None
    if x.ndim == 1:
        return reshaped(op.matmul(op.reshape(x, (1, -1)), y, False, turn_y), result.shape)
    if y.ndim == 1:
        return reshaped(op.matmul(x, op.reshape(y, (1, -1)), turn_x, True), result.shape)
    if y.ndim == 2 and _is_packed(y) and not turn_x and result.shape[-1] > 1:
        return None
    is_vector = same(prod(result.shape[:-1]), 1)
    if y.ndim == 2 and not turn_y and is_vector and hint(prod(y.dims)) > _CACHED:
        return reshaped(op.sum(op.reshape(x, (-1, 1)) * y, (0,), x.dtype, True), result.shape)
    if turn_x or not (same(result.shape[-1], 1) or (turn_y and is_vector)):
        return None
    rows = y if turn_y else op.reshape(y, (*y.dims[:-2], 1, -1))
    return reshaped(_inner_products(x, rows), result.shape)


def _with_height(x: Value) -> Value:
    return op.unsqueeze(x, (2,))


def _as_2d(how: Sliding) -> Sliding:
    strides, dilations = (1, *how.strides), (1, *how.dilations)
    return how._replace(strides=strides, paddings=(0, 0, *how.paddings), dilations=dilations)


@rewrites("convolution")
def _convolution(result: TensorMeta, x: Value, filter: Value, how: Sliding) -> Value | None:
    if x.ndim == 3:
        out = op.convolution(_with_height(x), _with_height(filter), *_as_2d(how))
        return reshaped(out, result.shape)
    sizes = (*x.dims[2:], *filter.dims[2:], *result.shape[2:])
    if not same(prod(sizes), 1) or how.groups != 1 or any(how.paddings) or _is_packed(filter):
        return None
    vectors, matrix = op.flatten(x, 1, -1), op.flatten(filter, 1, -1)
    if hint(x.dims[0]) <= _FEW_SAMPLES:
        return reshaped(_inner_products(vectors, matrix), result.shape)
    return reshaped(op.matmul(vectors, matrix, False, True), result.shape)


@rewrites("convolution_filter_adjoint")
def _filter_adjoint(
    result: TensorMeta, x: Value, y: Value, size: Ints, how: Sliding
) -> Value | None:
    if x.ndim != 3:
        return None
    wide = _with_height(x), _with_height(y), (1, *size)
    return reshaped(op.convolution_filter_adjoint(*wide, *_as_2d(how)), result.shape)


@rewrites("convolution_input_adjoint")
def _input_adjoint(
    result: TensorMeta, y: Value, filter: Value, size: Ints, how: Sliding
) -> Value | None:
    """A convolution by the mirrored filter. With strides, each phase of the result is one by some
    of the taps. What suits neither is a product that is then folded."""
    if y.ndim == 3:
        wide = _with_height(y), _with_height(filter), (1, *size)
        return reshaped(op.convolution_input_adjoint(*wide, *_as_2d(how)), result.shape)
    if y.ndim != 4:
        return None
    filters, channels, *window = filter.dims
    axes, groups = how.axes(size, window), how.groups
    spans = [(axis.window - 1) * axis.dilation for axis in axes]
    full = [span - pad for span, axis in zip(spans, axes) for pad in (axis.before, axis.after)]
    if set(how.strides) == {1} and min(full) >= 0:
        return op.convolution(
            y, _mirrored(filter, groups), *how._replace(paddings=full, same=False)
        )
    if _is_packed(filter) and groups == 1 and all(map(_has_even_phases, axes)):
        return _by_phases(y, filter, axes)
    has_channels = channels >= _LEAST_PHASED_CHANNELS or filters == groups
    is_regular = set(how.dilations) == {1} and not has_symbols([axis.before for axis in axes])
    if has_channels and is_regular and repays_layout(y.dims, filter.dims):
        whole = None if _is_packed(filter) else strided_input_adjoint(y, filter, size, how)
        return _phase_by_phase(y, filter, axes, groups) if whole is None else whole
    by_group = op.reshape(filter, (groups, filters // groups, channels, -1))
    gradients = op.reshape(y, (y.dims[0], groups, filters // groups, -1))
    columns = op.matmul(op.flatten(by_group, 2, 3), gradients, True, False)
    return _folded(op.flatten(columns, 1, 2), axes)


def _mirrored(filter: Value, groups: int) -> Value:
    filters, channels, *window = filter.dims
    by_group = op.reshape(filter, (groups, filters // groups, channels, *window))
    mirrored = op.flip(op.transpose(by_group, (0, 2, 1, 3, 4)), (3, 4))
    return op.reshape(mirrored, (groups * channels, -1, *window))


class _Phase(NamedTuple):
    """Along one axis, the elements of an input that have one place within a stride."""

    first_tap: int
    taps: int
    paddings: tuple[int, int]
    """For the convolution that gives their gradients."""
    skipped: int
    """That convolution's results before the first that is wanted."""

    @classmethod
    def of(cls, axis: Slide, place: int) -> "_Phase":
        shift, first_tap = divmod(place + axis.before, axis.stride)
        taps = len(range(first_tap, axis.window, axis.stride))
        before, after = taps - 1 - shift, -(-axis.size // axis.stride) + shift - axis.places
        return cls(first_tap, taps, (max(before, 0), max(after, 0)), max(-before, 0))


def _phase_by_phase(y: Value, filter: Value, axes: list[Slide], groups: int) -> Value:
    """The phases are interleaved with their channels last, which copies whole pixels."""
    strides, counts = zip(*((axis.stride, -(-axis.size // axis.stride)) for axis in axes))
    samples, channels = y.dims[0], filter.dims[1] * groups
    shape = samples, counts[0], 1, counts[1], 1, channels
    y = op.transpose(op.transpose(y, (0, 2, 3, 1)), (0, 3, 1, 2))  # So all phases read one copy.

    def gradient(down: _Phase, across: _Phase) -> Value:
        if not (down.taps and across.taps):
            return op.expand(op.full((1,), 0, y.dtype), shape)
        firsts, skipped = (down.first_tap, across.first_tap), (down.skipped, across.skipped)
        taps = _mirrored(op.strided_slice(filter, (2, 3), firsts, filter.dims[2:], strides), groups)
        part = op.convolution(
            y, taps, (1, 1), down.paddings + across.paddings, (1, 1), groups, False
        )
        return op.reshape(_cut(op.transpose(part, (0, 2, 3, 1)), skipped, counts), shape)

    rows, columns = ([_Phase.of(axis, at) for at in range(axis.stride)] for axis in axes)
    lines = [op.concat([gradient(down, across) for across in columns], 4) for down in rows]
    whole = op.concat(lines, 2)
    whole = op.reshape(whole, (samples, counts[0] * strides[0], counts[1] * strides[1], channels))
    return op.transpose(_cut(whole, (0, 0), [axis.size for axis in axes]), (0, 3, 1, 2))


def _cut(image: Value, starts: Ints, sizes: Ints) -> Value:
    """Of a channels-last image."""
    if same(image.dims[1:3], sizes):
        return image
    return op.strided_slice(image, (1, 2), starts, [*map(add, starts, sizes)], (1, 1))


def _has_even_phases(axis: Slide) -> bool:
    """Whether each place within a stride gets as many terms, and the windows reach the end."""
    is_even = axis.dilation == 1 and axis.window % axis.stride == 0
    covered = (axis.places - 1) * axis.stride + axis.window
    return is_even and axis.before + axis.size <= covered


def _by_phases(y: Value, filter: Value, axes: list[Slide]) -> Value:
    """One convolution gives each place within a stride as channels, which are then interleaved."""
    (inputs, outputs, *_), (down, across) = filter.dims, (axis.stride for axis in axes)
    window = [axis.window // axis.stride for axis in axes]
    phases = op.flip(op.reshape(filter, (inputs, outputs, window[0], down, -1, across)), (2, 4))
    phases = op.reshape(op.transpose(phases, (3, 5, 1, 0, 2, 4)), (-1, inputs, *window))
    paddings = [length - 1 for length in window for _ in range(2)]
    parts = op.transpose(
        op.convolution(y, phases, (1, 1), paddings, (1, 1), 1, False), (0, 2, 3, 1)
    )
    samples, height, width, _ = parts.dims
    parts = op.reshape(parts, (samples, height, width, down, across, outputs))
    shape = samples, outputs, height * down, width * across
    whole = op.reshape(op.transpose(parts, (0, 5, 1, 3, 2, 4)), shape)
    if same(shape[2:], [axis.size for axis in axes]):
        return whole
    starts, ends = zip(*((axis.before, axis.before + axis.size) for axis in axes))
    return op.strided_slice(whole, (2, 3), starts, ends, (1, 1))


def _folded(columns: Value, axes: list[Slide]) -> Value:
    size, window, strides, dilations, before, after, _ = zip(*axes)
    return op.fold(columns, size, window, strides, (*before, *after), dilations)


@rewrites("max_pool")
def _max_pool(result: TensorMeta, x: Value, how: Pooling) -> Value | None:
    if _has_few_uneven_windows(x, how):
        return _pooled_by_masks(x, how.window, is_max=True)
    fixed = how.evenly(x.dims[2:])
    return fixed and op.max_pool(x, *fixed)


@rewrites("average_pool")
def _average_pool(result: TensorMeta, x: Value, how: Pooling, exclusive: bool) -> Value | None:
    if _has_few_uneven_windows(x, how):
        return _pooled_by_masks(x, how.window, is_max=False)
    fixed = how.evenly(x.dims[2:])
    return fixed and op.average_pool(x, *fixed, exclusive)


def _has_few_uneven_windows(x: Value, how: Pooling) -> bool:
    if how.placement != "adaptive" or has_symbols(how.window) or x.dtype not in FLOATS:
        return False
    return max(how.window) <= _FEW_WINDOWS and not all(map(divides, how.window, x.dims[2:]))


def _pooled_by_masks(x: Value, counts: Ints, *, is_max: bool) -> Value:
    """Each window reduces a whole axis under a mask, which fusion never stores."""
    for axis, count in reversed(list(enumerate(counts, 2))):
        size, numbers = x.dims[axis], positions(count)
        starts, ends = numbers * size // count, (numbers * size + (size + count - 1)) // count
        places = positions(size)
        inside = (places >= op.unsqueeze(starts, (1,))) & (places < op.unsqueeze(ends, (1,)))
        rows = op.unsqueeze(moved(x, axis, x.ndim - 1), (-2,))
        if is_max:
            pooled = op.max(select(inside, rows, -inf), (-1,))
        else:
            pooled = op.sum(select(inside, rows, 0), (-1,)) / op.cast(ends - starts, x.dtype)
        x = moved(pooled, x.ndim - 1, axis)
    return x


@rewrites("average_pool_adjoint")
def _average_adjoint(result: TensorMeta, y: Value, size: Ints, how: Pooling) -> Value | None:
    """Without padding all windows have one area."""
    how = how.evenly(size) or how
    if y.ndim != 4 or how.placement != "floor" or any(how.paddings):
        return None
    shares = op.reshape(y / prod(how.window), (*y.dims[:2], 1, -1))
    columns = op.expand(shares, (-1, -1, prod(how.window), -1))
    return _folded(op.flatten(columns, 1, 2), how.axes(size))

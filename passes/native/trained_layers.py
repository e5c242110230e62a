"""For `channels-last`: the ops that suit a convolution whose weights change from run to run, and
the gradient of those weights. Nothing is prepared ahead, so what is done to weights counts."""

from __future__ import annotations

from math import gcd, prod

from xdsl.ir import SSAValue

from xdsl_pir.dialects.emitter import Symbol
from xdsl_pir.dialects.pd_op.table_op import OpCall
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib.windows import Sliding
from xdsl_pir.ops.lib.winograd import TAPS
from xdsl_pir.ops.meta import Ints, Shape
from xdsl_pir.ops.symbolic import hint, is_symbolic, same
from xdsl_pir.ops.value import Value

from .geometry import repays_layout
from .packing import Registers, directly, sliding_of, winograd_paddings
from .rewrites import reshaped
from .scales import Layer
from .tensors import name_of, shape_of, size_of
from .views import view_of

ADJOINT = "convolution_filter_adjoint"
CONVOLUTIONS = "convolution", ADJOINT
_LEAST_FILTERS, _LEAST_PIXELS = 4, 16
_LEAST_PATCHES = 4
"""The transform of a filter costs as much as its products with about so many."""
_SMALL_FILTER, _MOST_PARTS = 1 << 15, 8


def _filter_shape(call: OpCall) -> Shape:
    return shape_of(call.operands[1] if name_of(call) == "convolution" else call.results[0])


def _is_matrix(window: Shape, how: Sliding) -> bool:
    """Whether it is a product of some pixels."""
    return prod((*window, how.groups)) == 1 and not any(how.paddings)


def suits_channels_last(call: OpCall, has_twin: bool) -> bool:
    """For a convolution or its filter's adjoint. One whose images are channels first already
    stays so, unless it gains more than their transposes cost."""
    how, (filters, channels, *window) = sliding_of(call), _filter_shape(call)
    result = call.results[0] if name_of(call) == "convolution" else call.operands[1]
    if channels == 1 and filters == how.groups:
        return has_twin
    if filters // how.groups < _LEAST_FILTERS:
        return False
    if has_twin or _is_matrix(tuple(window), how):
        return has_twin
    pixels = hint(size_of(result)) // filters
    return pixels >= _LEAST_PIXELS and repays_layout(shape_of(result), _filter_shape(call))


def _strided_pixels(x: Value, how: Sliding) -> Value:
    if prod(how.strides) == 1:
        return x
    return op.assign(op.strided_slice(x, (1, 2), (0, 0), x.dims[1:3], how.strides))


def _unmirrored(filter: SSAValue) -> Value | None:
    """The filter of the convolution whose input's gradient this one gives."""
    view, (filters, channels, *_) = view_of(filter), shape_of(filter)
    if view is None or size_of(view.root) != size_of(filter):
        return None
    is_mirrored = view.strides == (TAPS, filters * TAPS, -3, -1)
    return reshaped(Symbol(view.root), (channels, filters, 3, 3)) if is_mirrored else None


def convolution(call: OpCall, x: Value, registers: Registers, *, planar: bool) -> Value:
    how, filter = sliding_of(call), Symbol(call.operands[1])
    if not planar and _is_matrix(filter.dims[2:], how):
        return op.matmul(_strided_pixels(x, how), op.reshape(filter, filter.dims[:2]), False, True)
    if not planar and (paddings := winograd_paddings(x.dims, filter.dims, how, _LEAST_PATCHES)):
        if (source := _unmirrored(filter.ssa)) is not None:
            return op.unpacked_winograd(x, source, how.strides[0], paddings, True)
        return op.unpacked_winograd(x, filter, how.strides[0], paddings, False)
    return directly(Layer(call, filter), x, registers, planar=planar)


def strided_input_adjoint(y: Value, filter: Value, size: Ints, how: Sliding) -> Value | None:
    """By Winograd's method, if that suits. It is for `native-primitives`, so channels first."""
    shape = y.dims[0], *size, filter.dims[1]
    paddings = winograd_paddings(shape, filter.dims, how, _LEAST_PATCHES)
    if paddings is None or not same((*how.strides, *paddings), (2, 2, 1, 1, 1, 1)):
        return None
    out = op.winograd_input_adjoint(op.transpose(y, (0, 2, 3, 1)), filter, size)
    return op.transpose(out, (0, 3, 1, 2))


def filter_adjoint(call: OpCall, x: Value, y: Value, *, planar: bool) -> Value:
    how, shape = sliding_of(call), _filter_shape(call)
    if not planar and _is_matrix(shape[2:], how):
        parts = _parts(x, shape)
        x, y = (op.reshape(v, (parts, -1, v.dims[-1])) for v in (_strided_pixels(x, how), y))
        return _total(op.matmul(y, x, True, False), parts, shape)
    if not planar and (paddings := winograd_paddings(x.dims, shape, how, _LEAST_PATCHES)):
        return op.winograd_filter_adjoint(x, y, how.strides[0], paddings)
    return op.filter_adjoint_channels_last(x, y, shape[2:], *how, planar)


def filter_adjoint_of_planes(call: OpCall, x: Value, y: Value) -> Value | None:
    """For one that stays channels first. The parts of the batch become groups."""
    how, shape = sliding_of(call), _filter_shape(call)
    if how.groups != 1 or (parts := _parts(x, shape)) == 1:
        return None
    x, y = (op.reshape(v, (v.dims[0] // parts, -1, *v.dims[2:])) for v in (x, y))
    each = op.convolution_filter_adjoint(x, y, shape[2:], *how._replace(groups=parts))
    return _total(each, parts, shape)


def _parts(x: Value, filter: Shape) -> int:
    """A small filter is too little to share among threads, so parts of the batch go apart."""
    is_whole = is_symbolic(x.dims[0]) or prod(filter) > _SMALL_FILTER
    return 1 if is_whole else gcd(x.dims[0], _MOST_PARTS)


def _total(sums: Value, parts: int, shape: Shape) -> Value:
    if parts > 1:
        sums = op.sum(op.reshape(sums, (parts, -1)), (0,), sums.dtype, True)
    return reshaped(sums, shape)

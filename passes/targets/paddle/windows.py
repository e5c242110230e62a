"""Paddle's forms of our own convolutions and poolings, which a program holds if it calls `grad`.

Each needs two or three spatial axes of fixed sizes, and gives None otherwise.
"""

from collections.abc import Callable
from math import prod
from typing import Any

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.generated import api
from xdsl_pir.ops.lib.windows import Pooling, Slide, Sliding
from xdsl_pir.ops.meta import DYNAMIC, Ints, TensorMeta
from xdsl_pir.ops.value import Value

_FORMATS = {2: "NCHW", 3: "NCDHW"}


def _is_fixed(*metas: Any) -> bool:
    """But for the batch."""
    return all(m.dims and len(m.dims) - 2 in _FORMATS and DYNAMIC not in m.dims[1:] for m in metas)


def _margins(axes: list[Slide]) -> list[int]:
    return [margin for axis in axes for margin in (axis.before, axis.after)]


def _convolution(out: TensorMeta, x: Value, filter: Value, *attributes: Any) -> Value | None:
    if not _is_fixed(x.meta, filter.meta):
        return None
    how, rank = Sliding(*attributes), x.ndim - 2
    return (api.conv2d if rank == 2 else api.conv3d)(
        x,
        filter,
        how.strides,
        _margins(how.axes(x.dims[2:], filter.dims[2:])),
        groups=how.groups,
        dilations=how.dilations,
        data_format=_FORMATS[rank],
    )


def _input_adjoint(
    out: TensorMeta, y: Value, filter: Value, size: object, *attributes: Any
) -> Value | None:
    """The unpadded transpose covers all that any window does. The input is a part of that, and
    may go on beyond the last window."""
    if not _is_fixed(out, y.meta, filter.meta):
        return None
    how, rank = Sliding(*attributes), y.ndim - 2
    axes = how.axes(out.shape[2:], filter.dims[2:])
    covered = (api.conv2d_transpose if rank == 2 else api.conv3d_transpose)(
        y, filter, how.strides, (0,) * rank, groups=how.groups, dilations=how.dilations
    )
    starts, ends = [axis.before for axis in axes], [axis.before + axis.size for axis in axes]
    missing = [max(end - length, 0) for end, length in zip(ends, covered.dims[2:])]
    if any(missing):
        covered = api.pad(covered, [0, 0, 0, 0, *(n for more in missing for n in (0, more))])
    return api.slice(covered, tuple(range(2, y.ndim)), starts, ends, (1,) * rank, ())


def _max_index(out: TensorMeta, x: Value, *attributes: Any) -> Value | None:
    if not _is_fixed(out, x.meta):
        return None
    how = (given := Pooling(*attributes)).evenly(x.dims[2:]) or given
    if how.placement not in ("floor", "ceil") or how.paddings[::2] != how.paddings[1::2]:
        return None
    pool = api.max_pool2d_with_index if x.ndim == 4 else api.max_pool3d_with_index
    _, index = pool(
        x, how.window, how.strides, how.paddings[::2], ceil_mode=how.placement == "ceil"
    )
    return api.cast(index, dtypes.int64)


def _as_sums(
    large: Ints, dtype: dtypes.DType, given: Pooling, exclusive: bool
) -> tuple[Value, Sliding, Value | int] | None:
    """An average is a convolution of each channel with ones, divided by a count."""
    _, channels, *sizes = large
    if (how := given.evenly(sizes) or given).placement != "floor":
        return None
    sliding = Sliding(how.strides, how.paddings, (1,) * len(sizes), 1, False)
    count: Value | int = prod(how.window)
    if exclusive and any(how.paddings):
        inside, window = (api.full((1, 1, *each), 1, dtype) for each in (sizes, how.window))
        count = api.convolution(inside, window, *sliding)
    return api.full((channels, 1, *how.window), 1, dtype), sliding._replace(groups=channels), count


def _average(out: TensorMeta, x: Value, *attributes: Any) -> Value | None:
    *how, exclusive = attributes
    if not (
        _is_fixed(out, x.meta) and (sums := _as_sums(x.dims, x.dtype, Pooling(*how), exclusive))
    ):
        return None
    ones, sliding, count = sums
    return api.convolution(x, ones, *sliding) / count


def _average_adjoint(out: TensorMeta, y: Value, size: Any, *attributes: Any) -> Value | None:
    *how, exclusive = attributes
    if not (_is_fixed(out) and (sums := _as_sums(out.shape, y.dtype, Pooling(*how), exclusive))):
        return None
    ones, sliding, count = sums
    return api.convolution_input_adjoint(y / count, ones, size, *sliding)


OVERRIDES: dict[str, Callable[..., Value | None]] = {
    "average_pool": _average,
    "average_pool_adjoint": _average_adjoint,
    "convolution": _convolution,
    "convolution_input_adjoint": _input_adjoint,
    "max_pool_index": _max_index,
}

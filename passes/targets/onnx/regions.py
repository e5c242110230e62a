"""Pooling over regions of interest."""

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.families.regions import Cells, Grid, roi_pool_lowering
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib.network import at_least, at_most, largest_or_zero, select
from xdsl_pir.ops.lib.primitives import counted_loop
from xdsl_pir.ops.lib.regions import image_of_each
from xdsl_pir.ops.lib.sizes import as_tensor, converted, positions
from xdsl_pir.ops.lowering import Values
from xdsl_pir.ops.meta import TensorMeta
from xdsl_pir.ops.value import Size, Value

from .primitives import node
from .whole_ops import Metas, Results, rule


@rule("roi_pool", float32=True)
def _roi_pool(out: Metas, x: Value, boxes: Value, counts: Value | None, cells: Cells) -> Results:
    """ONNX's op gives no positions. Their loop is dropped unless a gradient needs it."""
    images = op.unsqueeze(op.cast(image_of_each(boxes, counts), x.dtype), (1,))
    rois = op.concat([images, converted(boxes, x.dtype)], 1)
    form = {"pooled_shape": [*cells[:2]], "spatial_scale": float(cells.spatial_scale)}
    whole = node("MaxRoiPool", out[0], x, rois, **form)
    return whole, roi_pool_lowering(out, x, boxes, counts, cells)[1]


def _corners(boxes: Value, dtype: dtypes.DType, grid: Grid) -> tuple[Value, Value]:
    """In pixels of the features. An inverted box has no samples, unless their number is given."""
    low, high = op.split_with_num(converted(boxes, dtype) * grid.spatial_scale, 2, 1)
    return low, op.maximum(high, low) if grid.sampling_ratio <= 0 else high


@rule("roi_align")
def _roi_align(out: TensorMeta, x: Value, boxes: Value, counts: Value | None, grid: Grid) -> Value:
    return node(
        "RoiAlign",
        out,
        *(x, op.concat([*_corners(boxes, x.dtype, grid)], 1), image_of_each(boxes, counts)),
        coordinate_transformation_mode="half_pixel" if grid.aligned else "output_half_pixel",
        output_height=grid.pooled_height,
        output_width=grid.pooled_width,
        sampling_ratio=max(grid.sampling_ratio, 0),
    )


def _weights(start: Value, length: Value, cells: int, ratio: int, size: Size) -> Value:
    """Along one axis, the weight of each pixel in each cell of each box: [box, cell, pixel]."""
    start, step = op.unsqueeze(start, (1, 2)), op.unsqueeze(length / cells, (1, 2))
    samples = op.full_like(step, ratio) if ratio > 0 else op.ceil(step)
    marks, pixels = (op.cast(positions(count), step.dtype) for count in (cells, size))
    starts, limit = start + op.unsqueeze(marks, (1,)) * step, as_tensor(size, step.dtype)

    def add_sample(trip: Value, total: Value) -> Values:
        number = op.cast(trip, step.dtype)
        place = starts + (number + 0.5) * step / samples
        tents = at_least(1 - op.abs(at_most(at_least(place, 0), limit - 1) - pixels), 0)
        counts = (number < samples) & (place >= -1) & (place <= limit)
        return (total + select(counts, tents / samples, 0),)

    most = largest_or_zero(samples)
    return counted_loop(most, add_sample, op.full((start.extent(0), cells, size), 0, step.dtype))[0]


@rule("roi_align_adjoint")
def _roi_align_adjoint(
    out: TensorMeta, pooled: Value, x: Value, boxes: Value, counts: Value | None, grid: Grid
) -> Value:
    """`rows.T @ cells @ columns` for each box. The last product also sums an image's boxes."""
    (images, _, height, width), ratio = x.extents(), grid.sampling_ratio
    low, high = _corners(boxes, pooled.dtype, grid)
    left, top = op.unstack(low - 0.5 * grid.aligned, 1, 2)
    across, down = op.unstack(high - low if grid.aligned else at_least(high - low, 1), 1, 2)
    rows = _weights(top, down, grid.pooled_height, ratio, height)
    columns = _weights(left, across, grid.pooled_width, ratio, width)
    spread = op.flatten(op.matmul(op.transpose(pooled, (1, 0, 2, 3)), columns), 1, 2)
    is_own = op.equal(op.unsqueeze(positions(images), (1,)), image_of_each(boxes, counts))
    rows = op.flatten(select(op.unsqueeze(is_own, (2, 3)), rows, 0), 1, 2)
    return op.matmul(op.unsqueeze(rows, (1,)), spread, True)

"""One IR op for each entry of the op table.

Written by `pir-opgen generate` from `ops/families/*.yaml`. Do not edit.
"""

from .table_op import TableOp, attribute, operand, result

class AddOp(TableOp):
    """The sum."""
    name = "pd_op.add"
    x = operand(0)
    y = operand(1)
    out = result(0)

class AddGradOp(TableOp):
    """The gradient of `add`."""
    name = "pd_op.add_grad"
    x = operand(0)
    y = operand(1)
    out_grad = operand(2)
    axis = attribute("axis")
    x_grad = result(0)
    y_grad = result(1)

class SubtractOp(TableOp):
    """The difference."""
    name = "pd_op.subtract"
    x = operand(0)
    y = operand(1)
    out = result(0)

class SubtractGradOp(TableOp):
    """The gradient of `subtract`."""
    name = "pd_op.subtract_grad"
    x = operand(0)
    y = operand(1)
    out_grad = operand(2)
    axis = attribute("axis")
    x_grad = result(0)
    y_grad = result(1)

class MultiplyOp(TableOp):
    """The product."""
    name = "pd_op.multiply"
    x = operand(0)
    y = operand(1)
    out = result(0)

class MultiplyGradOp(TableOp):
    """The gradient of `multiply`."""
    name = "pd_op.multiply_grad"
    x = operand(0)
    y = operand(1)
    out_grad = operand(2)
    axis = attribute("axis")
    x_grad = result(0)
    y_grad = result(1)

class MultiplyDoubleGradOp(TableOp):
    """The gradient of `multiply_grad`."""
    name = "pd_op.multiply_double_grad"
    x = operand(0)
    y = operand(1)
    grad_out = operand(2)
    grad_x_grad = operand(3)
    grad_y_grad = operand(4)
    axis = attribute("axis")
    x_grad = result(0)
    y_grad = result(1)
    grad_out_grad = result(2)

class DivideOp(TableOp):
    """The quotient. That of integers rounds toward zero."""
    name = "pd_op.divide"
    x = operand(0)
    y = operand(1)
    out = result(0)

class DivideGradOp(TableOp):
    """The gradient of `divide`."""
    name = "pd_op.divide_grad"
    x = operand(0)
    y = operand(1)
    out = operand(2)
    out_grad = operand(3)
    axis = attribute("axis")
    x_grad = result(0)
    y_grad = result(1)

class FloorDivideOp(TableOp):
    """The quotient, rounded down."""
    name = "pd_op.floor_divide"
    x = operand(0)
    y = operand(1)
    out = result(0)

class RemainderOp(TableOp):
    """What `floor_divide` leaves, with the sign of `y`."""
    name = "pd_op.remainder"
    x = operand(0)
    y = operand(1)
    out = result(0)

class RemainderGradOp(TableOp):
    """The gradient of `remainder`."""
    name = "pd_op.remainder_grad"
    x = operand(0)
    y = operand(1)
    out_grad = operand(2)
    x_grad = result(0)
    y_grad = result(1)

class ElementwisePowOp(TableOp):
    """Raises `x` to the power `y`."""
    name = "pd_op.elementwise_pow"
    x = operand(0)
    y = operand(1)
    out = result(0)

class ElementwisePowGradOp(TableOp):
    """The gradient of `elementwise_pow`."""
    name = "pd_op.elementwise_pow_grad"
    x = operand(0)
    y = operand(1)
    out_grad = operand(2)
    x_grad = result(0)
    y_grad = result(1)

class MaximumOp(TableOp):
    """The larger one; NaN if either is."""
    name = "pd_op.maximum"
    x = operand(0)
    y = operand(1)
    out = result(0)

class MaximumGradOp(TableOp):
    """The gradient of `maximum`."""
    name = "pd_op.maximum_grad"
    x = operand(0)
    y = operand(1)
    out_grad = operand(2)
    x_grad = result(0)
    y_grad = result(1)

class MinimumOp(TableOp):
    """The smaller one; NaN if either is."""
    name = "pd_op.minimum"
    x = operand(0)
    y = operand(1)
    out = result(0)

class MinimumGradOp(TableOp):
    """The gradient of `minimum`."""
    name = "pd_op.minimum_grad"
    x = operand(0)
    y = operand(1)
    out_grad = operand(2)
    x_grad = result(0)
    y_grad = result(1)

class FmaxOp(TableOp):
    """The larger one; NaN only if both are."""
    name = "pd_op.fmax"
    x = operand(0)
    y = operand(1)
    out = result(0)

class FmaxGradOp(TableOp):
    """The gradient of `fmax`."""
    name = "pd_op.fmax_grad"
    x = operand(0)
    y = operand(1)
    out_grad = operand(2)
    x_grad = result(0)
    y_grad = result(1)

class FminOp(TableOp):
    """The smaller one; NaN only if both are."""
    name = "pd_op.fmin"
    x = operand(0)
    y = operand(1)
    out = result(0)

class FminGradOp(TableOp):
    """The gradient of `fmin`."""
    name = "pd_op.fmin_grad"
    x = operand(0)
    y = operand(1)
    out_grad = operand(2)
    x_grad = result(0)
    y_grad = result(1)

class Atan2Op(TableOp):
    """The angle of the point with ordinate `x` and abscissa `y`."""
    name = "pd_op.atan2"
    x = operand(0)
    y = operand(1)
    out = result(0)

class Atan2GradOp(TableOp):
    """The gradient of `atan2`."""
    name = "pd_op.atan2_grad"
    x = operand(0)
    y = operand(1)
    out_grad = operand(2)
    x_grad = result(0)
    y_grad = result(1)

class HeavisideOp(TableOp):
    """Gives 0 where `x` is negative, 1 where it is positive, and `y` where it is 0."""
    name = "pd_op.heaviside"
    x = operand(0)
    y = operand(1)
    out = result(0)

class HeavisideGradOp(TableOp):
    """The gradient of `heaviside`."""
    name = "pd_op.heaviside_grad"
    x = operand(0)
    y = operand(1)
    out_grad = operand(2)
    x_grad = result(0)
    y_grad = result(1)

class CopysignOp(TableOp):
    """The magnitude of `x` with the sign of `y`."""
    name = "pd_op.copysign"
    x = operand(0)
    y = operand(1)
    out = result(0)

class CopysignGradOp(TableOp):
    """The gradient of `copysign`."""
    name = "pd_op.copysign_grad"
    x = operand(0)
    y = operand(1)
    out_grad = operand(2)
    x_grad = result(0)
    y_grad = result(1)

class PowOp(TableOp):
    """Raises to the power of one number."""
    name = "pd_op.pow"
    x = operand(0)
    y = attribute("y")
    out = result(0)

class PowGradOp(TableOp):
    """The gradient of `pow`."""
    name = "pd_op.pow_grad"
    x = operand(0)
    out_grad = operand(1)
    y = attribute("y")
    x_grad = result(0)

class ScaleOp(TableOp):
    """Gives `x * scale + bias`, or `(x + bias) * scale`."""
    name = "pd_op.scale"
    x = operand(0)
    scale = attribute("scale")
    bias = attribute("bias")
    bias_after_scale = attribute("bias_after_scale")
    out = result(0)

class ScaleGradOp(TableOp):
    """The gradient of `scale`."""
    name = "pd_op.scale_grad"
    out_grad = operand(0)
    scale = attribute("scale")
    x_grad = result(0)

class IncrementOp(TableOp):
    """Adds one number."""
    name = "pd_op.increment"
    x = operand(0)
    value = attribute("value")
    out = result(0)

class ClipOp(TableOp):
    """Limits to the range from `min` to `max`."""
    name = "pd_op.clip"
    x = operand(0)
    min = attribute("min")
    max = attribute("max")
    out = result(0)

class ClipGradOp(TableOp):
    """The gradient of `clip`."""
    name = "pd_op.clip_grad"
    x = operand(0)
    out_grad = operand(1)
    min = attribute("min")
    max = attribute("max")
    x_grad = result(0)

class LerpOp(TableOp):
    """Gives `x + weight * (y - x)`."""
    name = "pd_op.lerp"
    x = operand(0)
    y = operand(1)
    weight = operand(2)
    out = result(0)

class LerpGradOp(TableOp):
    """The gradient of `lerp`."""
    name = "pd_op.lerp_grad"
    x = operand(0)
    y = operand(1)
    weight = operand(2)
    out = operand(3)
    out_grad = operand(4)
    x_grad = result(0)
    y_grad = result(1)
    weight_grad = result(2)

class AddNOp(TableOp):
    """The sum of tensors of one shape."""
    name = "pd_op.add_n"
    inputs = operand(0)
    out = result(0)

class AddNGradOp(TableOp):
    """The gradient of `add_n`."""
    name = "pd_op.add_n_grad"
    inputs = operand(0)
    out_grad = operand(1)
    inputs_grad = result(0)

class AssignOp(TableOp):
    """The same value."""
    name = "pd_op.assign"
    x = operand(0)
    out = result(0)

class AssignGradOp(TableOp):
    """The gradient of `assign`."""
    name = "pd_op.assign_grad"
    out_grad = operand(0)
    x_grad = result(0)

class AssignOutOp(TableOp):
    """The value of `x`, which the in-place form stores in `output`."""
    name = "pd_op.assign_out"
    x = operand(0)
    output = operand(1)
    out = result(0)

class AssignOutGradOp(TableOp):
    """The gradient of `assign_out`."""
    name = "pd_op.assign_out_grad"
    out_grad = operand(0)
    x_grad = result(0)

class ShareDataOp(TableOp):
    """The same value, through which no gradient passes."""
    name = "pd_op.share_data"
    x = operand(0)
    out = result(0)

class HollowOp(TableOp):
    """A tensor of the type of `x` that holds no data."""
    name = "pd_op.hollow"
    x = operand(0)
    out = result(0)

class CastOp(TableOp):
    """Converts to another dtype. Floats round toward zero; complex numbers lose their imaginary part."""
    name = "pd_op.cast"
    x = operand(0)
    dtype = attribute("dtype")
    out = result(0)

class CastGradOp(TableOp):
    """The gradient of `cast`."""
    name = "pd_op.cast_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)

class ShapeOp(TableOp):
    """The shape, as int32."""
    name = "pd_op.shape"
    input = operand(0)
    out = result(0)

class Shape64Op(TableOp):
    """The shape, as int64."""
    name = "pd_op.shape64"
    input = operand(0)
    out = result(0)

class NumelOp(TableOp):
    """The number of elements."""
    name = "pd_op.numel"
    x = operand(0)
    size = result(0)

class SelectInputOp(TableOp):
    """Gives `x` if the one element of `mask` is 0, and `y` if it is 1."""
    name = "pd_op.select_input"
    mask = operand(0)
    x = operand(1)
    y = operand(2)
    out = result(0)

class SelectInputGradOp(TableOp):
    """The gradient of `select_input`."""
    name = "pd_op.select_input_grad"
    mask = operand(0)
    x = operand(1)
    y = operand(2)
    out_grad = operand(3)
    x_grad = result(0)
    y_grad = result(1)

class RealOp(TableOp):
    """The real part."""
    name = "pd_op.real"
    x = operand(0)
    out = result(0)

class RealGradOp(TableOp):
    """The gradient of `real`."""
    name = "pd_op.real_grad"
    out_grad = operand(0)
    x_grad = result(0)

class ImagOp(TableOp):
    """The imaginary part."""
    name = "pd_op.imag"
    x = operand(0)
    out = result(0)

class ImagGradOp(TableOp):
    """The gradient of `imag`."""
    name = "pd_op.imag_grad"
    out_grad = operand(0)
    x_grad = result(0)

class ConjOp(TableOp):
    """The complex conjugate."""
    name = "pd_op.conj"
    x = operand(0)
    out = result(0)

class ConjGradOp(TableOp):
    """The gradient of `conj`."""
    name = "pd_op.conj_grad"
    out_grad = operand(0)
    x_grad = result(0)

class ComplexOp(TableOp):
    """Complex numbers from their two parts."""
    name = "pd_op.complex"
    real = operand(0)
    imag = operand(1)
    out = result(0)

class ComplexGradOp(TableOp):
    """The gradient of `complex`."""
    name = "pd_op.complex_grad"
    real = operand(0)
    imag = operand(1)
    out_grad = operand(2)
    real_grad = result(0)
    imag_grad = result(1)

class AngleOp(TableOp):
    """The argument, from -pi to pi."""
    name = "pd_op.angle"
    x = operand(0)
    out = result(0)

class AngleGradOp(TableOp):
    """The gradient of `angle`."""
    name = "pd_op.angle_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)

class AsRealOp(TableOp):
    """Puts the two parts along a new last axis."""
    name = "pd_op.as_real"
    x = operand(0)
    out = result(0)

class AsRealGradOp(TableOp):
    """The gradient of `as_real`."""
    name = "pd_op.as_real_grad"
    out_grad = operand(0)
    x_grad = result(0)

class AsComplexOp(TableOp):
    """Takes the two parts from a last axis of size 2."""
    name = "pd_op.as_complex"
    x = operand(0)
    out = result(0)

class AsComplexGradOp(TableOp):
    """The gradient of `as_complex`."""
    name = "pd_op.as_complex_grad"
    out_grad = operand(0)
    x_grad = result(0)

class FullOp(TableOp):
    """A tensor filled with one number."""
    name = "pd_op.full"
    shape = attribute("shape")
    value = attribute("value")
    dtype = attribute("dtype")
    place = attribute("place")
    out = result(0)

class FullLikeOp(TableOp):
    """A tensor of the shape of `x`, filled with one number."""
    name = "pd_op.full_like"
    x = operand(0)
    value = attribute("value")
    dtype = attribute("dtype")
    place = attribute("place")
    out = result(0)

class FullWithTensorOp(TableOp):
    """A tensor filled with the one element of `value`."""
    name = "pd_op.full_with_tensor"
    value = operand(0)
    shape = attribute("shape")
    dtype = attribute("dtype")
    out = result(0)

class FullWithTensorGradOp(TableOp):
    """The gradient of `full_with_tensor`."""
    name = "pd_op.full_with_tensor_grad"
    value = operand(0)
    out_grad = operand(1)
    shape = attribute("shape")
    value_grad = result(0)

class FullIntArrayOp(TableOp):
    """A vector of the given integers."""
    name = "pd_op.full_int_array"
    value = attribute("value")
    dtype = attribute("dtype")
    place = attribute("place")
    out = result(0)

class AssignValueOp(TableOp):
    """A tensor of the given numbers, in row-major order."""
    name = "pd_op.assign_value"
    shape = attribute("shape")
    dtype = attribute("dtype")
    values = attribute("values")
    place = attribute("place")
    out = result(0)

class EmptyOp(TableOp):
    """A tensor whose values do not matter. They are zeros."""
    name = "pd_op.empty"
    shape = attribute("shape")
    dtype = attribute("dtype")
    place = attribute("place")
    out = result(0)

class EmptyLikeOp(TableOp):
    """As `empty`, with the shape of `x`."""
    name = "pd_op.empty_like"
    x = operand(0)
    dtype = attribute("dtype")
    place = attribute("place")
    out = result(0)

class ArangeOp(TableOp):
    """The numbers from `start` up to but without `end`, `step` apart."""
    name = "pd_op.arange"
    start = operand(0)
    end = operand(1)
    step = operand(2)
    dtype = attribute("dtype")
    place = attribute("place")
    out = result(0)

class LinspaceOp(TableOp):
    """Evenly spaced numbers from `start` to `stop`, both included."""
    name = "pd_op.linspace"
    start = operand(0)
    stop = operand(1)
    number = operand(2)
    dtype = attribute("dtype")
    place = attribute("place")
    out = result(0)

class EyeOp(TableOp):
    """A matrix with ones on its diagonal. It is square if `num_columns` is -1."""
    name = "pd_op.eye"
    num_rows = attribute("num_rows")
    num_columns = attribute("num_columns")
    dtype = attribute("dtype")
    place = attribute("place")
    out = result(0)

class IndexSelectOp(TableOp):
    """The slices along an axis that a vector of indices names."""
    name = "pd_op.index_select"
    x = operand(0)
    index = operand(1)
    axis = attribute("axis")
    out = result(0)

class IndexSelectGradOp(TableOp):
    """The gradient of `index_select`."""
    name = "pd_op.index_select_grad"
    x = operand(0)
    index = operand(1)
    out_grad = operand(2)
    axis = attribute("axis")
    x_grad = result(0)

class IndexAddOp(TableOp):
    """Adds to the slices that `index_select` would give."""
    name = "pd_op.index_add"
    x = operand(0)
    index = operand(1)
    add_value = operand(2)
    axis = attribute("axis")
    out = result(0)

class IndexAddGradOp(TableOp):
    """The gradient of `index_add`."""
    name = "pd_op.index_add_grad"
    index = operand(0)
    add_value = operand(1)
    out_grad = operand(2)
    axis = attribute("axis")
    x_grad = result(0)
    add_value_grad = result(1)

class GatherOp(TableOp):
    """As `index_select`. A 0-D index drops the axis."""
    name = "pd_op.gather"
    x = operand(0)
    index = operand(1)
    axis = attribute("axis")
    out = result(0)

class GatherGradOp(TableOp):
    """The gradient of `gather`."""
    name = "pd_op.gather_grad"
    x = operand(0)
    index = operand(1)
    out_grad = operand(2)
    axis = attribute("axis")
    x_grad = result(0)

class ScatterOp(TableOp):
    """Replaces rows: by the last update of each, or without `overwrite` by their sum."""
    name = "pd_op.scatter"
    x = operand(0)
    index = operand(1)
    updates = operand(2)
    overwrite = attribute("overwrite")
    out = result(0)

class ScatterGradOp(TableOp):
    """The gradient of `scatter`."""
    name = "pd_op.scatter_grad"
    index = operand(0)
    updates = operand(1)
    out_grad = operand(2)
    overwrite = attribute("overwrite")
    x_grad = result(0)
    updates_grad = result(1)

class GatherNdOp(TableOp):
    """The slices whose leading coordinates lie along the last axis of `index`."""
    name = "pd_op.gather_nd"
    x = operand(0)
    index = operand(1)
    out = result(0)

class GatherNdGradOp(TableOp):
    """The gradient of `gather_nd`."""
    name = "pd_op.gather_nd_grad"
    x = operand(0)
    index = operand(1)
    out_grad = operand(2)
    x_grad = result(0)

class ScatterNdAddOp(TableOp):
    """Adds to the slices that `gather_nd` would give."""
    name = "pd_op.scatter_nd_add"
    x = operand(0)
    index = operand(1)
    updates = operand(2)
    out = result(0)

class ScatterNdAddGradOp(TableOp):
    """The gradient of `scatter_nd_add`."""
    name = "pd_op.scatter_nd_add_grad"
    index = operand(0)
    updates = operand(1)
    out_grad = operand(2)
    x_grad = result(0)
    updates_grad = result(1)

class TakeAlongAxisOp(TableOp):
    """For each index, the element at that position along the axis."""
    name = "pd_op.take_along_axis"
    arr = operand(0)
    indices = operand(1)
    axis = attribute("axis")
    out = result(0)

class TakeAlongAxisGradOp(TableOp):
    """The gradient of `take_along_axis`."""
    name = "pd_op.take_along_axis_grad"
    arr = operand(0)
    indices = operand(1)
    out_grad = operand(2)
    axis = attribute("axis")
    arr_grad = result(0)

class PutAlongAxisOp(TableOp):
    """Writes where `take_along_axis` reads, by assign, add, mul, mean, amax or amin."""
    name = "pd_op.put_along_axis"
    arr = operand(0)
    indices = operand(1)
    values = operand(2)
    axis = attribute("axis")
    reduce = attribute("reduce")
    include_self = attribute("include_self")
    out = result(0)

class PutAlongAxisGradOp(TableOp):
    """The gradient of `put_along_axis`."""
    name = "pd_op.put_along_axis_grad"
    arr = operand(0)
    indices = operand(1)
    values = operand(2)
    out = operand(3)
    out_grad = operand(4)
    axis = attribute("axis")
    reduce = attribute("reduce")
    include_self = attribute("include_self")
    arr_grad = result(0)
    values_grad = result(1)

class IndexSampleOp(TableOp):
    """For each row, the elements that its row of indices names."""
    name = "pd_op.index_sample"
    x = operand(0)
    index = operand(1)
    out = result(0)

class IndexSampleGradOp(TableOp):
    """The gradient of `index_sample`."""
    name = "pd_op.index_sample_grad"
    x = operand(0)
    index = operand(1)
    out_grad = operand(2)
    x_grad = result(0)

class IndexPutOp(TableOp):
    """As numpy's `x[indices] = value`, or adds the values if `accumulate`."""
    name = "pd_op.index_put"
    x = operand(0)
    indices = operand(1)
    value = operand(2)
    accumulate = attribute("accumulate")
    out = result(0)

class IndexPutGradOp(TableOp):
    """The gradient of `index_put`."""
    name = "pd_op.index_put_grad"
    x = operand(0)
    indices = operand(1)
    value = operand(2)
    out_grad = operand(3)
    accumulate = attribute("accumulate")
    x_grad = result(0)
    value_grad = result(1)

class MaskedSelectOp(TableOp):
    """A vector of the elements where `mask` holds."""
    name = "pd_op.masked_select"
    x = operand(0)
    mask = operand(1)
    out = result(0)

class MaskedSelectGradOp(TableOp):
    """The gradient of `masked_select`."""
    name = "pd_op.masked_select_grad"
    x = operand(0)
    mask = operand(1)
    out_grad = operand(2)
    x_grad = result(0)

class RepeatInterleaveOp(TableOp):
    """Repeats each slice along an axis."""
    name = "pd_op.repeat_interleave"
    x = operand(0)
    repeats = attribute("repeats")
    axis = attribute("axis")
    output_size = attribute("output_size")
    out = result(0)

class RepeatInterleaveGradOp(TableOp):
    """The gradient of `repeat_interleave`."""
    name = "pd_op.repeat_interleave_grad"
    x = operand(0)
    out_grad = operand(1)
    repeats = attribute("repeats")
    axis = attribute("axis")
    output_size = attribute("output_size")
    x_grad = result(0)

class RepeatInterleaveWithTensorIndexOp(TableOp):
    """Repeats each slice along an axis its own number of times."""
    name = "pd_op.repeat_interleave_with_tensor_index"
    x = operand(0)
    repeats = operand(1)
    axis = attribute("axis")
    output_size = attribute("output_size")
    out = result(0)

class RepeatInterleaveWithTensorIndexGradOp(TableOp):
    """The gradient of `repeat_interleave_with_tensor_index`."""
    name = "pd_op.repeat_interleave_with_tensor_index_grad"
    x = operand(0)
    repeats = operand(1)
    out_grad = operand(2)
    axis = attribute("axis")
    output_size = attribute("output_size")
    x_grad = result(0)

class ConcatOp(TableOp):
    """Joins tensors along an axis."""
    name = "pd_op.concat"
    x = operand(0)
    axis = attribute("axis")
    out = result(0)

class ConcatGradOp(TableOp):
    """The gradient of `concat`."""
    name = "pd_op.concat_grad"
    x = operand(0)
    out_grad = operand(1)
    axis = attribute("axis")
    x_grad = result(0)

class StackOp(TableOp):
    """Joins tensors along a new axis."""
    name = "pd_op.stack"
    x = operand(0)
    axis = attribute("axis")
    out = result(0)

class StackGradOp(TableOp):
    """The gradient of `stack`."""
    name = "pd_op.stack_grad"
    x = operand(0)
    out_grad = operand(1)
    axis = attribute("axis")
    x_grad = result(0)

class SplitOp(TableOp):
    """Cuts an axis into parts of the given sizes, one of which may be -1."""
    name = "pd_op.split"
    x = operand(0)
    sections = attribute("sections")
    axis = attribute("axis")
    out = result(0)

class SplitGradOp(TableOp):
    """The gradient of `split`."""
    name = "pd_op.split_grad"
    out_grad = operand(0)
    axis = attribute("axis")
    x_grad = result(0)

class SplitWithNumOp(TableOp):
    """Cuts an axis into equal parts."""
    name = "pd_op.split_with_num"
    x = operand(0)
    num = attribute("num")
    axis = attribute("axis")
    out = result(0)

class SplitWithNumGradOp(TableOp):
    """The gradient of `split_with_num`."""
    name = "pd_op.split_with_num_grad"
    out_grad = operand(0)
    axis = attribute("axis")
    x_grad = result(0)

class UnbindOp(TableOp):
    """The slices along an axis, without that axis."""
    name = "pd_op.unbind"
    input = operand(0)
    axis = attribute("axis")
    out = result(0)

class UnbindGradOp(TableOp):
    """The gradient of `unbind`."""
    name = "pd_op.unbind_grad"
    out_grad = operand(0)
    axis = attribute("axis")
    input_grad = result(0)

class UnstackOp(TableOp):
    """As `unbind`. `num`, unless 0, states the size of the axis."""
    name = "pd_op.unstack"
    x = operand(0)
    axis = attribute("axis")
    num = attribute("num")
    out = result(0)

class UnstackGradOp(TableOp):
    """The gradient of `unstack`."""
    name = "pd_op.unstack_grad"
    out_grad = operand(0)
    axis = attribute("axis")
    x_grad = result(0)

class ReshapeOp(TableOp):
    """The same elements in another shape. A size of -1 is worked out, and 0 copies that of `x`."""
    name = "pd_op.reshape"
    x = operand(0)
    shape = attribute("shape")
    out = result(0)

class ReshapeGradOp(TableOp):
    """The gradient of `reshape`."""
    name = "pd_op.reshape_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)

class ReshapeAsOp(TableOp):
    """The same elements in the shape of `target`."""
    name = "pd_op.reshape_as"
    x = operand(0)
    target = operand(1)
    out = result(0)

class ReshapeAsGradOp(TableOp):
    """The gradient of `reshape_as`."""
    name = "pd_op.reshape_as_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)

class TransposeOp(TableOp):
    """Reorders the axes."""
    name = "pd_op.transpose"
    x = operand(0)
    perm = attribute("perm")
    out = result(0)

class TransposeGradOp(TableOp):
    """The gradient of `transpose`."""
    name = "pd_op.transpose_grad"
    out_grad = operand(0)
    perm = attribute("perm")
    x_grad = result(0)

class SqueezeOp(TableOp):
    """Drops those of the given axes, or of all, whose size is 1."""
    name = "pd_op.squeeze"
    x = operand(0)
    axis = attribute("axis")
    out = result(0)

class SqueezeGradOp(TableOp):
    """The gradient of `squeeze`."""
    name = "pd_op.squeeze_grad"
    x = operand(0)
    out_grad = operand(1)
    axis = attribute("axis")
    x_grad = result(0)

class UnsqueezeOp(TableOp):
    """Inserts axes of size 1, one after another."""
    name = "pd_op.unsqueeze"
    x = operand(0)
    axis = attribute("axis")
    out = result(0)

class UnsqueezeGradOp(TableOp):
    """The gradient of `unsqueeze`."""
    name = "pd_op.unsqueeze_grad"
    x = operand(0)
    out_grad = operand(1)
    axis = attribute("axis")
    x_grad = result(0)

class FlattenOp(TableOp):
    """Merges a range of axes, both ends included."""
    name = "pd_op.flatten"
    x = operand(0)
    start_axis = attribute("start_axis")
    stop_axis = attribute("stop_axis")
    out = result(0)

class FlattenGradOp(TableOp):
    """The gradient of `flatten`."""
    name = "pd_op.flatten_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)

class ExpandOp(TableOp):
    """Broadcasts to a shape, in which -1 keeps a size."""
    name = "pd_op.expand"
    x = operand(0)
    shape = attribute("shape")
    out = result(0)

class ExpandGradOp(TableOp):
    """The gradient of `expand`."""
    name = "pd_op.expand_grad"
    x = operand(0)
    out_grad = operand(1)
    shape = attribute("shape")
    x_grad = result(0)

class ExpandAsOp(TableOp):
    """Broadcasts to the shape of `y`, or without it to `target_shape`."""
    name = "pd_op.expand_as"
    x = operand(0)
    y = operand(1)
    target_shape = attribute("target_shape")
    out = result(0)

class ExpandAsGradOp(TableOp):
    """The gradient of `expand_as`."""
    name = "pd_op.expand_as_grad"
    x = operand(0)
    out_grad = operand(1)
    target_shape = attribute("target_shape")
    x_grad = result(0)

class BroadcastTensorsOp(TableOp):
    """Broadcasts tensors against each other."""
    name = "pd_op.broadcast_tensors"
    input = operand(0)
    out = result(0)

class BroadcastTensorsGradOp(TableOp):
    """The gradient of `broadcast_tensors`."""
    name = "pd_op.broadcast_tensors_grad"
    input = operand(0)
    out_grad = operand(1)
    input_grad = result(0)

class MeshgridOp(TableOp):
    """Spreads each vector along its own axis of a common grid."""
    name = "pd_op.meshgrid"
    inputs = operand(0)
    out = result(0)

class MeshgridGradOp(TableOp):
    """The gradient of `meshgrid`."""
    name = "pd_op.meshgrid_grad"
    inputs = operand(0)
    out_grad = operand(1)
    inputs_grad = result(0)

class TileOp(TableOp):
    """Repeats the whole tensor along each axis."""
    name = "pd_op.tile"
    x = operand(0)
    repeat_times = attribute("repeat_times")
    out = result(0)

class TileGradOp(TableOp):
    """The gradient of `tile`."""
    name = "pd_op.tile_grad"
    x = operand(0)
    out_grad = operand(1)
    repeat_times = attribute("repeat_times")
    x_grad = result(0)

class FlipOp(TableOp):
    """Reverses some axes."""
    name = "pd_op.flip"
    x = operand(0)
    axis = attribute("axis")
    out = result(0)

class FlipGradOp(TableOp):
    """The gradient of `flip`."""
    name = "pd_op.flip_grad"
    out_grad = operand(0)
    axis = attribute("axis")
    x_grad = result(0)

class RollOp(TableOp):
    """Rotates along some axes, or the flattened tensor if none is given."""
    name = "pd_op.roll"
    x = operand(0)
    shifts = attribute("shifts")
    axis = attribute("axis")
    out = result(0)

class RollGradOp(TableOp):
    """The gradient of `roll`."""
    name = "pd_op.roll_grad"
    x = operand(0)
    out_grad = operand(1)
    shifts = attribute("shifts")
    axis = attribute("axis")
    x_grad = result(0)

class MatmulOp(TableOp):
    """The matrix product. Leading axes broadcast, and either side may be a vector."""
    name = "pd_op.matmul"
    x = operand(0)
    y = operand(1)
    transpose_x = attribute("transpose_x")
    transpose_y = attribute("transpose_y")
    out = result(0)

class MatmulGradOp(TableOp):
    """The gradient of `matmul`."""
    name = "pd_op.matmul_grad"
    x = operand(0)
    y = operand(1)
    out_grad = operand(2)
    transpose_x = attribute("transpose_x")
    transpose_y = attribute("transpose_y")
    x_grad = result(0)
    y_grad = result(1)

class MatmulDoubleGradOp(TableOp):
    """The gradient of `matmul_grad`."""
    name = "pd_op.matmul_double_grad"
    x = operand(0)
    y = operand(1)
    grad_out = operand(2)
    grad_x_grad = operand(3)
    grad_y_grad = operand(4)
    transpose_x = attribute("transpose_x")
    transpose_y = attribute("transpose_y")
    x_grad = result(0)
    y_grad = result(1)
    grad_out_grad = result(2)

class BmmOp(TableOp):
    """The products of two equally long batches of matrices."""
    name = "pd_op.bmm"
    x = operand(0)
    y = operand(1)
    out = result(0)

class BmmGradOp(TableOp):
    """The gradient of `bmm`."""
    name = "pd_op.bmm_grad"
    x = operand(0)
    y = operand(1)
    out_grad = operand(2)
    x_grad = result(0)
    y_grad = result(1)

class MvOp(TableOp):
    """The product of a matrix and a vector."""
    name = "pd_op.mv"
    x = operand(0)
    vec = operand(1)
    out = result(0)

class MvGradOp(TableOp):
    """The gradient of `mv`."""
    name = "pd_op.mv_grad"
    x = operand(0)
    vec = operand(1)
    out_grad = operand(2)
    x_grad = result(0)
    vec_grad = result(1)

class DotOp(TableOp):
    """The inner product of two vectors, or of each pair of rows."""
    name = "pd_op.dot"
    x = operand(0)
    y = operand(1)
    out = result(0)

class DotGradOp(TableOp):
    """The gradient of `dot`."""
    name = "pd_op.dot_grad"
    x = operand(0)
    y = operand(1)
    out_grad = operand(2)
    x_grad = result(0)
    y_grad = result(1)

class AddmmOp(TableOp):
    """Gives `beta * input + alpha * matmul(x, y)`."""
    name = "pd_op.addmm"
    input = operand(0)
    x = operand(1)
    y = operand(2)
    beta = attribute("beta")
    alpha = attribute("alpha")
    out = result(0)

class AddmmGradOp(TableOp):
    """The gradient of `addmm`."""
    name = "pd_op.addmm_grad"
    input = operand(0)
    x = operand(1)
    y = operand(2)
    out_grad = operand(3)
    alpha = attribute("alpha")
    beta = attribute("beta")
    input_grad = result(0)
    x_grad = result(1)
    y_grad = result(2)

class EinsumOp(TableOp):
    """A sum of products in Einstein's notation. `xshape` repeats the inputs; `inner_cache` is empty."""
    name = "pd_op.einsum"
    x = operand(0)
    equation = attribute("equation")
    out = result(0)
    inner_cache = result(1)
    xshape = result(2)

class EinsumGradOp(TableOp):
    """The gradient of `einsum`."""
    name = "pd_op.einsum_grad"
    x = operand(0)
    inner_cache = operand(1)
    out_grad = operand(2)
    equation = attribute("equation")
    x_grad = result(0)

class KronOp(TableOp):
    """The Kronecker product."""
    name = "pd_op.kron"
    x = operand(0)
    y = operand(1)
    out = result(0)

class KronGradOp(TableOp):
    """The gradient of `kron`."""
    name = "pd_op.kron_grad"
    x = operand(0)
    y = operand(1)
    out_grad = operand(2)
    x_grad = result(0)
    y_grad = result(1)

class CrossOp(TableOp):
    """The cross product along an axis of size 3. Axis 9 means the first such."""
    name = "pd_op.cross"
    x = operand(0)
    y = operand(1)
    axis = attribute("axis")
    out = result(0)

class CrossGradOp(TableOp):
    """The gradient of `cross`."""
    name = "pd_op.cross_grad"
    x = operand(0)
    y = operand(1)
    out_grad = operand(2)
    axis = attribute("axis")
    x_grad = result(0)
    y_grad = result(1)

class InverseOp(TableOp):
    """The inverse of each matrix."""
    name = "pd_op.inverse"
    x = operand(0)
    out = result(0)

class InverseGradOp(TableOp):
    """The gradient of `inverse`."""
    name = "pd_op.inverse_grad"
    out = operand(0)
    out_grad = operand(1)
    x_grad = result(0)

class EqualOp(TableOp):
    """Whether `x == y`."""
    name = "pd_op.equal"
    x = operand(0)
    y = operand(1)
    out = result(0)

class NotEqualOp(TableOp):
    """Whether `x != y`."""
    name = "pd_op.not_equal"
    x = operand(0)
    y = operand(1)
    out = result(0)

class LessThanOp(TableOp):
    """Whether `x < y`."""
    name = "pd_op.less_than"
    x = operand(0)
    y = operand(1)
    out = result(0)

class LessEqualOp(TableOp):
    """Whether `x <= y`."""
    name = "pd_op.less_equal"
    x = operand(0)
    y = operand(1)
    out = result(0)

class GreaterThanOp(TableOp):
    """Whether `x > y`."""
    name = "pd_op.greater_than"
    x = operand(0)
    y = operand(1)
    out = result(0)

class GreaterEqualOp(TableOp):
    """Whether `x >= y`."""
    name = "pd_op.greater_equal"
    x = operand(0)
    y = operand(1)
    out = result(0)

class LogicalAndOp(TableOp):
    """Whether both are nonzero."""
    name = "pd_op.logical_and"
    x = operand(0)
    y = operand(1)
    out = result(0)

class LogicalOrOp(TableOp):
    """Whether either is nonzero."""
    name = "pd_op.logical_or"
    x = operand(0)
    y = operand(1)
    out = result(0)

class LogicalXorOp(TableOp):
    """Whether exactly one is nonzero."""
    name = "pd_op.logical_xor"
    x = operand(0)
    y = operand(1)
    out = result(0)

class LogicalNotOp(TableOp):
    """Whether it is zero."""
    name = "pd_op.logical_not"
    x = operand(0)
    out = result(0)

class BitwiseAndOp(TableOp):
    """The bits that are set in both."""
    name = "pd_op.bitwise_and"
    x = operand(0)
    y = operand(1)
    out = result(0)

class BitwiseOrOp(TableOp):
    """The bits that are set in either."""
    name = "pd_op.bitwise_or"
    x = operand(0)
    y = operand(1)
    out = result(0)

class BitwiseXorOp(TableOp):
    """The bits that are set in exactly one."""
    name = "pd_op.bitwise_xor"
    x = operand(0)
    y = operand(1)
    out = result(0)

class BitwiseNotOp(TableOp):
    """Flips every bit."""
    name = "pd_op.bitwise_not"
    x = operand(0)
    out = result(0)

class BitwiseLeftShiftOp(TableOp):
    """Shifts left by `y` bits."""
    name = "pd_op.bitwise_left_shift"
    x = operand(0)
    y = operand(1)
    is_arithmetic = attribute("is_arithmetic")
    out = result(0)

class BitwiseRightShiftOp(TableOp):
    """Shifts right by `y` bits, keeping the sign if `is_arithmetic`."""
    name = "pd_op.bitwise_right_shift"
    x = operand(0)
    y = operand(1)
    is_arithmetic = attribute("is_arithmetic")
    out = result(0)

class IsnanOp(TableOp):
    """Whether it is NaN."""
    name = "pd_op.isnan"
    x = operand(0)
    out = result(0)

class IsinfOp(TableOp):
    """Whether it is infinite."""
    name = "pd_op.isinf"
    x = operand(0)
    out = result(0)

class IsfiniteOp(TableOp):
    """Whether it is neither infinite nor NaN."""
    name = "pd_op.isfinite"
    x = operand(0)
    out = result(0)

class IscloseOp(TableOp):
    """Whether `abs(x - y) <= atol + rtol * abs(y)`."""
    name = "pd_op.isclose"
    x = operand(0)
    y = operand(1)
    rtol = attribute("rtol")
    atol = attribute("atol")
    equal_nan = attribute("equal_nan")
    out = result(0)

class AllcloseOp(TableOp):
    """Whether `isclose` holds everywhere."""
    name = "pd_op.allclose"
    x = operand(0)
    y = operand(1)
    rtol = attribute("rtol")
    atol = attribute("atol")
    equal_nan = attribute("equal_nan")
    out = result(0)

class EqualAllOp(TableOp):
    """Whether the shapes and all elements are equal."""
    name = "pd_op.equal_all"
    x = operand(0)
    y = operand(1)
    out = result(0)

class WhereOp(TableOp):
    """Gives `x` where the condition holds, and `y` elsewhere."""
    name = "pd_op.where"
    condition = operand(0)
    x = operand(1)
    y = operand(2)
    out = result(0)

class WhereGradOp(TableOp):
    """The gradient of `where`."""
    name = "pd_op.where_grad"
    condition = operand(0)
    x = operand(1)
    y = operand(2)
    out_grad = operand(3)
    x_grad = result(0)
    y_grad = result(1)

class MaskedFillOp(TableOp):
    """Gives `value` where `mask` holds, and `x` elsewhere."""
    name = "pd_op.masked_fill"
    x = operand(0)
    mask = operand(1)
    value = operand(2)
    out = result(0)

class MaskedFillGradOp(TableOp):
    """The gradient of `masked_fill`."""
    name = "pd_op.masked_fill_grad"
    x = operand(0)
    mask = operand(1)
    value = operand(2)
    out_grad = operand(3)
    x_grad = result(0)
    value_grad = result(1)

class TrilOp(TableOp):
    """Zeros what lies above a diagonal."""
    name = "pd_op.tril"
    x = operand(0)
    diagonal = attribute("diagonal")
    out = result(0)

class TrilGradOp(TableOp):
    """The gradient of `tril`."""
    name = "pd_op.tril_grad"
    out_grad = operand(0)
    diagonal = attribute("diagonal")
    x_grad = result(0)

class TriuOp(TableOp):
    """Zeros what lies below a diagonal."""
    name = "pd_op.triu"
    x = operand(0)
    diagonal = attribute("diagonal")
    out = result(0)

class TriuGradOp(TableOp):
    """The gradient of `triu`."""
    name = "pd_op.triu_grad"
    out_grad = operand(0)
    diagonal = attribute("diagonal")
    x_grad = result(0)

class DiagonalOp(TableOp):
    """A diagonal of two axes, as a new last axis."""
    name = "pd_op.diagonal"
    x = operand(0)
    offset = attribute("offset")
    axis1 = attribute("axis1")
    axis2 = attribute("axis2")
    out = result(0)

class DiagonalGradOp(TableOp):
    """The gradient of `diagonal`."""
    name = "pd_op.diagonal_grad"
    x = operand(0)
    out_grad = operand(1)
    offset = attribute("offset")
    axis1 = attribute("axis1")
    axis2 = attribute("axis2")
    x_grad = result(0)

class TraceOp(TableOp):
    """The sum of a diagonal."""
    name = "pd_op.trace"
    x = operand(0)
    offset = attribute("offset")
    axis1 = attribute("axis1")
    axis2 = attribute("axis2")
    out = result(0)

class TraceGradOp(TableOp):
    """The gradient of `trace`."""
    name = "pd_op.trace_grad"
    x = operand(0)
    out_grad = operand(1)
    offset = attribute("offset")
    axis1 = attribute("axis1")
    axis2 = attribute("axis2")
    x_grad = result(0)

class DiagEmbedOp(TableOp):
    """Matrices of zeros with the last axis as a diagonal."""
    name = "pd_op.diag_embed"
    input = operand(0)
    offset = attribute("offset")
    dim1 = attribute("dim1")
    dim2 = attribute("dim2")
    out = result(0)

class DiagEmbedGradOp(TableOp):
    """The gradient of `diag_embed`."""
    name = "pd_op.diag_embed_grad"
    out_grad = operand(0)
    offset = attribute("offset")
    dim1 = attribute("dim1")
    dim2 = attribute("dim2")
    input_grad = result(0)

class DiagOp(TableOp):
    """A matrix from its diagonal, or a diagonal from its matrix."""
    name = "pd_op.diag"
    x = operand(0)
    offset = attribute("offset")
    padding_value = attribute("padding_value")
    out = result(0)

class DiagGradOp(TableOp):
    """The gradient of `diag`."""
    name = "pd_op.diag_grad"
    x = operand(0)
    out_grad = operand(1)
    offset = attribute("offset")
    x_grad = result(0)

class SumOp(TableOp):
    """The sum over some axes, or all if none is given. That of bool or int32 is int64."""
    name = "pd_op.sum"
    x = operand(0)
    axis = attribute("axis")
    dtype = attribute("dtype")
    keepdim = attribute("keepdim")
    out = result(0)

class SumGradOp(TableOp):
    """The gradient of `sum`."""
    name = "pd_op.sum_grad"
    x = operand(0)
    out_grad = operand(1)
    axis = attribute("axis")
    keepdim = attribute("keepdim")
    reduce_all = attribute("reduce_all")
    x_grad = result(0)

class ReduceAsOp(TableOp):
    """Sums over the axes along which `target` broadcasts to the shape of `x`."""
    name = "pd_op.reduce_as"
    x = operand(0)
    target = operand(1)
    out = result(0)

class ReduceAsGradOp(TableOp):
    """The gradient of `reduce_as`."""
    name = "pd_op.reduce_as_grad"
    x = operand(0)
    target = operand(1)
    out_grad = operand(2)
    x_grad = result(0)

class MeanOp(TableOp):
    """The mean over some axes."""
    name = "pd_op.mean"
    x = operand(0)
    axis = attribute("axis")
    keepdim = attribute("keepdim")
    out = result(0)

class MeanGradOp(TableOp):
    """The gradient of `mean`."""
    name = "pd_op.mean_grad"
    x = operand(0)
    out_grad = operand(1)
    axis = attribute("axis")
    keepdim = attribute("keepdim")
    reduce_all = attribute("reduce_all")
    x_grad = result(0)

class MeanAllOp(TableOp):
    """The mean of all elements."""
    name = "pd_op.mean_all"
    x = operand(0)
    out = result(0)

class MeanAllGradOp(TableOp):
    """The gradient of `mean_all`."""
    name = "pd_op.mean_all_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)

class MaxOp(TableOp):
    """The largest element. Each of several ties gets the whole gradient."""
    name = "pd_op.max"
    x = operand(0)
    axis = attribute("axis")
    keepdim = attribute("keepdim")
    out = result(0)

class MaxGradOp(TableOp):
    """The gradient of `max`."""
    name = "pd_op.max_grad"
    x = operand(0)
    out = operand(1)
    out_grad = operand(2)
    axis = attribute("axis")
    keepdim = attribute("keepdim")
    reduce_all = attribute("reduce_all")
    x_grad = result(0)

class AmaxOp(TableOp):
    """The largest element. Ties share the gradient."""
    name = "pd_op.amax"
    x = operand(0)
    axis = attribute("axis")
    keepdim = attribute("keepdim")
    out = result(0)

class AmaxGradOp(TableOp):
    """The gradient of `amax`."""
    name = "pd_op.amax_grad"
    x = operand(0)
    out = operand(1)
    out_grad = operand(2)
    axis = attribute("axis")
    keepdim = attribute("keepdim")
    reduce_all = attribute("reduce_all")
    x_grad = result(0)

class MinOp(TableOp):
    """The smallest element. Each of several ties gets the whole gradient."""
    name = "pd_op.min"
    x = operand(0)
    axis = attribute("axis")
    keepdim = attribute("keepdim")
    out = result(0)

class MinGradOp(TableOp):
    """The gradient of `min`."""
    name = "pd_op.min_grad"
    x = operand(0)
    out = operand(1)
    out_grad = operand(2)
    axis = attribute("axis")
    keepdim = attribute("keepdim")
    reduce_all = attribute("reduce_all")
    x_grad = result(0)

class AminOp(TableOp):
    """The smallest element. Ties share the gradient."""
    name = "pd_op.amin"
    x = operand(0)
    axis = attribute("axis")
    keepdim = attribute("keepdim")
    out = result(0)

class AminGradOp(TableOp):
    """The gradient of `amin`."""
    name = "pd_op.amin_grad"
    x = operand(0)
    out = operand(1)
    out_grad = operand(2)
    axis = attribute("axis")
    keepdim = attribute("keepdim")
    reduce_all = attribute("reduce_all")
    x_grad = result(0)

class ProdOp(TableOp):
    """The product over some axes."""
    name = "pd_op.prod"
    x = operand(0)
    axis = attribute("axis")
    keepdim = attribute("keepdim")
    reduce_all = attribute("reduce_all")
    out = result(0)

class ProdGradOp(TableOp):
    """The gradient of `prod`."""
    name = "pd_op.prod_grad"
    x = operand(0)
    out = operand(1)
    out_grad = operand(2)
    axis = attribute("axis")
    keepdim = attribute("keepdim")
    reduce_all = attribute("reduce_all")
    x_grad = result(0)

class AllOp(TableOp):
    """Whether every element is nonzero."""
    name = "pd_op.all"
    x = operand(0)
    axis = attribute("axis")
    keepdim = attribute("keepdim")
    out = result(0)

class AnyOp(TableOp):
    """Whether some element is nonzero."""
    name = "pd_op.any"
    x = operand(0)
    axis = attribute("axis")
    keepdim = attribute("keepdim")
    out = result(0)

class LogsumexpOp(TableOp):
    """Gives `log(sum(exp(x)))`, without overflow."""
    name = "pd_op.logsumexp"
    x = operand(0)
    axis = attribute("axis")
    keepdim = attribute("keepdim")
    reduce_all = attribute("reduce_all")
    out = result(0)

class LogsumexpGradOp(TableOp):
    """The gradient of `logsumexp`."""
    name = "pd_op.logsumexp_grad"
    x = operand(0)
    out = operand(1)
    out_grad = operand(2)
    axis = attribute("axis")
    keepdim = attribute("keepdim")
    reduce_all = attribute("reduce_all")
    x_grad = result(0)

class PNormOp(TableOp):
    """The vector norm along an axis, or of all elements if `asvector`."""
    name = "pd_op.p_norm"
    x = operand(0)
    porder = attribute("porder")
    axis = attribute("axis")
    epsilon = attribute("epsilon")
    keepdim = attribute("keepdim")
    asvector = attribute("asvector")
    out = result(0)

class PNormGradOp(TableOp):
    """The gradient of `p_norm`."""
    name = "pd_op.p_norm_grad"
    x = operand(0)
    out = operand(1)
    out_grad = operand(2)
    porder = attribute("porder")
    axis = attribute("axis")
    epsilon = attribute("epsilon")
    keepdim = attribute("keepdim")
    asvector = attribute("asvector")
    x_grad = result(0)

class FrobeniusNormOp(TableOp):
    """The root of the sum of squares over some axes."""
    name = "pd_op.frobenius_norm"
    x = operand(0)
    axis = attribute("axis")
    keep_dim = attribute("keep_dim")
    reduce_all = attribute("reduce_all")
    out = result(0)

class FrobeniusNormGradOp(TableOp):
    """The gradient of `frobenius_norm`."""
    name = "pd_op.frobenius_norm_grad"
    x = operand(0)
    out = operand(1)
    out_grad = operand(2)
    axis = attribute("axis")
    keep_dim = attribute("keep_dim")
    reduce_all = attribute("reduce_all")
    x_grad = result(0)

class SquaredL2NormOp(TableOp):
    """The sum of all squares, with shape [1]."""
    name = "pd_op.squared_l2_norm"
    x = operand(0)
    out = result(0)

class SquaredL2NormGradOp(TableOp):
    """The gradient of `squared_l2_norm`."""
    name = "pd_op.squared_l2_norm_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)

class CumsumOp(TableOp):
    """The running sum along an axis."""
    name = "pd_op.cumsum"
    x = operand(0)
    axis = attribute("axis")
    flatten = attribute("flatten")
    exclusive = attribute("exclusive")
    reverse = attribute("reverse")
    out = result(0)

class CumsumGradOp(TableOp):
    """The gradient of `cumsum`."""
    name = "pd_op.cumsum_grad"
    x = operand(0)
    out_grad = operand(1)
    axis = attribute("axis")
    flatten = attribute("flatten")
    exclusive = attribute("exclusive")
    reverse = attribute("reverse")
    x_grad = result(0)

class CumprodOp(TableOp):
    """The running product along an axis."""
    name = "pd_op.cumprod"
    x = operand(0)
    dim = attribute("dim")
    exclusive = attribute("exclusive")
    reverse = attribute("reverse")
    out = result(0)

class CumprodGradOp(TableOp):
    """The gradient of `cumprod`."""
    name = "pd_op.cumprod_grad"
    x = operand(0)
    out = operand(1)
    out_grad = operand(2)
    dim = attribute("dim")
    exclusive = attribute("exclusive")
    reverse = attribute("reverse")
    x_grad = result(0)

class CummaxOp(TableOp):
    """The largest element so far along an axis, and its last position."""
    name = "pd_op.cummax"
    x = operand(0)
    axis = attribute("axis")
    dtype = attribute("dtype")
    out = result(0)
    indices = result(1)

class CummaxGradOp(TableOp):
    """The gradient of `cummax`."""
    name = "pd_op.cummax_grad"
    x = operand(0)
    indices = operand(1)
    out_grad = operand(2)
    axis = attribute("axis")
    dtype = attribute("dtype")
    x_grad = result(0)

class CumminOp(TableOp):
    """The smallest element so far along an axis, and its last position."""
    name = "pd_op.cummin"
    x = operand(0)
    axis = attribute("axis")
    dtype = attribute("dtype")
    out = result(0)
    indices = result(1)

class CumminGradOp(TableOp):
    """The gradient of `cummin`."""
    name = "pd_op.cummin_grad"
    x = operand(0)
    indices = operand(1)
    out_grad = operand(2)
    axis = attribute("axis")
    dtype = attribute("dtype")
    x_grad = result(0)

class ArgmaxOp(TableOp):
    """The first position of the largest element."""
    name = "pd_op.argmax"
    x = operand(0)
    axis = attribute("axis")
    keepdims = attribute("keepdims")
    flatten = attribute("flatten")
    dtype = attribute("dtype")
    out = result(0)

class ArgminOp(TableOp):
    """The first position of the smallest element."""
    name = "pd_op.argmin"
    x = operand(0)
    axis = attribute("axis")
    keepdims = attribute("keepdims")
    flatten = attribute("flatten")
    dtype = attribute("dtype")
    out = result(0)

class ArgsortOp(TableOp):
    """Sorts along an axis, always stably. NaN counts as largest."""
    name = "pd_op.argsort"
    x = operand(0)
    axis = attribute("axis")
    descending = attribute("descending")
    stable = attribute("stable")
    out = result(0)
    indices = result(1)

class ArgsortGradOp(TableOp):
    """The gradient of `argsort`."""
    name = "pd_op.argsort_grad"
    indices = operand(0)
    x = operand(1)
    out_grad = operand(2)
    axis = attribute("axis")
    descending = attribute("descending")
    stable = attribute("stable")
    x_grad = result(0)

class TopkOp(TableOp):
    """The `k` largest or smallest elements along an axis, always sorted."""
    name = "pd_op.topk"
    x = operand(0)
    k = attribute("k")
    axis = attribute("axis")
    largest = attribute("largest")
    sorted = attribute("sorted")
    out = result(0)
    indices = result(1)

class TopkGradOp(TableOp):
    """The gradient of `topk`."""
    name = "pd_op.topk_grad"
    x = operand(0)
    indices = operand(1)
    out_grad = operand(2)
    k = attribute("k")
    axis = attribute("axis")
    largest = attribute("largest")
    sorted = attribute("sorted")
    x_grad = result(0)

class KthvalueOp(TableOp):
    """The `k`-th smallest element along an axis, counting from 1."""
    name = "pd_op.kthvalue"
    x = operand(0)
    k = attribute("k")
    axis = attribute("axis")
    keepdim = attribute("keepdim")
    out = result(0)
    indices = result(1)

class KthvalueGradOp(TableOp):
    """The gradient of `kthvalue`."""
    name = "pd_op.kthvalue_grad"
    x = operand(0)
    indices = operand(1)
    out_grad = operand(2)
    k = attribute("k")
    axis = attribute("axis")
    keepdim = attribute("keepdim")
    x_grad = result(0)

class NonzeroOp(TableOp):
    """The coordinates of the nonzero elements, one a row."""
    name = "pd_op.nonzero"
    condition = operand(0)
    out = result(0)

class SearchsortedOp(TableOp):
    """Where each value would go in a sorted last axis."""
    name = "pd_op.searchsorted"
    sorted_sequence = operand(0)
    values = operand(1)
    out_int32 = attribute("out_int32")
    right = attribute("right")
    out = result(0)

class SliceOp(TableOp):
    """A range of each of `axes`, clamped as in Python. Then drops the axes in `decrease_axis`."""
    name = "pd_op.slice"
    input = operand(0)
    axes = attribute("axes")
    starts = attribute("starts")
    ends = attribute("ends")
    infer_flags = attribute("infer_flags")
    decrease_axis = attribute("decrease_axis")
    out = result(0)

class SliceGradOp(TableOp):
    """The gradient of `slice`."""
    name = "pd_op.slice_grad"
    input = operand(0)
    out_grad = operand(1)
    axes = attribute("axes")
    starts = attribute("starts")
    ends = attribute("ends")
    infer_flags = attribute("infer_flags")
    decrease_axis = attribute("decrease_axis")
    input_grad = result(0)

class StridedSliceOp(TableOp):
    """A range of each of `axes`, with a step."""
    name = "pd_op.strided_slice"
    x = operand(0)
    axes = attribute("axes")
    starts = attribute("starts")
    ends = attribute("ends")
    strides = attribute("strides")
    out = result(0)

class StridedSliceGradOp(TableOp):
    """The gradient of `strided_slice`."""
    name = "pd_op.strided_slice_grad"
    x = operand(0)
    out_grad = operand(1)
    axes = attribute("axes")
    starts = attribute("starts")
    ends = attribute("ends")
    strides = attribute("strides")
    x_grad = result(0)

class SetValueWithTensorOp(TableOp):
    """Replaces a strided slice by `values`, broadcast."""
    name = "pd_op.set_value_with_tensor"
    x = operand(0)
    values = operand(1)
    starts = attribute("starts")
    ends = attribute("ends")
    steps = attribute("steps")
    axes = attribute("axes")
    decrease_axes = attribute("decrease_axes")
    none_axes = attribute("none_axes")
    out = result(0)

class SetValueWithTensorGradOp(TableOp):
    """The gradient of `set_value_with_tensor`."""
    name = "pd_op.set_value_with_tensor_grad"
    values = operand(0)
    out_grad = operand(1)
    starts = attribute("starts")
    ends = attribute("ends")
    steps = attribute("steps")
    axes = attribute("axes")
    decrease_axes = attribute("decrease_axes")
    none_axes = attribute("none_axes")
    x_grad = result(0)
    values_grad = result(1)

class SetValueOp(TableOp):
    """Replaces a strided slice by the given numbers, broadcast."""
    name = "pd_op.set_value"
    x = operand(0)
    starts = attribute("starts")
    ends = attribute("ends")
    steps = attribute("steps")
    axes = attribute("axes")
    decrease_axes = attribute("decrease_axes")
    none_axes = attribute("none_axes")
    shape = attribute("shape")
    values = attribute("values")
    out = result(0)

class SetValueGradOp(TableOp):
    """The gradient of `set_value`."""
    name = "pd_op.set_value_grad"
    out_grad = operand(0)
    starts = attribute("starts")
    ends = attribute("ends")
    steps = attribute("steps")
    axes = attribute("axes")
    decrease_axes = attribute("decrease_axes")
    none_axes = attribute("none_axes")
    x_grad = result(0)

class CreateArrayOp(TableOp):
    """An empty tensor array."""
    name = "pd_op.create_array"
    dtype = attribute("dtype")
    out = result(0)

class CreateArrayLikeOp(TableOp):
    """An array of tensors of the same shapes, filled with one number."""
    name = "pd_op.create_array_like"
    input = operand(0)
    val = attribute("val")
    out = result(0)

class ArrayLengthOp(TableOp):
    """The length, with shape [1]."""
    name = "pd_op.array_length"
    x = operand(0)
    out = result(0)

class ArrayReadOp(TableOp):
    """The tensor at a position."""
    name = "pd_op.array_read"
    array = operand(0)
    i = operand(1)
    out = result(0)

class ArrayReadGradOp(TableOp):
    """The gradient of `array_read`."""
    name = "pd_op.array_read_grad"
    i = operand(0)
    out_grad = operand(1)
    array_grad = result(0)

class ArrayWriteOp(TableOp):
    """The array with `x` at a position. It grows as needed."""
    name = "pd_op.array_write"
    array = operand(0)
    x = operand(1)
    i = operand(2)
    out = result(0)

class ArrayWriteGradOp(TableOp):
    """The gradient of `array_write`."""
    name = "pd_op.array_write_grad"
    x = operand(0)
    i = operand(1)
    out_grad = operand(2)
    array_grad = result(0)
    x_grad = result(1)

class ArrayToTensorOp(TableOp):
    """Joins an array's tensors, and gives the size of each along the axis."""
    name = "pd_op.array_to_tensor"
    x = operand(0)
    axis = attribute("axis")
    use_stack = attribute("use_stack")
    out = result(0)
    out_index = result(1)

class ArrayToTensorGradOp(TableOp):
    """The gradient of `array_to_tensor`."""
    name = "pd_op.array_to_tensor_grad"
    x = operand(0)
    out_grad = operand(1)
    axis = attribute("axis")
    use_stack = attribute("use_stack")
    x_grad = result(0)

class TensorToArrayOp(TableOp):
    """Undoes `array_to_tensor`: cuts `joined` into the shapes of the tensors of `x`."""
    name = "pd_op.tensor_to_array"
    x = operand(0)
    joined = operand(1)
    axis = attribute("axis")
    use_stack = attribute("use_stack")
    out = result(0)

class TensorToArrayGradOp(TableOp):
    """The gradient of `tensor_to_array`."""
    name = "pd_op.tensor_to_array_grad"
    x = operand(0)
    out_grad = operand(1)
    axis = attribute("axis")
    use_stack = attribute("use_stack")
    joined_grad = result(0)

class ArrayAddOp(TableOp):
    """The sum of two arrays, in which a missing entry is zero."""
    name = "pd_op.array_add"
    x = operand(0)
    y = operand(1)
    out = result(0)

class ArrayAddGradOp(TableOp):
    """The gradient of `array_add`."""
    name = "pd_op.array_add_grad"
    out_grad = operand(0)
    x_grad = result(0)
    y_grad = result(1)

class ArrayEraseOp(TableOp):
    """The array with the entry at a position missing."""
    name = "pd_op.array_erase"
    array = operand(0)
    i = operand(1)
    out = result(0)

class ArrayEraseGradOp(TableOp):
    """The gradient of `array_erase`."""
    name = "pd_op.array_erase_grad"
    i = operand(0)
    out_grad = operand(1)
    array_grad = result(0)

class ArrayReadLikeOp(TableOp):
    """The tensor at a position, or zeros shaped as `like` if it is missing."""
    name = "pd_op.array_read_like"
    array = operand(0)
    like = operand(1)
    i = operand(2)
    out = result(0)

class ArrayReadLikeGradOp(TableOp):
    """The gradient of `array_read_like`."""
    name = "pd_op.array_read_like_grad"
    i = operand(0)
    out_grad = operand(1)
    array_grad = result(0)

class AbsOp(TableOp):
    """The magnitude."""
    name = "pd_op.abs"
    x = operand(0)
    out = result(0)

class AbsGradOp(TableOp):
    """The gradient of `abs`."""
    name = "pd_op.abs_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)

class SignOp(TableOp):
    """Gives -1, 0 or 1; for a complex number, `x / abs(x)`."""
    name = "pd_op.sign"
    x = operand(0)
    out = result(0)

class SignGradOp(TableOp):
    """The gradient of `sign`."""
    name = "pd_op.sign_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)

class ExpOp(TableOp):
    """The exponential."""
    name = "pd_op.exp"
    x = operand(0)
    out = result(0)

class ExpGradOp(TableOp):
    """The gradient of `exp`."""
    name = "pd_op.exp_grad"
    out = operand(0)
    out_grad = operand(1)
    x_grad = result(0)

class Expm1Op(TableOp):
    """Gives `exp(x) - 1`, accurate near 0."""
    name = "pd_op.expm1"
    x = operand(0)
    out = result(0)

class Expm1GradOp(TableOp):
    """The gradient of `expm1`."""
    name = "pd_op.expm1_grad"
    out = operand(0)
    out_grad = operand(1)
    x_grad = result(0)

class LogOp(TableOp):
    """The natural logarithm."""
    name = "pd_op.log"
    x = operand(0)
    out = result(0)

class LogGradOp(TableOp):
    """The gradient of `log`."""
    name = "pd_op.log_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)

class Log2Op(TableOp):
    """The logarithm to base 2."""
    name = "pd_op.log2"
    x = operand(0)
    out = result(0)

class Log2GradOp(TableOp):
    """The gradient of `log2`."""
    name = "pd_op.log2_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)

class Log10Op(TableOp):
    """The logarithm to base 10."""
    name = "pd_op.log10"
    x = operand(0)
    out = result(0)

class Log10GradOp(TableOp):
    """The gradient of `log10`."""
    name = "pd_op.log10_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)

class Log1pOp(TableOp):
    """Gives `log(1 + x)`, accurate near 0."""
    name = "pd_op.log1p"
    x = operand(0)
    out = result(0)

class Log1pGradOp(TableOp):
    """The gradient of `log1p`."""
    name = "pd_op.log1p_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)

class SqrtOp(TableOp):
    """The square root."""
    name = "pd_op.sqrt"
    x = operand(0)
    out = result(0)

class SqrtGradOp(TableOp):
    """The gradient of `sqrt`."""
    name = "pd_op.sqrt_grad"
    out = operand(0)
    out_grad = operand(1)
    x_grad = result(0)

class RsqrtOp(TableOp):
    """Gives `1 / sqrt(x)`."""
    name = "pd_op.rsqrt"
    x = operand(0)
    out = result(0)

class RsqrtGradOp(TableOp):
    """The gradient of `rsqrt`."""
    name = "pd_op.rsqrt_grad"
    out = operand(0)
    out_grad = operand(1)
    x_grad = result(0)

class SquareOp(TableOp):
    """Gives `x * x`."""
    name = "pd_op.square"
    x = operand(0)
    out = result(0)

class SquareGradOp(TableOp):
    """The gradient of `square`."""
    name = "pd_op.square_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)

class ReciprocalOp(TableOp):
    """Gives `1 / x`."""
    name = "pd_op.reciprocal"
    x = operand(0)
    out = result(0)

class ReciprocalGradOp(TableOp):
    """The gradient of `reciprocal`."""
    name = "pd_op.reciprocal_grad"
    out = operand(0)
    out_grad = operand(1)
    x_grad = result(0)

class SinOp(TableOp):
    """The sine."""
    name = "pd_op.sin"
    x = operand(0)
    out = result(0)

class SinGradOp(TableOp):
    """The gradient of `sin`."""
    name = "pd_op.sin_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)

class CosOp(TableOp):
    """The cosine."""
    name = "pd_op.cos"
    x = operand(0)
    out = result(0)

class CosGradOp(TableOp):
    """The gradient of `cos`."""
    name = "pd_op.cos_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)

class TanOp(TableOp):
    """The tangent."""
    name = "pd_op.tan"
    x = operand(0)
    out = result(0)

class TanGradOp(TableOp):
    """The gradient of `tan`."""
    name = "pd_op.tan_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)

class AsinOp(TableOp):
    """The inverse sine."""
    name = "pd_op.asin"
    x = operand(0)
    out = result(0)

class AsinGradOp(TableOp):
    """The gradient of `asin`."""
    name = "pd_op.asin_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)

class AcosOp(TableOp):
    """The inverse cosine."""
    name = "pd_op.acos"
    x = operand(0)
    out = result(0)

class AcosGradOp(TableOp):
    """The gradient of `acos`."""
    name = "pd_op.acos_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)

class AtanOp(TableOp):
    """The inverse tangent."""
    name = "pd_op.atan"
    x = operand(0)
    out = result(0)

class AtanGradOp(TableOp):
    """The gradient of `atan`."""
    name = "pd_op.atan_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)

class SinhOp(TableOp):
    """The hyperbolic sine."""
    name = "pd_op.sinh"
    x = operand(0)
    out = result(0)

class SinhGradOp(TableOp):
    """The gradient of `sinh`."""
    name = "pd_op.sinh_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)

class CoshOp(TableOp):
    """The hyperbolic cosine."""
    name = "pd_op.cosh"
    x = operand(0)
    out = result(0)

class CoshGradOp(TableOp):
    """The gradient of `cosh`."""
    name = "pd_op.cosh_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)

class TanhOp(TableOp):
    """The hyperbolic tangent."""
    name = "pd_op.tanh"
    x = operand(0)
    out = result(0)

class TanhGradOp(TableOp):
    """The gradient of `tanh`."""
    name = "pd_op.tanh_grad"
    out = operand(0)
    out_grad = operand(1)
    x_grad = result(0)

class TanhDoubleGradOp(TableOp):
    """The gradient of `tanh_grad`."""
    name = "pd_op.tanh_double_grad"
    out = operand(0)
    grad_out = operand(1)
    grad_x_grad = operand(2)
    out_grad = result(0)
    grad_out_grad = result(1)

class TanhTripleGradOp(TableOp):
    """The gradient of `tanh_double_grad`."""
    name = "pd_op.tanh_triple_grad"
    out = operand(0)
    grad_out_forward = operand(1)
    grad_x_grad_forward = operand(2)
    grad_out_new_grad = operand(3)
    grad_out_grad_grad = operand(4)
    out_grad = result(0)
    grad_out_forward_grad = result(1)
    grad_x_grad_forward_grad = result(2)

class AsinhOp(TableOp):
    """The inverse hyperbolic sine."""
    name = "pd_op.asinh"
    x = operand(0)
    out = result(0)

class AsinhGradOp(TableOp):
    """The gradient of `asinh`."""
    name = "pd_op.asinh_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)

class AcoshOp(TableOp):
    """The inverse hyperbolic cosine."""
    name = "pd_op.acosh"
    x = operand(0)
    out = result(0)

class AcoshGradOp(TableOp):
    """The gradient of `acosh`."""
    name = "pd_op.acosh_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)

class AtanhOp(TableOp):
    """The inverse hyperbolic tangent."""
    name = "pd_op.atanh"
    x = operand(0)
    out = result(0)

class AtanhGradOp(TableOp):
    """The gradient of `atanh`."""
    name = "pd_op.atanh_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)

class ErfOp(TableOp):
    """The error function."""
    name = "pd_op.erf"
    x = operand(0)
    out = result(0)

class ErfGradOp(TableOp):
    """The gradient of `erf`."""
    name = "pd_op.erf_grad"
    x = operand(0)
    out_grad = operand(1)
    x_grad = result(0)

class LogitOp(TableOp):
    """Gives `log(x / (1 - x))`, with `x` kept `eps` away from 0 and 1."""
    name = "pd_op.logit"
    x = operand(0)
    eps = attribute("eps")
    out = result(0)

class LogitGradOp(TableOp):
    """The gradient of `logit`."""
    name = "pd_op.logit_grad"
    x = operand(0)
    out_grad = operand(1)
    eps = attribute("eps")
    x_grad = result(0)

class FloorOp(TableOp):
    """Rounds down."""
    name = "pd_op.floor"
    x = operand(0)
    out = result(0)

class FloorGradOp(TableOp):
    """The gradient of `floor`."""
    name = "pd_op.floor_grad"
    out_grad = operand(0)
    x_grad = result(0)

class CeilOp(TableOp):
    """Rounds up."""
    name = "pd_op.ceil"
    x = operand(0)
    out = result(0)

class CeilGradOp(TableOp):
    """The gradient of `ceil`."""
    name = "pd_op.ceil_grad"
    out_grad = operand(0)
    x_grad = result(0)

class TruncOp(TableOp):
    """Rounds toward zero."""
    name = "pd_op.trunc"
    input = operand(0)
    out = result(0)

class TruncGradOp(TableOp):
    """The gradient of `trunc`."""
    name = "pd_op.trunc_grad"
    out_grad = operand(0)
    input_grad = result(0)

class RoundOp(TableOp):
    """Rounds to the nearest, and a tie to the even neighbour."""
    name = "pd_op.round"
    x = operand(0)
    decimals = attribute("decimals")
    out = result(0)

class RoundGradOp(TableOp):
    """The gradient of `round`."""
    name = "pd_op.round_grad"
    out_grad = operand(0)
    x_grad = result(0)

OPS: tuple[type[TableOp], ...] = (
    AddOp,
    AddGradOp,
    SubtractOp,
    SubtractGradOp,
    MultiplyOp,
    MultiplyGradOp,
    MultiplyDoubleGradOp,
    DivideOp,
    DivideGradOp,
    FloorDivideOp,
    RemainderOp,
    RemainderGradOp,
    ElementwisePowOp,
    ElementwisePowGradOp,
    MaximumOp,
    MaximumGradOp,
    MinimumOp,
    MinimumGradOp,
    FmaxOp,
    FmaxGradOp,
    FminOp,
    FminGradOp,
    Atan2Op,
    Atan2GradOp,
    HeavisideOp,
    HeavisideGradOp,
    CopysignOp,
    CopysignGradOp,
    PowOp,
    PowGradOp,
    ScaleOp,
    ScaleGradOp,
    IncrementOp,
    ClipOp,
    ClipGradOp,
    LerpOp,
    LerpGradOp,
    AddNOp,
    AddNGradOp,
    AssignOp,
    AssignGradOp,
    AssignOutOp,
    AssignOutGradOp,
    ShareDataOp,
    HollowOp,
    CastOp,
    CastGradOp,
    ShapeOp,
    Shape64Op,
    NumelOp,
    SelectInputOp,
    SelectInputGradOp,
    RealOp,
    RealGradOp,
    ImagOp,
    ImagGradOp,
    ConjOp,
    ConjGradOp,
    ComplexOp,
    ComplexGradOp,
    AngleOp,
    AngleGradOp,
    AsRealOp,
    AsRealGradOp,
    AsComplexOp,
    AsComplexGradOp,
    FullOp,
    FullLikeOp,
    FullWithTensorOp,
    FullWithTensorGradOp,
    FullIntArrayOp,
    AssignValueOp,
    EmptyOp,
    EmptyLikeOp,
    ArangeOp,
    LinspaceOp,
    EyeOp,
    IndexSelectOp,
    IndexSelectGradOp,
    IndexAddOp,
    IndexAddGradOp,
    GatherOp,
    GatherGradOp,
    ScatterOp,
    ScatterGradOp,
    GatherNdOp,
    GatherNdGradOp,
    ScatterNdAddOp,
    ScatterNdAddGradOp,
    TakeAlongAxisOp,
    TakeAlongAxisGradOp,
    PutAlongAxisOp,
    PutAlongAxisGradOp,
    IndexSampleOp,
    IndexSampleGradOp,
    IndexPutOp,
    IndexPutGradOp,
    MaskedSelectOp,
    MaskedSelectGradOp,
    RepeatInterleaveOp,
    RepeatInterleaveGradOp,
    RepeatInterleaveWithTensorIndexOp,
    RepeatInterleaveWithTensorIndexGradOp,
    ConcatOp,
    ConcatGradOp,
    StackOp,
    StackGradOp,
    SplitOp,
    SplitGradOp,
    SplitWithNumOp,
    SplitWithNumGradOp,
    UnbindOp,
    UnbindGradOp,
    UnstackOp,
    UnstackGradOp,
    ReshapeOp,
    ReshapeGradOp,
    ReshapeAsOp,
    ReshapeAsGradOp,
    TransposeOp,
    TransposeGradOp,
    SqueezeOp,
    SqueezeGradOp,
    UnsqueezeOp,
    UnsqueezeGradOp,
    FlattenOp,
    FlattenGradOp,
    ExpandOp,
    ExpandGradOp,
    ExpandAsOp,
    ExpandAsGradOp,
    BroadcastTensorsOp,
    BroadcastTensorsGradOp,
    MeshgridOp,
    MeshgridGradOp,
    TileOp,
    TileGradOp,
    FlipOp,
    FlipGradOp,
    RollOp,
    RollGradOp,
    MatmulOp,
    MatmulGradOp,
    MatmulDoubleGradOp,
    BmmOp,
    BmmGradOp,
    MvOp,
    MvGradOp,
    DotOp,
    DotGradOp,
    AddmmOp,
    AddmmGradOp,
    EinsumOp,
    EinsumGradOp,
    KronOp,
    KronGradOp,
    CrossOp,
    CrossGradOp,
    InverseOp,
    InverseGradOp,
    EqualOp,
    NotEqualOp,
    LessThanOp,
    LessEqualOp,
    GreaterThanOp,
    GreaterEqualOp,
    LogicalAndOp,
    LogicalOrOp,
    LogicalXorOp,
    LogicalNotOp,
    BitwiseAndOp,
    BitwiseOrOp,
    BitwiseXorOp,
    BitwiseNotOp,
    BitwiseLeftShiftOp,
    BitwiseRightShiftOp,
    IsnanOp,
    IsinfOp,
    IsfiniteOp,
    IscloseOp,
    AllcloseOp,
    EqualAllOp,
    WhereOp,
    WhereGradOp,
    MaskedFillOp,
    MaskedFillGradOp,
    TrilOp,
    TrilGradOp,
    TriuOp,
    TriuGradOp,
    DiagonalOp,
    DiagonalGradOp,
    TraceOp,
    TraceGradOp,
    DiagEmbedOp,
    DiagEmbedGradOp,
    DiagOp,
    DiagGradOp,
    SumOp,
    SumGradOp,
    ReduceAsOp,
    ReduceAsGradOp,
    MeanOp,
    MeanGradOp,
    MeanAllOp,
    MeanAllGradOp,
    MaxOp,
    MaxGradOp,
    AmaxOp,
    AmaxGradOp,
    MinOp,
    MinGradOp,
    AminOp,
    AminGradOp,
    ProdOp,
    ProdGradOp,
    AllOp,
    AnyOp,
    LogsumexpOp,
    LogsumexpGradOp,
    PNormOp,
    PNormGradOp,
    FrobeniusNormOp,
    FrobeniusNormGradOp,
    SquaredL2NormOp,
    SquaredL2NormGradOp,
    CumsumOp,
    CumsumGradOp,
    CumprodOp,
    CumprodGradOp,
    CummaxOp,
    CummaxGradOp,
    CumminOp,
    CumminGradOp,
    ArgmaxOp,
    ArgminOp,
    ArgsortOp,
    ArgsortGradOp,
    TopkOp,
    TopkGradOp,
    KthvalueOp,
    KthvalueGradOp,
    NonzeroOp,
    SearchsortedOp,
    SliceOp,
    SliceGradOp,
    StridedSliceOp,
    StridedSliceGradOp,
    SetValueWithTensorOp,
    SetValueWithTensorGradOp,
    SetValueOp,
    SetValueGradOp,
    CreateArrayOp,
    CreateArrayLikeOp,
    ArrayLengthOp,
    ArrayReadOp,
    ArrayReadGradOp,
    ArrayWriteOp,
    ArrayWriteGradOp,
    ArrayToTensorOp,
    ArrayToTensorGradOp,
    TensorToArrayOp,
    TensorToArrayGradOp,
    ArrayAddOp,
    ArrayAddGradOp,
    ArrayEraseOp,
    ArrayEraseGradOp,
    ArrayReadLikeOp,
    ArrayReadLikeGradOp,
    AbsOp,
    AbsGradOp,
    SignOp,
    SignGradOp,
    ExpOp,
    ExpGradOp,
    Expm1Op,
    Expm1GradOp,
    LogOp,
    LogGradOp,
    Log2Op,
    Log2GradOp,
    Log10Op,
    Log10GradOp,
    Log1pOp,
    Log1pGradOp,
    SqrtOp,
    SqrtGradOp,
    RsqrtOp,
    RsqrtGradOp,
    SquareOp,
    SquareGradOp,
    ReciprocalOp,
    ReciprocalGradOp,
    SinOp,
    SinGradOp,
    CosOp,
    CosGradOp,
    TanOp,
    TanGradOp,
    AsinOp,
    AsinGradOp,
    AcosOp,
    AcosGradOp,
    AtanOp,
    AtanGradOp,
    SinhOp,
    SinhGradOp,
    CoshOp,
    CoshGradOp,
    TanhOp,
    TanhGradOp,
    TanhDoubleGradOp,
    TanhTripleGradOp,
    AsinhOp,
    AsinhGradOp,
    AcoshOp,
    AcoshGradOp,
    AtanhOp,
    AtanhGradOp,
    ErfOp,
    ErfGradOp,
    LogitOp,
    LogitGradOp,
    FloorOp,
    FloorGradOp,
    CeilOp,
    CeilGradOp,
    TruncOp,
    TruncGradOp,
    RoundOp,
    RoundGradOp,
)

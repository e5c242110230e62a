"""One function for each op, over `Value`s: what composite ops and gradient rules call.

Written by `pir-opgen generate` from `ops/families/*.yaml`. Do not edit.
"""

from __future__ import annotations

from collections.abc import Sequence

from .. import dtypes
from ..dtypes import DType
from ..value import IntArray, Number, Scalar, Value, apply

def add(x: Value, y: Value) -> Value:
    """The sum."""
    return apply("add", x, y)

def add_grad(x: Value, y: Value, out_grad: Value, axis: int = -1) -> tuple[Value, Value]:
    """The gradient of `add`."""
    return apply("add_grad", x, y, out_grad, axis)

def subtract(x: Value, y: Value) -> Value:
    """The difference."""
    return apply("subtract", x, y)

def subtract_grad(x: Value, y: Value, out_grad: Value, axis: int = -1) -> tuple[Value, Value]:
    """The gradient of `subtract`."""
    return apply("subtract_grad", x, y, out_grad, axis)

def multiply(x: Value, y: Value) -> Value:
    """The product."""
    return apply("multiply", x, y)

def multiply_grad(x: Value, y: Value, out_grad: Value, axis: int = -1) -> tuple[Value, Value]:
    """The gradient of `multiply`."""
    return apply("multiply_grad", x, y, out_grad, axis)

def multiply_double_grad(x: Value, y: Value, grad_out: Value, grad_x_grad: Value | None = None, grad_y_grad: Value | None = None, axis: int = -1) -> tuple[Value, Value, Value]:
    """The gradient of `multiply_grad`."""
    return apply("multiply_double_grad", x, y, grad_out, grad_x_grad, grad_y_grad, axis)

def divide(x: Value, y: Value) -> Value:
    """The quotient. That of integers rounds toward zero."""
    return apply("divide", x, y)

def divide_grad(x: Value, y: Value, out: Value, out_grad: Value, axis: int = -1) -> tuple[Value, Value]:
    """The gradient of `divide`."""
    return apply("divide_grad", x, y, out, out_grad, axis)

def floor_divide(x: Value, y: Value) -> Value:
    """The quotient, rounded down."""
    return apply("floor_divide", x, y)

def remainder(x: Value, y: Value) -> Value:
    """What `floor_divide` leaves, with the sign of `y`."""
    return apply("remainder", x, y)

def remainder_grad(x: Value, y: Value, out_grad: Value) -> tuple[Value, Value]:
    """The gradient of `remainder`."""
    return apply("remainder_grad", x, y, out_grad)

def elementwise_pow(x: Value, y: Value) -> Value:
    """Raises `x` to the power `y`."""
    return apply("elementwise_pow", x, y)

def elementwise_pow_grad(x: Value, y: Value, out_grad: Value) -> tuple[Value, Value]:
    """The gradient of `elementwise_pow`."""
    return apply("elementwise_pow_grad", x, y, out_grad)

def maximum(x: Value, y: Value) -> Value:
    """The larger one; NaN if either is."""
    return apply("maximum", x, y)

def maximum_grad(x: Value, y: Value, out_grad: Value) -> tuple[Value, Value]:
    """The gradient of `maximum`."""
    return apply("maximum_grad", x, y, out_grad)

def minimum(x: Value, y: Value) -> Value:
    """The smaller one; NaN if either is."""
    return apply("minimum", x, y)

def minimum_grad(x: Value, y: Value, out_grad: Value) -> tuple[Value, Value]:
    """The gradient of `minimum`."""
    return apply("minimum_grad", x, y, out_grad)

def fmax(x: Value, y: Value) -> Value:
    """The larger one; NaN only if both are."""
    return apply("fmax", x, y)

def fmax_grad(x: Value, y: Value, out_grad: Value) -> tuple[Value, Value]:
    """The gradient of `fmax`."""
    return apply("fmax_grad", x, y, out_grad)

def fmin(x: Value, y: Value) -> Value:
    """The smaller one; NaN only if both are."""
    return apply("fmin", x, y)

def fmin_grad(x: Value, y: Value, out_grad: Value) -> tuple[Value, Value]:
    """The gradient of `fmin`."""
    return apply("fmin_grad", x, y, out_grad)

def atan2(x: Value, y: Value) -> Value:
    """The angle of the point with ordinate `x` and abscissa `y`."""
    return apply("atan2", x, y)

def atan2_grad(x: Value, y: Value, out_grad: Value) -> tuple[Value, Value]:
    """The gradient of `atan2`."""
    return apply("atan2_grad", x, y, out_grad)

def heaviside(x: Value, y: Value) -> Value:
    """Gives 0 where `x` is negative, 1 where it is positive, and `y` where it is 0."""
    return apply("heaviside", x, y)

def heaviside_grad(x: Value, y: Value, out_grad: Value) -> tuple[Value, Value]:
    """The gradient of `heaviside`."""
    return apply("heaviside_grad", x, y, out_grad)

def copysign(x: Value, y: Value) -> Value:
    """The magnitude of `x` with the sign of `y`."""
    return apply("copysign", x, y)

def copysign_grad(x: Value, y: Value, out_grad: Value) -> tuple[Value, Value]:
    """The gradient of `copysign`."""
    return apply("copysign_grad", x, y, out_grad)

def pow(x: Value, y: Scalar = 1.0) -> Value:
    """Raises to the power of one number."""
    return apply("pow", x, y)

def pow_grad(x: Value, out_grad: Value, y: Scalar = 1.0) -> Value:
    """The gradient of `pow`."""
    return apply("pow_grad", x, out_grad, y)

def scale(x: Value, scale: Scalar = 1.0, bias: Scalar = 0.0, bias_after_scale: bool = True) -> Value:
    """Gives `x * scale + bias`, or `(x + bias) * scale`."""
    return apply("scale", x, scale, bias, bias_after_scale)

def scale_grad(out_grad: Value, scale: Scalar = 1.0) -> Value:
    """The gradient of `scale`."""
    return apply("scale_grad", out_grad, scale)

def increment(x: Value, value: float = 1.0) -> Value:
    """Adds one number."""
    return apply("increment", x, value)

def clip(x: Value, min: Scalar, max: Scalar) -> Value:
    """Limits to the range from `min` to `max`."""
    return apply("clip", x, min, max)

def clip_grad(x: Value, out_grad: Value, min: Scalar, max: Scalar) -> Value:
    """The gradient of `clip`."""
    return apply("clip_grad", x, out_grad, min, max)

def lerp(x: Value, y: Value, weight: Value) -> Value:
    """Gives `x + weight * (y - x)`."""
    return apply("lerp", x, y, weight)

def lerp_grad(x: Value, y: Value, weight: Value, out: Value, out_grad: Value) -> tuple[Value, Value, Value]:
    """The gradient of `lerp`."""
    return apply("lerp_grad", x, y, weight, out, out_grad)

def add_n(inputs: list[Value]) -> Value:
    """The sum of tensors of one shape."""
    return apply("add_n", inputs)

def add_n_grad(inputs: list[Value], out_grad: Value) -> list[Value]:
    """The gradient of `add_n`."""
    return apply("add_n_grad", inputs, out_grad)

def assign(x: Value) -> Value:
    """The same value."""
    return apply("assign", x)

def assign_grad(out_grad: Value) -> Value:
    """The gradient of `assign`."""
    return apply("assign_grad", out_grad)

def assign_out(x: Value, output: Value) -> Value:
    """The value of `x`, which the in-place form stores in `output`."""
    return apply("assign_out", x, output)

def assign_out_grad(out_grad: Value) -> Value:
    """The gradient of `assign_out`."""
    return apply("assign_out_grad", out_grad)

def share_data(x: Value) -> Value:
    """The same value, through which no gradient passes."""
    return apply("share_data", x)

def hollow(x: Value) -> Value:
    """A tensor of the type of `x` that holds no data."""
    return apply("hollow", x)

def cast(x: Value, dtype: DType | None) -> Value:
    """Converts to another dtype. Floats round toward zero; complex numbers lose their imaginary part."""
    return apply("cast", x, dtype)

def cast_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `cast`."""
    return apply("cast_grad", x, out_grad)

def shape(input: Value) -> Value:
    """The shape, as int32."""
    return apply("shape", input)

def shape64(input: Value) -> Value:
    """The shape, as int64."""
    return apply("shape64", input)

def numel(x: Value) -> Value:
    """The number of elements."""
    return apply("numel", x)

def select_input(mask: Value, x: Value, y: Value) -> Value:
    """Gives `x` if the one element of `mask` is 0, and `y` if it is 1."""
    return apply("select_input", mask, x, y)

def select_input_grad(mask: Value, x: Value, y: Value, out_grad: Value) -> tuple[Value, Value]:
    """The gradient of `select_input`."""
    return apply("select_input_grad", mask, x, y, out_grad)

def real(x: Value) -> Value:
    """The real part."""
    return apply("real", x)

def real_grad(out_grad: Value) -> Value:
    """The gradient of `real`."""
    return apply("real_grad", out_grad)

def imag(x: Value) -> Value:
    """The imaginary part."""
    return apply("imag", x)

def imag_grad(out_grad: Value) -> Value:
    """The gradient of `imag`."""
    return apply("imag_grad", out_grad)

def conj(x: Value) -> Value:
    """The complex conjugate."""
    return apply("conj", x)

def conj_grad(out_grad: Value) -> Value:
    """The gradient of `conj`."""
    return apply("conj_grad", out_grad)

def complex(real: Value, imag: Value) -> Value:
    """Complex numbers from their two parts."""
    return apply("complex", real, imag)

def complex_grad(real: Value, imag: Value, out_grad: Value) -> tuple[Value, Value]:
    """The gradient of `complex`."""
    return apply("complex_grad", real, imag, out_grad)

def angle(x: Value) -> Value:
    """The argument, from -pi to pi."""
    return apply("angle", x)

def angle_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `angle`."""
    return apply("angle_grad", x, out_grad)

def as_real(x: Value) -> Value:
    """Puts the two parts along a new last axis."""
    return apply("as_real", x)

def as_real_grad(out_grad: Value) -> Value:
    """The gradient of `as_real`."""
    return apply("as_real_grad", out_grad)

def as_complex(x: Value) -> Value:
    """Takes the two parts from a last axis of size 2."""
    return apply("as_complex", x)

def as_complex_grad(out_grad: Value) -> Value:
    """The gradient of `as_complex`."""
    return apply("as_complex_grad", out_grad)

def full(shape: IntArray, value: Scalar, dtype: DType | None = dtypes.float32, place: str = "cpu") -> Value:
    """A tensor filled with one number."""
    return apply("full", shape, value, dtype, place)

def full_like(x: Value, value: Scalar, dtype: DType | None = None, place: str = "cpu") -> Value:
    """A tensor of the shape of `x`, filled with one number."""
    return apply("full_like", x, value, dtype, place)

def full_with_tensor(value: Value, shape: IntArray, dtype: DType | None = dtypes.float32) -> Value:
    """A tensor filled with the one element of `value`."""
    return apply("full_with_tensor", value, shape, dtype)

def full_with_tensor_grad(value: Value, out_grad: Value, shape: IntArray) -> Value:
    """The gradient of `full_with_tensor`."""
    return apply("full_with_tensor_grad", value, out_grad, shape)

def full_int_array(value: Sequence[int], dtype: DType | None = dtypes.int64, place: str = "cpu") -> Value:
    """A vector of the given integers."""
    return apply("full_int_array", value, dtype, place)

def assign_value(shape: Sequence[int], dtype: DType | None, values: Sequence[Number], place: str = "cpu") -> Value:
    """A tensor of the given numbers, in row-major order."""
    return apply("assign_value", shape, dtype, values, place)

def empty(shape: IntArray, dtype: DType | None = dtypes.float32, place: str = "cpu") -> Value:
    """A tensor whose values do not matter. They are zeros."""
    return apply("empty", shape, dtype, place)

def empty_like(x: Value, dtype: DType | None = None, place: str = "cpu") -> Value:
    """As `empty`, with the shape of `x`."""
    return apply("empty_like", x, dtype, place)

def arange(start: Value, end: Value, step: Value, dtype: DType | None, place: str = "cpu") -> Value:
    """The numbers from `start` up to but without `end`, `step` apart."""
    return apply("arange", start, end, step, dtype, place)

def linspace(start: Value, stop: Value, number: Value, dtype: DType | None, place: str = "cpu") -> Value:
    """Evenly spaced numbers from `start` to `stop`, both included."""
    return apply("linspace", start, stop, number, dtype, place)

def eye(num_rows: Scalar, num_columns: Scalar, dtype: DType | None = dtypes.float32, place: str = "cpu") -> Value:
    """A matrix with ones on its diagonal. It is square if `num_columns` is -1."""
    return apply("eye", num_rows, num_columns, dtype, place)

def index_select(x: Value, index: Value, axis: int = 0) -> Value:
    """The slices along an axis that a vector of indices names."""
    return apply("index_select", x, index, axis)

def index_select_grad(x: Value, index: Value, out_grad: Value, axis: int = 0) -> Value:
    """The gradient of `index_select`."""
    return apply("index_select_grad", x, index, out_grad, axis)

def index_add(x: Value, index: Value, add_value: Value, axis: int = 0) -> Value:
    """Adds to the slices that `index_select` would give."""
    return apply("index_add", x, index, add_value, axis)

def index_add_grad(index: Value, add_value: Value, out_grad: Value, axis: int = 0) -> tuple[Value, Value]:
    """The gradient of `index_add`."""
    return apply("index_add_grad", index, add_value, out_grad, axis)

def gather(x: Value, index: Value, axis: Scalar = 0) -> Value:
    """As `index_select`. A 0-D index drops the axis."""
    return apply("gather", x, index, axis)

def gather_grad(x: Value, index: Value, out_grad: Value, axis: Scalar = 0) -> Value:
    """The gradient of `gather`."""
    return apply("gather_grad", x, index, out_grad, axis)

def scatter(x: Value, index: Value, updates: Value, overwrite: bool = True) -> Value:
    """Replaces rows: by the last update of each, or without `overwrite` by their sum."""
    return apply("scatter", x, index, updates, overwrite)

def scatter_grad(index: Value, updates: Value, out_grad: Value, overwrite: bool = True) -> tuple[Value, Value]:
    """The gradient of `scatter`."""
    return apply("scatter_grad", index, updates, out_grad, overwrite)

def gather_nd(x: Value, index: Value) -> Value:
    """The slices whose leading coordinates lie along the last axis of `index`."""
    return apply("gather_nd", x, index)

def gather_nd_grad(x: Value, index: Value, out_grad: Value) -> Value:
    """The gradient of `gather_nd`."""
    return apply("gather_nd_grad", x, index, out_grad)

def scatter_nd_add(x: Value, index: Value, updates: Value) -> Value:
    """Adds to the slices that `gather_nd` would give."""
    return apply("scatter_nd_add", x, index, updates)

def scatter_nd_add_grad(index: Value, updates: Value, out_grad: Value) -> tuple[Value, Value]:
    """The gradient of `scatter_nd_add`."""
    return apply("scatter_nd_add_grad", index, updates, out_grad)

def take_along_axis(arr: Value, indices: Value, axis: int) -> Value:
    """For each index, the element at that position along the axis."""
    return apply("take_along_axis", arr, indices, axis)

def take_along_axis_grad(arr: Value, indices: Value, out_grad: Value, axis: int) -> Value:
    """The gradient of `take_along_axis`."""
    return apply("take_along_axis_grad", arr, indices, out_grad, axis)

def put_along_axis(arr: Value, indices: Value, values: Value, axis: int, reduce: str = "assign", include_self: bool = True) -> Value:
    """Writes where `take_along_axis` reads, by assign, add, mul, mean, amax or amin."""
    return apply("put_along_axis", arr, indices, values, axis, reduce, include_self)

def put_along_axis_grad(arr: Value, indices: Value, values: Value, out: Value, out_grad: Value, axis: int, reduce: str = "assign", include_self: bool = True) -> tuple[Value, Value]:
    """The gradient of `put_along_axis`."""
    return apply("put_along_axis_grad", arr, indices, values, out, out_grad, axis, reduce, include_self)

def index_sample(x: Value, index: Value) -> Value:
    """For each row, the elements that its row of indices names."""
    return apply("index_sample", x, index)

def index_sample_grad(x: Value, index: Value, out_grad: Value) -> Value:
    """The gradient of `index_sample`."""
    return apply("index_sample_grad", x, index, out_grad)

def index_put(x: Value, indices: list[Value], value: Value, accumulate: bool = False) -> Value:
    """As numpy's `x[indices] = value`, or adds the values if `accumulate`."""
    return apply("index_put", x, indices, value, accumulate)

def index_put_grad(x: Value, indices: list[Value], value: Value, out_grad: Value, accumulate: bool = False) -> tuple[Value, Value]:
    """The gradient of `index_put`."""
    return apply("index_put_grad", x, indices, value, out_grad, accumulate)

def masked_select(x: Value, mask: Value) -> Value:
    """A vector of the elements where `mask` holds."""
    return apply("masked_select", x, mask)

def masked_select_grad(x: Value, mask: Value, out_grad: Value) -> Value:
    """The gradient of `masked_select`."""
    return apply("masked_select_grad", x, mask, out_grad)

def repeat_interleave(x: Value, repeats: int, axis: int, output_size: int = -1) -> Value:
    """Repeats each slice along an axis."""
    return apply("repeat_interleave", x, repeats, axis, output_size)

def repeat_interleave_grad(x: Value, out_grad: Value, repeats: int, axis: int, output_size: int = -1) -> Value:
    """The gradient of `repeat_interleave`."""
    return apply("repeat_interleave_grad", x, out_grad, repeats, axis, output_size)

def repeat_interleave_with_tensor_index(x: Value, repeats: Value, axis: int, output_size: int = -1) -> Value:
    """Repeats each slice along an axis its own number of times."""
    return apply("repeat_interleave_with_tensor_index", x, repeats, axis, output_size)

def repeat_interleave_with_tensor_index_grad(x: Value, repeats: Value, out_grad: Value, axis: int, output_size: int = -1) -> Value:
    """The gradient of `repeat_interleave_with_tensor_index`."""
    return apply("repeat_interleave_with_tensor_index_grad", x, repeats, out_grad, axis, output_size)

def concat(x: list[Value], axis: Scalar = 0) -> Value:
    """Joins tensors along an axis."""
    return apply("concat", x, axis)

def concat_grad(x: list[Value], out_grad: Value, axis: Scalar = 0) -> list[Value]:
    """The gradient of `concat`."""
    return apply("concat_grad", x, out_grad, axis)

def stack(x: list[Value], axis: int = 0) -> Value:
    """Joins tensors along a new axis."""
    return apply("stack", x, axis)

def stack_grad(x: list[Value], out_grad: Value, axis: int = 0) -> list[Value]:
    """The gradient of `stack`."""
    return apply("stack_grad", x, out_grad, axis)

def split(x: Value, sections: IntArray, axis: Scalar) -> list[Value]:
    """Cuts an axis into parts of the given sizes, one of which may be -1."""
    return apply("split", x, sections, axis)

def split_grad(out_grad: list[Value], axis: Scalar) -> Value:
    """The gradient of `split`."""
    return apply("split_grad", out_grad, axis)

def split_with_num(x: Value, num: int, axis: Scalar) -> list[Value]:
    """Cuts an axis into equal parts."""
    return apply("split_with_num", x, num, axis)

def split_with_num_grad(out_grad: list[Value], axis: Scalar) -> Value:
    """The gradient of `split_with_num`."""
    return apply("split_with_num_grad", out_grad, axis)

def unbind(input: Value, axis: int = 0) -> list[Value]:
    """The slices along an axis, without that axis."""
    return apply("unbind", input, axis)

def unbind_grad(out_grad: list[Value], axis: int = 0) -> Value:
    """The gradient of `unbind`."""
    return apply("unbind_grad", out_grad, axis)

def unstack(x: Value, axis: int = 0, num: int = 0) -> list[Value]:
    """As `unbind`. `num`, unless 0, states the size of the axis."""
    return apply("unstack", x, axis, num)

def unstack_grad(out_grad: list[Value], axis: int = 0) -> Value:
    """The gradient of `unstack`."""
    return apply("unstack_grad", out_grad, axis)

def reshape(x: Value, shape: IntArray) -> Value:
    """The same elements in another shape. A size of -1 is worked out, and 0 copies that of `x`."""
    return apply("reshape", x, shape)

def reshape_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `reshape`."""
    return apply("reshape_grad", x, out_grad)

def reshape_as(x: Value, target: Value) -> Value:
    """The same elements in the shape of `target`."""
    return apply("reshape_as", x, target)

def reshape_as_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `reshape_as`."""
    return apply("reshape_as_grad", x, out_grad)

def transpose(x: Value, perm: Sequence[int]) -> Value:
    """Reorders the axes."""
    return apply("transpose", x, perm)

def transpose_grad(out_grad: Value, perm: Sequence[int]) -> Value:
    """The gradient of `transpose`."""
    return apply("transpose_grad", out_grad, perm)

def squeeze(x: Value, axis: IntArray = ()) -> Value:
    """Drops those of the given axes, or of all, whose size is 1."""
    return apply("squeeze", x, axis)

def squeeze_grad(x: Value, out_grad: Value, axis: IntArray = ()) -> Value:
    """The gradient of `squeeze`."""
    return apply("squeeze_grad", x, out_grad, axis)

def unsqueeze(x: Value, axis: IntArray = ()) -> Value:
    """Inserts axes of size 1, one after another."""
    return apply("unsqueeze", x, axis)

def unsqueeze_grad(x: Value, out_grad: Value, axis: IntArray = ()) -> Value:
    """The gradient of `unsqueeze`."""
    return apply("unsqueeze_grad", x, out_grad, axis)

def flatten(x: Value, start_axis: int = 1, stop_axis: int = 1) -> Value:
    """Merges a range of axes, both ends included."""
    return apply("flatten", x, start_axis, stop_axis)

def flatten_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `flatten`."""
    return apply("flatten_grad", x, out_grad)

def expand(x: Value, shape: IntArray = ()) -> Value:
    """Broadcasts to a shape, in which -1 keeps a size."""
    return apply("expand", x, shape)

def expand_grad(x: Value, out_grad: Value, shape: IntArray = ()) -> Value:
    """The gradient of `expand`."""
    return apply("expand_grad", x, out_grad, shape)

def expand_as(x: Value, y: Value | None = None, target_shape: Sequence[int] = ()) -> Value:
    """Broadcasts to the shape of `y`, or without it to `target_shape`."""
    return apply("expand_as", x, y, target_shape)

def expand_as_grad(x: Value, out_grad: Value, target_shape: Sequence[int] = ()) -> Value:
    """The gradient of `expand_as`."""
    return apply("expand_as_grad", x, out_grad, target_shape)

def broadcast_tensors(input: list[Value]) -> list[Value]:
    """Broadcasts tensors against each other."""
    return apply("broadcast_tensors", input)

def broadcast_tensors_grad(input: list[Value], out_grad: list[Value]) -> list[Value]:
    """The gradient of `broadcast_tensors`."""
    return apply("broadcast_tensors_grad", input, out_grad)

def meshgrid(inputs: list[Value]) -> list[Value]:
    """Spreads each vector along its own axis of a common grid."""
    return apply("meshgrid", inputs)

def meshgrid_grad(inputs: list[Value], out_grad: list[Value]) -> list[Value]:
    """The gradient of `meshgrid`."""
    return apply("meshgrid_grad", inputs, out_grad)

def tile(x: Value, repeat_times: IntArray = ()) -> Value:
    """Repeats the whole tensor along each axis."""
    return apply("tile", x, repeat_times)

def tile_grad(x: Value, out_grad: Value, repeat_times: IntArray = ()) -> Value:
    """The gradient of `tile`."""
    return apply("tile_grad", x, out_grad, repeat_times)

def flip(x: Value, axis: Sequence[int]) -> Value:
    """Reverses some axes."""
    return apply("flip", x, axis)

def flip_grad(out_grad: Value, axis: Sequence[int]) -> Value:
    """The gradient of `flip`."""
    return apply("flip_grad", out_grad, axis)

def roll(x: Value, shifts: IntArray = (), axis: Sequence[int] = ()) -> Value:
    """Rotates along some axes, or the flattened tensor if none is given."""
    return apply("roll", x, shifts, axis)

def roll_grad(x: Value, out_grad: Value, shifts: IntArray = (), axis: Sequence[int] = ()) -> Value:
    """The gradient of `roll`."""
    return apply("roll_grad", x, out_grad, shifts, axis)

def matmul(x: Value, y: Value, transpose_x: bool = False, transpose_y: bool = False) -> Value:
    """The matrix product. Leading axes broadcast, and either side may be a vector."""
    return apply("matmul", x, y, transpose_x, transpose_y)

def matmul_grad(x: Value, y: Value, out_grad: Value, transpose_x: bool = False, transpose_y: bool = False) -> tuple[Value, Value]:
    """The gradient of `matmul`."""
    return apply("matmul_grad", x, y, out_grad, transpose_x, transpose_y)

def matmul_double_grad(x: Value, y: Value, grad_out: Value, grad_x_grad: Value | None = None, grad_y_grad: Value | None = None, transpose_x: bool = False, transpose_y: bool = False) -> tuple[Value, Value, Value]:
    """The gradient of `matmul_grad`."""
    return apply("matmul_double_grad", x, y, grad_out, grad_x_grad, grad_y_grad, transpose_x, transpose_y)

def bmm(x: Value, y: Value) -> Value:
    """The products of two equally long batches of matrices."""
    return apply("bmm", x, y)

def bmm_grad(x: Value, y: Value, out_grad: Value) -> tuple[Value, Value]:
    """The gradient of `bmm`."""
    return apply("bmm_grad", x, y, out_grad)

def mv(x: Value, vec: Value) -> Value:
    """The product of a matrix and a vector."""
    return apply("mv", x, vec)

def mv_grad(x: Value, vec: Value, out_grad: Value) -> tuple[Value, Value]:
    """The gradient of `mv`."""
    return apply("mv_grad", x, vec, out_grad)

def dot(x: Value, y: Value) -> Value:
    """The inner product of two vectors, or of each pair of rows."""
    return apply("dot", x, y)

def dot_grad(x: Value, y: Value, out_grad: Value) -> tuple[Value, Value]:
    """The gradient of `dot`."""
    return apply("dot_grad", x, y, out_grad)

def addmm(input: Value, x: Value, y: Value, beta: float = 1.0, alpha: float = 1.0) -> Value:
    """Gives `beta * input + alpha * matmul(x, y)`."""
    return apply("addmm", input, x, y, beta, alpha)

def addmm_grad(input: Value, x: Value, y: Value, out_grad: Value, alpha: float = 1.0, beta: float = 1.0) -> tuple[Value, Value, Value]:
    """The gradient of `addmm`."""
    return apply("addmm_grad", input, x, y, out_grad, alpha, beta)

def einsum(x: list[Value], equation: str) -> tuple[Value, list[Value], list[Value]]:
    """A sum of products in Einstein's notation. `xshape` repeats the inputs; `inner_cache` is empty."""
    return apply("einsum", x, equation)

def einsum_grad(x: list[Value], inner_cache: list[Value], out_grad: Value, equation: str) -> list[Value]:
    """The gradient of `einsum`."""
    return apply("einsum_grad", x, inner_cache, out_grad, equation)

def kron(x: Value, y: Value) -> Value:
    """The Kronecker product."""
    return apply("kron", x, y)

def kron_grad(x: Value, y: Value, out_grad: Value) -> tuple[Value, Value]:
    """The gradient of `kron`."""
    return apply("kron_grad", x, y, out_grad)

def cross(x: Value, y: Value, axis: int = 9) -> Value:
    """The cross product along an axis of size 3. Axis 9 means the first such."""
    return apply("cross", x, y, axis)

def cross_grad(x: Value, y: Value, out_grad: Value, axis: int = 9) -> tuple[Value, Value]:
    """The gradient of `cross`."""
    return apply("cross_grad", x, y, out_grad, axis)

def inverse(x: Value) -> Value:
    """The inverse of each matrix."""
    return apply("inverse", x)

def inverse_grad(out: Value, out_grad: Value) -> Value:
    """The gradient of `inverse`."""
    return apply("inverse_grad", out, out_grad)

def equal(x: Value, y: Value) -> Value:
    """Whether `x == y`."""
    return apply("equal", x, y)

def not_equal(x: Value, y: Value) -> Value:
    """Whether `x != y`."""
    return apply("not_equal", x, y)

def less_than(x: Value, y: Value) -> Value:
    """Whether `x < y`."""
    return apply("less_than", x, y)

def less_equal(x: Value, y: Value) -> Value:
    """Whether `x <= y`."""
    return apply("less_equal", x, y)

def greater_than(x: Value, y: Value) -> Value:
    """Whether `x > y`."""
    return apply("greater_than", x, y)

def greater_equal(x: Value, y: Value) -> Value:
    """Whether `x >= y`."""
    return apply("greater_equal", x, y)

def logical_and(x: Value, y: Value) -> Value:
    """Whether both are nonzero."""
    return apply("logical_and", x, y)

def logical_or(x: Value, y: Value) -> Value:
    """Whether either is nonzero."""
    return apply("logical_or", x, y)

def logical_xor(x: Value, y: Value) -> Value:
    """Whether exactly one is nonzero."""
    return apply("logical_xor", x, y)

def logical_not(x: Value) -> Value:
    """Whether it is zero."""
    return apply("logical_not", x)

def bitwise_and(x: Value, y: Value) -> Value:
    """The bits that are set in both."""
    return apply("bitwise_and", x, y)

def bitwise_or(x: Value, y: Value) -> Value:
    """The bits that are set in either."""
    return apply("bitwise_or", x, y)

def bitwise_xor(x: Value, y: Value) -> Value:
    """The bits that are set in exactly one."""
    return apply("bitwise_xor", x, y)

def bitwise_not(x: Value) -> Value:
    """Flips every bit."""
    return apply("bitwise_not", x)

def bitwise_left_shift(x: Value, y: Value, is_arithmetic: bool = True) -> Value:
    """Shifts left by `y` bits."""
    return apply("bitwise_left_shift", x, y, is_arithmetic)

def bitwise_right_shift(x: Value, y: Value, is_arithmetic: bool = True) -> Value:
    """Shifts right by `y` bits, keeping the sign if `is_arithmetic`."""
    return apply("bitwise_right_shift", x, y, is_arithmetic)

def isnan(x: Value) -> Value:
    """Whether it is NaN."""
    return apply("isnan", x)

def isinf(x: Value) -> Value:
    """Whether it is infinite."""
    return apply("isinf", x)

def isfinite(x: Value) -> Value:
    """Whether it is neither infinite nor NaN."""
    return apply("isfinite", x)

def isclose(x: Value, y: Value, rtol: Scalar = 1e-05, atol: Scalar = 1e-08, equal_nan: bool = False) -> Value:
    """Whether `abs(x - y) <= atol + rtol * abs(y)`."""
    return apply("isclose", x, y, rtol, atol, equal_nan)

def allclose(x: Value, y: Value, rtol: Scalar = 1e-05, atol: Scalar = 1e-08, equal_nan: bool = False) -> Value:
    """Whether `isclose` holds everywhere."""
    return apply("allclose", x, y, rtol, atol, equal_nan)

def equal_all(x: Value, y: Value) -> Value:
    """Whether the shapes and all elements are equal."""
    return apply("equal_all", x, y)

def where(condition: Value, x: Value, y: Value) -> Value:
    """Gives `x` where the condition holds, and `y` elsewhere."""
    return apply("where", condition, x, y)

def where_grad(condition: Value, x: Value, y: Value, out_grad: Value) -> tuple[Value, Value]:
    """The gradient of `where`."""
    return apply("where_grad", condition, x, y, out_grad)

def masked_fill(x: Value, mask: Value, value: Value) -> Value:
    """Gives `value` where `mask` holds, and `x` elsewhere."""
    return apply("masked_fill", x, mask, value)

def masked_fill_grad(x: Value, mask: Value, value: Value, out_grad: Value) -> tuple[Value, Value]:
    """The gradient of `masked_fill`."""
    return apply("masked_fill_grad", x, mask, value, out_grad)

def tril(x: Value, diagonal: int = 0) -> Value:
    """Zeros what lies above a diagonal."""
    return apply("tril", x, diagonal)

def tril_grad(out_grad: Value, diagonal: int = 0) -> Value:
    """The gradient of `tril`."""
    return apply("tril_grad", out_grad, diagonal)

def triu(x: Value, diagonal: int = 0) -> Value:
    """Zeros what lies below a diagonal."""
    return apply("triu", x, diagonal)

def triu_grad(out_grad: Value, diagonal: int = 0) -> Value:
    """The gradient of `triu`."""
    return apply("triu_grad", out_grad, diagonal)

def diagonal(x: Value, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Value:
    """A diagonal of two axes, as a new last axis."""
    return apply("diagonal", x, offset, axis1, axis2)

def diagonal_grad(x: Value, out_grad: Value, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Value:
    """The gradient of `diagonal`."""
    return apply("diagonal_grad", x, out_grad, offset, axis1, axis2)

def trace(x: Value, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Value:
    """The sum of a diagonal."""
    return apply("trace", x, offset, axis1, axis2)

def trace_grad(x: Value, out_grad: Value, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Value:
    """The gradient of `trace`."""
    return apply("trace_grad", x, out_grad, offset, axis1, axis2)

def diag_embed(input: Value, offset: int = 0, dim1: int = -2, dim2: int = -1) -> Value:
    """Matrices of zeros with the last axis as a diagonal."""
    return apply("diag_embed", input, offset, dim1, dim2)

def diag_embed_grad(out_grad: Value, offset: int = 0, dim1: int = -2, dim2: int = -1) -> Value:
    """The gradient of `diag_embed`."""
    return apply("diag_embed_grad", out_grad, offset, dim1, dim2)

def diag(x: Value, offset: int = 0, padding_value: float = 0.0) -> Value:
    """A matrix from its diagonal, or a diagonal from its matrix."""
    return apply("diag", x, offset, padding_value)

def diag_grad(x: Value, out_grad: Value, offset: int = 0) -> Value:
    """The gradient of `diag`."""
    return apply("diag_grad", x, out_grad, offset)

def sum(x: Value, axis: IntArray = (), dtype: DType | None = None, keepdim: bool = False) -> Value:
    """The sum over some axes, or all if none is given. That of bool or int32 is int64."""
    return apply("sum", x, axis, dtype, keepdim)

def sum_grad(x: Value, out_grad: Value, axis: IntArray = (), keepdim: bool = False, reduce_all: bool = False) -> Value:
    """The gradient of `sum`."""
    return apply("sum_grad", x, out_grad, axis, keepdim, reduce_all)

def reduce_as(x: Value, target: Value) -> Value:
    """Sums over the axes along which `target` broadcasts to the shape of `x`."""
    return apply("reduce_as", x, target)

def reduce_as_grad(x: Value, target: Value, out_grad: Value) -> Value:
    """The gradient of `reduce_as`."""
    return apply("reduce_as_grad", x, target, out_grad)

def mean(x: Value, axis: IntArray = (), keepdim: bool = False) -> Value:
    """The mean over some axes."""
    return apply("mean", x, axis, keepdim)

def mean_grad(x: Value, out_grad: Value, axis: IntArray = (), keepdim: bool = False, reduce_all: bool = False) -> Value:
    """The gradient of `mean`."""
    return apply("mean_grad", x, out_grad, axis, keepdim, reduce_all)

def mean_all(x: Value) -> Value:
    """The mean of all elements."""
    return apply("mean_all", x)

def mean_all_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `mean_all`."""
    return apply("mean_all_grad", x, out_grad)

def max(x: Value, axis: IntArray = (), keepdim: bool = False) -> Value:
    """The largest element. Each of several ties gets the whole gradient."""
    return apply("max", x, axis, keepdim)

def max_grad(x: Value, out: Value, out_grad: Value, axis: IntArray = (), keepdim: bool = False, reduce_all: bool = False) -> Value:
    """The gradient of `max`."""
    return apply("max_grad", x, out, out_grad, axis, keepdim, reduce_all)

def amax(x: Value, axis: Sequence[int] = (), keepdim: bool = False) -> Value:
    """The largest element. Ties share the gradient."""
    return apply("amax", x, axis, keepdim)

def amax_grad(x: Value, out: Value, out_grad: Value, axis: Sequence[int] = (), keepdim: bool = False, reduce_all: bool = False) -> Value:
    """The gradient of `amax`."""
    return apply("amax_grad", x, out, out_grad, axis, keepdim, reduce_all)

def min(x: Value, axis: IntArray = (), keepdim: bool = False) -> Value:
    """The smallest element. Each of several ties gets the whole gradient."""
    return apply("min", x, axis, keepdim)

def min_grad(x: Value, out: Value, out_grad: Value, axis: IntArray = (), keepdim: bool = False, reduce_all: bool = False) -> Value:
    """The gradient of `min`."""
    return apply("min_grad", x, out, out_grad, axis, keepdim, reduce_all)

def amin(x: Value, axis: Sequence[int] = (), keepdim: bool = False) -> Value:
    """The smallest element. Ties share the gradient."""
    return apply("amin", x, axis, keepdim)

def amin_grad(x: Value, out: Value, out_grad: Value, axis: Sequence[int] = (), keepdim: bool = False, reduce_all: bool = False) -> Value:
    """The gradient of `amin`."""
    return apply("amin_grad", x, out, out_grad, axis, keepdim, reduce_all)

def prod(x: Value, axis: IntArray = (), keepdim: bool = False, reduce_all: bool = False) -> Value:
    """The product over some axes."""
    return apply("prod", x, axis, keepdim, reduce_all)

def prod_grad(x: Value, out: Value, out_grad: Value, axis: IntArray = (), keepdim: bool = False, reduce_all: bool = False) -> Value:
    """The gradient of `prod`."""
    return apply("prod_grad", x, out, out_grad, axis, keepdim, reduce_all)

def all(x: Value, axis: Sequence[int] = (), keepdim: bool = False) -> Value:
    """Whether every element is nonzero."""
    return apply("all", x, axis, keepdim)

def any(x: Value, axis: Sequence[int] = (), keepdim: bool = False) -> Value:
    """Whether some element is nonzero."""
    return apply("any", x, axis, keepdim)

def logsumexp(x: Value, axis: Sequence[int] = (), keepdim: bool = False, reduce_all: bool = False) -> Value:
    """Gives `log(sum(exp(x)))`, without overflow."""
    return apply("logsumexp", x, axis, keepdim, reduce_all)

def logsumexp_grad(x: Value, out: Value, out_grad: Value, axis: Sequence[int] = (), keepdim: bool = False, reduce_all: bool = False) -> Value:
    """The gradient of `logsumexp`."""
    return apply("logsumexp_grad", x, out, out_grad, axis, keepdim, reduce_all)

def p_norm(x: Value, porder: float = 2.0, axis: int = -1, epsilon: float = 1e-12, keepdim: bool = False, asvector: bool = False) -> Value:
    """The vector norm along an axis, or of all elements if `asvector`."""
    return apply("p_norm", x, porder, axis, epsilon, keepdim, asvector)

def p_norm_grad(x: Value, out: Value, out_grad: Value, porder: float = 2.0, axis: int = -1, epsilon: float = 1e-12, keepdim: bool = False, asvector: bool = False) -> Value:
    """The gradient of `p_norm`."""
    return apply("p_norm_grad", x, out, out_grad, porder, axis, epsilon, keepdim, asvector)

def frobenius_norm(x: Value, axis: IntArray, keep_dim: bool, reduce_all: bool) -> Value:
    """The root of the sum of squares over some axes."""
    return apply("frobenius_norm", x, axis, keep_dim, reduce_all)

def frobenius_norm_grad(x: Value, out: Value, out_grad: Value, axis: IntArray, keep_dim: bool, reduce_all: bool) -> Value:
    """The gradient of `frobenius_norm`."""
    return apply("frobenius_norm_grad", x, out, out_grad, axis, keep_dim, reduce_all)

def squared_l2_norm(x: Value) -> Value:
    """The sum of all squares, with shape [1]."""
    return apply("squared_l2_norm", x)

def squared_l2_norm_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `squared_l2_norm`."""
    return apply("squared_l2_norm_grad", x, out_grad)

def cumsum(x: Value, axis: Scalar = -1, flatten: bool = False, exclusive: bool = False, reverse: bool = False) -> Value:
    """The running sum along an axis."""
    return apply("cumsum", x, axis, flatten, exclusive, reverse)

def cumsum_grad(x: Value, out_grad: Value, axis: Scalar = -1, flatten: bool = False, exclusive: bool = False, reverse: bool = False) -> Value:
    """The gradient of `cumsum`."""
    return apply("cumsum_grad", x, out_grad, axis, flatten, exclusive, reverse)

def cumprod(x: Value, dim: int, exclusive: bool = False, reverse: bool = False) -> Value:
    """The running product along an axis."""
    return apply("cumprod", x, dim, exclusive, reverse)

def cumprod_grad(x: Value, out: Value, out_grad: Value, dim: int, exclusive: bool = False, reverse: bool = False) -> Value:
    """The gradient of `cumprod`."""
    return apply("cumprod_grad", x, out, out_grad, dim, exclusive, reverse)

def cummax(x: Value, axis: int = -1, dtype: DType | None = dtypes.int64) -> tuple[Value, Value]:
    """The largest element so far along an axis, and its last position."""
    return apply("cummax", x, axis, dtype)

def cummax_grad(x: Value, indices: Value, out_grad: Value, axis: int = -1, dtype: DType | None = dtypes.int64) -> Value:
    """The gradient of `cummax`."""
    return apply("cummax_grad", x, indices, out_grad, axis, dtype)

def cummin(x: Value, axis: int = -1, dtype: DType | None = dtypes.int64) -> tuple[Value, Value]:
    """The smallest element so far along an axis, and its last position."""
    return apply("cummin", x, axis, dtype)

def cummin_grad(x: Value, indices: Value, out_grad: Value, axis: int = -1, dtype: DType | None = dtypes.int64) -> Value:
    """The gradient of `cummin`."""
    return apply("cummin_grad", x, indices, out_grad, axis, dtype)

def argmax(x: Value, axis: Scalar, keepdims: bool = False, flatten: bool = False, dtype: DType | None = dtypes.int64) -> Value:
    """The first position of the largest element."""
    return apply("argmax", x, axis, keepdims, flatten, dtype)

def argmin(x: Value, axis: Scalar, keepdims: bool = False, flatten: bool = False, dtype: DType | None = dtypes.int64) -> Value:
    """The first position of the smallest element."""
    return apply("argmin", x, axis, keepdims, flatten, dtype)

def argsort(x: Value, axis: int = -1, descending: bool = False, stable: bool = False) -> tuple[Value, Value]:
    """Sorts along an axis, always stably. NaN counts as largest."""
    return apply("argsort", x, axis, descending, stable)

def argsort_grad(indices: Value, x: Value, out_grad: Value, axis: int = -1, descending: bool = False, stable: bool = False) -> Value:
    """The gradient of `argsort`."""
    return apply("argsort_grad", indices, x, out_grad, axis, descending, stable)

def topk(x: Value, k: Scalar = 1, axis: int = -1, largest: bool = True, sorted: bool = True) -> tuple[Value, Value]:
    """The `k` largest or smallest elements along an axis, always sorted."""
    return apply("topk", x, k, axis, largest, sorted)

def topk_grad(x: Value, indices: Value, out_grad: Value, k: Scalar = 1, axis: int = -1, largest: bool = True, sorted: bool = True) -> Value:
    """The gradient of `topk`."""
    return apply("topk_grad", x, indices, out_grad, k, axis, largest, sorted)

def kthvalue(x: Value, k: int = 1, axis: int = -1, keepdim: bool = False) -> tuple[Value, Value]:
    """The `k`-th smallest element along an axis, counting from 1."""
    return apply("kthvalue", x, k, axis, keepdim)

def kthvalue_grad(x: Value, indices: Value, out_grad: Value, k: int = 1, axis: int = -1, keepdim: bool = False) -> Value:
    """The gradient of `kthvalue`."""
    return apply("kthvalue_grad", x, indices, out_grad, k, axis, keepdim)

def nonzero(condition: Value) -> Value:
    """The coordinates of the nonzero elements, one a row."""
    return apply("nonzero", condition)

def searchsorted(sorted_sequence: Value, values: Value, out_int32: bool = False, right: bool = False) -> Value:
    """Where each value would go in a sorted last axis."""
    return apply("searchsorted", sorted_sequence, values, out_int32, right)

def slice(input: Value, axes: Sequence[int], starts: IntArray, ends: IntArray, infer_flags: Sequence[int] = (), decrease_axis: Sequence[int] = ()) -> Value:
    """A range of each of `axes`, clamped as in Python. Then drops the axes in `decrease_axis`."""
    return apply("slice", input, axes, starts, ends, infer_flags, decrease_axis)

def slice_grad(input: Value, out_grad: Value, axes: Sequence[int], starts: IntArray, ends: IntArray, infer_flags: Sequence[int] = (), decrease_axis: Sequence[int] = ()) -> Value:
    """The gradient of `slice`."""
    return apply("slice_grad", input, out_grad, axes, starts, ends, infer_flags, decrease_axis)

def strided_slice(x: Value, axes: Sequence[int], starts: IntArray, ends: IntArray, strides: IntArray) -> Value:
    """A range of each of `axes`, with a step."""
    return apply("strided_slice", x, axes, starts, ends, strides)

def strided_slice_grad(x: Value, out_grad: Value, axes: Sequence[int], starts: IntArray, ends: IntArray, strides: IntArray) -> Value:
    """The gradient of `strided_slice`."""
    return apply("strided_slice_grad", x, out_grad, axes, starts, ends, strides)

def set_value_with_tensor(x: Value, values: Value, starts: IntArray, ends: IntArray, steps: IntArray, axes: Sequence[int], decrease_axes: Sequence[int] = (), none_axes: Sequence[int] = ()) -> Value:
    """Replaces a strided slice by `values`, broadcast."""
    return apply("set_value_with_tensor", x, values, starts, ends, steps, axes, decrease_axes, none_axes)

def set_value_with_tensor_grad(values: Value, out_grad: Value, starts: IntArray, ends: IntArray, steps: IntArray, axes: Sequence[int], decrease_axes: Sequence[int] = (), none_axes: Sequence[int] = ()) -> tuple[Value, Value]:
    """The gradient of `set_value_with_tensor`."""
    return apply("set_value_with_tensor_grad", values, out_grad, starts, ends, steps, axes, decrease_axes, none_axes)

def set_value(x: Value, starts: IntArray, ends: IntArray, steps: IntArray, axes: Sequence[int], decrease_axes: Sequence[int] = (), none_axes: Sequence[int] = (), shape: Sequence[int] = (), values: Sequence[Number] = ()) -> Value:
    """Replaces a strided slice by the given numbers, broadcast."""
    return apply("set_value", x, starts, ends, steps, axes, decrease_axes, none_axes, shape, values)

def set_value_grad(out_grad: Value, starts: IntArray, ends: IntArray, steps: IntArray, axes: Sequence[int], decrease_axes: Sequence[int] = (), none_axes: Sequence[int] = ()) -> Value:
    """The gradient of `set_value`."""
    return apply("set_value_grad", out_grad, starts, ends, steps, axes, decrease_axes, none_axes)

def create_array(dtype: DType | None) -> Value:
    """An empty tensor array."""
    return apply("create_array", dtype)

def create_array_like(input: Value, val: float = 0.0) -> Value:
    """An array of tensors of the same shapes, filled with one number."""
    return apply("create_array_like", input, val)

def array_length(x: Value) -> Value:
    """The length, with shape [1]."""
    return apply("array_length", x)

def array_read(array: Value, i: Value) -> Value:
    """The tensor at a position."""
    return apply("array_read", array, i)

def array_read_grad(i: Value, out_grad: Value) -> Value:
    """The gradient of `array_read`."""
    return apply("array_read_grad", i, out_grad)

def array_write(array: Value, x: Value, i: Value) -> Value:
    """The array with `x` at a position. It grows as needed."""
    return apply("array_write", array, x, i)

def array_write_grad(x: Value, i: Value, out_grad: Value) -> tuple[Value, Value]:
    """The gradient of `array_write`."""
    return apply("array_write_grad", x, i, out_grad)

def array_to_tensor(x: Value, axis: int = 0, use_stack: bool = False) -> tuple[Value, Value]:
    """Joins an array's tensors, and gives the size of each along the axis."""
    return apply("array_to_tensor", x, axis, use_stack)

def array_to_tensor_grad(x: Value, out_grad: Value, axis: int = 0, use_stack: bool = False) -> Value:
    """The gradient of `array_to_tensor`."""
    return apply("array_to_tensor_grad", x, out_grad, axis, use_stack)

def tensor_to_array(x: Value, joined: Value, axis: int = 0, use_stack: bool = False) -> Value:
    """Undoes `array_to_tensor`: cuts `joined` into the shapes of the tensors of `x`."""
    return apply("tensor_to_array", x, joined, axis, use_stack)

def tensor_to_array_grad(x: Value, out_grad: Value, axis: int = 0, use_stack: bool = False) -> Value:
    """The gradient of `tensor_to_array`."""
    return apply("tensor_to_array_grad", x, out_grad, axis, use_stack)

def array_add(x: Value, y: Value) -> Value:
    """The sum of two arrays, in which a missing entry is zero."""
    return apply("array_add", x, y)

def array_add_grad(out_grad: Value) -> tuple[Value, Value]:
    """The gradient of `array_add`."""
    return apply("array_add_grad", out_grad)

def array_erase(array: Value, i: Value) -> Value:
    """The array with the entry at a position missing."""
    return apply("array_erase", array, i)

def array_erase_grad(i: Value, out_grad: Value) -> Value:
    """The gradient of `array_erase`."""
    return apply("array_erase_grad", i, out_grad)

def array_read_like(array: Value, like: Value, i: Value) -> Value:
    """The tensor at a position, or zeros shaped as `like` if it is missing."""
    return apply("array_read_like", array, like, i)

def array_read_like_grad(i: Value, out_grad: Value) -> Value:
    """The gradient of `array_read_like`."""
    return apply("array_read_like_grad", i, out_grad)

def abs(x: Value) -> Value:
    """The magnitude."""
    return apply("abs", x)

def abs_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `abs`."""
    return apply("abs_grad", x, out_grad)

def sign(x: Value) -> Value:
    """Gives -1, 0 or 1; for a complex number, `x / abs(x)`."""
    return apply("sign", x)

def sign_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `sign`."""
    return apply("sign_grad", x, out_grad)

def exp(x: Value) -> Value:
    """The exponential."""
    return apply("exp", x)

def exp_grad(out: Value, out_grad: Value) -> Value:
    """The gradient of `exp`."""
    return apply("exp_grad", out, out_grad)

def expm1(x: Value) -> Value:
    """Gives `exp(x) - 1`, accurate near 0."""
    return apply("expm1", x)

def expm1_grad(out: Value, out_grad: Value) -> Value:
    """The gradient of `expm1`."""
    return apply("expm1_grad", out, out_grad)

def log(x: Value) -> Value:
    """The natural logarithm."""
    return apply("log", x)

def log_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `log`."""
    return apply("log_grad", x, out_grad)

def log2(x: Value) -> Value:
    """The logarithm to base 2."""
    return apply("log2", x)

def log2_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `log2`."""
    return apply("log2_grad", x, out_grad)

def log10(x: Value) -> Value:
    """The logarithm to base 10."""
    return apply("log10", x)

def log10_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `log10`."""
    return apply("log10_grad", x, out_grad)

def log1p(x: Value) -> Value:
    """Gives `log(1 + x)`, accurate near 0."""
    return apply("log1p", x)

def log1p_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `log1p`."""
    return apply("log1p_grad", x, out_grad)

def sqrt(x: Value) -> Value:
    """The square root."""
    return apply("sqrt", x)

def sqrt_grad(out: Value, out_grad: Value) -> Value:
    """The gradient of `sqrt`."""
    return apply("sqrt_grad", out, out_grad)

def rsqrt(x: Value) -> Value:
    """Gives `1 / sqrt(x)`."""
    return apply("rsqrt", x)

def rsqrt_grad(out: Value, out_grad: Value) -> Value:
    """The gradient of `rsqrt`."""
    return apply("rsqrt_grad", out, out_grad)

def square(x: Value) -> Value:
    """Gives `x * x`."""
    return apply("square", x)

def square_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `square`."""
    return apply("square_grad", x, out_grad)

def reciprocal(x: Value) -> Value:
    """Gives `1 / x`."""
    return apply("reciprocal", x)

def reciprocal_grad(out: Value, out_grad: Value) -> Value:
    """The gradient of `reciprocal`."""
    return apply("reciprocal_grad", out, out_grad)

def sin(x: Value) -> Value:
    """The sine."""
    return apply("sin", x)

def sin_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `sin`."""
    return apply("sin_grad", x, out_grad)

def cos(x: Value) -> Value:
    """The cosine."""
    return apply("cos", x)

def cos_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `cos`."""
    return apply("cos_grad", x, out_grad)

def tan(x: Value) -> Value:
    """The tangent."""
    return apply("tan", x)

def tan_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `tan`."""
    return apply("tan_grad", x, out_grad)

def asin(x: Value) -> Value:
    """The inverse sine."""
    return apply("asin", x)

def asin_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `asin`."""
    return apply("asin_grad", x, out_grad)

def acos(x: Value) -> Value:
    """The inverse cosine."""
    return apply("acos", x)

def acos_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `acos`."""
    return apply("acos_grad", x, out_grad)

def atan(x: Value) -> Value:
    """The inverse tangent."""
    return apply("atan", x)

def atan_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `atan`."""
    return apply("atan_grad", x, out_grad)

def sinh(x: Value) -> Value:
    """The hyperbolic sine."""
    return apply("sinh", x)

def sinh_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `sinh`."""
    return apply("sinh_grad", x, out_grad)

def cosh(x: Value) -> Value:
    """The hyperbolic cosine."""
    return apply("cosh", x)

def cosh_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `cosh`."""
    return apply("cosh_grad", x, out_grad)

def tanh(x: Value) -> Value:
    """The hyperbolic tangent."""
    return apply("tanh", x)

def tanh_grad(out: Value, out_grad: Value) -> Value:
    """The gradient of `tanh`."""
    return apply("tanh_grad", out, out_grad)

def tanh_double_grad(out: Value, grad_out: Value, grad_x_grad: Value) -> tuple[Value, Value]:
    """The gradient of `tanh_grad`."""
    return apply("tanh_double_grad", out, grad_out, grad_x_grad)

def tanh_triple_grad(out: Value, grad_out_forward: Value, grad_x_grad_forward: Value, grad_out_new_grad: Value | None = None, grad_out_grad_grad: Value | None = None) -> tuple[Value, Value, Value]:
    """The gradient of `tanh_double_grad`."""
    return apply("tanh_triple_grad", out, grad_out_forward, grad_x_grad_forward, grad_out_new_grad, grad_out_grad_grad)

def asinh(x: Value) -> Value:
    """The inverse hyperbolic sine."""
    return apply("asinh", x)

def asinh_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `asinh`."""
    return apply("asinh_grad", x, out_grad)

def acosh(x: Value) -> Value:
    """The inverse hyperbolic cosine."""
    return apply("acosh", x)

def acosh_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `acosh`."""
    return apply("acosh_grad", x, out_grad)

def atanh(x: Value) -> Value:
    """The inverse hyperbolic tangent."""
    return apply("atanh", x)

def atanh_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `atanh`."""
    return apply("atanh_grad", x, out_grad)

def erf(x: Value) -> Value:
    """The error function."""
    return apply("erf", x)

def erf_grad(x: Value, out_grad: Value) -> Value:
    """The gradient of `erf`."""
    return apply("erf_grad", x, out_grad)

def logit(x: Value, eps: float = 1e-06) -> Value:
    """Gives `log(x / (1 - x))`, with `x` kept `eps` away from 0 and 1."""
    return apply("logit", x, eps)

def logit_grad(x: Value, out_grad: Value, eps: float = 1e-06) -> Value:
    """The gradient of `logit`."""
    return apply("logit_grad", x, out_grad, eps)

def floor(x: Value) -> Value:
    """Rounds down."""
    return apply("floor", x)

def floor_grad(out_grad: Value) -> Value:
    """The gradient of `floor`."""
    return apply("floor_grad", out_grad)

def ceil(x: Value) -> Value:
    """Rounds up."""
    return apply("ceil", x)

def ceil_grad(out_grad: Value) -> Value:
    """The gradient of `ceil`."""
    return apply("ceil_grad", out_grad)

def trunc(input: Value) -> Value:
    """Rounds toward zero."""
    return apply("trunc", input)

def trunc_grad(out_grad: Value) -> Value:
    """The gradient of `trunc`."""
    return apply("trunc_grad", out_grad)

def round(x: Value, decimals: int = 0) -> Value:
    """Rounds to the nearest, and a tie to the even neighbour."""
    return apply("round", x, decimals)

def round_grad(out_grad: Value) -> Value:
    """The gradient of `round`."""
    return apply("round_grad", out_grad)

"""The old ops that mean something else than one op of the table under other names."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib.sizes import as_tensor, axis_of, converted, replaced
from xdsl_pir.ops.meta import DYNAMIC, ArrayMeta, TensorMeta
from xdsl_pir.ops.value import Value, apply, constant

from .branches import choose
from .builder import Node
from .mapping import Call, Results, UntranslatableError, number_in

Rule = Callable[[Call], "Results | Value"]
"""A lone value is the output `Out`."""

RULES: dict[str, Rule] = {}

_PAST_ANY_END = 2**31 - 1


def _rule(names: str) -> Callable[[Rule], Rule]:
    def register(function: Rule) -> Rule:
        RULES.update(dict.fromkeys(names.split(), function))
        return function

    return register


def _element(vector: Value, index: int) -> Value:
    """Rules read sizes at run time: in a loop, the static ones hold for the first trip only."""
    return op.slice(vector, (0,), (index,), (index + 1,), (1,), (0,))


def _numbers(given: Any, count: int, what: str) -> list[Any]:
    """Each number of a list that may be one tensor."""
    if isinstance(given, Value):
        return [_element(op.reshape(given, (count,)), index) for index in range(count)]
    items = given if isinstance(given, list | tuple) else ()
    if len(items) != count or not all(isinstance(item, int | Value) for item in items):
        raise OpError(f"'{what}' must be {count} integers")
    return [x.integers[0] if isinstance(x, Node) and x.integers else x for x in items]


def _listed(call: Call, slots: str, attribute: str, count: int) -> list[Any]:
    """From the first of: a slot with one tensor, a slot with a tensor each, and an attribute."""
    whole, each = map(call.tensors, slots.split())
    given = whole[0] if whole else each or call.attribute(attribute, "int[]")
    return _numbers(given, count, attribute)


def _sole(results: Results) -> Value:
    return next(iter(results.values()))


# Arithmetic


@_rule(
    "elementwise_add elementwise_sub elementwise_mul elementwise_div elementwise_floordiv "
    "elementwise_mod elementwise_pow elementwise_max elementwise_min grad_add "
    "equal not_equal less_than less_equal greater_than greater_equal"
)
def _broadcast_from_axis(call: Call) -> Results:
    """The operand of lower rank lines up with the other from `axis` on, not from the end."""
    operands: dict[str, Value] = {"X": call.tensor("X"), "Y": call.tensor("Y")}
    if (axis := call.attribute("axis", "int", -1)) != -1:
        low, high = sorted(operands, key=call.rank)
        rank, gap = call.rank(low), call.rank(high) - call.rank(low)
        missing = gap - (axis if axis >= 0 else gap + axis + 1) if gap and rank else 0
        if not -rank <= missing <= gap:
            raise OpError(f"the axis {axis} is out of range for rank {call.rank(high)}")
        if missing > 0:
            operands[low] = op.unsqueeze(operands[low], tuple(range(rank, rank + missing)))
        elif missing < 0:  # What sticks out at the end must have size 1.
            operands[low] = op.squeeze(operands[low], tuple(range(rank + missing, rank)))
    x, y = operands.values()
    if x.dtype.kind == y.dtype.kind == "f":
        dtype = np.promote_types(x.dtype, y.dtype)
        x, y = converted(x, dtype), converted(y, dtype)
    return call.mapped(x=x, y=y)


@_rule("matmul")
def _scaled_matmul(call: Call) -> Value:
    product, alpha = _sole(call.mapped()), call.attribute("alpha", "float", 1.0)
    return product if alpha == 1 else op.scale(product, alpha)


def _as_matrices(x: Value, x_axes: int, y: Value, y_axes: int) -> Value:
    """The product over the axes of `x` from `x_axes` on, and the first `y_axes` of `y`."""
    rows = x if _has_rank(x, x_axes + 1) else op.flatten(x, x_axes, -1)
    if y_axes == 1 and _has_rank(y, 2):
        return op.matmul(rows, y)
    product = op.matmul(rows, op.flatten(op.flatten(y, y_axes, -1), 0, y_axes - 1))
    columns = [_element(op.shape(y), axis) for axis in range(y_axes, y.ndim)]
    return op.reshape(product, [*[0] * axis_of(x_axes, x.ndim), *columns])


def _has_rank(x: Value, rank: int) -> bool:
    return isinstance(x.meta, TensorMeta) and x.meta.dims is not None and x.ndim == rank


@_rule("mul")
def _mul(call: Call) -> Value:
    x_axes, y_axes = (call.attribute(f"{name}_num_col_dims", "int", 1) for name in "xy")
    return _as_matrices(call.tensor("X"), x_axes, call.tensor("Y"), y_axes)


@_rule("fc")
def _fully_connected(call: Call) -> Value:
    axes = call.attribute("in_num_col_dims", "int", 1)
    out = _as_matrices(call.tensor("Input"), axes, call.tensor("W"), 1)
    for bias in call.tensors("Bias"):
        out = op.add(out, op.reshape(bias, (-1,)))
    if (activation := call.attribute("activation_type", "str", "")) not in ("", "relu"):
        raise UntranslatableError(f"the activation {activation!r} is not supported")
    return op.relu(out) if activation else out


@_rule("dot")
def _dot(call: Call) -> Value:
    """Before Paddle 2.5, the products of rows were a column."""
    out, declared = _sole(call.mapped()), call.declared("Out")
    is_column = isinstance(declared, TensorMeta) and declared.ndim == 2
    return op.unsqueeze(out, (-1,)) if is_column else out


@_rule("relu6")
def _relu6(call: Call) -> Results | Value:
    limit = call.attribute("threshold", "float", 6.0)
    return call.mapped() if limit == 6 else op.hardtanh(call.tensor("X"), 0.0, limit)


@_rule("swish")
def _swish(call: Call) -> Results | Value:
    x, beta = call.tensor("X"), call.attribute("beta", "float", 1.0)
    return call.mapped() if beta == 1 else x * op.sigmoid(op.scale(x, beta))


@_rule("hard_swish")
def _hard_swish(call: Call) -> Results | Value:
    usual = {"threshold": 6.0, "scale": 6.0, "offset": 3.0}
    limit, scale, offset = given = [call.attribute(k, "float", v) for k, v in usual.items()]
    x = call.tensor("X")
    if given == list(usual.values()):
        return call.mapped()
    return x * op.hardtanh(x + offset, 0.0, limit) / scale


@_rule("affine_channel")
def _affine_channel(call: Call) -> Value:
    is_last = call.attribute("data_layout", "str", "NCHW") == "NHWC"
    shape = (-1, *[1] * (0 if is_last else call.rank("X") - 2))
    scale, bias = (op.reshape(call.tensor(slot), shape) for slot in ("Scale", "Bias"))
    return call.tensor("X") * scale + bias


@_rule("quantize_linear dequantize_linear")
def _linear_quantization(call: Call) -> Results:
    """Before Paddle 3, the number of bits gave the range."""
    if not 1 <= (bits := call.attribute("bit_length", "int", 8)) <= 32:
        raise OpError(f"cannot quantize to {bits} bits")
    half = 2 ** (bits - 1)
    low, high = call.attribute("qmin", "int", -half), call.attribute("qmax", "int", half - 1)
    return call.mapped(qmin=low, qmax=high)


# Reductions


@_rule(
    "reduce_sum reduce_mean reduce_max reduce_min reduce_amax reduce_amin reduce_prod "
    "reduce_all reduce_any frobenius_norm logsumexp"
)
def _reduce(call: Call) -> Results:
    given: dict[str, Any] = {"axis": call.argument("axis")}
    if call.attribute("reduce_all", "bool", False):
        given["axis"] = ()
    if call.name == "sum":  # Without `out_dtype`, older releases kept an int32 as it was.
        declared, x = call.declared("Out"), call.tensor("X")
        is_kept = declared is not None and declared.dtype == x.dtype == dtypes.int32
        given["dtype"] = x.dtype if is_kept else call.attribute("out_dtype", "DataType", None)
    return call.mapped(**given)


@_rule("isnan isinf isfinite")
def _test_whole_tensor(call: Call) -> Value:
    each = apply(call.name, call.tensor("X"))
    return op.all(each) if call.name == "isfinite" else op.any(each)


@_rule("norm")
def _normalize(call: Call) -> Results:
    x, axis = call.tensor("X"), call.attribute("axis", "int")
    squares = op.sum(op.square(x), (axis,), keepdim=True)
    norm = op.sqrt(squares + call.attribute("epsilon", "float", 1e-10))
    return {"Out": x / norm, "Norm": norm}


@_rule("cross_entropy cross_entropy2")
def _cross_entropy_of_probabilities(call: Call) -> Results:
    soft = call.attribute("soft_label", "bool", False)
    ignored = call.attribute("ignore_index", "int", -100)
    x, label = call.tensor("X"), call.tensor("Label")
    return {"Y": op.cross_entropy_with_softmax(x, label, soft, False, True, ignored)[1]}


@_rule("accuracy")
def _accuracy(call: Call) -> Results:
    call.tensors("Out")
    hits = op.any(op.equal(call.tensor("Indices"), op.reshape(call.tensor("Label"), (-1, 1))), (1,))
    return {
        "Accuracy": op.mean(op.cast(hits, dtypes.float32)),
        "Correct": op.sum(op.cast(hits, dtypes.int32), (), dtypes.int32),
        "Total": op.cast(op.numel(hits), dtypes.int32),
    }


# Making tensors


def _fill_value(call: Call) -> Any:
    text = call.attribute("str_value", "str", "")
    value = number_in(text) if text else call.attribute("value", "Scalar", 0)
    is_whole = isinstance(value, float) and value.is_integer() and abs(value) < 2**63
    dtype = call.attribute("dtype", "DataType", dtypes.float32)
    return int(value) if is_whole and dtype is not None and dtype.kind == "i" else value


@_rule("fill_constant")
def _fill_constant(call: Call) -> Results:
    if call.tensors("ValueTensor"):
        return call.mapped("full_with_tensor")
    return call.mapped(value=_fill_value(call))


@_rule(
    "fill_constant_batch_size_like uniform_random_batch_size_like gaussian_random_batch_size_like"
)
def _with_batch_size(call: Call) -> Results:
    source, target = (call.attribute(f"{end}_dim_idx", "int", 0) for end in ("input", "output"))
    shape = call.attribute("shape", "int[]")
    batch = _element(op.shape(call.tensor("Input")), source)
    shape = replaced(shape, axis_of(target, len(shape)), batch)
    if (kind := call.old.type.partition("_")[0]) == "fill":
        return call.mapped("full", shape=shape, value=_fill_value(call))
    return call.mapped(kind, shape=shape)


def _literal_values(call: Call) -> Sequence[Any]:
    """Before Paddle 3, each dtype had an attribute of its own."""
    kinds = ("", "bool_", "fp16_", "fp32_", "fp64_", "int32_", "int64_")
    lists = (call.attribute(f"{kind}values", "Scalar[]", ()) for kind in kinds)
    return next(filter(None, lists), ())


@_rule("assign_value")
def _assign_value(call: Call) -> Results:
    return call.mapped(values=_literal_values(call))


@_rule("range linspace")
def _range(call: Call) -> Results:
    return call.mapped(dtype=call.attribute("dtype", "DataType", call.tensor("Start").dtype))


@_rule("eye")
def _eye(call: Call) -> Results:
    columns = call.argument("num_columns")
    return call.mapped(num_columns=call.argument("num_rows") if columns == -1 else columns)


# Shapes and indices


@_rule("flatten flatten2")
def _flatten_to_matrix(call: Call) -> Value:
    x, axis = call.tensor("X"), call.attribute("axis", "int", 1)
    if axis in (0, call.rank("X")):
        return op.reshape(x, (-1, 1) if axis else (1, -1))
    return op.flatten(op.flatten(x, axis, -1), 0, axis - 1)


@_rule("expand_as")
def _tile_to_target(call: Call) -> Value:
    x, target = call.tensor("X"), call.tensor("target_tensor")
    return op.tile(x, op.floor_divide(op.shape(target), op.shape(x)))


@_rule("split")
def _split(call: Call) -> Results:
    is_even = call.attribute("num", "int", 0) > 0 and "SectionsTensorList" not in call.inputs
    if is_even and call.attribute("num", "int") != len(call.old.outputs.get("Out", ())):
        raise OpError("'num' is not the number of its outputs")
    return call.mapped("split_with_num" if is_even else "split")


@_rule("tril_triu")
def _triangle(call: Call) -> Results:
    return call.mapped("tril" if call.attribute("lower", "bool", False) else "triu")


@_rule("repeat_interleave")
def _repeat_interleave(call: Call) -> Results:
    by_tensor = "RepeatsTensor" in call.inputs
    return call.mapped("repeat_interleave_with_tensor_index" if by_tensor else None)


@_rule("unique unique_with_counts")
def _unique(call: Call) -> Results:
    """Unless they are sorted, the elements come in the order in which they first appear."""
    if call.attribute("is_sorted", "bool", False):
        return call.mapped()
    found, firsts, inverse, counts = op.unique(call.tensor("X"), True, True, True, is_sorted=True)
    assert firsts is not None and inverse is not None and counts is not None
    order, dtype = op.argsort(firsts)[1], call.attribute("dtype", "DataType", dtypes.int64)
    return {
        "Out": op.gather(found, order),
        "Index": op.cast(op.gather(op.argsort(order)[1], inverse), dtype),
        "Count": op.cast(op.gather(counts, order), dtype),
    }


@_rule("lookup_table one_hot")
def _by_column_of_indices(call: Call) -> Results:
    """Their indices have a last axis of size 1, which the result lacks."""
    name, slot = ("one_hot", "X") if call.old.type == "one_hot" else ("embedding", "Ids")
    return call.mapped(name, x=op.squeeze(call.tensor(slot), (-1,)))


@_rule("slice")
def _slice(call: Call) -> Results | Value:
    if not any(isinstance(node.meta, ArrayMeta) for node in call.tensors("Input")):
        return call.mapped()
    bounds = (_numbers(call.argument(name), 1, name)[0] for name in ("starts", "ends"))
    start, end = (x if isinstance(x, Value) else op.full((1,), x, dtypes.int64) for x in bounds)
    array = call.tensors("Input")[0]
    if isinstance(call.declared("Out"), ArrayMeta):
        return op.slice_array(array, start, end)
    return op.slice_array_dense(array, start)


def _ends(call: Call, steps: Any) -> Any:
    """Before Paddle 3, a backward range that ends at -1 ran through the first element."""
    ends = call.argument("ends")
    is_forward = isinstance(steps, list) and all(type(x) is int and x > 0 for x in steps)
    if is_forward or call.release >= 3_000_000:
        return ends
    count, found = len(call.attribute("axes", "int[]")), []
    for end, step in zip(_numbers(ends, count, "ends"), _numbers(steps, count, "steps")):
        if isinstance(end, Value) or isinstance(step, Value):
            end, step = (as_tensor(each, dtypes.int64) for each in (end, step))
            is_through = op.equal(end, constant(-1, end.dtype)) & (step < 0)
            found.append(op.where(is_through, constant(-_PAST_ANY_END, end.dtype), end))
        else:
            found.append(-_PAST_ANY_END if end == -1 and step < 0 else end)
    return found


@_rule("strided_slice")
def _strided_slice(call: Call) -> Results | Value:
    """The table's op drops no axes, so `slice` takes those with one index."""
    ends = _ends(call, call.argument("strides"))
    if not (dropped := call.attribute("decrease_axis", "int[]", ())):
        return call.mapped(ends=ends)
    x, axes = call.tensor("Input"), call.attribute("axes", "int[]")
    bounds = {"starts": call.argument("starts"), "ends": ends, "strides": call.argument("strides")}
    ranges = list(zip(axes, *(_numbers(each, len(axes), name) for name, each in bounds.items())))
    if kept := [each for each in ranges if each[0] not in dropped]:
        x = apply("strided_slice", x, *zip(*kept))
    indexed, starts, ends = ([r[at] for r in ranges if r[0] in dropped] for at in range(3))
    return op.slice(x, indexed, starts, ends, (-1,) * len(indexed), dropped)


@_rule("set_value")
def _set_value(call: Call) -> Results:
    ones = [1] * len(call.attribute("axes", "int[]"))  # The first version has no steps.
    steps = call.tensors("StepsTensorList") or list(call.attribute("steps", "int[]", ones))
    bounds = {"ends": _ends(call, steps), "steps": steps}
    if "ValueTensor" in call.inputs:
        return call.mapped("set_value_with_tensor", **bounds)
    return call.mapped(values=_literal_values(call), **bounds)


@_rule("crop_tensor")
def _crop(call: Call) -> Value:
    x, rank = call.tensor("X"), call.rank("X")
    starts = _listed(call, "Offsets OffsetsTensor", "offsets", rank)
    sizes = _listed(call, "Shape ShapeTensor", "shape", rank)
    ends = []
    for axis, (start, size) in enumerate(zip(starts, sizes)):  # A size of -1 takes the rest.
        if isinstance(size, Value):
            ends.append(op.where(size < 0, _element(op.shape(x), axis), size + start))
        else:
            ends.append(_PAST_ANY_END if size == DYNAMIC else start + size)
    return op.slice(x, tuple(range(rank)), starts, ends)


# Images


@_rule("pad2d")
def _pad2d(call: Call) -> Value:
    given = call.tensors("Paddings") or [call.attribute("paddings", "int[]")]
    top, bottom, left, right = _numbers(given[0], 4, "paddings")
    mode = call.attribute("mode", "str", "constant").replace("edge", "replicate")
    is_last = call.attribute("data_format", "str", "NCHW") == "NHWC"
    depth, layout = ((1,), "NDHWC") if is_last else ((2,), "NCDHW")
    volume, value = op.unsqueeze(call.tensor("X"), depth), call.attribute("pad_value", "float", 0)
    return op.squeeze(
        op.pad3d(volume, (left, right, top, bottom, 0, 0), mode, value, layout), depth
    )


@_rule("nearest_interp linear_interp bilinear_interp trilinear_interp bicubic_interp")
def _interpolate_by_sizes(call: Call) -> Results:
    """The first version's one scale only gives the sizes, which then place the samples."""
    scale, by_tensor = call.attribute("scale", "float", 0.0), call.tensors("Scale")
    if not (by_tensor or scale > 0) or call.inputs.keys() & {"OutSize", "SizeTensor"}:
        return call.mapped(scale=(), scale_tensor=None)
    if not by_tensor and scale.is_integer():
        return call.mapped(scale=(scale,) * (call.rank("X") - 2))
    first = 1 if call.argument("data_format").endswith("C") else 2
    sizes = op.slice(op.shape(call.tensor("X")), (0,), (first,), (first + call.rank("X") - 2,))
    scaled = op.cast(sizes, dtypes.float32) * (by_tensor[0] if by_tensor else scale)
    return call.mapped(out_size=op.cast(scaled, dtypes.int32), scale=(), scale_tensor=None)


@_rule("multiclass_nms")
def _nms_with_marker(call: Call) -> Value:
    """Where it finds nothing, the first version gives [[-1]]."""
    found = _sole(call.mapped())
    return choose(call.builder, op.is_empty(found), op.full((1, 1), -1, found.dtype), found)


# Tensor arrays and branches


@_rule("assign share_data")
def _copy(call: Call) -> Results | Value:
    arrays = [node for node in call.tensors("X") if isinstance(node.meta, ArrayMeta)]
    return arrays[0] if arrays else call.mapped()


@_rule("select_output")
def _select_output(call: Call) -> Results:
    """Only the output that the mask names is read, so all may have the value."""
    call.tensors("Mask")
    return {"Out": call.tensors("X") * len(call.old.outputs.get("Out", ()))}


@_rule("select_input")
def _select_input(call: Call) -> Value:
    mask, choices = call.tensor("Mask"), call.tensors("X")
    if not choices:
        raise OpError("the input 'X' is missing")
    chosen = choices[0]
    for index, choice in enumerate(choices[1:], 1):
        is_it = op.equal(mask, op.full((), index, mask.dtype))
        chosen = choose(call.builder, is_it, choice, chosen)
    return chosen


@_rule("assert")
def _left_out(call: Call) -> Results:
    call.used.update(call.inputs)
    return {}

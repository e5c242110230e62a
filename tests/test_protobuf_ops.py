"""What the ops and variables of protobuf programs mean, against numpy."""

# ruff: noqa: E501

import numpy as np
import pytest
from support import run
from support.pdmodel import CODES, op, pdmodel

from xdsl_pir.formats.loading import load_program_from_memory
from xdsl_pir.formats.paddle.protobuf.mapping import DEFAULTS, RENAMED, SLOTS
from xdsl_pir.formats.reading import parse_program
from xdsl_pir.ops.registry import all_ops

x = np.random.default_rng(0).standard_normal((2, 3, 4)).astype("float32")
image, row, w = x[None], x[0, :, 0], x.reshape(12, 2)
two, minus_one, ids = np.int32([2]), np.int32([-1]), np.int64([[2], [0], [2], [1]])
FEEDS = {"x": x, "image": image, "row": row, "w": w, "two": two, "m": minus_one, "ids": ids}
INT64, BOOL = CODES[np.dtype("int64")], CODES[np.dtype("bool")]


def evaluated(ops, fetches="y", feeds=FEEDS, **options):
    program = load_program_from_memory(pdmodel(ops, feeds, fetches, **options))
    assert (program.inputs, program.outputs) == (list(feeds), fetches.split())
    return run(program, **feeds)


def case(expected, call, **attributes):
    return pytest.param(op(call, **attributes), np.asarray(expected), id=call.partition(" ")[0])


BACKWARDS = {"axes": [2], "starts": [3], "ends": [-1]}
CASES = [
    case(x + row[:, None], "elementwise_add X=x Y=row -> Out=y", axis=1),
    case(row[:, None] - x, "elementwise_sub X=row Y=x -> Out=y", axis=1),
    case(x.reshape(2, 12) @ w, "mul X=x Y=w -> Out=y"),
    case(np.einsum("ab,bcd->acd", w, x), "mul X=w Y=x -> Out=y"),
    case(np.maximum(x.reshape(2, 12) @ w, 0), "fc Input=x W=w -> Out=y", activation_type="relu"),
    case(w.T @ w / 2, "matmul X=w Y=w -> Out=y", transpose_X=True, alpha=0.5),
    case(w @ w.T, "matmul_v2 X=w Y=w -> Out=y", trans_y=True),
    case(x + x, "sum X=x,x -> Out=y"),
    case(x.clip(0, 1), "relu6 X=x -> Out=y", threshold=1.0),
    case(x / (1 + np.exp(-2 * x)), "swish X=x -> Out=y", beta=2.0),
    case(x * (x + 1).clip(0, 2) / 6, "hard_swish X=x -> Out=y", threshold=2.0, offset=1.0),
    case(x * row[:, None] + row[:, None], "affine_channel X=x Scale=row Bias=row -> Out=y"),
    case(x.max(1, keepdims=True), "reduce_max X=x -> Out=y", dim=[1], keep_dim=True),
    case(x.sum(), "reduce_sum X=x -> Out=y", dim=[1], reduce_all=True, out_dtype=-1),
    case(x.argmax(2), "arg_max X=x -> Out=y", axis=2, dtype=-1),
    case(True, "isfinite X=x -> Out=y"),
    case(x / np.linalg.norm(x, axis=1, keepdims=True), "norm X=x -> Out=y", axis=1),
    case([2**40 + 1] * 2, "fill_constant ShapeTensor=two -> Out=y", dtype=INT64, str_value="1099511627777"),
    case(np.ones((5, 3), "f"), "fill_constant_batch_size_like Input=x -> Out=y", shape=[5, 1], value=1.0, input_dim_idx=1, output_dim_idx=1),
    case([True, False], "assign_value -> Out=y", shape=[2], dtype=BOOL, bool_values=[1, 0]),
    case(np.int32([-1, 1]), "range Start=m End=two Step=two -> Out=y"),
    case(np.eye(2, dtype="f"), "eye -> Out=y", num_rows=2, num_columns=-1),
    case(x.reshape(2, 12), "reshape2 X=x ShapeTensor=two,m -> Out=y XShape=s", shape=[4, 6]),
    case(x.reshape(6, 4), "flatten2 X=x -> Out=y", axis=2),
    case(np.tile(row, 2), "expand X=row -> Out=y", expand_times=[2]),
    case(x[..., 2:], "split X=x AxisTensor=m -> Out=a,y", num=2),
    case(x[:, 1:], "split X=x -> Out=a,y", sections=[1, -1], axis=1, num=0),
    case(np.tril(w), "tril_triu X=w -> Out=y", lower=True),
    case(w[ids[:, 0]], "lookup_table W=w Ids=ids -> Out=y"),
    case(np.eye(3, dtype="f")[ids[:, 0]], "one_hot X=ids -> Out=y", depth=3),
    case(np.int64([0, 1, 0, 2]), "unique X=ids -> Out=a Index=y", dtype=INT64),
    case(x[:, 2], "slice Input=x StartsTensorList=two -> Out=y", axes=[1], starts=[0], ends=[3], decrease_axis=[1]),
    case(x[..., ::-1], "strided_slice Input=x -> Out=y", strides=[-1], **BACKWARDS),
    case(x[..., ::-1], "strided_slice Input=x StridesTensor=m -> Out=y", **BACKWARDS),
    case(x[1, :, ::2], "strided_slice Input=x -> Out=y", axes=[0, 2], starts=[1, 0], ends=[2, 4], strides=[1, 2], decrease_axis=[0]),
    case(x[..., ::-1], "set_value Input=x ValueTensor=x -> Out=y", steps=[-1], **BACKWARDS),
    case(x[:1, 1:, 1:3], "crop_tensor X=x -> Out=y", shape=[1, -1, 2], offsets=[0, 1, 1]),
    case(np.pad(image, [(0, 0), (0, 0), (1, 0), (0, 2)], "edge"), "pad2d X=image -> Out=y", paddings=[1, 0, 0, 2], mode="edge"),
    case(image[:, :, [0, 0, 1, 2]][..., [0, 0, 1, 2, 2, 3]], "nearest_interp X=image -> Out=y", scale=1.5, align_corners=False),
    case(image.max((2, 3), keepdims=True), "pool2d X=image -> Out=y", ksize=[1, 1], global_pooling=True, data_format="AnyLayout"),
]  # fmt: skip


@pytest.mark.parametrize(("call", "expected"), CASES)
def test_an_old_op(call, expected):
    found = evaluated([call])["y"]
    assert (found.shape, found.dtype) == (expected.shape, expected.dtype)
    np.testing.assert_allclose(found, expected, atol=1e-5)


def test_the_table_of_names_fits_the_op_table():
    ops = all_ops()
    assert {*RENAMED.values(), *SLOTS, *DEFAULTS} <= ops.keys()
    for section in (SLOTS, DEFAULTS):
        for entry in section.values():
            specs = [ops[name].spec for name in section if section[name] is entry]
            assert entry.keys() <= {x.name for spec in specs for x in (*spec.args, *spec.outputs)}


@pytest.mark.parametrize(("release", "shape"), [(2_002_000, (1,)), (2_006_002, ())])
def test_scalars_once_had_one_axis(release, shape):
    found = evaluated([op("mean X=x -> Out=y")], declared={"y": row[:1]}, release=release)
    assert found["y"].shape == shape


def test_a_variable_that_is_assigned_twice():
    ops = [op("exp X=x -> Out=a"), op("assign X=a -> Out=y"), op("scale X=a -> Out=a", bias=1.0)]
    found = evaluated(ops, "a y")
    np.testing.assert_allclose([found["a"] - 1, found["y"]], [np.exp(x)] * 2, rtol=1e-5)


def branch(condition, block):
    return op(f"conditional_block Cond={condition} ->", sub_block=block, is_scalar_condition=True)


@pytest.mark.parametrize("flag", [False, True])
def test_branches(flag):
    """One assigns over an outer value, and over the mark of a variable that is not set yet."""
    ops = [
        op("assign_value -> Out=u", shape=[1], dtype=6, fp32_values=[1.77113e27]),
        op("logical_not X=c -> Out=not_c"),
        *(branch("c", 1), branch("not_c", 2)),
        op("cast X=c -> Out=mask", out_dtype=2),
        op("select_input X=b,a Mask=mask -> Out=y"),
    ]
    then = [op("exp X=x -> Out=a"), op("abs X=x -> Out=x"), op("assign X=a -> Out=u")]
    feeds = {"x": x, "c": np.array([flag])}
    found = evaluated(ops, "y x u", feeds, blocks=[then, [op("sin X=x -> Out=b")]])
    expected = [np.exp(x), abs(x), np.exp(x)] if flag else [np.sin(x), x, x * 0]
    np.testing.assert_allclose(list(found.values()), expected, rtol=1e-6)


@pytest.mark.parametrize(
    "start",
    [op("fill_constant -> Out=r", shape=[1], dtype=6, value=0.0), op("assign X=z -> Out=r")],
)
def test_a_result_that_is_not_there_yet_takes_the_type_of_the_real_one(start):
    """Releases before 2.4 start it as a float64 zero, or leave it without a value."""
    ops = [
        start,
        op("cast X=c -> Out=mask", out_dtype=2),
        op("select_input X=r,ids Mask=mask -> Out=y"),
    ]
    feeds = {"ids": ids, "c": np.array([True])}
    program = load_program_from_memory(pdmodel(ops, feeds, declared={"z": row}))
    np.testing.assert_array_equal(run(program, **feeds)["y"], ids, strict=True)
    assert "tensor<*" not in str(program)


def test_fixed_statistics_in_a_branch_are_not_updated():
    norm = "batch_norm X=x Mean=m Variance=v -> Y=x MeanOut=m VarianceOut=v"
    feeds, weights = {"x": x, "c": np.array([True])}, {"m": row, "v": row}
    data = pdmodel([branch("c", 1)], feeds, "x", weights=weights, blocks=[[op(norm, is_test=True)]])
    text = str(parse_program(data, "m")[0])
    assert "pd_op.batch_norm" in text and "pir.update" not in text


def test_a_loop_hands_on_only_what_is_read():
    ops = [
        op("fill_constant -> Out=i", shape=[1], dtype=2),
        op("assign X=ids -> Out=scratch"),
        op("less_than X=i Y=two -> Out=c"),
        op("while Condition=c ->", sub_block=1),
        op("tensor_array_to_tensor X=rows -> Out=y OutIndex=n", axis=0, use_stack=True),
    ]
    body = [
        op("scale X=row -> Out=scratch", scale=2.0),  # It has another dtype now.
        op("assign X=scratch -> Out=row"),
        op("write_to_array X=row I=i -> Out=rows"),
        op("increment X=i -> Out=i", step=1.0),
        op("less_than X=i Y=two -> Out=c"),
    ]
    found = evaluated(ops, blocks=[body], declared={"rows": [row]})
    np.testing.assert_allclose(found["y"], [row * 2, row * 4])


def test_the_gradient_of_an_op_that_became_several():
    ops = [
        op("elementwise_mul X=x Y=row -> Out=a", axis=1),
        op("fill_any_like X=a -> Out=a@GRAD", value=1.0),
        op("elementwise_mul_grad X=x Y=row Out@GRAD=a@GRAD -> X@GRAD=@EMPTY@ Y@GRAD=y", axis=1),
    ]
    np.testing.assert_allclose(evaluated(ops)["y"], x.sum((0, 2)), rtol=1e-5)

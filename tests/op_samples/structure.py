"""Samples of the ops that make, rearrange and index tensors."""

import numpy as np
from op_harness import normal, positive, sample

from xdsl_pir.ops.dtypes import complex128, float64, int32, int64
from xdsl_pir.ops.tensor_array import TensorArray

A = np.array


def given(values):
    return lambda *_: A(values)


def assigned(x, index, value):
    result = x.copy()
    result[index] = value
    return result


for name in ("assign", "share_data"):
    sample(name, normal(2), expect=lambda x: x)
sample("assign_out", normal(2), normal(3), expect=lambda x, _: x)
sample("hollow", normal(2, 3), expect=np.zeros_like)
sample("cast", normal(3), dtype=complex128, expect=lambda x: x)
sample("cast", A([-1.7, 2.9]), dtype=int32, expect=given([-1, 2]))
sample("shape", normal(2, 0), expect=given([2, 0]))
sample("shape64", normal(), expect=given([]))
sample("numel", normal(2, 3), expect=given(6))
sample("select_input", A(1, "int32"), normal(2), normal(3), expect=lambda _, x, y: y)

sample("take_slices", normal(2, 3), A([[2], [0]]), axis=1, expect=lambda x, i: x[:, i])
for combine, merged in (("assign", [3, 2]), ("add", [6, 2]), ("minimum", [1, 2])):
    rows = A([1.0, 2.0]), A([0, 0]), A([2.0, 3.0])
    sample("scatter_rows", *rows, combine=combine, expect=given(merged))
sample("fmod", A([-7.0, 7.5]), A([2.0, -2.0]), expect=given([-1, 1.5]))

sample("full", shape=(2,), value=2.5, dtype=int64, expect=given([2, 2]))
sample("full", shape=(), value=1 + 2j, dtype=complex128, expect=given(1 + 2j))
sample("full_like", normal(2), value=3, expect=given([3, 3]))
sample("full_with_tensor", normal(1), shape=(3,), dtype=float64, expect=lambda x: x.repeat(3))
sample("full_int_array", value=(4, -1), expect=given([4, -1]))
sample("assign_value", shape=(2, 1), dtype=int32, values=(1.0, 2.0), expect=given([[1], [2]]))
sample("empty", shape=(0, 2))
sample("empty_like", normal(2))
sample("arange", A(1.0), A([6.0]), A(2.0), dtype=int64, expect=given([1, 3, 5]))
sample(
    "arange",
    *(A(n, np.float32) for n in (0, 7, 0.7)),
    dtype=None,
    expect=given(np.arange(10) * 0.7),
)
sample("iota", count=3, expect=given([0, 1, 2]))
sample("arange", A(5), A(0), A(-2), dtype=int32, expect=given([5, 3, 1]))
sample("linspace", A(0.0), A(1.0), A(3), dtype=float64, expect=given([0, 0.5, 1]))
sample("eye", num_rows=2, num_columns=3.0, expect=lambda: np.eye(2, 3))
sample("eye", num_rows=2, num_columns=-1, expect=lambda: np.eye(2))

sample("reshape", normal(2, 3, 2), shape=(0, -1), expect=lambda x: x.reshape(2, 6))
sample("reshape", normal(0, 3), shape=(3, 0), expect=lambda x: x.T)
sample("reshape", normal(1), shape=(), expect=lambda x: x[0])
sample("reshape_as", normal(2, 3), normal(6), expect=lambda x, _: x.ravel())
sample("transpose", normal(2, 3, 4), perm=(1, -1, 0), expect=lambda x: np.moveaxis(x, 0, 2))
sample("squeeze", normal(1, 3, 1), axis=(-1, 1), expect=lambda x: x[..., 0])
sample("squeeze", normal(1, 3, 1), expect=np.ravel)
sample("unsqueeze", normal(2, 3), axis=(-1, 0), expect=lambda x: x[None, ..., None])
sample("unsqueeze", normal(), axis=(0,), expect=np.ravel)
sample("flatten", normal(2, 3, 2), start_axis=0, stop_axis=-2, expect=lambda x: x.reshape(6, 2))
sample("flatten", normal(), start_axis=0, stop_axis=-1, expect=np.ravel)
sample("expand", normal(3, 1), shape=(2, -1, 2), expect=lambda x: x + np.zeros((2, 3, 2)))
sample("expand_as", normal(3), normal(2, 3), expect=lambda x, y: x + 0 * y)
sample("expand_as", normal(1), target_shape=(0,), expect=given([]))
sample("broadcast_tensors", [normal(3), normal(2, 1)], expect=lambda xs: np.broadcast_arrays(*xs))
sample("meshgrid", [normal(3), normal(2)], expect=lambda xs: np.meshgrid(*xs, indexing="ij"))
sample("tile", normal(2, 3), repeat_times=(2, 1, 2), expect=lambda x: np.tile(x, (2, 1, 2)))
sample("tile", normal(), repeat_times=(), expect=lambda x: x)
sample("flip", normal(2, 3), axis=(-1,), expect=lambda x: x[:, ::-1])
sample("roll", normal(2, 3), shifts=(1,), axis=(1,), expect=lambda x: x[:, [2, 0, 1]])
sample("roll", normal(2, 2), shifts=(-1,), expect=lambda x: x.ravel()[A([[1, 2], [3, 0]])])

sample("concat", [normal(2, 1), normal(2, 0), normal(2, 3)], axis=-1, expect=np.hstack)
sample("stack", [normal(3), normal(3)], axis=-1, expect=np.column_stack)
sample("stack", [normal(), normal()], expect=A)
sample("split", normal(2, 4), sections=(1, -1), axis=1, expect=lambda x: (x[:, :1], x[:, 1:]))
sample("split_with_num", normal(4), num=2, axis=0, expect=lambda x: (x[:2], x[2:]))
sample("unbind", normal(3, 2), axis=1, expect=lambda x: list(x.T))
sample("unstack", normal(2), num=2, expect=list)

sample("slice", normal(3, 4), axes=(1,), starts=(-3,), ends=(99,), expect=lambda x: x[:, 1:])
sample(
    "slice",
    normal(3),
    axes=(0,),
    starts=(-1,),
    ends=(0,),
    decrease_axis=(0,),
    expect=lambda x: x[-1],
)
sample("slice", normal(3), axes=(0,), starts=(2,), ends=(1,), expect=given([]))
sample(
    "strided_slice",
    normal(5),
    axes=(0,),
    starts=(-1,),
    ends=(-9,),
    strides=(-2,),
    expect=lambda x: x[::-2],
)
ROW = {"axes": (0, 1), "starts": (1, 0), "ends": (2, 4), "steps": (1, 2), "decrease_axes": (0,)}
sample(
    "set_value",
    normal(2, 4),
    shape=(2,),
    values=(5, 6),
    **ROW,
    expect=lambda x: assigned(x, np.s_[1, ::2], [5, 6]),
)
for shape in ((2,), (), (1, 1, 2)):
    sample(
        "set_value_with_tensor",
        normal(2, 4),
        normal(*shape),
        **ROW,
        expect=lambda x, v: assigned(x, np.s_[1, ::2], v),
    )
sample(
    "set_value_with_tensor",
    normal(3, 2),
    normal(3, 1),
    axes=(1,),
    starts=(0,),
    ends=(1,),
    steps=(1,),
    decrease_axes=(1,),
    none_axes=(2,),
    expect=lambda x, v: assigned(x, np.s_[:, 0, None], v),
)

sample("tril", normal(2, 3, 4), diagonal=1, expect=lambda x: np.tril(x, 1))
sample("triu", normal(3, 2), diagonal=-1, expect=lambda x: np.triu(x, -1))
for offset in (1, -1, 5):
    sample(
        "diagonal",
        normal(3, 2, 4),
        offset=offset,
        axis1=2,
        axis2=0,
        expect=lambda x, k=offset: x.diagonal(k, 2, 0),
    )
sample("trace", normal(3, 3), offset=1, expect=lambda x: x.trace(1))
sample("diag_embed", normal(2), offset=1, dim1=1, dim2=0, expect=lambda x: np.diag(x, -1))
sample("diag", normal(2), padding_value=7.0, expect=lambda x: np.diag(x) + 7 - 7 * np.eye(2))
sample("diag", normal(2, 3), offset=1, expect=lambda x: np.diag(x, 1))

INDEX, PAIRS, ALONG = A([2, 0, -1]), A([[1, 2], [0, 0], [1, -1]]), A([[2, 2], [0, 1]])
HITS = np.eye(3)[INDEX]
sample("index_select", normal(2, 3), INDEX, axis=-1, expect=lambda x, i: x[:, i])
sample("index_select", normal(3), INDEX[:0], expect=given([]))
sample("index_add", normal(2, 3), INDEX, normal(2, 3), axis=1, expect=lambda x, i, v: x + v @ HITS)
sample("gather", normal(3, 2), INDEX, expect=lambda x, i: x[i])
sample("gather", normal(3, 2), A(1), axis=1, expect=lambda x, i: x[:, 1])
sample("scatter", normal(3, 2), INDEX, normal(3, 2), expect=lambda x, i, v: A([v[1], x[1], v[2]]))
sample(
    "scatter",
    normal(3),
    INDEX,
    normal(3),
    overwrite=False,
    expect=lambda x, i, v: A([v[1], x[1], v[0] + v[2]]),
)
sample("gather_nd", normal(2, 3, 2), PAIRS, expect=lambda x, i: x[i[:, 0], i[:, 1]])
sample("gather_nd", normal(2, 3), PAIRS[0], expect=lambda x, i: x[1, 2])
sample(
    "scatter_nd_add",
    normal(2, 3),
    PAIRS,
    normal(3),
    expect=lambda x, i, v: x + A([[v[1], 0, 0], [0, 0, v[0] + v[2]]]),
)
sample("take_along_axis", normal(3, 3), ALONG, axis=1, expect=lambda x, i: x[[[0], [1]], i])
sample("index_sample", normal(2, 3), ALONG, expect=lambda x, i: x[[[0], [1]], i])
for how, combine in {
    "assign": lambda v: v[-1],
    "add": sum,
    "mul": np.prod,
    "mean": np.mean,
    "amax": max,
    "amin": min,
}.items():
    for own in (True, False):
        sample(
            "put_along_axis",
            positive(3),
            A([2, 0, 2]),
            positive(3),
            axis=0,
            reduce=how,
            include_self=own,
            expect=lambda x, i, v, f=combine, own=own: A(
                [f([x[0]] * own + [v[1]]), x[1], f([x[2]] * own + [v[0], v[2]])]
            ),
        )
sample(
    "index_put",
    normal(2, 3),
    list(PAIRS.T),
    normal(3),
    expect=lambda x, i, v: assigned(x, tuple(i), v),
)
sample(
    "index_put",
    normal(3, 2),
    [INDEX],
    normal(2),
    accumulate=True,
    expect=lambda x, i, v: x + A([[1], [0], [2]]) * v,
)
sample(
    "index_put", normal(2, 2), [ALONG > 0], normal(), expect=lambda x, i, v: np.where(i[0], v, x)
)
sample("masked_select", normal(2, 3), INDEX != 0, expect=lambda x, m: x[:, m].ravel())
sample("repeat_interleave", normal(2, 3), repeats=2, axis=0, expect=lambda x: x[[0, 0, 1, 1]])
sample(
    "repeat_interleave_with_tensor_index",
    normal(3),
    abs(INDEX),
    axis=0,
    expect=lambda x, _: x[[0, 0, 2]],
)

ARRAY = TensorArray(float64, [normal(2), normal(2)])
sample("create_array", dtype=float64)
sample("create_array_like", ARRAY, val=1.0)
sample("array_length", ARRAY, expect=given([2]))
sample("array_read", ARRAY, A([1]), expect=lambda array, _: array.get(1))
sample("array_read_like", ARRAY, normal(3), A(5), expect=given([0, 0, 0]))
sample("array_holds", ARRAY, A(1), expect=given(True))
sample("array_holds", ARRAY, A(5), expect=given(False))
sample("array_write", TensorArray(float64), normal(3), A(1))
sample("array_erase", ARRAY, A(0))
sample("array_add", ARRAY, TensorArray(float64))
sample(
    "array_to_tensor", ARRAY, axis=1, use_stack=True, expect=lambda x: np.column_stack(x.items())
)
sample("tensor_to_array", ARRAY, normal(4))
sample(
    "array_move",
    ARRAY,
    A([1, 0]),
    A([0, 1]),
    expect=lambda x, *_: TensorArray(float64, x.items()[::-1]),
)
sample("slice_array_dense", ARRAY, A([-1]), expect=lambda array, _: array.get(1))
sample(
    "slice_array", ARRAY, A([-1]), A([9]), expect=lambda x, *_: TensorArray(float64, x.items()[1:])
)
sample(
    "array_pop", ARRAY, index=0, expect=lambda x: (TensorArray(float64, x.items()[1:]), x.get(0))
)

import copy
import pickle

import numpy as np
import pytest
from threadpoolctl import threadpool_info

import xdsl_pir as paddle
from xdsl_pir.autograd import gradcheck

BLOCK = np.random.default_rng(0).standard_normal((2, 3, 4))
S = np.s_
INDICES = [
    0, (-1, 1), S[:, 1:], S[::-1], S[..., ::2], S[None, 0, None], S[1, ::-2, -1], S[5:], ...,
    [1, 0], S[:, [2, 0], [1, 3]], S[[0, 1], :, [1, 2]], S[:, None, [0, -1]], BLOCK > 0,
    S[:, BLOCK[0] > 0], S[:, :, np.array([[0, 1], [3, 2]])], S[..., [True, False, True, False]],
    True,
]  # fmt: skip


@pytest.mark.parametrize("index", INDICES, ids=range(len(INDICES)))
def test_indexing_and_assignment_agree_with_numpy(index):
    x = paddle.to_tensor(BLOCK, stop_gradient=False)
    np.testing.assert_array_equal(x[index].numpy(), BLOCK[index], strict=True)
    expected, value = BLOCK.copy(), 1 + 2 * BLOCK[index]
    expected[index] = value

    def assigned(x, value):
        y = x.clone()
        y[index] = value
        return y

    np.testing.assert_array_equal(assigned(x, value).numpy(), expected)
    assert gradcheck(lambda x: assigned(x, x[index] ** 2), x)


@pytest.mark.parametrize("index", [2, -3, (0, 0, 0, 0), 0.5, np.ones(3, bool), (..., ...)], ids=str)
def test_a_bad_index_is_an_index_error(index):
    with pytest.raises(IndexError):
        paddle.to_tensor(BLOCK)[index]


@pytest.mark.parametrize(
    ("expression", "dtype", "value"),
    [
        ("i / 2", "float32", 1.5), ("i / i", "float32", 1), ("-i // 2", "int64", -2),
        ("-i % 2", "int64", 1), ("i * 0.5", "float32", 1.5), ("2**i", "int64", 8),
        ("(i > 2.5) + 1", "int64", 2), ("d / 3", "float64", 1 / 3), ("0.1 - d", "float64", 0.1 - 1),
        ("f + d", "float64", 3), ("f + d[0]", "float32", 3), ("f * i[0]", "float32", 6),
        ("f * 1j", "complex64", 2j), ("np.float64(2) * f", "float32", 4), ("i << 1", "int64", 6),
    ],
)  # fmt: skip
def test_promotion(expression, dtype, value):
    i, f, d = paddle.to_tensor([3]), paddle.to_tensor([2.0]), paddle.ones([1], "float64")
    result = eval(expression, {"i": i, "f": f, "d": d, "np": np})
    assert (result.dtype.name, result.item()) == (dtype, value)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (lambda x: x.var([0, 2]), lambda a: a.var((0, 2), ddof=1)),
        (lambda x: x.median(2), lambda a: np.median(a, 2)),
        (lambda x: x.diff(2), lambda a: np.diff(a, 2)),
        (lambda x: x.moveaxis(0, -1), lambda a: np.moveaxis(a, 0, -1)),
        (lambda x: x.norm(1, [1, 2]), lambda a: np.linalg.norm(a, 1, (1, 2))),
        (lambda x: x.norm(), np.linalg.norm),
        (lambda x: x[0].logaddexp(x[1]), lambda a: np.logaddexp(*a)),
        (lambda x: x[0].hypot(x[1]), lambda a: np.hypot(*a)),
        (lambda x: x[0].clip(x[1]), lambda a: np.maximum(*a)),
        (lambda x: x.take_along_axis(x.argsort(1), 1), lambda a: np.sort(a, 1)),
        (lambda x: (y := x * 1).multiply_(y).sin_(), lambda a: np.sin(a * a)),
    ],
)
def test_composed_functions_and_their_gradients(ours, theirs):
    x = paddle.to_tensor(BLOCK, stop_gradient=False)
    np.testing.assert_allclose(ours(x).numpy(), theirs(BLOCK), rtol=1e-12)
    assert gradcheck(ours, x)


def test_equal_attributes_that_differ_do_not_share_a_plan():
    assert [np.signbit(paddle.full([], zero).item()) for zero in (0.0, -0.0)] == [False, True]
    x = paddle.arange(6)
    for rows in (2, 3):
        assert x.reshape([paddle.to_tensor(rows), -1]).shape[0] == rows
        assert x.reshape([np.int64(rows), -1]).shape[0] == rows


def test_what_shares_memory():
    array = np.zeros(3, "float32")
    shared, copied = paddle.from_numpy(array), paddle.to_tensor(array)
    through_capsule = paddle.utils.dlpack.from_dlpack(paddle.utils.dlpack.to_dlpack(shared))
    before, views = shared.numpy(), [array, np.asarray(shared), np.from_dlpack(shared)]
    others = [copy.deepcopy(shared), pickle.loads(pickle.dumps(shared)), shared * 1, copied]
    shared[1:].add_(paddle.ones([2]))
    assert all(view.tolist() == [0, 1, 1] for view in [*views, through_capsule])
    assert all(other.tolist() == [0, 0, 0] for other in [*others, before])


def test_an_in_place_result_must_fit():
    with pytest.raises(ValueError, match=r"add_.*does not fit"):
        paddle.ones([1]).add_(paddle.ones([2]))


def test_printing():
    assert repr(paddle.to_tensor([[1.5], [2]])) == (
        "Tensor(shape=[2, 1], dtype=float32, place=Place(cpu), stop_gradient=True,\n"
        "       [[1.5],\n        [2. ]])"
    )
    assert f"{paddle.to_tensor(0.25):.1%}" == "25.0%"


def test_a_product_leaves_the_thread_count_as_it_was():
    x, before = paddle.ones([80, 80]), threadpool_info()
    assert (x @ x).unique().tolist() == [80]
    assert threadpool_info() == before

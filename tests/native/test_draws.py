"""Every back end draws the same numbers, from either generator."""

import numpy as np

import xdsl_pir as paddle
from xdsl_pir.nn import functional as F


def draws(x):
    return F.dropout(x, 0.3), paddle.randn([3, 5]), paddle.uniform([7]), paddle.randint(0, 9, [4])


def assert_compiles_to_the_same_draws():
    found, compiled = [], paddle.jit.to_static(draws, full_graph=True)
    for function in (draws, compiled):
        paddle.seed(3)
        found.append([*function(x := paddle.ones([130, 70])), *function(x)])
    for eager, native in zip(*found):
        np.testing.assert_allclose(native.numpy(), eager.numpy(), 1e-5, 1e-6)
    return {each.op for each in compiled.explain() if each.backend == "numpy"}


def test_draws_and_dropout_are_generated_code():
    assert not assert_compiles_to_the_same_draws()


def test_pcg64_runs_on_numpy(pcg64):
    assert "pd_op.uniform" in assert_compiles_to_the_same_draws()


def test_pcg64_gives_the_numbers_that_users_have_recorded(pcg64):
    paddle.seed(7)
    np.testing.assert_allclose(paddle.rand([2], "float64").numpy(), [0.6251, 0.89721], atol=1e-5)
    np.testing.assert_allclose(paddle.randn([2], "float64").numpy(), [-1.81758, 0.90656], atol=1e-5)
    assert paddle.randint(0, 100, [3]).tolist() == [13, 96, 74]
    assert paddle.randperm(4).tolist() == [2, 1, 0, 3]
    weights = paddle.to_tensor([[1.0, 2, 3], [3, 0, 1]])
    assert paddle.multinomial(weights, 4, True).tolist() == [[1, 0, 2, 2], [0, 2, 0, 2]]

import gc

import numpy as np
import pytest

import xdsl_pir as paddle
from xdsl_pir import static

X = np.float32([[1, 2], [3, -4], [0.5, 1]])


@pytest.fixture(autouse=True)
def main():
    paddle.enable_static()
    with static.program_guard(program := static.Program(), static.Program()):
        yield program
    paddle.disable_static()


def test_gradients_through_a_layer_a_branch_and_a_loop(main):
    x, n = static.data("x", [None, 2]), static.data("n", [], "int64")
    x.stop_gradient = False
    h = static.nn.static_pylayer(paddle.sign, [x], backward_fn=lambda dy: 5 * dy)
    h = static.nn.cond(n > 1, lambda: h * 2, lambda: h)
    _, y = static.nn.while_loop(lambda i, v: i < n, lambda i, v: (i + 1, v * 3), [n * 0, h])
    (dx,) = static.gradients(y, x)
    assert x.shape == [-1, 2] and "pd_op.pylayer" in [op.name() for op in main.global_block().ops]
    for trips, factor in ((0, 1), (2, 18)):
        got = static.Executor().run(feed={"x": X, "n": trips}, fetch_list=[y, dx])
        np.testing.assert_allclose(got, [factor * np.sign(X), np.full_like(X, 5 * factor)])


def test_no_collection_runs_amid_a_watched_backward():
    """Its callbacks would pass for side effects of the backward, which are refused."""
    x = static.data("x", [None, 2])
    x.stop_gradient = False
    y = static.nn.static_pylayer(paddle.sign, [x], lambda dy: dy * (0 if gc.isenabled() else 5))
    (dx,) = static.Executor().run(feed={"x": X}, fetch_list=static.gradients(y, x))
    assert gc.isenabled() and (dx == 5).all()


def test_training_a_test_clone_and_an_inference_model(main, tmp_path):
    x = static.data("x", [None, 2])
    linear = paddle.nn.Linear(2, 1)
    paddle.seed(0)
    linear.bias.set_value(np.float32([0.5]))
    y = paddle.nn.functional.dropout(linear(x), 0.5)
    loss = ((linear(x) - 1) ** 2).mean()
    paddle.optimizer.SGD(0.01).minimize(loss)
    test, executor = main.clone(for_test=True), static.Executor()
    w, b = linear.weight.numpy(), linear.bias.numpy()
    executor.run(main, {"x": X}, [loss])
    error = 2 * (X @ w + b - 1) / 3
    expected = X @ (w - 0.01 * X.T @ error) + b - 0.01 * error.sum()
    for _ in range(2):
        np.testing.assert_allclose(executor.run(test, {"x": X}, [y])[0], expected, 1e-5, 1e-6)
    static.save_inference_model(tmp_path / "m", x, y, executor, program=main)
    program, feeds, fetches = static.load_inference_model(tmp_path / "m", executor)
    assert feeds == ["x"]
    np.testing.assert_allclose(executor.run(program, {"x": X}, fetches)[0], expected, 1e-5, 1e-6)


def test_mistakes(main):
    y = static.data("x", [2]) * 2
    with pytest.raises(ValueError, match="'x' is missing"):
        static.Executor().run(fetch_list=[y])
    with pytest.raises(ValueError, match="not in this program"):
        static.Executor().run(static.Program(), fetch_list=[y])
    with pytest.raises(paddle.PirError, match=r"test_static_api.py:\d+"):
        y.numpy()


def test_a_clone_follows_a_schedule_that_announces_nothing():
    class Halving(paddle.optimizer.lr.LRScheduler):
        def step(self, epoch=None):
            self.last_lr /= 2

    with static.program_guard(program := static.Program()):
        loss = static.create_parameter([1], "float32").sum()
        paddle.optimizer.SGD(schedule := Halving(2)).minimize(loss)
    program, losses = program.clone(), []
    for _ in range(3):
        losses += static.Executor().run(program, {}, [loss])
        schedule.step()
    np.testing.assert_allclose(np.diff(losses), [-1, -0.5], 1e-5)


def test_a_missing_name_is_explained(main):
    for each in (main, main.global_block(), static.Executor(), static.BuildStrategy()):
        with pytest.raises(AttributeError, match="lacks this name"):
            _ = each.nothing

"""Loops that read and write by index, checkpoints, and finding a NaN in compiled code."""

import numpy as np
import pytest

import xdsl_pir as paddle
from xdsl_pir.jit import to_static

DATA = np.random.default_rng(0).uniform(0.1, 1, (5, 4, 3))


def by_column(xs, n):
    h, out = xs[:, 0], paddle.zeros_like(xs)
    for i in range(n):
        h = (0.5 * h + xs[:, i]).tanh()
        out[:, -1 - i] = h
    return out


def by_two_indices(xs, n):
    out = paddle.zeros_like(xs)
    for i in range(n):
        for j in range(i):
            if j != 1:
                out[i, j] = xs[i, j] * xs[j, i]
                out[1:3, i, j] = xs[j, 0, i - 1]
    return out


def by_lookups(xs, n):
    h, table = xs[0, 0], xs.reshape([-1, 3])
    for i in range(n):
        at = paddle.to_tensor(i).reshape([1])
        h = h * paddle.gather(table, at)[0] + paddle.index_select(xs, at - 2, 1).sum([0, 1])
        h = h + paddle.nn.functional.embedding(paddle.concat([at, at, at + 7]), table).sum(0)
    return h


def with_draws(xs, n):
    h = xs[0]
    for i in range(n * 8):
        h = paddle.nn.functional.dropout(h, 0.1).sin() + xs[i % 5] * paddle.rand([3], "float64")
    return h


def with_a_growing_state(xs, n):
    h = xs[0]
    for _ in range(n * 2):
        h = paddle.concat([h, h[-1:] * xs[1, 0]]).sin()
    return h


def gradients(function, trips, orders=1):
    paddle.seed(0)
    xs = paddle.to_tensor(DATA, stop_gradient=False)
    found = [function(xs, paddle.to_tensor(trips))]
    for order in range(orders):
        found += paddle.grad((found[-1] ** 2).sum(), xs, create_graph=order < orders - 1)
    return [each.numpy() for each in found]


def assert_as_eager(compiled, trips, orders=1):
    expected = gradients(compiled.dygraph_function, trips, orders)
    for found, wanted in zip(gradients(compiled, trips, orders), expected):
        np.testing.assert_allclose(found, wanted, 1e-9, 1e-12)


@pytest.mark.parametrize("function", [by_column, by_two_indices, by_lookups])
def test_reads_and_writes_by_index(function):
    assert_as_eager(to_static(function, full_graph=True), 4)


def test_an_index_past_the_end_is_an_error():
    with pytest.raises(paddle.PirError, match="out of range"):
        gradients(to_static(by_column, full_graph=True), 5)


def test_a_large_tensor_that_the_caller_holds_is_not_written():
    def filled(out, n):
        out, rows = out + 0, []
        before = out.detach().reshape([-1]).clone()
        for i in range(n):
            rows.append(out[i - 1] + 1)
            out[i] = rows[-1]
        return out, before

    given = paddle.zeros([64, 512])
    for backend in ("numpy", "native"):
        out, before = to_static(filled, backend=backend)(given, paddle.to_tensor(3))
        assert out[:4, 0].tolist() == [1, 2, 3, 0]
        assert not before.any() and not given.any()


@pytest.mark.parametrize("count", [1, 3])
@pytest.mark.parametrize("function", [by_two_indices, with_draws, with_a_growing_state])
def test_checkpoints(function, count):
    backend = "native" if count == 3 else "numpy"
    compiled = to_static(function, backend=backend, full_graph=True, checkpoints=count)
    for trips in (4, 3):
        assert_as_eager(compiled, trips)
    assert f"checkpoints = {count}" in str(compiled.program)


def test_second_order_with_checkpoints():
    assert_as_eager(to_static(by_column, backend="numpy", checkpoints=2), 4, orders=2)


def test_checkpoints_bound_the_repeats_of_each_trip():
    def sines(x, n):
        for _ in range(n):
            x = x.sin()
        return x

    compiled, profile = to_static(sines, checkpoints=5), paddle.Profile()
    compiled(paddle.ones([2]), paddle.to_tensor(1))
    x, n = (program := compiled.program).inputs
    interpreter = paddle.Interpreter(
        program.apply(f'autodiff{{wrt="{x}"}}'), "numpy", profile=profile
    )
    interpreter.run({x: np.ones(2, "f4"), n: np.array(55)})  # One less than C(5 + 3, 3).
    assert 55 < profile.calls["pd_op.sin"] <= 3 * 55


@pytest.mark.parametrize("count", [0, 2.0, True])
def test_a_bad_number_of_checkpoints(count):
    with pytest.raises(paddle.PirError, match="positive integer"):
        to_static(by_column, checkpoints=count)


def test_a_long_python_range_warns(monkeypatch):
    def unrolled(x):
        for _ in range(60):
            x = x.sin()
        return x

    monkeypatch.setattr("xdsl_pir.jit.runtime._MANY_OPS", 50)
    line = unrolled.__code__.co_firstlineno + 1
    with pytest.warns(UserWarning, match=rf"test_long_loops.py:{line}: .* 60 ops.*to_tensor"):
        to_static(unrolled, backend="numpy")(paddle.ones([2]))


def test_many_tensors_and_many_slices_are_joined():
    def joined(parts, x):
        return paddle.concat([*parts, *(x[:, i : i + 2] for i in (6, 4, 2, 1)), parts[0]], 1)

    parts, x = [paddle.rand([3, 2]) for _ in range(5)], paddle.rand([3, 8])
    assert to_static(joined)(parts, x).tolist() == joined(parts, x).tolist()


@pytest.fixture
def checking():
    paddle.set_flags({"FLAGS_check_nan_inf": True})
    yield
    paddle.set_flags({"FLAGS_check_nan_inf": False})


@pytest.mark.usefixtures("checking")
def test_a_nan_is_traced_to_its_op_and_line():
    @to_static
    def shrunk(x, n):
        for _ in range(n):
            x = paddle.sqrt(x) - 1
        return x.sum()

    place = f"test_long_loops.py:{shrunk.dygraph_function.__code__.co_firstlineno + 3}"
    x = paddle.to_tensor([1.0], stop_gradient=False)
    shrunk(x, paddle.to_tensor(1)).backward()
    with pytest.raises(RuntimeError, match=rf"{place}.* pd_op.sqrt: result 0 holds 1 NaN"):
        shrunk(x, paddle.to_tensor(3))
    with pytest.raises(RuntimeError, match=rf"{place}.* 1 Inf, in the backward"):
        shrunk(x, paddle.to_tensor(2)).backward()

"""Two names for one tensor that changes in place, under branches and loops."""

import warnings

import numpy as np
import pytest

import xdsl_pir as paddle
from xdsl_pir.jit import to_static


def named_after_a_write(x, n):
    c, last = paddle.zeros([3]), paddle.zeros([3])
    for i in range(n):
        c[i] = x[i] * 2
        last = c
    return last + x


def named_in_a_branch(x, n):
    c, b = paddle.ones([3]), x * 0
    if n > 0:
        c[0] += x[1]
        b = c
    return b


def named_before_a_break(x, n):
    c, found = x * 1, x * 0
    for i in range(n):
        c[i] += 10
        if i == 1:
            found = c
            break
    return found


def returned_from_a_loop(x, n):
    c = x * 1
    for i in range(n):
        c[i] += 10
        if i == 1:
            return c
    return x * 0


def taking_turns(x, n):
    old, new = x * 1, x * 2
    for _ in range(n):
        new[0] = 0
        old, new = new, 2 * new - old
    return old + new


def kept_from_one_trip(x, n):
    c, first = x * 1, x * 0
    for i in range(n):
        c[i] += 10
        if i == 0:
            first = c
    return first


def kept_before_an_inner_break(x, n):
    c, first = x * 1, x * 0
    for i in range(n):
        c[i] += 10
        for k in range(2):
            if i == k:
                first = c
                break
    return first


def view_of_the_last_trip(x, n):
    c, corner, total = x * 1, x[0] * 0, x[0] * 0
    for _ in range(n):
        c[0] += 10
        total, corner = total + corner, c[0]
    return total


def two_names_for_a_new_tensor(x, n):
    a, b = x * 1, x * 2
    for _ in range(n):
        a[0] = 7
        a = b = b + 1
    return b


def written_through_a_view_after_a_write(x, n):
    c = x * 1
    if n > 0:
        c[0] = 5
        c[1:][0] = 6
    return c


def chosen_twice(x, n):
    c = x * 1
    b = c if n > 0 else x * 0
    b = b if n > 1 else x * 0
    c[0] = 9
    return b


def outcome(function, trips):
    x = paddle.to_tensor([1.0, 2.0, 3.0], stop_gradient=False)
    y = function(x, paddle.to_tensor(trips))
    return np.stack([y.numpy(), paddle.grad((y * y).sum(), x)[0].numpy()])


@pytest.mark.parametrize(
    "function",
    [
        named_after_a_write,
        named_in_a_branch,
        named_before_a_break,
        returned_from_a_loop,
        taking_turns,
    ],
)
def test_compiles(function):
    compiled = to_static(function, backend="numpy", full_graph=True)
    for trips in (3, 1, 0):
        np.testing.assert_allclose(outcome(compiled, trips), outcome(function, trips))


@pytest.mark.parametrize(
    "function",
    [
        kept_from_one_trip,
        kept_before_an_inner_break,
        view_of_the_last_trip,
        two_names_for_a_new_tensor,
        written_through_a_view_after_a_write,
        chosen_twice,
    ],
)
def test_runs_eagerly(function):
    arguments = paddle.to_tensor([1.0, 2.0, 3.0]), paddle.to_tensor(3)
    with pytest.warns(UserWarning, match="through a view or another name"):
        assert to_static(function)(*arguments).tolist() == function(*arguments).tolist()


def by_a_chosen_name(x, n):
    h = x * 2
    z = h if n == 0 else h * 3
    return paddle.grad(z + 10 * h, z)[0]


def by_a_loop_variable_after_no_trips(x, n):
    z = x
    for _ in range(n):
        z = z * 2
    return paddle.grad(z + 10 * x, z)[0]


def retained_under_a_chosen_name(x, n):
    h = x * 2
    z = h * 3 if n > 0 else h
    z.retain_grads()
    (z + 10 * h).backward()
    return z.grad


@pytest.mark.parametrize(
    "function", [by_a_chosen_name, by_a_loop_variable_after_no_trips, retained_under_a_chosen_name]
)
def test_a_gradient_counts_the_uses_under_another_name(function):
    compiled = to_static(function, backend="numpy")
    x = paddle.to_tensor(1.0, stop_gradient=False)
    with warnings.catch_warnings(action="error"):
        assert compiled(x, paddle.to_tensor(2)).item() == 1
    with pytest.warns(UserWarning, match="still names another tensor"):
        assert compiled(x, paddle.to_tensor(0)).item() == 11

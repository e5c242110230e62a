"""Promotion, rounding, ties and refusals: what the samples of the table do not show."""

import math

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from op_harness import call, check_gradients, normal, pulled_back, run

from xdsl_pir.ops import OpError, api, dtypes

A = np.array


@pytest.mark.parametrize(
    ("left", "right", "result"),
    [
        ("float16", "bfloat16", "float32"),
        ("float32", "float64", "float64"),
        ("int64", "complex64", "complex64"),
        ("float64", "complex64", "complex128"),
    ],
)
def test_promotion(left, right, result):
    assert run("add", np.ones(2, left), np.ones((), right)).dtype == result


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_erf_is_within_four_units_in_the_last_place(dtype):
    x = np.concatenate([np.linspace(-7, 7, 20_001), np.geomspace(1e-30, 1, 2_000)]).astype(dtype)
    exact = A([math.erf(point) for point in x])
    assert (abs(run("erf", x) - exact) <= 4 * np.spacing(abs(exact).astype(dtype))).all()
    assert_array_equal(run("erf", A([np.nan, np.inf, -np.inf], dtype)), [np.nan, 1, -1])


def test_ties_round_to_even():
    assert run("round", A([0.5, 1.5, 2.5, -0.5])).tolist() == [0, 2, 2, 0]


@pytest.mark.parametrize("dtype", [dtypes.float16, dtypes.bfloat16])
def test_half_floats_accumulate_in_float32(dtype):
    assert run("sum", np.ones((4096, 2), dtype), axis=(0,)).tolist() == [4096, 4096]
    assert run("mean", np.ones(100_000, dtype)) == 1


@pytest.mark.parametrize(
    ("function", "x", "gradient"),
    [
        (api.max, [1, 1, 0], [0.5, 0.5, 0]),
        (lambda x: api.maximum(x, x * 0 + 1), [1, 2, 0], [0.5, 1, 0]),
        (lambda x: api.clip(x, 0, 1), [0, 1, 2], [1, 1, 0]),
        (lambda x: api.logit(x, 0.25), [0.1, 0.5, 0.9], [0, 4, 0]),
        (api.p_norm, [0, 0], [0, 0]),
        (lambda x: api.elementwise_pow(x, x * 0), [0, 2], [0, 0]),
        (api.share_data, [1], [0]),
    ],
)
def test_gradient_at_a_kink(function, x, gradient):
    backward = pulled_back(lambda x: [api.sum(function(x))], 1)
    assert call(backward, A(x, float), A(1.0))[0].tolist() == gradient


def test_a_gradient_has_the_dtype_of_its_input():
    backward = pulled_back(lambda x, y: [x * y], 2)
    gradients = call(backward, A([2], "float32"), A([3], "float64"), A([1], "float64"))
    assert [gradient.dtype for gradient in gradients] == ["float32", "float64"]


def test_a_value_that_a_composite_gets_twice_is_counted_twice():
    check_gradients(lambda x, weight: [api.lerp(x, weight, weight)], [normal(3), normal(3)])


@pytest.mark.parametrize("function", [api.tanh, lambda x: x * x * x, lambda x: api.matmul(x, x)])
def test_third_order(function):
    check_gradients(lambda x: [function(x)], [normal(2, 2)], order=3)


@pytest.mark.parametrize("name", ["tanh_grad", "multiply_grad", "matmul_grad"])
def test_double_gradient_entries(name):
    def function(*values):
        found = getattr(api, name)(*values)
        return list(found) if isinstance(found, tuple) else [found]

    check_gradients(function, [normal(2, 2) for _ in range(2 if name == "tanh_grad" else 3)])


def test_gradients_through_a_tensor_array():
    def function(x, y):
        first, second = (api.full((1,), position, dtypes.int64) for position in range(2))
        array = api.array_write(api.create_array(x.dtype), x, first)
        array = api.array_write(array, api.array_read(array, first) * y, second)
        array = api.array_write(array, api.sin(y), first)
        return [api.square(api.array_to_tensor(array)[0]), api.array_read(array, second)]

    check_gradients(function, [normal(2), normal(2)], order=3)


@pytest.mark.parametrize(
    ("name", "tensors", "attributes", "message"),
    [
        ("add", (A([1]), A([1.0])), {}, "int64 and float64 do not mix"),
        ("add", (np.ones(2), np.ones(3)), {}, "do not broadcast"),
        ("floor_divide", (A([1]), A([0])), {}, "division by zero"),
        ("reshape", (np.ones(6),), {"shape": (4, -1)}, "numbers of elements differ"),
        ("sum", (np.ones(2),), {"axis": (1,)}, "axis 1 is out of range"),
        ("max", (np.ones(0),), {}, "axis 0 is empty"),
        ("clip", (np.ones(2),), {"min": 2, "max": 1}, "greater than 'max'"),
        ("gather", (np.ones(2), A([2])), {}, "index 2 is out of range"),
        ("gather_nd", (np.ones((2, 2)), A([0, -3])), {}, "index -3 is out of range"),
        ("topk", (np.ones(2),), {"k": 3}, "'k' is 3"),
        ("matmul", (np.ones((2, 3)), np.ones((2, 3))), {}, "inner sizes are 3 and 2"),
        ("einsum", ([np.ones(2)],), {"equation": "i->j"}, "must be an input's"),
        ("put_along_axis", (A([1]), A([0]), A([1])), {"axis": 0, "reduce": "x"}, "must be one of"),
    ],
)
def test_refusal(name, tensors, attributes, message):
    with pytest.raises(OpError, match=message):
        run(name, *tensors, **attributes)


@pytest.mark.parametrize("upper", [False, True])
def test_the_gradient_of_cholesky_among_symmetric_matrices(upper):
    def factor(x):
        return [api.cholesky(api.matmul(x, x, True), upper)]

    check_gradients(factor, [normal(2, 3, 3) + 3 * np.eye(3)])


def test_matrices_without_an_answer_are_refused():
    with pytest.raises(OpError, match="singular"):
        run("solve", np.ones((2, 2)), np.ones(2))
    with pytest.raises(OpError, match="not positive definite"):
        run("cholesky", -np.eye(2))

"""The examples of custom gradients, compiled, against eager mode and against the mathematics."""

import runpy
from pathlib import Path

import numpy as np
import pytest
import scipy.linalg
from support.gradients import assert_compiles_alike, compiled, leaf

import xdsl_pir as paddle


def example(name):
    return runpy.run_path(str(Path(__file__).parents[2] / f"examples/{name}.py"))


@pytest.mark.parametrize("name", ["deep_equilibrium", "adjoint_ode", "maml"])
def test_it_trains_as_in_eager_mode(name):
    def losses(wrap):
        found = train(wrap, steps=4)
        assert found[-1] < found[0]
        return [paddle.to_tensor(found, "float64")]

    train = example(name)["train"]
    assert_compiles_alike(losses, "native", 1e-6)


def test_the_implicit_gradient_is_that_of_the_unrolled_iteration():
    layer, x = example("deep_equilibrium")["Equilibrium"](2, 3).to(dtype="float64"), leaf([[1, 2]])
    z = paddle.zeros([1, 3], "float64")
    for _ in range(80):
        z = layer.cell(z, x)
    found = paddle.grad(compiled(layer.forward)(x).sum(), [x, *layer.parameters()])
    for got, want in zip(found, paddle.grad(z.sum(), [x, *layer.parameters()])):
        np.testing.assert_allclose(got.numpy(), want.numpy(), atol=1e-8)


def test_the_adjoint_gives_the_gradient_of_the_matrix_exponential():
    odeint, start = example("adjoint_ode")["odeint"], leaf([[1.0, -2.0]])
    field = paddle.nn.Linear(2, 2, bias_attr=False).to(dtype="float64")
    compiled(lambda start: odeint(field, start, 1.0))(start).sum().backward()
    direction = start.numpy().T @ np.ones((1, 2))
    _, by_weight = scipy.linalg.expm_frechet(field.weight.numpy().T, direction)
    np.testing.assert_allclose(field.weight.grad.numpy(), by_weight, atol=5e-3)

"""The random ops: their distributions, and that a key decides the draw."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from op_harness import run

KEY, OTHER_KEY = np.array(7), np.array(-8)
MANY = (40_000,)


def test_advancing_gives_the_first_output_of_splitmix64():
    assert run("random_advance", np.array(0)).view("uint64") == 0xE220A8397B1DCDAF


@pytest.mark.parametrize("name", ["uniform", "gaussian", "truncated_gaussian_random"])
def test_the_key_decides_unless_there_is_a_seed(name):
    def draw(key, seed):
        return run(name, key, shape=(8,), seed=seed).tolist()

    assert draw(KEY, 0) == draw(KEY, 0) != draw(OTHER_KEY, 0)
    assert draw(KEY, 1) == draw(OTHER_KEY, 1) != draw(KEY, 2)


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float32", "float64"])
def test_uniform_excludes_its_upper_end(dtype):
    drawn = run("uniform", KEY, shape=MANY, dtype=np.dtype(dtype), min=1.0, max=3.0).astype(float)
    assert drawn.min() >= 1
    assert drawn.max() < 3
    assert_allclose([drawn.mean(), drawn.var()], [2, 1 / 3], atol=0.02)


def test_gaussian():
    drawn = run("gaussian", KEY, shape=MANY, mean=3.0, std=2.0)
    assert_allclose([drawn.mean(), drawn.std()], [3, 2], atol=0.03)


@pytest.mark.parametrize(("a", "b"), [(-2, 2), (-0.5, 1), (1, 9), (8, 30), (-9, -8.9), (-20, 0.1)])
def test_truncated_gaussian_even_in_the_tails(a, b):
    drawn = run("truncated_gaussian_random", KEY, shape=MANY, a=float(a), b=float(b))
    points = np.linspace(a, b, 100_001)
    assert a <= drawn.min() < drawn.max() <= b
    assert_allclose(drawn.mean(), np.average(points, weights=np.exp(-(points**2) / 2)), atol=0.015)


def test_discrete_draws():
    drawn = run("randint", KEY, low=-1, high=3, shape=MANY)
    assert_allclose(np.bincount(drawn + 1) / drawn.size, [0.25] * 4, atol=0.01)
    order = run("randperm", KEY, n=20).tolist()
    assert order != sorted(order) == list(range(20))
    flips = run("bernoulli", np.tile([0, 0.3, 1], (*MANY, 1)), KEY)
    assert_allclose(flips.mean(0), [0, 0.3, 1], atol=0.01)


def test_multinomial():
    weights = np.array([1.0, 0, 3])
    drawn = run("multinomial", weights, KEY, num_samples=MANY[0], replacement=True)
    assert_allclose(np.bincount(drawn) / drawn.size, weights / 4, atol=0.01)
    pairs = run("multinomial", np.tile(weights, (*MANY, 1)), KEY, num_samples=2)
    assert (np.sort(pairs) == [0, 2]).all()
    assert math.isclose((pairs[:, 0] == 2).mean(), 0.75, abs_tol=0.01)


@pytest.mark.parametrize(
    ("mode", "in_training", "in_test"),
    [("upscale_in_train", 4, 3), ("downgrade_in_infer", 3, 2.25)],
)
def test_dropout(mode, in_training, in_test):
    x = np.full(MANY, 3.0)
    out, mask = run("dropout", x, None, KEY, p=0.25, mode=mode)
    assert_array_equal(out, mask * in_training)
    assert math.isclose(mask.mean(), 0.75, abs_tol=0.01)
    assert_array_equal(run("dropout", x, p=0.25, mode=mode, is_test=True)[0], in_test)
    assert_array_equal(run("dropout", x, None, KEY, p=1.0, mode=mode)[0], 0)

"""Attention in tiles, against the formula in float64, and found as people write it."""

import os

import numpy as np
import pytest
from native.building import assert_close, compare, traced
from native.test_kernels import Dice

import xdsl_pir as paddle
from xdsl_pir.ops.generated import api as op
from xdsl_pir.passes.native.codegen.machine import Machine

F = paddle.nn.functional
pytestmark = pytest.mark.usefixtures("no_fallback")


def by_formula(q, k, v, y, visible, bias, fill, causal):
    """The result, and the gradients of q, k, v and the scores."""
    q, k, v, y = (x.astype(np.float64) for x in (q, k, v, y))
    scores = np.where(visible, 0.3 * q @ k.mT, fill) + bias
    if causal:
        scores = np.where(np.tri(*scores.shape[-2:]), scores, -np.inf)
    weights = np.exp(scores - scores.max(-1, keepdims=True))
    weights /= weights.sum(-1, keepdims=True)
    slopes = y @ v.mT
    of_scores = weights * (slopes - (weights * slopes).sum(-1, keepdims=True))
    seen = 0.3 * np.where(visible, of_scores, 0)
    return weights @ v, seen @ k, seen.mT @ q, weights.mT @ y, of_scores.mT


def random_mask(dice, batch, queries, keys):
    """Each query sees the first key. Whole tiles may be hidden, also between two that are not."""
    down, across = np.arange(queries)[:, None], np.arange(keys)
    return (across == 0) | dice.pick(
        lambda: dice.normal(*batch, queries, keys) > 0,
        lambda: abs(down - across) < 20,
        lambda: down // 32 % 2 == across // 96 % 2,
        lambda: across < dice.generator.integers(keys + 1, size=(batch[0], 1, 1, 1)),
    )()


@pytest.mark.usefixtures("vector_bits")
@pytest.mark.parametrize("seed", range(int(os.environ.get("KERNELS", 10))))
def test_random_attention(seed, monkeypatch):
    if seed % 4 == 0:
        monkeypatch.setattr(Machine, "vector_bytes", 64)
    dice = Dice(seed)
    batch, causal = dice.pick((1, 1), (2, 1), (3, 3)), dice.pick(True, False)
    queries, keys = dice.pick(8, 37, 130, 400), dice.pick(1, 7, 96, 205, 400)
    features, value_features = dice.sizes(2, (1, 5, 16, 24, 64, 70))
    q, y = (dice.normal(*batch, queries, size) for size in (features, value_features))
    shared = dice.pick(batch, (batch[0], 1))
    k, v = dice.normal(*shared, features, keys), dice.normal(*shared, keys, value_features)
    visible, fill = random_mask(dice, batch, queries, keys), dice.pick(-np.inf, -1e9, -2.0)
    bias = np.where(random_mask(dice, batch, queries, keys), 0, dice.pick(-np.inf, -1e4))
    bias = bias.astype(dice.dtype) + dice.normal(*bias.shape)
    hides, adds = dice.pick(True, False), dice.pick(True, False)

    def both_ways(q, k, v, y, visible, bias):
        operands = q, op.transpose(k, (0, 1, 3, 2)), v
        how = visible if hides else None, bias if adds else None, None, 0.3, fill, causal, 0, True
        results = op.attention(*operands, *how)
        return results[0], *op.attention_adjoint(*operands, y, *results, *how)

    found = compare(*traced(both_ways, q, k, v, y, visible, bias), tolerance=1)
    masks = visible if hides else True, bias if adds else 0
    for got, want in zip(found.values(), by_formula(q, k.mT, v, y, *masks, fill, causal)):
        tolerance = 5e-6 if dice.dtype == np.float32 else 1e-13
        np.testing.assert_allclose(got, want, 0, tolerance * max(abs(want).max(), 4))


def worst_errors(length):
    """Of the native and of the numpy back end, in float32."""
    arrays = Dice(0).normal(4, 1, length, 64)

    def both_ways(q, k, v, y):
        results = op.attention(q, k, v, *(how := (None, None, None, 0.3, 0, True, 0, True)))
        return results[0], *op.attention_adjoint(q, k, v, y, *results, *how)[:3]

    (program, feeds), exact = traced(both_ways, *arrays), by_formula(*arrays, True, 0, 0, True)
    found = (paddle.Interpreter(program, each).run(feeds).values() for each in ("native", "numpy"))
    return [max(abs(x - y).max() / abs(y).max() for x, y in zip(each, exact)) for each in found]


def test_tiles_are_as_accurate_as_the_plain_form():
    tiled, plain = worst_errors(512)
    assert tiled < min(2 * plain, 3e-6)


def test_dropout_draws_what_the_plain_op_does():
    def both_ways(q, k, v, y, key):
        how = None, None, key, 0.5, 0.0, True, 0.3, False
        results = op.attention(q, k, v, *how)
        return *results, *op.attention_adjoint(q, k, v, y, *results, *how)

    compare(*traced(both_ways, *Dice(0).normal(4, 2, 2, 140, 8), np.int64(-7)))


def test_a_query_that_sees_nothing_or_a_nan_gives_nan_and_spoils_no_other():
    q, k, v = Dice(0).normal(3, 40, 4)
    visible, q[5, 0] = np.arange(40)[:, None] != np.full(40, 3), np.nan

    def forward(q, k, v, visible):
        return op.attention(q, k, v, visible, None, None, 1.0, -np.inf, False, 0, True)[0]

    out = compare(*traced(forward, q, k, v, visible))["y0"]
    assert [*np.flatnonzero(np.isnan(out).any(1))] == [3, 5]


def by_sdpa(q, k, v, bias):
    heads = (x.transpose([0, 2, 1, 3]) for x in (q, k, v))
    return F.scaled_dot_product_attention(*heads, bias, 0.25, True)


def by_masked_fill(q, k, v, bias):
    future = paddle.ones([q.shape[2]] * 2, "bool").triu(1)
    scores = (q @ k.transpose([0, 1, 3, 2]) / 3 + bias).masked_fill(future, -np.inf)
    return F.dropout(F.softmax(scores), 0.25) @ v


def by_two_fills(q, k, v, bias):
    scores = paddle.matmul(q, k, transpose_y=True) * bias.mean().exp()
    scores = paddle.where(bias > -1, scores, paddle.full_like(scores, -3)) * 0.5 - bias
    return F.softmax(paddle.where(bias > 1, paddle.to_tensor(-1e9), scores)) @ v


def in_a_chain(q, k, v, bias):
    """The result of one is the scores of the next, and then the mask of a third."""
    scores = paddle.matmul(q, k, transpose_y=True)
    first = F.softmax(paddle.matmul(k, v, transpose_y=True)) @ bias
    return F.softmax(scores + F.softmax(first) @ bias) @ v


@pytest.mark.parametrize(
    ("attend", "backward_is_inside"),
    [
        (by_sdpa, False),
        (by_masked_fill, False),
        (by_masked_fill, True),
        (by_two_fills, False),
        (in_a_chain, False),
        (in_a_chain, True),
    ],
)
def test_compiled_attention_has_the_eager_gradients(attend, backward_is_inside):
    arrays = *Dice(1).normal(3, 2, 2, 20, 4), Dice(3).normal(20, 20)

    def loss_of(*tensors):
        loss = attend(*tensors).square().sum()
        return paddle.grad(loss, tensors) if backward_is_inside else loss

    def gradients_by(function):
        paddle.seed(1)
        found = function(*(tensors := [paddle.to_tensor(a, stop_gradient=False) for a in arrays]))
        return [g.numpy() for g in (found if backward_is_inside else paddle.grad(found, tensors))]

    assert_close(
        gradients_by(compiled := paddle.jit.to_static(loss_of)), gradients_by(loss_of), 1e-5
    )
    names = {each.op.removeprefix("pd_op.") for each in compiled.explain()}
    assert {"attention", "attention_adjoint"} <= names
    assert "matmul" not in names or attend is in_a_chain


def test_one_compilation_serves_all_lengths():
    spec = paddle.static.InputSpec([None, None, 2, 8])

    def attend(x):
        return F.scaled_dot_product_attention(x, x.sin(), x, is_causal=True).square().sum()

    compiled = paddle.jit.to_static(attend, input_spec=[spec])
    for shape in ((2, 300), (1, 3), (3, 50), (2, 700)):
        x = paddle.to_tensor(Dice(0).normal(*shape, 2, 8), stop_gradient=False)
        got, want = (paddle.grad(each(x), x)[0].numpy() for each in (compiled, attend))
        assert_close(got, want, 1e-5)

"""Loops whose tensors grow run in native code, and give what eager mode gives."""

import os

import numpy as np
import pytest

import xdsl_pir as paddle
import xdsl_pir.nn.functional as F
from xdsl_pir.passes.native.fusion import FuseKernels

HEADS, WIDTH = 2, 4
RANDOM = np.random.default_rng(0)
WQ, WK, WV = (paddle.to_tensor(RANDOM.normal(size=(8, 8)).astype("float32") / 2) for _ in range(3))
TABLE = paddle.to_tensor(RANDOM.normal(size=(400, 8)).astype("float32"))


def heads(x):
    return x.reshape([x.shape[0], 1, HEADS, WIDTH]).transpose([0, 2, 1, 3])


def attend(x, keys, values, mask=0.0):
    weights = F.softmax(paddle.matmul(heads(x @ WQ), keys, transpose_y=True) + mask)
    return paddle.tanh((weights @ values).reshape([-1, 8]) + x / 2)


def decoder(x, n):
    keys, values = heads(x @ WK), heads(x @ WV)
    for _ in range(n):
        x = attend(x, keys, values)
        keys = paddle.concat([keys, heads(x @ WK)], 2)
        values = paddle.concat([values, heads(x @ WV)], 2)
    return x, keys


def from_an_empty_cache(x, n):
    keys = values = paddle.zeros([3, HEADS, 0, WIDTH])
    for _ in range(n):
        keys = paddle.concat([keys, heads(x @ WK)], 2)
        values = paddle.concat([values, heads(x @ WV)], 2)
        x = attend(x, keys, values)
    return x, values


def allocated_cache(x, n):
    keys = paddle.zeros([3, HEADS, 400, WIDTH])
    for i in range(n):
        keys[:, :, i : i + 1] = heads(x @ WK)
        x = attend(x, keys[:, :, : i + 1], keys[:, :, : i + 1])
    return (x,)


def sliding_window(x, n):
    keys = heads(x)
    for _ in range(n):
        keys = paddle.concat([keys, heads(x @ WK)], 2)[:, :, -5:]
        x = attend(x, keys, keys)
    return x, keys


def with_positions_and_a_mask(x, n):
    keys, seen = heads(x), paddle.ones([3, 1])
    for _ in range(n):
        length = paddle.shape(keys)[2]
        bias = paddle.arange(length).astype("float32") / 100 + (seen[:, None, None] - 1) * 1e4
        x = attend(x + TABLE[length], keys, keys, bias)
        keys = paddle.concat([keys, heads(x)], 2)
        seen = F.pad(seen, [0, 0, 0, 1], value=1.0)
    return x, seen


def fused_attention(x, n):
    keys = x.reshape([3, 1, HEADS, WIDTH])
    for _ in range(n):
        query = (x @ WQ).reshape([3, 1, HEADS, WIDTH])
        x = paddle.tanh(F.scaled_dot_product_attention(query, keys, keys).reshape([3, 8]) + x / 2)
        keys = paddle.concat([keys, x.reshape([3, 1, HEADS, WIDTH])], 1)
    return (x,)


def tokens_without_a_cache(x, n):
    tokens = x.argmax(1, keepdim=True)
    for _ in range(n):
        states = F.layer_norm(F.embedding(tokens, TABLE), 8)
        mixed = F.softmax(states @ states.transpose([0, 2, 1])) @ states
        logits = (mixed[:, -1] + mixed.mean(1)) @ TABLE.T
        tokens = paddle.concat([tokens, logits.argmin(1, keepdim=True)], 1)
    return (tokens,)


def growing_in_a_branch(x, n):
    kept = x[:1]
    for i in range(n):
        if i % 3 != 1:
            kept = paddle.concat([kept, paddle.sin(kept.max(0, keepdim=True) + kept.mean())])
    return (kept,)


def growing_at_the_front(x, n):
    counts = paddle.to_tensor([7])
    for i in range(n):
        counts = paddle.concat([(1000 // counts).sum(keepdim=True) % 9 + 1 + i % 2, counts])
    return counts, counts.sum()


def one_loop_after_another(x, n):
    _, keys = decoder(x, n)
    for _ in range(n // 2):
        x = attend(x, keys, keys)
        keys = paddle.concat([keys, heads(x)], 2)
    return x, keys


def windows_of_a_signal(x, n):
    for i in range(n):
        x = paddle.tanh(x / 2 + TABLE[i : i + 3])
    return (x,)


def flattened(x, n):
    rows = x
    for _ in range(n):
        rows = paddle.concat([rows, paddle.cos(rows.flatten()[1::2].mean() + x[:1])])
    return (rows,)


def runner_of(function):
    spec = paddle.static.InputSpec([3, 8]), paddle.static.InputSpec([], "int64")
    return paddle.Interpreter(paddle.jit.to_static(function, spec, full_graph=True).program)


def check(runner, function, n):
    x = paddle.to_tensor(np.random.default_rng(n).normal(size=(3, 8)).astype("float32"))
    results = runner.run({"x": x.numpy(), "n": np.array(n)}).values()
    for got, expected in zip(results, function(x, n), strict=True):
        np.testing.assert_allclose(got, expected.numpy(), 2e-3, 2e-4, strict=True)


def on_numpy(runner):
    return {row.op for row in runner.explain() if row.backend != "native"}


CUTS = {"pd_op.strided_slice", "pd_op.shape64", "pd_op.index_select", "pd_op.sum"}
"""Ahead of a loop or after it, a tensor has its true shape."""


@pytest.mark.parametrize(
    "function",
    [
        decoder,
        from_an_empty_cache,
        allocated_cache,
        sliding_window,
        with_positions_and_a_mask,
        fused_attention,
        tokens_without_a_cache,
        growing_in_a_branch,
        growing_at_the_front,
        one_loop_after_another,
        windows_of_a_signal,
        flattened,
    ],
)
def test_the_loop_is_native_and_right(function):
    runner = runner_of(function)
    for n in (5, 0, 1, 63, 64, 65, 4):
        check(runner, function, n)
        assert on_numpy(runner) <= CUTS, runner.explain()


def test_a_list_may_collect_the_steps():
    def function(x, n):
        keys, steps = heads(x), [x]
        for _ in range(n):
            x = attend(x, keys, keys)
            keys = paddle.concat([keys, heads(x)], 2)
            steps.append(x)
        return (paddle.stack(steps),)

    check(runner := runner_of(function), function, 9)
    assert not any("matmul" in op or "concat" in op for op in on_numpy(runner))


def test_a_penalty_on_past_tokens():
    def function(x, n):
        ids = x.argmax(1, keepdim=True)
        for _ in range(n):
            logits = TABLE[ids[:, -1]].abs() + x.abs()
            seen = paddle.take_along_axis(logits, ids, 1)
            logits = paddle.put_along_axis(logits, ids, seen / 3, 1)
            ids = paddle.concat([ids, logits.argmax(1, keepdim=True)], 1)
        return (ids,)

    check(runner := runner_of(function), function, 12)
    assert not any("argmax" in op or "concat" in op for op in on_numpy(runner))


def broadcast_from_one(x, n):
    rows = x[:1]
    for _ in range(n):
        rows = paddle.concat([rows[:1], rows + x[:1]])[: rows.shape[0] + 1]
        x = x + rows[:: rows.shape[0]].sum(0) / 10
    return x, rows


def size_one_that_broadcasts(x, n):
    rows = x[:1]
    for _ in range(n):
        rows = paddle.sin(rows + x)
    return (rows,)


def window_past_the_end(x, n):
    for i in range(n):
        x = x + TABLE[395 + i : 398 + i].sum(0)
    return (x,)


def two_sizes_grow(x, n):
    for _ in range(n):
        x = F.pad(x, [0, 1, 0, 1], value=0.5) * 0.9
    return (x,)


def sorted_cache(x, n):
    row = x[0]
    for _ in range(n):
        row = paddle.concat([row.sort(), row[:1] * 0.5])
    return (row,)


@pytest.mark.parametrize(
    "function",
    [
        broadcast_from_one,
        size_one_that_broadcasts,
        window_past_the_end,
        two_sizes_grow,
        sorted_cache,
    ],
)
def test_what_padding_cannot_follow_is_still_right(function):
    runner = runner_of(function)
    for n in (2, 7, 7):
        check(runner, function, n)


def test_what_lies_past_the_size_does_not_leak():
    def function(x, n):
        rows = x[:1].abs() + 1
        for _ in range(n):
            logs = paddle.log(rows)  # The padding is -inf here, and NaN in the next line.
            rows = paddle.concat([rows, ((logs - logs).T @ logs)[:1] + logs.max() + 1])
        return (rows,)

    check(runner_of(function), function, 6)


def test_an_index_past_the_size_is_refused():
    @paddle.jit.to_static(full_graph=True)
    def function(x, n):
        for i in range(n):
            x = paddle.concat([x, x[2 * i][None]])
        return x

    assert function(paddle.ones([3, 2]), paddle.to_tensor(3)).shape == [6, 2]
    with pytest.raises(paddle.PirError):
        function(paddle.ones([3, 2]), paddle.to_tensor(4))


STEPS = [
    lambda c: c[:, 1:] if c.shape[1] > 1 else c,
    lambda c: c[:, ::2],
    lambda c: c[:, -3:],
    lambda c: c[:, :4],
    lambda c: c[:, ::-1],
    lambda c: c[:, c.shape[1] // 2 :],
    lambda c: c - c.mean(1, keepdim=True),
    lambda c: c * c.min(1, keepdim=True),
    lambda c: 1 / (c.abs() + 1).log().clip(0.5, 2),
    lambda c: F.softmax(c, 1),
    lambda c: F.log_softmax(c, 1),
    lambda c: F.softmax(c @ c.transpose([0, 2, 1])) @ c,
    lambda c: paddle.tril(c @ c.transpose([0, 2, 1])) @ c / c.shape[1],
    lambda c: paddle.concat([c, c * 2], 1),
    lambda c: paddle.concat([c[:, :1], c, c[:, -1:]], 1),
    lambda c: paddle.concat([c[..., 4:], c[..., :4]], 2),
    lambda c: paddle.stack([c, c.exp()], 2).sum(2),
    lambda c: c.reshape([3, -1, 4]).reshape([3, -1]).max(1)[:, None, None] + c,
    lambda c: c.reshape([-1, 8]).reshape([3, -1, 8]),
    lambda c: c.reshape([3, c.shape[1], 2, 4]).flip(2).reshape([0, 0, -1]),
    lambda c: c + paddle.arange(c.shape[1]).astype(c.dtype)[:, None] / 9,
    lambda c: c + paddle.ones_like(c).sum(1, keepdim=True) / 9,
    lambda c: c.cumsum(1),
    lambda c: c.roll(1, 1),
    lambda c: c.tile([1, 2, 1]),
    lambda c: c + c.argmax(1, keepdim=True).astype(c.dtype) / 9,
    lambda c: paddle.where((c > 0).all(1, keepdim=True), c, -c),
    lambda c: c + c.logsumexp(1, keepdim=True) + c.var(1, unbiased=False, keepdim=True),
    lambda c: F.pad(c, [0, 0, 2, 1, 0, 0], value=0.25),
    lambda c: c[:, -1:].expand([3, c.shape[1], 8]) * c,
]


@pytest.mark.parametrize("seed", range(int(os.environ.get("CHAINS", "15"))))
def test_random_ops_on_a_cache(seed):
    pick = np.random.default_rng(seed).integers(len(STEPS))
    steps = [STEPS[2 * seed % len(STEPS)], STEPS[(2 * seed + 1) % len(STEPS)], STEPS[pick]]

    def function(x, n):
        x = x.astype("float64")  # Some of these recurrences magnify rounding errors.
        cache = x[:, None]
        for _ in range(n):
            seen = cache
            for step in steps:
                seen = step(seen)
            cache = paddle.concat([cache, paddle.sin(seen.mean(1) + seen[:, -1] + x)[:, None]], 1)
        return (cache,)

    runner = runner_of(function)
    for n in (1, 7):
        check(runner, function, n)


def continued(prompt, n):
    keys = prompt.reshape([prompt.shape[0], -1, HEADS, WIDTH]).transpose([0, 2, 1, 3])
    x = prompt[:, -1]
    for _ in range(n):
        x = attend(x, keys, keys)
        keys = paddle.concat([keys, heads(x @ WK)], 2)
    return x, keys


def test_one_compilation_serves_all_prompts_and_batches(monkeypatch):
    compilations, fuse = [], FuseKernels.apply
    monkeypatch.setattr(FuseKernels, "apply", lambda *args: compilations.append(fuse(*args)))
    specs = [paddle.static.InputSpec([None, None, 8]), paddle.static.InputSpec([], "int64")]
    compiled = paddle.jit.to_static(continued, specs, full_graph=True)
    # The fourth run outgrows the first capacity, and the later ones use the second.
    runs = [(2, 5, 3), (1, 1, 9), (3, 20, 0), (2, 7, 70), (1, 30, 60), (4, 2, 100)]
    for (batch, length, trips), expected in zip(runs, [1, 1, 1, 2, 2, 2]):
        prompt = paddle.to_tensor(RANDOM.normal(size=(batch, length, 8)).astype("float32"))
        for got, wanted in zip(compiled(prompt, paddle.to_tensor(trips)), continued(prompt, trips)):
            np.testing.assert_allclose(got.numpy(), wanted.numpy(), atol=1e-3)
        assert len(compilations) == expected
    assert "pir.while" not in {each.op for each in compiled.explain() if each.backend == "numpy"}

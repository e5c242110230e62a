"""Random Python with branches, loops, jumps and PyLayers gives the same eagerly and compiled."""

import os
import random
import runpy

import numpy as np
import pytest

import xdsl_pir as paddle

HEAD = """
import xdsl_pir as paddle

class Damp(paddle.autograd.PyLayer):
    @staticmethod
    def forward(ctx, x, factor):
        ctx.factor = factor
        y = paddle.sin(x) if x.sum() > 0 else paddle.tanh(x)
        ctx.save_for_backward({"x": x}, y)
        return y, None

    @staticmethod
    def backward(ctx, dy):
        named, y = ctx.saved_tensor()
        if y.max() > 0.5:
            return dy * y * ctx.factor
        return dy * named["x"]

class Fork(paddle.autograd.PyLayer):
    @staticmethod
    def forward(ctx, a, b):
        ctx.save_for_backward(b)
        return paddle.cos(a * b), paddle.sin(a)

    @staticmethod
    def backward(ctx, first, second):
        return first * ctx.saved_tensor()[0] + 2 * second, None

def helper(v, w):
    if v[0] > w[0]:
        return paddle.sin(v - w)
    return paddle.cos(w)

def f(a, b, n):
    c, k = a * b, 0
"""


class Writer:
    def __init__(self, seed):
        self.random, self.count = random.Random(seed), 0

    def fill(self, *templates):
        text = self.random.choice(templates)
        while "$" in text:
            text = text.replace("$", self.random.choice("abc"), 1)
        return text

    def condition(self):
        atom = ("$.sum() > 0.3", "$[1] < $[2]", "k % 2 == 0", "n > 1", "-0.5 < $[0] < 0.5", "k < 3")
        return self.fill("{}", "{}", "not {}", "{} and {}", "{} or {}").format(
            self.fill(*atom), self.fill(*atom)
        )

    def block(self, depth, in_loop=False):
        lines = [line for _ in range(2) for line in self.statement(depth, in_loop)]
        return [f"    {line}" for line in lines]

    def statement(self, depth, in_loop):
        self.count += 1
        kind = self.random.randrange(7) if depth else 0
        if kind < 2:
            return [
                self.fill(
                    "$ = paddle.tanh($ * $ + 0.1 * k)",
                    "$, _ = Damp.apply($, factor=0.5)",
                    "$, $ = Fork.apply(b=$, a=$)",
                    "$ = helper($, $)",
                    f"$ = paddle.sin($) if {self.condition()} else $ / 2",
                    "$ = $ * 1; k += 1",
                    "t = $.clone(); t[1] = $[0] * 0.5; $ = t.clone()",
                )
            ]
        if kind == 2:
            jumps = ["return $ * 2, k", *(["break", "continue"] * 2 if in_loop else [])]
            return [f"if {self.condition()}:", f"    {self.fill(*jumps)}"]
        if kind in (3, 4):
            rest = ["else:", *self.block(depth - 1, in_loop)] if kind == 4 else []
            return [f"if {self.condition()}:", *self.block(depth - 1, in_loop), *rest]
        i = f"i{self.count}"
        if kind == 5:
            head = [
                f"for {i} in range({self.fill('n', '2', '1, n + 1', 'n, 0, -1')}):",
                f"    k += {i}",
            ]
        else:
            head = [f"{i} = 0", f"while {i} < 3 and ({self.condition()}):", f"    {i} += 1"]
        rest = ["else:", "    k += 1"] if self.random.random() < 0.2 else []
        return [*head, *self.block(depth - 1, True), *rest]


def outcome(function, arrays, n):
    a, b = (paddle.to_tensor(array, stop_gradient=False) for array in arrays)
    y, k = function(a, b, paddle.to_tensor(n))
    loss = (y * y).sum()
    found = [] if loss.stop_gradient else paddle.grad(loss, [a, b], allow_unused=True)
    gradients = [np.zeros(3) if g is None else g.numpy() for g in found or [None, None]]
    return np.concatenate([y.numpy(), [k], *gradients])


@pytest.mark.parametrize("seed", range(int(os.environ.get("FUNCTIONS", 20))))
def test_compiled_equals_eager(tmp_path, seed):
    writer = Writer(seed)
    lines = [*writer.block(3), *writer.block(2), "    return a + b * c, k"]
    (path := tmp_path / "case.py").write_text(HEAD + "\n".join(lines))
    function = runpy.run_path(str(path), run_name="case")["f"]
    backend = "native" if seed % 4 == 0 else "numpy"
    compiled = paddle.jit.to_static(function, full_graph=True, backend=backend)
    for n in (0, 1, 3, 2):
        arrays = np.random.default_rng([seed, n]).uniform(-1, 1, (2, 3))
        np.testing.assert_allclose(
            outcome(compiled, arrays, n), outcome(function, arrays, n), 1e-8, 1e-10
        )

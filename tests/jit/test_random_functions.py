"""Random Python gives the same eagerly and compiled: values, gradients, numbers and side effects.

Each test tries the same few functions on every run. `FUNCTIONS=1000` makes it try so many new ones.
"""

import runpy
import tempfile
import warnings
from pathlib import Path

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from support.scenarios import attempt
from support.searching import search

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

CONDITIONS = ("$.sum() > 0.3", "$[1] < $[2]", "k % 2 == 0", "n > 1", "-0.5 < $[0] < 0.5", "k < 3")
ASSIGNMENTS = (
    "$ = paddle.tanh($ * $ + 0.1 * k)",
    "$, _ = Damp.apply($, factor=0.5)",
    "$, $ = Fork.apply(b=$, a=$)",
    "$ = helper($, $)",
    "$ = paddle.sin($) if ? else $ / 2",
    "$ = $ * 1; k += 1",
    "t = $.clone(); t[1] = $[0] * 0.5; $ = t.clone()",
    # The path that is not taken has no finite derivative.
    "t = $ / n; $ = t if n > 0 else $",
    "t = $.sum(); $ = $ * (t.sqrt() if t > 0 else t)",
)


class Writer:
    """In a template, `$` is a tensor variable and `?` a condition. Earlier choices are simpler."""

    def __init__(self, draw):
        self.draw, self.loops = draw, 0

    def pick(self, *options):
        return self.draw(st.sampled_from(options))

    def fill(self, *templates):
        text = self.pick(*templates)
        while "?" in text:
            form = self.pick("{}", "{}", "not {}", "{} and {}", "{} or {}")
            text = text.replace("?", form.format(self.pick(*CONDITIONS), self.pick(*CONDITIONS)), 1)
        while "$" in text:
            text = text.replace("$", self.pick(*"abc"), 1)
        return text

    def block(self, depth, in_loop=False):
        lines = [line for _ in range(2) for line in self.statement(depth, in_loop)]
        return [f"    {line}" for line in lines]

    def statement(self, depth, in_loop):
        kind = self.pick("assign", "jump", "if", "else", "for", "while") if depth else "assign"
        if kind == "assign":
            return [self.fill(*ASSIGNMENTS)]
        if kind == "jump":
            jump = self.fill("return $ * 2, k", *["break", "continue"] * 2 * in_loop)
            return [self.fill("if ?:"), f"    {jump}"]
        if kind in ("if", "else"):
            rest = ["else:", *self.block(depth - 1, in_loop)] if kind == "else" else []
            return [self.fill("if ?:"), *self.block(depth - 1, in_loop), *rest]
        self.loops += 1
        i = f"i{self.loops}"
        if kind == "for":
            bounds = self.pick("2", "n", "1, n + 1", "n, 0, -1")
            head = [f"for {i} in range({bounds}):", f"    k += {i}"]
        else:
            head = [f"{i} = 0", self.fill(f"while {i} < 3 and (?):"), f"    {i} += 1"]
        return [*head, *self.block(depth - 1, True), *self.pick([], [], ["else:", "    k += 1"])]


@st.composite
def control_flow(draw):
    writer = Writer(draw)
    return "\n".join([*writer.block(3), *writer.block(2), "    return a + b * c, k"])


SOURCES = tempfile.TemporaryDirectory()
"""A source must be in a file for as long as its functions are compiled."""


def loaded(source):
    (path := Path(tempfile.mkdtemp(dir=SOURCES.name), "case.py")).write_text(source)
    return runpy.run_path(str(path), run_name="case")


def outcome(function, arrays, n):
    a, b = (paddle.to_tensor(array, stop_gradient=False) for array in arrays)
    y, k = function(a, b, paddle.to_tensor(n))
    loss = (y * y).sum()
    found = [] if loss.stop_gradient else paddle.grad(loss, [a, b], allow_unused=True)
    gradients = [np.zeros(3) if g is None else g.numpy() for g in found or [None, None]]
    return np.concatenate([y.numpy(), [k], *gradients])


@search("FUNCTIONS", 12)
@given(control_flow(), st.sampled_from(["numpy", "numpy", "native"]), st.integers(0, 2**16))
def test_control_flow_and_pylayers(body, backend, seed):
    module = loaded(HEAD + body)
    compiled = paddle.jit.to_static(function := module["f"], full_graph=True, backend=backend)
    for n in (0, 1, 3, 2):
        arrays = np.random.default_rng([seed, n]).uniform(-1, 1, (2, 3))
        np.testing.assert_allclose(
            outcome(compiled, arrays, n), outcome(function, arrays, n), 1e-8, 1e-10
        )


def _combined(parts):
    operators = st.sampled_from(["+", "-", "*", "//", "%", "/", "<", "==", "&", "min", "max"])
    pairs = st.tuples(parts, operators, parts).map(
        lambda t: f"{t[1]}({t[0]}, {t[2]})" if t[1].isalpha() else f"({' '.join(t)})"
    )
    forms = ("-{}", "abs({})", "int({})", "round({})", "({} in (1, 2))", "({} in {{0, 4}})")
    forms += ("({} is True)", "len(str({}))", "({} ** (n % 70 - 3))", "({} << n)", "({} ** -1)")
    return pairs | st.tuples(st.sampled_from(forms), parts).map(lambda t: f"({t[0].format(t[1])})")


arithmetic = st.recursive(
    st.sampled_from(["n", "(n - 2)", "3", "(-2)", "0.5", "(2**40)", "(n > 1)"]),
    _combined,
    max_leaves=6,
)


@search("FUNCTIONS", 100)
@given(arithmetic)
def test_numbers_are_pythons_or_the_function_runs_eagerly(expression):
    with warnings.catch_warnings(action="ignore"):
        module = loaded(f"def f(x):\n    n = len(x)\n    return {expression}")
        spec = [paddle.static.InputSpec([None])]
        compiled = paddle.jit.to_static(module["f"], spec, backend="numpy")
        for size in (0, 1, 2, 5, 66):
            found, expected = (attempt(f, paddle.ones([size])) for f in (compiled, module["f"]))
            # A choice between numbers of two types has the wider one.
            assert type(found) is type(expected) or "min" in expression or "max" in expression
            assert found == expected or abs(found - expected) <= 1e-12 * abs(expected)


STATE = """
import collections, threading, types
import numpy as np
import xdsl_pir as paddle

class Slots:
    __slots__ = ("v",)

class Shared:
    v = 1.0

plain, local, slots, shared = types.SimpleNamespace(v=1.0), threading.local(), Slots(), Shared()
layer, table, items, array = paddle.nn.Layer(), {"v": 1.0}, [1.0], np.ones(1)
local.v = slots.v = layer.v = v = 1.0
chain, name, tensor = collections.ChainMap({}, {"v": 1.0}), "v", paddle.ones([], "float64")

def outside(statement):
    exec(statement, globals())

def f(x):
    global v
"""
PLACES = [
    "plain.v",
    "local.v",
    "slots.v",
    "shared.v",
    "Shared.v",
    "layer.v",
    "v",
    "items[0]",
    "array[0]",
    "tensor[...]",
]
PLACES += ["table['v']", "chain[name]", "vars(plain)[name]", "globals()[name]"]
READS = [*PLACES, "getattr(shared, name)", "getattr(plain, 'late', 0.0)", "len(table)"]
WRITES = [*PLACES, "plain.late", "table['late']"]


@st.composite
def stateful(draw):
    read, write = st.sampled_from(READS), st.sampled_from(WRITES)
    lines = []
    for _ in range(draw(st.integers(1, 4))):
        form = draw(st.sampled_from(["x = x + {r}", "{w} = {r} + 1", "if x > 2: {w} = 0.5"]))
        lines.append("    " + form.format(r=draw(read), w=draw(write)))
    between = st.tuples(write, st.sampled_from([1.0, 2.0])).map(lambda t: f"{t[0]} = {t[1]}")
    return "\n".join([*lines, "    return x"]), draw(
        st.lists(between | st.just("pass"), max_size=6)
    )


@search("FUNCTIONS", 60)
@given(stateful())
def test_state_is_guarded_repeated_or_refused(case):
    body, changes = case

    def history(wrap):
        module = loaded(STATE + body)
        function, found = wrap(module["f"]), []
        for step, change in enumerate(["pass", *changes]):
            module["outside"](change)
            found.append(float(function(paddle.full([], step % 4, "float64"))))
            found += [float(eval(read, module["f"].__globals__)) for read in READS]
        return found

    with warnings.catch_warnings(action="ignore"):
        assert history(lambda f: paddle.jit.to_static(f, backend="numpy")) == history(lambda f: f)

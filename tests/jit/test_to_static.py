import copy
import dataclasses
import functools
import math
import random
import types
import warnings

import numpy as np
import pytest
from support import parse

import xdsl_pir as paddle
from xdsl_pir import nn
from xdsl_pir.autograd import PyLayer
from xdsl_pir.jit import CaptureError
from xdsl_pir.static import InputSpec

compiled = functools.partial(paddle.jit.to_static, full_graph=True, backend="numpy")
SCALE = 2.0


def leaf(values=(1.0, -2.0, 3.0)):
    return paddle.to_tensor(values, "float64", stop_gradient=False)


def close(got, want):
    np.testing.assert_allclose(np.asarray(got, float), np.asarray(want, float), 1e-5, 1e-7)


def agree(function, *cases, **options):
    """Values and gradients, for each input."""
    static = compiled(function, **options)
    for values in cases or [(1.0, -2.0, 3.0), (-4.0, 0.5, 0.25)]:
        found = []
        for call in (function, static):
            y = call(x := leaf(values))
            (y * y).sum().backward()
            found.append((y.dtype, y.numpy(), x.grad.numpy()))
        assert found[0][0] == found[1][0] and found[0][1].shape == found[1][1].shape
        close(found[1][1], found[0][1]), close(found[1][2], found[0][2])
    return static


class Triple(PyLayer):
    @staticmethod
    def forward(ctx, x):
        ctx.save_for_backward(x)
        return x * x

    @staticmethod
    def backward(ctx, dy):
        return 3 * dy * ctx.saved_tensor()[0] ** 2


def test_the_program_prints_as_ir_with_the_users_lines():
    static = agree(lambda x: Triple.apply(x) + 1)
    text = str(static.program)
    assert "} backward {" in text and "pir.tuple_pop" in text
    close(
        paddle.Interpreter(parse(text), "numpy").run({"x": [1.0, 2, 3]})["fetch_name_0"], [2, 5, 10]
    )
    with pytest.raises(paddle.PirError, match=r"test_to_static.py:\d+: pd_op."):
        compiled(lambda x, i: x[i])(leaf(), paddle.to_tensor([7]))


def test_python_state_that_changes_is_noticed():
    global SCALE

    class Net(nn.Layer):
        power = 1

        def __init__(self):
            super().__init__()
            self.options, self.table, self.steps = {"shift": [0.0]}, np.zeros(3), 0
            self.offset = paddle.zeros([3], "float64")

        def forward(self, x):
            y = x**self.power * SCALE * factor + self.options["shift"][0] + self.offset
            return y + paddle.to_tensor(self.table) + self.training

    factor, net = 1.0, Net()
    static = compiled(net.forward)
    try:
        for step in range(9):
            factor, SCALE = 1.0 + (step > 1), 2.0 + (step > 2)
            Net.power, net.options["shift"][0], net.table[0] = 1 + (step > 3), step > 4, step > 5
            net.training, net.steps = step < 8, step
            net.offset = paddle.full([3], step, "float64")
            close(static(leaf()).numpy(), net.forward(leaf()).numpy())
    finally:
        SCALE = 2.0
    assert static._recorded == 7  # Neither an unread counter nor a new tensor costs a program.


def test_statistics_buffers_and_dropout_follow_eager_mode():
    class Net(nn.Layer):
        def __init__(self):
            super().__init__()
            self.body = nn.Sequential(nn.Linear(3, 4), nn.BatchNorm1D(4), nn.Dropout(0.5))
            self.register_buffer("seen", paddle.zeros([4]))
            self.calls = 0

        def forward(self, x):
            y = self.body(x)
            self.seen = 0.9 * self.seen + y.mean(0).detach()
            self.calls += 1
            return y + self.seen

    eager, results = Net(), []
    for net in (copy.deepcopy(compiled(copy.deepcopy(eager))), eager):
        paddle.seed(3)
        optimizer = paddle.optimizer.SGD(0.1, net.parameters())
        for step in range(4):
            net.train() if step < 3 else net.eval()
            (net(paddle.randn([5, 3])) ** 2).mean().backward()
            optimizer.step(), optimizer.clear_grad()
        results.append([net.calls, *(tensor.numpy() for tensor in net.state_dict().values())])
    for got, want in zip(*results, strict=True):
        np.testing.assert_allclose(got, want, 1e-4, 1e-5)


def test_one_program_serves_every_size_of_a_dynamic_dimension():
    def f(x):
        total, n = 0, len(x)
        for index, item in enumerate(x):
            total = total + item * index / max(n - 1, 1)
        return (total + x.reshape([n, 1]) / n + paddle.arange(n, dtype="float64")).astype(
            "float32"
        ) * n

    spec = [InputSpec([None], "float64")]
    assert agree(f, [1.0], [1.0, 2.0, 5.0], [3.0, 1.0], input_spec=spec)._recorded == 1
    with pytest.raises(ValueError, match="InputSpec says"):
        compiled(f, input_spec=spec)(leaf([[1.0]]))


def test_control_flow_over_attributes_items_and_tensors_in_place():
    @dataclasses.dataclass
    class State:
        h: object

    def f(x):
        state, named, rows = State(x), {"sum": x * 0}, paddle.zeros([4, 3], "float64")
        for i in range((x.abs().sum() % 3).astype("int64") + 1):
            state.h = paddle.sin(state.h)
            rows[i] = state.h
            if state.h[0] > 0:
                named["sum"] += state.h
            last = state.h
        return rows + named["sum"] + last

    agree(f)


def test_jumps_methods_and_helpers():
    class Base:
        def step(self, x):
            return x / 2 if x.max() > 1 else x * 0.9

    class Child(Base):
        __limit = 0.3

        def __call__(self, x):
            while True:
                try:
                    x = super().step(x)
                finally:
                    x = x * 1.0
                if x.abs().max() < self.__limit:
                    return x

    def long_loop(x):
        for i in range(1000):
            x = x * 0.9 + 0.001 * i
            if x.abs().max() < 1:
                break
        return x

    agree(Child())
    assert len(str(agree(long_loop).program)) < 30_000


def test_a_function_without_source_is_traced():
    agree(eval("lambda x: (x * x).exp() / 1e5"))
    with pytest.raises(CaptureError, match="cannot be compiled"):
        compiled(eval("lambda x: x if x.sum() > 0 else -x"))(leaf())


def test_inputs_change_in_place_and_come_back_as_they_are():
    def f(counter, x):
        counter.add_(x.detach())
        return {"same": x, "view": x.reshape([3]), "plain": 3}

    counter, x = paddle.zeros([3], "float64"), leaf()
    for _ in range(2):
        result = compiled(f)(counter, x)
    close(counter, 2 * x.numpy())
    assert result["same"] is x and result["plain"] == 3


def test_backwards_come_late_twice_and_of_any_order():
    static, x = compiled(lambda x: Triple.apply(x).sum()), leaf()
    first, second = static(x), static(x * 2)
    close(paddle.grad(second, x)[0], 24 * x.numpy() ** 2)
    (slope,) = paddle.grad(first, x, create_graph=True)
    (curve,) = paddle.grad(slope.sum(), x, create_graph=True)
    close(curve.numpy(), 6 * x.numpy()), close(paddle.grad(curve.sum(), x)[0], [6, 6, 6])
    stale = static(h := x * 1)
    h.scale_(2.0)
    with pytest.raises(RuntimeError, match="changed in place"):
        stale.backward()


def test_an_unused_output_gives_no_gradient_and_arrives_as_none():
    class Fork(PyLayer):
        @staticmethod
        def forward(ctx, x):
            ctx.set_materialize_grads(False)
            return x * 2, x * 3

        @staticmethod
        def backward(ctx, a, b):
            return 10 * a if b is None else a + b

    static = compiled(lambda x, w: (*Fork.apply(x), w * 2))
    for used, expected in (([0], 10), ([0], 10), ([0, 1], 2)):
        outputs = static(x := leaf(), w := leaf())
        sum(outputs[index].sum() for index in used).backward()
        assert w.grad is None and (x.grad.numpy() == expected).all()
    with pytest.raises(paddle.PirError, match="gradient of an unused result"):
        static(leaf(), leaf())[1].sum().backward()


def test_layers_capture_nest_and_run_in_a_backward():
    weight = leaf([2.0, 3.0, 4.0])

    class Outer(PyLayer):
        @staticmethod
        def forward(ctx, parts, times=1):
            ctx.times = times
            return Triple.apply(parts[0]) * weight + parts[1]

        @staticmethod
        def backward(ctx, dy):
            return ([Triple.apply(dy) * weight * ctx.times, None],)

    agree(
        lambda x: Outer.apply([x, x], times=x.shape[0]), input_spec=[InputSpec([None], "float64")]
    )
    assert weight.grad is None


class KeepsTensor(PyLayer):
    @staticmethod
    def forward(ctx, x):
        ctx.x = x
        return x * 1

    @staticmethod
    def backward(ctx, dy):
        return dy * ctx.x


def test_a_tensor_on_ctx_shows_the_way():
    with pytest.raises(AttributeError, match=r"ctx.save_for_backward\(x\)"):
        compiled(KeepsTensor.apply)(leaf())


def test_raise_and_assert_happen_when_the_data_says_so():
    @paddle.no_grad()
    def sign(x):
        return 1 if x.sum() > 0 else -1

    def f(x):
        assert len(x) < 5, "too long"
        while x.min() < 0:
            if x.min() < -100:
                raise KeyError("too small")
            x = x + (x.min() > -100) / math.sqrt(len(x))
        return x * sign(x)

    static = agree(f, input_spec=[InputSpec([None], "float64")])
    with pytest.raises(KeyError, match="too small"):
        static(leaf([1.0, -200.0]))
    with pytest.raises(AssertionError, match="too long"):
        static(leaf([1.0] * 5))


def stacks_rows(x):
    rows = []
    while x.abs().sum() > 1:
        rows.append(x := x.sin() / 2)
    return paddle.stack(rows, 1)


def grows_in_nested_flow(x):
    parts = [x]
    for i in range((x > 0).sum() + 1):
        for value in x:
            if value * i < 2:
                parts += [parts[-1][:1] * value]
    total = x.sum() * len(parts)
    for part in parts:
        total = total + part.sin().sum()
    return paddle.concat(parts) * total if parts else x


def grows_an_attribute_until_a_break(x):
    state = types.SimpleNamespace(rows=[])
    for _ in range(4):
        with paddle.no_grad():
            state.rows.append(x * 2)
        state.rows.append(x := x * x)
        if x.sum() > 100:
            break
    return paddle.stack(state.rows)


@pytest.mark.parametrize("backend", ["numpy", "native"])
@pytest.mark.parametrize(
    "function", [stacks_rows, grows_in_nested_flow, grows_an_attribute_until_a_break]
)
def test_lists_grow_under_conditions_on_tensors(function, backend, tmp_path):
    static = agree(function, backend=backend)
    paddle.jit.save(static, tmp_path / "f")
    for file in ("f.json", "f.mlir"):
        runner = paddle.Interpreter(paddle.load_program(tmp_path / file), backend)
        close(runner.run({"x": leaf().numpy()})["fetch_name_0"], function(leaf()))


def test_sequences_of_a_dynamic_length():
    def function(x):
        half, odd = divmod(len(x), 2)
        total = x.sum() * round(half * 1.3) * np.prod(x.shape) / math.pow(len(x), 2)
        for i, (a, b, k) in enumerate(zip(reversed(x), x[odd:], range(1, 4)), 2):
            total = total * 0.5 + a * b.sin() * i + k
        for i in reversed(range(len(x), 0, -2)):
            total = total * 0.5 + i
        return paddle.stack([x[i] * total * sign for i in range(len(x)) for sign in (1, -1)])

    cases = (np.linspace(1, 2, size) for size in (1, 2, 5))
    agree(function, *cases, input_spec=[InputSpec([None], "float64")])


def test_ranges_of_python_numbers_have_static_sizes():
    agree(lambda x: sum(x * i for i in paddle.arange(0, 1, 0.3, "float64")))
    agree(lambda x: sum(x * i for i in paddle.linspace(0, 1, 3, "float64")))


def test_shapes_with_dynamic_sizes_compare_as_lists():
    def function(x):
        if x.shape == x[:2].shape or x.shape[0] in (4, 5):
            x = x * 2
        return x + 1 if tuple(x.shape) != (3,) and 1 not in x.shape else x

    cases = ([1.0] * size for size in range(1, 7))
    agree(function, *cases, input_spec=[InputSpec([None], "float64")])


LOG = []


def uses_item(x):
    return x * x.sum().item()


def reverses_a_grown_list(x):
    rows = []
    while x.abs().sum() > 1:
        rows.append(x := x / 2)
    return paddle.stack(rows[::-1])


def grows_a_list_with_two_names(x):
    rows = same = []
    while x.abs().sum() > 1:
        rows.append(x := x / 2)
    return x * len(same)


def changes_what_it_appended(x):
    rows, y = [], x.detach() * 1
    while y.abs().sum() > 1:
        rows.append(y.scale_(0.5))
    return paddle.stack(rows)


def draws_in_python(x):
    return x * (random.random() > -1)


def logs(x):
    LOG.append(1)
    return x * 1


def is_none_on_one_path(x):
    y = None
    if x.sum() > 0:
        y = x * 2
    return x * 1 if y is None else y


def changes_a_view(x):
    y = x.detach() * 1
    y[:2].add_(y[1:].clone())
    return y * x


def swallows_the_refusal(x):
    try:
        return x * float(x[0])
    except Exception:
        return x


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (uses_item, r"x.item\(\) cannot be compiled"),
        (reverses_a_grown_list, "this use of a list"),
        (grows_a_list_with_two_names, "this use of a list"),
        (changes_what_it_appended, "through a view or another name"),
        (draws_in_python, "Python's random numbers"),
        (logs, "adding to or removing from a list"),
        (is_none_on_one_path, "'y' that is a tensor of float64.3. on one path and None"),
        (changes_a_view, "through a view"),
        (swallows_the_refusal, "cannot be compiled"),
    ],
)
def test_what_would_differ_is_refused_or_runs_eagerly(function, message):
    with pytest.raises(CaptureError, match=rf"test_to_static.py:\d+: .*{message}"):
        compiled(function)(leaf())
    LOG.clear()
    with warnings.catch_warnings(record=True, action="always") as caught:
        lenient = paddle.jit.to_static(function)
        results = [lenient(leaf()).numpy() for _ in range(2)]
    assert len(caught) == 1 and "test_to_static.py" in str(caught[0].message)
    assert len(LOG) == 2 * (function is logs)
    close(results[1], function(leaf()).numpy())

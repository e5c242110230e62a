"""Python code that a compiled program calls back: PyLayers on numpy, `py_func`, and prints."""

import numpy as np
import pytest
import scipy.sparse
import scipy.sparse.linalg
import scipy.special
from support.gradients import assert_compiles_alike, compiled, leaf

import xdsl_pir as paddle
from xdsl_pir import static
from xdsl_pir.autograd import PyLayer
from xdsl_pir.jit import CaptureError

HOST_CALL = "the host call of Solve.forward"


class Bessel(PyLayer):
    """Only the forward needs the host, so it has higher orders."""

    @staticmethod
    def forward(ctx, x, order=0):
        ctx.save_for_backward(x)
        ctx.order = order
        return paddle.to_tensor(scipy.special.jv(order, x.numpy()))

    @staticmethod
    def backward(ctx, dy):
        (x,) = ctx.saved_tensor()
        if ctx.order == 0:
            return -dy * Bessel.apply(x, 1)
        return dy * (Bessel.apply(x, 0) - Bessel.apply(x, 1) / x)


class Solve(PyLayer):
    """It keeps an object that is no tensor, and that cannot even be pickled."""

    @staticmethod
    def forward(ctx, x):
        matrix = np.diag(2 + x.numpy() ** 2) + np.eye(len(x), k=1)
        ctx.factors, ctx.x = scipy.sparse.linalg.splu(scipy.sparse.csc_array(matrix)), x.numpy()
        ctx.y = ctx.factors.solve(np.ones(len(x)))
        return paddle.to_tensor(ctx.y)

    @staticmethod
    def backward(ctx, dy):
        return paddle.to_tensor(-ctx.factors.solve(dy.numpy(), "T") * ctx.y * 2 * ctx.x)


class Scaled(PyLayer):
    """Its backward is all tensor ops, but reads a number that differs with the data."""

    @staticmethod
    def forward(ctx, x):
        ctx.size = x.abs().max().item()
        return x / ctx.size

    @staticmethod
    def backward(ctx, dy):
        return dy / ctx.size


class Sine(PyLayer):
    """Only the backward needs the host."""

    @staticmethod
    def forward(ctx, x):
        ctx.save_for_backward(x)
        ctx.set_materialize_grads(False)
        return x.sin(), x.cos()

    @staticmethod
    def backward(ctx, dy, unused):
        assert dy is None or dy.shape == ctx.saved_tensor()[0].shape
        return None if dy is None else dy * paddle.to_tensor(np.cos(ctx.saved_tensor()[0].numpy()))


LAYERS = {
    "bessel": Bessel.apply,
    "solve": Solve.apply,
    "scaled": Scaled.apply,
    "sine": lambda x: Sine.apply(x)[0],
    "py_func": lambda x: static.py_func(
        np.tanh, x, paddle.zeros_like(x), lambda y, dy: dy * (1 - np.square(y)), x
    ),
}


@pytest.mark.parametrize("size", [3, None], ids=["fixed", "open"])
@pytest.mark.parametrize("name", LAYERS)
def test_in_loops_and_branches(name, size):
    layer = LAYERS[name]

    def function(x, n):
        y = layer(x * 2)
        for i in range(n):
            y = layer(y + x) if i != 1 else y * x
        return y

    def results(wrap):
        spec = [static.InputSpec([size], "float64"), static.InputSpec([], "int64")]
        run = wrap(function, input_spec=spec)
        xs = [leaf([0.3, 0.6, 0.9]), leaf([1.5, 0.2, 0.4, 1.0][:size])]
        ys = [run(x, paddle.to_tensor(n)) for x, n in zip(xs, (3, 4))]
        return [*ys, *(paddle.grad(y.square().sum(), x)[0] for x, y in zip(xs, ys))]

    assert_compiles_alike(results, "native" if size else "numpy")


def test_in_a_whole_step_with_the_rest_in_native_code():
    def trained(wrap):
        w = leaf([0.3, 0.6])
        rule = paddle.optimizer.SGD(0.1, [w])
        step = wrap(lambda: rule.minimize(Solve.apply(w.exp()).sin().sum())[0])
        return [*step(), *step(), w]

    assert_compiles_alike(trained, "native")
    function = compiled(lambda x: Solve.apply(x.exp()).sin(), "native")
    function(paddle.ones([2], "float64"))
    placed = {each.op: each.backend for each in function.explain()}
    assert placed == {"pd_op.exp": "native", "pd_op.sin": "native", HOST_CALL: "numpy"}


def test_a_second_derivative_needs_a_compiled_backward():
    def curvature(layer, x):
        (slope,) = paddle.grad(compiled(lambda x: layer.apply(x))(x), x, create_graph=True)
        return paddle.grad(slope, x)[0].numpy()

    x = leaf([0.5, 2.0])
    np.testing.assert_allclose(curvature(Bessel, x), scipy.special.jvp(0, x.numpy(), 2))
    with pytest.raises(paddle.PirError, match=r"Solve.backward: .* cannot see into Python"):
        curvature(Solve, x)


def layer_of(function):
    return lambda x: static.nn.static_pylayer(lambda x: paddle.to_tensor(function(x)), [x])


def test_the_code_runs_once_in_each_call_with_its_present_state():
    seen, options = [], {"gain": 2}

    def noting(x):
        seen.append(x.item())
        return x.numpy() * options["gain"]

    function = compiled(layer_of(noting))
    assert function(paddle.to_tensor(1.0)).item() == 2
    first, options["gain"] = function._last, 3
    assert (function(paddle.to_tensor(5.0)).item(), seen, function._last) == (15, [1, 5], first)


def test_another_shape_or_an_exception_goes_to_eager_mode():
    function = compiled(layer_of(lambda x: np.linalg.inv(np.diag(np.unique(x.numpy())))))
    assert function(paddle.to_tensor([1.0, 2.0])).shape == [2, 2]
    with pytest.warns(UserWarning, match=r"gives float32\[1, 1\] in place of float32\[2, 2\]"):
        assert function(paddle.to_tensor([2.0, 2.0])).tolist() == [[0.5]]
    with pytest.raises(np.linalg.LinAlgError):
        function(paddle.to_tensor([0.0, 2.0]))


def reads_a_recorded_tensor(x):
    y = x * 2
    return layer_of(lambda x: x.numpy() + y.numpy())(x)


STATE = {"gain": 1}


def sets_what_the_host_reads(x):
    STATE["gain"] += 1
    return layer_of(lambda x: x.numpy() * STATE["gain"])(x)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (reads_a_recorded_tensor, "uses a tensor of the function around it"),
        (sets_what_the_host_reads, "a change of 'gain'"),
        (lambda x: paddle.func.vmap(Bessel.apply)(x), "under vmap"),
        (layer_of(lambda x: x.numpy() + np.random.rand()), "random numbers"),
        (layer_of(lambda x: x.numpy() + paddle.rand([2]).numpy()), "random numbers"),
        (layer_of(lambda x: x.scale_(x.numpy()[0] + 1).numpy()), "changes a tensor in place"),
    ],
)
def test_what_would_differ_is_refused(function, message):
    with pytest.raises(CaptureError, match=rf"host_calls.py:\d+: .*{message}"):
        compiled(function)(paddle.ones([2]))
    assert STATE == {"gain": 1}


def test_no_file_holds_code(tmp_path):
    function = compiled(lambda x: Solve.apply(x))
    function(paddle.ones([2], "float64"))
    with pytest.raises(CaptureError, match="a file holds no Python code"):
        paddle.jit.save(function, tmp_path / "saved")
    for name in ("a.json", "a.onnx", "a.so"):
        with pytest.raises(paddle.PirError, match=HOST_CALL):
            function.program.save(tmp_path / name)
    assert not list(tmp_path.iterdir())
    function.program.save(tmp_path / "a.mlir")
    with pytest.raises(paddle.PirError, match=f"no kernel for {HOST_CALL}"):
        paddle.Interpreter(paddle.load_program(tmp_path / "a.mlir")).run({"x": np.ones(2)})


def test_py_func_and_print_in_static_mode(capsys, tmp_path):
    paddle.enable_static()
    try:
        with static.program_guard(main := static.Program()):
            x, y = static.data("x", [None], "float32"), static.data("y", [None], "float32")
            x.stop_gradient = False
            static.py_func(np.sin, x, y, lambda x, y, dy: np.cos(x) * dy)
            (dx,) = static.gradients(3 * static.Print(y, 1, "sine", print_tensor_name=False), x)
            static.py_func(lambda x: print("saw", x.tolist()), x, None)
    finally:
        paddle.disable_static()
    for _ in range(2):
        found = static.Executor().run(main, {"x": np.float32([0, 0])}, [y, dx])
    np.testing.assert_allclose(found, [[0, 0], [3, 3]])
    printed = capsys.readouterr().out
    assert [printed.count(text) for text in ("[0.0 0.0]", "[3.0 3.0]", "saw [0.0")] == [1, 1, 2]
    with pytest.raises(paddle.PirError, match="cannot hold the host call of"):
        static.save_inference_model(tmp_path / "m", [x], [y], program=main)


@pytest.mark.parametrize("wrap", [lambda function: function, compiled], ids=["eager", "compiled"])
def test_py_func_checks_what_it_gets(wrap):
    with pytest.raises(paddle.PirError, match=r"value 0 of sum is float32\[\], not float32\[2\]"):
        wrap(lambda x: static.py_func(sum, x, paddle.zeros([2])))(paddle.ones([2]))


@pytest.mark.parametrize("backend", ["numpy", "native"])
def test_prints_come_in_order_from_loops_branches_and_backwards(backend, capsys):
    class Loud(PyLayer):
        @staticmethod
        def forward(ctx, x):
            return x * 2

        @staticmethod
        def backward(ctx, dy):
            print(f"gradient {dy.sum():.1f}")
            return dy * 2

    def function(x, n):
        print("start", x)
        for i in range(n):
            x = Loud.apply(x)
            if i > 0:
                print(i, x)
        print("end")
        return x.sum()

    def printed(run):
        for create_graph in (False, False, True):
            paddle.grad(run(x := leaf([1.0]), paddle.to_tensor(3)), x, create_graph=create_graph)
        return capsys.readouterr().out

    assert printed(compiled(function, backend)) == printed(function)

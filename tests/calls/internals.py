"""Those of Paddle's internals that other people's code imports."""

import functools
import importlib
import inspect
import warnings

from calls import calls, nn, normal, paddle

X, Y = normal(2, 2), normal(2, 1)
eager = functools.partial(calls, compiled=False, gradient=False)


def module(path):
    return importlib.import_module(f"{paddle.__name__}.{path}")


def error_of(function, *args):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        try:
            function(*args)
        except Exception as error:
            return type(error).__name__
    return None


eager(
    lambda x: repr(module("io.dataloader.collate").default_convert_fn((1, {"a": (2, "b")}))),
    lambda: [error_of(paddle.utils.deprecated(level=n)(lambda: 0)) for n in range(3)],
    lambda x: module("nn.clip")._squared_l2_norm(x),
    lambda x: module("incubate.nn.functional").swiglu(x),
    lambda x, y: paddle.incubate.autograd.Jacobian(lambda a, b: (a * b, b.sin()), [x, y])[:],
    lambda x, y: paddle.incubate.autograd.Jacobian(paddle.multiply, [x, y], True)[:],
    lambda x, y: paddle.incubate.autograd.Hessian(lambda a, b: (a * a * b).sum(), [x, y])[:],
    lambda x: paddle.incubate.autograd.Hessian(lambda a: (a**3).sum(1, keepdim=True), x, True)[:],
)


@eager
def checks_in_both_modes():
    feeder = module("base.data_feeder")

    def errors():
        x = paddle.ones([1], "float32")
        return [
            paddle.in_dynamic_mode(),
            error_of(feeder.check_variable_and_dtype, x, "x", ["float32"], "op"),
            error_of(feeder.check_variable_and_dtype, x, "x", ["int64"], "op"),
            error_of(feeder.check_type, 1.0, "n", int, "op"),
            error_of(feeder.check_dtype, paddle.bfloat16, "x", ["uint16"], "op"),
        ]

    @module("base.dygraph.base").switch_to_static_graph
    def static_errors():
        with paddle.static.program_guard(paddle.static.Program()):
            return errors()

    return static_errors(), errors()


@eager
def a_wrapped_decorator():
    @module("base.wrapped_decorator").wrap_decorator
    def doubled(function):
        return lambda *args: 2 * function(*args)

    @doubled
    def add(a, b=1):
        return a + b

    return add(2), add.__name__, str(inspect.signature(add))


@eager
def own_clip(x):
    class Signs(module("nn.clip").ClipGradBase):
        def _dygraph_clip(self, params_grads):
            return [(weight, gradient.sign()) for weight, gradient in params_grads]

    weight = nn.Parameter(x * 1)
    weight.square().sum().backward()
    paddle.optimizer.SGD(0.5, [weight], grad_clip=Signs()).step()
    return weight

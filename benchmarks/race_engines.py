"""Each engine makes, of a loss and its arrays, a step that gives the loss and the gradients."""

from functools import partial
from types import SimpleNamespace

from race_workloads import add_layers


def _functions(library, nn, **special):
    shared = {name: getattr(library, name) for name in ("tanh", "floor", "clip", "abs")}
    shared |= {"relu": nn.relu, "sigmoid": nn.sigmoid}
    shared |= {
        "softmax": lambda x: nn.softmax(x, -1),
        "log_softmax": lambda x: nn.log_softmax(x, -1),
    }
    return add_layers(SimpleNamespace(**shared, **special))


def _layer_class(base, saved_of, forward_of, backward_of):
    class Layer(base):
        @staticmethod
        def forward(ctx, x):
            result, saved = forward_of(x)
            ctx.save_for_backward(saved)
            return result

        @staticmethod
        def backward(ctx, gradient):
            return backward_of(saved_of(ctx)[0], gradient)

    return Layer.apply


def like_paddle(paddle, loss, arrays, compiled):
    nn = paddle.nn.functional

    def repeat(count, body, value):
        done = paddle.zeros([], "int64")
        while done < count:
            done, value = done + 1, body(value)
        return value

    functions = _functions(
        paddle,
        nn,
        custom=partial(_layer_class, paddle.autograd.PyLayer, lambda ctx: ctx.saved_tensor()),
        repeat=repeat,
        as_float=lambda x: x.astype("float32"),
        permute=paddle.transpose,
        normalize=lambda x: nn.layer_norm(x, x.shape[-1:]),
        convolve=lambda x, filters, stride: nn.conv2d(x, filters, stride=stride, padding=1),
    )

    def forward(*tensors):
        return loss(functions, *tensors)

    run = paddle.jit.to_static(forward, full_graph=True, backend=None) if compiled else forward
    inputs = [paddle.to_tensor(array, stop_gradient=array is arrays[0]) for array in arrays]
    return lambda: [value := run(*inputs), *paddle.grad([value], inputs[1:])]


def with_torch(torch, loss, arrays, compiled):
    nn = torch.nn.functional

    def repeat(count, body, value):
        for _ in range(count):
            value = body(value)
        return value

    functions = _functions(
        torch,
        nn,
        custom=partial(_layer_class, torch.autograd.Function, lambda ctx: ctx.saved_tensors),
        repeat=repeat,
        as_float=lambda x: x.float(),
        permute=torch.permute,
        normalize=lambda x: nn.layer_norm(x, x.shape[-1:]),
        convolve=lambda x, filters, stride: nn.conv2d(x, filters, stride=stride, padding=1),
    )

    def forward(*tensors):
        return loss(functions, *tensors)

    run = torch.compile(forward) if compiled else forward
    inputs = [torch.tensor(array, requires_grad=array is not arrays[0]) for array in arrays]
    return lambda: [(value := run(*inputs)).detach(), *torch.autograd.grad(value, inputs[1:])]


def with_jax(jax, loss, arrays, compiled):
    def custom(forward, backward):
        layer = jax.custom_vjp(lambda x: forward(x)[0])
        layer.defvjp(forward, lambda *pair: (backward(*pair),))
        return layer

    functions = _functions(
        jax.numpy,
        jax.nn,
        custom=custom,
        repeat=lambda count, body, value: jax.lax.fori_loop(0, count, lambda _, x: body(x), value),
        as_float=lambda x: x.astype("float32"),
        permute=jax.numpy.transpose,
        normalize=partial(jax.nn.standardize, epsilon=1e-5),
        convolve=lambda x, filters, stride: jax.lax.conv(x, filters, [stride] * 2, [(1, 1)] * 2),
    )
    run = jax.jit(jax.value_and_grad(partial(loss, functions), range(1, len(arrays))))
    inputs = [jax.numpy.asarray(array) for array in arrays]
    return lambda: jax.tree.leaves(jax.block_until_ready(run(*inputs)))


ENGINES = {
    "jax": ("jax", with_jax, True),
    "torch-compile": ("torch", with_torch, True),
    "torch-eager": ("torch", with_torch, False),
    "paddle-static": ("paddle", like_paddle, True),
    "paddle-eager": ("paddle", like_paddle, False),
    "pir-eager": ("xdsl_pir", like_paddle, False),
    "pir-static": ("xdsl_pir", like_paddle, True),
}
"""The module to import, the maker of the step, and whether it compiles."""

"""`paddle.autograd`."""

from calls import calls, normal, paddle

X, Y, BATCH = normal(3), normal(2), normal(2, 3)


class Cube(paddle.autograd.PyLayer):
    @staticmethod
    def forward(ctx, x):
        ctx.save_for_backward(x)
        ctx.set_grad_in_dtype_consistent(False)
        return x**3

    @staticmethod
    def backward(ctx, dy):
        return 3 * ctx.saved_tensor()[0] ** 2 * dy


def blocks(derivatives):
    return [[block[:] for block in row] for row in derivatives]


calls(
    lambda x: Cube.apply(x),
    lambda x: paddle.autograd.jacobian(x.exp() * x.sum(), x)[:],
    lambda x: paddle.autograd.jacobian(2 * x, x)[:].stop_gradient,
    lambda batch: paddle.autograd.jacobian(batch.tanh() * batch[:, :1], batch, 0)[:],
)
calls(
    lambda x, y: blocks(paddle.autograd.hessian(x.exp().sum() * y.sin().sum(), (x, y))),
    gradient="ours",
)
calls(
    lambda: (
        issubclass(Cube, paddle.autograd.Function) and issubclass(Cube, paddle.autograd.PyLayer)
    ),
    lambda: hasattr(paddle.autograd.PyLayerContext, "mark_non_differentiable"),
    compiled=False,
)


@calls(compiled=False, gradient=False)
def a_backward_with_hooks_on_what_is_saved(x, y):
    x.stop_gradient = False
    with paddle.autograd.saved_tensors_hooks(lambda t: t.numpy(), paddle.to_tensor):
        results = [x.exp(), (x * x)[:2]]
    paddle.autograd.backward(results, [None, y])
    return x.grad

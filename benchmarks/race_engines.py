"""Each engine makes, of a workload and its arrays, a step that gives the loss and the gradients.

Each layer has the form that is fastest in that engine. A workload that is trained also takes a
step of AdamW."""

from functools import partial
from types import SimpleNamespace

from race_workloads import add_layers

RATE, DECAY = 1e-4, 0.01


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


def _common_layers(nn):
    """Those that Paddle and PyTorch spell alike."""
    return {
        "convolve": lambda x, w, stride: nn.conv2d(x, w, None, stride, w.shape[-1] // 2),
        "layer_norm": lambda x, gain, bias: nn.layer_norm(x, gain.shape, gain, bias),
        "max_pool": lambda x: nn.max_pool2d(x, 3, 2, 1),
        "cross_entropy": nn.cross_entropy,
    }


def _training_step(run, batch, weights, optimizer, clear):
    def step():
        clear()
        (loss := run(batch, *weights)).backward()
        optimizer.step()
        return [loss.detach(), *(each.grad for each in weights)]

    return step


def _laplacian(grad, field, x):
    """Of a field over a plane, where `x` needs a gradient."""
    (slope,) = grad(field(x).sum(), x, create_graph=True)
    return sum(grad(slope[:, i].sum(), x, create_graph=True)[0][:, i] for i in range(2))


def like_paddle(paddle, workload, arrays, compiled):
    nn = paddle.nn.functional

    def repeat(count, body, value):
        done = paddle.zeros([], "int64")
        while done < count:
            done, value = done + 1, body(value)
        return value

    def laplacian(field, x):
        (x := x.detach()).stop_gradient = False
        return _laplacian(paddle.grad, field, x)

    def batch_norm(x, gain, bias):
        running = paddle.zeros(gain.shape), paddle.ones(gain.shape)
        return nn.batch_norm(x, *running, gain, bias, training=True)

    functions = _functions(
        paddle,
        nn,
        custom=partial(_layer_class, paddle.autograd.PyLayer, lambda ctx: ctx.saved_tensor()),
        repeat=repeat,
        as_float=lambda x: x.astype("float32"),
        permute=paddle.transpose,
        normalize=lambda x: nn.layer_norm(x, x.shape[-1:]),
        embed=nn.embedding,
        causal_attention=partial(nn.scaled_dot_product_attention, is_causal=True),
        batch_norm=batch_norm,
        laplacian=laplacian,
        **_common_layers(nn),
    )

    def forward(*tensors):
        return workload.loss(functions, *tensors)

    run = paddle.jit.to_static(forward, full_graph=True, backend=None) if compiled else forward
    if workload.is_trained:
        starts = ((array.shape, paddle.nn.initializer.Assign(array)) for array in arrays[1:])
        weights = [paddle.create_parameter(n, "float32", default_initializer=x) for n, x in starts]
        optimizer = paddle.optimizer.AdamW(RATE, parameters=weights, weight_decay=DECAY)
        clear = partial(optimizer.clear_grad, set_to_zero=False)
        return _training_step(run, paddle.to_tensor(arrays[0]), weights, optimizer, clear)
    inputs = [paddle.to_tensor(array, stop_gradient=array is arrays[0]) for array in arrays]
    return lambda: [value := run(*inputs), *paddle.grad([value], inputs[1:])]


def with_torch(torch, workload, arrays, compiled):
    nn = torch.nn.functional

    def repeat(count, body, value):
        for _ in range(count):
            value = body(value)
        return value

    def causal_attention(*heads):
        turned = (each.transpose(1, 2) for each in heads)
        return nn.scaled_dot_product_attention(*turned, is_causal=True).transpose(1, 2)

    functions = _functions(
        torch,
        nn,
        custom=partial(_layer_class, torch.autograd.Function, lambda ctx: ctx.saved_tensors),
        repeat=repeat,
        as_float=lambda x: x.float(),
        permute=torch.permute,
        normalize=lambda x: nn.layer_norm(x, x.shape[-1:]),
        embed=nn.embedding,
        causal_attention=causal_attention,
        batch_norm=lambda x, gain, bias: nn.batch_norm(x, None, None, gain, bias, training=True),
        laplacian=lambda f, x: _laplacian(torch.autograd.grad, f, x.detach().requires_grad_()),
        **_common_layers(nn),
    )

    def forward(*tensors):
        return workload.loss(functions, *tensors)

    run = torch.compile(forward) if compiled else forward
    inputs = [torch.tensor(array, requires_grad=array is not arrays[0]) for array in arrays]
    if workload.is_trained:
        optimizer = torch.optim.AdamW(inputs[1:], RATE, weight_decay=DECAY, fused=True)
        return _training_step(run, inputs[0], inputs[1:], optimizer, optimizer.zero_grad)
    return lambda: [(value := run(*inputs)).detach(), *torch.autograd.grad(value, inputs[1:])]


def with_jax(jax, workload, arrays, compiled):
    def custom(forward, backward):
        layer = jax.custom_vjp(lambda x: forward(x)[0])
        layer.defvjp(forward, lambda *pair: (backward(*pair),))
        return layer

    def convolve(x, filters, stride):
        return jax.lax.conv(x, filters, [stride] * 2, [(filters.shape[-1] // 2,) * 2] * 2)

    def batch_norm(x, gain, bias):
        standard = jax.nn.standardize(x, (0, 2, 3), epsilon=1e-5)
        return standard * gain[:, None, None] + bias[:, None, None]

    def max_pool(x):
        windows = (1, 1, 3, 3), (1, 1, 2, 2), [(0, 0), (0, 0), (1, 1), (1, 1)]
        return jax.lax.reduce_window(x, -jax.numpy.inf, jax.lax.max, *windows)

    def cross_entropy(scores, labels):
        return -jax.numpy.take_along_axis(jax.nn.log_softmax(scores), labels[:, None], 1).mean()

    def laplacian(field, x):
        _, pull_back = jax.vjp(jax.grad(lambda x: field(x).sum()), x)
        return sum(pull_back(jax.numpy.zeros_like(x).at[:, i].set(1))[0][:, i] for i in range(2))

    functions = _functions(
        jax.numpy,
        jax.nn,
        custom=custom,
        repeat=lambda count, body, value: jax.lax.fori_loop(0, count, lambda _, x: body(x), value),
        as_float=lambda x: x.astype("float32"),
        permute=jax.numpy.transpose,
        normalize=partial(jax.nn.standardize, epsilon=1e-5),
        embed=lambda tokens, table: table[tokens],
        layer_norm=lambda x, gain, bias: jax.nn.standardize(x, epsilon=1e-5) * gain + bias,
        causal_attention=partial(jax.nn.dot_product_attention, is_causal=True),
        convolve=convolve,
        batch_norm=batch_norm,
        max_pool=max_pool,
        cross_entropy=cross_entropy,
        laplacian=laplacian,
    )
    run = jax.value_and_grad(partial(workload.loss, functions), range(1, len(arrays)))
    inputs = [jax.numpy.array(array) for array in arrays]
    if workload.is_trained:
        return _jax_training_step(jax, run, inputs[0], inputs[1:])
    run = jax.jit(run)
    return lambda: jax.tree.leaves(jax.block_until_ready(run(*inputs)))


def _jax_training_step(jax, run, batch, weights):
    """All under one `jit`, which may write over the old state."""

    def adamw(count, gradient, weight, mean, square):
        mean, square = 0.9 * mean + 0.1 * gradient, 0.999 * square + 0.001 * gradient**2
        move = mean / (1 - 0.9**count) / (jax.numpy.sqrt(square / (1 - 0.999**count)) + 1e-8)
        return weight - RATE * (move + DECAY * weight), mean, square

    @partial(jax.jit, donate_argnums=2)
    def train(batch, count, states):
        loss, gradients = run(batch, *(state[0] for state in states))
        return [loss, *gradients], [adamw(count, g, *s) for g, s in zip(gradients, states)]

    count, states = 0.0, [(w, jax.numpy.zeros_like(w), jax.numpy.zeros_like(w)) for w in weights]

    def step():
        nonlocal count, states
        results, states = jax.block_until_ready(train(batch, count := count + 1, states))
        return results

    return step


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

"""Fits the field of an ODE through an adaptive solver, by the adjoint method.

The forward keeps none of the solver's steps. The backward solves a second ODE back in time, for the
state, its adjoint and the gradients of the field's parameters.

    python examples/adjoint_ode.py
"""

import xdsl_pir as paddle
from xdsl_pir import nn


def moved(state, slopes, size):
    return [y + size * k for y, k in zip(state, slopes)]


def solve(field, state, duration, tolerance=1e-4):
    """Heun's method on a list of tensors. Its gap to Euler's step chooses the step size."""
    left = paddle.full([], duration, "float64")
    size = left / 10
    while left > 0:
        size = paddle.minimum(size, left)
        first = field(state)
        second = field(moved(state, first, size))
        error = size / 2 * paddle.stack([(b - a).abs().max() for a, b in zip(first, second)]).max()
        if error <= tolerance:
            state, left = moved(moved(state, first, size / 2), second, size / 2), left - size
        size = size * (0.9 * (tolerance / error).sqrt()).clip(0.2, 2.0)
    return state


class Adjoint(paddle.autograd.PyLayer):
    @staticmethod
    def forward(ctx, field, duration, start, *parameters):
        (end,) = solve(lambda state: [field(state[0])], [start], duration)
        ctx.save_for_backward(end)
        ctx.field, ctx.duration = field, duration
        return end

    @staticmethod
    def backward(ctx, gradient):
        parameters = ctx.field.parameters()

        def backwards(state):
            with paddle.enable_grad():
                y = state[0].detach()
                y.stop_gradient = False
                slope = ctx.field(y)
                return [-slope.detach(), *paddle.grad(slope, [y, *parameters], state[1])]

        state = [ctx.saved_tensor()[0].detach(), gradient, *map(paddle.zeros_like, parameters)]
        return tuple(solve(backwards, state, ctx.duration)[1:])


def odeint(field, start, duration):
    return Adjoint.apply(field, duration, start, *field.parameters())


def train(wrap, steps=30):
    paddle.seed(0)
    field = nn.Linear(2, 2).to(dtype="float64")
    optimizer = paddle.optimizer.Adam(0.1, parameters=field.parameters())

    @wrap
    def step(start, end):
        loss = nn.functional.mse_loss(odeint(field, start, 1.0), end)
        loss.backward()
        optimizer.step()
        optimizer.clear_grad(set_to_zero=False)
        return loss

    start = paddle.to_tensor([[1, 0], [0, 1], [-1, -1]], "float64")
    turned = start @ paddle.to_tensor([[0.6, 0.8], [-0.8, 0.6]], "float64")
    return [float(step(start, turned)) for _ in range(steps)]


if __name__ == "__main__":
    losses = train(paddle.jit.to_static(full_graph=True))
    print(f"loss {losses[0]:.4f} -> {losses[-1]:.4f}")

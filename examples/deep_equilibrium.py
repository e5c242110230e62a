"""A deep equilibrium layer: its output is the fixed point z = f(z, x), found by iteration.

The backward does not go back over the iterations. By the implicit function theorem, it solves
v = g + v df/dz with one graph of f, which it differentiates again in each trip of a loop.

    python examples/deep_equilibrium.py
"""

import xdsl_pir as paddle
from xdsl_pir import nn


def fixed_point(step, start):
    now, following = start, step(start)
    while (following - now).abs().max() > 1e-10:
        now, following = following, step(following)
    return following


class Implicit(paddle.autograd.PyLayer):
    """Passes the fixed point on, and gives its gradient the implicit correction."""

    @staticmethod
    def forward(ctx, z, x, cell):
        ctx.save_for_backward(z, x)
        ctx.cell = cell
        return z.clone()

    @staticmethod
    def backward(ctx, g):
        z, x = (tensor.detach() for tensor in ctx.saved_tensor())
        with paddle.enable_grad():
            z.stop_gradient = False
            f = ctx.cell(z, x)
        return fixed_point(lambda v: g + paddle.grad(f, z, v, retain_graph=True)[0], g), None


class Equilibrium(nn.Layer):
    def __init__(self, inputs, width):
        super().__init__()
        self.inject, self.mix = nn.Linear(inputs, width), nn.Linear(width, width)

    def cell(self, z, x):
        return paddle.tanh(0.3 * self.mix(z) + self.inject(x))

    def forward(self, x):
        with paddle.no_grad():
            z = fixed_point(lambda z: self.cell(z, x), paddle.zeros_like(self.inject(x)))
        return Implicit.apply(self.cell(z, x), x, self.cell)


def train(wrap, steps=30):
    paddle.seed(0)
    net = nn.Sequential(Equilibrium(1, 8), nn.Linear(8, 1)).to(dtype="float64")
    optimizer = paddle.optimizer.Adam(0.03, parameters=net.parameters())

    @wrap
    def step(x, y):
        loss = nn.functional.mse_loss(net(x), y)
        loss.backward()
        optimizer.step()
        optimizer.clear_grad(set_to_zero=False)
        return loss

    x = paddle.linspace(-2, 3, 16, "float64").unsqueeze(1)
    return [float(step(x, x.sin())) for _ in range(steps)]


if __name__ == "__main__":
    losses = train(paddle.jit.to_static(full_graph=True))
    print(f"loss {losses[0]:.4f} -> {losses[-1]:.4f}")

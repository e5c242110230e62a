"""MAML: learns weights from which a few steps of gradient descent fit any one sine wave.

The loss after those inner steps is differentiated through them, which takes second derivatives.
The loops over tasks and over inner steps, and the outer step, are one compiled program.

    python examples/maml.py
"""

import xdsl_pir as paddle
from xdsl_pir import nn


def loss_of(weights, x, y):
    w1, b1, w2, b2 = weights
    return nn.functional.mse_loss(paddle.tanh(x @ w1 + b1) @ w2 + b2, y)


def adapted(weights, x, y, steps):
    for _ in range(steps):
        gradients = paddle.grad(loss_of(weights, x, y), weights, create_graph=True)
        weights = [w - 0.05 * g for w, g in zip(weights, gradients)]
    return weights


def train(wrap, steps=30):
    paddle.seed(0)
    start = nn.Sequential(nn.Linear(1, 16), nn.Linear(16, 1)).to(dtype="float64").parameters()
    optimizer = paddle.optimizer.Adam(0.02, parameters=start)

    @wrap
    def meta_step(x, y, tasks, inner_steps):
        loss = paddle.zeros([], "float64")
        for task in range(tasks):
            weights = adapted(start, x[task, :8], y[task, :8], inner_steps)
            loss = loss + loss_of(weights, x[task, 8:], y[task, 8:]) / tasks
        loss.backward()
        optimizer.step()
        optimizer.clear_grad(set_to_zero=False)
        return loss

    x = paddle.uniform([4, 16, 1], "float64", -3, 3)
    y = (x + paddle.rand([4, 1, 1], "float64")).sin() * (1 + paddle.rand([4, 1, 1], "float64"))
    counts = paddle.to_tensor(4), paddle.to_tensor(3)
    return [float(meta_step(x, y, *counts)) for _ in range(steps)]


if __name__ == "__main__":
    losses = train(paddle.jit.to_static(full_graph=True))
    print(f"loss {losses[0]:.4f} -> {losses[-1]:.4f}")

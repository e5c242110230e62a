"""Saves one training step of a small network as `step.mlir`, for `train.c`.

The network tells whether a point lies in a circle. Its hidden units have five levels, and a PyLayer
passes the gradient through their rounding.
"""

import xdsl_pir as paddle
import xdsl_pir.nn.functional as F
from xdsl_pir import nn
from xdsl_pir.static import InputSpec

BATCH = 64


class Quantize(paddle.autograd.PyLayer):
    @staticmethod
    def forward(ctx, x):
        return (x * 2).round() / 2

    @staticmethod
    def backward(ctx, gradient):
        return gradient


paddle.seed(0)
hidden, last = nn.Linear(2, 32), nn.Linear(32, 2)
parameters = [*hidden.parameters(), *last.parameters()]


def step(points, labels, rate):
    scores = last(Quantize.apply(hidden(points * 4).tanh()))
    loss = F.cross_entropy(scores, labels)
    gradients = paddle.grad(loss, parameters)
    with paddle.no_grad():
        for parameter, gradient in zip(parameters, gradients):
            parameter.subtract_(rate * gradient)
    return loss


inputs = [
    InputSpec([BATCH, 2], "float32", "points"),
    InputSpec([BATCH], "int64", "labels"),
    InputSpec([], "float32", "rate"),
]
paddle.jit.to_static(step, inputs, full_graph=True).program.save("step.mlir")

"""A training step of networks from stock layers, under `to_static` or in PyTorch's eager mode.

python benchmarks/networks.py xdsl_pir
PYTHON_THAT_HAS_TORCH benchmarks/networks.py torch
"""

import importlib
import sys
from itertools import pairwise

import numpy as np
from process import steady_seconds

library = importlib.import_module(sys.argv[1])
nn, is_torch = library.nn, sys.argv[1] == "torch"
if is_torch:
    Layer, Conv, Norm, Pool = nn.Module, nn.Conv2d, nn.BatchNorm2d, nn.MaxPool2d
    tensor, gradients, by_batch = library.from_numpy, library.autograd.grad, {"batch_first": True}
else:
    Layer, Conv, Norm, Pool = nn.Layer, nn.Conv2D, nn.BatchNorm2D, nn.MaxPool2D
    tensor, gradients, by_batch = library.to_tensor, library.grad, {}
generator = np.random.default_rng(0)


class Applied(Layer):
    def __init__(self, function, *layers):
        super().__init__()
        self.function, self.inner = function, nn.Sequential(*layers)

    def forward(self, x):
        return self.function(x, self.inner(x))


def residual(width):
    first, second = ([Conv(width, width, 3, padding=1), Norm(width)] for _ in range(2))
    return Applied(lambda x, y: nn.functional.relu(x + y), *first, nn.ReLU(), *second)


def head(width, axes):
    return Applied(lambda x, y: y.mean(axes)), nn.Linear(width, 10)


def separable(width, wider, stride):
    depthwise = Conv(width, width, 3, stride=stride, padding=1, groups=width)
    return depthwise, Norm(width), nn.ReLU6(), Conv(width, wider, 1), Norm(wider), nn.Hardswish()


def perceptron(*widths):
    hidden = [(nn.Linear(*pair), nn.GELU()) for pair in pairwise(widths)]
    return *(layer for pair in hidden for layer in pair), nn.Linear(widths[-1], 10)


def encoder():
    return nn.TransformerEncoderLayer(96, 4, 256, 0.1, "gelu", **by_batch)


def images(*shape):
    return tensor(generator.standard_normal(shape, np.float32))


def words(*shape):
    return tensor(generator.integers(0, 1000, shape))


# fmt: off
NETWORKS = {
    "small MLP": lambda: (images(100, 300), *perceptron(300, 200, 100)),
    "large MLP": lambda: (images(1024, 1024), *perceptron(1024, 4096, 1024)),
    "LeNet": lambda: (
        images(64, 1, 28, 28), Conv(1, 6, 5, padding=2), nn.ReLU(), Pool(2), Conv(6, 16, 5),
        nn.ReLU(), Pool(2), nn.Flatten(), *perceptron(400, 120),
    ),
    "ResNet, 28x28": lambda: (
        images(16, 3, 28, 28), Conv(3, 32, 3, padding=1), residual(32),
        Conv(32, 64, 3, stride=2, padding=1), residual(64), *head(64, (2, 3)),
    ),
    "ResNet, 7x7": lambda: (
        images(16, 256, 7, 7), residual(256), residual(256), *head(256, (2, 3)),
    ),
    "MobileNet": lambda: (
        images(16, 3, 64, 64), Conv(3, 32, 3, stride=2, padding=1), *separable(32, 96, 1),
        *separable(96, 64, 2), *head(64, (2, 3)),
    ),
    "Transformer": lambda: (
        words(16, 50), nn.Embedding(1000, 96), encoder(), encoder(), *head(96, 1),
    ),
    "LSTM": lambda: (
        words(32, 30), nn.Embedding(1000, 64),
        Applied(lambda x, y: y[0], nn.LSTM(64, 128, **by_batch)), *head(128, 1),
    ),
}
# fmt: on


def step_of(x, *layers):
    net, labels = nn.Sequential(*layers), tensor(generator.integers(0, 10, x.shape[0]))
    trained = [each for each in net.parameters() if is_torch or not each.stop_gradient]

    def loss(x, labels):
        return nn.functional.cross_entropy(net(x), labels)

    forward = loss if is_torch else library.jit.to_static(loss, full_graph=True)
    return lambda: gradients(forward(x, labels), trained)


for name, make in NETWORKS.items():
    print(f"{name:14} {steady_seconds(step_of(*make())) * 1e3:7.2f} ms", flush=True)

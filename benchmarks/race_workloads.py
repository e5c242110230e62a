"""Six losses with custom gradients, written once over the few functions that `engines` supply."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np


class Workload(NamedTuple):
    loss: Callable
    batches: list[tuple[int, ...]]
    """Shapes whose first axis grows with the scale. The first input takes no gradient."""
    weights: list[tuple[int, ...]]
    is_trained = False

    def arrays(self, scale):
        generator = np.random.default_rng(0)
        made = [
            generator.standard_normal((max(round(shape[0] * scale), 1), *shape[1:]), np.float32)
            for shape in self.batches
        ]
        return made + [random_weight(generator, shape) for shape in self.weights]


def random_weight(generator, shape):
    fan_in = np.prod(shape[1:]) if len(shape) > 2 else shape[0]
    return (generator.standard_normal(shape) * fan_in**-0.5).astype(np.float32)


def add_layers(m):
    """Each custom layer is a forward that gives (result, saved), and a backward."""

    def swish_backward(x, gradient):
        gate = m.sigmoid(x)
        return gradient * gate * (1 + x * (1 - gate))

    m.my_tanh = m.custom(lambda x: (y := m.tanh(x), y), lambda y, gradient: gradient * (1 - y * y))
    m.swish = m.custom(lambda x: (x * m.sigmoid(x), x), swish_backward)
    m.quantize = m.custom(
        lambda x: (m.floor(m.clip(x, -1.0, 1.0) * 128 + 0.5) / 128, x),
        lambda x, gradient: gradient * m.as_float(m.abs(x) <= 1),
    )
    return m


def mean_square(x):
    return (x * x).mean()


def chain(m, x, gain, offset):
    for _ in range(40):
        x = m.my_tanh(x * gain + offset) + x
    return mean_square(x)


def loop(m, x, weight, bias):
    return mean_square(m.repeat(200, lambda h: m.tanh(h @ weight * 0.5 + x + bias), x + bias))


def pointwise(m, x, gate, bias):
    return mean_square(m.swish(gate + bias) * x)


def qat_mlp(m, x, *weights):
    for weight in weights[:-1]:
        x = m.quantize(m.relu(x @ m.quantize(weight)))
    return -m.log_softmax(x @ m.quantize(weights[-1])).mean()


def attention(m, x, to_query, to_key, to_value, to_output, widen, narrow):
    samples, steps, width = x.shape
    query, key, value = [
        m.permute((x @ weight).reshape([samples, steps, 4, width // 4]), order)
        for weight, order in (
            (to_query, [0, 2, 1, 3]),
            (to_key, [0, 2, 3, 1]),
            (to_value, [0, 2, 1, 3]),
        )
    ]
    mixed = m.softmax(query @ key * (width // 4) ** -0.5) @ value
    x = x + m.permute(mixed, [0, 2, 1, 3]).reshape([samples, steps, width]) @ to_output
    return mean_square(x + m.swish(m.normalize(x) @ widen) @ narrow)


def convnet(m, x, first, second, head):
    x = m.swish(m.convolve(m.swish(m.convolve(x, first, 1)), second, 2))
    return mean_square(x.mean((2, 3)) @ head)


WORKLOADS = {
    "chain": Workload(chain, [(4, 16)], [(16,), (16,)]),
    "loop": Workload(loop, [(8, 32)], [(32, 32), (32,)]),
    "pointwise": Workload(pointwise, [(2048, 1024)] * 2, [(1024,)]),
    "qat_mlp": Workload(qat_mlp, [(128, 784)], [(784, 512), (512, 512), (512, 10)]),
    "attention": Workload(attention, [(8, 128, 128)], [(128, 128)] * 4 + [(128, 512), (512, 128)]),
    "convnet": Workload(convnet, [(16, 3, 32, 32)], [(32, 3, 3, 3), (64, 32, 3, 3), (64, 10)]),
}

"""Four networks of the size that people train. A step is the loss, its gradients and AdamW."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from race_workloads import mean_square, random_weight

HEAD_SIZE = 64
STAGES = [(64, 64), (64, 64), (64, 128), (128, 128), (128, 256), (256, 256), (256, 512), (512, 512)]
"""ResNet-18's blocks, by their channels. One that widens also halves the image."""


class Network(NamedTuple):
    loss: Callable
    batch: tuple[int, ...]
    weights: list[tuple[int, ...] | int]
    """A number stands for the gain and the bias of a norm of that width."""
    words: int = 0
    """If not 0, the batch holds tokens."""
    is_trained = True

    def arrays(self, scale):
        generator = np.random.default_rng(0)
        shape = max(round(self.batch[0] * scale), 1), *self.batch[1:]
        draw = partial(generator.integers, 0, self.words) if self.words else generator.random
        made = [draw(shape).astype(np.int64 if self.words else np.float32)]
        for each in self.weights:
            if isinstance(each, int):
                made += [1 + random_weight(generator, (each,)), random_weight(generator, (each,))]
            else:
                made.append(random_weight(generator, each))
        return made


def language_model(m, tokens, table, positions, head, *weights):
    x = m.embed(tokens[:, :-1], table) + positions
    samples, steps, width = x.shape
    for at in range(0, len(weights), 8):
        gain, bias, to_heads, to_output, later_gain, later_bias, widen, narrow = weights[
            at : at + 8
        ]
        heads = m.layer_norm(x, gain, bias) @ to_heads
        heads = heads.reshape([samples, steps, 3, width // HEAD_SIZE, HEAD_SIZE])
        mixed = m.causal_attention(heads[:, :, 0], heads[:, :, 1], heads[:, :, 2])
        x = x + mixed.reshape([samples, steps, width]) @ to_output
        x = x + m.swish(m.layer_norm(x, later_gain, later_bias) @ widen) @ narrow
    return m.cross_entropy(x.reshape([-1, width]) @ head, tokens[:, 1:].reshape([-1]))


def transformer(samples, steps, words, width, layers):
    block = [
        width,
        (width, 3 * width),
        (width, width),
        width,
        (width, 4 * width),
        (4 * width, width),
    ]
    weights = [(words, width), (steps, width), (width, words), *block * layers]
    return Network(language_model, (samples, steps + 1), weights, words)


def resnet(m, x, *weights):
    def normalized(x, at, stride):
        return m.batch_norm(m.convolve(x, weights[at], stride), weights[at + 1], weights[at + 2])

    x, at = m.max_pool(m.relu(normalized(x, 0, 2))), 3
    for narrow, wide in STAGES:
        y = normalized(m.relu(normalized(x, at, wide // narrow)), at + 3, 1)
        x = m.relu(y + (m.convolve(x, weights[at + 6], 2) if wide > narrow else x))
        at += 7 if wide > narrow else 6
    return mean_square(x.mean((2, 3)) @ weights[at])


def resnet_weights():
    yield from ((64, 3, 7, 7), 64)
    for narrow, wide in STAGES:
        yield from ((wide, narrow, 3, 3), wide, (wide, wide, 3, 3), wide)
        yield from [(wide, narrow, 1, 1)] * (wide > narrow)
    yield 512, 100


def pinn(m, points, *weights):
    """The residual of Poisson's equation, so the gradient is a third derivative."""

    def field(x):
        for at in range(0, len(weights) - 1, 2):
            x = m.tanh(x @ weights[at] + weights[at + 1])
        return x @ weights[-1]

    return mean_square(m.laplacian(field, points) + points[:, 0])


NETWORKS = {
    "gpt": transformer(4, 256, 4096, 384, 4),
    "long_attention": transformer(1, 2048, 256, 256, 1),
    "resnet": Network(resnet, (8, 3, 128, 128), [*resnet_weights()]),
    "pinn": Network(pinn, (4096, 2), [(2, 64), (64,), *[(64, 64), (64,)] * 3, (64, 1)]),
}

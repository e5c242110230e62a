"""The least time that a step could take on this machine, by its products or its memory traffic."""

import time
import timeit

import numpy as np
from race_networks import STAGES

import xdsl_pir as paddle


def transformer(samples, steps, words, width, layers):
    """Causal attention has 2 products in the forward and 4 in the backward, of half the scores."""
    return 3 * samples * steps * width * (words + layers * (12 * width + steps))


def resnet():
    """By the direct method. The image needs no gradient."""
    total, pixels = 2 * 64 * 64 * 64 * 3 * 49, 32 * 32
    for narrow, wide in STAGES:
        pixels //= (wide // narrow) ** 2
        total += 3 * pixels * wide * (9 * (narrow + wide) + narrow * (wide > narrow))
    return 8 * total


# The multiply-adds of a step's products. A forward product has one or two more in the backward.
MULTIPLY_ADDS = {
    "gpt": transformer(4, 256, 4096, 384, 4),
    "long_attention": transformer(1, 2048, 256, 256, 1),
    "resnet": resnet(),
    "pinn": 3 * 18 * 4096 * 64 * 64,  # Three hidden layers, each passed 6 times for the loss.
    "loop": 200 * 3 * 8 * 32 * 32,
    "qat_mlp": 128 * (2 * 784 * 512 + 3 * 512 * 512 + 3 * 512 * 10),
    "attention": 1024 * 128 * (3 * 2 * 128 + 3 * 128 + 2 * 3 * 128 + 2 * 3 * 512),
    "convnet": 16 * (2 * 32 * 32 * 32 * 27 + 3 * 16 * 16 * 64 * 288),
}


def best_seconds(function):
    time.sleep(0.5)  # The other pool's threads stop spinning.
    return min(timeit.repeat(function, number=1, repeat=100))


matrix = np.ones((1024, 1024), np.float32)
square, product = paddle.to_tensor(matrix), paddle.jit.to_static(lambda x: x @ x)
ours, blas = best_seconds(lambda: product(square)), best_seconds(lambda: matrix @ matrix)
print(f"matmul: {2 * 1024**3 / ours / 1e9:.0f} GFLOP/s, numpy's {2 * 1024**3 / blas / 1e9:.0f}")
for name, count in MULTIPLY_ADDS.items():
    print(f"{name:14} {count / 1024**3 * min(ours, blas) * 1e3:.2f} ms")

x, y = (paddle.randn([2048, 1024]) for _ in range(2))
total = paddle.jit.to_static(lambda x, y: x + y)
seconds = best_seconds(lambda: total(x, y))
print(f"memory: {3 * 2048 * 1024 * 4 / seconds / 1e9:.0f} GB/s, adding two tensors of 8 MB")
print(f"{'pointwise':14} {seconds * 1e3:.2f} ms")  # It too reads two such tensors and writes one.

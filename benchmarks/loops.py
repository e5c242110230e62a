"""The cost of compiled loops: a scan by index and checkpoints, with gradients, and a decoder.

python benchmarks/loops.py
"""

import importlib.util
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from process import resident_mib, steady_seconds

import xdsl_pir as paddle

TRIPS, WIDTH = 2_000, 256
LONG_TRIPS, PLAIN_TRIPS, STATE, CHECKPOINTS = 100_000, 2_000, 16_384, 100


def seconds_of(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def scan(xs: Any, trips: Any) -> Any:
    h, out = paddle.zeros([WIDTH]), paddle.zeros(xs.shape)
    for i in range(trips):
        h = paddle.tanh(0.5 * h + xs[i])
        out[i] = h
    return (out * out).sum()


def scan_by_us(data: np.ndarray) -> Callable[[], Any]:
    compiled = paddle.jit.to_static(scan, full_graph=True)
    xs, trips = paddle.to_tensor(data, stop_gradient=False), paddle.to_tensor(TRIPS)
    return lambda: paddle.grad(compiled(xs, trips), xs)[0].numpy()


def scan_by_jax(data: np.ndarray) -> Callable[[], Any]:
    import jax
    import jax.numpy as jnp

    def loss(xs: Any) -> Any:
        _, out = jax.lax.scan(lambda h, x: (jnp.tanh(0.5 * h + x),) * 2, jnp.zeros(WIDTH), xs)
        return (out * out).sum()

    compiled, xs = jax.jit(jax.value_and_grad(loss)), jnp.asarray(data)
    return lambda: np.asarray(compiled(xs)[1])


def scan_by_torch(data: np.ndarray) -> Callable[[], Any]:
    import torch

    def loss(xs: Any) -> Any:
        h, out = torch.zeros(WIDTH), []
        for x in xs.unbind():
            out.append(h := torch.tanh(0.5 * h + x))
        return torch.stack(out).square().sum()

    return lambda: torch.func.grad(loss)(torch.from_numpy(data)).numpy()


def decode(x: Any, weights: Any, tokens: Any) -> Any:
    """One layer of attention with four heads, whose keys and values grow by a row a token."""
    keys = values = paddle.zeros([4, 0, WIDTH // 4])
    for _ in range(tokens):
        query, key, value = (x @ weights).reshape([3, 4, 1, -1]).unbind()
        keys, values = paddle.concat([keys, key], 1), paddle.concat([values, value], 1)
        scores = paddle.nn.functional.softmax(paddle.matmul(query, keys, transpose_y=True))
        x = paddle.tanh(x + (scores @ values).reshape([1, WIDTH]))
    return x


def report_decoder(tokens: int) -> None:
    x, weights = paddle.randn([1, WIDTH]), paddle.randn([WIDTH, 3 * WIDTH]) / 16
    for backend in ("native", "numpy"):
        compiled = paddle.jit.to_static(decode, full_graph=True, backend=backend)
        first = seconds_of(call := partial(compiled, x, weights, paddle.to_tensor(tokens)))
        print(
            f"decoding {tokens} tokens, {backend}: {steady_seconds(call) / tokens * 1e6:.0f} us a "
            f"token, first result {first:.1f} s"
        )


def drift(u: Any, end: Any) -> Any:
    t = paddle.zeros([], "float64")
    while t < end:
        u = u + 1e-5 * paddle.sin(u)
        t = t + 1 + 1e-9 * u[0].detach().astype("float64")
    return u.sum()


def report_drift(trips: int, checkpoints: int | None) -> None:
    """The memory is the peak over that of a process that has compiled the loop and run one trip
    of it without checkpoints."""
    u = paddle.to_tensor(np.linspace(0, 1, STATE, dtype=np.float32), stop_gradient=False)
    plain, compiled = (
        paddle.jit.to_static(drift, full_graph=True, checkpoints=n) for n in (None, checkpoints)
    )

    def gradient(function: Any, count: int) -> None:
        paddle.grad(function(u, paddle.to_tensor(count, "float64")), u)

    for _ in range(3):
        gradient(plain, 1)
    before = resident_mib()
    for _ in range(3):
        gradient(compiled, min(trips, PLAIN_TRIPS))
    seconds = seconds_of(lambda: gradient(compiled, trips))
    print(
        f"{trips:,} trips, checkpoints={checkpoints}: {seconds / trips * 1e6:.1f} us a trip, "
        f"{resident_mib('VmHWM') - before:.0f} MiB"
    )


def main() -> None:
    data, gradients = np.random.default_rng(0).normal(size=(TRIPS, WIDTH)).astype("f4"), []
    scans = {"xdsl_pir": scan_by_us, "jax": scan_by_jax, "torch": scan_by_torch}
    for name, make in scans.items():
        if importlib.util.find_spec(name) is None:
            continue
        first, steady = seconds_of(call := make(data)), steady_seconds(call)
        gradients.append(call())
        print(f"scan of {TRIPS:,} trips, {name}: {steady * 1e3:.2f} ms, first result {first:.1f} s")
        np.testing.assert_allclose(gradients[-1], gradients[0], rtol=1e-3, atol=1e-4)
    for tokens in (100, 1000):
        report_decoder(tokens)
    for arguments in ((PLAIN_TRIPS, 0), (LONG_TRIPS, CHECKPOINTS)):
        subprocess.run([sys.executable, __file__, *map(str, arguments)], check=True)


if __name__ == "__main__":
    report_drift(int(sys.argv[1]), int(sys.argv[2]) or None) if sys.argv[1:] else main()

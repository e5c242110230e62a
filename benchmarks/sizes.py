"""Time and memory at the usual size and at ten times that, for weights, trips and steps."""

import multiprocessing
import tempfile
import time
from pathlib import Path

import numpy as np
from process import resident_mib

import xdsl_pir as paddle

WIDTH = 1600
"""A square of floats this wide has 10 MB."""


def write_model(path, megabytes):
    net = paddle.nn.Sequential(*(paddle.nn.Linear(WIDTH, WIDTH) for _ in range(megabytes // 10)))
    spec = paddle.static.InputSpec([1, WIDTH], name="x")
    paddle.jit.to_static(net, [spec]).forward.program.save(path)


def load_and_run(path):
    runner = paddle.Interpreter(paddle.load_program(path), "numpy")
    runner.run({"x": np.ones((1, WIDTH), np.float32)})


def convert(path):
    paddle.load_program(path).save(path.with_name("converted.mlir"))


def loop_gradient(backend):
    def loss(x, trips):
        for _ in range(trips):
            x = paddle.tanh(x) + 0.1
        return x.sum()

    static = paddle.jit.to_static(loss, backend=backend, full_graph=True)
    x = paddle.to_tensor(np.ones(256, np.float32), stop_gradient=False)
    return lambda trips: static(x, paddle.to_tensor(trips)).backward()


def training(compiled):
    net, x = paddle.nn.Linear(16, 16), paddle.ones([4, 16])
    optimizer = paddle.optimizer.Adam(parameters=net.parameters())

    def loss():
        return net(x).square().mean()

    forward = paddle.jit.to_static(loss, full_graph=True) if compiled else loss

    def train(steps):
        for _ in range(steps):
            forward().backward()
            optimizer.step()
            optimizer.clear_grad()

    return train


def measure(job, *arguments):
    before, start = resident_mib(), time.perf_counter()
    job(*arguments)
    return f"{time.perf_counter() - start:6.2f} s {resident_mib('VmHWM') - before:5.0f} MiB"


def measure_warm(make, setting, size):
    (job := make(setting))(10)
    return measure(job, size)


def apart(function, *arguments):
    """In a fresh process, whose peak is its own."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(function, arguments)


if __name__ == "__main__":
    for megabytes in (100, 1000):
        with tempfile.TemporaryDirectory() as scratch:
            apart(write_model, path := Path(scratch, "model.json"), megabytes)
            for job in (load_and_run, convert):
                print(f"{megabytes:6} MB, {job.__name__:15}", apart(measure, job, path), flush=True)
    for size in (10_000, 100_000):
        for backend in ("numpy", "native"):
            print(
                f"{size:6} trips, {backend:12}", apart(measure_warm, loop_gradient, backend, size)
            )
        for name, compiled in (("eager", False), ("compiled", True)):
            print(f"{size:6} steps, {name:12}", apart(measure_warm, training, compiled, size))

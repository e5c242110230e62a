"""Trains a network with a PyLayer in two processes, each of which holds half of the batch.

XLA sums the gradients between them. At the end, this process trains alone on the whole batch, and
compares. It needs the `xla` extra.

    python examples/data_parallel.py
"""

import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import xdsl_pir as paddle
from xdsl_pir import nn
from xdsl_pir.static import InputSpec

PROCESSES, BATCH, STEPS = 2, 32, 20


class Round(paddle.autograd.PyLayer):
    """Rounds to eighths, and passes the gradient straight through where |x| < 1."""

    @staticmethod
    def forward(ctx, x):
        ctx.save_for_backward(x)
        return paddle.round(x * 8) / 8

    @staticmethod
    def backward(ctx, dy):
        (x,) = ctx.saved_tensor()
        return dy * (x.abs() < 1).astype(dy.dtype)


def train(part, **compiled_how):
    """Trains on a part of the batch. Gives the last step's loss and gradients."""
    paddle.seed(0)
    first, second = nn.Linear(8, 16), nn.Linear(16, 1)
    parameters = [*first.parameters(), *second.parameters()]
    optimizer = paddle.optimizer.SGD(0.1, parameters=parameters)

    @paddle.jit.to_static(input_spec=[InputSpec([None, 8]), InputSpec([None, 1])], **compiled_how)
    def loss_of(x, y):
        return ((second(Round.apply(first(x))) - y) ** 2).mean()

    x = np.random.default_rng(0).standard_normal((BATCH, 8), np.float32)
    y = np.tanh(x[:, :1] - x[:, 1:2])
    for _ in range(STEPS):
        optimizer.clear_grad()
        (loss := loss_of(paddle.to_tensor(x[part]), paddle.to_tensor(y[part]))).backward()
        optimizer.step()
    return [loss.numpy(), *(parameter.grad.numpy() for parameter in parameters)]


def work(rank, address, folder):
    import jax

    jax.distributed.initialize(address, PROCESSES, rank, coordinator_bind_address=address)
    share = BATCH // PROCESSES
    results = train(slice(rank * share, (rank + 1) * share), backend="xla", shard=["x", "y"])
    np.savez(Path(folder, f"{rank}.npz"), *results)


def main():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    with tempfile.TemporaryDirectory() as folder:
        commands = [[sys.executable, __file__, str(n), address, folder] for n in range(PROCESSES)]
        workers = [subprocess.Popen(command) for command in commands]
        try:
            if any(worker.wait(120) for worker in workers):
                sys.exit("a worker failed")
        finally:
            for worker in workers:
                worker.kill()
        alone = train(slice(None), backend="numpy")
        for rank in range(PROCESSES):
            with np.load(Path(folder, f"{rank}.npz")) as shared:
                pairs = list(zip(shared.values(), alone, strict=True))
            worst = max(np.abs(a - b).max() for a, b in pairs)
            print(f"process {rank}: loss {pairs[0][0]:.4f}, gradients within {worst:.0e} of one's")
            assert worst < 1e-5


if __name__ == "__main__":
    work(int(sys.argv[1]), *sys.argv[2:]) if sys.argv[1:] else main()

"""Per-sample gradients, a Jacobian and a Hessian, beside `jax.jit` and `torch.func`.

Each engine runs each workload in a process of its own, with no cache of compiled code. The targets
are the fastest peer's steady time, and a first result within 3 s.
"""

import importlib.util
import json
import os
import sys
import time
from itertools import pairwise

import numpy as np
from process import report_of, steady_seconds

SIZE, SAMPLES, WIDTHS = 256, 128, (64, 128, 128, 10)
FIRST_SECONDS = 3


def normal(*shape):
    rng = np.random.default_rng(shape)
    return rng.standard_normal(shape, np.float32) / np.float32(shape[0] ** 0.5)


def per_sample_gradients(engine):
    def loss(layers, x, y):
        for w, b in layers[:-1]:
            x = engine.tanh(x @ w + b)
        error = x @ layers[-1][0] + layers[-1][1] - y
        return (error * error).sum()

    shapes = pairwise(WIDTHS)
    layers = [[engine.tensor(normal(m, n)), engine.tensor(normal(n))] for m, n in shapes]
    xs, ys = (engine.tensor(normal(SAMPLES, width)) for width in (WIDTHS[0], WIDTHS[-1]))
    return engine.func.vmap(engine.func.grad(loss), (None, 0, 0)), (layers, xs, ys)


def two_layers(engine):
    def f(x, v, w):
        return engine.tanh(engine.tanh(x @ v) @ w)

    return f, [
        engine.tensor(a) for a in (normal(SIZE), normal(SIZE, SIZE), normal(SIZE, SIZE).T.copy())
    ]


def jacobian(engine):
    f, args = two_layers(engine)
    return engine.func.jacrev(f), args


def hessian(engine):
    f, args = two_layers(engine)
    return engine.func.hessian(lambda *args: (f(*args) ** 2).sum()), args


class Ours:
    def __init__(self):
        import xdsl_pir as pir

        self.func, self.tanh, self.tensor = pir.func, pir.tanh, pir.to_tensor
        self.compile = lambda f: pir.jit.to_static(f, full_graph=True)


class Jax:
    def __init__(self):
        import jax

        self.func, self.tanh, self.tensor = jax, jax.numpy.tanh, jax.numpy.asarray
        self.compile = lambda f: lambda *args, f=jax.jit(f): jax.block_until_ready(f(*args))  # noqa: B008


class Torch:
    def __init__(self):
        import torch

        self.func, self.tanh, self.tensor = torch.func, torch.tanh, torch.from_numpy
        self.compile = lambda f: f


WORKLOADS = {each.__name__: each for each in (per_sample_gradients, jacobian, hessian)}
ENGINES = {"xdsl_pir": Ours, "jax": Jax, "torch": Torch}


def magnitude(result):
    if isinstance(result, list | tuple):
        return sum(map(magnitude, result))
    return float(np.abs(np.asarray(result)).sum(dtype=np.float64))


def measure(workload, name):
    engine = ENGINES[name]()
    function, args = WORKLOADS[workload](engine)
    start = time.perf_counter()
    step = engine.compile(function)
    result = step(*args)
    first = time.perf_counter() - start
    return {"first": first, "steady": steady_seconds(lambda: step(*args)), "sum": magnitude(result)}


def main():
    os.environ["XDSL_PIR_CACHE"] = ""
    names, missed = [name for name in ENGINES if importlib.util.find_spec(name)], False
    for workload in WORKLOADS:
        reports = {name: report_of([sys.executable, __file__, workload, name]) for name in names}
        for name, report in reports.items():
            shown = report and f"{report['steady'] * 1e3:8.3f} ms, first {report['first']:5.2f} s"
            print(f"{workload:21} {name:9} {shown or 'failed'}")
        if (ours := reports.pop("xdsl_pir")) is None:
            return True
        for peer in filter(None, reports.values()):
            np.testing.assert_allclose(ours["sum"], peer["sum"], 1e-4)
            missed |= ours["steady"] > peer["steady"]
        missed |= ours["first"] > FIRST_SECONDS
    return missed


if __name__ == "__main__":
    if len(sys.argv) == 3:
        print(json.dumps(measure(*sys.argv[1:])))
    else:
        sys.exit(main())

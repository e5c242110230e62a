"""Ten elementwise ops over 4M floats. The target is 3 times the numpy back end's speed."""

import sys
import timeit

import numpy as np
from xdsl.dialects.builtin import ModuleOp

import xdsl_pir as pir
from xdsl_pir.dialects import pd_op
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.types import type_of
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.meta import TensorMeta

TARGET = 3


def main():
    generator = np.random.default_rng(0)
    shapes = {"x": (4096, 1024), "y": (4096, 1024), "bias": (1024,)}
    feeds = {name: generator.standard_normal(shape, np.float32) for name, shape in shapes.items()}
    module = ModuleOp([])
    emitter = Emitter(module.body.block)
    x, y, bias = (
        emitter.wrap(
            emitter.insert(pd_op.DataOp(name, type_of(TensorMeta(a.shape, a.dtype)))).value
        )
        for name, a in feeds.items()
    )
    with emitter.tracing():
        gate = op.tanh(x * y + bias)
        out = op.sqrt(op.abs(op.relu(gate * x - y) * 0.5 + gate))
    emitter.insert(pd_op.FetchOp("out", emitter.unwrap(out)))
    seconds = {}
    for backend in ("numpy", "native"):
        interpreter = pir.Interpreter(pir.Program(module), backend)
        seconds[backend] = min(timeit.repeat(lambda: interpreter.run(feeds), number=1, repeat=30))  # noqa: B023
        print(f"{backend:6} {seconds[backend] * 1e3:6.2f} ms")
    print(f"ratio  {(ratio := seconds['numpy'] / seconds['native']):6.1f}")
    return ratio < TARGET


if __name__ == "__main__":
    sys.exit(main())

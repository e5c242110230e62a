"""CPU seconds of each pass on a program of N ops and on one of 10 N.

python benchmarks/scaling.py [N]
"""

import gc
import sys
import time

import numpy as np
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block
from xdsl.passes import PassPipeline

import xdsl_pir
from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.types import InletType, OutletType, type_of
from xdsl_pir.dialects.verification import verify
from xdsl_pir.ops import TensorMeta, dtypes
from xdsl_pir.passes.pipeline import make_context, multiverse

TENSOR = type_of(TensorMeta((4,), dtypes.float32))
STEPS = (
    "autodiff{wrt=x}",
    "eager-deletion",
    "prune",
    "decompose",
    "fold-constants",
    "split-training{part=forward}",
    "prune-backward",
    "inline-pylayer",
    "pd-op-to-kernel",
)


def call(emitter, name, *operands):
    return emitter.call(name, operands).results[0]


def layer(top, x):
    forward = Emitter(Block(arg_types=[InletType.of([TENSOR]), TENSOR]))
    y = call(forward, "tanh", forward.block.args[1])
    forward.insert(pir.TuplePushOp(forward.block.args[0], [y]))
    forward.insert(pir.YieldOp([y]))
    backward = Emitter(Block(arg_types=[OutletType.of([TENSOR]), TENSOR]))
    (saved,) = backward.insert(pir.TuplePopOp(backward.block.args[0])).results
    backward.insert(pir.YieldOp([call(backward, "multiply", backward.block.args[1], saved)]))
    return top.insert(pir.PyLayerOp([x], [TENSOR], forward.block, backward.block)).results[0]


def branch(top, condition, x):
    sides = [Emitter(Block()) for _ in range(2)]
    for side, name in zip(sides, ("sin", "cos")):
        side.insert(pir.YieldOp([call(side, name, call(side, name, x))]))
    return top.insert(pir.IfOp(condition, [TENSOR], *(side.block for side in sides))).results[0]


def build(size):
    """A chain of pylayers, branches and plain ops: 20 ops a link."""
    module = ModuleOp([])
    top = Emitter(module.body.block)
    h = x = top.insert(pd_op.DataOp("x", TENSOR)).value
    condition = top.insert(pd_op.DataOp("c", type_of(TensorMeta((), dtypes.bool_)))).value
    for _ in range(size // 20):
        h = branch(top, condition, layer(top, h))
        for name in ("add", "multiply") * 3:
            h = call(top, name, h, x)
    top.insert(pd_op.FetchOp("y", h))
    return module


def measure(size):
    seconds = {}

    def timed(name, action):
        gc.collect()
        start = time.process_time()
        result = action()
        seconds[name] = time.process_time() - start
        return result

    module = build(size)
    timed("verify", lambda: verify(module))
    runner = timed("prepare", lambda: xdsl_pir.Interpreter(xdsl_pir.Program(module), "numpy"))
    timed("run", lambda: runner.run({"x": np.zeros(4, np.float32), "c": True}))
    for step in STEPS:
        pipeline = PassPipeline.parse_spec(multiverse().all_passes, step)
        timed(step, lambda pipeline=pipeline: pipeline.apply(make_context(), module))
    return seconds


if __name__ == "__main__":
    size = int(sys.argv[1]) if sys.argv[1:] else 10_000
    measure(20)
    small, large = measure(size), measure(10 * size)
    print(f"{'':30} {size:>8} {10 * size:>8}  ratio")
    for name in small:
        print(f"{name:30} {small[name]:8.2f} {large[name]:8.2f} {large[name] / small[name]:6.1f}")

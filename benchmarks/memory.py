"""Peak memory of a chain of 100 pylayers over 16 MB tensors, and leaks over 1,000 runs."""

import gc
import tempfile
import tracemalloc
from pathlib import Path

import numpy as np

import xdsl_pir as pir

LAYERS, ELEMENTS = 100, 4_000_000
LAYER = """
%h{next} = pir.pylayer(%h{this}) : (!t) -> !t {{
^bb0(%inlet: !pir.inlet<!t>, %a: !t):
  %scaled = pd_op.scale(%a, scale = 1.5) : (!t) -> !t
  %y = pd_op.tanh(%scaled) : (!t) -> !t
  pir.tuple_push %inlet[%y] : !t
  pir.yield %y : !t
}} backward {{
^bb0(%outlet: !pir.outlet<!t>, %dy: !t):
  %y = pir.tuple_pop %outlet : !t
  %square = pd_op.multiply(%y, %y) : (!t, !t) -> !t
  %slope = pd_op.scale(%square, scale = -1.0, bias = 1.0) : (!t) -> !t
  %dx = pd_op.multiply(%dy, %slope) : (!t, !t) -> !t
  pir.yield %dx : !t
}}"""


def chain():
    layers = "".join(LAYER.format(this=index, next=index + 1) for index in range(LAYERS))
    text = f'!t = tensor<?xf32>\n%h0 = pd_op.data "x" : !t{layers}\n'
    with tempfile.TemporaryDirectory() as scratch:
        (path := Path(scratch, "chain.mlir")).write_text(f'{text}pd_op.fetch "y" = %h{LAYERS} : !t')
        return pir.load_program(path)


def traced(runner, feeds, runs):
    """(bytes left, peak bytes) of some runs."""
    gc.collect()
    tracemalloc.start()
    for _ in range(runs):
        runner.run(feeds)
    gc.collect()
    sizes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return sizes


if __name__ == "__main__":
    inference = chain()
    training = inference.apply("autodiff{wrt=x}")
    forward = training.apply("split-training{part=forward}")
    large, small = np.ones(ELEMENTS, np.float32), np.ones(1000, np.float32)
    for backend in ("numpy", "native"):
        for name, program, saved in (("inference", inference, 0), ("training", training, LAYERS)):
            _, peak = traced(pir.Interpreter(program, backend), {"x": large}, 2)
            print(f"{backend:7} {name:10} peak {peak / large.nbytes:6.1f} tensors ({saved} saved)")
        for name, program in (("training", training), ("forward", forward)):
            runner = pir.Interpreter(program, backend)
            traced(runner, {"x": small}, 5)
            left, _ = traced(runner, {"x": small}, 1000)
            print(f"{backend:7} {name:10} {left} bytes left after 1,000 runs")

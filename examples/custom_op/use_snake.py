"""Calls the op of `snake.py` eagerly, and compiled."""

import snake  # noqa: F401 (it registers the op)

import xdsl_pir as pir
from xdsl_pir._C_ops import call


def activation(x):
    return call("demo.snake", x, 2.0)


x = pir.to_tensor([-1.0, 0.0, 1.0], stop_gradient=False)
activation(x).sum().backward()
print("slope", x.grad.numpy())

compiled = pir.jit.to_static(activation)
print("y", compiled(x).numpy())
print(compiled.explain())

"""An op of one's own. From the top of the repository:

pir-run examples/custom_op/snake.pir --plugin examples/custom_op/snake.py
"""

from pathlib import Path

import numpy as np

from xdsl_pir.ops import OpError, api, gradient, kernel, load_table, lowering_rule, type_rule

load_table(Path(__file__).with_name("snake.yaml"), namespace="demo")


@type_rule("demo.snake")
def snake_type(x, frequency):
    if frequency == 0:
        raise OpError("'frequency' must not be 0")
    return x


@kernel("demo.snake")
def snake(x, frequency):
    return x + np.sin(frequency * x) ** 2 / frequency


@gradient("demo.snake", "x")
def snake_grad(x, out_grad, frequency):
    return out_grad * (1 + api.sin(x * (2 * frequency)))


@lowering_rule("demo.snake")
def snake_lowering(out, x, frequency):
    return x + api.square(api.sin(x * frequency)) / frequency

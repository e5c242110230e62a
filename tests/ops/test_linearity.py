"""Where the analysis of backwards calls an op linear, the op's samples must bear that out."""

import numpy as np
from op_harness import all_samples, call, leaves, mapped
from xdsl.ir import Block

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.types import type_of
from xdsl_pir.ops.meta import TensorMeta
from xdsl_pir.ops.tensor_array import TensorArray
from xdsl_pir.ops.value import apply
from xdsl_pir.passes.autodiff.linearity import Degree, degrees_of


def is_called_linear(sample, arrays, degrees):
    block = Block(arg_types=[type_of(TensorMeta(x.shape, x.dtype)) for x in arrays])
    emitter, arguments = Emitter(block), iter(block.args)
    op = emitter.call(sample.op.name, mapped(lambda _: next(arguments), sample.args))
    emitter.insert(pir.YieldOp(op.results[:1]))
    return degrees_of(block, dict(zip(block.args, degrees))) == [Degree.LINEAR]


def first_result(sample, arrays):
    given = iter(arrays)
    args = mapped(lambda _: next(given), sample.args)
    found = call(lambda *values: apply(sample.op.name, *values), *args)
    return np.concatenate([x.ravel() for x in leaves(found[0] if type(found) is tuple else found)])


def cases_of(arrays):
    """One input varies while the others are constant or zero; or all vary."""
    floats = [x.dtype.kind in "fc" for x in arrays]
    for varying in [index for index, is_float in enumerate(floats) if is_float]:
        for other in (Degree.CONSTANT, Degree.ZERO, Degree.LINEAR):
            degrees = [other if is_float else Degree.CONSTANT for is_float in floats]
            yield [*degrees[:varying], Degree.LINEAR, *degrees[varying + 1 :]]


def test_an_op_that_is_called_linear_is_additive():
    generator, linear, wrong = np.random.default_rng(0), set(), []
    for sample in all_samples():
        arrays = [x for x in leaves(sample.args) if isinstance(x, np.ndarray | TensorArray)]
        if "array" in sample.op.name or any(isinstance(x, TensorArray) for x in arrays):
            continue
        for degrees in dict.fromkeys(map(tuple, cases_of(arrays))):
            if not is_called_linear(sample, arrays, degrees):
                continue
            if Degree.ZERO in degrees and sample.op.name.endswith(("divide", "solve")):
                continue  # It would divide by zero.
            linear.add(sample.op.name)
            a, b = ([generator.normal(0, 9, x.shape) for x in arrays] for _ in range(2))
            results = [
                first_result(
                    sample,
                    [
                        x if degree == Degree.CONSTANT else np.asarray(new * bool(degree), x.dtype)
                        for x, new, degree in zip(arrays, point, degrees)
                    ],
                )
                for point in (a, b, [*map(np.add, a, b)])
            ]
            if not np.allclose(results[0] + results[1], results[2], 1e-4, 1e-4, equal_nan=True):
                wrong.append((sample.op.name, degrees))
    assert not wrong
    assert linear >= {
        *("add", "multiply", "divide", "scale", "matmul", "conv2d", "sum", "mean", "cumsum"),
        *("where", "concat", "split", "slice", "gather", "scatter", "pad", "tile", "einsum"),
    }

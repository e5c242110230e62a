"""Samples of ops, and the means to run and differentiate them on arrays."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path

import numpy as np

from xdsl_pir.ops import compute
from xdsl_pir.ops.gradients import as_results, through_decomposition
from xdsl_pir.ops.inference import infer, metas_of
from xdsl_pir.ops.meta import compatible
from xdsl_pir.ops.registry import OpDef, lookup
from xdsl_pir.ops.spec import REQUIRED, Arg, OpSpec, Output
from xdsl_pir.ops.tensor_array import TensorArray
from xdsl_pir.ops.value import Value, evaluating

_rng = np.random.default_rng(0)


def normal(*shape):
    return np.asarray(_rng.standard_normal(shape))


def positive(*shape):
    return np.asarray(_rng.uniform(0.5, 2, shape))


def unit(*shape):
    return np.asarray(_rng.uniform(0.1, 0.9, shape))


def complex_normal(*shape):
    return np.asarray(normal(*shape) + 1j * normal(*shape))


def arguments(op, tensors, attributes):
    """All args in table order. Inputs that are left out are None; attributes, their defaults."""
    assert attributes.keys() <= op.spec.position.keys()
    args = [*tensors, *[None] * (len(op.spec.inputs) - len(tensors))]
    args += [attributes.get(arg.name, arg.default) for arg in op.spec.attributes]
    assert not any(arg is REQUIRED for arg in args), f"an attribute of {op.name} is missing"
    return args


@dataclass
class Sample:
    op: OpDef
    args: list
    expect: Callable | None
    """The answer from the input arrays, by other means than the op's own rules."""


_samples = []


def sample(name, /, *tensors, expect=None, **attributes):
    op = lookup(name)
    _samples.append(Sample(op, arguments(op, tensors, attributes), expect))


@cache
def all_samples():
    global _rng
    for path in sorted(Path(__file__).with_name("op_samples").glob("*.py")):
        _rng = np.random.default_rng(0)
        import_module(f"op_samples.{path.stem}")
    return _samples


def mapped(function, tree, leaf=np.ndarray | TensorArray):
    if isinstance(tree, list | tuple):
        return type(tree)(mapped(function, item, leaf) for item in tree)
    return function(tree) if isinstance(tree, leaf) else tree


def leaves(tree):
    return [x for item in tree for x in leaves(item)] if isinstance(tree, list | tuple) else [tree]


class Tracked(Value):
    """Data together with the type that inference gave it, which may say less."""

    def __init__(self, data, meta=None):
        self.data, self._meta = data, meta or compute.Concrete(data).meta

    @property
    def meta(self):
        return self._meta


def _tracked(data, meta):
    if isinstance(data, list):
        return [_tracked(*pair) for pair in zip(data, meta, strict=True)]
    return None if data is None else Tracked(data, meta)


def data_of(tree):
    return mapped(lambda value: value.data, tree, Value)


def evaluate(name, args):
    """Runs an op, and holds each result to its inferred type."""
    op = lookup(name)
    inferred = infer(op, metas_of(list(args)))
    with np.errstate(all="ignore"):
        given = as_results(op, compute.evaluate(name, mapped(compute.Concrete, data_of(args))))
    for value, meta in zip(given, inferred, strict=True):
        excused = value is None and op.spec.forward
        assert excused or compatible(metas_of(value), meta), f"{name}: {metas_of(value)} vs {meta}"
    results = tuple(map(_tracked, data_of(given), inferred))
    return results[0] if len(results) == 1 else results


def call(function, *args, track=Tracked):
    """Runs a function over `Value`s on arrays."""
    with evaluating(evaluate):
        return data_of(function(*mapped(track, args)))


def run(name, /, *tensors, **attributes):
    args = arguments(lookup(name), tensors, attributes)
    return call(lambda *values: evaluate(name, values), *args)


def pulled_back(function, count):
    """`function` maps `count` values to a list. This maps them and cotangents to gradients."""
    spec = OpSpec("function", (Arg("x", "Tensor[]"),), (Output("out", "Tensor[]"),))
    op = OpDef(spec, composite=lambda values: function(*values))

    def gradients(*values):
        (found,) = through_decomposition(op, [list(values[:count])], [list(values[count:])], [True])
        return [0 * x if g is None else g for g, x in zip(found or [None] * count, values)]

    return gradients


def check_gradients(function, arrays, order=2):
    """Holds the gradient along a random direction of each input to a central difference."""
    rng, step = np.random.default_rng(order), 1e-6

    def like(x):
        real, imag = rng.standard_normal((2, *x.shape))
        return np.asarray(real + 1j * imag if x.dtype.kind == "c" else real, x.dtype)

    cotangents = list(map(like, call(function, *arrays)))
    backward = pulled_back(function, len(arrays))

    def loss(index, change):
        moved = [np.asarray(x + change) if i == index else x for i, x in enumerate(arrays)]
        return sum(np.vdot(c, y).real for c, y in zip(cotangents, call(function, *moved)))

    for index, (x, gradient) in enumerate(zip(arrays, call(backward, *arrays, *cotangents))):
        assert (gradient.shape, gradient.dtype) == (x.shape, x.dtype)
        direction = like(x)
        slope = (loss(index, step * direction) - loss(index, -step * direction)) / (2 * step)
        where = f"input {index}, with {order - 1} orders to go"
        np.testing.assert_allclose(
            np.vdot(direction, gradient).real, slope, 1e-4, 1e-6, False, where
        )
    if order > 1:
        check_gradients(backward, [*arrays, *cotangents], order - 1)

"""Compares the gradients of a compiled function with eager mode's. None is not zeros."""

import functools
import warnings
from unittest import mock

import numpy as np

import xdsl_pir as paddle
from xdsl_pir.jit.trace import RunEagerly, Trace


def leaf(values, dtype="float64"):
    return paddle.to_tensor(values, dtype, stop_gradient=False)


def plain(tensors):
    return [None if tensor is None else tensor.numpy() for tensor in tensors]


def assert_same_gradients(found, expected, tolerance=1e-9):
    assert [each is None for each in found] == [each is None for each in expected]
    for got, want in zip(found, expected):
        if want is not None:
            assert np.isfinite(want).all()
            np.testing.assert_allclose(got, want, tolerance, tolerance)


def compiled(function, backend="numpy", **options):
    return paddle.jit.to_static(function, full_graph=True, backend=backend, **options)


def assert_compiles_alike(scenario, backend="numpy", tolerance=1e-9):
    """`scenario(wrap)` gives tensors. No call of what it wraps may fall back on eager mode."""

    def strictly(function, **options):
        static = compiled(function, backend, **options)

        @functools.wraps(function)
        def call(*args):
            result = static(*args)
            assert all(ran_compiled)
            return result

        return call

    def noting(trace, *args):
        ran_compiled.append(type(result := run(trace, *args)) is not RunEagerly)
        return result

    ran_compiled, run = [], Trace._call
    with mock.patch.object(Trace, "_call", noting), warnings.catch_warnings(action="error"):
        found = plain(scenario(strictly))
    assert ran_compiled
    assert_same_gradients(found, plain(scenario(lambda function, **_: function)), tolerance)

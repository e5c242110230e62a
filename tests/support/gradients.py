"""Compares the gradients of a compiled function with eager mode's. None is not zeros."""

import numpy as np

import xdsl_pir as paddle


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

"""Runs one piece of Python with its function compiled and without, and compares what it saw.

A scenario takes what to wrap its function in, and gives nested lists of observations.
"""

import functools
import re
import warnings

import numpy as np
import pytest
from numpy.testing import assert_equal

import xdsl_pir as paddle

_to_static = functools.partial(paddle.jit.to_static, backend="numpy")


def _observed(value):
    if isinstance(value, paddle.Tensor | np.ndarray):
        return _observed(value.tolist())
    if isinstance(value, list | tuple):
        return [_observed(item) for item in value]
    if isinstance(value, dict):
        return [[key, _observed(item)] for key, item in value.items()]
    return f"{value + 0.0:.5g}" if isinstance(value, float) else repr(value)


def outcome(scenario, wrap):
    """The observations, and the text of each warning."""
    paddle.seed(0)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        return _observed(scenario(wrap)), [str(each.message) for each in caught]


def eagerly(scenario):
    return outcome(scenario, lambda function, **_: function)[0]


def compiles(scenario):
    """Makes a test: the scenario sees what it sees in eager mode, with no warning."""

    def test():
        found, said = outcome(scenario, functools.partial(_to_static, full_graph=True))
        assert not said, said
        assert_equal(found, eagerly(scenario))

    return test


def runs_eagerly(pattern):
    """Makes a test: it sees the same, after one warning with a line of its own and this cause."""

    def decorate(scenario):
        def test():
            found, said = outcome(scenario, _to_static)
            assert_equal(found, eagerly(scenario))
            file = re.escape(scenario.__code__.co_filename)
            assert len(said) == 1, said
            assert re.search(rf"runs eagerly.*{file}:\d+: .*{pattern}", said[0]), said

        return test

    return decorate


def warns(pattern):
    """Makes a test: whatever it sees, it is told of a difference."""

    def decorate(scenario):
        def test():
            with pytest.warns(UserWarning, match=pattern):
                scenario(_to_static)

        return test

    return decorate


def attempt(function, *args):
    """The result, or the exception's type."""
    try:
        return function(*args)
    except (ArithmeticError, LookupError, NameError, TypeError, ValueError) as error:
        return type(error).__name__

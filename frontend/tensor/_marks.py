"""What a function's definition tells `pir-opgen generate`. At run time the marks do nothing.

Each public function of this package is `paddle.NAME`, and `Tensor.NAME` if it takes a tensor first.
"""

from typing import TypeVar

_Function = TypeVar("_Function")


def not_a_method(function: _Function) -> _Function:
    return function


def also_a_method(function: _Function) -> _Function:
    return function


def also_in_place(function: _Function) -> _Function:
    """There is a form `NAME_`, whose result must have the first argument's shape."""
    return function


def also_in_place_retyping(function: _Function) -> _Function:
    """There is a form `NAME_`, which may change the first argument's shape or dtype."""
    return function

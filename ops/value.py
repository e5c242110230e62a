"""`Value` and `apply`: what composite ops and gradient rules are written against.

A rule only calls `apply`. The current evaluator decides what that means: computing on arrays,
inferring types, recording for eager autograd, or emitting IR.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NoReturn, TypeAlias

from . import dtypes
from .dtypes import DType
from .errors import NotStaticError
from .meta import DYNAMIC, ArrayMeta, Shape, TensorMeta

Number: TypeAlias = bool | int | float | complex
Scalar: TypeAlias = "Number | Value"
Size: TypeAlias = "int | Value"
"""An integer, or a 0-D tensor if it is computed at run time."""
Sizes: TypeAlias = Sequence[Size]
IntArray: TypeAlias = "Sizes | Value"

Evaluator: TypeAlias = Callable[[str, Sequence[Any]], Any]
"""Takes an op's name and all its args in table order. Gives its result, or a tuple of several."""

evaluator: ContextVar[Evaluator] = ContextVar("evaluator")


def apply(name: str, *args: Any) -> Any:
    return evaluator.get()(name, args)


@contextmanager
def evaluating(with_: Evaluator) -> Iterator[None]:
    token = evaluator.set(with_)
    try:
        yield
    finally:
        evaluator.reset(token)


class Value:
    """A tensor or tensor array. Each evaluator has a subclass. `==` is identity."""

    __slots__ = ()

    data: Any = None
    """The elements as an array, if the evaluator knows them."""
    formulas: Any = None
    """The same where some are symbolic sizes, as an array of objects."""

    @property
    def meta(self) -> TensorMeta | ArrayMeta:
        raise NotImplementedError

    @property
    def dims(self) -> Shape:
        """The shape as far as it is known now: `DYNAMIC` stands for the rest."""
        meta = self.meta
        assert isinstance(meta, TensorMeta)
        return meta.shape

    @property
    def dtype(self) -> DType:
        return self.meta.dtype

    @property
    def ndim(self) -> int:
        return len(self.dims)

    def extent(self, axis: int) -> int | Value:
        """One dimension's size: a number, or a 0-D int64 tensor if it is dynamic."""
        if self.dims[axis] != DYNAMIC:
            return self.dims[axis]
        axis %= self.ndim
        return apply("slice", apply("shape64", self), (0,), (axis,), (axis + 1,), (1,), (0,))

    def extents(self) -> tuple[int | Value, ...]:
        return tuple(self.extent(axis) for axis in range(self.ndim))

    def _lift(self, other: Scalar) -> Value:
        return other if isinstance(other, Value) else constant(other, self.dtype)

    def __add__(self, other: Scalar) -> Value:
        return apply("add", self, self._lift(other))

    def __radd__(self, other: Scalar) -> Value:
        return apply("add", self._lift(other), self)

    def __sub__(self, other: Scalar) -> Value:
        return apply("subtract", self, self._lift(other))

    def __rsub__(self, other: Scalar) -> Value:
        return apply("subtract", self._lift(other), self)

    def __mul__(self, other: Scalar) -> Value:
        return apply("multiply", self, self._lift(other))

    def __rmul__(self, other: Scalar) -> Value:
        return apply("multiply", self._lift(other), self)

    def __truediv__(self, other: Scalar) -> Value:
        return apply("divide", self, self._lift(other))

    def __rtruediv__(self, other: Scalar) -> Value:
        return apply("divide", self._lift(other), self)

    def __floordiv__(self, other: Scalar) -> Value:
        return apply("floor_divide", self, self._lift(other))

    def __mod__(self, other: Scalar) -> Value:
        return apply("remainder", self, self._lift(other))

    def __neg__(self) -> Value:
        return self * -1

    def __lt__(self, other: Scalar) -> Value:
        return apply("less_than", self, self._lift(other))

    def __le__(self, other: Scalar) -> Value:
        return apply("less_equal", self, self._lift(other))

    def __gt__(self, other: Scalar) -> Value:
        return apply("greater_than", self, self._lift(other))

    def __ge__(self, other: Scalar) -> Value:
        return apply("greater_equal", self, self._lift(other))

    def __and__(self, other: Value) -> Value:
        return apply("bitwise_and", self, other)

    def __or__(self, other: Value) -> Value:
        return apply("bitwise_or", self, other)

    def __invert__(self) -> Value:
        return apply("bitwise_not", self)

    def _not_static(self) -> NoReturn:
        raise NotStaticError("the value of a tensor is only known at run time")

    def __bool__(self) -> bool:
        self._not_static()

    def __index__(self) -> int:
        self._not_static()

    def __float__(self) -> float:
        self._not_static()

    def __len__(self) -> int:
        self._not_static()

    def __iter__(self) -> Iterator[Any]:
        self._not_static()


def constant(number: Number, dtype: DType) -> Value:
    """A 0-D tensor."""
    return apply("full", (), number, dtype, "cpu")


def zeros_like(value: Any) -> Any:
    """The gradient that stands for "none": of a tensor, a list of them, or a tensor array."""
    if isinstance(value, list):
        return [zeros_like(item) for item in value]
    if isinstance(value.meta, ArrayMeta):
        return apply("create_array", value.dtype)
    return apply("full_like", value, 0, None, "cpu")


def accumulate(a: Any, b: Any) -> Any:
    """The sum of two gradients of one value. None counts as zero, also inside a list."""
    if a is None or b is None:
        return b if a is None else a
    if isinstance(a, list):
        return [accumulate(x, y) for x, y in zip(a, b)]
    return apply("array_add" if isinstance(a.meta, ArrayMeta) else "add", a, b)


def is_differentiable(value: Any) -> bool:
    if isinstance(value, list):
        return any(map(is_differentiable, value))
    return value is not None and value.dtype in dtypes.DIFFERENTIABLE

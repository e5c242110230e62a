"""What a lowering is written against, beyond `apply`.

A lowering expresses an op in the few primitives that every target has. It takes the type of the
op's result, or a tuple of several, and then the op's args. Whatever is known folds as it goes, so
one lowering serves fixed and dynamic sizes alike, and may look at a value's `data`.

A primitive is an op of the table in one plain form. Its operands have one dtype, which is bool,
int32, int64, float32, float64 or complex unless it only moves or casts them. Indices and axes
count from the front, and a size is a tensor only on a target with dynamic shapes.

| Primitive | Form |
|---|---|
| Elementwise ops | The operands broadcast. `round` has no decimals; shifts are logical, below 64 |
| `reshape`, `expand` | A 0 is a size like any other. One size of a `reshape` may be -1 |
| `transpose`, `concat`, `take_slices`, `scatter_rows` | |
| `strided_slice` | The ranges lie within the tensor, and go up |
| `pad` | No amount that is a number is negative |
| `sum`, `prod`, `max`, `min` | Some axes are given |
| `matmul` | Of matrices, or of batches of them, and neither is transposed |
| `convolution`, `argsort`, `arange` | Optional. Fixed paddings; stable; from 0 in steps of 1 |
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeAlias, cast

from .dtypes import Array
from .errors import PirError
from .meta import TensorMeta
from .value import Value, evaluator

Values: TypeAlias = tuple[Any, ...]
"""Tensors, or on a target with dynamic shapes also tensor arrays."""
LoopBody: TypeAlias = Callable[..., tuple[Value, Values]]
"""From a loop's values to the next condition and values."""


class UnsupportedError(PirError):
    """The target cannot express an op with these attributes or dtypes."""


class LoweringEvaluator(Protocol):
    """The evaluator under which lowerings run."""

    def primitive(self, name: str, out: Any, args: Sequence[Any]) -> Any: ...
    def constant(self, data: Any) -> Value: ...
    def require(self, holds: Callable[[], Value]) -> None: ...
    def branch(
        self, condition: Value, then: Callable[[], Values], otherwise: Callable[[], Values]
    ) -> Values: ...
    def loop(self, condition: Value, values: Values, body: LoopBody) -> Values: ...


def _current() -> LoweringEvaluator:
    return cast(LoweringEvaluator, evaluator.get())


def try_primitive(name: str, out: TensorMeta | Sequence[TensorMeta], *args: Any) -> Any:
    """The result of an op in its plain form, or None if the target lacks it."""
    return _current().primitive(name, out, args)


def primitive(name: str, out: TensorMeta, *args: Any) -> Value:
    if (result := try_primitive(name, out, *args)) is None:
        raise UnsupportedError(f"it needs pd_op.{name}")
    return result


def literal(data: Array | bool | float) -> Value:
    """A tensor whose elements are known."""
    return _current().constant(data)


def require(holds: Callable[[], Value]) -> None:
    """Where the kernel would raise unless all elements are true. A target may leave that out."""
    _current().require(holds)


def branch(condition: Value, then: Callable[[], Values], otherwise: Callable[[], Values]) -> Values:
    return _current().branch(condition, then, otherwise)


def loop(condition: Value, values: Values, body: LoopBody) -> Values:
    return _current().loop(condition, values, body)

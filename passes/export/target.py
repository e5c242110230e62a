"""The few primitives that each export implements. The `rules` reduce every op to them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from contextvars import ContextVar
from typing import Any, ClassVar, NamedTuple

import numpy as np
from xdsl.ir import Operation

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import DType
from xdsl_pir.ops.errors import NotStaticError, PirError
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.meta import DYNAMIC, TensorMeta
from xdsl_pir.ops.value import Value

from .graph import Graph, Tensor

Ints = Sequence[int]
Sizes = Sequence["int | Value"]
"""Only a target with dynamic shapes is given a size that is a tensor, 0-D and int64."""

FITS, VALID = "fits", "valid"
"""Flags of a run: that no stack overflowed, and that no op was given data that it refuses."""


class Unsupported(PirError):
    """The target cannot express an op with these attributes or dtypes."""


class Unreachable(PirError):
    """Any run that came here would fail, so the branch or loop around it is not entered."""


class Refusal(NamedTuple):
    op: Operation
    cause: PirError | None
    """None if the target has no form of the op at all."""


class Target(Graph, ABC):
    """A primitive's operands have one dtype. It is given its result's type as `out`.

    Indices count from the front, and so do axes. Only bool, int32, int64, float32, float64 and
    complex numbers are computed with: other dtypes are only moved and cast.
    """

    title: ClassVar[str]
    is_static: ClassVar[bool] = True
    has_complex: ClassVar[bool] = False
    has_foreign: ClassVar[bool] = False
    """Whether the result is IR that can hold other dialects' ops and types."""
    rules: ClassVar[Mapping[str, Callable[..., Any]]] = {}
    """Tried before the shared rules. One that gives `NotImplemented` leaves the op to them."""

    def __init__(self, max_trips: int | None = None, flags: Collection[str] = ()) -> None:
        super().__init__()
        self.max_trips, self.assumed_trips = max_trips, False
        self.refusals: list[Refusal] = []
        self.state: dict[Hashable, Any] = dict.fromkeys(flags, self.constant(True))
        """What ops change in place: the flags, and the content of each stack."""

    def fresh(self, meta: Any) -> Tensor:
        if isinstance(meta, TensorMeta):
            if self.is_static and not meta.is_static:
                raise NotStaticError(f"the shape of {meta} is only known at run time")
            self._check_dtype(meta.dtype)
        return super().fresh(meta)

    def constant(self, data: Any, *, shared: bool = True) -> Tensor:
        self._check_dtype(np.asarray(data).dtype)
        return super().constant(data, shared=shared)

    def _check_dtype(self, dtype: DType) -> None:
        if dtype in dtypes.COMPLEXES and not self.has_complex:
            raise Unsupported("it has complex numbers")

    def require(self, holds: Callable[[], Value], flag: str = VALID) -> None:
        if flag in self.state:
            answer: Any = op.all(holds())
            if answer.data is None or not answer.data:
                self.state[flag] = self.state[flag] & answer

    @abstractmethod
    def elementwise(self, name: str, out: TensorMeta, *operands: Any) -> Any:
        """An op of the table, or `fmod`. The operands broadcast. May give `NotImplemented`."""

    @abstractmethod
    def reshape(self, out: TensorMeta, x: Any, sizes: Sizes) -> Tensor:
        """One size may be -1."""

    @abstractmethod
    def expand(self, out: TensorMeta, x: Any, sizes: Sizes) -> Tensor: ...

    @abstractmethod
    def transpose(self, out: TensorMeta, x: Any, order: Ints) -> Tensor: ...

    @abstractmethod
    def concat(self, out: TensorMeta, parts: Sequence[Any], axis: int) -> Tensor: ...

    @abstractmethod
    def slice(self, out: TensorMeta, x: Any, ranges: Mapping[int, range]) -> Tensor:
        """By axis. The ranges lie within the tensor, and go up."""

    @abstractmethod
    def pad(self, out: TensorMeta, x: Any, before: Sizes, after: Sizes, fill: Any) -> Tensor:
        """No amount that is a number is negative."""

    @abstractmethod
    def take(self, out: TensorMeta, x: Any, index: Any, axis: int) -> Tensor:
        """As `numpy.take`."""

    @abstractmethod
    def scatter(self, x: Any, index: Any, rows: Any, combine: str | None) -> Any:
        """Merge `rows[i]` into `x[index[i]]` by an op. With None, the last one replaces it."""

    @abstractmethod
    def reduce(self, out: TensorMeta, combine: str, x: Any, axes: Ints) -> Any:
        """By add, multiply, maximum or minimum. `out` may keep the axes."""

    @abstractmethod
    def matmul(self, out: TensorMeta, x: Any, y: Any) -> Any:
        """Of matrices, or of batches of them, which broadcast."""

    def convolution(
        self, out: TensorMeta, x: Any, filter: Any, strides: Ints, pads: Ints, *rest: Any
    ) -> Any:
        """`rest` are the dilations and the groups."""
        return NotImplemented

    def order(self, x: Any, axis: int, descending: bool) -> Any:
        """The indices of a stable sort. NaN is the largest number."""
        return NotImplemented

    def positions(self, count: Any) -> Tensor:
        """0, 1, ... up to a count that is not known yet."""
        raise NotStaticError("the length of a range is only known at run time")

    def foreign(self, foreign: Operation, operands: Sequence[Any]) -> list[Tensor] | None:
        """The results of another dialect's op, if the target can hold it."""
        return None

    # A pile holds one slot of a stack whose height is only known at run time.

    def put_row(self, x: Any, index: Any, row: Any) -> Tensor:
        raise NotImplementedError

    def pile_types(self, element: Any, capacity: int) -> tuple[Any, ...]:
        return (TensorMeta((capacity, *element.shape), element.dtype),)

    def new_pile(self, meta: Any) -> Value:
        return op.full(meta.shape, 0, meta.dtype)

    def push(self, piles: Sequence[Any], height: Value, x: Any) -> tuple[Any, ...]:
        (pile,) = piles
        return (self.put_row(pile, op.clip(height, 0, pile.dims[0] - 1), x),)

    def pop(self, piles: Sequence[Any], index: Value, element: Any) -> tuple[Sequence[Any], Any]:
        return piles, self.take(element, piles[0], op.clip(index, 0, piles[0].dims[0] - 1), 0)

    def packed(self, items: Sequence[Any], element: Any) -> Any:
        """A tensor array in a form whose length and shapes may change at run time."""
        raise NotStaticError("the length of a tensor array is only known at run time")


current: ContextVar[Target] = ContextVar("target")


def target() -> Target:
    return current.get()


def dims_of(sizes: Sizes) -> tuple[int, ...]:
    return tuple(DYNAMIC if isinstance(size, Value) else size for size in sizes)


def neutral(combine: str, dtype: DType) -> Any:
    """The number that a reduction starts from."""
    if combine in ("add", "multiply"):
        return int(combine == "multiply")
    if dtype in dtypes.INTEGERS:
        return np.iinfo(dtype).min if combine == "maximum" else np.iinfo(dtype).max
    return -np.inf if combine == "maximum" else np.inf


def renamed(table: str, default: Callable[[str], str] = str) -> dict[str, str]:
    """From words like `ours:theirs`. Where theirs is left out, it follows from ours."""
    pairs = (word.partition(":") for word in table.split())
    return {ours: theirs or default(ours) for ours, _, theirs in pairs}

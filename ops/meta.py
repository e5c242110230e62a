"""What is known of a value before it exists: the types that type rules take and give."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NoReturn, TypeAlias

from .dtypes import Array, DType
from .errors import NotStaticError, OpError
from .symbolic import hint

DYNAMIC = -1
"""The size of a dimension that is only known at run time."""

Shape: TypeAlias = tuple[int, ...]
Ints: TypeAlias = Sequence[int]


@dataclass(frozen=True, slots=True)
class TensorMeta:
    dims: Shape | None
    """None where even the rank is unknown."""
    dtype: DType

    @property
    def shape(self) -> Shape:
        if self.dims is None:
            raise NotStaticError("the rank of a tensor is only known at run time")
        return self.dims

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def is_static(self) -> bool:
        return self.dims is not None and DYNAMIC not in self.dims

    def __str__(self) -> str:
        if self.dims is None:
            return f"{self.dtype.name}[*]"
        sizes = ", ".join("?" if size == DYNAMIC else str(size) for size in self.dims)
        return f"{self.dtype.name}[{sizes}]"


@dataclass(frozen=True, slots=True)
class ArrayMeta:
    """A tensor array. Until something is `written`, `element` says nothing of shapes."""

    element: TensorMeta
    written: bool = True

    @property
    def dtype(self) -> DType:
        return self.element.dtype

    def __str__(self) -> str:
        return f"array of {self.element if self.written else self.dtype.name}"


Shaped: TypeAlias = TensorMeta | Array
"""What a type rule takes if its kernel calls it too, to check the actual shapes."""
Meta: TypeAlias = "TensorMeta | ArrayMeta | list[TensorMeta] | None"


class _Unknown:
    """Stands, in a type rule, for an attribute that arrives as an operand at run time."""

    def _refuse(self, *_: object) -> NoReturn:
        raise NotStaticError("the value of an attribute is only known at run time")

    __bool__ = __index__ = __int__ = __float__ = __iter__ = __len__ = __getitem__ = _refuse
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __hash__ = __neg__ = __abs__ = _refuse
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __mod__ = __rmod__ = _refuse
    __truediv__ = __rtruediv__ = __floordiv__ = __rfloordiv__ = _refuse


UNKNOWN: Any = _Unknown()
"""Any use but `is UNKNOWN` raises `NotStaticError`, so a rule cannot mistake it for a number."""


def join(a: Meta, b: Meta) -> Meta:
    """The most precise type that holds both, as where two branches meet."""
    if isinstance(a, TensorMeta) and isinstance(b, TensorMeta):
        return join_tensors(a, b)
    if isinstance(a, ArrayMeta) and isinstance(b, ArrayMeta):
        if a.written and b.written:
            return ArrayMeta(join_tensors(a.element, b.element))
        return b if b.written else a
    if isinstance(a, list) and isinstance(b, list) and len(a) == len(b):
        return [join_tensors(x, y) for x, y in zip(a, b)]
    if a is None and b is None:
        return None
    raise OpError(f"no type holds both {describe(a)} and {describe(b)}")


def join_tensors(a: TensorMeta, b: TensorMeta) -> TensorMeta:
    if a.dtype != b.dtype:
        raise OpError(f"no type holds both {a} and {b}")
    if a.dims is None or b.dims is None or len(a.dims) != len(b.dims):
        return TensorMeta(None, a.dtype)
    # An open size holds both in any case, so symbolic sizes that differ need no guard.
    dims = (x if hint(x) == hint(y) and x == y else DYNAMIC for x, y in zip(a.dims, b.dims))
    return TensorMeta(tuple(dims), a.dtype)


def compatible(a: Meta, b: Meta) -> bool:
    """Whether one value could have both types."""
    if isinstance(a, TensorMeta) and isinstance(b, TensorMeta):
        if a.dims is None or b.dims is None:
            return a.dtype == b.dtype
        return (
            a.dtype == b.dtype
            and len(a.dims) == len(b.dims)
            and all(x == y or DYNAMIC in (x, y) for x, y in zip(a.dims, b.dims))
        )
    if isinstance(a, ArrayMeta) and isinstance(b, ArrayMeta):
        return not (a.written and b.written) or a.dtype == b.dtype
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(compatible, a, b))
    return a is None and b is None


def describe(meta: Meta) -> str:
    return f"[{', '.join(map(str, meta))}]" if isinstance(meta, list) else str(meta)

"""What `x.shape` and `x.size` give: a list and a number that also act as PyTorch's do."""

from __future__ import annotations

import math
from typing import Any

from .._lacking import RefusesUnknownNames


class Size(list[Any], RefusesUnknownNames):
    """A shape. It is a list that also equals, and joins with, a tuple."""

    def numel(self) -> int:
        """The number of elements."""
        return math.prod(self)

    def __getitem__(self, index: Any) -> Any:
        found = list.__getitem__(self, index)
        return Size(found) if type(index) is slice else found

    def __eq__(self, other: object) -> bool:
        return list.__eq__(self, list(other) if isinstance(other, tuple) else other)

    def __ne__(self, other: object) -> bool:
        return list.__ne__(self, list(other) if isinstance(other, tuple) else other)

    def __add__(self, other: Any) -> Size:  # pyright: ignore[reportIncompatibleMethodOverride]
        return Size([*self, *other]) if isinstance(other, list | tuple) else NotImplemented

    def __radd__(self, other: Any) -> Size:
        return Size([*other, *self]) if isinstance(other, list | tuple) else NotImplemented

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


class Count(int):
    """The number of elements. Called, it gives the shape, or the size of one axis."""

    _of_shape: Size

    def __call__(self, dim: int | None = None) -> Any:
        return self._of_shape if dim is None else self._of_shape[dim]

    def __reduce__(self) -> tuple[Any, ...]:
        return int, (int(self),)

"""The run-time value of a tensor array."""

from __future__ import annotations

from collections.abc import Iterable

from .dtypes import Array, DType
from .meta import ArrayMeta, TensorMeta, join_tensors


class TensorArray:
    """An immutable sequence of tensors, with None where nothing was written.

    An array that grows at its end shares its storage with the array it grew from, which
    ignores what lies past its own items. So does one whose last item is erased. A loop that
    appends, and its reverse, thus take linear time.
    """

    __slots__ = ("_held", "_items", "_length", "dtype")

    def __init__(self, dtype: DType, items: Iterable[Array | None] = ()) -> None:
        self.dtype = dtype
        self._items = list(items)
        self._length = self._held = len(self._items)

    def __len__(self) -> int:
        return self._length

    def items(self) -> list[Array | None]:
        return self._items[: self._held] + [None] * (self._length - self._held)

    def get(self, index: int) -> Array | None:
        return self._items[index] if 0 <= index < self._held else None

    def with_item(self, index: int, item: Array | None) -> TensorArray:
        result = TensorArray(self.dtype if item is None else item.dtype)
        if item is None and 0 <= index == self._held - 1:
            result._items, result._held, result._length = self._items, index, self._length
            return result
        appends = index >= self._length == self._held == len(self._items)
        items = self._items if appends else self.items()
        items.extend([None] * (index + 1 - len(items)))
        items[index] = item
        result._items, result._held, result._length = items, len(items), len(items)
        return result

    @property
    def meta(self) -> ArrayMeta:
        element = None
        for item in self.items():
            if item is not None:
                meta = TensorMeta(item.shape, item.dtype)
                element = meta if element is None else join_tensors(element, meta)
        return ArrayMeta(element or TensorMeta(None, self.dtype), written=element is not None)

"""The run-time value of a tensor array."""

from __future__ import annotations

from collections.abc import Iterable

from .dtypes import Array, DType
from .meta import ArrayMeta, TensorMeta, join_tensors


class TensorArray:
    """An immutable sequence of tensors, with None where nothing was written.

    An array that grows at its end shares its storage with the array it grew from, which
    ignores what lies past its own length. So a loop that appends takes linear time.
    """

    __slots__ = ("_items", "_length", "dtype")

    def __init__(self, dtype: DType, items: Iterable[Array | None] = ()) -> None:
        self.dtype = dtype
        self._items = list(items)
        self._length = len(self._items)

    def __len__(self) -> int:
        return self._length

    def items(self) -> list[Array | None]:
        return self._items[: self._length]

    def get(self, index: int) -> Array | None:
        return self._items[index] if 0 <= index < self._length else None

    def with_item(self, index: int, item: Array | None) -> TensorArray:
        result = TensorArray(self.dtype if item is None else item.dtype)
        appends = index >= self._length == len(self._items)
        items = self._items if appends else self.items()
        items.extend([None] * (index + 1 - len(items)))
        items[index] = item
        result._items, result._length = items, len(items)
        return result

    @property
    def meta(self) -> ArrayMeta:
        element = None
        for item in self.items():
            if item is not None:
                meta = TensorMeta(item.shape, item.dtype)
                element = meta if element is None else join_tensors(element, meta)
        return ArrayMeta(element or TensorMeta(None, self.dtype), written=element is not None)

"""A Python list of tensors that grows under a condition on a tensor, as a tensor array."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NoReturn

from xdsl_pir.ops.dtypes import DType

from ..core.dispatch import call
from ..core.state import modes, state
from ..core.tensor import Tensor, wrap
from ..tensor._arguments import tensor_of
from . import spans
from .numbers import Number, active_recorder, as_number, is_number

INSTEAD = "only append to it, index it, loop over it, and stack or concat it"


def _refuse(*_: object) -> NoReturn:
    raise active_recorder().refuse(
        "this use of a list that grows under a condition on a tensor", INSTEAD
    )


class TensorList(Tensor):
    """It is a `Tensor` so that branches, loops and autodiff carry it as they do any other."""

    _is_list = True
    __iter__ = __len__ = __setitem__ = __delitem__ = __add__ = __radd__ = __mul__ = _refuse  # type: ignore[assignment]
    pop = insert = remove = clear = reverse = sort = copy = _refuse  # type: ignore[assignment]

    def length(self) -> Number:
        return as_number(call("reshape", call("array_length", self), ()), spans.SIZE)

    def append(self, item: Any) -> None:
        if not can_hold([item], self.dtype):
            _refuse()
        recorder, kept = active_recorder(), item if state.grad_enabled else item.detach()
        with modes(grad_enabled=True, autocast=None):
            longer = call("array_write", self, kept, call("array_length", self))
        recorder.rebind(self, recorder.value_of(longer), recorder.stops(longer))
        # Python's list would see a later change of the item in place, so that must be refused.
        recorder.may_be_same(self, item)

    def extend(self, items: Iterable[object]) -> None:
        for item in items:
            self.append(item)

    def __iadd__(self, items: Iterable[object]) -> TensorList:
        self.extend(items)
        return self

    def __getitem__(self, index: Any) -> Tensor:
        if not (is_number(index) or isinstance(index, Tensor)):
            _refuse()
        position = index + (index < 0) * self.length()
        item = call("array_read", self, tensor_of(position).reshape([1]).astype("int64"))
        active_recorder().may_be_same(self, item)
        return item


class Moved(Tensor):
    """Ends a Python list that a `TensorList` replaced, for which another name may remain."""

    _symbol = property(_refuse, lambda *_: None)  # type: ignore[assignment]
    item_dtype: DType

    @property
    def dtype(self) -> DType:
        return self.item_dtype


def can_hold(items: Iterable[object], dtype: DType) -> bool:
    return all(
        isinstance(item, Tensor) and not (item._is_number or item._is_list) and item.dtype == dtype
        for item in items
    )


def check_not_moved(value: object) -> None:
    if type(value) is list and value and isinstance(value[-1], Moved):
        _refuse()


def moved_out(items: list[Any], dtype: DType) -> TensorList:
    made: TensorList = call("create_array", dtype)
    with modes(grad_enabled=True):
        made.extend(items)
    items.append(marker := wrap(None, Moved))
    vars(marker)["item_dtype"] = dtype
    return made

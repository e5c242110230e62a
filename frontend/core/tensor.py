"""`Tensor`: an array with its place in the autograd graph, or a value of a program being built."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any
from weakref import ref

from xdsl_pir.ops.dtypes import Array, DType
from xdsl_pir.ops.errors import PirError
from xdsl_pir.ops.meta import TensorMeta

from .names import unique_name
from .sizes import Size
from .state import state

if TYPE_CHECKING:
    from ..tensor.methods import Methods
    from .graph import Node
else:
    Methods = object  # They need the ops, which need this class, so `tensor.methods` adds them.


class Storage:
    """What the tensors over one piece of memory share."""

    version = 0
    _sharers: list[ref[Tensor]] | None = None

    def others(self, tensor: Tensor | None) -> list[Tensor]:
        alive = (sharer() for sharer in self._sharers or ())
        return [other for other in alive if other is not None and other is not tensor]


class Tensor(Methods):
    """An array of numbers that records what is computed from it, for the gradient."""

    __slots__ = (
        "__dict__",
        "__weakref__",
        "_data",
        "_family",
        "_grad",
        "_index",
        "_node",
        "_stop_gradient",
        "_storage",
        "_symbol",
    )

    _is_number = False
    """Whether it stands for a Python number, in a program that is being recorded."""
    _is_list = False
    """Whether it stands for a list of tensors, likewise."""
    _data: Any
    """The array. None in a tensor that is being recorded, which has a `_symbol` instead."""
    _symbol: Any
    _node: Node | None
    """The node whose output `_index` this is."""
    _index: int
    _grad: Tensor | None
    _stop_gradient: bool
    _storage: Storage
    _family: object
    """Equal among a tensor and its views, which have one history. `detach` starts a new one."""

    @property
    def _meta(self) -> TensorMeta:
        if (data := self._data) is None:
            return self._symbol.meta
        return TensorMeta(data.shape, data.dtype)

    @property
    def shape(self) -> Size:
        """Under `to_static`, a dimension that is only known at run time is a 0-D tensor."""
        if self._data is not None:
            return Size(self._data.shape)
        return Size(state.recorder.shape(self) if state.recorder else self._meta.shape)

    @property
    def ndim(self) -> int:
        return self._meta.ndim if self._data is None else self._data.ndim

    @property
    def dtype(self) -> DType:
        return self._symbol.meta.dtype if self._data is None else self._data.dtype

    @property
    def name(self) -> str:
        if "_name" not in vars(self):
            self._name = unique_name("generated_tensor")
        return self._name

    @name.setter
    def name(self, name: str) -> None:
        self._name = name

    @property
    def stop_gradient(self) -> bool:
        return self._stop_gradient

    @stop_gradient.setter
    def stop_gradient(self, stops: bool) -> None:
        if state.recorder is not None and bool(stops) != self._stop_gradient:
            state.recorder.set_stop_gradient(self, bool(stops))
        self._stop_gradient = bool(stops)

    @property
    def inplace_version(self) -> int:
        return self._storage.version


_new = object.__new__


def wrap(data: Any, kind: type[Tensor] = Tensor) -> Tensor:
    """A tensor over this very array, which stops the gradient."""
    tensor = _new(kind)
    tensor._data = data
    tensor._symbol = tensor._node = tensor._grad = tensor._family = None
    tensor._index = 0
    tensor._stop_gradient = True
    tensor._storage = Storage()
    return tensor


def from_array(array: Array) -> Tensor:
    """As `wrap`, but while a program is recorded the array becomes one of its constants."""
    return wrap(array) if state.recorder is None else state.recorder.constant(array)


def array_of(tensor: Tensor, use: str) -> Array:
    """The tensor's own array. `use` names the caller, for the refusal inside a recording."""
    if state.recorder is not None:
        return state.recorder.data(tensor, use)
    if tensor._data is None:
        raise PirError(f"{use}: this tensor is a value of a static program, and holds no data")
    return tensor._data


def share_storage(tensor: Tensor, source: Tensor, *, is_view: bool) -> None:
    storage = tensor._storage = source._storage
    if (sharers := storage._sharers) is None:
        storage._sharers = [ref(source), ref(tensor)]
    else:
        sharers.append(ref(tensor))
        if len(sharers).bit_count() == 1:  # Forget the dead now and then.
            sharers[:] = [sharer for sharer in sharers if sharer() is not None]
    if is_view:
        tensor._family = source._family = source._family or object()

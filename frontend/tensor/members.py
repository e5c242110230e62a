"""The members of `Tensor` that are not also functions: its data, its gradient and its copies."""
# pyright: reportGeneralTypeIssues=false
# The class lends its members to `Tensor`, so `self` is one.

from __future__ import annotations

import copy
import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.meta import compatible

from .. import _C_ops
from ..autograd.gradients import backward
from ..core.dispatch import write
from ..core.graph import AutogradError, edge_of, is_leaf
from ..core.handles import RemovableHandle
from ..core.names import unique_name
from ..core.state import modes, refuse_if_recording, state
from ..core.tensor import Tensor, array_of, wrap
from ..framework.device import CPUPlace, PlaceLike, set_device
from ..framework.dtype import DTypeLike, as_dtype
from . import creation, manipulation
from ._arguments import Name, converted, spread, tensor_of
from .operators import only_element

if TYPE_CHECKING:
    from ..sparse.tensor import SparseTensor


def _restored(
    kind: type[Tensor], data: dtypes.Array, stops: bool, attributes: dict[str, object]
) -> Tensor:
    tensor = wrap(data, kind)
    tensor._stop_gradient = stops
    vars(tensor).update(attributes)
    return tensor


def _shape_in(arguments: tuple[Any, ...]) -> Any:
    """The sizes, listed or written out, less a name that follows them."""
    has_name = len(arguments) == 2 and isinstance(arguments[1], str | None)
    return spread(arguments[:1] if has_name else arguments)


class Members:
    persistable = False

    def __init__(self: Tensor, value: Any = (), place: PlaceLike = None) -> None:
        made = creation.to_tensor(value, place=place)
        for slot in Tensor.__slots__:
            if not slot.startswith("__"):
                setattr(self, slot, getattr(made, slot))

    def __reduce__(self: Tensor) -> tuple[Any, ...]:
        data = array_of(self, "pickling a tensor")
        return _restored, (type(self), data, self._stop_gradient, vars(self))

    def __deepcopy__(self: Tensor, memo: dict[int, Any]) -> Tensor:
        data, attributes = array_of(self, "deepcopy(x)").copy(), copy.deepcopy(vars(self), memo)
        if "_name" in attributes:
            attributes["_name"] = unique_name(f"{self.name}_deepcopy")
        return _restored(type(self), data, self._stop_gradient, attributes)

    def numpy(self: Tensor) -> dtypes.Array:
        """A copy. `numpy.asarray(x)` shares the tensor's memory."""
        return array_of(self, "x.numpy()").copy()

    def item(self: Tensor, *position: int) -> Any:
        return (
            array_of(self, "x.item()").item(*position)
            if position
            else only_element(self, "x.item()")
        )

    def tolist(self: Tensor) -> Any:
        return array_of(self, "x.tolist()").tolist()

    @property
    def size(self: Tensor) -> int:
        """The number of elements."""
        return math.prod(self.shape)

    @property
    def place(self) -> CPUPlace:
        return CPUPlace()

    @property
    def T(self: Tensor) -> Tensor:
        return _C_ops.transpose(self, list(reversed(range(self.ndim))))

    @property
    def mT(self: Tensor) -> Tensor:
        return manipulation.swapaxes(self, -1, -2)

    def dim(self: Tensor) -> int:
        return self.ndim

    ndimension = dim

    def element_size(self: Tensor) -> int:
        return self.dtype.itemsize

    def astype(self: Tensor, dtype: DTypeLike) -> Tensor:
        return converted(self, as_dtype(dtype))

    def to(
        self: Tensor, device: Any = None, dtype: DTypeLike = None, blocking: bool = True
    ) -> Tensor:
        if isinstance(device, Tensor):
            dtype = device.dtype
        elif isinstance(device, np.dtype) or device in dtypes.BY_NAME:
            dtype = device
        else:
            set_device(device)
        return converted(self, as_dtype(dtype, self.dtype))

    def is_sparse(self) -> bool:
        return False

    def to_sparse_coo(self: Tensor, sparse_dim: int) -> SparseTensor:
        from ..sparse.tensor import from_dense  # That module builds on this one.

        return from_dense(self, sparse_dim)

    def to_sparse_csr(self: Tensor) -> SparseTensor:
        return self.to_sparse_coo(self.ndim).to_sparse_csr()

    def cpu(self: Tensor) -> Tensor:
        return self

    def contiguous(self: Tensor) -> Tensor:
        """No function depends on a tensor's layout, so this is the tensor itself."""
        return self

    def reshape(self: Tensor, *sizes: Any, shape: Any = None, name: Name = None) -> Tensor:
        return manipulation.reshape(self, _shape_in(sizes) if shape is None else shape)

    def view(self: Tensor, *sizes: Any, name: Name = None) -> Tensor:
        if sizes and isinstance(sizes[0], str | np.dtype):
            raise OpError("xdsl_pir lacks view(dtype), which reads the same bits as another dtype")
        return manipulation.reshape(self, _shape_in(sizes))

    def permute(self: Tensor, *dims: Any) -> Tensor:
        return manipulation.transpose(self, spread(dims))

    def detach(self: Tensor) -> Tensor:
        """A tensor over the same memory, which stops the gradient."""
        return _C_ops.share_data(self)

    def set_value(self: Tensor, value: Any) -> None:
        """Overwrite the data, unseen by autograd."""
        is_weight = self._data is not None and getattr(value, "_data", 0) is not None
        at_once = is_weight and state.recorder is not None and state.recorder.is_static_mode
        with modes(grad_enabled=False, recorder=None if at_once else state.recorder):
            new = tensor_of(value, self.dtype)
            if not compatible(new._meta, self._meta):
                raise OpError(f"set_value: {self.name} is {self._meta}, and the value {new._meta}")
            write(self, _C_ops.assign(new) if new is value else new, "set_value")

    def copy_(self: Tensor, other: Any, blocking: bool = True) -> Tensor:
        return write(
            self, _C_ops.assign(_C_ops.expand_as(tensor_of(other, self.dtype), self)), "copy_"
        )

    @property
    def data(self: Tensor) -> Tensor:
        return self.detach()

    @data.setter
    def data(self: Tensor, value: Tensor) -> None:
        with modes(grad_enabled=False):
            write(self, _C_ops.assign(value), "data")

    @property
    def requires_grad(self: Tensor) -> bool:
        return not self.stop_gradient

    @requires_grad.setter
    def requires_grad(self: Tensor, required: bool) -> None:
        self.stop_gradient = not required

    @property
    def is_leaf(self: Tensor) -> bool:
        refuse_if_recording("x.is_leaf", "ask outside the compiled function")
        return is_leaf(self)

    @property
    def grad(self: Tensor) -> Any:
        """The gradient that `backward` has added up, or None."""
        return self._grad if state.recorder is None else state.recorder.training.grad_of(self)

    @grad.setter
    def grad(self: Tensor, gradient: Tensor | None) -> None:
        fits = isinstance(gradient, Tensor) and compatible(gradient._meta, self._meta)
        if gradient is not None and not fits:
            raise OpError(f"the gradient of {self._meta} must be a Tensor of that type, or None")
        if state.recorder is None:
            self._grad = gradient
        else:
            state.recorder.training.set_grad(self, gradient)

    def gradient(self: Tensor) -> dtypes.Array | None:
        return None if self.grad is None else self.grad.numpy()

    def clear_gradient(self: Tensor, set_to_zero: bool = True) -> None:
        self.grad = _C_ops.full_like(self, 0) if set_to_zero and self.grad is not None else None

    clear_grad = clear_gradient

    def backward(
        self: Tensor, grad_tensor: Tensor | None = None, retain_graph: bool = False
    ) -> None:
        backward([self], [grad_tensor], retain_graph)

    def retain_grads(self: Tensor) -> None:
        """Keep `grad` although this tensor is no leaf."""
        if state.recorder is not None:
            state.recorder.training.retain_grad(self)
        elif (edge := edge_of(self)) is not None:
            edge[0].retain(self)

    def register_hook(self: Tensor, hook: Callable[[Tensor], Tensor | None]) -> RemovableHandle:
        """`hook` sees this tensor's complete gradient, and may return another in its place."""
        refuse_if_recording(
            "x.register_hook()", "use a PyLayer whose backward does the hook's work"
        )
        if (edge := edge_of(self)) is None:
            raise AutogradError("a tensor that stops the gradient cannot have a hook")
        node, index = edge
        return RemovableHandle(node.hooks_of(index), hook)

"""The members of `Tensor` that are not also functions: its data, its gradient and its copies."""
# pyright: reportGeneralTypeIssues=false
# The class lends its members to `Tensor`, so `self` is one.

from __future__ import annotations

import copy
from collections.abc import Callable
from typing import Any

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.meta import compatible

from .. import _C_ops
from ..autograd.gradients import backward
from ..core.dispatch import write
from ..core.graph import AutogradError, Node, edge_of, is_leaf
from ..core.handles import RemovableHandle
from ..core.names import unique_name
from ..core.sizes import Count
from ..core.state import modes, refuse_if_recording, state
from ..core.tensor import Tensor, array_of, wrap
from ..framework.dtype import DTypeLike
from . import creation, manipulation
from ._arguments import Name, spread, tensor_of
from .handle import TensorHandle
from .operators import only_element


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

    def __init__(
        self: Tensor, value: Any = (), place: Any = None, *sizes: int, dtype: DTypeLike = None
    ) -> None:
        """A copy of some data. `Tensor(2, 3)` is zeros of that shape."""
        if type(value) in (int, Count):
            value, place = (
                creation.zeros([value, *([] if place is None else [place]), *sizes]),
                None,
            )
        made = creation.to_tensor(value, dtype, place)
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
        """The only element, or the one at this position, as a Python number."""
        return (
            array_of(self, "x.item()").item(*position)
            if position
            else only_element(self, "x.item()")
        )

    def tolist(self: Tensor) -> Any:
        """The elements as nested lists of Python numbers."""
        return array_of(self, "x.tolist()").tolist()

    @property
    def size(self: Tensor) -> Count:
        """The number of elements. `size()` is the shape, and `size(axis)` one of its sizes."""
        shape = self.shape
        count: Any = shape.numel()
        count = Count(count) if isinstance(count, int) else count
        count._of_shape = shape
        return count

    @property
    def T(self: Tensor) -> Tensor:
        return _C_ops.transpose(self, list(reversed(range(self.ndim))))

    @property
    def mT(self: Tensor) -> Tensor:
        return manipulation.transpose(self, -1, -2)

    def dim(self: Tensor) -> int:
        """The number of axes."""
        return self.ndim

    ndimension = dim

    def reshape(self: Tensor, *sizes: Any, shape: Any = None, name: Name = None) -> Tensor:
        """The same elements in another shape, whose sizes are listed or written out."""
        return manipulation.reshape(self, _shape_in(sizes) if shape is None else shape)

    def detach(self: Tensor) -> Tensor:
        """A tensor over the same memory, which stops the gradient."""
        return _C_ops.share_data(self)

    def detach_(self: Tensor) -> Tensor:
        """Cuts this tensor from its history."""
        refuse_if_recording("x.detach_()", "use x = x.detach()")
        self._node, self._index, self._stop_gradient = None, 0, True
        return self

    def value(self: Tensor) -> Tensor:
        """The tensor itself, for the idiom `x.value().get_tensor()`."""
        return self

    def get_tensor(self: Tensor) -> TensorHandle:
        """A handle that reads and sets the data."""
        return TensorHandle(self)

    def create_parameter(*args: Any, **kwargs: Any) -> Tensor:
        """`paddle.create_parameter`, which Paddle also has here."""
        from ..nn.parameter import create_parameter  # That module builds on this one.

        return create_parameter(*args, **kwargs)

    def apply(self: Tensor, func: Callable[[Tensor], Tensor]) -> Tensor:
        """`func` of a tensor that needs no gradient."""
        if not self.stop_gradient:
            raise AutogradError("apply takes a tensor that stops the gradient")
        return func(self)

    def apply_(self: Tensor, func: Callable[[Tensor], Tensor]) -> Tensor:
        """`apply`, written into the tensor."""
        return write(self, self.apply(func), "apply_")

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
        """Overwrites the elements with those of `other`, which broadcast."""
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

    def requires_grad_(self: Tensor, requires_grad: bool = True) -> Tensor:
        """Sets `requires_grad`, and gives the tensor."""
        self.stop_gradient = not requires_grad
        return self

    @property
    def grad_fn(self: Tensor) -> Node | None:
        """The node of the graph that takes this tensor's gradient, or None if it stops."""
        refuse_if_recording("x.grad_fn", "ask outside the compiled function")
        return None if (edge := edge_of(self)) is None else edge[0]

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
        """`grad` as a numpy array."""
        return None if self.grad is None else self.grad.numpy()

    def clear_gradient(self: Tensor, set_to_zero: bool = True) -> None:
        """Sets `grad` to zeros, or to None."""
        self.grad = _C_ops.full_like(self, 0) if set_to_zero and self.grad is not None else None

    clear_grad = clear_gradient

    def backward(
        self: Tensor, grad_tensor: Tensor | None = None, retain_graph: bool = False
    ) -> None:
        """Adds this tensor's gradient to the `grad` of each leaf that it depends on."""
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

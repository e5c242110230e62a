"""`PyLayer`: a layer with its own backward function."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.meta import TensorMeta

from ..core import nest
from ..core.dispatch import InPlaceError
from ..core.engine import lend
from ..core.graph import Edge, Node, Saved, connect, edge_of, is_leaf
from ..core.state import modes, state
from ..core.tensor import Tensor, share_storage, wrap
from .layer_call import LayerCall


class PyLayerContext:
    """Carries what a forward leaves for its backward. Each application has its own."""

    def __init__(self) -> None:
        self._saved: Any = ()
        self._restore: Callable[[], Any] | None = None
        self._non_differentiable: list[Tensor] = []
        self._materialize_grads = True

    def save_for_backward(self, *tensors: Any) -> None:
        """Save tensors, which may stand in lists, tuples and dicts among other values."""
        self._saved = tensors

    def saved_tensor(self) -> Any:
        """What was saved, in the same structure."""
        return self._saved if self._restore is None else self._restore()

    def mark_not_inplace(self, *tensors: Tensor) -> None:
        """Has no effect: an input that is returned unchanged always keeps its own history."""

    def mark_non_differentiable(self, *tensors: Tensor) -> None:
        """These outputs stop the gradient."""
        self._non_differentiable += nest.leaves(tensors, Tensor)

    def set_materialize_grads(self, value: bool) -> None:
        """With False, the gradient of an unused output arrives as None, not as zeros."""
        self._materialize_grads = bool(value)

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...
        def __setattr__(self, name: str, value: Any) -> None: ...


class PyLayer:
    """Subclass it with the static methods `forward(ctx, ...)` and `backward(ctx, *gradients)`.

    The backward takes a gradient for each tensor that the forward returned, and returns one, or
    None, for each tensor that the forward took.
    """

    @staticmethod
    def forward(ctx: Any, *args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError("a PyLayer must define forward")

    @staticmethod
    def backward(ctx: Any, *gradients: Any) -> Any:
        raise NotImplementedError("a PyLayer must define backward to be differentiated")

    @classmethod
    def apply(cls, *args: Any, **kwargs: Any) -> Any:
        if state.recorder is not None:
            return state.recorder.pylayer(cls, args, kwargs)
        call, context = LayerCall(cls, args, kwargs), PyLayerContext()
        inputs = call.tensor_inputs(args, kwargs)
        edges = [edge_of(tensor) if state.grad_enabled else None for tensor in inputs]
        versions = [tensor._storage.version for tensor in inputs]
        with modes(grad_enabled=False):
            returned = cls.forward(context, *args, **kwargs)
        made = call.tensor_outputs(returned)
        changed = [t for t, version in zip(inputs, versions) if t._storage.version != version]
        node = _PyLayerNode(call, context, edges, inputs, made, changed) if any(edges) else None
        outputs = []
        for index, tensor in enumerate(made):
            output = tensor if _among(tensor, changed) else _alias(tensor)
            if node is not None and node.passes_gradient[index]:
                if output is tensor and is_leaf(tensor) and not tensor._stop_gradient:
                    raise InPlaceError(f"{call.describe('forward')} changed a leaf in place")
                connect(output, (node, index))
            outputs.append(output)
        return call.with_outputs(returned, outputs)


def _among(tensor: Tensor, tensors: Sequence[Tensor]) -> bool:
    return any(tensor is other for other in tensors)


def _alias(tensor: Tensor) -> Tensor:
    """The forward's own tensor may sit on the context, which must not point back at the node."""
    output = wrap(tensor._data)
    share_storage(output, tensor, is_view=not tensor._stop_gradient)
    return output


class _Kept:
    """A saved tensor, with the input's history or the index of the output that it was."""

    def __init__(self, tensor: Tensor, origin: Edge | int | None) -> None:
        self.saved, self.origin = Saved(tensor), origin


class _PyLayerNode(Node):
    __slots__ = ("call", "context", "kept", "metas", "passes_gradient")

    def __init__(
        self,
        call: LayerCall,
        context: PyLayerContext,
        edges: Sequence[Edge | None],
        inputs: Sequence[Tensor],
        outputs: Sequence[Tensor],
        changed: Sequence[Tensor],
    ) -> None:
        super().__init__(call.layer.__name__, edges, len(outputs))
        self.call = call
        self.context: PyLayerContext | None = context
        self.metas: list[TensorMeta] = [tensor._meta for tensor in outputs]
        self.passes_gradient = [
            tensor.dtype in dtypes.DIFFERENTIABLE
            and not _among(tensor, context._non_differentiable)
            for tensor in outputs
        ]
        origins: dict[int, Edge | int | None] = {
            id(tensor): index
            for index, tensor in reversed([*enumerate(outputs)])
            if self.passes_gradient[index]
        }
        origins |= {id(t): edge for t, edge in zip(inputs, edges) if not _among(t, changed)}
        self.kept = nest.map_leaves(context._saved, Tensor, lambda t: _Kept(t, origins.get(id(t))))
        context._saved, context._non_differentiable = (), []

    def release(self) -> None:
        self.context = self.kept = None

    def _saved_tensors(self) -> Any:
        reader = self.call.describe("backward")

        def restore(kept: _Kept) -> Tensor:
            edge = (self, kept.origin) if isinstance(kept.origin, int) else kept.origin
            return kept.saved.tensor(reader, edge)

        return nest.map_leaves(self.kept, _Kept, restore)

    def backward(
        self, gradients: list[Tensor | None], wanted: Sequence[bool]
    ) -> list[Tensor | None]:
        if (context := self.context) is None:
            raise self.freed()
        arriving = [
            wrap(np.zeros(meta.shape, meta.dtype))
            if gradient is None and context._materialize_grads
            else lend(gradient)
            for gradient, meta in zip(gradients, self.metas)
        ]
        context._restore = self._saved_tensors
        try:
            returned = self.call.layer.backward(context, *self.call.backward_arguments(arriving))
        finally:
            context._restore = None
        return self.call.input_gradients(returned, wanted)

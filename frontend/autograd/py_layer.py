"""`PyLayer`: a layer with its own backward function."""

from __future__ import annotations

import warnings
import weakref
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import DType
from xdsl_pir.ops.meta import Shape

from .._lacking import RefusesUnknownNames
from ..core import nest
from ..core.dispatch import InPlaceError
from ..core.engine import lend
from ..core.graph import Edge, Node, Saved, clock, edge_of, is_leaf, zeros
from ..core.state import state
from ..core.tensor import Tensor, array_of, share_storage, wrap
from .grad_mode import no_grad
from .pylayer_call import PyLayerCall

_new = object.__new__
_warned = weakref.WeakSet[type]()


class PyLayerContext(RefusesUnknownNames):
    """Carries what a forward leaves for its backward. Each application has its own."""

    _saved: Any = ()
    _restore: Callable[[], Any] | None = None
    _non_differentiable: Sequence[Tensor] = ()
    _materialize_grads = True

    def save_for_backward(self, *tensors: object) -> None:
        """Save tensors, which may stand in lists, tuples and dicts among other values."""
        self._saved = tensors

    def saved_tensor(self) -> Any:
        """What was saved, in the same structure."""
        return self._saved if self._restore is None else self._restore()

    def mark_not_inplace(self, *tensors: Tensor) -> None:
        """Has no effect: an input that is returned unchanged always keeps its own history."""

    def mark_non_differentiable(self, *tensors: Tensor) -> None:
        """These outputs stop the gradient."""
        self._non_differentiable = [*self._non_differentiable, *nest.leaves(tensors, Tensor)]

    def set_materialize_grads(self, value: bool) -> None:
        """With False, the gradient of an unused output arrives as None, not as zeros."""
        self._materialize_grads = bool(value)

    def set_grad_in_dtype_consistent(self, flag: bool) -> None:
        """Has no effect: a gradient of another dtype than its tensor's is an error."""

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...
        def __setattr__(self, name: str, value: object) -> None: ...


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
        return _apply(cls, args, kwargs)


def once_differentiable(backward: Callable[..., Any]) -> Callable[..., Any]:
    """Runs a PyLayer's backward under `no_grad`, so that it has no derivative of its own."""
    return no_grad()(backward)


def warn_if_never_run(
    layer: type[PyLayer], outputs: Sequence[Tensor], marked: Sequence[Tensor]
) -> None:
    """For a layer with an input that needs a gradient. A marked output is meant to have none."""
    if layer.backward is PyLayer.backward or layer in _warned:
        return
    unmarked = [output for output in outputs if id(output) not in map(id, marked)]
    if unmarked and not any(output.dtype in dtypes.DIFFERENTIABLE for output in unmarked):
        _warned.add(layer)
        found = " and ".join(dict.fromkeys(output.dtype.name for output in unmarked))
        warnings.warn(
            f"{PyLayerCall(layer, (), {}).describe('backward')} never runs: the forward returns "
            f"{found}, and integers have no gradient. Return them as floats, or say that this is "
            "meant with ctx.mark_non_differentiable",
            stacklevel=4,
        )


def _apply(layer: type[PyLayer], args: Sequence[object], kwargs: dict[str, Any]) -> Any:
    node, context, records = _new(_PyLayerNode), PyLayerContext(), state.grad_enabled
    node.layer, node.call, inputs = layer, None, []
    for arg in args:
        if isinstance(arg, Tensor):
            inputs.append(arg)
    if len(inputs) != len(args) or kwargs:
        node.call = PyLayerCall(layer, args, kwargs)
        inputs = node.call.tensor_inputs(args, kwargs)
    node.edges, node.input_types, versions = [], [], []
    for tensor in inputs:
        data = tensor._data if tensor._data is not None else array_of(tensor, layer.__name__)
        node.edges.append(edge_of(tensor) if records else None)
        node.input_types.append((data.shape, data.dtype))
        versions.append(tensor._storage.version)
    state.grad_enabled = False
    try:
        returned = layer.forward(context, *args, **kwargs)
    finally:
        state.grad_enabled = records
    is_lone = isinstance(returned, Tensor)
    made = [returned] if is_lone else node.arrangement().tensor_outputs(returned)
    changed, origins = set(), {}
    for tensor, version, edge in zip(inputs, versions, node.edges):
        if tensor._storage.version == version:
            origins[id(tensor)] = edge
        else:
            changed.add(id(tensor))
    is_needed = any(node.edges)
    outputs, node.output_types = [], []
    for index, tensor in enumerate(made):
        output, data = tensor if id(tensor) in changed else _alias(tensor), tensor._data
        node.output_types.append((data.shape, data.dtype))
        if (
            is_needed
            and data.dtype in dtypes.DIFFERENTIABLE
            and not (
                context._non_differentiable and id(tensor) in map(id, context._non_differentiable)
            )
        ):
            if output is tensor and is_leaf(tensor) and not tensor._stop_gradient:
                raise InPlaceError(
                    f"{node.arrangement().describe('forward')} changed a leaf in place"
                )
            output._node, output._index, output._stop_gradient = node, index, False
            origins.setdefault(id(tensor), index)
        outputs.append(output)
    node.output_count, node.time, node.context = len(made), next(clock), context
    if is_needed:
        if outputs[0]._node is not node:
            warn_if_never_run(layer, made, context._non_differentiable)
        node.keep(context._saved, origins)
        context._saved = context._non_differentiable = ()
    return outputs[0] if is_lone else PyLayerCall.with_outputs(returned, outputs)


def _alias(tensor: Tensor) -> Tensor:
    """The forward's own tensor may sit on the context, which must not point back at the node."""
    output = wrap(tensor._data)
    share_storage(output, tensor, is_view=not tensor._stop_gradient)
    return output


def _saved_by(reference: weakref.ref[_PyLayerNode]) -> Any:
    return () if (node := reference()) is None else node._saved_tensors()


class _PyLayerNode(Node):
    """Most layers take only tensors, by position, and give one. They need no `PyLayerCall`."""

    layer: type[PyLayer]
    call: PyLayerCall | None
    context: PyLayerContext | None
    input_types: list[tuple[Shape, DType]]
    output_types: list[tuple[Shape, DType]]
    kept: list[tuple[Saved, Edge | int | None, dict[str, Any]]]
    """Each saved tensor, with the input's history or the index of the output that it was, and
    with its attributes."""
    structure: Any = None
    """What was saved, with `Saved` for its tensors, unless it was nothing but tensors."""

    @property
    def name(self) -> str:  # pyright: ignore[reportIncompatibleVariableOverride]
        return self.layer.__name__

    def __str__(self) -> str:
        return self.arrangement().describe("backward")

    def arrangement(self) -> PyLayerCall:
        if self.call is None:
            self.call = PyLayerCall(
                self.layer, [wrap(zeros(*each)) for each in self.input_types], {}
            )
        return self.call

    def keep(self, saved: Any, origins: dict[int, Edge | int | None]) -> None:
        self.kept, tensors = [], saved
        for item in saved:
            if not isinstance(item, Tensor):
                tensors = nest.leaves(saved, Tensor)
        for tensor in tensors:
            self.kept.append((Saved(tensor), origins.get(id(tensor)), tensor.__dict__))
        if tensors is not saved:
            self.structure = nest.with_leaves(saved, Tensor, [kept for kept, *_ in self.kept])

    @property
    def is_freed(self) -> bool:
        return self.context is None

    def release(self) -> None:
        self.context, self.structure, self.kept = None, None, []

    def _saved_tensors(self) -> Any:
        tensors = []
        for saved, origin, attributes in self.kept:
            tensor = saved.tensor(self, (self, origin) if type(origin) is int else origin)  # pyright: ignore[reportArgumentType]
            tensor.__dict__ = attributes
            tensors.append(tensor)
        if self.structure is None:
            return tuple(tensors)
        return nest.with_leaves(self.structure, Saved, tensors)

    def _call_backward(self, arriving: list[Any]) -> Any:
        if (context := self.context) is None:
            raise self.freed()
        if self.call is not None:
            for index, gradient in enumerate(arriving):
                if gradient is None and context._materialize_grads:
                    arriving[index] = wrap(np.zeros(*self.output_types[index]))
            arriving = self.call.backward_arguments(arriving)
        if context._restore is None:
            # It stays set, for another thread may be in this backward too. So it must be weak.
            context._restore = partial(_saved_by, weakref.ref(self))
        return self.layer.backward(context, *arriving)

    def backward(
        self, gradients: list[Tensor | None], wanted: Sequence[bool]
    ) -> list[Tensor | None]:
        returned = self._call_backward([lend(gradient) for gradient in gradients])
        return self.arrangement().input_gradients(returned, wanted)

    def backward_arrays(
        self, gradients: list[Any], wanted: tuple[bool, ...] | None
    ) -> Sequence[Any]:
        if self.output_count > 1:
            return super().backward_arrays(gradients, wanted)
        returned = self._call_backward([lend(wrap(gradients[0]))])
        if isinstance(returned, Tensor) and self.input_types == [
            ((data := returned._data).shape, data.dtype)
        ]:
            return (data,)
        wants = wanted or [edge is not None for edge in self.edges]
        found = self.arrangement().input_gradients(returned, wants)
        return [None if gradient is None else gradient._data for gradient in found]

"""The autograd graph. Nodes point only at earlier nodes, so it holds no reference cycle."""

from __future__ import annotations

import itertools
import threading
import weakref
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import Array, DType
from xdsl_pir.ops.errors import PirError
from xdsl_pir.ops.meta import Shape

from .state import modes, state
from .tensor import Tensor, wrap

Edge: TypeAlias = "tuple[Node, int]"
Hook: TypeAlias = Callable[[Tensor], "Tensor | None"]

clock = itertools.count()

shared_state = threading.RLock()
"""Held to change what threads with separate graphs still share: a leaf's node and its `grad`."""


class _Running(threading.local):
    notes: dict[Any, Any] | None = None
    """What the nodes of this thread's current sweep leave for one another."""


running = _Running()


class AutogradError(PirError, RuntimeError):
    """The graph cannot give this gradient."""


class Node:
    """One step of the backward. Its inputs and outputs are flat lists of tensors."""

    is_compiled = False
    hooks: dict[int, dict[object, Hook]] | None = None
    retained: dict[int, weakref.ref[Tensor]] | None = None
    """The outputs whose `grad` a backward adds to."""

    has_inner_gradients = False

    def __init__(self, name: str, edges: Sequence[Edge | None], output_count: int) -> None:
        self.name = name
        self.edges = edges
        """For each input, where its gradient goes. None if it needs none."""
        self.output_count = output_count
        self.time = next(clock)

    def __str__(self) -> str:
        return self.name

    def backward(
        self, gradients: list[Tensor | None], wanted: Sequence[bool]
    ) -> Sequence[Tensor | None]:
        """From the outputs' gradients to those of the `wanted` inputs. None stands for zero.

        Grad mode is on exactly if the result is to be differentiated again.
        """
        return ()

    def backward_arrays(
        self, gradients: list[Any], wanted: tuple[bool, ...] | None
    ) -> Sequence[Any]:
        """As `backward`, out of grad mode. None for `wanted` means each input with an edge."""
        given = [None if gradient is None else wrap(gradient) for gradient in gradients]
        found = self.backward(given, wanted or [edge is not None for edge in self.edges])
        return [None if gradient is None else gradient._data for gradient in found]

    def latest_first(self) -> Sequence[int]:
        """The outputs, each before those that it was computed from."""
        return range(self.output_count)

    def inner_gradient(self, index: int, gradients: list[Tensor | None]) -> Tensor | None:
        """What an output gets through the node's other outputs, which `backward` adds by itself."""
        return None

    def cut_at(self, index: int) -> Node:
        """This node, but with no inner gradient passing through that output."""
        return self

    def release(self) -> None:
        """Let go of what was saved."""

    @property
    def is_freed(self) -> bool:
        return False

    def freed(self) -> AutogradError:
        return AutogradError(
            f"{self.name}: the graph was freed by an earlier backward; "
            "pass retain_graph=True to that one to go through it again"
        )

    def retain(self, tensor: Tensor) -> None:
        with shared_state:
            self.retained = {**(self.retained or {}), tensor._index: weakref.ref(tensor)}

    def hooks_of(self, index: int) -> dict[object, Hook]:
        """Those of one output, to add to."""
        with shared_state:
            self.hooks = self.hooks or {}
            return self.hooks.setdefault(index, {})


class Leaf(Node):
    pass


class StaleView(Node):
    """Stands in for the history of a tensor that changed through another tensor."""

    def backward(self, gradients: list[Tensor | None], wanted: Sequence[bool]) -> Sequence[None]:
        raise AutogradError(
            f"a tensor shares memory with one that {self.name} changed in place, so its gradient "
            "is unknown; clone() the view first, or assign in one step, as x[i, j] = value"
        )


def edge_of(tensor: Tensor) -> Edge | None:
    if tensor._stop_gradient:
        return None
    if tensor._node is None:
        if tensor.dtype not in dtypes.DIFFERENTIABLE:
            return None
        leaf = Leaf("leaf", (), 1)
        leaf.retained = {tensor._index: weakref.ref(tensor)}
        with shared_state:
            tensor._node = tensor._node or leaf
    return tensor._node, tensor._index


def is_leaf(tensor: Tensor) -> bool:
    return tensor._node is None or isinstance(tensor._node, Leaf)


def connect(tensor: Tensor, edge: Edge | None) -> Tensor:
    if edge is not None:
        (tensor._node, tensor._index), tensor._stop_gradient = edge, False
    return tensor


def zeros(shape: Shape, dtype: DType) -> Array:
    """Read-only, and without memory of its own."""
    return np.ndarray(shape, dtype, _ZERO, strides=(0,) * len(shape))


_ZERO = bytes(16)


class Saved:
    """A tensor that a backward will read. It notices a change in place."""

    __slots__ = ("_packed", "_storage", "_unpack", "_version")

    def __init__(self, tensor: Tensor) -> None:
        self._storage = storage = tensor._storage
        self._version = storage.version
        self._packed: Any = tensor._data
        self._unpack = None
        if state.saved_hooks is not None:
            pack, self._unpack = state.saved_hooks
            with modes(saved_hooks=None, grad_enabled=False):
                self._packed = pack(wrap(tensor._data))

    def data(self, reader: object) -> Array:
        if self._storage.version != self._version:
            raise AutogradError(
                f"{reader}: a tensor that its gradient needs was changed in place "
                f"(version {self._storage.version}, saved at {self._version}); clone() it first"
            )
        if self._unpack is None:
            return self._packed
        with modes(saved_hooks=None, grad_enabled=False):
            tensor = self._unpack(self._packed)
        if not isinstance(tensor, Tensor):
            raise AutogradError(f"the unpack hook must give a Tensor, not {type(tensor).__name__}")
        return tensor._data

    def tensor(self, reader: object, edge: Edge | None) -> Tensor:
        """The tensor again, with its history."""
        tensor = wrap(self.data(reader))
        tensor._storage = self._storage
        return connect(tensor, edge)

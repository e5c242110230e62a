"""What an export builds: nested lists of one target's ops.

Regions are built on trial and thrown away, many times over, so these are plain records. Constants
are no nodes: each writer places those that are used where its format wants them.
"""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

import numpy as np

from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.errors import NotStaticError
from xdsl_pir.ops.meta import ArrayMeta, TensorMeta
from xdsl_pir.ops.value import Value

_LARGEST_SHARED_CONSTANT = 256
_DEEPEST_ORIGIN = 32


@dataclass(eq=False, slots=True)
class Tensor(Value):
    """Objects with one `id` are one value."""

    id: int
    type: Any
    """A `TensorMeta`; an `ArrayMeta` for ONNX's sequences; else another dialect's type."""
    data: Array | None = None
    """The elements, if they are known."""
    origin: tuple[str, Sequence[Any], int] | None = None
    """For a single number: the op that gave it, its args, and the depth of that expression."""

    @property
    def meta(self) -> TensorMeta | ArrayMeta:
        return self.type

    def typed(self, meta: Any) -> Tensor:
        return replace(self, type=meta)

    def __index__(self) -> int:
        if self.data is None:
            raise NotStaticError("a size or an axis is only known at run time")
        return int(self.data.item())


@dataclass(eq=False)
class Region:
    arguments: list[Tensor] = field(default_factory=list)
    nodes: list[Node] = field(default_factory=list)
    results: list[Tensor] = field(default_factory=list)


@dataclass(eq=False)
class Node:
    """An op of the target, or an `IF` or a `WHILE` of the same form as in `pir`."""

    kind: str
    inputs: Sequence[Tensor | None]
    outputs: list[Tensor]
    attributes: dict[str, Any]
    regions: Sequence[Region] = ()
    has_effect: bool = False


IF, WHILE = "if", "while"


class Graph:
    def __init__(self) -> None:
        self.top = self._region = Region()
        self._ids = count()
        self._constants: dict[Any, Tensor] = {}
        self._made: ChainMap[Any, Node] = ChainMap()

    def fresh(self, meta: Any) -> Tensor:
        return Tensor(next(self._ids), meta)

    def constant(self, data: Any, *, shared: bool = True) -> Tensor:
        data = np.asarray(data)
        tensor = Tensor(next(self._ids), TensorMeta(data.shape, data.dtype), data)
        if shared and data.size <= _LARGEST_SHARED_CONSTANT:
            return self._constants.setdefault((tensor.type, data.tobytes()), tensor)
        return tensor

    def add(self, node: Node) -> list[Tensor]:
        self._region.nodes.append(node)
        return node.outputs

    def emit_all(
        self, kind: str, inputs: Sequence[Any], metas: Sequence[Any], **attributes: Any
    ) -> list[Tensor]:
        """The outputs of a new node, or of an equal one that is in reach."""
        key = (kind, *(None if x is None else x.id for x in inputs), *metas, repr(attributes))
        if (node := self._made.get(key)) is None:
            node = self._made[key] = Node(kind, inputs, list(map(self.fresh, metas)), attributes)
            self.add(node)
        return node.outputs

    def emit(self, kind: str, inputs: Sequence[Any], meta: Any, **attributes: Any) -> Tensor:
        return self.emit_all(kind, inputs, [meta], **attributes)[0]

    @contextmanager
    def inside(self, region: Region) -> Iterator[Region]:
        outer = self._region, self._made
        self._region, self._made = region, self._made.new_child()
        try:
            yield region
        finally:
            self._region, self._made = outer


def flattened(args: Iterable[Any]) -> Iterator[Any]:
    """The values among an op's args."""
    for arg in args:
        if isinstance(arg, list | tuple):
            yield from flattened(arg)
        elif isinstance(arg, Value):
            yield arg


def origin_of(name: str, args: Sequence[Any], result: Tensor) -> Any:
    """What `Tensor.origin` is to be, for the result of an op of the table."""
    meta, operands = result.type, list(flattened(args))
    is_number = isinstance(meta, TensorMeta) and meta.dims is not None and set(meta.dims) <= {1}
    if not is_number or not all(isinstance(x, Tensor) for x in operands):
        return None
    depth = max((x.origin[2] for x in operands if x.origin), default=0) + 1
    return (name, args, depth) if depth <= _DEEPEST_ORIGIN else None


def remove_dead(region: Region, live: dict[int, Tensor]) -> dict[int, Tensor]:
    """Drop the nodes that the results do not need. `live` gains the tensors that are used."""
    live.update((result.id, result) for result in region.results)
    kept = []
    for node in reversed(region.nodes):
        if node.has_effect or any(output.id in live for output in node.outputs):
            kept.append(node)
            live.update((x.id, x) for x in node.inputs if x is not None)
            for nested in node.regions:
                remove_dead(nested, live)
    region.nodes = kept[::-1]
    return live

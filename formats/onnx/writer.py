"""Writes an exported graph as an ONNX model."""

from __future__ import annotations

from collections.abc import Iterable
from importlib.metadata import version
from itertools import count
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from xdsl.dialects.builtin import ModuleOp

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import PirError, needs_extra
from xdsl_pir.ops.meta import DYNAMIC, ArrayMeta, TensorMeta
from xdsl_pir.passes.export.graph import IF, WHILE, Node, Region, Tensor
from xdsl_pir.passes.export.options import ExportOptions
from xdsl_pir.passes.export.program import Exported, export

from ..files import write_together
from . import Onnx

with needs_extra("onnx", "writing ONNX"):
    import onnx
    from onnx import helper, numpy_helper

OPSET, IR_VERSION = 20, 9
LARGEST_INLINE_WEIGHTS = 1 << 30
"""Beyond this they go to a file of their own, for a model's may hold at most 2 GiB."""
_SMALLEST_EXTERNAL = 1024
_DEEPEST = 30
"""Readers of protobuf take 100 levels of messages, and a region is three."""


def save_onnx(module: ModuleOp, path: Path, options: ExportOptions) -> None:
    exported = export(module, Onnx, options)
    if _depth(exported.top) > _DEEPEST:
        raise PirError(f"cannot export to ONNX: branches and loops may nest {_DEEPEST} deep")
    writer = _Writer(exported)
    graph = writer.main_graph()
    is_large = sum(array.nbytes for array in writer.arrays.values()) > LARGEST_INLINE_WEIGHTS
    beside, external, offset = path.with_name(f"{path.name}.data"), [], 0
    for name, array in writer.arrays.items():
        if not is_large or array.nbytes < _SMALLEST_EXTERNAL:
            graph.initializer.append(numpy_helper.from_array(array, name))
            continue
        stored = graph.initializer.add(name=name, data_type=_element(array.dtype), dims=array.shape)
        stored.data_location = onnx.TensorProto.EXTERNAL
        for key, value in (("location", beside.name), ("offset", offset), ("length", array.nbytes)):
            stored.external_data.add(key=key, value=str(value))
        external.append(array)
        offset += array.nbytes

    def write_external(stream: BinaryIO) -> None:
        for array in external:
            stream.write(array.tobytes())

    model = helper.make_model(
        graph,
        ir_version=IR_VERSION,
        opset_imports=[helper.make_opsetid("", OPSET)],
        producer_name="xdsl-pir",
        producer_version=version("xdsl-pir"),
    )
    data = model.SerializeToString()
    write_together(
        path, lambda stream: stream.write(data), {beside: write_external} if external else {}
    )


def _depth(region: Region) -> int:
    return max((1 + _depth(inner) for node in region.nodes for inner in node.regions), default=0)


def _element(dtype: Any) -> int:
    return helper.np_dtype_to_tensor_dtype(dtype)


def _declared(name: str, meta: Any, *, is_input: bool = False) -> onnx.ValueInfoProto:
    if isinstance(meta, ArrayMeta):
        return helper.make_tensor_sequence_value_info(name, _element(meta.dtype), None)
    sizes = meta.dims and [
        size if size != DYNAMIC else f"{name}.{axis}" if is_input else None
        for axis, size in enumerate(meta.dims)
    ]
    return helper.make_tensor_value_info(name, _element(meta.dtype), sizes)


class _Writer:
    def __init__(self, exported: Exported) -> None:
        self._exported = exported
        self._names = {tensor.id: name for name, tensor in exported.inputs.items()}
        used = {tensor.id for tensor in exported.constants}
        self._names |= {key: name for key, name in exported.weights.items() if key in used}
        self._sources = set(self._names.values())
        self._taken = self._sources | set(exported.outputs)
        self._numbers = count()
        if "" in self._taken:
            raise PirError("cannot export to ONNX: an input or an output has an empty name")
        self.arrays = {self._name(x): np.asarray(x.data) for x in exported.constants}
        self.arrays |= exported.defaults

    def _new_name(self, stem: str) -> str:
        while (name := f"{stem}.{next(self._numbers)}") in self._taken:
            pass
        return name

    def _name(self, tensor: Tensor | None, stem: str = "constant") -> str:
        if tensor is None:
            return ""
        if tensor.id not in self._names:
            self._names[tensor.id] = self._new_name(stem)
        return self._names[tensor.id]

    def main_graph(self) -> onnx.GraphProto:
        exported, names = self._exported, []
        for name, tensor in exported.outputs.items():
            if isinstance(tensor.type, TensorMeta) and tensor.type.dims is None:
                raise PirError(
                    f"cannot export to ONNX: the rank of the output {name!r} is only known at run "
                    "time; --shape and --fix make inputs known in advance"
                )
            # ONNX has one namespace for inputs and outputs.
            is_taken = name in self._sources and self._names.get(tensor.id) != name
            names.append(self._new_name(name) if is_taken else name)
        if not names:
            raise PirError("cannot export to ONNX: the program has no output that is a tensor")
        inputs = [_declared(name, x.type, is_input=True) for name, x in exported.inputs.items()]
        return self._graph("main", exported.top, inputs, names)

    def _graph(
        self, title: str, region: Region, inputs: list[Any], names: Iterable[str] | None = None
    ) -> onnx.GraphProto:
        """Each result needs a node of this graph to give it its name."""
        names = list(names or (self._new_name("result") for _ in region.results))
        own = {output.id for node in region.nodes for output in node.outputs}
        for name, result in zip(names, region.results):
            if result.id in own:
                self._names.setdefault(result.id, name)
        nodes = [self._node(node) for node in region.nodes]
        for name, result in zip(names, region.results):
            if self._name(result) != name:
                nodes.append(helper.make_node("Identity", [self._name(result)], [name]))
        outputs = [_declared(name, result.type) for name, result in zip(names, region.results)]
        return helper.make_graph(nodes, title, inputs, outputs)

    def _node(self, node: Node) -> onnx.NodeProto:
        kind, inputs = node.kind, [self._name(x) for x in node.inputs]
        attributes: dict[str, Any] = {
            name: _element(value) if isinstance(value, np.dtype) else value
            for name, value in node.attributes.items()
        }
        if kind == IF:
            sides = zip(("then_branch", "else_branch"), node.regions)
            kind, attributes = "If", {name: self._graph(name, side, []) for name, side in sides}
        elif kind == WHILE:
            (body,) = node.regions
            arguments = [
                _declared(self._new_name("trip"), TensorMeta((), dtypes.int64)),
                _declared(self._new_name("condition"), TensorMeta((), dtypes.bool_)),
                *(_declared(self._name(x, "carried"), x.type) for x in body.arguments),
            ]
            kind, attributes = "Loop", {"body": self._graph("body", body, arguments)}
            inputs.insert(0, "")
        outputs = [self._name(x, kind) for x in node.outputs]
        return helper.make_node(kind, inputs, outputs, self._new_name(kind), **attributes)

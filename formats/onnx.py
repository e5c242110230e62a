"""Writes a program that was lowered for ONNX as a model."""

from __future__ import annotations

from importlib.metadata import version
from itertools import count
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Operation, SSAValue

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.pd_op.boundary import ExternalOp
from xdsl_pir.dialects.pd_op.literals import decode
from xdsl_pir.dialects.pir.control import yielded
from xdsl_pir.dialects.types import is_none, meta_of
from xdsl_pir.dialects.walking import blocks_of
from xdsl_pir.dialects.weights import weights_of
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import PirError, needs_extra
from xdsl_pir.ops.meta import DYNAMIC, ArrayMeta, TensorMeta
from xdsl_pir.passes.entry import Entry
from xdsl_pir.passes.lowering.options import ExportOptions
from xdsl_pir.passes.lowering.specialize import specialized
from xdsl_pir.passes.targets.onnx import TARGET

from .files import write_together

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
    lowered = specialized(module, TARGET, options)
    if _depth(lowered.body.block) > _DEEPEST:
        raise PirError(f"cannot export to ONNX: branches and loops may nest {_DEEPEST} deep")
    writer = _Writer(lowered)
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


def _depth(block: Block) -> int:
    return max((1 + _depth(inner) for op in block.ops for inner in blocks_of(op)), default=0)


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
    def __init__(self, lowered: ModuleOp) -> None:
        self._entry = entry = Entry(lowered.body.block)
        self._names = {value: name for name, value in entry.inputs().items()}
        self._names |= {op.value: op.key.data for op in entry.parameters()}
        self._sources = set(self._names.values())
        self._taken = self._sources | set(entry.outputs())
        self._numbers = count()
        if "" in self._taken:
            raise PirError("cannot export to ONNX: an input or an output has an empty name")
        constants = (op for op in lowered.ops if isinstance(op, pd_op.ConstantOp))
        self.arrays = {self._name(op.value): op.array for op in constants} | weights_of(lowered)

    def _new_name(self, stem: str) -> str:
        while (name := f"{stem}.{next(self._numbers)}") in self._taken:
            pass
        return name

    def _name(self, value: SSAValue, stem: str = "constant") -> str:
        if is_none(value.type):
            return ""
        if value not in self._names:
            self._names[value] = self._new_name(stem)
        return self._names[value]

    def main_graph(self) -> onnx.GraphProto:
        outputs, names = self._entry.outputs(), []
        for name, value in outputs.items():
            if isinstance(meta := meta_of(value.type), TensorMeta) and meta.dims is None:
                raise PirError(
                    f"cannot export to ONNX: the rank of the output {name!r} is only known at run "
                    "time; --shape and --fix make inputs known in advance"
                )
            # ONNX has one namespace for inputs and outputs.
            is_taken = name in self._sources and self._names.get(value) != name
            names.append(self._new_name(name) if is_taken else name)
        if not names:
            raise PirError("cannot export to ONNX: the program has no output that is a tensor")
        given = self._entry.inputs().items()
        inputs = [_declared(name, meta_of(x.type), is_input=True) for name, x in given]
        return self._graph("main", self._entry.block, inputs, dict(zip(names, outputs.values())))

    def _graph(
        self,
        title: str,
        block: Block,
        inputs: list[Any],
        results: dict[str, SSAValue] | None = None,
    ) -> onnx.GraphProto:
        """Each result needs a node of this graph to give it its name."""
        results = results or {self._new_name("result"): value for value in yielded(block)}
        ops = [op for op in block.ops if isinstance(op, ExternalOp) or op.regions]
        own = {result for op in ops for result in op.results}
        for name, value in results.items():
            if value in own:
                self._names.setdefault(value, name)
        nodes = [node for op in ops for node in self._nodes(op)]
        for name, value in results.items():
            if self._name(value) != name:
                nodes.append(helper.make_node("Identity", [self._name(value)], [name]))
        outputs = [_declared(name, meta_of(value.type)) for name, value in results.items()]
        return helper.make_graph(nodes, title, inputs, outputs)

    def _nodes(self, op: Operation) -> list[onnx.NodeProto]:
        inputs = [*map(self._name, op.operands)]
        attributes: dict[str, Any] = {}
        if isinstance(op, ExternalOp):
            kind = op.key.data.removeprefix("onnx.")
            for name, attribute in op.attributes.items():
                value = decode(attribute)
                attributes[name] = _element(value) if isinstance(value, np.dtype) else value
        elif isinstance(op, pir.IfOp):
            sides = zip(("then_branch", "else_branch"), blocks_of(op))
            kind, attributes = "If", {name: self._graph(name, side, []) for name, side in sides}
        else:
            (body,) = blocks_of(op)
            arguments = [
                _declared(self._new_name("trip"), TensorMeta((), dtypes.int64)),
                _declared(self._new_name("condition"), TensorMeta((), dtypes.bool_)),
                *(_declared(self._name(x, "carried"), meta_of(x.type)) for x in body.args),
            ]
            kind, attributes = "Loop", {"body": self._graph("body", body, arguments)}
            inputs.insert(0, "")
        outputs = [self._name(x, kind) for x in op.results]
        if kind == "BitShift":
            return self._on_unsigned(kind, inputs, outputs[0], attributes)
        return [helper.make_node(kind, inputs, outputs, self._new_name(kind), **attributes)]

    def _on_unsigned(
        self, kind: str, inputs: list[str], output: str, attributes: dict[str, Any]
    ) -> list[onnx.NodeProto]:
        """ONNX shifts only unsigned integers, and the IR has none of 64 bits."""
        *operands, result = (self._new_name("unsigned") for _ in range(len(inputs) + 1))
        unsigned, signed = onnx.TensorProto.UINT64, onnx.TensorProto.INT64
        return [
            *(helper.make_node("Cast", [a], [b], to=unsigned) for a, b in zip(inputs, operands)),
            helper.make_node(kind, operands, [result], **attributes),
            helper.make_node("Cast", [result], [output], to=signed),
        ]

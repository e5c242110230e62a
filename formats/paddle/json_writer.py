"""Writes a program as Paddle 3 saves one: `NAME.json` and `NAME.pdiparams`.

Paddle's files cannot hold a backward region, so each pylayer keeps only its forward. What import
made explicit is put back: tensor arrays change in place again, and the random state goes.
"""

from __future__ import annotations

import hashlib
import json
import warnings
from collections import ChainMap
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from xdsl.dialects.builtin import ModuleOp, NameLoc
from xdsl.ir import Attribute, Block, Operation, SSAValue

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.locations import error_at, label_of
from xdsl_pir.dialects.marks import TRANSIENT, set_stop_gradient, stops_gradient
from xdsl_pir.dialects.pd_op.boundary import ExternalOp
from xdsl_pir.dialects.pd_op.generated import AssignOp
from xdsl_pir.dialects.pir.control import also_yield, yielded
from xdsl_pir.dialects.pir.pylayer import ops_that_run
from xdsl_pir.dialects.types import (
    ArrayType,
    is_none,
    is_tensor,
    meta_of,
    set_type,
    tensor_meta,
    type_of,
)
from xdsl_pir.dialects.walking import blocks_of, discard, home_of, terminator_of
from xdsl_pir.dialects.weights import weights_of
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.errors import OpError, PirError
from xdsl_pir.ops.meta import ArrayMeta, TensorMeta
from xdsl_pir.ops.spec import RANDOM_STATE, Arg
from xdsl_pir.passes.eager_deletion import remove_frees
from xdsl_pir.passes.inline_pylayer import strip_backward
from xdsl_pir.passes.lowering.legalize import legalize
from xdsl_pir.passes.lowering.target import Target
from xdsl_pir.passes.raise_to_pir import raise_without_calls
from xdsl_pir.passes.targets import paddle

from ..example_shapes import examples_of
from ..files import write_together
from ..ports import declared_in
from ..reading import check_nesting, checked_bytes
from ..weight_files import check_weights
from . import json_encoding as encode
from .in_place import is_in_place, protect_old_values
from .json_encoding import Json
from .json_tags import DIALECTS
from .pdiparams import write_pdiparams
from .versions import as_of, has_op, version_of

_PREFIXES = {name: prefix for prefix, name in DIALECTS.items()}
_NEVER_OPERANDS = frozenset(("full.shape", "full.value", "scale.bias")) | {
    f"pow{order}.y" for order in ("", "_grad", "_double_grad", "_triple_grad")
}
"""Every other `Scalar` and `IntArray` is an operand in Paddle's programs."""
_LARGEST_INLINE_CONSTANT = 16
_INLINE_DTYPES = (dtypes.int32, dtypes.int64, dtypes.float32, dtypes.float64)
_PLAIN_NAMES: dict[type[Operation], str] = {
    pir.CombineOp: "builtin.combine",
    pir.SplitOp: "builtin.split",
    pir.SliceOp: "builtin.slice",
    pir.StackCreateOp: "cf.stack_create",
    pir.TuplePushOp: "cf.tuple_push",
    pir.TuplePopOp: "cf.tuple_pop",
    pir.HasElementsOp: "cf.has_elements",
}
_NULL = 0
_ABSENT = None
"""The id of a value that Paddle's program does without: the random state."""


def save_json(module: ModuleOp, path: Path) -> None:
    text, weights = paddle_files(module, path)
    beside = {path.with_suffix(".pdiparams"): partial(write_pdiparams, weights=weights)}
    write_together(path, lambda stream: stream.write(text), beside if weights else {})


def constants_to_parameters(module: ModuleOp) -> None:
    """Paddle's JSON holds only small constants of the usual dtypes. The others become weights."""
    for op in [op for op in ops_that_run(module.body.block) if isinstance(op, pd_op.ConstantOp)]:
        array = op.array
        if array.dtype not in _INLINE_DTYPES or not 0 < array.size <= _LARGEST_INLINE_CONSTANT:
            digest = hashlib.sha256(f"{op.value.type}".encode() + array.tobytes()).hexdigest()
            parameter = pir.ParameterOp(name := f"constant_{digest[:16]}", op.value.type)
            set_stop_gradient(parameter, [0])
            weights_of(module)[name] = array
            top = Emitter(module.body.block, module.body.block.first_op)
            op.value.replace_all_uses_with(_passed_in(top.insert(parameter).value, op))
            discard(op)


def _passed_in(value: SSAValue, user: Operation) -> SSAValue:
    """An outermost value as `user` may use it: through the operands of the layers around it."""
    block = user.parent
    if block is None or (layer := block.parent_op()) is None or isinstance(layer, ModuleOp):
        return value
    value = _passed_in(value, layer)
    if not isinstance(layer, pir.PyLayerOp):
        return value
    layer.operands = [*layer.operands, value]
    if layer.has_backward:
        end = terminator_of(layer.backward.block)
        also_yield(layer.backward.block, Emitter.ahead_of(end).unwrap(None))
    return block.insert_arg(value.type, len(block.args))


def paddle_files(module: ModuleOp, path: Path) -> tuple[bytes, dict[str, Array]]:
    """The JSON, and the weights that go beside it."""
    check_nesting(module, path)
    raise_without_calls(module := module.clone(), "Paddle's format")
    remove_frees(module)
    for op in list(module.walk(region_first=True)):
        if isinstance(op, pir.PyLayerOp):
            strip_backward(op)
    legalize(module, _target_of(version_of(module)))
    if refused := {label_of(op) for op in module.body.walk() if not _can_write(op)}:
        raise PirError(f"{path}: Paddle's format cannot hold {', '.join(sorted(refused))}")
    for op in module.walk():
        if isinstance(op, pd_op.TableOp) and (cause := paddle.why_paddle_fails(op)):
            warnings.warn(f"{path}: {error_at(op, f'Paddle {cause}')}", stacklevel=2)
    constants_to_parameters(module)
    protect_old_values(module)
    writer = _Writer(module)
    region = writer.region(module.body.block, [])
    region["blocks"][0]["ops"][:0] = writer.parameters
    check_weights(weights_of(module), declared_in(module), path)
    header = {"magic": "pir", "trainable": True, "version": writer.version}
    document: dict[str, object] = {"base_code": header, "program": {"regions": [region]}}
    if examples := examples_of(module):  # Paddle passes over a key that it does not know.
        document["example_shapes"] = examples
    text = json.dumps(document, separators=(",", ":"), allow_nan=False, ensure_ascii=False)
    return checked_bytes(text, path), writer.weights


def _target_of(version: int) -> Target:
    def is_legal(op: pd_op.TableOp) -> bool:
        return has_op(version, op.definition.spec) and paddle.is_legal(op)

    return replace(paddle.TARGET, is_legal=is_legal)


def _can_write(op: Operation) -> bool:
    if isinstance(op, pd_op.TableOp):
        return paddle.is_in_paddle(op.definition.spec)
    if isinstance(op, pir.StackCreateOp):
        return op.source is None
    return op.name.startswith(("pir.", "pd_op.")) and not isinstance(
        op, pd_op.OpaqueOp | ExternalOp | pir.IsNoneOp | pir.HostCallOp
    )


def _is_own_copy(value: SSAValue) -> bool:
    return isinstance(value.owner, AssignOp) and value.has_one_use()


class _Writer:
    def __init__(self, module: ModuleOp) -> None:
        self.store, self.version = weights_of(module), version_of(module)
        self.weights: dict[str, Array] = {}
        self.parameters: list[Json] = []
        self.parameter_ids: dict[str, int] = {}
        self.ids: dict[SSAValue, int | None] = {}
        self.current: ChainMap[int | None, SSAValue] = ChainMap()
        """Which of our values each of Paddle's tensor arrays holds now."""
        self.arrays: dict[int | None, Json] = {}
        """The op that makes each."""
        self.result_ids, self.argument_ids = count(1), count(-1, -1)
        self.regions, self.columns = count(), count()
        self.ops: list[Json] = []

    def region(self, block: Block, arguments: Sequence[SSAValue]) -> Json:
        outer, self.ops, self.current = self.ops, [], self.current.new_child()
        number = next(self.regions)
        self.ids.update((argument, next(self.argument_ids)) for argument in arguments)
        declared = [
            {"#": self.ids[value], "TT": encode.type_json(value.type)} for value in arguments
        ]
        for op in block.ops:
            try:
                self._op(op)
            except OpError as error:
                raise error_at(op, error) from None
        ops, self.ops, self.current = self.ops, outer, self.current.parents
        return {
            "#": f"region_{number}",
            "blocks": [{"#": f"block_{number}", "args": declared, "ops": ops}],
        }

    def _id(self, value: SSAValue) -> int:
        found = self.ids[value]
        if found is None:
            raise OpError("Paddle's format cannot hold the random state as a value")
        if isinstance(value.type, ArrayType) and self.current.get(found, value) is not value:
            raise OpError("Paddle changes tensor arrays in place, but this reads an earlier state")
        return found

    def _emit(
        self, name: str, inputs: Sequence[int], types: Sequence[Attribute], /, **attributes: Json
    ) -> list[int]:
        dialect, _, short = name.partition(".")
        ids = [next(self.result_ids) for _ in types]
        self.ops.append(
            {
                "#": f"{_PREFIXES[dialect]}.{short}",
                "A": [{"AT": value, "N": key} for key, value in attributes.items()],
                "I": [{"%": number} for number in inputs],
                "O": [
                    {"%": number, "TT": encode.type_json(type_)}
                    for number, type_ in zip(ids, types)
                ],
            }
        )
        return ids

    def _emit_for(
        self, name: str, inputs: Sequence[int], results: Sequence[SSAValue], /, **attributes: Json
    ) -> None:
        ids = self._emit(name, inputs, [result.type for result in results], **attributes)
        self.ids.update(zip(results, ids))
        if results:
            flags = encode.array_of("bool", [stops_gradient(result) for result in results])
            self.ops[-1]["OA"] = [{"AT": flags, "N": "stop_gradient"}]

    def _op(self, op: Operation) -> None:
        match op:
            case pd_op.TableOp() if op.definition.name == "random_advance":
                self.ids[op.results[0]] = _ABSENT
            case pd_op.TableOp():
                self._table_op(op)
            case pir.NoneOp():
                self.ids[op.value] = _NULL
            case pir.ParameterOp():
                self._parameter(op)
            case pd_op.ConstantOp():
                self.ids[op.value] = self._inline_constant(op.array)
            case pd_op.DataOp():
                meta = tensor_meta(op.value.type)
                shape = {"#": "1.a_intarray", "D": encode.dims_of(meta)}
                attributes = {
                    "shape": shape,
                    "dtype": encode.dtype_json(meta.dtype),
                    "place": encode.place(0),
                }
                self._emit_for(
                    "pd_op.data",
                    [],
                    op.results,
                    name=encode.plain("str", op.key.data),
                    **attributes,
                )
            case pd_op.FetchOp():
                if is_none(op.value.type):
                    raise OpError(f"Paddle cannot fetch {op.key.data!r}, which is None")
                attributes = {
                    "name": encode.plain("str", op.key.data),
                    "col": encode.plain("i32", next(self.columns)),
                }
                self._emit("pd_op.fetch", [self._id(op.value)], [op.value.type], **attributes)
                self.ops[-1]["OA"] = [{"AT": encode.array_of("bool", [True]), "N": "persistable"}]
            case pir.UpdateOp():
                self._update(op)
            case pir.YieldOp():
                self._yield(op)
            case pir.IfOp() | pir.WhileOp() | pir.PyLayerOp():
                self._with_regions(op)
            case _:
                index = (
                    {"index": encode.plain("i32", op.index)} if isinstance(op, pir.SliceOp) else {}
                )
                self._emit_for(
                    _PLAIN_NAMES[type(op)], [*map(self._id, op.operands)], op.results, **index
                )

    def _table_op(self, op: pd_op.TableOp) -> None:
        spec = op.definition.spec
        inputs, attributes = [], {}
        for arg, value in zip(spec.args, op.arguments()):
            stays = not arg.may_be_operand or f"{spec.name}.{arg.name}" in _NEVER_OPERANDS
            if "random" in spec.traits and arg is spec.inputs[-1]:
                continue
            if isinstance(value, SSAValue):
                if stays and not arg.is_tensor:
                    raise OpError(f"in Paddle's format '{arg.name}' must be a constant")
                inputs.append(self._id(value))
            elif stays:
                if declared := as_of(self.version, spec, arg):
                    attributes[arg.name] = encode.attribute_json(declared, value)
            else:
                inputs.append(self._attribute_operand(arg, value))
        if spec.name == "share_data" and not _is_own_copy(op.operands[0]):
            # Paddle would let a later op write over the result, and so over its source.
            inputs = self._emit("pd_op.assign", inputs, op.operand_types)
        if isinstance(op.location, NameLoc) and op.location.desc.data.startswith("/"):
            attributes["struct_name"] = encode.plain("str", op.location.desc.data)
        self._emit_for(op.name + "_" * is_in_place(op), inputs, op.results, **attributes)
        if spec.name == "create_array":
            self.arrays[self.ids[op.results[0]]] = self.ops[-1]
        if spec.name == "array_write":
            self._alias(op.results[0], inputs[0])

    def _alias(self, value: SSAValue, number: int | None) -> None:
        self.ids[value], self.current[number] = number, value
        # Paddle picks kernels by the type that an array was made with, which only a write tells us.
        meta = meta_of(value.type)
        if isinstance(meta, ArrayMeta) and meta.written and (made := self.arrays.get(number)):
            made["O"][0]["TT"] = encode.type_json(value.type)
            made["A"] = [{"AT": encode.dtype_json(meta.dtype), "N": "dtype"}]

    def _attribute_operand(self, arg: Arg, value: Any) -> int:
        if arg.type == "IntArray":
            type_ = type_of(TensorMeta((len(value),), dtypes.int64))
            attributes = {
                "value": encode.array_of("i64", value),
                "dtype": encode.dtype_json(dtypes.int64),
            }
            return self._emit(
                "pd_op.full_int_array", [], [type_], **attributes, place=encode.place(1)
            )[0]
        dtype = np.asarray(value).dtype
        if arg.type == "Scalar(double)":
            dtype = dtypes.float64
        elif arg.type == "Scalar(int)" or (dtype == dtypes.float64 and encode.fits_float32(value)):
            dtype = dtypes.int32 if arg.type == "Scalar(int)" else dtypes.float32
        if isinstance(value, complex) or (isinstance(value, int) and float(value) != value):
            return self._inline_constant(np.array([value]))
        attributes = {"shape": {"#": "1.a_intarray", "D": [1]}, "value": encode.plain("f64", value)}
        type_ = type_of(TensorMeta((1,), dtype))
        return self._emit(
            "pd_op.full",
            [],
            [type_],
            **attributes,
            dtype=encode.dtype_json(dtype),
            place=encode.place(1),
        )[0]

    def _inline_constant(self, array: Array) -> int:
        attributes = {
            "shape": encode.array_of("i32", array.shape),
            "dtype": encode.dtype_json(array.dtype),
        }
        values = {
            "#": "0.a_array",
            "D": [encode.scalar(item) for item in array.reshape(-1).tolist()],
        }
        type_ = type_of(TensorMeta(array.shape, array.dtype))
        return self._emit(
            "pd_op.assign_value", [], [type_], **attributes, values=values, place=encode.place(0)
        )[0]

    def _parameter(self, op: pir.ParameterOp) -> None:
        name, persistable = op.key.data, TRANSIENT not in op.attributes
        if name == RANDOM_STATE:
            self.ids[op.value] = _ABSENT
            return
        if persistable and name not in self.store:
            raise OpError(f"cannot save {name!r}: its weights are not loaded")
        type_ = op.value.type
        if persistable:
            array = self.weights[name] = self.store[name]
            type_ = type_of(TensorMeta(array.shape, array.dtype))
        self.ids[op.value] = self._declare(name, type_, persistable, not stops_gradient(op.value))

    def _declare(self, name: str, type_: Attribute, persistable: bool, trainable: bool) -> int:
        if name not in self.parameter_ids:
            number = self.parameter_ids[name] = next(self.result_ids)
            flags = [int(persistable), int(not trainable), int(trainable)]
            result = {"%": number, "TT": encode.type_json(type_)}
            self.parameters.append(
                {"#": "p", "A": [0, 1, 1, name], "DA": [], "O": result, "OA": flags, "QA": []}
            )
        return self.parameter_ids[name]

    def _update(self, op: pir.UpdateOp) -> None:
        if op.key.data == RANDOM_STATE:
            return
        if op.key.data not in self.parameter_ids:
            raise OpError(f"Paddle cannot update {op.key.data!r}, which the program never reads")
        inputs = [self._id(op.value), self.parameter_ids[op.key.data]]
        self._emit("pd_op.assign_out_", inputs, [op.value.type])

    def _is_variable(self, value: SSAValue) -> bool:
        """Whether Paddle changes it in place, rather than passing it in and out of regions."""
        return isinstance(value.type, ArrayType) or self.ids[value] is _ABSENT

    def _yield(self, op: pir.YieldOp) -> None:
        inputs: list[int] = []
        for value in op.operands:
            if not self._is_variable(value):
                number = self._id(value)
                # Paddle's results share memory with what is yielded, so each needs its own.
                is_own = home_of(value) is op.parent and isinstance(value.owner, Operation)
                if number != _NULL and (not is_own or number in inputs or self._is_hoisted(value)):
                    (number,) = self._emit("pd_op.assign", [number], [value.type])
                inputs.append(number)
        self._emit("cf.yield", inputs, [])

    def _is_hoisted(self, value: SSAValue) -> bool:
        return self.ids[value] in self.parameter_ids.values()

    def _with_regions(self, op: pir.IfOp | pir.WhileOp | pir.PyLayerOp) -> None:
        first, attributes, carried = op.regions[0].block, {}, []
        if isinstance(op, pir.WhileOp):
            pairs = list(zip(first.args, op.operands[1:]))
            carried = [argument for argument, start in pairs if not self._is_variable(start)]
            passed = [op.condition, *(start for argument, start in pairs if argument in carried)]
            # Paddle wants one rank in a loop value's types, though it runs on any.
            for (argument, start), result in zip(pairs, op.results):
                if is_tensor(argument.type) and tensor_meta(argument.type).dims is None:
                    set_type(argument, start.type)
                    set_type(result, start.type)
        elif isinstance(op, pir.PyLayerOp):
            pairs = list(zip(op.forward_args, op.operands))
            tensors = (op.operands[index] for index in op.tensor_inputs)
            passed = [value for value in tensors if not self._is_variable(value)]
            attributes["backward_function_id"] = encode.plain("i32", -1)
        else:
            pairs, passed = [], [op.condition]
        inputs = [*map(self._id, passed)]
        if isinstance(op, pir.WhileOp):
            # Paddle's loop takes over the memory of its operands, so each needs its own.
            for index, value in enumerate(passed):
                if is_tensor(value.type) and not value.has_one_use():
                    (inputs[index],) = self._emit("pd_op.assign", [inputs[index]], [value.type])
        for argument, value in pairs:
            if isinstance(value.type, ArrayType):
                self._alias(argument, self._id(value))
            else:
                self.ids[argument] = self.ids[value]
        regions = [self.region(block, carried) for block in blocks_of(op)]
        results = []
        for result in op.results:
            ends = [yielded(block)[result.index - len(op.results)] for block in blocks_of(op)]
            if not self._is_variable(ends[0]):
                results.append(result)
                continue
            ends += [op.operands[1 + result.index]] if isinstance(op, pir.WhileOp) else []
            if len({self.ids[end] for end in ends}) != 1:
                raise OpError("Paddle's format cannot choose between two tensor arrays")
            self._alias(result, self.ids[ends[0]])
        self._emit_for(f"pd_op.{op.name.removeprefix('pir.')}", inputs, results, **attributes)
        self.ops[-1]["regions"] = regions

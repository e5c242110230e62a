"""Writes the generated modules and the op reference from checked specs."""

import json
import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import MISSING, fields, is_dataclass
from typing import Any

import numpy as np

from ..spec import REQUIRED, Arg, OpSpec, Output, identifier

Families = Mapping[str, Sequence[OpSpec]]

_NOTICE = "Written by `pir-opgen generate` from `ops/families/*.yaml`. Do not edit."

_ANNOTATIONS = {
    "Tensor": "Value",
    "TensorArray": "Value",
    "Tensor[]": "list[Value]",
    "IntArray": "IntArray",
    "Scalar[]": "Sequence[Number]",
    "DataType": "DType | None",
    "double": "float",
    "float": "float",
    "bool": "bool",
    **dict.fromkeys(("str", "Place", "DataLayout"), "str"),
}


def source_of(value: Any) -> str:
    """A Python expression for a spec or a part of one. Fields at their defaults are left out."""
    if is_dataclass(value):
        parts = [
            source_of(item) if field.default is MISSING else f"{field.name}={source_of(item)}"
            for field in fields(value)
            if repr(item := getattr(value, field.name)) != repr(field.default)
        ]
        return f"{type(value).__name__}({', '.join(parts)})"
    if isinstance(value, tuple):
        return f"({', '.join(map(source_of, value))}{',' if len(value) == 1 else ''})"
    if isinstance(value, np.dtype):
        return f"dtypes.{'bool_' if value.name == 'bool' else value.name}"
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(value)


def _module(summary: str, *lines: str) -> str:
    return "\n".join([f'"""{summary}\n\n{_NOTICE}\n"""', "", *lines]) + "\n"


def _generated(families: Families) -> list[OpSpec]:
    return [spec for specs in families.values() for spec in specs if not spec.hand_written]


def docstring(spec: OpSpec) -> str:
    text = spec.doc or (f"The gradient of `{spec.forward.op}`." if spec.forward else spec.name)
    return f'    ""{source_of(text)}""'


def specs_module(families: Families) -> str:
    return _module(
        "The op table, parsed.",
        "from .. import dtypes",
        "from ..spec import Arg, ForwardSignature, Invoke, OpSpec, Output, OutputDtype, Reference",
        "",
        f"FAMILIES = {source_of(tuple(families))}",
        "",
        "SPECS: tuple[OpSpec, ...] = (",
        *(f"    {source_of(spec)}," for specs in families.values() for spec in specs),
        ")",
    )


def _annotation(slot: Arg | Output) -> str:
    if isinstance(slot, Arg) and slot.is_scalar:
        return "Scalar"
    plain = _ANNOTATIONS.get(slot.type.removesuffix("[]"), "int")
    text = _ANNOTATIONS.get(slot.type) or (f"Sequence[{plain}]" if "[]" in slot.type else plain)
    return f"{text} | None" if slot.optional else text


def _parameters(args: Sequence[Arg]) -> list[str]:
    required = [i for i, arg in enumerate(args) if arg.default is REQUIRED and not arg.optional]
    parameters = [f"{parameter_name(arg)}: {_annotation(arg)}" for arg in args]
    for index in range(max(required, default=-1) + 1, len(parameters)):
        default = args[index].default
        parameters[index] += f" = {source_of(None if default is REQUIRED else default)}"
    return parameters


def signature(spec: OpSpec, args: Sequence[Arg], suffix: str = "") -> str:
    parameters = _parameters(args)
    results = ", ".join(map(_annotation, spec.outputs))
    returns = results if len(spec.outputs) == 1 else f"tuple[{results or '()'}]"
    return f"def {identifier(spec.name)}{suffix}({', '.join(parameters)}) -> {returns}:"


def parameter_name(arg: Arg) -> str:
    return identifier(arg.name, ("apply", "call"))


def _function(spec: OpSpec) -> str:
    passed = ", ".join([source_of(spec.name), *map(parameter_name, spec.args)])
    return f"\n{signature(spec, spec.args)}\n{docstring(spec)}\n    return apply({passed})"


def eager_args(spec: OpSpec) -> list[Arg]:
    """All but a required random key, which the eager function draws."""
    key = spec.inputs[-1] if "random" in spec.traits and not spec.inputs[-1].optional else None
    return [arg for arg in spec.args if arg is not key]


def _eager_functions(spec: OpSpec) -> str:
    """The op over `Tensor`s, and its in-place form."""
    args = eager_args(spec)
    passed = (parameter_name(arg) if arg in args else "next_key()" for arg in spec.args)
    arguments = ", ".join([source_of(spec.name), *passed])
    forms = [("", "call"), ("_", "call_in_place")][: 1 + bool(spec.inplace)]
    return "\n".join(
        f"\n{signature(spec, args, suffix).replace('Value', 'Tensor')}\n{docstring(spec)}\n"
        f"    return {caller}({arguments})"
        for suffix, caller in forms
    )


def eager_module(families: Families) -> str:
    specs = [
        spec
        for spec in _generated(families)
        if spec.forward is None
        and all(slot.type != "TensorArray" for slot in (*spec.args, *spec.outputs))
    ]
    return _module(
        "The forward function of each op, over `Tensor`s, and its in-place form.",
        "from __future__ import annotations",
        "",
        "from collections.abc import Sequence",
        "",
        "from xdsl_pir.ops import dtypes",
        "from xdsl_pir.ops.dtypes import DType",
        "from xdsl_pir.ops.value import Number",
        "",
        "from ._lacking import refuse_unknown_names",
        "from .core.dispatch import call, call_in_place",
        "from .core.draws import next_key",
        "from .core.tensor import Tensor",
        "",
        "refuse_unknown_names(__name__)",
        "",
        "Scalar = Number | Tensor",
        "IntArray = Sequence[int | Tensor] | Tensor",
        *map(_eager_functions, specs),
    )


def api_module(families: Families) -> str:
    return _module(
        "One function for each op, over `Value`s: what composite ops and gradient rules call.",
        "from __future__ import annotations",
        "",
        "from collections.abc import Sequence",
        "",
        "from .. import dtypes",
        "from ..dtypes import DType",
        "from ..value import IntArray, Number, Scalar, Value, apply",
        *map(_function, _generated(families)),
    )


def class_name(spec: OpSpec) -> str:
    return "".join(word.capitalize() for word in spec.name.replace(".", "_").split("_")) + "Op"


def _constructor(spec: OpSpec) -> str:
    """For editors and type checkers. At run time `TableOp.__init__` reads the spec."""
    parameters = [text.replace("list[Value]", "Value") for text in _parameters(spec.args)]
    for index, arg in enumerate(spec.args):
        # Python has no required parameter after one with a default.
        follows_default = any("=" in text for text in parameters[:index])
        may_be_left_out = arg.optional or arg.default is not REQUIRED or follows_default
        if may_be_left_out and "=" not in parameters[index]:
            parameters[index] += " = ..."
    listed = ", ".join(["self", *parameters, "*", "result_types: Types = None"])
    return f"    if TYPE_CHECKING:\n        def __init__({listed}) -> None: ..."


def _class(spec: OpSpec, reserved: Collection[str]) -> str:
    definitions = [
        *(f"operand({index})" for index in range(len(spec.inputs))),
        *(f'attribute("{arg.name}")' for arg in spec.attributes),
        *(f"result({index})" for index in range(len(spec.outputs))),
    ]
    lines = [f"\nclass {class_name(spec)}(TableOp):", docstring(spec)]
    lines.append(f'    name = "pd_op.{spec.name}"')
    lines += [f"    {a} = {b}" for a, b in zip(spec.field_names(reserved), definitions)]
    return "\n".join([*lines, _constructor(spec)])


def dialect_module(families: Families, reserved: Collection[str]) -> str:
    """`reserved` are the names that an op class inherits, which a field must not hide."""
    specs = _generated(families)
    return _module(
        "One IR op for each entry of the op table.",
        "from __future__ import annotations",
        "",
        "from typing import TYPE_CHECKING",
        "",
        "from ..fields import attribute, operand, result",
        "from .table_op import TableOp",
        "",
        "if TYPE_CHECKING:",
        "    from collections.abc import Sequence",
        "",
        "    from xdsl.ir import Attribute, Operation, SSAValue",
        "",
        "    from xdsl_pir.ops import dtypes",
        "    from xdsl_pir.ops.dtypes import DType",
        "    from xdsl_pir.ops.value import Number",
        "",
        "    Value = SSAValue | Operation",
        "    Scalar = Number | Value",
        "    IntArray = Sequence[int] | Value",
        "    Types = Sequence[Attribute] | None",
        *(_class(spec, reserved) for spec in specs),
        "",
        "OPS: tuple[type[TableOp], ...] = (",
        *(f"    {class_name(spec)}," for spec in specs),
        ")",
    )


def _slot_text(slot: Arg | Output) -> str:
    text = slot.name + ("?" if slot.optional else "")
    if slot.type != "Tensor":
        text += f": {slot.type}"
    if isinstance(slot, Arg) and slot.default is not REQUIRED:
        text += f" = {source_of(slot.default).removeprefix('dtypes.')}"
    return text


def _reference_row(spec: OpSpec, exported: Mapping[str, Collection[str]]) -> str:
    args, outputs = (", ".join(map(_slot_text, slots)) for slots in (spec.args, spec.outputs))
    notes = [
        *(["gradient"] if spec.backward else []),
        *(["in place"] if spec.inplace else []),
        *(trait for trait in spec.traits if f"\n| {trait} |" in _REFERENCE_HEAD),
    ]
    cells = (
        f"`{spec.name}`",
        f"`({args}) -> {outputs}`",
        spec.doc,
        ", ".join(spec.dtypes) or "all",
        ", ".join(notes),
        *("yes" if spec.name in names else "no" for names in exported.values()),
    )
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


_REFERENCE_HEAD = f"""<!-- {_NOTICE} -->
# Op reference

The ops of the `pd_op` dialect. To add one, see [Adding ops](adding-ops.md).

An argument with no type is a tensor, and `?` marks it optional. A `Scalar` or an `IntArray` is an
attribute, or an operand if it is computed at run time.

| Term | Meaning |
|---|---|
| int | uint8, int8, int16, int32, int64 |
| float | float16, bfloat16, float32, float64 |
| complex | complex64, complex128 |
| gradient | Differentiable to any order. The op `NAME_grad` exists too |
| in place | Paddle's `NAME_` imports as this op |
| elementwise | Each result element depends on the same element of the broadcast inputs |
| random | The last input, `key`, is the random state |
| optimizer | Updates parameters |
| view | In eager mode the result shares its input's memory |
| stepwise | The result has jumps, which its gradient does not show |
| complex (a note) | Takes or gives only complex numbers |
| sized_by_data | The result's shape depends on the inputs' elements |
| strided | The kernel gives other strides over its input's memory |
| literal | The attributes list the result's elements |
| summing | Adds up its input along axes |
| expensive | An element costs more than a trip to memory |
| commutative | The two inputs may change places |
| total | No data makes it fail, so `licm` may move it |
| dividing | It does fail on an integer divisor of 0 |
| own | Paddle has no such op |
| amp_half | `auto_cast` runs the op in 16 bits |
| amp_float32 | `auto_cast` runs the op in float32 |
| ONNX, StableHLO, linalg | Whether the op [exports](exports.md), within the limits there |"""


def reference(families: Families, exported: Mapping[str, Collection[str]]) -> str:
    """`exported` has, for each export, the names of its ops."""
    columns = ["Op", "Signature", "Does", "Dtypes", "Notes", *exported]
    lines = [_REFERENCE_HEAD]
    for family, specs in families.items():
        lines += ["", f"## {family.replace('_', ' ').capitalize()}", ""]
        lines += [f"| {' | '.join(columns)} |", "|---" * len(columns) + "|"]
        lines += [_reference_row(spec, exported) for spec in specs if spec.forward is None]
    return "\n".join(lines) + "\n"

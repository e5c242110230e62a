"""Types and attributes as Paddle's JSON spells them. Paddle insists on each number's width."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from xdsl.ir import Attribute

from xdsl_pir.dialects.types import HandleType, meta_of
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.meta import DYNAMIC, ArrayMeta, Meta, TensorMeta
from xdsl_pir.ops.spec import Arg

from .json_tags import ELEMENTS, UNSET_DTYPE

Json = dict[str, Any]

_ELEMENT_TAGS = {dtype: tag for tag, dtype in ELEMENTS.items()}
_KINDS = {"bool": "bool", "int": "i32", "int64_t": "i64", "float": "f32", "double": "f64"}


def dims_of(meta: TensorMeta) -> list[int]:
    return [DYNAMIC] if meta.dims is None else list(meta.dims)


def type_json(type_: Attribute) -> Json:
    if isinstance(type_, HandleType):
        return {"#": f"2.t_{type_.name.removeprefix('pir.')}"}
    return _meta_json(meta_of(type_))


def _meta_json(meta: Meta) -> Json:
    if meta is None:
        return {"#": "NULL"}
    if isinstance(meta, list):
        return {"#": "0.t_vec", "D": [_meta_json(item) for item in meta]}
    element = {"#": _ELEMENT_TAGS[meta.dtype]}
    if isinstance(meta, ArrayMeta):
        return {"#": "1.t_dense_tensor_array", "D": [element, dims_of(meta.element), "NCHW"]}
    return {"#": "0.t_dtensor", "D": [element, dims_of(meta), "NCHW", [], 0]}


def plain(kind: str, value: Any) -> Json:
    if kind in ("f32", "f64"):
        if not math.isfinite(value):
            return {
                "#": f"0.a_{kind}",
                "VD": "NAN" if value != value else "INF" if value > 0 else "-INF",
            }
        value = float(value)
    if kind == "i32" and not -(2**31) <= value < 2**31:
        raise OpError(f"{value} does not fit the 32 bits that Paddle gives this attribute")
    return {"#": f"0.a_{kind}", "D": value}


def array_of(kind: str, values: Sequence[Any]) -> Json:
    return {"#": "0.a_array", "D": [plain(kind, value) for value in values]}


def scalar(value: Any) -> Json:
    if isinstance(value, complex):
        return {"#": "0.a_c128", "D": [value.real, value.imag]}
    return plain(
        "bool" if isinstance(value, bool) else "i64" if isinstance(value, int) else "f64", value
    )


def dtype_json(dtype: dtypes.DType | None) -> Json:
    return {"#": "1.a_dtype", "D": UNSET_DTYPE if dtype is None else dtype.name}


def place(kind: int) -> Json:
    return {"#": "1.a_place", "D": [kind, 0, ""]}


def fits_float32(value: float) -> bool:
    with np.errstate(over="ignore"):
        return float(np.float32(value)) == value


def attribute_json(arg: Arg, value: Any) -> Json:
    if arg.type == "DataType":
        return dtype_json(value)
    if arg.type == "Place":
        return place(0)
    if arg.type == "IntArray":
        return {"#": "1.a_intarray", "D": list(value)}
    if arg.type == "Scalar[]":
        return {"#": "0.a_array", "D": [scalar(item) for item in value]}
    if arg.is_scalar:
        if isinstance(value, complex) or (arg.type != "Scalar" and float(value) != value == value):
            return scalar(value)
        return plain("f32" if arg.type == "Scalar" else "f64", value)
    kind = _KINDS.get(arg.type.removesuffix("[]"), "str")
    return array_of(kind, value) if arg.type.endswith("[]") else plain(kind, value)

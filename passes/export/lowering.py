"""The evaluator of an export: it folds an op, or finds the rule or the parts that express it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from math import prod
from typing import Any

import numpy as np

from xdsl_pir.ops import compute, dtypes
from xdsl_pir.ops.dtypes import DType
from xdsl_pir.ops.gradients import as_results, can_decompose, decompose
from xdsl_pir.ops.inference import check_kernel_exists, infer_cached, kernel_dtype, metas_of
from xdsl_pir.ops.lib.numbers import promote
from xdsl_pir.ops.lib.sizes import converted
from xdsl_pir.ops.meta import DYNAMIC, TensorMeta
from xdsl_pir.ops.registry import OpDef, lookup
from xdsl_pir.ops.spec import Arg
from xdsl_pir.ops.value import apply

from .graph import Tensor, flattened, origin_of
from .rules import COMPUTING, ONLY_COMPLEX, ONLY_DYNAMIC, RULES, WIDER
from .target import Target, Unsupported, target

_FREE_ELEMENTS = 1024
"""A folded result may exceed its operands by this much, so a large `full` stays an op."""


def exports(definition: OpDef, kind: type[Target]) -> bool:
    """Whether the target can express the op, at least with its usual attributes."""
    name = definition.name
    if name in kind.rules and name not in RULES and not can_decompose(definition):
        return True
    if (name in ONLY_COMPLEX and not kind.has_complex) or (name in ONLY_DYNAMIC and kind.is_static):
        return False
    return name in RULES or can_decompose(definition)


def evaluate(name: str, args: Sequence[Any], wanted: Sequence[bool] | None = None) -> Any:
    definition = lookup(name)
    args = [_plain(declared, arg) for declared, arg in zip(definition.spec.args, args)]
    results = _folded(definition, args, wanted)
    if results is None:
        results = as_results(definition, _lowered(definition, args, wanted))
    # Gradient rules tell values apart by identity, so each result is an object of its own.
    own = tuple(_own(result, definition, args) for result in results)
    return own[0] if len(own) == 1 else own


def data_of(arg: Any) -> Any:
    if isinstance(arg, list | tuple):
        return type(arg)(map(data_of, arg))
    return arg.data if isinstance(arg, Tensor) and arg.data is not None else arg


def _plain(declared: Arg, arg: Any) -> Any:
    """An attribute, with numbers for those of its tensors that are known."""
    if not declared.may_be_operand or isinstance(known := data_of(arg), Tensor):
        return arg
    return compute.attribute_value(declared, known)


def _types(definition: OpDef, args: Sequence[Any]) -> tuple[Any, ...]:
    return infer_cached(definition, metas_of(list(args)))


def _folded(
    definition: OpDef, args: list[Any], wanted: Sequence[bool] | None
) -> Sequence[Any] | None:
    spec, tensors = definition.spec, list(flattened(args))
    # The exports draw other numbers than numpy does, and one key must give one draw.
    if "random" in spec.traits or any(output.type == "TensorArray" for output in spec.outputs):
        return None
    if spec.forward or not all(isinstance(x, Tensor) and x.data is not None for x in tensors):
        return None
    metas = _metas_in(_types(definition, args))
    sizes = [prod(meta.shape) for meta in metas if meta.is_static]
    if sum(sizes) > sum(x.data.size for x in tensors) + _FREE_ELEMENTS:
        return None
    with np.errstate(all="ignore"):
        given = compute.kernel_of(definition, wanted)(*data_of(args))
    own = {id(x.data): x for x in tensors}

    def wrapped(data: Any) -> Any:
        if isinstance(data, list | tuple):
            return [wrapped(item) for item in data]
        return (
            None if data is None else own[id(data)] if id(data) in own else target().constant(data)
        )

    return wrapped(as_results(definition, given))


def _metas_in(metas: Sequence[Any]) -> list[TensorMeta]:
    nested = (meta if isinstance(meta, list) else [meta] for meta in metas)
    return [meta for items in nested for meta in items if isinstance(meta, TensorMeta)]


def _lowered(definition: OpDef, args: list[Any], wanted: Sequence[bool] | None) -> Any:
    name = definition.name
    if rules := [rule for rule in (target().rules.get(name), RULES.get(name)) if rule]:
        metas = _types(definition, args)
        check_kernel_exists(definition, kernel_dtype(definition, args, metas))
        out = metas[0] if len(metas) == 1 else metas
        if isinstance(out, TensorMeta) and out.is_static and 0 in out.shape:
            return target().constant(np.zeros(out.shape, out.dtype))
        if name in COMPUTING and (wide := _widened(name, args, metas[0])) is not None:
            results = zip(as_results(definition, apply(name, *wide)), metas)
            narrowed = tuple(converted(result, meta.dtype) for result, meta in results)
            return narrowed[0] if len(metas) == 1 else narrowed
        for rule in rules:
            if (given := rule(out, *args)) is not NotImplemented:
                return sharpened(given, out)
    if not can_decompose(definition):
        raise Unsupported(f"it needs pd_op.{name}")
    return decompose(definition, args, wanted)


def _widened(name: str, args: list[Any], out: TensorMeta) -> list[Any] | None:
    """The args in the one dtype to compute in, unless they have it."""
    positions = COMPUTING[name]
    common: DType = args[positions[0]].dtype
    for position in positions:
        common = promote(common, args[position].dtype)
    if out.dtype in dtypes.FLOATS and common not in dtypes.DIFFERENTIABLE:
        common = out.dtype
    if not (common == dtypes.bool_ and name.startswith("bitwise")):
        common = WIDER.get(common, common)
    if all(args[position].dtype == common for position in positions):
        return None
    return [converted(arg, common) if i in positions else arg for i, arg in enumerate(args)]


def sharpened(value: Any, meta: Any) -> Any:
    """`value`, with all that `meta` knows of its shape too."""
    if isinstance(value, list | tuple) and isinstance(meta, list | tuple):
        return type(value)(map(sharpened, value, meta))
    if not (isinstance(meta, TensorMeta) and isinstance(value, Tensor)) or meta.dims is None:
        return value
    own = value.type.dims
    if own is None:
        return value.typed(meta)
    if DYNAMIC not in own or len(own) != len(meta.dims):
        return value
    return value.typed(TensorMeta(tuple(map(max, own, meta.dims)), value.dtype))


def _own(result: Any, definition: OpDef, args: list[Any]) -> Any:
    if isinstance(result, list):
        return [_own(item, definition, args) for item in result]
    if not isinstance(result, Tensor):
        return result
    spec = definition.spec
    gives_one_tensor = [output.type for output in spec.outputs] == ["Tensor"]
    is_plain = gives_one_tensor and "random" not in spec.traits
    if is_plain and result.origin is None and result.data is None:
        return replace(result, origin=origin_of(definition.name, args, result))
    return replace(result)

"""Type inference: an op's result types from its inputs' types and its attributes."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from . import dtypes
from .dtypes import DType
from .errors import NotStaticError, OpError
from .gradients import Source, as_results, backward_entry, decompose
from .meta import DYNAMIC, UNKNOWN, ArrayMeta, Meta, TensorMeta
from .registry import OpDef, lookup
from .spec import Arg, Output
from .value import Value, evaluating


def infer(op: OpDef, args: Sequence[Any]) -> tuple[Meta, ...]:
    """`args` are as `apply` takes them, with a `Meta` in place of each `Value`."""
    try:
        return _infer(op, args)
    except NotStaticError:
        return _infer_unranked(op, args)


def infer_cached(op: OpDef, args: Sequence[Any]) -> tuple[Meta, ...]:
    """As `infer`, for callers that meet the same op and types many times."""
    return _infer_hashable(op, tuple(_List(x) if isinstance(x, list) else x for x in args))


class _List(tuple[Any, ...]):
    """A list, made hashable."""


@lru_cache(maxsize=1 << 14)
def _infer_hashable(op: OpDef, args: tuple[Any, ...]) -> tuple[Meta, ...]:
    return infer(op, [list(x) if isinstance(x, _List) else x for x in args])


def kernel_dtype(op: OpDef, inputs: Sequence[Any], results: Sequence[Any]) -> DType | None:
    """The dtype that picks the op's kernel. Takes types, values or arrays."""
    spec = op.spec
    if spec.data_type is not None and spec.args[spec.position[spec.data_type]].is_tensor:
        candidates = [inputs[spec.position[spec.data_type]]]
    elif spec.data_type is not None or ("random" in spec.traits and len(spec.inputs) == 1):
        candidates = results
    else:
        candidates = [*inputs[: len(spec.inputs)], *results]
    for candidate in candidates:
        for item in candidate if isinstance(candidate, list) else [candidate]:
            if item is not None:
                return item.dtype
    return None


def check_kernel_exists(op: OpDef, dtype: DType | None) -> None:
    if dtype is not None and dtype not in op.dtypes:
        known = ", ".join(known.name for known in op.dtypes)
        raise OpError(f"{op.name} has no kernel for {dtype.name}; it has kernels for {known}")


class _Abstract(Value):
    __slots__ = ("_meta",)

    def __init__(self, meta: TensorMeta | ArrayMeta) -> None:
        self._meta = meta

    @property
    def meta(self) -> TensorMeta | ArrayMeta:
        return self._meta


def metas_of(values: Any) -> Any:
    """`values` with each `Value` in it replaced by its type."""
    if isinstance(values, Value):
        return values.meta
    if isinstance(values, list):
        return [metas_of(item) for item in values]
    return tuple(map(metas_of, values)) if isinstance(values, tuple) else values


def _values_of(metas: Any) -> Any:
    if isinstance(metas, TensorMeta | ArrayMeta):
        return _Abstract(metas)
    if isinstance(metas, list):
        return [_values_of(item) for item in metas]
    return tuple(map(_values_of, metas)) if isinstance(metas, tuple) else metas


def _evaluate(name: str, args: Sequence[Any]) -> Any:
    results = _values_of(infer(lookup(name), metas_of(list(args))))
    return results[0] if len(results) == 1 else results


def _infer(op: OpDef, args: Sequence[Any]) -> tuple[Meta, ...]:
    if op.type_rule is not None:
        seen = [_as_seen_by_rule(declared, arg) for declared, arg in zip(op.spec.args, args)]
        return as_results(op, op.type_rule(*seen))
    if op.spec.forward is not None:
        backward = backward_entry(op)
        inputs = [Source("arg", index) for index in backward.targets]
        if all(source in backward.sources for source in inputs):
            return tuple(args[backward.sources.index(source)] for source in inputs)
    with evaluating(_evaluate):
        return metas_of(as_results(op, decompose(op, _values_of(list(args)))))


def _as_seen_by_rule(declared: Arg, arg: Any) -> Any:
    if not declared.may_be_operand:
        return arg
    if not isinstance(arg, TensorMeta):
        return arg if declared.is_scalar else tuple(_unknown_if_tensor(item) for item in arg)
    if declared.is_scalar or not arg.is_static:
        return UNKNOWN
    return (UNKNOWN,) * (arg.shape[0] if arg.shape else 1)


def _unknown_if_tensor(item: Any) -> Any:
    return UNKNOWN if isinstance(item, TensorMeta) else item


_CONVERSIONS: dict[str, dict[DType, DType]] = {
    "widened": {dtypes.float16: dtypes.float32, dtypes.bfloat16: dtypes.float32},
    "summed": {dtypes.bool_: dtypes.int64, dtypes.int32: dtypes.int64},
    "complex": {dtypes.float32: dtypes.complex64, dtypes.float64: dtypes.complex128},
    "real": {dtypes.complex64: dtypes.float32, dtypes.complex128: dtypes.float64},
}
"""For each of `spec.DTYPE_CONVERSIONS`, the dtypes that it changes."""


def _infer_unranked(op: OpDef, args: Sequence[Any]) -> tuple[Meta, ...]:
    """Where the rule lacks a rank or a number, the op's entry still tells the dtypes."""
    spec = op.spec
    if "." in spec.name and not spec.output_dtypes and (found := _ask_plugin(op, args)):
        likes = found
    elif spec.forward is not None and not spec.output_dtypes:
        # A gradient has the dtype of its tensor if the op is given that, else of what comes in.
        backward = backward_entry(op)
        given = dict(zip(backward.sources, args))
        incoming = [arg for source, arg in given.items() if source.kind == "cotangent"]
        dtype = kernel_dtype(op, [], [*incoming, *args[: len(spec.inputs)]])
        likes = [given.get(Source("arg", index), dtype) for index in backward.targets]
    else:
        likes = [_typed_like(op, dict(zip(spec.position, args)), out) for out in spec.outputs]
    return tuple(_unranked(like, output, args) for like, output in zip(likes, spec.outputs))


def _ask_plugin(op: OpDef, args: Sequence[Any]) -> Sequence[Meta]:
    """A user's table may predate `output_dtypes`. Then its rule is asked, at a rank it takes."""

    def ranked(arg: Any, rank: int) -> Any:
        if isinstance(arg, TensorMeta) and arg.dims is None:
            return TensorMeta((DYNAMIC,) * rank, arg.dtype)
        return [ranked(item, rank) for item in arg] if isinstance(arg, list) else arg

    for rank in range(9):
        with suppress(OpError, NotStaticError):
            return _infer(op, ranked(list(args), rank))
    return ()


def _typed_like(op: OpDef, given: dict[str, Any], output: Output) -> Meta | DType:
    """The output's dtype, or the input that has it. None if the output is None."""
    spec = op.spec
    asked = [given[arg.name] for arg in spec.attributes if arg.type == "DataType"]
    asked = [dtype for dtype in asked if dtype is not None]
    for rule in (each for each in spec.output_dtypes if each.output == output.name):
        if (
            name := rule.source if rule.flag is None or given[rule.flag] else rule.otherwise
        ) is None:
            return None
        if rule.conversion is None:
            return given[name] if name in given else dtypes.named(name)
        if not asked:
            return _CONVERSIONS[rule.conversion].get(given[name].dtype, given[name].dtype)
    overwritten = [given[arg] for arg, result in spec.inplace if result == output.name]
    return [*asked, *overwritten, kernel_dtype(op, list(given.values()), ())][0]


def _unranked(like: Meta | DType, output: Output, args: Sequence[Any]) -> Meta:
    if like is None:
        return None
    if isinstance(like, list):
        return [TensorMeta(None, item.dtype) for item in like]
    meta = TensorMeta(None, like.dtype if isinstance(like, TensorMeta | ArrayMeta) else like)
    if output.type != "Tensor[]":
        return ArrayMeta(meta) if output.type == "TensorArray" else meta
    if not isinstance(args[0], list):
        raise OpError(f"the length of '{output.name}' is only known at run time")
    return [meta] * len(args[0])

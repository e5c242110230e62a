"""Type inference: an op's result types from its inputs' types and its attributes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import Any

from .dtypes import DType
from .errors import NotStaticError, OpError
from .gradients import Source, as_results, backward_entry, decompose
from .meta import DYNAMIC, UNKNOWN, ArrayMeta, Meta, TensorMeta
from .registry import OpDef, lookup
from .spec import Arg
from .value import Value, evaluating

_GUESSED_RANKS = (2, 4, 1, 3, 5, 0)


def infer(op: OpDef, args: Sequence[Any]) -> tuple[Meta, ...]:
    """`args` are as `apply` takes them, with a `Meta` in place of each `Value`."""
    try:
        return _infer(op, args)
    except NotStaticError:
        return _infer_dtypes(op, args)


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


def _infer_dtypes(op: OpDef, args: Sequence[Any]) -> tuple[Meta, ...]:
    """Dtypes depend on no rank or size, so guess those, and keep only the dtypes."""
    failure: Exception | None = None
    for size, ranks, number in _guesses(len(args)):
        try:
            guessed = [_guess(*each, size, number) for each in zip(op.spec.args, args, ranks)]
            return tuple(map(_unranked, _infer(op, guessed)))
        except (OpError, NotStaticError) as error:
            failure = failure or error
    raise OpError(f"cannot infer the result types: {failure}")


def _guesses(count: int) -> Iterator[tuple[int, list[int], int]]:
    """A size for unknown dimensions, a rank for each arg, and a number for unknown attributes."""
    for size, alike, rank, number in product((DYNAMIC, 4), (True, False), _GUESSED_RANKS, (1, 0)):
        # Inputs after the first have its rank, or else are vectors, as a scale or labels are.
        yield size, [rank, *[rank if alike else 1] * count], number
    for ranks in product((2, 3, 4), repeat=3):
        yield DYNAMIC, [*ranks, *[1] * count], 1


def _guess(declared: Arg, arg: Any, rank: int, size: int, number: int) -> Any:
    if declared.is_tensor:
        if isinstance(arg, list):
            return [_guess(declared, item, rank, size, number) for item in arg]
        if isinstance(arg, ArrayMeta):
            return ArrayMeta(_guess(declared, arg.element, rank, size, number), arg.written)
        if arg is None:
            return None
        dims = (DYNAMIC,) * rank if arg.dims is None else arg.dims
        return TensorMeta(tuple(size if dim == DYNAMIC else dim for dim in dims), arg.dtype)
    seen = _as_seen_by_rule(declared, arg)
    if seen is UNKNOWN:
        return number if declared.is_scalar else (1,) * rank if number else (0,)
    if declared.type == "IntArray":
        return tuple((number or i) if item is UNKNOWN else item for i, item in enumerate(seen))
    return seen


def _unranked(meta: Any) -> Any:
    if isinstance(meta, list):
        return [_unranked(item) for item in meta]
    if isinstance(meta, ArrayMeta):
        return ArrayMeta(_unranked(meta.element), meta.written)
    return None if meta is None else TensorMeta(None, meta.dtype)

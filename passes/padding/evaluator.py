"""Builds a loop anew with fixed shapes. An op that has those already stays whole."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

from xdsl.ir import Operation, SSAValue

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import PirError
from xdsl_pir.ops.generated import api
from xdsl_pir.ops.lib.primitives import integer
from xdsl_pir.ops.lib.sizes import is_static
from xdsl_pir.ops.lowering import UnsupportedError
from xdsl_pir.ops.meta import ArrayMeta, TensorMeta
from xdsl_pir.ops.registry import OpDef, all_ops, lookup
from xdsl_pir.ops.value import Value

from ..lowering.arrays import ARRAY_RULES
from ..lowering.builder import Tensor, values_in
from ..lowering.evaluator import VALID, as_is
from ..lowering.padded import LARGEST
from ..lowering.partial_evaluation import PartialEvaluator
from ..lowering.target import Rule, Target
from .forms import Forms, is_tracked
from .rules import RULES, along_axis, elementwise, strided_slice


class PaddingEvaluator(PartialEvaluator):
    def __init__(self, capacity: int) -> None:
        target = Target("fixed shapes", is_static=False, has_complex=True, capacity=capacity)
        super().__init__(target, flags=[VALID])
        self.forms = Forms()
        self.state[LARGEST] = self.constant(dtypes.int64.type(0))

    def rules_for(self, definition: OpDef, args: Sequence[Any]) -> list[Rule]:
        return _rules_for(definition.name)

    def primitive(self, name: str, out: Any, args: Sequence[Any]) -> Any:
        if _is_fixed(out, args):
            result = self.as_is(name, out, *args)
            known = self.forms.follow(name, args, result) if isinstance(result, Tensor) else None
            return result if known is None else self.constant(known)
        if "elementwise" in lookup(name).spec.traits:
            return elementwise(name, out, *args)
        return RULES[name](out, *args) if name in RULES else None

    def _refuse(self, op: Operation, cause: PirError | None) -> None:
        """The loop will stay as it is, so there is no list of refusals to make."""
        raise UnsupportedError(str(cause))

    def holds(self) -> Value:
        """Whether the run is right so far."""
        return self.state[VALID] & (self.state[LARGEST] <= self.target.capacity)

    def goes_on(self, value: SSAValue) -> Any:
        """A run that went wrong stops. The answer is kept unknown, so that no trip is unrolled."""
        return replace(api.reshape(super().goes_on(value), ()) & self.holds(), data=None)  # type: ignore[type-var]


@cache
def _rules_for(name: str) -> list[Rule]:
    definition = all_ops()[name]
    if name == "shape64":
        return [_shape]
    # An op that reads only a shape is better folded.
    can_stay = not (definition.spec.forward or definition.spec.no_need_buffer)
    # A draw may come from a generator that only its kernel has, and a lowered sort is quadratic.
    if name in (*ARRAY_RULES, "argsort") or (
        definition.kernel and "random" in definition.spec.traits
    ):
        return [partial(_whole_or_refused, name)]
    rules = [
        partial(_whole, name) if can_stay else None,
        partial(_on_buffers, name) if "elementwise" in definition.spec.traits else None,
        strided_slice if name == "strided_slice" else None,
        partial(along_axis, name) if name in ("take_along_axis", "put_along_axis") else None,
        definition.lowering,
    ]
    return [rule for rule in rules if rule is not None]


def _is_fixed(out: Any, args: Sequence[Any]) -> bool:
    metas = out if isinstance(out, tuple) else (out,)
    return all(isinstance(x, Tensor) for x in values_in(args)) and all(
        isinstance(meta, ArrayMeta) or (isinstance(meta, TensorMeta) and meta.is_static)
        for meta in metas
    )


def _whole(name: str, out: Any, *args: Any) -> Any:
    """Arithmetic on shapes goes down to the primitives, whose results `Forms` can follow."""
    is_on_shapes = is_tracked(out) and all(is_tracked(x.meta) for x in values_in(args))
    if is_on_shapes or _writes_computed_range(name, args) or not _is_fixed(out, args):
        return None
    return as_is(name, out, *args)


def _whole_or_refused(name: str, out: Any, *args: Any) -> Any:
    if not _is_fixed(out, args):
        raise UnsupportedError("its shapes must not change")
    return as_is(name, out, *args)


def _writes_computed_range(name: str, args: Sequence[Any]) -> bool:
    """The shapes of `x[i:j] = y` are fixed, but it has generated code only through its lowering."""
    if name != "set_value_with_tensor":
        return False
    named = dict(zip((arg.name for arg in lookup(name).spec.args), args))
    has_range = len(named["decrease_axes"]) < len(named["axes"])
    return has_range and not is_static(named["starts"], named["ends"])


def _on_buffers(name: str, out: Any, *args: Any) -> Any:
    is_padded = isinstance(out, TensorMeta) and not _is_fixed(out, args)
    return elementwise(name, out, *args) if is_padded else None


def _shape(out: TensorMeta, x: Value) -> Value:
    sizes = [integer(size) for size in x.extents()]
    return api.stack(sizes, 0) if sizes else api.full((0,), 0, dtypes.int64)

"""The evaluator under which lowerings run. It takes each op the first way that works:

1. fold it, if its operands are known;
2. the target's override;
3. the op's lowering, which ends in primitives;
4. its composite definition.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, cast

import numpy as np
from xdsl.ir import Operation, SSAValue

from xdsl_pir.dialects.types import fits
from xdsl_pir.ops import dtypes, folding
from xdsl_pir.ops.compute import attribute_value
from xdsl_pir.ops.dtypes import DType
from xdsl_pir.ops.errors import PirError
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.gradients import as_results, can_decompose, decompose
from xdsl_pir.ops.inference import check_kernel_exists, infer_cached, kernel_dtype, metas_of
from xdsl_pir.ops.lib.numbers import promote
from xdsl_pir.ops.lib.primitives import WIDER
from xdsl_pir.ops.lib.sizes import converted, is_static
from xdsl_pir.ops.lowering import LoopBody, UnsupportedError, Values
from xdsl_pir.ops.meta import DYNAMIC, TensorMeta
from xdsl_pir.ops.registry import OpDef, lookup
from xdsl_pir.ops.spec import Arg
from xdsl_pir.ops.symbolic import has_symbols, is_symbolic
from xdsl_pir.ops.value import Value, apply, evaluator

from ..size_folding import emit_sizes, fits_dtype, fold_sizes, holds_sizes, size_array
from .builder import Builder, Tensor, expression_of, values_in
from .complex_parts import Parts
from .target import Rule, Target

FITS, VALID = "fits", "valid"
"""Flags of a run: that no stack overflowed, and that no op was given data that it refuses."""


class UnreachableError(PirError):
    """Any run that came here would fail, so the branch or loop around it is not entered."""


class Refusal(NamedTuple):
    op: Operation
    cause: PirError | None
    """None if the target has no form of the op at all."""


class Lowerer(Builder):
    """This one builds straight-line code, and no checks. `PartialEvaluator` builds both."""

    def __init__(
        self, target: Target, max_trips: int | None = None, flags: Collection[str] = ()
    ) -> None:
        super().__init__(target)
        self.max_trips, self.assumed_trips = max_trips, False
        self.refusals: list[Refusal] = []
        self.state: dict[Hashable, Any] = {flag: self.constant(True) for flag in flags}
        """What ops change in place: the flags, and the content of each stack."""

    def __call__(self, name: str, args: Sequence[Any], wanted: Sequence[bool] | None = None) -> Any:
        definition = lookup(name)
        args = [_plain(declared, arg) for declared, arg in zip(definition.spec.args, args)]
        results = self._folded_sizes(definition, args) or self._folded(definition, args, wanted)
        if results is None:
            results = as_results(definition, self._lowered(definition, args, wanted))
        # Gradient rules tell values apart by identity, so each result is an object of its own.
        own = tuple(_own(result, definition, args) for result in results)
        return own[0] if len(own) == 1 else own

    def rules_for(self, definition: OpDef, args: Sequence[Any]) -> list[Rule]:
        found = self.target.overrides.get(definition.name), definition.lowering
        return [rule for rule in found if rule is not None]

    def primitive(self, name: str, out: Any, args: Sequence[Any]) -> Any:
        if name not in self.target.primitives:
            return None
        rule = self.target.primitives[name]
        return self.as_is(name, out, *args) if rule is None else rule(out, *args)

    def require(self, holds: Callable[[], Value], flag: str = VALID) -> None:
        if (answer := op.all(holds())).data is None or not answer.data:
            raise UnsupportedError("its data must be checked")

    def branch(
        self, condition: Value, then: Callable[[], Values], otherwise: Callable[[], Values]
    ) -> Values:
        raise UnsupportedError("it needs a branch")

    def loop(self, condition: Value, values: Values, body: LoopBody) -> Values:
        raise UnsupportedError("it needs a loop")

    def exactly_typed(self, x: Tensor) -> SSAValue:
        """A region's boundary declares all that is known of a value, so the IR must say it too."""
        if fits(x.ssa.type, self.type_for(x.type)):
            return x.ssa
        return self.primitive("assign", x.type, [x]).ssa

    def _folded_sizes(self, definition: OpDef, args: list[Any]) -> list[Tensor] | None:
        """Lowerings compute with sizes as with tensors, and need some results as numbers again."""
        tensors = list(values_in(args))
        if definition.name == "full" and args[0] == () and is_symbolic(args[1]):
            data = size_array([args[1]], ())
        elif any(x.formulas is not None for x in tensors) and len(definition.spec.outputs) == 1:
            if any(x.data is None and x.formulas is None for x in tensors):
                return None
            data = fold_sizes(
                definition, _data_of(args, formulas=True), _types(definition, args)[0]
            )
        else:
            return None
        (meta,) = _types(definition, args)
        if not isinstance(data, np.ndarray) or not fits_dtype(data, meta.dtype):
            return None
        made = emit_sizes(self.emitter, data, meta.dtype) if holds_sizes(data) else data
        return [
            Tensor(made, meta, formulas=data) if isinstance(made, SSAValue) else self.constant(made)
        ]

    def _folded(
        self, definition: OpDef, args: list[Any], wanted: Sequence[bool] | None
    ) -> Sequence[Any] | None:
        spec, tensors = definition.spec, list(values_in(args))
        if spec.forward or any(output.type == "TensorArray" for output in spec.outputs):
            return None
        if "random" in spec.traits or any(x.data is None for x in tensors):
            return None
        if spec.name in self.target.unfolded or has_symbols(args):
            return None
        if not folding.is_worthwhile([x.data for x in tensors], _types(definition, args)):
            return None
        own = {id(x.data): x for x in tensors}

        def wrapped(data: Any) -> Any:
            if isinstance(data, list):
                return [wrapped(item) for item in data]
            if data is None:
                return None
            return own[id(data)] if id(data) in own else self.constant(data)

        return wrapped(folding.fold(definition, _data_of(args), wanted))

    def _lowered(self, definition: OpDef, args: list[Any], wanted: Sequence[bool] | None) -> Any:
        if definition.name in ("full", "iota") and has_symbols(args) and is_static(args):
            # Other lowerings turn a symbolic size into a tensor by means of these two.
            return self.as_is(definition.name, _types(definition, args)[0], *args)
        if rules := self.rules_for(definition, args):
            metas = _types(definition, args)
            check_kernel_exists(definition, kernel_dtype(definition, args, metas))
            out = metas[0] if len(metas) == 1 else metas
            if isinstance(out, TensorMeta) and out.is_static and 0 in out.shape:
                return self.constant(np.zeros(out.shape, out.dtype))
            if (wide := _promoted(definition, args, metas[0])) is not None:
                results = zip(as_results(definition, apply(definition.name, *wide)), metas)
                narrowed = tuple(converted(result, meta.dtype) for result, meta in results)
                return narrowed[0] if len(metas) == 1 else narrowed
            for rule in rules:
                if (given := rule(out, *args)) is not None:
                    return sharpened(given, out)
        if not can_decompose(definition):
            raise UnsupportedError(f"it needs pd_op.{definition.name}")
        return decompose(definition, args, wanted)


def lowerer() -> Lowerer:
    """The one that is running."""
    return cast(Lowerer, evaluator.get())


def as_is(name: str, out: Any, *args: Any) -> Any:
    return lowerer().as_is(name, out, *args)


def _data_of(arg: Any, *, formulas: bool = False) -> Any:
    if isinstance(arg, list | tuple):
        return type(arg)(_data_of(item, formulas=formulas) for item in arg)
    if formulas and isinstance(arg, Tensor) and arg.formulas is not None:
        return arg.formulas
    return arg.data if isinstance(arg, Tensor) and arg.data is not None else arg


def _plain(declared: Arg, arg: Any) -> Any:
    """An attribute, with numbers for those of its tensors that are known."""
    if not declared.may_be_operand or isinstance(known := _data_of(arg, formulas=True), Tensor):
        return arg
    return attribute_value(declared, known)


def _types(definition: OpDef, args: Sequence[Any]) -> tuple[Any, ...]:
    return infer_cached(definition, metas_of(list(args)))


def _promoted(definition: OpDef, args: list[Any], out: TensorMeta) -> list[Any] | None:
    """The args in the one dtype to compute in, unless they have it."""
    if not (positions := definition.promoted):
        return None
    common: DType = args[positions[0]].dtype
    for position in positions:
        common = promote(common, args[position].dtype)
    if out.dtype in dtypes.FLOATS and common not in dtypes.DIFFERENTIABLE:
        common = out.dtype
    if not (common == dtypes.bool_ and definition.name.startswith("bitwise")):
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
        return replace(result) if isinstance(result, Parts) else result
    spec = definition.spec
    gives_one_tensor = [output.type for output in spec.outputs] == ["Tensor"]
    is_plain = gives_one_tensor and "random" not in spec.traits
    if is_plain and result.expression is None and result.data is None:
        return replace(result, expression=expression_of(definition.name, args, result))
    return replace(result)

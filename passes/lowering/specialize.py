"""Builds a program anew for given shapes and values, with a flat signature.

```mlir
%x = pd_op.data "x" : tensor<?xf32>              %x = pd_op.data "x" : tensor<3xf32>
%n = pd_op.numel(%x)                       =>    %n = pd_op.constant dense<3> : tensor<i64>
pir.tuple_push %inlet[%x]                        pd_op.fetch "y" = %x
%y = pir.tuple_pop %outlet
```
What is left has no pylayers, stacks, tensor arrays or None, and its weights are constants unless
it updates them. With a target it has only that target's ops, too. Lowering and
specializing are one walk, as each may reveal the other's shapes.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, cast

import numpy as np
from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, StringAttr, UnitAttr
from xdsl.ir import Attribute, Operation, Region, SSAValue
from xdsl.passes import ModulePass
from xdsl.rewriter import Rewriter

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.collector import collector_paused
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.locations import label_of, place_of
from xdsl_pir.dialects.marks import DEFAULTS_TO_ONES, LEGALIZED, TRANSIENT
from xdsl_pir.dialects.names import as_hint
from xdsl_pir.dialects.pd_op.boundary import InputOp
from xdsl_pir.dialects.pir.stacks import users_of
from xdsl_pir.dialects.signature import mark_retyping_updates
from xdsl_pir.dialects.types import StackType, describe_type, is_tensor, tensor_meta
from xdsl_pir.dialects.weights import drop_unused_weights, weights_of
from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.errors import NotStaticError, PirError
from xdsl_pir.ops.meta import ArrayMeta, TensorMeta, compatible
from xdsl_pir.ops.registry import all_ops
from xdsl_pir.ops.value import evaluating

from ..autodiff.saving import is_constant, remade
from ..entry import Entry, concerns_us
from ..freeze import Freeze
from ..inline_pylayer import inline_pylayers
from ..pd_op_to_kernel import lift
from ..prune import remove_unneeded
from ..raise_to_pir import raise_without_calls
from ..targets import target_named
from .builder import Tensor, values_in
from .containers import DynamicStack, StaticArray, StaticStack
from .control import UnboundedError
from .evaluator import FITS, Lowerer, Refusal, as_is
from .options import ExportOptions, with_shape
from .partial_evaluation import LOST, PartialEvaluator, meta_or_type
from .target import Target

NEXT = "@NEXT"
"""Ends the name of the output that is a parameter's next value."""
TRIPS_FIT = "@trips_fit"
"""The last output, if the trips of a loop were assumed: false if a run made too many."""

_MOST_LISTED_CAUSES = 3


class ExportError(PirError):
    """Lists every op that was refused."""

    def __init__(self, title: str, refusals: Sequence[Refusal]) -> None:
        self.ops, causes = zip(*refusals)
        self.is_dynamic = any(isinstance(cause, NotStaticError) for cause in causes)
        """Whether knowing more in advance might help."""
        self._listing, hint = _listing(refusals), ""
        if any(isinstance(cause, UnboundedError) for cause in causes):
            hint = "\n  give a bound with --max-trips N (in Python, max_trips=)"
        elif self.is_dynamic:
            hint = (
                "\n  --shape NAME=N,N and --fix NAME=VALUE make inputs known in advance "
                "(in Python, shapes= and values=)"
            )
        super().__init__(f"cannot export to {title}: {self._listing}{hint}")

    def for_running(self) -> PirError:
        return PirError(f"cannot run on the xla back end: {self._listing}")


@dataclass(frozen=True)
class Specialize(ModulePass):
    name = "specialize"

    shape: tuple[str, ...] = ()
    """Each as `"image=1,3,224,224"`."""
    fix: tuple[str, ...] = ()
    """Inputs that become constants, each as `"steps=5"`."""
    max_trips: int | None = None
    target: str | None = None
    """onnx, stablehlo or linalg. Without one, ops stay whole."""

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        target = _WHOLE_OPS if self.target is None else target_named(self.target)
        if target.is_legal is not None:
            raise PirError(f"specialize without a target, and then legalize for {self.target}")
        if not concerns_us(op) and not (self.shape or self.fix):
            return
        raise_without_calls(op, target.title)
        options = ExportOptions.parse(self.shape, self.fix, self.max_trips)
        new = specialized(op, target, options)
        Freeze().apply(ctx, new)  # What followed from a weight has been folded already.
        _restore_ports(new, op)
        op.body.erase_block(0, safe_erase=False)
        new.body.move_blocks(op.body)
        op.attributes[LEGALIZED] = UnitAttr()
        drop_unused_weights(op)


def _restore_ports(new: ModuleOp, old: ModuleOp) -> None:
    """An export has only inputs and outputs. A program has parameters, updates and defaults too."""
    sources = {op.key.data: op for op in old.ops if isinstance(op, InputOp | pir.ParameterOp)}
    updates = {op.key.data + NEXT: op.key.data for op in old.ops if isinstance(op, pir.UpdateOp)}
    for op in list(new.ops):
        if isinstance(op, pd_op.DataOp) and (source := sources.get(op.key.data)):
            kind = pir.ParameterOp if isinstance(source, pir.ParameterOp) else pd_op.DataOp
            Rewriter.replace_op(op, restored := kind(op.key.data, op.value.type))
            restored.attributes.update(source.attributes)
        elif isinstance(op, pd_op.FetchOp) and op.key.data in updates:
            Rewriter.replace_op(op, pir.UpdateOp(updates[op.key.data], op.value))
    mark_retyping_updates(new.body.block)


def _whole(name: str, out: Any, *args: Any) -> Any:
    metas = out if isinstance(out, tuple) else (out,)
    is_plain = all(isinstance(meta, TensorMeta) and meta.is_static for meta in metas)
    is_plain = is_plain and all(isinstance(x, Tensor) for x in values_in(args))
    return as_is(name, out, *args) if is_plain else None


_WHOLE_OPS = Target(
    "fixed shapes",
    # An op that reads only a shape is better folded.
    overrides={
        name: partial(_whole, name)
        for name, definition in all_ops().items()
        if not (definition.spec.forward or definition.spec.no_need_buffer)
    },
    primitives=dict.fromkeys(all_ops().keys() - {"arange"}),
    has_complex=True,
)


@contextmanager
def building(lowerer: Lowerer) -> Iterator[None]:
    try:
        with evaluating(lowerer), collector_paused():
            yield
    except RecursionError:
        title = lowerer.target.title
        raise PirError(f"cannot export to {title}: the regions nest too deeply") from None


def simplify(entry: Entry) -> None:
    """Leave no layers, and nothing that the outputs do not need."""
    inline_pylayers(entry.block)
    for op in list(entry.block.walk()):
        if isinstance(op, pir.StackCreateOp) and op.source is None:
            _bypass_constants(op.stack)
    remove_unneeded(entry, entry.inputs().values())


def _bypass_constants(stack: SSAValue) -> None:
    """Paddle pushes axes and shapes too, which a backward must know in advance."""
    users = users_of(stack)
    pushes = [op for op in users if isinstance(op, pir.TuplePushOp)]
    for pop in users if len(pushes) == 1 else ():
        if isinstance(pop, pir.TuplePopOp):
            for result, value in zip(pop.results, pushes[0].values):
                if _is_constant(value):
                    result.replace_all_uses_with(_remade(value, Emitter.ahead_of(pop)))


def _is_constant(value: SSAValue) -> bool:
    if isinstance(value.owner, pir.CombineOp):
        return all(map(is_constant, value.owner.operands))
    return is_constant(value)


def _remade(value: SSAValue, emitter: Emitter) -> SSAValue:
    if isinstance(value.owner, pir.CombineOp):
        return emitter.unwrap([remade(item, emitter) for item in value.owner.operands])
    return remade(value, emitter)


def specialized(module: ModuleOp, target: Target, options: ExportOptions) -> ModuleOp:
    """The module stays as it is."""
    lift(clone := module.clone())
    raise_without_calls(clone, target.title)
    simplify(entry := Entry(clone.body.block))
    return specialized_entry(entry, weights_of(module), target, options)


def specialized_entry(
    entry: Entry, weights: Mapping[str, Array], target: Target, options: ExportOptions
) -> ModuleOp:
    """A parameter is known data, unless it is updated or has no value: then it is an input.

    The new module has the weights of both kinds.
    """
    is_bounded = target.is_static and options.max_trips is not None
    walk = PartialEvaluator(target, options.max_trips, [FITS] * is_bounded)
    updates = {op.key.data: op.value for op in entry.block.ops if isinstance(op, pir.UpdateOp)}
    parameters = [op for op in entry.parameters() if op.parent is entry.block]
    sources = [*entry.inputs().items(), *((op.key.data, op.value) for op in parameters)]
    options.check_names([name for name, _ in sources])
    stored = {op.key.data: stored_value(op, weights) for op in parameters}
    outputs, names = entry.outputs(), {value: name for name, value in sources}
    given: dict[str, Any] = {}
    fed: dict[str, Any] = {}

    def source(value: SSAValue) -> Any:
        if (name := names[value]) in given:
            return given[name]
        if name in options.values:
            given[name] = walk.constant(fixed_value(name, options.values[name], value.type))
        elif (array := stored.get(name)) is not None and name not in updates:
            meta = TensorMeta(array.shape, array.dtype)
            given[name] = walk.source(pir.ParameterOp(name, walk.type_for(meta)), meta, array)
        else:
            shape = options.shapes.get(name) if array is None else array.shape
            # The gradient that `autodiff` takes for an output has that output's shape.
            seeded = walk.values.get(outputs.get(name.rpartition("@GRAD")[0], value))
            if shape is None and DEFAULTS_TO_ONES in getattr(value.owner, "attributes", ()):
                if seeded is LOST:
                    return LOST
                shape = seeded.type.dims if isinstance(seeded, Tensor) else None
            given[name] = fed[name] = _input(walk, name, value.type, shape)
        return given[name]

    with building(walk):
        walk.run_program(entry.block, source)
        if walk.refusals:
            raise ExportError(target.title, walk.refusals)
        sinks = outputs | {name + NEXT: value for name, value in updates.items()}
        results = dict(zip(sinks, walk.passed(list(sinks.values()))))
        results |= {TRIPS_FIT: walk.state[FITS]} if walk.assumed_trips else {}
        inputs = {name: fed[name] for name, _ in sources if name in fed}
        module = finished(walk, _flat(inputs), _flat(results))
    kept = {op.key.data for op in module.ops if isinstance(op, pir.ParameterOp | pd_op.DataOp)}
    weights_of(module).update({k: v for k, v in stored.items() if k in kept and v is not None})
    return module


def finished(walk: Lowerer, inputs: dict[str, Tensor], outputs: dict[str, Tensor]) -> ModuleOp:
    """The module of what the outputs need. The inputs come first, in this order."""
    for name, tensor in reversed(inputs.items()):
        op = cast(pd_op.DataOp, tensor.ssa.owner)
        op.key, op.value.name_hint = StringAttr(name), as_hint(name)
        op.detach()
        walk.top.insert_op_before(op, cast(Operation, walk.top.first_op))
    for name, tensor in outputs.items():
        walk.top.add_op(pd_op.FetchOp(name, walk.exactly_typed(tensor)))
    walk.drop_trials()
    module = ModuleOp(Region(walk.top))
    remove_unneeded(Entry(walk.top), [tensor.ssa for tensor in inputs.values()])
    return module


def stored_value(op: pir.ParameterOp, weights: Mapping[str, Array]) -> Array | None:
    array, meta = weights.get(op.key.data), tensor_meta(op.value.type)
    if array is None and TRANSIENT in op.attributes:
        return np.zeros([abs(size) for size in meta.dims or ()], meta.dtype)
    if array is not None and not compatible(found := TensorMeta(array.shape, array.dtype), meta):
        raise PirError(f"the parameter {op.key.data!r} must be {meta}, but its value is {found}")
    return array


def fixed_value(name: str, given: Any, type_: Attribute) -> Array:
    try:
        if is_tensor(type_):
            meta, plain = tensor_meta(type_), np.asarray(given)
            with np.errstate(all="ignore"):
                array = plain.astype(meta.dtype)
            if meta.is_static and array.size == 1 == np.prod(meta.shape):
                array = array.reshape(meta.shape)
            is_exact = meta.dtype.kind not in "biu" or (array == plain).all()
            fits = compatible(TensorMeta(array.shape, meta.dtype), meta)
            if plain.dtype.kind in "biufcV" and is_exact and fits:
                return array
    except (ValueError, TypeError, OverflowError):
        pass
    raise PirError(f"the value given for {name!r} is no {describe_type(type_)}")


def _input(walk: Lowerer, name: str, type_: Attribute, shape: Any) -> Any:
    meta, target = meta_or_type(type_), walk.target
    if isinstance(meta, TensorMeta) and shape is not None:
        meta = with_shape(name, meta, shape)
    if isinstance(meta, Attribute) and target.has_foreign and not isinstance(meta, StackType):
        return walk.input(meta)
    if isinstance(meta, ArrayMeta | Attribute):
        raise PirError(f"cannot export to {target.title}: the input {name!r} is {type_}")
    try:
        if isinstance(meta, TensorMeta):
            return walk.input(TensorMeta(meta.shape, meta.dtype))
        return meta and [walk.input(item) for item in meta]
    except NotStaticError:
        raise PirError(
            f"cannot export to {target.title}: the input {name!r} is {describe_type(type_)}; "
            f"fix its shape with --shape {name}=N,N,... (in Python, shapes=)"
        ) from None


def _flat(values: dict[str, Any]) -> dict[str, Tensor]:
    return dict(pair for name, value in values.items() for pair in _named(name, value))


def _named(name: str, value: Any) -> Iterator[tuple[str, Tensor]]:
    """None is left out, and the items of a list are NAME.0, NAME.1 and so on."""
    if isinstance(value, StaticStack | DynamicStack):
        raise PirError(f"the output {name!r} is a stack; export the program before it is split")
    if isinstance(value, list | StaticArray):
        for index, item in enumerate(value.items if isinstance(value, StaticArray) else value):
            yield from _named(f"{name}.{index}", item)
    elif value is not None:
        yield name, getattr(value, "sequence", value)


def _listing(refusals: Sequence[Refusal]) -> str:
    """The ops' names, and then for each a line with the first place of each of its causes."""
    groups: dict[str, dict[str, list[Operation]]] = {}
    for op, cause in refusals:
        causes = groups.setdefault(label_of(op), {})
        causes.setdefault(str(cause or "it has no counterpart there"), []).append(op)
    lines = [", ".join(groups)]
    for label, causes in groups.items():
        for cause, ops in list(causes.items())[:_MOST_LISTED_CAUSES]:
            place, times = place_of(ops[0]), len(set(ops))
            where, count = f"{place}: " if place else "", f" ({times} times)" * (times > 1)
            lines.append(f"  {where}{label}{count}: {cause}")
    return "\n".join(lines)

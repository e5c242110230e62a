"""Turns a whole program into a target's graph, with a flat and named signature."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.utils.exceptions import VerifyException

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.collector import collector_paused
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.locations import label_of, place_of
from xdsl_pir.dialects.marks import DEFAULTS_TO_ONES, TRANSIENT
from xdsl_pir.dialects.pir.stacks import users_of
from xdsl_pir.dialects.types import StackType, describe_type, is_tensor, meta_of, tensor_meta
from xdsl_pir.dialects.weights import weights_of
from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.errors import NotStaticError, PirError, did_you_mean
from xdsl_pir.ops.meta import DYNAMIC, ArrayMeta, TensorMeta, compatible
from xdsl_pir.ops.value import evaluating

from ..autodiff.saving import is_constant, remade
from ..entry import Entry
from ..inline_pylayer import inline_pylayers
from ..prune import remove_unneeded
from . import graph
from .containers import Items, Piles, Rows
from .control import Unbounded
from .graph import Tensor
from .lowering import evaluate
from .options import ExportOptions
from .staging import LOST, Staging
from .target import FITS, Refusal, Target, current

NAME = "pir.name"
"""In MLIR, the attribute that names an argument or a result."""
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
        if any(isinstance(cause, Unbounded) for cause in causes):
            hint = "\n  give a bound with --max-trips N (in Python, max_trips=)"
        elif self.is_dynamic:
            hint = (
                "\n  --shape NAME=N,N and --fix NAME=VALUE make inputs known in advance "
                "(in Python, shapes= and values=)"
            )
        super().__init__(f"cannot export to {title}: {self._listing}{hint}")

    def for_running(self) -> PirError:
        return PirError(f"cannot run on the xla back end: {self._listing}")


@dataclass
class Exported:
    top: graph.Region
    inputs: dict[str, Tensor]
    outputs: dict[str, Tensor]
    constants: list[Tensor]
    """Those that are used."""
    weights: dict[int, str]
    """The names of the constants that are parameters, by id."""
    defaults: dict[str, Array]
    """The stored values of the inputs that are parameters."""


@contextmanager
def building(target: Target) -> Iterator[None]:
    token = current.set(target)
    try:
        with evaluating(evaluate), collector_paused():
            yield
    except RecursionError:
        raise PirError(f"cannot export to {target.title}: the regions nest too deeply") from None
    finally:
        current.reset(token)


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


def export(module: ModuleOp, kind: type[Target], options: ExportOptions) -> Exported:
    """The module stays as it is."""
    entry = Entry(module.clone().body.block)
    simplify(entry)
    return export_entry(entry, weights_of(module), kind, options)


def export_entry(
    entry: Entry, weights: Mapping[str, Array], kind: type[Target], options: ExportOptions
) -> Exported:
    """A parameter is a constant, unless it is updated or has no value: then it is an input."""
    is_bounded = kind.is_static and options.max_trips is not None
    target = kind(options.max_trips, [FITS] * is_bounded)
    exported = Exported(target.top, {}, {}, [], {}, {})
    updates = {op.key.data: op.value for op in entry.block.ops if isinstance(op, pir.UpdateOp)}
    parameters = [op for op in entry.parameters() if op.parent is entry.block]
    sources = [*entry.inputs().items(), *((op.key.data, op.value) for op in parameters)]
    _check_names(options, [name for name, _ in sources])
    stored = {op.key.data: _stored(op, weights) for op in parameters}
    outputs, names = entry.outputs(), {value: name for name, value in sources}
    given: dict[str, Any] = {}
    fed: dict[str, Any] = {}

    def source(value: SSAValue) -> Any:
        if (name := names[value]) in given:
            return given[name]
        if name in options.values:
            given[name] = target.constant(_fixed(name, options.values[name], value.type))
        elif (array := stored.get(name)) is not None and name not in updates:
            given[name] = target.constant(array, shared=False)
            exported.weights[given[name].id] = name
        else:
            shape = options.shapes.get(name) if array is None else array.shape
            # The gradient that `autodiff` takes for an output has that output's shape.
            seeded = staging.values.get(outputs.get(name.rpartition("@GRAD")[0], value))
            if shape is None and DEFAULTS_TO_ONES in getattr(value.owner, "attributes", ()):
                if seeded is LOST:
                    return LOST
                shape = seeded.type.dims if isinstance(seeded, Tensor) else None
            given[name] = fed[name] = _input(target, name, value.type, shape)
            exported.defaults.update({} if array is None else {name: array})
        return given[name]

    with building(target):
        (staging := Staging(source)).run_program(entry.block)
        if target.refusals:
            raise ExportError(target.title, target.refusals)
        for name in (name for name, _ in sources if name in fed):
            exported.inputs.update(_named(name, fed[name]))
        sinks = outputs | {name + NEXT: value for name, value in updates.items()}
        for name, value in zip(sinks, staging.passed(list(sinks.values()))):
            exported.outputs.update(_named(name, value))
    if target.assumed_trips:
        exported.outputs[TRIPS_FIT] = target.state[FITS]
    exported.constants = finish(target, [*exported.inputs.values()], [*exported.outputs.values()])
    return exported


def finish(target: Target, arguments: list[Tensor], results: list[Tensor]) -> list[Tensor]:
    """Close the outermost region, and give the constants that it uses."""
    target.top.arguments, target.top.results = arguments, results
    live = graph.remove_dead(target.top, {})
    return [tensor for _, tensor in sorted(live.items()) if tensor.data is not None]


def _check_names(options: ExportOptions, names: list[str]) -> None:
    for name in (*options.shapes, *options.values):
        if name not in names:
            raise PirError(f"the program has no input {name!r}{did_you_mean(str(name), names)}")


def _stored(op: pir.ParameterOp, weights: Mapping[str, Array]) -> Array | None:
    array, meta = weights.get(op.key.data), tensor_meta(op.value.type)
    if array is None and TRANSIENT in op.attributes:
        return np.zeros([abs(size) for size in meta.dims or ()], meta.dtype)
    if array is not None and not compatible(found := TensorMeta(array.shape, array.dtype), meta):
        raise PirError(f"the parameter {op.key.data!r} must be {meta}, but its value is {found}")
    return array


def _fixed(name: str, given: Any, type_: Attribute) -> Array:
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


def meta_or_type(type_: Attribute) -> Any:
    """Another dialect's type stands for itself."""
    try:
        return meta_of(type_)
    except VerifyException:
        return type_


def _input(target: Target, name: str, type_: Attribute, shape: Any) -> Any:
    meta = meta_or_type(type_)
    if isinstance(meta, TensorMeta) and shape is not None:
        is_shape = all(isinstance(size, int | np.integer) and size >= DYNAMIC for size in shape)
        if not is_shape or not compatible(TensorMeta(tuple(shape), meta.dtype), meta):
            raise PirError(f"the input {name!r} is {meta}, and cannot have shape {list(shape)}")
        meta = TensorMeta(tuple(map(int, map(max, shape, meta.dims or shape))), meta.dtype)
    if isinstance(meta, Attribute) and target.has_foreign and not isinstance(meta, StackType):
        return target.fresh(meta)
    if isinstance(meta, ArrayMeta | Attribute):
        raise PirError(f"cannot export to {target.title}: the input {name!r} is {type_}")
    try:
        if isinstance(meta, TensorMeta):
            return target.fresh(TensorMeta(meta.shape, meta.dtype))
        return meta and [target.fresh(item) for item in meta]
    except NotStaticError:
        raise PirError(
            f"cannot export to {target.title}: the input {name!r} is {describe_type(type_)}; "
            f"fix its shape with --shape {name}=N,N,... (in Python, shapes=)"
        ) from None


def _named(name: str, value: Any) -> Iterator[tuple[str, Tensor]]:
    """None is left out, and the items of a list are NAME.0, NAME.1 and so on."""
    if isinstance(value, Rows | Piles):
        raise PirError(f"the output {name!r} is a stack; export the program before it is split")
    if isinstance(value, list | Items):
        for index, item in enumerate(value.items if isinstance(value, Items) else value):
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

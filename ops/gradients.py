"""Runs gradient rules, for eager mode, the autodiff pass and Paddle's `*_grad` ops alike."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from . import dtypes
from .errors import OpError
from .meta import DYNAMIC, ArrayMeta, TensorMeta
from .registry import OpDef, lookup
from .spec import REQUIRED, Arg, Reference
from .symbolic import is_symbolic, same
from .value import Value, accumulate, apply, evaluating, evaluator, is_differentiable, zeros_like


@dataclass(frozen=True)
class Source:
    """Where an arg of a backward entry comes from."""

    kind: Literal["arg", "result", "cotangent", "default"]
    index: int


@dataclass(frozen=True)
class _Rule:
    function: Callable[..., Any]
    reads: tuple[int, ...]
    """Positions among the backward entry's args."""
    gives: tuple[int, ...]
    """Positions among the forward's inputs."""


class Backward:
    """A backward entry, with its slots and rules matched by name to its forward op."""

    def __init__(self, entry: OpDef) -> None:
        signature = entry.spec.forward
        assert signature is not None
        self.entry = entry
        self.forward = lookup(signature.op)
        slots = {f"{name}_grad": Source("cotangent", i) for i, name in enumerate(signature.outputs)}
        slots |= {name: Source("result", i) for i, name in enumerate(signature.outputs)}
        slots |= {name: Source("arg", i) for i, name in enumerate(signature.args)}
        cotangents = (f"{name}_grad" for name in signature.outputs)
        read = {name for rule in self.forward.gradient_rules for name in rule.reads}
        results = (name for name in signature.outputs if name in read)
        omitted = (name for name in (*cotangents, *results) if name not in entry.spec.position)
        self.args = (*entry.spec.args, *(Arg(name, "Tensor", optional=True) for name in omitted))
        """What a rule may read: the entry's args, then the cotangents and results it leaves out.

        A rule that reads a result needs that result's cotangent to be right at higher orders.
        Where the entry runs as an op, those that it leaves out are None.
        """
        self.sources = tuple(
            slots.get(arg.name, Source("default", i)) for i, arg in enumerate(self.args)
        )
        position = {arg.name: index for index, arg in enumerate(self.args)}
        self.targets = tuple(
            signature.args.index(output.name.removesuffix("_grad")) for output in entry.spec.outputs
        )
        """For each of the entry's outputs, the forward input that it is the gradient of."""
        self.rules = [
            _Rule(
                rule.function,
                tuple(position[p] for p in rule.reads),
                tuple(self.forward.spec.position[name] for name in rule.inputs),
            )
            for rule in self.forward.gradient_rules
        ]
        if not self.rules and (entry.spec.invoke or entry.composite or entry.kernel):
            everything = tuple(range(len(entry.spec.args)))
            self.rules = [_Rule(self._call_entry, everything, self.targets)]

    def _call_entry(self, *args: Any) -> Any:
        if self.entry.spec.invoke or self.entry.composite:
            return decompose(self.entry, args)
        return apply(self.entry.name, *args)

    def check_unread_attributes(self, args: Sequence[Any]) -> None:
        """An attribute of the entry alone that no rule reads is implemented only at its default."""
        for position, (source, value) in enumerate(zip(self.sources, args)):
            declared = self.args[position]
            is_own = source.kind == "default" and not declared.is_tensor
            is_changed = is_own and declared.default is not REQUIRED and value != declared.default
            if is_changed and not any(position in rule.reads for rule in self.rules):
                raise OpError(f"{declared.name}={value!r} is not supported")

    def gather(
        self, position: int, args: Sequence[Any], results: Sequence[Any], cotangents: Sequence[Any]
    ) -> Any:
        """One arg of the backward entry. A cotangent that it requires and lacks is zeros."""
        source = self.sources[position]
        if source.kind == "arg":
            return args[source.index]
        if source.kind == "result":
            return results[source.index]
        declared = self.args[position]
        if source.kind == "default":
            return None if declared.default is REQUIRED else declared.default
        cotangent, result = cotangents[source.index], results[source.index]
        if cotangent is None:
            return None if declared.optional or result is None else zeros_like(result)
        if isinstance(cotangent, list) and result is not None:
            return [zeros_like(r) if c is None else c for c, r in zip(cotangent, result)]
        return cotangent

    def run(self, read: Callable[[int], Any], inputs: Sequence[Any], wanted: Sequence[bool]) -> Any:
        gradients: list[Any] = [None] * len(wanted)
        for rule in self.rules:
            if any(wanted[index] for index in rule.gives):
                given = rule.function(*map(read, rule.reads))
                for index, found in zip(rule.gives, given if len(rule.gives) > 1 else (given,)):
                    if wanted[index] and found is not None:
                        gradients[index] = self._fit(found, index, inputs)
        return gradients

    def _fit(self, gradient: Any, index: int, inputs: Sequence[Any]) -> Any:
        """Undo the forward's broadcasting and promotion."""
        target = inputs[index]
        if isinstance(gradient, tuple):
            gradient = list(gradient)
        if target is None or isinstance(target, list):
            return gradient
        if "broadcast" in self.forward.spec.traits and _may_stretch(index, inputs):
            gradient = apply("reduce_as", gradient, target)
        if gradient.dtype != target.dtype and isinstance(target.meta, TensorMeta):
            if gradient.dtype in dtypes.COMPLEXES and target.dtype not in dtypes.COMPLEXES:
                gradient = apply("real", gradient)
            if gradient.dtype != target.dtype:
                gradient = apply("cast", gradient, target.dtype)
        return gradient


def _may_stretch(index: int, inputs: Sequence[Any]) -> bool:
    """Whether broadcasting against the other inputs may make this one larger."""
    own = inputs[index].meta.dims
    for position, other in enumerate(inputs):
        if position != index and other is not None and (theirs := other.meta.dims) != ():
            if own is None or theirs is None or len(theirs) > len(own):
                return True
            pairs = zip(reversed(own), reversed(theirs))
            if any((is_symbolic(a) or a in (1, DYNAMIC)) and not same(b, 1) for a, b in pairs):
                return True
    return False


@cache
def backward_entry(entry: OpDef) -> Backward:
    return Backward(entry)


@cache
def backward_of(op: OpDef) -> Backward | None:
    return backward_entry(lookup(op.spec.backward)) if op.spec.backward else None


def has_rules(op: OpDef) -> bool:
    """False for an op that is differentiated through its decomposition, or not at all."""
    backward = backward_of(op)
    return backward is not None and bool(backward.rules)


@cache
def saved_for(op: OpDef, wanted: tuple[bool, ...]) -> tuple[frozenset[int], frozenset[int]]:
    """The inputs and the results whose data `pull_back` reads. Of the rest it reads the type."""
    backward = backward_of(op)
    if backward is None or not backward.rules:
        return frozenset(range(len(op.spec.inputs))), frozenset()
    entry = backward.entry.spec
    sources = [
        backward.sources[position]
        for rule in backward.rules
        if any(wanted[index] for index in rule.gives)
        for position in rule.reads
        if (declared := backward.args[position]).is_tensor
        and declared.name not in entry.no_need_buffer
    ]
    return (
        frozenset(source.index for source in sources if source.kind == "arg"),
        frozenset(source.index for source in sources if source.kind == "result"),
    )


def pull_back(
    op: OpDef,
    args: Sequence[Any],
    results: Sequence[Any],
    cotangents: Sequence[Any],
    wanted: Sequence[bool],
) -> list[Any]:
    """The gradient of each `wanted` input, from those of the results. None stands for zero."""
    backward = backward_of(op)
    if backward is not None and backward.rules:
        return backward.run(
            lambda position: backward.gather(position, args, results, cotangents),
            args[: len(wanted)],
            wanted,
        )
    if not op.has_gradient:
        return [None] * len(wanted)
    present = [result is not None for result in results]
    return through_decomposition(op, args, cotangents, wanted, present)


def can_decompose(op: OpDef) -> bool:
    if op.composite or op.spec.invoke:
        return True
    return op.spec.forward is not None and op.kernel is None


def decompose(op: OpDef, args: Sequence[Any], wanted: Sequence[bool] | None = None) -> Any:
    """Apply the ops that define `op`. A `*_grad` op gives None for results not `wanted`."""
    if op.composite:
        return op.composite(*args)
    if invoke := op.spec.invoke:
        given = [_resolve(arg, op, args) for arg in invoke.args]
        rest = lookup(invoke.op).spec.args[len(given) :]
        return apply(invoke.op, *given, *(None if arg.optional else arg.default for arg in rest))
    if op.spec.forward is None:
        raise OpError(f"{op.name} has no kernel, composite definition or gradient rule")
    gradients = _run_grad_op(backward_entry(op), args, wanted)
    return gradients[0] if len(gradients) == 1 else tuple(gradients)


def _resolve(arg: Any, op: OpDef, args: Sequence[Any]) -> Any:
    if not isinstance(arg, Reference):
        return arg
    value = args[op.spec.position[arg.name]]
    return value.dtype if arg.dtype else value


def _run_grad_op(backward: Backward, args: Sequence[Any], wanted: Sequence[bool] | None) -> Any:
    spec = backward.forward.spec
    known: dict[str, list[Any]] = {
        "arg": [None if arg.default is REQUIRED else arg.default for arg in spec.args],
        "result": [None] * len(spec.outputs),
        "cotangent": [None] * len(spec.outputs),
    }
    for source, value in zip(backward.sources, args):
        if source.kind != "default":
            known[source.kind][source.index] = value
    backward.check_unread_attributes(args)
    forward_args, results, cotangents = known.values()
    inputs = forward_args[: len(spec.inputs)]
    asked = [False] * len(inputs)
    for position, index in enumerate(backward.targets):
        unusable = Source("arg", index) in backward.sources and not is_differentiable(inputs[index])
        asked[index] = (wanted is None or wanted[position]) and not unusable
    if backward.rules:

        def read(position: int) -> Any:
            if backward.sources[position].kind in ("cotangent", "result"):
                return backward.gather(position, forward_args, results, cotangents)
            return args[position]

        gradients = backward.run(read, inputs, asked)
    else:
        gradients = through_decomposition(backward.forward, forward_args, cotangents, asked, None)
    return [
        _or_zeros(gradients[index], inputs[index]) if asked[index] else None
        for index in backward.targets
    ]


def _or_zeros(gradient: Any, like: Any) -> Any:
    if isinstance(like, list):
        return [_or_zeros(g, x) for g, x in zip(gradient or [None] * len(like), like)]
    return zeros_like(like) if gradient is None and like is not None else gradient


def as_results(op: OpDef, given: Any) -> tuple[Any, ...]:
    """What a rule or an evaluator gave for `op`, as one item for each output."""
    return (given,) if len(op.spec.outputs) == 1 else tuple(given)


def through_decomposition(
    op: OpDef,
    args: Sequence[Any],
    cotangents: Sequence[Any],
    wanted: Sequence[bool],
    present: Sequence[bool] | None = None,
) -> list[Any]:
    """Run the decomposition again, on a tape, and sweep the tape backward."""
    outer = evaluator.get()
    tape: list[tuple[OpDef, Sequence[Any], tuple[Any, ...], list[bool]]] = []
    # One value may be passed twice, so each input gets an identity of its own.
    inputs = [_fresh(arg) if want else arg for arg, want in zip(args, wanted)]
    active = {id(v) for arg, want in zip(inputs, wanted) if want for v in _items(arg)}

    def record(name: str, step_args: Sequence[Any]) -> Any:
        with evaluating(outer):
            given = outer(name, step_args)
        step = lookup(name)
        tensors = step_args[: len(step.spec.inputs)]
        needs = [any(id(v) in active for v in _items(arg)) for arg in tensors]
        if step.has_gradient and any(needs):
            results = as_results(step, given)
            tape.append((step, step_args, results, needs))
            active.update(id(v) for r in results for v in _items(r) if is_differentiable(v))
        return given

    with evaluating(record):
        outputs = as_results(op, decompose(op, [*inputs, *args[len(wanted) :]], present))

    totals: dict[int, Any] = {}

    def deposit(values: Sequence[Any], gradients: Sequence[Any]) -> None:
        for value, gradient in zip(values, gradients):
            for item, part in zip(_items(value), _items(gradient)):
                if id(item) in active:
                    totals[id(item)] = accumulate(totals.get(id(item)), part)

    def total(value: Any) -> Any:
        if isinstance(value, list | tuple):
            parts = [totals.get(id(item)) for item in value]
            return parts if any(part is not None for part in parts) else None
        return totals.get(id(value))

    deposit(outputs, cotangents)
    for step, step_args, results, needs in reversed(tape):
        arrived = [total(result) for result in results]
        if any(gradient is not None for gradient in arrived):
            deposit(step_args, pull_back(step, step_args, results, arrived, needs))
    return [total(arg) if want else None for arg, want in zip(inputs, wanted)]


def _fresh(arg: Any) -> Any:
    if isinstance(arg, list):
        return [_fresh(item) for item in arg]
    return (
        accumulate(arg, zeros_like(arg))
        if isinstance(arg.meta, ArrayMeta)
        else apply("assign", arg)
    )


def _items(arg: Any) -> Sequence[Any]:
    return (arg,) if isinstance(arg, Value) else arg or ()

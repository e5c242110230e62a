"""Paddle's `*_double_grad` and `*_triple_grad` ops, as its programs with such derivatives have.

Each is the gradient of a `*_grad` op, so it follows from that op's rules. Paddle passes it only
the tensors that its own formula reads, so the others are made up first:

| Left out | Why any will do | Stands in |
|---|---|---|
| An input of the first op | Only its shape is read | Zeros like its gradient's cotangent |
| A result of the first op | It follows from the inputs | That op, run again |
| The gradient of a result | The `*_grad` op is linear in it | Zeros like the result |
"""

from functools import partial
from typing import Any

from ..generated import api as op
from ..gradients import (
    Backward,
    Source,
    as_results,
    backward_entry,
    decompose,
    through_decomposition,
)
from ..lib.network import equals, select
from ..registry import OpDef, all_ops, composite
from ..spec import REQUIRED
from ..value import apply, is_differentiable, zeros_like

_Slots = dict[Source, Any]
"""Args, results and cotangents of one op."""


def _first_op_args(lower: Backward, given: _Slots, cotangents: list[Any]) -> list[Any]:
    """The args of the op that `lower` is the gradient of, with stand-ins for its missing inputs."""
    shaped = dict(zip(lower.targets, cotangents))
    # An input without a cotangent gets no gradient, and only has to broadcast.
    incoming = (x for source, x in given.items() if source.kind == "cotangent")
    anything = next(x for x in (*incoming, *cotangents) if x is not None)
    args = []
    for index, arg in enumerate(lower.forward.spec.args):
        if (slot := Source("arg", index)) in given:
            args.append(given[slot])
        elif not arg.is_tensor:
            args.append(None if arg.default is REQUIRED else arg.default)
        elif (like := shaped.get(index)) is not None or not arg.optional:
            args.append(zeros_like(anything if like is None else like))
        else:
            args.append(None)
    return args


def _completed(lower: Backward, given: _Slots, cotangents: list[Any]) -> list[Any]:
    """All args of the `*_grad` op."""
    args, results = _first_op_args(lower, given, cotangents), []

    def result(index: int) -> Any:
        if (slot := Source("result", index)) in given:
            return given[slot]
        if not results:
            results.extend(as_results(lower.forward, apply(lower.forward.name, *args)))
        return results[index]

    def filled(source: Source, arg: Any) -> Any:
        if source in given:
            return given[source]
        if source.kind == "arg":
            return args[source.index]
        if arg.optional or source.kind == "default":
            return None if arg.default is REQUIRED else arg.default
        return result(source.index) if source.kind == "result" else zeros_like(result(source.index))

    return [*map(filled, lower.sources, lower.entry.spec.args)]


def _recover_cotangent(lower: Backward, given: _Slots, gradient: Any) -> None:
    """Paddle passes an elementwise op's `x_grad` in place of its factor `out_grad`."""
    slot = Source("cotangent", 0)
    slope = apply(
        lower.entry.name, *_completed(lower, given | {slot: op.full_like(gradient, 1)}, [])
    )
    given[slot] = select(equals(slope, 0), 0, gradient / slope)


def _derived(entry: OpDef, *args: Any) -> Any:
    upper = backward_entry(entry)
    lower, passed = backward_entry(upper.forward), dict(zip(upper.sources, args))
    cotangents = [passed.get(Source("cotangent", i)) for i in range(len(lower.targets))]
    given = {lower.sources[s.index]: x for s, x in passed.items() if s.kind == "arg"}
    varied = [lower.sources[index] for index in upper.targets]
    if all(each is None for each in cotangents):
        found = [None] * len(varied)
    else:
        if Source("cotangent", 0) not in given and Source("result", 0) in passed:
            _recover_cotangent(lower, given, passed[Source("result", 0)])
        found = _gradients(lower, given, varied, cotangents)
    likes = [given.get(source) for source in varied]
    found = [zeros_like(x) if g is None and x is not None else g for g, x in zip(found, likes)]
    return found[0] if len(found) == 1 else tuple(found)


def _gradients(
    lower: Backward, given: _Slots, varied: list[Source], cotangents: list[Any]
) -> list[Any]:
    """Of the `*_grad` op, by the `varied` ones of its args."""
    inputs = {Source("arg", index) for index in range(len(lower.forward.spec.inputs))}
    if inputs <= given.keys():
        # A result that gets no gradient of its own passes its share on to the inputs.
        given = {s: x for s, x in given.items() if s.kind != "result" or s in varied}
    whole = dict(zip(lower.sources, _completed(lower, given, cotangents)))
    wanted = [each is not None for each in cotangents]

    def lower_op(*values: Any) -> Any:
        return decompose(
            lower.entry, _completed(lower, given | dict(zip(varied, values)), cotangents), wanted
        )

    starts = [whole[source] for source in varied]
    definition = OpDef(lower.entry.spec, composite=lower_op)
    return through_decomposition(definition, starts, cotangents, [*map(is_differentiable, starts)])


for _entry in all_ops().values():
    if (_line := _entry.spec.forward) and all_ops()[_line.op].spec.forward:
        composite(_entry.name)(partial(_derived, _entry))

"""A call is reversed by a call of the callee's vector-Jacobian product, `@NAME.vjp`.

That function takes the arguments and the results' gradients, computes again what it needs of the
forward, and returns the arguments' gradients. So it keeps its stacks to itself, and differentiates
again like any function. Where a gradient is present in some runs only, its flag goes along.
"""

from collections.abc import Sequence
from typing import NamedTuple

from xdsl.dialects import func
from xdsl.dialects.builtin import StringAttr
from xdsl.ir import Attribute, Operation, SSAValue

from xdsl_pir.dialects.calls import callee_of, is_recursive, unused_symbol
from xdsl_pir.dialects.effects import is_pure_call
from xdsl_pir.dialects.emitter import Emitter, Symbol
from xdsl_pir.dialects.interfaces import Expandable, attach
from xdsl_pir.dialects.marks import Role, set_role
from xdsl_pir.dialects.names import as_hint
from xdsl_pir.ops.errors import OpError

from ...eager_deletion import remove_frees
from ...entry import FunctionEntry, copy_of
from ...inline_calls import can_inline, inlined
from ...prune import remove_unneeded
from ..backward import differentiate
from ..emitter import BackwardEmitter
from ..presence import ALWAYS, Presence, present_if
from ..sweep import Sweep, reverses


class _Activity(NamedTuple):
    """By position: what tells one derivative of a function from another."""

    arguments: tuple[int, ...]
    results: tuple[int, ...]
    """Those that have a gradient."""
    flagged: tuple[int, ...]
    """Those of the results whose gradient some runs lack."""


class _Derivative(NamedTuple):
    name: str
    types: Sequence[Attribute]
    arguments: Sequence[int]
    """Those that it gives a gradient. Its results are these, and then flags."""
    flagged: Sequence[int]


class _Inlining(Expandable):
    """A callee with effects must not run twice, so its ops take the place of the call."""

    def expand(self, op: Operation, emitter: Emitter) -> Sequence[SSAValue] | None:
        assert isinstance(op, func.CallOp)
        callee = callee_of(op)
        if callee is None or is_pure_call(op) or not can_inline(callee):
            return None
        return inlined(op, callee, emitter)


attach(func.CallOp.name, _Inlining())


@reverses(func.CallOp)
def _call(sweep: Sweep, op: func.CallOp) -> None:
    emitter = sweep.emitter
    if op not in emitter.active:
        return
    if (callee := callee_of(op)) is None:
        raise OpError(f"{op.callee} is only declared; wrap the call in a pir.pylayer")
    if not is_pure_call(op):
        raise OpError(f"{op.callee} may have effects, as on a memref, and cannot be inlined")
    results = [result for result in op.results if result in sweep.gradients]
    flagged = [result for result in results if not sweep.presence(result).always]
    activity = _Activity(
        tuple(index for index, value in enumerate(op.operands) if value in emitter.active),
        tuple(result.index for result in results),
        tuple(result.index for result in flagged),
    )
    derivative = emitter.derivatives.get((callee, activity))
    if not isinstance(derivative, _Derivative):
        derivative = _differentiated(callee, activity, emitter)
    cotangents = [emitter.cast(sweep.materialize(result), result.type) for result in results]
    flags = [sweep.presence(result).flag(emitter) for result in flagged]
    call = func.CallOp(derivative.name, [*op.operands, *cotangents, *flags], derivative.types)
    given = emitter.insert(call).results
    presences = dict(zip(derivative.flagged, given[len(derivative.arguments) :]))
    for index, gradient in zip(derivative.arguments, given):
        presence = Presence.when(presences[index]) if index in presences else ALWAYS
        sweep.deposit_if(presence, op.operands[index], gradient)


def _differentiated(
    callee: func.FuncOp, activity: _Activity, caller: BackwardEmitter
) -> _Derivative:
    assert callee.parent is not None
    name = unused_symbol(callee.parent, f"{callee.sym_name.data}.vjp")
    entry = FunctionEntry(function := copy_of(callee, name))
    function.sym_visibility = StringAttr("private")
    function.arg_attrs, function.res_attrs, function.attributes = None, None, {}
    set_role(function, Role.BACKWARD)
    remove_frees(function)
    emitter = type(caller).like(caller).inside(block := entry.block)
    emitter.before = entry.returns

    sources = {index: block.args[index] for index in activity.arguments}
    seeds = {}
    for index in activity.results:
        result = entry.returns.operands[index]
        seeds[index] = block.insert_arg(callee.function_type.outputs.data[index], len(block.args))
        seeds[index].name_hint = result.name_hint and as_hint(f"{result.name_hint}.grad")
    flags = {i: block.insert_arg(emitter.flag_type, len(block.args)) for i in activity.flagged}
    pairs = [
        (
            entry.returns.operands[index],
            present_if(Presence.when(flags[index]) if index in flags else ALWAYS, Symbol(seed)),
        )
        for index, seed in seeds.items()
    ]

    def declare(arguments: Sequence[int], flagged: Sequence[int]) -> _Derivative:
        types = [*(sources[i].type for i in arguments), *[emitter.flag_type] * len(flagged)]
        made = caller.derivatives[callee, activity] = _Derivative(name, types, arguments, flagged)
        return made

    # A recursive one is called before it is finished, so it must declare all that it might give.
    everything = is_recursive(callee) and declare(activity.arguments, activity.arguments)
    found = dict(zip(sources, differentiate(emitter, pairs, [*sources.values()], with_flags=True)))
    derivative = everything or declare(
        [index for index, each in found.items() if each.exists],
        [index for index, each in found.items() if each.present is not None],
    )
    gradients = [
        emitter.cast(found[i].value, sources[i].type)
        if found[i].exists
        else emitter.zero(sources[i])
        for i in derivative.arguments
    ]
    presences = [found[i].present or emitter.flag(found[i].exists) for i in derivative.flagged]
    entry.returns.operands = [*gradients, *presences]
    function.update_function_type()
    remove_unneeded(entry, block.args)
    return derivative

"""Mirrors branches and loops: ours, and those of any dialect that implements `RegionFlow`."""

from xdsl.ir import Block, Operation, SSAValue

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.emitter import Emitter, Symbol
from xdsl_pir.dialects.interfaces import Flow, RegionFlow, flow_of
from xdsl_pir.dialects.marks import role_of
from xdsl_pir.dialects.pir.control import also_yield, terminator_of
from xdsl_pir.dialects.pir.stacks import BOOL
from xdsl_pir.dialects.types import is_data
from xdsl_pir.dialects.verification import is_ours
from xdsl_pir.dialects.walking import append_result
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError

from ..presence import ALWAYS, NEVER, Presence, uncertain
from ..sweep import Sweep, reverses


@reverses(RegionFlow, guarded=False)
def _mirror(sweep: Sweep, op: Operation) -> None:
    flow = flow_of(op)
    assert flow is not None
    for value in (value for route in flow.routes for value in route.receivers[0]):
        if value in sweep.reversal.active and not (is_ours(op) or is_data(value.type)):
            raise OpError(f"gradients are builtin tensors, and cannot be {value.type}")
    if flow.is_plain_branch:
        _branch(sweep, flow)
    elif flow.is_plain_loop:
        _loop(sweep, flow)
    else:
        raise OpError("it has no gradient rule, and is neither a two-way branch nor a plain loop")


def _branch(sweep: Sweep, flow: Flow) -> None:
    """Branch the same way. Each side gives the gradients of the values that it captured."""
    op = flow.op
    cotangents = [sweep.gradients.get(result) for result in op.results]
    condition = op.condition if isinstance(op, pir.IfOp) else _took_first(flow)
    sides = [sweep.nested(Block(), Presence.when(condition, on)) for on in (True, False)]
    captured: list[SSAValue] = []
    for forward, sender, side in zip(flow.blocks, flow.routes[0].senders, sides):
        side.reverse_region(forward, zip(sender.values, cotangents))
        captured += side.captured(forward)
    if captured or op in sweep.reversal.moves_gradients:
        sweep.join_branches(condition, sides, list(dict.fromkeys(captured)), flow.blocks)


def _took_first(branch: Flow) -> SSAValue:
    """Add a result that tells which block ran: another dialect's condition may be anything."""
    for block, is_first in zip(branch.blocks, (True, False)):
        emitter = Emitter.ahead_of(terminator_of(block), role_of(branch.op))
        also_yield(block, emitter.number(is_first, dtypes.bool_))
    return append_result(branch.op, BOOL)


def _loop(outer: Sweep, flow: Flow) -> None:
    """Loop back as often, carrying the loop values' gradients and sums for captured values.

    The new loop carries, in this order: the trips left, a gradient for each active loop value,
    flags for those that may be absent, a sum for each captured value, and flags for the sums.
    """
    op, (forward,), emitter, reversal = flow.op, flow.blocks, outer.emitter, outer.reversal
    (entering, leaving), (arguments, _) = flow.routes[0].senders, flow.routes[0].receivers
    carried = [at for at, argument in enumerate(arguments) if argument in reversal.active]
    if not carried and op not in reversal.moves_gradients:
        return
    zero = emitter.number(0, dtypes.int64)
    body = Block(arg_types=[zero.type, *(arguments[at].type for at in carried)])
    inner = outer.nested(body)

    # Reverse one trip. A loop value whose gradient may be absent on some trip gets a flag.
    certain = [result for result in op.results if outer.presence(result).always]
    steady = reversal.certainty.on_each_trip(flow, certain)
    flags = {at: body.insert_arg(BOOL, len(body.args)) for at in carried if at not in steady}
    for at, gradient in zip(carried, body.args[1:]):
        presence = Presence.when(flags[at]) if at in flags else ALWAYS
        inner.deposit_if(presence, leaving.values[at], gradient)
    inner.reverse_region(forward, ())
    following = [inner.materialize(arguments[at]) for at in carried]
    following += [inner.presence(arguments[at]).flag(inner.emitter) for at in flags]
    initial = [outer.materialize(op.results[at]) for at in carried]
    initial += [outer.presence(op.results[at]).flag(emitter) for at in flags]

    # A captured value has a gradient if any trip gives one. If some trips do not, a flag
    # gathers that, and else it is enough that there was a trip.
    captured = inner.captured(forward)
    on_a_trip = [inner.presence(value) for value in captured]
    sums = [body.insert_arg(value.type, len(body.args)) for value in captured]
    inner.deposit_all(captured, sums)
    following += map(inner.materialize, captured)
    initial += [outer.or_zeros(None, value) for value in captured]
    so_far = {each: body.insert_arg(BOOL, len(body.args)) for each in uncertain(on_a_trip)}
    following += [(Presence.when(flag) | each).flag(inner.emitter) for each, flag in so_far.items()]
    initial += [NEVER.flag(emitter) for _ in so_far]

    # Count down from the forward's number of trips.
    with inner.emitter.tracing():
        left = Symbol(body.args[0]) - 1
        counting = [inner.emitter.unwrap(value) for value in (left > 0, left)]
    inner.close(forward, [*counting, *following])
    trips = _trip_count(flow)
    any_trips = emitter.call("greater_than", (trips, zero)).results[0]
    results = emitter.insert(pir.WhileOp(any_trips, [trips, *initial], body)).results

    # What the new loop ends with belongs to the forward's initial and captured values.
    for at, result in zip(carried, results[1:]):
        presence = Presence.when(results[flags[at].index]) if at in flags else ALWAYS
        outer.deposit_if(presence, entering.values[at], result)
    for value, each, total in zip(captured, on_a_trip, sums):
        flag = any_trips if each.always else results[so_far[each].index]
        outer.deposit_if(Presence.when(flag), value, results[total.index])


def _trip_count(flow: Flow) -> SSAValue:
    """Add a counter to the loop. A stack's emptiness would not tell nested loops' trips apart."""
    loop, (body,), role = flow.op, flow.blocks, role_of(flow.op)
    zero = Emitter.ahead_of(loop, role).number(0, dtypes.int64)
    loop.operands = [*loop.operands, zero]
    counter = body.insert_arg(zero.type, len(body.args))
    counter.name_hint = "trip"
    emitter = Emitter.ahead_of(terminator_of(body), role)
    with emitter.tracing():
        also_yield(body, emitter.unwrap(Symbol(counter) + 1))
    trips = append_result(loop, zero.type)
    trips.name_hint = "trips"
    return trips

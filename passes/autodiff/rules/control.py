"""Mirrors branches and loops: ours, and those of any dialect that implements `RegionFlow`."""

from xdsl.ir import Block, Operation, SSAValue

from xdsl_pir.dialects.interfaces import Flow, RegionFlow, flow_of
from xdsl_pir.dialects.marks import role_of
from xdsl_pir.dialects.pir.control import also_yield
from xdsl_pir.dialects.verification import is_ours
from xdsl_pir.dialects.walking import append_result, terminator_of
from xdsl_pir.ops.errors import OpError

from ..checkpoints import Replay
from ..emitter import BackwardEmitter
from ..presence import ALWAYS, NEVER, Presence, uncertain
from ..sweep import Sweep, reverses
from .foreign import check_gradient_types


@reverses(RegionFlow, guarded=False)
def _mirror(sweep: Sweep, op: Operation) -> None:
    flow = flow_of(op)
    assert flow is not None
    if not is_ours(op):
        check_gradient_types(sweep, (x for route in flow.routes for x in route.receivers[0]))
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
    condition = sweep.emitter.condition_of(op) or _took_first(flow, sweep.emitter)
    sides = [sweep.nested(Block(), Presence.when(condition, on)) for on in (True, False)]
    captured: list[SSAValue] = []
    for forward, sender, side in zip(flow.blocks, flow.routes[0].senders, sides):
        side.reverse_region(forward, zip(sender.values, cotangents))
        captured += side.captured(forward)
    if captured or op in sweep.reversal.moves_gradients:
        sweep.join_branches(condition, sides, list(dict.fromkeys(captured)), flow.blocks)


def _took_first(branch: Flow, backward: BackwardEmitter) -> SSAValue:
    """Add a result that tells which block ran: another dialect's condition may be anything."""
    for block, is_first in zip(branch.blocks, (True, False)):
        emitter = backward.ahead_of(terminator_of(block), role_of(branch.op))
        also_yield(block, emitter.flag(is_first))
    return append_result(branch.op, backward.flag_type)


def _loop(outer: Sweep, flow: Flow) -> None:
    """Loop back as often, carrying the loop values' gradients and sums for captured values.

    The new loop carries, in this order: the trips left, a gradient for each active loop value,
    flags for those that may be absent, a sum for each captured value, and flags for the sums.
    """
    op, forward, emitter, reversal = flow.op, flow.blocks[-1], outer.emitter, outer.reversal
    (entering, *_, leaving), arguments = flow.routes[0].senders, flow.routes[0].receivers[-2]
    flag_type, known_trips = emitter.flag_type, emitter.known_trips(op)
    carried = [at for at, argument in enumerate(arguments) if argument in reversal.active]
    if not carried and op not in reversal.moves_gradients:
        return
    zero, replay = emitter.count(0), Replay.of(op)
    body = Block(arg_types=[zero.type, *(arguments[at].type for at in carried)])
    inner = outer.nested(body)

    # Reverse one trip. A loop value whose gradient may be absent on some trip gets a flag.
    certain = [result for result in op.results if outer.presence(result).always]
    steady = reversal.certainty.on_each_trip(flow, certain)
    flags = {at: body.insert_arg(flag_type, len(body.args)) for at in carried if at not in steady}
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
    so_far = {each: body.insert_arg(flag_type, len(body.args)) for each in uncertain(on_a_trip)}
    following += [(Presence.when(flag) | each).flag(inner.emitter) for each, flag in so_far.items()]
    initial += [NEVER.flag(emitter) for _ in so_far]

    # Make as many trips as the forward.
    ends = [*inner.emitter.counting(body.args[0]), *following]
    if replay is None:
        inner.close(forward, ends)
    else:
        inner.emitter.end(ends)
        replay.instead_of_saving(inner.emitter)
    trips = _trip_count(flow, emitter) if known_trips is None else emitter.count(known_trips)
    initial += replay.keep_checkpoints(flow) if replay else ()
    any_trips = emitter.is_greater(trips, zero)
    results = emitter.repeat(trips, any_trips, initial, body)

    # What the new loop ends with belongs to the forward's initial and captured values.
    for at, result in zip(carried, results[1:]):
        presence = Presence.when(results[flags[at].index]) if at in flags else ALWAYS
        outer.deposit_if(presence, entering.values[at], result)
    for value, each, total in zip(captured, on_a_trip, sums):
        presence = Presence.when(any_trips if each.always else results[so_far[each].index])
        is_sure = each.always and known_trips
        outer.deposit_if(ALWAYS if is_sure else presence, value, results[total.index])


def _trip_count(flow: Flow, backward: BackwardEmitter) -> SSAValue:
    """Add a counter to the loop. A stack's emptiness would not tell nested loops' trips apart."""
    body, role = flow.blocks[-1], role_of(flow.op)
    counter, trips = flow.carry(backward.ahead_of(flow.op, role).count(0))
    also_yield(body, backward.ahead_of(terminator_of(body), role).increment(counter))
    counter.name_hint, trips.name_hint = "trip", "trips"
    return trips

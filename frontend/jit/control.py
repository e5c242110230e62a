"""Records a branch or a loop on a tensor as `pir.if` or `pir.while`.

The bodies are plain functions. Whatever they change, be it a variable, an attribute, an item or
a tensor in place, is found by comparing with a snapshot, and becomes a result of the op.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

from xdsl.ir import Block, SSAValue

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.walking import discard
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.meta import DYNAMIC
from xdsl_pir.passes.autodiff.checkpoints import use_checkpoints

from .. import _C_ops
from ..core.state import state
from ..core.tensor import Tensor
from .aliases import Sharing, Variables
from .lists import TensorList, can_hold, moved_out
from .merging import (
    MismatchError,
    flattened,
    merged,
    same_form,
    tensors_for,
    types_of,
    unflattened,
    with_contents,
)
from .numbers import Number, as_kind, as_number
from .origins import CaptureError, is_users_raise, line_of, refusal, user_line
from .recorder import Recorder, Scope
from .rewriting import BROKE
from .watching.places import UNBOUND, Change, Place, grad_place
from .watching.snapshot import Snapshot

Body: TypeAlias = Callable[[], Any]
"""The user's code for a branch, a test or a trip, which may give anything."""

_MOST_PASSES = 20


def truth(value: object) -> Any:
    """What `bool(value)` gives, as a `Number` if it is only known at run time."""
    if not isinstance(value, Tensor):
        return bool(value)
    value = value.length() if isinstance(value, TensorList) else value
    if isinstance(value, Number):
        return value if value.dtype == dtypes.bool_ else value != 0
    if math.prod(size for size in value._meta.dims or () if size != DYNAMIC) != 1:
        raise OpError(f"a condition needs a tensor of one element, not {value._meta}")
    scalar = _C_ops.reshape(value, ()) if value._meta.dims != () else value
    if scalar.dtype != dtypes.bool_ or scalar._data is not None:
        scalar = _C_ops.cast(scalar, dtypes.bool_)
    return as_number(scalar)


@dataclass
class _Contents:
    """A tensor's contents, as a place that a body may change."""

    recorder: Recorder
    tensor: Tensor
    is_variable = False

    @property
    def identity(self) -> tuple[int, None]:
        return id(self.tensor), None

    def get(self) -> Tensor:
        symbol, stops = self.recorder.state_of(self.tensor)
        return self.recorder.tensor(symbol.ssa, stops)

    def set(self, value: Tensor) -> None:
        self.recorder.rebind(self.tensor, value._symbol.ssa, value._stop_gradient)


_Target = Place | _Contents


@dataclass
class _Path:
    """One recorded body."""

    scope: Scope
    result: Any
    changes: dict[Hashable, tuple[_Target, Any]]
    stale: list[Tensor]
    """The outer tensors that it changed in place, and then again through another name."""

    @property
    def breaks(self) -> bool:
        return any(
            new is True and isinstance(target, Place) and str(target.name).startswith(BROKE)
            for target, new in self.changes.values()
        )

    def widened(self, forms: Iterable[object], values: Iterable[object]) -> list[Any]:
        """The forms were found when the outer tensors had their earlier contents back."""
        changes = self.changes.values()
        contents = {id(t.tensor): new for t, new in changes if isinstance(t, _Contents)}
        return [with_contents(form, value, contents) for form, value in zip(forms, values)]

    @contextmanager
    def at_its_end(self, recorder: Recorder) -> Iterator[None]:
        """A variable may name an outer tensor, and then has what the body left in that."""
        with recorder.scope(Scope(self.scope.emitter)):
            for target, new in self.changes.values():
                if isinstance(target, _Contents):
                    target.set(new)
            for tensor in self.stale:
                recorder.make_stale(tensor)
            yield


class _ListsGrewError(Exception):
    """A body appended tensors to lists. It is recorded again, with tensor arrays for them."""

    def __init__(self, grown: list[tuple[list[Any], dtypes.DType, list[Place]]]) -> None:
        self.grown = grown

    def replace_lists(self) -> None:
        for items, dtype, places in self.grown:
            array = moved_out(items, dtype)
            for place in places:
                place.set(array)


def _check_lists(snapshot: Snapshot) -> None:
    grown = [
        (items, items[-1].dtype, places)
        for items, places in snapshot.grown_lists()
        if isinstance(items[-1], Tensor) and can_hold(items, items[-1].dtype)
    ]
    if grown:
        raise _ListsGrewError(grown)


@contextmanager
def undoing(
    recorder: Recorder, snapshot: Snapshot, where: str, *, may_raise: bool = False
) -> Iterator[list[Change]]:
    """Run code that may never run, or run many times. Yields the list of its changes, undone."""
    changes: list[Change] = []
    try:
        with recorder.observer.watching(snapshot):
            yield changes
    except (CaptureError, NameError, _ListsGrewError):
        raise
    except Exception as error:
        if may_raise and is_users_raise(error):
            recorder.messages.note_shown(error.args)
            raise
        what = f"an exception {where} ({type(error).__name__}: {error})"
        instead = "fix it, or check for the case outside the compiled function"
        recorder.refused = recorder.refused or refusal(what, instead, line_of(error))
        raise recorder.refused from error
    finally:
        found, other, _ = recorder.observer.unseen(snapshot.undo, snapshot.is_lazy_attribute)
        changes += [change for change in found if not snapshot.is_lazy_attribute(change)]
    if other is not None:
        instead = "append only tensors of one dtype, to a list that the function makes"
        raise recorder.refuse(f"{other} {where}", instead if "adding" in other else "move it out")


def _record(
    recorder: Recorder,
    snapshot: Snapshot,
    scope: Scope,
    body: Body,
    may_raise: bool = False,
) -> _Path:
    guard = undoing(recorder, snapshot, "under a condition on a tensor", may_raise=may_raise)
    with guard as found, recorder.scope(scope):
        result = body()
        recorder.observer.unseen(_check_lists, snapshot)
        contents = [_Contents(recorder, tensor) for tensor, *_ in scope.written.values()]
        changes: list[tuple[_Target, Any]] = [(target, target.get()) for target in contents]
        stale = [each.tensor for each in contents if recorder.is_stale(each.tensor)]
    changes += [(place, new) for place, _, new in found]
    return _Path(scope, result, {target.identity: (target, new) for target, new in changes}, stale)


def _abandon(block: Block) -> None:
    for op in list(reversed(block.ops)):
        discard(op)


def _merged_at(
    recorder: Recorder, target: _Target | None, a: object, b: object, *, is_loop: bool = False
) -> Any:
    """A variable that has no common form becomes unbound, which matters only if it is used."""
    try:
        if _is_grad(target) and (a is None) != (b is None):
            # Zeros with a flag stand for None, and a backward may add to them as they are.
            return merged(recorder, *(UNBOUND if each is None else each for each in (a, b)))
        if target is not None and not target.is_variable and (a is UNBOUND or b is UNBOUND):
            raise MismatchError("set on one path only")
        # The rewriting reads its own variables only where they are bound.
        is_ours = isinstance(target, Place) and str(target.name).startswith("_pir_")
        return merged(recorder, a, b, is_loop=is_loop, may_be_read_unbound=not is_ours)
    except MismatchError as mismatch:
        name = f"'{target.name}'" if isinstance(target, Place) else "a value"
        name = "a result" if name.startswith("'_pir_") else name
        what, instead = f"{name} that is {mismatch}", "give it one dtype and rank on all paths"
        if not (isinstance(target, Place) and target.is_variable):
            raise recorder.refuse(what, instead) from None
        recorder.lost[target.key] = refusal(what, instead, user_line())
        return _LOST


_LOST = object()


def _is_grad(target: _Target | None) -> bool:
    is_of_tensor = isinstance(target, Place) and isinstance(target.owner, Tensor)
    return is_of_tensor and target.identity == grad_place(target.owner).identity  # type: ignore[union-attr]


def _assign(
    recorder: Recorder,
    targets: Sequence[_Target],
    forms: Sequence[object],
    values: Iterator[SSAValue],
) -> list[Any]:
    made = [UNBOUND if form is _LOST else unflattened(recorder, form, values) for form in forms]
    for target, value in zip(targets, made):
        if isinstance(target, Place):
            recorder.observer.note_assignment(target)
        target.set(value)
    return made


def _variables(
    targets: Iterable[_Target | None], forms: Iterable[object], values: Iterable[Any]
) -> Variables:
    """None stands for a branch's own result."""
    return {
        (target and target.identity, index): tensor
        for target, form, value in zip(targets, forms, values)
        if not isinstance(target, _Contents)
        for index, tensor in enumerate(tensors_for(form, value))
        if tensor is not None
    }


def branch(recorder: Recorder, condition: object, then: Body, otherwise: Body) -> Any:
    result = recorder.observer.unseen(_branch, recorder, condition, then, otherwise)
    return result.body() if isinstance(result, _Unconditional) else result


@dataclass
class _Unconditional:
    """The other path raises, so this one is simply the rest of the program."""

    body: Body


def _branch(recorder: Recorder, condition: object, then: Body, otherwise: Body) -> Any:
    test = recorder.value_of(holds := truth(condition))
    snapshot = Snapshot([then, otherwise])
    scopes, paths = [recorder.block(), recorder.block()], []
    for scope, body, other in zip(scopes, (then, otherwise), (otherwise, then)):
        try:
            paths.append(_record(recorder, snapshot, scope, body, not recorder.is_static_mode))
        except _ListsGrewError as grew:
            for each in scopes:
                _abandon(each.emitter.block)
            grew.replace_lists()
            return _branch(recorder, condition, then, otherwise)
        except Exception as error:
            if isinstance(error, CaptureError) or not is_users_raise(error):
                raise
            # A path that raises is left out. The program only notes that a run would have taken it.
            for each in scopes:
                _abandon(each.emitter.block)
            recorder.note_raise(holds if body is then else holds == 0)
            return _Unconditional(other)
    # Each side's assignments were undone after it ran. A variable that either side changed becomes
    # a result, in a form that holds its values on both.
    targets = [target for target, _ in (paths[0].changes | paths[1].changes).values()]
    ends = [
        [path.changes[t.identity][1] if t.identity in path.changes else t.get() for t in targets]
        for path in paths
    ]
    forms = [_merged_at(recorder, *triple) for triple in zip(targets, *ends)]
    result = _merged_at(recorder, None, paths[0].result, paths[1].result)
    for path, values in zip(paths, ends):
        *forms, result = path.widened([*forms, result], [*values, path.result])
    sharing = Sharing(recorder)
    for path, values in zip(paths, ends):
        left = _variables([*targets, None], [*forms, result], [*values, path.result])
        sharing.add(left, breaks=path.breaks)
        with path.at_its_end(recorder):
            yielded = flattened(recorder, [*forms, result], [*values, path.result])
            recorder.emitter.insert(pir.YieldOp(yielded))
    blocks = [path.scope.emitter.block for path in paths]
    op = recorder.emitter.insert(pir.IfOp(test, types_of([*forms, result]), *blocks))
    results = iter(op.results)
    made = [*_assign(recorder, targets, forms, results), unflattened(recorder, result, results)]
    sharing.impose(_variables([*targets, None], [*forms, result], made))
    for tensor in (*paths[0].stale, *paths[1].stale):
        recorder.make_stale(tensor)
    return made[-1]


def loop(recorder: Recorder, condition: object, trip: Body, roots: Sequence[object]) -> None:
    """`trip` runs the body and gives the next condition. It is recorded until the types settle.

    What it changes is looked for from `roots` on.
    """
    recorder.observer.unseen(_loop, recorder, condition, trip, roots)


def _peeled(recorder: Recorder, trip: Body, roots: Sequence[object]) -> None:
    recorder.observer.unseen(_loop, recorder, trip(), trip, roots, is_peeled=True)


def _loop(
    recorder: Recorder,
    condition: object,
    trip: Body,
    roots: Sequence[object],
    *,
    is_peeled: bool = False,
) -> None:
    test = recorder.value_of(truth(condition))
    snapshot = Snapshot(roots)
    targets: dict[Hashable, _Target] = {}
    forms: dict[Hashable, Any] = {}
    sharing, stale = Sharing(recorder), dict[int, Tensor]()

    def assign(values: Sequence[SSAValue], starts_trip: bool = False) -> None:
        made = _assign(recorder, [*targets.values()], [*forms.values()], iter(values))
        sharing.impose(_variables(targets.values(), forms.values(), made), starts_trip=starts_trip)
        for tensor in stale.values():
            recorder.make_stale(tensor)

    # Which variables a loop carries, and in what types, shows only once its body has run. So:
    # record the body with the variables known so far as its arguments, join each variable's form
    # with what the body left in it, and start again until no form widens, no variable is new, and
    # no two are found to share memory that did not before.
    for _ in range(_MOST_PASSES):
        body = Block(arg_types=types_of(list(forms.values())))
        if recorder.plan.on_host:
            starts = flattened(recorder, [*forms.values()], [t.get() for t in targets.values()])
            recorder.host.samples.starts.update(zip(body.args, starts))

        def start_and_trip(body: Block = body) -> SSAValue:
            assign(body.args, starts_trip=True)
            goes_on = as_kind(truth(trip()), bool)
            if recorder.raises is not None:
                goes_on = goes_on & ~recorder.raises
            if (passes := recorder.checks.may_go_on()) is not None:
                goes_on = goes_on & passes
            return recorder.value_of(goes_on)

        try:
            path = _record(recorder, snapshot, recorder.block(body), start_and_trip)
        except _ListsGrewError as grew:
            _abandon(body)
            grew.replace_lists()
            return _loop(recorder, condition, trip, roots, is_peeled=is_peeled)
        before = dict(forms)
        for key, (target, new) in path.changes.items():
            old = forms[key] if key in forms else target.get()
            form = _LOST if old is _LOST else _merged_at(recorder, target, old, new, is_loop=True)
            targets[key], forms[key] = target, form
        firsts = [target.get() for target in targets.values()]
        ends = [path.changes[k][1] if k in path.changes else x for k, x in zip(targets, firsts)]
        forms.update(zip(targets, path.widened(forms.values(), ends)))
        is_settled = all(key in before and same_form(forms[key], before[key]) for key in forms)
        for values in (firsts, ends):
            is_settled &= not sharing.add(_variables(targets.values(), forms.values(), values))
        is_settled &= all(id(tensor) in stale for tensor in path.stale)
        stale.update((id(tensor), tensor) for tensor in path.stale)
        if is_settled:
            break
        _abandon(body)
    else:
        raise recorder.refuse("a loop whose values keep changing their structure", "use tensors")
    # The last body stands. It yields each variable, and the loop starts from their present values.
    ordered = list(forms.values())
    with path.at_its_end(recorder):
        recorder.emitter.insert(pir.YieldOp([path.result, *flattened(recorder, ordered, ends)]))
    initial = flattened(recorder, ordered, firsts)
    op = recorder.emitter.insert(pir.WhileOp(test, initial, body))
    if state.checkpoints is not None:
        use_checkpoints([op], state.checkpoints)
    if (error := recorder.differentiation.across_trips(op)) is None:
        return assign(op.results)
    if is_peeled:
        recorder.refused = recorder.refused or error
        raise recorder.refused
    # Often only the first trip is special, as when a variable starts as the very tensor that the
    # loss also reads. Ahead of the loop, that trip is differentiated with all its history.
    discard(op)
    return branch(recorder, condition, partial(_peeled, recorder, trip, roots), lambda: None)

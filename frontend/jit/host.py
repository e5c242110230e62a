"""Records a call of Python code that needs real data, as one `pir.host_call`.

The op's result types are declared, or else found by trying the code on `samples`. That trial is
watched as a recording is, and its side effects are undone. The code reads its Python state when the
program runs, before the function's own assignments are repeated. So the two may share no state that
either of them changes.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.pir.host import HostFunction
from xdsl_pir.dialects.types import type_of
from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.errors import PirError
from xdsl_pir.ops.meta import DYNAMIC, TensorMeta

from ..core import generator, nest
from ..core.dispatch import call
from ..core.journal import Journal
from ..core.state import modes
from ..core.tensor import Tensor
from .callbacks import Callback, Form, Slot, replaced
from .origins import refusal, user_line
from .samples import Samples
from .watching.observer import Observer
from .watching.places import Change
from .watching.snapshot import Snapshot

if TYPE_CHECKING:
    from .recorder import Recorder

_SHARED = "pass the value as an argument, or return it as a tensor"


class _Trial(NamedTuple):
    name: str
    read: Snapshot
    assigned: list[Change]
    changed: list[object]
    """The containers and arrays."""
    line: tuple[str, int] | None


class Host:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self.samples = Samples(recorder)
        self.can_call = True
        """Not if the back end takes the whole program."""
        self.can_try = False
        """Whether there are real arguments to compute samples from."""
        self.methods: list[Hashable] = []
        """Those of PyLayers that are being recorded, outermost first."""
        self.has_calls = False
        self._trials: list[_Trial] = []

    def call(
        self,
        name: str,
        function: Callable[..., Sequence[Tensor] | None],
        tensors: Sequence[Tensor],
        metas: Sequence[TensorMeta],
    ) -> list[Tensor]:
        """`function(*tensors)` gives new tensors of these types, or nothing if there are none."""
        callback, operands = self._callback(name, function, tuple(tensors))
        callback.outline = [Slot(index, False) for index in range(len(metas))] or None
        callback.forms = [
            Form(meta.dtype, [None if size == DYNAMIC else size for size in meta.shape])
            for meta in metas
        ]
        return self._recorder.observer.unseen(self._emit, callback, operands)

    def try_and_call(
        self,
        name: str,
        function: Callable[..., Any],
        args: tuple[Any, ...],
        roots: Sequence[object],
        shaped_like: Callable[[Any], dict[int, Tensor]] = lambda _: {},
    ) -> Any:
        """What `function(*args)` gives, with recorded tensors. It reaches its state from `roots`.

        From the outline of that, `shaped_like` may tell whose shape some results always have.
        """
        callback, operands = self._callback(name, function, args)
        samples = self.samples.of([*map(self._recorder.value_of, operands)])
        callback.outline, arrays = self._try(callback, samples, roots)
        tried, known = list(zip(operands, samples)), shaped_like(callback.outline)

        def slot_for(size: Any) -> int | Slot:
            if not isinstance(size, Tensor):
                return size
            operands.append(size)
            return Slot(len(operands) - 1, True)

        shapes = [known[i].shape if i in known else _guess(a, tried) for i, a in enumerate(arrays)]
        callback.forms = [Form(a.dtype, [*map(slot_for, s)]) for a, s in zip(arrays, shapes)]
        results = self._emit(callback, operands)
        for index, shape in enumerate(shapes):
            if not results[index]._meta.is_static:
                # Then the compiler knows the result's shape as soon as it knows the arguments'.
                results[index] = call("assign", call("reshape", results[index], shape))
            self.samples.known[results[index]._symbol.ssa] = arrays[index]
        return replaced(
            callback.outline, Slot, lambda s: (operands if s.is_operand else results)[s.index]
        )

    def _callback(
        self, name: str, function: Callable[..., Any], args: tuple[Any, ...]
    ) -> tuple[Callback, list[Tensor]]:
        recorder = self._recorder
        if not self.can_call:
            raise recorder.refuse(f"a host call of {name} for this back end", "use the native one")
        operands = list({id(tensor): tensor for tensor in nest.leaves(args, Tensor)}.values())
        if any(tensor._is_list for tensor in operands):
            what = f"passing {name} a list that grew under a condition on a tensor"
            raise recorder.refuse(what, "stack or concat it")
        slots = {id(tensor): Slot(index, True) for index, tensor in enumerate(operands)}
        stops = [None if tensor._is_number else recorder.stops(tensor) for tensor in operands]
        outline = replaced(args, Tensor, lambda tensor: slots[id(tensor)])
        return Callback(name, function, outline, stops), operands

    def _emit(self, callback: Callback, operands: Sequence[Tensor]) -> list[Tensor]:
        recorder, self.has_calls = self._recorder, True
        types = [
            type_of(TensorMeta(tuple(s if isinstance(s, int) else DYNAMIC for s in sizes), dtype))
            for dtype, sizes in callback.forms
        ]
        values = [*map(recorder.value_of, operands)]
        op = pir.HostCallOp(HostFunction(callback.name, callback), values, types)
        return [*map(recorder.tensor, recorder.emitter.insert(op).results)]

    def _try(
        self, callback: Callback, samples: list[Array], roots: Sequence[object]
    ) -> tuple[Any, list[Array]]:
        recorder, name = self._recorder, callback.name
        given, read = callback.arguments(samples), Snapshot([*roots, callback.args])
        observer, journal = Observer(recorder, is_strict=False), Journal(generator.STATE)
        try:
            with modes(recorder=None), journal.kept(), observer.watching(read):
                result = callback.run(given)
        except (PirError, AttributeError) as error:
            if not read.has_symbols or error is recorder.refused:
                raise
            what = f"a host call of {name} that uses a tensor of the function around it"
            raise recorder.refuse(what, "pass the tensor to apply()") from error
        finally:
            changed = [each.owner for each in read.opaque if not each.is_unchanged()]
            undone = read.undo(read.is_lazy_attribute)
            if writes := any(journal.holds(tensor._data) for tensor in read.tensors):
                journal.put_back()
            if observer.draws:
                generator.rewind(observer.draws[0].key, len(observer.draws))
        # The call may be repeated for a gradient, and must then do the same.
        if observer.draws or "random numbers" in (undone.other or ""):
            raise recorder.refuse(f"drawing random numbers in {name}", "pass them to apply()")
        tensors = (pair for pair in zip(given, samples) if isinstance(pair[0], Tensor))
        if writes or any(tensor._data.tobytes() != first.tobytes() for tensor, first in tensors):
            what = f"a host call of {name} that changes a tensor in place"
            raise recorder.refuse(what, "return a new tensor")
        if not set(map(id, recorder.changed_externals().values())).isdisjoint(
            map(id, read.tensors)
        ):
            what = f"a host call of {name} that reads a tensor which the function has changed"
            raise recorder.refuse(what, "pass the tensor to apply()")
        assigned = [change for change in undone.changes if not read.is_lazy_attribute(change)]
        owners = [*changed, *(change.place.owner for change in assigned)]
        if owners and any(map(Snapshot([callback.args], every_name=True).has, owners)):
            raise recorder.refuse(f"a host call of {name} that changes its arguments", _SHARED)
        self._trials.append(_Trial(name, read, assigned, changed, user_line()))
        return result

    def refuse_shared_state(self, outer: Snapshot, changes: Sequence[Change]) -> None:
        """`outer` has watched the whole function, and undone these changes."""
        assigned = {change.place.identity for change in changes}
        for trial in self._trials:
            tables = trial.read.tables.values()
            later = (change for table in tables for change in table.changes())
            places = [change.place for change in later if not trial.read.is_lazy_attribute(change)]
            read = (table.place(key) for table in tables for key in table.entries)
            places += [place for place in read if place.identity in assigned]
            places += [change.place for change in trial.assigned if outer.watches(change.place)]
            names = [repr(place.name) for place in places]
            containers = [each.owner for each in trial.read.opaque if not each.is_unchanged()]
            containers += filter(outer.has, trial.changed)
            if names := names or [f"a {type(container).__name__}" for container in containers]:
                what = (
                    f"a change of {names[0]}, which {trial.name} on the host shares with the rest,"
                )
                raise refusal(what, _SHARED, trial.line)


def _guess(result: Array, operands: Sequence[tuple[Tensor, Array]]) -> list[Any]:
    """A size that equals one which may vary is taken to vary with it. Each run checks that."""
    varying = [(tensor, sample) for tensor, sample in operands if not tensor._meta.is_static]
    varying.sort(key=lambda pair: pair[1].shape != result.shape)
    shape: list[Any] = list(result.shape)
    for tensor, sample in reversed(varying):
        for axis, (size, own, found) in enumerate(zip(tensor.shape, sample.shape, result.shape)):
            if isinstance(size, Tensor) and own == found:
                shape[axis] = size
    return shape

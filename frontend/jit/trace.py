"""Records one call of a function, and repeats it as a program."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.collector import collector_paused
from xdsl_pir.dialects.marks import set_stop_gradient
from xdsl_pir.dialects.pir.host import drop_messages, is_message
from xdsl_pir.dialects.signature import mark_retyping_updates
from xdsl_pir.dialects.types import is_differentiable, is_tensor
from xdsl_pir.dialects.weights import weights_of
from xdsl_pir.formats.ports import sources_of
from xdsl_pir.formats.program import Program
from xdsl_pir.interpreter.executable import positions_of
from xdsl_pir.ops.errors import PirError
from xdsl_pir.ops.meta import compatible
from xdsl_pir.passes.entry import Entry
from xdsl_pir.passes.liveness import Liveness

from ..core import generator, nest
from ..core.dispatch import owns_memory, write
from ..core.dispatch import snapshot as copy_of
from ..core.graph import connect, is_leaf
from ..core.journal import being_kept
from ..core.state import modes, settings, state
from ..core.tensor import Tensor
from ..framework.dtype import as_dtype, set_default_dtype
from . import messages
from .arguments import (
    Argument,
    ArrayInput,
    Input,
    Questions,
    containers_in,
    extras_of,
    objects_in,
)
from .callbacks import HostResultError
from .checks import cause_of
from .compiled import CompiledProgram, without_dead_code
from .compiled_node import CompiledNode
from .origins import CaptureError, Origin, origin_of, refusal
from .plan import Plan, RecordAgain
from .python_recorder import PythonRecorder
from .recorder import Recorder
from .results import Recipe, Results, Run
from .training import Spent, is_plain_leaf
from .watching.places import PLAIN, Change, Place, same_items
from .watching.snapshot import Snapshot, revert


class RunEagerly(NamedTuple):
    """What a call gives, with no effect, if the Python code must run: to raise, say."""

    cause: str | None = None
    """For a warning, if the Python code then gives a result."""
    is_for_good: bool = False


class BuildsWeightsError(CaptureError):
    """The code made weights and kept them. If it only does so once, the next call will compile."""


class Trace:
    """`arguments` are `(args, kwargs)`, with an `Argument` for each tensor.

    `tensors` are the real ones, if the trace is about to be called with them.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        arguments: tuple[Sequence[Any], dict[str, Any]],
        backend: str = "native",
        *,
        keeps_backwards: bool = False,
        shard: Sequence[str] = (),
        tensors: Sequence[Tensor] | None = None,
    ) -> None:
        self.name = getattr(function, "__qualname__", type(function).__name__)
        self.backend, self.shard, self.arguments = backend, shard, arguments
        self._line = _first_line(function)
        plan: Plan | None = None
        while True:
            recorder = PythonRecorder(plan, keeps_backwards=keeps_backwards)
            try:
                self._try_to_record(recorder, function, tensors)
                break
            except RecordAgain as again:
                plan = again.plan
        self.module = without_dead_code(recorder.module)
        self.externals = recorder.externals
        self.draws = any(tensor is generator.STATE for tensor in self.written_externals.values())
        self.changes_state = bool(self.effects or self.written_externals)
        self._leaves, self._refreshes = recorder.training.leaves, recorder.schedules.refreshes
        grads = recorder.training.argument_grads
        self._argument_grads = [
            (position, grads[name])
            for position, name in enumerate(self.externals, len(recorder.inputs))
            if name in grads
        ]
        """Which sources are the `grad` of which arguments."""
        self.changes_state |= any(map(recorder.training.has_new_grad, recorder.inputs))
        recorder.backward_reads.keep_outer(self.snapshot)
        self._backward_reads = recorder.backward_reads or None
        self.snapshot.seal(t for t in self.externals.values() if t is not generator.STATE)
        self.warnings, self.raise_count = recorder.warnings, recorder.raise_count

    # Recording.

    def _try_to_record(
        self, recorder: Recorder, function: Callable[..., Any], tensors: Sequence[Tensor] | None
    ) -> None:
        """If that fails, all is left as it was."""
        self._questions = None if tensors is None else Questions(tensors)
        self._done: list[Change] = []
        """Assignments that the recording made for the first call, which need not repeat them."""
        self.snapshot = Snapshot([function, *objects_in(self.arguments)], is_of_function=True)
        recorder.is_for_native = self.backend == "native"
        recorder.host.can_call = self.backend != "xla"
        recorder.host.can_try = recorder.host.can_call and tensors is not None
        try:
            with collector_paused(), modes(recorder=recorder):
                self._record(recorder, function)
        except BaseException:
            revert(self._done)
            if draws := recorder.observer.draws:
                generator.rewind(draws[0].key, len(draws))
            raise

    def _record(self, recorder: Recorder, function: Callable[..., Any]) -> None:
        declared = {a.index: a for a in nest.leaves(self.arguments, Argument)}
        inputs = [self._input(recorder, argument) for _, argument in sorted(declared.items())]
        args, kwargs = nest.map_leaves(self.arguments, Argument, lambda a: inputs[a.index])
        returned, changes = self._run(recorder, function, args, kwargs)
        recorder.checks.line = self._line
        if recorder.keeps_backwards:
            _update_buffers(recorder, changes)
            changes = []
        self.flags = [
            (index, tensor._stop_gradient)
            for index, tensor in enumerate(inputs)
            if tensor._stop_gradient != declared[index].stops and not tensor._storage.version
        ]
        """The inputs whose `stop_gradient` the function sets."""
        results = Results(recorder, self.snapshot, self._line)
        self._add_outputs(recorder, results, returned, changes)
        self._add_private_outputs(recorder, results, returned, changes)
        self._output_count, self._outer_tensors = results.count, results.outer_tensors
        self._enables_grad = not state.grad_enabled and results.have_gradients
        self._add_updates(recorder)
        is_saved = recorder.keeps_backwards
        self._spent = [] if is_saved else recorder.training.detach_sinks(self.written_externals)
        if self._questions is not None:
            self._refuse_new_weights(recorder, results)
            self._refuse_unguarded_tensors(recorder)
            self._close_questions(self._questions)

    def _input(self, recorder: Recorder, argument: Argument) -> Tensor:
        kind = Tensor if self._questions is None else ArrayInput if argument.is_array else Input
        made = recorder.input(argument.name, argument.meta, argument.stops, kind)
        if isinstance(made, Input) and self._questions is not None:
            made._position, made._questions = argument.index, self._questions
            recorder.host.samples.known[made._symbol.ssa] = self._questions.tensors[
                argument.index
            ]._data
        return made

    def _run(
        self, recorder: Recorder, function: Callable[..., Any], args: Any, kwargs: Any
    ) -> tuple[Any, list[Change]]:
        containers, settings_before = containers_in((args, kwargs)), _settings()
        contents_before = list(map(_contents, containers))
        runnable = recorder.recordable(function)
        try:
            with recorder.observer.watching(self.snapshot):
                returned = runnable(*args, **kwargs)
                recorder.schedules.check()
            if message := recorder.backward_reads.first_change():
                recorder.warnings.append(message)
        except NameError as error:
            lost = (why for name, why in recorder.lost.items() if f"'{name}'" in str(error))
            raise recorder.refused or next(lost, error) from None
        except Exception as error:
            if recorder.refused is not None and recorder.refused is not error:
                raise recorder.refused from None
            raise
        finally:
            undone = self.snapshot.undo(self._keep)
            changed_settings = _restore_settings(settings_before)
        if recorder.refused is not None:
            raise recorder.refused
        if not all(map(same_items, map(_contents, containers), contents_before)):
            raise refusal(
                f"{self.name} changing its arguments", "return the new values", self._line
            )
        if other := undone.other or changed_settings:
            instead = "a compiled call runs no Python, so do that outside it"
            raise refusal(f"{other} in {self.name}", instead, undone.line or self._line)
        recorder.messages.refuse_stray_text()
        recorder.host.refuse_shared_state(self.snapshot, undone.changes)
        is_out_of_order = recorder.host.has_calls and recorder.messages.deferred
        if is_out_of_order and not recorder.plan.prints_as_it_runs:
            raise recorder.again(prints_as_it_runs=True)
        return returned, undone.changes

    def _keep(self, change: Change) -> bool:
        """To undo a count and redo it later would lose what other threads count in between."""
        if keeps := self._questions is not None and isinstance(change.new, PLAIN):
            self._done.append(change)
        return keeps

    def _add_outputs(
        self, recorder: Recorder, results: Results, returned: object, changes: list[Change]
    ) -> None:
        self.result = results.fetch_all(returned)
        for place, _, new in changes:
            if any(tensor._data is None for tensor in nest.leaves(place.key, Tensor)):
                raise refusal("storing under a tensor as the key", "use a name", self._line)
            results.fetch_all(new)
        self.written_inputs = [
            (index, results.fetch(tensor).index)
            for index, tensor in enumerate(recorder.inputs)
            if tensor._storage.version
        ]
        # A saved program has no Python to fall back on, so it leaves the checks out.
        raises = None if recorder.keeps_backwards else recorder.raises
        self._raises = None if raises is None else results.fetch(raises).index
        self._public_count = results.count

    def _add_private_outputs(
        self, recorder: Recorder, results: Results, returned: object, changes: list[Change]
    ) -> None:
        """What only a call from Python needs. `program` leaves these outputs out."""
        is_called = self._questions is not None
        self._returned = results.recipe(returned if is_called else None)
        self.effects: list[tuple[Place, Recipe]] = [
            (place, results.recipe(new)) for place, _, new in changes if is_called
        ]
        # The code may have set attributes of its arguments.
        marked = [
            tensor
            for tensor in recorder.inputs
            if is_called
            if vars(tensor).keys() - {"_name"} or recorder.training.has_new_grad(tensor)
        ]
        marks = [results.recipe(tensor) for tensor in marked]
        sends = [
            messages.Repeated(message, recorder.messages, results.detached_recipe)
            for message in recorder.messages.deferred
            if is_called
        ]
        self._repeats = [*marks, *sends]
        if is_called:
            _fetch_unused_lookups(recorder, results)
        failure, self._causes = recorder.checks.failure, recorder.checks.causes
        can_fail = failure is not None and recorder.checks.can_fail()
        self._failure = results.fetch(failure).index if failure is not None and can_fail else None
        # An error that only a run finds may be caught, or come after some of the effects.
        self._reruns_on_error = can_fail or self._raises is not None or recorder.observer.catches
        self._reruns_on_error |= bool(self.effects or sends) or recorder.host.has_calls

    def _add_updates(self, recorder: Recorder) -> None:
        """Weights that the code made are made afresh by each call, so no change of them lasts."""
        self.written_externals = {
            name: tensor
            for name, tensor in recorder.changed_externals().items()
            if recorder.keeps_backwards or id(tensor) not in recorder.observer.new_tensors
        }
        for name, tensor in self.written_externals.items():
            recorder.emitter.insert(pir.UpdateOp(name, recorder.value_of(tensor)))
        mark_retyping_updates(recorder.emitter.block)

    def _refuse_new_weights(self, recorder: Recorder, results: Results) -> None:
        if (draws := recorder.observer.draws) or results.has_new_weights:
            what, instead = "making a layer or a parameter", "make it outside the compiled function"
            error = refusal(f"{what} in each call", instead, draws[0].line if draws else self._line)
            raise BuildsWeightsError(*error.args) if self.effects else error

    def _refuse_unguarded_tensors(self, recorder: Recorder) -> None:
        """The code found a tensor on a path that the snapshot missed, and so does not guard."""
        known = self.snapshot.objects.keys() | recorder.observer.new_tensors.keys()
        for tensor in recorder.externals.values():
            if id(tensor) not in known and tensor is not generator.STATE:
                what = f"the tensor {tensor.name}, whose holder cannot be watched,"
                raise refusal(what, "pass it as an argument", self._line)

    def _close_questions(self, questions: Questions) -> None:
        for index, line in questions.identified.items():
            if id(questions.tensors[index]) in self.snapshot.objects:
                what = "the identity of an argument that the function also finds elsewhere"
                raise refusal(what, "pass a flag or a name for it", line)
        questions.tensors = ()
        if not (questions.answers or questions.identified):
            self._questions = None

    # Running.

    def program(self) -> Program:
        """The IR, with a copy of the weights as they are now."""
        module = self.module.clone()
        drop_messages(prints := list(filter(is_message, module.walk())))
        if (private := range(self._public_count, self._output_count)) or prints:
            Entry(module.body.block).drop_outputs([f"fetch_name_{index}" for index in private])
            without_dead_code(module)
        for op in sources_of(module):
            if isinstance(op, pir.ParameterOp):
                tensor = self.externals[op.key.data]
                if tensor is not generator.STATE:
                    weights_of(module)[op.key.data] = tensor._data.copy()
                if tensor._stop_gradient and is_differentiable(op.value.type):
                    set_stop_gradient(op, [0])
        return Program(module)

    @cached_property
    def compiled(self) -> CompiledProgram:
        shard = positions_of(self.shard, sources_of(self.module))
        return CompiledProgram(self.module, self.backend, self.name, shard)

    def is_valid(self, tensors: Sequence[Tensor]) -> bool:
        """Whether the Python state is as it was. A tensor may be replaced by one of its type."""
        snapshot = self.snapshot
        if snapshot.replaced and (successors := snapshot.adapt_again()):
            self._take_over(successors)
        if not snapshot.holds():
            if (successors := snapshot.adapt()) is None:
                return False
            self._take_over(successors)
        if self._leaves and not all(is_plain_leaf(self.externals[name]) for name in self._leaves):
            return False
        return self._questions is None or self._questions.hold_for(tensors, snapshot.objects)

    def _take_over(self, successors: dict[int, Tensor]) -> None:
        for held in (self.externals, self.written_externals):
            for name, tensor in held.items():
                if id(tensor) in successors:
                    held[name] = successors[id(tensor)]
        if outer := self._outer_tensors:
            outer[:] = [successors.get(id(tensor), tensor) for tensor in outer]

    def first_call(self, inputs: list[Tensor], arrays: Sequence[int]) -> Any:
        done, effects, result = self._done, self.effects, RunEagerly()
        places = {change.place.identity for change in done}
        self._done, self.effects = [], [e for e in effects if e[0].identity not in places]
        try:
            return (result := self._call_in_turn(inputs, arrays))
        finally:
            self.effects = effects
            revert(done if type(result) is RunEagerly else ())

    def __call__(self, inputs: list[Tensor], arrays: Sequence[int]) -> Any:
        """The inputs at the positions in `arrays` stand for the caller's own numpy arrays."""
        for refresh in self._refreshes.values():
            refresh()
        return self._call_in_turn(inputs, arrays)

    def _call_in_turn(self, inputs: list[Tensor], arrays: Sequence[int]) -> Any:
        if not self.draws:
            return self._call(inputs, arrays)
        with generator.drawing:  # From reading the random state to storing the next one.
            return self._call(inputs, arrays)

    def _call(self, inputs: list[Tensor], arrays: Sequence[int]) -> Any:
        sources = [*inputs, *self.externals.values()]
        for position, index in self._argument_grads:
            sources[position] = inputs[index]._grad  # type: ignore[assignment]
        written = [*self.written_externals.values()]
        if self.written_inputs:
            written[:0] = (inputs[index] for index, _ in self.written_inputs)
        if written and _overlap(written, sources):
            return RunEagerly()
        for index, stops in self.flags:
            inputs[index]._stop_gradient &= stops
        if arrays and state.grad_enabled and not all(tensor._stop_gradient for tensor in sources):
            for index in arrays:  # No version tells the backward that the caller refilled one.
                sources[index] = copy_of(inputs[index])
        is_kept = bool(written) and (self._enables_grad or self.compiled.passes_gradient(sources))
        if is_kept:
            # The backward may read what is about to be overwritten.
            ids = set(map(id, written))
            sources = [copy_of(tensor) if id(tensor) in ids else tensor for tensor in sources]
        may_take = not (is_kept or being_kept.journals)
        # A call that may yet be handed to eager mode must leave the weights as they were.
        in_place = bool(written) and may_take and self._failure is None and self._raises is None
        try:
            if self._enables_grad:
                with modes(grad_enabled=True):
                    outputs = self.compiled(sources)
            else:
                outputs = self.compiled(sources, in_place=in_place)
        except HostResultError as error:
            return RunEagerly(str(error))
        except PirError:
            if not self._reruns_on_error:
                raise
            return RunEagerly()
        if self._failure is not None and (code := outputs[self._failure]._data.item()):
            return RunEagerly(cause_of(code, self._causes))
        if self._raises is not None and outputs[self._raises]._data:
            return RunEagerly()
        for index in self._spent:
            connect(outputs[index], (Spent(self.name, (), 1), 0))
        if written:
            values = [outputs[index] for _, index in self.written_inputs]
            write_back(written[: len(values)], values, self.name)
            for target, value in zip(written[len(values) :], outputs[self._output_count :]):
                if value is target:
                    target._storage.version += 1
                elif not (may_take and _take_memory(target, value)):
                    write_back([target], [value], self.name)
        for index, stops in self.flags:
            inputs[index]._stop_gradient = stops
        run = Run(inputs, outputs, {})
        for repeat in self._repeats:
            repeat(run)
        for place, recipe in self.effects:
            for journal in being_kept.journals if isinstance(place.owner, dict) else ():
                journal.note_attribute([place.owner], place.key)  # For `recompute` to take back.
            place.set(recipe(run))
        if self._backward_reads is not None:
            nodes = (output._node for output in outputs if output is not None)
            if node := next((each for each in nodes if isinstance(each, CompiledNode)), None):
                node.before_backward = self._backward_reads.check_from_now()
        return self._returned(run)


def _first_line(function: object) -> tuple[str, int] | None:
    code, namespace = getattr(function, "__code__", None), getattr(function, "__globals__", {})
    is_users = origin_of(namespace) is Origin.USER
    return (code.co_filename, code.co_firstlineno) if code and is_users else None


def _contents(container: object) -> list[Any]:
    items = (nest.children(container) or {}) | extras_of(container)
    return [*(items if isinstance(container, dict) else ()), *items.values()]


def _settings() -> dict[str, Any]:
    return {
        "grad mode": state.grad_enabled,
        "auto_cast": state.autocast,
        "the default dtype": as_dtype(None),
        "a flag": settings.check_nan_inf,
    }


def _restore_settings(before: dict[str, Any]) -> str | None:
    """Gives the change, if the code left one of them changed."""
    changed = [name for name, now in _settings().items() if now is not before[name]]
    if changed:
        state.grad_enabled, state.autocast, dtype, settings.check_nan_inf = before.values()
        set_default_dtype(dtype)
    return f"a lasting change of {changed[0]}" if changed else None


def _fetch_unused_lookups(recorder: Recorder, results: Results) -> None:
    """An index out of range raises in eager mode, even if nothing uses what it names."""
    if not recorder.lookups:
        return
    live = Liveness(block := recorder.module.body.block)
    live.require(op for op in block.ops if isinstance(op, pd_op.FetchOp))
    for value in reversed(recorder.lookups):
        if value.owner not in live and is_tensor(value.type):
            live.require([value])
            results.fetch(recorder.tensor(recorder.emitter.call("share_data", [value]).results[0]))


def _update_buffers(recorder: Recorder, changes: Sequence[Change]) -> None:
    """A saved program assigns no attributes, so `self.state = new` becomes an update."""
    updates = [
        (old, recorder.value_of(new))
        for _, old, new in changes
        if isinstance(old, Tensor) and isinstance(new, Tensor)
        if any(old is read for read in recorder.externals.values())
        if compatible(old._meta, new._meta)
    ]
    for old, value in updates:
        recorder.rebind(old, value, True)


def _overlap(written: Sequence[Tensor], sources: Sequence[Tensor]) -> bool:
    """A program takes its sources to be apart, so it would not see one change through another."""
    storages = {tensor._storage for tensor in written}
    return sum(tensor._storage in storages for tensor in sources) > len(storages)


def _take_memory(target: Tensor, value: Tensor) -> bool:
    """A leaf whose array nothing else sees takes its new value's, and so needs no copy."""
    if not (value._stop_gradient and is_leaf(target) and value._data.flags.c_contiguous):
        return False
    if takes := owns_memory(target) and owns_memory(value):
        target._data = value._data
        target._storage.version += 1
    return takes


def write_back(targets: Sequence[Tensor], values: Sequence[Tensor], writer: str) -> None:
    for target, value in zip(targets, values):
        is_trained = is_leaf(target) and not target._stop_gradient
        with modes(grad_enabled=state.grad_enabled and not is_trained):
            write(target, value, writer)

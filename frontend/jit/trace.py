"""Records one call of a function, and repeats it as a program."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.collector import collector_paused
from xdsl_pir.dialects.marks import set_stop_gradient
from xdsl_pir.dialects.types import is_differentiable
from xdsl_pir.dialects.weights import clone_with_weights, weights_of
from xdsl_pir.formats.program import Program
from xdsl_pir.interpreter.executable import positions_of, sources_of
from xdsl_pir.ops.errors import PirError
from xdsl_pir.ops.meta import TensorMeta, compatible

from ..core import generator, nest
from ..core.dispatch import snapshot as copy_of
from ..core.dispatch import write
from ..core.graph import is_leaf
from ..core.state import modes, state
from ..core.tensor import Tensor
from ..nn.layer import Layer
from .compiled import CompiledProgram, without_dead_code
from .conversion import converted
from .numbers import Number
from .origins import is_library, refusal
from .recorder import Recorder
from .snapshot import PLAIN, Snapshot, has_same_type

RUN_EAGERLY = object()
"""What a call gives, with no effect, if the Python code must run: because it would raise, say."""


@dataclass(frozen=True)
class Argument:
    """Stands for a tensor among a function's arguments. Equal ones are the same tensor."""

    index: int
    name: str
    meta: TensorMeta
    stops: bool


@dataclass(frozen=True)
class Result:
    """Stands for a tensor among what a call gives: one of the program's outputs or inputs."""

    index: int
    is_input: bool = False
    is_number: bool = False


class Trace:
    """`arguments` are `(args, kwargs)`, with an `Argument` for each tensor."""

    def __init__(
        self,
        function: Callable[..., Any],
        arguments: tuple[Sequence[Any], dict[str, Any]],
        backend: str = "native",
        *,
        keeps_backwards: bool = False,
        shard: Sequence[str] = (),
    ) -> None:
        self.name = getattr(function, "__qualname__", type(function).__name__)
        self.backend, self.shard, self.arguments = backend, shard, arguments
        code = getattr(function, "__code__", None)
        is_users = not is_library(getattr(function, "__module__", None))
        self._line = (code.co_filename, code.co_firstlineno) if code and is_users else None
        self._recorder = recorder = Recorder(keeps_backwards=keeps_backwards)
        declared = {argument.index: argument for argument in nest.leaves(arguments, Argument)}
        inputs = [recorder.input(a.name, a.meta, a.stops) for _, a in sorted(declared.items())]
        args, kwargs = nest.map_leaves(arguments, Argument, lambda a: inputs[a.index])
        self.snapshot = Snapshot([function, *_objects_in(arguments)])
        with collector_paused(), modes(recorder=recorder):
            returned, changes = self._run(function, args, kwargs)
            self._outputs: dict[int, Result] = {}
            self._fetched: list[Tensor] = []
            self._returned_inputs: dict[int, int] = {}
            self.result = self._template(returned, inputs)
            if keeps_backwards:
                self._update_buffers(changes)
                changes = []
            self.effects = [(place, self._template(new, inputs)) for place, _, new in changes]
            self.flags = [
                (index, tensor._stop_gradient)
                for index, tensor in enumerate(inputs)
                if tensor._stop_gradient != declared[index].stops and not tensor._storage.version
            ]
            """The inputs whose `stop_gradient` the function sets."""
            self.written_inputs = [
                (index, self._fetch(tensor))
                for index, tensor in enumerate(inputs)
                if tensor._storage.version
            ]
            # A saved program has no Python to fall back on, so it leaves the checks out.
            raises = None if keeps_backwards else recorder.raises
            self._raises = None if raises is None else self._fetch(raises).index
            self.written_externals = recorder.changed_externals()
            for name, tensor in self.written_externals.items():
                recorder.emitter.insert(pir.UpdateOp(name, recorder.value_of(tensor)))
        self.module = without_dead_code(recorder.module)
        self.externals = recorder.externals
        self.snapshot.tensors += [t for t in self.externals.values() if t is not generator.STATE]
        self.snapshot.refresh()
        self._output_count = len(self._fetched)
        del self._recorder, self._fetched

    def _run(self, function: Callable[..., Any], args: Any, kwargs: Any) -> tuple[Any, list[Any]]:
        line = self._line
        if self.snapshot.has_iterator:
            raise refusal(f"an outer iterator in {self.name}", "pass its item as an argument", line)
        recorder, containers = self._recorder, _containers_in((args, kwargs))
        before = [nest.children(container) for container in containers]
        try:
            returned = converted(function)(*args, **kwargs)
        except NameError as error:
            lost = (why for name, why in recorder.lost.items() if f"'{name}'" in str(error))
            raise recorder.refused or next(lost, error) from None
        except Exception as error:
            if recorder.refused is not None and recorder.refused is not error:
                raise recorder.refused from None
            raise
        finally:
            changes, other = self.snapshot.undo()
        if recorder.refused is not None:
            raise recorder.refused
        if not all(map(_holds_same, containers, before)):
            raise refusal(f"{self.name} changing its arguments", "return the new values", line)
        if other is not None:
            instead = "a compiled call runs no Python, so do that outside it"
            raise refusal(f"{other} in {self.name}", instead, line)
        return returned, changes

    def _update_buffers(self, changes: Sequence[tuple[Any, Any, Any]]) -> None:
        """A saved program assigns no attributes, so `self.state = new` becomes an update."""
        recorder = self._recorder
        updates = [
            (old, recorder.value_of(new))
            for _, old, new in changes
            if isinstance(old, Tensor) and isinstance(new, Tensor)
            if any(old is read for read in recorder.externals.values())
            if compatible(old._meta, new._meta)
        ]
        for old, value in updates:
            recorder.rebind(old, value, True)

    def _fetch(self, tensor: Tensor) -> Result:
        if tensor._is_list:
            raise refusal(
                "giving out a list that grew under a condition on a tensor",
                "stack or concat it",
                self._line,
            )
        if id(tensor) not in self._outputs:
            recorder, index = self._recorder, len(self._fetched)
            value = recorder.value_of(tensor)
            recorder.emitter.insert(pd_op.FetchOp(f"fetch_name_{index}", value))
            self._outputs[id(tensor)] = Result(index, is_number=isinstance(tensor, Number))
            self._fetched.append(tensor)
        return self._outputs[id(tensor)]

    def _template(self, value: Any, inputs: Sequence[Tensor]) -> Any:
        def stand_in(tensor: Tensor) -> Any:
            fetched = self._fetch(tensor)
            for index, each in enumerate(inputs):
                if each is tensor:
                    self._returned_inputs[index] = fetched.index
                    return Result(index, is_input=True)
            return fetched

        for found in _objects_in(value):
            if Snapshot([found], every_name=True).has_symbols:
                what = f"returning tensors inside a {type(found).__name__}"
                raise refusal(what, "use a tuple, list, dict or dataclass", self._line)
        return nest.map_leaves(value, Tensor, stand_in) if nest.leaves(value, Tensor) else value

    def output_of(self, result: Result) -> int:
        """The index of the program's output that holds a result."""
        return self._returned_inputs[result.index] if result.is_input else result.index

    def program(self) -> Program:
        """The IR, with a copy of the weights as they are now."""
        module = clone_with_weights(self.module)
        for op in sources_of(module):
            if isinstance(op, pir.ParameterOp):
                tensor = self.externals[op.key.data]
                if tensor is not generator.STATE:
                    weights_of(module)[op.key.data] = tensor._data.copy()
                if tensor._stop_gradient and is_differentiable(op.value.type):
                    set_stop_gradient(op, [0])
        return Program(module)

    @cached_property
    def _compiled(self) -> CompiledProgram:
        shard = positions_of(self.shard, sources_of(self.module))
        return CompiledProgram(self.module, self.backend, self.name, shard)

    def is_valid(self) -> bool:
        """Whether the Python state is as it was. A tensor may be replaced by one of its type."""
        if (snapshot := self.snapshot).holds():
            return True
        changes = snapshot.changes()
        for _, old, new in changes:
            if not has_same_type(old, new) or snapshot.holders[id(old)] > 1:
                return False
            if id(new) in snapshot.holders:
                return False
        if not snapshot.is_otherwise_unchanged():
            return False
        for place, old, new in changes:
            snapshot.adopt(place, old, new)
            for held in (self.externals, self.written_externals):
                held.update({name: new for name, tensor in held.items() if tensor is old})
        snapshot.refresh()
        return True

    def __call__(self, inputs: list[Tensor], arrays: Sequence[int]) -> Any:
        """The inputs at the positions in `arrays` stand for the caller's own numpy arrays."""
        sources = [*inputs, *self.externals.values()]
        written = [*self.written_externals.values()]
        if self.written_inputs:
            written[:0] = (inputs[index] for index, _ in self.written_inputs)
        if written and _overlap(written, sources):
            return RUN_EAGERLY
        for index, stops in self.flags:
            inputs[index]._stop_gradient &= stops
        if arrays and state.grad_enabled and not all(tensor._stop_gradient for tensor in sources):
            for index in arrays:  # No version tells the backward that the caller refilled one.
                sources[index] = copy_of(inputs[index])
        if written:
            # The backward may read what is about to be overwritten.
            ids = set(map(id, written))
            sources = [copy_of(tensor) if id(tensor) in ids else tensor for tensor in sources]
        try:
            outputs = self._compiled(sources)
        except PirError:
            if self._raises is None:
                raise
            return RUN_EAGERLY
        if self._raises is not None and outputs[self._raises]._data:
            return RUN_EAGERLY
        if written:
            values = [outputs[result.index] for _, result in self.written_inputs]
            write_back(written, [*values, *outputs[self._output_count :]], self.name)

        for index, stops in self.flags:
            inputs[index]._stop_gradient = stops

        def value_of(result: Result) -> Any:
            tensor = (inputs if result.is_input else outputs)[result.index]
            return tensor._data.item() if result.is_number else tensor

        for place, template in self.effects:
            place.set(_filled(template, value_of))
        return _filled(self.result, value_of)


def _overlap(written: Sequence[Tensor], sources: Sequence[Tensor]) -> bool:
    """A program takes its sources to be apart, so it would not see one change through another."""
    storages = {tensor._storage for tensor in written}
    return sum(tensor._storage in storages for tensor in sources) > len(storages)


def write_back(targets: Sequence[Tensor], values: Sequence[Tensor], writer: str) -> None:
    for target, value in zip(targets, values):
        is_trained = is_leaf(target) and not target._stop_gradient
        with modes(grad_enabled=state.grad_enabled and not is_trained):
            write(target, value, writer)


def _filled(template: Any, value_of: Callable[[Result], Any]) -> Any:
    if type(template) is Result:
        return value_of(template)
    return nest.map_leaves(template, Result, value_of)


def _objects_in(value: Any) -> list[Any]:
    """What is neither a tensor, a container nor a plain value."""
    if isinstance(value, (Argument, Tensor, *PLAIN)):
        return []
    if (items := nest.children(value)) is None or isinstance(value, Layer):
        return [value]
    return [found for item in items.values() for found in _objects_in(item)]


def _containers_in(value: Any) -> list[Any]:
    items = nest.children(value)
    return [] if items is None else [value, *(c for x in items.values() for c in _containers_in(x))]


def _holds_same(container: Any, before: Any) -> bool:
    now = nest.children(container) or {}
    return now.keys() == before.keys() and all(now[key] is before[key] for key in now)

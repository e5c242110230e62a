"""Makes, after each run of a program, the Python values that the recorded code gave or stored.

What was there before the call stays the very same object. What the call made is made anew.
"""

from __future__ import annotations

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from xdsl.ir import SSAValue

from xdsl_pir.dialects import pd_op

from ..core import nest
from ..core.dispatch import call
from ..core.state import modes
from ..core.tensor import Tensor, share_storage
from .arguments import ArrayValue, extras_of, items_of
from .checks import Doubt
from .numbers import Number
from .origins import refusal
from .recorder import Recorder
from .watching.places import PLAIN, UNBOUND
from .watching.snapshot import Snapshot

_OUR_ATTRIBUTES = ("_of_shape", "_name", "_span", "_narrower")


@dataclass(frozen=True)
class Result:
    """Stands for a tensor among what a call gives: one of the program's outputs."""

    index: int


@dataclass(slots=True)
class Run:
    inputs: Sequence[Tensor]
    outputs: Sequence[Tensor]
    made: dict[int, Any]
    """By the identity of its recorded twin, each object that was made for this call."""


Recipe: TypeAlias = Callable[[Run], Any]


class Results:
    def __init__(
        self, recorder: Recorder, snapshot: Snapshot, line: tuple[str, int] | None
    ) -> None:
        self._recorder, self._snapshot, self._line = recorder, snapshot, line
        self._outputs: dict[int, tuple[Result, Tensor]] = {}
        self._recipes: dict[int, tuple[Recipe, Any]] = {}
        self.outer_tensors: list[Tensor] = []
        """Those that are given as they are. A program's user may replace them in this list."""
        self.has_new_weights = False
        """Whether something that is given holds a real tensor that the code made."""

    @property
    def count(self) -> int:
        return len(self._outputs)

    @property
    def have_gradients(self) -> bool:
        """Whether any tensor that the function computed and gives has a graph behind it."""
        inputs = set(map(id, self._recorder.inputs))
        made = (t for _, t in self._outputs.values() if t._data is None and id(t) not in inputs)
        return not all(map(self._recorder.stops, made))

    def fetch(self, tensor: Tensor) -> Result:
        if tensor._is_list:
            what = "giving out a list that grew under a condition on a tensor"
            raise refusal(what, "stack or concat it", self._line)
        if id(tensor) not in self._outputs:
            value = self._recorder.value_of(tensor)
            self._recorder.emitter.insert(pd_op.FetchOp(f"fetch_name_{self.count}", value))
            self._outputs[id(tensor)] = Result(self.count), tensor
        return self._outputs[id(tensor)][0]

    def fetch_all(self, value: object) -> Any:
        """The value with a `Result` for each tensor, which becomes an output of the program."""
        self._refuse_hidden_tensors(value)
        return nest.map_leaves(value, Tensor, self.fetch) if nest.leaves(value, Tensor) else value

    def _refuse_hidden_tensors(self, value: object) -> None:
        if isinstance(value, (Tensor, *PLAIN)) or self._is_outer(value):
            return
        if (items := items_of(value)) is None:
            hiding = [value]
        else:
            hiding = [*items, *extras_of(value).values()]
            for item in items.values():
                self._refuse_hidden_tensors(item)
        if not all(isinstance(part, PLAIN) for part in hiding) and self._inside(hiding).has_symbols:
            what = f"returning tensors inside a {type(value).__name__}"
            raise refusal(what, "use a tuple, list, dict or dataclass", self._line)

    def _inside(self, values: list[Any]) -> Snapshot:
        """All that these hold, up to what was there before."""
        inside = Snapshot((), every_name=True)
        inside.objects.update(self._snapshot.objects)
        inside.add_all_closures()
        inside.add(values)
        return inside

    def _is_outer(self, value: object) -> bool:
        return id(value) in self._snapshot.objects

    def recipe(self, value: object) -> Recipe:
        if id(value) not in self._recipes:
            self._recipes[id(value)] = self._new_recipe(value), value
        return self._recipes[id(value)][0]

    def detached_recipe(self, value: object) -> Recipe:
        """For a message: no gradient passes, so the program's backward stays the same."""

        def detached(tensor: Tensor) -> Tensor:
            if tensor._is_number:
                return tensor
            made = call("share_data", tensor)
            stops[id(made)] = tensor._stop_gradient
            return made

        stops: dict[int, bool] = {}
        value = nest.map_leaves(value, Tensor, detached)
        flags = [
            (self.fetch(t).index, stops[id(t)])
            for t in nest.leaves(value, Tensor)
            if id(t) in stops
        ]
        for tensor in nest.leaves(value, Tensor):
            self._recorder.views.pop(tensor._symbol.ssa, None)
        recipe = self.recipe(value)

        def make(run: Run) -> Any:
            for index, flag in flags:
                run.outputs[index]._stop_gradient = flag
            return recipe(run)

        return make

    def _new_recipe(self, value: object) -> Recipe:
        if isinstance(value, Tensor):
            return self._tensor_recipe(value)
        if isinstance(value, PLAIN) or value is UNBOUND or self._is_outer(value):
            return lambda _: value
        if (items := items_of(value)) is None:
            return _once(value, self._object_recipe(value))
        parts = [self.recipe(item) for item in items.values()]
        if type(value) is tuple:
            return lambda run: tuple([part(run) for part in parts])
        keys, extras = list(items), {k: self.recipe(extra) for k, extra in extras_of(value).items()}

        def container(run: Run) -> Any:
            made = nest.rebuilt(value, {key: part(run) for key, part in zip(keys, parts)})
            for name, extra in extras.items():
                vars(made)[name] = extra(run)
            return made

        return _once(value, container)

    def _object_recipe(self, value: object) -> Recipe:
        if isinstance(value, np.ndarray):
            base = value
            while isinstance(base.base, np.ndarray) and not self._is_outer(base):
                base = base.base
            return (lambda _: value.view()) if self._is_outer(base) else (lambda _: value.copy("K"))
        if type(value).__hash__ not in (None, object.__hash__) and not callable(value):
            return lambda _: value  # What hashes by its value never changes.
        inside = self._inside([value])
        self.has_new_weights |= bool(inside.tensors)
        # `deepcopy` takes what its memo holds as copied already.
        outer = {
            key: self._snapshot.objects[key]
            for key in inside.holders
            if key in self._snapshot.objects
        }
        try:
            with modes(recorder=None):
                if inside.has_changing_closure:
                    raise TypeError
                copy.deepcopy(value, dict(outer)) if not inside.tensors else None
        except Exception:
            what = f"giving out a new {type(value).__name__}"
            raise refusal(what, "make it outside the compiled function", self._line) from None
        return lambda _: copy.deepcopy(value, dict(outer))

    def _tensor_recipe(self, tensor: Tensor) -> Recipe:
        if tensor._data is not None:
            self.has_new_weights |= not self._is_outer(tensor)
            held, position = self.outer_tensors, len(self.outer_tensors)
            held.append(tensor)
            return lambda _: held[position]
        recipe = self._plain_recipe(tensor)
        if self._recorder.training.has_new_grad(tensor):
            recipe = _with_grad(recipe, self.recipe(tensor._grad))
        if not (names := [name for name in vars(tensor) if name not in _OUR_ATTRIBUTES]):
            return recipe
        self._refuse_hidden_tensors([vars(tensor)[name] for name in names])
        attributes = {name: self.recipe(vars(tensor)[name]) for name in names}

        def with_attributes(run: Run) -> Tensor:
            vars(made := recipe(run)).update({name: a(run) for name, a in attributes.items()})
            return made

        return with_attributes

    def _plain_recipe(self, tensor: Tensor) -> Recipe:
        for position, each in enumerate(self._recorder.inputs):
            if each is tensor:
                return lambda run: run.inputs[position]
        viewed, index = self._view_recipe(tensor), self.fetch(tensor).index
        if isinstance(tensor, Number):
            return lambda run: run.outputs[index]._data.item()
        if (doubt := self._recorder.checks.doubts.get(tensor._symbol.ssa)) and doubt.kinds:
            return self._tensor_or_number(index, doubt)
        if (choice := self._recorder.originals.choices.get(tensor._symbol.ssa)) is not None:
            return self._chosen_recipe(index, choice)
        if viewed is None:
            return lambda run: run.outputs[index]

        def as_view(run: Run) -> Tensor:
            """The output keeps its place in the graph, and takes the view's memory."""
            with modes(grad_enabled=False, autocast=None):
                view = viewed(run)
            (output := run.outputs[index])._data = view._data
            share_storage(output, view, is_view=True)
            return output

        return _once(tensor, as_view)

    def _tensor_or_number(self, index: int, doubt: Doubt) -> Recipe:
        flag = self.fetch(self._recorder.tensor(doubt.flag)).index
        kind = next(kind for kind in (float, int, bool) if kind in doubt.kinds)

        def make(run: Run) -> Any:
            output = run.outputs[index]
            return kind(output._data.real.item()) if run.outputs[flag]._data else output

        return make

    def _chosen_recipe(self, index: int, choice: SSAValue) -> Recipe:
        position = self.fetch(self._recorder.tensor(choice)).index
        originals = [self.recipe(tensor) for tensor in self._recorder.originals.tensors]
        options = [lambda run: run.outputs[index], *originals, lambda run: _cut(run.outputs[index])]
        return lambda run: options[run.outputs[position]._data.item()](run)

    def _view_recipe(self, tensor: Tensor) -> Recipe | None:
        """Takes the view again, if the caller can get at what it is a view of."""
        if (view := self._recorder.views.get(tensor._symbol.ssa)) is None:
            return None
        base = view.base
        if isinstance(base, ArrayValue) or (base._data is not None and not self._is_outer(base)):
            return None
        is_known = base._data is not None or id(base) in self._outputs
        is_known |= any(base is each for each in self._recorder.inputs)
        if (source := self.recipe(base) if is_known else self._view_recipe(base)) is None:
            return None
        name, part, others = view.op, view.part, self.recipe(view.others)
        if part is None:
            return lambda run: call(name, source(run), *others(run))
        return lambda run: call(name, source(run), *others(run))[part]


def _with_grad(tensor: Recipe, grad: Recipe) -> Recipe:
    def recipe(run: Run) -> Tensor:
        (made := tensor(run))._grad = grad(run)
        return made

    return recipe


def _cut(tensor: Tensor) -> Tensor:
    tensor._node, tensor._stop_gradient = None, True
    return tensor


def _once(twin: object, make: Recipe) -> Recipe:
    """An object that is both returned and stored is one object."""
    key = id(twin)

    def recipe(run: Run) -> Any:
        if key not in run.made:
            run.made[key] = make(run)
        return run.made[key]

    return recipe

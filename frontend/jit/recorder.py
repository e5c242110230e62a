"""Turns calls of ops on tensors into IR.

A tensor that is being recorded holds an SSA value. An eager tensor that the code reaches, such
as a layer's weight, becomes a `pir.parameter`, so that each run reads it afresh.
"""

from __future__ import annotations

import warnings
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any, NamedTuple

from xdsl.dialects.builtin import IntegerAttr, ModuleOp, UnitAttr
from xdsl.ir import Block, Operation, SSAValue

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.emitter import Emitter, Symbol
from xdsl_pir.dialects.locations import file_location
from xdsl_pir.dialects.marks import (
    RECOMPUTED,
    TRANSIENT,
    set_stop_gradient,
    stops_gradient,
)
from xdsl_pir.dialects.names import as_hint
from xdsl_pir.dialects.types import (
    ArrayType,
    InletType,
    OutletType,
    is_differentiable,
    meta_of,
    type_of,
)
from xdsl_pir.dialects.walking import home_of
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.inference import check_kernel_exists, kernel_dtype
from xdsl_pir.ops.meta import DYNAMIC, TensorMeta
from xdsl_pir.ops.registry import OpDef
from xdsl_pir.ops.spec import RANDOM_STATE
from xdsl_pir.passes.autodiff.linearity import nonlinear_pylayers

from ..core import generator, nest
from ..core.dispatch import check_input
from ..core.dispatch_cache import flattened
from ..core.state import modes, state
from ..core.tensor import Tensor, share_storage, wrap
from . import spans
from .aliases import Aliases
from .backward_reads import BackwardReads
from .checks import Checks
from .differentiation import Differentiation
from .host import Host
from .lists import TensorList
from .messages import Messages
from .numbers import Number, as_number
from .originals import Originals
from .origins import CaptureError, located, refusal, user_line
from .plan import Plan, RecordAgain
from .schedules import Schedules
from .training import Training
from .transforms import Transforms
from .watching.observer import Observer
from .watching.snapshot import Snapshot


class _Stale(Symbol):
    """The value of a tensor whose memory was changed through another tensor."""

    __slots__ = ("line",)

    def __init__(self, ssa: SSAValue) -> None:
        super().__init__(ssa)
        self.line = user_line()
        """That of the change. The use may have none, as when the tensor is returned."""


class View(NamedTuple):
    """How a view was taken, so that it can be taken again of the real tensor."""

    op: str
    base: Tensor
    others: tuple[Any, ...]
    """The op's other args."""
    part: int | None
    """Which of the op's list of results it is."""


@dataclass
class Scope:
    """A block that is being recorded."""

    emitter: Emitter
    captures: dict[SSAValue, SSAValue] | None = None
    """In an isolated block, what stands for each outer value."""
    written: dict[int, tuple[Tensor, Any, bool]] = field(default_factory=dict)
    """Each outer tensor that changed in place, with its earlier value and `stop_gradient`."""
    marks_stops: bool = True
    is_backward: bool = False

    def capture(self, value: SSAValue) -> SSAValue:
        block = self.emitter.block
        return block.insert_arg(value.type, len(block.args))


class Recorder:
    is_static_mode = False
    is_for_native = False
    """Whether the native back end will run the program."""

    def __init__(self, plan: Plan | None = None, *, keeps_backwards: bool = False) -> None:
        self.plan = plan or Plan()
        self.keeps_backwards = keeps_backwards
        """Record each PyLayer's backward even where no input needs a gradient yet."""
        self.module = ModuleOp([])
        self.scopes = [Scope(Emitter(self.module.body.block))]
        self.externals: dict[str, Tensor] = {}
        self.inputs: list[Tensor] = []
        self.trained_inputs: set[int] = set()
        """The identities of those that came needing a gradient."""
        self.refused: CaptureError | None = None
        """Remembered, for the user's code may catch the exception."""
        self.raises: Tensor | None = None
        """True in a run that has met a `raise`. What it computes after that means nothing."""
        self.raise_count = 0
        self.lost: dict[str, CaptureError] = {}
        """Why a variable was left unbound after a branch or a loop."""
        self.warnings: list[str] = []
        """Given only if the recording succeeds."""
        self.views: dict[SSAValue, View] = {}
        self.observer = Observer(self, is_strict=not keeps_backwards)
        self.checks, self.messages = Checks(self), Messages(self)
        self.backward_reads, self.originals = BackwardReads(), Originals(self)
        self.differentiation, self.training = Differentiation(self), Training(self)
        self.host, self.schedules = Host(self), Schedules(self)
        self.aliases = Aliases()
        self._segments = count()
        self.transforms = Transforms(self)
        self.lookups: list[SSAValue] = []
        """The results of ops that take a tensor of indices, and so may raise for its values."""
        self._parameters: dict[int, pir.ParameterOp] = {}
        self._current: dict[int, tuple[Any, bool]] = {}
        """The value and `stop_gradient` of each eager tensor that the program has changed."""
        self._maybe_same: dict[int, list[weakref.ref[Tensor]]] = {}

    @property
    def emitter(self) -> Emitter:
        """For the current block, at the user's current line."""
        emitter = self.scopes[-1].emitter
        emitter.location = file_location(*line, 0) if (line := user_line()) else None
        return emitter

    def refuse(self, what: str, instead: str, line: tuple[str, int] | None = None) -> CaptureError:
        self.refused = self.refused or refusal(what, instead, line)
        return self.refused

    def again(self, **changes: Any) -> CaptureError:
        """To raise, if the function must be recorded by a plan with these changes."""
        self.refused = self.refused or RecordAgain(replace(self.plan, **changes))
        return self.refused

    def beside(self, function: Callable[..., Any], *args: Any) -> Any:
        with modes(recorder=None):
            tensor = self.observer.unseen(function, *args)
        self.observer.each(Snapshot.add, [tensor])
        return tensor

    def watch_attributes(self, owner: object, names: frozenset[str]) -> None:
        self.observer.each(Snapshot.add_attributes, owner, names)

    def warn(self, message: str) -> None:
        if (message := located(message)) not in self.warnings:
            self.warnings.append(message)
            if self.is_static_mode:
                warnings.warn(message, stacklevel=2)

    def text_of(self, tensor: Tensor, spec: str | None) -> str:
        return self.messages.text_of(tensor, spec)

    def data(self, tensor: Tensor, use: str) -> Array:
        if self.host.methods and self.host.can_try:
            raise self.again(on_host=self.plan.on_host | {self.host.methods[-1]})
        if self.host.methods and self.keeps_backwards:
            what = f"{use} in a PyLayer, for a static or a saved program,"
            raise self.refuse(what, "a file holds no Python code; static mode has static.py_func")
        instead = "a tensor has no value until the program runs, so compute with tensor ops"
        raise self.refuse(use, instead)

    def tensor(self, value: SSAValue, stops: bool = True, kind: type[Tensor] = Tensor) -> Tensor:
        made = wrap(None, TensorList if isinstance(value.type, ArrayType) else kind)
        made._symbol = Symbol(value)
        made._stop_gradient = stops or not is_differentiable(value.type)
        return made

    def input(
        self, name: str, meta: TensorMeta, stops: bool, kind: type[Tensor] = Tensor
    ) -> Tensor:
        value = self.scopes[0].emitter.insert(pd_op.DataOp(name, type_of(meta))).value
        value.name_hint = as_hint(name)
        self.inputs.append(made := self.tensor(value, stops, kind))
        made.name = name
        self.trained_inputs.update([] if made._stop_gradient else [id(made)])
        return made

    def constant(self, array: Array) -> Tensor:
        return self.tensor(self.emitter.insert(pd_op.ConstantOp(array)).value)

    def parameter_of(self, tensor: Tensor) -> pir.ParameterOp:
        if id(tensor) not in self._parameters:
            name = RANDOM_STATE if tensor is generator.STATE else tensor.name
            while name in self.externals or any(name == each.name for each in self.inputs):
                name += "_"
            op = self.scopes[0].emitter.insert(pir.ParameterOp(name, type_of(tensor._meta)))
            op.value.name_hint = as_hint(name)
            if tensor is generator.STATE:
                op.attributes[TRANSIENT] = UnitAttr()
            self._parameters[id(tensor)], self.externals[name] = op, tensor
        return self._parameters[id(tensor)]

    def add_parameter(self, parameter: Tensor) -> Tensor:
        """Told of each parameter that is made while it records. Gives the one to use."""
        return parameter

    def state_of(self, tensor: Tensor) -> tuple[Any, bool]:
        if tensor._data is None:
            return tensor._symbol, tensor._stop_gradient
        changed = self._current.get(id(tensor))
        return changed or (Symbol(self.parameter_of(tensor).value), tensor._stop_gradient)

    def stops(self, tensor: Tensor) -> bool:
        return self.state_of(tensor)[1]

    def _set(self, tensor: Tensor, symbol: Symbol, stops: bool) -> None:
        if tensor._data is None:
            tensor._symbol, tensor._stop_gradient = symbol, stops
        else:
            self._current[id(tensor)] = symbol, stops

    def rebind(self, tensor: Tensor, value: SSAValue, stops: bool) -> None:
        """The tensor holds another value from here on."""
        before, scope = self.state_of(tensor), self.scopes[-1]
        if home_of(before[0].ssa) is not scope.emitter.block:
            scope.written.setdefault(id(tensor), (tensor, *before))
        self._set(tensor, Symbol(value), stops)

    def is_stale(self, tensor: Tensor) -> bool:
        return isinstance(self.state_of(tensor)[0], _Stale)

    def make_stale(self, tensor: Tensor) -> None:
        tensor._symbol = _Stale(tensor._symbol.ssa)

    def value_of(self, tensor: Tensor, *, is_use: bool = True) -> SSAValue:
        """To hand a value on, as the end of a branch does, is no use of it."""
        symbol, _ = self.state_of(tensor)
        if isinstance(symbol, _Stale):
            raise self.refuse(
                "using a tensor that changed in place through a view or another name",
                "assign in one step, as x[i, j] = value, or clone() first",
                symbol.line,
            )
        if is_use:
            self.checks.require(symbol.ssa)
        return self.visible(symbol.ssa)

    def visible(self, value: SSAValue) -> SSAValue:
        """The value as the current block may use it: isolated blocks on the way capture it."""
        home = home_of(value)
        for depth, scope in enumerate(self.scopes):
            if scope.emitter.block is home:
                for inner in self.scopes[depth + 1 :]:
                    if inner.captures is not None:
                        if value not in inner.captures:
                            inner.captures[value] = inner.capture(value)
                        value = inner.captures[value]
                return value
        raise self.refuse(
            "using a tensor outside the branch, loop, layer or program that made it",
            "assign it to a variable there, or return it",
        )

    def open_blocks(self) -> list[Block]:
        return [scope.emitter.block for scope in self.scopes]

    def stand_ins(self) -> dict[SSAValue, SSAValue]:
        """For each value that stands for an outer one in an open block, that one."""
        captures = (pair for scope in self.scopes for pair in (scope.captures or {}).items())
        return {inner: outer for outer, inner in captures}

    @contextmanager
    def scope(self, scope: Scope) -> Iterator[Scope]:
        """Record into another block. Outer tensors get their earlier values back afterwards."""
        self.scopes.append(scope)
        try:
            yield scope
        finally:
            self.scopes.pop()
            for tensor, symbol, stops in scope.written.values():
                self._set(tensor, symbol, stops)

    def block(self, block: Block | None = None) -> Scope:
        outer = self.scopes[-1]
        return Scope(outer.emitter.inside(block or Block()), marks_stops=outer.marks_stops)

    def call(self, op: OpDef, args: Sequence[object]) -> tuple[Any, ...]:
        return self.observer.unseen(self._call, op, args)

    def _call(self, op: OpDef, args: Sequence[object]) -> tuple[Any, ...]:
        emitter, is_elementwise = self.emitter, "elementwise" in op.spec.traits
        for declared, given in zip(op.spec.args, args):
            if not (declared.is_tensor or declared.may_be_operand) and nest.leaves(given, Tensor):
                what = f"{op.name} with a '{declared.name}' that is only known at run time"
                raise self.refuse(what, "give it a fixed one")
        try:
            for pair in zip(op.spec.inputs, args):
                check_input(*pair)
            built = emitter.call(op.name, [self._symbols(arg, not is_elementwise) for arg in args])
            metas = [[*map(meta_of, types)] for types in (built.operand_types, built.result_types)]
            check_kernel_exists(op, kernel_dtype(op, *metas))
        except OpError as error:
            raise OpError(f"{op.name}: {str(error).removeprefix(f'{op.name} ')}") from None
        inputs = flattened(args[: len(op.spec.inputs)])
        if is_elementwise and self.checks.doubts:
            operands = [self.state_of(tensor)[0].ssa for tensor in nest.leaves(args, Tensor)]
            self.checks.pass_through(operands, built.results[0])
        if not is_elementwise and len(self.scopes) == 1 and _is_lookup(inputs):
            self.lookups += built.results[:1]
        needs = op.has_gradient and not all(map(self.stops, inputs))
        self.scopes[-1].marks_stops |= state.grad_enabled
        if needs and not state.grad_enabled:
            self.stop_gradient_at(built)

        def result(symbol: Any, part: int | None = None) -> Any:
            if isinstance(symbol, list):
                return [result(item, index) for index, item in enumerate(symbol)]
            if symbol is None:
                return None
            made = self.tensor(symbol.ssa, not (needs and state.grad_enabled))
            if "view" in op.spec.traits:
                share_storage(made, inputs[0], is_view=op.has_gradient)
                others = nest.map_leaves(tuple(args[1:]), Tensor, self.as_it_is_now)
                self.views[symbol.ssa] = View(op.name, inputs[0], others, part)
            return made

        return tuple(result(emitter.wrap(value)) for value in built.results)

    def stop_gradient_at(self, op: Operation) -> None:
        if self.scopes[-1].marks_stops:
            set_stop_gradient(op, range(len(op.results)))
        else:
            self.differentiation.untracked.update(dict.fromkeys(op.results))

    def _symbols(self, arg: object, is_use: bool) -> Any:
        if isinstance(arg, list | tuple):
            return [self._symbols(item, is_use) for item in arg]
        return Symbol(self.value_of(arg, is_use=is_use)) if isinstance(arg, Tensor) else arg

    def as_it_is_now(self, tensor: Tensor) -> Tensor:
        """A tensor that keeps this value when the other changes in place."""
        symbol, stops = self.state_of(tensor)
        return self.tensor(symbol.ssa, stops, Number if tensor._is_number else Tensor)

    def shape(self, tensor: Tensor) -> list[Any]:
        if tensor._meta.dims is None:
            raise self.refuse("the shape of a tensor of unknown rank", "reshape it first")
        if DYNAMIC not in tensor._meta.shape:
            return list(tensor._meta.shape)
        with self.emitter.tracing():
            sizes = Symbol(self.value_of(tensor)).extents()
        return [
            as_number(self.tensor(s.ssa), spans.SIZE) if isinstance(s, Symbol) else s for s in sizes
        ]

    def may_be_same(self, tensor: Tensor, other: Tensor) -> None:
        """After a branch or a loop, one variable may be either of two tensors."""
        for a, b in ((tensor, other), (other, tensor)):
            weakref.finalize(a, self._maybe_same.pop, id(a), None).atexit = False
            self._maybe_same.setdefault(id(a), []).append(weakref.ref(b))

    def was_chosen(self, tensor: Tensor) -> bool:
        return id(tensor) in self._maybe_same

    def is_linked(self, tensor: Tensor, other: Tensor) -> bool:
        """Whether the two may be one, through any chain of branches and loops."""
        found, pending = {id(tensor)}, [tensor]
        while pending:
            for linked in (
                reference() for reference in self._maybe_same.get(id(pending.pop()), ())
            ):
                if linked is not None and id(linked) not in found:
                    found.add(id(linked))
                    pending.append(linked)
        return id(other) in found

    def write(self, target: Tensor, value: Tensor) -> None:
        linked = (reference() for reference in self._maybe_same.get(id(target), ()))
        for other in (*target._storage.others(target), *linked, *self.aliases.of(target)):
            if (
                other is None
                or other is value
                or (other._data is not None and target._data is not None)
            ):
                continue
            if other._data is not None or any(other is each for each in self.inputs):
                raise self.refuse(
                    "changing an input or a parameter in place through a view or another name",
                    "change the tensor itself, as x[i, j] = value, or clone() first",
                )
            self.make_stale(other)
        new, stops = self.value_of(value), self.stops(value)
        if new in self.views and self.views[new].base is target:
            del self.views[new]  # As by `reshape_`. A tensor is no view of itself.
        if not state.grad_enabled:
            stops = self.stops(target)
            if not stops and self.scopes[-1].marks_stops and not self.is_static_mode:
                new = self._with_history(new, self.value_of(target))
            elif not self.stops(value):
                new = self.emitter.call("share_data", [new]).results[0]
        self.rebind(target, new, stops)
        target._storage.version += target._data is None

    def _with_history(self, data: SSAValue, history: SSAValue) -> SSAValue:
        """A change under `no_grad` leaves the tensor's gradient going where it went before."""
        forward = Block(arg_types=[InletType.of(()), history.type, data.type])
        forward.add_op(pir.YieldOp([forward.args[2]]))
        backward = Block(arg_types=[OutletType.of(()), data.type])
        backward.add_ops([none := pir.NoneOp(), pir.YieldOp([backward.args[1], none.value])])
        layer = pir.PyLayerOp([history, data], [data.type], forward, backward)
        self.differentiation.histories[self.emitter.insert(layer).results[0]] = history
        return layer.results[0]

    def set_stop_gradient(self, tensor: Tensor, stops: bool) -> None:
        if tensor._data is not None:
            if not self.is_static_mode:
                raise self.refuse("setting a parameter's stop_gradient", "set it before the call")
            return
        value = self.value_of(tensor)
        is_stopped = stops or stops_gradient(value) or value in self.differentiation.untracked
        if is_stopped or home_of(tensor._symbol.ssa) is not self.emitter.block:
            self.rebind(tensor, self.emitter.call("share_data", [value]).results[0], stops)
        if not stops:
            self.training.keep_grad(tensor)

    def note_raise(self, condition: Tensor) -> None:
        self.raise_count += 1
        if self.raises is None:
            self.raises = self.tensor(self.scopes[0].emitter.number(False, dtypes.bool_))
        either = [self.value_of(self.raises), self.value_of(condition)]
        self.rebind(self.raises, self.emitter.call("logical_or", either).results[0], True)

    def random_key(self) -> Tensor:
        key = self.value_of(generator.STATE)
        self.rebind(generator.STATE, self.emitter.call("random_advance", [key]).results[0], True)
        return self.tensor(key)

    def recordable(self, function: object) -> Any:
        """The version of a function whose control flow is recorded. See `PythonRecorder`."""
        raise NotImplementedError

    def pylayer(self, layer: Any, args: Sequence[object], kwargs: dict[str, Any]) -> Any:
        raise NotImplementedError

    def convert(self, function: object) -> Any:
        return self.observer.unseen(self.recordable, function)

    def gradients(
        self,
        outputs: Sequence[Tensor],
        seeds: Sequence[Tensor | None],
        inputs: Sequence[Tensor],
        blocked: Sequence[Tensor],
        create_graph: bool,
        as_zeros: bool = False,
    ) -> list[Tensor | None]:
        arguments = outputs, seeds, inputs, blocked, create_graph, as_zeros
        return self.observer.unseen(self.differentiation.gradients, *arguments)

    @contextmanager
    def recomputed(self) -> Iterator[None]:
        """Marks the ops that are recorded in here, for a backward to compute them again."""
        block = self.scopes[-1].emitter.block
        last = block.last_op
        yield
        self.observer.unseen(self._mark_recomputed, block, last)

    def _mark_recomputed(self, block: Block, last: Operation | None) -> None:
        op, mark = block.last_op, IntegerAttr(next(self._segments), 64)
        while op is not None and op is not last:
            if op.operands:
                op.attributes[RECOMPUTED] = mark
            op = op.prev_op

    def opaque_backwards(self, outputs: Sequence[Tensor], inputs: Sequence[Tensor]) -> list[str]:
        sources, targets = ([*map(self.value_of, each)] for each in (inputs, outputs))
        return nonlinear_pylayers(self.emitter.block, sources, targets)

    def adopt(
        self, other: Recorder, mapping: dict[SSAValue, SSAValue], *, keeps_changes: bool
    ) -> None:
        """Take over the inputs and weights of the recording whose ops this one got copies of."""
        self.inputs, self.externals = list(other.inputs), dict(other.externals)
        self._parameters = {key: mapping[op.value].owner for key, op in other._parameters.items()}  # type: ignore[misc]
        if keeps_changes:
            self._current = {
                key: (Symbol(mapping[s.ssa]), stops) for key, (s, stops) in other._current.items()
            }

    def changed_externals(self) -> dict[str, Tensor]:
        return {
            name: tensor
            for name, tensor in self.externals.items()
            if self.state_of(tensor)[0].ssa is not self.parameter_of(tensor).value
        }


def _is_lookup(inputs: Sequence[Tensor]) -> bool:
    return len(inputs) > 1 and any(t.dtype.kind in "iu" and not t._is_number for t in inputs)

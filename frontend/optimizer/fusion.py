"""Runs the update of a parameter as one native kernel, which writes in place.

On numpy, clipping, decay and an optimizer's formula take a dozen passes over memory, each with a
temporary. Here their Python code runs against a tape, which notes the ops and computes nothing.
The tape is the key of the compiled code. As all is elementwise, the code takes flat arrays of any
length, and so parameters of all shapes share it. It gives the same bits as numpy.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from itertools import combinations
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from xdsl_pir.interpreter.options import Executable
from xdsl_pir.ops.attributes import coerce
from xdsl_pir.ops.buffers import is_owner
from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.errors import PirError
from xdsl_pir.ops.gradients import as_results
from xdsl_pir.ops.inference import infer
from xdsl_pir.ops.meta import DYNAMIC, Shape, TensorMeta
from xdsl_pir.ops.registry import OpDef, lookup
from xdsl_pir.ops.value import Value, apply

from ..core.journal import being_kept
from ..core.native_calls import FLOATS
from ..core.payback import Candidate, policy
from ..core.state import settings, state
from ..core.tensor import Tensor, wrap

_SECONDS_TO_START, _SECONDS_TO_COMPILE = 0.15, 0.05
_SECONDS_SAVED_PER_UPDATE, _SECONDS_SAVED_PER_ELEMENT = 6e-5, 8e-9

_Function = TypeVar("_Function", bound=Callable[..., Any])


def elementwise(update: _Function) -> _Function:
    """Marks an update that only applies ops, and treats all elements alike and apart."""
    vars(update)["is_elementwise"] = True
    return update


def is_elementwise(update: object) -> bool:
    return getattr(update, "is_elementwise", False)


def run_fused(
    update: Callable[[], None], optimizer: object, parameter: Tensor, given: Sequence[object]
) -> bool:
    """False, with nothing changed, if `update` is to run as it is.

    It may read and write tensors of the parameter's shape, and single numbers. `given` is all
    that it uses and that may differ from one step of this optimizer to the next."""
    if state.recorder or settings.profiler or settings.check_nan_inf or being_kept.journals:
        return False
    data = parameter._data
    loss = _SECONDS_SAVED_PER_UPDATE + data.size * _SECONDS_SAVED_PER_ELEMENT
    if data.size < 2 or data.dtype not in FLOATS or policy() == "numpy":
        return False
    if not _taping.is_open(loss):
        return False
    calls = _calls.get(optimizer) or _calls.setdefault(optimizer, {})
    call = calls.get(id(parameter))
    if call is None or (tensors := call.tensors_for(given)) is None:
        if (tape := _taped(update, data.shape)) is None or any(map(tape.has_written, given)):
            return False
        call = calls[id(parameter)] = _Call(tape, given)
        tensors = tape.inputs
    return (code := call.kernel.code_for(loss)) is not None and _run(code, tensors, call.written)


def _taped(update: Callable[[], None], shape: Shape) -> _Tape | None:
    state.recorder = tape = _Tape(shape)  # type: ignore[assignment]
    try:
        update()
    except (_UnfusableError, PirError, TypeError):
        return None  # If that is the user's mistake, the run on numpy reports it.
    finally:
        state.recorder = None
    return tape


class _Call:
    """What a tape found for one parameter. The next step needs no tape if it is given the like."""

    def __init__(self, tape: _Tape, given: Sequence[object]) -> None:
        program = tape.program()
        self.kernel, self.written = _kernel_for(program), [at for at, _ in program.writes]
        self._guard, self._types = _guard_of(given), _types_in(tape.inputs)
        places = [*map(id, given)]
        self._sources = [places.index(id(x)) if id(x) in places else x for x in tape.inputs]
        """For each input, its position among what is given, or else the lasting tensor."""

    def tensors_for(self, given: Sequence[Any]) -> list[Tensor] | None:
        if _guard_of(given) != self._guard:
            return None
        tensors = [given[each] if type(each) is int else each for each in self._sources]
        return tensors if _types_in(tensors) == self._types else None  # type: ignore[return-value]


def _guard_of(given: Sequence[object]) -> list[object]:
    """A tensor may be any other, but one that came twice must do so again."""
    places = [*map(id, given)]
    return [(Tensor, places.index(id(x))) if isinstance(x, Tensor) else x for x in given]


def _types_in(tensors: Sequence[Any]) -> list[object]:
    return [(tensor._data.shape, tensor._data.dtype) for tensor in tensors]


_calls = WeakKeyDictionary[object, dict[int, _Call]]()
"""By the optimizer, and by the identity of the parameter, which its call keeps alive."""


def _run(code: Executable, tensors: list[Tensor], written: list[int]) -> bool:
    """False, with nothing changed, if a kernel could not write these tensors in place."""
    arrays = [tensor._data for tensor in tensors]
    if not all(arrays[at].flags.carray for at in written) or _overlap(arrays):
        return False
    flat = [data if data.ndim < 2 else data.reshape(-1) for data in arrays]
    for at in written:  # First, for Ctrl-C may come as soon as the kernel returns.
        tensors[at]._storage.version += 1
    for at, result in zip(written, code(flat)):
        if result is not flat[at]:
            np.copyto(flat[at], result)
    return True


def _overlap(arrays: list[Array]) -> bool:
    if all(map(is_owner, arrays)):
        return len(set(map(id, arrays))) < len(arrays)
    return any(np.may_share_memory(*pair) for pair in combinations(arrays, 2))


class _Taping:
    """A tape costs time too, so none is taken until updates of any kind have earned a kernel."""

    def __init__(self) -> None:
        self._candidate: Candidate | None = Candidate(_SECONDS_TO_START)

    def is_open(self, loss: float) -> bool:
        if (candidate := self._candidate) is not None and candidate.is_due(loss):
            self._candidate = None
        return self._candidate is None


_taping = _Taping()


class _UnfusableError(Exception):
    pass


class _Entry(NamedTuple):
    """A value on the tape: its number, and its type. A flat tensor has the shape `(DYNAMIC,)`."""

    number: int
    type: TensorMeta


class _Taped(NamedTuple):
    """The `_symbol` of a tensor on the tape."""

    entry: _Entry
    meta: TensorMeta


class _Program(NamedTuple):
    steps: tuple[tuple[str | None, tuple[Any, ...]], ...]
    """In order, each op's name and args, or None and the entry of an input."""
    writes: tuple[tuple[int, _Entry], ...]
    """The position of each input that changes, and its new value."""


class _Tape:
    """Stands in for a recorder, as far as updates need one."""

    is_static_mode = False

    def __init__(self, shape: Shape) -> None:
        self._shape, self._count = shape, 0
        self._steps: list[tuple[str | None, tuple[Any, ...]]] = []
        self.inputs: list[Tensor] = []
        self._positions: dict[int, int] = {}
        self._current: dict[int, _Entry] = {}
        self._writes: dict[int, _Entry] = {}

    def _entry(self, tensor: Tensor) -> _Entry:
        if (data := tensor._data) is None:
            return tensor._symbol.entry
        if (entry := self._current.get(id(tensor))) is None:
            if data.shape != self._shape and data.shape not in ((), (1,)):
                raise _UnfusableError
            type_ = TensorMeta((DYNAMIC,) if data.size > 1 else data.shape, data.dtype)
            entry = self._current[id(tensor)] = _Entry(self._count, type_)
            self._count += 1
            self._positions[id(tensor)] = len(self.inputs)
            self.inputs.append(tensor)
            self._steps.append((None, (entry,)))
        return entry

    def call(self, op: OpDef, args: Sequence[object]) -> tuple[Any, ...]:
        taped = tuple([self._entry(arg) if isinstance(arg, Tensor) else arg for arg in args])
        self._steps.append((op.name, taped))
        results: list[Tensor | None] = []
        for type_ in _types_of(op.name, taped):
            results.append(made := type_ and wrap(None))
            if made is not None:
                meta = TensorMeta(self._shape, type_.dtype) if DYNAMIC in type_.shape else type_
                made._symbol = _Taped(_Entry(self._count, type_), meta)
            self._count += 1
        return tuple(results)

    def write(self, target: Tensor, value: Tensor) -> None:
        if target._data is None or self._entry(target).type != (new := self._entry(value)).type:
            raise _UnfusableError
        self._current[id(target)] = self._writes[self._positions[id(target)]] = new

    def beside(self, function: Callable[..., Any], *args: Any) -> Any:
        state.recorder = None
        try:
            return function(*args)
        finally:
            state.recorder = self  # type: ignore[assignment]

    def shape(self, tensor: Tensor) -> list[int]:
        return list(tensor._meta.shape)

    def data(self, tensor: Tensor, use: str) -> Array:
        raise _UnfusableError

    def constant(self, array: Array) -> Tensor:
        return wrap(array)

    def has_written(self, tensor: object) -> bool:
        return self._positions.get(id(tensor)) in self._writes

    def program(self) -> _Program:
        return _Program(tuple(self._steps), tuple(self._writes.items()))


def _coerced(op: OpDef, args: Sequence[Any], given: Callable[[_Entry], Any]) -> list[Any]:
    return [
        given(arg)
        if isinstance(arg, _Entry)
        else arg
        if declared.is_tensor
        else coerce(declared, arg)
        for declared, arg in zip(op.spec.args, args)
    ]


@lru_cache(maxsize=1024)
def _types_of(name: str, args: tuple[Hashable, ...]) -> Sequence[Any]:
    return infer(op := lookup(name), _coerced(op, args, lambda entry: entry.type))


class _Kernel:
    def __init__(self, program: _Program) -> None:
        self._program, self._code = program, None
        self._candidate: Candidate | None = Candidate(_SECONDS_TO_COMPILE)

    def code_for(self, loss: float) -> Executable | None:
        if (candidate := self._candidate) is not None and candidate.is_due(loss):
            from ..core.native_rules import compile_rule

            steps, writes = self._program
            types = [args[0].type for name, args in steps if name is None]
            self._code = compile_rule("an optimizer", self._rule, types, [at for at, _ in writes])
            self._candidate = None
        return self._code

    def _rule(self, inputs: list[Value]) -> list[Value]:
        values: list[Any] = []
        pending = iter(inputs)

        def value_of(entry: _Entry) -> Value:
            return values[entry.number]

        for name, args in self._program.steps:
            if name is None:
                values.append(next(pending))
            else:
                given = _coerced(op := lookup(name), args, value_of)
                values += as_results(op, apply(name, *given))
        return [value_of(entry) for _, entry in self._program.writes]


_kernel_for = lru_cache(maxsize=256)(_Kernel)

"""`to_static`: picks, or records, the program for each call."""

from __future__ import annotations

import functools
import inspect
import threading
import warnings
from collections.abc import Callable, Hashable, Sequence
from types import MethodType
from typing import Any, TypeVar, overload

import numpy as np

from xdsl_pir.formats.program import Program
from xdsl_pir.interpreter.backends import BACKENDS
from xdsl_pir.interpreter.placement import Placement
from xdsl_pir.ops.errors import OpError, PirError
from xdsl_pir.ops.meta import compatible

from ..core import nest
from ..core.state import modes, state
from ..core.tensor import Tensor, array_of, wrap
from ..framework.dtype import as_dtype
from ..nn.layer import Layer
from ..static.input_spec import InputSpec
from .conversion import NOT_TO_CONVERT, converted
from .origins import CaptureError, line_of
from .snapshot import PLAIN, traits_of
from .trace import RUN_EAGERLY, Argument, Trace

_Target = TypeVar("_Target")

_MOST_SIGNATURES = 64
_MOST_STATES = 8
"""Programs for one signature, which differ in the Python values that they depend on."""
_MANY_TRACES = 32

_enabled = True


class _Identity:
    """A key that is equal only for the same object, and keeps it alive."""

    def __init__(self, held: Any) -> None:
        self.held = held

    def __hash__(self) -> int:
        return id(self.held)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Identity) and other.held is self.held


def _signature(value: Any, spec: Any, tensors: list[Tensor], seen: dict[int, int]) -> Hashable:
    """What of an argument a program depends on. Its tensors are added to `tensors`."""
    if isinstance(value, Tensor | np.ndarray):
        if id(value) in seen:
            return seen[id(value)]
        seen[id(value)] = len(tensors)
        tensors.append(tensor := value if isinstance(value, Tensor) else wrap(value))
        data = tensor._data if tensor._data is not None else array_of(tensor, "a compiled call")
        if not isinstance(spec, InputSpec):
            return data.shape, data.dtype, tensor._stop_gradient
        if not compatible(tensor._meta, spec._meta):
            name = spec.name or f"input {len(tensors) - 1}"
            raise OpError(f"{name} is {tensor._meta}, but its InputSpec says {spec._meta}")
        return spec.shape, data.dtype, tensor._stop_gradient
    if isinstance(value, PLAIN):
        return type(value), repr(value)
    if isinstance(value, Layer) or (items := nest.children(value)) is None:
        return _Identity(value)
    specs = {} if spec is None else nest.children(spec) or {}
    parts = [(key, _signature(item, specs.get(key), tensors, seen)) for key, item in items.items()]
    return type(value), *parts


def _plain_signature(args: Sequence[Any]) -> Hashable | None:
    """The quick way, if the arguments are all distinct tensors."""
    try:
        return tuple(map(traits_of, args)) if len(set(map(id, args))) == len(args) else None
    except AttributeError:
        return None


def declared(value: Any, spec: Any, name: str, found: dict[int, Argument]) -> Any:
    """The argument with an `Argument` for each tensor, or for each `InputSpec`, in it."""
    if isinstance(value, Tensor | np.ndarray | InputSpec):
        if id(value) not in found or isinstance(value, InputSpec):
            typed = spec if isinstance(spec, InputSpec) else value
            meta = (wrap(typed) if isinstance(typed, np.ndarray) else typed)._meta
            name = (typed.name if isinstance(typed, InputSpec) else None) or name
            while any(name == other.name for other in found.values()):
                name += "_"
            argument = Argument(len(found), name, meta, getattr(value, "stop_gradient", True))
            found[-1 - len(found) if isinstance(value, InputSpec) else id(value)] = argument
            return argument
        return found[id(value)]
    if isinstance(value, Layer) or (items := nest.children(value)) is None:
        return value
    specs = nest.children(spec) or {}
    parts = {
        key: declared(item, specs.get(key), f"{name}_{key}", found) for key, item in items.items()
    }
    return nest.rebuilt(value, parts)


class StaticFunction:
    """A function that runs as a compiled program."""

    def __init__(
        self,
        function: Callable[..., Any],
        input_spec: Sequence[Any] | None,
        backend: str,
        full_graph: bool,
        shard: Sequence[str] = (),
    ) -> None:
        functools.update_wrapper(self, function, updated=())
        self.dygraph_function = function
        self.input_spec = input_spec and nest.map_leaves(
            list(input_spec), Tensor, InputSpec.from_tensor
        )
        self._backend, self._full_graph, self._shard = backend, full_graph, shard
        self._traces: dict[Hashable, list[Trace]] = {}
        self._eager: set[Hashable] = set()
        self._last: Trace | None = None
        self._recorded = 0
        self._has_warned = False
        self._lock = threading.RLock()

    def __get__(self, instance: Any, owner: type | None = None) -> Any:
        """Each object gets programs of its own."""
        if instance is None:
            return self
        own = getattr(instance, "__dict__", {}).setdefault("_static_methods", _Methods())
        if self not in own:
            method = MethodType(self.dygraph_function, instance)
            own[self] = StaticFunction(
                method, self.input_spec, self._backend, self._full_graph, self._shard
            )
        return own[self]

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy starts without programs."""
        return StaticFunction, (
            self.dygraph_function,
            self.input_spec,
            self._backend,
            self._full_graph,
            self._shard,
        )

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if state.recorder is not None:
            return converted(self.dygraph_function)(*args, **kwargs)
        if not _enabled:
            return self.dygraph_function(*args, **kwargs)
        if kwargs and self.input_spec:
            bound = inspect.signature(self.dygraph_function).bind(*args, **kwargs)
            args, kwargs = bound.args, bound.kwargs
        if kwargs or self.input_spec or (signature := _plain_signature(args)) is None:
            tensors, seen = list[Tensor](), dict[int, int]()
            signature = _signature((args, kwargs), (self.input_spec,), tensors, seen)
            arrays = [index for index, tensor in enumerate(tensors) if id(tensor) not in seen]
        else:
            tensors, arrays = list(args), ()
        key = signature, state.grad_enabled, state.autocast, as_dtype(None)
        with self._lock:
            trace = self._find(key) or (
                None if key in self._eager else self._record(key, args, kwargs)
            )
        if isinstance(trace, Trace):
            self._last = trace
            if (result := trace(tensors, arrays)) is not RUN_EAGERLY:
                return result
        result = self.dygraph_function(*args, **kwargs)
        if isinstance(trace, Exception):
            self._note_fallback(key, trace)
        return result

    def _find(self, key: Hashable) -> Trace | None:
        for trace in self._traces.get(key, ()):
            if trace.is_valid():
                return trace
        return None

    def arguments_for(self, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        try:
            parameters = inspect.signature(self.dygraph_function).parameters.values()
            names = [
                p.name for p in parameters if p.kind <= inspect.Parameter.POSITIONAL_OR_KEYWORD
            ]
        except ValueError:
            names = []
        found: dict[int, Argument] = {}
        specs = dict(enumerate(self.input_spec or ()))
        names += [f"x{index}" for index in range(len(names), len(args))]
        positional = [declared(arg, specs.get(i), names[i], found) for i, arg in enumerate(args)]
        return positional, {key: declared(value, None, key, found) for key, value in kwargs.items()}

    def _record(
        self, key: Hashable, args: Sequence[Any], kwargs: dict[str, Any]
    ) -> Trace | Exception:
        """Without `full_graph`, a failure is returned: eager mode will show whose fault it is."""
        try:
            arguments = self.arguments_for(args, kwargs)
            trace = Trace(self.dygraph_function, arguments, self._backend, shard=self._shard)
        except Exception as error:
            if self._full_graph:
                raise
            return error
        if len(self._traces) >= _MOST_SIGNATURES and key not in self._traces:
            del self._traces[next(iter(self._traces))]
        self._traces[key] = [trace, *self._traces.get(key, ())][:_MOST_STATES]
        self._recorded += 1
        if self._recorded == _MANY_TRACES:
            warnings.warn(
                f"{trace.name} was compiled {_MANY_TRACES} times. Give an input_spec for shapes "
                "that vary, and keep numbers that change between calls in tensors",
                stacklevel=3,
            )
        return trace

    def _note_fallback(self, key: Hashable, error: Exception) -> None:
        if len(self._eager) >= _MOST_SIGNATURES:
            self._eager.clear()
        self._eager.add(key)
        if not self._has_warned:
            self._has_warned = True
            line = None if isinstance(error, CaptureError) else line_of(error)
            cause = f"{line[0]}:{line[1]}: {type(error).__name__}: {error}" if line else str(error)
            name = getattr(self, "__qualname__", "the function")
            warnings.warn(f"{name} runs eagerly: {cause}", stacklevel=3)

    @property
    def last_arguments(self) -> Any:
        return self._last and self._last.arguments

    @property
    def program(self) -> Program:
        """The program of the last call, or else the one for `input_spec`."""
        if self._last is not None:
            return self._last.program()
        if not self.input_spec:
            raise PirError("there is no program yet: call the function, or give it an input_spec")
        with modes(grad_enabled=True):
            return Trace(self.dygraph_function, self.arguments_for(self.input_spec, {})).program()

    main_program = program

    def explain(self) -> Placement:
        """Which ops of the last compiled call, and of its backward, run where, and why."""
        if self._last is None:
            raise PirError("there is nothing to explain: no call of the function has run compiled")
        return Placement(op for each in self._last._compiled.executables for op in each.placement())


class _Methods(dict[StaticFunction, StaticFunction]):
    def __reduce__(self) -> tuple[Any, ...]:
        return _Methods, ()


@overload
def to_static(
    function: _Target,
    input_spec: Sequence[Any] | None = None,
    build_strategy: Any = None,
    backend: str | None = None,
    *,
    full_graph: bool | None = None,
    shard: Sequence[str] = (),
) -> _Target: ...
@overload
def to_static(
    *,
    input_spec: Sequence[Any] | None = None,
    build_strategy: Any = None,
    backend: str | None = None,
    full_graph: bool | None = None,
    shard: Sequence[str] = (),
) -> Callable[[_Target], _Target]: ...
def to_static(
    function: Any = None,
    input_spec: Sequence[Any] | None = None,
    build_strategy: Any = None,
    backend: str | None = None,
    *,
    full_graph: bool | None = None,
    shard: Sequence[str] = (),
) -> Any:
    """Compile a function, a method or a Layer's `forward`.

    What cannot be compiled runs eagerly, with one warning; with `full_graph=True` it is refused.
    `backend` is one of the interpreter's. Paddle's own back ends all stand for the native one.
    The xla back end splits the arguments named in `shard` among its devices, so then nothing may
    run eagerly.
    """
    chosen = "native" if backend in (None, "CINN", "PHI") else backend
    if chosen not in BACKENDS:
        raise OpError(f"there is no back end {backend!r}; there are: {', '.join(BACKENDS)}")

    def decorate(target: Any) -> Any:
        inner = target.forward if isinstance(target, Layer) else target
        spec = input_spec or getattr(inner, "input_spec", None)
        inner = inner.dygraph_function if isinstance(inner, StaticFunction) else inner
        if not callable(inner):
            raise TypeError(f"to_static takes a function or a Layer, not {type(target).__name__}")
        static = StaticFunction(inner, spec, chosen, bool(full_graph or shard), shard)
        if isinstance(target, Layer):
            target.forward = static
            return target
        return static

    return decorate if function is None else decorate(function)


def not_to_static(func: Any = None) -> Any:
    """The function's own control flow stays Python's: it is traced as it stands."""
    if func is None:
        return not_to_static
    setattr(getattr(func, "__func__", func), NOT_TO_CONVERT, True)
    return func


def enable_to_static(enable_to_static_bool: bool) -> None:
    """With False, every compiled function runs eagerly."""
    global _enabled
    _enabled = bool(enable_to_static_bool)

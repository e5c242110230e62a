"""`to_static`: picks, or records, the program for each call."""

from __future__ import annotations

import functools
import inspect
import threading
import warnings
from collections.abc import Callable, Hashable, Sequence
from types import MethodType
from typing import Any, TypeVar, overload

from xdsl.ir import SSAValue

from xdsl_pir.dialects.types import tensor_meta
from xdsl_pir.formats.program import Program
from xdsl_pir.interpreter.backends import BACKENDS
from xdsl_pir.interpreter.placement import Placement
from xdsl_pir.ops.errors import OpError, PirError
from xdsl_pir.passes.autodiff.checkpoints import check_count
from xdsl_pir.passes.entry import Entry

from .._lacking import RefusesUnknownNames
from ..core import nest
from ..core.recomputation import is_recomputed
from ..core.state import modes, state
from ..core.tensor import Tensor
from ..framework.dtype import as_dtype
from ..nn.layer import Layer
from ..static.input_spec import InputSpec
from . import sources
from .arguments import Argument, declared, plain_signature, signature_of
from .conversion import NOT_TO_CONVERT, rewritten_source
from .origins import CaptureError, depth_of_user, line_of
from .trace import BuildsWeightsError, RunEagerly, Trace

_Target = TypeVar("_Target")

_MOST_SIGNATURES = 64
_MOST_STATES = 8
"""Programs for one signature, which differ in the Python values that they depend on."""
_MANY_TRACES = 32

_NOT_RUN = object()

_enabled = True


class StaticFunction(RefusesUnknownNames):
    """A function that runs as a compiled program."""

    def __init__(
        self,
        function: Callable[..., Any],
        input_spec: Sequence[object] | None,
        backend: str,
        full_graph: bool,
        shard: Sequence[str] = (),
        checkpoints: int | None = None,
    ) -> None:
        functools.update_wrapper(self, function, updated=())
        self.dygraph_function = function
        self.input_spec = input_spec and nest.map_leaves(
            list(input_spec), Tensor, InputSpec.from_tensor
        )
        self._backend, self._full_graph, self._shard = backend, full_graph, shard
        self.checkpoints = checkpoints
        self._traces: dict[Hashable, list[Trace]] = {}
        self._eager: set[Hashable] = set()
        self._built: set[Hashable] = set()
        """The signatures whose last call made weights."""
        self._last: Trace | None = None
        self.last_arguments: Any = None
        self._recorded = 0
        self._topics: set[str] = set()
        self._lock = threading.RLock()
        sources.remember(function)

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        """Each object gets programs of its own."""
        if instance is None:
            return self
        attributes = getattr(instance, "__dict__", {})
        own = attributes.get("_static_methods")
        if own is None or own.instance is not instance:  # A shallow copy has its original's.
            own = attributes["_static_methods"] = _Methods(instance)
        if self not in own:
            own.setdefault(self, self._for(MethodType(self.dygraph_function, instance)))
        return own[self]

    def _for(self, function: Callable[..., Any]) -> StaticFunction:
        return StaticFunction(
            function,
            self.input_spec,
            self._backend,
            self._full_graph,
            self._shard,
            self.checkpoints,
        )

    def _in_copy(self, original: object, copy: object) -> StaticFunction:
        """What a shallow copy of a layer holds in this one's place."""
        method = self.dygraph_function
        if isinstance(method, MethodType) and method.__self__ is original:
            return self._for(MethodType(method.__func__, copy))
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy starts without programs."""
        return StaticFunction, (
            self.dygraph_function,
            self.input_spec,
            self._backend,
            self._full_graph,
            self._shard,
            self.checkpoints,
        )

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if state.recorder is not None:
            with modes(checkpoints=self.checkpoints or state.checkpoints):
                return state.recorder.convert(self.dygraph_function)(*args, **kwargs)
        if not _enabled:
            return self.dygraph_function(*args, **kwargs)
        if kwargs and self.input_spec:
            bound = inspect.signature(self.dygraph_function).bind(*args, **kwargs)
            args, kwargs = bound.args, bound.kwargs
        if kwargs or self.input_spec or (signature := plain_signature(args)) is None:
            tensors, seen = list[Tensor](), dict[int, int]()
            signature = (
                signature_of(args, self.input_spec, tensors, seen),
                signature_of(kwargs, None, tensors, seen) if kwargs else None,
            )
            arrays = [index for index, tensor in enumerate(tensors) if id(tensor) not in seen]
        else:
            tensors, arrays = list(args), ()
        key = signature, state.grad_enabled, state.autocast, as_dtype(None)
        if state.saved_hooks is not None and not is_recomputed():
            self._warn("does not apply saved_tensors_hooks to what it saves")
        # Threads run a program side by side, unless it reads what another one would write.
        with self._lock:
            for trace in self._traces.get(key, ()):
                if trace.is_valid(tensors):
                    self._last, self.last_arguments = trace, trace.arguments
                    result = trace(tensors, arrays) if trace.changes_state else _NOT_RUN
                    break
            else:
                trace, result = None, self._first_call(key, args, kwargs, tensors, arrays)
        if result is _NOT_RUN and trace is not None:
            result = trace(tensors, arrays)
        if type(result) is not RunEagerly:
            return result
        # Only now is it clear that the fault is ours: the code itself may raise.
        returned = self.dygraph_function(*args, **kwargs)
        if result.is_for_good:
            if len(self._eager) >= _MOST_SIGNATURES:
                self._eager.clear()
            self._eager.add(key)
            self._warn(f"runs eagerly: {result.cause}")
        elif result.cause is not None:
            self._warn(f"runs eagerly for some inputs: {result.cause} cannot be compiled")
        return returned

    def arguments_for(self, args: Sequence[object], kwargs: dict[str, Any]) -> Any:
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

    def _first_call(
        self,
        key: Hashable,
        args: Sequence[object],
        kwargs: dict[str, Any],
        tensors: list[Tensor],
        arrays: Sequence[int],
    ) -> Any:
        if key in self._eager:
            return RunEagerly()
        try:
            arguments = self.arguments_for(args, kwargs)
            with modes(checkpoints=self.checkpoints):
                trace = Trace(
                    self.dygraph_function,
                    arguments,
                    self._backend,
                    shard=self._shard,
                    tensors=tensors,
                )
        except Exception as error:
            if isinstance(error, BuildsWeightsError) and key not in self._built:
                self._built.add(key)
                self._last, self.last_arguments = None, self.arguments_for(args, kwargs)
                return RunEagerly()
            if self._full_graph:
                raise
            line = None if isinstance(error, CaptureError) else line_of(error)
            cause = f"{line[0]}:{line[1]}: {type(error).__name__}: {error}" if line else str(error)
            return RunEagerly(cause, is_for_good=True)
        self._built.discard(key)
        self._last, self.last_arguments = trace, arguments
        result = trace.first_call(tensors, arrays)
        self._keep(key, trace)
        for message in trace.warnings:
            self._warn(f"differs from eager mode: {message}", topic=message)
        return result

    def _keep(self, key: Hashable, trace: Trace) -> None:
        if len(self._traces) >= _MOST_SIGNATURES and key not in self._traces:
            del self._traces[next(iter(self._traces))]
        if not trace.snapshot.is_disturbed:
            self._traces[key] = [trace, *self._traces.get(key, ())][:_MOST_STATES]
        self._recorded += 1
        if self._recorded == _MANY_TRACES:
            advice = (
                "Give an input_spec for shapes that vary, and keep numbers that change between "
                "calls in tensors"
            )
            self._warn(f"was compiled {_MANY_TRACES} times. {advice}", topic="many")

    def _warn(self, message: str, topic: str | None = None) -> None:
        """Once for each topic. All causes of an eager run are one topic."""
        if (topic := topic or message.split(":")[0]) not in self._topics:
            self._topics.add(topic)
            name = getattr(self, "__qualname__", "the function")
            warnings.warn(f"{name} {message}", stacklevel=depth_of_user())

    @property
    def program(self) -> Program:
        """The program of the last call, or else the one for `input_spec`."""
        if self._last is not None:
            return self._last.program()
        if not (self.input_spec or self.last_arguments):
            raise PirError("there is no program yet: call the function, or give it an input_spec")
        arguments = self.last_arguments or self.arguments_for(self.input_spec or (), {})
        with modes(grad_enabled=True, checkpoints=self.checkpoints):
            return Trace(self.dygraph_function, arguments).program()

    main_program = program

    @property
    def inputs(self) -> list[InputSpec]:
        """The types and names of the inputs of `program`."""
        return _specs(Entry(self.program.module.body.block).inputs())

    @property
    def outputs(self) -> list[InputSpec]:
        """The types and names of its outputs, for the `output_spec` of `jit.save`."""
        return _specs(Entry(self.program.module.body.block).outputs())

    @property
    def code(self) -> str:
        """The function's source, as it was rewritten to record its control flow."""
        return rewritten_source(self.dygraph_function)

    def rollback(self) -> Callable[..., Any]:
        """Gives the function itself. If it is a method, its object runs it eagerly from now on."""
        function = self.dygraph_function
        if isinstance(function, MethodType):
            setattr(function.__self__, function.__name__, function)
        return function

    def explain(self) -> Placement:
        """Which ops of the last compiled call, and of its backward, run where, and why."""
        if self._last is None:
            raise PirError("there is nothing to explain: no call of the function has run compiled")
        return Placement(op for each in self._last.compiled.executables for op in each.placement())


def _specs(ports: dict[str, SSAValue]) -> list[InputSpec]:
    metas = ((name, tensor_meta(value.type)) for name, value in ports.items())
    return [InputSpec(meta.shape, meta.dtype, name) for name, meta in metas]


class _Methods(dict[StaticFunction, StaticFunction]):
    """An object's compiled methods. A deep copy starts without them."""

    def __init__(self, instance: object = None) -> None:
        self.instance = instance

    def __reduce__(self) -> tuple[Any, ...]:
        return _Methods, ()


@overload
def to_static(
    function: _Target,
    input_spec: Sequence[object] | None = None,
    build_strategy: object = None,
    backend: str | None = None,
    *,
    full_graph: bool | None = None,
    shard: Sequence[str] = (),
    checkpoints: int | None = None,
) -> _Target: ...
@overload
def to_static(
    *,
    input_spec: Sequence[object] | None = None,
    build_strategy: object = None,
    backend: str | None = None,
    full_graph: bool | None = None,
    shard: Sequence[str] = (),
    checkpoints: int | None = None,
) -> Callable[[_Target], _Target]: ...
def to_static(
    function: object = None,
    input_spec: Sequence[object] | None = None,
    build_strategy: object = None,
    backend: str | None = "CINN",
    *,
    full_graph: bool | None = None,
    shard: Sequence[str] = (),
    checkpoints: int | None = None,
) -> Any:
    """Compile a function, a method or a Layer's `forward`.

    What cannot be compiled runs eagerly, with one warning; with `full_graph=True` it is refused.
    `backend` is one of the interpreter's. Paddle's own back ends all stand for the native one.
    The xla back end splits the arguments named in `shard` among its devices, so then nothing may
    run eagerly. With `checkpoints`, the backward of each loop over a tensor keeps so many states,
    and computes the others again.
    """
    if checkpoints is not None:
        check_count(checkpoints)
    chosen = "native" if backend in (None, "CINN", "PHI") else backend
    if chosen not in BACKENDS:
        raise OpError(f"there is no back end {backend!r}; there are: {', '.join(BACKENDS)}")

    def decorate(target: object) -> Any:
        inner = target.forward if isinstance(target, Layer) else target
        spec = input_spec or getattr(inner, "input_spec", None)
        inner = inner.dygraph_function if isinstance(inner, StaticFunction) else inner
        if not callable(inner):
            raise TypeError(f"to_static takes a function or a Layer, not {type(target).__name__}")
        static = StaticFunction(inner, spec, chosen, bool(full_graph or shard), shard, checkpoints)
        if isinstance(target, Layer):
            target.forward = static
            return target
        return static

    return decorate if function is None else decorate(function)


def not_to_static(func: object = None) -> Any:
    """The function's own control flow stays Python's: it is traced as it stands."""
    if func is None:
        return not_to_static
    setattr(getattr(func, "__func__", func), NOT_TO_CONVERT, True)
    return func


def enable_to_static(enable_to_static_bool: bool) -> None:
    """With False, every compiled function runs eagerly."""
    global _enabled
    _enabled = bool(enable_to_static_bool)

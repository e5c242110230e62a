"""Sees each function that runs while a program is recorded, through Python's profiling hook."""

from __future__ import annotations

import builtins
import io
import logging
import operator
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from types import FrameType, GeneratorType, ModuleType
from typing import Any, NamedTuple, NoReturn, Protocol

import numpy as np

from xdsl_pir.dialects.collector import collector_paused

from ...core import generator
from ...core.state import Recorder, state
from ...core.tensor import Tensor, wrap
from ...nn.layer import Layer
from ...nn.parameter import Parameter
from ..origins import Origin, origin_of, user_line
from . import natives, opaque
from .mentions import Mentions, mentions_of
from .places import Place
from .snapshot import Snapshot

_IMPORTING = ("importlib", "importlib._bootstrap", "_frozen_importlib")
_REPORTING = ("logging", "warnings", "_py_warnings", "traceback", "linecache", "typing")
"""What these read and write, and all that they call, has no bearing on a result."""
_HANDING_OVER = ("queue", "concurrent", "multiprocessing", "asyncio", "subprocess")
"""These give values to other threads and processes, which no undo could call back."""
_STATELESS_FRONTEND = ("core", "tensor", "_C_ops", "framework", "jit", "static")
"""Our modules that read no attributes of layers, schedules and the like."""
_ON_USERS_BEHALF = ("jit.runtime", "jit.stand_ins", "jit.stores")
_EMITTING = logging.Logger.handle.__code__
_MAKING_TENSORS = (wrap.__code__, Parameter.__init__.__code__)
_OUTSIDE = "do that outside the compiled function, and pass the result in"


class Listener(Protocol):
    def refuse(self, what: str, instead: str) -> Exception: ...
    def warn(self, message: str) -> None: ...


class Draw(NamedTuple):
    """A random op that ran at once, beside the program: that of a new parameter, say."""

    key: int
    line: tuple[str, int] | None


class _Abort(BaseException):
    """Stops the code before a refused step. A hook that raises is removed, so no `except
    Exception` may carry on unseen."""


class Observer:
    """If not `is_strict`, the code is meant to run once, as for a saved program."""

    def __init__(self, listener: Listener, *, is_strict: bool) -> None:
        self.listener, self.is_strict = listener, is_strict
        self.snapshots: list[Snapshot] = []
        """That of the whole function comes first, then one for each open branch or loop."""
        self.catches = False
        """Whether any of the user's code has an `except` or a `with`."""
        self.draws: list[Draw] = []
        self.new_tensors: dict[int, Tensor] = {}
        """The real tensors that the code made, such as a new layer's weights."""
        self._hook = self._on_event
        self._asked: dict[tuple[int, ...], Any] = {}
        self._is_on = False
        self._skipped: FrameType | None = None
        self._recorder_outside_import: Recorder | None = None

    @contextmanager
    def watching(self, snapshot: Snapshot) -> Iterator[None]:
        # A collection runs callbacks and finalizers, which would pass for the watched code.
        with collector_paused():
            yield from self._watch(snapshot)

    def _watch(self, snapshot: Snapshot) -> Iterator[None]:
        was_on, other_hook = self._is_on, sys.getprofile()
        if self.snapshots:
            snapshot.writes.shared = self.snapshots[0]
        self.snapshots.append(snapshot)
        try:
            self._is_on = True
            self._refuse_unwatchable()
            sys.setprofile(self._hook)
            yield
            if sys.getprofile() is not self._hook:
                raise self.listener.refuse("a change of Python's profiler", "start it outside")
        except _Abort as abort:
            raise abort.args[0].with_traceback(abort.__traceback__) from None
        finally:
            sys.setprofile(None)
            self.snapshots.pop()
            self._is_on, self._skipped = was_on, None
            if was_on or other_hook is not None:
                _install(self._hook if was_on else other_hook)

    def unseen(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        """Call without watching: our own work, which the hook would only slow down."""
        if not self._is_on or sys.getprofile() is not self._hook:
            return function(*args, **kwargs)
        sys.setprofile(None)
        self._is_on = False
        try:
            return function(*args, **kwargs)
        finally:
            self._is_on = True
            sys.setprofile(self._hook)

    def each(self, method: Callable[..., None], *args: Any, **kwargs: Any) -> None:
        """Call a method of `Snapshot` on each one that is open."""
        for snapshot in self.snapshots:
            self.unseen(method, snapshot, *args, **kwargs)
        try:
            self._refuse_unwatchable()
        except _Abort as abort:
            raise abort.args[0] from None

    def is_outer(self, value: object) -> bool:
        """Whether it was there before the function, or the innermost branch or loop, began."""
        return any(id(value) in snapshot.objects for snapshot in self.snapshots)

    def note_assignment(self, place: Place) -> None:
        """We are about to assign for the user's code: the result of its branch or loop."""
        for snapshot in self.snapshots:
            snapshot.writes.note_place(place)

    def guard(
        self,
        ask: Callable[[], Any],
        what: str,
        same: Callable[[object, object], bool] = operator.eq,
    ) -> None:
        """The program is valid only while `ask` gives the same answer."""
        parts = (ask.func, *ask.args, *ask.keywords.items()) if isinstance(ask, partial) else (ask,)
        if self.snapshots and (key := tuple(map(id, parts))) not in self._asked:
            self._asked[key] = parts
            self.snapshots[0].opaque.append(self.unseen(opaque.watch_answer, ask, what, same))

    def _abort(self, what: str, instead: str) -> NoReturn:
        raise _Abort(self.listener.refuse(what, instead))

    def _on_event(self, frame: FrameType, event: str, argument: Any) -> None:
        if self._skipped is not None:
            if frame is self._skipped and event == "return":
                self._stop_skipping(argument)
            elif frame.f_code is _EMITTING:
                self.warn_of_message("logging")
        elif event == "call":
            self._enter(frame)
        elif event == "c_call":
            if self._acts_for_user(frame) and (refused := self.check_native(argument)):
                self._abort(*refused)
        elif event == "return" and frame.f_code in _MAKING_TENSORS:
            made = _first_argument(frame) if argument is None else argument
            if getattr(made, "_data", None) is not None:
                self.new_tensors[id(made)] = made

    # Python functions.

    def _enter(self, frame: FrameType) -> None:
        origin, module = origin_of(frame.f_globals), str(frame.f_globals.get("__name__"))
        if origin is Origin.COMPILER:
            self._skipped = frame
        elif frame.f_code is generator.next_key.__code__:
            if state.recorder is None:
                self.draws.append(Draw(generator.STATE._data.item(), user_line()))
        elif origin is Origin.FRONTEND:
            part = module.split(".")[1:2] or ["core"]
            if part[0] not in _STATELESS_FRONTEND or module.endswith("jit.translated"):
                self._take_in(frame, origin)
        elif origin is Origin.USER:
            self._take_in(frame, origin)
        elif module in _IMPORTING:
            # A module's own tensors outlive the recording.
            self._skipped, self._recorder_outside_import = frame, state.recorder
            state.recorder = None
        elif module.partition(".")[0] in _REPORTING:
            self._skipped = frame
        elif self._acts_for_user(frame) or self.is_outer(_first_argument(frame)):
            starts_thread = module == "threading" and frame.f_code.co_name == "start"
            if self.is_strict and (starts_thread or module.partition(".")[0] in _HANDING_OVER):
                self._abort(f"{module}.{frame.f_code.co_qualname}()", _OUTSIDE)
            self._take_in(frame, origin)

    def _stop_skipping(self, returned: Any) -> None:
        self._skipped = None
        if self._recorder_outside_import is not None:
            state.recorder, self._recorder_outside_import = self._recorder_outside_import, None
            for snapshot in self.snapshots if isinstance(returned, ModuleType) else ():
                snapshot.add([returned])
                snapshot.add_variables(sys.modules, {returned.__name__} & sys.modules.keys())
            self._refuse_unwatchable()

    @staticmethod
    def _acts_for_user(frame: FrameType | None) -> bool:
        """Whether it is the user's, or a library's that was called for the user and not for us."""
        if frame is not None and origin_of(frame.f_globals) is Origin.FRONTEND:
            return False
        while frame is not None and origin_of(frame.f_globals) is Origin.LIBRARY:
            frame = frame.f_back
        if frame is None or (origin := origin_of(frame.f_globals)) is Origin.USER:
            return True
        return origin is Origin.FRONTEND and frame.f_globals["__name__"].endswith(_ON_USERS_BEHALF)

    def _take_in(self, frame: FrameType, origin: Origin) -> None:
        code, namespace = frame.f_code, frame.f_globals
        mentions = mentions_of(code)
        for snapshot in self.snapshots:
            if (key := (id(code), id(namespace))) not in snapshot.seen:
                snapshot.seen[key] = code, namespace
                _take_in_names(snapshot, frame, mentions, origin)
        for snapshot in (
            self.snapshots if mentions.redirects_names and origin is Origin.USER else ()
        ):
            snapshot.add_attributes(_first_argument(frame))
        self.catches |= mentions.catches and origin is Origin.USER
        if not mentions.is_converted or mentions.writes_any_name:
            self._take_in_arguments(frame, mentions, origin)
        self._refuse_unwatchable()

    def _take_in_arguments(self, frame: FrameType, mentions: Mentions, origin: Origin) -> None:
        """Code that was not converted does not say which object it means, so all of them count."""
        if origin is Origin.FRONTEND:
            return self._take_in_our_object(frame, mentions)
        values = _arguments(frame)
        for snapshot in self.snapshots:
            snapshot.has_unconverted_code |= mentions.calls and not mentions.is_converted
            for value in values:
                if mentions.writes_any_name or (
                    mentions.reads_any_name and origin is not Origin.USER
                ):
                    snapshot.add_attributes(value)
                elif origin is Origin.LIBRARY:
                    snapshot.hand_to_library(value)
            if mentions.changes_any_item:
                held = [frame.f_globals.get(name) for name in mentions.variables]
                snapshot.writes.note_suspects([*values, *held])
        if mentions.asks_for_bools and any(map(_is_recorded_bool, values)):
            self._abort("`is` on a bool that depends on a tensor, in this function", "use `==`")
        # Before 3.13, Python writes `f_locals` back after a hook. It must not undo other threads.
        _ = frame.f_locals

    def _take_in_our_object(self, frame: FrameType, mentions: Mentions) -> None:
        """For a method of one of our layers, optimizers or schedules."""
        # `Layer` itself computes only the names of its tables, which always count.
        reads_any = mentions.reads_any_name and frame.f_globals["__name__"] != Layer.__module__
        if not (reads_any or mentions.changes_any_item):
            return
        owner = frame.f_locals.get("self")
        for snapshot in self.snapshots:
            if reads_any:
                snapshot.add_attributes(owner)
            for name, held in getattr(owner, "__dict__", {}).items():
                if mentions.changes_any_item and name.startswith("_") and isinstance(held, dict):
                    snapshot.writes.note_owner(held)

    def _refuse_unwatchable(self) -> None:
        for snapshot in self.snapshots:
            while snapshot.unwatchable:
                value = snapshot.unwatchable.pop()
                is_iterator = hasattr(type(value), "__next__")
                if is_iterator and (self.is_strict or snapshot.is_of_function):
                    where = (
                        "an outer iterator"
                        if snapshot.is_of_function
                        else "an iterator from outside a branch or loop on a tensor"
                    )
                    self._abort(f"{where} ({_describe(value)})", "pass its item as an argument")
                if self.is_strict:
                    self._abort(f"reading {_describe(value)}, whose state is hidden,", _OUTSIDE)

    # C functions.

    def check_native(self, function: Any) -> tuple[str, str] | None:
        """Note what a call of a C function may change. Gives the refusal, if there is one."""
        name, receiver = getattr(function, "__name__", ""), natives.receiver_of(function)
        is_outer = self.is_outer(receiver)
        if isinstance(receiver, opaque.GENERATORS):
            if is_outer or any(receiver is each for each in opaque.global_generators()):
                return opaque.drawing_from(receiver), "use paddle.rand or randn"
        elif isinstance(receiver, dict | list | set | deque | np.ndarray | ContextVar):
            for snapshot in self.snapshots if name not in natives.READERS else ():
                snapshot.writes.note_owner(receiver, user_line)
        if not self.is_strict:
            return None
        if function is builtins.print or (name in ("write", "flush") and is_console(receiver)):
            return self.warn_of_message("print()")
        if natives.is_ambient(function):
            return self.guard(function, f"{name}()")
        has_hidden_state = is_outer and natives.hidden_base(receiver) is not None
        is_buffer = isinstance(receiver, bytearray | memoryview) or hasattr(receiver, "typecode")
        if has_hidden_state and (is_buffer or name in natives.READERS):
            has_hidden_state = False
            for snapshot in self.snapshots:
                snapshot.writes.note_owner(receiver, user_line)
        if has_hidden_state or not natives.is_stateless(function):
            if name == "urandom":
                return (
                    "drawing random numbers from the system",
                    "seed the generator, or use paddle.rand",
                )
            return f"{getattr(function, '__qualname__', _describe(function))}()", _OUTSIDE
        return None

    def warn_of_message(self, what: str) -> None:
        if self.is_strict:
            self.listener.warn(f"this {what} happens only while the function is compiled")


def is_console(stream: object) -> bool:
    consoles = (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__)
    return stream is not None and any(stream is each for each in consoles)


def _install(hook: Any) -> None:
    """Before 3.12 cProfile's hook is an object that only it can put back."""
    if callable(hook):
        sys.setprofile(hook)
    else:
        hook.enable()


def _describe(value: object) -> str:
    if isinstance(value, GeneratorType):
        return f"the generator {value.__name__}"
    if isinstance(value, io.IOBase):
        return "a file"
    name = f"{type(value).__module__}.{type(value).__qualname__}"
    return f"an object of type {name.removeprefix('builtins.')}"


def _is_recorded_bool(value: Any) -> bool:
    return issubclass(type(value), Tensor) and value._is_number and value.dtype == bool


def _first_argument(frame: FrameType) -> Any:
    code = frame.f_code
    return frame.f_locals.get(code.co_varnames[0]) if code.co_argcount else None


def _arguments(frame: FrameType) -> list[Any]:
    """With the free variables, and the items of `*args` and `**kwargs`."""
    values = list(frame.f_locals.values()) if frame.f_locals is not frame.f_globals else []
    for value in values[:] if frame.f_code.co_flags & 0x0C else ():  # CO_VARARGS | CO_VARKEYWORDS
        values += value if type(value) is tuple else value.values() if type(value) is dict else ()
    return values


def _take_in_names(
    snapshot: Snapshot, frame: FrameType, mentions: Mentions, origin: Origin
) -> None:
    code, namespace = frame.f_code, frame.f_globals
    snapshot.writes.note_names(mentions.stored)
    snapshot.add_names(mentions.attributes, by_user=origin is Origin.USER)
    if origin is Origin.LIBRARY:
        # A library's private globals are its caches and constants.
        snapshot.add(namespace.get(name) for name in mentions.variables if name[0] != "_")
    if origin is not Origin.USER:
        return
    snapshot.add_closures(code)
    snapshot.add_variables(namespace, mentions.variables)
    added = [name for name in mentions.variables if _is_added_builtin(frame, name)]
    snapshot.add_variables(frame.f_builtins, added)
    snapshot.add_names(
        {part for name in mentions.imports for part in name.split(".")}, by_user=True
    )
    snapshot.add_variables(sys.modules, _modules_named(namespace, mentions))
    if "globals" in mentions.variables and not mentions.is_converted:
        snapshot.add_variables(namespace, None)
    if mentions.reads_any_name:
        snapshot.add_every_attribute()
    if "AttributeError" in mentions.variables:
        snapshot.guard_all_keys()


def _is_added_builtin(frame: FrameType, name: str) -> bool:
    found = frame.f_builtins.get(name, len)
    is_original = getattr(found, "__module__", None) == "builtins" and callable(found)
    return name not in frame.f_globals and not is_original


def _modules_named(namespace: dict[str, Any], mentions: Mentions) -> Iterable[str]:
    """Those that the code may import, or take from `sys.modules`."""
    names = set(mentions.imports)
    if "modules" in mentions.attributes:
        names |= {*mentions.attributes, str(namespace.get("__name__"))}
    package = namespace.get("__package__") or "" if mentions.imports else ""
    while package:  # An import may be relative to any package above.
        names |= {f"{package}.{name}".rstrip(".") for name in mentions.imports}
        package = package.rpartition(".")[0]
    return [n for name in names for n in (name, name.partition(".")[0]) if n in sys.modules]

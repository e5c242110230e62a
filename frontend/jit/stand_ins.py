"""What rewritten code calls in place of builtins and library functions.

Some must understand a number or a length that is only known at run time. Others tell the observer
what it cannot see: a computed name, or the arguments of a C function.
"""

from __future__ import annotations

import abc
import builtins
import datetime
import functools
import inspect
import logging
import math
import operator
import os
import pickle
import sys
import time
import uuid
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np

from ..core import nest
from ..core.state import modes, refuse_if_recording, state
from ..core.tensor import Tensor
from ..tensor.logic import is_tensor
from . import runtime, spans
from .arguments import ArrayValue, Input
from .checks import Lack
from .lists import TensorList
from .messages import is_message
from .numbers import (
    Number,
    as_kind,
    as_number,
    check_finite,
    kinds_of,
    span_of,
    to_integer,
)
from .origins import Origin, origin_of_class
from .recorder import Recorder
from .schedules import is_schedule_step
from .stores import changing
from .watching import natives
from .watching.mentions import names_in
from .watching.places import PLAIN
from .watching.snapshot import Snapshot

_DIFFER_EACH_CALL = (
    *(time.time, time.perf_counter, time.monotonic, time.process_time, datetime.datetime.now),
    *(time.time_ns, time.perf_counter_ns, time.monotonic_ns, datetime.date.today),
    *(os.urandom, uuid.uuid1, uuid.uuid4, builtins.input),
)
"""Not even a saved program, for which the code is meant to run once, may hold their results."""
_CHANGE_ARGUMENTS = ("heapq", "bisect", "operator", "numpy", "struct")
_ASK_A_LOGGER = (logging.Logger.isEnabledFor, logging.Logger.getEffectiveLevel)


def _recorder() -> Recorder:
    assert isinstance(state.recorder, Recorder)
    return state.recorder


# Numbers.


def _power(base: Any, exponent: Any) -> Any:
    is_dynamic = runtime.holds_numbers(base, exponent)
    return (1.0 * base) ** exponent if is_dynamic else math.pow(base, exponent)


def _product(values: Any, *args: Any, **kwargs: Any) -> Any:
    is_dynamic = runtime.holds_numbers(values) and not (args or kwargs)
    return math.prod(values) if is_dynamic else np.prod(values, *args, **kwargs)


def _cast(kind: type) -> Callable[..., Any]:
    def cast(*args: Any, **kwargs: Any) -> Any:
        if kind is bool and args:
            return runtime.truth(*args)
        if len(args) != 1 or not isinstance(number := args[0], Number):
            return kind(*args, **kwargs)
        return (
            to_integer(number) if kind is int else as_number(as_kind(number, kind), span_of(number))
        )

    return cast


def _rising(function: Callable[[float], float]) -> Callable[..., Any]:
    """A monotonic function of `math`, which `Tensor` has under the same name."""

    def apply(*args: Any) -> Any:
        if len(args) != 1 or not isinstance(args[0], Number):
            return function(*args)
        result = getattr(as_kind(args[0], float), function.__name__)()
        try:
            span = spans.Span(*map(function, span_of(args[0])))
        except (ValueError, OverflowError):
            check_finite(result, f"math.{function.__name__}")
            span = spans.ANY
        return as_number(result, span)

    return apply


# Types and identities.


def _types_of(value: Any) -> frozenset[type]:
    """Each type that eager code may hold in the value's place."""
    if not issubclass(kind := type(value), Tensor) or value._data is not None:
        return frozenset({kind})
    if isinstance(value, Number | TensorList):
        return kinds_of(value) if isinstance(value, Number) else frozenset({list})
    if isinstance(value, Input):
        return frozenset({value._ask(type, type)})
    _recorder().checks.require(value._symbol.ssa, Lack.SCALAR)
    return frozenset({Tensor})


def _the_one(answers: set[Any] | frozenset[Any]) -> Any:
    if len(answers) > 1:
        what = "asking for the type of a number that has another one on each path"
        raise _recorder().refuse(what, "give it one type, as in total = 0.0")
    return next(iter(answers))


def _guard_registrations(kind: type, bases: object) -> None:
    """An abstract class's `register` changes `isinstance`, and none of Python's objects."""
    for base in nest.leaves(getattr(bases, "__args__", bases), abc.ABCMeta):
        is_users = Origin.USER in map(origin_of_class, (kind, base))
        if is_users and not getattr(base, "_is_protocol", False):
            _recorder().observer.guard(functools.partial(issubclass, kind, base), "a base class")


def _isinstance(value: Any, kinds: Any) -> bool:
    if not issubclass(type(value), Tensor) or value._data is not None:
        _guard_registrations(type(value), kinds)
        return isinstance(value, kinds)
    answer = _the_one({issubclass(kind, kinds) for kind in _types_of(value)})
    if isinstance(value, ArrayValue) and answer != issubclass(np.ndarray, kinds):
        value._warn("its type")
    return answer


def _type(*args: Any, **kwargs: Any) -> Any:
    if len(args) == 1:
        if issubclass(type(args[0]), ArrayValue):
            args[0]._warn("its type")
        return _the_one(_types_of(args[0]))
    if len(args) == 3:  # `type` takes a new class's module from its caller.
        args = *args[:2], {"__module__": sys._getframe(1).f_globals.get("__name__"), **args[2]}
    return type(*args, **kwargs)


def _id(value: object) -> int:
    if isinstance(value, Input):
        value._identify()
    return id(value)


# Computed names.


def _by_name(function: Callable[..., Any]) -> Callable[..., Any]:
    def access(owner: Any, name: Any, /, *rest: Any) -> Any:
        observer = _recorder().observer
        if isinstance(name, str):
            observer.each(Snapshot.add_names, [name], by_user=True)
            observer.each(Snapshot.add_attributes, owner, {name})
            for snapshot in observer.snapshots if function in (setattr, delattr) else ():
                snapshot.writes.note_names([name])
        if issubclass(type(owner), Number) and function in (hasattr, getattr):
            if not _the_one({hasattr(kind, name) for kind in kinds_of(owner)}):
                return function(0, name, *rest)
            if not hasattr(owner, name):
                what = f"{name!r} of a number that depends on a tensor"
                raise _recorder().refuse(what, "compute with operators")
        return function(owner, name, *rest)

    return access


def _by_names(make: Callable[..., Any]) -> Callable[..., Any]:
    """`attrgetter` or `methodcaller`."""

    def getter(*args: Any, **kwargs: Any) -> Any:
        names = [name for arg in args if isinstance(arg, str) for name in names_in(arg)]
        _recorder().observer.each(Snapshot.add_names, names, by_user=True)
        return make(*args, **kwargs)

    return getter


def _of_all_attributes(function: Callable[..., Any]) -> Callable[..., Any]:
    def read(owner: object, /) -> Any:
        _recorder().observer.each(Snapshot.add_attributes, owner)
        return function(owner)

    return read


def attributes_of(owner: object) -> Any:
    """`owner.__dict__`."""
    if isinstance(state.recorder, Recorder):
        state.recorder.observer.each(Snapshot.add_attributes, owner)
    return owner.__dict__


def whole(value: object) -> Any:
    """C code is about to print or compare the value, which reads all of a plain namespace."""
    if isinstance(state.recorder, Recorder) and not isinstance(value, (Tensor, *PLAIN)):
        for namespace in nest.leaves(value, SimpleNamespace):
            if state.recorder.observer.is_outer(namespace):
                state.recorder.observer.each(Snapshot.add_attributes, namespace)
                whole([item for item in vars(namespace).values() if item is not namespace])
    return value


def _showing(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *args, **kwargs: function(*map(whole, args), **kwargs)


def _pickled(*args: Any, **kwargs: Any) -> bytes:
    _recorder().observer.each(Snapshot.add_every_attribute)
    return pickle.dumps(*args, **kwargs)


# Other state.


def _default_rng(seed: Any = None) -> Any:
    if seed is None:
        refuse_if_recording("drawing from numpy's random numbers", "use paddle.rand or randn")
    return np.random.default_rng(seed)


def _asked_again(function: Callable[..., Any], /, *args: Any) -> Any:
    _recorder().observer.guard(functools.partial(function, *args), "a logger's level")
    return function(*args)


def _call_cached(function: Any, /, *args: Any, **kwargs: Any) -> Any:
    """What `functools.cache` keeps outlives the recording, so it must be a real tensor."""
    if nest.leaves((args, kwargs), Tensor):
        return callee(function.__wrapped__)(*args, **kwargs)
    observer, ask = _recorder().observer, functools.partial(function, *args, **kwargs)
    if function.cache_info().maxsize == 0:
        return ask()
    with modes(recorder=None):
        result = observer.unseen(ask)
        observer.guard(ask, "a cache", lambda a, b: a is b)
    observer.each(Snapshot.add, [result])
    return result


def _noting_arguments(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """A C function such as `heappush`, or one with an `out`, may change what it is given."""
    for value in (*args, kwargs.get("out")):
        changing(value)
    return function(*args, **kwargs)


def _native(function: Any, recorder: Recorder) -> Any:
    observer, receiver = recorder.observer, natives.receiver_of(function)
    if inspect.isroutine(function) and function in _DIFFER_EACH_CALL:
        refuse_if_recording(f"{function.__name__}()", "call it outside, and pass the result in")
    if observer.snapshots and (refused := observer.check_native(function)) is not None:
        raise recorder.refuse(*refused)
    if type(receiver) is str and function.__name__.startswith("format"):
        observer.each(Snapshot.add_names, names_in(receiver), by_user=True)
        return _showing(function)
    is_unbound_method = inspect.ismethoddescriptor(function)
    if is_unbound_method or (receiver is None and natives.module_of(function) in _CHANGE_ARGUMENTS):
        return functools.partial(_noting_arguments, function)
    return function


_STAND_INS: dict[int, Callable[..., Any]] = {
    id(range): runtime.range_,
    id(enumerate): runtime.enumerate_,
    id(reversed): runtime.reversed_,
    id(zip): runtime.zip_,
    id(len): runtime.len_,
    id(min): runtime.extreme(min, "minimum"),
    id(max): runtime.extreme(max, "maximum"),
    id(math.pow): _power,
    id(np.prod): _product,
    id(isinstance): _isinstance,
    id(is_tensor): lambda x: _isinstance(x, Tensor),
    id(type): _type,
    id(id): _id,
    id(pickle.dumps): _pickled,
    id(np.random.default_rng): _default_rng,
    **{id(f): _rising(f) for f in (math.sqrt, math.exp, math.log, math.log2)},
    **{id(kind): _cast(kind) for kind in (bool, int, float)},
    **{id(f): _by_name(f) for f in (getattr, hasattr, setattr, delattr)},
    **{id(f): _by_names(f) for f in (operator.attrgetter, operator.methodcaller)},
    **{id(f): _of_all_attributes(f) for f in (vars, dir)},
    **{id(f): _showing(f) for f in (str, repr, format)},
}


def callee(function: object) -> Any:
    """What to call in place of `function`, so that its control flow is recorded too."""
    if not isinstance(recorder := state.recorder, Recorder):
        return function
    return _STAND_INS.get(id(function)) or recorder.observer.unseen(_stand_in, function, recorder)


def _stand_in(function: Any, recorder: Recorder) -> Any:
    if type(function) is functools.partial:
        return functools.partial(callee(function.func), *function.args, **function.keywords)
    if hasattr(type(function), "cache_info"):
        return functools.partial(_call_cached, function)
    if hasattr(type(method := getattr(function, "__func__", None)), "cache_info"):
        return functools.partial(_call_cached, method, function.__self__)
    if any(method is each for each in _ASK_A_LOGGER):
        return functools.partial(_asked_again, function)
    if is_message(function) and recorder.observer.snapshots:
        return _showing(functools.partial(recorder.messages.send, function))
    if is_schedule_step(function) and recorder.observer.snapshots:
        return functools.partial(recorder.schedules.step, function)
    if callable(function) and natives.is_native(function):
        return _native(function, recorder)
    return recorder.recordable(function)

"""A compiled function's arguments: what picks its program, and what stands for them in it."""

from __future__ import annotations

import dataclasses
import functools
import sys
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.meta import TensorMeta, compatible

from ..core import nest
from ..core.tensor import Tensor, array_of, wrap
from ..nn.layer import Layer
from ..static.input_spec import InputSpec
from .numbers import Number, active_recorder
from .origins import is_users, user_line
from .watching.places import PLAIN, UNBOUND, same_plain, traits_of


@dataclass(frozen=True)
class Argument:
    """Stands for a tensor among a function's arguments. Equal ones are the same tensor."""

    index: int
    name: str
    meta: TensorMeta
    stops: bool
    is_array: bool = False


class _Identity:
    """A key that is equal only for the same object, and keeps it alive."""

    def __init__(self, held: object) -> None:
        self.held = held

    def __hash__(self) -> int:
        return id(self.held)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Identity) and other.held is self.held


def items_of(value: object) -> dict[Any, Any] | None:
    """What a container holds. A layer that is a dataclass too is no container."""
    return None if isinstance(value, Layer) else nest.children(value)


def extras_of(container: object) -> dict[str, Any]:
    """A container's attributes besides its items, such as what `__post_init__` adds."""
    if not (own := getattr(container, "__dict__", None)):
        return {}
    kind = type(container)
    fields = {f.name for f in dataclasses.fields(kind)} if dataclasses.is_dataclass(kind) else ()
    return {
        name: value
        for name, value in own.items()
        if name not in fields and own is not container
        if not isinstance(getattr(kind, name, None), functools.cached_property)
        if not (isinstance(container, dict) and dict.get(container, name, UNBOUND) is value)
    }


def signature_of(
    value: object, spec: object, tensors: list[Tensor], seen: dict[int, int]
) -> Hashable:
    """What of an argument a program depends on. Its tensors are added to `tensors`."""
    if isinstance(value, Tensor | np.ndarray):
        if id(value) in seen:
            return seen[id(value)]
        seen[id(value)] = len(tensors)
        tensors.append(tensor := value if isinstance(value, Tensor) else wrap(value))
        data = tensor._data if tensor._data is not None else array_of(tensor, "a compiled call")
        stops = tensor._stop_gradient if tensor is value else None
        if not isinstance(spec, InputSpec):
            return data.shape, data.dtype, stops
        if not compatible(tensor._meta, spec._meta):
            name = spec.name or f"input {len(tensors) - 1}"
            raise OpError(f"{name} is {tensor._meta}, but its InputSpec says {spec._meta}")
        return spec.shape, data.dtype, stops
    if isinstance(value, PLAIN):
        return type(value), repr(value)
    if spec is None and type(value) is tuple:
        return tuple, *[signature_of(item, None, tensors, seen) for item in value]
    if (items := items_of(value)) is None:
        return _Identity(value)
    specs = {} if spec is None else nest.children(spec) or {}
    parts = [
        (key, signature_of(item, specs.get(key), tensors, seen)) for key, item in items.items()
    ]
    if type(value) not in (tuple, list, dict):
        for name, extra in extras_of(value).items():
            parts.append((name, repr(extra) if isinstance(extra, PLAIN) else _Identity(extra)))
    return type(value), *parts


def plain_signature(args: Sequence[object]) -> Hashable | None:
    """The quick way, if the arguments are all distinct tensors."""
    try:
        return tuple(map(traits_of, args)) if len(set(map(id, args))) == len(args) else None
    except AttributeError:
        return None


def declared(value: object, spec: object, name: str, found: dict[int, Argument]) -> Any:
    """The argument with an `Argument` for each tensor, or for each `InputSpec`, in it."""
    if isinstance(value, Tensor | np.ndarray | InputSpec):
        if id(value) not in found or isinstance(value, InputSpec):
            typed = spec if isinstance(spec, InputSpec) else value
            meta = (wrap(typed) if isinstance(typed, np.ndarray) else typed)._meta
            name = (typed.name if isinstance(typed, InputSpec) else None) or name
            while any(name == other.name for other in found.values()):
                name += "_"
            stops, is_array = getattr(value, "stop_gradient", True), isinstance(value, np.ndarray)
            argument = Argument(len(found), name, meta, stops, is_array)
            found[-1 - len(found) if isinstance(value, InputSpec) else id(value)] = argument
            return argument
        return found[id(value)]
    if (items := items_of(value)) is None:
        return value
    specs = nest.children(spec) or {}
    parts = {
        key: declared(item, specs.get(key), f"{name}_{key}", found) for key, item in items.items()
    }
    return nest.rebuilt(value, parts)


def containers_in(value: object) -> list[Any]:
    items = None if isinstance(value, Argument) else items_of(value)
    return [] if items is None else [value, *(c for x in items.values() for c in containers_in(x))]


def objects_in(value: object) -> list[Any]:
    """The outer state in the arguments: all but their tensors, plain values and containers."""
    if isinstance(value, (Argument, *PLAIN)):
        return []
    if (items := items_of(value)) is None:
        return [value]
    parts = (found for item in items.values() for found in objects_in(item))
    return [type(value), *items, *extras_of(value).values(), *parts]


class Questions:
    """What the code asked of its tensor arguments beyond their types, with the answers."""

    def __init__(self, tensors: Sequence[Tensor]) -> None:
        self.tensors = tensors
        self.answers: dict[Any, tuple[int, Callable[[Tensor], Any], Any]] = {}
        self.identified: dict[int, tuple[str, int] | None] = {}
        """The arguments that were told apart from outer tensors, and at which line."""

    def ask(self, index: int, topic: object, question: Callable[[Tensor], Any]) -> Any:
        answer = question(self.tensors[index])
        self.answers[index, topic] = index, question, answer
        return answer

    def hold_for(self, tensors: Sequence[Tensor], outer: dict[int, Any]) -> bool:
        answers = self.answers.values()
        return all(same_plain(ask(tensors[i]), answer) for i, ask, answer in answers) and not any(
            id(tensors[index]) in outer for index in self.identified
        )


class Input(Tensor):
    """A tensor argument while the function is recorded. It asks the real one what it lacks."""

    __slots__ = ("_position", "_questions")
    _position: int
    _questions: Questions

    def _ask(self, topic: object, question: Callable[[Tensor], Any]) -> Any:
        return self._questions.ask(self._position, topic, question)

    def _identify(self) -> None:
        self._questions.identified.setdefault(self._position, user_line())

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name in Input.__slots__:
            raise AttributeError(name)
        if (found := self._ask(name, lambda tensor: getattr(tensor, name, UNBOUND))) is UNBOUND:
            return object.__getattribute__(self, name)
        if not isinstance(found, PLAIN):
            raise active_recorder().refuse(
                f"the attribute {name!r} of an argument", "pass it in too"
            )
        return found

    def __hash__(self) -> int:
        self._identify()
        return object.__hash__(self)

    @property
    def name(self) -> str:
        if not is_users(sys._getframe(1)):
            return self._name
        return self._ask("name", lambda tensor: vars(tensor).get("_name")) or self._name

    @name.setter
    def name(self, name: str) -> None:
        self._name = name

    @property
    def persistable(self) -> bool:  # pyright: ignore[reportIncompatibleVariableOverride]
        return self._ask("persistable", lambda tensor: tensor.persistable)


class ArrayValue(Tensor):
    """Eager code holds a numpy array here: an argument, or what was computed from those alone.

    An array arrives as a tensor, as in Paddle. A use that numpy means otherwise gets a warning.
    """

    def _warn(self, use: str) -> None:
        active_recorder().warn(f"a numpy argument arrives as a tensor, so {use} is not numpy's")


class ArrayInput(Input, ArrayValue):
    __slots__ = ()


def _array_method(name: str, *, is_alike: bool) -> Callable[..., Any]:
    def method(self: ArrayValue, *args: Any, **kwargs: Any) -> Any:
        plain = name.replace("__i", "__") if name in _IN_PLACE else name
        result = getattr(Tensor, plain)(self, *args, **kwargs)
        if is_users(sys._getframe(1)):
            if not is_alike:
                self._warn(f"its {name}")
            others = nest.leaves((args, kwargs), Tensor)
            if type(result) is Tensor and all(isinstance(t, ArrayValue | Number) for t in others):
                result.__class__ = ArrayValue
        return result

    return method


_OPERATORS = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "matmul")
_IN_PLACE = [f"__i{name}__" for name in _OPERATORS]
_ALIKE = [
    *(f"__{side}{name}__" for name in _OPERATORS for side in ("", "r")),
    *("__getitem__", "__neg__", "__abs__", "astype", "reshape", "flatten", "squeeze", "transpose"),
    *("sum", "mean", "max", "min", "prod", "any", "all", "argmax", "argmin", "cumsum", "clip"),
]
for _name in (*_ALIKE, *_IN_PLACE, "std", "var", "dot", "sort", "argsort", "nonzero", "take"):
    if _name in _IN_PLACE or hasattr(Tensor, _name):
        setattr(ArrayValue, _name, _array_method(_name, is_alike=_name in _ALIKE))

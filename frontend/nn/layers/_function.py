"""The base of layers that have no parameters."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from ..._conventions import check_name, renamed
from ...core.tensor import Tensor
from ..layer import Layer
from ._stock import alias

_SELF = inspect.Parameter("self", inspect.Parameter.POSITIONAL_OR_KEYWORD)


class FunctionLayer(Layer):
    """Calls `function` on its inputs, with the options that it was made with.

    The options are the function's parameters after the `inputs`, less `training`, which follows
    the layer's mode. `order` lists them, if the layer has fewer or another order, and `defaults`
    has those that differ from the function's.

    Each option is an attribute. Paddle's layer may keep it under another name, which subclasses
    read: with an underscore if `private`, or as `kept_as` says. Then both names work.
    """

    _function: ClassVar[Any]
    _options: ClassVar[inspect.Signature]
    _attributes: ClassVar[dict[str, str]]
    _follows_mode: ClassVar[bool]

    def __init_subclass__(
        cls,
        function: Callable[..., Any] | None = None,
        inputs: int = 1,
        order: str = "",
        defaults: Mapping[str, object] = {},
        private: bool = False,
        kept_as: Mapping[str, str] = {},
    ) -> None:
        if function is None:
            return
        parameters = dict(list(inspect.signature(function).parameters.items())[inputs:])
        cls._function = staticmethod(function)
        cls.__doc__ = cls.__doc__ or getattr(function, "func", function).__doc__
        cls._follows_mode = parameters.pop("training", None) is not None
        parameters.pop("out", None)
        cls._options = inspect.Signature(
            [
                each.replace(kind=_SELF.kind, default=defaults.get(each.name, each.default))
                for each in map(parameters.__getitem__, order.split() or parameters)
            ]
        )
        cls._attributes = {
            name: kept_as.get(name, "_" * private + name) for name in cls._options.parameters
        }
        for name, attribute in cls._attributes.items():
            if attribute != name:
                setattr(cls, name, alias(attribute))
        if cls.__init__ is FunctionLayer.__init__:
            setattr(cls, "__init__", _init_with(cls._options))  # noqa: B010

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__()
        kwargs = renamed(type(self).__name__, kwargs, self._options.parameters)
        check_name(type(self).__name__, kwargs.get("name"))
        try:
            given = self._options.bind(*args, **kwargs)
        except TypeError as error:
            raise TypeError(f"{type(self).__name__}: {error}") from None
        check_name(type(self).__name__, given.arguments.get("name"))
        given.apply_defaults()
        for name, value in given.arguments.items():
            setattr(self, self._attributes[name], value)

    def _settings(self) -> dict[str, Any]:
        return {name: getattr(self, attribute) for name, attribute in self._attributes.items()}

    def forward(self, *inputs: Tensor, **named: Any) -> Any:
        options = self._settings()
        if self._follows_mode:
            options["training"] = self.training
        return self._function(*inputs, **options | named)

    def extra_repr(self) -> str:
        settings = self._settings().items()
        return ", ".join(f"{name}={value}" for name, value in settings if value is not None)


def _init_with(options: inspect.Signature) -> Callable[..., None]:
    """`FunctionLayer.__init__`, for `inspect` and `help` to find the options in."""

    def __init__(self: FunctionLayer, *args: Any, **kwargs: Any) -> None:
        FunctionLayer.__init__(self, *args, **kwargs)

    vars(__init__)["__signature__"] = inspect.Signature([_SELF, *options.parameters.values()])
    return __init__

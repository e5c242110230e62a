"""The base of layers that have no parameters."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any, ClassVar

from ..._conventions import check_name
from ...core.tensor import Tensor
from ..layer import Layer


class FunctionLayer(Layer):
    """Calls `function` on its inputs, with the options that it was made with.

    The options are the function's parameters after the `inputs`, less `training`, which follows
    the layer's mode. Each is an attribute. `order` lists them, if the layer's order is another.
    """

    _function: ClassVar[Any]
    _options: ClassVar[inspect.Signature]
    _follows_mode: ClassVar[bool]

    def __init_subclass__(
        cls, function: Callable[..., Any] | None = None, inputs: int = 1, order: str = ""
    ) -> None:
        if function is None:
            return
        parameters = dict(list(inspect.signature(function).parameters.items())[inputs:])
        cls._function, cls.__doc__ = staticmethod(function), function.__doc__
        cls._follows_mode = parameters.pop("training", None) is not None
        kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
        names = order.split() or parameters
        cls._options = inspect.Signature([parameters[name].replace(kind=kind) for name in names])

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__()
        try:
            given = self._options.bind(*args, **kwargs)
        except TypeError as error:
            raise TypeError(f"{type(self).__name__}: {error}") from None
        check_name(type(self).__name__, given.arguments.get("name"))
        given.apply_defaults()
        for name, value in given.arguments.items():
            setattr(self, name, value)

    def forward(self, *inputs: Tensor, **named_inputs: Tensor) -> Any:
        options = {name: getattr(self, name) for name in self._options.parameters}
        if self._follows_mode:
            options["training"] = self.training
        return self._function(*inputs, **named_inputs, **options)

    def extra_repr(self) -> str:
        options = ((name, getattr(self, name)) for name in self._options.parameters)
        return ", ".join(f"{name}={value}" for name, value in options if value is not None)

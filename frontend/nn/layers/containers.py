"""Layers that hold lists and dicts of layers or parameters."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Self

from ..layer import Layer
from ..parameter import Parameter

_Named = Mapping[str, Any] | Iterable[tuple[str, Any]]


class _Holder(Layer):
    def _table(self) -> dict[str, Any]:
        return self._sub_layers

    def _add(self, name: str, item: Any) -> None:
        self.add_sublayer(name, item)

    def __len__(self) -> int:
        return len(self._table())


class _ParameterHolder(_Holder):
    def _table(self) -> dict[str, Any]:
        return self._parameters

    def _add(self, name: str, item: Any) -> None:
        self.add_parameter(name, item)


class _Numbered(_Holder):
    """Holds its items under the names 0, 1, 2 and so on."""

    def _refill(self, items: Iterable[Any]) -> None:
        self._table().clear()
        self.extend(items)

    def _key(self, index: int | str) -> str:
        return index if isinstance(index, str) else list(self._table())[index]

    def __iter__(self) -> Iterator[Any]:
        return iter(list(self._table().values()))

    def __getitem__(self, index: int | slice | str) -> Any:
        if isinstance(index, slice):
            return self._like(list(self)[index])
        return self._table()[self._key(index)]

    def _like(self, items: list[Any]) -> _Numbered:
        raise NotImplementedError

    def __setitem__(self, index: int | str, item: Any) -> None:
        self._add(self._key(index), item)

    def __delitem__(self, index: int | slice | str) -> None:
        if isinstance(index, str):
            del self._table()[index]
            return
        items = list(self)
        del items[index]
        self._refill(items)

    def append(self, item: Any) -> Self:
        """Add an item at the end."""
        self._add(str(len(self)), item)
        return self

    def extend(self, items: Iterable[Any]) -> Self:
        """Add items at the end."""
        for item in items:
            self.append(item)
        return self

    def insert(self, index: int, item: Any) -> Self:
        """Add an item before a position, and number all anew."""
        items = list(self)
        items.insert(index, item)
        self._refill(items)
        return self

    def pop(self, key: int | slice) -> Any:
        """Take out the item at a position, and give it."""
        item = self[key]
        del self[key]
        return item

    def __iadd__(self, items: Iterable[Any]) -> Self:
        return self.extend(items)

    def __add__(self, items: Iterable[Any]) -> _Numbered:
        return self._like([*self, *items])


class LayerList(_Numbered):
    """A list of layers, whose parameters count as its own."""

    def __init__(self, sublayers: Iterable[Layer] | None = None) -> None:
        super().__init__()
        self.extend(sublayers or ())

    def _like(self, items: list[Any]) -> LayerList:
        return LayerList(items)


class ParameterList(_Numbered, _ParameterHolder):
    """A list of parameters."""

    def __init__(self, parameters: Iterable[Parameter] | None = None) -> None:
        super().__init__()
        self.extend(parameters or ())

    def __setitem__(self, index: int | str, item: Any) -> None:
        """A parameter takes the place, and a plain tensor gives its value to the one there."""
        if isinstance(item, Parameter):
            super().__setitem__(index, item)
        else:
            self[index].set_value(item)

    def _like(self, items: list[Any]) -> ParameterList:
        return ParameterList(items)


class Sequential(_Numbered):
    """Calls its layers in turn. It takes layers, pairs of a name and a layer, or a dict."""

    def __init__(self, *layers: Any) -> None:
        super().__init__()
        is_dict = len(layers) == 1 and isinstance(layers[0], Mapping)
        for item in layers[0].items() if is_dict else layers:
            self._add(*(item if isinstance(item, tuple | list) else (str(len(self)), item)))

    def _like(self, items: list[Any]) -> Sequential:
        return Sequential(*items)

    def forward(self, input: Any) -> Any:
        for layer in self._sub_layers.values():
            input = layer(input)
        return input


class _Keyed(_Holder):
    """Holds its items under their keys."""

    def __iter__(self) -> Iterator[str]:
        return iter(self._table())

    def __getitem__(self, key: str) -> Any:
        return self._table()[key]

    def __contains__(self, key: str) -> bool:
        return key in self._table()

    def __setitem__(self, key: str, item: Any) -> None:
        self._add(key, item)

    def __delitem__(self, key: str) -> None:
        del self._table()[key]

    def keys(self) -> Iterable[str]:
        """As a dict's."""
        return self._table().keys()

    def values(self) -> Iterable[Any]:
        """As a dict's."""
        return self._table().values()

    def items(self) -> Iterable[tuple[str, Any]]:
        """As a dict's."""
        return self._table().items()

    def pop(self, key: str) -> Any:
        """Take out the item with this key, and give it."""
        return self._table().pop(key)

    def clear(self) -> None:
        """Take out all items."""
        self._table().clear()


class LayerDict(_Keyed):
    """A dict of layers, whose parameters count as its own."""

    def __init__(self, sublayers: _Named | None = None) -> None:
        super().__init__()
        self.update(sublayers or {})

    def update(self, sublayers: _Named) -> None:
        """Add or replace layers, from a dict or from pairs."""
        for key, sublayer in dict(sublayers).items():
            self[key] = sublayer


class ParameterDict(_Keyed, _ParameterHolder):
    """A dict of parameters."""

    def __init__(self, parameters: _Named | None = None) -> None:
        super().__init__()
        self.update(parameters or {})

    def update(self, parameters: _Named) -> None:
        """Add or replace parameters, from a dict or from pairs."""
        for key, parameter in dict(parameters).items():
            self[key] = parameter

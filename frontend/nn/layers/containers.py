"""Layers that hold lists and dicts of layers or parameters."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Self

from ..layer import Layer
from ..parameter import Parameter

_Named = Mapping[str, Layer] | Iterable[tuple[str, Layer]]


class _Numbered(Layer):
    """Holds its items under the names 0, 1, 2 and so on."""

    def _table(self) -> dict[str, Any]:
        return self._sub_layers

    def _add(self, name: str, item: Any) -> None:
        self.add_sublayer(name, item)

    def _refill(self, items: Iterable[Any]) -> None:
        self._table().clear()
        self.extend(items)

    def _key(self, index: int | str) -> str:
        return index if isinstance(index, str) else list(self._table())[index]

    def __len__(self) -> int:
        return len(self._table())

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

    def __delitem__(self, index: int | slice) -> None:
        items = list(self)
        del items[index]
        self._refill(items)

    def append(self, item: Any) -> Self:
        self._add(str(len(self)), item)
        return self

    def extend(self, items: Iterable[Any]) -> Self:
        for item in items:
            self.append(item)
        return self

    def insert(self, index: int, item: Any) -> None:
        items = list(self)
        items.insert(index, item)
        self._refill(items)


class LayerList(_Numbered):
    def __init__(self, sublayers: Iterable[Layer] | None = None) -> None:
        super().__init__()
        self.extend(sublayers or ())

    def _like(self, items: list[Any]) -> LayerList:
        return LayerList(items)


class ParameterList(_Numbered):
    def __init__(self, parameters: Iterable[Parameter] | None = None) -> None:
        super().__init__()
        self.extend(parameters or ())

    def _table(self) -> dict[str, Any]:
        return self._parameters

    def _add(self, name: str, item: Any) -> None:
        self.add_parameter(name, item)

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


class LayerDict(Layer):
    def __init__(self, sublayers: _Named | None = None) -> None:
        super().__init__()
        self.update(sublayers or {})

    def __len__(self) -> int:
        return len(self._sub_layers)

    def __iter__(self) -> Iterator[str]:
        return iter(self._sub_layers)

    def __getitem__(self, key: str) -> Any:
        return self._sub_layers[key]

    def __setitem__(self, key: str, sublayer: Layer) -> None:
        self.add_sublayer(key, sublayer)

    def __delitem__(self, key: str) -> None:
        del self._sub_layers[key]

    def keys(self) -> Iterable[str]:
        return self._sub_layers.keys()

    def values(self) -> Iterable[Any]:
        return self._sub_layers.values()

    def items(self) -> Iterable[tuple[str, Any]]:
        return self._sub_layers.items()

    def pop(self, key: str) -> Any:
        return self._sub_layers.pop(key)

    def update(self, sublayers: _Named) -> None:
        for key, sublayer in dict(sublayers).items():
            self[key] = sublayer

"""`Layer`: holds parameters, buffers and other layers, and computes with them."""

from __future__ import annotations

import re
import textwrap
import warnings
from collections import OrderedDict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Self, TypeVar

from xdsl_pir.ops import dtypes

from ..core.dispatch import write
from ..core.handles import RemovableHandle
from ..core.journal import being_kept
from ..core.names import unique_name
from ..core.state import modes, recordable, refuse_if_recording
from ..core.tensor import Tensor
from ..framework.device import PlaceLike, set_device
from ..framework.dtype import DTypeLike, as_dtype
from ..tensor._arguments import converted
from .parameter import AttrLike, Initialize, Parameter, make_parameter

_Item = TypeVar("_Item")
_TABLES = ("_parameters", "_sub_layers", "_buffers")


def _snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=.)(?=[A-Z][a-z])", "_", name).lower()


def _joined(prefix: str, name: str) -> str:
    return f"{prefix}.{name}" if prefix else name


class Layer:
    """Subclass it, call `super().__init__()`, set attributes, and define `forward`."""

    def __init__(self, name_scope: str | None = None, dtype: DTypeLike = None) -> None:
        self.training = True
        self._full_name = unique_name(name_scope or _snake_case(type(self).__name__))
        self._dtype = as_dtype(dtype).name
        self._parameters: dict[str, Any] = {}
        self._sub_layers: dict[str, Any] = {}
        self._buffers: dict[str, Any] = {}
        # A dict, because a compiled call can repeat an assignment but not an addition to a set.
        self._unsaved_buffers: dict[str, None] = {}
        self._forward_pre_hooks: dict[object, Callable[..., Any]] = {}
        self._forward_post_hooks: dict[object, Callable[..., Any]] = {}

    def forward(self, *inputs: Any, **kwargs: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} must define forward")

    def __call__(self, *inputs: Any, **kwargs: Any) -> Any:
        for hook in tuple(self._forward_pre_hooks.values()):
            if (changed := recordable(hook)(self, inputs)) is not None:
                inputs = changed if isinstance(changed, tuple) else (changed,)
        outputs = recordable(self.forward)(*inputs, **kwargs)
        for hook in tuple(self._forward_post_hooks.values()):
            if (changed := recordable(hook)(self, inputs, outputs)) is not None:
                outputs = changed
        return outputs

    def register_forward_pre_hook(self, hook: Callable[..., Any]) -> RemovableHandle:
        """`hook(layer, inputs)` may return other inputs."""
        return RemovableHandle(self._forward_pre_hooks, hook)

    def register_forward_post_hook(self, hook: Callable[..., Any]) -> RemovableHandle:
        """`hook(layer, inputs, outputs)` may return other outputs."""
        return RemovableHandle(self._forward_post_hooks, hook)

    def __getattr__(self, name: str) -> Any:
        own = vars(self)
        for table in _TABLES:
            if name in own.get(table, ()):
                return own[table][name]
        hint = "" if "_buffers" in own else "; its __init__ must call super().__init__()"
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}{hint}")

    def __setattr__(self, name: str, value: Any) -> None:
        own = vars(self)
        for journal in being_kept.journals:
            journal.note_attribute([own, *(own[each] for each in _TABLES if each in own)], name)
        if isinstance(getattr(type(self), name, None), property):
            object.__setattr__(self, name, value)
        elif isinstance(value, Parameter):
            self._enter(self._parameters, name, value)
        elif isinstance(value, Layer):
            self._enter(self._sub_layers, name, value)
        elif table := next((own[t] for t in _TABLES if name in own.get(t, ())), None):
            if value is not None and not (table is self._buffers and isinstance(value, Tensor)):
                kind = {id(self._parameters): "Parameter", id(self._buffers): "Tensor"}
                expected, found = kind.get(id(table), "Layer"), type(value).__name__
                raise TypeError(f"{name!r} must be a {expected} or None, not {found}")
            table[name] = value
        elif isinstance(value, Tensor) and not value._is_number and "_buffers" in own:
            self._unsaved_buffers[name] = None
            self._enter(self._buffers, name, value)
        else:
            object.__setattr__(self, name, value)

    def _enter(self, table: dict[str, Any], name: str, value: Any) -> None:
        for other in (vars(self), *(vars(self)[each] for each in _TABLES)):
            if other is not table:
                other.pop(name, None)
        table[name] = value

    def __delattr__(self, name: str) -> None:
        for table in _TABLES:
            if name in vars(self)[table]:
                del vars(self)[table][name]
                return
        object.__delattr__(self, name)

    def __copy__(self) -> Self:
        """It shares all that this one holds, but a compiled `forward` is its own."""
        copy = type(self).__new__(type(self))
        for name, value in vars(self).items():
            is_compiled = hasattr(type(value), "_in_copy")
            vars(copy)[name] = value._in_copy(self, copy) if is_compiled else value
        return copy

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *self._parameters, *self._sub_layers, *self._buffers})

    def full_name(self) -> str:
        return self._full_name

    def create_parameter(
        self,
        shape: Sequence[int],
        attr: AttrLike = None,
        dtype: DTypeLike = None,
        is_bias: bool = False,
        default_initializer: Initialize | None = None,
    ) -> Any:
        """It belongs to the layer once it is set as an attribute. `attr=False` gives None."""
        dtype = self._dtype if dtype is None else dtype
        return make_parameter(self._full_name, shape, dtype, attr, is_bias, default_initializer)

    def add_parameter(self, name: str, parameter: Parameter | None) -> Any:
        self._enter(self._parameters, name, _checked(name, parameter, Parameter))
        return parameter

    def add_sublayer(self, name: str, sublayer: Layer | None) -> Any:
        self._enter(self._sub_layers, name, _checked(name, sublayer, Layer))
        return sublayer

    def register_buffer(self, name: str, tensor: Tensor | None, persistable: bool = True) -> None:
        """A tensor that is not trained. If `persistable`, it is part of the state dict."""
        self._enter(self._buffers, name, _checked(name, tensor, Tensor))
        if persistable:
            self._unsaved_buffers.pop(name, None)
        else:
            self._unsaved_buffers[name] = None
        if tensor is not None and "_name" not in vars(tensor):
            tensor.name = unique_name(f"{self._full_name}.buffer")

    def named_children(self) -> Iterator[tuple[str, Layer]]:
        return _distinct((name, layer) for name, layer in self._sub_layers.items())

    def children(self) -> Iterator[Layer]:
        return (layer for _, layer in self.named_children())

    def _walk(self, prefix: str, above: tuple[Layer, ...] = ()) -> Iterator[tuple[str, Layer]]:
        """Every path to a layer, so a shared layer comes more than once."""
        yield prefix, self
        for name, layer in self._sub_layers.items():
            if layer is not None and not any(layer is outer for outer in (*above, self)):
                yield from layer._walk(_joined(prefix, name), (*above, self))

    def named_sublayers(
        self, prefix: str = "", include_self: bool = False
    ) -> Iterator[tuple[str, Layer]]:
        return (
            pair for pair in _distinct(self._walk(prefix)) if include_self or pair[1] is not self
        )

    def sublayers(self, include_self: bool = False) -> list[Layer]:
        return [layer for _, layer in self.named_sublayers(include_self=include_self)]

    def _named(self, table: str, prefix: str, deep: bool) -> Iterator[tuple[str, Any]]:
        layers = self._walk(prefix) if deep else [(prefix, self)]
        return _distinct(
            (_joined(path, name), tensor)
            for path, layer in layers
            for name, tensor in getattr(layer, table).items()
        )

    def named_parameters(
        self, prefix: str = "", include_sublayers: bool = True
    ) -> Iterator[tuple[str, Parameter]]:
        return self._named("_parameters", prefix, include_sublayers)

    def parameters(self, include_sublayers: bool = True) -> list[Parameter]:
        return [parameter for _, parameter in self.named_parameters("", include_sublayers)]

    def named_buffers(
        self, prefix: str = "", include_sublayers: bool = True
    ) -> Iterator[tuple[str, Tensor]]:
        return self._named("_buffers", prefix, include_sublayers)

    def buffers(self, include_sublayers: bool = True) -> list[Tensor]:
        return [buffer for _, buffer in self.named_buffers("", include_sublayers)]

    def train(self, mode: bool = True) -> Self:
        for layer in self.sublayers(include_self=True):
            layer.training = mode
        return self

    def eval(self) -> Self:
        Layer.train(self, False)  # A subclass's `train` may take no mode.
        return self

    def apply(self, fn: Callable[[Layer], object]) -> Self:
        """Call `fn` on each sublayer, and then on this one."""
        for layer in self.children():
            layer.apply(fn)
        fn(self)
        return self

    def clear_gradients(self, set_to_zero: bool = True) -> None:
        for parameter in self.parameters():
            parameter.clear_gradient(set_to_zero)

    def to(
        self, device: PlaceLike = None, dtype: DTypeLike = None, blocking: bool | None = None
    ) -> Self:
        set_device(device)
        return self if dtype is None else self.astype(dtype)

    def astype(self, dtype: DTypeLike) -> Self:
        """Convert every float parameter and buffer."""
        for layer in self.sublayers(include_self=True):
            layer._convert_own(as_dtype(dtype))
        return self

    def _convert_own(self, dtype: dtypes.DType) -> None:
        refuse_if_recording("changing a layer's dtype", "do it outside the compiled function")
        self._dtype = dtype.name
        with modes(grad_enabled=False):
            for tensor in (*self.parameters(False), *self.buffers(False)):
                if tensor.dtype in dtypes.FLOATS and tensor.dtype != dtype:
                    write(tensor, converted(tensor, dtype), "astype")
                    tensor.grad = None if tensor.grad is None else converted(tensor.grad, dtype)

    def state_dict(
        self,
        destination: Any = None,
        include_sublayers: bool = True,
        structured_name_prefix: str = "",
    ) -> OrderedDict[str, Any]:
        """The parameters and persistable buffers themselves, by their paths."""
        found = OrderedDict() if destination is None else destination
        for path, layer in self._walk("") if include_sublayers else [("", self)]:
            saved = {k: v for k, v in layer._buffers.items() if k not in layer._unsaved_buffers}
            for name, tensor in (layer._parameters | saved).items():
                if tensor is not None:
                    found[structured_name_prefix + _joined(path, name)] = tensor
        return found

    def set_state_dict(
        self, state_dict: Mapping[str, Any], use_structured_name: bool = True
    ) -> tuple[list[str], list[str]]:
        """Give the missing and the unexpected keys. A missing or misshapen entry also warns."""
        own = {key if use_structured_name else t.name: t for key, t in self.state_dict().items()}
        missing = []
        for key, tensor in own.items():
            if key in state_dict and list(state_dict[key].shape) == tensor.shape:
                tensor.set_value(state_dict[key])
                continue
            missing.append(key)
            cause = "the state dict lacks it"
            if key in state_dict:
                cause = f"it has the shape {list(state_dict[key].shape)}, not {tensor.shape}"
            warnings.warn(f"{key} is not loaded: {cause}", stacklevel=2)
        return missing, [key for key in state_dict if key not in own]

    set_dict = load_dict = set_state_dict

    def extra_repr(self) -> str:
        return ""

    def __repr__(self) -> str:
        lines = [f"({name}): {layer!r}" for name, layer in self._sub_layers.items()]
        if not lines:
            return f"{type(self).__name__}({self.extra_repr()})"
        body = textwrap.indent("\n".join(filter(None, [self.extra_repr(), *lines])), "  ")
        return f"{type(self).__name__}(\n{body}\n)"


def _checked(name: str, value: _Item, kind: type) -> _Item:
    if value is not None and not isinstance(value, kind):
        raise TypeError(f"{name!r} must be a {kind.__name__} or None, not {type(value).__name__}")
    return value


def _distinct(named: Iterator[tuple[str, _Item | None]]) -> Iterator[tuple[str, _Item]]:
    seen = set()
    for name, item in named:
        if item is not None and id(item) not in seen:
            seen.add(id(item))
            yield name, item

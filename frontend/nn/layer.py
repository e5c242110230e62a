"""`Layer`: holds parameters, buffers and other layers, and computes with them."""

from __future__ import annotations

import builtins
import re
import textwrap
import warnings
from collections import OrderedDict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from types import MethodType
from typing import Any, NamedTuple, Self, TypeVar

from xdsl_pir.ops import dtypes

from .. import _C_ops
from .._lacking import RefusesUnknownNames
from ..core import nest
from ..core.dispatch import write
from ..core.handles import RemovableHandle
from ..core.journal import being_kept
from ..core.names import unique_name
from ..core.state import modes, recordable, refuse_if_recording
from ..core.tensor import Tensor
from ..framework.device import PlaceLike, set_device
from ..framework.dtype import DTypeLike, as_dtype
from ..tensor._arguments import converted
from ._hooks import Hook, HookKey, call_with_hooks, register
from ._state_dicts import Gathering, IncompatibleKeys, load_into
from .parameter import AttrLike, Initialize, Parameter, make_parameter

_Item = TypeVar("_Item")
_Kinds = type | Sequence[type] | None
_TABLES = ("_parameters", "_sub_layers", "_buffers")


def _snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=.)(?=[A-Z][a-z])", "_", name).lower()


def _joined(prefix: str, name: str) -> str:
    return f"{prefix}.{name}" if prefix else name


class _Helper(NamedTuple):
    """What libraries read of a layer's `_helper`."""

    name: str

    @staticmethod
    def get_default_dtype() -> str:
        return as_dtype(None).name


class Layer(RefusesUnknownNames):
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
        self._computed: dict[str, Callable[[Layer], Tensor]] = {}
        """Weights that are functions of parameters, as under `weight_norm`."""
        self._forward_pre_hooks: dict[Any, Hook] = {}
        self._forward_post_hooks: dict[Any, Hook] = {}
        self._state_dict_hooks: dict[object, Hook] = {}

    def forward(self, *inputs: Any, **kwargs: Any) -> Any:
        """What the layer computes. Call the layer itself, so that its hooks run."""
        raise NotImplementedError(f"{type(self).__name__} must define forward")

    def __call__(self, *inputs: Any, **kwargs: Any) -> Any:
        if kwargs and not inputs:
            inputs = _first_input_among(kwargs, self.forward)
        if self._forward_pre_hooks or self._forward_post_hooks:
            return call_with_hooks(self, inputs, kwargs)
        return recordable(self.forward)(*inputs, **kwargs)

    def register_forward_pre_hook(
        self, hook: Hook, *, prepend: bool = False, with_kwargs: bool = False
    ) -> RemovableHandle:
        """`hook(layer, inputs)` may return other inputs.

        `with_kwargs`, it is `hook(layer, inputs, kwargs)`, and may return another such pair.
        """
        return register(self._forward_pre_hooks, hook, HookKey(with_kwargs), prepend)

    def register_forward_post_hook(
        self,
        hook: Hook,
        *,
        prepend: bool = False,
        with_kwargs: bool = False,
        always_call: bool = False,
    ) -> RemovableHandle:
        """`hook(layer, inputs, outputs)` may return other outputs.

        `with_kwargs`, these come before the outputs. With `always_call`, it runs after errors too.
        """
        return register(self._forward_post_hooks, hook, HookKey(with_kwargs, always_call), prepend)

    def register_state_dict_hook(self, hook: Hook) -> RemovableHandle:
        """`hook(state_dict)` may change the dict, or return another."""
        return RemovableHandle(self._state_dict_hooks, hook)

    @property
    def _helper(self) -> Any:
        return vars(self).get("_own_helper") or _Helper(self._full_name)

    @_helper.setter
    def _helper(self, helper: object) -> None:
        self._own_helper = helper

    @property
    def _modules(self) -> dict[str, Any]:
        return self._sub_layers

    @_modules.setter
    def _modules(self, layers: dict[str, Any]) -> None:
        self._sub_layers = dict(layers)

    @property
    def _non_persistable_buffer_names_set(self) -> Collection[str]:
        return self._unsaved_buffers.keys()

    def __getattr__(self, name: str) -> Any:
        own = vars(self)
        for table in _TABLES:
            if name in own.get(table, ()):
                return own[table][name]
        if name in own.get("_computed", ()):
            return self._computed[name](self)
        if "_buffers" not in own:
            raise AttributeError(
                f"{type(self).__name__!r} object has no attribute {name!r}; "
                "its __init__ must call super().__init__()"
            )
        return super().__getattr__(name)  # pyright: ignore[reportAttributeAccessIssue]

    def __setattr__(self, name: str, value: Any) -> None:
        own = vars(self)
        for journal in being_kept.journals:
            journal.note_attribute([own, *(own[each] for each in _TABLES if each in own)], name)
        if isinstance(getattr(type(self), name, None), property):
            object.__setattr__(self, name, value)
        elif name in own.get("_computed", ()):
            warnings.warn(f"{name!r} is computed from parameters, and stays so", stacklevel=2)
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
        held = *self._parameters, *self._sub_layers, *self._buffers, *self._computed
        return sorted({*super().__dir__(), *held})

    def full_name(self) -> str:
        """A name that no other layer has, which begins those of its parameters."""
        return self._full_name

    def create_parameter(
        self,
        shape: Sequence[int],
        attr: AttrLike = None,
        dtype: DTypeLike = None,
        is_bias: bool = False,
        default_initializer: Initialize | None = None,
        device: PlaceLike = None,
    ) -> Any:
        """It belongs to the layer once it is set as an attribute. `attr=False` gives None."""
        set_device(device)
        dtype = self._dtype if dtype is None else dtype
        return make_parameter(self._full_name, shape, dtype, attr, is_bias, default_initializer)

    def create_tensor(
        self, name: str | None = None, persistable: bool | None = None, dtype: DTypeLike = None
    ) -> Tensor:
        """A tensor without elements, for `assign` to fill."""
        tensor = _C_ops.full([0], 0, as_dtype(dtype or self._dtype))
        tensor.name = _joined(self._full_name, name or unique_name("_generated_var"))
        tensor.persistable = bool(persistable)
        return tensor

    def add_parameter(self, name: str, parameter: Parameter | None) -> Any:
        """Hold a parameter under this name, and give it back."""
        self._enter(self._parameters, name, _checked(name, parameter, Parameter))
        return parameter

    def add_sublayer(self, name: str, sublayer: Layer | None) -> Any:
        """Hold a layer under this name, and give it back."""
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

    def get_sublayer(self, target: str) -> Layer:
        """The layer at a dotted path. The empty path is this one."""
        layer = self
        for name in target.split(".") if target else ():
            layer = layer._held(name, Layer)
        return layer

    def set_sublayer(self, target: str, layer: Layer, strict: bool = False) -> None:
        """Put a layer at a dotted path. If `strict`, one must be there already."""
        if not target or not isinstance(layer, Layer):
            raise ValueError("set_sublayer needs a path that is not empty, and a layer")
        path, _, name = target.rpartition(".")
        parent = self.get_sublayer(path)
        if strict or hasattr(parent, name):
            parent._held(name, Layer)
        setattr(parent, name, layer)

    def get_parameter(self, target: str) -> Tensor:
        """The parameter at a dotted path."""
        path, _, name = target.rpartition(".")
        return self.get_sublayer(path)._held(name, Tensor)

    def get_buffer(self, target: str) -> Tensor:
        """The buffer at a dotted path."""
        path, _, name = target.rpartition(".")
        if name not in (buffers := self.get_sublayer(path)._buffers):
            raise AttributeError(f"{target!r} is not a buffer")
        return buffers[name]

    def _held(self, name: str, kind: builtins.type[_Item]) -> _Item:
        if not isinstance(found := getattr(self, name), kind):
            raise AttributeError(f"{name!r} is not a {kind.__name__}")
        return found

    def named_children(self) -> Iterator[tuple[str, Layer]]:
        """The layers that this one holds itself, with their names."""
        return _distinct((name, layer) for name, layer in self._sub_layers.items())

    def children(self) -> Iterator[Layer]:
        """The layers that this one holds itself."""
        return (layer for _, layer in self.named_children())

    def _walk(self, prefix: str, above: tuple[Layer, ...] = ()) -> Iterator[tuple[str, Layer]]:
        """Every path to a layer, so a shared layer comes more than once."""
        yield prefix, self
        for name, layer in self._sub_layers.items():
            if layer is not None and not any(layer is outer for outer in (*above, self)):
                yield from layer._walk(_joined(prefix, name), (*above, self))

    def named_sublayers(
        self,
        prefix: str = "",
        include_self: bool = False,
        layers_set: set[Layer] | None = None,
        remove_duplicate: bool = True,
    ) -> Iterator[tuple[str, Layer]]:
        """The layers at any depth, with their paths. Those in `layers_set` count as seen."""
        for path, layer in _distinct(self._walk(prefix), remove_duplicate):
            if (include_self or layer is not self) and layer not in (layers_set or ()):
                if layers_set is not None and remove_duplicate:
                    layers_set.add(layer)
                yield path, layer

    def sublayers(self, include_self: bool = False) -> list[Layer]:
        """The layers at any depth."""
        return [layer for _, layer in self.named_sublayers(include_self=include_self)]

    def named_modules(
        self, memo: set[Layer] | None = None, prefix: str = "", remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Layer]]:
        """`named_sublayers`, with this layer first."""
        return self.named_sublayers(prefix, True, memo, remove_duplicate)

    def modules(self) -> Iterator[Layer]:
        """`sublayers`, with this layer first."""
        return iter(self.sublayers(include_self=True))

    def _named(self, table: str, prefix: str, deep: bool, once: bool) -> Iterator[tuple[str, Any]]:
        layers = self._walk(prefix) if deep else [(prefix, self)]
        named = (
            (_joined(path, name), tensor)
            for path, layer in layers
            for name, tensor in getattr(layer, table).items()
        )
        return _distinct(named, once)

    def named_parameters(
        self, prefix: str = "", include_sublayers: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Parameter]]:
        """The parameters, with their paths."""
        return self._named("_parameters", prefix, include_sublayers, remove_duplicate)

    def parameters(self, include_sublayers: bool = True) -> list[Parameter]:
        """Each parameter once, trainable or not."""
        return [each for _, each in self.named_parameters(include_sublayers=include_sublayers)]

    def named_buffers(
        self, prefix: str = "", include_sublayers: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Tensor]]:
        """The buffers, with their paths."""
        return self._named("_buffers", prefix, include_sublayers, remove_duplicate)

    def buffers(self, include_sublayers: bool = True) -> list[Tensor]:
        """Each buffer once, persistable or not."""
        return [buffer for _, buffer in self.named_buffers("", include_sublayers)]

    def train(self, mode: bool = True) -> Self:
        """Set `training` here and in all sublayers, which dropout and batch norms follow."""
        for layer in self.sublayers(include_self=True):
            layer.training = mode
        return self

    def eval(self) -> Self:
        """Leave training mode, with all sublayers."""
        Layer.train(self, False)  # A subclass's `train` may take no mode.
        return self

    def apply(self, fn: Callable[[Layer], object]) -> Self:
        """Call `fn` on each sublayer, and then on this one."""
        for layer in self.children():
            layer.apply(fn)
        fn(self)
        return self

    def clear_gradients(self, set_to_zero: bool = True) -> None:
        """Zero the gradients of all parameters, or else drop them."""
        for parameter in self.parameters():
            parameter.clear_gradient(set_to_zero)

    def zero_grad(self, set_to_none: bool = True) -> None:
        """`clear_gradients`, with PyTorch's name and default."""
        self.clear_gradients(not set_to_none)

    def requires_grad_(self, requires_grad: bool = True) -> Self:
        """Let all parameters learn, or freeze them."""
        for parameter in self.parameters():
            parameter.stop_gradient = not requires_grad
        return self

    def to(
        self,
        device: PlaceLike = None,
        dtype: DTypeLike = None,
        blocking: bool | None = None,
        non_blocking: bool | None = None,
    ) -> Self:
        """`astype`, if there is a dtype. The device can only be the CPU."""
        set_device(device)
        return self if dtype is None else self.astype(dtype)

    def cpu(self) -> Self:
        """It is there already."""
        return self

    def astype(self, dtype: DTypeLike = None) -> Self:
        """Convert every float parameter and buffer."""
        if dtype is None:
            raise ValueError("astype needs a dtype")
        return self._convert(dtype, ())

    def type(self, dst_type: DTypeLike) -> Self:
        """As `astype`."""
        return self.astype(dst_type)

    def double(self) -> Self:
        """`astype` float64."""
        return self.astype("float64")

    def half(self) -> Self:
        """`astype` float16."""
        return self.astype("float16")

    def float(self, excluded_layers: _Kinds = None) -> Self:
        """`astype` float32, but for the layers of exactly these classes."""
        return self._convert("float32", excluded_layers or ())

    def float16(self, excluded_layers: _Kinds = None) -> Self:
        """`astype` float16, but for the layers of these classes: by default, `BatchNorm`."""
        return self._convert("float16", excluded_layers)

    def bfloat16(self, excluded_layers: _Kinds = None) -> Self:
        """As `float16`, for bfloat16."""
        return self._convert("bfloat16", excluded_layers)

    _stays_wide = False
    """Whether `float16` and `bfloat16` leave it out by default."""

    def _convert(self, dtype: DTypeLike, excluded: _Kinds) -> Self:
        for layer in self.sublayers(include_self=True):
            if not (
                layer._stays_wide if excluded is None else type(layer) in nest.as_list(excluded)
            ):
                layer._convert_own(as_dtype(dtype))
        return self

    def _convert_own(self, dtype: dtypes.DType) -> None:
        refuse_if_recording("changing a layer's dtype", "do it outside the compiled function")
        self._dtype = dtype.name
        with modes(grad_enabled=False):
            for tensor in (*self._parameters.values(), *self._buffers.values()):
                if tensor is not None and tensor.dtype in dtypes.FLOATS and tensor.dtype != dtype:
                    write(tensor, converted(tensor, dtype), "astype")
                    tensor.grad = None if tensor.grad is None else converted(tensor.grad, dtype)

    def state_dict(
        self,
        destination: Any = None,
        include_sublayers: bool | str = True,
        structured_name_prefix: str | bool = "",
        use_hook: bool = True,
        keep_vars: bool | None = None,
        *,
        prefix: str | None = None,
    ) -> OrderedDict[str, Any]:
        """The parameters and persistable buffers themselves, by their paths.

        In PyTorch's form, `(destination, prefix, keep_vars)`, they are detached by default.
        """
        if isinstance(include_sublayers, str):
            prefix, include_sublayers = include_sublayers, True
            keep_vars = keep_vars or bool(structured_name_prefix)
        keep_vars = prefix is None if keep_vars is None else keep_vars
        return Gathering(include_sublayers, False, use_hook, keep_vars).gather(
            self,
            OrderedDict() if destination is None else destination,
            str(structured_name_prefix) if prefix is None else prefix,
        )

    def to_static_state_dict(
        self,
        destination: Any = None,
        include_sublayers: bool = True,
        structured_name_prefix: str = "",
        use_hook: bool = True,
        keep_vars: bool = True,
    ) -> OrderedDict[str, Any]:
        """`state_dict`, with the buffers that are not persistable too."""
        return Gathering(include_sublayers, True, use_hook, keep_vars).gather(
            self, OrderedDict() if destination is None else destination, structured_name_prefix
        )

    def set_state_dict(
        self, state_dict: Mapping[str, Any], use_structured_name: bool = True
    ) -> tuple[list[str], list[str]]:
        """Give the missing and the unexpected keys. A missing or misshapen entry also warns."""
        own = Layer.state_dict(self, use_hook=False)
        by_key = own if use_structured_name else {each.name: each for each in own.values()}
        return load_into(by_key, state_dict)

    def load_state_dict(
        self, state_dict: Mapping[str, Any], strict: bool = True, assign: bool = False
    ) -> IncompatibleKeys:
        """`set_state_dict`. If `strict`, a missing or unexpected key is an error.

        As in Paddle, the values are copied, also with `assign`.
        """
        keys = IncompatibleKeys(*self.set_state_dict(state_dict))
        if strict and any(keys):
            raise RuntimeError(f"the state dict does not fit this {type(self).__name__}: {keys}")
        return keys

    set_dict = load_dict = set_state_dict
    add_module = register_module = add_sublayer
    get_submodule, set_submodule = get_sublayer, set_sublayer
    register_parameter = add_parameter
    register_forward_hook = register_forward_post_hook
    create_variable = create_tensor

    def extra_repr(self) -> str:
        """The settings to show when the layer is printed."""
        return ""

    def __repr__(self) -> str:
        lines = [f"({name}): {layer!r}" for name, layer in self._sub_layers.items()]
        if not lines:
            return f"{type(self).__name__}({self.extra_repr()})"
        body = textwrap.indent("\n".join(filter(None, [self.extra_repr(), *lines])), "  ")
        return f"{type(self).__name__}(\n{body}\n)"


def _first_input_among(keywords: dict[str, Any], forward: Callable[..., Any]) -> tuple[Any, ...]:
    """Takes it out. A stock layer's may be called `x` or `input`."""
    is_stock = isinstance(forward, MethodType) and forward.__module__.startswith("xdsl_pir.")
    return tuple(keywords.pop(name) for name in ("x", "input") if is_stock and name in keywords)


def _checked(name: str, value: _Item, kind: type) -> _Item:
    if value is not None and not isinstance(value, kind):
        raise TypeError(f"{name!r} must be a {kind.__name__} or None, not {type(value).__name__}")
    return value


def _distinct(
    named: Iterator[tuple[str, _Item | None]], once: bool = True
) -> Iterator[tuple[str, _Item]]:
    """Without None, and if `once`, without repeats."""
    seen = set()
    for name, item in named:
        if item is not None and not (once and id(item) in seen):
            seen.add(id(item))
            yield name, item

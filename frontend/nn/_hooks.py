"""The hooks that run before and after a layer's `forward`."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ..core.handles import RemovableHandle
from ..core.state import recordable

if TYPE_CHECKING:
    from .layer import Layer

Hook = Callable[..., Any]


@dataclass(eq=False)
class HookKey:
    """The key of a hook in a layer's table, which also says how to call the hook."""

    with_kwargs: bool
    always_call: bool = False


def register(hooks: dict[Any, Hook], hook: Hook, key: HookKey, prepend: bool) -> RemovableHandle:
    handle = RemovableHandle(hooks, hook, key)
    for other in [each for each in hooks if prepend and each is not key]:
        hooks[other] = hooks.pop(other)
    return handle


def call_with_hooks(layer: Layer, inputs: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    outputs, pending = None, list(layer._forward_post_hooks.items())

    def after(key: HookKey, hook: Hook) -> Any:
        return recordable(hook)(layer, inputs, *[kwargs] * key.with_kwargs, outputs)

    try:
        for key, hook in tuple(layer._forward_pre_hooks.items()):
            changed = recordable(hook)(layer, inputs, *[kwargs] * key.with_kwargs)
            if changed is not None and key.with_kwargs:
                inputs, kwargs = changed
            elif changed is not None:
                inputs = changed if isinstance(changed, tuple) else (changed,)
        outputs = recordable(layer.forward)(*inputs, **kwargs)
        while pending:
            if (changed := after(*pending.pop(0))) is not None:
                outputs = changed
    except Exception:
        for key, hook in (pair for pair in pending if pair[0].always_call):
            try:
                after(key, hook)
            except Exception as second:  # The first error is the one to raise.
                warnings.warn(f"a hook with always_call failed too: {second!r}", stacklevel=3)
        raise
    return outputs

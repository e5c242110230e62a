"""A PyLayer's methods as host calls. Each of the two that needs no real data stays compiled."""

from __future__ import annotations

import inspect
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from ..autograd.py_layer import PyLayer, PyLayerContext
from ..autograd.pylayer_call import PyLayerCall
from ..core import nest
from ..core.tensor import Tensor, wrap
from .callbacks import Kept
from .recorder import Recorder

_KEPT = "_kept_on_host"


def key_of(method: Any) -> Hashable:
    """The same in each recording, also for a layer that the function itself defines."""
    return getattr(inspect.unwrap(method), "__code__", type(method))


def is_on_host(recorder: Recorder, method: object) -> bool:
    return bool(recorder.plan.on_host) and key_of(method) in recorder.plan.on_host


@contextmanager
def recording(recorder: Recorder, method: object) -> Iterator[None]:
    """If the code in here asks for a tensor's data, this is the method that goes to the host."""
    recorder.host.methods.append(recorder.observer.unseen(key_of, method))
    try:
        yield
    finally:
        recorder.host.methods.pop()


def _all_leaves(value: object) -> list[object]:
    items = nest.children(value)
    return [value] if items is None else [x for item in items.values() for x in _all_leaves(item)]


def forward_on_host(
    recorder: Recorder,
    layer: type[PyLayer],
    context: PyLayerContext,
    args: Sequence[object],
    kwargs: dict[str, Any],
) -> Any:
    """Gives what the forward returns, and fills in the `context` as the forward would."""
    keeps_whole = layer.backward is PyLayer.backward or is_on_host(recorder, layer.backward)

    def forward(args: Sequence[object], kwargs: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
        returned = layer.forward(real := PyLayerContext(), *args, **kwargs)
        if not keeps_whole:
            return returned, vars(real)
        marks = {
            name: getattr(real, name) for name in ("_non_differentiable", "_materialize_grads")
        }
        return returned, marks | {_KEPT: Kept(real)}

    name = f"{layer.__name__}.forward"
    returned, left = recorder.host.try_and_call(name, forward, (args, kwargs), [layer])
    # A compiled backward would take any Python value for a constant. Only the arguments are.
    defaults = [getattr(layer.forward, name, None) for name in ("__defaults__", "__kwdefaults__")]
    constants = set(map(id, _all_leaves((args, kwargs, defaults, None))))
    values = _all_leaves([value for key, value in left.items() if key != "_materialize_grads"])
    if not all(isinstance(value, Tensor) or id(value) in constants for value in values):
        raise recorder.again(on_host=recorder.plan.on_host | {key_of(layer.backward)})
    vars(context).update(left)
    return returned


def backward_on_host(
    recorder: Recorder,
    call: PyLayerCall,
    context: PyLayerContext,
    arriving: Sequence[Tensor | None],
    inputs: Sequence[Tensor],
    wanted: Sequence[bool],
) -> list[Tensor | None]:
    """A gradient, or None, for each of the layer's `inputs`."""

    def backward(left: dict[str, Any], arriving: list[Any], _: object) -> list[Tensor | None]:
        if (real := left.get(_KEPT)) is None:
            vars(real := PyLayerContext()).update(left)
        returned = call.layer.backward(real, *call.backward_arguments(arriving))
        # A gradient that is passed on as it came is a result like any other.
        return [g if g is None else wrap(g._data) for g in call.input_gradients(returned, wanted)]

    left = {
        name: value
        for name, value in vars(context).items()
        if name not in ("_restore", "_non_differentiable")
    }
    # What the host kept depends on the inputs. A higher order must see that, and be refused.
    hidden = [tensor for tensor, want in zip(inputs, wanted) if want and _KEPT in left]
    return recorder.host.try_and_call(
        f"{call.layer.__name__}.backward",
        backward,
        (left, list(arriving), hidden),
        [call.layer],
        lambda slots: {slot.index: tensor for slot, tensor in zip(slots, inputs) if slot},
    )

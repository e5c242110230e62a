"""Tables of a network's layers, from one run: their shapes, parameters and operations."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from xdsl_pir.ops.errors import OpError

from .. import nn
from ..core import nest
from ..core.state import modes
from ..core.tensor import Tensor
from ..tensor.creation import zeros
from .layer import Layer
from .layers.convolution import _Conv


class _Call(NamedTuple):
    layer: Any
    inputs: Any
    output: Any

    def cells(self) -> list[object]:
        shapes = ([x.shape for x in nest.leaves(each, Tensor)] for each in self[1:])
        return [type(self.layer).__name__, *shapes, _size(self.layer.parameters())]


def _size(tensors: Sequence[Tensor]) -> int:
    return sum(tensor.size for tensor in tensors)


def _calls_of_leaves(net: Layer, inputs: Sequence[Any]) -> list[_Call]:
    """Runs the network in eval mode, and leaves its modes as they were."""
    calls, layers = [], net.sublayers(include_self=True)
    were_training = [layer.training for layer in layers]
    hooks = [
        layer.register_forward_post_hook(lambda *call: calls.append(_Call(*call)))
        for layer in layers
        if not layer.sublayers()
    ]
    try:
        net.eval()
        with modes(grad_enabled=False):
            net(*inputs)
    finally:
        for hook in hooks:
            hook.remove()
        for layer, training in zip(layers, were_training):
            layer.training = training
    return calls


def _example(input_size: Any, dtypes: Any) -> list[Tensor]:
    """Zeros for one shape or `InputSpec`, or for each of a list. An open size is 1."""
    is_one = hasattr(input_size, "shape") or all(isinstance(x, int | None) for x in input_size)
    given = [input_size] if is_one else input_size
    kinds = dtypes if isinstance(dtypes, list | tuple) else [dtypes] * len(given)
    return [
        zeros(
            [1 if size in (None, -1) else size for size in getattr(each, "shape", each)],
            kind or getattr(each, "dtype", None),
        )
        for each, kind in zip(given, kinds, strict=True)
    ]


def _print_table(*rows: Sequence[object]) -> None:
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows)]
    for row in rows:
        print("  ".join(str(cell).ljust(width) for cell, width in zip(row, widths)).rstrip())


_COLUMNS = ("Layer", "Input shapes", "Output shapes", "Parameters")


def summary(
    net: Layer, input_size: Any = None, dtypes: Any = None, input: Any = None
) -> dict[str, int]:
    """Prints each layer's shapes for `input`, or an input of this size. Counts the parameters."""
    if input_size is None and input is None:
        raise OpError("summary: give input_size or input")
    calls = _calls_of_leaves(net, _example(input_size, dtypes) if input is None else [input])
    _print_table(_COLUMNS, *(call.cells() for call in calls))
    total, trainable = _size(net.parameters()), _size([p for p in net.parameters() if p.trainable])
    print(f"Parameters: {total:,}, of which {trainable:,} are trainable")
    return {"total_params": total, "trainable_params": trainable}


def _operations(layer: Any, x: Tensor, y: Tensor) -> int:
    """As Paddle counts them: a product with its sum is one, and other layers have none."""
    if isinstance(layer, nn.Linear):
        return layer.weight.shape[0] * y.size
    if isinstance(layer, _Conv):
        taps = layer.weight.size // layer._out_channels
        return y.size * (taps + (layer.bias is not None))
    if isinstance(layer, nn.BatchNorm | nn.BatchNorm2D):
        return 2 * x.size
    if isinstance(layer, nn.LeakyReLU):
        return x.size
    if isinstance(layer, nn.AvgPool1D | nn.AvgPool2D | nn.AvgPool3D):
        return y.size
    if isinstance(layer, nn.AdaptiveAvgPool1D | nn.AdaptiveAvgPool2D | nn.AdaptiveAvgPool3D):
        return y.size * (math.prod(a // b for a, b in zip(x.shape[2:], y.shape[2:])) + 1)
    return 0


def flops(
    net: Layer,
    input_size: Sequence[int],
    custom_ops: Mapping[type, Callable[..., None]] | None = None,
    print_detail: bool = False,
) -> int:
    """The multiply-adds of a run. `custom_ops[kind](layer, inputs, output)` adds to `total_ops`."""
    rows = []
    for call in _calls_of_leaves(net, _example(input_size, None)):
        if (count := (custom_ops or {}).get(type(call.layer))) is None:
            x, y = (nest.leaves(each, Tensor)[0] for each in call[1:])
            rows.append([*call.cells(), _operations(call.layer, x, y)])
        else:
            vars(call.layer)["total_ops"] = zeros([1], "int64")
            count(*call)
            rows.append([*call.cells(), int(call.layer.total_ops)])
            del call.layer.total_ops
    if print_detail:
        _print_table((*_COLUMNS, "Operations"), *rows)
    total = sum(row[-1] for row in rows)
    print(f"Operations: {total:,}. Parameters: {_size(net.parameters()):,}")
    return total

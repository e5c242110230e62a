"""`vmap`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from xdsl_pir.ops.meta import DYNAMIC

from .. import _C_ops
from ..core import generator, nest
from ..core.state import recordable, state
from ..core.tensor import Tensor
from ..jit.transforms import DRAWS_UNASKED
from .staging import Function, misuse, named_after, staged

_RANDOMNESS = ("error", "different", "same")
_Flat = Callable[..., Sequence[Tensor]]
_Results = list[tuple[Tensor, bool]]
"""Each with whether it has an axis of samples."""


def vmap(
    func: Function,
    in_dims: Any = 0,
    out_dims: Any = 0,
    randomness: str = "error",
    *,
    chunk_size: int | None = None,
) -> Function:
    """`func` for each sample along the axes `in_dims`, with its results stacked along `out_dims`.

    Each is an axis, None for what all samples share, or a nest of those that matches the positional
    arguments or the results. Keyword arguments are shared. With `chunk_size`, at most so many
    samples run at once.
    """
    return staged(
        named_after(func, "vmap")(mapped(func, in_dims, out_dims, randomness, chunk_size))
    )


def check_options(randomness: str, chunk_size: int | None) -> None:
    if randomness not in _RANDOMNESS:
        raise misuse(f"randomness must be one of {', '.join(_RANDOMNESS)}, not {randomness!r}")
    if chunk_size is not None and not (isinstance(chunk_size, int) and chunk_size > 0):
        raise misuse(f"chunk_size must be None or a positive integer, not {chunk_size!r}")


def mapped(
    func: Function, in_dims: Any, out_dims: Any, randomness: str, chunk_size: int | None
) -> Function:
    """`vmap` in a recording, and its definition as a loop outside one."""
    check_options(randomness, chunk_size)

    def over_samples(*args: Any, **kwargs: Any) -> Any:
        tensors, axes = nest.leaves(args, Tensor), _axes(in_dims, args, "in_dims", "argument")
        batches = [_samples_first(x, axis) for x, axis in zip(tensors, axes) if axis is not None]
        size, returned = _size_of(batches), None

        def on_sample(*samples: Tensor) -> list[Tensor]:
            nonlocal returned
            pending = iter(samples)
            seen = (x if axis is None else next(pending) for x, axis in zip(tensors, axes))
            returned = recordable(func)(*nest.with_leaves(args, Tensor, seen), **kwargs)
            return nest.leaves(returned, Tensor)

        if state.recorder is None:
            results = _in_python(on_sample, batches, randomness)
        elif chunk_size is None or 0 <= size <= chunk_size:
            results = state.recorder.transforms.vmap(on_sample, batches, randomness)
        else:
            results = _in_chunks(on_sample, batches, randomness, chunk_size)
        places = _axes(out_dims, returned, "out_dims", "result")
        placed = (_placed(*result, axis, batches[0]) for result, axis in zip(results, places))
        return nest.with_leaves(returned, Tensor, placed)

    return over_samples


def _axes(dims: Any, value: Any, option: str, role: str) -> list[int | None]:
    """For each tensor in the nest `value`. One entry of `dims` may stand for a whole part of it."""
    items = nest.children(value)
    if dims is None or (isinstance(dims, int) and not isinstance(dims, bool)):
        if items is not None:
            return [axis for item in items.values() for axis in _axes(dims, item, option, role)]
        if isinstance(value, Tensor):
            return [dims]
        if dims is None:
            return []
        kind = type(value).__name__
        raise misuse(f"vmap: {option} gives an axis for a {role} of type {kind}, not a Tensor")
    if isinstance(value, Tensor) and option == "out_dims" and nest.as_list(dims) != [dims]:
        items = {0: value}
    if items is None or (entries := nest.children(dims)) is None or entries.keys() != items.keys():
        raise misuse(f"vmap: {option} must be an int, None, or match the {role}s, but has {dims!r}")
    return [axis for key in items for axis in _axes(entries[key], items[key], option, role)]


def _moved(x: Tensor, source: int, destination: int, option: str) -> Tensor:
    if not all(-x.ndim <= axis < x.ndim for axis in (source, destination)):
        axis = source or destination
        raise misuse(f"vmap: {option} has the axis {axis}, which a tensor of {x._meta} lacks")
    return x if source % x.ndim == destination % x.ndim else x.moveaxis(source, destination)


def _samples_first(x: Tensor, axis: int) -> Tensor:
    return _moved(x, axis, 0, "in_dims")


def _size_of(batches: Sequence[Tensor]) -> int:
    if not batches:
        raise misuse("vmap: no positional argument is a tensor with an axis in in_dims")
    sizes = list(dict.fromkeys(batch._meta.shape[0] for batch in batches))
    if len(known := [size for size in sizes if size != DYNAMIC]) > 1:
        raise misuse(f"vmap: the arguments must hold equally many samples, but hold {known}")
    return sizes[0]


def _placed(result: Tensor, varies: bool, axis: int | None, batch: Tensor) -> Tensor:
    if axis is None:
        if varies:
            raise misuse("vmap: out_dims is None for a result that differs between samples")
        return result
    if not varies:
        result = _C_ops.assign(_C_ops.expand(result, [batch.shape[0], *result.shape]))
    return _moved(result, 0, axis, "out_dims")


def _in_chunks(function: _Flat, batches: list[Tensor], randomness: str, limit: int) -> _Results:
    """A batch of chunks would run them all at once again, so they follow each other in the IR."""
    assert state.recorder is not None
    if (size := batches[0]._meta.shape[0]) == DYNAMIC:
        raise state.recorder.refuse("chunk_size with a dynamic number of samples", "leave it out")
    if randomness == "same":
        raise state.recorder.refuse("chunk_size with randomness='same'", "leave it out")
    chunks = [
        state.recorder.transforms.vmap(function, [x[at : at + limit] for x in batches], randomness)
        for at in range(0, size, limit)
    ]
    return [
        (_C_ops.concat([part for part, _ in parts], 0), True) if parts[0][1] else parts[0]
        for parts in zip(*chunks)
    ]


def _in_python(function: _Flat, batches: list[Tensor], randomness: str) -> _Results:
    if not (size := batches[0].shape[0]):
        raise misuse("vmap: a function that cannot be recorded needs at least one sample")
    start, rows = generator.STATE._data, list[Sequence[Tensor]]()
    for index in range(size):
        if randomness == "same":
            generator.set_state(start)
        rows.append(function(*(batch[index] for batch in batches)))
        if randomness == "error" and start != generator.STATE._data:
            raise misuse(DRAWS_UNASKED)
        if (found := [x._meta for x in rows[-1]]) != (first := [x._meta for x in rows[0]]):
            shown = (", ".join(map(str, metas)) for metas in (first, found))
            raise misuse("vmap: the first sample gives {}, and another {}".format(*shown))
    return [
        (parts[0], False) if _is_shared(parts) else (_C_ops.stack(list(parts)), True)
        for parts in zip(*rows)
    ]


def _is_shared(parts: Sequence[Tensor]) -> bool:
    """Equal numbers are not enough where there is a history: each sample has its own."""
    first = parts[0]
    return all(
        part is first or (part.stop_gradient and np.array_equal(part._data, first._data))
        for part in parts
    )

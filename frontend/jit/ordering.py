"""The order of a saved model's inputs and outputs, which is Paddle's: a dict goes by its keys."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from xdsl_pir.dialects.pd_op import DataOp
from xdsl_pir.passes.entry import Entry

from ..core import nest
from .arguments import Argument

_Leaf = TypeVar("_Leaf")


def sorted_leaves(value: object, kind: type[_Leaf]) -> list[_Leaf]:
    """Each leaf once. A dict whose keys cannot be compared keeps its own order."""
    if isinstance(value, kind):
        return [value]
    keys = list(items := nest.children(value) or {})
    if isinstance(value, dict):
        with suppress(TypeError):
            keys = sorted(keys)
    return list(dict.fromkeys(leaf for key in keys for leaf in sorted_leaves(items[key], kind)))


def input_order(function: Callable[..., Any], arguments: Any) -> list[str]:
    """The inputs' names. What was passed by keyword takes its place in the signature."""
    positional, keywords = arguments
    parameters: list[str] = []
    with suppress(ValueError):
        parameters += inspect.signature(function).parameters
    listed = [keywords[name] for name in parameters if name in keywords]
    return [each.name for each in sorted_leaves([positional, listed, keywords], Argument)]


def reorder_inputs(entry: Entry, names: list[str]) -> None:
    ports = {op.key.data: op for op in entry.block.ops if isinstance(op, DataOp)}
    for op in (ports[name] for name in reversed(names)):
        if (first := entry.block.first_op) is not None and first is not op:
            entry.block.insert_op_before(entry.block.detach_op(op), first)


def select_outputs(entry: Entry, indices: list[int]) -> None:
    """Only these outputs stay, and are numbered anew in this order."""
    outputs = entry.outputs()
    entry.drop_outputs(outputs)
    for place, index in enumerate(indices):
        entry.add_output(f"fetch_name_{place}", outputs[f"fetch_name_{index}"])

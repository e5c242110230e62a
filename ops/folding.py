"""Computes an op in advance, for every pass and evaluator that folds constants."""

from collections.abc import Sequence
from math import prod
from typing import Any

import numpy as np

from .compute import as_data, attribute_value, kernel_of
from .gradients import as_results
from .meta import Meta, TensorMeta
from .registry import OpDef

FREE_ELEMENTS = 1024
"""A folded result may exceed its operands by this much, so a large `full` stays an op."""


def fold(op: OpDef, args: Sequence[Any], wanted: Sequence[bool] | None = None) -> list[Any]:
    """Each result's data. An attribute that is computed may be given as arrays."""
    plain = [
        attribute_value(declared, arg) if declared.may_be_operand else arg
        for declared, arg in zip(op.spec.args, args)
    ]
    with np.errstate(all="ignore"):
        return [as_data(result) for result in as_results(op, kernel_of(op, wanted)(*plain))]


def is_worthwhile(operands: Sequence[Any], results: Sequence[Meta]) -> bool:
    """Whether the results take little more room than the operands' data, as far as is known."""
    given = sum(x.size for x in _items(operands) if x is not None)
    metas = (meta for meta in _items(results) if isinstance(meta, TensorMeta) and meta.is_static)
    return sum(prod(meta.shape) for meta in metas) <= given + FREE_ELEMENTS


def _items(values: Sequence[Any]) -> list[Any]:
    return [item for value in values for item in (value if isinstance(value, list) else [value])]

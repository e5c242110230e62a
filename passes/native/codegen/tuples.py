"""Where the tensors of a stack's tuple lie. The tuples themselves lie one after another."""

from collections.abc import Sequence
from math import prod

from xdsl.ir import Attribute

from xdsl_pir.dialects.types import is_none, tensor_meta
from xdsl_pir.ops.symbolic import larger

_SLOT_ALIGNMENT = 16


class TupleLayout:
    def __init__(self, types: Sequence[Attribute]) -> None:
        self.metas = [None if is_none(type_) else tensor_meta(type_) for type_ in types]
        self.offsets, end = list[int](), 0
        for meta in self.metas:
            self.offsets.append(end)
            size = 0 if meta is None else prod(meta.shape) * meta.dtype.itemsize
            end += size + -size % _SLOT_ALIGNMENT
        self.size = larger(end, 1)

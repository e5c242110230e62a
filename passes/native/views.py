"""Follows a chain of views back to the buffer that they look at."""

from typing import NamedTuple

import numpy as np
from xdsl.ir import SSAValue

from xdsl_pir.dialects.pd_op.table_op import OpCall
from xdsl_pir.ops.compute import kernel_of
from xdsl_pir.ops.dtypes import Array

from .kinds import Kind, kind_of
from .tensors import name_of, shape_of


class View(NamedTuple):
    root: SSAValue
    probe: Array
    """A view of one untouched byte per element of `root`. numpy works out its strides."""
    buffer: Array

    @property
    def offset(self) -> int:
        return 0 if self.probe is self.buffer else self.probe.ctypes.data - self.buffer.ctypes.data

    @property
    def is_whole(self) -> bool:
        """Whether it has all the root's elements, in their order."""
        return self.probe.flags.c_contiguous and self.probe.size == self.buffer.size

    def through(self, op: OpCall) -> "View | None":
        """None if no strides give the op's result."""
        if name_of(op) != "reshape":
            _, *attributes = op.arguments()
            probe = kernel_of(op.definition)(self.probe, *attributes)
            return self._replace(probe=probe) if np.may_share_memory(probe, self.buffer) else None
        try:
            return self._replace(probe=self.probe.reshape(shape_of(op.results[0]), copy=False))
        except ValueError:
            return None


def whole(value: SSAValue) -> View:
    buffer = np.empty(shape_of(value), np.uint8)
    return View(value, buffer, buffer)


def view_of(value: SSAValue) -> View | None:
    chain: list[OpCall] = []
    while isinstance(op := value.owner, OpCall) and kind_of(op) is Kind.VIEW:
        chain.append(op)
        value = op.operands[0]
    view: View | None = whole(value)
    for op in reversed(chain):
        view = view and view.through(op)
    return view

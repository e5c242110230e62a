"""Which of the caller's tensors a variable is, after a branch or a loop.

`return x if x.norm() < 1 else x / 2` gives the argument itself on one path, and the caller may
change it in place. So an integer goes through the branch beside the tensor, and tells which it is.
It also tells a new tensor that has no gradient on this path.
Unless the tensor is given out, that integer is dead code.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from xdsl.ir import SSAValue

from xdsl_pir.ops import dtypes

from ..core.tensor import Tensor
from .arguments import ArrayValue, Input

if TYPE_CHECKING:
    from .recorder import Recorder


class Originals:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self.tensors: list[Tensor] = []
        """The arguments and outer tensors that some path hands on."""
        self.choices: dict[SSAValue, SSAValue] = {}
        """For a result of a branch or a loop: 1 + its index in `tensors`, or 0 if it is new, or -1
        if it is new and stops the gradient."""

    @property
    def are_followed(self) -> bool:
        recorder = self._recorder
        return recorder.checks.are_possible and all(s.captures is None for s in recorder.scopes)

    def may_be_one(self, tensor: Tensor) -> bool:
        is_chosen = tensor._data is None and tensor._symbol.ssa in self.choices
        return self.are_followed and (is_chosen or self._is_one(tensor))

    def _is_one(self, tensor: Tensor) -> bool:
        if tensor._data is not None:
            return id(tensor) not in self._recorder.observer.new_tensors
        return isinstance(tensor, Input) and not isinstance(tensor, ArrayValue)

    def choice_for(self, value: object) -> SSAValue:
        """Emitted in the current block."""
        code = -1 if isinstance(value, Tensor) and self._recorder.stops(value) else 0
        if isinstance(value, Tensor) and self._is_one(value):
            if not any(value is each for each in self.tensors):
                self.tensors.append(value)
            code = 1 + [*map(id, self.tensors)].index(id(value))
        elif isinstance(value, Tensor) and self.may_be_one(value):
            return self._recorder.visible(self.choices[value._symbol.ssa])
        return self._recorder.emitter.number(code, dtypes.int64)

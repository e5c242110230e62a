"""What another dialect's op implements to take part in our passes.

Pruning and deletion need only xDSL's own `MemoryEffect` traits, such as `Pure`.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from xdsl.ir import Operation, SSAValue
from xdsl.traits import OpTrait

from .emitter import Emitter


class Differentiable(OpTrait, ABC):
    """Gives `autodiff` the gradient rule of an op on builtin tensors."""

    @abstractmethod
    def pull_back(
        self, op: Operation, cotangents: Sequence[SSAValue | None], emitter: Emitter
    ) -> Sequence[SSAValue | None]:
        """From a gradient per result to one per operand. None stands for zero.

        Add ops with `emitter.insert`. They may use the op's operands and results directly:
        inside a loop or a branch, the pass saves those. Unused pure ops are removed again.
        """

"""The pipeline that makes a program for inference."""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass, PassPipeline
from xdsl.transforms.common_subexpression_elimination import CommonSubexpressionElimination

from .fold_batch_norm import FoldBatchNorm
from .fold_constants import FoldConstants
from .freeze import Freeze
from .inline_pylayer import InlinePyLayer
from .prune_backward import PruneBackward


@dataclass(frozen=True)
class Inference(ModulePass):
    name = "inference"

    test: bool = False
    """As for `prune-backward`. Without it, the results stay the same."""

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        passes = (
            PruneBackward(test=self.test),
            InlinePyLayer(),
            Freeze(partial=True),
            FoldConstants(),
            FoldBatchNorm(),
            CommonSubexpressionElimination(),
        )
        PassPipeline(passes).apply(ctx, op)

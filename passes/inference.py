"""The pipeline that makes a program for inference."""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass, PassPipeline
from xdsl.transforms.common_subexpression_elimination import cse

from .entry import concerns_us, our_regions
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
    func: str | None = None

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        if not (self.func or concerns_us(op)):
            return
        passes = (
            PruneBackward(self.test, self.func),
            InlinePyLayer(),
            Freeze(partial=True),
            FoldConstants(),
            FoldBatchNorm(),
        )
        PassPipeline(passes).apply(ctx, op)
        for region in our_regions(op):
            cse(region)

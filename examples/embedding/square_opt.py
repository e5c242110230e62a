"""`pir-opt` with one more pass: `use-square` rewrites `multiply(x, x)` as `square(x)`.

python examples/embedding/square_opt.py examples/embedding/use_square.mlir -p use-square
"""

import sys
from dataclasses import dataclass

from xdsl.passes import ModulePass
from xdsl.pattern_rewriter import PatternRewriteWalker, RewritePattern, op_type_rewrite_pattern

from xdsl_pir.dialects.pd_op.generated import MultiplyOp, SquareOp
from xdsl_pir.tools import opt


class SquareOfProduct(RewritePattern):
    @op_type_rewrite_pattern
    def match_and_rewrite(self, op: MultiplyOp, rewriter):
        if op.x is op.y:
            square = SquareOp(op.x)
            square.attributes, square.location = op.attributes, op.location
            rewriter.replace(op, square)


@dataclass(frozen=True)
class UseSquare(ModulePass):
    name = "use-square"

    def apply(self, ctx, op):
        PatternRewriteWalker(SquareOfProduct()).rewrite_module(op)


if __name__ == "__main__":
    sys.exit(opt.main(passes=[UseSquare]))

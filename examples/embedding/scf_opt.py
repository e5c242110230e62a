"""`pir-opt`, taught how values pass through the regions of `scf.for` and `scf.if`.

python examples/embedding/scf_opt.py examples/embedding/scf_regions.mlir -p 'autodiff{wrt=x}'
"""

import sys

from xdsl.dialects import scf

from xdsl_pir.dialects.interfaces import Flow, RegionFlow, Route, Runs, Sender
from xdsl_pir.tools.opt import main


class ForFlow(RegionFlow):
    def flow(self, op):
        # The bounds and the step are on no route, nor is the body's first argument, the index.
        body = op.body.block
        carried = Route([Sender(op, 3), Sender(body.last_op)], [body.args[1:], op.results])
        return Flow(op, Runs.REPEATEDLY, [body], [carried])


class IfFlow(RegionFlow):
    def flow(self, op):
        branches = [block for region in op.regions for block in region.blocks]
        yielded = Route([Sender(block.last_op) for block in branches], [op.results])
        return Flow(op, Runs.EXACTLY_ONE, branches, [yielded])


scf.ForOp.traits.add_trait(ForFlow())
scf.IfOp.traits.add_trait(IfFlow())

if __name__ == "__main__":
    sys.exit(main())

"""Marks each floating-point result that no gradient can reach with `stop_gradient`.

A gradient starts at every input and parameter that lacks the mark. A pylayer's results stop it
only if all that the layer yields do, and a layer with a backward passes one whenever an input
needs it, whatever its forward computes, except through its `non_differentiable` results.
"""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.marks import set_stop_gradient
from xdsl_pir.dialects.pir.control import yielded
from xdsl_pir.dialects.types import is_data, is_differentiable
from xdsl_pir.dialects.verification import is_ours

from .autodiff.activity import GradientPaths
from .entry import concerns_us, program_of


@dataclass(frozen=True)
class InferStopGradient(ModulePass):
    name = "infer-stop-gradient"

    func: str | None = None

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        if not (self.func or concerns_us(op)):
            return
        entry = program_of(op, self.func)
        paths = GradientPaths(entry.block)
        for layer in entry.block.walk():
            if isinstance(layer, pir.PyLayerOp):
                results = [result for result in layer.results if result.index not in layer.marked]
                paths.link_all([*yielded(layer.forward.block)], (layer, "yields"), results)
        sources = [*entry.inputs().values(), *(source.value for source in entry.parameters())]
        reached = paths.downstream_of(sources)
        for marked in filter(is_ours, entry.block.ops):
            floats = [r for r in marked.results if is_data(r.type) and is_differentiable(r.type)]
            set_stop_gradient(marked, [result.index for result in floats if result not in reached])

"""How values pass through the regions of MLIR's `scf` ops. It needs no import of that dialect."""

from xdsl.ir import Operation

from .effects import only_reads
from .interfaces import Flow, RegionFlow, Route, Runs, Sender, attach
from .walking import blocks_of, terminator_of


class _For(RegionFlow):
    def flow(self, op: Operation) -> Flow:
        # The bounds and the step are on no route, nor is the body's first argument, the index.
        (body,) = blocks_of(op)
        carried = Route([Sender(op, 3), Sender(terminator_of(body))], [body.args[1:], op.results])
        return Flow(op, Runs.REPEATEDLY, [body], [carried])


class _Branch(RegionFlow):
    def flow(self, op: Operation) -> Flow:
        blocks = list(blocks_of(op))
        yields = [Sender(terminator_of(block)) for block in blocks]
        return Flow(op, Runs.EXACTLY_ONE, blocks, [Route(yields, [op.results], "the branches")])


class _While(RegionFlow):
    def flow(self, op: Operation) -> Flow:
        before, after = blocks = list(blocks_of(op))
        entering, again = Sender(op), Sender(terminator_of(after))
        tested = Sender(terminator_of(before), 1)
        if tuple(tested.values) == before.args and all(map(only_reads, before.ops)):
            routes = [Route([entering, tested, again], [before.args, after.args, op.results])]
        else:
            routes = [
                Route([entering, again], [before.args]),
                Route([tested], [after.args, op.results]),
            ]
        return Flow(op, Runs.REPEATEDLY, blocks, routes)


attach("scf.for", _For())
attach("scf.if", _Branch())
attach("scf.index_switch", _Branch())
attach("scf.while", _While())

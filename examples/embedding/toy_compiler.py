"""A small compiler on xDSL, with a dialect of its own, that gets its gradients from our passes.

    python examples/embedding/toy_compiler.py

Its type `!toy.point` has a zero and a sum (`Additive`), its ops have rules (`Differentiable`), and
its loop `toy.repeat` says how values pass through it (`RegionFlow`). `toy.snap` has no rule, so the
program wraps it in a `pir.pylayer` with a surrogate backward. The compiler runs the result itself.
"""

from typing import ClassVar

import numpy as np
from xdsl.context import Context
from xdsl.dialects import arith, func, scf
from xdsl.dialects.builtin import Builtin, IndexType, f64
from xdsl.ir import Dialect, ParametrizedAttribute, TypeAttribute
from xdsl.irdl import (
    IRDLOperation,
    irdl_attr_definition,
    irdl_op_definition,
    operand_def,
    region_def,
    result_def,
    traits_def,
    var_operand_def,
    var_result_def,
)
from xdsl.parser import Parser
from xdsl.passes import PassPipeline
from xdsl.traits import IsTerminator, Pure, RecursiveMemoryEffect

from xdsl_pir.dialects import DIALECTS, pir
from xdsl_pir.dialects.interfaces import (
    Additive,
    Differentiable,
    Flow,
    RegionFlow,
    Route,
    Runs,
    Sender,
    attach,
)
from xdsl_pir.passes import PASSES


@irdl_attr_definition
class PointType(ParametrizedAttribute, TypeAttribute):
    name = "toy.point"


class ToyOp(IRDLOperation):
    inputs = var_operand_def()
    result = result_def()
    traits = traits_def(Pure())
    assembly_format = "`(` $inputs `)` attr-dict `:` functional-type($inputs, $result)"
    GIVES: ClassVar = PointType()

    @classmethod
    def emit(cls, emitter, *inputs):
        return emitter.insert(cls(operands=[inputs], result_types=[cls.GIVES])).result


@irdl_op_definition
class OriginOp(ToyOp):
    name = "toy.origin"
    compute = staticmethod(lambda: np.zeros(2))


@irdl_op_definition
class SnapOp(ToyOp):
    name = "toy.snap"
    compute = staticmethod(np.round)


class AddGradient(Differentiable):
    def pull_back(self, op, cotangents, emitter):
        return [cotangents[0], cotangents[0]]


@irdl_op_definition
class AddOp(ToyOp):
    name = "toy.add"
    compute = staticmethod(np.add)
    traits = traits_def(AddGradient())


class ScaleGradient(Differentiable):
    def pull_back(self, op, cotangents, emitter):
        (point, factor), (gradient,) = op.operands, cotangents
        return [ScaleOp.emit(emitter, gradient, factor), DotOp.emit(emitter, gradient, point)]


@irdl_op_definition
class ScaleOp(ToyOp):
    name = "toy.scale"
    compute = staticmethod(np.multiply)
    traits = traits_def(ScaleGradient())


class DotGradient(Differentiable):
    def pull_back(self, op, cotangents, emitter):
        return [ScaleOp.emit(emitter, other, cotangents[0]) for other in reversed(op.operands)]


@irdl_op_definition
class DotOp(ToyOp):
    name = "toy.dot"
    compute = staticmethod(np.dot)
    traits = traits_def(DotGradient())
    GIVES: ClassVar = f64


class PointSums(Additive):
    def zero(self, like, emitter):
        return OriginOp.emit(emitter)

    def add(self, a, b, emitter):
        return AddOp.emit(emitter, a, b)


attach(PointType.name, PointSums())


class RepeatFlow(RegionFlow):
    def flow(self, op):
        # The count is on no route. The other operands go round the body, and become the results.
        body = op.body.block
        carried = Route([Sender(op, 1), Sender(body.last_op)], [body.args, op.results])
        return Flow(op, Runs.REPEATEDLY, [body], [carried])


@irdl_op_definition
class RepeatOp(IRDLOperation):
    name = "toy.repeat"
    count = operand_def(IndexType)
    initial = var_operand_def()
    outputs = var_result_def()
    body = region_def("single_block")
    traits = traits_def(RepeatFlow(), RecursiveMemoryEffect())


@irdl_op_definition
class NextOp(IRDLOperation):
    name = "toy.next"
    values = var_operand_def()
    traits = traits_def(IsTerminator(), Pure())


TOY = Dialect("toy", [OriginOp, SnapOp, AddOp, ScaleOp, DotOp, RepeatOp, NextOp], [PointType])

SOURCE = """
!p = !toy.point
func.func @main(%start: !p, %rate: f64, %steps: index) -> f64 {
  %end = "toy.repeat"(%steps, %start) ({
  ^bb0(%at: !p):
    %step = toy.scale(%at, %rate) : (!p, f64) -> !p
    %moved = toy.add(%at, %step) : (!p, !p) -> !p
    "toy.next"(%moved) : (!p) -> ()
  }) : (index, !p) -> !p
  %cell = pir.pylayer(%end) : (!p) -> !p {
  ^bb0(%inlet: !pir.inlet<>, %a: !p):
    %snapped = toy.snap(%a) : (!p) -> !p
    pir.yield %snapped : !p
  } backward {
  ^bb0(%outlet: !pir.outlet<>, %gradient: !p):
    pir.yield %gradient : !p
  }
  %y = toy.dot(%cell, %start) : (!p, !p) -> f64
  func.return %y : f64
}
"""


def run(block, arguments, values):
    """Besides its own ops, a gradient has arith and scf for its loops, and our stacks."""
    values.update(zip(block.args, arguments))
    for op in block.ops:
        results = operands = [values[operand] for operand in op.operands]
        match op:
            case ToyOp():
                results = [op.compute(*operands)]
            case RepeatOp():
                count, *results = operands
                for _ in range(count):
                    results = run(op.body.block, results, values)
            case scf.ForOp():
                results = operands[3:]
                for index in range(*operands[:3]):
                    results = run(op.body.block, [index, *results], values)
            case arith.ConstantOp():
                results = [op.value.value.data]
            case arith.AddiOp() | arith.AddfOp():
                results = [sum(operands)]
            case pir.StackCreateOp():
                results = [[]] * 3
            case pir.TuplePushOp():
                operands[0].append(operands[1:])
            case pir.TuplePopOp():
                results = operands[0].pop()
            case _ if op.has_trait(IsTerminator):
                return operands
            case _:
                raise NotImplementedError(op.name)
        values.update(zip(op.results, results))


if __name__ == "__main__":
    context = Context()
    for dialect in (Builtin, func.Func, TOY):
        context.load_dialect(dialect)
    for name, load in DIALECTS.items():
        context.register_dialect(name, load)
    module = Parser(context, SOURCE).parse_module()
    pipeline = PassPipeline.parse_spec(PASSES, "autodiff{wrt=start,rate},inline-pylayer,prune")
    pipeline.apply(context, module)
    module.verify()
    print(module)
    y, by_start, by_rate = run(module.ops.first.body.block, [np.array([1.0, 2.0]), 0.5, 3, 1.0], {})
    print("y", y, "by start", by_start, "by rate", by_rate)

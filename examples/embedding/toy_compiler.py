"""A small compiler on xDSL, with a dialect of its own, that gets its gradients from our passes.

    python examples/embedding/toy_compiler.py

`toy.cube` has a gradient rule, by the `Differentiable` trait. `toy.step` has none, so the program
wraps it in a `pir.pylayer` with a surrogate backward. The compiler runs the result itself.
"""

import numpy as np
from xdsl.context import Context
from xdsl.dialects.builtin import Builtin
from xdsl.dialects.func import Func, FuncOp, ReturnOp
from xdsl.ir import Dialect
from xdsl.irdl import IRDLOperation, irdl_op_definition, result_def, traits_def, var_operand_def
from xdsl.parser import Parser
from xdsl.passes import PassPipeline
from xdsl.traits import Pure

from xdsl_pir.dialects import DIALECTS
from xdsl_pir.dialects.interfaces import Differentiable
from xdsl_pir.passes import PASSES


class ToyOp(IRDLOperation):
    inputs = var_operand_def()
    result = result_def()
    traits = traits_def(Pure())
    assembly_format = "`(` $inputs `)` attr-dict `:` functional-type($inputs, $result)"

    def __init__(self, *inputs):
        super().__init__(operands=[inputs], result_types=[inputs[0].type])


@irdl_op_definition
class StepOp(ToyOp):
    name = "toy.step"
    compute = staticmethod(lambda x: (x > 0).astype(x.dtype))


@irdl_op_definition
class MulOp(ToyOp):
    name = "toy.mul"
    compute = staticmethod(np.multiply)


@irdl_op_definition
class CubeSlopeOp(ToyOp):
    name = "toy.cube_slope"
    compute = staticmethod(lambda x, dy: 3 * x * x * dy)


class CubeGradient(Differentiable):
    def pull_back(self, op, cotangents, emitter):
        return [emitter.insert(CubeSlopeOp(op.operands[0], cotangents[0])).result]


@irdl_op_definition
class CubeOp(ToyOp):
    name = "toy.cube"
    compute = staticmethod(lambda x: x**3)
    traits = traits_def(CubeGradient())


SOURCE = """
!t = tensor<3xf32>
func.func @main(%x: !t) -> !t {
  %cubed = toy.cube(%x) : (!t) -> !t
  %y = pir.pylayer(%cubed) : (!t) -> !t {
  ^bb0(%inlet: !pir.inlet<!t>, %a: !t):
    %fired = toy.step(%a) : (!t) -> !t
    pir.tuple_push %inlet[%fired] : !t
    pir.yield %fired : !t
  } backward {
  ^bb0(%outlet: !pir.outlet<!t>, %dy: !t):
    %fired = pir.tuple_pop %outlet : !t
    %da = toy.mul(%dy, %fired) : (!t, !t) -> !t
    pir.yield %da : !t
  }
  func.return %y : !t
}
"""


def run(function: FuncOp, *arguments):
    values = dict(zip(function.args, arguments))
    for op in function.body.ops:
        operands = [values[operand] for operand in op.operands]
        if isinstance(op, ReturnOp):
            return operands
        values[op.result] = op.compute(*operands)


if __name__ == "__main__":
    context = Context()
    for dialect in (Builtin, Func, Dialect("toy", [StepOp, MulOp, CubeOp, CubeSlopeOp])):
        context.load_dialect(dialect)
    for name, load in DIALECTS.items():
        context.register_dialect(name, load)
    module = Parser(context, SOURCE).parse_module()
    PassPipeline.parse_spec(PASSES, "autodiff{wrt=x},inline-pylayer,prune").apply(context, module)
    module.verify()
    print(module)
    y, dx = run(module.ops.first, np.float32([-1, 1, 2]), np.ones(3, np.float32))
    print("y", y, "dx", dx)

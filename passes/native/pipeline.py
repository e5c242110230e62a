"""`lower-native`: the whole pipeline of the native back end, from `pd_op` to keyed kernels."""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass, PassPipeline

from xdsl_pir.dialects.type_inference import infer_types
from xdsl_pir.dialects.types import is_data, meta_of, set_type, type_of

from ..entry import Entry, concerns_us
from ..lowering.options import ExportOptions, with_shape
from ..pd_op_to_kernel import PdOpToKernel, lift
from ..raise_to_pir import raise_to_pir
from .buffers import PlanBuffers
from .fusion import FuseKernels
from .outlining import OutlineNative
from .primitives import NativePrimitives


@dataclass(frozen=True)
class LowerNative(ModulePass):
    name = "lower-native"

    shape: tuple[str, ...] = ()
    """The shapes of inputs, each as `"image=1,3,224,224"`. -1 leaves a size as it is."""
    singly: bool = False
    """As for `outline-native`."""
    reuse: bool = True
    """As for `plan-buffers`."""

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        if not (self.shape or concerns_us(op)):
            return
        raise_to_pir(op)
        lift(op)
        inputs = Entry(op.body.block).inputs()
        (options := ExportOptions.parse(self.shape)).check_names(inputs)
        for name, shape in options.shapes.items():
            declared = meta_of(type_) if is_data(type_ := inputs[name].type) else None
            set_type(inputs[name], type_of(with_shape(name, declared, shape)))
        if self.shape:
            infer_types(op.body.block)
        passes = (
            NativePrimitives(),
            FuseKernels(),
            OutlineNative(singly=self.singly),
            PlanBuffers(reuse=self.reuse),
            PdOpToKernel(),
        )
        PassPipeline(passes).apply(ctx, op)

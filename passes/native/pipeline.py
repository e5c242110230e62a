"""`lower-native`: the whole pipeline of the native back end, from `pd_op` to keyed kernels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import SSAValue
from xdsl.passes import ModulePass, PassPipeline

from xdsl_pir.dialects.type_inference import infer_types
from xdsl_pir.dialects.types import describe_type, fits, is_tensor, set_type, tensor_meta, type_of
from xdsl_pir.ops.errors import PirError, did_you_mean
from xdsl_pir.ops.meta import DYNAMIC, TensorMeta

from ..entry import Entry
from ..lowering.options import parse_shapes
from ..pd_op_to_kernel import PdOpToKernel, lift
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
        lift(op)
        inputs = Entry(op.body.block).inputs()
        for name, shape in parse_shapes(self.shape).items():
            _set_shape(inputs, name, shape)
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


def _set_shape(inputs: Mapping[str, SSAValue], name: str, shape: Sequence[int]) -> None:
    if name not in inputs:
        raise PirError(f"the program has no input {name!r}{did_you_mean(name, inputs)}")
    declared = inputs[name].type
    if is_tensor(declared) and min(shape, default=0) >= DYNAMIC:
        meta = tensor_meta(declared)
        known = meta.dims if meta.dims and len(meta.dims) == len(shape) else shape
        sizes = tuple(old if new == DYNAMIC else new for old, new in zip(known, shape))
        if fits(sized := type_of(TensorMeta(sizes, meta.dtype)), declared):
            return set_type(inputs[name], sized)
    raise PirError(f"the input {name!r} is {describe_type(declared)}, not of shape {list(shape)}")

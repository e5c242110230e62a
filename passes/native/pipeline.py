"""`lower-native`: the whole pipeline of the native back end, from `pd_op` to keyed kernels."""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import SSAValue
from xdsl.passes import ModulePass, PassPipeline

from xdsl_pir.dialects.type_inference import infer_types
from xdsl_pir.dialects.types import is_data, meta_of, set_type, type_of
from xdsl_pir.ops.meta import DYNAMIC, Shape
from xdsl_pir.ops.size_programs import SizeTable

from ..entry import Entry, concerns_us
from ..lowering.options import ExportOptions, example_of, with_shape
from ..pd_op_to_kernel import PdOpToKernel, lift
from ..raise_to_pir import raise_to_pir
from .buffers import PlanBuffers
from .channels_last import ChannelsLast
from .codegen.machine import Machine
from .donation import DonateBuffers
from .fusion import FuseKernels
from .open_sizes import open_inputs, pass_sizes, space_of
from .outlining import OutlineNative
from .primitives import NativePrimitives
from .rematerialization import Rematerialize
from .row_tiling import TileRows


@dataclass(frozen=True)
class LowerNative(ModulePass):
    name = "lower-native"

    shape: tuple[str, ...] = ()
    """The shapes of inputs, each as `"image=1,3,224,224"`. -1 leaves a size as it is, and -N
    makes it a symbol whose typical value is N."""
    singly: bool = False
    """As for `outline-native`."""
    reuse: bool = True
    """As for `plan-buffers`."""
    donate: bool = False
    """Whether to run `donate-buffers`."""

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        if not (self.shape or concerns_us(op)):
            return
        raise_to_pir(op)
        lift(op)
        inputs = Entry(op.body.block).inputs()
        (options := ExportOptions.parse(self.shape)).check_names(inputs)
        examples: dict[SSAValue, Shape] = {}
        for name, shape in options.shapes.items():
            declared = meta_of(type_) if is_data(type_ := inputs[name].type) else None
            set_type(inputs[name], type_of(meta := with_shape(name, declared, shape)))
            if min(shape, default=0) < DYNAMIC:
                examples[inputs[name]] = example_of(meta, shape)
        open_inputs([*examples], [*examples.values()])
        if self.shape:
            infer_types(op.body.block)
        space = space_of(op)
        self.choose_primitives(ctx, op)
        self.form_kernels(ctx, op, space and SizeTable(space))

    def choose_primitives(self, ctx: Context, op: ModuleOp, machine: Machine | None = None) -> None:
        """The first half. After it, the back end splits off the work on fixed weights."""
        NativePrimitives().apply(ctx, op)
        (ChannelsLast() if machine is None else ChannelsLast.suiting(machine)).apply(ctx, op)

    def form_kernels(self, ctx: Context, op: ModuleOp, table: SizeTable | None) -> None:
        if table is not None:
            table.space.is_settled = True
        if not self.singly:
            TileRows().apply(ctx, op)
        passes = (
            Rematerialize(),
            FuseKernels(),
            OutlineNative(singly=self.singly),
            PlanBuffers(reuse=self.reuse),
        )
        PassPipeline(passes).apply(ctx, op)
        if self.donate:
            DonateBuffers().apply(ctx, op)
        if table is not None:
            pass_sizes(op, table)
        PdOpToKernel().apply(ctx, op)

"""Picks the loop nest for a kernel."""

from collections.abc import Callable

from xdsl_pir.dialects.pd_op.table_op import OpCall

from ..geometry import is_depthwise
from ..kinds import Kind
from ..tensors import name_of
from . import attention
from .channel_windows import Depthwise, Pool, emit_sum_of_pixels
from .convolutions import Convolution, FilterAdjoint
from .filter_adjoints import emit_filter_adjoint
from .indexing import emit_gather, emit_row_scatter, emit_row_write, emit_scatter
from .kernel import Kernel, Launch
from .nests import emit_concat, emit_iota, emit_nest
from .packed_products import IndirectConvolution, PackedMatmul, PlanarConvolution
from .products import Matmul
from .turned_nests import emit_turned_nest
from .unpooling import emit_unpool
from .windows import (
    emit_depthwise,
    emit_depthwise_filter_adjoint,
    emit_fold,
    emit_pool,
    emit_pool_index,
)
from .winograd import PackedWinograd, UnpackedWinograd
from .winograd_adjoint import WinogradAdjoint


def _emit_convolution(kernel: Kernel, op: OpCall) -> list[Launch]:
    return emit_depthwise(kernel, op) if is_depthwise(op) else Convolution(kernel, op).emit()


def _emit_filter_adjoint(kernel: Kernel, op: OpCall) -> list[Launch]:
    if is_depthwise(op):
        return emit_depthwise_filter_adjoint(kernel, op)
    return FilterAdjoint(kernel, op).emit()


def _emit_packed_convolution(kernel: Kernel, op: OpCall) -> list[Launch]:
    return (PlanarConvolution if op.argument("planar") else IndirectConvolution)(kernel, op).emit()


_EMITTERS: dict[str, Callable[[Kernel, OpCall], list[Launch]]] = {
    "matmul": lambda kernel, op: Matmul(kernel, op).emit(),
    "convolution": _emit_convolution,
    "convolution_filter_adjoint": _emit_filter_adjoint,
    "max_pool": emit_pool,
    "average_pool": emit_pool,
    "max_pool_index": emit_pool_index,
    "fold": emit_fold,
    "packed_matmul": lambda kernel, op: PackedMatmul(kernel, op).emit(),
    "packed_convolution": _emit_packed_convolution,
    "byte_matmul": lambda kernel, op: PackedMatmul(kernel, op).emit(),
    "byte_convolution": lambda kernel, op: IndirectConvolution(kernel, op).emit(),
    "winograd_convolution": lambda kernel, op: PackedWinograd(kernel, op).emit(),
    "unpacked_winograd": lambda kernel, op: UnpackedWinograd(kernel, op).emit(),
    "winograd_input_adjoint": lambda kernel, op: UnpackedWinograd(kernel, op).emit(),
    "winograd_filter_adjoint": lambda kernel, op: WinogradAdjoint(kernel, op).emit(),
    "filter_adjoint_channels_last": emit_filter_adjoint,
    "unpool_channels_last": emit_unpool,
    "depthwise_channels_last": lambda kernel, op: Depthwise(kernel, op).emit(),
    "pool_channels_last": lambda kernel, op: Pool(kernel, op).emit(),
    "sum_of_pixels": emit_sum_of_pixels,
    "index_select": emit_gather,
    "take_along_axis": emit_gather,
    "put_along_axis": emit_scatter,
    "scatter_nd_add": emit_row_scatter,
    "scatter_rows": emit_row_write,
    "attention": lambda kernel, op: attention.Forward(kernel, op).emit(),
    "attention_adjoint": lambda kernel, op: attention.Adjoint(kernel, op).emit(),
    "iota": emit_iota,
    "concat": emit_concat,
}


def emit_kernel(kernel: Kernel) -> list[Launch]:
    """The functions to call, in order."""
    for op in kernel.ops_of(Kind.ANCHOR, Kind.UNFUSED):
        return _EMITTERS[name_of(op)](kernel, op)
    is_map = not kernel.ops_of(Kind.REDUCTION)
    return (is_map and emit_turned_nest(kernel)) or emit_nest(kernel)

"""`BuildStrategy` and `CompiledProgram`. Every program is compiled here, with or without them."""

from __future__ import annotations

import enum
from dataclasses import dataclass
from typing import ClassVar

from xdsl_pir.formats.program import Program as Portable

from .._lacking import RefusesUnknownNames
from .program import Program


class _ReduceStrategy(enum.Enum):
    AllReduce = 0
    Reduce = 1


@dataclass(slots=True)
class BuildStrategy(RefusesUnknownNames):
    """Hints for Paddle's compiler, none of which changes a result in one process.

    Ours picks its own fusions, and reads only `debug_graphviz_path`.
    """

    ReduceStrategy: ClassVar = _ReduceStrategy

    debug_graphviz_path: str = ""
    build_cinn_pass: bool = False
    enable_addto: bool = False
    enable_auto_fusion: bool = False
    enable_inplace: bool = True
    fuse_adamw: bool = False
    fuse_all_optimizer_ops: bool = False
    fuse_all_reduce_ops: bool = True
    fuse_bn_act_ops: bool = False
    fuse_bn_add_act_ops: bool = True
    fuse_broadcast_ops: bool = True
    fuse_dot_product_attention: bool = False
    fuse_elewise_add_act_ops: bool = False
    fuse_gemm_epilogue: bool = False
    fuse_relu_depthwise_conv: bool = False
    fuse_resunit: bool = False
    fused_attention: bool = False
    fused_feedforward: bool = False
    memory_optimize: bool | None = None
    reduce_strategy: _ReduceStrategy = _ReduceStrategy.AllReduce
    sequential_run: bool = False
    sync_batch_norm: bool = False


class CompiledProgram(RefusesUnknownNames):
    """An `Executor` runs it as it does the program itself."""

    def __init__(
        self, program_or_graph: Program, build_strategy: BuildStrategy | None = None
    ) -> None:
        if not isinstance(program_or_graph, Program):
            raise TypeError(f"expected a Program, not {type(program_or_graph).__name__}")
        self._program, self._build_strategy = program_or_graph, build_strategy
        if build_strategy is not None and build_strategy.debug_graphviz_path:
            Portable(self._program.module.clone()).save(build_strategy.debug_graphviz_path, "dot")

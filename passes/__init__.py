"""The passes, by name. Each module is imported when its pass is first asked for."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from xdsl.passes import ModulePass

_CLASSES = {
    "autodiff": "autodiff.Autodiff",
    "batch": "batching.Batch",
    "convert-pir-to-linalg": "linalg.conversion.ConvertPirToLinalg",
    "decompose": "decompose.Decompose",
    "fold-batch-norm": "fold_batch_norm.FoldBatchNorm",
    "fold-constants": "fold_constants.FoldConstants",
    "forward-mode": "forward_mode.ForwardMode",
    "freeze": "freeze.Freeze",
    "infer-stop-gradient": "infer_stop_gradient.InferStopGradient",
    "inference": "inference.Inference",
    "legalize": "lowering.legalize.Legalize",
    "lower-stacks": "upstream.stacks.LowerStacks",
    "specialize": "lowering.specialize.Specialize",
    "pad-loops": "padding.PadLoops",
    "prune": "prune.Prune",
    "prune-backward": "prune_backward.PruneBackward",
    "raise-to-pir": "raise_to_pir.RaiseToPir",
    "recompute": "recompute.Recompute",
    "split-training": "split_training.SplitTraining",
    "eager-deletion": "eager_deletion.EagerDeletion",
    "inline-calls": "inline_calls.InlineCalls",
    "inline-pylayer": "inline_pylayer.InlinePyLayer",
    "fuse-attention": "native.attention_patterns.FuseAttention",
    "native-primitives": "native.primitives.NativePrimitives",
    "channels-last": "native.channels_last.ChannelsLast",
    "tile-rows": "native.row_tiling.TileRows",
    "rematerialize": "native.rematerialization.Rematerialize",
    "fuse-kernels": "native.fusion.FuseKernels",
    "outline-native": "native.outlining.OutlineNative",
    "donate-buffers": "native.donation.DonateBuffers",
    "plan-buffers": "native.buffers.PlanBuffers",
    "lower-native": "native.pipeline.LowerNative",
    "pd-op-to-kernel": "pd_op_to_kernel.PdOpToKernel",
}


def _load(path: str) -> type[ModulePass]:
    module, _, name = path.rpartition(".")
    return getattr(importlib.import_module(f".{module}", __package__), name)


PASSES: dict[str, Callable[[], type[ModulePass]]] = {
    name: partial(_load, path) for name, path in _CLASSES.items()
}

OVERRIDES = {
    "cse": partial(_load, "eager_deletion.CseWithoutFrees"),
    "licm": partial(_load, "licm.Licm"),
}
"""What our own drivers run under the names of xDSL's passes."""

"""What ONNX has. Its ops are in no table of ours, so they become `pd_op.external` ops."""

from ...lowering.target import Target

# These add overrides.
from . import fourier, layers, quantization, regions, sequences, suppression  # noqa: F401
from .primitives import PRIMITIVES, Sequences
from .whole_ops import OVERRIDES

UNFOLDED = frozenset(
    (
        "dequantize_linear",
        "fake_quantize_dequantize_abs_max",
        "fake_channel_wise_quantize_dequantize_abs_max",
    )
)
"""So that quantized weights stay 8 bits wide."""

TARGET = Target(
    "ONNX", OVERRIDES, PRIMITIVES, is_static=False, stacks=Sequences(), unfolded=UNFOLDED
)

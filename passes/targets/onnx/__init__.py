"""What ONNX has. Its ops are in no table of ours, so they become `pd_op.external` ops."""

from ...lowering.target import Target
from . import layers, sequences  # noqa: F401 (they add overrides)
from .primitives import PRIMITIVES, Sequences
from .whole_ops import OVERRIDES

TARGET = Target("ONNX", OVERRIDES, PRIMITIVES, is_static=False, stacks=Sequences())

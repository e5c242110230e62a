"""Writes ONNX. Only `writer` needs the `onnx` package."""

from . import layers, sequences, whole_ops  # noqa: F401 (they fill the target's rules)
from .target import Onnx

__all__ = ["Onnx"]

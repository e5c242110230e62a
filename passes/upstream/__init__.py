"""What the passes share for MLIR's own dialects: arith, math, scf, tensor and linalg."""

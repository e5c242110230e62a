"""Converts programs to MLIR's linalg, scf, arith, math and tensor dialects."""

"""Writes LLVM IR for elementwise ops. The passes ask here which ops have code, so it lies below
the interpreter, which wraps that code in loop nests and compiles it. Nothing here loads LLVM."""

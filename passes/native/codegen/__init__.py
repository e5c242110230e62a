"""Writes LLVM IR: for elementwise ops, for the loop nests around them, and for whole functions.

The interpreter loads that code into this process, and `formats/c_library/` writes it to a file.
Only `objects.py` loads LLVM when it is imported, so the passes can ask here which ops have code.
"""

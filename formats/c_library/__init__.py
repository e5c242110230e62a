"""Writes a program as machine code for C: an object file or a shared library, and its header.

It is the native back end's code, with a small runtime in place of Python. The runtime is LLVM IR
too, so that an object file needs no C compiler.
"""

"""Takes a program to the ops that a target has.

`legalize` replaces ops where they stand. `specialize` builds a new program by partial evaluation,
which also fixes shapes, unrolls what must be unrolled, and turns stacks and arrays into tensors.
Both try the target's override of an op first, and then the op's own lowering or composite.
"""

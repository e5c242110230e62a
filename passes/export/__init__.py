"""What the exports share, and the lowering to linalg.

`staging` runs a program on stand-ins for its tensors. That computes what is known, and leaves a
`graph` of one `Target`'s ops, with no layers, lists, stacks or None.
"""

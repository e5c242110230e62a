"""The passes of the native back end, in the order in which it runs them.

`primitives` rewrites ops to the few that have generated code, `channels_last` packs the layers
with fixed weights, `fusion` groups ops into kernels, `outlining` groups kernels into functions, and
`buffers` gives each tensor its place in memory.
`pipeline` runs them all, and then `pd-op-to-kernel`.
"""

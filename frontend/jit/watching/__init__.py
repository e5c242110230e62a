"""Finds the Python state that recorded code reads and changes.

Code can only get at state through its arguments, its globals, its closure, and C functions. So an
`Observer` sees each function before its first line runs, and has a `Snapshot` take in all that
the function's names lead to. A C function runs only if it is known to have no state. In the end
the snapshot holds the earlier value of whatever was read or changed: it gives the `Guard` of a
cached program, a function's side effects, and what a branch or a loop assigns.
"""

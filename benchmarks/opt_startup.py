"""`pir-opt` against `xdsl-opt`, each on a small file. They take turns, and the median counts."""

import statistics
import subprocess
import sys
import tempfile
import timeit
from functools import partial
from pathlib import Path

FUNCTION = "func.func @f(%a: i32) -> i32 {\n%b = arith.addi %a, %a : i32\nfunc.return %b : i32\n}"

with tempfile.TemporaryDirectory() as scratch:
    (theirs := Path(scratch, "small.mlir")).write_text(FUNCTION)
    files = {"pir-opt": Path(__file__).parent.parent / "examples/pylayer.mlir", "xdsl-opt": theirs}
    runs = [
        partial(subprocess.check_output, [Path(sys.executable).with_name(command), path])
        for command, path in files.items()
    ]
    rounds = [[timeit.timeit(run, number=1) for run in runs] for _ in range(25)]
ours, plain = map(statistics.median, zip(*rounds))
print(f"pir-opt {ours:.2f} s, xdsl-opt {plain:.2f} s: {ours / plain:.2f} times")

"""The largest error, in ulp, of each function that the native back end approximates, and that
of attention and its gradients, relative to their largest element."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from native.test_attention import worst_errors
from native.test_numerics import MOST_ULP, MOST_ULP_IN_FLOAT32, worst_ulp

for dtype, names in (("float32", MOST_ULP_IN_FLOAT32), ("float64", MOST_ULP)):
    print(dtype, ", ".join(f"{name} {worst_ulp(name, dtype, 2_000_000):.2f}" for name in names))

for length in (64, 512, 4096):
    print(
        f"attention over {length} keys: tiled, plain:", *(f"{x:.1e}" for x in worst_errors(length))
    )

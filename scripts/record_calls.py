"""Records what real Paddle gives for the rows in `tests/calls`.

    PADDLE_VENV/bin/python scripts/record_calls.py [AREA ...]

With no area it records all of them, and the list of Paddle's public names too.
"""

import json
import os
import pkgutil
import sys
import warnings
from pathlib import Path

os.environ["CALLS_PACKAGE"] = "paddle"
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
warnings.simplefilter("ignore")

from calls import areas, paddle  # noqa: E402
from calls._rows import RECORDED, rows_of  # noqa: E402
from calls._running import Run  # noqa: E402

# Paddle converts through an array of one element, which numpy has refused since 2.4.
paddle.Tensor.__int__ = lambda tensor: int(tensor.item())

MODULES = """Tensor nn nn.functional nn.initializer nn.utils autograd jit linalg fft signal static
    static.nn optimizer optimizer.lr io amp metric vision.ops onnx"""


def write(name, entries):
    """As JSON, with an entry to a line."""
    lines = [f"{json.dumps(k)}:{json.dumps(v, separators=(',', ':'))}" for k, v in entries.items()]
    (RECORDED / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


def record(area):
    """Gives the number of rows that Paddle could not run."""
    outcomes, failures = {}, 0
    for key, row in rows_of(area).items():
        try:
            outcomes[key] = [row.digest, *Run(row).outcome()]
        except Exception as error:
            if not row.is_derived:
                failures += 1
                print(f"{area}: {key}: {type(error).__name__}:", *str(error).split()[:60])
    write(area, outcomes)
    print(f"{area}: {len(outcomes)} rows")
    return failures


def public_names(module):
    owner = pkgutil.resolve_name(module)
    return sorted({name for name in getattr(owner, "__all__", dir(owner)) if name[0] != "_"})


if __name__ == "__main__":
    if not sys.argv[1:]:
        modules = ["paddle", *(f"paddle.{name}" for name in MODULES.split())]
        write("_names", {module: public_names(module) for module in modules})
    sys.exit(sum(map(record, sys.argv[1:] or areas())) > 0)

"""Sets a process up for `pir-opt`, whose time on a small file is all start and exit."""

import gc
import os


def main() -> int:
    gc.disable()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its idle threads spin while we import.
    from . import opt

    status = opt.main()
    gc.freeze()  # Or the exit would collect every module.
    return status

"""Steady latency of saved Paddle models as C libraries, against `Interpreter`.

    c_library.py FOLDER... [--rounds N]

A folder holds `inference.json`, `inference.pdiparams` and `inputs.npz`. The library is called
through ctypes. The two take turns, each on all cores, and the best round of each counts.
"""

import argparse
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from process import steady_seconds

import xdsl_pir as pir

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))
from support.c_library import Library


def measure(folder, path, rounds):
    program, feeds = pir.load_program(folder), dict(np.load(folder / "inputs.npz"))
    started = time.perf_counter()
    program.save(path, shapes={name: array.shape for name, array in feeds.items()})
    saved = time.perf_counter()
    with Library(path) as library:
        call, outputs = library.prepared(feeds)
        call()
        first = time.perf_counter() - saved
        run = partial(pir.Interpreter(program).run, feeds)
        distance = max(np.abs(outputs[name] - x).max() for name, x in run().items())
        ours, theirs = np.min([[*map(steady_seconds, (call, run))] for _ in range(rounds)], axis=0)
    print(
        f"{folder.name:20} library {ours * 1e3:.2f} ms, Interpreter {theirs * 1e3:.2f} ms, "
        f"speed ratio {theirs / ours:.2f}, largest difference {distance:g}; "
        f"saved in {saved - started:.1f} s, {path.stat().st_size / 2**20:.1f} MiB, "
        f"loading to first result {first * 1e3:.0f} ms",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for number, folder in enumerate(args.folders):
            measure(folder, Path(scratch, f"model{number}.so"), args.rounds)


if __name__ == "__main__":
    main()

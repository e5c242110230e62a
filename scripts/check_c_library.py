"""Runs the C libraries of the shared cases, and compares with what Paddle computed.

check_c_library.py [SHARED] [-k TEXT]
"""

import argparse
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from check_exports import ROOT, arrays, cases, compare, loaded
from support.c_library import Library

import xdsl_pir as pir

MUST_COMPILE = ("lcnet_textline_ori", "ocrv5_mobile_det")


def check(case, scratch):
    program, feeds, expected, tolerance = loaded(case.folder, case.part)
    shapes = {name: feeds[name].shape for name in program.inputs if name in feeds}
    if case.part != "saved":
        program.weights.update({name: feeds[name] for name in program.parameters if name in feeds})
    try:
        program.save(scratch / "classifier.so", shapes=shapes)
    except pir.PirError as error:
        if case.folder.name in MUST_COMPILE:
            raise
        return "refused", str(error).partition("\n")[0]
    with Library(scratch / "classifier.so") as library:
        compare(library.run(feeds), expected, tolerance)
    if case.folder.name == "lcnet_textline_ori":
        check_example(case.folder, scratch)
    return "passed", ""


def check_example(folder, scratch):
    """The first picture is upright, and the second is turned over."""
    arrays(folder / "inputs.npz")["x"].tofile(scratch / "images")
    sources = [ROOT / "examples/c/classify.c", scratch / "classifier.so"]
    subprocess.run(["cc", "-I", scratch, *sources, "-o", scratch / "classify"], check=True)
    shown = subprocess.check_output([scratch / "classify", scratch / "images"], text=True)
    assert [line.split()[3] for line in shown.splitlines()] == ["0", "1"], shown


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("shared", nargs="?", type=Path, default=ROOT.parent / "shared")
    parser.add_argument("-k", action="append", help="only the cases whose label holds such a text")
    options, counts = parser.parse_args(), Counter()
    for case in cases(options.shared, ["c-library"]):
        if options.k and not any(text in str(case) for text in options.k):
            continue
        # Each has a folder of its own, as a process loads one path only once.
        with tempfile.TemporaryDirectory() as scratch:
            try:
                status, detail = check(case, Path(scratch))
            except Exception as error:
                status, detail = "failed", f"{type(error).__name__}: {str(error)[:400]}"
        counts[status] += 1
        if detail:
            print(f"{case}: {status}: {detail}")
    print("c-library:", ", ".join(f"{counts[s]} {s}" for s in ("passed", "refused", "failed")))
    return int(not counts["passed"] or counts["failed"] > 0)


if __name__ == "__main__":
    sys.exit(main())

"""Runs the exports of the shared cases in their consumers, and compares with what Paddle computed.

check_exports.py [SHARED] [--to onnx,stablehlo,linalg] [-k TEXT]
"""

import argparse
import json
import os
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

import numpy as np

import xdsl_pir as pir
from xdsl_pir.passes.lowering.specialize import ExportError

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests"))
from support.consumers import exported, mlir_tools  # noqa: E402

MODEL_TOLERANCE = {"rtol": 1e-3, "atol": 2e-3}
MOST_TRIPS = 64
MUST_BE_STATIC = ("pylayer", "control", "models")
"""The families in which no export may refuse a case. ONNX may not in `real` either."""


class Case(NamedTuple):
    folder: Path
    part: str
    """forward, train, autodiff or saved."""
    to: str

    def __str__(self):
        return f"{self.folder.parent.name}/{self.folder.name} {self.part} [{self.to}]"


def arrays(path):
    with np.load(path) as archive:
        return dict(archive)


def loaded(folder, part):
    """The program, its feeds, the expected results, and their tolerance."""
    inputs, expected = arrays(folder / "inputs.npz"), arrays(folder / "expected.npz")
    if not (folder / "case.json").exists():
        return pir.load_program(folder / "inference.json"), inputs, expected, MODEL_TOLERANCE
    case = json.loads((folder / "case.json").read_text())
    file = {"saved": "inference.json", "train": "train.pir"}.get(part, "forward.pir")
    program, outputs = pir.load_program(folder / file), case.get(part, case["forward"])
    if part != "autodiff":
        return program, inputs, {name: expected[name] for name in outputs["outputs"]}, case
    cotangents, gradients = case["autodiff"]["cotangents"], case["autodiff"]["gradients"]
    names = ",".join(f'"{name}"' for name in gradients)
    for name in case["forward"]["outputs"]:
        is_given = name in cotangents
        inputs[f"{name}@GRAD"] = inputs[cotangents[name]] if is_given else 0 * expected[name]
    wanted = {f"{name}@GRAD": expected[key] for name, key in gradients.items()}
    return program.apply(f"autodiff{{wrt={names}}}"), inputs, wanted, case


def compare(results, expected, tolerance):
    for name, want in expected.items():
        got = results[name]
        got = got.view(want.dtype) if (got.dtype, want.dtype) == (np.int8, np.uint8) else got
        assert (got.shape, got.dtype) == (want.shape, want.dtype), f"{name}: {got.dtype}{got.shape}"
        if tolerance is MODEL_TOLERANCE and want.shape[1:] == (6,):
            # Detections, whose order is open where scores nearly tie.
            got, want = (rows[np.lexsort((rows[:, 2:].sum(1), rows[:, 0]))] for rows in (got, want))
        limits = (tolerance["rtol"], tolerance["atol"]) if want.dtype.kind in "fc" else (0, 0)
        np.testing.assert_allclose(got, want, *limits, err_msg=name)


def static_export(program, to, feeds):
    """With the feeds' shapes. If a shape depends on integer inputs, with their values too."""
    feeds = {name: feeds[name] for name in (*program.inputs, *program.parameters) if name in feeds}
    options = {"shapes": {name: x.shape for name, x in feeds.items()}, "max_trips": MOST_TRIPS}
    try:
        return exported(program, to, **options)
    except ExportError:
        values = {name: x for name, x in feeds.items() if x.dtype.kind == "i" and x.size <= 8}
        return exported(program, to, values=values, **options)


def resized(program, feeds):
    """Two copies of the batch, of narrower images if their width is dynamic."""
    types = {op.key.data: op.value.type for op in program.module.ops if op.name == "pd_op.data"}
    changed = {}
    for name, x in feeds.items():
        batch, *sizes = types[name].get_shape()
        part = x[..., 32:] if sizes[-1] < 0 else x
        changed[name] = np.concatenate([part, -part]) if batch < 0 else part
    return changed


def check(case):
    program, feeds, expected, tolerance = loaded(case.folder, case.part)
    family = case.folder.parent.name
    try:
        run = (
            exported(program, "onnx")
            if case.to == "onnx"
            else static_export(program, case.to, feeds)
        )
    except ExportError as error:
        if family in MUST_BE_STATIC or (family, case.to) == ("real", "onnx"):
            raise
        return "refused", str(error).partition("\n")[0]
    results = run(feeds)
    assert results.get("@trips_fit", True), f"a loop makes more than {MOST_TRIPS} trips"
    compare(results, expected, tolerance)
    if (family, case.to) == ("real", "onnx"):
        feeds = resized(program, feeds)
        compare(run(feeds), pir.Interpreter(program, "numpy").run(feeds), tolerance)
    return "passed", ""


def outcome(case):
    try:
        return check(case)
    except Exception as error:
        return "failed", f"{type(error).__name__}: {' '.join(str(error).split())[:400]}"


def cases(shared, formats):
    for to in formats:
        for path in sorted(shared.glob("real/*/inference.json")):
            yield Case(path.parent, "saved", to)
        for path in sorted(shared.glob("corpus/*/*/case.json")):
            case = json.loads(path.read_text())
            case["saved"] = path.with_name("inference.json").exists()
            parts = ("forward", "train", "autodiff", "saved")
            yield from (Case(path.parent, part, to) for part in parts if case[part])


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("shared", nargs="?", type=Path, default=ROOT.parent / "shared")
    parser.add_argument("--to", default="onnx,stablehlo,linalg")
    parser.add_argument("-k", default="", help="only the cases whose label holds this text")
    parser.add_argument("--linalg-share", type=int, default=1, metavar="N", help="one case in N")
    parser.add_argument("--jobs", type=int, default=min(os.cpu_count() or 1, 4))
    options = parser.parse_args()
    formats = options.to.split(",")
    if "linalg" in formats and mlir_tools() is None:
        parser.error("mlir-opt and MLIR's runner were not found")
    chosen = [case for case in cases(options.shared, formats) if options.k in str(case)]
    share = options.linalg_share  # MLIR's runner takes the longest.
    chosen = [case for n, case in enumerate(chosen) if case.to != "linalg" or n % share == 0]
    counts = Counter()
    with ProcessPoolExecutor(options.jobs, get_context("spawn")) as pool:
        for case, (status, detail) in zip(chosen, pool.map(outcome, chosen)):
            counts[case.to, status] += 1
            if detail:
                print(f"{case}: {status}: {detail}")
    for to in formats:
        print(f"{to}:", ", ".join(f"{counts[to, s]} {s}" for s in ("passed", "refused", "failed")))
    return int(not chosen or any(status == "failed" for _, status in counts))


if __name__ == "__main__":
    sys.exit(main())

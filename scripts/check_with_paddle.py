"""Check that real Paddle runs what we write: each model after a round trip, and after a cut.

    python scripts/check_with_paddle.py --paddle-python VENV/bin/python FOLDER...

A folder holds `inputs.npz`, and `inference.json` or `forward.pir`. Paddle runs in its own process.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

VERDICT = "verdict: "


def write_cases(folder: Path, scratch: Path) -> None:
    """Save each variant of the model, with its inputs and our results."""
    import xdsl_pir as pir

    inputs = dict(np.load(folder / "inputs.npz"))
    if (folder / "inference.json").exists():
        program = pir.load_program(folder / "inference.json")
    else:
        program = pir.load_program(folder / "forward.pir", folder / "inputs.npz")
    feeds = {name: inputs[name] for name in program.inputs}
    variants = {"whole": program, "inference": program.apply("inference")}
    if middle := cut_point(program):
        variants["head"] = program.apply(f'prune{{fetch="{middle}"}}')
        feeds |= pir.Interpreter(variants["head"], "numpy").run(only(feeds, variants["head"]))
        names = ",".join(f'"{name}"' for name in (middle, *program.inputs))
        variants["tail"] = program.apply(f"prune{{feed={names}}},prune")
    for label, variant in variants.items():
        prefix = scratch / f"{folder.name}-{label}"
        variant.save(f"{prefix}.json")
        results = pir.Interpreter(variant, "numpy").run(only(feeds, variant))
        np.savez(f"{prefix}.inputs.npz", **only(feeds, variant))
        np.savez(f"{prefix}.expected.npz", *results.values())


def only(feeds: dict, program) -> dict:
    return {name: feeds[name] for name in program.inputs}


def cut_point(program) -> str | None:
    kinds = ("conv2d", "matmul", "add", "multiply", "tanh")
    names = [name for name in program.values if set(name.split(".")) & set(kinds)]
    names = [name for name in names if name not in program.parameters]
    return names[len(names) // 2] if names else None


def run_in_paddle(prefix: str) -> None:
    import paddle

    paddle.enable_static()
    executor = paddle.static.Executor(paddle.CPUPlace())
    program, _, fetches = paddle.static.load_inference_model(prefix, executor)
    results = executor.run(program, feed=dict(np.load(f"{prefix}.inputs.npz")), fetch_list=fetches)
    for got, want in zip(results, np.load(f"{prefix}.expected.npz").values(), strict=True):
        if got.ndim == 2 and got.shape[1] == 6:  # Detections: the order of near ties is open.
            got, want = (rows[np.lexsort((rows[:, 2:].sum(1), rows[:, 0]))] for rows in (got, want))
        assert (got.shape, got.dtype) == (want.shape, want.dtype), (got.shape, want.shape)
        np.testing.assert_allclose(got, want, rtol=2e-3, atol=5e-3)


def serve(prefixes: list[str]) -> None:
    for prefix in prefixes:
        try:
            run_in_paddle(prefix)
            print(f"{VERDICT}ok", flush=True)
        except Exception as error:
            print(VERDICT + " ".join(str(error).split())[-400:], flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+")
    parser.add_argument("--paddle-python", default=sys.executable)
    parser.add_argument("--serve", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.serve:
        return serve(options.folders) or 0
    with tempfile.TemporaryDirectory() as scratch:
        for folder in options.folders:
            write_cases(Path(folder), Path(scratch))
        pending = sorted(str(path.with_suffix("")) for path in Path(scratch).glob("*.json"))
        verdicts = {}
        while pending:  # Paddle may crash; then go on with the next case.
            command = [options.paddle_python, __file__, "--serve", *pending]
            done = subprocess.run(command, capture_output=True, text=True)
            lines = [part.partition("\n")[0] for part in done.stdout.split(VERDICT)[1:]]
            lines += ["Paddle crashed"] * (done.returncode != 0)
            verdicts |= dict(zip(pending, lines))
            pending = pending[max(len(lines), 1) :]
    failures = {Path(name).name: line for name, line in verdicts.items() if line != "ok"}
    for name, line in failures.items():
        print(f"{name}: {line}")
    print(f"{len(verdicts) - len(failures)} passed, {len(failures)} failed")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())

"""Check that real Paddle runs what we write: each model after a round trip, and after a cut.

    python scripts/check_with_paddle.py --paddle-python VENV/bin/python FOLDER...
    python scripts/check_with_paddle.py --paddle-python VENV/bin/python --ops [PATTERN]

`--ops` takes the samples of the op table instead, with other attributes, ranks and dtypes too.
A folder holds `inputs.npz`, and `inference.json` or `forward.pir`. Paddle runs in its own process.
"""

import argparse
import importlib
import multiprocessing
import re
import subprocess
import sys
import tempfile
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np

VERDICT = "verdict: "
SECONDS_PER_CASE = 60


def write_cases(folder: Path, scratch: Path, version: int | None) -> None:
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
        write_case(variant, only(feeds, variant), scratch / f"{folder.name}-{label}", version)


def write_case(program, feeds: dict, prefix: Path, version: int | None) -> None:
    import xdsl_pir as pir

    results = pir.Interpreter(program, "numpy").run(feeds)
    np.savez(f"{prefix}.inputs.npz", **feeds)
    np.savez(f"{prefix}.expected.npz", *results.values())
    program.save(f"{prefix}.json", json_version=version)


def variations(sample):
    """The sample, and others with another attribute, rank or dtype. Some are not valid."""
    from op_harness import leaves, mapped

    yield "as-is", sample
    for position, (arg, value) in enumerate(zip(sample.op.spec.args, sample.args)):
        others = [not value] if isinstance(value, bool) else []
        if "axis" in arg.name or "dim" in arg.name:
            others = [0, 1, -1, -2] if type(value) is int else others
            others = [(), (0,), (-1,), (1, -2)] if isinstance(value, tuple) else others
        elif arg.name in ("paddings", "shifts") and isinstance(value, tuple):
            others = [tuple(-1 for _ in value), (*value, *value), tuple(2 for _ in value)]
        elif isinstance(value, str) and value.startswith("NC"):
            others = [f"N{value[2:]}C"]
        for other in (other for other in others if other != value):
            args = [*sample.args[:position], other, *sample.args[position + 1 :]]
            yield f"{arg.name}={other}", replace(sample, args=args)
    changes = {
        "lower": lambda x: np.asarray(x[0]) if x.ndim and len(x) else x,
        "higher": lambda x: x[None] if x.ndim else x,
        "longer": lambda x: np.stack([x, x], -1) if x.ndim else x,
    }
    for dtype in ("bool", "uint8", "int32", "float64"):
        changes[dtype] = lambda x, to=dtype: (
            np.asarray(abs(x) * 3, to) if x.dtype.kind == "f" else x
        )
    changes["indices"] = lambda x: x.astype("int32") if x.dtype == np.int64 else x
    for label, change in changes.items():
        args = mapped(change, sample.args, np.ndarray)
        if any(new is not old for new, old in zip(leaves(args), leaves(sample.args))):
            yield label, replace(sample, args=args)


def write_op_cases(pattern: str, scratch: Path, version: int | None) -> None:
    sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
    from exports.test_table import in_single_precision, program_of
    from op_harness import all_samples

    import xdsl_pir as pir

    warnings.simplefilter("error", UserWarning)
    for number, sample in enumerate(all_samples()):
        spec = sample.op.spec
        if not re.fullmatch(pattern, spec.name) or {"random", "own"} & {*spec.traits}:
            continue
        for label, varied in variations(in_single_precision(sample)):
            try:
                program, feeds = program_of([varied])
                # The other results are scratch space, or arrays, which Paddle cannot fetch.
                program = program.apply(f'prune{{fetch="{program.outputs[0]}"}}')
                if not any(output.type == "TensorArray" for output in spec.outputs):
                    name = re.sub(r"[^\w=-]", "", f"{spec.name}-{number}-{label}")
                    write_case(program, only(feeds, program), scratch / name, version)
            except (pir.PirError, AssertionError, IndexError, UserWarning):
                continue  # It is not valid, or the save has said that Paddle will fail.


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


def verdict_on(prefix: str) -> None:
    try:
        run_in_paddle(prefix)
        print(f"{VERDICT}ok", flush=True)
    except Exception as error:
        print(VERDICT + " ".join(str(error).split())[-400:], flush=True)


def serve(folder: str) -> None:
    """Each case in a process of its own, for Paddle may crash."""
    importlib.import_module("paddle").disable_signal_handler()
    for prefix in cases_in(folder):
        (
            child := multiprocessing.get_context("fork").Process(None, verdict_on, args=[prefix])
        ).start()
        child.join(SECONDS_PER_CASE)
        if child.exitcode != 0:
            child.kill()
            print(f"{VERDICT}Paddle crashed or hung", flush=True)


def cases_in(folder: str) -> list[str]:
    return sorted(str(path.with_suffix("")) for path in Path(folder).glob("*.json"))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*")
    parser.add_argument("--ops", nargs="?", const=".*", metavar="PATTERN")
    parser.add_argument("--json-version", type=int)
    parser.add_argument("--paddle-python", default=sys.executable)
    parser.add_argument("--serve", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.serve:
        return serve(*options.folders) or 0
    with tempfile.TemporaryDirectory() as scratch:
        for folder in options.folders:
            write_cases(Path(folder), Path(scratch), options.json_version)
        if options.ops:
            write_op_cases(options.ops, Path(scratch), options.json_version)
        command = [options.paddle_python, __file__, "--serve", scratch]
        printed = subprocess.run(command, capture_output=True, text=True, errors="replace").stdout
        lines = [part.partition("\n")[0] for part in printed.split(VERDICT)[1:]]
        verdicts = dict(zip(cases_in(scratch), lines, strict=True))
    failures = {Path(name).name: line for name, line in verdicts.items() if line != "ok"}
    for name, line in failures.items():
        print(f"{name}: {line}")
    print(f"{len(verdicts) - len(failures)} passed, {len(failures)} failed")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())

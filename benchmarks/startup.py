"""Seconds from process start to the first result: `pir-run` against Paddle's inference API.

    python benchmarks/startup.py --paddle-python VENV/bin/python MODEL_FOLDER...

A folder holds `inference.json`, `inference.pdiparams` and `inputs.npz`.
Each figure is the best of 3.
"""

import argparse
import subprocess
import sys
import time
from pathlib import Path

PADDLE = """
import sys, numpy, paddle.inference as api
config = api.Config(sys.argv[1] + "/inference.json", sys.argv[1] + "/inference.pdiparams")
config.disable_onednn()  # It fails on some models, and is slower to start.
predictor = api.create_predictor(config)
for name, array in numpy.load(sys.argv[1] + "/inputs.npz").items():
    if name in predictor.get_input_names():
        predictor.get_input_handle(name).copy_from_cpu(array)
predictor.run()
predictor.get_output_handle(predictor.get_output_names()[0]).copy_to_cpu()
"""


def seconds(command):
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--paddle-python", default=sys.executable)
    options = parser.parse_args()
    print(f"{'model':22} {'numpy':>6} {'native':>6} {'Paddle':>6}")
    for folder in options.folders:
        ours = [
            Path(sys.executable).with_name("pir-run"),
            folder,
            "--inputs",
            folder / "inputs.npz",
        ]
        commands = [[*ours, "--backend", backend] for backend in ("numpy", "native")]
        commands.append([options.paddle_python, "-c", PADDLE, folder])
        rounds = [[seconds(command) for command in commands] for _ in range(3)]
        print(f"{folder.name:22}", *(f"{min(times):6.2f}" for times in zip(*rounds)), flush=True)

"""Seconds from process start to the first result: `pir-run` against Paddle's inference API.

    python benchmarks/startup.py --paddle-python VENV/bin/python MODEL_FOLDER...

A folder holds `inference.json`, `inference.pdiparams` and `inputs.npz`.
Each figure is the best of 3. `cold` is with an empty cache, and `warm` with the model's code in it.
"""

import argparse
import os
import subprocess
import sys
import tempfile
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


def seconds(command, **settings):
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True, env=os.environ | settings)
    return time.perf_counter() - start


def round_of(folder, paddle_python):
    ours = [Path(sys.executable).with_name("pir-run"), folder, "--inputs", folder / "inputs.npz"]
    with tempfile.TemporaryDirectory() as cache:
        # The second native run is the one that leaves its code in the cache.
        cold, _, warm = (seconds(ours, XDSL_PIR_CACHE=cache) for _ in range(3))
    times = [seconds([*ours, "--backend", "numpy"]), cold, warm]
    return times + ([seconds([paddle_python, "-c", PADDLE, folder])] if paddle_python else [])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--paddle-python", help="without it, Paddle is left out")
    options = parser.parse_args()
    print(
        f"{'model':22} {'numpy':>6} {'cold':>6} {'warm':>6}",
        "Paddle" if options.paddle_python else "",
    )
    for folder in options.folders:
        rounds = [round_of(folder, options.paddle_python) for _ in range(3)]
        print(f"{folder.name:22}", *(f"{min(times):6.2f}" for times in zip(*rounds)), flush=True)

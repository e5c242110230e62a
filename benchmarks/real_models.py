"""Steady latency of saved Paddle models, here and in Paddle's inference API.

    real_models.py FOLDER... [--peers-python PYTHON_THAT_HAS_PADDLE]

A folder holds `inference.json`, `inference.pdiparams` and `inputs.npz`. Each engine runs in a
process of its own, on all cores. Paddle runs with oneDNN and without, and the faster one counts.
onnxruntime runs what `pir-translate` makes of the model.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from process import THREADS, report_of, steady_seconds


def ours(folder, feeds):
    import xdsl_pir as pir

    interpreter = pir.Interpreter(pir.load_program(folder / "inference.json"))
    return lambda: interpreter.run(feeds)


def paddle_inference(folder, feeds, onednn):
    from paddle import inference

    config = inference.Config(str(folder / "inference.json"), str(folder / "inference.pdiparams"))
    config.disable_gpu()
    config.disable_glog_info()
    config.set_cpu_math_library_num_threads(THREADS)
    if onednn:
        config.enable_onednn()
    else:
        config.disable_onednn()
    predictor = inference.create_predictor(config)

    def run():
        for name, array in feeds.items():
            predictor.get_input_handle(name).copy_from_cpu(array)
        predictor.run()
        return [predictor.get_output_handle(n).copy_to_cpu() for n in predictor.get_output_names()]

    return run


def onnx_runtime(model, feeds):
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = THREADS
    session = onnxruntime.InferenceSession(model, options)
    return lambda: session.run(None, feeds)


def serve(engine, folder):
    started, feeds = time.perf_counter(), dict(np.load(folder / "inputs.npz"))
    if engine == "pir":
        run = ours(folder, feeds)
    elif engine.endswith(".onnx"):
        run = onnx_runtime(engine, feeds)
    else:
        run = paddle_inference(folder, feeds, engine == "onednn")
    run()
    first = time.perf_counter() - started
    print(f"\n{json.dumps([steady_seconds(run), first])}")


def measure(python, engine, folder):
    """Seconds a run and seconds to the first result. Infinite if the engine fails."""
    return report_of([python, __file__, "--serve", engine, str(folder)]) or [np.inf] * 2


def measure_onnx(python, folder):
    with tempfile.TemporaryDirectory() as scratch:
        model, tool = f"{scratch}/model.onnx", Path(sys.executable).with_name("pir-translate")
        subprocess.run([tool, folder / "inference.json", "-o", model], capture_output=True)
        return measure(python, model, folder)[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--peers-python")
    parser.add_argument("--serve", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.serve:
        return serve(args.serve, args.folders[0])
    ratios = []
    for folder in args.folders:
        seconds, first = measure(sys.executable, "pir", folder)
        line = f"{folder.name:20} pir {seconds * 1e3:7.2f} ms (first result {first:.1f} s)"
        if args.peers_python:
            settings = {s: measure(args.peers_python, s, folder) for s in ("onednn", "plain")}
            setting, (theirs, first) = min(settings.items(), key=lambda pair: pair[1])
            ratios.append(theirs / seconds)
            line += f"  paddle {theirs * 1e3:7.2f} ms ({setting}, {first:.1f} s)"
            line += f"  onnxruntime {measure_onnx(args.peers_python, folder) * 1e3:7.2f} ms"
        print(line, flush=True)
    if ratios:
        print(f"{statistics.geometric_mean(ratios):.2f} times Paddle's speed in the geometric mean")


if __name__ == "__main__":
    main()

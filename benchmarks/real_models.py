"""Serves saved Paddle models here, and in onnxruntime, OpenVINO and Paddle's inference API.

    real_models.py FOLDER... [--peers-python PYTHON] [--paddle-python PYTHON] [--rounds N]

A folder holds `inference.json`, `inference.pdiparams` and `inputs.npz`. Each engine runs in a
process of its own, on all cores, and each figure is the best of the rounds. onnxruntime and
OpenVINO run what `pir-translate` makes of the model, in float32. Paddle runs with oneDNN and
without, and the faster counts. All first outputs must agree.

steady  ms a request, on the folder's inputs
new     ms a request, over up to 40 sizes of image that the engine has not seen
shared  ms a request, as two threads send the folder's inputs to one engine (ours only)
first   seconds from before the import to the first result. For `cold`, our cache is empty
peak    MiB of the process, up to the end of `steady`
"""

import argparse
import itertools
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from process import THREADS, report_of, resident_mib, steady_seconds

FIGURES = {"steady": 1e3, "new": 1e3, "shared": 1e3, "first": 1, "peak": 1}


def ours(folder, _):
    import xdsl_pir as pir

    interpreter = pir.Interpreter(pir.load_program(folder / "inference.json"))
    return lambda feeds: next(iter(interpreter.run(feeds).values()))


def onnx_runtime(_, exported):
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = THREADS
    session = onnxruntime.InferenceSession(exported, options)
    return lambda feeds: session.run(None, feeds)[0]


def open_vino(_, exported):
    import openvino

    settings = {
        "INFERENCE_PRECISION_HINT": "f32",
        "INFERENCE_NUM_THREADS": THREADS,
        "ENABLE_HYPER_THREADING": True,
    }
    model = openvino.Core().compile_model(exported, "CPU", settings)
    return lambda feeds: model(feeds)[0]


def paddle_inference(folder, _, onednn=False):
    from paddle import inference

    config = inference.Config(str(folder / "inference.json"), str(folder / "inference.pdiparams"))
    config.disable_gpu()
    config.disable_glog_info()
    config.set_cpu_math_library_num_threads(THREADS)
    config.enable_onednn() if onednn else config.disable_onednn()
    predictor = inference.create_predictor(config)

    def run(feeds):
        for name, array in feeds.items():
            predictor.get_input_handle(name).copy_from_cpu(array)
        predictor.run()
        return predictor.get_output_handle(predictor.get_output_names()[0]).copy_to_cpu()

    return run


ENGINES = {
    "cold": ours,
    "ours": ours,
    "onnxruntime": onnx_runtime,
    "OpenVINO": open_vino,
    "Paddle": paddle_inference,
    "Paddle+oneDNN": lambda *args: paddle_inference(*args, onednn=True),
}


def new_sizes(folder):
    """Shapes of a lone image input whose width is open, in a fixed random order."""
    import xdsl_pir as pir

    inputs = [op for op in pir.load_program(folder).module.ops if op.name == "pd_op.data"]
    shape = inputs[0].results[0].type.get_shape()
    if len(inputs) > 1 or len(shape) != 4 or shape[3] >= 0:
        return []
    sides = range(128, 352, 32)
    pairs = itertools.product(
        *((sides, sides) if shape[2] < 0 else ([shape[2]], range(160, 520, 8)))
    )
    shapes = [(1, shape[1], *pair) for pair in pairs]
    return [shapes[index] for index in np.random.default_rng(0).permutation(len(shapes))[:44]]


def seconds_each(run, requests, threads=1):
    with ThreadPoolExecutor(threads) as pool:
        started = time.perf_counter()
        for _ in (pool.map if threads > 1 else map)(run, requests):
            pass
        return (time.perf_counter() - started) / len(requests)


def serve(engine, folder, exported, shapes):
    if engine in ("cold", "ours"):
        del os.environ["XDSL_PIR_COMPILE"]  # As a deployer has it.
    feeds, started = dict(np.load(folder / "inputs.npz")), time.perf_counter()
    run = ENGINES[engine](folder, exported)
    norm = float(np.linalg.norm(run(feeds)))
    figures = {"first": time.perf_counter() - started}
    if engine != "cold":
        figures["steady"] = steady_seconds(lambda: run(feeds))
        figures["peak"] = resident_mib("VmHWM")
    if engine != "cold" and shapes:
        generator, (name,) = np.random.default_rng(0), feeds
        requests = [{name: generator.random(shape, np.float32)} for shape in shapes]
        seconds_each(run, requests[:4])
        figures["new"] = seconds_each(run, requests[4:])
    if engine == "ours":
        figures["shared"] = seconds_each(run, [feeds] * (2 + int(0.5 / figures["steady"])), 2)
    print(f"\n{json.dumps([norm, figures])}")


def measure(folder, pythons, rounds):
    """For each engine that works, its best figures."""
    best, norms, shapes = {}, [], json.dumps(new_sizes(folder))
    with tempfile.TemporaryDirectory() as scratch:
        exported, tool = f"{scratch}/model.onnx", Path(sys.executable).with_name("pir-translate")
        subprocess.run([tool, folder / "inference.json", "-o", exported], capture_output=True)
        for number, (engine, python) in itertools.product(range(rounds), pythons.items()):
            os.environ["XDSL_PIR_CACHE"] = f"{scratch}/cache{number}"
            report = report_of([python, __file__, folder, "--serve", engine, exported, shapes])
            norms += report[:1] if report else []
            if not report or not np.isclose(norms[-1], norms[0], rtol=1e-2):
                print(f"{folder.name}: {engine} {'disagrees' if report else 'failed'}")
                continue
            own = best.setdefault(engine.partition("+")[0], {})
            own |= {name: min(value, own.get(name, value)) for name, value in report[1].items()}
    return best


def summarize(table):
    """How many times better ours is, in the geometric mean over the models."""

    def lead(figure, peers, engine="ours"):
        ratios = [
            min(found) / rows[engine][figure]
            for rows in table
            if figure in rows.get(engine, ())
            and (found := [rows[peer][figure] for peer in peers if figure in rows.get(peer, ())])
        ]
        if ratios:
            mean, against = statistics.geometric_mean(ratios), " and ".join(peers)
            print(f"{engine} {figure}, against {against}: {mean:.2f}x, at least {min(ratios):.2f}x")

    for figure in ("steady", "new"):
        for peers in (["onnxruntime", "OpenVINO"], ["onnxruntime"], ["OpenVINO"], ["Paddle"]):
            lead(figure, peers)
    lead("first", ["OpenVINO"])
    lead("first", ["OpenVINO"], "cold")
    lead("peak", ["OpenVINO"])


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--peers-python", help="one that has onnxruntime and openvino")
    parser.add_argument("--paddle-python")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--serve", nargs=3, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.serve:
        return serve(args.serve[0], args.folders[0], args.serve[1], json.loads(args.serve[2]))
    pythons = [sys.executable] * 2 + [args.peers_python] * 2 + [args.paddle_python] * 2
    pythons = {engine: python for engine, python in zip(ENGINES, pythons) if python}
    print(f"{'':34}", *(f"{name:>8}" for name in FIGURES))
    table = []
    for folder in args.folders:
        table.append(measure(folder, pythons, args.rounds))
        for engine, found in table[-1].items():
            cells = (
                f"{found[x] * unit:8.2f}" if x in found else " " * 8 for x, unit in FIGURES.items()
            )
            print(f"{folder.name:21} {engine:12}", *cells, flush=True)
    summarize(table)


if __name__ == "__main__":
    main()

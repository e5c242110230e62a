"""Times a training step of each workload on each engine, and checks that they agree.

    python benchmarks/race.py [--suite full] --peers-python PYTHON_THAT_HAS_JAX_AND_TORCH

Each measurement is a process of its own, on all cores, and the engines take turns in rounds. A
step's time is the best of all medians. Later rounds find what the first left in any cache.
The time to the first result counts from before the import. The memory is the process's peak, less
what it held after the import. Each engine takes its own copy of the inputs.
"""

import argparse
import importlib
import json
import statistics
import sys
import time
from pathlib import Path

import numpy as np
from process import report_of, resident_mib, steady_seconds
from race_engines import ENGINES
from race_networks import NETWORKS
from race_workloads import WORKLOADS

OURS = "pir-static"
SUITES = {"small": WORKLOADS, "full": NETWORKS}
LAZY_PARTS = {OURS: [f"xdsl_pir.{x}" for x in ("_api", "nn", "jit", "interpreter.native.pipeline")]}
"""These belong to the import, though they load at first use."""


def measure_here(engine, workload, scale):
    name, make_step, compiled = ENGINES[engine]
    chosen = (WORKLOADS | NETWORKS)[workload]
    arrays = chosen.arrays(scale)
    start = time.perf_counter()
    library = importlib.import_module(name)
    for lazy in LAZY_PARTS.get(engine, ()):
        importlib.import_module(lazy)
    idle = resident_mib()
    step = make_step(library, chosen, arrays, compiled)
    results = step()
    first = time.perf_counter() - start
    norms = [float(np.linalg.norm(np.asarray(result))) for result in results]
    del results
    seconds = steady_seconds(step)
    return {
        "ms": seconds * 1e3,
        "first": first,
        "mib": resident_mib("VmHWM") - idle,
        "norms": norms,
    }


def measure(engine, workload, options):
    python = sys.executable if engine.startswith("pir") else options.peers_python
    command = [python, __file__, "--here", f"--scale={options.scale}"]
    command += [f"--engines={engine}", f"--workloads={workload}"]
    return report_of(command)


def race(workload, options):
    row, engines = {}, options.engines.split(",")
    rounds = [[measure(each, workload, options) for each in engines] for _ in range(options.rounds)]
    for engine, (found, *later) in zip(engines, zip(*rounds)):
        if found and np.allclose(found["norms"], next(iter(row.values()), found)["norms"], 0.01):
            row[engine] = found | {"ms": min(each["ms"] for each in (found, *later) if each)}
            starts = " / ".join(f"{each['first']:.1f}" for each in (found, *later) if each)
            peaks = " / ".join(f"{each['mib']:.0f}" for each in (found, *later) if each)
            text = f"{row[engine]['ms']:9.3f} ms a step   {starts} s to first result   {peaks} MiB"
        else:
            text = "disagrees" if found else "failed"
        print(f"{workload:14} {engine:14} {text}", flush=True)
    return row


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engines", default=f"jax,torch-compile,torch-eager,{OURS}")
    parser.add_argument("--workloads", help="default: all of the suite")
    parser.add_argument("--suite", choices=SUITES, default="small")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the batch")
    parser.add_argument("--rounds", type=int, default=3, help="turns of each engine")
    parser.add_argument("--peers-python", default=sys.executable)
    parser.add_argument("--json", type=Path, help="write the figures here, for race_chart.py")
    parser.add_argument("--here", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.here:
        print(f"\n{json.dumps(measure_here(options.engines, options.workloads, options.scale))}")
        return
    chosen = options.workloads.split(",") if options.workloads else SUITES[options.suite]
    table = {workload: race(workload, options) for workload in chosen}
    leads = [
        min(peers) / row[OURS]["ms"]
        for row in table.values()
        if OURS in row and (peers := [x["ms"] for name, x in row.items() if "pir" not in name])
    ]
    if leads:
        listed = ", ".join(f"{lead:.2f}" for lead in leads)
        print(
            f"ahead of the fastest peer by {listed}: {statistics.geometric_mean(leads):.2f} times"
        )
    if options.json:
        options.json.write_text(json.dumps(table))


main()

"""Holds what a consumer computes to the numpy back end."""

import numpy as np
import pytest
from support.consumers import exported, mlir_tools

import xdsl_pir as pir

NEEDS_MLIR = pytest.mark.skipif(mlir_tools() is None, reason="needs mlir-opt and MLIR's runner")
STATIC = ["stablehlo", pytest.param("linalg", marks=NEEDS_MLIR)]
EXPORTS = ["onnx", *STATIC]
_TOLERANCES = {2: 2e-2, 4: 2e-5, 8: 1e-10}


def flat(results):
    """As an export gives them: without None, and with a list as NAME.0, NAME.1, ..."""
    found = {}
    for name, data in results.items():
        if isinstance(data, list):
            found |= flat({f"{name}.{index}": item for index, item in enumerate(data)})
        elif data is not None:
            found[name] = data
    return found


def differences(got, expected):
    got = flat(got)
    faults = [f"{name} is missing" for name in expected.keys() - got.keys()]
    for name, want in ((name, want) for name, want in expected.items() if name in got):
        have = (
            got[name].view(want.dtype)
            if (got[name].dtype, want.dtype) == ("i1", "u1")
            else got[name]
        )
        if (have.shape, have.dtype) != (want.shape, want.dtype):
            faults.append(f"{name} is {have.dtype}{have.shape}, not {want.dtype}{want.shape}")
            continue
        if want.dtype.kind in "biu":
            agrees = have == want
        else:
            tolerance = _TOLERANCES[want.real.dtype.itemsize]
            have, want = (x if x.dtype.kind == "c" else x.astype(float) for x in (have, want))
            agrees = np.isclose(have, want, tolerance, tolerance, equal_nan=True)
        if not agrees.all():
            where = np.flatnonzero(~agrees)[:4]
            faults.append(f"{name} has {have.flat[where]} for {want.flat[where]} at {where}")
    return faults


def with_defaults(program, feeds):
    """An export has no optional inputs, so each `OUT@GRAD` is fed its ones."""
    seeds = [name for name in program.inputs if name not in feeds]
    outputs = pir.Interpreter(program, "numpy").run(feeds) if seeds else {}
    return feeds | {name: np.ones_like(outputs[name.rpartition("@GRAD")[0]]) for name in seeds}


def check(program, feeds, to, **options):
    """Static exports get the feeds' shapes."""
    feeds = {name: np.asarray(data) for name, data in feeds.items()}
    if to != "onnx":
        options["shapes"] = {name: data.shape for name, data in feeds.items()}
    feeds = with_defaults(program, feeds)
    got = exported(program, to, **options)(feeds)
    faults = differences(got, flat(pir.Interpreter(program, "numpy").run(feeds)))
    assert not faults, "\n".join(faults)
    return got

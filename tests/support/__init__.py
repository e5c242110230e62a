"""Helpers that several tests share."""

import numpy as np

import xdsl_pir as pir
from xdsl_pir.dialects.verification import verify
from xdsl_pir.formats.mlir import parse_mlir
from xdsl_pir.interpreter.backends import BACKENDS
from xdsl_pir.passes.pipeline import make_context

LOCAL_BACKENDS = [name for name in ("numpy", "native") if name in BACKENDS]


def parse(text, **weights):
    program = pir.Program(parse_mlir(make_context(), text, "test.mlir"))
    verify(program.module)
    program.weights.update(weights)
    return program


def run(program, backend="numpy", **feeds):
    return pir.Interpreter(program, backend).run(feeds)


def assert_same(got, expected, tolerance=1e-9):
    assert got.keys() == expected.keys()
    for name, want in expected.items():
        if want is None:
            assert got[name] is None, name
        else:
            np.testing.assert_allclose(got[name], want, tolerance, tolerance, err_msg=name)

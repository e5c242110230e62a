"""Gradients of random programs in MLIR's own dialects, against finite differences.

Each test tries the same few programs on every run. `UPSTREAM=1000` makes it try so many new ones.
"""

import numpy as np
from exports.comparing import NEEDS_MLIR, with_defaults
from hypothesis import given
from hypothesis import strategies as st
from support import LOCAL_BACKENDS, assert_same, parse
from support.mlir_runner import run_by_mlir
from support.searching import search
from support.upstream import case

import xdsl_pir as pir

FIRST = "autodiff{wrt=x,v,m}"
SECOND = "autodiff{wrt=x,v,m of=x@GRAD,v@GRAD}"
STEP = 1e-6

seeds, flags = st.integers(0, 2**32), st.booleans()


def run(program, feeds, backend="numpy"):
    results = pir.Interpreter(program, backend).run(feeds)
    shapes = {name: np.shape(feeds.get(name[0])) for name in results}
    return {name: np.zeros(shapes[name]) if x is None else x for name, x in results.items()}


def check_slope(primal, derivative, feeds, of, suffix):
    """Along a random direction, and for a random weighting of the outputs."""
    generator, runner = np.random.default_rng(0), pir.Interpreter(primal, "numpy")
    direction = {name: generator.normal(size=feeds[name].shape) for name in "xvm"}
    sides = [
        runner.run(feeds | {k: feeds[k] + h * direction[k] for k in "xvm"}) for h in (STEP, -STEP)
    ]
    weights = {name: generator.normal(size=sides[0][name].shape) for name in of}
    expected = sum((weights[k] * (sides[0][k] - sides[1][k])).sum() for k in of) / (2 * STEP)
    found = run(derivative, feeds | {f"{name}@GRAD": x for name, x in weights.items()})
    slope = sum((found[name + suffix] * direction[name]).sum() for name in "xvm")
    np.testing.assert_allclose(slope, expected, rtol=1e-5, atol=1e-6)


@search("UPSTREAM", 10)
@given(seeds, flags, flags)
def test_first_order(seed, dynamic, mixed):
    text, feeds = case(seed, dynamic=dynamic, mixed=mixed)
    program = parse(text)
    check_slope(program, parse(str(program.apply(FIRST))), feeds, "yw", "@GRAD")


@search("UPSTREAM", 3)
@given(seeds, flags, flags)
def test_second_order(seed, dynamic, mixed):
    text, feeds = case(seed, dynamic=dynamic, mixed=mixed)
    first = parse(text).apply(FIRST)
    of = [
        name
        for name in ("x@GRAD", "v@GRAD")
        if pir.Interpreter(first, "numpy").run(feeds)[name] is not None
    ]
    if of:
        second = parse(str(first)).apply(f"autodiff{{wrt=x,v,m of={','.join(of)}}}")
        check_slope(first, second, feeds, of, "@GRAD2")


@search("UPSTREAM", 3)
@given(seeds, flags, flags)
def test_back_ends_and_passes_agree(seed, dynamic, mixed):
    text, feeds = case(seed, dynamic=dynamic, mixed=mixed)
    program = parse(text).apply(FIRST)
    expected, feeds = run(program, feeds), with_defaults(program, feeds)
    for backend in LOCAL_BACKENDS[1:]:
        assert_same(run(program, feeds, backend), expected)
    for passes in (
        "inline-calls,canonicalize,licm,prune,cse",
        "eager-deletion,pd-op-to-kernel",
        "raise-to-pir",
    ):
        assert_same(run(parse(str(program.apply(passes))), feeds), expected)

    forward, backward = (
        program.apply(f"split-training{{part={x}}}") for x in ("forward", "backward")
    )
    found = feeds | pir.Interpreter(forward, "numpy").run({k: feeds[k] for k in forward.inputs})
    found |= pir.Interpreter(backward, "numpy").run({k: found[k] for k in backward.inputs})
    assert_same({k: 0 if found[k] is None else found[k] for k in expected}, expected)

    inference = program.apply("inference")
    assert (inference.inputs, inference.outputs) == (list("xvmn"), list("yw"))
    assert_same(run(inference, {k: feeds[k] for k in "xvmn"}), {k: expected[k] for k in "yw"})


@NEEDS_MLIR
@search("UPSTREAM", 3)
@given(seeds, flags, flags)
def test_mlir_compiles_the_gradient(seed, dynamic, second_order):
    text, feeds = case(seed, dynamic=dynamic, for_mlir=True)
    program = parse(text).apply(f"{FIRST},{SECOND}" if second_order else FIRST)
    expected, feeds = run(program, feeds), with_defaults(program, feeds)
    lowered = program.apply("inline-pylayer,lower-stacks")
    assert not [op.name for op in lowered.module.walk() if op.name.startswith(("pir.", "pd_"))]
    assert_same(run(lowered, feeds), expected)
    assert_same(run_by_mlir(lowered, feeds), {k: x.ravel() for k, x in expected.items()})

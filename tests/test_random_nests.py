"""Passes and back ends on random nests of pylayer, if and while, against an eager reference."""

import os

import numpy as np
import pytest
from support import LOCAL_BACKENDS, assert_same, parse, tape
from support.nests import INPUTS, Nest

import xdsl_pir as pir

SEEDS = range(int(os.environ.get("NESTS", 12)))
FIRST = "autodiff{wrt=x,y,z}"


def run(program, feeds, backend="numpy", **options):
    results = pir.Interpreter(program, backend, **options).run(feeds)
    return {name: np.zeros(3) if data is None else data for name, data in results.items()}


def reference(nest, order=1):
    """The outputs and, for each order, the gradient of the sum of the previous order's."""
    inputs, outputs = nest.evaluate()
    expected, last = {name: value.data for name, value in outputs.items()}, outputs.values()
    for suffix in ("@GRAD", "@GRAD2", "@GRAD3")[:order]:
        last = tape.gradients([(value, tape.constant(1)) for value in last], inputs.values())
        expected |= {name + suffix: value.data for name, value in zip(INPUTS, last)}
    return expected


def differentiate_again(program, suffix):
    types = {op.key.data: op.value.type for op in program.module.ops if op.name == "pd_op.fetch"}
    names = [f'"{name}{suffix}"' for name in INPUTS if str(types[name + suffix]) != "none"]
    if not names:
        pytest.skip("no gradient is left to differentiate")
    return program.apply(f"autodiff{{wrt=x,y,z of={','.join(names)}}}")


@pytest.mark.parametrize("seed", SEEDS)
def test_gradients_with_and_without_deletion_on_each_back_end(seed):
    nest = Nest(seed)
    program, expected = parse(nest.text).apply(FIRST), reference(nest)
    assert_same(run(program, nest.feeds, eager_deletion=False), expected)
    for backend in LOCAL_BACKENDS:
        assert_same(run(program, nest.feeds, backend), expected)


@pytest.mark.parametrize("seed", SEEDS)
def test_second_and_third_order(seed):
    nest, order = Nest(seed, depth=2), 2 + (seed % 3 == 0)
    program = differentiate_again(parse(str(parse(nest.text).apply(FIRST))), "@GRAD")
    if order == 3:
        program = differentiate_again(program, "@GRAD2")
    assert_same(run(program, nest.feeds), reference(nest, order), 1e-7)


@pytest.mark.parametrize("seed", SEEDS)
def test_passes_keep_results_and_gradients(seed):
    nest = Nest(seed, depth=2)
    expected, program = reference(nest), parse(nest.text)
    for pipeline in (
        f"cse,canonicalize,dce,{FIRST},cse,canonicalize,dce",
        f"prune{{feed=x,y,z}},{FIRST},prune{{feed=x,y,z}},fold-constants,decompose",
        f"{FIRST},inline-pylayer,pd-op-to-kernel,eager-deletion",
    ):
        assert_same(run(program.apply(pipeline), nest.feeds), expected)
    for pipeline, outputs in (("inference", "ab"), ("prune{fetch=b}", "b")):
        cut = program.apply(f"{FIRST},{pipeline}")
        feeds = {name: nest.feeds[name] for name in cut.inputs}
        assert_same(run(cut, feeds), {name: expected[name] for name in outputs})


@pytest.mark.parametrize("seed", SEEDS)
def test_pruning_an_output_keeps_the_gradient_of_the_other(seed):
    nest = Nest(seed, depth=2)
    inputs, outputs = nest.evaluate()
    found = tape.gradients([(outputs["b"], tape.constant(1))], inputs.values())
    expected = {f"{name}@GRAD": value.data for name, value in zip(INPUTS, found)}
    program = parse(nest.text).apply(f"prune{{feed=x,y,z fetch=b}},{FIRST}")
    assert_same(run(program, nest.feeds), {"b": outputs["b"].data, **expected})


@pytest.mark.parametrize("seed", SEEDS)
def test_a_backward_runs_later_and_again(seed):
    nest = Nest(seed, depth=2)
    program, expected = parse(nest.text).apply(FIRST), reference(nest)
    forward, backward = (
        pir.Interpreter(program.apply(f"split-training{{part={part}}}"), "numpy")
        for part in ("forward", "backward")
    )
    first = forward.run(nest.feeds)
    forward.run({name: -array for name, array in nest.feeds.items()})
    saved = {name: first.pop(name) for name in list(first) if name.startswith("saved.")}
    for _ in range(2):
        gradients = {k: np.zeros(3) if v is None else v for k, v in backward.run(saved).items()}
        assert_same(first | gradients, expected)

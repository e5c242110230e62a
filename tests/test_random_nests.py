"""Passes and back ends on random nests of pylayer, if and while, against an eager reference.

Each test tries the same few nests on every run. `NESTS=1000` makes it try so many new ones.
"""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import LOCAL_BACKENDS, assert_same, parse
from support.gradients import assert_same_gradients, leaf, plain
from support.nests import INPUTS, named, nests, of_sum, reference
from support.searching import search

import xdsl_pir as pir
from xdsl_pir.jit.compiled import CompiledProgram, without_dead_code

FIRST = "autodiff{wrt=x,y,z}"

searching = search("NESTS", 10)


def run(program, feeds, backend="numpy", **options):
    results = pir.Interpreter(program, backend, **options).run(feeds)
    return {name: np.zeros(3) if data is None else data for name, data in results.items()}


@searching
@given(nests(depth=3))
def test_gradients_with_and_without_deletion_on_each_back_end(nest):
    expected, program = reference(nest), parse(nest.text).apply(FIRST)
    assert_same(run(program, nest.feeds, eager_deletion=False), expected)
    for backend in LOCAL_BACKENDS:
        assert_same(run(program, nest.feeds, backend), expected)


@searching
@given(nests(), st.sampled_from([2, 2, 3]))
def test_second_and_third_order(nest, order):
    expected = reference(nest, order)
    program = parse(str(parse(nest.text).apply(FIRST)))
    for suffix in ("@GRAD", "@GRAD2")[: order - 1]:
        fetches = (op for op in program.module.ops if op.name == "pd_op.fetch")
        given = {op.key.data for op in fetches if str(op.value.type) != "none"}
        if names := [f'"{name}{suffix}"' for name in INPUTS if name + suffix in given]:
            program = program.apply(f"autodiff{{wrt=x,y,z of={','.join(names)}}}")
    # Once no gradient is left to differentiate, the later orders are zero.
    assert_same(dict.fromkeys(expected, 0) | run(program, nest.feeds), expected, 1e-7)


@searching
@given(nests())
def test_passes_keep_results_and_gradients(nest):
    expected, program = reference(nest), parse(nest.text)
    for pipeline in (
        f"canonicalize,dce,{FIRST},cse,canonicalize,dce",
        f"{FIRST},prune{{feed=x,y,z}},fold-constants,decompose",
        f"{FIRST},inline-pylayer,pd-op-to-kernel,eager-deletion",
    ):
        assert_same(run(program.apply(pipeline), nest.feeds), expected)
    for pipeline, outputs in (("inference", "ab"), ("prune{fetch=b}", "b")):
        cut = program.apply(f"{FIRST},{pipeline}")
        feeds = {name: nest.feeds[name] for name in cut.inputs}
        assert_same(run(cut, feeds), {name: expected[name] for name in outputs})


@searching
@given(nests(linear=True))
def test_merging_or_pruning_keeps_the_gradients_through_linear_backwards(nest):
    """`cse` makes one layer of two equal ones, and `prune` drops gradients that are zeros."""
    inputs, outputs = nest.evaluate()
    of_b = {"b": outputs["b"].data, **named(of_sum([outputs["b"]], inputs), "@GRAD")}
    expected, program = reference(nest), parse(nest.text)
    assert_same(run(program.apply(f"cse,prune{{feed=x,y,z}},{FIRST}"), nest.feeds), expected)
    assert_same(run(program.apply(f"prune{{feed=x,y,z fetch=b}},{FIRST}"), nest.feeds), of_b)


@searching
@given(nests())
def test_a_backward_runs_later_and_again(nest):
    expected, program = reference(nest), parse(nest.text).apply(FIRST)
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


@searching
@given(nests())
def test_a_compiled_call_gives_none_where_the_reference_does_and_is_right_or_refused(nest):
    inputs, outputs = nest.evaluate()
    first = of_sum([outputs["a"]], inputs)
    second = of_sum([outputs["a"], *first], inputs)
    program = CompiledProgram(without_dead_code(parse(nest.text).module), "numpy", "nest")
    tensors = [leaf(nest.feeds[name]) for name in INPUTS]
    a, _ = program(tensors)
    for create_graph in (False, True):
        slopes = pir.grad(a, tensors, None, True, create_graph, allow_unused=True)
        assert_same_gradients(plain(slopes), [each and each.data for each in first])
    try:
        found = pir.grad([a, *(s for s in slopes if s is not None)], tensors, allow_unused=True)
    except pir.PirError as error:
        assert "not known to be linear" in str(error)
    else:
        assert_same_gradients(plain(found), [each and each.data for each in second], 1e-7)


@pytest.mark.filterwarnings("ignore:.*it carries a list")
@search("NESTS", 12)
@given(nests(depth=3), st.sampled_from([1, 2, 5]), st.sampled_from(LOCAL_BACKENDS))
def test_checkpoints_keep_the_gradients(nest, count, backend):
    expected = reference(nest)
    program = parse(nest.text).apply(f"autodiff{{wrt=x,y,z checkpoints={count}}}")
    assert_same(run(parse(str(program)), nest.feeds, backend), expected)

"""The output of each pass of the native pipeline is text that parses, and runs on each back end."""

from pathlib import Path

import numpy as np
import pytest
from native.building import traced
from native.test_runtime import DYNAMIC, normal
from support import LOCAL_BACKENDS, assert_same, parse, run
from support.nests import seeded_nest

import xdsl_pir as pir
from xdsl_pir.ops.generated import api as op

DATA = Path(__file__).parents[1] / "data"
STAGES = ["native-primitives", "fuse-kernels", "outline-native", "plan-buffers", "pd-op-to-kernel"]


def reread(program):
    return parse(str(program.module), **program.weights)


def assert_each_stage_runs(program, feeds, tolerance):
    expected, named = run(program, **feeds), program.apply("lower-native")
    in_memory = program.apply(",".join(STAGES))
    assert str(in_memory.module) == str(named.module)
    for stage in STAGES:
        program = reread(program.apply(stage))
        assert_same(run(program, **feeds), expected, tolerance)
    assert_same(run(program, "native", **feeds), expected, tolerance)


@pytest.mark.parametrize("seed", range(6))
def test_nests_of_loops_branches_and_layers(seed):
    nest = seeded_nest(seed)
    assert_each_stage_runs(parse(nest.text).apply("autodiff{wrt=x,y,z}"), nest.feeds, 1e-6)


def test_a_model_with_weights():
    program = pir.load_program(DATA / "qat")
    feeds = {"image": normal(3, 2, 5, 5)}
    lowered = reread(program.apply('lower-native{shape="image=3,-1,5,5"}'))
    assert "<llvm, any, f32>" in str(lowered.module)
    for backend in LOCAL_BACKENDS:
        assert_same(run(lowered, backend, **feeds), run(program, **feeds), 1e-4)


def test_constants_keep_their_bits():
    numbers = (0.0, -0.0, np.inf, -np.inf, np.nan)
    program, feeds = traced(lambda x: x * op.assign_value((5,), x.dtype, numbers), np.ones(5, "f"))
    lowered = reread(program.apply("lower-native"))
    assert run(lowered, **feeds)["y0"].tobytes() == run(program, **feeds)["y0"].tobytes()


@pytest.mark.parametrize(
    "pipeline",
    [
        "pd-op-to-kernel",
        "eager-deletion",
        "pd-op-to-kernel,eager-deletion",
        "pd-op-to-kernel{backend=xla}",
        "fuse-kernels",
        'lower-native{shape="x=3"},eager-deletion',
        "lower-native,lower-native",
    ],
)
def test_a_lowered_program_is_still_compiled(pipeline, no_fallback):
    interpreter = pir.Interpreter(reread(parse(DYNAMIC).apply(pipeline)))
    np.testing.assert_array_equal(interpreter.run({"x": normal(3)})["y"], 2 * normal(3))
    assert {each.backend for each in interpreter.explain()} == {"native"}


def test_a_file_with_cpu_keys_opens_and_runs():
    folder = DATA / "stored_v1"
    assert "<cpu, " in (folder / "lowered.mlir").read_text("utf-8")
    old = pir.load_program(folder / "lowered.mlir", folder / "layer.safetensors")
    expected = run(pir.load_program(folder / "layer.mlir"), x=[0.4, 0.8, 2.0, -1.0])
    for backend in LOCAL_BACKENDS:
        assert_same(run(old, backend, x=[0.4, 0.8, 2.0, -1.0]), expected, 1e-6)


def test_offsets_in_a_file_never_reach_machine_code(no_fallback):
    program, feeds = traced(lambda x: op.matmul(op.matmul(x, x), x), normal(8, 8))
    text = str(program.apply("lower-native").module)
    forged = text.replace("array<i64: 0>", f"array<i64: {1 << 46}>")
    assert forged != text
    assert_same(run(parse(forged), "native", **feeds), run(program, **feeds), 1e-4)


@pytest.mark.parametrize("backend", LOCAL_BACKENDS)
def test_outputs_and_updates_keep_their_order(backend):
    text = """
    !t = tensor<2xf32>
    %w = pir.parameter "w" : !t
    %y = pd_op.abs(%w) : (!t) -> !t
    pd_op.fetch "y" = %y : !t
    %n = pd_op.add(%w, %w) : (!t, !t) -> !t
    pir.update "w" = %n : !t
    """
    program = parse(text, w=np.array([-1, 2], np.float32))
    assert pir.Interpreter(program, backend).run(commit=True)["y"].tolist() == [1, 2]
    assert program.weights["w"].tolist() == [-2, 4]

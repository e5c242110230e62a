"""Which ops are compiled, and that a failure of the compiler is never quiet."""

from collections import defaultdict

import numpy as np
import pytest
from native.building import traced
from native.test_runtime import DYNAMIC, normal
from native.test_table import is_plain
from op_harness import all_samples, mapped
from support import parse

import xdsl_pir as pir
from xdsl_pir.interpreter.native import calls, pipeline
from xdsl_pir.interpreter.native.pipeline import placement_of
from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.value import apply

LEFT_TO_NUMPY = """
arange argsort average_pool average_pool_adjoint bernoulli bilinear_interp bincount binomial
broadcast_tensors cholesky cholesky_solve cofactors cofactors_tangent conv3d conv3d_transpose cummax
cummin cumprod cumsum det distribute_fpn_proposals eigh eigvalsh elementwise_pow equal_all
floor_divide fmod gammainc gammaincc gather gather_nd gcd generate_proposals i0 i0e i1 i1e index_put
inverse kthvalue linspace lstsq lu lu_solve lu_unpack masked_select matrix_exp matrix_nms
matrix_power matrix_rank matrix_rank_atol_rtol matrix_rank_tol max_pool max_pool3d_with_index
max_pool_index multiclass_nms3 multinomial nearest_interp nextafter nms nonzero pinv poisson
polygamma pool3d prod put_along_axis qr randperm remainder repeat_interleave_with_tensor_index
roi_align roi_align_adjoint roi_pool scatter scatter_nd_add scatter_rows searchsorted select_input
sequence_mask slogdet solve standard_gamma svd svdvals take_along_axis top_p_sampling topk
triangular_solve truncated_gaussian_random unique unpool unpool3d view_dtype viterbi_decode warpctc
"""
"""The ops of which a sample that is neither empty nor complex is not all compiled."""


def on_numpy(placement):
    return {
        each.op.removeprefix("pd_op."): each.reason for each in placement if each.backend == "numpy"
    }


def program_of(sample):
    arrays, count = [], len(sample.op.spec.inputs)
    mapped(arrays.append, sample.args[:count])

    def function(*values):
        pending = iter(values)
        inputs = mapped(lambda _: next(pending), sample.args[:count])
        results = apply(sample.op.name, *inputs, *sample.args[count:])
        return results if isinstance(results, tuple) else [results]

    return traced(function, *arrays)[0]


def test_the_ops_that_are_left_to_numpy():
    reasons = defaultdict(set)
    for sample in filter(is_plain, all_samples()):
        outlined = program_of(sample).apply("native-primitives,fuse-kernels,outline-native")
        reasons[sample.op.name].update(on_numpy(placement_of(outlined.module)).values())
    expected = {
        "it is a view, which no kernel reads",
        "a tensor is empty",
        "complex128 has no generated code",
        "complex64 has no generated code",
    }
    assert sorted(name for name in reasons if reasons[name] - expected) == LEFT_TO_NUMPY.split()


def test_each_op_on_numpy_has_its_reason():
    def function(x, half, wide):
        return (
            op.tanh(op.argsort(x)[0]),
            op.exp(op.masked_select(x, x > 0)),
            half + half,
            op.tan(wide),
        )

    program, _ = traced(function, normal(4), np.ones(2, np.float16), normal(2000))
    placement = pir.Interpreter(program).explain()
    assert on_numpy(placement) == {
        "argsort": "the op has no generated code",
        "masked_select": "a shape depends on the data",
        "exp": "a shape depends on the data",
        "add": "float16 has no generated code",
        "tan": "at this size and dtype numpy is faster than the C library",
    }
    assert "native pd_op.tanh it has generated code" in " ".join(str(placement).split())


def test_an_explanation_follows_the_last_run():
    interpreter = pir.Interpreter(parse(DYNAMIC))
    with pytest.raises(pir.PirError, match="run the program first"):
        interpreter.explain()
    for size in (3, 0, 1):
        interpreter.run({"x": normal(size)})
        assert {each.backend for each in interpreter.explain()} == {"native" if size else "numpy"}
    assert [*pir.Interpreter(parse(DYNAMIC), "numpy").explain()] == [
        ("pd_op.scale", "test.mlir:3:1", "numpy", "this back end was chosen")
    ]


def test_a_compiled_function_explains_its_backward_too():
    function = pir.jit.to_static(lambda x: x.sort().sin())
    with pytest.raises(pir.PirError, match="nothing to explain"):
        function.explain()
    function(pir.to_tensor([2.0, 1.0], stop_gradient=False)).sum().backward()
    found = {each.op: each for each in function.explain()}
    assert (found["pd_op.argsort"].backend, found["pd_op.cos"].backend) == ("numpy", "native")
    assert found["pd_op.argsort"].location.startswith(__file__)


def fail(*_):
    raise OpError("a fault of ours")


@pytest.mark.parametrize(
    ("owner", "step"), [(pipeline, "emit_function"), (calls._Function, "__call__")]
)
def test_a_failure_of_the_compiler_or_its_code_warns_once(monkeypatch, owner, step):
    monkeypatch.setattr(owner, step, fail)
    interpreter = pir.Interpreter(parse(DYNAMIC))
    with pytest.warns(pir.CompilerWarning, match="a fault of ours") as caught:
        assert [interpreter.run({"x": [1.0]})["y"] for _ in range(2)] == [2, 2]
    assert [warning.filename for warning in caught] == [__file__]
    assert "failed: a fault of ours" in on_numpy(interpreter.explain())["scale"]


def test_in_these_tests_such_a_failure_is_an_error(monkeypatch):
    monkeypatch.setattr(pipeline, "emit_function", fail)
    with pytest.raises(pir.CompilerWarning):
        pir.Interpreter(parse(DYNAMIC)).run({"x": [1.0]})

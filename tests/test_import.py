"""What Paddle's programs mean where their text does not show it."""

import numpy as np
import pytest

import xdsl_pir as pir

T, ARRAY, INDEX = "tensor<2xf32>", "pd_op.tensor_array<f32>", "tensor<1xi64>"
X = np.float32([2, 3])


def load(tmp_path, body, result):
    (tmp_path / "dump.pir").write_text(f"""{{
        (%0) = "pd_op.data" () {{name:"x"}} : () -> {T}
        {body}
        (%99) = "pd_op.fetch" ({result}) {{col:0,name:"y"}} : ({T}) -> {T}
    }}""")
    return pir.load_program(tmp_path / "dump.pir")


def test_an_unknown_op_in_place_is_not_pruned(tmp_path):
    body = f"""(%1) = "pd_op.exp" (%0) {{}} : ({T}) -> {T}
        (%2) = "pd_op.novel_" (%0, %1) {{}} : ({T}, {T}) -> {T}"""
    with pytest.raises(pir.PirError, match="novel_"):
        pir.Interpreter(load(tmp_path, body, "%0").apply("inference")).run({"x": X})


def test_print_and_assert_change_nothing(tmp_path):
    body = f"""(%1) = "pd_op.print" (%0) {{message:"x"}} : ({T}) -> {T}
        (%2) = "pd_op.isfinite" (%0) {{}} : ({T}) -> tensor<2xb>
        (%3) = "builtin.combine" () {{}} : () -> vec[]
        () = "pd_op.assert" (%2, %3) {{summarize:20}} : (tensor<2xb>, vec[]) ->"""
    assert pir.Interpreter(load(tmp_path, body, "%1")).run({"x": X})["y"].tolist() == [2, 3]


def test_paddles_gradient_of_set_value_runs_with_a_warning(tmp_path):
    with pytest.warns(UserWarning, match="set_value_grad: .* overwritten"):
        program = load(tmp_path, f'(%1) = "pd_op.set_value_grad" (%0) {{}} : ({T}) -> {T}', "%1")
    assert pir.Interpreter(program).run({"x": X})["y"].tolist() == [2, 3]


def test_pop_changes_its_array(tmp_path):
    body = f"""(%1) = "pd_op.create_array" () {{dtype:float32}} : () -> {ARRAY}
        (%2) = "pd_op.full_int_array" () {{dtype:int64,value:[0]}} : () -> {INDEX}
        (%3) = "pd_op.full_int_array" () {{dtype:int64,value:[1]}} : () -> {INDEX}
        (%4) = "pd_op.square" (%0) {{}} : ({T}) -> {T}
        (%5) = "pd_op.array_write_" (%1, %0, %2) {{}} : ({ARRAY}, {T}, {INDEX}) -> {ARRAY}
        (%6) = "pd_op.array_write_" (%1, %4, %3) {{}} : ({ARRAY}, {T}, {INDEX}) -> {ARRAY}
        (%7, %8) = "pd_op.array_pop" (%1) {{index:0}} : ({ARRAY}) -> {ARRAY}, tensor<0xf32>
        (%9) = "pd_op.slice_array_dense" (%1, %2) {{}} : ({ARRAY}, {INDEX}) -> {T}
        (%10) = "pd_op.multiply" (%8, %9) {{}} : ({T}, {T}) -> {T}"""
    results = pir.Interpreter(load(tmp_path, body, "%10").apply("autodiff{wrt=x}")).run({"x": X})
    assert (results["y"].tolist(), results["x@GRAD"].tolist()) == ([8, 27], [12, 27])


def test_a_flipped_number_feeds_native_code(tmp_path):
    body = f"""(%1) = "pd_op.mean_all" (%0) {{}} : ({T}) -> tensor<f32>
        (%2) = "pd_op.flip" (%1) {{axis:[]}} : (tensor<f32>) -> tensor<f32>
        (%3) = "pd_op.add" (%0, %2) {{}} : ({T}, tensor<f32>) -> {T}"""
    assert pir.Interpreter(load(tmp_path, body, "%3")).run({"x": X})["y"].tolist() == [4.5, 5.5]

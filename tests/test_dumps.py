"""Paddle's text from its compiler, from older releases, and without a fetch."""

import numpy as np
import pytest
from support import run

import xdsl_pir as pir

X = np.float32([[1, 2, 5], [2, 0, 4]])
T, SIZES = "tensor<-1x3xf32>", "tensor<2xi64>"


def load(tmp_path, body):
    (tmp_path / "dump.pir").write_text(
        f'{{\n(%0) = "pd_op.data" () {{name:"x"}} : () -> {T}\n{body}\n}}'
    )
    return pir.load_program(tmp_path / "dump.pir")


def results_of(tmp_path, body):
    return [array.tolist() for array in run(load(tmp_path, body), x=X).values()]


def cinn(name, attributes, operands="%0", results="%1", types=T):
    return f'({results}) = "cinn_op.{name}" ({operands}) {{{attributes}}} : ({T}) -> {types}\n'


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (cinn("reduce_max", "dim:[(Int64)-1],keep_dim:true"), [X.max(1, keepdims=True)]),
        (cinn("reduce_sum", "axis:[],dtype:Undefined,keepdim:false"), [X.sum()]),
        (cinn("reduce_prod", "axis:[0],keepdim:false,reduce_all:false"), [X.prod(0)]),
        (cinn("argmin", "axis:[1],dtype:int64,keepdim:false"), [X.argmin(1)]),
        (cinn("scale", "bias:1,bias_after_scale:false,scale:2"), [2 * X + 2]),
        (cinn("reverse", "axis:[1]"), [X[:, ::-1]]),
        (cinn("reshape", "shape:[3,-1]"), [X.reshape(3, 2)]),
        (cinn("concat", "axis:1", "%0, %0"), [np.hstack([X, X])]),
        (cinn("broadcast", "broadcast_axes:[1,2],out_shape:[2,-1,3]"), [np.stack([X, X])]),
        (cinn("broadcast", "broadcast_axes:[0,1],out_shape:[2,3,2]"), [np.stack([X, X], 2)]),
        (
            cinn("slice", "axes:[1],decrease_axis:[1],ends:[2],infer_flags:[1],starts:[1]"),
            [X[:, 1]],
        ),
        (cinn("arange", "dtype:int64,end:7,start:1,step:2", ""), [np.arange(1, 7, 2)]),
        (
            cinn("split", "axis:1,num_or_sections:[1,2]", results="%1, %2", types=f"{T}, {T}"),
            [X[:, :1], X[:, 1:]],
        ),
        (
            cinn(
                "generate_shape",
                'output_dim_exprs:[["Add","S0",["Negative",1]],["Mul","S0",9,["Reciprocal",6]]],'
                'symbol_bindings:[["ShapeSymbolBinding","S0",0,0]]',
                types=SIZES,
            ),
            [np.array([1, 3])],
        ),
    ],
)
def test_an_op_of_the_compiler(tmp_path, body, expected):
    assert results_of(tmp_path, body) == [array.tolist() for array in expected]


@pytest.mark.parametrize("start", ["cinn_op.group ()", '"cinn_op.fusion" [id:7] ()'])
def test_a_group_gives_way_to_its_ops(tmp_path, start):
    body = f"""(%1) = {start} -> {T} {{
        (%2) = "pd_op.square" (%0) {{}} : ({T}) -> {T}
        {cinn("yield_store", "", "%2", "%3")}
        () = "cf.yield" (%3) {{}} : ({T}) ->
    }}
    () = "builtin.set_parameter" (%1) {{parameter_name:"output_0"}} : ({T}) ->"""
    assert run(load(tmp_path, body), x=X)["output_0"].tolist() == (X * X).tolist()


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (cinn("broadcast", "out_shape:[2,3]"), "'broadcast_axes' is missing"),
        (cinn("broadcast", "broadcast_axes:7,out_shape:[2,3]"), "attributes or operands are wrong"),
        (cinn("generate_shape", 'output_dim_exprs:[["Pow",2]],symbol_bindings:[]'), "'Pow'"),
    ],
)
def test_a_damaged_op_of_the_compiler(tmp_path, body, message):
    with pytest.raises(pir.PirError, match=rf"dump.pir:3:1: cinn_op.*{message}"):
        load(tmp_path, body)


@pytest.mark.parametrize("between", ["} else {", "}\nelse\n{", "} else\n\n{"])
def test_regions_as_older_releases_print_them(tmp_path, between):
    body = f"""(%1) = "pd_op.any" (%0) {{axis:[],keepdim:false}} : ({T}) -> tensor<b>
    (%2) = pd_op.if (%1) -> {T}
    {{
        (%3) = pd_op.while [%1] (%0) {{
        ^%arg0
            (%4) = "pd_op.square" (%arg0) {{}} : ({T}) -> {T}
            (%5) = "pd_op.logical_not" (%1) {{}} : (tensor<b>) -> tensor<b>
            () = "cf.yield" (%5, %4) {{}} : (tensor<b>, {T}) ->
        }}
        () = "cf.yield" (%3) {{}} : ({T}) ->
    {between}
        () = "cf.yield" (%0) {{}} : ({T}) ->
    }}"""
    assert results_of(tmp_path, body) == [(X * X).tolist()]


def test_unused_values_are_the_outputs_but_for_leftovers(tmp_path):
    body = f"""(%1) = "pd_op.full" () {{dtype:int32,shape:[1],value:1}} : () -> tensor<1xi32>
    (%2) = "pd_op.full" () {{dtype:int32,shape:[1],value:9}} : () -> tensor<1xi32>
    (%3, %4) = "pd_op.topk" (%0, %1) {{axis:1,largest:true,sorted:true}} : ({T}) -> {T}, {SIZES}
    (%5) = "pd_op.square" (%3) {{}} : ({T}) -> {T}
    (%6, %7) = "pd_op.argsort" (%0) {{axis:1,descending:false,stable:false}} : () -> {T}, {T}"""
    assert load(tmp_path, body).outputs == ["square.0", "argsort.0", "argsort.0.1"]
    assert results_of(tmp_path, body)[0] == [[25], [16]]


def test_the_loss_of_a_training_program_is_an_output(tmp_path):
    body = f"""(%1) = "pd_op.exp" (%0) {{}} : ({T}) -> {T}
    (%2) = "pd_op.full" () {{dtype:float32,shape:[1],value:1}} : () -> tensor<1xf32>
    (%3) = "pd_op.full_like" (%1, %2) {{dtype:float32}} : ({T}, tensor<1xf32>) -> {T}
    (%4) = "pd_op.exp_grad" (%1, %3) {{}} : ({T}, {T}) -> {T}"""
    assert load(tmp_path, body).outputs == ["exp.0", "exp_grad.0"]


def test_an_inverse_transform_ignores_surplus_frequencies(tmp_path):
    attributes = 'axes:[1],forward:false,last_dim_size:2,normalization:"backward"'
    body = f"""(%1) = "pd_op.cast" (%0) {{dtype:complex64}} : ({T}) -> tensor<-1x3xc64>
    (%2) = "pd_op.fft_c2r" (%1) {{{attributes}}} : (tensor<-1x3xc64>) -> {T}"""
    found = run(load(tmp_path, body).apply("autodiff{wrt=x}"), x=X)
    np.testing.assert_allclose(found["fft_c2r.0"], np.fft.irfft(X, 2))
    assert found["x@GRAD"].tolist() == [[1, 0, 0]] * 2

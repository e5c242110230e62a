"""Protobuf programs: files that Paddle wrote, the forms of their weights, and damage."""

import io
import shutil
import warnings
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import LOCAL_BACKENDS, run
from support.pdmodel import op, pdmodel
from support.searching import search

import xdsl_pir as pir
from xdsl_pir.formats.loading import load_program_from_memory
from xdsl_pir.formats.paddle.pdiparams import write_pdiparams
from xdsl_pir.formats.paddle.protobuf.messages import decode
from xdsl_pir.formats.reading import parse_program
from xdsl_pir.tools import opt, translate

DATA = Path(__file__).parent / "data/protobuf"
EXPECTED = dict(np.load(DATA / "expected.npz"))
FEEDS = {name: EXPECTED[name] for name in ("x", "steps")}
X = np.arange(6, dtype="float32").reshape(2, 3)


def assert_decodes(outputs):
    states, best = outputs
    np.testing.assert_allclose(states, EXPECTED["states"], atol=1e-5)
    np.testing.assert_array_equal(best, EXPECTED["best"], strict=True)


def packed(**weights):
    write_pdiparams(stream := io.BytesIO(), weights)
    return stream.getvalue()


@pytest.mark.parametrize("backend", LOCAL_BACKENDS)
def test_a_model_with_control_flow_gives_paddles_results(backend):
    program = pir.load_program(DATA / "decoder")
    assert program.inputs == ["x", "steps"]
    assert "pir.while" in str(program) and "pir.update" not in str(program)
    assert_decodes(run(program, backend, **FEEDS).values())


def test_it_converts_to_json_and_onnx(tmp_path):
    for name in ("m.json", "m.onnx"):
        assert translate.main([str(DATA / "decoder.pdmodel"), "-o", str(tmp_path / name)]) == 0
    assert_decodes(run(pir.load_program(tmp_path / "m.json"), **FEEDS).values())
    assert_decodes(onnxruntime.InferenceSession(tmp_path / "m.onnx").run(None, FEEDS))


def test_it_is_cut_at_the_names_of_its_variables(capsys):
    cut = "prune{feed=conv2d_0.tmp_1 fetch=flatten_0.tmp_0}"
    assert opt.main([str(DATA / "decoder.pdmodel"), "-p", cut]) == 0
    printed = capsys.readouterr().out
    assert "pd_op.batch_norm" in printed and "pd_op.conv2d" not in printed


def test_it_is_fine_tuned_as_a_layer():
    layer = pir.jit.load(DATA / "decoder")
    layer(**FEEDS)[0].sum().backward()
    (weight,) = (each for each in layer.parameters() if each.name == "linear_0.w_0")
    np.testing.assert_allclose(weight.grad.numpy(), EXPECTED["gradient"], atol=1e-5)


def test_it_loads_from_memory_and_as_a_static_program():
    program, weights = ((DATA / f"decoder.{end}").read_bytes() for end in ("pdmodel", "pdiparams"))
    assert_decodes(run(load_program_from_memory(program, weights), **FEEDS).values())
    with pytest.raises(pir.PirError, match="weights are missing"):
        load_program_from_memory(program)
    executor = pir.static.Executor()
    for static, _, outputs in (
        pir.static.load_inference_model(DATA / "decoder", executor),
        pir.static.load_inference_model(None, model_filename=program, params_filename=weights),
    ):
        assert_decodes(executor.run(static, FEEDS, outputs))


def test_a_pylayer_keeps_its_backward_block():
    program, x = pir.load_program(DATA / "tamed"), EXPECTED["x"]
    (output,) = program.outputs
    found = run(program.apply("autodiff{wrt=x}"), x=x, **{f"{output}@GRAD": x * 0 + 1})
    np.testing.assert_allclose(found[output], x * x)
    np.testing.assert_allclose(found["x@GRAD"], np.tanh(x), rtol=1e-5)
    stripped = str(program.apply("prune-backward"))
    assert "backward stripped" in stripped and "pd_op.tanh" not in stripped


def test_a_training_program_steps_as_in_paddle():
    """`static.save` wrote it: no feed or fetch, and the weights in two checkpoints."""
    program = pir.load_program(DATA / "training")
    feeds = {name: EXPECTED[name] for name in program.inputs}
    runner = pir.Interpreter(program, "numpy")
    losses = [loss for _ in range(3) for loss in runner.run(feeds, commit=True).values()]
    np.testing.assert_allclose(losses, EXPECTED["losses"], rtol=1e-4)
    forward = program.apply("prune-backward")
    assert "_grad(" not in str(forward) and not any("velocity" in n for n in forward.parameters)


@pytest.mark.parametrize(
    ("program", "weights"),
    [("__model__", "__params__"), ("model", "params"), ("__model__", ""), ("model.pdmodel", "")],
)
def test_older_folders(tmp_path, program, weights):
    shutil.copy(DATA / "decoder.pdmodel", tmp_path / program)
    arrays = pir.load_program(DATA / "decoder").weights
    files = {weights: arrays} if weights else {name: {name: x} for name, x in arrays.items()}
    for name, held in files.items():
        (tmp_path / name).write_bytes(packed(**held))
    assert_decodes(run(pir.load_program(tmp_path), **FEEDS).values())
    (tmp_path / name).unlink()
    with pytest.raises(pir.PirError, match=f"weights are missing|no file for .*{name}"):
        pir.load_program(tmp_path)


def test_a_parameters_name_cannot_lead_out_of_its_folder(tmp_path):
    (folder := tmp_path / "model").mkdir()
    (folder / "__model__").write_bytes(pdmodel([], {}, "../w", weights={"../w": X}))
    (tmp_path / "w").write_bytes(packed(w=X))
    with pytest.raises(pir.PirError, match="no file for the parameter"):
        pir.load_program(folder, folder)


def test_a_state_dict_serves_by_the_names_of_its_tensors(tmp_path):
    layer = pir.nn.Linear(2, 3, bias_attr=False)
    pir.save(layer.state_dict(), tmp_path / "m.pdparams")
    name = layer.weight.name
    (tmp_path / "m.pdmodel").write_bytes(pdmodel([], {}, name, weights={name: X}))
    np.testing.assert_array_equal(pir.load_program(tmp_path).weights[name], layer.weight.numpy())


def test_quantized_weights_take_their_declared_types():
    call = op("dequantize_linear X=w Scale=s ZeroPoint=z -> Y=y", quant_axis=0, bit_length=4)
    weights = {"w": X, "s": np.float32([7, 14]), "z": np.int32([0, 0])}
    stored = packed(**weights | {"w": X.astype("int8"), "s": weights["s"][None]})
    found = run(load_program_from_memory(pdmodel([call], {}, weights=weights), stored))
    np.testing.assert_allclose(found["y"], X * [[1], [2]])


def test_a_persistable_input_of_a_json_is_a_weight(tmp_path):
    load_program_from_memory(pdmodel([op("exp X=x -> Out=y")], {"x": X})).save(tmp_path / "m.json")
    text = (tmp_path / "m.json").read_text()
    flag = '{"N":"persistable","AT":{"#":"0.a_array","D":[{"#":"0.a_bool","D":true}]}},'
    start = text.index('"A":[', text.index('"1.data"')) + len('"A":[')
    program = load_program_from_memory((text[:start] + flag + text[start:]).encode(), packed(x=X))
    np.testing.assert_allclose(run(program)["y"], np.exp(X))


def test_an_unknown_op_can_be_cut_away():
    ops = [op("exp X=x -> Out=a"), op("lrn X=a -> Out=y", n=5)]
    program = load_program_from_memory(pdmodel(ops, {"x": X}, declared={"y": X}))
    with pytest.raises(pir.PirError, match=r"<memory>:0:2: .*no kernel for pd_op.lrn"):
        run(program, x=X)
    np.testing.assert_allclose(run(program.apply("prune{fetch=a}"), x=X)["a"], np.exp(X))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (op("relu X=x Residual=x -> Out=y"), "the input 'Residual'"),
        (op("softmax X=x -> Out=y", fuse_activation="relu"), "fuse_activation = 'relu'"),
    ],
)
def test_nothing_that_changes_an_ops_meaning_is_ignored(call, cause):
    with pytest.warns(UserWarning, match=f"{cause} is not supported"):
        program = load_program_from_memory(pdmodel([call], {"x": X}, declared={"y": X}))
    with pytest.raises(pir.PirError, match="no kernel for old_op"):
        run(program, x=X)


def loop(block):
    return op("while Condition=x ->", sub_block=block)


@pytest.mark.parametrize(
    ("ops", "blocks", "message"),
    [
        (
            [op("relu X=a -> Out=y")],
            [],
            "0:1: relu: the variable 'a' is read before it has a value",
        ),
        ([op("relu -> Out=y")], [], "0:1: relu: the input 'x' is missing"),
        ([op("relu X=x,x -> Out=y")], [], "'X' must be one variable, not 2"),
        ([op("relu X=x -> Out=y,z")], [], "gives 1 value in 'Out', not 2"),
        ([op("cast X=x -> Out=y", out_dtype=99)], [], "no dtype with the code 99"),
        ([op("softmax X=x -> Out=y", axis="last")], [], "'axis' must be of type int"),
        ([op("split X=x -> Out=y", num=2**30, axis=0)], [], "'num' is not the number"),
        ([b"\x1a\x05ab"], [], "0:1: op: the op is no valid protobuf"),
        ([loop(7)], [], "0:1: while: there is no block 7"),
        ([loop(1)], [[loop(1)]], "1:0: while: block 1 is in use already"),
        ([loop(1)], [[loop(n)] for n in range(2, 99)], "nest more than 64 deep"),
    ],
)
def test_damage_gets_a_place_and_a_cause(ops, blocks, message):
    with pytest.raises(pir.PirError, match=f"^<memory>:.*{message}"):
        load_program_from_memory(pdmodel(ops, {"x": X}, blocks=blocks))


def test_a_file_that_lost_its_start(tmp_path):
    (tmp_path / "m.pdmodel").write_bytes((DATA / "tamed.pdmodel").read_bytes()[8:])
    with pytest.raises(pir.PirError, match="does not start as a protobuf program"):
        pir.load_program(tmp_path)


numbers = st.integers(0, 2**16)
values = st.sampled_from([0, 1, -1, 2, 5, 99, 2**31 - 1])


def damaged(data, place, part, how, value):
    """One op changes, and the file stays a valid protobuf."""
    program = decode("Program", data)
    blocks = [decode("Block", block) for block in program.blocks]
    places = [(block, at) for block in blocks for at in range(len(block.ops))]
    block, at = places[place % len(places)]
    call, other = decode("Op", block.ops[at]), decode("Op", block.ops[part % len(block.ops)])
    slot = (slots := [*call.inputs, *call.outputs])[part % len(slots)]
    if how == "type":
        call.type = other.type
    elif how == "variable":
        slot.variables[:] = [name for each in other.outputs for name in each.variables][:value]
    else:
        for attribute in call.attributes[part % 3 :: 3]:
            attribute.kind = value % 18 if how == "kind" else attribute.kind
            attribute.int = attribute.block = value
            attribute.ints.append(value)
    block.ops[at] = call.SerializeToString()
    program.blocks[:] = [b"\x08\x00\x10\x00" + each.SerializeToString() for each in blocks]
    return program.SerializeToString()


@pytest.mark.parametrize("name", ["decoder", "tamed", "training"])
def test_a_damaged_file_ends_in_a_result_or_our_error(name):
    clean, refusals = (DATA / f"{name}.pdmodel").read_bytes(), []

    @search("FUZZ", 25)
    @given(numbers, numbers, st.sampled_from(["type", "variable", "kind", "value", "byte"]), values)
    def check(place, part, how, value):
        if how == "byte":
            at = place % len(clean)
            data = clean[:at] + bytes([part % 256]) + clean[at + 1 :]
        else:
            data = damaged(clean, place, part, how, value)
        try:
            with warnings.catch_warnings(action="ignore"):
                pir.Interpreter(pir.Program(parse_program(data, "m")[0]), "numpy")
        except pir.PirError as error:
            refusals.append(str(error))

    check()
    assert refusals and all(message.startswith("m:") for message in refusals)

"""The table's grammar, its checks, the generated files, and users' own tables."""

import runpy
from pathlib import Path

import numpy as np
import pytest
from op_harness import check_gradients, run
from support.consumers import exported

import xdsl_pir
from xdsl_pir._C_ops import call
from xdsl_pir.ops import OpError, TensorMeta, apply, dtypes, gradient, load_table, lookup, type_rule
from xdsl_pir.ops.errors import PirError
from xdsl_pir.ops.inference import infer
from xdsl_pir.ops.opgen.grammar import parse_args, parse_outputs
from xdsl_pir.ops.opgen.public_api import public_modules
from xdsl_pir.ops.spec import Arg, OpSpec, Output
from xdsl_pir.tools.opgen import main

ROOT = Path(__file__).parents[2]

TABLE = """\
- op : blend
  args : (Tensor x, Tensor y, float weight = 0.5f)
  output : Tensor(out), Tensor(scratch)
  intermediate : scratch
  optional : y
  inplace : (x -> out)
  backward : blend_grad

- backward_op : blend_grad
  forward : blend (Tensor x, Tensor y, float weight = 0.5) -> Tensor(out), Tensor(scratch)
  args : (Tensor x, Tensor out_grad, float weight)
  output : Tensor(x_grad)
  no_need_buffer : x
"""


@pytest.fixture
def check(tmp_path, capsys):
    def checked(text):
        path = tmp_path / "ops.yaml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        status = main(["check", str(path)])
        return status, capsys.readouterr().err.replace(str(path), "F")

    return checked


def test_generated_files_are_fresh():
    assert main(["generate", "--check", "--root", str(ROOT)]) == 0


def test_defaults_are_cpp_expressions():
    args = parse_args(
        '(float a=1.0f/8, int b = (2 << 12) - 1, int64_t[] c={1, 2L}, str d="x, y",'
        " Scalar(int) e=1, DataType f=DataType::INT32, DataType g=DataType::UNDEFINED, Place h={})"
    )
    defaults = [0.125, 8191, (1, 2), "x, y", 1, dtypes.int32, None, "cpu"]
    assert [arg.default for arg in args] == defaults
    outputs = parse_outputs("Tensor (a@StringTensor), Tensor[](b){f(x, y)}")
    assert [(o.name, o.type) for o in outputs] == [("a", "Tensor"), ("b", "Tensor[]")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_sound_table_passes(check, encoding):
    assert check(TABLE.replace("\n", "\r\n").encode(encoding)) == (0, "")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("  output : Tensor(x_grad)\n", "", "9: error: blend_grad: the key 'output' is missing"),
        ("optional", "optinal", "5: error: blend: unknown key 'optinal'; did you mean 'optional'"),
        ("backward : blend_grad", "backward : other", "7: error: blend: there is no backward_op"),
        ("float weight = 0.5)", "double weight = 0.5)", "'forward' is double, but float in blend"),
        ("weight = 0.5)", "weight = 1)", "10: error: blend_grad: 'weight' in 'forward' defaults"),
        ("blend (Tensor x, Tensor y", "blend (Tensor y, Tensor x", "must have the order of blend"),
        ("Tensor out_grad, float weight", "float weight, Tensor out_grad", "follows the attribute"),
        ("Tensor x, Tensor out_grad", "Tensor out_grad, Tensor x", "follows the gradient"),
        ("Tensor out_grad", "Tensor z_grad", "11: error: blend_grad: 'z_grad' is no input"),
        ("Tensor(x_grad)", "Tensor(z_grad)", "12: error: blend_grad: 'z_grad' is the gradient of"),
        ("intermediate : scratch", "intermediate : out", "4: error: blend: 'out' must come last"),
        ("optional : y", "optional : z", "5: error: blend: 'optional' names 'z'"),
        ("x -> out", "x -> z", "6: error: blend: 'inplace' names 'z'"),
        ("buffer : x", "buffer : z", "13: error: blend_grad: 'no_need_buffer' names 'z'"),
        ("backward_op : blend_grad", "backward_op : blend", "9: error: blend: already defined at"),
        ("0.5f", '"half"', "2: error: blend: in 'args': the default of 'weight'"),
        ("0.5f)", "0.5f", "2: error: blend: in 'args': expected"),
        ("  optional", "\toptional", "F:5: error: not valid YAML"),
    ],
)
def test_a_fault_is_named_with_its_place(check, old, new, message):
    status, errors = check(TABLE.replace(old, new, 1))
    assert status == 1
    assert message in errors


def test_all_faults_are_listed_in_one_run(check):
    _, errors = check(TABLE.replace("optional : y", "optional : z").replace("x_grad", "z_grad"))
    assert errors.count("error:") == 3 and errors.endswith("2 faults\n")


@pytest.mark.parametrize(
    "text", [b"", b"\xff\x00\x80", b"a: 1", b"- 1", b"- [op]: {}", b"[" * 9999]
)
def test_what_is_no_table_is_refused(check, text):
    status, errors = check(text)
    assert status == 1
    assert errors.startswith("F:")


def test_the_example_op_runs_and_differentiates(tmp_path):
    folder = ROOT / "examples" / "custom_op"
    runpy.run_path(str(folder / "snake.py"))
    x = np.array([-1.0, 0, 1])
    outputs = xdsl_pir.Interpreter(xdsl_pir.load_program(folder / "snake.pir"), "numpy").run({})
    np.testing.assert_allclose(outputs["y"], x + (1 - np.cos(4 * x)) / 4, 1e-6)
    np.testing.assert_allclose(outputs["slope"], 1 + np.sin(4 * x), 1e-5)
    check_gradients(lambda x: [apply("demo.snake", x, 2.0)], [x], order=3)
    with pytest.raises(OpError, match=r"reads 'grad', which demo\.snake_grad lacks"):
        gradient("demo.snake", "x")(lambda grad: grad)

    # Its lowering serves native code and the exports.
    compiled = xdsl_pir.jit.to_static(lambda x: call("demo.snake", x, 2.0))
    np.testing.assert_allclose(compiled(xdsl_pir.to_tensor(x)).numpy(), outputs["y"], 1e-6)
    assert {each.backend for each in compiled.explain()} == {"native"}
    for to in ("onnx", "stablehlo"):
        (y,) = exported(compiled.program, to)({"x": x}).values()
        np.testing.assert_allclose(y, outputs["y"], 1e-6)
    compiled.program.save(tmp_path / "snake.json")
    (y,) = (
        xdsl_pir.Interpreter(xdsl_pir.load_program(tmp_path / "snake.json")).run({"x": x}).values()
    )
    np.testing.assert_allclose(y, outputs["y"], 1e-6)


def test_an_entry_that_invokes_needs_no_rule(tmp_path):
    path = tmp_path / "ops.yaml"
    path.write_text("- {op: twice, args: (Tensor x), output: Tensor, invoke: 'scale(x, 2)'}")
    load_table(path, namespace="invoking")
    assert run("invoking.twice", np.array(3.0)) == 6
    path.write_text(path.read_text().replace("scale", "scael"))
    with pytest.raises(PirError, match="there is no op 'scael'; did you mean 'scale'"):
        load_table(path, namespace="misspelt")
    with pytest.raises(OpError, match="there is no op"):
        lookup("misspelt.twice")


@pytest.mark.parametrize(
    ("stated", "cause"),
    [
        ("mask = bool", "'mask', which is not an output"),
        ("out = float33", "'float33', which is not a dtype"),
        ("out = wider(x)", "'wider', which is not a conversion"),
        ("out = x if weight", "'weight', which is not a bool attribute"),
    ],
)
def test_output_dtypes_are_checked(check, stated, cause):
    status, errors = check(TABLE.replace("  optional", f"  output_dtypes : {stated}\n  optional"))
    assert status == 1 and cause in errors


@pytest.mark.parametrize(
    ("namespace", "key"), [("told", ", output_dtypes: out = bool"), ("untold", "")]
)
def test_a_users_op_has_its_dtype_at_an_unknown_rank(tmp_path, namespace, key):
    path = tmp_path / "ops.yaml"
    path.write_text(f"- {{op: any_row, args: (Tensor x), output: Tensor(out){key}}}")
    load_table(path, namespace=namespace)
    type_rule(f"{namespace}.any_row")(lambda x: TensorMeta(x.shape[:-1], dtypes.bool_))
    found = infer(lookup(f"{namespace}.any_row"), [TensorMeta(None, dtypes.float32)])
    assert found == (TensorMeta(None, dtypes.bool_),)


def test_the_trait_public_alone_gives_a_function_a_method_and_an_in_place_form():
    x, out = Arg("x", "Tensor"), Output("out")
    spec = OpSpec("novel", (x,), (out,), inplace=(("x", "out"),), traits=("public",))
    written = dict(public_modules({"family": [spec]}, ROOT / "frontend"))
    texts = {path.name: text for path, text in written.items() if "nn" not in path.parts[-3:]}
    assert "def novel(x: Tensor, name: Name = None) -> Tensor:" in texts["functions.py"]
    for name in ("novel", "novel_"):
        assert f" import {name}\n" in texts["methods.py"]
        assert f'"{name}",' in texts["_generated.py"]

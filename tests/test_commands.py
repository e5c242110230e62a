import subprocess
import sys
import warnings
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pytest

from xdsl_pir.tools import opgen, opt, run, translate

ROOT = Path(__file__).parent.parent
EXAMPLE, MODEL = ROOT / "examples/pylayer.mlir", ROOT / "tests/data/qat"


@pytest.fixture
def call(capsys):
    def call(tool, *arguments, status=0):
        assert tool.main([str(argument) for argument in arguments]) == status
        captured = capsys.readouterr()
        return " ".join((captured.err if status else captured.out).split())

    return call


def test_the_example_takes_its_gradient_from_the_backward(call):
    table = call(run, EXAMPLE, "--input", "x=[0.4, 1.6, 2.7, -3]", "--grad", "x")
    assert "y float32 [4] 0 2 3 -3 nothing None x@GRAD float32 [4] 1 1 0 0" in table


def test_arrays_in_and_out(call, tmp_path):
    call(run, MODEL, "--inputs", MODEL / "inputs.npz", "--output", tmp_path / "out.npz")
    got, expected = np.load(tmp_path / "out.npz"), np.load(MODEL / "expected.npz")
    np.testing.assert_allclose(got["fetch_name_0"], expected["fetch_name_0"], atol=1e-4)


def test_made_up_inputs_follow_the_seed(call):
    first, same, other = (call(run, MODEL, "--random", seed) for seed in (1, 1, 2))
    assert first == same != other
    assert "[7, 4]" in call(run, MODEL, "--shape", "image=7,2,5,5")


def test_profile(call):
    report = call(run, MODEL, "--random", "--profile", "--backend", "numpy")
    assert "pd_op.conv2d 1 " in report and "peak memory" in report


def test_summary_values_and_a_cut(call, tmp_path):
    summary = call(translate, MODEL, "--summary")
    assert "image float32[?, 2, 5, 5]" in summary and "4 tensors, 169 elements" in summary
    name = next(word for word in call(translate, MODEL, "--values").split() if "conv2d.0" in word)
    call(translate, MODEL, "-p", f"prune{{fetch={name}}}", "-o", tmp_path / "cut.json")
    assert f"{name} float32 [2, 3, 3, 3]" in call(run, tmp_path, "--random")


@pytest.mark.parametrize(
    ("tool", "arguments", "message"),
    [
        (run, [EXAMPLE], "the input 'x' is missing: expected float32[4]"),
        (run, [EXAMPLE, "-i", "x=open('f')"], "is no number"),
        (run, [EXAMPLE, "--random", "--grad", "xx"], "did you mean 'x'"),
        (run, [EXAMPLE, "--inputs", EXAMPLE], "not a whole .npz file"),
        (run, [EXAMPLE, "--inputs", MODEL / "inputs.npz", "--random"], "none of its arrays (image"),
        (run, [EXAMPLE, "-i", "x=[1,5 2,5]"], "is no number"),
        (run, [EXAMPLE, "-i", "x=[1. 2. ... 4.]"], "leaves out elements"),
        (run, [EXAMPLE, "-i", "x=1", "-i", "x =2"], "'x' is given twice"),
        (run, [EXAMPLE, "--random", "--program", "1"], "not a log"),
        (run, ["absent.mlir"], "absent.mlir: no such file"),
        (opt, [EXAMPLE, "-p", "autodif"], "did you mean 'autodiff'"),
        (opt, [EXAMPLE, "-p", "autodiff"], 'requires argument "wrt"'),
        (opt, [EXAMPLE, "-p", "autodiff{wrt=x"], "column"),
        (translate, [MODEL, "--to", "mlir"], "name a file"),
        (translate, [MODEL, "--to", "json", "-o", "m.pdiparams"], "name of the weights"),
        (run, [EXAMPLE, "--random", "--grad", "x", "-o", "y.npy"], "holds one array, not 2"),
        (opt, [ROOT / "LICENSE"], "LICENSE:2:"),
        (translate, [EXAMPLE, "-o", "out.xyz"], "cannot tell the format"),
        (translate, [EXAMPLE, "-o", "absent/out.mlir"], "cannot write"),
    ],
)
def test_refusals(call, tool, arguments, message):
    printed = call(tool, *arguments, status=1)
    assert "error:" in printed and message in printed


def test_a_failed_run_keeps_the_output_file(call, tmp_path):
    (output := tmp_path / "out.mlir").write_text("earlier")
    call(opt, EXAMPLE, "-p", "autodiff{wrt=y2}", "-o", output, status=1)
    assert output.read_text() == "earlier"


@pytest.mark.parametrize(
    "text", ["x = [1, -2, 30, 4]", "x=[ 1. -2. 30.  4.]", "x=[1.e+00 -2.e+00\n 3.e+01 +4.e+00]"]
)
def test_an_input_as_people_type_and_numpy_prints_it(call, text):
    assert "[4] 1 -2 30 4" in call(run, EXAMPLE, "-i", text)


def test_outputs_go_over_nothing_else(call, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("m.mlir").write_bytes(EXAMPLE.read_bytes())
    np.savez("in.npz", x=np.ones(4, np.float32))
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for name in ("m.mlir", "out.csv", "out", tmp_path / "in.npz"):
        assert "error:" in call(run, "m.mlir", "--inputs", "in.npz", "-o", name, status=1)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_file_of_inputs_that_is_wholly_replaced_is_refused(call, tmp_path):
    np.savez(first := tmp_path / "first.npz", x=np.ones(4, np.float32))
    np.savez(second := tmp_path / "second.npz", x=np.zeros(4, np.float32))
    for replacement in (["-i", "x=[1, 2, 3, 4]"], ["--inputs", second]):
        message = call(run, EXAMPLE, "--inputs", first, *replacement, status=1)
        assert "first.npz is not used" in message


def test_explain(call):
    assert "numpy pd_op.round one run would not" in call(run, EXAMPLE, "--random", "--explain")


def test_names_need_no_quotes(call):
    spec = 'autodiff{wrt=x},prune{fetch=x@GRAD,"y"}'
    assert 'fetch "x@GRAD"' in call(opt, EXAMPLE, "-p", spec)


def test_a_graph_to_standard_output_and_an_array_to_npy(call, tmp_path):
    assert call(translate, MODEL, "--to", "dot").startswith("digraph")
    call(run, EXAMPLE, "-i", "x=[0.4, 1.6, 2.7, -3]", "-o", tmp_path / "y.npy")
    assert np.load(tmp_path / "y.npy").tolist() == [0, 2, 3, -3]


def test_made_up_weights_are_pointed_out(capsys):
    with warnings.catch_warnings(action="default"):
        assert run.main([str(ROOT / "tests/data/gated_refiner/train.pir"), "--random"]) == 0
    assert "warning: there are no weights for 8 parameters" in capsys.readouterr().err


@pytest.mark.parametrize("tool", [opgen, opt, run, translate])
def test_help_and_version(capsys, tool):
    for flag, expected in ("--help", "examples:"), ("--version", version("xdsl-pir")):
        with pytest.raises(SystemExit, match="0"):
            tool.main([flag])
        assert expected in capsys.readouterr().out


@pytest.mark.parametrize(
    ("line", "given"),
    [
        ("pir-opt", EXAMPLE),
        ("pir-run - --random --backend numpy", EXAMPLE),
        ("pir-translate - --to dot", EXAMPLE),
        ("pir-opgen check -", ROOT / "examples/custom_op/snake.yaml"),
    ],
)
def test_standard_input_and_a_closed_pipe(line, given):
    name, *arguments = line.split()
    command = Path(sys.executable).with_name(name)
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([command, *arguments], **pipes) as child:
        child.stdout.close()
        child.stdin.write(given.read_bytes())
        child.stdin.close()
        assert (child.stderr.read(), child.wait()) == (b"", 0)


def test_the_passes_load_neither_llvm_nor_the_frontend():
    code = """import sys, xdsl_pir.passes as p, xdsl_pir.dialects as d
[load() for load in (*p.PASSES.values(), *d.DIALECTS.values())]
print([name for name in sys.modules if name.startswith(("llvmlite", "xdsl_pir.core", "yaml"))])"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"

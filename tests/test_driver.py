"""What `pir-opt` leaves behind when a pass fails, and what it reads from `mlir-opt`."""

import shlex
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest
from xdsl.passes import ModulePass

from xdsl_pir.dialects.weights import weights_of
from xdsl_pir.tools import opt

ROOT = Path(__file__).parent.parent
EXAMPLE, MODEL = ROOT / "examples/pylayer.mlir", ROOT / "tests/data/qat"


@dataclass(frozen=True)
class Crash(ModulePass):
    name = "crash"

    key: str = ""

    def apply(self, ctx, op):
        found = f"{self.key} {len(op.ops)} {len(weights_of(op))}"
        op.body.block.last_op.detach()
        raise KeyError(found)


def failure(capsys, *arguments):
    assert opt.main([*map(str, arguments)], [Crash]) == 1
    return capsys.readouterr().err


@pytest.mark.parametrize("program", [EXAMPLE, MODEL])
def test_a_crash_leaves_a_reproducer_that_crashes_alike(program, capsys, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    pipeline = "inline-pylayer,crash{key=k},dce"
    first, second = failure(capsys, program, "--verify-diagnostics", "-p", pipeline).splitlines()
    assert "error: the pass 'crash' crashed: KeyError: 'k " in first
    path = Path(second.removeprefix("a reproducer is in "))
    run_line, _, rest = path.read_text().partition("\n")
    assert "// Traceback" in rest and "pir.pylayer" not in rest
    arguments = shlex.split(run_line[run_line.index(" -p ") :].removesuffix("%s"))
    assert failure(capsys, path, *arguments).splitlines()[0] == first


def test_a_refusal_leaves_a_reproducer_only_on_request(capsys, tmp_path):
    arguments, path = [EXAMPLE, "-p", "prune{fetch=missing}"], tmp_path / "r.mlir"
    assert "reproducer" not in failure(capsys, *arguments)
    assert f"a reproducer is in {path}" in failure(capsys, *arguments, "--crash-reproducer", path)
    assert "no value is named" in failure(capsys, path, *arguments[1:])


def test_a_crash_is_reported_though_its_reproducer_cannot_be_written(capsys, tmp_path):
    message = failure(capsys, EXAMPLE, "-p", "crash", "--crash-reproducer", tmp_path / "no/r.mlir")
    assert "crashed: KeyError" in message and "no reproducer was written" in message


def test_a_caret_finds_its_column_in_a_long_line(capsys, tmp_path):
    (path := tmp_path / "long.mlir").write_text(f"\t{' ' * 500}%x = pd_op.dta() // \x07\n")
    _, line, caret = failure(capsys, path).splitlines()
    assert len(line) <= 160 and line.isprintable()
    assert line[caret.index("^") :].startswith("pd_op.dta")


@pytest.mark.skipif(not shutil.which("mlir-opt-19"), reason="needs mlir-opt-19")
def test_locations_survive_mlir_opt(capsys, tmp_path):
    path = tmp_path / "generic.mlir"
    assert opt.main([str(EXAMPLE), "--print-op-generic", "--print-debuginfo", "-o", str(path)]) == 0
    command = ["mlir-opt-19", "--allow-unregistered-dialect", "--mlir-print-debuginfo", path]
    path.write_bytes(subprocess.check_output(command))
    assert "\n#loc" in path.read_text()
    assert opt.main([str(path), "--print-debuginfo"]) == 0
    assert 'pylayer.mlir":5:1)' in capsys.readouterr().out

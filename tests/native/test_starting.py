"""Stored variants, programs that are parsed late, and the compiler's process."""

import os
import shutil
import signal
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from native.test_runtime import SWAPPING_LOOP, normal, spy
from support import assert_same, parse

import xdsl_pir as pir
from xdsl_pir.formats import cache, reading
from xdsl_pir.formats.plain_data import NotPlainError, decode, encode
from xdsl_pir.interpreter.native import executable, jobs, pipeline, prepared, supply
from xdsl_pir.ops import registry
from xdsl_pir.ops.generated.specs import FAMILIES
from xdsl_pir.ops.meta import TensorMeta

MODEL = """
!x = tensor<?x4xf32>
!w = tensor<4x4xf32>
%x = pd_op.data "x" : !x
%i = pd_op.data "i" : tensor<2xi64>
%w = pir.parameter "w" : !w
%v = pd_op.exp(%w) : (!w) -> !w
%p = pd_op.matmul(%x, %v) : (!x, !w) -> !x
%q = pd_op.asinh(%p) : (!x) -> !x
%y = pd_op.index_select(%q, %i, axis = 1) : (!x, tensor<2xi64>) -> tensor<?x2xf32>
pd_op.fetch "y" = %y : tensor<?x2xf32>
"""


def feeds(rows=3):
    return {"x": normal(rows, 4), "i": np.array([3, 0])}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDSL_PIR_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(registry, "_amended", False)  # Other tests give our ops rules.
    return tmp_path / "cache"


@pytest.fixture
def model(tmp_path):
    parse(MODEL, w=normal(4, 4)).save(path := tmp_path / "model.mlir")
    return path


@pytest.fixture
def compiled(monkeypatch):
    """An item for each compilation in this process."""
    return spy(monkeypatch, pipeline, "compile_variant")


@pytest.fixture
def large(monkeypatch):
    """Every program counts as one that a run should not wait for."""
    monkeypatch.delenv("XDSL_PIR_COMPILE")
    monkeypatch.setattr(supply, "_LONGEST_PAUSE_SECONDS", 0)


def check(path, rows=3, interpreter=None):
    interpreter = interpreter or pir.Interpreter(pir.load_program(path))
    expected = np.arcsinh(feeds(rows)["x"] @ np.exp(pir.load_program(path).weights["w"]))
    assert_same(interpreter.run(feeds(rows)), {"y": expected[:, [3, 0]]}, 1e-5)
    return interpreter


def is_native(interpreter):
    return any(each.backend == "native" for each in interpreter.explain())


def python(script, *arguments):
    header = "import os, sys, numpy as np, xdsl_pir as pir\n"
    command = [sys.executable, "-W", "error", "-c", header + script, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


LARGE = """
from xdsl_pir.interpreter.native import supply
supply._LONGEST_PAUSE_SECONDS = 0
runner = pir.Interpreter(pir.load_program(sys.argv[1]))
def run():
    return runner.run({"x": np.ones((3, 4), "f"), "i": [3, 0]})["y"].shape[0]
"""


def test_a_warm_start_loads_no_compiler_and_few_families(model):
    check(model)
    script = """
from xdsl_pir.tools import run
runner = pir.Interpreter(program := pir.load_program(sys.argv[1]))
print(*program.inputs, runner.run({"x": np.ones((7, 4), "f"), "i": [3, 0]})["y"].shape[0])
assert "native" in str(runner.explain())
predictor = pir.inference.create_predictor(pir.inference.Config(sys.argv[1], ""))
predictor.get_input_handle("x").copy_from_cpu(np.ones((5, 4), "f"))
predictor.get_input_handle("i").copy_from_cpu(np.array([1, 2]))
predictor.run()
del os.environ["XDSL_PIR_COMPILE"]
assert run.main([sys.argv[1], "--random", "-o", sys.argv[1] + ".npz"]) == 0
print("xdsl" in sys.modules, sum(".families." in name for name in sys.modules) < 6)
pir.Interpreter(program, "numpy").run({"x": np.ones((7, 4), "f"), "i": [3, 0]})
"""
    printed = python(script, model)
    assert printed[:3] + printed[-2:] == ["x", "i", "7", "False", "True"]


def test_each_family_loads_alone_with_its_kernels():
    script = """
import importlib
from xdsl_pir.ops import registry
from xdsl_pir.ops.generated.specs import FAMILIES
for family in FAMILIES:
    if (child := os.fork()) == 0:
        registry.lookup_kernel("relu", "activation")
        importlib.import_module(f"xdsl_pir.ops.families.{family}")
        early = {name: op.kernel for name, op in registry._ops.items() if op.family == family}
        late = {name: op.kernel for name, op in registry.all_ops().items() if op.family == family}
        os._exit(early != late or registry.is_amended())
    print(os.waitpid(child, 0)[1])
"""
    assert python("import warnings; warnings.simplefilter('ignore')" + script) == ["0"] * len(
        FAMILIES
    )


def test_a_stored_variant_serves_other_sizes_weights_and_paths(model, tmp_path, compiled):
    first = check(model)
    (tmp_path / "other").mkdir()
    parse(MODEL, w=-normal(4, 4)).save(copy := tmp_path / "other" / "model.mlir")
    assert str(check(copy, rows=9).explain()) == str(first.explain())
    assert len(compiled) == 1


def test_locations_follow_a_copied_file(tmp_path, compiled):
    for name in ("a.mlir", "b.mlir"):
        (path := tmp_path / name).write_text(SWAPPING_LOOP)
        placement = pir.Interpreter(pir.load_program(path)).explain()
        assert all(each.location.startswith(f"{path}:") for each in placement)
    assert len(compiled) == 1


def test_a_known_program_is_parsed_late_from_the_bytes_that_were_loaded(model, monkeypatch):
    check(model)
    parsed = spy(monkeypatch, reading, "parse_program")
    interpreter = check(model, interpreter=pir.Interpreter(program := pir.load_program(model)))
    weights = program.weights
    model.write_text("rubbish")
    assert (program.inputs, program.outputs, program.parameters) == (["x", "i"], ["y"], ["w"])
    for change in ({"w": np.zeros((4, 4), "f")}, {}):
        results = interpreter.run(feeds() | change)
        np.testing.assert_allclose(results["y"][:, 0], np.arcsinh(feeds()["x"].sum(1)), 1e-5)
        weights["w"] = np.zeros((4, 4), "f")
    assert not parsed
    with pytest.raises(pir.PirError, match=r"test.mlir:10:1: pd_op.index_select: the index 9"):
        interpreter.run(feeds() | {"i": [0, 9]})
    assert "asinh" in str(program.module) and program.weights is weights


def test_a_module_that_was_changed_does_not_get_the_files_code(model):
    check(model)
    program = pir.load_program(model)
    next(op for op in program.module.ops if op.name == "pd_op.matmul").set_argument(
        "transpose_y", 1
    )
    expected = pir.Interpreter(program, "numpy").run(feeds())
    assert_same(pir.Interpreter(program).run(feeds()), expected, 1e-5)
    assert not np.allclose(check(model).run(feeds())["y"], expected["y"])


def test_a_known_programs_weights_are_checked_at_load(model, tmp_path):
    check(model)
    np.savez(wrong := tmp_path / "wrong.npz", w=normal(2, 2))
    with pytest.raises(pir.PirError, match=r"'w' has .*float32\[2, 2\]"):
        pir.load_program(model, wrong)
    model.with_suffix(".safetensors").unlink()
    with pytest.raises(pir.PirError, match="the weights are missing"):
        pir.load_program(model)


def test_a_file_that_warns_does_so_each_time(tmp_path):
    dump = """{
    (%0) = "pd_op.data" () {dtype:float32,name:"x",shape:[2]} : () -> tensor<2xf32>
    (%1) = "pd_op.relu" (%0) {} : (tensor<2xf32>) -> tensor<2xf32>
}
"""
    (path := tmp_path / "log.txt").write_text(2 * dump)
    for _ in range(2):
        with pytest.warns(UserWarning, match="holds 2 programs"):
            pir.Interpreter(pir.load_program(path)).run({"x": normal(2)})


@pytest.mark.parametrize("kind", ["outline", "variant"])
def test_a_damaged_or_foreign_entry_is_made_again(kind, model, folder, compiled):
    check(model)
    (file,) = folder.glob(f"*.{kind}")
    whole = file.read_bytes()
    flipped = whole[:-9] + bytes([whole[-9] ^ 1]) + whole[-8:]
    other = next(folder.glob("*.code")).read_bytes()
    for damaged in (b"", whole[: len(whole) // 2], flipped, other):
        file.write_bytes(damaged)
        check(model)
        assert file.read_bytes() == whole
    for content in (b"cos\nsystem\n(S'false'\ntR.", encode([1, 2], ()), encode(None, ())):
        cache.write(file.name, content)
        check(model)
        assert file.read_bytes() == whole
    file.unlink()
    os.mkfifo(file)
    check(model)
    assert file.read_bytes() == whole


def test_what_shapes_the_code_is_in_the_key(model, monkeypatch, compiled):
    def compiles(**options):
        compiled.clear()
        check(model, interpreter=pir.Interpreter(pir.load_program(model), **options))
        return bool(compiled)

    assert compiles() and not compiles()
    assert compiles(eager_deletion=False) and compiles(profile=pir.Profile())
    assert not compiles(profile=(profile := pir.Profile())) and profile.calls
    monkeypatch.setenv("XDSL_PIR_THREADS", "1")
    assert not compiles()
    monkeypatch.setenv("XDSL_PIR_VECTOR_BITS", "128")
    assert compiles()
    monkeypatch.setattr(cache, "_source_digest", lambda: "edited")
    assert compiles() and not compiles()
    monkeypatch.setattr(registry, "_amended", True)
    assert compiles() and compiles()


def test_an_edit_changes_the_key_and_stops_the_writing(model, tmp_path, folder, monkeypatch):
    shutil.copy(cache._source_files()[0], source := tmp_path / "source.py")
    monkeypatch.setattr(cache, "_source_files", lambda: [source])
    before = cache._source_digest.__wrapped__()
    source.write_text("# edited")
    assert cache._source_digest.__wrapped__() != before
    check(model)
    assert {file.suffix for file in folder.iterdir()} == {".code"}


def test_threads_fill_the_cache_together(model, compiled):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda rows: check(model, rows), range(2, 10)))
    compiled.clear()
    check(model)
    assert not compiled


@pytest.mark.parametrize("from_file", [True, False])
@pytest.mark.parametrize("has_cache", [True, False])
def test_numpy_answers_while_a_child_compiles(
    model, large, compiled, monkeypatch, from_file, has_cache
):
    if not has_cache:
        monkeypatch.setenv("XDSL_PIR_CACHE", "")
    program = pir.load_program(model)
    interpreter = check(model, 3, pir.Interpreter(program if from_file else program.apply("cse")))
    assert is_native(interpreter)
    monkeypatch.setattr(executable.NativeExecutable, "_timed_on_numpy", None)
    check(model, 5, interpreter)
    assert not compiled and not jobs._running


def test_a_process_that_ends_first_leaves_the_cache_warm(model, large):
    script = LARGE + "print(run(), 'xdsl' in sys.modules, 'llvmlite' in sys.modules)"
    assert python(script, model) == ["3", "True", "False"]
    assert python(script, model) == ["3", "False", "True"]


def test_workers_that_fork_from_a_compiling_process_get_their_code(model, large, folder):
    script = """
import warnings
warnings.filterwarnings("ignore", "This process")
run()
if (worker := os.fork()) == 0:
    os._exit(run() != 3 or "native" not in str(runner.explain()))
print(os.waitpid(worker, 0)[1], "native" in str(runner.explain()))
"""
    assert python(LARGE + script, model) == ["0", "True"]
    assert len(list(folder.glob("*.variant"))) == 1


def stand_in_for_child(monkeypatch, script):
    def start(given, answer, errors):
        return subprocess.Popen([sys.executable, "-c", script], stdout=answer, stderr=errors)

    monkeypatch.setattr(jobs, "_start_child", start)


@pytest.mark.parametrize(
    ("script", "cause"),
    [("import os; os.kill(os.getpid(), 9)", "killed by signal 9"), ("1 / 0", "ZeroDivisionError")],
)
def test_a_child_that_dies_is_warned_of_once(model, large, monkeypatch, script, cause):
    stand_in_for_child(monkeypatch, script)
    interpreter = check(model)
    assert cause in str(interpreter.explain())
    with pytest.warns(pir.CompilerWarning, match=cause):
        check(model, 3, interpreter)
    with warnings.catch_warnings(action="error"):
        check(model, 3, interpreter)


def test_ctrl_c_ends_the_child_too(model, large):
    script = """
from xdsl_pir.interpreter.native import jobs
import subprocess, threading
started = threading.Event()
def start(*files):
    child = subprocess.Popen(["sleep", "100"], stdout=files[1], stderr=files[2])
    print(child.pid)
    started.set()
    return child
jobs._start_child = start
run()
started.wait()
raise KeyboardInterrupt
"""
    command = [sys.executable, "-c", "import sys, numpy as np, xdsl_pir as pir" + LARGE + script]
    done = subprocess.run([*command, model], capture_output=True, text=True, timeout=90)
    assert done.returncode == -signal.SIGINT
    with pytest.raises(ProcessLookupError):
        os.kill(int(done.stdout), 0)


@pytest.mark.parametrize("python", ["/no/such/python", "/usr/bin/uwsgi"])
def test_without_a_child_the_process_compiles(model, large, compiled, monkeypatch, python):
    monkeypatch.setattr(sys, "executable", python)
    assert is_native(check(model)) and len(compiled) == 1


def test_a_bad_setting_is_refused_after_a_child_has_met_it(model, large, monkeypatch):
    monkeypatch.setenv("XDSL_PIR_VECTOR_BITS", "many")
    with pytest.raises(pir.PirError, match="XDSL_PIR_VECTOR_BITS must be"):
        check(model).explain()


def test_a_hot_shape_gets_its_own_code_and_shares_the_weights(model, compiled, monkeypatch):
    monkeypatch.delenv("XDSL_PIR_COMPILE")
    native = (interpreter := check(model))._executable
    assert native._job is None
    native._hot_seconds = 0
    check(model, 3, interpreter)
    native._hot_seconds = 100
    native._job.wait()
    preparations = spy(monkeypatch, prepared, "_stored")
    for rows in (3, 4):
        check(model, rows, interpreter)
    assert [shapes.tensors for shapes in native._exact] == [((3, 4),)]
    assert len(compiled) == 1 and not preparations
    assert len(native._linker._shared._by_sample) == 1


def test_prepared_weights_are_shared_only_if_all_their_bits_agree():
    shared, weights = prepared.SharedArrays(), np.zeros((50, 40), "f")
    first = shared.stored(weights.T)
    assert shared.stored(weights.T.copy()) is first
    weights[1, 0] = -0.0
    assert np.signbit(shared.stored(weights.T)).sum() == 1


def test_a_bad_setting_is_refused_on_a_warm_start(model, monkeypatch):
    check(model)
    monkeypatch.setenv("XDSL_PIR_THREADS", "many")
    with pytest.raises(pir.PirError, match="XDSL_PIR_THREADS must be"):
        check(model)


def test_a_second_single_run_leaves_code_for_the_third(model, large, compiled):
    for expected in (False, False, True):
        interpreter = check(model, 3, pir.Interpreter(pir.load_program(model), once=True))
        assert is_native(interpreter) == expected
        for job in list(jobs._running):
            job.wait()


def test_plain_data_keeps_its_types_and_bits():
    wide = np.broadcast_to(np.arange(3, dtype=np.int8), (1 << 30, 3))
    data = [(1, True, -0.0, "\udc80", None), {2**70: [b"\0"]}, 1j, TensorMeta((), np.dtype("f"))]
    found, nan, array = decode(encode([data, -np.nan, wide], [TensorMeta]), [TensorMeta])
    assert repr(found) == repr(data) and np.signbit(nan)
    assert array.shape == wide.shape and [*array[-1]] == [0, 1, 2] and not array.flags.writeable
    for refused in (print, np.array([None]), Path()):
        with pytest.raises(NotPlainError):
            encode(refused, ())
    with pytest.raises(ValueError, match="not plain"):
        decode(encode(data, [TensorMeta]), ())


def test_a_large_compiled_function_finds_its_code_by_its_structure(tmp_path, monkeypatch):
    compiled, compile_variant = [], pipeline.compile_variant
    monkeypatch.setenv("XDSL_PIR_CACHE", str(tmp_path))
    monkeypatch.setattr(cache, "is_source_unchanged", lambda: True)
    monkeypatch.setattr(
        pipeline, "compile_variant", lambda *args: compiled.append(1) or compile_variant(*args)
    )

    def result(last):
        def function(x):
            for _ in range(150):
                x = x.abs()
            return pir.full([], last) * x

        return np.signbit(pir.jit.to_static(function, full_graph=True)(pir.ones([])).numpy())

    assert [result(0.0), result(0.0), result(-0.0)] == [False, False, True]
    assert len(compiled) == 2

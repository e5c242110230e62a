"""Whatever happens to a save, the file holds the earlier content or the new one, whole."""

import io
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from support import parse, run
from xdsl.ir import Block, Region
from xdsl.rewriter import InsertPoint, Rewriter

import xdsl_pir as pir
from xdsl_pir.dialects.pir import IfOp, YieldOp
from xdsl_pir.formats import staging
from xdsl_pir.tools import opt
from xdsl_pir.tools import run as run_tool

SIZE = 64


def text(n):
    """The result is n * n if the program and the weights are of one save."""
    return f"""!t = tensor<{SIZE}xf32>
    %w = pir.parameter "w" : !t
    %y = pd_op.scale(%w, scale = {n}.0) : (!t) -> !t
    pd_op.fetch "y" = %y : !t"""


def save_program(path, n):
    parse(text(n), w=np.full(SIZE, n, np.float32)).save(path)


def read_program(path):
    return next(iter(run(pir.load_program(path)).values()))


def save_layer(path, n):
    weight = pir.full([SIZE], n, "float32")
    pir.jit.save(pir.jit.to_static(lambda x=None: weight * n), path.with_suffix(""), [None])


def command(tool, *options):
    def save(path, n):
        source = path.parent.with_name(f"source{n}.mlir")
        save_program(source, n)
        if tool.main([str(source), *options, "-o", str(path)]):
            raise pir.PirError("the command failed")

    return save


SAVES = {
    "mlir": ("m.mlir", save_program, read_program),
    "json": ("m.json", save_program, read_program),
    "jit": ("m.json", save_layer, lambda path: pir.jit.load(path)().numpy()),
    "jit, read as a program": ("m.json", save_layer, lambda path: read_program(path.parent)),
    "checkpoint": (
        "m.pdparams",
        lambda path, n: pir.save({"y": pir.full([SIZE], n * n)}, path),
        lambda path: pir.load(path)["y"].numpy(),
    ),
    "pir-run": (
        "m.npz",
        command(run_tool, "--backend=numpy"),
        lambda path: dict(np.load(path))["y"],
    ),
    "pir-opt": ("m.mlir", command(opt, "-p", "freeze"), read_program),
}


@pytest.fixture(params=SAVES)
def saved(request, tmp_path):
    name, save, read = SAVES[request.param]
    (tmp_path / "out").mkdir()
    save(path := tmp_path / "out" / name, 2)
    return path, lambda n: save(path, n), lambda: set(read(path).tolist())


def test_a_full_disk(saved, monkeypatch):
    resource = pytest.importorskip("resource")
    (path, save, read), limits = saved, resource.getrlimit(resource.RLIMIT_FSIZE)
    before, real_open = sorted(path.parent.iterdir()), open

    def open_on_full_disk(file, mode="r", *args, **kwargs):
        if mode == "xb" and Path(file).parent == path.parent:
            resource.setrlimit(resource.RLIMIT_FSIZE, (50, limits[1]))
        return real_open(file, mode, *args, **kwargs)

    with monkeypatch.context() as patch, pytest.raises(pir.PirError):
        patch.setattr("builtins.open", open_on_full_disk)
        patch.setattr("sys.stderr", io.StringIO())
        try:
            save(3)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert read() == {4} and sorted(path.parent.iterdir()) == before


def hidden_in(folder):
    return sorted(path.name for path in folder.iterdir() if path.name.startswith("."))


class Killed(BaseException):
    pass


def test_a_kill_at_each_rename(saved, monkeypatch):
    (path, save, read), replace = saved, os.replace
    for allowed in range(10):
        left = list(range(allowed))

        def dying(source, target, left=left):
            if Path(target).parent == path.parent:
                if not left:  # A killed process cleans nothing up.
                    monkeypatch.setattr(Path, "unlink", lambda *_, **__: None)
                    raise Killed
                left.pop()
            replace(source, target)

        monkeypatch.setattr(os, "replace", dying)
        try:
            save(3)
            break
        except Killed:
            monkeypatch.undo()
            assert read() == {4}
    monkeypatch.undo()
    assert allowed and read() == {9} and not hidden_in(path.parent)


@pytest.mark.filterwarnings("ignore")
def test_two_writers_and_a_reader(saved):
    _, save, read = saved
    with ThreadPoolExecutor(2) as pool:
        writers = [pool.submit(lambda n=n: [save(n) for _ in range(6)]) for n in (2, 3)]
        while not all(writer.done() for writer in writers):
            assert read() in ({4}, {9})
    assert all(writer.result() for writer in writers) and read() in ({4}, {9})


@pytest.mark.parametrize("suffixes", [(".mlir", ".safetensors"), (".json", ".pdiparams")])
def test_a_loaded_model_does_not_depend_on_its_files(tmp_path, suffixes):
    path, weights = (tmp_path / f"m{suffix}" for suffix in suffixes)
    save_program(path, 3)
    program = pir.load_program(path)
    assert program.weights["w"].flags.aligned and not program.weights["w"].flags.writeable
    for content in (bytes(weights.stat().st_size), b""):
        weights.write_bytes(content)
        assert set(run(program)["y"]) == {9}
    program.save(path)
    assert set(read_program(path)) == {9}


@pytest.mark.parametrize("has_locks", [True, False])
def test_a_save_removes_only_what_dead_saves_left(tmp_path, monkeypatch, has_locks):
    if not has_locks:
        monkeypatch.setattr(staging, "lock", lambda *_, **__: None)
    dead, foreign = [".m.0123abcd.tmp", ".other.0123abcd.pir-tmp"], [".other.0123abcd.tmp"]
    with staging.staged(tmp_path / "m", lambda stream: stream.write(b"new")) as live:
        for name in dead + foreign:
            (tmp_path / name).touch()
            os.utime(tmp_path / name, (0, 0))
        pir.save(1, tmp_path / "m")
        assert hidden_in(tmp_path) == [live.name, *foreign]


@pytest.mark.parametrize("name", ["m.mlir", "m.json"])
def test_a_save_of_another_kind_settles_a_killed_one(tmp_path, monkeypatch, name):
    save_layer(tmp_path / "m.json", 2)
    replace = os.replace

    def dying(source, target):
        if Path(target).name == "m.json" or Path(source).suffix == ".previous":
            raise Killed
        replace(source, target)

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(os, "replace", dying)
        save_layer(tmp_path / "m.json", 3)
    parse('%x = pd_op.data "x" : tensor<f32>').save(tmp_path / name)
    assert pir.load_program(tmp_path / name).inputs == ["x"] and not hidden_in(tmp_path)


def nested_ifs(depth):
    """Built without the parser, which would refuse it."""
    program = parse('%c = pd_op.data "c" : tensor<i1>')
    block = program.module.body.block
    condition, place = block.first_op.results[0], InsertPoint.at_end(block)
    for _ in range(depth):
        inner, other = Block([YieldOp([])]), Block([YieldOp([])])
        branch = IfOp.create(operands=[condition], regions=[Region(inner), Region(other)])
        Rewriter.insert_op(branch, place)
        place = InsertPoint.at_start(inner)
    return program


def twice_the_same_output():
    program = parse('%x = pd_op.data "x" : tensor<f32>\npd_op.fetch "y" = %x : tensor<f32>')
    block = program.module.body.block
    block.add_op(block.last_op.clone())
    return program


@pytest.mark.parametrize(
    ("suffix", "make", "message"),
    [
        *(
            (s, lambda n=n: nested_ifs(n), "nest more")
            for s in (".mlir", ".json")
            for n in (65, 900)
        ),
        (".json", lambda: parse(f'%x = pd_op.data "x" : tensor<{"1x" * 33}f32>'), "33 dimensions"),
        (".mlir", twice_the_same_output, "given twice"),
    ],
)
def test_a_program_that_would_not_load_is_not_saved(tmp_path, suffix, make, message):
    nested_ifs(64).save(path := tmp_path / f"m{suffix}")
    with pytest.raises(pir.PirError, match=f"not saved.*{message}"):
        make().save(path)
    assert pir.load_program(path).inputs == ["c"]


def test_a_layer_that_would_not_load_is_not_saved(tmp_path):
    with pytest.raises(pir.PirError, match=r"not saved.*33 dimensions"):
        pir.jit.save(lambda x: x.reshape([1] * 33), tmp_path / "m", [pir.static.InputSpec([1])])
    assert not list(tmp_path.iterdir())


def test_a_checkpoint_that_would_not_load_is_not_saved(tmp_path):
    endless = []
    endless.append(endless)
    for content in (endless, {"UnpackBigParamInfor@@": 1}, np.zeros(2, ml_dtypes.float8_e5m2)):
        with pytest.raises(pir.PirError, match=r"not saved|cannot save"):
            pir.save(content, tmp_path / "c")
    assert not list(tmp_path.iterdir())

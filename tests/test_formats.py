import json
import os
import shutil
import struct
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from support import assert_same, parse, run

import xdsl_pir as pir
from xdsl_pir.dialects.types import ELEMENT_TYPES
from xdsl_pir.dialects.weights import weights_of
from xdsl_pir.formats.npz import read_npz, write_npz
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.meta import TensorMeta

DATA = Path(__file__).parent / "data"
TEXT = (DATA / "gated_refiner/train.pir").read_text()


def check(program, model, tolerance=1e-4):
    inputs, expected = (np.load(DATA / model / name) for name in ("inputs.npz", "expected.npz"))
    names = [*program.inputs, *(name for name in program.parameters if name not in program.weights)]
    results = run(program, **{name: inputs[name] for name in names})
    assert results
    assert_same(results, {name: expected[name] for name in results}, tolerance)


@pytest.fixture
def model(tmp_path):
    return Path(shutil.copytree(DATA / "qat", tmp_path / "模型 one"))


@pytest.mark.parametrize("name", ["", "inference", "inference.json", "inference.pdiparams"])
def test_a_model_by_its_folder_prefix_or_files(model, name):
    check(pir.load_program(model / name), "qat")


@pytest.mark.parametrize("source", ["qat", "gated_refiner"])
@pytest.mark.parametrize("pipeline", ["", "inference"])
@pytest.mark.parametrize("suffix", [".mlir", ".json"])
def test_saved_programs_give_the_same_results(tmp_path, source, pipeline, suffix):
    program = pir.load_program(DATA / source / "inference.json")
    before = str(program)
    program.apply(pipeline).save(path := tmp_path / f"näme{suffix}")
    check(again := pir.load_program(path), source)
    again.save(path)
    check(pir.load_program(path), source)
    assert str(program) == before


def test_the_stored_form_of_version_1_opens_and_trains_on():
    program = pir.load_program(DATA / "stored_v1/layer.mlir").apply("autodiff{wrt=w}")
    expected = {"y": [0, 2, 6, -4], "w@GRAD": [0.4, 0.8, 0, 0]}
    assert_same(run(program, x=[0.4, 0.8, 2.0, -1.0]), expected, 1e-6)


def test_names_stay_the_same_when_saved_and_pruned(tmp_path):
    program = pir.load_program(DATA / "qat")
    program.save(tmp_path / "m.mlir")
    assert pir.load_program(tmp_path / "m.mlir").values == program.values
    middle = next(name for name in program.values if "relu" in name or "matmul" in name)
    assert set(program.apply(f'prune{{fetch="{middle}"}}').values) < set(program.values)


@pytest.mark.parametrize("suffix", [".mlir", ".json"])
def test_weights_of_every_dtype_and_any_name(tmp_path, suffix):
    weights = {f'名 "{d.name}': np.arange(6).reshape(2, 3).T.astype(d) for d in dtypes.ALL}
    lines = [
        f"%p{i} = pir.parameter {json.dumps(name, ensure_ascii=False)} : {type_}\n"
        f'pd_op.fetch "{i}" = %p{i} : {type_}'
        for i, (name, array) in enumerate(weights.items())
        for type_ in [f"tensor<3x2x{ELEMENT_TYPES[array.dtype]}>"]
    ]
    parse("\n".join(lines), **weights).save(tmp_path / f"m{suffix}")
    loaded = pir.load_program(tmp_path / f"m{suffix}").weights
    for name, array in weights.items():
        assert loaded[name].dtype == array.dtype and (loaded[name] == array).all()


def each_line(change):
    return "\n".join(map(change, TEXT.splitlines())).encode()


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("utf-16-le"),
        TEXT.replace("\n", "\r\n").encode(),
        f"It fails on this:\n```text\n{TEXT}\n```\nAny idea?".encode(),
        f"I1225 05:45:55.6  95 pass.cc:111] before: {{\n}}\nIR after = {TEXT}".encode(),
        each_line(str.strip),
        each_line(lambda line: f"2026-01-02T03:04:05Z [rank 0] {line}"),
        each_line(lambda line: f"> {line}"),
        TEXT.strip()[1:-1].encode(),
    ],
    ids=range(10),
)
def test_text_as_people_paste_it(tmp_path, content):
    (tmp_path / "dump.txt").write_bytes(content)
    clean = pir.load_program(DATA / "gated_refiner/train.pir")
    assert str(pir.load_program(tmp_path / "dump.txt")) == str(clean)


def test_a_training_dump_runs_and_prunes_to_its_forward():
    program = pir.load_program(DATA / "gated_refiner/train.pir")
    check(program, "gated_refiner")
    forward = program.apply("prune-backward")
    check(forward, "gated_refiner")
    assert not [word for word in ("_grad", "tuple_", "stack_create") if word in str(forward)]


def data_op(name):
    return f'(%0) = "pd_op.data" () {{name:"{name}"}} : () -> builtin.tensor<2xf32>'


@pytest.mark.parametrize(
    "log",
    [
        "{\nY\n}\n{\nZ\n}",
        "{ // before %0\nY // the input\n} // end\n{ // after\nZ\n} # end",
        "[1] IR: {/* a */\nY\n}\n[2] IR: { after a pass\nZ\n}",
        "{\nY\n}\nand without braces:\nZ",
        "quoted earlier: Z\n{\nY\n}",
        "Y\n}\nZ\n}",
        "before: {\nY\n} after: {\nZ\n} done",
        "{\nY\n}{\nZ\n}",
        "[1] {\n[1] Y\n[1] } took 3 ms\n[2] {\n[2] Z\n[2] }.",
    ],
)
def test_one_program_of_a_log(tmp_path, log):
    (path := tmp_path / "run.log").write_text(
        log.replace("Y", data_op("y")).replace("Z", data_op("z"))
    )
    with pytest.warns(UserWarning, match="holds 2 programs"):
        assert pir.load_program(path).inputs == ["y"]
    assert pir.load_program(path, index=1).inputs == ["z"]


@pytest.mark.parametrize("other", [data_op("z")[:30], json.dumps(f"{{\n{data_op('z')}\n}}")])
def test_ops_of_a_log_that_cannot_be_read_are_announced(tmp_path, other):
    (path := tmp_path / "run.log").write_text(f"{other}\n{{\n{data_op('y')}\n}}")
    with pytest.warns(UserWarning, match="1: line 1"):
        assert pir.load_program(path).inputs == ["y"]
    with pytest.raises(pir.PirError, match=r"run.log:1.*cut"):
        pir.load_program(path, index=1)


def rewrite(path, change):
    path.write_bytes(change(path.read_bytes()))


def test_pretty_json_in_utf16(model):
    rewrite(
        model / "inference.json", lambda b: json.dumps(json.loads(b), indent=2).encode("utf-16")
    )
    check(pir.load_program(model), "qat")


LFS = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"
HUGE = struct.pack("<IQIi", 0, 0, 0, 9) + b"\x08\x05\x10\x80\x80\x80\x80\x80\x10"


@pytest.mark.parametrize(
    ("suffix", "change", "message"),
    [
        ("json", lambda b: b"", "is empty"),
        ("json", lambda b: b[:900], r"json:1:\d+: .*truncated"),
        ("json", lambda b: LFS, "Git LFS pointer"),
        ("json", lambda b: b"\x0a\x9f\x03\x08\x00\x10\xff\xff", "no valid protobuf.*truncated"),
        ("json", lambda b: b.replace(b'"version":4', b'"version":9'), "version is 9.*newer"),
        ("json", lambda b: b.replace(b'"I":[{"%":5}]', b'"I":[{"%":999}]'), "%999 is not defined"),
        ("json", lambda b: b.replace(b'"O":{"%":2,', b'"O":{"%":1,'), "%1 is defined twice"),
        ("json", lambda b: b.replace(b'"strides"', b'"other"'), "conv2d: .*'strides' is missing"),
        ("json", lambda b: b"[" * 100_000, "nests too deeply"),
        ("json", lambda b: b'{"name": "a config"}', "not a Paddle program"),
        ("pdiparams", lambda b: b"", "is empty"),
        ("pdiparams", lambda b: LFS, "Git LFS pointer"),
        ("pdiparams", lambda b: b[:-3], "'linear_0.w_0' needs .*truncated"),
        ("pdiparams", lambda b: b + b, "bytes follow"),
        ("pdiparams", lambda b: HUGE, "needs 2199023255552 bytes"),
        ("pdiparams", lambda b: b.replace(b"\x10\x1b\x10\x04", b"\x10\x04\x10\x1b"), r"\[4, 27\]"),
    ],
)
def test_a_bad_file_gets_its_cause(model, suffix, change, message):
    rewrite(model / f"inference.{suffix}", change)
    with pytest.raises(pir.PirError, match=message):
        pir.load_program(model / "inference.json")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TEXT[: len(TEXT) // 2], "cut|ends before"),
        (TEXT.replace(" {dtype", "\n{dtype", 3), "cut"),
        ("builtin.module attributes {pir.format_version = 2} {}", "version is 2.*newer"),
        (
            'builtin.module attributes {pir.has_weights} {\n%0 = pir.parameter "w" : tensor<f32>}',
            "weights are missing",
        ),
        ("builtin.module {" * 200, "nest more than 64"),
        ("{\n" + '() = "pd_op.if" (%0) {} -> {\n' * 200, "nest more than 64"),
        (
            '%a = pd_op.data "x" : tensor<f32>\n%b = pd_op.data "x" : tensor<f32>',
            "2:1.*given twice",
        ),
        (
            '%a = pd_op.data "x" : tensor<f32>\n%b = pd_op.softmax(%a, axes = 1)',
            "2:24.*mean 'axis'",
        ),
    ],
    ids=range(8),
)
def test_bad_text_gets_its_cause(tmp_path, text, message):
    (tmp_path / "bad").write_text(text)
    with pytest.raises(pir.PirError, match=message):
        pir.load_program(tmp_path / "bad")


def test_npz_never_unpickles(tmp_path):
    np.savez(tmp_path / "a.npz", x=np.ones(2), bad=np.array([print], object))
    assert list(read_npz(tmp_path / "a.npz", dict.fromkeys(["x", "absent"]))) == ["x"]
    with pytest.raises(pir.PirError, match="'bad' holds pickled objects"):
        read_npz(tmp_path / "a.npz", {"bad": None})


@pytest.mark.parametrize("change", [np.asfortranarray, lambda x: x.astype(">f4")])
def test_npz_in_another_order_of_elements_or_bytes(tmp_path, change):
    np.savez_compressed(tmp_path / "a.npz", x=change(x := np.float32([[1, 2, 3], [4, 5, 6]])))
    assert_same(read_npz(tmp_path / "a.npz", {"x": TensorMeta((2, 3), x.dtype)}), {"x": x})


def test_npz_unpacks_no_more_than_the_program_takes(tmp_path):
    np.savez_compressed(tmp_path / "a.npz", x=np.zeros(1 << 20, np.float32))
    with pytest.raises(pir.PirError, match=r"'x' has shape \[1048576\], but the program expects"):
        read_npz(tmp_path / "a.npz", {"x": TensorMeta((2, 3), dtypes.float32)})


@pytest.mark.parametrize("name", ["../up", "/etc/x", "a\\..\\..\\b", "C:/x", "a\0b"])
def test_npz_members_are_no_paths_out_of_a_folder(tmp_path, name):
    with pytest.raises(pir.PirError, match="cannot hold an array named"):
        write_npz(tmp_path / "a.npz", {name: np.ones(1)})


@pytest.mark.parametrize("pickled", [b"Nr\xff\xff\xff\x07.", b"\x96\0\0\0\x40\0\0\0\0."])
def test_a_checkpoint_of_a_few_bytes_cannot_ask_for_gigabytes(tmp_path, pickled):
    (tmp_path / "c.pdparams").write_bytes(b"\x80\x05" + pickled)
    with pytest.raises(pir.PirError, match="damaged"):
        pir.load(tmp_path / "c.pdparams")


@pytest.mark.parametrize("source", ["qat/inference.json", "stored_v1/layer.mlir"])
def test_any_program_in_a_fence_or_in_colour(tmp_path, source):
    (tmp_path / "m").write_text(f"```\n\x1b[32m{(DATA / source).read_text()}\x1b[0m\n```\n")
    pasted = pir.load_program(tmp_path / "m", require_weights=False)
    assert str(pasted) == str(pir.load_program(DATA / source))


@pytest.mark.parametrize("suffix", [".mlir", ".json"])
@pytest.mark.parametrize("is_killed", [False, True])
@pytest.mark.parametrize("step", range(4))
def test_an_interrupted_save_leaves_the_earlier_pair(
    tmp_path, monkeypatch, suffix, is_killed, step
):
    pir.load_program(DATA / "qat").save(path := tmp_path / f"m{suffix}")
    other, replace, calls = pir.load_program(DATA / "gated_refiner/inference"), os.replace, []

    def failing(*names):
        calls.append(names)
        if len(calls) == step + 1 or (is_killed and len(calls) > step):
            if is_killed:  # A killed process cleans nothing up either.
                patch.setattr(Path, "unlink", lambda *_, **__: None)
            raise OSError(28, "No space left on device")
        replace(*names)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", failing)
        with pytest.raises(pir.PirError, match="No space left"):
            other.save(path)
    check(pir.load_program(path), "qat")
    assert is_killed or len(list(tmp_path.iterdir())) == 2
    other.save(path)
    check(pir.load_program(path), "gated_refiner")


@pytest.mark.parametrize("by_graphviz", [False, True])
def test_drawings_keep_names_as_text(tmp_path, monkeypatch, by_graphviz):
    if not by_graphviz:
        monkeypatch.setenv("PATH", str(tmp_path))
    elif shutil.which("dot") is None:
        pytest.skip("needs Graphviz")
    program = parse(
        '%x = pd_op.data "a\\"];<b>&" : tensor<f32>\npd_op.fetch "y" = %x : tensor<f32>'
    )
    program.save(tmp_path / "g.svg"), program.save(tmp_path / "g.dot")
    assert 'a"];<b>&' in ElementTree.parse(tmp_path / "g.svg").getroot().itertext()
    assert ("graphviz" in (tmp_path / "g.svg").read_text()) == by_graphviz
    assert 'a\\"];<b>&amp;' in (tmp_path / "g.dot").read_text()
    pir.load_program(DATA / "qat").save(tmp_path / "g.dot")
    assert 'label="forward"' in (tmp_path / "g.dot").read_text()


@pytest.mark.parametrize("dtype", dtypes.ALL, ids=str)
@pytest.mark.parametrize("values", [[0.0, -0.0], [1 / 3, 100], [np.nan, np.inf], [1, 1], []])
def test_constants_keep_every_bit(tmp_path, dtype, values):
    with np.errstate(all="ignore"):
        array = np.array(values).astype(dtype)
    type_ = f"tensor<{array.size}x{ELEMENT_TYPES[dtype]}>"
    text = f'%w = pir.parameter "w" : {type_}\npd_op.fetch "w" = %w : {type_}'
    parse(text, w=array).apply("freeze").save(tmp_path / "m.mlir")
    assert run(pir.load_program(tmp_path / "m.mlir"))["w"].tobytes() == array.tobytes()


@pytest.mark.parametrize(
    "op",
    [
        "pd_op.constant dense<1.0> : tensor<99999999999xf32>",
        'pd_op.data "z" : tensor<4611686018427387905xf32>',
        'pir.parameter "z" : tensor<4611686018427387905xf32>',
        "pd_op.exp(%x) : (tensor<?xf32>) -> tensor<4611686018427387905xf32>",
        "pd_op.split_with_num(%x, num = 99999999999, axis = 0) : (tensor<?xf32>) -> !pir.list<>",
    ],
)
def test_a_few_bytes_cannot_ask_for_gigabytes(op):
    with pytest.raises(pir.PirError, match=r"too large|the limit"):
        parse(f'%x = pd_op.data "x" : tensor<?xf32>\n%y = {op}')


def test_a_program_saved_without_weights_ignores_older_ones(tmp_path):
    text = '%w = pir.parameter "w" : tensor<f32>'
    parse(text, w=np.array(1, np.float32)).save(tmp_path / "m.mlir")
    parse(text).save(tmp_path / "m.mlir")
    assert not pir.load_program(tmp_path / "m.mlir").weights


def test_the_deepest_nest_goes_through_every_step(tmp_path):
    """Each loop's value grows, so each level's types must be widened."""
    lines = ['(%c) = "pd_op.data" () {name:"c"} : () -> tensor<b>']
    lines += ['(%x) = "pd_op.data" () {name:"x"} : () -> tensor<1xf32>']
    for i in range(32):
        lines += [f'(%p{i}) = "pd_op.pylayer" (%x) {{}} -> tensor<1xf32> {{']
        lines += [f'(%w{i}) = "pd_op.while" (cond=%c, inputs=%x) {{', f"^%arg_{i}"]
    lines += ['(%p32) = "pd_op.tile" (%x) {repeat_times:[2]} : (tensor<1xf32>) -> tensor<2xf32>']
    for i in reversed(range(32)):
        lines += [f'() = "cf.yield" (%c, %p{i + 1}) {{}} : (tensor<b>, tensor<1xf32>) ->', "}"]
        lines += [f'() = "cf.yield" (%w{i}) {{}} : (tensor<1xf32>) ->', "}"]
    lines += ['() = "builtin.shadow_output" (%p0) {output_name:"y"} : (tensor<1xf32>) ->']
    (tmp_path / "deep.pir").write_text("\n".join(["{", *lines, "}"]))
    pir.load_program(tmp_path / "deep.pir").apply("cse,dce,prune").save(tmp_path / "deep.mlir")
    assert run(pir.load_program(tmp_path / "deep.mlir"), c=False, x=[5.0])["y"] == [5]


def test_in_paddles_format_a_run_still_reads_the_parameters_as_they_were(tmp_path):
    program = parse("""
    !t = tensor<2xf32>
    %a = pir.parameter "a" : !t
    %b = pir.parameter "b" : !t
    %read = pir.parameter "read" : !t
    %plain = pir.parameter "plain" : !t
    %kept = pir.parameter "kept" : !t
    pir.update "a" = %b : !t
    pir.update "b" = %a : !t
    %rate = pd_op.full(shape = [], value = 0.5) : () -> tensor<f32>
    %none = pir.none
    %r:2 = pd_op.sgd(%read, %rate, %a, %none) : (!t, tensor<f32>, !t, none) -> (!t, none)
    %p:2 = pd_op.sgd(%plain, %rate, %a, %none) : (!t, tensor<f32>, !t, none) -> (!t, none)
    %k:2 = pd_op.sgd(%kept, %rate, %a, %none) : (!t, tensor<f32>, !t, none) -> (!t, none)
    pir.update "read" = %r#0 : !t
    pir.update "plain" = %p#0 : !t
    %y = pd_op.multiply(%k#0, %read) : (!t, !t) -> !t
    pd_op.fetch "y" = %y : !t
    """)
    program.weights.update((name, np.float32([n, 7])) for n, name in enumerate(program.parameters))
    program.save(tmp_path / "steps.json")
    loaded = pir.load_program(tmp_path / "steps.json")
    assert_same(*(pir.Interpreter(each, "numpy").run(commit=True) for each in (loaded, program)))
    assert_same(loaded.weights, program.weights)


def test_xdsls_own_clone_keeps_the_weights_out_of_the_text():
    module = pir.load_program(DATA / "qat/inference.json").module
    weights, clone = dict(weights_of(module)), module.clone().clone()
    weights_of(module).clear()
    assert weights and weights_of(clone).keys() == weights.keys()
    assert all(weights_of(clone)[name] is array for name, array in weights.items())
    assert str(clone) == str(module) and clone.is_structurally_equivalent(module)

"""What a program in C sees: the header, the symbols, the statuses, and the examples."""

import runpy
import shutil
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from support import parse
from xdsl.dialects.builtin import StringAttr

import xdsl_pir as pir
from xdsl_pir.passes.native.codegen.machine import host
from xdsl_pir.tools import translate

ROOT = Path(__file__).parents[2]
EXAMPLES, QAT = ROOT / "examples/c", ROOT / "tests/data/qat"

LOOP = """
!t = tensor<65536xf32>
!n = tensor<i64>
%x = pd_op.data "x" : !t
%trips = pd_op.data "trips" : !n
%id = pd_op.data "id" : tensor<1xi64>
%table = pir.parameter "table" : tensor<3xf32>
%calls = pir.parameter "calls" : !n
%factor = pd_op.index_select(%table, %id) : (tensor<3xf32>, tensor<1xi64>) -> tensor<1xf32>
%zero = pd_op.full(shape = [], value = 0, dtype = i64) : () -> !n
%one = pd_op.full(shape = [], value = 1, dtype = i64) : () -> !n
%start = pd_op.less_than(%zero, %trips) : (!n, !n) -> tensor<i1>
%count, %y = pir.while(%start, %zero, %x) : (tensor<i1>, !n, !t) -> (!n, !t) {
^bb0(%i: !n, %a: !t):
  %scaled = pd_op.multiply(%a, %factor) : (!t, tensor<1xf32>) -> !t
  %b = pd_op.tanh(%scaled) : (!t) -> !t
  %j = pd_op.add(%i, %one) : (!n, !n) -> !n
  %again = pd_op.less_than(%j, %trips) : (!n, !n) -> tensor<i1>
  pir.yield %again, %j, %b : tensor<i1>, !n, !t
}
%more = pd_op.add(%calls, %one) : (!n, !n) -> !n
pd_op.fetch "y" = %y : !t
pir.update "calls" = %more : !n
"""


def printed(*command):
    return subprocess.check_output(command, text=True, timeout=120)


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"there is no {program}")


def test_misuse_no_memory_many_callers_and_a_fork(build):
    program = parse(LOOP, table=np.float32([1, 0.5, 2]), calls=np.array(0))
    program.apply("autodiff{wrt=x}").save("model.o")
    wrapped = ("aligned_alloc", "realloc", "free", "pthread_create", "pthread_join")
    flags = [f"-Wl,--wrap={name}" for name in wrapped]
    printed(build(Path(__file__).with_name("runtime.c"), "model.o", *flags, standard="c11"))


def classifier(build, file, *options, **how):
    """The example's program, with its images in the file `images`."""
    command = [str(QAT), "--shape", "image=1,2,5,5", "--to", "c-library", "-o", file, *options]
    assert translate.main(command) == 0
    np.load(QAT / "inputs.npz")["image"].tofile("images")
    static = ["-static"] * bool(how)
    return build(EXAMPLES / "classify.c", Path(file).resolve(), *static, **how)


def assert_classified(shown):
    scores = np.load(QAT / "expected.npz")["fetch_name_0"]
    rows = [line.split() for line in shown.splitlines()]
    assert [int(row[3]) for row in rows] == scores.argmax(1).tolist()
    np.testing.assert_allclose([float(row[-1]) for row in rows], scores.max(1), 1e-4)


@needs("cc")
@pytest.mark.parametrize("file", ["classifier.so", "classifier.o"])
def test_the_example_classifies_as_paddle_does(build, file):
    program = classifier(build, file)
    assert_classified(printed(program, "images"))
    Path("short").write_bytes(b"1234")
    assert (
        "whole batches" in subprocess.run([program, "short"], capture_output=True).stderr.decode()
    )


def test_the_example_trains(build):
    runpy.run_path(str(EXAMPLES / "make_step.py"))
    assert translate.main(["step.mlir", "-o", "step.o"]) == 0
    shown = printed(build(EXAMPLES / "train.c", "step.o"))
    first, *_, last = (float(line.split()[-1]) for line in shown.splitlines())
    assert last < 0.15 and first > 2 * last
    weights = pir.load_program("step.mlir").weights.values()
    assert Path("trained.bin").stat().st_size == sum(array.nbytes for array in weights)


def test_an_object_for_aarch64_is_one_of_its_elf_files():
    pir.load_program(QAT).save("model.o", shapes={"image": [1, 2, 5, 5]}, cpu="aarch64")
    magic, kind, machine = struct.unpack_from("<6s10xHH", Path("model.o").read_bytes())
    assert (magic, kind, machine) == (b"\x7fELF\x02\x01", 1, 183)


@needs("qemu-aarch64")
def test_aarch64_classifies_in_an_emulator(build):
    program = classifier(build, "classifier.o", "--cpu=aarch64", compiler="aarch64-linux-gnu-gcc")
    assert_classified(printed("qemu-aarch64", program, "images"))


@needs("qemu-x86_64")
@pytest.mark.skipif(not host().is_x86, reason="only such a machine makes these libraries")
@pytest.mark.parametrize(
    ("cpu", "lacking", "having"),
    [
        ("x86-64", None, "Opteron_G1"),
        ("x86-64-v2", "core2duo", "Nehalem"),
        ("x86-64-v3", "SandyBridge", "Haswell"),
        ("x86-64-v4", "Haswell", None),
    ],
)
def test_a_processor_of_a_lower_level_gets_a_status(build, cpu, lacking, having):
    program = classifier(build, "classifier.o", "--cpu", cpu)
    if lacking:
        command = ["qemu-x86_64", "-cpu", lacking, program, "images"]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 1 and f"needs a processor of the level {cpu}" in done.stderr
    if having:
        assert_classified(printed("qemu-x86_64", "-cpu", having, program, "images"))


def scaling(factor, name="x"):
    program = parse(f"""
        %x = pd_op.data "x" : tensor<f32>
        %y = pd_op.scale(%x, scale = {factor}) : (tensor<f32>) -> tensor<f32>
        pd_op.fetch "y" = %y : tensor<f32>""")
    program.module.body.block.first_op.key = StringAttr(name)
    return program


@pytest.mark.parametrize(("compiler", "standard"), [("cc", "c99"), ("c++", "c++11")])
def test_two_models_with_odd_names_link_into_one_program(build, compiler, standard):
    name = '*/ "x"\\\n#error ??/ é1 $p %s'
    scaling(2.0, name).save("2 by-two.o")
    scaling(3.0).save("other.o", prefix="thrice")
    Path("main.c").write_text("""
        #include <stdio.h>
        #include "2 by-two.h"
        #include "other.h"
        int main(void) {
            float x = 5, y, z;
            const void *first[] = {&x}, *second[] = {&y};
            void *middle[] = {&y}, *last[] = {&z};
            model_2_by_two_context *a;
            thrice_context *b;
            if (model_2_by_two_create_context(&a, 0) || thrice_create_context(&b, 0)) return 1;
            if (model_2_by_two_run(a, first, middle) || thrice_run(b, second, last)) return 1;
            printf("%g|%s|%s", z, MODEL_2_BY_TWO_INPUT_0_NAME, model_2_by_two_input(0)->name);
        }""")
    program = build("main.c", "2 by-two.o", "other.o", compiler=compiler, standard=standard)
    assert subprocess.check_output(program).decode() == f"30|{name}|{name}"


@needs("cc")
@pytest.mark.parametrize(("file", "table"), [("model.o", "-g"), ("model.so", "-D")])
def test_it_exports_only_what_the_header_declares_and_imports_no_python(file, table):
    parse(LOOP, table=np.float32([1, 0.5, 2]), calls=np.array(0)).save(file)
    symbols = [line.split()[-2:] for line in printed("nm", table, file).splitlines()]
    exported = [name for kind, name in symbols if kind not in "Uw"]
    assert len(exported) == 9 and all(
        f"{name}(" in Path("model.h").read_text() for name in exported
    )
    assert not any("py" in name.lower().replace("cpy", "") for _, name in symbols)

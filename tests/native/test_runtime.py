"""What surrounds the kernels: failures, signals, threads, forks, memory, shapes and the cache."""

import os
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from native.building import compare, left_to_numpy, traced, with_gradients
from support import assert_same, parse
from support.nests import seeded_nest

import xdsl_pir as pir
from xdsl_pir.formats.ports import sinks_of, sources_of
from xdsl_pir.interpreter.backends import make_executable
from xdsl_pir.interpreter.native import compiler, cores, pipeline, threads
from xdsl_pir.interpreter.native.stacks import PackedStack
from xdsl_pir.interpreter.options import Options
from xdsl_pir.interpreter.profile import Profile
from xdsl_pir.ops.generated import api as op
from xdsl_pir.passes.native.rewrites import REWRITES
from xdsl_pir.passes.split_training import split_for_speed

SWAPPING_LOOP = """
!t = tensor<3xf32>
!i = tensor<i64>
%a = pd_op.data "a" : !t
%b = pd_op.data "b" : !t
%n = pd_op.data "n" : !i
%go = pd_op.cast(%n, dtype = i1) : (!i) -> tensor<i1>
%r:3 = pir.while(%go, %n, %a, %b) : (tensor<i1>, !i, !t, !t) -> (!i, !t, !t) {
^bb0(%i: !i, %x: !t, %y: !t):
  %j = pd_op.scale(%i, bias = -1.0) : (!i) -> !i
  %more = pd_op.cast(%j, dtype = i1) : (!i) -> tensor<i1>
  %z = pd_op.tanh(%y) : (!t) -> !t
  pir.yield %more, %j, %z, %x : tensor<i1>, !i, !t, !t
}
pd_op.fetch "x" = %r#1 : !t
pd_op.fetch "y" = %r#2 : !t
"""
DYNAMIC = """
%x = pd_op.data "x" : tensor<?xf32>
%y = pd_op.scale(%x, scale = 2.0) : (tensor<?xf32>) -> tensor<?xf32>
pd_op.fetch "y" = %y : tensor<?xf32>
"""


def normal(*shape):
    return np.random.default_rng(0).standard_normal(shape, np.float32)


def spy(monkeypatch, module, name):
    calls, function = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *args: calls.append(1) or function(*args))
    return calls


def run_script(text, **environment):
    header = "import os, signal, numpy as np, xdsl_pir as pir\nfrom native.test_runtime import *\n"
    tests = os.path.dirname(os.path.dirname(__file__))
    env = os.environ | {"PYTHONPATH": tests, "PYTHONWARNINGS": "error:the native", **environment}
    done = subprocess.run(
        [sys.executable, "-c", header + text], env=env, capture_output=True, text=True, timeout=60
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


@pytest.mark.parametrize("trips", [0, 1, 3000])
def test_a_loop_and_its_gradient_are_one_call(trips, no_fallback):
    program = parse(SWAPPING_LOOP).apply("autodiff{wrt=a,b}")
    compare(program, {"a": normal(3), "b": -normal(3), "n": trips}, 1e-3)


def split_nest(seed):
    nest = seeded_nest(seed)
    program = parse(nest.text).apply("autodiff{wrt=x,y,z}")
    expected = pir.Interpreter(program, "numpy").run(nest.feeds)
    return nest.feeds, program.module, split_for_speed(program.module), expected


@pytest.mark.parametrize("seed", range(6))
def test_stacks_pass_between_a_forward_and_a_backward_on_any_back_ends(seed):
    feeds, forward, backward, expected = split_nest(seed)

    def call(module, backend, given):
        executable = make_executable(module.clone(), backend, Options())
        ones = {
            name: np.ones_like(expected[name.removesuffix("@GRAD")])
            for source in sources_of(module)
            if (name := source.key.data) not in given
        }
        arguments = [(given | ones)[source.key.data] for source in sources_of(module)]
        executable(arguments)
        return dict(zip((sink.key.data for sink in sinks_of(module)), executable(arguments)))

    for first, second in (("native", "native"), ("native", "numpy"), ("numpy", "native")):
        saved = call(forward, first, {name: np.asarray(x) for name, x in feeds.items()})
        found = saved | call(backward, second, feeds | saved)
        assert_same({name: found[name] for name in expected}, expected)


def test_an_interpreter_hands_out_a_stack_as_a_list_and_takes_it_back():
    program = parse(SWAPPING_LOOP).apply("autodiff{wrt=a}")
    feeds = {"a": normal(3), "b": normal(3), "n": 5}
    forward, backward = (
        program.apply(f"split-training{{part={p}}}") for p in ("forward", "backward")
    )
    saved = pir.Interpreter(forward).run(feeds)
    assert [len(x) for x in saved.values() if isinstance(x, list)] == [5]
    found = pir.Interpreter(backward).run({k: v for k, v in saved.items() if k in backward.inputs})
    assert_same(found, {"a@GRAD": pir.Interpreter(program, "numpy").run(feeds)["a@GRAD"]}, 1e-5)


@pytest.mark.parametrize(
    ("function", "bad", "message"),
    [
        (lambda x, i: op.index_select(x, i, 0), 2**40, "index_select: the index 1099511627776 is"),
        (lambda x, i: op.index_select(x, i, 1), -5, "index_select: the index -5 is out of range"),
        (lambda x, i: op.embedding(i, x), -1, "embedding: id -1 is out of range"),
        (lambda x, i: i // i, 0, "floor_divide: integer division by zero"),
    ],
)
def test_a_failure_names_the_op_and_the_next_run_works(function, bad, message):
    program, feeds = traced(function, normal(4, 4), np.array([1, 2, 3]))
    assert not left_to_numpy(program)
    interpreter = pir.Interpreter(program)
    with pytest.raises(pir.PirError, match=message):
        interpreter.run(feeds | {"x1": np.array([1, bad, 3])})
    assert_same(interpreter.run(feeds), pir.Interpreter(program, "numpy").run(feeds))


def test_inputs_may_be_strided_or_broadcast(no_fallback):
    program, _ = traced(lambda x, y: x * y, normal(5, 7), normal(5, 7))
    compare(program, {"x0": normal(7, 5).T, "x1": np.broadcast_to(np.float32(2), (5, 7))}, 0)


def test_ctrl_c_stops_an_endless_loop():
    script = """
interpreter = pir.Interpreter(parse(SWAPPING_LOOP))
feeds = {"a": normal(3), "b": normal(3), "n": 1}
interpreter.run(feeds)
signal.signal(signal.SIGALRM, signal.default_int_handler)
signal.setitimer(signal.ITIMER_REAL, 0.05)
try:
    interpreter.run(feeds | {"n": -1})
except KeyboardInterrupt:
    print("stopped", len(interpreter.run(feeds)))
"""
    assert run_script(script) == ["stopped", "2"]


def test_results_are_the_same_on_any_number_of_threads_and_in_a_forked_child():
    script = """
import zlib
program, feeds = traced(lambda x: op.sum(op.tanh(op.matmul(x, x)), (0,)), normal(300, 300))
interpreter = pir.Interpreter(with_gradients(program))
def report():
    print(zlib.crc32(b"".join(x.tobytes() for x in interpreter.run(feeds).values())), flush=True)
report()
if os.fork() == 0:
    report()
    os._exit(0)
os.wait()
report()
"""
    sums = run_script(script, XDSL_PIR_THREADS="1") + run_script(script, XDSL_PIR_THREADS="3")
    assert len(sums) == 6 and len(set(sums)) == 1


def test_runs_from_several_threads_keep_their_own_results(no_fallback):
    program, feeds = traced(lambda x: op.softmax(op.matmul(x, x)) + x, normal(200, 200))
    interpreter = pir.Interpreter(program)
    inputs = [{"x0": feeds["x0"] * (number / 100)} for number in range(40)]
    expected = [interpreter.run(each)["y0"].copy() for each in inputs]
    with ThreadPoolExecutor(4) as pool:
        rows = list(pool.map(lambda each: interpreter.run(each)["y0"][3], inputs))
    np.testing.assert_array_equal(rows, [each[3] for each in expected])


@pytest.mark.parametrize("between", [op.exp, op.asinh], ids=["compiled", "on numpy"])
def test_a_long_chain_holds_few_tensors(between):
    def function(x):
        for _ in range(20):
            x = op.flip(op.tanh(between(x)), (0,))
        return x

    program, feeds = traced(function, normal(1024, 1024))
    interpreter = pir.Interpreter(program)
    pir.Interpreter(traced(op.tanh, normal(2))[0]).run({"x0": normal(2)})  # Imports.
    tracemalloc.start()
    for _ in range(3):
        interpreter.run(feeds)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 4 * feeds["x0"].nbytes


def test_a_running_total_does_not_hold_its_terms():
    def function(x, weight):
        total = x
        for _ in range(10):
            x = op.matmul(x, weight)
            total += x
        return total

    program, feeds = traced(function, normal(4096, 16), normal(16, 16))
    planned = program.apply("fuse-kernels,outline-native,plan-buffers").module
    (size,) = (x.attributes["arena_bytes"] for x in planned.ops if x.name == "pd_kernel.native")
    assert size.value.data <= 5 * feeds["x0"].nbytes


def test_a_backward_is_compiled_for_the_shapes_on_the_stack_that_it_gets(monkeypatch):
    text = SWAPPING_LOOP.replace("<3xf32>", "<?xf32>")
    program, feeds = parse(text).apply("autodiff{wrt=a}"), [normal(5), normal(5), np.array(4)]
    expected = pir.Interpreter(program, "numpy").run(dict(zip("abn", feeds)))["a@GRAD"]
    modules = program.module, split_for_speed(program.module)
    names = [sink.key.data for sink in sinks_of(modules[0])]
    given = dict(zip(names, make_executable(modules[0], "native", Options())(feeds)))
    arguments = [given.get(x.key.data, np.ones(5, np.float32)) for x in sources_of(modules[1])]
    monkeypatch.setattr(PackedStack, "__iter__", None)
    (found,) = make_executable(modules[1], "native", Options())(arguments)
    np.testing.assert_allclose(found, expected, 1e-5)


def test_open_sizes_are_compiled_once(monkeypatch):
    compiled, interpreter = spy(monkeypatch, pipeline, "assemble"), pir.Interpreter(parse(DYNAMIC))
    for size in [*range(1, 9)] * 2:
        np.testing.assert_array_equal(interpreter.run({"x": normal(size)})["y"], 2 * normal(size))
    assert len(compiled) == 1


def test_a_small_single_run_is_not_compiled_unless_asked(monkeypatch):
    compiled = spy(monkeypatch, pipeline, "assemble")
    for setting, count in (("", 0), ("always", 1)):
        monkeypatch.setenv("XDSL_PIR_COMPILE", setting)
        assert pir.Interpreter(parse(DYNAMIC), once=True).run({"x": [1.0]})["y"] == 2
        assert len(compiled) == count


def test_a_profile_times_each_kernel():
    program, feeds = traced(lambda x: op.softmax(op.tanh(op.matmul(x, x))), normal(8, 8))
    pir.Interpreter(with_gradients(program), profile=(profile := Profile())).run(feeds)
    assert len(profile.calls) > 2 and any("matmul" in label for label in profile.calls)


def test_the_cache_is_used_and_does_no_harm(tmp_path, monkeypatch):
    compiled = spy(monkeypatch, compiler, "object_code")

    def compiles(folder):
        monkeypatch.setenv("XDSL_PIR_CACHE", str(folder))
        compiled.clear()
        assert pir.Interpreter(parse(DYNAMIC)).run({"x": [1.0]})["y"] == 2
        return bool(compiled)

    folder = tmp_path / "cache"
    assert compiles(folder) and not compiles(folder)
    (file,) = folder.iterdir()
    whole = file.read_bytes()
    for damaged in (b"", whole[:-1], whole[:200] + bytes([whole[200] ^ 1]) + whole[201:]):
        file.write_bytes(damaged)
        assert compiles(folder) and not compiles(folder)
    assert compiles(file) and compiles(file / "below a file") and compiles("")
    folder.chmod(0o777)
    assert compiles(folder)


@pytest.mark.parametrize("name", ["XDSL_PIR_THREADS", "XDSL_PIR_VECTOR_BITS"])
def test_a_bad_setting_is_refused(name, monkeypatch):
    monkeypatch.setenv(name, "many")
    with pytest.raises(pir.PirError, match=f"{name} must be"):
        pir.Interpreter(parse(DYNAMIC)).run({"x": [1.0]})


@pytest.mark.parametrize("has_jit_link", [True, False], ids=["JITLink", "as on Windows"])
def test_code_links_when_free_pages_lie_gigabytes_apart(has_jit_link):
    script = f"""
import mmap
compiler._HAS_JIT_LINK = {has_jit_link}
pir.Interpreter(parse(DYNAMIC)).run({{"x": [1.0]}})
def chain(x):
    for width in range(8, 28):
        x = op.gelu(op.matmul(x, op.full((width, width + 1), 0.1)))
    return x
program, feeds = traced(chain, normal(4, 8))
pages = [mmap.mmap(-1, mmap.PAGESIZE) for _ in range(20_000)]
data = mmap.mmap(-1, 3 << 30, prot=mmap.PROT_READ)
for page in pages[-200::2]:
    page.close()
print(compare(program, feeds)["y0"].shape[1])
"""
    assert run_script(script, XDSL_PIR_CACHE="") == ["28"]


@pytest.mark.parametrize("kilobytes", [64, 256])
def test_compiling_and_running_need_little_stack(kilobytes):
    """The pool's workers get that stack too."""
    script = f"""
import threading
def function(a, image, filters):
    return op.matmul(a, a, True), op.softmax(op.tanh(op.conv2d(image, filters)))
program, feeds = traced(function, normal(2048, 512), normal(4, 64, 30, 30), normal(64, 64, 3, 3))
program, results = with_gradients(program), []
threading.stack_size({kilobytes} << 10)
thread = threading.Thread(target=lambda: results.append(pir.Interpreter(program).run(feeds)))
thread.start()
thread.join()
print(threading.stack_size() >> 10)
assert_same(*results, pir.Interpreter(program, "numpy").run(feeds), 2e-2)
"""
    assert run_script(script, XDSL_PIR_CACHE="", XDSL_PIR_THREADS="3") == [str(kilobytes)]


def test_ctrl_c_stops_straight_line_code():
    """Had the handler run after the call, it would not find the arena in use."""
    script = """
from xdsl_pir.interpreter.native.memory import Arena
def chain(x):
    for _ in range(30):
        x = op.tanh(op.matmul(x, x))
    return x
program, feeds = traced(chain, normal(800, 800))
interpreter, seen = pir.Interpreter(program), []
expected = interpreter.run(feeds)
def handler(*_):
    seen.append(Arena._largest().lock.locked())
    if sum(seen) == 5:  # Python alone could run it once or twice while the arena is held.
        signal.setitimer(signal.ITIMER_REAL, 0)
        raise KeyboardInterrupt
signal.signal(signal.SIGALRM, handler)
signal.setitimer(signal.ITIMER_REAL, 0.001, 0.001)
try:
    interpreter.run(feeds)
except KeyboardInterrupt:
    print("stopped")
assert_same(interpreter.run(feeds), expected, 0)
"""
    assert run_script(script) == ["stopped"]


def version_1(folder, quota):
    return {f"{folder}/cpu.cfs_quota_us": quota, f"{folder}/cpu.cfs_period_us": 100_000}


@pytest.mark.parametrize(
    ("memberships", "files", "expected"),
    [
        ("0::/", {"cpu.max": "150000 100000"}, 2),
        ("0::/", {"cpu.max": "10000 100000"}, 1),
        ("0::/", {"cpu.max": "max 100000"}, 8),
        ("0::/", {"cpu.max": "1600000 100000"}, 8),
        ("0::/a/b:c", {"a/b:c/cpu.max": "500000 100000", "a/cpu.max": "300000 100000"}, 3),
        ("3:cpuset:/\n2:cpu,cpuacct:/docker/1f\n0::/", version_1("cpu,cpuacct", 400_000), 4),
        ("1:cpu:/job", version_1("cpu", -1) | version_1("cpu/job", 200_000), 2),
        ("1:cpu:/", version_1("cpu", -1), 8),
        ("nonsense", {"cpu.max": ""}, 8),
    ],
)
def test_the_pool_keeps_to_a_cgroups_quota(tmp_path, monkeypatch, memberships, files, expected):
    for name, content in {"memberships": memberships, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{content}\n")
    monkeypatch.setattr(cores, "_MEMBERSHIPS", tmp_path / "memberships")
    monkeypatch.setattr(cores, "_HIERARCHIES", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8), raising=False)
    for name in ("XDSL_PIR_THREADS", "OMP_NUM_THREADS"):
        monkeypatch.delenv(name, raising=False)
    assert threads.thread_count() == expected


@pytest.mark.parametrize("backend", ["native", "numpy"])
def test_a_signal_handlers_exception_is_not_taken_for_a_fault(backend):
    script = f"""
text = SWAPPING_LOOP.replace("pd_op.tanh", "pd_op.asinh")
interpreter, feeds = pir.Interpreter(parse(text), "{backend}"), dict(a=normal(3), b=normal(3), n=1)
interpreter.run(feeds)
def time_out(*_):
    raise TimeoutError
signal.signal(signal.SIGALRM, time_out)
signal.setitimer(signal.ITIMER_REAL, 0.05)
try:
    interpreter.run(feeds | dict(n=-1))
except TimeoutError:
    print("stopped")
"""
    assert run_script(script) == ["stopped"]


def test_a_rule_that_cannot_take_a_symbolic_size_gets_exact_ones(monkeypatch):
    def picky(result, *_):
        if not isinstance(result.shape[0], int):
            raise TypeError("no int")

    monkeypatch.setitem(REWRITES, "scale", picky)
    interpreter = pir.Interpreter(parse(DYNAMIC))
    with pytest.warns(pir.CompilerWarning, match="no int.*compiled by itself"):
        assert interpreter.run({"x": [1.0, 2.0]})["y"].tolist() == [2, 4]
    assert interpreter.run({"x": [3.0]})["y"].tolist() == [6]
    assert {each.backend for each in interpreter.explain()} == {"native"}


def test_a_mark_in_a_file_fixes_no_input():
    program = parse("""
        !t = tensor<2x2xf32>
        %x = pd_op.data "x" {fixed} : !t
        %w = pir.parameter "w" : !t
        %0 = pd_op.exp(%w) : (!t) -> !t
        %y = pd_op.matmul(%x, %0) : (!t, !t) -> !t
        pd_op.fetch "y" = %y : !t""")
    program.weights["w"] = np.frombuffer(bytes(16), np.float32).reshape(2, 2)
    interpreter = pir.Interpreter(program)
    for x in (normal(2, 2), 2 * normal(2, 2)):
        np.testing.assert_allclose(interpreter.run({"x": x})["y"], x @ np.ones((2, 2)), 1e-6)


def test_prepared_weights_follow_every_change():
    program = parse("""
        !t = tensor<2x2xf32>
        %x = pd_op.data "x" : !t
        %w = pir.parameter "w" : !t
        %y = pd_op.matmul(%x, %w) : (!t, !t) -> !t
        pd_op.fetch "y" = %y : !t""")
    program.weights["w"] = weight = np.ones((2, 2), np.float32)
    weight.flags.writeable = False
    interpreter, feeds = pir.Interpreter(program), {"x": np.eye(2, dtype=np.float32)}
    for number, ends_writable in enumerate([False, False, True, True]):
        weight.flags.writeable = True
        weight[0, 0] = number
        weight.flags.writeable = ends_writable
        for fed in ({}, {"w": -weight}, {}):
            assert (interpreter.run(feeds | fed)["y"] == fed.get("w", weight)).all()

import gc
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import LOCAL_BACKENDS, assert_same, parse, run

import xdsl_pir as pir

pytestmark = pytest.mark.parametrize("backend", LOCAL_BACKENDS)

X = np.float32([1, 2, 3])
DATA = '!t = tensor<?xf32>\n%x = pd_op.data "x" : !t\n'


@pytest.mark.parametrize("position", range(3))
def test_a_none_result_keeps_the_others_in_place(backend, position):
    names, types = ["%s", "%c"], ["!t", "!t"]
    names.insert(position, "%n"), types.insert(position, "none")
    names, types = ", ".join(names), ", ".join(types)
    program = parse(f"""{DATA}
        {names.replace("%", "%r")} = pir.pylayer(%x) : (!t) -> ({types}) {{
        ^bb0(%i: !pir.inlet<>, %a: !t):
          %s = pd_op.sin(%a) : (!t) -> !t
          %c = pd_op.cos(%a) : (!t) -> !t
          %n = pir.none
          pir.yield {names} : {types}
        }} backward {{
        ^bb0(%o: !pir.outlet<>, %ds: !t, %dc: !t):
          %d = pd_op.subtract(%ds, %dc) : (!t, !t) -> !t
          pir.yield %d : !t
        }}
        pd_op.fetch "s" = %rs : !t
        pd_op.fetch "c" = %rc : !t
        pd_op.fetch "n" = %rn : none""").apply("autodiff{wrt=x}")
    results = run(program, backend, x=X, **{"s@GRAD": 5 * X})
    assert_same(results, {"s": np.sin(X), "c": np.cos(X), "n": None, "x@GRAD": 5 * X - 1}, 1e-6)


def test_stacks_are_last_in_first_out_and_loop_values_swap(backend):
    program = parse(f"""{DATA}
        !b = tensor<i1>
        %s, %i, %o = pir.stack_create : !pir.stack<!t>
        %twice = pd_op.add(%x, %x) : (!t, !t) -> !t
        pir.tuple_push %i[%x] : !t
        pir.tuple_push %i[%twice] : !t
        pir.tuple_push %i[%twice] : !t
        %go = pir.has_elements %s : !b
        %r:3 = pir.while(%go, %x, %twice, %twice) : (!b, !t, !t, !t) -> (!t, !t, !t) {{
        ^bb0(%a: !t, %b: !t, %last: !t):
          %v = pir.tuple_pop %o : !t
          %more = pir.has_elements %s : !b
          pir.yield %more, %b, %a, %v : !b, !t, !t, !t
        }}
        pd_op.fetch "a" = %r#0 : !t
        pd_op.fetch "b" = %r#1 : !t
        pd_op.fetch "last" = %r#2 : !t""")
    assert_same(run(program, backend, x=X), {"a": 2 * X, "b": X, "last": X})


GATHER = f"""{DATA}%at = pd_op.data "at" : tensor<?xi64>
    %e = pd_op.exp(%x) : (!t) -> !t
    %y = pd_op.index_select(%e, %at) : (!t, tensor<?xi64>) -> !t
    pd_op.fetch "y" = %y : !t"""


def test_a_failure_names_its_op_and_leaves_no_trace(backend):
    runner = pir.Interpreter(parse(GATHER), backend)
    for _ in range(3):
        with pytest.raises(pir.PirError, match=r"test.mlir:5:5: pd_op.index_select: .*7"):
            runner.run({"x": X, "at": [7]})
        np.testing.assert_allclose(runner.run({"x": X, "at": [2]})["y"], [np.exp(3)], 1e-6)


def test_threads_share_an_interpreter(backend):
    runner = pir.Interpreter(parse(GATHER), backend)

    def work(seed):
        x = np.random.default_rng(seed).random(20_000, np.float32)
        return np.allclose(runner.run({"x": x, "at": np.arange(20_000)})["y"], np.exp(x))

    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(work, range(64)))


@pytest.mark.parametrize(
    ("feeds", "message"),
    [
        ({"x": X}, r"input 'at' is missing: expected int64\[\?\]"),
        ({"x": X[None], "at": [0]}, r"'x' has the wrong shape: expected float32\[\?\].*\[1, 3\]"),
        ({"x": np.ones(3), "at": [0]}, "'x' has the wrong dtype.*float64"),
        ({"x": X, "at": [0.5]}, "'at' has the wrong dtype"),
        ({"x": None, "at": [0]}, "'x' must be float32"),
        ({"x": X, "at": [0], "att": [0]}, "no input 'att'; did you mean 'at'"),
    ],
)
def test_bad_feeds(backend, feeds, message):
    with pytest.raises(pir.PirError, match=message):
        pir.Interpreter(parse(GATHER), backend).run(feeds)


def test_results_share_memory_with_nothing(backend):
    program = parse(
        f"""{DATA}%w = pir.parameter "w" : !t
        %k = pd_op.full(shape = [2], value = 1.0) : () -> tensor<2xf32>
        %e = pd_op.exp(%x) : (!t) -> !t
        pd_op.fetch "x" = %x : !t
        pd_op.fetch "w" = %w : !t
        pd_op.fetch "k" = %k : tensor<2xf32>
        pd_op.fetch "e" = %e : !t
        pd_op.fetch "again" = %e : !t""",
        w=X.copy(),
    )
    runner, x = pir.Interpreter(program, backend), X.copy()
    for _ in range(3):
        results = runner.run({"x": x})
        for name, want in {"x": X, "w": X, "k": 1, "e": np.exp(X), "again": np.exp(X)}.items():
            np.testing.assert_allclose(results[name], want, 1e-6)
            results[name][...] = -1


def test_a_buffer_that_a_view_or_a_stack_still_sees_is_not_reused(backend):
    program = parse(f"""{DATA}
        %s, %i, %o = pir.stack_create : !pir.stack<!t>
        %a = pd_op.exp(%x) : (!t) -> !t
        %view = pd_op.reshape(%a, shape = [-1]) : (!t) -> !t
        %b = pd_op.sin(%a) : (!t) -> !t
        pir.tuple_push %i[%b] : !t
        %c = pd_op.cos(%b) : (!t) -> !t
        %popped = pir.tuple_pop %o : !t
        pd_op.fetch "view" = %view : !t
        pd_op.fetch "popped" = %popped : !t
        pd_op.fetch "c" = %c : !t""")
    x, runner = np.linspace(0, 1, 50_000, dtype=np.float32), pir.Interpreter(program, backend)
    expected = {"view": np.exp(x), "popped": np.sin(np.exp(x)), "c": np.cos(np.sin(np.exp(x)))}
    for _ in range(2):
        assert_same(runner.run({"x": x}), expected, 1e-5)


def test_updates_are_results_until_committed(backend):
    program = parse(
        """!t = tensor<4xf32>
        !k = tensor<i64>
        %w = pir.parameter "w" : !t
        %key = pir.parameter "@random_state" {transient} : !k
        %noise = pd_op.uniform(%key, shape = [4], dtype = f32, min = 1.0, max = 2.0, seed = 0) : (!k) -> !t
        %next = pd_op.random_advance(%key) : (!k) -> !k
        %sum = pd_op.add(%w, %noise) : (!t, !t) -> !t
        pir.update "w" = %sum : !t
        pir.update "@random_state" = %next : !k
        pd_op.fetch "noise" = %noise : !t""",  # noqa: E501
        w=np.zeros(4, np.float32),
    )
    runner = pir.Interpreter(program, backend)
    dry, first, second = (runner.run(commit=commit)["noise"] for commit in (False, True, True))
    assert (dry == first).all() and (first != second).all()
    np.testing.assert_allclose(program.weights["w"], first + second)


def test_all_missing_ops_are_listed_before_any_work(backend):
    program = parse(f"""{DATA}
        %a = pd_op.opaque "pd_op.first"(%x) : (!t) -> !t
        %b = pd_op.opaque "custom_op.second"(%a) : (!t) -> !t""")
    with pytest.raises(pir.PirError, match=r"no kernel for pd_op.first, custom_op.second"):
        pir.Interpreter(program, backend)


def chain(layers):
    text = DATA.replace("%x", "%h0")
    for i in range(layers):
        text += f"""%h{i + 1} = pir.pylayer(%h{i}) : (!t) -> !t {{
        ^bb0(%i: !pir.inlet<!t>, %a: !t):
          %y = pd_op.tanh(%a) : (!t) -> !t
          pir.tuple_push %i[%y] : !t
          pir.yield %y : !t
        }} backward {{
        ^bb0(%o: !pir.outlet<!t>, %g: !t):
          %y = pir.tuple_pop %o : !t
          %d = pd_op.multiply(%g, %y) : (!t, !t) -> !t
          pir.yield %d : !t
        }}\n"""
    return parse(f'{text}pd_op.fetch "y" = %h{layers} : !t')


def test_deletion_bounds_the_live_tensors(backend):
    x, peaks = np.ones(1 << 20, np.float32), []
    for deletes in (True, False):
        profile = pir.Profile()
        runner = pir.Interpreter(chain(12), backend, eager_deletion=deletes, profile=profile)
        runner.run({"x": x})
        peaks.append(profile.peak_bytes / x.nbytes)
    assert peaks[0] <= 4 and (backend != "numpy" or peaks[1] >= 12)


def test_forwards_whose_backward_never_comes_leak_nothing(backend):
    forward = chain(3).apply("autodiff{wrt=x},split-training{part=forward}")
    runner, feeds = pir.Interpreter(forward, backend), {"x": np.ones(1000, np.float32)}
    sizes = []
    tracemalloc.start()
    for runs in (20, 300):
        for _ in range(runs):
            runner.run(feeds)
        gc.collect()
        sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert sizes[1] - sizes[0] < 20_000


def test_kept_values_are_returned(backend):
    results = pir.Interpreter(parse(GATHER), backend, keep=["e"]).run({"x": X, "at": [0]})
    np.testing.assert_allclose(results["e"], np.exp(X), 1e-6)


def test_gradients_reduce_over_dynamic_broadcasts(backend):
    program = parse("""!t = tensor<?x?xf64>
        %a = pd_op.data "a" : !t
        %b = pd_op.data "b" : !t
        %y = pd_op.multiply(%a, %b) : (!t, !t) -> !t
        pd_op.fetch "y" = %y : !t""").apply("autodiff{wrt=a,b}")
    a, b = np.array([[1.0], [2.0]]), np.array([[3.0, 4.0, 5.0]])
    expected = {"y": a * b, "a@GRAD": [[12], [12]], "b@GRAD": [[3, 3, 3]]}
    assert_same(run(program, backend, a=a, b=b), expected)

"""Each op of arith, math and linalg: its value against Python or numpy, and its gradient."""

# ruff: noqa: E501  The tables have a row a line.
import math
import operator
from itertools import product

import numpy as np
import pytest
from exports.comparing import EXPORTS, NEEDS_MLIR, check, with_defaults
from support import LOCAL_BACKENDS, assert_same, parse, run
from support.mlir_runner import run_by_mlir
from support.upstream import case

import xdsl_pir as pir


def function(types, result, body):
    arguments = ", ".join(f"%{name}: {type_}" for name, type_ in zip("abc", types))
    return parse(f"func.func @main({arguments}) -> {result} {{ {body} func.return %y : {result} }}")


def mapped(elements, result, body):
    """The scalar `body`, from %p and %q to %r, on vectors."""
    types, out = [f"tensor<?x{each}>" for each in elements], f"tensor<?x{result}>"
    maps = ", ".join(["affine_map<(i) -> (i)>"] * (len(types) + 1))
    scalars = "".join(f"%{name}: {each}, " for name, each in zip("pq", elements))
    return function(
        types,
        out,
        f"""%zero = arith.constant 0 : index
        %n = tensor.dim %a, %zero : {types[0]}
        %e = tensor.empty(%n) : {out}
        %y = linalg.generic {{indexing_maps = [{maps}], iterator_types = ["parallel"]}}
          ins({", ".join(["%a", "%b"][: len(types)])} : {", ".join(types)}) outs(%e : {out}) {{
          ^bb0({scalars}%o: {result}): {body} linalg.yield %r : {result} }} -> {out}""",
    )


def check_gradients(program, feeds, orders=2):
    """Along a random direction, against central differences."""
    generator, of = np.random.default_rng(0), ["y"]
    floats = [name for name, x in feeds.items() if np.asarray(x).dtype.kind == "f"]
    for suffix in ("@GRAD", "@GRAD2")[:orders]:
        way = {name: generator.normal(size=np.shape(feeds[name])) for name in floats}
        up, down = (
            run(program, **feeds | {k: feeds[k] + h * way[k] for k in way}) for h in (1e-6, -1e-6)
        )
        seeds = {name: generator.normal(size=up[name].shape) for name in of}
        expected = sum((seeds[name] * (up[name] - down[name])).sum() for name in of) / 2e-6
        program = program.apply(f"autodiff{{wrt={','.join(floats)} of={','.join(of)}}}")
        feeds = feeds | {f"{name}@GRAD": seed for name, seed in seeds.items()}
        found, of = run(parse(str(program)), **feeds), [name + suffix for name in floats]
        slope = sum((found[name + suffix] * way[name]).sum() for name in floats)
        np.testing.assert_allclose(slope, expected, rtol=1e-6, atol=1e-7)


FLOAT_FUNCTIONS = {
    **{f"math.{name}": getattr(math, name) for name in "acos asin asinh atan atanh cbrt ceil cos cosh erf exp exp2 expm1 floor log log10 log1p log2 sin sinh sqrt tan tanh trunc atan2 copysign".split()},  # noqa: SIM905
    "math.acosh": math.acosh,
    "math.absf": abs,
    "math.rsqrt": lambda x: x**-0.5,
    "math.round": lambda x: math.floor(x + 0.5),
    "math.roundeven": round,
    "math.powf": math.pow,
    "arith.negf": operator.neg,
    "arith.addf": operator.add,
    "arith.subf": operator.sub,
    "arith.mulf": operator.mul,
    "arith.divf": operator.truediv,
    **{f"arith.{name}": max for name in ("maximumf", "maxnumf")},
    **{f"arith.{name}": min for name in ("minimumf", "minnumf")},
}  # fmt: skip


@pytest.mark.parametrize("shape", [(), (3,)], ids=["scalar", "tensor"])
@pytest.mark.parametrize("name", FLOAT_FUNCTIONS)
def test_float_functions(name, shape):
    is_binary = name.startswith("arith.") != name.endswith(("negf", "atan2", "copysign", "powf"))
    feeds = {
        "a": np.array([0.3, 0.6, 0.85]) + name.endswith("acosh"),
        "b": np.array([-0.4, 0.7, 2]),
    }
    feeds = {k: x if shape else x[0] for k, x in list(feeds.items())[: 1 + is_binary]}
    type_ = "tensor<?xf64>" if shape else "f64"
    operands = ", ".join(f"%{key}" for key in feeds)
    program = function([type_] * len(feeds), type_, f"%y = {name} {operands} : {type_}")
    expected = np.vectorize(FLOAT_FUNCTIONS[name])(*feeds.values())
    assert_same(run(program, **feeds), {"y": expected}, 1e-14)
    check_gradients(program, feeds)


@pytest.mark.parametrize("type_", ["f64", "tensor<f64>"])
def test_fma_and_integer_powers(type_):
    feeds = {"a": 1.5, "b": -0.75, "c": 0.25}
    program = function(
        [type_] * 3, type_, f'%y = "math.fma"(%a, %b, %c) : ({type_}, {type_}, {type_}) -> {type_}'
    )
    assert run(program, **feeds)["y"] == -0.875
    check_gradients(program, feeds)
    whole = type_.replace("f64", "i32")
    program = function([type_, whole], type_, f"%y = math.fpowi %a, %b : {type_}, {whole}")
    for power in (-2, 0, 3):
        assert run(program, a=-2.0, b=power)["y"] == (-2.0) ** power
        check_gradients(program, {"a": -2.0, "b": power})


def test_halves_and_kinks():
    halves = np.array([-2.5, -0.5, 0.49999999999999994, 0.5, 1.5])
    assert run(mapped(["f64"], "f64", "%r = math.round %p : f64"), a=halves)["y"].tolist() == [
        -3,
        -1,
        0,
        1,
        2,
    ]
    extreme = function(["f64"] * 2, "f64", "%y = arith.maximumf %a, %b : f64")
    found = run(extreme.apply("autodiff{wrt=a,b}"), a=1.0, b=1.0)
    assert (found["a@GRAD"], found["b@GRAD"]) == (0.5, 0.5)
    power = function(["f64"] * 2, "f64", "%y = math.powf %a, %b : f64").apply("autodiff{wrt=a,b}")
    assert_same(run(power, a=0.0, b=2.0), {"y": 0, "a@GRAD": 0, "b@GRAD": 0})


def quotient(x, y):
    return abs(x) // abs(y) * (-1 if (x < 0) != (y < 0) else 1)


SIGNED = {
    "arith.addi": operator.add,
    "arith.subi": operator.sub,
    "arith.muli": operator.mul,
    "arith.andi": operator.and_,
    "arith.ori": operator.or_,
    "arith.xori": operator.xor,
    "arith.maxsi": max,
    "arith.minsi": min,
    "arith.divsi": quotient,
    "arith.remsi": lambda x, y: x - quotient(x, y) * y,
    "arith.floordivsi": operator.floordiv,
    "arith.ceildivsi": lambda x, y: -(-x // y),
    "arith.shli": operator.lshift,
    "arith.shrsi": operator.rshift,
    **{f"arith.cmpi s{name},": getattr(operator, name) for name in ("lt", "le", "gt", "ge")},
    **{f"arith.cmpi {name},": getattr(operator, name) for name in ("eq", "ne")},
}
UNSIGNED = {
    "arith.maxui": max,
    "arith.minui": min,
    "arith.divui": operator.floordiv,
    "arith.remui": operator.mod,
    "arith.ceildivui": lambda x, y: -(-x // y),
    "arith.shrui": operator.rshift,
    **{f"arith.cmpi u{name},": getattr(operator, name) for name in ("lt", "le", "gt", "ge")},
}


@pytest.mark.parametrize("bits", [8, 64])
@pytest.mark.parametrize("name", SIGNED | UNSIGNED)
def test_integer_functions(name, bits):
    top = 2 ** (bits - 1)
    numbers = [-top + 1, -top + 5, -7, -1, 1, 2, 6, 7, top - 1]
    pairs = list(product([0, *numbers], [0, 1, bits - 1] if ".sh" in name else numbers))
    read = [[n % (2 * top) if name in UNSIGNED else n for n in pair] for pair in pairs]
    expected = [((SIGNED | UNSIGNED)[name](*pair) + top) % (2 * top) - top for pair in read]
    result = "i1" if "cmpi" in name else f"i{bits}"
    program = mapped([f"i{bits}"] * 2, result, f"%r = {name} %p, %q : i{bits}")
    a, b = np.array(pairs, f"int{bits}").T
    assert run(program, a=a, b=b)["y"].tolist() == expected


@pytest.mark.parametrize("bits", [8, 64])
def test_bit_counts_and_casts(bits):
    numbers, type_ = [0, 1, 12, -1, -(2 ** (bits - 1)), 2 ** (bits - 1) - 1], f"i{bits}"
    unsigned, a = [n % 2**bits for n in numbers], np.array(numbers, f"int{bits}")
    for body, result, expected in [
        (f"math.ctpop %p : {type_}", type_, [n.bit_count() for n in unsigned]),
        (f"math.ctlz %p : {type_}", type_, [bits - n.bit_length() for n in unsigned]),
        (f"math.cttz %p : {type_}", type_, [(n & -n).bit_length() - 1 if n else bits for n in unsigned]),
        (f"arith.uitofp %p : {type_} to f64", "f64", [*map(float, unsigned)]),
        (f"arith.sitofp %p : {type_} to f64", "f64", [*map(float, numbers)]),
        (f"arith.trunci %p : {type_} to i1", "i1", [n & 1 for n in numbers]),
    ]:  # fmt: skip
        assert run(mapped([type_], result, f"%r = {body}"), a=a)["y"].tolist() == expected, body
    for cast, expected in (("extsi", [0, -1]), ("extui", [0, 1])):
        program = mapped(["i1"], type_, f"%r = arith.{cast} %p : i1 to {type_}")
        assert run(program, a=np.array([False, True]))["y"].tolist() == expected


@pytest.mark.parametrize("relation", ["eq", "ne", "lt", "le", "gt", "ge"])
def test_comparisons_with_nan(relation):
    a, b = np.array(list(product([0.0, 1.0, np.nan], repeat=2))).T
    has_nan, holds = np.isnan(a + b), getattr(operator, relation)(a, b)
    for order, expected in (("o", holds & ~has_nan), ("u", holds | has_nan)):
        program = mapped(["f64"] * 2, "i1", f"%r = arith.cmpf {order}{relation}, %p, %q : f64")
        assert run(program, a=a, b=b)["y"].tolist() == expected.tolist()


def tensor(*shape):
    return f"tensor<{''.join(f'{size}x' for size in shape)}f64>"


def windows(x, axes):
    """Of 2 x 2 elements, 2 apart, in two new last axes."""
    found = np.lib.stride_tricks.sliding_window_view(x, (2, 2), axes)
    return found[tuple(slice(None, None, 2 if n in axes else 1) for n in range(x.ndim))]


STEPS = "{dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>}"
NAMED = {
    **{name: ([(2, 3)] * 3, lambda a, b, c, f=f: f(a, b)) for name, f in [("add", np.add), ("sub", np.subtract), ("mul", np.multiply), ("max", np.maximum), ("min", np.minimum)]},
    **{name: ([(2, 3)] * 2, lambda a, b, f=f: f(a)) for name, f in [("exp", np.exp), ("log", np.log), ("sqrt", np.sqrt), ("copy", np.copy)]},
    "matmul": ([(2, 3), (3, 4), (2, 4)], lambda a, b, c: c + a @ b),
    f"pooling_nchw_max {STEPS}": (
        [(1, 2, 4, 4), (2, 2), (1, 2, 2, 2)],
        lambda a, b, c: np.maximum(c, windows(a, (2, 3)).max((4, 5))),
    ),
    **{
        f"conv_2d_{name} {STEPS}": (
            shapes, lambda a, b, c, axes=axes, how=how: c + np.einsum(how, windows(a, axes), b)
        )
        for name, shapes, axes, how in [
            ("nchw_fchw", [(1, 2, 4, 4), (3, 2, 2, 2), (1, 3, 2, 2)], (2, 3), "nchwij,fcij->nfhw"),
            ("nhwc_hwcf", [(1, 4, 4, 2), (2, 2, 2, 3), (1, 2, 2, 3)], (1, 2), "nhwcij,ijcf->nhwf"),
            ("nhwc_fhwc", [(1, 4, 4, 2), (3, 2, 2, 2), (1, 2, 2, 3)], (1, 2), "nhwcij,fijc->nhwf"),
            ("ngchw_gfchw", [(1, 2, 2, 4, 4), (2, 3, 2, 2, 2), (1, 2, 3, 2, 2)], (3, 4), "ngchwij,gfcij->ngfhw"),
            ("ngchw_fgchw", [(1, 2, 2, 4, 4), (3, 2, 2, 2, 2), (1, 2, 3, 2, 2)], (3, 4), "ngchwij,fgcij->ngfhw"),
            ("nhwgc_gfhwc", [(1, 4, 4, 2, 2), (2, 3, 2, 2, 2), (1, 2, 2, 2, 3)], (1, 2), "nhwgcij,gfijc->nhwgf"),
        ]
    },
}  # fmt: skip


@pytest.mark.parametrize("name", NAMED, ids=lambda name: name.split()[0])
def test_named_ops(name):
    shapes, compute = NAMED[name]
    generator, types = np.random.default_rng(1), [tensor(*shape) for shape in shapes]
    feeds = {key: generator.uniform(0.2, 1.5, shape) for key, shape in zip("abc", shapes)}
    *inputs, output = (f"%{key}" for key in feeds)
    program = function(
        types,
        types[-1],
        f"%z = linalg.{name} ins({', '.join(inputs)} : {', '.join(types[:-1])}) "
        f"outs({output} : {types[-1]}) -> {types[-1]} %y = math.sin %z : {types[-1]}",
    )
    for backend in LOCAL_BACKENDS:
        assert_same(run(program, backend, **feeds), {"y": np.sin(compute(*feeds.values()))})
    check_gradients(program, feeds)


@pytest.mark.parametrize("combiner", ["addf", "mulf", "minimumf"])
def test_reduce(combiner):
    program = function(
        [tensor(2, 3), tensor(2)],
        tensor(2),
        f"""%y = linalg.reduce ins(%a : {tensor(2, 3)}) outs(%b : {tensor(2)}) dimensions = [1]
          (%p: f64, %q: f64) {{ %r = arith.{combiner} %p, %q : f64 linalg.yield %r : f64 }}""",
    )
    feeds = {"a": np.array([[0.5, 0, 2], [3, -1, 4]]), "b": np.array([0.25, -2])}
    ufunc = {"addf": np.add, "mulf": np.multiply, "minimumf": np.minimum}[combiner]
    assert_same(run(program, **feeds), {"y": ufunc(ufunc.reduce(feeds["a"], 1), feeds["b"])})
    check_gradients(program, feeds)


def test_a_branch_in_a_body_guards_its_reads_and_divisions():
    program = mapped(
        ["index"],
        "index",
        """%inside = arith.cmpi ult, %p, %n : index
        %nonzero = arith.cmpi ne, %p, %zero : index
        %safe = arith.andi %inside, %nonzero : i1
        %r = scf.if %safe -> (index) {
          %read = tensor.extract %a[%p] : tensor<?xindex>
          %q = arith.divsi %read, %p : index
          scf.yield %q : index
        } else { scf.yield %p : index }""",
    )
    assert run(program, a=np.array([2, 0, 9, -1]))["y"].tolist() == [4, 0, 9, -1]


@pytest.mark.parametrize("backend", LOCAL_BACKENDS)
@pytest.mark.parametrize(
    "body",
    [
        "%y = tensor.extract %a[%b] : tensor<3xf64>",
        "%s = tensor.extract_slice %a[%b] [1] [1] : tensor<3xf64> to tensor<f64>"
        "%y = tensor.extract %s[] : tensor<f64>",
    ],
)
@pytest.mark.parametrize("index", [-1, 3])
def test_an_index_outside_its_tensor_is_an_error(body, index, backend):
    with pytest.raises(pir.PirError, match=rf"test.mlir:1:\d+: .*index {index} is out of range"):
        run(function([tensor(3), "index"], "f64", body), backend, a=np.zeros(3), b=index)


COUNTDOWN = """
func.func @main(%x: f64, %n: i64) -> f64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %done = arith.cmpi eq, %n, %zero : i64
  %y = scf.if %done -> (f64) { scf.yield %x : f64 } else {
    %less = arith.subi %n, %one : i64
    %rest = func.call @main(%x, %less) : (f64, i64) -> f64
    %sum = arith.addf %rest, %x : f64
    scf.yield %sum : f64
  }
  func.return %y : f64
}"""


@pytest.mark.parametrize("backend", LOCAL_BACKENDS)
def test_recursion_goes_deeper_than_pythons(backend):
    assert run(parse(COUNTDOWN), backend, x=2.0, n=3000)["y"] == 6002
    assert run(parse(COUNTDOWN).apply("autodiff{wrt=x}"), backend, x=2.0, n=30)["x@GRAD"] == 31


def test_endless_recursion_ends(monkeypatch):
    monkeypatch.setattr("xdsl_pir.interpreter.recursion._DEEPEST", 200)
    with pytest.raises(pir.PirError, match=r"test.mlir:8:5: .* more than 200 calls deep"):
        run(parse(COUNTDOWN), x=2.0, n=-1)


@pytest.mark.parametrize("to", ["onnx", "stablehlo", "json"])
def test_a_target_without_recursion_says_so(to, tmp_path):
    with pytest.raises(pir.PirError, match=r"test.mlir:8:5: .* has no recursion"):
        parse(COUNTDOWN).save(tmp_path / "model", to)


def test_values_of_a_function_can_be_kept():
    runner = pir.Interpreter(parse(COUNTDOWN), keep=["done"])
    assert_same(runner.run({"x": 2.0, "n": 1}), {"y": 4, "done": False})


@pytest.mark.parametrize("seed", [0, 7])
@pytest.mark.parametrize("to", EXPORTS[:2])
def test_exports_of_a_gradient(to, seed):
    text, feeds = case(seed, mixed=True, recursive=False)
    program = parse(text).apply("autodiff{wrt=x,v,m}")
    check(program, feeds, to, **{"max_trips": 4} if to != "onnx" else {})


@NEEDS_MLIR
@pytest.mark.parametrize("seed", [1, 2, 9])
def test_our_ops_among_mlirs_become_linalg(seed):
    text, feeds = case(seed, mixed=True, for_mlir=True)
    program = parse(text).apply("autodiff{wrt=x,v,m}")
    expected, feeds = run(program, **feeds), with_defaults(program, feeds)
    found = run_by_mlir(program.apply("convert-pir-to-linalg"), feeds)
    assert_same(found, {name: x.ravel() for name, x in expected.items() if x is not None})


def test_a_generic_with_two_results_reads_back():
    t, s = "tensor<3xf64>", "tensor<f64>"
    body = f"""%zero = arith.constant dense<0.0> : {s}
        %sum, %y = linalg.generic {{iterator_types = ["reduction"], indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>, affine_map<(i) -> ()>]}}
          ins(%a : {t}) outs(%zero, %zero : {s}, {s}) {{
          ^bb0(%p: f64, %o: f64, %u: f64):
            %square = arith.mulf %p, %p : f64
            %r = arith.addf %o, %p : f64
            %q = arith.addf %u, %square : f64
            linalg.yield %r, %q : f64, f64 }} -> ({s}, {s})"""
    program = function([t], s, body)
    assert run(program, a=np.arange(3.0))["y"] == 5
    check_gradients(program, {"a": np.arange(3.0)})


def test_the_third_derivative_of_a_loop_in_a_generic():
    body = """%i0 = arith.constant 0 : index
        %i1 = arith.constant 1 : index
        %i2 = arith.constant 2 : index
        %r = scf.for %k = %i0 to %i2 step %i1 iter_args(%x = %p) -> (f64) {
          %square = arith.mulf %x, %x : f64
          scf.yield %square : f64 }"""
    orders = (f"autodiff{{wrt=a of={of}}}" for of in ("y", "a@GRAD", "a@GRAD2"))
    program = mapped(["f64"], "f64", body).apply(",".join(orders))
    assert run(program, a=np.array([1.0, 2.0]))["a@GRAD3"].tolist() == [24, 48]


def test_a_generic_may_call_a_recursive_function():
    call = "%n = arith.constant 2 : index  %r = func.call @squared(%p, %n) : (f64, index) -> f64"
    text = str(mapped(["f64"], "f64", "%r = math.sin %p : f64"))
    program = parse(
        text.replace("%n", "%size").replace("%r = math.sin %p : f64", call).rstrip()[:-1]
        + """func.func private @squared(%x: f64, %n: index) -> f64 {
          %one = arith.constant 1 : index
          %more = arith.cmpi sge, %n, %one : index
          %y = scf.if %more -> (f64) {
            %m = arith.subi %n, %one : index
            %square = arith.mulf %x, %x : f64
            %z = func.call @squared(%square, %m) : (f64, index) -> f64
            scf.yield %z : f64
          } else { scf.yield %x : f64 }
          func.return %y : f64 } }"""
    )
    found = run(program.apply("autodiff{wrt=a}"), a=np.array([1.0, 2.0]))
    assert_same(found, {"y": [1, 16], "a@GRAD": [4, 32]})


def test_nested_loops_over_an_open_size_are_exported_with_the_inputs_shape_alone(tmp_path):
    t = "tensor<?xf64>"
    body = f"""%i0 = arith.constant 0 : index
        %i1 = arith.constant 1 : index
        %i3 = arith.constant 3 : index
        %one = arith.constant 1.0 : f64
        %y = scf.for %i = %i0 to %i3 step %i1 iter_args(%v = %a) -> ({t}) {{
          %all = scf.for %k = %i0 to %i3 step %i1 iter_args(%so_far = %one) -> (f64) {{
            %x = tensor.extract %v[%k] : {t}
            %more = arith.mulf %so_far, %x : f64
            scf.yield %more : f64 }}
          %w = tensor.insert %all into %v[%i] : {t}
          scf.yield %w : {t} }}"""
    program, feeds = function([t], t, body), {"a": np.array([0.9, 1.1, 1.2])}
    check_gradients(program, feeds)
    program = program.apply("autodiff{wrt=a}")
    program.save(tmp_path / "model", "stablehlo", shapes={"a": [3]})
    assert_same(pir.Interpreter(program, "xla").run(feeds), run(program, **feeds))

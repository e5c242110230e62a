"""`canonicalize` on random chains of the ops that it rewrites: no result or gradient changes.

Each test tries the same chains on every run. `CHAINS=1000` makes it try so many.
"""

import os
import random
from contextlib import suppress

import numpy as np
import pytest
from support import parse, run
from xdsl.dialects.builtin import ModuleOp

import xdsl_pir as pir
from xdsl_pir.dialects import pd_op
from xdsl_pir.dialects.marks import set_stop_gradient
from xdsl_pir.dialects.pd_kernel import kernel_properties
from xdsl_pir.dialects.pir import CombineOp, SplitOp
from xdsl_pir.dialects.types import tensor_meta, type_of
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.meta import DYNAMIC, TensorMeta

SEEDS = range(int(os.environ.get("CHAINS", 40)))
SHAPES = [(), (1,), (3,), (6,), (1, 3), (2, 1), (2, 3), (2, 3), (3, 2), (1, 2, 3), (2, 2, 3)]
EDGES = [0.0, -0.0, 1.0, -1.0, np.inf, -np.inf, np.nan, 0.1, 1e-30, 70000.3]
NUMBERS = [0, 0.0, -0.0, 1, 1.0, -1, -1.0, 2.5]
BINARY = ["add", "add", "subtract", "multiply", "multiply", "divide", "elementwise_pow"]
BINARY += ["bitwise_and", "bitwise_xor", "logical_and", "logical_or", "maximum"]


def build(seed, kinds):
    """A program, and the shape that each input has in a run."""
    rng, module = random.Random(seed), ModuleOp([])
    dtype, shapes = rng.choice(kinds), {name: rng.choice(SHAPES) for name in "xy"}

    def add(op):
        module.body.block.add_op(op)
        return op.results[0]

    def call(name, *args):
        op = pd_op.op_class(name)(*args)
        try:
            kernel_properties(op, "numpy")  # Refuses a dtype that no kernel takes.
        except OpError:
            op.drop_all_references()
            raise
        return add(op)

    def number(like):
        meta, value = tensor_meta(like.type), rng.choice(NUMBERS)
        if rng.random() < 0.3:
            return call("full_like", rng.choice([like, *values]), value)
        kind = meta.dtype if rng.random() < 0.8 else rng.choice(kinds)
        return call("full", rng.choice([(), (), *SHAPES]), value, kind)

    def step(x):
        other, rank = rng.choice(values), len(tensor_meta(x.type).dims or ())
        choices = [
            lambda: call(rng.choice(BINARY), *rng.sample([x, number(x)], 2)),
            lambda: call(rng.choice(BINARY), x, number(x)),
            lambda: call(rng.choice(BINARY), *rng.sample([x, other], 2)),
            lambda: call("scale", x, rng.choice([1, -1, -1.0, 0, 3]), rng.choice([0, 0, 0, 1])),
            lambda: call("cast", x, rng.choice([dtype, *kinds])),
            lambda: call("transpose", x, rng.sample(range(-rank, 0), rank)),
            lambda: call("reshape", x, rng.choice([*SHAPES, (-1,), (-1, 3), (0, -1)])),
            lambda: call("expand", x, rng.choice([*SHAPES, (2, -1, 3)])),
            lambda: call(rng.choice(["reshape_as", "expand_as", "reduce_as"]), x, other),
            lambda: call(rng.choice(["squeeze", "unsqueeze"]), x, [0]),
            lambda: call(rng.choice(["assign", "share_data", "conj", "pow", "tanh"]), x),
            lambda: call("where", call("full", (), rng.random() < 0.5, "bool"), x, number(x)),
            lambda: add(SplitOp(add(CombineOp([x, other])))),
            lambda: call(rng.choice(["add_n", "concat"]), add(CombineOp([x]))),
        ]
        return rng.choice(choices)()

    values = []
    for name, shape in shapes.items():
        dims = tuple(DYNAMIC if rng.random() < 0.2 else size for size in shape)
        values.append(add(pd_op.DataOp(name, type_of(TensorMeta(dims, dtype)))))
    for _ in range(16):
        with suppress(OpError):
            values.append(step(values[-1] if rng.random() < 0.7 else rng.choice(values)))
            if rng.random() < 0.08:
                set_stop_gradient(values[-1].op, [0])
    for index, value in enumerate(rng.sample(values, min(3, len(values))) + values[-1:]):
        module.body.block.add_op(pd_op.FetchOp(f"out{index}", value))
    return pir.Program(module), shapes, dtype


def pairs_of_results(kinds, draw, finish):
    """For each chain that runs: its results as it is, and after `canonicalize`."""
    ran = simplified = 0
    for seed in SEEDS:
        program, shapes, dtype = build(seed, kinds)
        rng = np.random.default_rng(seed)
        with np.errstate(all="ignore"):
            feeds = {name: np.array(draw(rng, s)).astype(dtype) for name, s in shapes.items()}
        try:
            expected = run(program.apply(finish), **feeds)
        except pir.PirError:  # Dynamic sizes that do not fit, or an integer divisor of 0.
            continue
        ran += 1
        simpler = program.apply("canonicalize")
        simplified += len(simpler.module.ops) < len(program.apply("dce").module.ops)
        for each in (simpler.apply(finish), program.apply(f"{finish},canonicalize")):
            for name, got in run(each, **feeds).items():
                yield got, expected[name], f"seed {seed}, {name}"
    assert ran > len(SEEDS) // 2 and simplified > ran // 2


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_no_bit_of_a_result_changes():
    kinds = [dtypes.float32] * 3 + [dtypes.float16, dtypes.bfloat16, dtypes.float64]
    kinds += [dtypes.int32, dtypes.int64, dtypes.uint8, dtypes.bool_, dtypes.complex64]
    for got, want, case in pairs_of_results(kinds, lambda rng, s: rng.choice(EDGES, s), "dce"):
        assert (got.dtype, got.shape) == (want.dtype, want.shape), case
        for part in (np.real, np.imag):
            a, b = (part(each).astype(float) for each in (got, want))
            np.testing.assert_array_equal(a, b, case)
            assert (np.signbit(a) == np.signbit(b))[~np.isnan(b)].all(), case


def test_gradients_stay_and_those_that_are_none_stay_none():
    def draw(rng, shape):
        return rng.uniform(0.5, 2, shape)

    for got, want, case in pairs_of_results([dtypes.float64], draw, "autodiff{wrt=x,y}"):
        assert (got is None) == (want is None), case
        if want is not None and np.isfinite(want).all():
            np.testing.assert_allclose(got, want, 1e-9, 1e-9, err_msg=case)


@pytest.mark.parametrize("backend", ["numpy", "native"])
def test_an_output_that_becomes_an_input_is_still_a_copy(backend):
    text = """%x = pd_op.data "x" : tensor<2xf32>
    %y = pd_op.scale(%x) : (tensor<2xf32>) -> tensor<2xf32>
    pd_op.fetch "y" = %y : tensor<2xf32>"""
    x = np.ones(2, np.float32)
    assert not np.shares_memory(run(parse(text).apply("canonicalize"), backend, x=x)["y"], x)


def test_written_names_outlive_their_ops():
    text = """!t = tensor<2xf32>
    %x = pd_op.data "x" : !t
    %0 = pd_op.exp(%x) : (!t) -> !t
    %list = pir.combine(%x, %0) : (!t, !t) -> !pir.list<!t, !t>
    %h_0, %h_1 = pir.split(%list) : (!pir.list<!t, !t>) -> (!t, !t)
    %two = pd_op.full(shape = [], value = 2) : () -> tensor<f32>
    %h_2 = pd_op.multiply(%h_1, %two) : (!t, tensor<f32>) -> !t
    pd_op.fetch "y" = %h_2 : !t"""
    cut = parse(text).apply("canonicalize,prune{feed=h_1 fetch=h_2}")
    assert run(cut, h_1=np.float32([1, 3]))["h_2"].tolist() == [2, 6]

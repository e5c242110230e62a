"""Every sample of the op table, and its gradient, in each consumer. Many go into one program."""

import itertools
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from exports.comparing import EXPORTS, differences, flat
from op_harness import Sample, all_samples, arguments, complex_normal, leaves, mapped
from support.consumers import exported
from xdsl.dialects.builtin import ModuleOp

import xdsl_pir as pir
from xdsl_pir.dialects import pd_op
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.locations import file_location
from xdsl_pir.dialects.types import type_of
from xdsl_pir.formats.exports import TARGETS
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import NotStaticError, OpError
from xdsl_pir.ops.generated import api
from xdsl_pir.ops.gradients import as_results, backward_of, pull_back
from xdsl_pir.ops.meta import DYNAMIC, TensorMeta
from xdsl_pir.ops.registry import all_ops, lookup
from xdsl_pir.ops.spec import REQUIRED
from xdsl_pir.ops.tensor_array import TensorArray
from xdsl_pir.ops.value import Value, apply, is_differentiable
from xdsl_pir.passes.lowering.partial_evaluation import can_lower
from xdsl_pir.passes.lowering.specialize import ExportError

SINGLE = {dtypes.float64: dtypes.float32, dtypes.complex128: dtypes.complex64}


def in_single_precision(sample):
    def narrowed(x):
        if isinstance(x, TensorArray):
            return TensorArray(SINGLE.get(x.dtype, x.dtype), mapped(narrowed, x.items()))
        return SINGLE.get(x, x) if isinstance(x, np.dtype) else x.astype(narrowed(x.dtype))

    return replace(sample, args=mapped(narrowed, sample.args, np.ndarray | TensorArray | np.dtype))


def is_complex(sample):
    kinds = (getattr(x, "dtype", x) for x in leaves(sample.args))
    return any(isinstance(kind, np.dtype) and kind in dtypes.COMPLEXES for kind in kinds)


def program_of(samples, *, dynamic=False, gradients=False, in_parts=False):
    """Outputs are named `OP NUMBER.RESULT`. Ops have the sample's number as their line.

    With `in_parts`, complex numbers go in and out as real ones.
    """
    module, feeds = ModuleOp([]), {}
    emitter = Emitter(module.body.block)

    def fed(x):
        if isinstance(x, TensorArray):
            array = api.create_array(x.dtype)
            for index, item in enumerate(x.items()):
                if item is not None:
                    array = api.array_write(array, fed(item), api.full((1,), index, dtypes.int64))
            return array
        if in_parts and x.dtype.kind == "c":
            return api.complex(fed(np.array(x.real)), fed(np.array(x.imag)))
        feeds[name := f"x{len(feeds)}"] = x
        dims = tuple(
            DYNAMIC if dynamic and size > 1 and x.dtype.kind == "f" else size for size in x.shape
        )
        return emitter.wrap(
            emitter.insert(pd_op.DataOp(name, type_of(TensorMeta(dims, x.dtype)))).value
        )

    def fetchable(x):
        return api.as_real(x) if in_parts and x.dtype in dtypes.COMPLEXES else x

    for number, sample in enumerate(samples):
        emitter.location = file_location(sample.op.name, number, 0)
        known = len(feeds)
        try:
            with emitter.tracing():
                args = mapped(fed, sample.args)
                results = as_results(sample.op, apply(sample.op.name, *args))
                if gradients and sample.op.has_gradient:
                    seeds = [
                        x if is_differentiable(x) and not o.intermediate else None
                        for x, o in zip(results, sample.op.spec.outputs)
                    ]
                    wanted = [
                        index in backward_of(sample.op).targets and is_differentiable(x)
                        for index, x in enumerate(args[: len(sample.op.spec.inputs)])
                    ]
                    with suppress(NotStaticError), emitter.tracing():
                        results = (*results, *pull_back(sample.op, args, results, seeds, wanted))
                results = mapped(fetchable, results, Value)
        except (NotStaticError, OpError):
            assert dynamic
            feeds = dict(list(feeds.items())[:known])
            continue
        for index, result in enumerate(leaves(results)):
            if isinstance(result, Value):
                emitter.insert(pd_op.FetchOp(f"{sample.op.name} {number}.{index}", result.ssa))
    return pir.Program(module), feeds


def check_samples(samples, to, **how):
    """Gives the samples that were refused."""
    refused, how = [], how | {"in_parts": not TARGETS[to].has_complex}
    while True:
        if not samples:
            return refused
        program, feeds = program_of(samples, **how)
        try:
            run = exported(program, to)
            break
        except ExportError as error:
            numbers = {op.location.line.data for op in error.ops}
            refused += [samples[number] for number in sorted(numbers)]
            samples = [sample for number, sample in enumerate(samples) if number not in numbers]
    faults = differences(run(feeds), flat(pir.Interpreter(program, "numpy").run(feeds)))
    assert not faults, "\n".join(faults)
    return refused


def edges(dtype):
    if dtype.kind == "b":
        return np.array([False, True])
    if dtype.kind in "iu":
        limits = np.iinfo(dtype)
        return np.array(
            [limits.min, limits.max, limits.max - 2, -7, -2, -1, 0, 1, 2, 3, 7, 33]
        ).astype(dtype)
    return np.array(
        [np.nan, np.inf, -np.inf, 0, -0.0, 1e-3, 0.5, 1, -1, 1.5, 2.5, -2.5, 7, -30], dtype
    )


def edge_samples(to):
    """The ops that have no decomposition, on NaN, limits and ties, 0-D and empty tensors."""
    found = []

    def add(name, *tensors, **attributes):
        if tensors[0].dtype in (op := lookup(name)).dtypes:
            found.append(Sample(op, arguments(op, tensors, attributes), None))

    kinds = [
        np.dtype(name)
        for name in ("float32", "float64", "float16", "int64", "int8", "uint8", "bool")
    ]
    kinds = [kind for kind in kinds if to != "linalg" or kind not in ("float64", "int8")]
    for dtype, (name, op) in itertools.product(kinds, all_ops().items()):
        is_plain = all(arg.default is not REQUIRED for arg in op.spec.attributes)
        is_plain &= op.family != "scipy_special"
        if "elementwise" in op.spec.traits and op.kernel and not op.composite and is_plain:
            x = edges(dtype)
            y = (
                x[x != 0]
                if dtype.kind != "f" and name in ("divide", "floor_divide", "remainder")
                else x
            )
            is_periodic = name in ("sin", "cos", "tan") and dtype.kind != "f"
            if name not in ("where", "complex") and not is_periodic:
                add(name, *[(x,), (x[:, None], y)][len(op.spec.inputs) - 1])
    for dtype in kinds:
        x = edges(dtype)
        rows = np.stack(
            [np.roll(x, 3), x[::-1], np.resize(x[-2:], len(x)), np.resize(x[-9:], len(x))]
        )
        for name in ("sum", "prod", "max", "min", "any", "all"):
            # onnxruntime sums and multiplies integers as float64, which does not wrap around.
            may_wrap = name in ("sum", "prod") and dtype.kind in "iu" and to == "onnx"
            add(name, rows[3:, 3:7] % 100 if may_wrap else rows, axis=(1,))
            add(name, x[-1, ...])
            add(name, rows[:, :0], axis=(1 - (name in ("max", "min")),))
        for name in ("argmax", "argmin", "cumsum", "cummax", "cummin", "argsort"):
            add(name, rows, axis=1)
            add(name, x[-1, ...], axis=0)
        add("argsort", rows, descending=True)
        add("searchsorted", np.sort(x), rows, right=dtype.itemsize == 4)
        add("bitwise_right_shift", x[:, None], x, is_arithmetic=False)
        add("round", x[3:], decimals=-1)
        add("matmul", rows[2:], rows[2:].T)
        add("matmul", rows[:, :0], rows[:, :0].T)
        add("pad", rows, paddings=(1, -1, 0, 2), pad_value=1)
        for how in ("assign", "add", "amax"):
            places, values = np.array([[0, -1, 0, 1]] * 4), np.resize(x[::-1], (4, 4))
            add("put_along_axis", rows, places, values, axis=1, reduce=how)
        for other in kinds:
            add("cast", x[5:-3] if dtype.kind == "f" and other.kind in "iu" else x, dtype=other)
    return found


def usable_samples(to):
    """A target without complex numbers has only some ops on them. Those have their own test."""
    samples = [s for s in all_samples() if not s.op.spec.hand_written]
    if to != "onnx":  # These only call `quantize_linear` and its inverse.
        samples = [s for s in samples if not s.op.name.startswith("fake_")]
    if TARGETS[to].has_complex:
        return samples
    return [s for s in samples if "complex" in s.op.spec.traits or not is_complex(s)]


def refused_in_parts(samples, to, parts, **how):
    """A refusal has its part exported again. So ops without a lowering get a part of their own,
    and an op's samples, which tend to be refused together, stay together."""
    groups = [[s for s in samples if can_lower(s.op, TARGETS[to]) == each] for each in (1, 0)]
    size = -(-len(samples) // parts)
    pieces = [group[at : at + size] for group in groups for at in range(0, len(group), size)]
    return [s for piece in pieces for s in check_samples(piece, to, **how)]


SIZED_BY_VALUES = {"arange", "linspace", "repeat_interleave_with_tensor_index"}
SIZED_BY_VALUES |= {"array_read_like", "array_erase", "array_write", "select_input"}
SIZED_BY_VALUES |= {"array_holds", "array_move", "slice_array"}
"""The samples feed what a static export must know in advance."""


@pytest.mark.parametrize("to", EXPORTS)
def test_samples_and_the_reference_agree_on_what_exports(to):
    samples = usable_samples(to)
    if to == "linalg":  # Its consumer is slow, and it shares most rules: an op's first and last.
        ends = [{s.op.name: s for s in each}.values() for each in (samples, samples[::-1])]
        samples = list({id(s): s for end in ends for s in end}.values())
    refused = set(map(id, refused_in_parts(samples, to, 24, gradients=to == "onnx")))
    passed = {s.op.name for s in samples if id(s) not in refused}
    promised = {s.op.name for s in samples if can_lower(s.op, TARGETS[to])}
    assert passed <= promised
    assert promised - passed <= (SIZED_BY_VALUES if TARGETS[to].is_static else set())
    assert sum(id(s) in refused for s in samples if s.op.name in promised) < len(samples) / 20


def test_onnx_in_single_precision_with_dynamic_sizes():
    samples = [in_single_precision(s) for s in usable_samples("onnx") if s.op.name != "squeeze"]
    samples = [s for s in samples if not s.op.name.startswith("fake_")]  # In float32 as they are.
    refused = refused_in_parts(samples, "onnx", 40, dynamic=True, gradients=True)
    known = {"cross", "conv2d_transpose", "diag", "diag_embed", "logcumsumexp", "maxout", "solve"}
    known.add("rnn")  # With dropout between its layers.
    known |= {"packed_matmul", "packed_convolution", "winograd_convolution"}  # Of open weights.
    known |= {"depthwise_channels_last", "byte_matmul", "byte_convolution"}
    assert {s.op.name for s in refused if can_lower(s.op, TARGETS["onnx"])} <= known
    network = [
        s
        for s in samples
        if s.op.name in TARGETS["onnx"].overrides and can_lower(s.op, TARGETS["onnx"])
    ]
    assert not refused_in_parts(network, "onnx", 2)


def test_complex_numbers_as_pairs_of_real_ones():
    x, y = complex_normal(2, 2), complex_normal(2)
    calls = [(name, (x, y), {}) for name in ("add", "multiply", "divide", "matmul", "equal")]
    calls += [(name, (x,), {}) for name in ("exp", "log", "conj", "angle", "square", "mean")]
    calls += [("abs", (np.array([0, 3e200 + 4e200j, 1e-200j]),), {}), ("concat", ([x, x],), {})]
    calls += [("cast", (x,), {"dtype": dtype}) for dtype in (dtypes.bool_, dtypes.complex64)]
    calls += [("pad", (x,), {"paddings": (1, 0, 0, 1)}), ("scale", (x,), {"scale": 2.5})]
    samples = [Sample(op := lookup(name), arguments(op, *args), None) for name, *args in calls]
    assert not check_samples(samples, "onnx", dynamic=True, gradients=True)


@pytest.mark.parametrize("to", EXPORTS)
def test_ties_keep_their_order_in_a_sort(to):
    x = np.resize(np.float32([1, 0, 1, 2, 0]), 40)
    samples = [
        Sample(op := lookup(name), arguments(op, (x,), attributes), None)
        for name, attributes in (("argsort", {"descending": True}), ("topk", {"k": 20}))
    ]
    program, feeds = program_of(samples)
    found, expected = exported(program, to)(feeds), sorted(range(40), key=lambda i: -x[i])
    assert (found["argsort 0.1"].tolist(), found["topk 1.1"].tolist()) == (expected, expected[:20])


@pytest.mark.parametrize("to", EXPORTS)
def test_edges(to):
    assert not refused_in_parts(edge_samples(to), to, 12)


def with_computed_attributes(sample):
    """Each `IntArray` as a list of tensors, and each `Scalar` but an axis as a tensor."""

    def computed(declared, given):
        if not declared.may_be_operand or declared.name in ("axis", "num_classes"):
            return given
        return np.array(given) if declared.is_scalar else tuple(map(np.array, given))

    return replace(sample, args=list(map(computed, sample.op.spec.args, sample.args)))


def test_onnx_with_attributes_that_are_computed_at_run_time():
    samples = [in_single_precision(s) for s in usable_samples("onnx") if s.op.name != "squeeze"]
    samples = [s for s in samples if s.op.name != "reshape" or 0 not in s.args[1]]
    samples = [s for s in samples if any(arg.may_be_operand for arg in s.op.spec.args)]
    refused = refused_in_parts(
        list(map(with_computed_attributes, samples)), "onnx", 8, dynamic=True
    )
    assert len(refused) < len(samples) / 10

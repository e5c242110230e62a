"""What must hold of every op, on the samples in `tests/op_samples`."""

from contextlib import suppress
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from op_harness import (
    Tracked,
    all_samples,
    call,
    check_gradients,
    leaves,
    mapped,
    pulled_back,
)

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import NotStaticError, OpError
from xdsl_pir.ops.gradients import as_results, backward_of, decompose, pull_back, saved_for
from xdsl_pir.ops.inference import infer, kernel_dtype, metas_of
from xdsl_pir.ops.meta import DYNAMIC, TensorMeta, compatible
from xdsl_pir.ops.registry import all_ops
from xdsl_pir.ops.tensor_array import TensorArray
from xdsl_pir.ops.value import apply

SAMPLES = {}
for each in all_samples():
    SAMPLES.setdefault(each.op.name, []).append(each)


def for_each_op(condition=lambda op: True):
    names = [name for name, samples in SAMPLES.items() if condition(samples[0].op)]
    return pytest.mark.parametrize("samples", [SAMPLES[name] for name in names], ids=names)


def results_of(op, args, **options):
    return as_results(op, call(lambda *values: apply(op.name, *values), *args, **options))


def assert_same(found, expected):
    for a, b in zip(leaves(found), leaves(expected), strict=True):
        if isinstance(a, TensorArray):
            assert_same(a.items(), b.items())
        elif a is None or b is None:
            assert a is b
        else:
            assert a.shape == np.shape(b)
            np.testing.assert_allclose(a.astype(complex), np.asarray(b, complex), 1e-6, 1e-9)


def dynamic(data):
    return Tracked(
        data, isinstance(data, np.ndarray) and TensorMeta((DYNAMIC,) * data.ndim, data.dtype)
    )


def unranked(data):
    return Tracked(data, isinstance(data, np.ndarray) and TensorMeta(None, data.dtype))


def with_operands(op, args):
    """`args`, with each attribute that may be computed at run time given as a tensor."""
    return [
        np.array(arg, dtypes.int64 if declared.type == "IntArray" else None)
        if declared.may_be_operand
        else arg
        for declared, arg in zip(op.spec.args, args)
    ]


def variants(sample):
    """The same call, with less and less known before it runs."""
    yield sample.args, dynamic
    yield with_operands(sample.op, sample.args), Tracked
    yield sample.args, unranked


def test_every_op_has_a_sample():
    specs = [op.spec for op in all_ops().values()]
    ours = {s.name for s in specs if not (s.forward or s.hand_written or "." in s.name)}
    assert sorted(ours - SAMPLES.keys()) == []


@for_each_op(lambda op: any(sample.expect for sample in SAMPLES[op.name]))
def test_values(samples):
    for sample in filter(lambda sample: sample.expect, samples):
        expected = leaves(sample.expect(*sample.args[: len(sample.op.spec.inputs)]))
        assert_same(leaves(results_of(sample.op, sample.args))[: len(expected)], expected)


@for_each_op(lambda op: op.name != "unbind")  # The number of its results is a size.
def test_types_hold_when_less_is_known(samples):
    for sample in samples:
        before = mapped(np.copy, sample.args, np.ndarray)
        expected = results_of(sample.op, sample.args)
        for args, track in variants(sample):
            assert_same(results_of(sample.op, args, track=track), expected)
        assert_same(*(args[: len(sample.op.spec.inputs)] for args in (sample.args, before)))


@for_each_op(lambda op: op.name != "unbind")
def test_dtypes_follow_from_the_entry_without_ranks(samples):
    """For every dtype, and every setting of a flag that `output_dtypes` reads."""
    op, count = samples[0].op, len(samples[0].op.spec.inputs)
    flags = [None, *(op.spec.position[each.flag] for each in op.spec.output_dtypes if each.flag)]
    for sample, dtype, flag in product(samples, op.dtypes, flags):
        metas = metas_of(mapped(Tracked, sample.args[:count]))
        own = kernel_dtype(op, metas, infer(op, [*metas, *sample.args[count:]]))
        retyped = {own: dtype}
        metas = mapped(
            lambda x, d=retyped: replace(x, dtype=d.get(x.dtype, x.dtype)), metas, TensorMeta
        )
        rest = [not arg if i == flag else arg for i, arg in enumerate(sample.args)][count:]
        try:
            expected = infer(op, [*metas, *rest])
        except OpError:
            continue
        found = infer(op, [*mapped(lambda x: replace(x, dims=None), metas, TensorMeta), *rest])
        assert all(map(compatible, found, expected)), (found, expected)


def test_any_axis_may_suit_an_unknown_rank():
    x = TensorMeta(None, dtypes.float16)
    assert infer(all_ops()["softmax"], [x, 5]) == (x,)
    assert infer(all_ops()["topk"], [x, 2, 7, True, True]) == (x, replace(x, dtype=dtypes.int64))


@for_each_op(lambda op: op.composite)
def test_composite_agrees_with_the_op(samples):
    for sample in samples:
        op, expected = sample.op, results_of(sample.op, sample.args)

        def decomposed(*values, op=op):
            return as_results(op, decompose(op, values))

        assert_same(call(decomposed, *sample.args), expected)
        for args, track in variants(sample):
            with suppress(NotStaticError):
                assert_same(call(decomposed, *args, track=track), expected)


@for_each_op()
def test_every_dtype_gives_the_inferred_dtype(samples):
    op, args = samples[0].op, samples[0].args
    own = kernel_dtype(op, args, results_of(op, args))
    tensors = len(op.spec.inputs)
    for dtype in op.dtypes if own == dtypes.float64 else [own]:

        def cast(x, dtype=dtype):
            if x.dtype != own or dtype == own:
                return x
            return np.asarray(x if dtype in dtypes.DIFFERENTIABLE else np.ceil(abs(x))).astype(
                dtype
            )

        typed = [*mapped(cast, args[:tensors], np.ndarray), *args[tensors:]]
        results_of(op, typed)
        if op.spec.backward and dtype in dtypes.FLOATS and not has_arrays(op):
            function, arrays = differentiable_part(op, typed)
            gradients = call(pulled_back(function, len(arrays)), *arrays, *call(function, *arrays))
            assert [g.dtype for g in gradients] == [x.dtype for x in arrays]


def has_arrays(op):
    return any(slot.type == "TensorArray" for slot in (*op.spec.args, *op.spec.outputs))


def is_inexact(x):
    return x is not None and x.dtype in dtypes.DIFFERENTIABLE


def differentiable_part(op, args):
    """The op as a function between the tensors that its backward entry speaks of."""
    backward = backward_of(op)
    arrays = [x for index in backward.targets for x in leaves(args[index]) if is_inexact(x)]
    used = [
        s.index for s in backward.sources[: len(backward.entry.spec.args)] if s.kind == "cotangent"
    ]

    def function(*values):
        given, filled = iter(values), list(mapped(Tracked, args))
        for index in backward.targets:
            filled[index] = mapped(
                lambda x: next(given) if is_inexact(x) else Tracked(x), args[index]
            )
        results = as_results(op, apply(op.name, *filled))
        return [y for index in used for y in leaves(results[index]) if is_inexact(y)]

    return function, arrays


with_gradients = for_each_op(lambda op: op.spec.backward and not has_arrays(op))


@with_gradients
def test_gradients_to_second_order(samples):
    for sample in samples:
        function, arrays = differentiable_part(sample.op, sample.args)
        if arrays and all(
            y.dtype.name in ("float64", "complex128") for y in call(function, *arrays)
        ):
            check_gradients(function, arrays)


@with_gradients
def test_grad_op_agrees_with_the_rules(samples):
    """Also when only the saved tensors hold data, and when sizes are only known at run time."""
    for sample in samples:
        op, backward = sample.op, backward_of(sample.op)
        wanted = tuple(
            index in backward.targets and any(map(is_inexact, leaves(arg)))
            for index, arg in enumerate(sample.args[: len(op.spec.inputs)])
        )
        if not any(wanted):
            continue
        results = results_of(op, sample.args)
        used = {
            s.index
            for s in backward.sources[: len(backward.entry.spec.args)]
            if s.kind == "cotangent"
        }
        cotangents = [
            mapped(lambda y: np.asarray(np.cos(y)), y) if i in used else None
            for i, y in enumerate(results)
        ]

        def by_rules(args, results, cotangents, op=op, wanted=wanted):
            found = pull_back(op, args, results, cotangents, wanted)
            return [
                mapped(lambda x: apply("full_like", x, 0, None, "cpu"), x, Tracked)
                if g is None
                else g
                for g, x, want in zip(found, args, wanted)
                if want
            ]

        def by_grad_op(*known, backward=backward, wanted=wanted):
            entry = backward.entry
            args = [backward.gather(position, *known) for position in range(len(entry.spec.args))]
            found = dict(zip(backward.targets, as_results(entry, apply(entry.name, *args))))
            return [found[index] for index, want in enumerate(wanted) if want]

        expected = call(by_rules, sample.args, results, cotangents)
        assert_same(call(by_grad_op, sample.args, results, cotangents), expected)
        for args, track in variants(sample):
            assert_same(call(by_grad_op, args, results, cotangents, track=track), expected)
            with suppress(NotStaticError):
                assert_same(call(by_rules, args, results, cotangents, track=track), expected)
        hollowed = [
            [x if i in saved else mapped(np.zeros_like, x) for i, x in enumerate(values)]
            for values, saved in zip((sample.args, results), saved_for(op, wanted))
        ]
        assert_same(call(by_rules, *hollowed, cotangents), expected)

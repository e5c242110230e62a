"""Every sample of the op table on the native back end, many to a program."""

import numpy as np
import pytest
from native.building import compare, traced
from op_harness import all_samples

from xdsl_pir.ops.value import apply

PARTS = 8


def is_plain(sample):
    """Of tensors and lists of them, without chance."""
    spec = sample.op.spec
    kinds = {each.type for each in (*spec.inputs, *spec.outputs)}
    is_computed = any(isinstance(arg, np.ndarray) for arg in sample.args[len(spec.inputs) :])
    return "TensorArray" not in kinds and not is_computed and not spec.hand_written


@pytest.mark.parametrize("part", range(PARTS))
def test_samples(part, no_fallback):
    samples = [sample for sample in all_samples() if is_plain(sample)][part::PARTS]
    arrays = []

    def number(arg):
        if isinstance(arg, list):
            return [number(item) for item in arg]
        if arg is not None:
            arrays.append(arg)
            return len(arrays) - 1

    inputs = [number(sample.args[: len(sample.op.spec.inputs)]) for sample in samples]

    def function(*values):
        def pick(index):
            if isinstance(index, list):
                return [pick(item) for item in index]
            return None if index is None else values[index]

        results = []
        for sample, indices in zip(samples, inputs):
            given = apply(sample.op.name, *pick(indices), *sample.args[len(indices) :])
            results += given if isinstance(given, tuple) else [given]
        return results

    compare(*traced(function, *arrays), 1e-4, all_native=False)

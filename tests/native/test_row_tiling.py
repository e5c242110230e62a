"""Narrow networks on many rows, a part at a time, against the numpy back end."""

import numpy as np
import pytest
from native.building import assert_close, compare, traced, with_gradients
from native.test_kernels import Dice

import xdsl_pir as pir
from xdsl_pir.ops.generated import api as op
from xdsl_pir.passes.native import row_tiling

ROWS = 480


@pytest.fixture(autouse=True)
def tiling_always_pays(monkeypatch):
    monkeypatch.setattr(row_tiling._Region, "pays", lambda region, _: bool(region._escaping()))


def random_layer(dice, x, weight, bias):
    return dice.pick(
        lambda: op.tanh(op.matmul(x, weight) + bias),
        lambda: op.softmax(op.matmul(x, weight, False, True), -1) + x,
        lambda: x - op.mean(x, (0,), True),
        lambda: x * op.max(x, (0,), True),
        lambda: op.concat([op.slice(x, (1,), (2,), (6,)), op.slice(x, (1,), (0,), (2,))], 1),
        lambda: op.flip(x, (0,)) + op.slice(x, (0,), (7,), (8,)),
        lambda: op.reshape(op.transpose(op.reshape(x, (-1, 2, 3)), (0, 2, 1)), (ROWS, 6)),
        lambda: op.reshape(op.sin(op.reshape(x, (-1, 12))), (ROWS, 6)) * op.expand(bias, x.dims),
        lambda: op.matmul(x, op.matmul(x, x, True)) / ROWS,
        lambda: op.cumsum(x, 1),
    )()


@pytest.mark.usefixtures("no_fallback")
@pytest.mark.parametrize("seed", range(6))
def test_random_networks(seed):
    dice = Dice(seed)

    def network(x, weight, bias):
        y = op.matmul(x, weight)
        for _ in range(3):
            y = random_layer(dice, y, weight, bias)
        return y, op.mean(y * y)

    program, feeds = traced(network, dice.normal(ROWS, 6), dice.normal(6, 6), dice.normal(6))
    compare(program := with_gradients(program), feeds, 1e-4, all_native=False)
    lowered = program.apply("lower-native")
    assert "pd_kernel.parallel" in str(lowered)
    expected, found = (pir.Interpreter(each, "numpy").run(feeds) for each in (program, lowered))
    assert_close([*found.values()], [*expected.values()], 1e-4)


def test_a_fault_in_one_part_is_reported():
    def divided(x, weight, divisors):
        return op.cast(op.matmul(x, weight), divisors.dtype) // divisors

    divisors = np.ones((ROWS, 1), np.int32)
    divisors[300] = 0
    program, feeds = traced(divided, Dice(0).normal(ROWS, 2), Dice(0).normal(2, 2), divisors)
    with pytest.raises(pir.PirError, match="zero"):
        pir.Interpreter(program).run(feeds)

"""What the samples of the ops for text and sound cannot show."""

import numpy as np
import pytest
from exports.test_table import check_samples
from op_harness import Sample, arguments, check_gradients, normal, run

from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.generated import api
from xdsl_pir.ops.registry import lookup

A = np.array


def ctc(logits):
    label = api.assign_value((2, 2), np.dtype("int32"), (1, 1, 2, 1))
    steps = api.assign_value((2,), np.dtype("int64"), (5, 3))
    return [api.warpctc(logits, label, steps)[0]]


def test_ctc_has_a_gradient_and_refuses_a_second():
    check_gradients(ctc, [normal(5, 2, 3)], order=1)
    with pytest.raises(OpError, match="no second derivative"):
        check_gradients(ctc, [normal(5, 2, 3)])


def test_ctc_of_a_label_that_does_not_fit():
    loss, slopes = run("warpctc", normal(2, 1, 3), A([[1, 1]]))
    assert (loss.item(), slopes.any()) == (np.inf, False)


@pytest.mark.parametrize(
    ("mode", "threshold", "expected"),
    [
        ("truncated", 0.0, [0, 5 / 7, 2 / 7]),
        ("non-truncated", 0.0, [0, 5 / 8, 3 / 8]),
        ("non-truncated", 0.6, [0, 1, 0]),
    ],
)
@pytest.mark.parametrize("row_seeds", [None, np.arange(4000)])
def test_top_p_draws_from_the_nucleus(mode, threshold, expected, row_seeds):
    odds, ps = np.tile([0.2, 0.5, 0.3], (4000, 1)), np.full(4000, 0.7)
    _, ids, *_ = run("top_p_sampling", odds, ps, ps * 0 + threshold, row_seeds, A(1), mode=mode)
    np.testing.assert_allclose(np.bincount(ids[:, 0], minlength=3) / 4000, expected, atol=0.025)


def test_attention_drops_weights_and_keeps_their_mean():
    q = np.zeros((1, 100, 1, 2))
    _, weights, *_ = run("flash_attn", q, q, q, None, None, A(1), dropout=0.2, return_softmax=True)
    np.testing.assert_allclose(np.unique(weights), [0, 0.01 / 0.8], 1e-6)
    assert abs((weights == 0).mean() - 0.2) < 0.02


def test_a_query_that_sees_no_key_gives_zeros():
    out, *_ = run("flash_attn", normal(1, 2, 1, 2), *np.ones((2, 1, 1, 1, 2)), causal=True)
    assert out.reshape(2, 2).tolist() == [[0, 0], [1, 1]]


def test_onnx_keeps_its_digits_on_a_long_axis_that_is_no_power_of_two():
    op, how = lookup("fft_r2c"), {"normalization": "ortho", "forward": True, "onesided": True}
    args = arguments(op, (normal(3001).astype(np.float32),), how | {"axes": (0,)})
    assert not check_samples([Sample(op, args, None)], "onnx")

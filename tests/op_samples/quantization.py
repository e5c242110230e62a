"""Samples of quantization. In float32, for finite differences cannot check their gradients."""

import ml_dtypes
import numpy as np
from op_harness import sample

F = np.float32
X = F([[0.5, -2.5, 63.4], [-254, 3, 100]])
ONE, ZERO, ROWS = F([127]), F([0]), F([127, 254])
EVEN, AWAY = F([[0, -2, 63], [-128, 3, 100]]), F([[1, -3, 63], [-127, 3, 100]])
HALVED = F([[0, -1, 32], [-127, 2, 50]])
BY_COLUMN = F([[0, -106, 81], [-127, 127, 127]])
SUMS = F([508]), F([2])  # At the rate 0.5 they become 508 and 2 again.


def gives(*results):
    return lambda *_: results


sample("quantize_linear", X, ONE, ZERO, quant_axis=-1, expect=gives(EVEN, None, None, ONE))
sample("quantize_linear", X, ONE, ZERO, quant_axis=-1, round_type=1, expect=gives(AWAY))
sample("quantize_linear", X, ROWS, ZERO, expect=gives(F([EVEN[0], HALVED[1]])))
sample("quantize_linear", X, F([0, 7]), ZERO, qmax=7, expect=gives(F([[7, -8, 7], [-8, 3, 7]])))
sample("quantize_linear", X, ONE, ZERO, quant_axis=-1, only_observer=True, expect=gives(X))
sample(
    "quantize_linear",
    X,
    np.ones(3, F),
    ZERO,
    quant_axis=1,
    is_test=False,
    expect=gives(BY_COLUMN, None, None, F([254, 3, 100])),
)
sample(
    "quantize_linear",
    *(X, ONE, ZERO, F([254]), F([1])),
    quant_axis=-1,
    is_test=False,
    expect=gives(HALVED, F([1.9]), F([482.6]), F([254])),
)
for _qmax, _dtype in ((448, ml_dtypes.float8_e4m3fn), (57344, ml_dtypes.float8_e5m2)):
    sample(
        "quantize_linear",
        *(X * F([1e-2, 1, 1]), F([_qmax]), ZERO),
        quant_axis=-1,
        qmax=_qmax,
        expect=lambda x, *_, dtype=_dtype: x.astype(dtype).astype(F),
    )

sample("dequantize_linear", EVEN, F([254]), ZERO, quant_axis=-1, expect=gives(2 * EVEN))
sample("dequantize_linear", EVEN.astype(np.int8), ROWS, ZERO, expect=gives(EVEN * [[1], [2]]))
sample("dequantize_linear", X, ROWS, ZERO, ZERO, ZERO, only_observer=True, expect=gives(X))

sample("fake_quantize_abs_max", X, expect=gives(HALVED, F([254])))
sample("fake_quantize_dequantize_abs_max", X, expect=gives(2 * HALVED, F([254])))
sample(
    "fake_quantize_dequantize_abs_max",
    X,
    bit_length=2,
    round_type=0,
    expect=gives(F([[0, 0, 0], [-254, 0, 0]])),
)
sample("fake_channel_wise_quantize_abs_max", X, quant_axis=1, expect=gives(BY_COLUMN))
sample(
    "fake_channel_wise_quantize_dequantize_abs_max",
    X.T,
    round_type=0,
    expect=gives((BY_COLUMN * F([254, 3, 100]) / 127).T, F([254, 3, 100])),
)
for _name, _step in (("quantize", 1), ("quantize_dequantize", 2)):
    _name = f"fake_{_name}_moving_average_abs_max"
    sample(
        _name, X, ONE, *SUMS, moving_rate=0.5, expect=gives(HALVED * _step, F([254]), *SUMS[::-1])
    )
    sample(_name, X, ONE, is_test=True, expect=gives(AWAY, ONE, None, None))
sample(
    "fake_quantize_range_abs_max",
    *(X, ONE, np.array([4])),
    window_size=3,
    expect=gives(HALVED, F([254]), F([0, 254, 0])),
)
sample("fake_quantize_range_abs_max", X, ONE, window_size=2, is_test=True, expect=gives(AWAY, ONE))
sample(
    "moving_average_abs_max_scale",
    *(X, F([6]), F([4])),
    moving_rate=0.25,
    expect=gives(X, F([127.75]), F([2]), F([255.5])),
)
sample("moving_average_abs_max_scale", X, *SUMS, is_test=True, expect=gives(X, F([254])))

sample(
    "fake_dequantize_max_abs",
    EVEN.astype(float),
    np.array([3.0]),
    max_range=6,
    expect=gives(EVEN / 2),
)
sample("dequantize_abs_max", EVEN.astype(np.int8), F([3]), max_range=6, expect=gives(EVEN / 2))
sample("fake_channel_wise_dequantize_max_abs", EVEN, [ROWS], expect=gives(EVEN * [[1], [2]]))
sample(
    "fake_channel_wise_dequantize_max_abs",
    EVEN.T,
    [ROWS, F([21])],
    quant_bits=(8, 4),
    expect=gives(EVEN.T * [3, 6]),
)
sample("straight_through", X, EVEN, expect=gives(EVEN))

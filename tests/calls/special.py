"""The special functions."""

import numpy as np

from calls import calls, paddle, uniform

X = np.array([-2.5, -0.3, 0.1, 0.7, 9])
NEAR_ZERO = np.array([0, 1e-9, -1e-3])
A, Y = uniform(4, low=1.2, high=6), uniform(4, high=5)
SINGLE = uniform(3, dtype="float32")

calls(
    lambda x: paddle.gammaln(x),
    lambda a: paddle.multigammaln(a, 3),
    lambda x: paddle.polygamma(x, 0),
    lambda x: paddle.polygamma(x, 2),
    lambda y: paddle.gammainc(paddle.full_like(y, 2.5), y),
    lambda y: paddle.gammaincc(paddle.full_like(y, 0.5), y),
    lambda x: paddle.i0(x),
    lambda x: paddle.i0e(x),
    lambda x: paddle.i1(x),
    lambda x: paddle.i1e(x),
    lambda x: paddle.sinc(x),
    lambda single: (paddle.i1e(single), paddle.sinc(single), paddle.polygamma(single, 1)),
)
calls(
    lambda a, y: paddle.nextafter(a, y),
    lambda a, y: (paddle.nextafter(a, y) - a) * 2**52,
    gradient=False,
)
calls(
    lambda near_zero: paddle.i0(near_zero),
    lambda near_zero: paddle.i1(near_zero),
    lambda near_zero: paddle.sinc(near_zero),
    gradient="ours",
)

"""What the table of calls cannot show of `linalg`, `fft` and the special functions."""

import numpy as np
import pytest

import xdsl_pir as paddle
from xdsl_pir import fft, linalg, signal
from xdsl_pir.static import InputSpec

RNG = np.random.default_rng(0)


def gradient(function, array):
    x = paddle.to_tensor(array, stop_gradient=False)
    return paddle.grad(function(x).sum(), x)[0].numpy()


def test_equal_values_have_a_gradient_and_their_vectors_none():
    turn = np.linalg.qr(RNG.standard_normal((3, 3)))[0]
    for x in (np.eye(3), turn @ turn.T):
        for values in (linalg.eigvalsh, linalg.svdvals, lambda x: linalg.svd(x)[1]):
            np.testing.assert_allclose(gradient(values, x), np.eye(3), atol=1e-12)
        for vectors in (lambda x: linalg.eigh(x)[1], lambda x: linalg.svd(x)[0]):
            assert not np.isfinite(gradient(vectors, x)).all()


@pytest.mark.parametrize(
    "loss",
    [
        lambda x: linalg.svd(x * (1 + 2j))[0].imag(),
        lambda x: linalg.eigh(x[:2] * (1 + 2j))[1].imag(),
        lambda x: linalg.svd(x, full_matrices=True)[0][:, 3],
        lambda x: linalg.qr(x, "complete")[0][:, 3],
    ],
)
def test_a_loss_that_depends_on_a_free_choice_has_no_gradient(loss):
    assert np.isnan(gradient(loss, RNG.standard_normal((4, 2)))[:2]).all()


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda x: paddle.gammaincc(x, x), "no gradient by its order"),
        (lambda x: paddle.gammainc(x.detach(), -x), "must not be negative"),
        (lambda x: linalg.qr(x * 0)[0], "singular"),
        (lambda x: linalg.svd(x / 0)[1], "NaN or an infinity"),
        (lambda x: linalg.lu(x, pivot=False), "without pivoting"),
        (lambda x: linalg.lu_unpack(x, paddle.to_tensor([0, 1])), "count from 1"),
        (lambda x: linalg.cov(x, fweights=x[0] / 2), "whole numbers"),
        (lambda x: fft.fft(x, 0), "must be positive"),
        (lambda x: fft.fft(x, norm="unit"), "must be one of"),
        (lambda x: signal.istft(x * 1j, 2, 3), "leave a gap"),
    ],
)
def test_refusals(function, message):
    with pytest.raises(paddle.PirError, match=message):
        gradient(function, np.ones((2, 2)))


OF_ANY_HEIGHT = {
    "svd": lambda x: linalg.svd(x)[0] ** 3,
    "qr": lambda x: linalg.qr(x)[0] ** 3,
    "lu": lambda x: linalg.lu(x)[0],
    "lstsq": lambda x: linalg.lstsq(x, x.exp())[0] * linalg.matrix_rank(x),
    "cov": lambda x: linalg.matrix_exp(linalg.cov(x, rowvar=False)),
    "fft": lambda x: fft.irfft(fft.fftshift(fft.rfft(x, axis=0)), x.shape[0], 0) ** 2,
    "resized": lambda x: fft.rfft2(x, (4, 2)).abs() * fft.fftfreq(x.shape[0])[1],
    "stft": lambda x: signal.istft(signal.stft(x.T, 2, 1) ** 2, 2, 1),
}


@pytest.mark.parametrize("function", OF_ANY_HEIGHT.values(), ids=OF_ANY_HEIGHT)
def test_one_program_takes_any_number_of_rows(function):
    def derivatives(function, array):
        x = paddle.to_tensor(array, stop_gradient=False)
        (slope,) = paddle.grad((y := function(x)).sum(), x, create_graph=True)
        return y, slope, paddle.grad(slope.square().sum(), x)[0]

    compiled = paddle.jit.to_static(function, [InputSpec([None, 3], "float64")], backend="numpy")
    for rows in (2, 3, 5):
        x = RNG.standard_normal((rows, 3))
        for found, expected in zip(derivatives(compiled, x), derivatives(function, x)):
            np.testing.assert_allclose(found.numpy(), expected.numpy(), 1e-7, 1e-9)

"""`paddle.fft` and `paddle.signal`."""

from calls import calls, integers, normal, paddle, uniform

X, CUBE = normal(2, 5), normal(2, 3, 2)
Z = normal(2, 3) + 1j * normal(2, 3)
WAVE, WINDOW = normal(8), uniform(4, low=0.5)
SPECTRA = normal(3, 4) + 1j * normal(3, 4)
COUNTS = integers(4, high=9)

calls(
    lambda x: paddle.fft.fft(x),
    lambda counts: paddle.fft.fft(counts),
    lambda z: paddle.fft.fft(z, 4, 0, "ortho"),
    lambda x: paddle.fft.ifft(x, 3),
    lambda z: paddle.fft.ifft(z, norm="forward"),
    lambda x: paddle.fft.rfft(x),
    lambda x: paddle.fft.rfft(x, 4, 0),
    lambda z: paddle.fft.irfft(z),
    lambda z: paddle.fft.irfft(z, 7, norm="ortho"),
    lambda x: paddle.fft.irfft(x, 3),
    lambda z: paddle.fft.hfft(z),
    lambda x: paddle.fft.ihfft(x),
    lambda cube: paddle.fft.fft2(cube),
    lambda z: paddle.fft.ifft2(z, (3, 2)),
    lambda cube: paddle.fft.rfft2(cube, axes=(2, 1)),
    lambda z: paddle.fft.irfft2(z, (3, 5)),
    lambda z: paddle.fft.hfft2(z, norm="forward"),
    lambda x: paddle.fft.ihfft2(x),
    lambda cube: paddle.fft.fftn(cube),
    lambda cube: paddle.fft.ifftn(cube, (2, 3)),
    lambda cube: paddle.fft.rfftn(cube, (3, 2), (2, 0)),
    lambda z: paddle.fft.irfftn(z, axes=(1, 0)),
    lambda z: paddle.fft.hfftn(z, (2, 3)),
    lambda cube: paddle.fft.ihfftn(cube, norm="ortho"),
    lambda: (paddle.fft.fftfreq(5, 0.5), paddle.fft.fftfreq(4, dtype="float64")),
    lambda: paddle.fft.rfftfreq(5, 0.3),
    lambda x: paddle.fft.fftshift(x, [1, 0]),
    lambda cube: (paddle.fft.ifftshift(cube), paddle.fft.ifftshift(cube, [0, 1])),
    lambda x: paddle.signal.frame(x, 3, 2),
    lambda cube: paddle.signal.overlap_add(cube, 2),
    lambda wave: paddle.signal.stft(wave, 4),
    lambda x, window: paddle.signal.stft(x, 5, 2, 4, window, pad_mode="constant"),
    lambda wave: paddle.signal.stft(wave, 4, 3, center=False, normalized=True, onesided=False),
    lambda z: paddle.signal.stft(z, 2, 1),
    lambda spectra: paddle.signal.istft(spectra, 4),
    lambda spectra, window: paddle.signal.istft(spectra, 4, 2, window=window, length=5),
    lambda spectra: paddle.signal.istft(spectra.T[None], 4, 3, center=False, onesided=False),
    lambda spectra: paddle.signal.istft(spectra, 3, 1, 2, None, True, True, False, None, True),
)

"""Samples of the ops of models of text and sound."""

from itertools import groupby, product

import numpy as np
from op_harness import complex_normal, normal, positive, sample

A = np.array

RAMP = np.arange(8.0)
sample(
    "frame",
    RAMP,
    frame_length=3,
    hop_length=2,
    expect=lambda x: A([[0, 2, 4], [1, 3, 5], [2, 4, 6]]),
)
sample(
    "frame",
    normal(7, 2),
    frame_length=2,
    hop_length=4,
    axis=0,
    expect=lambda x: np.stack([x[:2], x[4:6]]),
)
sample("overlap_add", RAMP[:6].reshape(3, 2), hop_length=2, expect=lambda x: A([0, 2, 5, 3, 5]))
sample(
    "overlap_add",
    normal(2, 2, 3),
    hop_length=3,
    axis=0,
    expect=lambda x: np.concatenate([x[0], np.zeros((1, 3)), x[1]]),
)


def by_definition(x, axes, normalization, forward):
    for axis in axes:
        steps = np.arange(size := x.shape[axis])
        roots = np.exp((-2j if forward else 2j) * np.pi * np.outer(steps, steps) / size)
        power = {"ortho": 0.5, "forward": forward, "backward": not forward}[normalization]
        x = np.moveaxis(np.moveaxis(x, axis, -1) @ roots, -1, axis) / size**power
    return x


def fourier_samples(shape, **how):
    last = how["axes"][-1]
    half = range(shape[last] // 2 + 1)
    sample("fft_c2c", complex_normal(*shape), **how, expect=lambda x: by_definition(x, **how))
    sample(
        "fft_r2c",
        normal(*shape),
        onesided=True,
        **how,
        expect=lambda x: by_definition(x, **how).take(half, last),
    )
    signal = normal(*shape)
    spectrum = by_definition(signal, **how | {"forward": not how["forward"]}).take(half, last)
    size = shape[last] if shape[last] % 2 else 0
    sample("fft_c2r", spectrum, last_dim_size=size, **how, expect=lambda x: signal)


fourier_samples((2, 4), axes=(-1,), normalization="backward", forward=True)
fourier_samples((5, 2), axes=(1, 0), normalization="backward", forward=False)
BOTH_SIDES = {"axes": (0,), "normalization": "forward", "forward": True}
sample(
    "fft_r2c",
    normal(3),
    onesided=False,
    **BOTH_SIDES,
    expect=lambda x: by_definition(x, **BOTH_SIDES),
)
sample(
    "stft",
    normal(2, 7),
    positive(4),
    n_fft=4,
    hop_length=3,
    normalized=True,
    onesided=True,
    expect=lambda x, w: by_definition(
        np.stack([x[:, :4] * w, x[:, 3:] * w], 2), [1], "ortho", True
    )[:, :3],
)


def best_paths(potentials, transitions, lengths, has_ends):
    def score(tags, path):
        ends = transitions[-1, path[0]] + transitions[-2, path[-1]] if has_ends else 0
        return tags[range(len(path)), path].sum() + transitions[path[:-1], path[1:]].sum() + ends

    found = [
        max(
            (score(tags, [*path]), path) for path in product(range(len(transitions)), repeat=length)
        )
        for tags, length in zip(potentials, lengths)
    ]
    paths = [(*path, *[0] * (max(lengths) - len(path))) for _, path in found]
    return A([best for best, _ in found]), A(paths)


for _has_ends in (True, False):
    sample(
        "viterbi_decode",
        *(normal(3, 5, 3), normal(3, 3), A([4, 1, 2])),
        include_bos_eos_tag=_has_ends,
        expect=lambda *inputs, has_ends=_has_ends: best_paths(*inputs, has_ends),
    )


def ctc_by_all_paths(logits, labels, steps, lengths, blank=1):
    odds = np.exp(logits.astype(float))
    odds, losses = odds / odds.sum(2, keepdims=True), []
    for index, (label, count, length) in enumerate(zip(labels, steps, lengths)):
        total = sum(
            odds[range(count), index, path].prod()
            for path in product(range(odds.shape[2]), repeat=count)
            if [each for each, _ in groupby(path) if each != blank] == [*label[:length]]
        )
        losses.append([-np.log(total)])
    return A(losses)


# In float32, for it has no second derivative to check.
LABELLED = A([[2, 2], [0, 2], [9, 9]], np.int32), A([4, 3, 2]), A([2, 2, 0])
sample("warpctc", normal(4, 3, 3).astype(np.float32), *LABELLED, blank=1, expect=ctc_by_all_paths)


def attention(q, k, v, mask):
    k, v = (x.repeat(q.shape[2] // k.shape[2], 2) for x in (k, v))
    odds = np.exp(np.einsum("bqhf,bkhf->bhqk", q, k) / np.sqrt(q.shape[3]) + mask)
    return np.einsum("bhqk,bkhf->bqhf", odds / odds.sum(3, keepdims=True), v)


sample(
    "flash_attn",
    *(normal(2, 2, 4, 3), normal(2, 3, 2, 3), normal(2, 3, 2, 3)),
    causal=True,
    expect=lambda q, k, v, *_: attention(q, k, v, A([[0, 0, -np.inf], [0, 0, 0]])),
)
sample(
    "flash_attn",
    *(normal(1, 2, 2, 2), normal(1, 3, 2, 2), normal(1, 3, 2, 2), None, normal(1, 1, 2, 3)),
    dropout=0.5,
    is_test=True,
    expect=lambda q, k, v, _, mask, key: attention(q, k, v, mask),
)
sample("flash_attn", *normal(3, 1, 3, 2, 2), None, None, A(7), dropout=0.4, return_softmax=True)

HEADS = normal(2, 9, 2), normal(1, 3, 2), normal(2, 3, 1)
SCORING = {"scale": 0.7, "fill": -2.0, "causal": True, "dropout": 0.4}
SEEN, BIAS = A([True, False, True]), normal(9, 3)


def weights_of(q, k, seen, bias):
    odds = np.exp(np.where(seen, 0.7 * q @ k.mT, -2) + bias) * np.tri(*bias.shape)
    return odds / odds.sum(2, keepdims=True)


sample(
    "attention",
    *(*HEADS, SEEN, BIAS),
    is_test=True,
    expect=lambda q, k, v, seen, bias, _: weights_of(q, k, seen, bias) @ v,
    **SCORING,
)
sample("attention", *HEADS, None, None, A(5), is_test=False, **SCORING)
Q, K, V, Y = normal(4, 2, 3, 2)
FEW = weights_of(Q, K, SEEN, BIAS[:3])
sample(
    "attention_adjoint",
    *(Q, K, V, Y, FEW @ V, normal(2, 3, 1), normal(2, 3, 1), SEEN, BIAS[:3]),
    is_test=True,
    **SCORING,
)

ODDS = A([[0.1, 0.6, 0.3], [0.5, 0.2, 0.3]])
sample(
    "top_p_sampling",
    *(ODDS, A([0.5, 1]), A([0, 0.4]), None, A(3)),
    k=2,
    mode="truncated",
    expect=lambda *_: (
        A([[0.6], [0.5]]),
        A([[1], [0]]),
        A([[0.6, 0.3], [0.5, 0.3]]),
        A([[1, 2], [0, 2]]),
    ),
)
sample("top_p_sampling", ODDS, A([[0.95], [0.7]]), None, A([[4], [5]]), A(3), k=1)

sample("bincount", A([3, 0, 3]), expect=lambda *_: A([1, 0, 0, 2]))
sample("bincount", A([1, 0, 1]), A([0.5, 2, 4]), minlength=3, expect=lambda *_: A([2, 4.5, 0]))

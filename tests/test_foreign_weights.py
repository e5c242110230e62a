"""Checkpoints and safetensors as other programs write them."""

import argparse
import collections
import datetime
import io
import json
import pickle
import struct
from pathlib import Path, PurePosixPath

import numpy as np
import pytest

import xdsl_pir as pir
from xdsl_pir.formats.paddle.pdiparams import write_pdiparams

MODEL = Path(__file__).parent / "data/qat"
W = np.float32([1, 2])


def loaded(data):
    return pir.load(io.BytesIO(data))


def safetensors(arrays, size=0, **others):
    header, body = {}, b""
    for name, array in arrays.items():
        span = [len(body), len(body := body + array.tobytes())]
        header[name] = {"dtype": "F32", "shape": array.shape, "data_offsets": span}
    for tag, length in others.items():
        span = [len(body), len(body := body + bytes(length))]
        header[tag] = {"dtype": tag, "shape": [4], "data_offsets": span}
    text = json.dumps(header).encode().ljust(size)
    return struct.pack("<Q", len(text)) + text + body


@pytest.mark.parametrize("size", [0x4B50, 0x480, 0x10000])
def test_any_length_of_header_and_any_unused_dtype(tmp_path, size):
    weights = pir.load_program(MODEL).weights
    (file := tmp_path / "w").write_bytes(safetensors(weights, size, U16=8, F8_E4M3=4, F4=2))
    np.testing.assert_equal(pir.load_program(MODEL, file).weights, weights)


def test_checkpoints_that_are_no_pickles():
    assert loaded(safetensors({"w": W}))["w"].tolist() == [1, 2]
    write_pdiparams(stream := io.BytesIO(), {"w": W})
    assert loaded(stream.getvalue()).tolist() == [1, 2]


class Evaluated:
    def __init__(self, *args):
        self.args = args

    def __reduce__(self):
        return eval, self.args


def test_eval_only_names_the_tensor_of_a_static_program():
    assert loaded(pickle.dumps([Evaluated("data", {"data": W})]))[0].tolist() == [1, 2]
    with pytest.raises(pir.PirError, match="asks to run code"):
        loaded(pickle.dumps([Evaluated("print(1)", {"data": W})]))


def by_state(module, name, state):
    return b"\x80\x02c%s\n%s\n)\x81%sb." % (module, name, pickle.dumps(state, 2)[2:-1])


def test_paddles_own_objects():
    assert loaded(by_state(b"paddle", b"dtype", 10)) == "float32"
    state = loaded(by_state(b"paddle.base.libpaddle", b"GeneratorState", (-1, 5, 0, [51, 56])))
    draws = [pir.set_rng_state([state]) or pir.rand([2]).tolist() for _ in range(2)]
    assert draws[0] == draws[1]


@pytest.mark.parametrize("protocol", [2, 4])
def test_plain_records_beside_the_weights(protocol):
    day = datetime.datetime(2024, 2, 29, 1, 2, tzinfo=datetime.UTC)
    options = argparse.Namespace(folder=PurePosixPath("/a/b"), day=day)
    counts = collections.defaultdict(list, a=[1]), collections.Counter("aab")
    found = loaded(pickle.dumps([options, counts, np.array(["cat", "é"])], protocol))
    assert (*found[:2], found[2].tolist()) == (options, counts, ["cat", "é"])

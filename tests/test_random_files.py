"""Random files for the readers. The cases are the same in each run, unless `FUZZ` counts them."""

import io
import re
import shutil
import warnings
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from support import parse, run
from support.searching import search

import xdsl_pir as pir
from xdsl_pir.dialects.types import ELEMENT_TYPES
from xdsl_pir.formats.paddle.text_reader import read_dumps

DATA = Path(__file__).parent / "data"

fuzzing = search("FUZZ", 25)

WORDS = b'-1 0 99999999999 null [] {} "" true %1 none 1e999'.split()
# A place is a share of the file, in 2^16ths, for hypothesis favours small integers in wide ranges.
places = st.binary(min_size=2, max_size=2).map(lambda pair: int.from_bytes(pair, "little") / 2**16)
edits = st.tuples(
    places,
    st.sampled_from([True, True, True, False]),
    st.sampled_from([1, 1, 1, 2, 9]),
    places | st.sampled_from(WORDS) | st.binary(max_size=2),
)
"""Where, whether at a word, how many tokens go, and the bytes or the other word that comes."""


def mutated(data, changes):
    tokens = re.split(rb"([\w.%]+)", data)
    words = tokens[1::2]
    for place, is_at_word, count, new in changes:
        at = int(place * len(tokens)) | is_at_word
        tokens[at : at + count] = [new if isinstance(new, bytes) else words[int(new * len(words))]]
    return b"".join(tokens)


FILES = {
    "train.pir": pir.load_program,
    "inference.json": pir.load_program,
    "inference.pdiparams": pir.load_program,
    "m.mlir": pir.load_program,
    "m.safetensors": pir.load_program,
    "inputs.npz": lambda path: pir.load_program(path.with_name("train.pir"), path),
    "c.pdparams": pir.load,
}


@pytest.mark.parametrize("name", FILES)
def test_a_damaged_file_ends_in_a_result_or_our_error(tmp_path, name):
    folder = Path(shutil.copytree(DATA / "gated_refiner", tmp_path / "model"))
    program = pir.load_program(folder / "train.pir", folder / "inputs.npz")
    program.save(folder / "m.mlir")
    pir.save({"weights": dict(program.weights), "step": 3}, folder / "c.pdparams")
    clean, refusals = (folder / name).read_bytes(), []

    @fuzzing
    @given(st.lists(edits, min_size=1, max_size=4))
    def check(changes):
        (folder / name).unlink()
        (folder / name).write_bytes(mutated(clean, changes))
        try:
            with warnings.catch_warnings(action="ignore"):
                if isinstance(loaded := FILES[name](folder / name), pir.Program):
                    pir.Interpreter(loaded, "numpy")
        except pir.PirError as error:
            refusals.append(error)

    check()
    assert refusals


OPENINGS = ["{", "IR after = {", "{ // before %0", "{/* a */", "[0] { after a pass", ""]
CLOSINGS = ["}", "} // end", "},"]
NOISE = ["", "loss = 0.5", "config: {'a': 1}", "===---===", "options {", "}"]


@fuzzing
@given(
    st.lists(st.tuples(*map(st.sampled_from, (NOISE, OPENINGS, CLOSINGS))), min_size=1, max_size=4),
    st.sampled_from(["", "> ", "I0102 03:04:05.6 7 pass.cc:8] "]),
)
def test_every_program_of_a_log_is_found(frames, prefix):
    lines = []
    for number, (noise, opening, closing) in enumerate(frames):
        op = f'(%0) = "pd_op.data" () {{name:"{number}"}} : () -> tensor<2xf32>'
        lines += [noise, opening, op, closing]
    dumps = read_dumps("\n".join(prefix + line for line in lines), "log")
    found = sorted([op.attributes["name"] for op in dump.block.ops] for dump in dumps)
    assert found == [[str(number)] for number in range(len(frames))]


tensors = arrays.arrays(
    st.sampled_from(["?", "i1", "i8", "f2", "f4", "f8", "c16"]),
    arrays.array_shapes(min_dims=0, min_side=0, max_side=3),
)


@pytest.mark.parametrize("suffix", [".mlir", ".json"])
@fuzzing
@given(st.dictionaries(st.text(st.characters(codec="utf-8"), max_size=8), tensors, min_size=1))
@example({"__metadata__": np.ones(1)})
def test_a_saved_program_loads_as_it_was(tmp_path_factory, suffix, weights):
    lines = []
    for number, (name, array) in enumerate(weights.items()):
        type_ = f"tensor<{''.join(f'{n}x' for n in array.shape)}{ELEMENT_TYPES[array.dtype]}>"
        escaped = "".join(f"\\{byte:02X}" for byte in name.encode())
        lines += [f'%p{number} = pir.parameter "{escaped}" : {type_}']
        lines += [f'pd_op.fetch "{number}" = %p{number} : {type_}']
    (program := parse("\n".join(lines))).weights.update(weights)
    try:
        program.save(path := tmp_path_factory.mktemp("saved") / f"m{suffix}")
    except pir.PirError:
        assert "__metadata__" in weights and not list(path.parent.iterdir())
        return
    for found, array in zip(run(pir.load_program(path)).values(), weights.values(), strict=True):
        np.testing.assert_array_equal(found, array, strict=True)


keys = st.text(max_size=3) | st.sampled_from(
    ["UnpackBigParamInfor@@", "StructuredToParameterName@@"]
)
contents = st.recursive(
    st.none()
    | st.integers()
    | st.floats()
    | st.binary()
    | keys
    | tensors
    | tensors.map(pir.to_tensor),
    lambda inner: st.lists(inner) | st.tuples(inner) | st.dictionaries(keys, inner),
    max_leaves=6,
)


@fuzzing
@given(contents, st.sampled_from([2, 3, 4]))
def test_a_saved_checkpoint_loads(content, protocol):
    with suppress(pir.PirError):
        pir.save(content, stream := io.BytesIO(), protocol)
    if stream.tell():
        loaded = pir.load(io.BytesIO(stream.getvalue()), return_numpy=True)
        assert isinstance(loaded, np.ndarray if pir.is_tensor(content) else type(content))

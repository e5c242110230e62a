"""`paddle.jit` and `paddle.onnx`."""

import contextlib
import functools
import io
import tempfile
import types
import warnings
from pathlib import Path

from calls import calls, nn, normal, paddle
from calls._running import known

X, LONGER = normal(2, 3, dtype="float32"), normal(3, 3, dtype="float32")

rows = functools.partial(calls, compiled=False, gradient=False)


def with_known_weights(layer):
    for name, weight in layer.state_dict().items():
        weight.set_value(known(name, weight))
    return layer


def saved_and_loaded(*args, **kwargs):
    with tempfile.TemporaryDirectory() as folder:
        paddle.jit.save(args[0], f"{folder}/m", *args[1:], **kwargs)
        return paddle.jit.load(f"{folder}/m")


class Codec(nn.Layer):
    def __init__(self):
        super().__init__()
        self.inner, self.outer = nn.Linear(3, 3), nn.Linear(3, 1)

    @paddle.jit.to_static(input_spec=[paddle.static.InputSpec([None, 3])], full_graph=True)
    def forward(self, x):
        return self.inner(x)

    @paddle.jit.to_static(input_spec=[paddle.static.InputSpec([None, 3])], full_graph=True)
    def decode(self, x):
        return self.outer(self.inner(x))


def flipped_if_negative(x):
    if x.sum() < 0:
        x = -x
    return x.exp()


rows(
    lambda x: paddle.jit.to_static(flipped_if_negative, full_graph=True)(x),
    lambda x: paddle.jit.not_to_static(lambda x: x.sin())(x),
    lambda x: saved_and_loaded(with_known_weights(Codec())).decode(x),
    lambda x, longer: saved_and_loaded(with_known_weights(nn.Linear(3, 2)), [x.detach()])(longer),
)


@rows
def a_saved_function(x):
    with tempfile.TemporaryDirectory() as folder:
        paddle.jit.save(flipped_if_negative, f"{folder}/m", [paddle.static.InputSpec([None, 3])])
        loaded = paddle.jit.load(f"{folder}/m")
    return loaded(x), isinstance(loaded, paddle.jit.TranslatedLayer | nn.Layer)


@rows
def switches_that_change_no_result(x):
    paddle.jit.ignore_module([types.ModuleType("a_library")])
    found = []
    for is_on in (False, True):
        paddle.jit.enable_to_static(is_on)
        with contextlib.redirect_stderr(io.StringIO()):
            paddle.jit.set_code_level(100 * is_on)
            paddle.jit.set_verbosity(int(is_on))
            found.append(paddle.jit.to_static(flipped_if_negative, full_graph=True)(x))
    paddle.jit.set_code_level(0)
    paddle.jit.set_verbosity(0)
    return found


@rows
def an_exported_layer(x):
    """Paddle needs another package for this, so the layer's own result is the reference."""
    layer = with_known_weights(nn.Linear(3, 2))
    if paddle.__name__ == "paddle":
        return layer(x).numpy()
    import onnxruntime

    with tempfile.TemporaryDirectory() as folder:
        paddle.onnx.export(layer, f"{folder}/m", [paddle.static.InputSpec([None, 3], name="x")])
        return onnxruntime.InferenceSession(f"{folder}/m.onnx").run(None, {"x": x.numpy()})


class Keyed(nn.Layer):
    def forward(self, given):
        y = given["image"] - 2 * given["scale"]
        return {"z": y, "box": [y + 1, y + 2]}


@rows
def dicts_are_saved_by_sorted_keys(x):
    spec = {key: paddle.static.InputSpec([None, 3], name=key) for key in ("scale", "image")}
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        paddle.jit.save(paddle.jit.to_static(Keyed(), [spec], full_graph=True), f"{folder}/m")
        Path(folder, "m.mlir").unlink(missing_ok=True)  # Leaves the files that Paddle reads.
        return paddle.jit.load(f"{folder}/m")(x, x * x)

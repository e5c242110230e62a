"""Runs a row, in the same way on real Paddle and on ours, and writes down what it gives."""

import contextlib
import numbers
import zlib

import numpy as np

from calls import paddle


def dtype_name(dtype):
    return str(dtype).split(".")[-1].lower()


def is_inexact(tensor):
    return "float" in dtype_name(tensor.dtype) or "complex" in dtype_name(tensor.dtype)


def known(label, like, spread=1.0):
    """A tensor whose numbers depend only on the label and the shape."""
    draw = np.random.default_rng(zlib.crc32(label.encode())).uniform
    array = draw(-spread, spread, like.shape)
    if "complex" in dtype_name(like.dtype):
        array = array + 1j * draw(-spread, spread, like.shape)
    return paddle.to_tensor(np.asarray(array)).astype(like.dtype)


def leaves(value):
    if isinstance(value, dict):
        value = list(value.items())
    if isinstance(value, list | tuple):
        return [leaf for item in value for leaf in leaves(item)]
    return [value]


def described(leaf, with_values=True):
    """In JSON's terms. An array is `[dtype, shape, numbers]`, and a complex number is two."""
    if isinstance(leaf, paddle.Tensor | np.ndarray):
        dtype = dtype_name(leaf.dtype)
        if not with_values:
            return [dtype, list(leaf.shape)]
        if isinstance(leaf, paddle.Tensor):
            leaf = (leaf.astype("float32") if dtype == "bfloat16" else leaf).numpy()
        flat = np.stack([leaf.real, leaf.imag], -1).ravel() if "complex" in dtype else leaf.ravel()
        if flat.dtype.kind != "f":
            return [dtype, list(leaf.shape), flat.tolist()]
        digits = 10 if flat.itemsize == 8 else 7
        return [dtype, list(leaf.shape), [float(f"{each:.{digits}g}") for each in flat]]
    if isinstance(leaf, np.generic):
        leaf = leaf.item()
    if isinstance(leaf, complex):
        return described(np.asarray(leaf))
    if leaf is None or isinstance(leaf, str | numbers.Real):
        return leaf
    if isinstance(leaf, type(paddle.float32) | np.dtype):
        return dtype_name(leaf)
    raise TypeError(f"a row cannot give a {type(leaf).__name__}")


@contextlib.contextmanager
def _default_dtype(dtype):
    paddle.set_default_dtype(dtype)
    try:
        yield
    finally:
        paddle.set_default_dtype("float32")


class Run:
    """A row's function with its inputs. `variables` are those and the weights that learn."""

    def __init__(self, row):
        paddle.seed(0)
        np.random.seed(0)
        self.options, self.function, self.state = row.options, row.function, {}
        self.inputs = [paddle.to_tensor(array.copy()) for array in row.arrays]
        self.variables = [x for x in self.inputs if is_inexact(x) and row.options.gradient]
        for x in self.variables:
            x.stop_gradient = False
        self.default_dtype = "float32"
        if row.options.is_layer:
            self._make_layer(row)

    def _make_layer(self, row):
        is_narrow = any(array.dtype == np.float32 for array in row.arrays)
        self.default_dtype = "float32" if is_narrow else "float64"
        with _default_dtype(self.default_dtype):
            self.function = row.function(*self.inputs)
        self.state = dict(sorted(self.function.state_dict().items()))
        for name, weight in self.state.items():
            if is_inexact(weight):
                values = known(name, weight, 0.5)
                weight.set_value(values + 1 if "variance" in name else values)
            is_new = all(weight is not other for other in self.variables)
            if row.options.gradient and not weight.stop_gradient and is_new:
                self.variables.append(weight)

    def results(self, function=None):
        """What the row gives. For a layer, the names and shapes of its state follow."""
        with _default_dtype(self.default_dtype):  # A cell makes its first state in it.
            found = leaves((function or self.function)(*self.inputs))
        return found + [f"{name} {list(weight.shape)}" for name, weight in self.state.items()]

    def gradients(self, results, seed=lambda y, weights: weights, create_graph=False):
        """Of the results, weighted. Where there is none, zeros."""
        outputs = [y for y in results if isinstance(y, paddle.Tensor) and is_inexact(y)]
        seeded = [(y, seed(y, known(str(i), y))) for i, y in enumerate(outputs)]
        seeded = [pair for pair in seeded if not pair[0].stop_gradient]
        found = [None] * len(self.variables)
        if seeded and found:
            ys, seeds = map(list, zip(*seeded))
            # A product of its own, as Paddle's `grad` takes no output twice, and no input as one.
            ys = [y * 1 for y in ys]
            found = paddle.grad(
                ys, self.variables, seeds, create_graph=create_graph, allow_unused=True
            )
        return [paddle.zeros_like(x) if g is None else g for x, g in zip(self.variables, found)]

    def outcome(self, function=None):
        """The results, and then the gradients if Paddle's are the reference."""
        results = self.results(function)
        if self.options.gradient is True:
            results = results + self.gradients(results)
        return [described(leaf, not self.options.random) for leaf in results]

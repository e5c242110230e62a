"""Calls a saved C library through ctypes, as its header describes it."""

import ctypes
from itertools import count, takewhile
from pathlib import Path

import numpy as np


class _Tensor(ctypes.Structure):
    _fields_ = [
        ("name", ctypes.c_char_p),
        ("dtype", ctypes.c_char_p),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("rank", ctypes.c_size_t),
        ("bytes", ctypes.c_size_t),
    ]


class StatusError(Exception):
    pass


def _addresses(arrays):
    return (ctypes.c_void_p * len(arrays))(*(x if x is None else x.ctypes.data for x in arrays))


class Library:
    """One context. `inputs`, `outputs` and `parameters` give a shape and a dtype for each name."""

    def __init__(self, path, threads=0):
        self._library, self._prefix = ctypes.CDLL(str(path)), Path(path).stem
        self.inputs, self.outputs, self.parameters = map(
            self._tensors, ("input", "output", "parameter")
        )
        self._context = ctypes.c_void_p()
        self._call("create_context", ctypes.byref(self._context), threads)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._function("destroy_context", None)(self._context)

    def _function(self, name, result):
        function = getattr(self._library, f"{self._prefix}_{name}")
        function.restype = result
        return function

    def _call(self, name, *arguments):
        if status := self._function(name, ctypes.c_int)(*arguments):
            raise StatusError(self._function("message", ctypes.c_char_p)(status).decode())

    def _tensors(self, kind):
        found = takewhile(bool, map(self._function(kind, ctypes.POINTER(_Tensor)), count()))
        return {
            each.name.decode(): (tuple(each.shape[: each.rank]), np.dtype(each.dtype.decode()))
            for each in (pointer.contents for pointer in found)
        }

    def output_shapes(self, shapes):
        """For a library with open sizes. The shape of an input that is not named is null."""
        found = {name: np.zeros(len(shape), np.int64) for name, (shape, _) in self.outputs.items()}
        given = [np.array(shapes[x], np.int64) if x in shapes else None for x in self.inputs]
        self._call("output_shapes", self._context, _addresses(given), _addresses([*found.values()]))
        return {name: tuple(sizes.tolist()) for name, sizes in found.items()}

    def run_with_shapes(self, feeds):
        shapes = self.output_shapes({name: array.shape for name, array in feeds.items()})
        outputs = {name: np.empty(shapes[name], self.outputs[name][1]) for name in shapes}
        inputs = [np.ascontiguousarray(feeds[name]) for name in self.inputs]
        sizes = [np.array(feeds[name].shape, np.int64) for name in self.inputs]
        arrays = map(_addresses, (sizes, inputs, [*outputs.values()]))
        self._call("run_with_shapes", self._context, *arrays)
        return outputs

    def prepared(self, feeds):
        """A call without arguments, and the outputs that it fills. What is not fed is null."""
        inputs = [
            np.array(np.broadcast_to(feeds[name], shape), dtype, order="C")
            if name in feeds
            else None
            for name, (shape, dtype) in self.inputs.items()
        ]
        outputs = {name: np.empty(*meta) for name, meta in self.outputs.items()}
        arguments = self._context, _addresses(inputs), _addresses(list(outputs.values()))
        return lambda alive=(inputs, outputs): self._call("run", *arguments), outputs

    def run(self, feeds):
        call, outputs = self.prepared(feeds)
        call()
        return outputs

    def _access(self, function, name, array):
        data, size = ctypes.c_void_p(array.ctypes.data), ctypes.c_size_t(array.nbytes)
        self._call(function, self._context, name.encode(), data, size)
        return array

    def __getitem__(self, name):
        return self._access("get_parameter", name, np.empty(*self.parameters[name]))

    def __setitem__(self, name, array):
        self._access("set_parameter", name, np.asarray(array, order="C"))

"""Builds programs from Python functions over ops, and compares the back ends on them."""

import ctypes
import mmap
import os

import numpy as np
from xdsl.dialects.builtin import ModuleOp

import xdsl_pir as pir
from xdsl_pir.dialects import pd_op
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.types import type_of
from xdsl_pir.ops.meta import TensorMeta


def traced(function, *arrays):
    """The program of `function`, whose inputs are x0, x1, ..., and its feeds.

    A type may stand for an array."""
    arrays = [each if isinstance(each, TensorMeta) else np.asarray(each) for each in arrays]
    module, feeds = ModuleOp([]), {f"x{i}": array for i, array in enumerate(arrays)}
    emitter = Emitter(module.body.block)
    types = {name: type_of(TensorMeta(array.shape, array.dtype)) for name, array in feeds.items()}
    inputs = [emitter.wrap(emitter.insert(pd_op.DataOp(*pair)).value) for pair in types.items()]
    with emitter.tracing():
        results = function(*inputs)
    for number, result in enumerate(results if isinstance(results, list | tuple) else [results]):
        emitter.insert(pd_op.FetchOp(f"y{number}", emitter.unwrap(result)))
    return pir.Program(module), feeds


def with_gradients(program):
    return program.apply(f"autodiff{{wrt={','.join(program.inputs)}}}")


def left_to_numpy(program):
    """The ops that compute something outside compiled code."""
    outlined = program.apply("native-primitives,fuse-kernels,outline-native")
    names = {op.name.removeprefix("pd_op.") for op in outlined.module.ops}
    free = {"data", "fetch", "full", "constant", "assign_value", "reshape", "pir.none"}
    return names - free - {"pd_kernel.native"}


def assert_close(got, want, tolerance):
    """Relative to the largest finite element. With no tolerance, zeros must agree in sign."""
    if want is None or isinstance(want, list):
        assert (got is None) == (want is None)
        for pair in zip(got or (), want or (), strict=True):
            assert_close(*pair, tolerance)
        return
    assert (got.shape, got.dtype) == (want.shape, want.dtype)
    if want.dtype.kind not in "fc" or not tolerance:
        np.testing.assert_array_equal(got, want)
        assert want.dtype.kind != "f" or (np.signbit(got) == np.signbit(want))[want == 0].all()
        return
    scale = np.abs(want[np.isfinite(want)]).max(initial=1e-30)
    np.testing.assert_allclose(got, want, tolerance, tolerance * scale)


def fenced(array, at_end):
    """A copy that touches an unreadable page, so that a read past that end crashes the test."""
    if os.name != "posix" or not isinstance(array, np.ndarray) or not array.flags.c_contiguous:
        return array
    page, room = mmap.PAGESIZE, array.nbytes + -array.nbytes % mmap.PAGESIZE
    memory = np.frombuffer(mmap.mmap(-1, room + 2 * page), np.uint8)
    for offset in (0, page + room):
        fence = ctypes.c_void_p(memory.ctypes.data + offset)
        assert ctypes.CDLL(None).mprotect(fence, ctypes.c_size_t(page), 0) == 0
    copy = np.ndarray(array.shape, array.dtype, memory, page + at_end * (room - array.nbytes))
    copy[...] = array
    return copy


def compare(program, feeds, tolerance=2e-5, *, all_native=True):
    assert not (all_native and left_to_numpy(program))
    expected, native = pir.Interpreter(program, "numpy").run(feeds), pir.Interpreter(program)
    first, second = (
        native.run({name: fenced(given, at_end) for name, given in feeds.items()})
        for at_end in (True, False)
    )
    for name, want in expected.items():
        assert_close(first[name], want, tolerance)
        assert_close(second[name], first[name], 0)
    return first

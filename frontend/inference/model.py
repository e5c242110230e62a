"""A loaded model, which a predictor and its clones share.

Paddle never holds an input against its declared shape, and applications count on that: a text
recogniser declared 100 pixels wide is fed lines of any width. So an input that differs gets a copy
of the program, in which the sizes that differ are open.
"""

import os
import sys
import threading
import weakref
from collections.abc import Mapping

import numpy as np

from xdsl_pir.formats.loading import load_program, load_program_from_memory
from xdsl_pir.formats.outline import persistent
from xdsl_pir.formats.program import Program
from xdsl_pir.interpreter.interpreter import Interpreter
from xdsl_pir.interpreter.profile import Profile
from xdsl_pir.interpreter.scope import Data
from xdsl_pir.interpreter.thread_limits import on_threads
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.errors import PirError
from xdsl_pir.ops.meta import DYNAMIC, TensorMeta, compatible
from xdsl_pir.ops.spec import RANDOM_STATE

from .config import Config
from .kinds import InferenceError

_Opened = tuple[tuple[str, TensorMeta], ...]
"""The inputs whose declared types do not do, with those that will."""


class Model:
    def __init__(self, config: Config) -> None:
        self._program = _program_of(config)
        self._threads = config.cpu_math_library_num_threads()
        self.inputs, self.outputs = _ports_of(self._program)
        self._draws = RANDOM_STATE in self._program.parameters
        self._profile = Profile() if config._switches.get("profile") else None
        if self._profile is not None:
            weakref.finalize(self, print, self._profile, file=sys.stderr)
        self._lock = threading.Lock()
        self._interpreters: dict[_Opened, Interpreter] = {
            (): Interpreter(self._program, profile=self._profile)
        }

    def run(self, given: Mapping[str, Array]) -> dict[str, Data]:
        feeds, opened = dict(given), []
        for name, array in given.items():
            if (declared := self.inputs[name]) is not None:
                feeds[name] = _as_declared(array, declared)
                if not compatible(TensorMeta(array.shape, declared.dtype), declared):
                    opened.append((name, _opened(declared, array)))
        if self._draws:
            feeds[RANDOM_STATE] = _fresh_random_state()
        return on_threads(self._threads, self._interpreter(tuple(opened)).run, feeds, commit=True)

    def _interpreter(self, opened: _Opened) -> Interpreter:
        with self._lock:
            if opened not in self._interpreters:
                program = self._opened_program(opened)
                self._interpreters[opened] = Interpreter(program, profile=self._profile)
            return self._interpreters[opened]

    def _opened_program(self, opened: _Opened) -> Program:
        from xdsl_pir.dialects.type_inference import infer_types
        from xdsl_pir.dialects.types import set_type, type_of
        from xdsl_pir.passes.entry import program_of

        inputs = (entry := program_of(module := self._program.copy_of_module())).inputs()
        for name, meta in opened:
            set_type(inputs[name], type_of(meta))
        try:
            infer_types(entry.block)
        except PirError as error:
            declared = ", ".join(f"{name!r} is {self.inputs[name]}" for name, _ in opened)
            message = f"the model takes no input of this shape ({declared}): {error}"
            raise InferenceError(message) from None
        return Program(module)


def _ports_of(program: Program) -> list[dict[str, TensorMeta | None]]:
    """The inputs and the outputs. A model that the cache knows needs no xDSL to tell them."""
    if program.original is not None:
        outline = program.original.outline
        inputs = {each.name: each.type for each in outline.sources if not each.is_parameter}
        outputs = {each.name: each.type for each in outline.sinks if not each.is_update}
    else:
        from xdsl_pir.formats.ports import port_type
        from xdsl_pir.passes.entry import program_of

        entry = program_of(program.module)
        inputs, outputs = (
            {name: port_type(value.type) for name, value in ports.items()}
            for ports in (entry.inputs(), entry.outputs())
        )
    return [
        {name: type_ if isinstance(type_, TensorMeta) else None for name, type_ in ports.items()}
        for ports in (inputs, outputs)
    ]


def _program_of(config: Config) -> Program:
    if config._buffers is not None:
        return load_program_from_memory(*config._buffers)
    if not (path := config.prog_file() or config.model_dir()):
        raise InferenceError("the config names no model: give it one with set_model()")
    if not (params := config.params_file()) or os.path.exists(params):
        return load_program(path, params or None)
    # Applications name the file of weights even for a model that has none.
    program = load_program(path, require_weights=False)
    if persistent(program.declared):
        raise InferenceError(f"{params}: no such file")
    return program


def _as_declared(array: Array, declared: TensorMeta) -> Array:
    """Paddle's kernels take indices of either width. Any other dtype is refused by the run."""
    is_other_integer = {array.dtype, declared.dtype} == {dtypes.int32, dtypes.int64}
    if is_other_integer and ((converted := array.astype(declared.dtype)) == array).all():
        return converted
    return array


def _opened(declared: TensorMeta, array: Array) -> TensorMeta:
    if declared.ndim != array.ndim:
        return TensorMeta((DYNAMIC,) * array.ndim, declared.dtype)
    dims = (size if size == fed else DYNAMIC for size, fed in zip(declared.shape, array.shape))
    return TensorMeta(tuple(dims), declared.dtype)


def _fresh_random_state() -> Array:
    """It follows `paddle.seed`. The key itself would repeat this run's draws in the next."""
    from ..core import generator

    key = int(generator.next_key()._data) % 2**64
    return np.array(np.random.default_rng(key).integers(2**63), dtypes.int64)

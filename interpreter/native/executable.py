"""Decides when to compile, and for which shapes.

If numpy finds no fault in a run on which the compiler or its code failed, the fault is ours, and a
`CompilerWarning` says so.
"""

from __future__ import annotations

import os
import time
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from math import prod
from typing import NamedTuple

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Attribute, Block, SSAValue

from xdsl_pir.dialects import pd_op
from xdsl_pir.dialects.interfaces import is_loop
from xdsl_pir.dialects.type_inference import infer_types
from xdsl_pir.dialects.types import StackType, is_tensor, set_type, tensor_meta, type_of
from xdsl_pir.dialects.walking import blocks_of
from xdsl_pir.ops.errors import PirError
from xdsl_pir.ops.meta import Shape, TensorMeta
from xdsl_pir.passes.pd_op_to_kernel import check_kernels

from ..executable import Options, sources_of
from ..placement import CompilerWarning, Placement, place_all
from ..scope import Data, Run
from ..shape_cache import ShapeCache
from .sizes import OpenShapes
from .stacks import PackedStack

Shapes = tuple[Shape | Sequence[TensorMeta | None] | None, ...]
"""For each dynamic input, what `_shape_of` gives."""

_COMPILED_AT_ONCE = 4
"""So many shapes are compiled when first seen. Later ones must earn it, by their time on numpy."""
_LONGEST_WAIT_SECONDS = 30
"""A program that would compile for longer must earn it too."""
_MOST_TIMED_SHAPES = 1024

_SECONDS_TO_START, _SECONDS_TO_COMPILE_AN_OP = 0.15, 0.004
_SECONDS_SAVED_PER_OP, _SECONDS_SAVED_PER_ELEMENT = 2e-6, 1e-9
_ASSUMED_TRIPS = 100


@dataclass
class _Variant:
    """What became of the program for one set of shapes."""

    run: Run | None
    """None leaves it all to the numpy back end."""
    placement: Placement
    failure: str | None = None
    """One that has yet to be warned of."""


class _General(NamedTuple):
    """A variant that serves all the shapes that pass its guards."""

    variant: _Variant
    shapes: OpenShapes
    others: Shapes
    """Those of the dynamic inputs that are no tensors, which must be the same."""


class NativeExecutable(ShapeCache[_Variant]):
    def __init__(self, module: ModuleOp, options: Options) -> None:
        check_kernels(module)
        super().__init__(module, options)
        self._dynamic = [
            index for index, op in enumerate(sources_of(module)) if _is_dynamic(op.value.type)
        ]
        self._is_tensor = [is_tensor(sources_of(module)[i].value.type) for i in self._dynamic]
        self._general: list[_General] = []
        self._compilations = 0
        self._last_shapes: Shapes | None = None
        self._seconds_on_numpy: dict[Shapes, float] = {}

    @cached_property
    def _seconds_to_compile(self) -> float:
        ops = sum(isinstance(op, pd_op.TableOp) for op in self._module.walk())
        return _SECONDS_TO_START + ops * _SECONDS_TO_COMPILE_AN_OP

    def __call__(self, arguments: Sequence[Data]) -> list[Data]:
        shapes = tuple([_shape_of(arguments[i]) for i in self._dynamic]) if self._dynamic else ()
        self._last_shapes = shapes
        if (variant := self._variants.get(shapes) or self._new_variant(shapes)) is None:
            return self._timed_on_numpy(shapes, arguments)
        if (run := variant.run) is not None:
            try:
                return run(arguments)
            except PirError as error:
                cause = str(error)
            results = self._reference(arguments)
            with self._lock:
                variant = self._variants[shapes] = self._failed(cause)
        else:
            results = self._reference(arguments)
        if (failure := variant.failure) is not None:
            variant.failure = None
            warnings.warn(f"{failure}; the program runs on numpy", CompilerWarning, stacklevel=3)
        return results

    def placement(self) -> Placement:
        if (shapes := self._last_shapes if self._dynamic else ()) is None:
            raise PirError("where the ops run depends on the inputs' shapes: run the program first")
        if self._last_shapes is None:
            self._new_variant(shapes)
        if (variant := self._variants.get(shapes)) is None:
            reason = "compiling for these shapes waits until numpy has taken as long as it would"
            return place_all(self._module, "numpy", reason)
        return getattr(variant.run, "placement", variant.placement)

    def _failed(self, cause: str) -> _Variant:
        failure = f"the native back end failed: {cause}"
        return _Variant(None, place_all(self._module, "numpy", failure), failure)

    def _timed_on_numpy(self, shapes: Shapes, arguments: Sequence[Data]) -> list[Data]:
        reference, start = self._reference, time.perf_counter()
        results = reference(arguments)
        if len(seconds := self._seconds_on_numpy) > _MOST_TIMED_SHAPES:
            seconds.clear()
        seconds[shapes] = seconds.get(shapes, 0) + time.perf_counter() - start
        return results

    def _new_variant(self, shapes: Shapes) -> _Variant | None:
        if (served := self._served(shapes)) is not None:
            return self._compiled(shapes, lambda: served)
        always = os.environ.get("XDSL_PIR_COMPILE") == "always"
        has_earned = self._seconds_on_numpy.get(shapes, 0) > self._seconds_to_compile
        is_slow = self._seconds_to_compile > _LONGEST_WAIT_SECONDS
        if (is_slow or self._compilations >= _COMPILED_AT_ONCE) and not (always or has_earned):
            return None
        self._seconds_on_numpy.pop(shapes, None)
        once = self._options.once and not always
        return self._compiled(shapes, lambda: self._served(shapes) or self._compile(shapes, once))

    def _parted(self, shapes: Shapes) -> tuple[list[Shape], Shapes]:
        tensors = [shape for shape, is_one in zip(shapes, self._is_tensor) if is_one]
        return tensors, tuple(x for x, is_one in zip(shapes, self._is_tensor) if not is_one)  # type: ignore[return-value]

    def _served(self, shapes: Shapes) -> _Variant | None:
        """A general variant, bound to the table of these shapes."""
        tensors, others = self._parted(shapes)
        for variant, open_shapes, own in self._general:
            if own == others and (table := open_shapes.table_for(tensors)) is not None:
                run = variant.run and partial(_run_with_sizes, variant.run, table)
                return _Variant(run, variant.placement)
        return None

    def _with_stack_types(self, shapes: Shapes) -> tuple[ModuleOp, list[SSAValue]]:
        """A copy of the program, and those of its dynamic inputs that are tensors."""
        sources, tensors = sources_of(module := self._module.clone()), []
        for index, shape in zip(self._dynamic, shapes):
            if is_tensor((value := sources[index].value).type):
                tensors.append(value)
            elif shape is not None:
                set_type(value, StackType.of(map(type_of, shape)))  # type: ignore[arg-type]
        return module, tensors

    def _compile_general(self, shapes: Shapes) -> _Variant | None:
        """None where exact shapes must serve."""
        from .pipeline import compile_general

        (module, values), (tensors, others) = self._with_stack_types(shapes), self._parted(shapes)
        if (compiled := compile_general(module, values, tensors, self._options)) is None:
            return None
        run, placement, open_shapes = compiled
        self._general.append(_General(_Variant(run, placement), open_shapes, others))
        return self._served(shapes)

    def _compile(self, shapes: Shapes, once: bool) -> _Variant:
        self._compilations += 1
        if not once and any(self._is_tensor) and (general := self._compile_general(shapes)):
            return general
        module, values = self._with_stack_types(shapes)
        for value, shape in zip(values, self._parted(shapes)[0]):
            set_type(value, type_of(TensorMeta(shape, tensor_meta(value.type).dtype)))
        try:
            if shapes:
                infer_types(module.body.block)
        except PirError as error:
            return self._failed(str(error))  # The fault may lie in a branch that no run takes.
        if once and _seconds_saved(module.body.block) < self._seconds_to_compile:
            return _Variant(None, place_all(module, "numpy", "one run would not repay compiling"))
        from .pipeline import check_settings, compile_module

        check_settings()
        try:
            if not once and any(map(is_loop, module.walk())):
                from .capacities import padded_program

                if padded := padded_program(module, self._options):
                    return _Variant(padded, padded.placement)
            return _Variant(*compile_module(module, self._options))
        except (MemoryError, PirError) as error:
            return self._failed(str(error) or "out of memory")


def _run_with_sizes(run: Run, table: Data, arguments: Sequence[Data]) -> list[Data]:
    return run([*arguments, table])


def _is_dynamic(type_: Attribute) -> bool:
    if isinstance(type_, StackType):
        return any(map(_is_dynamic, type_.types))
    return is_tensor(type_) and not tensor_meta(type_).is_static


def _shape_of(argument: Data) -> Shape | Sequence[TensorMeta | None] | None:
    """Of a stack that compiled code made, the types in its tuples. Of any other, None."""
    if isinstance(argument, PackedStack):
        return tuple(argument.layout.metas)
    return getattr(argument, "shape", None)


def _seconds_saved(block: Block) -> float:
    """A guess at how much sooner one run ends if it is compiled."""
    seconds = 0.0
    for op in block.ops:
        trips = _ASSUMED_TRIPS if is_loop(op) else 1
        seconds += trips * sum(map(_seconds_saved, blocks_of(op)))
        if isinstance(op, pd_op.TableOp):
            metas = [tensor_meta(type_) for type_ in op.result_types if is_tensor(type_)]
            elements = sum(prod(meta.shape) for meta in metas if meta.is_static)
            seconds += _SECONDS_SAVED_PER_OP + elements * _SECONDS_SAVED_PER_ELEMENT
    return seconds

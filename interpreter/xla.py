"""Runs a program's StableHLO through JAX, which owns the devices and the collectives.

The function that `pd-op-to-kernel{backend=xla}` makes is the whole program. XLA needs fixed shapes,
so it has a compiled variant for each set of them.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import SSAValue

from xdsl_pir.dialects.kernel_regions import NativeOp
from xdsl_pir.dialects.types import StackType, is_tensor, tensor_meta
from xdsl_pir.formats.ports import sinks_of, sources_of
from xdsl_pir.formats.stablehlo import lines_of
from xdsl_pir.ops.errors import PirError, needs_extra
from xdsl_pir.ops.meta import DYNAMIC, TensorMeta
from xdsl_pir.ops.tensor_array import TensorArray
from xdsl_pir.passes.entry import Entry
from xdsl_pir.passes.lowering.containers import StaticArray, layout_of, leaves, mapped, with_leaves
from xdsl_pir.passes.lowering.evaluator import FITS, VALID
from xdsl_pir.passes.lowering.partial_evaluation import PartialEvaluator
from xdsl_pir.passes.lowering.specialize import ExportError, building, finished, simplify
from xdsl_pir.passes.pd_op_to_kernel import lift
from xdsl_pir.passes.targets.stablehlo import TARGET

from .options import Options
from .resident import ResidentArrays
from .scope import Data, Run
from .shape_cache import ShapeCache

with needs_extra("xla", "the xla back end"):
    import jax
    from jax.core import ShapedArray
    from jax.errors import JaxRuntimeError
    from jax.extend.core import Primitive
    from jax.extend.mlir import ir
    from jax.extend.mlir.dialects import func
    from jax.interpreters import mlir
    from jax.sharding import Mesh, NamedSharding, PartitionSpec

_FIRST_TRIPS, _GROWTH = 16, 4
"""Room on the stacks of a loop whose trips are unknown. A run that needs more is repeated."""
_MOST_FIXED_ELEMENTS = 8


def _lower(
    context: mlir.LoweringRuleContext, *operands: ir.Value, text: str, results: Sequence[TensorMeta]
) -> Any:
    source = ir.Module.parse(text)
    name = mlir.merge_mlir_modules(context.module_context.module, "pir", source)
    types = [mlir.aval_to_ir_type(context.module_context, each) for each in context.avals_out]
    return func.CallOp(types, ir.FlatSymbolRefAttr.get(name), list(operands)).results


_CALL = Primitive("pir_program")
_CALL.multiple_results = True
_CALL.def_abstract_eval(
    lambda *_, text, results: [ShapedArray(meta.shape, meta.dtype) for meta in results]
)
mlir.register_lowering(_CALL, _lower)


@contextmanager
def _explaining() -> Iterator[None]:
    try:
        yield
    except JaxRuntimeError as error:  # As when a device runs out of memory.
        raise PirError(f"XLA failed: {str(error).partition(chr(10))[0]}") from error


class _Variant(NamedTuple):
    function: Callable[..., Sequence[jax.Array]]
    layout: Any
    """Of the sinks, and then of the two flags."""


def compile_functions(functions: Sequence[NativeOp], options: Options) -> dict[NativeOp, Run]:
    (function,) = functions
    module = function.parent_op()
    assert isinstance(module, ModuleOp)
    lift(program := module.clone())  # The StableHLO export reads `pd_op`.
    return {function: _XlaFunction(program, options)}


class _XlaFunction(ShapeCache[_Variant]):
    def __init__(self, module: ModuleOp, options: Options) -> None:
        if options.profile is not None:
            raise PirError("the xla back end cannot time single ops; use JAX's profiler")
        self._sources, self._sinks = sources_of(module), sinks_of(module)
        for op in (*self._sources, *self._sinks):
            if isinstance(op.value.type, StackType):
                raise PirError(f"the xla back end cannot take or give the stack {op.key.data!r}")
        super().__init__(module, options)
        simplify(Entry(module.body.block))
        self._resident = ResidentArrays()
        self._fixed: Collection[int] = ()
        """The inputs whose values some shape depends on. Each value has a variant."""
        self._trips = _FIRST_TRIPS
        devices = jax.devices() if options.shard else jax.local_devices()[:1]
        self._mesh = Mesh(np.array(devices), ("batch",))
        self._processes = len({device.process_index for device in devices})
        for op in (self._sources[index] for index in options.shard if self._processes > 1):
            if is_tensor(op.value.type) and (tensor_meta(op.value.type).dims or [0])[0] != DYNAMIC:
                raise PirError(
                    f"cannot shard {op.key.data!r} among processes: each feeds a part of the "
                    "batch, so its first size must be dynamic"
                )

    def __call__(self, arguments: Sequence[Data]) -> list[Data]:
        trees = [
            StaticArray(tuple(x.items()), x.dtype) if isinstance(x, TensorArray) else x
            for x in arguments
        ]
        with jax.enable_x64(True), _explaining():
            placed = [self._placed(index, tree) for index, tree in enumerate(trees)]
            while True:
                trips, variant = self._variant(trees, placed)
                *results, fits, is_valid = with_leaves(
                    variant.layout, map(np.asarray, variant.function(*leaves(placed)))
                )
                if fits:
                    break
                self._trips = trips * _GROWTH
        if is_valid:
            return [
                TensorArray(x.empty_dtype, x.items) if isinstance(x, StaticArray) else x
                for x in results
            ]
        results = self._reference(arguments)
        if self._processes > 1:
            raise PirError("an op was given data that it refuses, in another process")
        return results

    def _placed(self, index: int, tree: Data) -> Data:
        """Each process gives its own part of a sharded input, and the whole of any other."""
        is_sharded, devices = index in self._options.shard, len(self._mesh.local_devices)
        if is_sharded and not (
            isinstance(tree, np.ndarray) and tree.ndim and not len(tree) % devices
        ):
            raise PirError(
                f"cannot shard {self._sources[index].key.data!r}: it must be a tensor whose first "
                f"size is a multiple of the number of devices, {devices}"
            )
        sharding = NamedSharding(self._mesh, PartitionSpec(*["batch"] * is_sharded))
        put = partial(jax.device_put, device=sharding)
        if self._processes > 1:
            put = partial(jax.make_array_from_process_local_data, sharding)
        if isinstance(tree, np.ndarray) and not is_sharded:
            return self._resident.on_device(index, tree, put)
        return mapped(put, tree)

    def _variant(self, trees: Sequence[Data], placed: Sequence[Data]) -> tuple[int, _Variant]:
        metas = mapped(lambda x: TensorMeta(x.shape, np.dtype(x.dtype)), tuple(placed))

        def compiled() -> tuple[int, _Variant]:
            key = self._trips, repr(metas), *((i, trees[i].tobytes()) for i in self._fixed)
            return self._trips, self._compiled(key, lambda: self._staged(metas, trees, self._fixed))

        with self._lock:
            try:
                return compiled()
            except ExportError as error:
                if not error.is_dynamic:
                    raise error.for_running() from None
            self._fixed = self._needed_values(metas, trees)
            return compiled()

    def _needed_values(self, metas: Any, trees: Sequence[Data]) -> list[int]:
        """As few of the small integer inputs as make every shape known."""
        fixed = [
            index
            for index, x in enumerate(trees)
            if isinstance(x, np.ndarray)
            and x.dtype.kind in "biu"
            and x.size <= _MOST_FIXED_ELEMENTS
            if index not in self._options.shard
        ]
        try:
            self._staged(metas, trees, fixed)
        except ExportError as error:
            raise error.for_running() from None
        for index in list(fixed):
            with suppress(ExportError):
                self._staged(metas, trees, fewer := [other for other in fixed if other != index])
                fixed = fewer
        return fixed

    def _staged(self, metas: Any, trees: Sequence[Data], fixed: Collection[int]) -> _Variant:
        with building(walk := PartialEvaluator(TARGET, self._trips, (FITS, VALID))):
            inputs = mapped(walk.input, metas)
            values: dict[SSAValue, Any] = {
                op.value: walk.constant(trees[index]) if index in fixed else inputs[index]
                for index, op in enumerate(self._sources)
            }
            walk.run_program(self._module.body.block, values.__getitem__)
            if walk.refusals:
                raise ExportError(TARGET.title, walk.refusals)
            outputs = (
                *walk.passed([op.value for op in self._sinks]),
                walk.state[FITS],
                walk.state[VALID],
            )
            ports = [{str(n): x for n, x in enumerate(leaves(each))} for each in (inputs, outputs)]
            text, layout = "\n".join(lines_of(finished(walk, *ports))), layout_of(outputs)
        call = partial(_CALL.bind, text=text, results=tuple(leaves(layout)))
        whole = NamedSharding(self._mesh, PartitionSpec())
        return _Variant(jax.jit(call, out_shardings=whole, keep_unused=True), layout)

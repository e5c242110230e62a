"""Writes StableHLO, as text in MLIR's generic syntax, which every release of it reads."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from io import StringIO
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from xdsl.dialects.builtin import ModuleOp
from xdsl.printer import Printer

from xdsl_pir.dialects.types import ELEMENT_TYPES
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib.network import at_least
from xdsl_pir.ops.lib.sizes import positions
from xdsl_pir.ops.lib.windows import slides
from xdsl_pir.ops.meta import TensorMeta
from xdsl_pir.ops.value import apply, constant
from xdsl_pir.passes.export.graph import WHILE, Node, Region, Tensor
from xdsl_pir.passes.export.options import ExportOptions
from xdsl_pir.passes.export.program import NAME, export
from xdsl_pir.passes.export.rules.indexing import is_before
from xdsl_pir.passes.export.rules.table import along, integer, reshaped, take
from xdsl_pir.passes.export.rules.windows import spread_margins, swapped_channels, windows_of
from xdsl_pir.passes.export.target import Ints, Sizes, Target, neutral, renamed, target

from .files import write_atomically

_ELEMENTWISE = renamed(
    "add subtract multiply divide fmod:remainder elementwise_pow:power maximum minimum atan2 abs "
    "sign exp:exponential expm1:exponential_minus_one log log1p:log_plus_one sqrt sin:sine "
    "cos:cosine tan tanh floor ceil round:round_nearest_even bitwise_and:and bitwise_or:or "
    "bitwise_xor:xor bitwise_not:not shift_left shift_right:shift_right_logical cast:convert "
    "where:select real imag complex"
)
_COMPARISONS = renamed(
    "equal:EQ not_equal:NE less_than:LT less_equal:LE greater_than:GT greater_equal:GE"
)
_FULL_PRECISION = "[#stablehlo<precision HIGHEST>, #stablehlo<precision HIGHEST>]"


def _array(numbers: Any) -> str:
    listed = ", ".join(map(str, numbers))
    return f"array<i64: {listed}>" if listed else "array<i64>"


def _pairs(before: Ints, after: Ints) -> str:
    return f"dense<{[list(pair) for pair in zip(before, after)]}> : tensor<{len(before)}x2xi64>"


def _fields(kind: str, **fields: Any) -> str:
    shown = (f"{k} = {v if isinstance(v, int) else list(v)}" for k, v in fields.items())
    return f"#stablehlo.{kind}<{', '.join(shown)}>"


def _applying(kind: str, inputs: Any, metas: Any, body: Any, arguments: Any, **attrs: Any) -> Any:
    """An op with a region, which is a function of single numbers of the `arguments`' dtypes."""
    graph = target()
    with graph.inside(Region([graph.fresh(TensorMeta((), x.dtype)) for x in arguments])) as region:
        region.results = [body(*region.arguments)]
    return graph.add(Node(kind, inputs, list(map(graph.fresh, metas)), attrs, [region]))


def _convolve(out: TensorMeta, x: Any, filter: Any, groups: int, **window: str) -> Tensor:
    axes = ", ".join(map(str, range(x.ndim - 2)))
    return target().emit(
        "convolution",
        (x, filter),
        out,
        dimension_numbers=f"#stablehlo.conv<[b, f, {axes}]x[o, i, {axes}]->[b, f, {axes}]>",
        feature_group_count=f"{groups} : i64",
        batch_group_count="1 : i64",
        precision_config=_FULL_PRECISION,
        **window,
    )


def _input_adjoint(out: TensorMeta, y: Any, filter: Any, _: Any, *attributes: Any) -> Tensor:
    strides, _, dilations, groups, _ = attributes
    edges = spread_margins(y, filter.dims[2:], out.shape[2:], *attributes)
    reach = [(length - 1) * dilation for length, dilation in zip(filter.dims[2:], dilations)]
    padding = _pairs(*([a + b for a, b in zip(reach, side)] for side in edges))
    mirrored = op.flip(swapped_channels(filter, groups), tuple(range(2, y.ndim)))
    dilated = {"lhs_dilation": _array(strides), "rhs_dilation": _array(dilations)}
    return _convolve(out, y, mirrored, groups, padding=padding, **dilated)


def _pool(combine: str, out: TensorMeta, x: Any, *attributes: Any) -> Any:
    window, strides, pads, placement, *_ = attributes
    if placement == "adaptive":
        return NotImplemented
    axes = slides(x.dims[2:], [*map(int, window)], strides, pads, (1,) * len(window), placement)
    after = [axis.padded_size - axis.size - axis.before for axis in axes]
    (result,) = _applying(
        "reduce_window",
        (x, constant(neutral(combine, x.dtype), x.dtype)),
        [out],
        partial(apply, combine),
        (x, x),
        window_dimensions=_array((1, 1, *window)),
        window_strides=_array((1, 1, *strides)),
        padding=_pairs([0, 0, *(axis.before for axis in axes)], [0, 0, *after]),
    )
    for windows in windows_of(x.dims[2:], *attributes) if combine == "add" else ():
        result = windows.averaged(result)
    return result


def _flip(out: TensorMeta, x: Any, axes: Ints) -> Tensor:
    dimensions = _array(axis % x.ndim for axis in axes if x.ndim)
    return target().emit("reverse", [x], out, dimensions=dimensions)


class StableHlo(Target):
    title = "StableHLO"
    has_complex = True
    rules: ClassVar[Mapping[str, Callable[..., Any]]] = {
        "convolution_input_adjoint": _input_adjoint,
        "max_pool": partial(_pool, "maximum"),
        "average_pool": partial(_pool, "add"),
        "flip": _flip,
    }

    def elementwise(self, name: str, out: TensorMeta, *operands: Any) -> Any:
        if name not in _ELEMENTWISE and name not in _COMPARISONS:
            return NotImplemented
        operands = tuple(op.expand(x, out.shape) for x in operands)
        if name in _ELEMENTWISE:
            return self.emit(_ELEMENTWISE[name], operands, out)
        direction = f"#stablehlo<comparison_direction {_COMPARISONS[name]}>"
        return self.emit("compare", operands, out, comparison_direction=direction)

    def reshape(self, out: TensorMeta, x: Any, sizes: Sizes) -> Tensor:
        return self.emit("reshape", [x], out)

    def expand(self, out: TensorMeta, x: Any, sizes: Sizes) -> Tensor:
        axes = _array(range(out.ndim - x.ndim, out.ndim))
        return self.emit("broadcast_in_dim", [x], out, broadcast_dimensions=axes)

    def transpose(self, out: TensorMeta, x: Any, order: Ints) -> Tensor:
        return self.emit("transpose", [x], out, permutation=_array(order))

    def concat(self, out: TensorMeta, parts: Sequence[Any], axis: int) -> Tensor:
        return self.emit("concatenate", parts, out, dimension=f"{axis} : i64")

    def slice(self, out: TensorMeta, x: Any, ranges: Mapping[int, range]) -> Tensor:
        each = [ranges.get(axis, range(size)) for axis, size in enumerate(x.dims)]
        starts, stops, steps = map(_array, zip(*((r.start, r.stop, r.step) for r in each)))
        return self.emit(
            "slice", [x], out, start_indices=starts, limit_indices=stops, strides=steps
        )

    def pad(self, out: TensorMeta, x: Any, before: Sizes, after: Sizes, fill: Any) -> Tensor:
        edges = {"edge_padding_low": _array(before), "edge_padding_high": _array(after)}
        return self.emit("pad", (x, fill), out, interior_padding=_array([0] * x.ndim), **edges)

    def take(self, out: TensorMeta, x: Any, index: Any, axis: int) -> Tensor:
        numbers = _fields(
            "gather",
            offset_dims=[*range(axis), *range(axis + index.ndim, out.ndim)],
            collapsed_slice_dims=[axis],
            start_index_map=[axis],
            index_vector_dim=index.ndim,
        )
        sizes = _array(1 if each == axis else size for each, size in enumerate(x.dims))
        return self.emit("gather", (x, index), out, dimension_numbers=numbers, slice_sizes=sizes)

    def scatter(self, x: Any, index: Any, rows: Any, combine: str | None) -> Any:
        if combine is None:  # XLA leaves open which of several writes to one place wins.
            nobody = op.full(x.dims[:1], -1, dtypes.int64)
            last = self.scatter(nobody, index, positions(rows.dims[0]), "maximum")
            return op.where(along(last >= 0, 0, x.ndim), take(rows, at_least(last, 0), 0), x)
        numbers = _fields(
            "scatter",
            update_window_dims=range(1, x.ndim),
            inserted_window_dims=[0],
            scatter_dims_to_operand_dims=[0],
            index_vector_dim=1,
        )
        inputs, body = (x, index, rows), partial(apply, combine)
        how = {"scatter_dimension_numbers": numbers}
        return _applying("scatter", inputs, [x.type], body, (x, x), **how)[0]

    def reduce(self, out: TensorMeta, combine: str, x: Any, axes: Ints) -> Any:
        kept = TensorMeta(tuple(n for axis, n in enumerate(x.dims) if axis not in axes), x.dtype)
        inputs, body = (x, constant(neutral(combine, x.dtype), x.dtype)), partial(apply, combine)
        (result,) = _applying("reduce", inputs, [kept], body, (x, x), dimensions=_array(axes))
        return reshaped(result, out.shape)

    def matmul(self, out: TensorMeta, x: Any, y: Any) -> Any:
        batch = out.shape[:-2] if y.ndim > 2 else ()
        if batch:
            x, y = (op.expand(each, (*batch, *each.dims[-2:])) for each in (x, y))
        numbers = _fields(
            "dot",
            lhs_batching_dimensions=range(len(batch)),
            rhs_batching_dimensions=range(len(batch)),
            lhs_contracting_dimensions=[x.ndim - 1],
            rhs_contracting_dimensions=[y.ndim - 2],
        )
        how = {"dot_dimension_numbers": numbers, "precision_config": _FULL_PRECISION}
        return self.emit("dot_general", (x, y), out, **how)

    def convolution(
        self, out: TensorMeta, x: Any, filter: Any, strides: Ints, pads: Ints, *rest: Any
    ) -> Any:
        dilations, groups = rest
        steps = {"window_strides": _array(strides), "rhs_dilation": _array(dilations)}
        return _convolve(out, x, filter, groups, padding=_pairs(pads[::2], pads[1::2]), **steps)

    def order(self, x: Any, axis: int, descending: bool) -> Any:
        places: Any = op.expand(along(positions(x.dims[axis]), axis, x.ndim), x.dims)

        def precedes(a: Any, b: Any, *_: Any) -> Any:
            return is_before(b, a) if descending else is_before(a, b)

        metas, how = [x.type, places.type], {"dimension": f"{axis} : i64", "is_stable": "true"}
        return _applying("sort", (x, places), metas, precedes, (x, x, places, places), **how)[1]

    def put_row(self, x: Any, index: Any, row: Any) -> Tensor:
        corner = (index, *[integer(0)] * row.ndim)
        return self.emit("dynamic_update_slice", (x, op.unsqueeze(row, (0,)), *corner), x.type)


def save_stablehlo(module: ModuleOp, path: Path, options: ExportOptions) -> None:
    exported = export(module, StableHlo, options)
    lines = text_of(exported.top, exported.constants, exported.inputs, exported.outputs)
    write_atomically(path, lambda stream: stream.writelines(f"{x}\n".encode() for x in lines))


def text_of(top: Region, constants: Sequence[Tensor], inputs: Any = (), outputs: Any = ()) -> Any:
    """The lines of a module whose `main` is `top`. Names, if given, become attributes."""

    def marks(names: Any, tensors: list[Tensor]) -> list[str]:
        return [f" {{{NAME} = {_quoted(name)}}}" for name in names] or [""] * len(tensors)

    given = zip(top.arguments, marks(inputs, top.arguments))
    arguments = ", ".join(f"%{x.id}: {_type(x)}{mark}" for x, mark in given)
    results = ", ".join(
        _type(x) + mark for x, mark in zip(top.results, marks(outputs, top.results))
    )
    yield "module {"
    yield f"  func.func @main({arguments}) -> ({results}) {{"
    for x in constants:
        value = f"{{value = dense<{_elements(np.asarray(x.data))}> : {_type(x)}}}"
        yield f'    %{x.id} = "stablehlo.constant"() {value} : () -> {_type(x)}'
    for node in top.nodes:
        yield from _lines(node, "    ")
    yield f'    "func.return"({_names(top.results)}) : ({_types(top.results)}) -> ()'
    yield "  }\n}"


def _quoted(text: str) -> str:
    Printer(stream := StringIO()).print_string_literal(text)
    return stream.getvalue()


def _type(x: Tensor) -> str:
    return f"tensor<{''.join(f'{size}x' for size in x.dims)}{_ELEMENTS[x.dtype]}>"


_ELEMENTS = {dtype: str(type_) for dtype, type_ in ELEMENT_TYPES.items()}


def _types(tensors: Sequence[Any]) -> str:
    return ", ".join(map(_type, tensors))


def _names(tensors: Sequence[Any]) -> str:
    return ", ".join(f"%{x.id}" for x in tensors)


def _elements(array: Array) -> str:
    if not array.size:
        return ""
    if array.dtype == dtypes.bool_ or (array.dtype.kind in "iu" and array.size <= 16):
        return str(array.tolist()).lower()
    if array.size == 1 and array.dtype.kind == "f" and np.isfinite(array).all():
        return f"{array.item():.16e}"
    return f'"0x{array.tobytes().hex()}"'


def _lines(node: Node, indent: str) -> Iterator[str]:
    outputs, regions = node.outputs, node.regions
    if node.kind == WHILE:
        # StableHLO tests in a region of its own, so the condition is one more loop value. It and
        # the test's arguments are named after the first result, which nothing else is.
        (body,), stem = regions, outputs[0].id
        flags = [Tensor(f"c{stem}.{n}", node.inputs[0].type) for n in range(3)]  # type: ignore
        tested = [flags[0], *(Tensor(f"t{x.id}", x.type) for x in outputs)]  # type: ignore
        looped = Region([flags[1], *body.arguments], body.nodes, body.results)
        outputs, regions = [flags[2], *outputs], [Region(tested, [], flags[:1]), looped]
    head = f'{indent}{_names(outputs)} = "stablehlo.{node.kind}"({_names(node.inputs)})'
    for number, region in enumerate(regions):
        yield f"{indent}}}, {{" if number else f"{head} ({{"
        if region.arguments:
            yield f"{indent}^bb0({', '.join(f'%{x.id}: {_type(x)}' for x in region.arguments)}):"
        for nested in region.nodes:
            yield from _lines(nested, indent + "  ")
        ends = region.results
        yield f'{indent}  "stablehlo.return"({_names(ends)}) : ({_types(ends)}) -> ()'
    attributes = ", ".join(f"{name} = {text}" for name, text in node.attributes.items())
    tail = (
        f" {{{attributes}}}" * bool(attributes)
        + f" : ({_types(node.inputs)}) -> ({_types(outputs)})"
    )
    yield (f"{indent}}})" if regions else head) + tail

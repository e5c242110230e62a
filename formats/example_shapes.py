"""The shapes of the examples that a program was saved from, where it has left a size open.

An export that needs fixed shapes takes these, unless it is told others.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from xdsl.dialects.builtin import DenseArrayBase, DictionaryAttr, ModuleOp, i64

from xdsl_pir.dialects.types import tensor_meta
from xdsl_pir.ops.errors import PirError
from xdsl_pir.ops.meta import compatible

from .ports import sources_of

_MARK = "pir.example_shapes"


def mark_examples(module: ModuleOp, shapes: Mapping[str, Sequence[int]]) -> None:
    if shapes:
        arrays = {name: DenseArrayBase.from_list(i64, shape) for name, shape in shapes.items()}
        module.attributes[_MARK] = DictionaryAttr(arrays)


def examples_of(module: ModuleOp) -> dict[str, list[int]]:
    """For the inputs that the program still has, and that no pass has given other sizes."""
    mark = module.attributes.get(_MARK, DictionaryAttr({}))
    arrays = mark.data.items() if isinstance(mark, DictionaryAttr) else [("", mark)]
    shapes = {}
    for name, array in arrays:
        if not (isinstance(array, DenseArrayBase) and array.elt_type == i64):
            raise PirError(f"{_MARK} must give each input an array of i64, unlike {mark}")
        shapes[name] = [int(size) for size in array.iter_values()]
    inputs = [op for op in sources_of(module) if op.key.data in shapes] if shapes else []
    metas = {op.key.data: tensor_meta(op.value.type) for op in inputs}
    return {
        name: shapes[name]
        for name, meta in metas.items()
        if compatible(meta, replace(meta, dims=tuple(shapes[name])))
    }

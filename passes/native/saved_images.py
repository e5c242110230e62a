"""Has a convolutional network's forward save its images channels last, as it computes them.

```mlir
pd_op.fetch "saved.0" = %y      =>   %0 = pd_op.transpose(%y, perm = [0, 2, 3, 1])
                                     pd_op.fetch "saved.0" = %0
```
The backward transposes them back. `channels-last` then cancels the transposes of both parts, where
it would otherwise have added two copies of each image.
"""

from math import prod

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, SSAValue

from xdsl_pir.dialects import pd_op
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.marks import SAVED, Role
from xdsl_pir.dialects.pd_op.table_op import OpCall
from xdsl_pir.dialects.types import is_tensor, set_type, tensor_meta
from xdsl_pir.ops.meta import DYNAMIC, Shape

from .geometry import repays_layout
from .tensors import FLOATS, dtype_of, has_entry_trait, name_of, tensors_of

_USUAL_SIZE = 32
"""Stands in for an open one."""
_LAYERS = "conv2d", "depthwise_conv2d", "conv2d_transpose"
_KEEP_LAYOUT = *_LAYERS, "batch_norm", "pool2d", "concat", "nearest_interp", "bilinear_interp"


def save_channels_last(forward: ModuleOp, backward: ModuleOp) -> None:
    images: set[SSAValue] = set()
    for op in forward.ops:
        keeps = name_of(op) in _KEEP_LAYOUT or has_entry_trait(op, "elementwise")
        if _is_large_layer(op) or (keeps and not images.isdisjoint(tensors_of(op))):
            images.update(each for each in op.results[:1] if len(_dims(each)) == 4)
    inputs = {op.key.data: op for op in backward.ops if isinstance(op, pd_op.DataOp)}
    fetches = [op for op in forward.ops if isinstance(op, pd_op.FetchOp)]
    images -= {op.value for op in fetches if SAVED not in op.attributes}
    for fetch in (op for op in fetches if op.value in images):
        fetch.operands = (
            Emitter.ahead_of(fetch).call("transpose", (fetch.value, (0, 2, 3, 1))).results
        )
        given = inputs[fetch.key.data]
        uses = list(given.value.uses)
        set_type(given.value, fetch.value.type)
        after = Emitter(backward.body.block, given.next_op, Role.BACKWARD)
        (image,) = after.call("transpose", (given.value, (0, 3, 1, 2))).results
        for use in uses:
            use.operation.operands[use.index] = image


def _dims(value: SSAValue) -> Shape:
    dims = (is_tensor(value.type) and tensor_meta(value.type).dims) or ()
    return tuple(_USUAL_SIZE if size == DYNAMIC else size for size in dims)


def _is_large_layer(op: Operation) -> bool:
    if (
        not isinstance(op, OpCall)
        or name_of(op) != "conv2d"
        or op.argument("data_format") != "NCHW"
    ):
        return False
    filter, result = _dims(op.operands[1]), op.results[0]
    is_dense = op.argument("groups") == 1 and prod(filter[2:]) > 1 and dtype_of(result) in FLOATS
    return is_dense and repays_layout(_dims(result), filter)

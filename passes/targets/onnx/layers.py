"""Recurrent layers and non-maximum suppression, on ONNX's own ops for them."""

from typing import Any

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.families.detection import Suppression
from xdsl_pir.ops.families.recurrent import Recurrence, State
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib.network import equals, select
from xdsl_pir.ops.lib.primitives import integer, meta_of, reshaped, take
from xdsl_pir.ops.lib.sizes import converted, positions
from xdsl_pir.ops.lowering import UnsupportedError
from xdsl_pir.ops.meta import DYNAMIC, TensorMeta
from xdsl_pir.ops.value import Value

from .primitives import node, nodes
from .whole_ops import Metas, Results, rule

_CELLS: dict[str, tuple[str, tuple[int, ...], dict[str, Any]]] = {
    "LSTM": ("LSTM", (0, 3, 1, 2), {}),
    "GRU": ("GRU", (1, 0, 2), {"linear_before_reset": 1}),
    "RNN_TANH": ("RNN", (0,), {}),
    "RNN_RELU": ("RNN", (0,), {"activations": ["Relu"]}),
}
"""For each mode: ONNX's op, which of Paddle's gates it takes in which order, and its attributes."""


@rule("rnn", float32=True)
def _rnn(
    out: Metas,
    x: Value,
    states: State,
    weights: list[Value],
    lengths: Value | None,
    rnn: Recurrence,
) -> Results:
    if rnn.draws or 0 in x.dims:
        return None
    kind, gates, how = _CELLS[rnn.mode]
    ways, hidden_size, num_layers = rnn.directions, rnn.hidden_size, rnn.num_layers
    how = {name: given * ways if name == "activations" else given for name, given in how.items()}
    how |= {"hidden_size": hidden_size, "direction": "bidirectional" if ways > 1 else "forward"}
    lengths = None if lengths is None else converted(lengths, dtypes.int32)

    def stacked(first: int) -> Value:
        each = (op.split_with_num(w, len(gates), 0) for w in weights[first::2][:ways])
        return op.stack([op.concat([parts[gate] for gate in gates], 0) for parts in each], 0)

    finals = []
    for first in range(0, num_layers * ways, ways):
        at, biases = 2 * first, 2 * (first + num_layers * ways)
        bias = op.concat([stacked(biases), stacked(biases + 1)], 1) if weights[biases:] else None
        initial = [op.slice(s, (0,), (first,), (first + ways,)) for s in states]
        steps = TensorMeta((x.dims[0], ways, x.dims[1], hidden_size), x.dtype)
        inputs = [x, stacked(at), stacked(at + 1), bias, lengths, *initial]
        y, *final = nodes(kind, inputs, [steps, *map(meta_of, initial)], **how)
        x = reshaped(op.transpose(y, (0, 2, 1, 3)), (*x.extents()[:2], ways * hidden_size))
        if lengths is not None:  # ONNX gives a sample of no steps a state of zeros.
            has_steps = op.unsqueeze(lengths > 0, (1,))
            final = [op.where(has_steps, new, old) for new, old in zip(final, initial)]
        finals.append(final)
    last = [op.concat(list(parts), 0) for parts in zip(*finals)]
    return x, op.full((0,), 0, dtypes.uint8), last, op.full((0,), 0, dtypes.int64)


def _among_best(scores: Value, most: int) -> Value:
    """Whether each is one of the `most` highest along the last axis. The first of equals wins."""
    count = op.reshape(op.minimum(integer(scores.extent(-1)), integer(most)), (1,))
    dims = (*scores.dims[:-1], DYNAMIC)
    metas = [TensorMeta(dims, scores.dtype), TensorMeta(dims, dtypes.int64)]
    _, best = nodes("TopK", (scores, count), metas, axis=-1)
    none, marks = op.full_like(scores, False, dtypes.bool_), op.full_like(best, True, dtypes.bool_)
    return node("ScatterElements", none.meta, none, best, marks, axis=-1)


@rule("nms")
def _nms(out: TensorMeta, boxes: Value, overlap: float) -> Value:
    if not 0 <= overlap <= 1:
        raise UnsupportedError(f"the threshold must be from 0 to 1, not {overlap}")
    count = boxes.extent(0)
    low, high = op.split_with_num(op.unsqueeze(converted(boxes, dtypes.float32), (0,)), 2, 2)
    high = op.where(op.any(high < low, (2,), True), low, high)
    ranks = op.unsqueeze(-op.cast(positions(count), dtypes.float32), (0, 1))
    limits = op.full((1,), count, dtypes.int64), op.full((1,), overlap, dtypes.float32)
    found = TensorMeta((DYNAMIC, 3), dtypes.int64)
    found = node("NonMaxSuppression", found, op.concat([low, high], 2), ranks, *limits)
    return take(found, integer(2), 1)


@rule("multiclass_nms3")
def _multiclass_nms(out: Metas, boxes: Value, scores: Value, how: Suppression) -> Results:
    per_class, per_image, overlap = how.nms_top_k, how.keep_top_k, how.nms_threshold
    if scores.ndim != 3:
        raise UnsupportedError("the scores must be by image, class and box")
    if how.nms_eta < 1 and overlap > 0.5:
        raise UnsupportedError(f"nms_eta must be 1, not {how.nms_eta}")
    if not 0 <= overlap <= 1:
        raise UnsupportedError(f"nms_threshold must be from 0 to 1, not {overlap}")
    images, classes, count = scores.extents()
    never = -float("inf")
    is_wanted = op.unsqueeze(~equals(positions(classes), how.background_label), (1,))
    is_candidate = (scores > how.score_threshold) & is_wanted
    ranked = select(is_candidate, converted(scores, dtypes.float32), never)
    if per_class >= 0:
        ranked = select(_among_best(ranked, per_class), ranked, never)
    low, high = op.split_with_num(converted(boxes, dtypes.float32), 2, 2)
    # ONNX would turn an inverted box around, where Paddle gives it no area.
    high = op.where(op.any(high < low, (2,), True), low, high if how.normalized else high + 1)
    most = op.full((1,), count if per_image < 0 else per_image, dtypes.int64)
    limits = (op.full((1,), n, dtypes.float32) for n in (overlap, never))
    found = TensorMeta((DYNAMIC, 3), dtypes.int64)
    found = node("NonMaxSuppression", found, op.concat([low, high], 2), ranked, most, *limits)
    if per_image >= 0:
        is_own = op.equal(op.unsqueeze(positions(images), (1,)), take(found, integer(0), 1))
        is_best = _among_best(select(is_own, op.gather_nd(ranked, found), never), per_image)
        found = op.index_select(found, op.nonzero(op.any(is_own & is_best, (0,))))
    image, label, box = (take(found, integer(column), 1) for column in range(3))
    place = image * count + box
    columns = (converted(x, boxes.dtype) for x in (label, op.gather_nd(scores, found)))
    rows = op.concat([op.stack(list(columns), 1), take(op.reshape(boxes, (-1, 4)), place, 0)], 1)
    counts = op.sum(op.equal(op.unsqueeze(positions(images), (1,)), image), (1,), dtypes.int32)
    return rows, op.unsqueeze(op.cast(place, dtypes.int32), (1,)), counts

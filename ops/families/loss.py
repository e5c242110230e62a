"""Loss functions. A term of weight zero counts as zero, even if its logarithm is infinite."""

from .. import dtypes
from ..batches import batch_by_leading_axis
from ..errors import OpError
from ..generated import api as op
from ..lib.checks import require_choice, require_shape
from ..lib.network import along, at_least, equals, in_float32, select
from ..lib.numbers import widened
from ..lib.sizes import as_tensor, axis_of, converted, positions
from ..registry import composite, gradient
from ..value import Value, accumulate
from .softmax import softmax_grad as pull_back_softmax


def _weighted(weight: Value, term: Value) -> Value:
    return weight * select(equals(weight, 0), 0, term)


def _classes(label: Value, scores: Value, axis: int, ignore_index: int) -> tuple[Value, Value]:
    """The labels, with 0 for those that are ignored, and where those are."""
    label = converted(label, dtypes.int64) if label.dtype in dtypes.INTEGERS else label
    ignored = equals(label, ignore_index)
    return op.checked_index(select(ignored, 0, label), scores.extent(axis), "label"), ignored


@composite("cross_entropy_with_softmax")
@in_float32
def cross_entropy(
    input: Value, label: Value, *, soft_label: bool, use_softmax: bool, ignore_index: int, axis: int
) -> tuple[Value, Value]:
    """Always stable. Without `use_softmax`, the input holds probabilities."""
    if not input.ndim:
        raise OpError("'input' must have an axis of classes")
    axis = axis_of(axis, input.ndim)
    logs = op.log_softmax(input, axis) if use_softmax else op.log(input)
    probabilities = op.exp(logs) if use_softmax else op.assign(input)
    if soft_label:
        require_shape("label", label, input.dims)
        terms = _weighted(converted(label, logs.dtype), logs)
        return probabilities, -op.sum(terms, (axis,), None, True)
    require_shape("label", label, (*input.dims[:axis], 1, *input.dims[axis + 1 :]))
    classes, ignored = _classes(label, input, axis, ignore_index)
    return probabilities, select(ignored, 0, -op.take_along_axis(logs, classes, axis))


@gradient("cross_entropy_with_softmax", "input")
def cross_entropy_grad(
    label: Value,
    softmax: Value,
    loss_grad: Value,
    softmax_grad: Value | None,
    soft_label: bool,
    use_softmax: bool,
    ignore_index: int,
    axis: int,
) -> Value:
    axis = axis_of(axis, softmax.ndim)
    probabilities, loss_grad = widened(softmax), widened(loss_grad)
    if soft_label:
        target = converted(label, probabilities.dtype)
        expected = probabilities * op.sum(target, (axis,), None, True)
    else:
        label = converted(label, dtypes.int64)
        classes = along(positions(softmax.extent(axis)), axis, softmax.ndim)
        target = converted(op.equal(label, classes), probabilities.dtype)
        expected, loss_grad = probabilities, select(equals(label, ignore_index), 0, loss_grad)
    if use_softmax:
        found = (expected - target) * loss_grad
    else:
        weight = target * loss_grad
        found = -weight / select(equals(weight, 0) & equals(probabilities, 0), 1, probabilities)
    if softmax_grad is not None:
        extra = widened(softmax_grad)
        found = found + (pull_back_softmax(probabilities, extra, axis) if use_softmax else extra)
    return converted(found, softmax.dtype)


@composite("nll_loss")
@in_float32
def nll_loss(
    input: Value, label: Value, weight: Value | None, ignore_index: int, reduction: str
) -> tuple[Value, Value]:
    require_choice("reduction", reduction, ("none", "mean", "sum"))
    if input.ndim < 2:
        raise OpError("'input' must have an axis of samples and an axis of classes")
    require_shape("label", label, (input.dims[0], *input.dims[2:]))
    classes, ignored = _classes(label, input, 1, ignore_index)
    picked = op.squeeze(op.take_along_axis(input, op.unsqueeze(classes, (1,)), 1), (1,))
    weights = converted(op.logical_not(ignored), input.dtype)
    if weight is not None:
        require_shape("weight", weight, (input.dims[1],))
        weights = weights * op.gather_nd(weight, op.unsqueeze(classes, (-1,)))
    losses, total_weight = _weighted(weights, -picked), op.sum(weights)
    if reduction == "mean":
        return op.sum(losses) / select(equals(total_weight, 0), 1, total_weight), total_weight
    return op.sum(losses) if reduction == "sum" else losses, total_weight


@composite("bce_loss")
@in_float32
def bce_loss(input: Value, label: Value) -> Value:
    require_shape("label", label, input.dims)
    return (label - 1) * at_least(op.log1p(-input), -100) - label * at_least(op.log(input), -100)


@gradient("bce_loss", "input")
@in_float32
def bce_loss_grad(input: Value, label: Value, out_grad: Value) -> Value:
    return out_grad * (input - label) / at_least(input * (1 - input), 1e-12)


@composite("log_loss")
@in_float32
def log_loss(input: Value, label: Value, epsilon: float) -> Value:
    require_shape("label", label, input.dims)
    return (label - 1) * op.log(1 - input + epsilon) - label * op.log(input + epsilon)


@composite("sigmoid_cross_entropy_with_logits")
@in_float32
def sigmoid_cross_entropy(
    x: Value, label: Value, pos_weight: Value | None, normalize: bool, ignore_index: int
) -> Value:
    """As in Paddle, `pos_weight` is 1 + (w - 1) label, for a weight w of positive examples."""
    require_shape("label", label, x.dims)
    positive = label if pos_weight is None else pos_weight + (label - 1)
    require_shape("pos_weight", positive, x.dims)
    losses = _weighted(label - 1, op.logsigmoid(-x)) - _weighted(positive, op.logsigmoid(x))
    ignored = equals(label, ignore_index)
    losses = select(ignored, 0, losses)
    if not normalize:
        return losses
    return losses / at_least(op.sum(converted(op.logical_not(ignored), x.dtype)), 1)


@composite("huber_loss")
@in_float32
def huber_loss(input: Value, label: Value, delta: float) -> tuple[Value, Value]:
    require_shape("label", label, input.dims)
    residual = label - input
    slope = op.clip(residual, -delta, delta)
    return slope * (residual - slope * 0.5), residual


@gradient("huber_loss", "input", "label")
def huber_loss_grad(
    residual: Value, out_grad: Value, residual_grad: Value | None, delta: float
) -> tuple[Value, Value]:
    label_grad = accumulate(out_grad * op.clip(residual, -delta, delta), residual_grad)
    return -label_grad, label_grad


@composite("kldiv_loss")
@in_float32
def kldiv_loss(x: Value, label: Value, reduction: str, log_target: bool) -> Value:
    require_choice("reduction", reduction, ("none", "mean", "batchmean", "sum"))
    require_shape("label", label, x.dims)
    if log_target:
        losses = _weighted(op.exp(label), label - x)
    else:
        losses = _weighted(at_least(label, 0), op.log(label) - x)
    if reduction == "batchmean" and x.ndim:
        return op.sum(losses) / at_least(as_tensor(x.extent(0), x.dtype), 1)
    return losses if reduction == "none" else (op.mean if reduction == "mean" else op.sum)(losses)


@composite("label_smooth")
@in_float32
def label_smooth(label: Value, prior_dist: Value | None, epsilon: float) -> Value:
    if not label.ndim:
        raise OpError("'label' must have an axis of classes")
    if prior_dist is None:
        return label * (1 - epsilon) + epsilon / as_tensor(label.extent(-1), label.dtype)
    prior = op.flatten(prior_dist, 0, -1)
    require_shape("prior_dist", prior, label.dims[-1:])
    return label * (1 - epsilon) + prior * epsilon


@gradient("label_smooth", "label")
def label_smooth_grad(out_grad: Value, epsilon: float) -> Value:
    return out_grad * (1 - epsilon)


batch_by_leading_axis("bce_loss")

"""The forms that Paddle's kernels take.

Paddle's Python functions tidy their arguments first, so its kernels take less than ours. Given
more, some fail and some compute garbage. A rule here takes a `Call`, and gives the op's results by
other calls, or None if the op may stay. `scripts/check_with_paddle.py --ops` looks for more.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.generated import api
from xdsl_pir.ops.lib.network import from_channels_first, has_channels_last, to_channels_first
from xdsl_pir.ops.lib.sizes import converted, is_static
from xdsl_pir.ops.meta import ArrayMeta
from xdsl_pir.ops.registry import Rule, lookup
from xdsl_pir.ops.value import Value, apply

_END = 2**31 - 1
POOLINGS = ("pool2d", "pool3d", "max_pool2d_with_index", "max_pool3d_with_index")


@dataclass(frozen=True)
class Call:
    name: str
    args: dict[str, Any]
    out: Any

    def __getitem__(self, key: str) -> Any:
        return self.args[key]

    @property
    def first(self) -> Any:
        return next(iter(self.args.values()))

    def again(self, first: Any = None, /, **changed: Any) -> Any:
        """The same op, with another first arg, or other named ones."""
        head, *rest = (self.args | changed).values()
        return apply(self.name, head if first is None else first, *rest)


FORMS: dict[str, list[Callable[[Call], Any]]] = {}


def _form(*names: str) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        for name in names:
            FORMS.setdefault(name, []).append(rule)
        return rule

    return register


def _rank(x: Value) -> int | None:
    meta = x.meta.element if isinstance(x.meta, ArrayMeta) else x.meta
    return None if meta.dims is None else meta.ndim


@_form("split", "split_with_num", "take_along_axis", "put_along_axis", "array_to_tensor")
def _axis_from_the_front(call: Call) -> Any:
    axis, rank = call["axis"], _rank(call.first)
    if isinstance(axis, Value) or axis >= 0 or rank is None:
        return None
    return call.again(axis=axis + rank + call.args.get("use_stack", False))


@_form("argmax", "argmin", "cumsum", "cumprod", "logcumsumexp", "flatten", "topk")
def _number_as_vector(call: Call) -> Any:
    """On a 0-D tensor these take other shortcuts than on a vector."""
    if _rank(call.first) != 0:
        return None
    axes = {key: 0 for key in ("axis", "dim", "start_axis", "stop_axis") if key in call.args}
    given = call.again(api.reshape(call.first, (1,)), **axes)
    if isinstance(given, tuple):
        return tuple(api.reshape(x, meta.shape) for x, meta in zip(given, call.out))
    return api.reshape(given, call.out.shape)


@_form("full")
def _full(call: Call) -> Any:
    """It takes only constants."""
    value, shape, dtype = call["value"], call["shape"], call["dtype"]
    if is_static(value, shape):
        return None
    value = value if isinstance(value, Value) else api.full((), value, dtype)
    return api.full_with_tensor(value, shape, dtype)


@_form("hollow")
def _hollow(call: Call) -> Any:
    """It has no tensor without data."""
    return api.full_like(call.first, 0)


@_form("rnn")
def _rnn(call: Call) -> Any:
    """It insists on a scratch input."""
    if call["dropout_state_in"] is not None:
        return None
    return call.again(dropout_state_in=api.full((), 0, dtypes.uint8))


@_form("unstack")
def _unstack(call: Call) -> Any:
    size = None if call["num"] else call.first.extent(call["axis"])
    return call.again(num=size) if isinstance(size, int) and size else None


@_form("expand_as")
def _expand_as(call: Call) -> Any:
    """It reads only `target_shape`."""
    return None if call["y"] is None else api.expand(call.first, call["y"].extents())


@_form("atan2", "where")
def _broadcast_first(call: Call) -> Any:
    if len({value.meta.dims for value in call.args.values()}) == 1:
        return None
    first, *others = (api.full_like(value, 0, dtypes.int32) for value in call.args.values())
    shape = sum(others, first).extents()
    return call.again(**{key: api.expand(value, shape) for key, value in call.args.items()})


@_form("increment")
def _increment(call: Call) -> Any:
    dims = call.first.meta.dims
    return api.scale(call.first, 1, call["value"]) if dims and max(dims) > 1 else None


@_form("index_select")
def _index_as_vector(call: Call) -> Any:
    return call.again(index=api.reshape(call["index"], (1,))) if _rank(call["index"]) == 0 else None


@_form("slice")
def _range_from_last_to_first(call: Call) -> Any:
    """From -1 to 0 is the last element if its axis is dropped, and else nothing."""
    starts, ends = call["starts"], call["ends"]
    if not is_static(starts, ends) or (-1, 0) not in zip(starts, ends):
        return None
    bounds = [
        pair if pair != (-1, 0) else (-1, _END) if axis in call["decrease_axis"] else (0, 0)
        for axis, pair in zip(call["axes"], zip(starts, ends))
    ]
    return call.again(**dict(zip(("starts", "ends"), zip(*bounds))))


@_form("pad")
def _crop_first(call: Call) -> Any:
    paddings = call["paddings"]
    if not is_static(paddings) or min(paddings, default=0) >= 0:
        return None
    starts = [max(-amount, 0) for amount in paddings[::2]]
    ends = [amount if amount < 0 else _END for amount in paddings[1::2]]
    padded = call.again(paddings=tuple(max(amount, 0) for amount in paddings))
    return api.slice(padded, tuple(range(len(starts))), starts, ends, (1,) * len(starts), ())


@_form("unique")
def _sorted(call: Call) -> Any:
    """Ours always sorts."""
    return None if call["is_sorted"] else call.again(is_sorted=True)


@_form("layer_norm")
def _layer_norm(call: Call) -> Any:
    """There must be an axis ahead of those that it normalises."""
    if (axis := call["begin_norm_axis"]) > 0 or (rank := _rank(call.first)) is None:
        return None
    if axis % rank:
        return call.again(begin_norm_axis=axis % rank)
    out, *statistics = call.again(api.unsqueeze(call.first, (0,)), begin_norm_axis=1)
    return api.squeeze(out, (0,)), *(api.reshape(each, ()) for each in statistics)


@_form("nll_loss")
def _nll_loss(call: Call) -> Any:
    """It takes a matrix or an image."""
    if _rank(call.first) in (None, 2, 4):
        return None
    image, label = api.reshape(call.first, (0, 0, 1, -1)), api.reshape(call["label"], (0, 1, -1))
    loss, weight = call.again(image, label=label)
    is_reduced = call["reduction"] != "none"
    return loss if is_reduced else api.reshape(loss, call["label"].extents()), weight


@_form("cross_entropy_with_softmax")
def _stable(call: Call) -> Any:
    """Only that mode takes any axis."""
    may_stay = call["numeric_stable_mode"] or call["axis"] == -1
    return None if may_stay else call.again(numeric_stable_mode=True)


@_form("sgd", "momentum", "adadelta", "lamb")
def _single_precision(call: Call) -> Any:
    lacks_master = call["multi_precision"] and call["master_param"] is None
    return call.again(multi_precision=False) if lacks_master else None


@_form(*POOLINGS)
def _global_alone(call: Call) -> Any:
    """If it is adaptive too, it pools nothing."""
    return call.again(adaptive=False) if call["global_pooling"] and call["adaptive"] else None


@_form("pool2d", "pool3d")
def _pool(call: Call) -> Any:
    x, layout, is_max = call.first, call["data_format"], call["pooling_type"] == "max"
    if (rank := _rank(x)) not in (None, 4 if call.name == "pool2d" else 5):
        axes = range(1, rank - 1) if has_channels_last(layout) else range(2, rank)
        reduce = api.max if is_max else api.mean
        return reduce(x, tuple(axes), True) if call["global_pooling"] else None
    if not (call["adaptive"] and is_max):
        return None
    # Its adaptive maximum is right only in the op that also gives the positions.
    other = lookup(f"max_{call.name}_with_index").spec
    args = call.args | {"x": to_channels_first(x, layout), "paddings": (0,) * int(call.name[4])}
    return from_channels_first(apply(other.name, *map(args.get, other.position))[0], layout)


@_form("max_pool2d_with_index", "max_pool3d_with_index")
def _one_padding_an_axis(call: Call) -> Any:
    paddings = call["paddings"]
    is_paired = len(paddings) == 2 * len(call["strides"]) and paddings[::2] == paddings[1::2]
    return call.again(paddings=paddings[::2]) if is_paired else None


@_form("fft_c2c", "fft_r2c", "fft_c2r")
def _axes_from_the_front(call: Call) -> Any:
    if min(call["axes"], default=0) >= 0 or not (rank := _rank(call.first)):
        return None
    return call.again(axes=tuple(axis % rank for axis in call["axes"]))


@_form("quantize_linear")
def _with_zero_point(call: Call) -> Any:
    if call["zero_point"] is not None:
        return None
    return call.again(zero_point=api.full_like(call["scale"], 0))


@_form("quantize_linear")
def _one_scale_for_all(call: Call) -> Any:
    """Along an axis, it would read past a single scale."""
    is_single = call["quant_axis"] != -1 and call["scale"].meta.dims in ((), (1,))
    return call.again(quant_axis=-1) if is_single else None


@_form("fake_channel_wise_quantize_abs_max", "fake_channel_wise_quantize_dequantize_abs_max")
def _channels_from_the_front(call: Call) -> Any:
    axis, rank = call["quant_axis"], _rank(call.first)
    return call.again(quant_axis=axis + rank) if axis < 0 and rank else None


@_form("warpctc")
def _with_lengths(call: Call) -> Any:
    (steps, batch, _), width = call.first.extents(), call["label"].extent(1)
    whole = {"logits_length": steps, "labels_length": width}
    missing = {
        key: api.full((batch,), n, dtypes.int64) for key, n in whole.items() if call[key] is None
    }
    return call.again(**missing) if missing else None


def _boxes_of_one_image(boxes: str, counts: str, call: Call) -> Any:
    if call[counts] is not None:
        return None
    return call.again(**{counts: api.full((1,), call[boxes].extent(0), dtypes.int32)})


_form("roi_align", "roi_pool")(partial(_boxes_of_one_image, "boxes", "boxes_num"))
_form("distribute_fpn_proposals")(partial(_boxes_of_one_image, "fpn_rois", "rois_num"))


def _in_one_dtype(key: str, dtype: dtypes.DType, call: Call) -> Any:
    if call[key] is None or call[key].dtype == dtype:
        return None
    return call.again(**{key: api.cast(call[key], dtype)})


_form("yolo_box")(partial(_in_one_dtype, "img_size", dtypes.int32))
_form("warpctc")(partial(_in_one_dtype, "label", dtypes.int32))
_form("warpctc")(partial(_in_one_dtype, "logits_length", dtypes.int64))
_form("warpctc")(partial(_in_one_dtype, "labels_length", dtypes.int64))
_form("viterbi_decode")(partial(_in_one_dtype, "lengths", dtypes.int64))
_form("nll_loss")(partial(_in_one_dtype, "label", dtypes.int64))


@_form("bincount")
def _weights_as_their_sums(call: Call) -> Any:
    return _in_one_dtype("weights", call.out.dtype, call)


@_form("reduce_as")
def _sum_of_integers(call: Call) -> Any:
    """It always gives int64."""
    if call.first.dtype not in (dtypes.bool_, dtypes.int32):
        return None
    x, target = (converted(each, dtypes.int64) for each in call.args.values())
    return converted(call.again(x, target=target), call.out.dtype)


@_form("clip")
def _bounds_in_range(call: Call) -> Any:
    if call.out.dtype not in dtypes.INTEGERS or not is_static(call["min"], call["max"]):
        return None
    limits = np.iinfo(call.out.dtype)
    bounds = {key: min(max(call[key], limits.min), limits.max) for key in ("min", "max")}
    return None if bounds.items() <= call.args.items() else call.again(**bounds)


@_form("full_like", "pad", "pad3d")
def _truth_value(call: Call) -> Any:
    key = "value" if call.name == "full_like" else "pad_value"
    if call.out.dtype != dtypes.bool_ or not is_static(call[key]) or call[key] in (0, 1):
        return None
    return call.again(**{key: 1.0})


@_form("cumsum", "logcumsumexp")
def _scan(call: Call) -> Any:
    """It checks an axis that it does not use, and copies a single element even if exclusive."""
    if call["flatten"] and call["axis"] not in (0, -1):
        return call.again(axis=-1)
    is_zero = call.name == "cumsum" and call["exclusive"] and set(call.out.dims or [2]) == {1}
    return api.full(call.out.shape, 0, call.out.dtype) if is_zero else None

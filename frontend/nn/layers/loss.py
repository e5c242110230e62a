"""Loss layers."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from xdsl_pir.ops.errors import OpError

from ...core.tensor import Tensor
from ...tensor._arguments import Name
from .. import functional as F
from ..functional.many_classes import _adaptive_log_probs
from ..parameter import AttrLike
from ._function import FunctionLayer
from ._stock import Weighted


class BCELoss(FunctionLayer, function=F.binary_cross_entropy, inputs=2): ...


class BCEWithLogitsLoss(FunctionLayer, function=F.binary_cross_entropy_with_logits, inputs=2): ...


class CosineEmbeddingLoss(FunctionLayer, function=F.cosine_embedding_loss, inputs=3): ...


class CrossEntropyLoss(FunctionLayer, function=F.cross_entropy, inputs=2): ...


class KLDivLoss(FunctionLayer, function=F.kl_div, inputs=2): ...


class L1Loss(FunctionLayer, function=F.l1_loss, inputs=2): ...


class MSELoss(FunctionLayer, function=F.mse_loss, inputs=2): ...


class MarginRankingLoss(FunctionLayer, function=F.margin_ranking_loss, inputs=3): ...


class NLLLoss(FunctionLayer, function=F.nll_loss, inputs=2, private=True): ...


class SmoothL1Loss(FunctionLayer, function=F.smooth_l1_loss, inputs=2): ...


class CTCLoss(FunctionLayer, function=F.ctc_loss, inputs=4, order="blank reduction zero_infinity"):
    def forward(  # pyright: ignore[reportIncompatibleMethodOverride]
        self,
        log_probs: Tensor,
        labels: Tensor,
        input_lengths: Tensor,
        label_lengths: Tensor,
        norm_by_times: bool = False,
    ) -> Tensor:
        inputs = log_probs, labels, input_lengths, label_lengths
        return super().forward(*inputs, norm_by_times=norm_by_times)


class TripletMarginLoss(FunctionLayer, function=F.triplet_margin_loss, inputs=3): ...


class GaussianNLLLoss(FunctionLayer, function=F.gaussian_nll_loss, inputs=3): ...


class HingeEmbeddingLoss(FunctionLayer, function=F.hinge_embedding_loss, inputs=2): ...


class MultiLabelMarginLoss(FunctionLayer, function=F.multi_label_margin_loss, inputs=2): ...


class MultiLabelSoftMarginLoss(
    FunctionLayer, function=F.multi_label_soft_margin_loss, inputs=2
): ...


class MultiMarginLoss(FunctionLayer, function=F.multi_margin_loss, inputs=2): ...


class PoissonNLLLoss(FunctionLayer, function=F.poisson_nll_loss, inputs=2, private=True): ...


class RNNTLoss(FunctionLayer, function=F.rnnt_loss, inputs=4): ...


class SoftMarginLoss(FunctionLayer, function=F.soft_margin_loss, inputs=2): ...


class TripletMarginWithDistanceLoss(
    FunctionLayer, function=F.triplet_margin_with_distance_loss, inputs=3
): ...


class HSigmoidLoss(Weighted):
    """`functional.hsigmoid_loss` with learned nodes. If `is_custom`, `num_classes` counts these."""

    def __init__(
        self,
        feature_size: int,
        num_classes: int,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        is_custom: bool = False,
        is_sparse: bool = False,
        name: Name = None,
    ) -> None:
        super().__init__(weight_attr, bias_attr)
        self._feature_size, self._num_classes, self._name = feature_size, num_classes, name
        self._is_custom, self._is_sparse = is_custom, is_sparse
        nodes = num_classes if is_custom else num_classes - 1
        self.weight = self.create_parameter([nodes, feature_size], weight_attr)
        self.bias = self.create_parameter([nodes, 1], bias_attr, is_bias=True)

    def forward(
        self,
        input: Tensor,
        label: Tensor,
        path_table: Tensor | None = None,
        path_code: Tensor | None = None,
    ) -> Tensor:
        tree = self._num_classes, self.weight, self.bias, path_table, path_code
        return F.hsigmoid_loss(input, label, *tree, self._is_sparse)


class AdaptiveLogSoftmaxWithLoss(Weighted):
    """A softmax in two levels, whose clusters of rarer classes go through narrower projections.

    `cutoffs` are the first classes of the clusters. Each is `div_value` times narrower.
    """

    def __init__(
        self,
        in_features: int,
        n_classes: int,
        cutoffs: Sequence[int],
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        div_value: float = 4.0,
        head_bias: bool = False,
        name: Name = None,
    ) -> None:
        super().__init__(weight_attr, bias_attr)
        self.in_features, self.n_classes, self.div_value = in_features, n_classes, div_value
        self.cutoffs, self.is_head_bias = [*cutoffs, n_classes], head_bias
        if any(low >= high for low, high in pairwise([0, *self.cutoffs])):
            raise OpError(f"cutoffs must rise from above 0 to below {n_classes}, unlike {cutoffs}")
        self.shortlist_size, self.n_clusters = self.cutoffs[0], len(cutoffs)
        self.head_size = self.shortlist_size + self.n_clusters
        self.head_weight = self.create_parameter([in_features, self.head_size], weight_attr)
        bias_attr = bias_attr if head_bias else False
        self.head_bias = self.create_parameter([self.head_size], bias_attr, is_bias=True)
        self.tail_weights: list[list[Tensor]] = []
        for number, (low, high) in enumerate(pairwise(self.cutoffs), 1):
            width = int(in_features // div_value**number)
            shapes = [in_features, width], [width, high - low]
            pair = [self.create_parameter(each, weight_attr) for each in shapes]
            self.tail_weights.append(pair)
            self.add_parameter(f"tail_{number}_narrowing", pair[0])
            self.add_parameter(f"tail_{number}_widening", pair[1])

    def forward(self, input: Tensor, label: Tensor) -> tuple[Tensor, Tensor]:
        return F.adaptive_log_softmax_with_loss(
            input, label, self.head_weight, self.tail_weights, self.cutoffs, self.head_bias
        )

    def log_prob(self, input: Tensor) -> Tensor:
        """The logarithm of the probability of every class."""
        return _adaptive_log_probs(input, self.head_weight, self.tail_weights, self.head_bias)

    def predict(self, input: Tensor) -> Tensor:
        """The likeliest class of each sample."""
        return self.log_prob(input).argmax(-1)

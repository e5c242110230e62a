"""Loss layers."""

from .. import functional as F
from ._function import FunctionLayer


class BCELoss(FunctionLayer, function=F.binary_cross_entropy, inputs=2): ...


class BCEWithLogitsLoss(FunctionLayer, function=F.binary_cross_entropy_with_logits, inputs=2): ...


class CosineEmbeddingLoss(FunctionLayer, function=F.cosine_embedding_loss, inputs=3): ...


class CrossEntropyLoss(FunctionLayer, function=F.cross_entropy, inputs=2): ...


class KLDivLoss(FunctionLayer, function=F.kl_div, inputs=2): ...


class L1Loss(FunctionLayer, function=F.l1_loss, inputs=2): ...


class MSELoss(FunctionLayer, function=F.mse_loss, inputs=2): ...


class MarginRankingLoss(FunctionLayer, function=F.margin_ranking_loss, inputs=3): ...


class NLLLoss(FunctionLayer, function=F.nll_loss, inputs=2): ...


class SmoothL1Loss(FunctionLayer, function=F.smooth_l1_loss, inputs=2): ...


class CTCLoss(
    FunctionLayer, function=F.ctc_loss, inputs=4, order="blank reduction zero_infinity"
): ...


class TripletMarginLoss(FunctionLayer, function=F.triplet_margin_loss, inputs=3): ...

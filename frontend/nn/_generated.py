"""The names of `nn`.

Written by `pir-opgen generate` from the op table and the definitions. Do not edit.
"""

from .layers.activation import CELU
from .layers.activation import ELU
from .layers.activation import GELU
from .layers.activation import GLU
from .layers.activation import Hardshrink
from .layers.activation import Hardsigmoid
from .layers.activation import Hardswish
from .layers.activation import Hardtanh
from .layers.activation import LeakyReLU
from .layers.activation import LogSigmoid
from .layers.activation import LogSoftmax
from .layers.activation import Mish
from .layers.activation import ReLU
from .layers.activation import ReLU6
from .layers.activation import SELU
from .layers.activation import Sigmoid
from .layers.activation import Silu
from .layers.activation import Softmax
from .layers.activation import Softplus
from .layers.activation import Softshrink
from .layers.activation import Softsign
from .layers.activation import Swish
from .layers.activation import Tanh
from .layers.activation import Tanhshrink
from .layers.activation import ThresholdedReLU
from .layers.activation import PReLU
from .layers.activation import Maxout
from .layers.common import Identity
from .layers.common import Linear
from .layers.common import Embedding
from .layers.common import Flatten
from .layers.common import Pad1D
from .layers.common import Pad2D
from .layers.common import Pad3D
from .layers.common import Dropout
from .layers.common import Dropout2D
from .layers.common import Upsample
from .layers.common import PixelShuffle
from .layers.common import Unfold
from .layers.common import CosineSimilarity
from .layers.common import PairwiseDistance
from .layers.common import Dropout3D
from .layers.common import PixelUnshuffle
from .layers.common import ChannelShuffle
from .layers.common import ZeroPad2D
from .layers.common import Unflatten
from .layers.common import Fold
from .layers.common import UpsamplingNearest2D
from .layers.common import UpsamplingBilinear2D
from .layers.containers import LayerList
from .layers.containers import ParameterList
from .layers.containers import Sequential
from .layers.containers import LayerDict
from .layers.convolution import Conv1D
from .layers.convolution import Conv1DTranspose
from .layers.convolution import Conv2D
from .layers.convolution import Conv2DTranspose
from .layers.convolution import Conv3D
from .layers.convolution import Conv3DTranspose
from .layers.loss import BCELoss
from .layers.loss import BCEWithLogitsLoss
from .layers.loss import CosineEmbeddingLoss
from .layers.loss import CrossEntropyLoss
from .layers.loss import KLDivLoss
from .layers.loss import L1Loss
from .layers.loss import MSELoss
from .layers.loss import MarginRankingLoss
from .layers.loss import NLLLoss
from .layers.loss import SmoothL1Loss
from .layers.loss import CTCLoss
from .layers.loss import TripletMarginLoss
from .layers.normalization import LayerNorm
from .layers.normalization import GroupNorm
from .layers.normalization import BatchNorm1D
from .layers.normalization import BatchNorm2D
from .layers.normalization import BatchNorm3D
from .layers.normalization import InstanceNorm1D
from .layers.normalization import InstanceNorm2D
from .layers.normalization import InstanceNorm3D
from .layers.normalization import BatchNorm
from .layers.normalization import SyncBatchNorm
from .layers.pooling import MaxPool1D
from .layers.pooling import AvgPool1D
from .layers.pooling import AdaptiveAvgPool1D
from .layers.pooling import AdaptiveMaxPool1D
from .layers.pooling import MaxPool2D
from .layers.pooling import AvgPool2D
from .layers.pooling import AdaptiveAvgPool2D
from .layers.pooling import AdaptiveMaxPool2D
from .layers.pooling import MaxPool3D
from .layers.pooling import AvgPool3D
from .layers.pooling import AdaptiveAvgPool3D
from .layers.pooling import AdaptiveMaxPool3D
from .layers.recurrent import LSTMCell
from .layers.recurrent import GRUCell
from .layers.recurrent import SimpleRNNCell
from .layers.recurrent import LSTM
from .layers.recurrent import GRU
from .layers.recurrent import SimpleRNN
from .layers.recurrent import RNN
from .layers.recurrent import BiRNN
from .layers.transformer import MultiHeadAttention
from .layers.transformer import TransformerEncoderLayer
from .layers.transformer import TransformerDecoderLayer
from .layers.transformer import TransformerEncoder
from .layers.transformer import TransformerDecoder
from .layers.transformer import Transformer

__all__ = [
    "AdaptiveAvgPool1D",
    "AdaptiveAvgPool2D",
    "AdaptiveAvgPool3D",
    "AdaptiveMaxPool1D",
    "AdaptiveMaxPool2D",
    "AdaptiveMaxPool3D",
    "AvgPool1D",
    "AvgPool2D",
    "AvgPool3D",
    "BCELoss",
    "BCEWithLogitsLoss",
    "BatchNorm",
    "BatchNorm1D",
    "BatchNorm2D",
    "BatchNorm3D",
    "BiRNN",
    "CELU",
    "CTCLoss",
    "ChannelShuffle",
    "Conv1D",
    "Conv1DTranspose",
    "Conv2D",
    "Conv2DTranspose",
    "Conv3D",
    "Conv3DTranspose",
    "CosineEmbeddingLoss",
    "CosineSimilarity",
    "CrossEntropyLoss",
    "Dropout",
    "Dropout2D",
    "Dropout3D",
    "ELU",
    "Embedding",
    "Flatten",
    "Fold",
    "GELU",
    "GLU",
    "GRU",
    "GRUCell",
    "GroupNorm",
    "Hardshrink",
    "Hardsigmoid",
    "Hardswish",
    "Hardtanh",
    "Identity",
    "InstanceNorm1D",
    "InstanceNorm2D",
    "InstanceNorm3D",
    "KLDivLoss",
    "L1Loss",
    "LSTM",
    "LSTMCell",
    "LayerDict",
    "LayerList",
    "LayerNorm",
    "LeakyReLU",
    "Linear",
    "LogSigmoid",
    "LogSoftmax",
    "MSELoss",
    "MarginRankingLoss",
    "MaxPool1D",
    "MaxPool2D",
    "MaxPool3D",
    "Maxout",
    "Mish",
    "MultiHeadAttention",
    "NLLLoss",
    "PReLU",
    "Pad1D",
    "Pad2D",
    "Pad3D",
    "PairwiseDistance",
    "ParameterList",
    "PixelShuffle",
    "PixelUnshuffle",
    "RNN",
    "ReLU",
    "ReLU6",
    "SELU",
    "Sequential",
    "Sigmoid",
    "Silu",
    "SimpleRNN",
    "SimpleRNNCell",
    "SmoothL1Loss",
    "Softmax",
    "Softplus",
    "Softshrink",
    "Softsign",
    "Swish",
    "SyncBatchNorm",
    "Tanh",
    "Tanhshrink",
    "ThresholdedReLU",
    "Transformer",
    "TransformerDecoder",
    "TransformerDecoderLayer",
    "TransformerEncoder",
    "TransformerEncoderLayer",
    "TripletMarginLoss",
    "Unflatten",
    "Unfold",
    "Upsample",
    "UpsamplingBilinear2D",
    "UpsamplingNearest2D",
    "ZeroPad2D",
]

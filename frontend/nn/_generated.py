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
from .layers.activation import RReLU
from .layers.activation import Softmax2D
from .layers.cells import RNNCellBase
from .layers.cells import SimpleRNNCell
from .layers.cells import LSTMCell
from .layers.cells import GRUCell
from .layers.common import Identity
from .layers.common import Linear
from .layers.common import Bilinear
from .layers.common import Embedding
from .layers.common import Flatten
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
from .layers.common import Unflatten
from .layers.common import Fold
from .layers.common import UpsamplingNearest2D
from .layers.common import UpsamplingBilinear2D
from .layers.common import AlphaDropout
from .layers.common import FeatureAlphaDropout
from .layers.containers import LayerList
from .layers.containers import ParameterList
from .layers.containers import Sequential
from .layers.containers import LayerDict
from .layers.containers import ParameterDict
from .layers.convolution import Conv1D
from .layers.convolution import Conv2D
from .layers.convolution import Conv3D
from .layers.convolution import Conv1DTranspose
from .layers.convolution import Conv2DTranspose
from .layers.convolution import Conv3DTranspose
from .layers.decoding import Decoder
from .layers.decoding import BeamSearchDecoder
from .layers.decoding import dynamic_decode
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
from .layers.loss import GaussianNLLLoss
from .layers.loss import HingeEmbeddingLoss
from .layers.loss import MultiLabelMarginLoss
from .layers.loss import MultiLabelSoftMarginLoss
from .layers.loss import MultiMarginLoss
from .layers.loss import PoissonNLLLoss
from .layers.loss import RNNTLoss
from .layers.loss import SoftMarginLoss
from .layers.loss import TripletMarginWithDistanceLoss
from .layers.loss import HSigmoidLoss
from .layers.loss import AdaptiveLogSoftmaxWithLoss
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
from .layers.normalization import LocalResponseNorm
from .layers.normalization import SpectralNorm
from .layers.padding import Pad1D
from .layers.padding import ConstantPad1D
from .layers.padding import ZeroPad1D
from .layers.padding import ReflectionPad1D
from .layers.padding import ReplicationPad1D
from .layers.padding import CircularPad1D
from .layers.padding import Pad2D
from .layers.padding import ConstantPad2D
from .layers.padding import ZeroPad2D
from .layers.padding import ReflectionPad2D
from .layers.padding import ReplicationPad2D
from .layers.padding import CircularPad2D
from .layers.padding import Pad3D
from .layers.padding import ConstantPad3D
from .layers.padding import ZeroPad3D
from .layers.padding import ReflectionPad3D
from .layers.padding import ReplicationPad3D
from .layers.padding import CircularPad3D
from .layers.pooling import MaxPool1D
from .layers.pooling import AvgPool1D
from .layers.pooling import AdaptiveAvgPool1D
from .layers.pooling import AdaptiveMaxPool1D
from .layers.pooling import MaxUnPool1D
from .layers.pooling import LPPool1D
from .layers.pooling import MaxPool2D
from .layers.pooling import AvgPool2D
from .layers.pooling import AdaptiveAvgPool2D
from .layers.pooling import AdaptiveMaxPool2D
from .layers.pooling import MaxUnPool2D
from .layers.pooling import LPPool2D
from .layers.pooling import FractionalMaxPool2D
from .layers.pooling import MaxPool3D
from .layers.pooling import AvgPool3D
from .layers.pooling import AdaptiveAvgPool3D
from .layers.pooling import AdaptiveMaxPool3D
from .layers.pooling import MaxUnPool3D
from .layers.pooling import FractionalMaxPool3D
from .layers.recurrent import RNN
from .layers.recurrent import BiRNN
from .layers.recurrent import RNNBase
from .layers.recurrent import LSTM
from .layers.recurrent import GRU
from .layers.recurrent import SimpleRNN
from .layers.second_names import SiLU
from .layers.second_names import ModuleDict
from .layers.second_names import ModuleList
from .layers.second_names import UpsamplingBilinear2d
from .layers.second_names import UpsamplingNearest2d
from .layers.second_names import Conv1d
from .layers.second_names import Conv2d
from .layers.second_names import Conv3d
from .layers.second_names import HuberLoss
from .layers.second_names import CircularPad1d
from .layers.second_names import CircularPad2d
from .layers.second_names import CircularPad3d
from .layers.second_names import ConstantPad1d
from .layers.second_names import ConstantPad2d
from .layers.second_names import ConstantPad3d
from .layers.second_names import ReflectionPad1d
from .layers.second_names import ReflectionPad2d
from .layers.second_names import ReflectionPad3d
from .layers.second_names import ReplicationPad1d
from .layers.second_names import ReplicationPad2d
from .layers.second_names import ReplicationPad3d
from .layers.second_names import ZeroPad1d
from .layers.second_names import ZeroPad2d
from .layers.second_names import ZeroPad3d
from .layers.second_names import AdaptiveAvgPool1d
from .layers.second_names import AdaptiveAvgPool2d
from .layers.second_names import AdaptiveAvgPool3d
from .layers.second_names import AdaptiveMaxPool1d
from .layers.second_names import AdaptiveMaxPool2d
from .layers.second_names import AdaptiveMaxPool3d
from .layers.second_names import LPPool1d
from .layers.second_names import LPPool2d
from .layers.second_names import MaxUnpool1d
from .layers.second_names import MaxUnpool2d
from .layers.second_names import MaxUnpool3d
from .layers.transformer import MultiHeadAttention
from .layers.transformer import TransformerEncoderLayer
from .layers.transformer import TransformerDecoderLayer
from .layers.transformer import TransformerEncoder
from .layers.transformer import TransformerDecoder
from .layers.transformer import Transformer

__all__ = [
    "AdaptiveAvgPool1D",
    "AdaptiveAvgPool1d",
    "AdaptiveAvgPool2D",
    "AdaptiveAvgPool2d",
    "AdaptiveAvgPool3D",
    "AdaptiveAvgPool3d",
    "AdaptiveLogSoftmaxWithLoss",
    "AdaptiveMaxPool1D",
    "AdaptiveMaxPool1d",
    "AdaptiveMaxPool2D",
    "AdaptiveMaxPool2d",
    "AdaptiveMaxPool3D",
    "AdaptiveMaxPool3d",
    "AlphaDropout",
    "AvgPool1D",
    "AvgPool2D",
    "AvgPool3D",
    "BCELoss",
    "BCEWithLogitsLoss",
    "BatchNorm",
    "BatchNorm1D",
    "BatchNorm2D",
    "BatchNorm3D",
    "BeamSearchDecoder",
    "BiRNN",
    "Bilinear",
    "CELU",
    "CTCLoss",
    "ChannelShuffle",
    "CircularPad1D",
    "CircularPad1d",
    "CircularPad2D",
    "CircularPad2d",
    "CircularPad3D",
    "CircularPad3d",
    "ConstantPad1D",
    "ConstantPad1d",
    "ConstantPad2D",
    "ConstantPad2d",
    "ConstantPad3D",
    "ConstantPad3d",
    "Conv1D",
    "Conv1DTranspose",
    "Conv1d",
    "Conv2D",
    "Conv2DTranspose",
    "Conv2d",
    "Conv3D",
    "Conv3DTranspose",
    "Conv3d",
    "CosineEmbeddingLoss",
    "CosineSimilarity",
    "CrossEntropyLoss",
    "Decoder",
    "Dropout",
    "Dropout2D",
    "Dropout3D",
    "ELU",
    "Embedding",
    "FeatureAlphaDropout",
    "Flatten",
    "Fold",
    "FractionalMaxPool2D",
    "FractionalMaxPool3D",
    "GELU",
    "GLU",
    "GRU",
    "GRUCell",
    "GaussianNLLLoss",
    "GroupNorm",
    "HSigmoidLoss",
    "Hardshrink",
    "Hardsigmoid",
    "Hardswish",
    "Hardtanh",
    "HingeEmbeddingLoss",
    "HuberLoss",
    "Identity",
    "InstanceNorm1D",
    "InstanceNorm2D",
    "InstanceNorm3D",
    "KLDivLoss",
    "L1Loss",
    "LPPool1D",
    "LPPool1d",
    "LPPool2D",
    "LPPool2d",
    "LSTM",
    "LSTMCell",
    "LayerDict",
    "LayerList",
    "LayerNorm",
    "LeakyReLU",
    "Linear",
    "LocalResponseNorm",
    "LogSigmoid",
    "LogSoftmax",
    "MSELoss",
    "MarginRankingLoss",
    "MaxPool1D",
    "MaxPool2D",
    "MaxPool3D",
    "MaxUnPool1D",
    "MaxUnPool2D",
    "MaxUnPool3D",
    "MaxUnpool1d",
    "MaxUnpool2d",
    "MaxUnpool3d",
    "Maxout",
    "Mish",
    "ModuleDict",
    "ModuleList",
    "MultiHeadAttention",
    "MultiLabelMarginLoss",
    "MultiLabelSoftMarginLoss",
    "MultiMarginLoss",
    "NLLLoss",
    "PReLU",
    "Pad1D",
    "Pad2D",
    "Pad3D",
    "PairwiseDistance",
    "ParameterDict",
    "ParameterList",
    "PixelShuffle",
    "PixelUnshuffle",
    "PoissonNLLLoss",
    "RNN",
    "RNNBase",
    "RNNCellBase",
    "RNNTLoss",
    "RReLU",
    "ReLU",
    "ReLU6",
    "ReflectionPad1D",
    "ReflectionPad1d",
    "ReflectionPad2D",
    "ReflectionPad2d",
    "ReflectionPad3D",
    "ReflectionPad3d",
    "ReplicationPad1D",
    "ReplicationPad1d",
    "ReplicationPad2D",
    "ReplicationPad2d",
    "ReplicationPad3D",
    "ReplicationPad3d",
    "SELU",
    "Sequential",
    "SiLU",
    "Sigmoid",
    "Silu",
    "SimpleRNN",
    "SimpleRNNCell",
    "SmoothL1Loss",
    "SoftMarginLoss",
    "Softmax",
    "Softmax2D",
    "Softplus",
    "Softshrink",
    "Softsign",
    "SpectralNorm",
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
    "TripletMarginWithDistanceLoss",
    "Unflatten",
    "Unfold",
    "Upsample",
    "UpsamplingBilinear2D",
    "UpsamplingBilinear2d",
    "UpsamplingNearest2D",
    "UpsamplingNearest2d",
    "ZeroPad1D",
    "ZeroPad1d",
    "ZeroPad2D",
    "ZeroPad2d",
    "ZeroPad3D",
    "ZeroPad3d",
    "dynamic_decode",
]

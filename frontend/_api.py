"""The Paddle names of the root namespace, which loads this module when one is first used."""
# ruff: noqa: F403

from math import e as e
from math import inf as inf
from math import nan as nan
from math import pi as pi

from ._conventions import apply_conventions as _apply_conventions
from ._generated import *
from .autograd import enable_grad as enable_grad
from .autograd import grad as grad
from .autograd import is_grad_enabled as is_grad_enabled
from .autograd import no_grad as no_grad
from .autograd import set_grad_enabled as set_grad_enabled
from .core.sizes import Size as Size
from .core.tensor import Tensor as Tensor
from .framework.checkpoints import load as load
from .framework.checkpoints import save as save
from .framework.dtype import *
from .nn.lazy import LazyGuard as LazyGuard
from .nn.parameter import ParamAttr as ParamAttr
from .nn.parameter import create_parameter as create_parameter
from .tensor.printing import set_printoptions as set_printoptions

newaxis = None

_apply_conventions(__name__)

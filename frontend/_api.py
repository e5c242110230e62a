"""The Paddle names of the root namespace, which loads this module when one is first used."""
# ruff: noqa: F403

from ._name_check import check_names_in as _check_names_in
from .autograd import enable_grad as enable_grad
from .autograd import grad as grad
from .autograd import is_grad_enabled as is_grad_enabled
from .autograd import no_grad as no_grad
from .autograd import set_grad_enabled as set_grad_enabled
from .core.tensor import Tensor as Tensor
from .framework.checkpoints import load as load
from .framework.checkpoints import save as save
from .framework.device import *
from .framework.dtype import *
from .framework.flags import *
from .framework.seeding import *
from .nn.parameter import ParamAttr as ParamAttr
from .nn.parameter import create_parameter as create_parameter
from .tensor.creation import *
from .tensor.derived import *
from .tensor.in_place import *
from .tensor.linalg import *
from .tensor.logic import *
from .tensor.manipulation import *
from .tensor.math import *
from .tensor.printing import set_printoptions as set_printoptions
from .tensor.random import *
from .tensor.reduction import *
from .tensor.search import *

_check_names_in(__name__)

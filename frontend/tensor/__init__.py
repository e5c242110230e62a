"""The functions on tensors. Importing this package also gives `Tensor` its methods."""

import sys
from types import ModuleType

from .._lacking import refuse_unknown_names
from .arrays import array_length as array_length
from .arrays import array_read as array_read
from .arrays import array_write as array_write
from .arrays import create_array as create_array
from .creation import as_tensor
from .methods import install


class _CallableModule(ModuleType):
    """`paddle.tensor` is this package, and also the function that makes a tensor."""

    __call__ = staticmethod(as_tensor)


install()
refuse_unknown_names(__name__)
sys.modules[__name__].__class__ = _CallableModule

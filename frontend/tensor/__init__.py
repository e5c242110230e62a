"""The functions on tensors. Importing this package also gives `Tensor` its methods."""

from .methods import install

install()

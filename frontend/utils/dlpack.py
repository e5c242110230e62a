"""Exchange of tensors with other libraries, without a copy."""

from .._lacking import refuse_unknown_names
from ..tensor.exchange import from_dlpack as from_dlpack
from ..tensor.exchange import to_dlpack as to_dlpack

refuse_unknown_names(__name__)

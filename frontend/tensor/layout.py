"""What `Tensor` tells of its storage. Each is dense, on the CPU, and counts as row-major."""
# pyright: reportGeneralTypeIssues=false
# The class lends its members to `Tensor`, so `self` is one.

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from xdsl_pir.ops.errors import OpError

from ..core.tensor import Tensor, array_of
from ..framework.device import CPUPlace, Device
from ._arguments import axis_in, row_major_strides

if TYPE_CHECKING:
    from ..sparse.tensor import SparseTensor


class Layout:
    layout = "NCHW"
    is_cuda = False

    @property
    def place(self) -> CPUPlace:
        """The CPU."""
        return CPUPlace()

    @property
    def device(self) -> Device:
        """The CPU."""
        return Device("cpu")

    def get_device(self) -> int:
        """The number of its accelerator, so -1."""
        return -1

    def element_size(self: Tensor) -> int:
        """The bytes in an element."""
        return self.dtype.itemsize

    itemsize = property(element_size)

    def data_ptr(self: Tensor) -> int:
        """The address of the first element."""
        return array_of(self, "x.data_ptr()").ctypes.data

    def _is_shared_buffer_with(self: Tensor, tensor: Tensor) -> bool:
        return self._storage is tensor._storage

    def _numel(self: Tensor) -> int:
        return self.shape.numel()

    def _is_initialized(self) -> bool:
        return True

    def contiguous(self: Tensor) -> Tensor:
        """No function depends on a tensor's layout, so this is the tensor itself."""
        return self

    def is_contiguous(self) -> bool:
        """True: every function treats a tensor as row-major."""
        return True

    def stride(self: Tensor, dim: int | None = None) -> Any:
        """How many elements lie between neighbours on this axis, or a list for all axes."""
        strides = row_major_strides(self.shape)
        return strides if dim is None else strides[axis_in(dim, self.ndim)]

    get_strides = stride
    strides = property(stride)

    def is_same_shape(self: Tensor, y: Tensor | SparseTensor) -> bool:
        """Whether the shapes are equal."""
        return self.shape == y.shape

    def is_dense(self) -> bool:
        """True."""
        return True

    def is_sparse(self) -> bool:
        """False: a tensor is dense, whole, and in one process."""
        return False

    is_sparse_coo = is_sparse_csr = is_coalesced = is_selected_rows = is_dist = is_sparse

    def _only_if_sparse(self, *args: object) -> Any:
        """Only a sparse tensor has this; see `to_sparse_coo` and `to_sparse_csr`."""
        raise OpError("this tensor is dense; call to_sparse_coo() or to_sparse_csr() first")

    coalesce = cols = crows = indices = nnz = values = _only_if_sparse

    def dense_dim(self: Tensor) -> int:
        """The number of axes that are stored densely: all."""
        return self.ndim

    def sparse_dim(self) -> int:
        """The number of axes that are stored sparsely: none."""
        return 0

    def to_dense(self: Tensor) -> Tensor:
        """The tensor itself."""
        return self

    def to_sparse_coo(self: Tensor, sparse_dim: int) -> SparseTensor:
        """The slices that are not zero, by their coordinates on the first axes."""
        from ..sparse.tensor import from_dense  # That module builds on this one.

        return from_dense(self, sparse_dim)

    def to_sparse_csr(self: Tensor) -> SparseTensor:
        """The elements of a matrix that are not zero, row by row."""
        return self.to_sparse_coo(self.ndim).to_sparse_csr()

- op: max_pool
  doc: The maximum of each window, channels first. `placement` is floor, ceil, same or adaptive.
  args: (Tensor x, IntArray window, int[] strides, int[] paddings, str placement)
  output: Tensor(out)
  dtypes: float
  traits: own
  backward: max_pool_grad

- backward_op: max_pool_grad
  forward: max_pool (Tensor x, IntArray window, int[] strides, int[] paddings, str placement) -> Tensor(out)
  args: (Tensor x, Tensor out_grad, IntArray window, int[] strides, int[] paddings, str placement)
  output: Tensor(x_grad)

- op: max_pool_index
  doc: The flat position in its channel of the first maximum of each window, or -1 if it is empty.
  args: (Tensor x, IntArray window, int[] strides, int[] paddings, str placement)
  output: Tensor(out)
  dtypes: float
  traits: own
  output_dtypes: out = int64

- op: average_pool
  doc: The average of each window, channels first. `exclusive` leaves padding out of the count.
  args: (Tensor x, IntArray window, int[] strides, int[] paddings, str placement, bool exclusive)
  output: Tensor(out)
  dtypes: float
  traits: own
  backward: average_pool_grad

- backward_op: average_pool_grad
  forward: average_pool (Tensor x, IntArray window, int[] strides, int[] paddings, str placement, bool exclusive) -> Tensor(out)
  args: (Tensor x, Tensor out_grad, IntArray window, int[] strides, int[] paddings, str placement, bool exclusive)
  output: Tensor(x_grad)
  no_need_buffer: x

- op: average_pool_adjoint
  doc: The adjoint of average_pool, for an input of spatial size `size`.
  args: (Tensor y, IntArray size, IntArray window, int[] strides, int[] paddings, str placement, bool exclusive)
  output: Tensor(out)
  dtypes: float
  traits: own
  backward: average_pool_adjoint_grad

- backward_op: average_pool_adjoint_grad
  forward: average_pool_adjoint (Tensor y, IntArray size, IntArray window, int[] strides, int[] paddings, str placement, bool exclusive) -> Tensor(out)
  args: (Tensor out_grad, IntArray size, IntArray window, int[] strides, int[] paddings, str placement, bool exclusive)
  output: Tensor(y_grad)

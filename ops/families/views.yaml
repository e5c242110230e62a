- op : as_strided
  doc : Reads the elements, in row-major order, at `offset` bytes plus each index times its stride.
  args : (Tensor input, int64_t[] dims = {}, int64_t[] stride = {}, int64_t offset = 0)
  output : Tensor(out)
  traits : view
  backward : as_strided_grad

- backward_op : as_strided_grad
  forward : as_strided (Tensor input, int64_t[] dims = {}, int64_t[] stride = {}, int64_t offset = 0) -> Tensor(out)
  args : (Tensor input, Tensor out_grad, int64_t[] dims = {}, int64_t[] stride = {}, int64_t offset = 0)
  output : Tensor(input_grad)

- op : tensor_unfold
  doc : Windows of `size` elements that start `step` apart along an axis. A new last axis runs through a window.
  args : (Tensor input, int64_t axis, int64_t size, int64_t step)
  output : Tensor(out)
  traits : view
  backward : tensor_unfold_grad

- backward_op : tensor_unfold_grad
  forward : tensor_unfold (Tensor input, int64_t axis, int64_t size, int64_t step) -> Tensor(out)
  args : (Tensor input, Tensor out_grad, int64_t axis, int64_t size, int64_t step)
  output : Tensor(input_grad)

- op : view_dtype
  doc : The same bits as another dtype. The last axis makes up for a change of width.
  args : (Tensor input, DataType dtype)
  output : Tensor(out)
  traits : view

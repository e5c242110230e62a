- op : concat
  doc : Joins tensors along an axis.
  args : (Tensor[] x, Scalar axis = 0)
  output : Tensor(out)
  traits : total
  backward : concat_grad

- backward_op : concat_grad
  forward : concat (Tensor[] x, Scalar axis = 0) -> Tensor(out)
  args : (Tensor[] x, Tensor out_grad, Scalar axis = 0)
  output : Tensor[](x_grad)
  no_need_buffer : x

- op : stack
  doc : Joins tensors along a new axis.
  args : (Tensor[] x, int axis = 0)
  output : Tensor(out)
  traits : total
  backward : stack_grad

- backward_op : stack_grad
  forward : stack (Tensor[] x, int axis = 0) -> Tensor(out)
  args : (Tensor[] x, Tensor out_grad, int axis = 0)
  output : Tensor[](x_grad)
  no_need_buffer : x

- op : split
  doc : Cuts an axis into parts of the given sizes, one of which may be -1.
  args : (Tensor x, IntArray sections, Scalar(int) axis)
  output : Tensor[](out)
  backward : split_grad
  traits : total

- backward_op : split_grad
  forward : split (Tensor x, IntArray sections, Scalar(int) axis) -> Tensor[](out)
  args : (Tensor[] out_grad, Scalar(int) axis)
  output : Tensor(x_grad)
  invoke : concat(out_grad, axis)

- op : split_with_num
  doc : Cuts an axis into equal parts.
  args : (Tensor x, int num, Scalar(int) axis)
  output : Tensor[](out)
  backward : split_with_num_grad
  traits : total

- backward_op : split_with_num_grad
  forward : split_with_num (Tensor x, int num, Scalar(int) axis) -> Tensor[](out)
  args : (Tensor[] out_grad, Scalar(int) axis)
  output : Tensor(x_grad)
  invoke : concat(out_grad, axis)

- op : unbind
  doc : The slices along an axis, without that axis.
  args : (Tensor input, int axis = 0)
  output : Tensor[](out)
  backward : unbind_grad
  traits: view

- backward_op : unbind_grad
  forward : unbind (Tensor input, int axis = 0) -> Tensor[](out)
  args : (Tensor[] out_grad, int axis = 0)
  output : Tensor(input_grad)
  invoke : stack(out_grad, axis)

- op : unstack
  doc : As `unbind`. `num`, unless 0, states the size of the axis.
  args : (Tensor x, int axis = 0, int num = 0)
  output : Tensor[](out)
  backward : unstack_grad

- backward_op : unstack_grad
  forward : unstack (Tensor x, int axis = 0, int num = 0) -> Tensor[](out)
  args : (Tensor[] out_grad, int axis = 0)
  output : Tensor(x_grad)
  invoke : stack(out_grad, axis)

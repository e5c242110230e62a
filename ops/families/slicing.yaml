- op : slice
  doc : A range of each of `axes`, clamped as in Python. Then drops the axes in `decrease_axis`.
  args : (Tensor input, int64_t[] axes, IntArray starts, IntArray ends, int64_t[] infer_flags = {}, int64_t[] decrease_axis = {})
  output : Tensor(out)
  backward : slice_grad
  traits : view, strided, total

- backward_op : slice_grad
  forward : slice (Tensor input, int64_t[] axes, IntArray starts, IntArray ends, int64_t[] infer_flags = {}, int64_t[] decrease_axis = {}) -> Tensor(out)
  args : (Tensor input, Tensor out_grad, int64_t[] axes, IntArray starts, IntArray ends, int64_t[] infer_flags = {}, int64_t[] decrease_axis = {})
  output : Tensor(input_grad)
  no_need_buffer : input

- op : strided_slice
  doc : A range of each of `axes`, with a step.
  args : (Tensor x, int[] axes, IntArray starts, IntArray ends, IntArray strides)
  output : Tensor(out)
  backward : strided_slice_grad
  traits: view, strided

- backward_op : strided_slice_grad
  forward : strided_slice (Tensor x, int[] axes, IntArray starts, IntArray ends, IntArray strides) -> Tensor(out)
  args : (Tensor x, Tensor out_grad, int[] axes, IntArray starts, IntArray ends, IntArray strides)
  output : Tensor(x_grad)
  no_need_buffer : x

- op : set_value_with_tensor
  doc : Replaces a strided slice by `values`, broadcast.
  args : (Tensor x, Tensor values, IntArray starts, IntArray ends, IntArray steps, int64_t[] axes, int64_t[] decrease_axes = {}, int64_t[] none_axes = {})
  output : Tensor(out)
  inplace : (x -> out)
  traits : amp_exempt, patches
  backward : set_value_with_tensor_grad

- backward_op : set_value_with_tensor_grad
  forward : set_value_with_tensor (Tensor x, Tensor values, IntArray starts, IntArray ends, IntArray steps, int64_t[] axes, int64_t[] decrease_axes = {}, int64_t[] none_axes = {}) -> Tensor(out)
  args : (Tensor values, Tensor out_grad, IntArray starts, IntArray ends, IntArray steps, int64_t[] axes, int64_t[] decrease_axes = {}, int64_t[] none_axes = {})
  output : Tensor(x_grad), Tensor(values_grad)
  no_need_buffer : values

- op : set_value
  doc : Replaces a strided slice by the given numbers, broadcast.
  args : (Tensor x, IntArray starts, IntArray ends, IntArray steps, int64_t[] axes, int64_t[] decrease_axes = {}, int64_t[] none_axes = {}, int64_t[] shape = {}, Scalar[] values = {})
  output : Tensor(out)
  inplace : (x -> out)
  backward : set_value_grad

- backward_op : set_value_grad
  forward : set_value (Tensor x, IntArray starts, IntArray ends, IntArray steps, int64_t[] axes, int64_t[] decrease_axes = {}, int64_t[] none_axes = {}, int64_t[] shape = {}, Scalar[] values = {}) -> Tensor(out)
  args : (Tensor out_grad, IntArray starts, IntArray ends, IntArray steps, int64_t[] axes, int64_t[] decrease_axes = {}, int64_t[] none_axes = {})
  output : Tensor(x_grad)

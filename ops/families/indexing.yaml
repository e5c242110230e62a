- op : index_select
  doc : The slices along an axis that a vector of indices names.
  args : (Tensor x, Tensor index, int axis = 0)
  output : Tensor(out)
  backward : index_select_grad

- backward_op : index_select_grad
  forward : index_select (Tensor x, Tensor index, int axis = 0) -> Tensor(out)
  args : (Tensor x, Tensor index, Tensor out_grad, int axis = 0)
  output : Tensor(x_grad)
  no_need_buffer : x

- op : index_add
  doc : Adds to the slices that `index_select` would give.
  args : (Tensor x, Tensor index, Tensor add_value, int axis = 0)
  output : Tensor(out)
  inplace : (x -> out)
  backward : index_add_grad

- backward_op : index_add_grad
  forward : index_add (Tensor x, Tensor index, Tensor add_value, int axis = 0) -> Tensor(out)
  args : (Tensor index, Tensor add_value, Tensor out_grad, int axis = 0)
  output : Tensor(x_grad), Tensor(add_value_grad)
  no_need_buffer : add_value

- op : gather
  doc : As `index_select`. A 0-D index drops the axis.
  args : (Tensor x, Tensor index, Scalar axis = 0)
  output : Tensor(out)
  backward : gather_grad

- backward_op : gather_grad
  forward : gather (Tensor x, Tensor index, Scalar axis = 0) -> Tensor(out)
  args : (Tensor x, Tensor index, Tensor out_grad, Scalar axis = 0)
  output : Tensor(x_grad)
  no_need_buffer : x

- op : scatter
  doc : "Replaces rows: by the last update of each, or without `overwrite` by their sum."
  args : (Tensor x, Tensor index, Tensor updates, bool overwrite = true)
  output : Tensor(out)
  inplace : (x -> out)
  backward : scatter_grad

- backward_op : scatter_grad
  forward : scatter (Tensor x, Tensor index, Tensor updates, bool overwrite = true) -> Tensor(out)
  args : (Tensor index, Tensor updates, Tensor out_grad, bool overwrite = true)
  output : Tensor(x_grad), Tensor(updates_grad)
  no_need_buffer : updates

- op : gather_nd
  doc : The slices whose leading coordinates lie along the last axis of `index`.
  args : (Tensor x, Tensor index)
  output : Tensor(out)
  backward : gather_nd_grad

- backward_op : gather_nd_grad
  forward : gather_nd (Tensor x, Tensor index) -> Tensor(out)
  args : (Tensor x, Tensor index, Tensor out_grad)
  output : Tensor(x_grad)
  no_need_buffer : x

- op : scatter_nd_add
  doc : Adds to the slices that `gather_nd` would give.
  args : (Tensor x, Tensor index, Tensor updates)
  output : Tensor(out)
  backward : scatter_nd_add_grad

- backward_op : scatter_nd_add_grad
  forward : scatter_nd_add (Tensor x, Tensor index, Tensor updates) -> Tensor(out)
  args : (Tensor index, Tensor updates, Tensor out_grad)
  output : Tensor(x_grad), Tensor(updates_grad)
  no_need_buffer : updates

- op : take_along_axis
  doc : For each index, the element at that position along the axis.
  args : (Tensor arr, Tensor indices, int axis)
  output : Tensor(out)
  backward : take_along_axis_grad

- backward_op : take_along_axis_grad
  forward : take_along_axis (Tensor arr, Tensor indices, int axis) -> Tensor(out)
  args : (Tensor arr, Tensor indices, Tensor out_grad, int axis)
  output : Tensor(arr_grad)
  no_need_buffer : arr

- op : put_along_axis
  doc : Writes where `take_along_axis` reads, by assign, add, mul, mean, amax or amin.
  args : (Tensor arr, Tensor indices, Tensor values, int axis, str reduce = "assign", bool include_self = true)
  output : Tensor(out)
  inplace : (arr -> out)
  backward : put_along_axis_grad

- backward_op : put_along_axis_grad
  forward : put_along_axis (Tensor arr, Tensor indices, Tensor values, int axis, str reduce = "assign", bool include_self = true) -> Tensor(out)
  args : (Tensor arr, Tensor indices, Tensor values, Tensor out, Tensor out_grad, int axis, str reduce = "assign", bool include_self = true)
  output : Tensor(arr_grad), Tensor(values_grad)

- op : index_sample
  doc : For each row, the elements that its row of indices names.
  args : (Tensor x, Tensor index)
  output : Tensor(out)
  backward : index_sample_grad

- backward_op : index_sample_grad
  forward : index_sample (Tensor x, Tensor index) -> Tensor(out)
  args : (Tensor x, Tensor index, Tensor out_grad)
  output : Tensor(x_grad)
  no_need_buffer : x

- op : index_put
  doc : As numpy's `x[indices] = value`, or adds the values if `accumulate`.
  args : (Tensor x, Tensor[] indices, Tensor value, bool accumulate = false)
  output : Tensor(out)
  inplace : (x -> out)
  backward : index_put_grad

- backward_op : index_put_grad
  forward : index_put (Tensor x, Tensor[] indices, Tensor value, bool accumulate = false) -> Tensor(out)
  args : (Tensor x, Tensor[] indices, Tensor value, Tensor out_grad, bool accumulate = false)
  output : Tensor(x_grad), Tensor(value_grad)
  no_need_buffer : x, value

- op : masked_select
  doc : A vector of the elements where `mask` holds.
  args : (Tensor x, Tensor mask)
  output : Tensor(out)
  backward : masked_select_grad
  traits : sized_by_data

- backward_op : masked_select_grad
  forward : masked_select (Tensor x, Tensor mask) -> Tensor(out)
  args : (Tensor x, Tensor mask, Tensor out_grad)
  output : Tensor(x_grad)
  no_need_buffer : x

- op : repeat_interleave
  doc : Repeats each slice along an axis.
  args : (Tensor x, int repeats, int axis, int64_t output_size = -1)
  output : Tensor(out)
  backward : repeat_interleave_grad

- backward_op : repeat_interleave_grad
  forward : repeat_interleave (Tensor x, int repeats, int axis, int64_t output_size = -1) -> Tensor(out)
  args : (Tensor x, Tensor out_grad, int repeats, int axis, int64_t output_size = -1)
  output : Tensor(x_grad)
  no_need_buffer : x

- op : repeat_interleave_with_tensor_index
  doc : Repeats each slice along an axis its own number of times.
  args : (Tensor x, Tensor repeats, int axis, int64_t output_size = -1)
  output : Tensor(out)
  backward : repeat_interleave_with_tensor_index_grad

- backward_op : repeat_interleave_with_tensor_index_grad
  forward : repeat_interleave_with_tensor_index (Tensor x, Tensor repeats, int axis, int64_t output_size = -1) -> Tensor(out)
  args : (Tensor x, Tensor repeats, Tensor out_grad, int axis, int64_t output_size = -1)
  output : Tensor(x_grad)
  no_need_buffer : x

- op : take_slices
  doc : As `numpy.take`, for indices of any shape that are known to be in range and not negative.
  args : (Tensor x, Tensor index, int axis)
  output : Tensor(out)
  traits : own

- op : scatter_rows
  doc : Merges rows[i] into x[index[i]], by assign, add, multiply, maximum or minimum. The indices are as for `take_slices`.
  args : (Tensor x, Tensor index, Tensor rows, str combine)
  output : Tensor(out)
  traits : own, patches

- op : reshape
  doc : The same elements in another shape. A size of -1 is worked out, and 0 copies that of `x`.
  args : (Tensor x, IntArray shape)
  output : Tensor(out)
  inplace : (x -> out)
  backward : reshape_grad
  traits : view, strided, reshaping, total

- backward_op : reshape_grad
  forward : reshape (Tensor x, IntArray shape) -> Tensor(out)
  args : (Tensor x, Tensor out_grad)
  output : Tensor(x_grad)
  no_need_buffer : x

- op : reshape_as
  doc : The same elements in the shape of `target`.
  args : (Tensor x, Tensor target)
  output : Tensor(out)
  no_need_buffer : target
  traits : own, to_shape, reshaping, total
  backward : reshape_as_grad

- backward_op : reshape_as_grad
  forward : reshape_as (Tensor x, Tensor target) -> Tensor(out)
  args : (Tensor x, Tensor out_grad)
  output : Tensor(x_grad)
  no_need_buffer : x
  invoke : reshape_as(out_grad, x)

- op : transpose
  doc : Reorders the axes.
  args : (Tensor x, int[] perm)
  output : Tensor(out)
  inplace : (x -> out)
  backward : transpose_grad
  traits : view, strided, total

- backward_op : transpose_grad
  forward : transpose (Tensor x, int[] perm) -> Tensor(out)
  args : (Tensor out_grad, int[] perm)
  output : Tensor(x_grad)

- op : squeeze
  doc : Drops those of the given axes, or of all, whose size is 1.
  args : (Tensor x, IntArray axis = {})
  output : Tensor(out)
  inplace : (x -> out)
  backward : squeeze_grad
  traits : view, reshaping, total

- backward_op : squeeze_grad
  forward : squeeze (Tensor x, IntArray axis = {}) -> Tensor(out)
  args : (Tensor x, Tensor out_grad, IntArray axis = {})
  output : Tensor(x_grad)
  no_need_buffer : x

- op : unsqueeze
  doc : Inserts axes of size 1, one after another.
  args : (Tensor x, IntArray axis = {})
  output : Tensor(out)
  inplace : (x -> out)
  backward : unsqueeze_grad
  traits : view, reshaping, total

- backward_op : unsqueeze_grad
  forward : unsqueeze (Tensor x, IntArray axis = {}) -> Tensor(out)
  args : (Tensor x, Tensor out_grad, IntArray axis = {})
  output : Tensor(x_grad)
  no_need_buffer : x

- op : flatten
  doc : Merges a range of axes, both ends included.
  args : (Tensor x, int start_axis = 1, int stop_axis = 1)
  output : Tensor(out)
  inplace : (x -> out)
  backward : flatten_grad
  traits : view, reshaping, total

- backward_op : flatten_grad
  forward : flatten (Tensor x, int start_axis = 1, int stop_axis = 1) -> Tensor(out)
  args : (Tensor x, Tensor out_grad)
  output : Tensor(x_grad)
  no_need_buffer : x

- op : expand
  doc : Broadcasts to a shape, in which -1 keeps a size.
  args : (Tensor x, IntArray shape = {})
  output : Tensor(out)
  traits : strided, expanding, total
  backward : expand_grad

- backward_op : expand_grad
  forward : expand (Tensor x, IntArray shape = {}) -> Tensor(out)
  args : (Tensor x, Tensor out_grad, IntArray shape = {})
  output : Tensor(x_grad)
  no_need_buffer : x

- op : expand_as
  doc : Broadcasts to the shape of `y`, or without it to `target_shape`.
  args : (Tensor x, Tensor y, int64_t[] target_shape = {})
  output : Tensor(out)
  optional : y
  no_need_buffer : y
  traits : to_shape, expanding, total
  backward : expand_as_grad

- backward_op : expand_as_grad
  forward : expand_as (Tensor x, Tensor y, int64_t[] target_shape = {}) -> Tensor(out)
  args : (Tensor x, Tensor out_grad, int64_t[] target_shape = {})
  output : Tensor(x_grad)
  no_need_buffer : x

- op : broadcast_tensors
  doc : Broadcasts tensors against each other.
  args : (Tensor[] input)
  output : Tensor[](out)
  backward : broadcast_tensors_grad

- backward_op : broadcast_tensors_grad
  forward : broadcast_tensors (Tensor[] input) -> Tensor[](out)
  args : (Tensor[] input, Tensor[] out_grad)
  output : Tensor[](input_grad)
  no_need_buffer : input

- op : meshgrid
  doc : Spreads each vector along its own axis of a common grid.
  args : (Tensor[] inputs)
  output : Tensor[](out)
  backward : meshgrid_grad

- backward_op : meshgrid_grad
  forward : meshgrid (Tensor[] inputs) -> Tensor[](out)
  args : (Tensor[] inputs, Tensor[] out_grad)
  output : Tensor[](inputs_grad)
  no_need_buffer : inputs

- op : tile
  doc : Repeats the whole tensor along each axis.
  args : (Tensor x, IntArray repeat_times = {})
  output : Tensor(out)
  traits : total
  backward : tile_grad

- backward_op : tile_grad
  forward : tile (Tensor x, IntArray repeat_times = {}) -> Tensor(out)
  args : (Tensor x, Tensor out_grad, IntArray repeat_times = {})
  output : Tensor(x_grad)
  no_need_buffer : x

- op : flip
  doc : Reverses some axes.
  args : (Tensor x, int[] axis)
  output : Tensor(out)
  traits : strided, total
  backward : flip_grad

- backward_op : flip_grad
  forward : flip (Tensor x, int[] axis) -> Tensor(out)
  args : (Tensor out_grad, int[] axis)
  output : Tensor(x_grad)
  invoke : flip(out_grad, axis)

- op : roll
  doc : Rotates along some axes, or the flattened tensor if none is given.
  args : (Tensor x, IntArray shifts = {}, int64_t[] axis = {})
  output : Tensor(out)
  backward : roll_grad

- backward_op : roll_grad
  forward : roll (Tensor x, IntArray shifts = {}, int64_t[] axis = {}) -> Tensor(out)
  args : (Tensor x, Tensor out_grad, IntArray shifts = {}, int64_t[] axis = {})
  output : Tensor(x_grad)
  no_need_buffer : x

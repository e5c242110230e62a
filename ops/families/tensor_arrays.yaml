- op : create_array
  doc : An empty tensor array.
  args : (DataType dtype)
  output : TensorArray(out)

- op : create_array_like
  doc : An array of tensors of the same shapes, filled with one number.
  args : (TensorArray input, float val = 0.0)
  output : TensorArray(out)

- op : array_length
  doc : The length, with shape [1].
  args : (TensorArray x)
  output : Tensor(out)

- op : array_read
  doc : The tensor at a position.
  args : (TensorArray array, Tensor i)
  output : Tensor(out)
  backward : array_read_grad

- backward_op : array_read_grad
  forward : array_read (TensorArray array, Tensor i) -> Tensor(out)
  args : (Tensor i, Tensor out_grad)
  output : TensorArray(array_grad)

- op : array_write
  doc : The array with `x` at a position. It grows as needed.
  args : (TensorArray array, Tensor x, Tensor i)
  output : TensorArray(out)
  inplace : (array -> out)
  data_type : x
  traits : in_place_only
  backward : array_write_grad

- backward_op : array_write_grad
  forward : array_write (TensorArray array, Tensor x, Tensor i) -> TensorArray(out)
  args : (Tensor x, Tensor i, TensorArray out_grad)
  output : TensorArray(array_grad), Tensor(x_grad)
  no_need_buffer : x

- op : array_to_tensor
  doc : Joins an array's tensors, and gives the size of each along the axis.
  args : (TensorArray x, int axis = 0, bool use_stack = false)
  output : Tensor(out), Tensor(out_index)
  backward : array_to_tensor_grad

- backward_op : array_to_tensor_grad
  forward : array_to_tensor (TensorArray x, int axis = 0, bool use_stack = false) -> Tensor(out), Tensor(out_index)
  args : (TensorArray x, Tensor out_grad, int axis = 0, bool use_stack = false)
  output : TensorArray(x_grad)
  invoke : tensor_to_array(x, out_grad, axis, use_stack)

- op : tensor_to_array
  doc : "Undoes `array_to_tensor`: cuts `joined` into the shapes of the tensors of `x`."
  args : (TensorArray x, Tensor joined, int axis = 0, bool use_stack = false)
  output : TensorArray(out)
  backward : tensor_to_array_grad

- backward_op : tensor_to_array_grad
  forward : tensor_to_array (TensorArray x, Tensor joined, int axis = 0, bool use_stack = false) -> TensorArray(out)
  args : (TensorArray x, TensorArray out_grad, int axis = 0, bool use_stack = false)
  output : Tensor(joined_grad)

- op : array_add
  doc : The sum of two arrays, in which a missing entry is zero.
  args : (TensorArray x, TensorArray y)
  output : TensorArray(out)
  traits : own
  backward : array_add_grad

- backward_op : array_add_grad
  forward : array_add (TensorArray x, TensorArray y) -> TensorArray(out)
  args : (TensorArray out_grad)
  output : TensorArray(x_grad), TensorArray(y_grad)

- op : array_erase
  doc : The array with the entry at a position missing.
  args : (TensorArray array, Tensor i)
  output : TensorArray(out)
  traits : own
  backward : array_erase_grad

- backward_op : array_erase_grad
  forward : array_erase (TensorArray array, Tensor i) -> TensorArray(out)
  args : (Tensor i, TensorArray out_grad)
  output : TensorArray(array_grad)
  invoke : array_erase(out_grad, i)

- op : array_read_like
  doc : The tensor at a position, or zeros shaped as `like` if it is missing.
  args : (TensorArray array, Tensor like, Tensor i)
  output : Tensor(out)
  no_need_buffer : like
  traits : own
  backward : array_read_like_grad

- backward_op : array_read_like_grad
  forward : array_read_like (TensorArray array, Tensor like, Tensor i) -> Tensor(out)
  args : (Tensor i, Tensor out_grad)
  output : TensorArray(array_grad)

- op : array_holds
  doc : Whether there is a tensor at a position.
  args : (TensorArray array, Tensor i)
  output : Tensor(out)
  traits : own

- op: array_move
  doc: A new array, in which each of `targets` holds the entry at the matching one of `sources`.
  args: (TensorArray array, Tensor sources, Tensor targets)
  output: TensorArray(out)
  traits: own
  backward: array_move_grad

- backward_op: array_move_grad
  forward: array_move (TensorArray array, Tensor sources, Tensor targets) -> TensorArray(out)
  args: (Tensor sources, Tensor targets, TensorArray out_grad)
  output: TensorArray(array_grad)
  invoke: array_move(out_grad, targets, sources)

- op: slice_array_dense
  doc: The tensor at a position, which may count from the end.
  args: (TensorArray input, Tensor starts)
  output: Tensor(out)
  backward: slice_array_dense_grad

- backward_op: slice_array_dense_grad
  forward: slice_array_dense (TensorArray input, Tensor starts) -> Tensor(out)
  args: (TensorArray input, Tensor starts, Tensor out_grad)
  output: TensorArray(input_grad)

- op: slice_array
  doc: A range of an array, clamped as in Python.
  args: (TensorArray input, Tensor starts, Tensor ends)
  output: TensorArray(out)
  backward: slice_array_grad

- backward_op: slice_array_grad
  forward: slice_array (TensorArray input, Tensor starts, Tensor ends) -> TensorArray(out)
  args: (TensorArray input, Tensor starts, Tensor ends, TensorArray out_grad)
  output: TensorArray(input_grad)

- op: array_pop
  doc: The array without the tensor at a position, and that tensor.
  args: (TensorArray input, int index = -1)
  output: TensorArray(array_out), Tensor(out)
  inplace: (input -> array_out)
  backward: array_pop_grad

- backward_op: array_pop_grad
  forward: array_pop (TensorArray input, int index = -1) -> TensorArray(array_out), Tensor(out)
  args: (TensorArray input, TensorArray array_out_grad, Tensor out_grad, int index = -1)
  output: TensorArray(input_grad)

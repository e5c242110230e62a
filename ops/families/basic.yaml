- op : data
  doc : An input of the program.
  args : (str name, IntArray shape, DataType dtype, Place place)
  output : Tensor(out)
  hand_written : true

- op : fetch
  doc : An output of the program.
  args : (Tensor x, str name, int col)
  output : Tensor(out)
  hand_written : true

- op : assign
  doc : The same value.
  args : (Tensor x)
  output : Tensor(out)
  inplace : (x -> out)
  traits : amp_exempt, total
  backward : assign_grad

- backward_op : assign_grad
  forward : assign (Tensor x) -> Tensor(out)
  args : (Tensor out_grad)
  output : Tensor(x_grad)
  invoke : assign(out_grad)

- op : assign_out
  doc : The value of `x`, which the in-place form stores in `output`.
  args : (Tensor x, Tensor output)
  output : Tensor(out)
  inplace : (output -> out)
  no_need_buffer : output
  traits : in_place_only
  backward : assign_out_grad

- backward_op : assign_out_grad
  forward : assign_out (Tensor x, Tensor output) -> Tensor(out)
  args : (Tensor out_grad)
  output : Tensor(x_grad)
  invoke : assign(out_grad)

- op : share_data
  doc : The same value, through which no gradient passes.
  args : (Tensor x)
  output : Tensor(out)
  inplace : (x -> out)
  traits : view, total

- op : hollow
  doc : A tensor of the type of `x` that holds no data.
  args : (Tensor x)
  output : Tensor(out)
  no_need_buffer : x
  traits : own

- op : cast
  doc : Converts to another dtype. Floats round toward zero; complex numbers lose their imaginary part.
  args : (Tensor x, DataType dtype)
  output : Tensor(out)
  inplace : (x -> out)
  traits : elementwise, amp_exempt, total
  backward : cast_grad

- backward_op : cast_grad
  forward : cast (Tensor x, DataType dtype) -> Tensor(out)
  args : (Tensor x, Tensor out_grad)
  output : Tensor(x_grad)
  no_need_buffer : x

- op : shape
  doc : The shape, as int32.
  args : (Tensor input)
  output : Tensor(out)
  no_need_buffer : input
  traits : total

- op : shape64
  doc : The shape, as int64.
  args : (Tensor input)
  output : Tensor(out)
  no_need_buffer : input
  traits : total

- op : numel
  doc : The number of elements.
  args : (Tensor x)
  output : Tensor(size)
  no_need_buffer : x
  traits : public, total

- op : select_input
  doc : Gives `x` if the one element of `mask` is 0, and `y` if it is 1.
  args : (Tensor mask, Tensor x, Tensor y)
  output : Tensor(out)
  data_type : x
  backward : select_input_grad

- backward_op : select_input_grad
  forward : select_input (Tensor mask, Tensor x, Tensor y) -> Tensor(out)
  args : (Tensor mask, Tensor x, Tensor y, Tensor out_grad)
  output : Tensor(x_grad), Tensor(y_grad)
  no_need_buffer : x, y

- op : is_empty
  doc : Whether there are no elements.
  args : (Tensor x)
  output : Tensor(out)
  output_dtypes : out = bool

- op : full
  doc : A tensor filled with one number.
  args : (IntArray shape, Scalar(double) value, DataType dtype = DataType::FLOAT32, Place place = CPUPlace())
  output : Tensor(out)
  traits : fill, total

- op : full_like
  doc : A tensor of the shape of `x`, filled with one number.
  args : (Tensor x, Scalar value, DataType dtype = DataType::UNDEFINED, Place place = CPUPlace())
  output : Tensor(out)
  no_need_buffer : x
  traits : fill, total

- op : full_with_tensor
  doc : A tensor filled with the one element of `value`.
  args : (Tensor value, IntArray shape, DataType dtype = DataType::FLOAT32)
  output : Tensor(out)
  backward : full_with_tensor_grad

- backward_op : full_with_tensor_grad
  forward : full_with_tensor (Tensor value, IntArray shape, DataType dtype = DataType::FLOAT32) -> Tensor(out)
  args : (Tensor value, Tensor out_grad, IntArray shape)
  output : Tensor(value_grad)
  no_need_buffer : value

- op : full_int_array
  doc : A vector of the given integers.
  args : (int64_t[] value, DataType dtype = DataType::INT64, Place place = CPUPlace())
  output : Tensor(out)
  traits : literal, total

- op : assign_value
  doc : A tensor of the given numbers, in row-major order.
  args : (int[] shape, DataType dtype, Scalar[] values, Place place = CPUPlace())
  output : Tensor(out)
  traits : literal, total

- op : empty
  doc : A tensor whose values do not matter. They are zeros.
  args : (IntArray shape, DataType dtype = DataType::FLOAT32, Place place = CPUPlace())
  output : Tensor(out)

- op : empty_like
  doc : As `empty`, with the shape of `x`.
  args : (Tensor x, DataType dtype = DataType::UNDEFINED, Place place = CPUPlace())
  output : Tensor(out)
  no_need_buffer : x

- op : arange
  doc : The numbers from `start` up to but without `end`, `step` apart.
  args : (Tensor start, Tensor end, Tensor step, DataType dtype, Place place = CPUPlace())
  output : Tensor(out)
  dtypes : int, float

- op : iota
  doc : The int64 vector 0, 1, ..., `count` - 1.
  args : (Scalar(int64_t) count)
  output : Tensor(out)
  traits : own

- op : linspace
  doc : Evenly spaced numbers from `start` to `stop`, both included.
  args : (Tensor start, Tensor stop, Tensor number, DataType dtype, Place place = CPUPlace())
  output : Tensor(out)
  dtypes : int, float

- op : eye
  doc : A matrix with ones on its diagonal. It is square if `num_columns` is -1.
  args : (Scalar num_rows, Scalar num_columns, DataType dtype = DataType::FLOAT32, Place place = CPUPlace())
  output : Tensor(out)

- op : sequence_mask
  doc : For each length, which of `max_len` positions lie before it. A negative `max_len` means the longest.
  args : (Tensor x, Scalar(int) max_len, DataType out_dtype)
  output : Tensor(out)
  dtypes : int, float

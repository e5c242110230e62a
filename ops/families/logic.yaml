- op : equal
  doc : Whether `x == y`.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  inplace : (x -> out)
  traits : elementwise, broadcast, public

- op : not_equal
  doc : Whether `x != y`.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  inplace : (x -> out)
  traits : elementwise, broadcast, public

- op : less_than
  doc : Whether `x < y`.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : bool, int, float
  traits : elementwise, broadcast, public

- op : less_equal
  doc : Whether `x <= y`.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : bool, int, float
  traits : elementwise, broadcast, public

- op : greater_than
  doc : Whether `x > y`.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : bool, int, float
  traits : elementwise, broadcast, public

- op : greater_equal
  doc : Whether `x >= y`.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : bool, int, float
  traits : elementwise, broadcast, public

- op : logical_and
  doc : Whether both are nonzero.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  inplace : (x -> out)
  traits : elementwise, broadcast, public

- op : logical_or
  doc : Whether either is nonzero.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  inplace : (x -> out)
  traits : elementwise, broadcast, public

- op : logical_xor
  doc : Whether exactly one is nonzero.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  inplace : (x -> out)
  traits : elementwise, broadcast, public

- op : logical_not
  doc : Whether it is zero.
  args : (Tensor x)
  output : Tensor(out)
  inplace : (x -> out)
  traits : elementwise, public

- op : bitwise_and
  doc : The bits that are set in both.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : bool, int
  traits : elementwise, broadcast

- op : bitwise_or
  doc : The bits that are set in either.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : bool, int
  traits : elementwise, broadcast

- op : bitwise_xor
  doc : The bits that are set in exactly one.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : bool, int
  traits : elementwise, broadcast

- op : bitwise_not
  doc : Flips every bit.
  args : (Tensor x)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : bool, int
  traits : elementwise

- op : bitwise_left_shift
  doc : Shifts left by `y` bits.
  args : (Tensor x, Tensor y, bool is_arithmetic = true)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int
  traits : elementwise, broadcast

- op : bitwise_right_shift
  doc : Shifts right by `y` bits, keeping the sign if `is_arithmetic`.
  args : (Tensor x, Tensor y, bool is_arithmetic = true)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int
  traits : elementwise, broadcast

- op : isnan
  doc : Whether it is NaN.
  args : (Tensor x)
  output : Tensor(out)
  traits : elementwise, public

- op : isinf
  doc : Whether it is infinite.
  args : (Tensor x)
  output : Tensor(out)
  traits : elementwise, public

- op : isfinite
  doc : Whether it is neither infinite nor NaN.
  args : (Tensor x)
  output : Tensor(out)
  traits : elementwise, public

- op : isclose
  doc : Whether `abs(x - y) <= atol + rtol * abs(y)`.
  args : (Tensor x, Tensor y, Scalar(double) rtol = 1e-5, Scalar(double) atol = 1e-8, bool equal_nan = false)
  output : Tensor(out)
  traits : elementwise, broadcast

- op : allclose
  doc : Whether `isclose` holds everywhere.
  args : (Tensor x, Tensor y, Scalar(double) rtol = 1e-5, Scalar(double) atol = 1e-8, bool equal_nan = false)
  output : Tensor(out)

- op : equal_all
  doc : Whether the shapes and all elements are equal.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  traits : public

- op : where
  doc : Gives `x` where the condition holds, and `y` elsewhere.
  args : (Tensor condition, Tensor x, Tensor y)
  output : Tensor(out)
  inplace : (x -> out)
  data_type : x
  traits : elementwise, broadcast
  backward : where_grad

- backward_op : where_grad
  forward : where (Tensor condition, Tensor x, Tensor y) -> Tensor(out)
  args : (Tensor condition, Tensor x, Tensor y, Tensor out_grad)
  output : Tensor(x_grad), Tensor(y_grad)
  no_need_buffer : x, y

- op : masked_fill
  doc : Gives `value` where `mask` holds, and `x` elsewhere.
  args : (Tensor x, Tensor mask, Tensor value)
  output : Tensor(out)
  inplace : (x -> out)
  traits : elementwise, broadcast
  backward : masked_fill_grad

- backward_op : masked_fill_grad
  forward : masked_fill (Tensor x, Tensor mask, Tensor value) -> Tensor(out)
  args : (Tensor x, Tensor mask, Tensor value, Tensor out_grad)
  output : Tensor(x_grad), Tensor(value_grad)
  no_need_buffer : x, value

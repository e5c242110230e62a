- op : equal
  doc : Whether `x == y`.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  inplace : (x -> out)
  traits : elementwise, broadcast, public, commutative, total

- op : not_equal
  doc : Whether `x != y`.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  inplace : (x -> out)
  traits : elementwise, broadcast, public, commutative, total

- op : less_than
  doc : Whether `x < y`.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : bool, int, float
  traits : elementwise, broadcast, public, total

- op : less_equal
  doc : Whether `x <= y`.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : bool, int, float
  traits : elementwise, broadcast, public, total

- op : greater_than
  doc : Whether `x > y`.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : bool, int, float
  traits : elementwise, broadcast, public, total

- op : greater_equal
  doc : Whether `x >= y`.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : bool, int, float
  traits : elementwise, broadcast, public, total

- op : logical_and
  doc : Whether both are nonzero.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  inplace : (x -> out)
  traits : elementwise, broadcast, public, commutative, total
  neutral : 1

- op : logical_or
  doc : Whether either is nonzero.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  inplace : (x -> out)
  traits : elementwise, broadcast, public, commutative, total
  neutral : 0

- op : logical_xor
  doc : Whether exactly one is nonzero.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  inplace : (x -> out)
  traits : elementwise, broadcast, public, commutative, total
  neutral : 0

- op : logical_not
  doc : Whether it is zero.
  args : (Tensor x)
  output : Tensor(out)
  inplace : (x -> out)
  traits : elementwise, public, total

- op : bitwise_and
  doc : The bits that are set in both.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : bool, int
  traits : elementwise, broadcast, commutative, total
  neutral : -1

- op : bitwise_or
  doc : The bits that are set in either.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : bool, int
  traits : elementwise, broadcast, commutative, total
  neutral : 0

- op : bitwise_xor
  doc : The bits that are set in exactly one.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : bool, int
  traits : elementwise, broadcast, commutative, total
  neutral : 0

- op : bitwise_not
  doc : Flips every bit.
  args : (Tensor x)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : bool, int
  traits : elementwise, total

- op : bitwise_left_shift
  doc : Shifts left by `y` bits.
  args : (Tensor x, Tensor y, bool is_arithmetic = true)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int
  traits : elementwise, broadcast, total
  neutral : 0

- op : bitwise_right_shift
  doc : Shifts right by `y` bits, keeping the sign if `is_arithmetic`.
  args : (Tensor x, Tensor y, bool is_arithmetic = true)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int
  traits : elementwise, broadcast, total
  neutral : 0

- op : isnan
  doc : Whether it is NaN.
  args : (Tensor x)
  output : Tensor(out)
  traits : elementwise, public, total

- op : isinf
  doc : Whether it is infinite.
  args : (Tensor x)
  output : Tensor(out)
  traits : elementwise, public, total

- op : isfinite
  doc : Whether it is neither infinite nor NaN.
  args : (Tensor x)
  output : Tensor(out)
  traits : elementwise, public, total

- op : isclose
  doc : Whether `abs(x - y) <= atol + rtol * abs(y)`.
  args : (Tensor x, Tensor y, Scalar(double) rtol = 1e-5, Scalar(double) atol = 1e-8, bool equal_nan = false)
  output : Tensor(out)
  traits : elementwise, broadcast, total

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
  traits : elementwise, broadcast, total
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
  traits : elementwise, broadcast, total
  backward : masked_fill_grad

- backward_op : masked_fill_grad
  forward : masked_fill (Tensor x, Tensor mask, Tensor value) -> Tensor(out)
  args : (Tensor x, Tensor mask, Tensor value, Tensor out_grad)
  output : Tensor(x_grad), Tensor(value_grad)
  no_need_buffer : x, value

- op : add
  doc : The sum.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  inplace : (x -> out)
  traits : elementwise, broadcast, commutative, total
  neutral : -0.0
  backward : add_grad

- backward_op : add_grad
  forward : add (Tensor x, Tensor y) -> Tensor(out)
  args : (Tensor x, Tensor y, Tensor out_grad, int axis = -1)
  output : Tensor(x_grad), Tensor(y_grad)
  no_need_buffer : x, y

- op : subtract
  doc : The difference.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int, float, complex
  traits : elementwise, broadcast, total
  neutral : 0
  backward : subtract_grad

- backward_op : subtract_grad
  forward : subtract (Tensor x, Tensor y) -> Tensor(out)
  args : (Tensor x, Tensor y, Tensor out_grad, int axis = -1)
  output : Tensor(x_grad), Tensor(y_grad)
  no_need_buffer : x, y

- op : multiply
  doc : The product.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  inplace : (x -> out)
  traits : elementwise, broadcast, public, commutative, total
  neutral : 1
  backward : multiply_grad

- backward_op : multiply_grad
  forward : multiply (Tensor x, Tensor y) -> Tensor(out)
  args : (Tensor x, Tensor y, Tensor out_grad, int axis = -1)
  output : Tensor(x_grad), Tensor(y_grad)

- op : divide
  doc : The quotient. That of integers rounds toward zero.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int, float, complex
  traits : elementwise, broadcast, dividing, total
  neutral : 1
  backward : divide_grad

- backward_op : divide_grad
  forward : divide (Tensor x, Tensor y) -> Tensor(out)
  args : (Tensor x, Tensor y, Tensor out, Tensor out_grad, int axis = -1)
  output : Tensor(x_grad), Tensor(y_grad)
  no_need_buffer : x

- op : floor_divide
  doc : The quotient, rounded down.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int, float
  traits : elementwise, broadcast, public, dividing, total

- op : remainder
  doc : What `floor_divide` leaves, with the sign of `y`.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int, float
  traits : elementwise, broadcast, stepwise, public, dividing, total
  backward : remainder_grad

- backward_op : remainder_grad
  forward : remainder (Tensor x, Tensor y) -> Tensor(out)
  args : (Tensor x, Tensor y, Tensor out_grad)
  output : Tensor(x_grad), Tensor(y_grad)

- op : elementwise_pow
  doc : Raises `x` to the power `y`.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  dtypes : int, float, complex
  traits : elementwise, broadcast, amp_float32, expensive, total
  neutral : 1
  backward : elementwise_pow_grad

- backward_op : elementwise_pow_grad
  forward : elementwise_pow (Tensor x, Tensor y) -> Tensor(out)
  args : (Tensor x, Tensor y, Tensor out_grad)
  output : Tensor(x_grad), Tensor(y_grad)

- op : maximum
  doc : The larger one; NaN if either is.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  dtypes : bool, int, float
  traits : elementwise, broadcast, public, total
  backward : maximum_grad

- backward_op : maximum_grad
  forward : maximum (Tensor x, Tensor y) -> Tensor(out)
  args : (Tensor x, Tensor y, Tensor out_grad)
  output : Tensor(x_grad), Tensor(y_grad)

- op : minimum
  doc : The smaller one; NaN if either is.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  dtypes : bool, int, float
  traits : elementwise, broadcast, public, total
  backward : minimum_grad

- backward_op : minimum_grad
  forward : minimum (Tensor x, Tensor y) -> Tensor(out)
  args : (Tensor x, Tensor y, Tensor out_grad)
  output : Tensor(x_grad), Tensor(y_grad)

- op : fmax
  doc : The larger one; NaN only if both are.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  dtypes : bool, int, float
  traits : elementwise, broadcast, public, total
  backward : fmax_grad

- backward_op : fmax_grad
  forward : fmax (Tensor x, Tensor y) -> Tensor(out)
  args : (Tensor x, Tensor y, Tensor out_grad)
  output : Tensor(x_grad), Tensor(y_grad)

- op : fmin
  doc : The smaller one; NaN only if both are.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  dtypes : bool, int, float
  traits : elementwise, broadcast, public, total
  backward : fmin_grad

- backward_op : fmin_grad
  forward : fmin (Tensor x, Tensor y) -> Tensor(out)
  args : (Tensor x, Tensor y, Tensor out_grad)
  output : Tensor(x_grad), Tensor(y_grad)

- op : atan2
  doc : The angle of the point with ordinate `x` and abscissa `y`.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  dtypes : int, float
  traits : elementwise, broadcast, public, expensive, total
  backward : atan2_grad

- backward_op : atan2_grad
  forward : atan2 (Tensor x, Tensor y) -> Tensor(out)
  args : (Tensor x, Tensor y, Tensor out_grad)
  output : Tensor(x_grad), Tensor(y_grad)

- op : heaviside
  doc : Gives 0 where `x` is negative, 1 where it is positive, and `y` where it is 0.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  dtypes : int, float
  traits : elementwise, broadcast, stepwise, public, total
  backward : heaviside_grad

- backward_op : heaviside_grad
  forward : heaviside (Tensor x, Tensor y) -> Tensor(out)
  args : (Tensor x, Tensor y, Tensor out_grad)
  output : Tensor(x_grad), Tensor(y_grad)
  no_need_buffer : y

- op : copysign
  doc : The magnitude of `x` with the sign of `y`.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : float
  traits : elementwise, broadcast, public, total
  backward : copysign_grad

- backward_op : copysign_grad
  forward : copysign (Tensor x, Tensor y) -> Tensor(out)
  args : (Tensor x, Tensor y, Tensor out_grad)
  output : Tensor(x_grad), Tensor(y_grad)

- op : pow
  doc : Raises to the power of one number.
  args : (Tensor x, Scalar y = 1.0)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int, float, complex
  traits : elementwise, amp_float32, total
  backward : pow_grad

- backward_op : pow_grad
  forward : pow (Tensor x, Scalar y = 1.0) -> Tensor(out)
  args : (Tensor x, Tensor out_grad, Scalar y = 1.0)
  output : Tensor(x_grad)

- op : scale
  doc : Gives `x * scale + bias`, or `(x + bias) * scale`.
  args : (Tensor x, Scalar scale = 1.0, Scalar bias = 0.0, bool bias_after_scale = true)
  output : Tensor(out)
  inplace : (x -> out)
  traits : elementwise, total
  backward : scale_grad

- backward_op : scale_grad
  forward : scale (Tensor x, Scalar scale = 1.0, Scalar bias = 0.0, bool bias_after_scale = true) -> Tensor(out)
  args : (Tensor out_grad, Scalar scale = 1.0)
  output : Tensor(x_grad)
  invoke : scale(out_grad, scale, 0.0, true)

- op : increment
  doc : Adds one number.
  args : (Tensor x, float value = 1.0)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int, float
  traits : total

- op : clip
  doc : Limits to the range from `min` to `max`.
  args : (Tensor x, Scalar(float) min, Scalar(float) max)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int, float
  traits : elementwise, total
  backward : clip_grad

- backward_op : clip_grad
  forward : clip (Tensor x, Scalar(float) min, Scalar(float) max) -> Tensor(out)
  args : (Tensor x, Tensor out_grad, Scalar(float) min, Scalar(float) max)
  output : Tensor(x_grad)

- op : lerp
  doc : Gives `x + weight * (y - x)`.
  args : (Tensor x, Tensor y, Tensor weight)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : float
  traits : elementwise, broadcast, total
  backward : lerp_grad

- backward_op : lerp_grad
  forward : lerp (Tensor x, Tensor y, Tensor weight) -> Tensor(out)
  args : (Tensor x, Tensor y, Tensor weight, Tensor out, Tensor out_grad)
  output : Tensor(x_grad), Tensor(y_grad)
  no_need_buffer : out

- op : add_n
  doc : The sum of tensors of one shape.
  args : (Tensor[] inputs)
  output : Tensor(out)
  traits : total
  backward : add_n_grad

- backward_op : add_n_grad
  forward : add_n (Tensor[] inputs) -> Tensor(out)
  args : (Tensor[] inputs, Tensor out_grad)
  output : Tensor[](inputs_grad)
  no_need_buffer : inputs

- op : fmod
  doc : The remainder of x / y that has the sign of x.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  dtypes : float
  traits : elementwise, broadcast, own, total

- op : gcd
  doc : The greatest common divisor, which is never negative.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int
  traits : own, public, commutative

- op : abs
  doc : The magnitude.
  args : (Tensor x)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int, float, complex
  traits : elementwise, public, total
  backward : abs_grad

- backward_op : abs_grad
  forward : abs (Tensor x) -> Tensor(out)
  args : (Tensor x, Tensor out_grad)
  output : Tensor(x_grad)

- op : sign
  doc : Gives -1, 0 or 1.
  args : (Tensor x)
  output : Tensor(out)
  dtypes : int, float
  traits : elementwise, stepwise, public, total
  backward : sign_grad

- backward_op : sign_grad
  forward : sign (Tensor x) -> Tensor(out)
  args : (Tensor out_grad)
  output : Tensor(x_grad)
  no_need_buffer : out_grad
  invoke : full_like(out_grad, 0)

- op : exp
  doc : The exponential.
  args : (Tensor x)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int, float, complex
  traits : elementwise, amp_float32, public, total
  backward : exp_grad

- backward_op : exp_grad
  forward : exp (Tensor x) -> Tensor(out)
  args : (Tensor out, Tensor out_grad)
  output : Tensor(x_grad)

- op : expm1
  doc : Gives `exp(x) - 1`, accurate near 0.
  args : (Tensor x)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int, float, complex
  traits : elementwise, amp_float32, public, total
  backward : expm1_grad

- backward_op : expm1_grad
  forward : expm1 (Tensor x) -> Tensor(out)
  args : (Tensor out, Tensor out_grad)
  output : Tensor(x_grad)

- op : log
  doc : The natural logarithm.
  args : (Tensor x)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int, float, complex
  traits : elementwise, amp_float32, public, total
  backward : log_grad

- backward_op : log_grad
  forward : log (Tensor x) -> Tensor(out)
  args : (Tensor x, Tensor out_grad)
  output : Tensor(x_grad)

- op : log2
  doc : The logarithm to base 2.
  args : (Tensor x)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int, float, complex
  traits : elementwise, amp_float32, public, total
  backward : log2_grad

- backward_op : log2_grad
  forward : log2 (Tensor x) -> Tensor(out)
  args : (Tensor x, Tensor out_grad)
  output : Tensor(x_grad)

- op : log10
  doc : The logarithm to base 10.
  args : (Tensor x)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int, float, complex
  traits : elementwise, amp_float32, public, total
  backward : log10_grad

- backward_op : log10_grad
  forward : log10 (Tensor x) -> Tensor(out)
  args : (Tensor x, Tensor out_grad)
  output : Tensor(x_grad)

- op : log1p
  doc : Gives `log(1 + x)`, accurate near 0.
  args : (Tensor x)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int, float, complex
  traits : elementwise, amp_float32, public, total
  backward : log1p_grad

- backward_op : log1p_grad
  forward : log1p (Tensor x) -> Tensor(out)
  args : (Tensor x, Tensor out_grad)
  output : Tensor(x_grad)

- op : sqrt
  doc : The square root.
  args : (Tensor x)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int, float, complex
  traits : elementwise, public, total
  backward : sqrt_grad

- backward_op : sqrt_grad
  forward : sqrt (Tensor x) -> Tensor(out)
  args : (Tensor out, Tensor out_grad)
  output : Tensor(x_grad)

- op : rsqrt
  doc : Gives `1 / sqrt(x)`.
  args : (Tensor x)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int, float, complex
  traits : elementwise, amp_float32, public, total
  backward : rsqrt_grad

- backward_op : rsqrt_grad
  forward : rsqrt (Tensor x) -> Tensor(out)
  args : (Tensor out, Tensor out_grad)
  output : Tensor(x_grad)

- op : square
  doc : Gives `x * x`.
  args : (Tensor x)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int, float, complex
  traits : elementwise, amp_float32, public, total
  backward : square_grad

- backward_op : square_grad
  forward : square (Tensor x) -> Tensor(out)
  args : (Tensor x, Tensor out_grad)
  output : Tensor(x_grad)

- op : reciprocal
  doc : Gives `1 / x`.
  args : (Tensor x)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int, float, complex
  traits : elementwise, amp_float32, public, total
  backward : reciprocal_grad

- backward_op : reciprocal_grad
  forward : reciprocal (Tensor x) -> Tensor(out)
  args : (Tensor out, Tensor out_grad)
  output : Tensor(x_grad)

- op : sin
  doc : The sine.
  args : (Tensor x)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int, float, complex
  traits : elementwise, public, expensive, total
  backward : sin_grad

- backward_op : sin_grad
  forward : sin (Tensor x) -> Tensor(out)
  args : (Tensor x, Tensor out_grad)
  output : Tensor(x_grad)

- op : cos
  doc : The cosine.
  args : (Tensor x)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int, float, complex
  traits : elementwise, public, expensive, total
  backward : cos_grad

- backward_op : cos_grad
  forward : cos (Tensor x) -> Tensor(out)
  args : (Tensor x, Tensor out_grad)
  output : Tensor(x_grad)

- op : tan
  doc : The tangent.
  args : (Tensor x)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int, float, complex
  traits : elementwise, amp_float32, public, expensive, total
  backward : tan_grad

- backward_op : tan_grad
  forward : tan (Tensor x) -> Tensor(out)
  args : (Tensor x, Tensor out_grad)
  output : Tensor(x_grad)

- op : asin
  doc : The inverse sine.
  args : (Tensor x)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int, float, complex
  traits : elementwise, public, expensive, total
  backward : asin_grad

- backward_op : asin_grad
  forward : asin (Tensor x) -> Tensor(out)
  args : (Tensor x, Tensor out_grad)
  output : Tensor(x_grad)

- op : acos
  doc : The inverse cosine.
  args : (Tensor x)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int, float, complex
  traits : elementwise, public, expensive, total
  backward : acos_grad

- backward_op : acos_grad
  forward : acos (Tensor x) -> Tensor(out)
  args : (Tensor x, Tensor out_grad)
  output : Tensor(x_grad)

- op : atan
  doc : The inverse tangent.
  args : (Tensor x)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int, float, complex
  traits : elementwise, public, expensive, total
  backward : atan_grad

- backward_op : atan_grad
  forward : atan (Tensor x) -> Tensor(out)
  args : (Tensor x, Tensor out_grad)
  output : Tensor(x_grad)

- op : sinh
  doc : The hyperbolic sine.
  args : (Tensor x)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int, float, complex
  traits : elementwise, public, expensive, total
  backward : sinh_grad

- backward_op : sinh_grad
  forward : sinh (Tensor x) -> Tensor(out)
  args : (Tensor x, Tensor out_grad)
  output : Tensor(x_grad)

- op : cosh
  doc : The hyperbolic cosine.
  args : (Tensor x)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int, float, complex
  traits : elementwise, public, expensive, total
  backward : cosh_grad

- backward_op : cosh_grad
  forward : cosh (Tensor x) -> Tensor(out)
  args : (Tensor x, Tensor out_grad)
  output : Tensor(x_grad)

- op : tanh
  doc : The hyperbolic tangent.
  args : (Tensor x)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int, float, complex
  traits : elementwise, public, total
  backward : tanh_grad

- backward_op : tanh_grad
  forward : tanh (Tensor x) -> Tensor(out)
  args : (Tensor out, Tensor out_grad)
  output : Tensor(x_grad)

- op : asinh
  doc : The inverse hyperbolic sine.
  args : (Tensor x)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int, float, complex
  traits : elementwise, public, expensive, total
  backward : asinh_grad

- backward_op : asinh_grad
  forward : asinh (Tensor x) -> Tensor(out)
  args : (Tensor x, Tensor out_grad)
  output : Tensor(x_grad)

- op : acosh
  doc : The inverse hyperbolic cosine.
  args : (Tensor x)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int, float, complex
  traits : elementwise, public, expensive, total
  backward : acosh_grad

- backward_op : acosh_grad
  forward : acosh (Tensor x) -> Tensor(out)
  args : (Tensor x, Tensor out_grad)
  output : Tensor(x_grad)

- op : atanh
  doc : The inverse hyperbolic tangent.
  args : (Tensor x)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int, float, complex
  traits : elementwise, public, expensive, total
  backward : atanh_grad

- backward_op : atanh_grad
  forward : atanh (Tensor x) -> Tensor(out)
  args : (Tensor x, Tensor out_grad)
  output : Tensor(x_grad)

- op : erf
  doc : The error function.
  args : (Tensor x)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int, float
  traits : elementwise, public, expensive, total
  backward : erf_grad

- backward_op : erf_grad
  forward : erf (Tensor x) -> Tensor(out)
  args : (Tensor x, Tensor out_grad)
  output : Tensor(x_grad)

- op : erfinv
  doc : The inverse of the error function.
  args : (Tensor x)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : float
  traits : elementwise, public, total
  backward : erfinv_grad

- backward_op : erfinv_grad
  forward : erfinv (Tensor x) -> Tensor(out)
  args : (Tensor out, Tensor out_grad)
  output : Tensor(x_grad)

- op : logit
  doc : Gives `log(x / (1 - x))`, with `x` kept `eps` away from 0 and 1.
  args : (Tensor x, double eps = 1e-6)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : float
  traits : elementwise, total
  backward : logit_grad

- backward_op : logit_grad
  forward : logit (Tensor x, double eps = 1e-6) -> Tensor(out)
  args : (Tensor x, Tensor out_grad, double eps = 1e-6)
  output : Tensor(x_grad)

- op : floor
  doc : Rounds down.
  args : (Tensor x)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int, float
  traits : elementwise, stepwise, public, total
  backward : floor_grad

- backward_op : floor_grad
  forward : floor (Tensor x) -> Tensor(out)
  args : (Tensor out_grad)
  output : Tensor(x_grad)
  no_need_buffer : out_grad
  invoke : full_like(out_grad, 0)

- op : ceil
  doc : Rounds up.
  args : (Tensor x)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int, float
  traits : elementwise, stepwise, public, total
  backward : ceil_grad

- backward_op : ceil_grad
  forward : ceil (Tensor x) -> Tensor(out)
  args : (Tensor out_grad)
  output : Tensor(x_grad)
  no_need_buffer : out_grad
  invoke : full_like(out_grad, 0)

- op : trunc
  doc : Rounds toward zero.
  args : (Tensor input)
  output : Tensor(out)
  inplace : (input -> out)
  dtypes : int, float
  traits : elementwise, stepwise, total
  backward : trunc_grad

- backward_op : trunc_grad
  forward : trunc (Tensor input) -> Tensor(out)
  args : (Tensor out_grad)
  output : Tensor(input_grad)
  no_need_buffer : out_grad
  invoke : full_like(out_grad, 0)

- op : round
  doc : Rounds to the nearest, and a tie to the even neighbour.
  args : (Tensor x, int decimals = 0)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int, float, complex
  traits : elementwise, stepwise, total
  backward : round_grad

- backward_op : round_grad
  forward : round (Tensor x, int decimals = 0) -> Tensor(out)
  args : (Tensor out_grad)
  output : Tensor(x_grad)
  no_need_buffer : out_grad
  invoke : full_like(out_grad, 0)

- op : i0
  doc : The modified Bessel function of the first kind and order 0.
  args : (Tensor x)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int, float
  traits : elementwise, expensive, public
  backward : i0_grad

- backward_op : i0_grad
  forward : i0 (Tensor x) -> Tensor(out)
  args : (Tensor x, Tensor out_grad)
  output : Tensor(x_grad)

- op : i0e
  doc : Gives `exp(-abs(x)) * i0(x)`, without overflow.
  args : (Tensor x)
  output : Tensor(out)
  dtypes : int, float
  traits : elementwise, expensive, public
  backward : i0e_grad

- backward_op : i0e_grad
  forward : i0e (Tensor x) -> Tensor(out)
  args : (Tensor x, Tensor out, Tensor out_grad)
  output : Tensor(x_grad)

- op : i1
  doc : The modified Bessel function of the first kind and order 1.
  args : (Tensor x)
  output : Tensor(out)
  dtypes : int, float
  traits : elementwise, expensive, public
  backward : i1_grad

- backward_op : i1_grad
  forward : i1 (Tensor x) -> Tensor(out)
  args : (Tensor x, Tensor out, Tensor out_grad)
  output : Tensor(x_grad)

- op : i1e
  doc : Gives `exp(-abs(x)) * i1(x)`, without overflow.
  args : (Tensor x)
  output : Tensor(out)
  dtypes : int, float
  traits : elementwise, expensive, public
  backward : i1e_grad

- backward_op : i1e_grad
  forward : i1e (Tensor x) -> Tensor(out)
  args : (Tensor x, Tensor out, Tensor out_grad)
  output : Tensor(x_grad)

- op : polygamma
  doc : The `n`th derivative of `digamma`.
  args : (Tensor x, int n)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int, float
  traits : elementwise, expensive, public
  backward : polygamma_grad

- backward_op : polygamma_grad
  forward : polygamma (Tensor x, int n) -> Tensor(out)
  args : (Tensor x, Tensor out_grad, int n)
  output : Tensor(x_grad)

- op : gammaincc
  doc : The regularized upper incomplete gamma function, of order `x`, from `y` on. A gradient by `x` is refused.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : float
  traits : elementwise, broadcast, expensive, public
  backward : gammaincc_grad

- backward_op : gammaincc_grad
  forward : gammaincc (Tensor x, Tensor y) -> Tensor(out)
  args : (Tensor x, Tensor y, Tensor out_grad)
  output : Tensor(y_grad)

- op : gammainc
  doc : The regularized lower incomplete gamma function, of order `x`, up to `y`. A gradient by `x` is refused.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : float
  traits : elementwise, broadcast, expensive, public, own
  backward : gammainc_grad

- backward_op : gammainc_grad
  forward : gammainc (Tensor x, Tensor y) -> Tensor(out)
  args : (Tensor x, Tensor y, Tensor out_grad)
  output : Tensor(y_grad)

- op : nextafter
  doc : The number next to `x` in the direction of `y`.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  dtypes : float
  traits : elementwise, public

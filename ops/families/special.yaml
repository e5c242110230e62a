- op : lgamma
  doc : The logarithm of the magnitude of the gamma function. Infinite at its poles.
  args : (Tensor x)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int, float
  traits : elementwise, expensive, public, total
  backward : lgamma_grad

- backward_op : lgamma_grad
  forward : lgamma (Tensor x) -> Tensor(out)
  args : (Tensor x, Tensor out_grad)
  output : Tensor(x_grad)

- op : digamma
  doc : The derivative of `lgamma`. NaN at its poles, which are 0, -1, -2, ...
  args : (Tensor x)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int, float
  traits : elementwise, expensive, public, total
  backward : digamma_grad

- backward_op : digamma_grad
  forward : digamma (Tensor x) -> Tensor(out)
  args : (Tensor x, Tensor out_grad)
  output : Tensor(x_grad)

- op : gammaln
  doc : Another name for `lgamma`.
  args : (Tensor x)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int, float
  traits : elementwise, expensive, public, total
  backward : gammaln_grad

- backward_op : gammaln_grad
  forward : gammaln (Tensor x) -> Tensor(out)
  args : (Tensor x, Tensor out_grad)
  output : Tensor(x_grad)

- op : sinc
  doc : Gives `sin(pi * x) / (pi * x)`, and 1 at 0.
  args : (Tensor x)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int, float
  traits : elementwise, expensive, public, total, own
  backward : sinc_grad

- backward_op : sinc_grad
  forward : sinc (Tensor x) -> Tensor(out)
  args : (Tensor x, Tensor out_grad)
  output : Tensor(x_grad)

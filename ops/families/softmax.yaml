- op: softmax
  doc: exp(x), scaled to sum to 1 along an axis.
  args: (Tensor x, int axis = -1)
  output: Tensor(out)
  dtypes: float
  inplace: (x -> out)
  traits : amp_float32, total
  backward: softmax_grad

- backward_op: softmax_grad
  forward: softmax (Tensor x, int axis = -1) -> Tensor(out)
  args: (Tensor out, Tensor out_grad, int axis = -1)
  output: Tensor(x_grad)

- op: log_softmax
  doc: The logarithm of softmax(x).
  args: (Tensor x, int axis = -1)
  output: Tensor(out)
  dtypes: float
  traits : amp_float32, total
  backward: log_softmax_grad

- backward_op: log_softmax_grad
  forward: log_softmax (Tensor x, int axis = -1) -> Tensor(out)
  args: (Tensor out, Tensor out_grad, int axis = -1)
  output: Tensor(x_grad)

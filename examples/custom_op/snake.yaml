- op : snake
  doc : The activation x + sin(frequency * x)^2 / frequency.
  args : (Tensor x, float frequency = 1.0)
  output : Tensor(out)
  dtypes : float32, float64
  backward : snake_grad

- backward_op : snake_grad
  forward : snake (Tensor x, float frequency = 1.0) -> Tensor(out)
  args : (Tensor x, Tensor out_grad, float frequency)
  output : Tensor(x_grad)

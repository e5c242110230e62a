- op: relu
  doc: The larger of x and 0.
  args: (Tensor x)
  output: Tensor(out)
  dtypes: float
  traits : elementwise, total
  inplace: (x -> out)
  backward: relu_grad

- backward_op: relu_grad
  forward: relu (Tensor x) -> Tensor(out)
  args: (Tensor out, Tensor out_grad)
  output: Tensor(x_grad)

- op: relu6
  doc: x limited to the range from 0 to 6.
  args: (Tensor x)
  output: Tensor(out)
  dtypes: float
  traits : elementwise, total
  backward: relu6_grad

- backward_op: relu6_grad
  forward: relu6 (Tensor x) -> Tensor(out)
  args: (Tensor out, Tensor out_grad)
  output: Tensor(x_grad)

- op: leaky_relu
  doc: x where it is positive, else x times a slope.
  args: (Tensor x, double negative_slope = 0.02)
  output: Tensor(out)
  dtypes: float
  traits : elementwise, total
  inplace: (x -> out)
  backward: leaky_relu_grad

- backward_op: leaky_relu_grad
  forward: leaky_relu (Tensor x, double negative_slope = 0.02) -> Tensor(out)
  args: (Tensor x, Tensor out_grad, double negative_slope = 0.02)
  output: Tensor(x_grad)

- op: thresholded_relu
  doc: x where it exceeds a threshold, else a constant.
  args: (Tensor x, float threshold = 1.0, float value = 0.0)
  output: Tensor(out)
  dtypes: float
  traits : elementwise, total
  inplace: (x -> out)
  backward: thresholded_relu_grad

- backward_op: thresholded_relu_grad
  forward: thresholded_relu (Tensor x, float threshold = 1.0, float value = 0.0) -> Tensor(out)
  args: (Tensor x, Tensor out_grad, float threshold = 1.0, float value = 0.0)
  output: Tensor(x_grad)

- op: elu
  doc: x where it is positive, else alpha (exp(x) - 1).
  args: (Tensor x, float alpha = 1.0)
  output: Tensor(out)
  dtypes: float
  traits : elementwise, total
  inplace: (x -> out)
  backward: elu_grad

- backward_op: elu_grad
  forward: elu (Tensor x, float alpha = 1.0) -> Tensor(out)
  args: (Tensor x, Tensor out, Tensor out_grad, float alpha = 1.0)
  output: Tensor(x_grad)

- op: selu
  doc: elu times a scale.
  args: (Tensor x, float scale = 1.0507009873554805, float alpha = 1.6732632423543772)
  output: Tensor(out)
  dtypes: float
  traits : elementwise, total
  backward: selu_grad

- backward_op: selu_grad
  forward: selu (Tensor x, float scale = 1.0507009873554805, float alpha = 1.6732632423543772) -> Tensor(out)
  args: (Tensor out, Tensor out_grad, float scale = 1.0507009873554805, float alpha = 1.6732632423543772)
  output: Tensor(x_grad)

- op: celu
  doc: x where it is positive, else alpha (exp(x / alpha) - 1).
  args: (Tensor x, float alpha = 1.0)
  output: Tensor(out)
  dtypes: float
  traits : elementwise, total
  backward: celu_grad

- backward_op: celu_grad
  forward: celu (Tensor x, float alpha = 1.0) -> Tensor(out)
  args: (Tensor x, Tensor out_grad, float alpha = 1.0)
  output: Tensor(x_grad)

- op: sigmoid
  doc: The logistic function, 1 / (1 + exp(-x)).
  args: (Tensor x)
  output: Tensor(out)
  dtypes: float
  traits : elementwise, public, total
  inplace: (x -> out)
  backward: sigmoid_grad

- backward_op: sigmoid_grad
  forward: sigmoid (Tensor x) -> Tensor(out)
  args: (Tensor out, Tensor out_grad)
  output: Tensor(x_grad)

- op: logsigmoid
  doc: The logarithm of sigmoid(x).
  args: (Tensor x)
  output: Tensor(out)
  dtypes: float
  traits : elementwise, total
  backward: logsigmoid_grad

- backward_op: logsigmoid_grad
  forward: logsigmoid (Tensor x) -> Tensor(out)
  args: (Tensor x, Tensor out_grad)
  output: Tensor(x_grad)

- op: silu
  doc: x times sigmoid(x).
  args: (Tensor x)
  output: Tensor(out)
  dtypes: float
  traits : elementwise, total
  backward: silu_grad

- backward_op: silu_grad
  forward: silu (Tensor x) -> Tensor(out)
  args: (Tensor x, Tensor out, Tensor out_grad)
  output: Tensor(x_grad)

- op: swish
  doc: Another name for silu.
  args: (Tensor x)
  output: Tensor(out)
  dtypes: float
  traits : elementwise, total
  backward: swish_grad

- backward_op: swish_grad
  forward: swish (Tensor x) -> Tensor(out)
  args: (Tensor x, Tensor out_grad)
  output: Tensor(x_grad)

- op: gelu
  doc: x times the normal distribution function, or its approximation by tanh.
  args: (Tensor x, bool approximate = false)
  output: Tensor(out)
  dtypes: float
  traits : elementwise, total
  backward: gelu_grad

- backward_op: gelu_grad
  forward: gelu (Tensor x, bool approximate = false) -> Tensor(out)
  args: (Tensor x, Tensor out_grad, bool approximate = false)
  output: Tensor(x_grad)

- op: softplus
  doc: log(1 + exp(beta x)) / beta, or x itself where beta x exceeds the threshold.
  args: (Tensor x, double beta = 1.0, double threshold = 20.0)
  output: Tensor(out)
  dtypes: float
  traits : elementwise, amp_float32, total
  backward: softplus_grad

- backward_op: softplus_grad
  forward: softplus (Tensor x, double beta = 1.0, double threshold = 20.0) -> Tensor(out)
  args: (Tensor x, Tensor out_grad, double beta = 1.0, double threshold = 20.0)
  output: Tensor(x_grad)

- op: mish
  doc: x times tanh(softplus(x)), where lambda is the threshold of softplus.
  args: (Tensor x, float lambda = 20.0)
  output: Tensor(out)
  dtypes: float
  traits : elementwise, total
  backward: mish_grad

- backward_op: mish_grad
  forward: mish (Tensor x, float lambda = 20.0) -> Tensor(out)
  args: (Tensor x, Tensor out_grad, float lambda = 20.0)
  output: Tensor(x_grad)

- op: softsign
  doc: x / (1 + abs(x)).
  args: (Tensor x)
  output: Tensor(out)
  dtypes: float
  traits : elementwise, total
  backward: softsign_grad

- backward_op: softsign_grad
  forward: softsign (Tensor x) -> Tensor(out)
  args: (Tensor x, Tensor out_grad)
  output: Tensor(x_grad)

- op: stanh
  doc: scale_b tanh(scale_a x).
  args: (Tensor x, float scale_a = 0.67, float scale_b = 1.7159)
  output: Tensor(out)
  dtypes: float
  traits : elementwise, public, total
  backward: stanh_grad

- backward_op: stanh_grad
  forward: stanh (Tensor x, float scale_a = 0.67, float scale_b = 1.7159) -> Tensor(out)
  args: (Tensor x, Tensor out_grad, float scale_a = 0.67, float scale_b = 1.7159)
  output: Tensor(x_grad)

- op: hardtanh
  doc: x limited to the range from t_min to t_max.
  args: (Tensor x, float t_min = 0.0, float t_max = 24.0)
  output: Tensor(out)
  dtypes: float
  traits : elementwise, total
  inplace: (x -> out)
  backward: hardtanh_grad

- backward_op: hardtanh_grad
  forward: hardtanh (Tensor x, float t_min = 0.0, float t_max = 24.0) -> Tensor(out)
  args: (Tensor x, Tensor out_grad, float t_min = 0.0, float t_max = 24.0)
  output: Tensor(x_grad)

- op: hardsigmoid
  doc: slope x + offset, limited to the range from 0 to 1.
  args: (Tensor x, float slope = 0.2, float offset = 0.5)
  output: Tensor(out)
  dtypes: float
  traits : elementwise, total
  backward: hardsigmoid_grad

- backward_op: hardsigmoid_grad
  forward: hardsigmoid (Tensor x, float slope = 0.2, float offset = 0.5) -> Tensor(out)
  args: (Tensor out, Tensor out_grad, float slope = 0.2, float offset = 0.5)
  output: Tensor(x_grad)

- op: hardswish
  doc: x relu6(x + 3) / 6.
  args: (Tensor x)
  output: Tensor(out)
  dtypes: float
  traits : elementwise, total
  backward: hardswish_grad

- backward_op: hardswish_grad
  forward: hardswish (Tensor x) -> Tensor(out)
  args: (Tensor x, Tensor out_grad)
  output: Tensor(x_grad)

- op: hardshrink
  doc: x, with 0 where its magnitude is below the threshold.
  args: (Tensor x, float threshold = 0.5)
  output: Tensor(out)
  dtypes: float
  traits : elementwise, total
  backward: hardshrink_grad

- backward_op: hardshrink_grad
  forward: hardshrink (Tensor x, float threshold = 0.5) -> Tensor(out)
  args: (Tensor x, Tensor out_grad, float threshold = 0.5)
  output: Tensor(x_grad)

- op: softshrink
  doc: x moved towards 0 by the threshold, and no further.
  args: (Tensor x, float threshold = 0.5)
  output: Tensor(out)
  dtypes: float
  traits : elementwise, total
  backward: softshrink_grad

- backward_op: softshrink_grad
  forward: softshrink (Tensor x, float threshold = 0.5) -> Tensor(out)
  args: (Tensor x, Tensor out_grad, float threshold = 0.5)
  output: Tensor(x_grad)

- op: tanh_shrink
  doc: x - tanh(x).
  args: (Tensor x)
  output: Tensor(out)
  dtypes: float
  traits : elementwise, total
  backward: tanh_shrink_grad

- backward_op: tanh_shrink_grad
  forward: tanh_shrink (Tensor x) -> Tensor(out)
  args: (Tensor x, Tensor out_grad)
  output: Tensor(x_grad)

- op: prelu
  doc: leaky_relu with learned slopes, one in all, per channel or per element.
  args: (Tensor x, Tensor alpha, str data_format = "NCHW", str mode = "all")
  output: Tensor(out)
  dtypes: float
  backward: prelu_grad

- backward_op: prelu_grad
  forward: prelu (Tensor x, Tensor alpha, str data_format = "NCHW", str mode = "all") -> Tensor(out)
  args: (Tensor x, Tensor alpha, Tensor out_grad, str data_format = "NCHW", str mode = "all")
  output: Tensor(x_grad), Tensor(alpha_grad)

- op : maxout
  doc : The largest of each `groups` neighbouring channels.
  args : (Tensor x, int groups, int axis = 1)
  output : Tensor(out)
  dtypes : float
  backward : maxout_grad

- backward_op : maxout_grad
  forward : maxout (Tensor x, int groups, int axis = 1) -> Tensor(out)
  args : (Tensor x, Tensor out, Tensor out_grad, int groups, int axis = 1)
  output : Tensor(x_grad)

- op: swiglu
  doc: Gives `silu(x) * y`. Without `y`, they are the halves of the last axis.
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  dtypes: float
  optional: y
  backward: swiglu_grad

- backward_op: swiglu_grad
  forward: swiglu (Tensor x, Tensor y) -> Tensor(out)
  args: (Tensor x, Tensor y, Tensor out_grad)
  output: Tensor(x_grad), Tensor(y_grad)
  optional: y

# No entry names these as its `backward`: they only come from Paddle's programs.

- backward_op: abs_double_grad
  forward: abs_grad (Tensor x, Tensor grad_out) -> Tensor(grad_x)
  args: (Tensor x, Tensor grad_x_grad)
  output: Tensor(grad_out_grad)

- backward_op: acos_double_grad
  forward: acos_grad (Tensor x, Tensor grad_out) -> Tensor(grad_x)
  args: (Tensor x, Tensor grad_out, Tensor grad_x_grad)
  output: Tensor(x_grad), Tensor(grad_out_grad)

- backward_op: add_double_grad
  forward: add_grad (Tensor x, Tensor y, Tensor grad_out, int axis) -> Tensor(grad_x), Tensor(grad_y)
  args: (Tensor y, Tensor grad_out, Tensor grad_x_grad, Tensor grad_y_grad, int axis)
  output: Tensor(grad_out_grad)
  optional: grad_x_grad, grad_y_grad

- backward_op: batch_norm_double_grad
  forward: batch_norm_grad (Tensor x, Tensor scale, Tensor bias, Tensor out_mean, Tensor out_variance, Tensor saved_mean, Tensor saved_variance, Tensor reserve_space, Tensor grad_out, float momentum, float epsilon, str data_format, bool is_test, bool use_global_stats, bool trainable_statistics) -> Tensor(grad_x), Tensor(grad_scale), Tensor(grad_bias)
  args: (Tensor x, Tensor scale, Tensor out_mean, Tensor out_variance, Tensor saved_mean, Tensor saved_variance, Tensor grad_out, Tensor grad_x_grad, Tensor grad_scale_grad, Tensor grad_bias_grad, float momentum, float epsilon, str data_format, bool is_test, bool use_global_stats, bool trainable_statistics)
  output: Tensor(x_grad), Tensor(scale_grad), Tensor(grad_out_grad)
  optional: scale, out_mean, out_variance, grad_x_grad, grad_scale_grad, grad_bias_grad

- backward_op: bmm_double_grad
  forward: bmm_grad (Tensor x, Tensor y, Tensor grad_out) -> Tensor(grad_x), Tensor(grad_y)
  args: (Tensor x, Tensor y, Tensor grad_out, Tensor grad_x_grad, Tensor grad_y_grad)
  output: Tensor(x_grad), Tensor(y_grad), Tensor(grad_out_grad)
  optional: grad_x_grad, grad_y_grad

- backward_op: celu_double_grad
  forward: celu_grad (Tensor x, Tensor grad_out, float alpha) -> Tensor(grad_x)
  args: (Tensor x, Tensor grad_out, Tensor grad_x_grad, float alpha)
  output: Tensor(x_grad), Tensor(grad_out_grad)

- backward_op: clip_double_grad
  forward: clip_grad (Tensor x, Tensor grad_out, Scalar(float) min, Scalar(float) max) -> Tensor(grad_x)
  args: (Tensor x, Tensor grad_x_grad, Scalar(float) min, Scalar(float) max)
  output: Tensor(grad_out_grad)

- backward_op: conv2d_grad_grad
  forward: conv2d_grad (Tensor input, Tensor filter, Tensor grad_out, int[] strides, int[] paddings, str padding_algorithm, int[] dilations, int groups, str data_format) -> Tensor(grad_input), Tensor(grad_filter)
  args: (Tensor input, Tensor filter, Tensor grad_out, Tensor grad_input_grad, Tensor grad_filter_grad, int[] strides, int[] paddings, str padding_algorithm, int[] dilations, int groups, str data_format)
  output: Tensor(input_grad), Tensor(filter_grad), Tensor(grad_out_grad)
  optional: grad_input_grad, grad_filter_grad

- backward_op: conv2d_transpose_double_grad
  forward: conv2d_transpose_grad (Tensor x, Tensor filter, Tensor grad_out, int[] strides, int[] paddings, int[] output_padding, IntArray output_size, str padding_algorithm, int groups, int[] dilations, str data_format) -> Tensor(grad_x), Tensor(grad_filter)
  args: (Tensor x, Tensor filter, Tensor grad_out, Tensor grad_x_grad, Tensor grad_filter_grad, int[] strides, int[] paddings, int[] output_padding, IntArray output_size, str padding_algorithm, int groups, int[] dilations, str data_format)
  output: Tensor(x_grad), Tensor(filter_grad), Tensor(grad_out_grad)
  optional: grad_x_grad, grad_filter_grad

- backward_op: conv3d_double_grad
  forward: conv3d_grad (Tensor input, Tensor filter, Tensor grad_out, int[] strides, int[] paddings, str padding_algorithm, int groups, int[] dilations, str data_format) -> Tensor(grad_input), Tensor(grad_filter)
  args: (Tensor input, Tensor filter, Tensor grad_out, Tensor grad_input_grad, Tensor grad_filter_grad, int[] strides, int[] paddings, str padding_algorithm, int groups, int[] dilations, str data_format)
  output: Tensor(input_grad), Tensor(filter_grad), Tensor(grad_out_grad)
  optional: grad_input_grad, grad_filter_grad

- backward_op: cos_double_grad
  forward: cos_grad (Tensor x, Tensor grad_out) -> Tensor(grad_x)
  args: (Tensor x, Tensor grad_out, Tensor grad_x_grad)
  output: Tensor(x_grad), Tensor(grad_out_grad)

- backward_op: depthwise_conv2d_double_grad
  forward: depthwise_conv2d_grad (Tensor input, Tensor filter, Tensor grad_out, int[] strides, int[] paddings, str padding_algorithm, int groups, int[] dilations, str data_format) -> Tensor(grad_input), Tensor(grad_filter)
  args: (Tensor input, Tensor filter, Tensor grad_out, Tensor grad_input_grad, Tensor grad_filter_grad, int[] strides, int[] paddings, str padding_algorithm, int groups, int[] dilations, str data_format)
  output: Tensor(input_grad), Tensor(filter_grad), Tensor(grad_out_grad)
  optional: grad_input_grad, grad_filter_grad

- backward_op: divide_double_grad
  forward: divide_grad (Tensor x, Tensor y, Tensor out, Tensor grad_out, int axis) -> Tensor(grad_x), Tensor(grad_y)
  args: (Tensor y, Tensor out, Tensor grad_out, Tensor grad_x, Tensor grad_x_grad, Tensor grad_y_grad, int axis)
  output: Tensor(y_grad), Tensor(out_grad), Tensor(grad_out_grad)
  optional: grad_x, grad_x_grad, grad_y_grad

- backward_op: elu_double_grad
  forward: elu_grad (Tensor x, Tensor out, Tensor grad_out, float alpha) -> Tensor(grad_x)
  args: (Tensor x, Tensor grad_out, Tensor grad_x_grad, float alpha)
  output: Tensor(x_grad), Tensor(grad_out_grad)

- backward_op: exp_double_grad
  forward: exp_grad (Tensor out, Tensor grad_out) -> Tensor(grad_x)
  args: (Tensor out, Tensor grad_out, Tensor grad_x_grad)
  output: Tensor(out_grad), Tensor(grad_out_grad)

- backward_op: gather_nd_double_grad
  forward: gather_nd_grad (Tensor x, Tensor index, Tensor grad_out) -> Tensor(grad_x)
  args: (Tensor grad_out, Tensor index, Tensor grad_x_grad)
  output: Tensor(grad_out_grad)

- backward_op: index_add_double_grad
  forward: index_add_grad (Tensor index, Tensor add_value, Tensor grad_out, int axis) -> Tensor(grad_x), Tensor(grad_add_value)
  args: (Tensor index, Tensor grad_out, Tensor grad_x_grad, Tensor grad_add_value_grad, int axis)
  output: Tensor(grad_out_grad)
  optional: grad_x_grad, grad_add_value_grad

- backward_op: index_put_double_grad
  forward: index_put_grad (Tensor x, Tensor[] indices, Tensor value, Tensor grad_out, bool accumulate) -> Tensor(grad_x), Tensor(grad_value)
  args: (Tensor x, Tensor[] indices, Tensor value, Tensor grad_x_grad, Tensor grad_value_grad, bool accumulate)
  output: Tensor(grad_out_grad)
  optional: grad_x_grad, grad_value_grad

- backward_op: instance_norm_double_grad
  forward: instance_norm_grad (Tensor x, Tensor fwd_scale, Tensor bias, Tensor saved_mean, Tensor saved_variance, Tensor grad_y, float epsilon) -> Tensor(grad_x), Tensor(grad_scale), Tensor(grad_bias)
  args: (Tensor x, Tensor fwd_scale, Tensor saved_mean, Tensor saved_variance, Tensor grad_y, Tensor grad_x_grad, Tensor grad_scale_grad, Tensor grad_bias_grad, float epsilon)
  output: Tensor(x_grad), Tensor(fwd_scale_grad), Tensor(grad_y_grad)
  optional: fwd_scale, grad_x_grad, grad_scale_grad, grad_bias_grad

- backward_op: leaky_relu_double_grad
  forward: leaky_relu_grad (Tensor x, Tensor grad_out, double negative_slope) -> Tensor(grad_x)
  args: (Tensor x, Tensor grad_x_grad, double negative_slope)
  output: Tensor(grad_out_grad)

- backward_op: log_double_grad
  forward: log_grad (Tensor x, Tensor grad_out) -> Tensor(grad_x)
  args: (Tensor x, Tensor grad_out, Tensor grad_x_grad)
  output: Tensor(x_grad), Tensor(grad_out_grad)

- backward_op: matmul_double_grad
  forward: matmul_grad (Tensor x, Tensor y, Tensor grad_out, bool transpose_x = false, bool transpose_y = false) -> Tensor(grad_x), Tensor(grad_y)
  args: (Tensor x, Tensor y, Tensor grad_out, Tensor grad_x_grad, Tensor grad_y_grad, bool transpose_x = false, bool transpose_y = false)
  output: Tensor(x_grad), Tensor(y_grad), Tensor(grad_out_grad)
  optional: grad_x_grad, grad_y_grad

- backward_op: multiply_double_grad
  forward: multiply_grad (Tensor x, Tensor y, Tensor grad_out, int axis = -1) -> Tensor(grad_x), Tensor(grad_y)
  args: (Tensor x, Tensor y, Tensor grad_out, Tensor grad_x_grad, Tensor grad_y_grad, int axis = -1)
  output: Tensor(x_grad), Tensor(y_grad), Tensor(grad_out_grad)
  optional: grad_x_grad, grad_y_grad

- backward_op: pad3d_double_grad
  forward: pad3d_grad (Tensor x, Tensor grad_out, IntArray paddings, str mode, double pad_value, str data_format) -> Tensor(grad_x)
  args: (Tensor grad_x_grad, IntArray paddings, str mode, double pad_value, str data_format)
  output: Tensor(grad_out_grad)

- backward_op: pad_double_grad
  forward: pad_grad (Tensor x, Tensor grad_out, int[] paddings, Scalar pad_value) -> Tensor(grad_x)
  args: (Tensor grad_x_grad, int[] paddings, Scalar pad_value)
  output: Tensor(grad_out_grad)

- backward_op: pool2d_double_grad
  forward: pool2d_grad (Tensor x, Tensor out, Tensor grad_out, IntArray kernel_size, int64_t[] strides, int64_t[] paddings, bool ceil_mode, bool exclusive, str data_format, str pooling_type, bool global_pooling, bool adaptive, str padding_algorithm) -> Tensor(grad_x)
  args: (Tensor x, Tensor grad_x_grad, IntArray kernel_size, int64_t[] strides, int64_t[] paddings, bool ceil_mode, bool exclusive, str data_format, str pooling_type, bool global_pooling, bool adaptive, str padding_algorithm)
  output: Tensor(grad_out_grad)

- backward_op: pow_double_grad
  forward: pow_grad (Tensor x, Tensor grad_out, Scalar y) -> Tensor(grad_x)
  args: (Tensor x, Tensor grad_out, Tensor grad_x_grad, Scalar y)
  output: Tensor(x_grad), Tensor(grad_out_grad)

- backward_op: relu_double_grad
  forward: relu_grad (Tensor out, Tensor grad_out) -> Tensor(grad_x)
  args: (Tensor out, Tensor grad_x_grad)
  output: Tensor(grad_out_grad)

- backward_op: reshape_double_grad
  forward: reshape_grad (Tensor x, Tensor grad_out) -> Tensor(grad_x)
  args: (Tensor grad_out, Tensor grad_x_grad)
  output: Tensor(grad_out_grad)

- backward_op: rsqrt_double_grad
  forward: rsqrt_grad (Tensor out, Tensor grad_out) -> Tensor(grad_x)
  args: (Tensor out, Tensor grad_x, Tensor grad_x_grad)
  output: Tensor(out_grad), Tensor(grad_out_grad)

- backward_op: sigmoid_double_grad
  forward: sigmoid_grad (Tensor out, Tensor fwd_grad_out) -> Tensor(grad_x)
  args: (Tensor out, Tensor fwd_grad_out, Tensor grad_x_grad)
  output: Tensor(out_grad), Tensor(fwd_grad_out_grad)

- backward_op: silu_double_grad
  forward: silu_grad (Tensor x, Tensor out, Tensor grad_out) -> Tensor(grad_x)
  args: (Tensor x, Tensor out, Tensor grad_out, Tensor grad_x_grad)
  output: Tensor(x_grad), Tensor(grad_out_grad)

- backward_op: sin_double_grad
  forward: sin_grad (Tensor x, Tensor grad_out) -> Tensor(grad_x)
  args: (Tensor x, Tensor grad_out, Tensor grad_x_grad)
  output: Tensor(x_grad), Tensor(grad_out_grad)

- backward_op: softplus_double_grad
  forward: softplus_grad (Tensor x, Tensor grad_out, double beta, double threshold) -> Tensor(grad_x)
  args: (Tensor x, Tensor grad_out, Tensor grad_x_grad, double beta, double threshold)
  output: Tensor(x_grad), Tensor(grad_out_grad)

- backward_op: sqrt_double_grad
  forward: sqrt_grad (Tensor out, Tensor grad_out) -> Tensor(grad_x)
  args: (Tensor out, Tensor grad_x, Tensor grad_x_grad)
  output: Tensor(out_grad), Tensor(grad_out_grad)

- backward_op: square_double_grad
  forward: square_grad (Tensor x, Tensor grad_out) -> Tensor(grad_x)
  args: (Tensor x, Tensor grad_out, Tensor grad_x_grad)
  output: Tensor(x_grad), Tensor(grad_out_grad)

- backward_op: subtract_double_grad
  forward: subtract_grad (Tensor x, Tensor y, Tensor grad_out, int axis) -> Tensor(grad_x), Tensor(grad_y)
  args: (Tensor y, Tensor grad_out, Tensor grad_x_grad, Tensor grad_y_grad, int axis)
  output: Tensor(grad_out_grad)
  optional: grad_x_grad, grad_y_grad

- backward_op: take_along_axis_double_grad
  forward: take_along_axis_grad (Tensor arr, Tensor indices, Tensor grad_out, int axis) -> Tensor(grad_arr)
  args: (Tensor indices, Tensor grad_arr_grad, int axis)
  output: Tensor(grad_out_grad)

- backward_op: tanh_double_grad
  forward: tanh_grad (Tensor out, Tensor grad_out) -> Tensor(grad_x)
  args: (Tensor out, Tensor grad_out, Tensor grad_x_grad)
  output: Tensor(out_grad), Tensor(grad_out_grad)

- backward_op: where_double_grad
  forward: where_grad (Tensor condition, Tensor x, Tensor y, Tensor grad_out) -> Tensor(grad_x), Tensor(grad_y)
  args: (Tensor condition, Tensor grad_x_grad, Tensor grad_y_grad)
  output: Tensor(grad_out_grad)
  optional: grad_x_grad, grad_y_grad

- backward_op: abs_triple_grad
  forward: abs_double_grad (Tensor x, Tensor grad_x_grad) -> Tensor(grad_out_grad)
  args: (Tensor x, Tensor grad_out_grad_grad)
  output: Tensor(grad_x_grad_grad)

- backward_op: add_triple_grad
  forward: add_double_grad (Tensor y, Tensor grad_out, Tensor grad_grad_x, Tensor grad_grad_y, int axis) -> Tensor(grad_grad_out)
  args: (Tensor grad_grad_x, Tensor grad_grad_y, Tensor grad_grad_out_grad, int axis)
  output: Tensor(grad_grad_x_grad), Tensor(grad_grad_y_grad)

- backward_op: cos_triple_grad
  forward: cos_double_grad (Tensor x, Tensor grad_out_forward, Tensor grad_x_grad_forward) -> Tensor(grad_x), Tensor(grad_out_grad)
  args: (Tensor x, Tensor grad_out_forward, Tensor grad_x_grad_forward, Tensor grad_x_grad, Tensor grad_out_grad_grad)
  output: Tensor(x_grad), Tensor(grad_out_forward_grad), Tensor(grad_x_grad_forward_grad)
  optional: grad_out_forward, grad_x_grad_forward, grad_x_grad, grad_out_grad_grad

- backward_op: matmul_triple_grad
  forward: matmul_double_grad (Tensor x, Tensor y, Tensor grad_out, Tensor grad_grad_x, Tensor grad_grad_y, bool transpose_x, bool transpose_y) -> Tensor(grad_x), Tensor(grad_y), Tensor(grad_grad_out)
  args: (Tensor x, Tensor y, Tensor grad_out, Tensor grad_grad_x, Tensor grad_grad_y, Tensor grad_x_grad, Tensor grad_y_grad, Tensor grad_grad_out_grad, bool transpose_x, bool transpose_y)
  output: Tensor(x_grad), Tensor(y_grad), Tensor(grad_out_grad), Tensor(grad_grad_x_grad), Tensor(grad_grad_y_grad)
  optional: grad_x_grad, grad_y_grad, grad_grad_out_grad

- backward_op: multiply_triple_grad
  forward: multiply_double_grad (Tensor x, Tensor y, Tensor fwd_grad_out, Tensor fwd_grad_grad_x, Tensor fwd_grad_grad_y, int axis) -> Tensor(grad_x), Tensor(grad_y), Tensor(grad_grad_out)
  args: (Tensor x, Tensor y, Tensor fwd_grad_out, Tensor fwd_grad_grad_x, Tensor fwd_grad_grad_y, Tensor grad_x_grad, Tensor grad_y_grad, Tensor grad_grad_out_grad, int axis)
  output: Tensor(x_grad), Tensor(y_grad), Tensor(fwd_grad_out_grad), Tensor(fwd_grad_grad_x_grad), Tensor(fwd_grad_grad_y_grad)
  optional: fwd_grad_grad_x, fwd_grad_grad_y, grad_x_grad, grad_y_grad, grad_grad_out_grad

- backward_op: pow_triple_grad
  forward: pow_double_grad (Tensor x, Tensor grad_out, Tensor grad_grad_x, Scalar y) -> Tensor(grad_x), Tensor(grad_grad_out)
  args: (Tensor x, Tensor grad_out, Tensor grad_grad_x, Tensor grad_x_grad, Tensor grad_grad_out_grad, Scalar y)
  output: Tensor(x_grad), Tensor(grad_out_grad), Tensor(grad_grad_x_grad)
  optional: grad_x_grad, grad_grad_out_grad

- backward_op: sigmoid_triple_grad
  forward: sigmoid_double_grad (Tensor out, Tensor fwd_grad_out, Tensor grad_grad_x) -> Tensor(grad_out), Tensor(grad_grad_out)
  args: (Tensor out, Tensor fwd_grad_out, Tensor grad_grad_x, Tensor grad_out_grad, Tensor grad_grad_out_grad)
  output: Tensor(out_grad), Tensor(fwd_grad_out_grad), Tensor(grad_grad_x_grad)
  optional: grad_out_grad, grad_grad_out_grad

- backward_op: sin_triple_grad
  forward: sin_double_grad (Tensor x, Tensor grad_out_forward, Tensor grad_x_grad_forward) -> Tensor(grad_x), Tensor(grad_out_grad)
  args: (Tensor x, Tensor grad_out_forward, Tensor grad_x_grad_forward, Tensor grad_x_grad, Tensor grad_out_grad_grad)
  output: Tensor(x_grad), Tensor(grad_out_forward_grad), Tensor(grad_x_grad_forward_grad)
  optional: grad_out_forward, grad_x_grad_forward, grad_x_grad, grad_out_grad_grad

- backward_op: tanh_triple_grad
  forward: tanh_double_grad (Tensor out, Tensor grad_out_forward, Tensor grad_x_grad_forward) -> Tensor(grad_out_new), Tensor(grad_out_grad)
  args: (Tensor out, Tensor grad_out_forward, Tensor grad_x_grad_forward, Tensor grad_out_new_grad, Tensor grad_out_grad_grad)
  output: Tensor(out_grad), Tensor(grad_out_forward_grad), Tensor(grad_x_grad_forward_grad)
  optional: grad_out_new_grad, grad_out_grad_grad

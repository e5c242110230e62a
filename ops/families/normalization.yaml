- op: batch_norm
  doc: Standardizes each channel by the statistics of the batch, which also update the running ones, or by the running ones.
  args: (Tensor x, Tensor mean, Tensor variance, Tensor scale, Tensor bias, bool is_test = false, float momentum = 0.9, float epsilon = 1e-5, str data_format = "NCHW", bool use_global_stats = false, bool trainable_statistics = false)
  output: Tensor(out), Tensor(mean_out), Tensor(variance_out), Tensor(saved_mean), Tensor(saved_variance), Tensor(reserve_space)
  dtypes: float
  optional: scale, bias
  intermediate: saved_mean, saved_variance, reserve_space
  inplace: (mean -> mean_out), (variance -> variance_out)
  output_dtypes: saved_mean = widened(x), saved_variance = widened(x), reserve_space = uint8
  traits: in_place_only, observing
  backward: batch_norm_grad

- backward_op: batch_norm_grad
  forward: batch_norm (Tensor x, Tensor mean, Tensor variance, Tensor scale, Tensor bias, bool is_test = false, float momentum = 0.9, float epsilon = 1e-5, str data_format = "NCHW", bool use_global_stats = false, bool trainable_statistics = false) -> Tensor(out), Tensor(mean_out), Tensor(variance_out), Tensor(saved_mean), Tensor(saved_variance), Tensor(reserve_space)
  args: (Tensor x, Tensor scale, Tensor bias, Tensor mean_out, Tensor variance_out, Tensor saved_mean, Tensor saved_variance, Tensor reserve_space, Tensor out_grad, float momentum = 0.9, float epsilon = 1e-5, str data_format = "NCHW", bool is_test = false, bool use_global_stats = false, bool trainable_statistics = false)
  output: Tensor(x_grad), Tensor(scale_grad), Tensor(bias_grad)
  optional: scale, bias, mean_out, variance_out, reserve_space
  no_need_buffer: bias

- op: layer_norm
  doc: Standardizes over the axes from begin_norm_axis on.
  args: (Tensor x, Tensor scale, Tensor bias, float epsilon = 1e-5, int begin_norm_axis = 1)
  output: Tensor(out), Tensor(mean), Tensor(variance)
  dtypes: float
  optional: scale, bias
  intermediate: mean, variance
  output_dtypes: mean = widened(x), variance = widened(x)
  traits: amp_float32
  backward: layer_norm_grad

- backward_op: layer_norm_grad
  forward: layer_norm (Tensor x, Tensor scale, Tensor bias, float epsilon = 1e-5, int begin_norm_axis = 1) -> Tensor(out), Tensor(mean), Tensor(variance)
  args: (Tensor x, Tensor scale, Tensor bias, Tensor mean, Tensor variance, Tensor out_grad, float epsilon = 1e-5, int begin_norm_axis = 1)
  output: Tensor(x_grad), Tensor(scale_grad), Tensor(bias_grad)
  optional: scale, bias
  no_need_buffer: bias

- op: group_norm
  doc: Standardizes each group of channels of each sample.
  args: (Tensor x, Tensor scale, Tensor bias, double epsilon = 1e-5, int groups = -1, str data_format = "NCHW")
  output: Tensor(y), Tensor(mean), Tensor(variance)
  dtypes: float
  optional: scale, bias
  intermediate: mean, variance
  output_dtypes: mean = widened(x), variance = widened(x)
  traits: amp_float32
  backward: group_norm_grad

- backward_op: group_norm_grad
  forward: group_norm (Tensor x, Tensor scale, Tensor bias, double epsilon = 1e-5, int groups = -1, str data_format = "NCHW") -> Tensor(y), Tensor(mean), Tensor(variance)
  args: (Tensor x, Tensor scale, Tensor bias, Tensor y, Tensor mean, Tensor variance, Tensor y_grad, double epsilon = 1e-5, int groups = -1, str data_format = "NCHW")
  output: Tensor(x_grad), Tensor(scale_grad), Tensor(bias_grad)
  optional: scale, bias

- op: instance_norm
  doc: Standardizes each channel of each sample.
  args: (Tensor x, Tensor scale, Tensor bias, float epsilon = 1e-5)
  output: Tensor(y), Tensor(saved_mean), Tensor(saved_variance)
  dtypes: float
  optional: scale, bias
  intermediate: saved_mean, saved_variance
  output_dtypes: saved_mean = widened(x), saved_variance = widened(x)
  traits: amp_float32
  backward: instance_norm_grad

- backward_op: instance_norm_grad
  forward: instance_norm (Tensor x, Tensor scale, Tensor bias, float epsilon = 1e-5) -> Tensor(y), Tensor(saved_mean), Tensor(saved_variance)
  args: (Tensor x, Tensor scale, Tensor bias, Tensor saved_mean, Tensor saved_variance, Tensor y_grad, float epsilon = 1e-5)
  output: Tensor(x_grad), Tensor(scale_grad), Tensor(bias_grad)
  optional: scale, bias

- op: sync_batch_norm
  doc: As `batch_norm`, for there is only one process.
  args: (Tensor x, Tensor mean, Tensor variance, Tensor scale, Tensor bias, bool is_test = false, float momentum = 0.9, float epsilon = 1e-5, str data_format = "NCHW", bool use_global_stats = false, bool trainable_statistics = false)
  output: Tensor(out), Tensor(mean_out), Tensor(variance_out), Tensor(saved_mean), Tensor(saved_variance), Tensor(reserve_space)
  dtypes: float
  optional: scale, bias
  intermediate: saved_mean, saved_variance, reserve_space
  inplace: (mean -> mean_out), (variance -> variance_out)
  output_dtypes: saved_mean = widened(x), saved_variance = widened(x), reserve_space = uint8
  traits: in_place_only, observing
  backward: sync_batch_norm_grad

- backward_op: sync_batch_norm_grad
  forward: sync_batch_norm (Tensor x, Tensor mean, Tensor variance, Tensor scale, Tensor bias, bool is_test = false, float momentum = 0.9, float epsilon = 1e-5, str data_format = "NCHW", bool use_global_stats = false, bool trainable_statistics = false) -> Tensor(out), Tensor(mean_out), Tensor(variance_out), Tensor(saved_mean), Tensor(saved_variance), Tensor(reserve_space)
  args: (Tensor x, Tensor scale, Tensor bias, Tensor saved_mean, Tensor saved_variance, Tensor reserve_space, Tensor out_grad, float momentum = 0.9, float epsilon = 1e-5, str data_format = "NCHW", bool is_test = false, bool use_global_stats = false, bool trainable_statistics = false)
  output: Tensor(x_grad), Tensor(scale_grad), Tensor(bias_grad)
  optional: scale, bias, reserve_space
  no_need_buffer: bias

- op: sgd
  doc: A step of gradient descent.
  args: (Tensor param, Tensor learning_rate, Tensor grad, Tensor master_param, bool multi_precision = false)
  output: Tensor(param_out), Tensor(master_param_out)
  dtypes: float
  optional: master_param, master_param_out
  inplace: (param -> param_out), (master_param -> master_param_out)
  traits: optimizer

- op: momentum
  doc: A step of gradient descent with momentum.
  args: (Tensor param, Tensor grad, Tensor velocity, Tensor learning_rate, Tensor master_param, float mu, bool use_nesterov = false, str regularization_method = "", float regularization_coeff = 0.0, bool multi_precision = false, float rescale_grad = 1.0)
  output: Tensor(param_out), Tensor(velocity_out), Tensor(master_param_out)
  dtypes: float
  optional: master_param, master_param_out
  inplace: (param -> param_out), (velocity -> velocity_out), (master_param -> master_param_out)
  traits: optimizer

- op: adam
  doc: A step of Adam.
  args: (Tensor param, Tensor grad, Tensor learning_rate, Tensor moment1, Tensor moment2, Tensor moment2_max, Tensor beta1_pow, Tensor beta2_pow, Tensor master_param, Tensor skip_update, Scalar beta1 = 0.9, Scalar beta2 = 0.999, Scalar epsilon = 1e-8, bool lazy_mode = false, int64_t min_row_size_to_use_multithread = 1000, bool multi_precision = false, bool use_global_beta_pow = false, bool amsgrad = false)
  output: Tensor(param_out), Tensor(moment1_out), Tensor(moment2_out), Tensor(moment2_max_out), Tensor(beta1_pow_out), Tensor(beta2_pow_out), Tensor(master_param_out)
  dtypes: float
  optional: moment2_max, master_param, skip_update, moment2_max_out, master_param_out
  inplace: (param -> param_out), (moment1 -> moment1_out), (moment2 -> moment2_out), (moment2_max -> moment2_max_out), (beta1_pow -> beta1_pow_out), (beta2_pow -> beta2_pow_out), (master_param -> master_param_out)
  traits: optimizer

- op: adamw
  doc: A step of Adam with decoupled weight decay.
  args: (Tensor param, Tensor grad, Tensor learning_rate, Tensor moment1, Tensor moment2, Tensor moment2_max, Tensor beta1_pow, Tensor beta2_pow, Tensor master_param, Tensor skip_update, Scalar beta1 = 0.9, Scalar beta2 = 0.999, Scalar epsilon = 1e-8, float lr_ratio = 1.0, float coeff = 0.01, bool with_decay = false, bool lazy_mode = false, int64_t min_row_size_to_use_multithread = 1000, bool multi_precision = false, bool use_global_beta_pow = false, bool amsgrad = false)
  output: Tensor(param_out), Tensor(moment1_out), Tensor(moment2_out), Tensor(moment2_max_out), Tensor(beta1_pow_out), Tensor(beta2_pow_out), Tensor(master_param_out)
  dtypes: float
  optional: moment2_max, master_param, skip_update, moment2_max_out, master_param_out
  inplace: (param -> param_out), (moment1 -> moment1_out), (moment2 -> moment2_out), (moment2_max -> moment2_max_out), (beta1_pow -> beta1_pow_out), (beta2_pow -> beta2_pow_out), (master_param -> master_param_out)
  traits: optimizer

- op: adagrad
  doc: A step of Adagrad.
  args: (Tensor param, Tensor grad, Tensor moment, Tensor learning_rate, Tensor master_param, float epsilon = 1e-6, bool multi_precision = false)
  output: Tensor(param_out), Tensor(moment_out), Tensor(master_param_out)
  dtypes: float
  optional: master_param, master_param_out
  inplace: (param -> param_out), (moment -> moment_out), (master_param -> master_param_out)
  traits: optimizer

- op: adadelta
  doc: A step of Adadelta.
  args: (Tensor param, Tensor grad, Tensor avg_squared_grad, Tensor avg_squared_update, Tensor learning_rate, Tensor master_param, float rho = 0.95, float epsilon = 1e-6, bool multi_precision = false)
  output: Tensor(param_out), Tensor(avg_squared_grad_out), Tensor(avg_squared_update_out), Tensor(master_param_out)
  dtypes: float
  optional: master_param, master_param_out
  inplace: (param -> param_out), (avg_squared_grad -> avg_squared_grad_out), (avg_squared_update -> avg_squared_update_out), (master_param -> master_param_out)
  traits: optimizer

- op: adamax
  doc: A step of Adamax. The caller advances `beta1_pow`.
  args: (Tensor param, Tensor grad, Tensor learning_rate, Tensor moment, Tensor inf_norm, Tensor beta1_pow, Tensor master_param, float beta1 = 0.9, float beta2 = 0.999, float epsilon = 1e-8, bool multi_precision = false)
  output: Tensor(param_out), Tensor(moment_out), Tensor(inf_norm_out), Tensor(master_param_out)
  dtypes: float
  optional: master_param, master_param_out
  inplace: (param -> param_out), (moment -> moment_out), (inf_norm -> inf_norm_out), (master_param -> master_param_out)
  traits: optimizer

- op: rmsprop
  doc: A step of RMSProp.
  args: (Tensor param, Tensor mean_square, Tensor grad, Tensor moment, Tensor learning_rate, Tensor mean_grad, Tensor master_param, float epsilon = 1e-10, float decay = 0.9, float momentum = 0.0, bool centered = false, bool multi_precision = false)
  output: Tensor(param_out), Tensor(moment_out), Tensor(mean_square_out), Tensor(mean_grad_out), Tensor(master_param_out)
  dtypes: float
  optional: mean_grad, master_param, mean_grad_out, master_param_out
  inplace: (param -> param_out), (moment -> moment_out), (mean_square -> mean_square_out), (mean_grad -> mean_grad_out), (master_param -> master_param_out)
  traits: optimizer

- op: lamb
  doc: A step of LAMB.
  args: (Tensor param, Tensor grad, Tensor learning_rate, Tensor moment1, Tensor moment2, Tensor beta1_pow, Tensor beta2_pow, Tensor master_param, Tensor skip_update, float weight_decay, float beta1 = 0.9, float beta2 = 0.999, float epsilon = 1e-6, bool always_adapt = false, bool multi_precision = false)
  output: Tensor(param_out), Tensor(moment1_out), Tensor(moment2_out), Tensor(beta1_pow_out), Tensor(beta2_pow_out), Tensor(master_param_out)
  dtypes: float
  optional: skip_update, master_param, master_param_out
  inplace: (param -> param_out), (moment1 -> moment1_out), (moment2 -> moment2_out), (beta1_pow -> beta1_pow_out), (beta2_pow -> beta2_pow_out), (master_param -> master_param_out)
  traits: optimizer

- op: clip_by_norm
  doc: Scales `x` down to a Euclidean norm of at most `max_norm`.
  args: (Tensor x, float max_norm)
  output: Tensor(out)
  dtypes: float

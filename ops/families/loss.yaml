- op: cross_entropy_with_softmax
  doc: The softmax of logits, and its cross entropy with classes or distributions.
  args: (Tensor input, Tensor label, bool soft_label = false, bool use_softmax = true, bool numeric_stable_mode = true, int ignore_index = -100, int axis = -1)
  output: Tensor(softmax), Tensor(loss)
  dtypes: float
  inplace: (input -> softmax)
  traits: amp_float32
  backward: cross_entropy_with_softmax_grad

- backward_op: cross_entropy_with_softmax_grad
  forward: cross_entropy_with_softmax (Tensor input, Tensor label, bool soft_label = false, bool use_softmax = true, bool numeric_stable_mode = true, int ignore_index = -100, int axis = -1) -> Tensor(softmax), Tensor(loss)
  args: (Tensor label, Tensor softmax, Tensor loss_grad, bool soft_label = false, bool use_softmax = true, bool numeric_stable_mode = true, int ignore_index = -100, int axis = -1)
  output: Tensor(input_grad)

- op: nll_loss
  doc: Minus the weighted log-probability of each label.
  args: (Tensor input, Tensor label, Tensor weight, int64_t ignore_index = -100, str reduction = "mean")
  output: Tensor(out), Tensor(total_weight)
  dtypes: float
  optional: weight
  traits: amp_float32
  backward: nll_loss_grad

- backward_op: nll_loss_grad
  forward: nll_loss (Tensor input, Tensor label, Tensor weight, int64_t ignore_index = -100, str reduction = "mean") -> Tensor(out), Tensor(total_weight)
  args: (Tensor input, Tensor label, Tensor weight, Tensor total_weight, Tensor out_grad, int64_t ignore_index = -100, str reduction = "mean")
  output: Tensor(input_grad)
  optional: weight

- op: bce_loss
  doc: Binary cross entropy of probabilities, with logarithms kept above -100.
  args: (Tensor input, Tensor label)
  output: Tensor(out)
  dtypes: float
  inplace: (input -> out)
  traits: amp_float32
  backward: bce_loss_grad

- backward_op: bce_loss_grad
  forward: bce_loss (Tensor input, Tensor label) -> Tensor(out)
  args: (Tensor input, Tensor label, Tensor out_grad)
  output: Tensor(input_grad)

- op: log_loss
  doc: Binary cross entropy of probabilities, with epsilon added under the logarithms.
  args: (Tensor input, Tensor label, float epsilon = 1e-4)
  output: Tensor(out)
  dtypes: float
  backward: log_loss_grad

- backward_op: log_loss_grad
  forward: log_loss (Tensor input, Tensor label, float epsilon = 1e-4) -> Tensor(out)
  args: (Tensor input, Tensor label, Tensor out_grad, float epsilon = 1e-4)
  output: Tensor(input_grad)

- op: sigmoid_cross_entropy_with_logits
  doc: Binary cross entropy of logits.
  args: (Tensor x, Tensor label, Tensor pos_weight, bool normalize = false, int ignore_index = -100)
  output: Tensor(out)
  dtypes: float
  optional: pos_weight
  inplace: (x -> out)
  traits: amp_float32
  backward: sigmoid_cross_entropy_with_logits_grad

- backward_op: sigmoid_cross_entropy_with_logits_grad
  forward: sigmoid_cross_entropy_with_logits (Tensor x, Tensor label, Tensor pos_weight, bool normalize = false, int ignore_index = -100) -> Tensor(out)
  args: (Tensor x, Tensor label, Tensor pos_weight, Tensor out_grad, bool normalize = false, int ignore_index = -100)
  output: Tensor(x_grad)
  optional: pos_weight

- op: huber_loss
  doc: Half the squared error up to delta, and linear beyond.
  args: (Tensor input, Tensor label, float delta = 1.0)
  output: Tensor(out), Tensor(residual)
  dtypes: float
  intermediate: residual
  traits: amp_float32
  backward: huber_loss_grad

- backward_op: huber_loss_grad
  forward: huber_loss (Tensor input, Tensor label, float delta = 1.0) -> Tensor(out), Tensor(residual)
  args: (Tensor residual, Tensor out_grad, float delta = 1.0)
  output: Tensor(input_grad), Tensor(label_grad)

- op: kldiv_loss
  doc: The Kullback-Leibler divergence of log-probabilities x from a target.
  args: (Tensor x, Tensor label, str reduction = "mean", bool log_target = false)
  output: Tensor(out)
  dtypes: float
  traits: amp_float32
  backward: kldiv_loss_grad

- backward_op: kldiv_loss_grad
  forward: kldiv_loss (Tensor x, Tensor label, str reduction = "mean", bool log_target = false) -> Tensor(out)
  args: (Tensor x, Tensor label, Tensor out_grad, str reduction = "mean", bool log_target = false)
  output: Tensor(x_grad)

- op: label_smooth
  doc: Mixes labels with a prior distribution, by default the uniform one.
  args: (Tensor label, Tensor prior_dist, float epsilon = 0.0)
  output: Tensor(out)
  dtypes: float
  optional: prior_dist
  backward: label_smooth_grad

- backward_op: label_smooth_grad
  forward: label_smooth (Tensor label, Tensor prior_dist, float epsilon = 0.0) -> Tensor(out)
  args: (Tensor out_grad, float epsilon = 0.0)
  output: Tensor(label_grad)

- op: viterbi_decode
  doc: The best sequence of tags for each sample, and its score. With `include_bos_eos_tag`, the last row of transitions starts a path, and the one before ends it.
  args: (Tensor potentials, Tensor transition_params, Tensor lengths, bool include_bos_eos_tag = true)
  output: Tensor(scores), Tensor(path)
  dtypes: float32, float64
  output_dtypes: path = int64
  traits: sized_by_data

- op: warpctc
  doc: The CTC loss of each sample, from logits by step, sample and class. `norm_by_times` divides only the gradient by the number of steps. It has no second derivative.
  args: (Tensor logits, Tensor label, Tensor logits_length, Tensor labels_length, int blank = 0, bool norm_by_times = false)
  output: Tensor(loss), Tensor(warpctcgrad)
  dtypes: float32, float64
  optional: logits_length, labels_length
  intermediate: warpctcgrad
  backward: warpctc_grad

- backward_op: warpctc_grad
  forward: warpctc (Tensor logits, Tensor label, Tensor logits_length, Tensor labels_length, int blank = 0, bool norm_by_times = false) -> Tensor(loss), Tensor(warpctcgrad)
  args: (Tensor logits, Tensor logits_length, Tensor warpctcgrad, Tensor loss_grad, int blank = 0, bool norm_by_times = false)
  output: Tensor(logits_grad)
  optional: logits_length
  no_need_buffer: logits

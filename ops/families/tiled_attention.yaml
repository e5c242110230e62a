- op: attention
  doc: "softmax(scores) times `v`, over the last two axes. The scores are `scale` q k^T, then `fill` where not `visible`, then plus `bias`. With `causal`, query i sees the keys up to i. `peak` and `total` are the softmax's shift and divisor."
  args: (Tensor q, Tensor k, Tensor v, Tensor visible, Tensor bias, Tensor key, float scale, float fill, bool causal, Scalar dropout, bool is_test)
  output: Tensor(out), Tensor(peak), Tensor(total)
  dtypes: float
  optional: visible, bias, key
  intermediate: peak, total
  output_dtypes: peak = widened(q), total = widened(q)
  traits: own, random, amp_half
  backward: attention_grad

- backward_op: attention_grad
  forward: attention (Tensor q, Tensor k, Tensor v, Tensor visible, Tensor bias, Tensor key, float scale, float fill, bool causal, Scalar dropout, bool is_test) -> Tensor(out), Tensor(peak), Tensor(total)
  args: (Tensor q, Tensor k, Tensor v, Tensor visible, Tensor bias, Tensor key, Tensor out, Tensor peak, Tensor total, Tensor out_grad, float scale, float fill, bool causal, Scalar dropout, bool is_test)
  output: Tensor(q_grad), Tensor(k_grad), Tensor(v_grad), Tensor(bias_grad)
  optional: visible, bias, key

- op: attention_adjoint
  doc: "The gradients of `attention` from that of its result, `y`, before broadcasts are summed. The last is that of the scores, with the keys first. `out`, `peak` and `total` must be what `attention` gave; they only save work."
  args: (Tensor q, Tensor k, Tensor v, Tensor y, Tensor out, Tensor peak, Tensor total, Tensor visible, Tensor bias, Tensor key, float scale, float fill, bool causal, Scalar dropout, bool is_test)
  output: Tensor(of_q), Tensor(of_k), Tensor(of_v), Tensor(of_scores)
  dtypes: float
  optional: visible, bias, key
  traits: own, random
  backward: attention_adjoint_grad

- backward_op: attention_adjoint_grad
  forward: attention_adjoint (Tensor q, Tensor k, Tensor v, Tensor y, Tensor out, Tensor peak, Tensor total, Tensor visible, Tensor bias, Tensor key, float scale, float fill, bool causal, Scalar dropout, bool is_test) -> Tensor(of_q), Tensor(of_k), Tensor(of_v), Tensor(of_scores)
  args: (Tensor q, Tensor k, Tensor v, Tensor y, Tensor out, Tensor peak, Tensor total, Tensor visible, Tensor bias, Tensor key, Tensor of_q_grad, Tensor of_k_grad, Tensor of_v_grad, Tensor of_scores_grad, float scale, float fill, bool causal, Scalar dropout, bool is_test)
  output: Tensor(q_grad), Tensor(k_grad), Tensor(v_grad), Tensor(y_grad), Tensor(bias_grad)
  optional: visible, bias, key, of_q_grad, of_k_grad, of_v_grad, of_scores_grad

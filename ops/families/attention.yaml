- op: flash_attn
  doc: Scaled dot-product attention, by sample, position, head and feature. `k` and `v` may have fewer heads. The mask is added to the scores.
  args: (Tensor q, Tensor k, Tensor v, Tensor fixed_seed_offset, Tensor attn_mask, Tensor key, float dropout = 0.0, bool causal = false, bool return_softmax = false, bool is_test = false, str rng_name = "")
  output: Tensor(out), Tensor(softmax), Tensor(softmax_lse), Tensor(seed_offset)
  dtypes: float
  optional: fixed_seed_offset, attn_mask, key
  intermediate: softmax, softmax_lse, seed_offset
  output_dtypes: softmax_lse = widened(q), seed_offset = int64
  traits: random
  backward: flash_attn_grad

- backward_op: flash_attn_grad
  forward: flash_attn (Tensor q, Tensor k, Tensor v, Tensor fixed_seed_offset, Tensor attn_mask, Tensor key, float dropout = 0.0, bool causal = false, bool return_softmax = false, bool is_test = false, str rng_name = "") -> Tensor(out), Tensor(softmax), Tensor(softmax_lse), Tensor(seed_offset)
  args: (Tensor q, Tensor k, Tensor v, Tensor out, Tensor softmax_lse, Tensor seed_offset, Tensor attn_mask, Tensor out_grad, float dropout = 0.0, bool causal = false)
  output: Tensor(q_grad), Tensor(k_grad), Tensor(v_grad)
  optional: attn_mask

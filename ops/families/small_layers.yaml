- op: bilinear
  doc: Gives `x @ weight[k] @ y + bias[k]` for each row and each `k`.
  args: (Tensor x, Tensor y, Tensor weight, Tensor bias)
  output: Tensor(out)
  dtypes: float
  optional: bias
  backward: bilinear_grad

- backward_op: bilinear_grad
  forward: bilinear (Tensor x, Tensor y, Tensor weight, Tensor bias) -> Tensor(out)
  args: (Tensor x, Tensor y, Tensor weight, Tensor out_grad)
  output: Tensor(x_grad), Tensor(y_grad), Tensor(weight_grad), Tensor(bias_grad)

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

- op: dist
  doc: The p-norm of all of `x - y`.
  args: (Tensor x, Tensor y, float p = 2.0)
  output: Tensor(out)
  dtypes: float
  backward: dist_grad

- backward_op: dist_grad
  forward: dist (Tensor x, Tensor y, float p = 2.0) -> Tensor(out)
  args: (Tensor x, Tensor y, Tensor out, Tensor out_grad, float p = 2.0)
  output: Tensor(x_grad), Tensor(y_grad)

- op: temporal_shift
  doc: In each clip of `seg_num` frames, delays one share of the channels by a frame and advances the next.
  args: (Tensor x, int seg_num, float shift_ratio = 0.25, str data_format = "NCHW")
  output: Tensor(out)
  dtypes: float
  backward: temporal_shift_grad

- backward_op: temporal_shift_grad
  forward: temporal_shift (Tensor x, int seg_num, float shift_ratio = 0.25, str data_format = "NCHW") -> Tensor(out)
  args: (Tensor out_grad, int seg_num, float shift_ratio = 0.25, str data_format = "NCHW")
  output: Tensor(x_grad)

- op: sequence_mask
  doc: For each length, which of `max_len` positions lie before it. A negative `max_len` means the longest.
  args: (Tensor x, Scalar(int) max_len, DataType out_dtype)
  output: Tensor(out)
  dtypes: int, float

- op: is_empty
  doc: Whether there are no elements.
  args: (Tensor x)
  output: Tensor(out)
  output_dtypes: out = bool

- op: quantize_linear
  doc: Rounds `x * qmax / scale` to the levels that `qmax` allows. A negative `quant_axis` means one scale for all. `zero_point` is not read.
  args: (Tensor x, Tensor scale, Tensor zero_point, Tensor in_accum, Tensor in_state, int quant_axis = 0, int bit_length = 8, int qmin = -128, int qmax = 127, int round_type = 0, bool is_test = true, bool only_observer = false)
  output: Tensor(y), Tensor(out_state), Tensor(out_accum), Tensor(out_scale)
  dtypes: float
  optional: zero_point, in_accum, in_state, out_state, out_accum, out_scale
  inplace: (scale -> out_scale), (in_accum -> out_accum), (in_state -> out_state)
  traits: stepwise, observing
  backward: quantize_linear_grad

- backward_op: quantize_linear_grad
  forward: quantize_linear (Tensor x, Tensor scale, Tensor zero_point, Tensor in_accum, Tensor in_state, int quant_axis = 0, int bit_length = 8, int qmin = -128, int qmax = 127, int round_type = 0, bool is_test = true, bool only_observer = false) -> Tensor(y), Tensor(out_state), Tensor(out_accum), Tensor(out_scale)
  args: (Tensor x, Tensor scale, Tensor in_accum, Tensor in_state, Tensor y_grad, int quant_axis = 0, int bit_length = 8, int qmin = -128, int qmax = 127, int round_type = 0, bool is_test = true, bool only_observer = false)
  output: Tensor(x_grad)
  optional: in_accum, in_state
  traits: own

- op: dequantize_linear
  doc: Gives `x * scale / qmax`, in the dtype of `scale`. `zero_point` is not read.
  args: (Tensor x, Tensor scale, Tensor zero_point, Tensor in_accum, Tensor in_state, int quant_axis = 0, int bit_length = 8, int qmin = -128, int qmax = 127, int round_type = 0, bool is_test = true, bool only_observer = false)
  output: Tensor(y), Tensor(out_state), Tensor(out_accum), Tensor(out_scale)
  dtypes: int, float
  optional: zero_point, in_accum, in_state, out_state, out_accum, out_scale
  inplace: (scale -> out_scale), (in_accum -> out_accum), (in_state -> out_state)
  output_dtypes: y = scale
  traits: observing
  backward: dequantize_linear_grad

- backward_op: dequantize_linear_grad
  forward: dequantize_linear (Tensor x, Tensor scale, Tensor zero_point, Tensor in_accum, Tensor in_state, int quant_axis = 0, int bit_length = 8, int qmin = -128, int qmax = 127, int round_type = 0, bool is_test = true, bool only_observer = false) -> Tensor(y), Tensor(out_state), Tensor(out_accum), Tensor(out_scale)
  args: (Tensor x, Tensor scale, Tensor y_grad, int quant_axis = 0, int bit_length = 8, int qmin = -128, int qmax = 127, int round_type = 0, bool is_test = true, bool only_observer = false)
  output: Tensor(x_grad)
  traits: own

- op: fake_quantize_abs_max
  doc: The levels of x, whose largest magnitude is the scale.
  args: (Tensor x, int bit_length = 8, int round_type = 1)
  output: Tensor(out), Tensor(out_scale)
  dtypes: float
  traits: stepwise
  backward: fake_quantize_abs_max_grad

- backward_op: fake_quantize_abs_max_grad
  forward: fake_quantize_abs_max (Tensor x, int bit_length = 8, int round_type = 1) -> Tensor(out), Tensor(out_scale)
  args: (Tensor x, Tensor out_grad, int bit_length = 8, int round_type = 1)
  output: Tensor(x_grad)
  traits: own

- op: fake_quantize_dequantize_abs_max
  doc: Rounds x to the levels of `fake_quantize_abs_max`.
  args: (Tensor x, int bit_length = 8, int round_type = 1)
  output: Tensor(out), Tensor(out_scale)
  dtypes: float
  traits: stepwise
  backward: fake_quantize_dequantize_abs_max_grad

- backward_op: fake_quantize_dequantize_abs_max_grad
  forward: fake_quantize_dequantize_abs_max (Tensor x, int bit_length = 8, int round_type = 1) -> Tensor(out), Tensor(out_scale)
  args: (Tensor out_grad, int bit_length = 8, int round_type = 1)
  output: Tensor(x_grad)
  invoke: assign(out_grad)

- op: fake_channel_wise_quantize_abs_max
  doc: The levels of x, with a scale for each channel.
  args: (Tensor x, int bit_length = 8, int round_type = 1, int quant_axis = 0, bool is_test = false)
  output: Tensor(out), Tensor(out_scale)
  dtypes: float
  traits: stepwise
  backward: fake_channel_wise_quantize_abs_max_grad

- backward_op: fake_channel_wise_quantize_abs_max_grad
  forward: fake_channel_wise_quantize_abs_max (Tensor x, int bit_length = 8, int round_type = 1, int quant_axis = 0, bool is_test = false) -> Tensor(out), Tensor(out_scale)
  args: (Tensor x, Tensor out_grad, int bit_length = 8, int round_type = 1, int quant_axis = 0, bool is_test = false)
  output: Tensor(x_grad)
  traits: own

- op: fake_channel_wise_quantize_dequantize_abs_max
  doc: Rounds x to the levels of `fake_channel_wise_quantize_abs_max`.
  args: (Tensor x, int bit_length = 8, int round_type = 1, int quant_axis = 0)
  output: Tensor(out), Tensor(out_scale)
  dtypes: float
  traits: stepwise
  backward: fake_channel_wise_quantize_dequantize_abs_max_grad

- backward_op: fake_channel_wise_quantize_dequantize_abs_max_grad
  forward: fake_channel_wise_quantize_dequantize_abs_max (Tensor x, int bit_length = 8, int round_type = 1, int quant_axis = 0) -> Tensor(out), Tensor(out_scale)
  args: (Tensor out_grad, int bit_length = 8, int round_type = 1, int quant_axis = 0)
  output: Tensor(x_grad)
  invoke: assign(out_grad)

- op: fake_quantize_moving_average_abs_max
  doc: The levels of x. The scale is `in_scale` in a test, and else that of `moving_average_abs_max_scale`.
  args: (Tensor x, Tensor in_scale, Tensor in_accum, Tensor in_state, float moving_rate = 0.9, int bit_length = 8, bool is_test = false, int round_type = 1)
  output: Tensor(out), Tensor(out_scale), Tensor(out_state), Tensor(out_accum)
  dtypes: float
  optional: in_accum, in_state, out_state, out_accum
  inplace: (in_scale -> out_scale)
  output_dtypes: out_state = in_state, out_accum = in_accum
  traits: stepwise, observing
  backward: fake_quantize_moving_average_abs_max_grad

- backward_op: fake_quantize_moving_average_abs_max_grad
  forward: fake_quantize_moving_average_abs_max (Tensor x, Tensor in_scale, Tensor in_accum, Tensor in_state, float moving_rate = 0.9, int bit_length = 8, bool is_test = false, int round_type = 1) -> Tensor(out), Tensor(out_scale), Tensor(out_state), Tensor(out_accum)
  args: (Tensor x, Tensor in_scale, Tensor in_accum, Tensor in_state, Tensor out_grad, float moving_rate = 0.9, int bit_length = 8, bool is_test = false, int round_type = 1)
  output: Tensor(x_grad)
  optional: in_accum, in_state
  traits: own

- op: fake_quantize_dequantize_moving_average_abs_max
  doc: Rounds x to the levels of `fake_quantize_moving_average_abs_max`.
  args: (Tensor x, Tensor in_scale, Tensor in_accum, Tensor in_state, float moving_rate = 0.9, int bit_length = 8, bool is_test = false, int round_type = 1)
  output: Tensor(out), Tensor(out_scale), Tensor(out_state), Tensor(out_accum)
  dtypes: float
  optional: in_accum, in_state, out_state, out_accum
  inplace: (in_scale -> out_scale)
  output_dtypes: out_state = in_state, out_accum = in_accum
  traits: stepwise, observing
  backward: fake_quantize_dequantize_moving_average_abs_max_grad

- backward_op: fake_quantize_dequantize_moving_average_abs_max_grad
  forward: fake_quantize_dequantize_moving_average_abs_max (Tensor x, Tensor in_scale, Tensor in_accum, Tensor in_state, float moving_rate = 0.9, int bit_length = 8, bool is_test = false, int round_type = 1) -> Tensor(out), Tensor(out_scale), Tensor(out_state), Tensor(out_accum)
  args: (Tensor out_grad, float moving_rate = 0.9, int bit_length = 8, bool is_test = false, int round_type = 1)
  output: Tensor(x_grad)
  invoke: assign(out_grad)

- op: fake_quantize_range_abs_max
  doc: The levels of x. The scale is `in_scale`, which in training grows to the largest magnitude.
  args: (Tensor x, Tensor in_scale, Tensor iter, int window_size = 10000, int bit_length = 8, bool is_test = false, int round_type = 1)
  output: Tensor(out), Tensor(out_scale), Tensor(out_scales)
  dtypes: float
  optional: iter, out_scales
  inplace: (in_scale -> out_scale)
  traits: stepwise, observing
  backward: fake_quantize_range_abs_max_grad

- backward_op: fake_quantize_range_abs_max_grad
  forward: fake_quantize_range_abs_max (Tensor x, Tensor in_scale, Tensor iter, int window_size = 10000, int bit_length = 8, bool is_test = false, int round_type = 1) -> Tensor(out), Tensor(out_scale), Tensor(out_scales)
  args: (Tensor x, Tensor in_scale, Tensor out_grad, int window_size = 10000, int bit_length = 8, bool is_test = false, int round_type = 1)
  output: Tensor(x_grad)
  traits: own

- op: moving_average_abs_max_scale
  doc: Gives x, and a moving average of its largest magnitude.
  args: (Tensor x, Tensor in_accum, Tensor in_state, float moving_rate = 0.9, bool is_test = false)
  output: Tensor(out), Tensor(out_scale), Tensor(out_state), Tensor(out_accum)
  dtypes: float
  optional: in_accum, in_state, out, out_state, out_accum
  inplace: (in_accum -> out_accum), (in_state -> out_state)
  traits: observing
  backward: moving_average_abs_max_scale_grad

- backward_op: moving_average_abs_max_scale_grad
  forward: moving_average_abs_max_scale (Tensor x, Tensor in_accum, Tensor in_state, float moving_rate = 0.9, bool is_test = false) -> Tensor(out), Tensor(out_scale), Tensor(out_state), Tensor(out_accum)
  args: (Tensor out_grad)
  output: Tensor(x_grad)
  invoke: assign(out_grad)
  traits: own

- op: fake_dequantize_max_abs
  doc: The numbers that levels stand for, `x * scale / max_range`.
  args: (Tensor x, Tensor scale, float max_range)
  output: Tensor(out)
  dtypes: int, float
  output_dtypes: out = scale
  backward: fake_dequantize_max_abs_grad

- backward_op: fake_dequantize_max_abs_grad
  forward: fake_dequantize_max_abs (Tensor x, Tensor scale, float max_range) -> Tensor(out)
  args: (Tensor x, Tensor scale, Tensor out_grad, float max_range)
  output: Tensor(x_grad)
  traits: own

- op: dequantize_abs_max
  doc: As `fake_dequantize_max_abs`, for integers.
  args: (Tensor x, Tensor scale, float max_range)
  output: Tensor(out)
  dtypes: int8, int16
  output_dtypes: out = scale

- op: fake_channel_wise_dequantize_max_abs
  doc: The numbers that levels stand for, with a scale for each channel, and perhaps a second for all.
  args: (Tensor x, Tensor[] scales, int[] quant_bits = {8}, int quant_axis = 0, int x_num_col_dims = 1)
  output: Tensor(out)
  dtypes: float
  backward: fake_channel_wise_dequantize_max_abs_grad

- backward_op: fake_channel_wise_dequantize_max_abs_grad
  forward: fake_channel_wise_dequantize_max_abs (Tensor x, Tensor[] scales, int[] quant_bits = {8}, int quant_axis = 0, int x_num_col_dims = 1) -> Tensor(out)
  args: (Tensor x, Tensor[] scales, Tensor out_grad, int[] quant_bits = {8}, int quant_axis = 0, int x_num_col_dims = 1)
  output: Tensor(x_grad)
  traits: own

- op: straight_through
  doc: Gives `rounded`, and passes its gradient on to `exact`.
  args: (Tensor exact, Tensor rounded)
  output: Tensor(out)
  dtypes: float
  traits: elementwise, stepwise, own
  backward: straight_through_grad

- backward_op: straight_through_grad
  forward: straight_through (Tensor exact, Tensor rounded) -> Tensor(out)
  args: (Tensor out_grad)
  output: Tensor(exact_grad)
  invoke: assign(out_grad)

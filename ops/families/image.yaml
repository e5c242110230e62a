- op: pad
  doc: Adds a constant before and after each axis. A negative amount crops.
  args: (Tensor x, int[] paddings, Scalar pad_value = 0.0)
  output: Tensor(out)
  backward: pad_grad

- backward_op: pad_grad
  forward: pad (Tensor x, int[] paddings, Scalar pad_value = 0.0) -> Tensor(out)
  args: (Tensor x, Tensor out_grad, int[] paddings, Scalar pad_value = 0.0)
  output: Tensor(x_grad)
  no_need_buffer: x

- op: pad3d
  doc: Pads the spatial axes of volumes, last axis first, in constant, reflect, replicate or circular mode.
  args: (Tensor x, IntArray paddings, str mode = "constant", double pad_value = 0.0, str data_format = "NCDHW")
  output: Tensor(out)
  backward: pad3d_grad

- backward_op: pad3d_grad
  forward: pad3d (Tensor x, IntArray paddings, str mode = "constant", double pad_value = 0.0, str data_format = "NCDHW") -> Tensor(out)
  args: (Tensor x, Tensor out_grad, IntArray paddings, str mode = "constant", double pad_value = 0.0, str data_format = "NCDHW")
  output: Tensor(x_grad)

- op: unfold
  doc: Lays each window of an image out as a column.
  args: (Tensor x, int[] kernel_sizes, int[] strides, int[] paddings, int[] dilations)
  output: Tensor(out)
  dtypes: float
  backward: unfold_grad

- backward_op: unfold_grad
  forward: unfold (Tensor x, int[] kernel_sizes, int[] strides, int[] paddings, int[] dilations) -> Tensor(out)
  args: (Tensor x, Tensor out_grad, int[] kernel_sizes, int[] strides, int[] paddings, int[] dilations)
  output: Tensor(x_grad)
  no_need_buffer: x

- op: fold
  doc: The adjoint of unfold, which adds columns back into an image.
  args: (Tensor x, int[] output_sizes, int[] kernel_sizes, int[] strides, int[] paddings, int[] dilations)
  output: Tensor(out)
  dtypes: float
  backward: fold_grad

- backward_op: fold_grad
  forward: fold (Tensor x, int[] output_sizes, int[] kernel_sizes, int[] strides, int[] paddings, int[] dilations) -> Tensor(out)
  args: (Tensor x, Tensor out_grad, int[] output_sizes, int[] kernel_sizes, int[] strides, int[] paddings, int[] dilations)
  output: Tensor(x_grad)
  no_need_buffer: x
  invoke: unfold(out_grad, kernel_sizes, strides, paddings, dilations)

- op: pixel_shuffle
  doc: Moves channels into square blocks of pixels.
  args: (Tensor x, int upscale_factor = 1, str data_format = "NCHW")
  output: Tensor(out)
  backward: pixel_shuffle_grad

- backward_op: pixel_shuffle_grad
  forward: pixel_shuffle (Tensor x, int upscale_factor = 1, str data_format = "NCHW") -> Tensor(out)
  args: (Tensor out_grad, int upscale_factor = 1, str data_format = "NCHW")
  output: Tensor(x_grad)
  invoke: pixel_unshuffle(out_grad, upscale_factor, data_format)

- op: pixel_unshuffle
  doc: Moves square blocks of pixels into channels.
  args: (Tensor x, int downscale_factor = 1, str data_format = "NCHW")
  output: Tensor(out)
  backward: pixel_unshuffle_grad

- backward_op: pixel_unshuffle_grad
  forward: pixel_unshuffle (Tensor x, int downscale_factor = 1, str data_format = "NCHW") -> Tensor(out)
  args: (Tensor out_grad, int downscale_factor = 1, str data_format = "NCHW")
  output: Tensor(x_grad)
  invoke: pixel_shuffle(out_grad, downscale_factor, data_format)

- op: channel_shuffle
  doc: Interleaves groups of channels.
  args: (Tensor x, int groups, str data_format = "NCHW")
  output: Tensor(out)
  backward: channel_shuffle_grad

- backward_op: channel_shuffle_grad
  forward: channel_shuffle (Tensor x, int groups, str data_format = "NCHW") -> Tensor(out)
  args: (Tensor out_grad, int groups, str data_format = "NCHW")
  output: Tensor(x_grad)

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

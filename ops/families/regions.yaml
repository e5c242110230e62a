- op: roi_align
  doc: Averages bilinear samples over a grid of cells in each box. `boxes_num` counts the boxes of each image.
  args: (Tensor x, Tensor boxes, Tensor boxes_num, int pooled_height = 1, int pooled_width = 1, float spatial_scale = 1.0, int sampling_ratio = -1, bool aligned = false)
  output: Tensor(out)
  dtypes: float32, float64
  optional: boxes_num
  backward: roi_align_grad

- backward_op: roi_align_grad
  forward: roi_align (Tensor x, Tensor boxes, Tensor boxes_num, int pooled_height = 1, int pooled_width = 1, float spatial_scale = 1.0, int sampling_ratio = -1, bool aligned = false) -> Tensor(out)
  args: (Tensor x, Tensor boxes, Tensor boxes_num, Tensor out_grad, int pooled_height = 1, int pooled_width = 1, float spatial_scale = 1.0, int sampling_ratio = -1, bool aligned = false)
  output: Tensor(x_grad)
  optional: boxes_num
  no_need_buffer: x

- op: roi_align_adjoint
  doc: Spreads `pooled` back over images shaped as `x`.
  args: (Tensor pooled, Tensor x, Tensor boxes, Tensor boxes_num, int pooled_height = 1, int pooled_width = 1, float spatial_scale = 1.0, int sampling_ratio = -1, bool aligned = false)
  output: Tensor(out)
  dtypes: float32, float64
  optional: boxes_num
  no_need_buffer: x
  traits: own
  backward: roi_align_adjoint_grad

- backward_op: roi_align_adjoint_grad
  forward: roi_align_adjoint (Tensor pooled, Tensor x, Tensor boxes, Tensor boxes_num, int pooled_height = 1, int pooled_width = 1, float spatial_scale = 1.0, int sampling_ratio = -1, bool aligned = false) -> Tensor(out)
  args: (Tensor boxes, Tensor boxes_num, Tensor out_grad, int pooled_height = 1, int pooled_width = 1, float spatial_scale = 1.0, int sampling_ratio = -1, bool aligned = false)
  output: Tensor(pooled_grad)
  optional: boxes_num

- op: roi_pool
  doc: The largest pixel in each cell of a grid over each box, and its position in the image. An empty cell gives 0 and -1.
  args: (Tensor x, Tensor boxes, Tensor boxes_num, int pooled_height = 1, int pooled_width = 1, float spatial_scale = 1.0)
  output: Tensor(out), Tensor(arg_max)
  dtypes: float32, float64
  optional: boxes_num
  intermediate: arg_max
  output_dtypes: arg_max = int64
  backward: roi_pool_grad

- backward_op: roi_pool_grad
  forward: roi_pool (Tensor x, Tensor boxes, Tensor boxes_num, int pooled_height = 1, int pooled_width = 1, float spatial_scale = 1.0) -> Tensor(out), Tensor(arg_max)
  args: (Tensor x, Tensor boxes, Tensor boxes_num, Tensor arg_max, Tensor out_grad, int pooled_height = 1, int pooled_width = 1, float spatial_scale = 1.0)
  output: Tensor(x_grad)
  optional: boxes_num
  no_need_buffer: x

- op: grid_sample
  doc: Samples images or volumes at coordinates that run from -1 to 1.
  args: (Tensor x, Tensor grid, str mode = "bilinear", str padding_mode = "zeros", bool align_corners = true)
  output: Tensor(out)
  dtypes: float
  backward: grid_sample_grad

- backward_op: grid_sample_grad
  forward: grid_sample (Tensor x, Tensor grid, str mode = "bilinear", str padding_mode = "zeros", bool align_corners = true) -> Tensor(out)
  args: (Tensor x, Tensor grid, Tensor out_grad, str mode = "bilinear", str padding_mode = "zeros", bool align_corners = true)
  output: Tensor(x_grad), Tensor(grid_grad)

- op: affine_grid
  doc: The coordinates for grid_sample that apply a batch of affine maps.
  args: (Tensor input, IntArray output_shape = {}, bool align_corners = true)
  output: Tensor(output)
  dtypes: float
  backward: affine_grid_grad

- backward_op: affine_grid_grad
  forward: affine_grid (Tensor input, IntArray output_shape = {}, bool align_corners = true) -> Tensor(output)
  args: (Tensor input, Tensor output_grad, IntArray output_shape = {}, bool align_corners = true)
  output: Tensor(input_grad)

- op: deformable_conv
  doc: A convolution whose taps are moved by `offset` and weighted by `mask`.
  args: (Tensor x, Tensor offset, Tensor filter, Tensor mask, int[] strides, int[] paddings, int[] dilations, int deformable_groups, int groups, int im2col_step)
  output: Tensor(out)
  dtypes: float
  optional: mask
  backward: deformable_conv_grad

- backward_op: deformable_conv_grad
  forward: deformable_conv (Tensor x, Tensor offset, Tensor filter, Tensor mask, int[] strides, int[] paddings, int[] dilations, int deformable_groups, int groups, int im2col_step) -> Tensor(out)
  args: (Tensor x, Tensor offset, Tensor filter, Tensor mask, Tensor out_grad, int[] strides, int[] paddings, int[] dilations, int deformable_groups, int groups, int im2col_step)
  output: Tensor(x_grad), Tensor(offset_grad), Tensor(filter_grad), Tensor(mask_grad)
  optional: mask

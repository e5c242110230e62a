- op: pool2d
  doc: The maximum or the average of each window of an image.
  args: (Tensor x, IntArray kernel_size, int64_t[] strides = {1, 1}, int64_t[] paddings = {0, 0}, bool ceil_mode = false, bool exclusive = true, str data_format = "NCHW", str pooling_type = "max", bool global_pooling = false, bool adaptive = false, str padding_algorithm = "EXPLICIT")
  output: Tensor(out)
  dtypes: float
  backward: pool2d_grad

- backward_op: pool2d_grad
  forward: pool2d (Tensor x, IntArray kernel_size, int64_t[] strides = {1, 1}, int64_t[] paddings = {0, 0}, bool ceil_mode = false, bool exclusive = true, str data_format = "NCHW", str pooling_type = "max", bool global_pooling = false, bool adaptive = false, str padding_algorithm = "EXPLICIT") -> Tensor(out)
  args: (Tensor x, Tensor out, Tensor out_grad, IntArray kernel_size, int64_t[] strides = {1, 1}, int64_t[] paddings = {0, 0}, bool ceil_mode = false, bool exclusive = true, str data_format = "NCHW", str pooling_type = "max", bool global_pooling = false, bool adaptive = false, str padding_algorithm = "EXPLICIT")
  output: Tensor(x_grad)

- op: max_pool2d_with_index
  doc: The maximum of each window of an image, and its flat position in its channel.
  args: (Tensor x, int[] kernel_size, int[] strides = {1, 1}, int[] paddings = {0, 0}, bool global_pooling = false, bool adaptive = false, bool ceil_mode = false)
  output: Tensor(out), Tensor(mask)
  dtypes: float
  output_dtypes: mask = int32
  backward: max_pool2d_with_index_grad

- backward_op: max_pool2d_with_index_grad
  forward: max_pool2d_with_index (Tensor x, int[] kernel_size, int[] strides = {1, 1}, int[] paddings = {0, 0}, bool global_pooling = false, bool adaptive = false, bool ceil_mode = false) -> Tensor(out), Tensor(mask)
  args: (Tensor x, Tensor mask, Tensor out_grad, int[] kernel_size, int[] strides = {1, 1}, int[] paddings = {0, 0}, bool global_pooling = false, bool adaptive = false, bool ceil_mode = false)
  output: Tensor(x_grad)
  no_need_buffer: x

- op: pool3d
  doc: The maximum or the average of each window of a volume.
  args: (Tensor x, int64_t[] kernel_size, int64_t[] strides = {1, 1, 1}, int64_t[] paddings = {0, 0, 0}, bool ceil_mode = false, bool exclusive = true, str data_format = "NCDHW", str pooling_type = "max", bool global_pooling = false, bool adaptive = false, str padding_algorithm = "EXPLICIT")
  output: Tensor(out)
  dtypes: float
  backward: pool3d_grad

- backward_op: pool3d_grad
  forward: pool3d (Tensor x, int64_t[] kernel_size, int64_t[] strides = {1, 1, 1}, int64_t[] paddings = {0, 0, 0}, bool ceil_mode = false, bool exclusive = true, str data_format = "NCDHW", str pooling_type = "max", bool global_pooling = false, bool adaptive = false, str padding_algorithm = "EXPLICIT") -> Tensor(out)
  args: (Tensor x, Tensor out, Tensor out_grad, int64_t[] kernel_size, int64_t[] strides = {1, 1, 1}, int64_t[] paddings = {0, 0, 0}, bool ceil_mode = false, bool exclusive = true, str data_format = "NCDHW", str pooling_type = "max", bool global_pooling = false, bool adaptive = false, str padding_algorithm = "EXPLICIT")
  output: Tensor(x_grad)

- op: max_pool3d_with_index
  doc: The maximum of each window of a volume, and its flat position in its channel.
  args: (Tensor x, int[] kernel_size, int[] strides = {1, 1, 1}, int[] paddings = {0, 0, 0}, bool global_pooling = false, bool adaptive = false, bool ceil_mode = false)
  output: Tensor(out), Tensor(mask)
  dtypes: float
  output_dtypes: mask = int32
  backward: max_pool3d_with_index_grad

- backward_op: max_pool3d_with_index_grad
  forward: max_pool3d_with_index (Tensor x, int[] kernel_size, int[] strides = {1, 1, 1}, int[] paddings = {0, 0, 0}, bool global_pooling = false, bool adaptive = false, bool ceil_mode = false) -> Tensor(out), Tensor(mask)
  args: (Tensor x, Tensor mask, Tensor out_grad, int[] kernel_size, int[] strides = {1, 1, 1}, int[] paddings = {0, 0, 0}, bool global_pooling = false, bool adaptive = false, bool ceil_mode = false)
  output: Tensor(x_grad)
  no_need_buffer: x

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

- op: unpool
  doc: Puts each element at its position in an image of zeros, which undoes `max_pool2d_with_index`.
  args: (Tensor x, Tensor indices, int[] ksize, int[] strides, int[] padding, IntArray output_size, str data_format)
  output: Tensor(out)
  dtypes: int64, float
  backward: unpool_grad

- backward_op: unpool_grad
  forward: unpool (Tensor x, Tensor indices, int[] ksize, int[] strides, int[] padding, IntArray output_size, str data_format) -> Tensor(out)
  args: (Tensor x, Tensor indices, Tensor out, Tensor out_grad, int[] ksize, int[] strides, int[] padding, IntArray output_size, str data_format)
  output: Tensor(x_grad)

- op: unpool3d
  doc: As `unpool`, for volumes.
  args: (Tensor x, Tensor indices, int[] ksize, int[] strides = {1, 1, 1}, int[] paddings = {0, 0, 0}, int[] output_size = {0, 0, 0}, str data_format = "NCDHW")
  output: Tensor(out)
  dtypes: int64, float
  backward: unpool3d_grad

- backward_op: unpool3d_grad
  forward: unpool3d (Tensor x, Tensor indices, int[] ksize, int[] strides = {1, 1, 1}, int[] paddings = {0, 0, 0}, int[] output_size = {0, 0, 0}, str data_format = "NCDHW") -> Tensor(out)
  args: (Tensor x, Tensor indices, Tensor out, Tensor out_grad, int[] ksize, int[] strides = {1, 1, 1}, int[] paddings = {0, 0, 0}, int[] output_size = {0, 0, 0}, str data_format = "NCDHW")
  output: Tensor(x_grad)

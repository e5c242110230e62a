- op: conv2d
  doc: Cross-correlation of images with a bank of filters.
  args: (Tensor input, Tensor filter, int[] strides = {1, 1}, int[] paddings = {0, 0}, str padding_algorithm = "EXPLICIT", int[] dilations = {1, 1}, int groups = 1, str data_format = "NCHW")
  output: Tensor(out)
  dtypes: float
  traits: amp_half
  backward: conv2d_grad

- backward_op: conv2d_grad
  forward: conv2d (Tensor input, Tensor filter, int[] strides = {1, 1}, int[] paddings = {0, 0}, str padding_algorithm = "EXPLICIT", int[] dilations = {1, 1}, int groups = 1, str data_format = "NCHW") -> Tensor(out)
  args: (Tensor input, Tensor filter, Tensor out_grad, int[] strides = {1, 1}, int[] paddings = {0, 0}, str padding_algorithm = "EXPLICIT", int[] dilations = {1, 1}, int groups = 1, str data_format = "NCHW")
  output: Tensor(input_grad), Tensor(filter_grad)

- op: depthwise_conv2d
  doc: conv2d with a group for each input channel.
  args: (Tensor input, Tensor filter, int[] strides = {1, 1}, int[] paddings = {0, 0}, str padding_algorithm = "EXPLICIT", int groups = 1, int[] dilations = {1, 1}, str data_format = "NCHW")
  output: Tensor(out)
  dtypes: float
  backward: depthwise_conv2d_grad

- backward_op: depthwise_conv2d_grad
  forward: depthwise_conv2d (Tensor input, Tensor filter, int[] strides = {1, 1}, int[] paddings = {0, 0}, str padding_algorithm = "EXPLICIT", int groups = 1, int[] dilations = {1, 1}, str data_format = "NCHW") -> Tensor(out)
  args: (Tensor input, Tensor filter, Tensor out_grad, int[] strides = {1, 1}, int[] paddings = {0, 0}, str padding_algorithm = "EXPLICIT", int groups = 1, int[] dilations = {1, 1}, str data_format = "NCHW")
  output: Tensor(input_grad), Tensor(filter_grad)

- op: conv3d
  doc: Cross-correlation of volumes with a bank of filters.
  args: (Tensor input, Tensor filter, int[] strides = {1, 1, 1}, int[] paddings = {0, 0, 0}, str padding_algorithm = "EXPLICIT", int groups = 1, int[] dilations = {1, 1, 1}, str data_format = "NCDHW")
  output: Tensor(out)
  dtypes: float
  traits: amp_half
  backward: conv3d_grad

- backward_op: conv3d_grad
  forward: conv3d (Tensor input, Tensor filter, int[] strides = {1, 1, 1}, int[] paddings = {0, 0, 0}, str padding_algorithm = "EXPLICIT", int groups = 1, int[] dilations = {1, 1, 1}, str data_format = "NCDHW") -> Tensor(out)
  args: (Tensor input, Tensor filter, Tensor out_grad, int[] strides = {1, 1, 1}, int[] paddings = {0, 0, 0}, str padding_algorithm = "EXPLICIT", int groups = 1, int[] dilations = {1, 1, 1}, str data_format = "NCDHW")
  output: Tensor(input_grad), Tensor(filter_grad)

- op: conv2d_transpose
  doc: The adjoint of conv2d, which enlarges images.
  args: (Tensor x, Tensor filter, int[] strides = {1, 1}, int[] paddings = {0, 0}, int[] output_padding = {}, IntArray output_size = {}, str padding_algorithm = "EXPLICIT", int groups = 1, int[] dilations = {1, 1}, str data_format = "NCHW")
  output: Tensor(out)
  dtypes: float
  traits: amp_half
  backward: conv2d_transpose_grad

- backward_op: conv2d_transpose_grad
  forward: conv2d_transpose (Tensor x, Tensor filter, int[] strides = {1, 1}, int[] paddings = {0, 0}, int[] output_padding = {}, IntArray output_size = {}, str padding_algorithm = "EXPLICIT", int groups = 1, int[] dilations = {1, 1}, str data_format = "NCHW") -> Tensor(out)
  args: (Tensor x, Tensor filter, Tensor out_grad, int[] strides = {1, 1}, int[] paddings = {0, 0}, int[] output_padding = {}, IntArray output_size = {}, str padding_algorithm = "EXPLICIT", int groups = 1, int[] dilations = {1, 1}, str data_format = "NCHW")
  output: Tensor(x_grad), Tensor(filter_grad)

- op: depthwise_conv2d_transpose
  doc: conv2d_transpose with a group for each input channel.
  args: (Tensor x, Tensor filter, int[] strides = {1, 1}, int[] paddings = {0, 0}, int[] output_padding = {}, IntArray output_size = {}, str padding_algorithm = "EXPLICIT", int groups = 1, int[] dilations = {1, 1}, str data_format = "NCHW")
  output: Tensor(out)
  dtypes: float
  backward: depthwise_conv2d_transpose_grad

- backward_op: depthwise_conv2d_transpose_grad
  forward: depthwise_conv2d_transpose (Tensor x, Tensor filter, int[] strides = {1, 1}, int[] paddings = {0, 0}, int[] output_padding = {}, IntArray output_size = {}, str padding_algorithm = "EXPLICIT", int groups = 1, int[] dilations = {1, 1}, str data_format = "NCHW") -> Tensor(out)
  args: (Tensor x, Tensor filter, Tensor out_grad, int[] strides = {1, 1}, int[] paddings = {0, 0}, int[] output_padding = {}, IntArray output_size = {}, str padding_algorithm = "EXPLICIT", int groups = 1, int[] dilations = {1, 1}, str data_format = "NCHW")
  output: Tensor(x_grad), Tensor(filter_grad)

- op: conv3d_transpose
  doc: The adjoint of conv3d, which enlarges volumes.
  args: (Tensor x, Tensor filter, int[] strides = {1, 1, 1}, int[] paddings = {0, 0, 0}, int[] output_padding = {}, int[] output_size = {}, str padding_algorithm = "EXPLICIT", int groups = 1, int[] dilations = {1, 1, 1}, str data_format = "NCHW")
  output: Tensor(out)
  dtypes: float
  traits: amp_half
  backward: conv3d_transpose_grad

- backward_op: conv3d_transpose_grad
  forward: conv3d_transpose (Tensor x, Tensor filter, int[] strides = {1, 1, 1}, int[] paddings = {0, 0, 0}, int[] output_padding = {}, int[] output_size = {}, str padding_algorithm = "EXPLICIT", int groups = 1, int[] dilations = {1, 1, 1}, str data_format = "NCHW") -> Tensor(out)
  args: (Tensor x, Tensor filter, Tensor out_grad, int[] strides = {1, 1, 1}, int[] paddings = {0, 0, 0}, int[] output_padding = {}, int[] output_size = {}, str padding_algorithm = "EXPLICIT", int groups = 1, int[] dilations = {1, 1, 1}, str data_format = "NCHW")
  output: Tensor(x_grad), Tensor(filter_grad)

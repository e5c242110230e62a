- op: nearest_interp
  doc: Resizes by taking the nearest element.
  args: (Tensor x, Tensor out_size, Tensor[] size_tensor, Tensor scale_tensor, str data_format = "NCHW", int out_d = 0, int out_h = 0, int out_w = 0, double[] scale = {}, str interp_method = "nearest", bool align_corners = true, int align_mode = 1)
  output: Tensor(output)
  dtypes: float, uint8, int32, int64
  optional: out_size, size_tensor, scale_tensor
  backward: nearest_interp_grad

- backward_op: nearest_interp_grad
  forward: nearest_interp (Tensor x, Tensor out_size, Tensor[] size_tensor, Tensor scale_tensor, str data_format = "NCHW", int out_d = 0, int out_h = 0, int out_w = 0, double[] scale = {}, str interp_method = "nearest", bool align_corners = true, int align_mode = 1) -> Tensor(output)
  args: (Tensor x, Tensor out_size, Tensor[] size_tensor, Tensor scale_tensor, Tensor output_grad, str data_format = "NCHW", int out_d = 0, int out_h = 0, int out_w = 0, double[] scale = {}, str interp_method = "nearest", bool align_corners = true, int align_mode = 1)
  output: Tensor(x_grad)
  optional: out_size, size_tensor, scale_tensor
  no_need_buffer: x

- op: linear_interp
  doc: Resizes one axis by linear interpolation.
  args: (Tensor x, Tensor out_size, Tensor[] size_tensor, Tensor scale_tensor, str data_format = "NCHW", int out_d = 0, int out_h = 0, int out_w = 0, double[] scale = {}, str interp_method = "linear", bool align_corners = true, int align_mode = 1)
  output: Tensor(output)
  dtypes: float
  optional: out_size, size_tensor, scale_tensor
  backward: linear_interp_grad

- backward_op: linear_interp_grad
  forward: linear_interp (Tensor x, Tensor out_size, Tensor[] size_tensor, Tensor scale_tensor, str data_format = "NCHW", int out_d = 0, int out_h = 0, int out_w = 0, double[] scale = {}, str interp_method = "linear", bool align_corners = true, int align_mode = 1) -> Tensor(output)
  args: (Tensor x, Tensor out_size, Tensor[] size_tensor, Tensor scale_tensor, Tensor output_grad, str data_format = "NCHW", int out_d = 0, int out_h = 0, int out_w = 0, double[] scale = {}, str interp_method = "linear", bool align_corners = true, int align_mode = 1)
  output: Tensor(x_grad)
  optional: out_size, size_tensor, scale_tensor
  no_need_buffer: x

- op: bilinear_interp
  doc: Resizes two axes by linear interpolation.
  args: (Tensor x, Tensor out_size, Tensor[] size_tensor, Tensor scale_tensor, str data_format = "NCHW", int out_d = 0, int out_h = 0, int out_w = 0, double[] scale = {}, str interp_method = "bilinear", bool align_corners = true, int align_mode = 1)
  output: Tensor(output)
  dtypes: float
  optional: out_size, size_tensor, scale_tensor
  backward: bilinear_interp_grad

- backward_op: bilinear_interp_grad
  forward: bilinear_interp (Tensor x, Tensor out_size, Tensor[] size_tensor, Tensor scale_tensor, str data_format = "NCHW", int out_d = 0, int out_h = 0, int out_w = 0, double[] scale = {}, str interp_method = "bilinear", bool align_corners = true, int align_mode = 1) -> Tensor(output)
  args: (Tensor x, Tensor out_size, Tensor[] size_tensor, Tensor scale_tensor, Tensor output_grad, str data_format = "NCHW", int out_d = 0, int out_h = 0, int out_w = 0, double[] scale = {}, str interp_method = "bilinear", bool align_corners = true, int align_mode = 1)
  output: Tensor(x_grad)
  optional: out_size, size_tensor, scale_tensor
  no_need_buffer: x

- op: trilinear_interp
  doc: Resizes three axes by linear interpolation.
  args: (Tensor x, Tensor out_size, Tensor[] size_tensor, Tensor scale_tensor, str data_format = "NCHW", int out_d = 0, int out_h = 0, int out_w = 0, double[] scale = {}, str interp_method = "trilinear", bool align_corners = true, int align_mode = 1)
  output: Tensor(output)
  dtypes: float
  optional: out_size, size_tensor, scale_tensor
  backward: trilinear_interp_grad

- backward_op: trilinear_interp_grad
  forward: trilinear_interp (Tensor x, Tensor out_size, Tensor[] size_tensor, Tensor scale_tensor, str data_format = "NCHW", int out_d = 0, int out_h = 0, int out_w = 0, double[] scale = {}, str interp_method = "trilinear", bool align_corners = true, int align_mode = 1) -> Tensor(output)
  args: (Tensor x, Tensor out_size, Tensor[] size_tensor, Tensor scale_tensor, Tensor output_grad, str data_format = "NCHW", int out_d = 0, int out_h = 0, int out_w = 0, double[] scale = {}, str interp_method = "trilinear", bool align_corners = true, int align_mode = 1)
  output: Tensor(x_grad)
  optional: out_size, size_tensor, scale_tensor
  no_need_buffer: x

- op: bicubic_interp
  doc: Resizes two axes by cubic convolution.
  args: (Tensor x, Tensor out_size, Tensor[] size_tensor, Tensor scale_tensor, str data_format = "NCHW", int out_d = 0, int out_h = 0, int out_w = 0, double[] scale = {}, str interp_method = "bicubic", bool align_corners = true, int align_mode = 1)
  output: Tensor(output)
  dtypes: float
  optional: out_size, size_tensor, scale_tensor
  backward: bicubic_interp_grad

- backward_op: bicubic_interp_grad
  forward: bicubic_interp (Tensor x, Tensor out_size, Tensor[] size_tensor, Tensor scale_tensor, str data_format = "NCHW", int out_d = 0, int out_h = 0, int out_w = 0, double[] scale = {}, str interp_method = "bicubic", bool align_corners = true, int align_mode = 1) -> Tensor(output)
  args: (Tensor x, Tensor out_size, Tensor[] size_tensor, Tensor scale_tensor, Tensor output_grad, str data_format = "NCHW", int out_d = 0, int out_h = 0, int out_w = 0, double[] scale = {}, str interp_method = "bicubic", bool align_corners = true, int align_mode = 1)
  output: Tensor(x_grad)
  optional: out_size, size_tensor, scale_tensor
  no_need_buffer: x

- op: resample
  doc: Resizes one axis to `length`. A `scale` of 0 is the ratio of the lengths. `alignment` is corners, centers or origin.
  args: (Tensor x, int axis, Scalar(int64_t) length, Scalar(double) scale, str method, str alignment)
  output: Tensor(out)
  dtypes: float, int
  traits: own
  backward: resample_grad

- backward_op: resample_grad
  forward: resample (Tensor x, int axis, Scalar(int64_t) length, Scalar(double) scale, str method, str alignment) -> Tensor(out)
  args: (Tensor x, Tensor out_grad, int axis, Scalar(int64_t) length, Scalar(double) scale, str method, str alignment)
  output: Tensor(x_grad)
  no_need_buffer: x

- op: resample_adjoint
  doc: The adjoint of resample, for an input of that `length`.
  args: (Tensor y, int axis, Scalar(int64_t) length, Scalar(double) scale, str method, str alignment)
  output: Tensor(out)
  dtypes: float
  traits: own
  backward: resample_adjoint_grad

- backward_op: resample_adjoint_grad
  forward: resample_adjoint (Tensor y, int axis, Scalar(int64_t) length, Scalar(double) scale, str method, str alignment) -> Tensor(out)
  args: (Tensor y, Tensor out_grad, int axis, Scalar(int64_t) length, Scalar(double) scale, str method, str alignment)
  output: Tensor(y_grad)
  no_need_buffer: y

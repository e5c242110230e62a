- op: convolution
  doc: Grouped cross-correlation of any rank, channels first. Paddings come in pairs, unless `same` derives them.
  args: (Tensor x, Tensor filter, int[] strides, int[] paddings, int[] dilations, int groups, bool same)
  output: Tensor(out)
  dtypes: float
  traits: own, blas
  backward: convolution_grad

- backward_op: convolution_grad
  forward: convolution (Tensor x, Tensor filter, int[] strides, int[] paddings, int[] dilations, int groups, bool same) -> Tensor(out)
  args: (Tensor x, Tensor filter, Tensor out_grad, int[] strides, int[] paddings, int[] dilations, int groups, bool same)
  output: Tensor(x_grad), Tensor(filter_grad)

- op: convolution_input_adjoint
  doc: The adjoint of convolution in its input, whose spatial size is `size`.
  args: (Tensor y, Tensor filter, IntArray size, int[] strides, int[] paddings, int[] dilations, int groups, bool same)
  output: Tensor(out)
  dtypes: float
  traits: own, blas
  backward: convolution_input_adjoint_grad

- backward_op: convolution_input_adjoint_grad
  forward: convolution_input_adjoint (Tensor y, Tensor filter, IntArray size, int[] strides, int[] paddings, int[] dilations, int groups, bool same) -> Tensor(out)
  args: (Tensor y, Tensor filter, Tensor out_grad, IntArray size, int[] strides, int[] paddings, int[] dilations, int groups, bool same)
  output: Tensor(y_grad), Tensor(filter_grad)

- op: convolution_filter_adjoint
  doc: The adjoint of convolution in its filter, whose spatial size is `size`.
  args: (Tensor x, Tensor y, IntArray size, int[] strides, int[] paddings, int[] dilations, int groups, bool same)
  output: Tensor(out)
  dtypes: float
  traits: own, blas
  backward: convolution_filter_adjoint_grad

- backward_op: convolution_filter_adjoint_grad
  forward: convolution_filter_adjoint (Tensor x, Tensor y, IntArray size, int[] strides, int[] paddings, int[] dilations, int groups, bool same) -> Tensor(out)
  args: (Tensor x, Tensor y, Tensor out_grad, IntArray size, int[] strides, int[] paddings, int[] dilations, int groups, bool same)
  output: Tensor(x_grad), Tensor(y_grad)

- op : matmul
  doc : The matrix product. Leading axes broadcast, and either side may be a vector.
  args : (Tensor x, Tensor y, bool transpose_x = false, bool transpose_y = false)
  output : Tensor(out)
  dtypes : int, float, complex
  traits : amp_half, blas, total
  backward : matmul_grad

- backward_op : matmul_grad
  forward : matmul (Tensor x, Tensor y, bool transpose_x = false, bool transpose_y = false) -> Tensor(out)
  args : (Tensor x, Tensor y, Tensor out_grad, bool transpose_x = false, bool transpose_y = false)
  output : Tensor(x_grad), Tensor(y_grad)

- op : bmm
  doc : The products of two equally long batches of matrices.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  dtypes : int, float, complex
  traits : amp_half, public
  backward : bmm_grad

- backward_op : bmm_grad
  forward : bmm (Tensor x, Tensor y) -> Tensor(out)
  args : (Tensor x, Tensor y, Tensor out_grad)
  output : Tensor(x_grad), Tensor(y_grad)

- op : mv
  doc : The product of a matrix and a vector.
  args : (Tensor x, Tensor vec)
  output : Tensor(out)
  dtypes : int, float, complex
  traits : amp_half
  backward : mv_grad

- backward_op : mv_grad
  forward : mv (Tensor x, Tensor vec) -> Tensor(out)
  args : (Tensor x, Tensor vec, Tensor out_grad)
  output : Tensor(x_grad), Tensor(vec_grad)

- op : dot
  doc : The inner product of two vectors, or of each pair of rows.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  dtypes : int, float, complex
  traits : public
  backward : dot_grad

- backward_op : dot_grad
  forward : dot (Tensor x, Tensor y) -> Tensor(out)
  args : (Tensor x, Tensor y, Tensor out_grad)
  output : Tensor(x_grad), Tensor(y_grad)

- op : addmm
  doc : Gives `beta * input + alpha * matmul(x, y)`.
  args : (Tensor input, Tensor x, Tensor y, float beta = 1.0, float alpha = 1.0)
  output : Tensor(out)
  inplace : (input -> out)
  dtypes : float, complex
  traits : amp_half
  backward : addmm_grad

- backward_op : addmm_grad
  forward : addmm (Tensor input, Tensor x, Tensor y, float beta = 1.0, float alpha = 1.0) -> Tensor(out)
  args : (Tensor input, Tensor x, Tensor y, Tensor out_grad, float alpha = 1.0, float beta = 1.0)
  output : Tensor(input_grad), Tensor(x_grad), Tensor(y_grad)

- op : multi_dot
  doc : The product of a chain of matrices, in a cheap order. The first and the last may be vectors.
  args : (Tensor[] x)
  output : Tensor(out)
  dtypes : float, complex
  backward : multi_dot_grad

- backward_op : multi_dot_grad
  forward : multi_dot (Tensor[] x) -> Tensor(out)
  args : (Tensor[] x, Tensor out_grad)
  output : Tensor[](x_grad)

- op : einsum
  doc : A sum of products in Einstein's notation. `xshape` repeats the inputs; `inner_cache` is empty.
  args : (Tensor[] x, str equation)
  output : Tensor(out), Tensor[](inner_cache), Tensor[](xshape)
  intermediate : inner_cache, xshape
  dtypes : int, float, complex
  traits : amp_half
  backward : einsum_grad

- backward_op : einsum_grad
  forward : einsum (Tensor[] x, str equation) -> Tensor(out), Tensor[](inner_cache), Tensor[](xshape)
  args : (Tensor[] x, Tensor[] inner_cache, Tensor out_grad, str equation)
  output : Tensor[](x_grad)
  no_need_buffer : inner_cache

- op : kron
  doc : The Kronecker product.
  args : (Tensor x, Tensor y)
  output : Tensor(out)
  dtypes : int, float, complex
  traits : public
  backward : kron_grad

- backward_op : kron_grad
  forward : kron (Tensor x, Tensor y) -> Tensor(out)
  args : (Tensor x, Tensor y, Tensor out_grad)
  output : Tensor(x_grad), Tensor(y_grad)

- op : cross
  doc : The cross product along an axis of size 3. Axis 9 means the first such.
  args : (Tensor x, Tensor y, int axis = 9)
  output : Tensor(out)
  dtypes : int, float, complex
  backward : cross_grad

- backward_op : cross_grad
  forward : cross (Tensor x, Tensor y, int axis = 9) -> Tensor(out)
  args : (Tensor x, Tensor y, Tensor out_grad, int axis = 9)
  output : Tensor(x_grad), Tensor(y_grad)

- op : bilinear
  doc : Gives `x @ weight[k] @ y + bias[k]` for each row and each `k`.
  args : (Tensor x, Tensor y, Tensor weight, Tensor bias)
  output : Tensor(out)
  dtypes : float
  optional : bias
  backward : bilinear_grad

- backward_op : bilinear_grad
  forward : bilinear (Tensor x, Tensor y, Tensor weight, Tensor bias) -> Tensor(out)
  args : (Tensor x, Tensor y, Tensor weight, Tensor out_grad)
  output : Tensor(x_grad), Tensor(y_grad), Tensor(weight_grad), Tensor(bias_grad)

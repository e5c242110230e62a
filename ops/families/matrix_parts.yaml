- op : tril
  doc : Zeros what lies above a diagonal.
  args : (Tensor x, int diagonal = 0)
  output : Tensor(out)
  inplace : (x -> out)
  backward : tril_grad

- backward_op : tril_grad
  forward : tril (Tensor x, int diagonal = 0) -> Tensor(out)
  args : (Tensor out_grad, int diagonal = 0)
  output : Tensor(x_grad)
  invoke : tril(out_grad, diagonal)

- op : triu
  doc : Zeros what lies below a diagonal.
  args : (Tensor x, int diagonal = 0)
  output : Tensor(out)
  inplace : (x -> out)
  backward : triu_grad

- backward_op : triu_grad
  forward : triu (Tensor x, int diagonal = 0) -> Tensor(out)
  args : (Tensor out_grad, int diagonal = 0)
  output : Tensor(x_grad)
  invoke : triu(out_grad, diagonal)

- op : diagonal
  doc : A diagonal of two axes, as a new last axis.
  args : (Tensor x, int offset = 0, int axis1 = 0, int axis2 = 1)
  output : Tensor(out)
  backward : diagonal_grad
  traits: view

- backward_op : diagonal_grad
  forward : diagonal (Tensor x, int offset = 0, int axis1 = 0, int axis2 = 1) -> Tensor(out)
  args : (Tensor x, Tensor out_grad, int offset = 0, int axis1 = 0, int axis2 = 1)
  output : Tensor(x_grad)
  no_need_buffer : x

- op : trace
  doc : The sum of a diagonal.
  args : (Tensor x, int offset = 0, int axis1 = 0, int axis2 = 1)
  output : Tensor(out)
  dtypes : int, float, complex
  backward : trace_grad

- backward_op : trace_grad
  forward : trace (Tensor x, int offset = 0, int axis1 = 0, int axis2 = 1) -> Tensor(out)
  args : (Tensor x, Tensor out_grad, int offset = 0, int axis1 = 0, int axis2 = 1)
  output : Tensor(x_grad)
  no_need_buffer : x

- op : diag_embed
  doc : Matrices of zeros with the last axis as a diagonal.
  args : (Tensor input, int offset = 0, int dim1 = -2, int dim2 = -1)
  output : Tensor(out)
  backward : diag_embed_grad

- backward_op : diag_embed_grad
  forward : diag_embed (Tensor input, int offset = 0, int dim1 = -2, int dim2 = -1) -> Tensor(out)
  args : (Tensor out_grad, int offset = 0, int dim1 = -2, int dim2 = -1)
  output : Tensor(input_grad)
  invoke : diagonal(out_grad, offset, dim1, dim2)

- op : diag
  doc : A matrix from its diagonal, or a diagonal from its matrix.
  args : (Tensor x, int offset = 0, float padding_value = 0.0)
  output : Tensor(out)
  backward : diag_grad

- backward_op : diag_grad
  forward : diag (Tensor x, int offset = 0, float padding_value = 0.0) -> Tensor(out)
  args : (Tensor x, Tensor out_grad, int offset = 0)
  output : Tensor(x_grad)
  no_need_buffer : x

- op: checked_index
  doc: x as int64, once each element is found to be at least 0 and below `limit`. `what` names an element in the error.
  args: (Tensor x, Scalar(int64_t) limit, str what)
  output: Tensor(out)
  dtypes: int
  traits: own

- op: embedding
  doc: The rows of a table, by id. The row padding_idx reads as zeros, unless that is -1.
  args: (Tensor x, Tensor weight, int64_t padding_idx = -1, bool sparse = false)
  output: Tensor(out)
  dtypes: float, complex
  data_type: weight
  backward: embedding_grad

- backward_op: embedding_grad
  forward: embedding (Tensor x, Tensor weight, int64_t padding_idx = -1, bool sparse = false) -> Tensor(out)
  args: (Tensor x, Tensor weight, Tensor out_grad, int64_t padding_idx = -1)
  output: Tensor(weight_grad)
  no_need_buffer: weight

- op: one_hot
  doc: A new last axis, with 1 at each class and 0 elsewhere.
  args: (Tensor x, Scalar(int) num_classes)
  output: Tensor(out)
  dtypes: int

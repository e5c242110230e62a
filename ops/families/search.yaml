- op : argmax
  doc : The first position of the largest element.
  args : (Tensor x, Scalar(int64_t) axis, bool keepdims = false, bool flatten = false, DataType dtype = DataType::INT64)
  output : Tensor(out)
  dtypes : bool, int, float

- op : argmin
  doc : The first position of the smallest element.
  args : (Tensor x, Scalar(int64_t) axis, bool keepdims = false, bool flatten = false, DataType dtype = DataType::INT64)
  output : Tensor(out)
  dtypes : bool, int, float

- op : argsort
  doc : Sorts along an axis, always stably. NaN counts as largest.
  args : (Tensor x, int axis = -1, bool descending = false, bool stable = false)
  output : Tensor(out), Tensor(indices)
  dtypes : int, float
  output_dtypes : indices = int64
  backward : argsort_grad

- backward_op : argsort_grad
  forward : argsort (Tensor x, int axis = -1, bool descending = false, bool stable = false) -> Tensor(out), Tensor(indices)
  args : (Tensor indices, Tensor x, Tensor out_grad, int axis = -1, bool descending = false, bool stable = false)
  output : Tensor(x_grad)
  no_need_buffer : x

- op : topk
  doc : The `k` largest or smallest elements along an axis, always sorted.
  args : (Tensor x, Scalar(int) k = 1, int axis = -1, bool largest = true, bool sorted = true)
  output : Tensor(out), Tensor(indices)
  dtypes : int, float
  output_dtypes : indices = int64
  backward : topk_grad

- backward_op : topk_grad
  forward : topk (Tensor x, Scalar(int) k = 1, int axis = -1, bool largest = true, bool sorted = true) -> Tensor(out), Tensor(indices)
  args : (Tensor x, Tensor indices, Tensor out_grad, Scalar(int) k = 1, int axis = -1, bool largest = true, bool sorted = true)
  output : Tensor(x_grad)
  no_need_buffer : x

- op : kthvalue
  doc : The `k`-th smallest element along an axis, counting from 1.
  args : (Tensor x, int64_t k = 1, int axis = -1, bool keepdim = false)
  output : Tensor(out), Tensor(indices)
  dtypes : int, float
  output_dtypes : indices = int64
  backward : kthvalue_grad

- backward_op : kthvalue_grad
  forward : kthvalue (Tensor x, int64_t k = 1, int axis = -1, bool keepdim = false) -> Tensor(out), Tensor(indices)
  args : (Tensor x, Tensor indices, Tensor out_grad, int64_t k = 1, int axis = -1, bool keepdim = false)
  output : Tensor(x_grad)
  no_need_buffer : x

- op : nonzero
  doc : The coordinates of the nonzero elements, one a row.
  args : (Tensor condition)
  output : Tensor(out)
  traits : sized_by_data

- op : searchsorted
  doc : Where each value would go in a sorted last axis.
  args : (Tensor sorted_sequence, Tensor values, bool out_int32 = false, bool right = false)
  output : Tensor(out)
  dtypes : int, float
  output_dtypes : out = int32 if out_int32 else int64

- op: unique
  doc: The sorted distinct elements, or slices along `axis`; where each first occurs; which each input is; and their counts.
  args: (Tensor x, bool return_index = false, bool return_inverse = false, bool return_counts = false, int[] axis = {}, DataType dtype = DataType::INT64, bool is_sorted = false)
  output: Tensor(out), Tensor(indices), Tensor(inverse), Tensor(counts)
  optional: indices, inverse, counts
  dtypes: int, float32, float64
  output_dtypes: out = x, indices = dtype if return_index, inverse = dtype if return_inverse,
    counts = dtype if return_counts

- op: bincount
  doc: How often each integer from 0 on occurs, or the sum of its weights.
  args: (Tensor x, Tensor weights, Scalar(int) minlength = 0)
  output: Tensor(out)
  dtypes: int32, int64
  optional: weights
  traits: sized_by_data

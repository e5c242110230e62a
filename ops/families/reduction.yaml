- op : sum
  doc : The sum over some axes, or all if none is given. That of bool or int32 is int64.
  args : (Tensor x, IntArray axis = {}, DataType dtype = DataType::UNDEFINED, bool keepdim = false)
  output : Tensor(out)
  output_dtypes : out = summed(x)
  traits : amp_float32, summing, total
  backward : sum_grad

- backward_op : sum_grad
  forward : sum (Tensor x, IntArray axis = {}, DataType dtype = DataType::UNDEFINED, bool keepdim = false) -> Tensor(out)
  args : (Tensor x, Tensor out_grad, IntArray axis = {}, bool keepdim = false, bool reduce_all = false)
  output : Tensor(x_grad)
  no_need_buffer : x

- op : reduce_as
  doc : Sums over the axes along which `target` broadcasts to the shape of `x`.
  args : (Tensor x, Tensor target)
  output : Tensor(out)
  no_need_buffer : target
  traits : to_shape, total
  backward : reduce_as_grad

- backward_op : reduce_as_grad
  forward : reduce_as (Tensor x, Tensor target) -> Tensor(out)
  args : (Tensor x, Tensor target, Tensor out_grad)
  output : Tensor(x_grad)
  no_need_buffer : x, target

- op : mean
  doc : The mean over some axes.
  args : (Tensor x, IntArray axis = {}, bool keepdim = false)
  output : Tensor(out)
  traits : amp_float32, summing, total
  backward : mean_grad

- backward_op : mean_grad
  forward : mean (Tensor x, IntArray axis = {}, bool keepdim = false) -> Tensor(out)
  args : (Tensor x, Tensor out_grad, IntArray axis = {}, bool keepdim = false, bool reduce_all = false)
  output : Tensor(x_grad)
  no_need_buffer : x

- op : mean_all
  doc : The mean of all elements.
  args : (Tensor x)
  output : Tensor(out)
  dtypes : float, complex
  backward : mean_all_grad

- backward_op : mean_all_grad
  forward : mean_all (Tensor x) -> Tensor(out)
  args : (Tensor x, Tensor out_grad)
  output : Tensor(x_grad)
  no_need_buffer : x

- op : max
  doc : The largest element. Ties share the gradient.
  args : (Tensor x, IntArray axis = {}, bool keepdim = false)
  output : Tensor(out)
  dtypes : bool, int, float
  backward : max_grad

- backward_op : max_grad
  forward : max (Tensor x, IntArray axis = {}, bool keepdim = false) -> Tensor(out)
  args : (Tensor x, Tensor out, Tensor out_grad, IntArray axis = {}, bool keepdim = false, bool reduce_all = false)
  output : Tensor(x_grad)

- op : amax
  doc : The largest element. Ties share the gradient.
  args : (Tensor x, int64_t[] axis = {}, bool keepdim = false)
  output : Tensor(out)
  dtypes : bool, int, float
  backward : amax_grad

- backward_op : amax_grad
  forward : amax (Tensor x, int64_t[] axis = {}, bool keepdim = false) -> Tensor(out)
  args : (Tensor x, Tensor out, Tensor out_grad, int64_t[] axis = {}, bool keepdim = false, bool reduce_all = false)
  output : Tensor(x_grad)

- op : min
  doc : The smallest element. Ties share the gradient.
  args : (Tensor x, IntArray axis = {}, bool keepdim = false)
  output : Tensor(out)
  dtypes : bool, int, float
  backward : min_grad

- backward_op : min_grad
  forward : min (Tensor x, IntArray axis = {}, bool keepdim = false) -> Tensor(out)
  args : (Tensor x, Tensor out, Tensor out_grad, IntArray axis = {}, bool keepdim = false, bool reduce_all = false)
  output : Tensor(x_grad)

- op : amin
  doc : The smallest element. Ties share the gradient.
  args : (Tensor x, int64_t[] axis = {}, bool keepdim = false)
  output : Tensor(out)
  dtypes : bool, int, float
  backward : amin_grad

- backward_op : amin_grad
  forward : amin (Tensor x, int64_t[] axis = {}, bool keepdim = false) -> Tensor(out)
  args : (Tensor x, Tensor out, Tensor out_grad, int64_t[] axis = {}, bool keepdim = false, bool reduce_all = false)
  output : Tensor(x_grad)

- op : prod
  doc : The product over some axes.
  args : (Tensor x, IntArray axis = {}, bool keepdim = false, bool reduce_all = false)
  output : Tensor(out)
  dtypes : int, float, complex
  traits : amp_float32
  backward : prod_grad

- backward_op : prod_grad
  forward : prod (Tensor x, IntArray axis = {}, bool keepdim = false, bool reduce_all = false) -> Tensor(out)
  args : (Tensor x, Tensor out, Tensor out_grad, IntArray axis = {}, bool keepdim = false, bool reduce_all = false)
  output : Tensor(x_grad)

- op : all
  doc : Whether every element is nonzero.
  args : (Tensor x, int64_t[] axis = {}, bool keepdim = false)
  output : Tensor(out)
  output_dtypes : out = bool

- op : any
  doc : Whether some element is nonzero.
  args : (Tensor x, int64_t[] axis = {}, bool keepdim = false)
  output : Tensor(out)
  output_dtypes : out = bool

- op : logsumexp
  doc : Gives `log(sum(exp(x)))`, without overflow.
  args : (Tensor x, int[] axis = {}, bool keepdim = false, bool reduce_all = false)
  output : Tensor(out)
  dtypes : float
  traits : amp_float32
  backward : logsumexp_grad

- backward_op : logsumexp_grad
  forward : logsumexp (Tensor x, int[] axis = {}, bool keepdim = false, bool reduce_all = false) -> Tensor(out)
  args : (Tensor x, Tensor out, Tensor out_grad, int[] axis = {}, bool keepdim = false, bool reduce_all = false)
  output : Tensor(x_grad)

- op : p_norm
  doc : The vector norm along an axis, or of all elements if `asvector`.
  args : (Tensor x, float porder = 2, int axis = -1, float epsilon = 1e-12, bool keepdim = false, bool asvector = false)
  output : Tensor(out)
  dtypes : float
  traits : amp_float32
  backward : p_norm_grad

- backward_op : p_norm_grad
  forward : p_norm (Tensor x, float porder = 2, int axis = -1, float epsilon = 1e-12, bool keepdim = false, bool asvector = false) -> Tensor(out)
  args : (Tensor x, Tensor out, Tensor out_grad, float porder = 2, int axis = -1, float epsilon = 1e-12, bool keepdim = false, bool asvector = false)
  output : Tensor(x_grad)

- op : frobenius_norm
  doc : The root of the sum of squares over some axes.
  args : (Tensor x, IntArray axis, bool keep_dim, bool reduce_all)
  output : Tensor(out)
  dtypes : float
  backward : frobenius_norm_grad

- backward_op : frobenius_norm_grad
  forward : frobenius_norm (Tensor x, IntArray axis, bool keep_dim, bool reduce_all) -> Tensor(out)
  args : (Tensor x, Tensor out, Tensor out_grad, IntArray axis, bool keep_dim, bool reduce_all)
  output : Tensor(x_grad)

- op : squared_l2_norm
  doc : The sum of all squares, with shape [1].
  args : (Tensor x)
  output : Tensor(out)
  dtypes : float
  backward : squared_l2_norm_grad

- backward_op : squared_l2_norm_grad
  forward : squared_l2_norm (Tensor x) -> Tensor(out)
  args : (Tensor x, Tensor out_grad)
  output : Tensor(x_grad)

- op : dist
  doc : The p-norm of all of `x - y`.
  args : (Tensor x, Tensor y, float p = 2.0)
  output : Tensor(out)
  dtypes : float
  backward : dist_grad

- backward_op : dist_grad
  forward : dist (Tensor x, Tensor y, float p = 2.0) -> Tensor(out)
  args : (Tensor x, Tensor y, Tensor out, Tensor out_grad, float p = 2.0)
  output : Tensor(x_grad), Tensor(y_grad)

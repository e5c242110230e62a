- op : cumsum
  doc : The running sum along an axis.
  args : (Tensor x, Scalar axis = -1, bool flatten = false, bool exclusive = false, bool reverse = false)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int, float, complex
  traits : amp_float32
  backward : cumsum_grad

- backward_op : cumsum_grad
  forward : cumsum (Tensor x, Scalar axis = -1, bool flatten = false, bool exclusive = false, bool reverse = false) -> Tensor(out)
  args : (Tensor x, Tensor out_grad, Scalar axis = -1, bool flatten = false, bool exclusive = false, bool reverse = false)
  output : Tensor(x_grad)
  no_need_buffer : x

- op : cumprod
  doc : The running product along an axis.
  args : (Tensor x, int dim, bool exclusive = false, bool reverse = false)
  output : Tensor(out)
  inplace : (x -> out)
  dtypes : int, float, complex
  traits : amp_float32
  backward : cumprod_grad

- backward_op : cumprod_grad
  forward : cumprod (Tensor x, int dim, bool exclusive = false, bool reverse = false) -> Tensor(out)
  args : (Tensor x, Tensor out, Tensor out_grad, int dim, bool exclusive = false, bool reverse = false)
  output : Tensor(x_grad)

- op : logcumsumexp
  doc : The logarithm of the running sum of `exp(x)`, without overflow.
  args : (Tensor x, int axis = -1, bool flatten = false, bool exclusive = false, bool reverse = false)
  output : Tensor(out)
  dtypes : float
  backward : logcumsumexp_grad

- backward_op : logcumsumexp_grad
  forward : logcumsumexp (Tensor x, int axis = -1, bool flatten = false, bool exclusive = false, bool reverse = false) -> Tensor(out)
  args : (Tensor x, Tensor out, Tensor out_grad, int axis = -1, bool flatten = false, bool exclusive = false, bool reverse = false)
  output : Tensor(x_grad)

- op : cummax
  doc : The largest element so far along an axis, and its last position.
  args : (Tensor x, int axis = -1, DataType dtype = DataType::INT64)
  output : Tensor(out), Tensor(indices)
  dtypes : int, float
  output_dtypes : out = x
  backward : cummax_grad

- backward_op : cummax_grad
  forward : cummax (Tensor x, int axis = -1, DataType dtype = DataType::INT64) -> Tensor(out), Tensor(indices)
  args : (Tensor x, Tensor indices, Tensor out_grad, int axis = -1, DataType dtype = DataType::INT64)
  output : Tensor(x_grad)
  no_need_buffer : x

- op : cummin
  doc : The smallest element so far along an axis, and its last position.
  args : (Tensor x, int axis = -1, DataType dtype = DataType::INT64)
  output : Tensor(out), Tensor(indices)
  dtypes : int, float
  output_dtypes : out = x
  backward : cummin_grad

- backward_op : cummin_grad
  forward : cummin (Tensor x, int axis = -1, DataType dtype = DataType::INT64) -> Tensor(out), Tensor(indices)
  args : (Tensor x, Tensor indices, Tensor out_grad, int axis = -1, DataType dtype = DataType::INT64)
  output : Tensor(x_grad)
  no_need_buffer : x

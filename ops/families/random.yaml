- op: random_advance
  doc: The random state that follows `key`.
  args: (Tensor key)
  output: Tensor(out)
  dtypes: int64
  traits: own

- op: uniform
  doc: Draws evenly from min up to max.
  args: (Tensor key, IntArray shape, DataType dtype = DataType::FLOAT32, Scalar min = -1.0, Scalar max = 1.0, int seed = 0, Place place = CPUPlace())
  output: Tensor(out)
  dtypes: float
  traits: random

- op: gaussian
  doc: Draws from a normal distribution.
  args: (Tensor key, IntArray shape, float mean = 0.0, float std = 1.0, int seed = 0, DataType dtype = DataType::FLOAT32, Place place = CPUPlace())
  output: Tensor(out)
  dtypes: float
  traits: random

- op: truncated_gaussian_random
  doc: Draws from the part of a normal distribution between a and b.
  args: (Tensor key, int[] shape, float mean = 0.0, float std = 1.0, int seed = 0, float a = -2.0, float b = 2.0, DataType dtype = DataType::FLOAT32, Place place = CPUPlace())
  output: Tensor(out)
  dtypes: float
  traits: random

- op: randint
  doc: Draws integers evenly from low up to, but without, high.
  args: (Tensor key, int low, int high, IntArray shape, DataType dtype = DataType::INT64, Place place = CPUPlace())
  output: Tensor(out)
  dtypes: int32, int64
  traits: random

- op: randperm
  doc: The numbers below n in random order.
  args: (Tensor key, int n, DataType dtype = DataType::INT64, Place place = CPUPlace())
  output: Tensor(out)
  dtypes: int32, int64, float32, float64
  traits: random

- op: bernoulli
  doc: 1 with probability x, else 0.
  args: (Tensor x, Tensor key)
  output: Tensor(out)
  dtypes: float
  traits: random

- op: multinomial
  doc: Draws classes in proportion to the weights along the last axis.
  args: (Tensor x, Tensor key, Scalar(int) num_samples = 1, bool replacement = false)
  output: Tensor(out)
  dtypes: float
  traits: random
  output_dtypes: out = int64

- op: dropout
  doc: Zeroes each element with probability p, and scales so that training and test agree on average.
  args: (Tensor x, Tensor seed_tensor, Tensor key, Scalar p = 0.5, bool is_test = false, str mode = "downgrade_in_infer", int seed = 0, bool fix_seed = false)
  output: Tensor(out), Tensor(mask)
  dtypes: float
  optional: seed_tensor, key
  intermediate: mask
  traits: random
  output_dtypes: mask = uint8
  backward: dropout_grad

- backward_op: dropout_grad
  forward: dropout (Tensor x, Tensor seed_tensor, Tensor key, Scalar p = 0.5, bool is_test = false, str mode = "downgrade_in_infer", int seed = 0, bool fix_seed = false) -> Tensor(out), Tensor(mask)
  args: (Tensor mask, Tensor out_grad, Scalar p = 0.5, bool is_test = false, str mode = "downgrade_in_infer")
  output: Tensor(x_grad)

- op: top_p_sampling
  doc: Draws a class for each row of probabilities, from the likeliest that add up to `ps`. Gives its probability and itself, and the `k` likeliest.
  args: (Tensor x, Tensor ps, Tensor threshold, Tensor topp_seed, Tensor key, int seed = -1, int k = 0, str mode = "truncate")
  output: Tensor(out), Tensor(ids), Tensor(topk_scores), Tensor(topk_ids)
  dtypes: float
  optional: threshold, topp_seed
  output_dtypes: ids = int64, topk_ids = int64
  traits: random

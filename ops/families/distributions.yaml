- op: poisson
  doc: Draws from Poisson distributions with the rates in `x`.
  args: (Tensor x, Tensor key)
  output: Tensor(out)
  dtypes: float
  traits: random

- op: standard_gamma
  doc: Draws from gamma distributions of scale 1 with the shapes in `x`.
  args: (Tensor x, Tensor key)
  output: Tensor(out)
  dtypes: float
  traits: random

- op: binomial
  doc: Draws how many of `count` trials succeed, each with probability `prob`.
  args: (Tensor count, Tensor prob, Tensor key)
  output: Tensor(out)
  dtypes: float
  traits: random
  output_dtypes: out = int64

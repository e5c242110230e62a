- op: pinv
  doc: The pseudoinverse of each matrix. Singular values of up to `rcond` times the largest count as 0.
  args: (Tensor x, Tensor rcond)
  output: Tensor(out)
  dtypes: float32, float64, complex
  traits: own, lapack
  backward: pinv_grad

- backward_op: pinv_grad
  forward: pinv (Tensor x, Tensor rcond) -> Tensor(out)
  args: (Tensor x, Tensor rcond, Tensor out, Tensor out_grad)
  output: Tensor(x_grad)

- op: lstsq
  doc: The shortest solution that brings `x @ solution` nearest to `y`. Every `driver` uses the SVD, and decides which of the other results are empty.
  args: (Tensor x, Tensor y, Scalar rcond = 0.0, str driver = "gels")
  output: Tensor(solution), Tensor(residuals), Tensor(rank), Tensor(singular_values)
  dtypes: float32, float64
  output_dtypes: rank = int32
  traits: lapack
  backward: lstsq_grad

- backward_op: lstsq_grad
  forward: lstsq (Tensor x, Tensor y, Scalar rcond = 0.0, str driver = "gels") -> Tensor(solution), Tensor(residuals), Tensor(rank), Tensor(singular_values)
  args: (Tensor x, Tensor y, Tensor solution_grad, Tensor residuals_grad, Tensor singular_values_grad, Scalar rcond, str driver)
  output: Tensor(x_grad), Tensor(y_grad)
  optional: solution_grad, residuals_grad, singular_values_grad
  traits: own

- op: matrix_rank_atol_rtol
  doc: How many singular values exceed both `atol`, and `rtol` times the largest. Without `rtol` and a positive `atol`, the bound is that of rounding.
  args: (Tensor x, Tensor atol, Tensor rtol, bool hermitian = false)
  output: Tensor(out)
  optional: rtol
  dtypes: float32, float64, complex
  output_dtypes: out = int64
  traits: lapack

- op: matrix_rank_tol
  doc: How many singular values exceed a bound, or with `use_default_tol` that of rounding.
  args: (Tensor x, Tensor atol_tensor, bool use_default_tol = true, bool hermitian = false)
  output: Tensor(out)
  dtypes: float32, float64, complex
  output_dtypes: out = int64
  traits: lapack

- op: matrix_rank
  doc: As `matrix_rank_tol`, with a number for the bound.
  args: (Tensor x, float tol, bool use_default_tol = true, bool hermitian = false)
  output: Tensor(out)
  dtypes: float32, float64, complex
  output_dtypes: out = int64
  traits: lapack

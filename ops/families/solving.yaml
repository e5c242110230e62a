- op: inverse
  doc: The inverse of each matrix.
  args: (Tensor x)
  output: Tensor(out)
  dtypes: float32, float64, complex
  traits: public
  backward: inverse_grad

- backward_op: inverse_grad
  forward: inverse (Tensor x) -> Tensor(out)
  args: (Tensor out, Tensor out_grad)
  output: Tensor(x_grad)

- op: solve
  doc: Solves `x @ out = y`. Leading axes broadcast, and `y` may be a vector, or one for each matrix.
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  dtypes: float32, float64, complex
  backward: solve_grad

- backward_op: solve_grad
  forward: solve (Tensor x, Tensor y) -> Tensor(out)
  args: (Tensor x, Tensor y, Tensor out, Tensor out_grad)
  output: Tensor(x_grad), Tensor(y_grad)
  no_need_buffer: y

- op: triangular_solve
  doc: Solves `x @ out = y`, reading one triangle of `x`.
  args: (Tensor x, Tensor y, bool upper = true, bool transpose = false, bool unitriangular = false)
  output: Tensor(out)
  dtypes: float32, float64, complex
  backward: triangular_solve_grad

- backward_op: triangular_solve_grad
  forward: triangular_solve (Tensor x, Tensor y, bool upper = true, bool transpose = false, bool unitriangular = false) -> Tensor(out)
  args: (Tensor x, Tensor y, Tensor out, Tensor out_grad, bool upper = true, bool transpose = false, bool unitriangular = false)
  output: Tensor(x_grad), Tensor(y_grad)
  no_need_buffer: y

- op: cholesky
  doc: The triangular factor of each positive definite matrix. Reads one triangle; the gradient is symmetric.
  args: (Tensor x, bool upper = false)
  output: Tensor(out)
  dtypes: float32, float64
  traits: public
  backward: cholesky_grad

- backward_op: cholesky_grad
  forward: cholesky (Tensor x, bool upper = false) -> Tensor(out)
  args: (Tensor out, Tensor out_grad, bool upper = false)
  output: Tensor(x_grad)

- op: det
  doc: The determinant of each matrix. A singular one has two derivatives; the third is refused.
  args: (Tensor x)
  output: Tensor(out)
  dtypes: float32, float64, complex
  backward: det_grad

- backward_op: det_grad
  forward: det (Tensor x) -> Tensor(out)
  args: (Tensor x, Tensor out, Tensor out_grad)
  output: Tensor(x_grad)

- op: cofactors
  doc: The signed minors of each matrix, which are the gradient of its determinant.
  args: (Tensor x)
  output: Tensor(out)
  dtypes: float32, float64, complex
  traits: own
  backward: cofactors_grad

- backward_op: cofactors_grad
  forward: cofactors (Tensor x) -> Tensor(out)
  args: (Tensor x, Tensor out, Tensor out_grad)
  output: Tensor(x_grad)

- op: cofactors_tangent
  doc: The derivative of `cofactors` at `x` along `y`, which has the same shape.
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  dtypes: float32, float64, complex
  traits: own
  backward: cofactors_tangent_grad

- backward_op: cofactors_tangent_grad
  forward: cofactors_tangent (Tensor x, Tensor y) -> Tensor(out)
  args: (Tensor x, Tensor y, Tensor out_grad)
  output: Tensor(x_grad), Tensor(y_grad)

- op: slogdet
  doc: The signs of the determinants, stacked on the logarithms of their magnitudes.
  args: (Tensor x)
  output: Tensor(out)
  dtypes: float32, float64, complex
  backward: slogdet_grad

- backward_op: slogdet_grad
  forward: slogdet (Tensor x) -> Tensor(out)
  args: (Tensor x, Tensor out, Tensor out_grad)
  output: Tensor(x_grad)

- op: matrix_power
  doc: Each matrix to a whole power.
  args: (Tensor x, int n)
  output: Tensor(out)
  dtypes: float32, float64, complex
  traits: public
  backward: matrix_power_grad

- backward_op: matrix_power_grad
  forward: matrix_power (Tensor x, int n) -> Tensor(out)
  args: (Tensor x, Tensor out, Tensor out_grad, int n)
  output: Tensor(x_grad)

- op: eigh
  doc: The eigenvalues of each Hermitian matrix, ascending, and its eigenvectors as columns. Reads one triangle; the gradient is Hermitian.
  args: (Tensor x, str UPLO = "L")
  output: Tensor(out_w), Tensor(out_v)
  dtypes: float32, float64, complex
  output_dtypes: out_w = real(x)
  backward: eigh_grad

- backward_op: eigh_grad
  forward: eigh (Tensor x, str UPLO = "L") -> Tensor(out_w), Tensor(out_v)
  args: (Tensor out_w, Tensor out_v, Tensor out_w_grad, Tensor out_v_grad)
  output: Tensor(x_grad)
  optional: out_w_grad, out_v_grad
  output_dtypes: x_grad = out_v

- op: eigvalsh
  doc: As `eigh`. `is_test` has no effect.
  args: (Tensor x, str uplo = "L", bool is_test = false)
  output: Tensor(eigenvalues), Tensor(eigenvectors)
  dtypes: float32, float64, complex
  output_dtypes: eigenvalues = real(x)
  traits: lapack
  backward: eigvalsh_grad

- backward_op: eigvalsh_grad
  forward: eigvalsh (Tensor x, str uplo = "L", bool is_test = false) -> Tensor(eigenvalues), Tensor(eigenvectors)
  args: (Tensor eigenvectors, Tensor eigenvalues_grad, str uplo, bool is_test)
  output: Tensor(x_grad)
  output_dtypes: x_grad = eigenvectors

- op: eig
  doc: The eigenvalues of each matrix, and its eigenvectors as columns of length 1. Both are complex.
  args: (Tensor x)
  output: Tensor(out_w), Tensor(out_v)
  dtypes: float32, float64, complex
  output_dtypes: out_w = complex(x), out_v = complex(x)
  backward: eig_grad

- backward_op: eig_grad
  forward: eig (Tensor x) -> Tensor(out_w), Tensor(out_v)
  args: (Tensor x, Tensor out_w, Tensor out_v, Tensor out_w_grad, Tensor out_v_grad)
  output: Tensor(x_grad)
  optional: out_w_grad, out_v_grad
  no_need_buffer: x
  traits: own

- op: eigvals
  doc: The eigenvalues of each matrix, as complex numbers.
  args: (Tensor x)
  output: Tensor(out)
  dtypes: float32, float64, complex
  output_dtypes: out = complex(x)
  traits: lapack
  backward: eigvals_grad

- backward_op: eigvals_grad
  forward: eigvals (Tensor x) -> Tensor(out)
  args: (Tensor x, Tensor out_grad)
  output: Tensor(x_grad)
  traits: own

- op: svd
  doc: Factors each matrix as `u @ diag(s) @ vh`, with `s` descending. With `full_matrices`, `u` and `vh` are square.
  args: (Tensor x, bool full_matrices = false)
  output: Tensor(u), Tensor(s), Tensor(vh)
  dtypes: float32, float64, complex
  output_dtypes: s = real(x)
  backward: svd_grad

- backward_op: svd_grad
  forward: svd (Tensor x, bool full_matrices = false) -> Tensor(u), Tensor(s), Tensor(vh)
  args: (Tensor x, Tensor u, Tensor vh, Tensor s, Tensor u_grad, Tensor vh_grad, Tensor s_grad, bool full_matrices)
  output: Tensor(x_grad)
  optional: u_grad, vh_grad, s_grad
  no_need_buffer: x

- op: svdvals
  doc: The singular values of each matrix, descending.
  args: (Tensor x)
  output: Tensor(s)
  dtypes: float32, float64, complex
  output_dtypes: s = real(x)
  backward: svdvals_grad

- backward_op: svdvals_grad
  forward: svdvals (Tensor x) -> Tensor(s)
  args: (Tensor x, Tensor s_grad)
  output: Tensor(x_grad)

- op: matrix_exp
  doc: The exponential of each matrix.
  args: (Tensor x)
  output: Tensor(out)
  dtypes: float32, float64, complex
  traits: own
  backward: matrix_exp_grad

- backward_op: matrix_exp_grad
  forward: matrix_exp (Tensor x) -> Tensor(out)
  args: (Tensor x, Tensor out_grad)
  output: Tensor(x_grad)

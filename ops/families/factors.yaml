- op: qr
  doc: Factors each matrix into orthonormal columns and an upper triangle. In the mode `complete`, `q` is square; in the mode `r`, it is empty.
  args: (Tensor x, str mode = "reduced")
  output: Tensor(q), Tensor(r)
  dtypes: float32, float64, complex
  backward: qr_grad

- backward_op: qr_grad
  forward: qr (Tensor x, str mode = "reduced") -> Tensor(q), Tensor(r)
  args: (Tensor x, Tensor q, Tensor r, Tensor q_grad, Tensor r_grad, str mode)
  output: Tensor(x_grad)
  optional: q_grad

- op: lu
  doc: Both triangular factors of each matrix, in one. Row i was swapped with row `pivots[i]`, and `infos` is the first pivot that is 0, if any. Both count from 1.
  args: (Tensor x, bool pivot = true)
  output: Tensor(out), Tensor(pivots), Tensor(infos)
  inplace: (x -> out)
  dtypes: float32, float64, complex
  output_dtypes: pivots = int32, infos = int32
  backward: lu_grad

- backward_op: lu_grad
  forward: lu (Tensor x, bool pivot = true) -> Tensor(out), Tensor(pivots), Tensor(infos)
  args: (Tensor x, Tensor out, Tensor pivots, Tensor out_grad, bool pivot)
  output: Tensor(x_grad)
  no_need_buffer: x

- op: lu_unpack
  doc: From the results of `lu`, the three matrices whose product is its input. Those that are not asked for are empty.
  args: (Tensor x, Tensor y, bool unpack_ludata = true, bool unpack_pivots = true)
  output: Tensor(pmat), Tensor(l), Tensor(u)
  dtypes: float32, float64, complex
  traits: stepwise # Its gradient shows neither `pmat` nor the ones of `l`.
  backward: lu_unpack_grad

- backward_op: lu_unpack_grad
  forward: lu_unpack (Tensor x, Tensor y, bool unpack_ludata = true, bool unpack_pivots = true) -> Tensor(pmat), Tensor(l), Tensor(u)
  args: (Tensor x, Tensor y, Tensor l, Tensor u, Tensor pmat, Tensor l_grad, Tensor u_grad, bool unpack_ludata, bool unpack_pivots)
  output: Tensor(x_grad)
  no_need_buffer: x

- op: lu_solve
  doc: Solves `a @ out = b`, given the results of `lu` for `a`. With `trans` "T" it takes the transpose of `a`, and with "C" the adjoint.
  args: (Tensor b, Tensor lu, Tensor pivots, str trans)
  output: Tensor(out)
  dtypes: float32, float64, complex
  traits: lapack
  backward: lu_solve_grad

- backward_op: lu_solve_grad
  forward: lu_solve (Tensor b, Tensor lu, Tensor pivots, str trans) -> Tensor(out)
  args: (Tensor b, Tensor lu, Tensor pivots, Tensor out, Tensor out_grad, str trans)
  output: Tensor(b_grad), Tensor(lu_grad)

- op: cholesky_solve
  doc: Solves `a @ out = x`, given the Cholesky factor `y` of `a`.
  args: (Tensor x, Tensor y, bool upper = false)
  output: Tensor(out)
  dtypes: float32, float64, complex
  backward: cholesky_solve_grad

- backward_op: cholesky_solve_grad
  forward: cholesky_solve (Tensor x, Tensor y, bool upper = false) -> Tensor(out)
  args: (Tensor x, Tensor y, Tensor out, Tensor out_grad, bool upper)
  output: Tensor(x_grad), Tensor(y_grad)

- op : real
  doc : The real part.
  args : (Tensor x)
  output : Tensor(out)
  dtypes : complex
  traits : elementwise, complex, total
  backward : real_grad

- backward_op : real_grad
  forward : real (Tensor x) -> Tensor(out)
  args : (Tensor out_grad)
  output : Tensor(x_grad)

- op : imag
  doc : The imaginary part.
  args : (Tensor x)
  output : Tensor(out)
  dtypes : complex
  traits : elementwise, complex, public, total
  backward : imag_grad

- backward_op : imag_grad
  forward : imag (Tensor x) -> Tensor(out)
  args : (Tensor out_grad)
  output : Tensor(x_grad)

- op : conj
  doc : The complex conjugate.
  args : (Tensor x)
  output : Tensor(out)
  traits : elementwise, public, total
  backward : conj_grad

- backward_op : conj_grad
  forward : conj (Tensor x) -> Tensor(out)
  args : (Tensor out_grad)
  output : Tensor(x_grad)
  invoke : conj(out_grad)

- op : complex
  doc : Complex numbers from their two parts.
  args : (Tensor real, Tensor imag)
  output : Tensor(out)
  dtypes : float32, float64
  traits : elementwise, broadcast, complex, total
  backward : complex_grad

- backward_op : complex_grad
  forward : complex (Tensor real, Tensor imag) -> Tensor(out)
  args : (Tensor real, Tensor imag, Tensor out_grad)
  output : Tensor(real_grad), Tensor(imag_grad)
  no_need_buffer : real, imag

- op : angle
  doc : The argument, from -pi to pi.
  args : (Tensor x)
  output : Tensor(out)
  dtypes : float, complex
  traits : elementwise, public, total
  backward : angle_grad

- backward_op : angle_grad
  forward : angle (Tensor x) -> Tensor(out)
  args : (Tensor x, Tensor out_grad)
  output : Tensor(x_grad)

- op : as_real
  doc : Puts the two parts along a new last axis.
  args : (Tensor x)
  output : Tensor(out)
  dtypes : complex
  output_dtypes : out = real(x)
  backward : as_real_grad
  traits: view, complex, public

- backward_op : as_real_grad
  forward : as_real (Tensor x) -> Tensor(out)
  args : (Tensor out_grad)
  output : Tensor(x_grad)
  invoke : as_complex(out_grad)

- op : as_complex
  doc : Takes the two parts from a last axis of size 2.
  args : (Tensor x)
  output : Tensor(out)
  dtypes : float32, float64
  output_dtypes : out = complex(x)
  backward : as_complex_grad
  traits: view, complex, public

- backward_op : as_complex_grad
  forward : as_complex (Tensor x) -> Tensor(out)
  args : (Tensor out_grad)
  output : Tensor(x_grad)
  invoke : as_real(out_grad)

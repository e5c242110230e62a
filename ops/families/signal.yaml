- op: frame
  doc: Cuts the first or the last axis into frames that start `hop_length` apart. The frames' number is the outer one of the two new axes.
  args: (Tensor x, int frame_length, int hop_length, int axis = -1)
  output: Tensor(out)
  dtypes: int32, int64, float, complex
  backward: frame_grad

- backward_op: frame_grad
  forward: frame (Tensor x, int frame_length, int hop_length, int axis = -1) -> Tensor(out)
  args: (Tensor x, Tensor out_grad, int frame_length, int hop_length, int axis = -1)
  output: Tensor(x_grad)
  no_need_buffer: x

- op: overlap_add
  doc: Adds up frames that start `hop_length` apart. The adjoint of `frame`.
  args: (Tensor x, int hop_length, int axis = -1)
  output: Tensor(out)
  dtypes: int32, int64, float, complex
  backward: overlap_add_grad

- backward_op: overlap_add_grad
  forward: overlap_add (Tensor x, int hop_length, int axis = -1) -> Tensor(out)
  args: (Tensor x, Tensor out_grad, int hop_length, int axis = -1)
  output: Tensor(x_grad)
  no_need_buffer: x

- op: fft_c2c
  doc: The discrete Fourier transform along `axes`, or without `forward` its inverse.
  args: (Tensor x, int64_t[] axes, str normalization, bool forward)
  output: Tensor(out)
  dtypes: complex
  traits: complex
  backward: fft_c2c_grad

- backward_op: fft_c2c_grad
  forward: fft_c2c (Tensor x, int64_t[] axes, str normalization, bool forward) -> Tensor(out)
  args: (Tensor out_grad, int64_t[] axes, str normalization, bool forward)
  output: Tensor(x_grad)

- op: fft_r2c
  doc: As `fft_c2c`, of real numbers. `onesided` leaves out the negative frequencies of the last of `axes`.
  args: (Tensor x, int64_t[] axes, str normalization, bool forward, bool onesided)
  output: Tensor(out)
  dtypes: float32, float64
  output_dtypes: out = complex(x)
  traits: complex
  backward: fft_r2c_grad

- backward_op: fft_r2c_grad
  forward: fft_r2c (Tensor x, int64_t[] axes, str normalization, bool forward, bool onesided) -> Tensor(out)
  args: (Tensor x, Tensor out_grad, int64_t[] axes, str normalization, bool forward, bool onesided)
  output: Tensor(x_grad)
  no_need_buffer: x

- op: fft_c2r
  doc: As `fft_c2c`, of a one-sided spectrum, whose transform is real. A `last_dim_size` of 0 means the even one.
  args: (Tensor x, int64_t[] axes, str normalization, bool forward, int64_t last_dim_size = 0)
  output: Tensor(out)
  dtypes: complex
  output_dtypes: out = real(x)
  traits: complex
  backward: fft_c2r_grad

- backward_op: fft_c2r_grad
  forward: fft_c2r (Tensor x, int64_t[] axes, str normalization, bool forward, int64_t last_dim_size = 0) -> Tensor(out)
  args: (Tensor out_grad, int64_t[] axes, str normalization, bool forward, int64_t last_dim_size = 0)
  output: Tensor(x_grad)
  output_dtypes: x_grad = complex(out_grad)

- op: stft
  doc: The spectra of windowed frames of each row, by frequency and then by frame.
  args: (Tensor x, Tensor window, int n_fft, int hop_length, bool normalized, bool onesided)
  output: Tensor(out)
  dtypes: float32, float64
  output_dtypes: out = complex(x)
  traits: complex
  backward: stft_grad

- backward_op: stft_grad
  forward: stft (Tensor x, Tensor window, int n_fft, int hop_length, bool normalized, bool onesided) -> Tensor(out)
  args: (Tensor x, Tensor window, Tensor out_grad, int n_fft, int hop_length, bool normalized, bool onesided)
  output: Tensor(x_grad)
